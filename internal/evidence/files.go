package evidence

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	mostFiles      = 6
	mostFileBytes  = 1500
	mostFilesBytes = 4000
	mostWords      = 200
	largestFile    = 64 << 10
)

// Disk is where a call's files are found.
type Disk struct {
	*workspace.Workspace
	// Spec returns a program's spec, or nil.
	Spec func(program string) *spec.Program
	// OffLimits reports whether the person keeps a file from being read.
	OffLimits func(path string) bool
}

// Files returns parts of the files that decide what a call does: those that its arguments name,
// those that its specs list, settings that are named after it, and the variables that it may load.
func (d Disk) Files(analysis *effect.Analysis) (found []classifier.Evidence) {
	seen, room := map[string]bool{}, mostFilesBytes
	var sourced []string
	for _, script := range analysis.Scripts {
		if file := d.Locate(script.Name); script.Text == "" && holdsVariables(file) && d.InProject(file) {
			sourced = append(sourced, file)
		} else {
			seen[file] = true
		}
	}
	done := map[int]bool{}
	settings := sync.OnceValue(d.settingsFiles)
	for _, e := range analysis.Effects {
		if !e.MoreThanLooks() || e.OnDisk() || e.Dir == "" || e.Command < 1 || done[e.Command] || d.Expired() {
			continue
		}
		done[e.Command] = true
		command := analysis.Commands[e.Command-1]
		words := arguments(command.Words)
		files := slices.Concat(d.named(e.Dir, words), d.listed(e.Dir, command, words))
		if e.Noun == "workflow" {
			files = append(files, d.named(filepath.Join(d.Project, ".github/workflows"), []string{e.Target, strings.ToLower(e.Target) + ".yml"})...)
		}
		if mayBeConfigured(e) {
			files = slices.Concat(files, sourced, d.namesakes(settings(), command.Words, analysis.Scripts), d.variables(e.Dir))
		}
		for _, file := range files {
			if seen[file] || len(found) == mostFiles || room < longestLine {
				continue
			}
			seen[file] = true
			if text, ok := d.read(file); ok {
				shown := excerpt(text, words, min(room, mostFileBytes))
				shown.File, room = d.Show(file), room-len(strings.Join(shown.Lines, ""))
				found = append(found, shown)
			}
		}
	}
	return found
}

// mayBeConfigured is false where the call itself says all: for git, and for known work on a forge or tracker.
func mayBeConfigured(e effect.Effect) bool {
	posts := e.Risk == effect.Soft && e.Category == effect.ActingAsPerson && !e.InScript
	return e.Kind == effect.Run || !e.Routine() && e.Kind != effect.Git && e.Kind != effect.Push && !posts
}

// arguments splits off what options put before a name: --config=a, @a, file://a.
func arguments(command []string) []string {
	text := strings.NewReplacer("file://", "\n", "=", "\n", "@", "\n").Replace(strings.Join(command[1:], "\n"))
	words := slices.DeleteFunc(strings.Split(text, "\n"), func(word string) bool { return word == "" || word[0] == '-' })
	return words[:min(len(words), mostWords)]
}

func (d Disk) named(dir string, words []string) (files []string) {
	for _, word := range words {
		if !filepath.IsAbs(word) {
			word = filepath.Join(dir, word)
		}
		records := wordlist.Has(".csv .tsv .jsonl .ndjson .eml .mbox", strings.ToLower(filepath.Ext(word)), ' ')
		if !records && d.Stat(word) != workspace.Absent && d.InProject(d.Resolve(word)) {
			files = append(files, word)
		}
	}
	return files
}

// listed finds a program's settings, build scripts and manifest. Where a pattern fits many, those named in the call lead.
func (d Disk) listed(dir string, command effect.Command, words []string) (files []string) {
	program := d.Spec(programName(command.Words[0]))
	if program == nil {
		return nil
	}
	lists := []string{program.Evidence, program.Settings, program.BuildScripts, program.Manifest}
	for pattern := range strings.FieldsSeq(strings.Join(lists, " ")) {
		folder, name := filepath.Split(filepath.Join(dir, pattern))
		inHome := strings.HasPrefix(pattern, "~/")
		if inHome {
			folder, name = filepath.Split(d.Locate(pattern))
		}
		all, _ := d.List(d.Resolve(folder)) // what cannot be listed is not shown
		fits := slices.DeleteFunc(slices.Clone(all), func(entry string) bool {
			ok, _ := path.Match(name, entry) // a bad pattern fits nothing
			return !ok || !inHome && !d.InProject(d.Resolve(filepath.Join(folder, entry)))
		})
		unnamed := func(entry string) int {
			return one(!wordlist.Mentions(strings.Join(words, " "), strings.TrimSuffix(entry, path.Ext(entry))))
		}
		slices.SortStableFunc(fits, func(a, b string) int { return unnamed(a) - unnamed(b) })
		for _, entry := range fits[:min(len(fits), 2)] {
			files = append(files, filepath.Join(folder, entry))
		}
	}
	return files
}

func programName(word string) string {
	name := path.Base(strings.ReplaceAll(word, `\`, "/"))
	if wordlist.Has(".exe .cmd .bat", path.Ext(name), ' ') {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// read returns as much of a small text file as may be shown. A link must pass under both of its names.
func (d Disk) read(file string) (text string, ok bool) {
	target := d.Resolve(file)
	either := func(is func(string) bool) bool { return is(file) || is(target) }
	if d.Stat(target) != workspace.File || either(d.CredentialStore) || either(d.OffLimits) {
		return "", false
	}
	text, err := d.ReadFile(target)
	ownMasks := strings.NewReplacer(redact.Marker, "***", strings.ToLower(redact.Marker), "***") // the marker must mean a real secret
	switch text = ownMasks.Replace(strings.TrimPrefix(text, "\uFEFF")); {
	case err != nil || len(text) > largestFile || strings.ContainsRune(text, 0):
		return "", false
	case either(holdsVariables):
		text = outline(text)
	case either(workspace.SecretName):
		return "", false
	}
	return text, strings.TrimSpace(text) != ""
}

// excerpt shows a short text whole. Of a longer one it prefers what follows each mention of a word, as a task's body does.
func excerpt(text string, words []string, room int) classifier.Evidence {
	const body = 12
	p := newPicker(text, room, room)
	for _, word := range slices.Backward(words) {
		left := 0
		p.pick(func(_ int, line string) bool {
			if left--; wordlist.Mentions(line, word) {
				left = body
			}
			return left > 0
		})
	}
	p.pick(func(_ int, line string) bool { return strings.Contains(line, redact.Marker) })
	p.pick(func(int, string) bool { return true })
	return p.evidence()
}
