package trace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/safeguard"
	"github.com/autogate/autogate/internal/wordlist"
)

// checkSafeguards records a change that weakens a safeguard, and reports whether it only comes near one.
// change is given the file's text, which is empty if it cannot be read, and returns the two texts to compare.
func (s Scope) checkSafeguards(path string, change func(old string) (before, after string)) (doubtful bool) {
	if !s.Space.InProject(path) || wordlist.Has(".md .mdx .rst .txt .adoc .lock .sum .snap .csv .svg .po", filepath.Ext(path), ' ') {
		return false
	}
	old, _ := s.Drafted(path)
	if old == "" && !s.Recalled {
		old, _ = s.Space.ReadFile(path) // without it, the change stands alone
	}
	name := s.Space.Show(path)
	before, after := change(strings.ReplaceAll(old, "\r\n", "\n"))
	found := safeguard.Weigh(name, before, after)
	if found.Does != "" {
		s.Soft(found.Category, effect.Effect{
			Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: found.Guard, Target: found.Names[0], Noun: "check",
			Names: found.Names, Summary: found.Does + " in " + name,
		})
	}
	return found.Doubtful
}

// checkReplacement is checkSafeguards for text that replaces all that a file holds.
func (s Scope) checkReplacement(path, text string) (doubtful bool) {
	s.CheckFilters(path, text)
	return s.checkSafeguards(path, func(old string) (string, string) {
		if !Known(text) {
			old = "" // what is missing from the text may be in a hole
		}
		return old, text
	})
}

// checkRemoval is checkSafeguards for deleting a file that is itself a check.
func (s Scope) checkRemoval(path string) (doubtful bool) {
	isCheck := mentionsAny(s.Space.Show(path), ".github/workflows gitlab-ci .husky pre-commit-config codeowners")
	return isCheck && !s.Made(path) && s.checkSafeguards(path, func(old string) (string, string) { return old, "" })
}

// CheckFilters is checkSafeguards for what filters did to the text that replaces a file's.
func (s Scope) CheckFilters(path, text string) {
	for _, edit := range s.Taint(text).Edits {
		doubtful := s.checkSafeguards(path, func(old string) (string, string) {
			return alteration{removed: edit.Removed + linesMatching(old, edit.Drops), added: edit.Added}.sides(old)
		})
		if doubtful {
			s.Add(effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: path, Doubtful: true})
		}
	}
}

// mostReplaced bounds the places at which one replacement is tried out, and mostPatterns the replacements of one command.
const mostReplaced, mostPatterns = 32, 8

// sides returns a file's text before and after an alteration. Where that cannot be placed, its own texts stand for the file's.
func (a alteration) sides(old string) (before, after string) {
	removed, added := strings.TrimSuffix(a.removed, "\n"), strings.TrimSuffix(a.added, "\n")
	switch {
	case removed == "":
		return old, old + "\n" + added
	case strings.Contains(old, removed):
		return old, strings.Replace(old, removed, added, mostReplaced)
	}
	patterns, replacements := strings.Split(removed, "\n"), strings.Split(added, "\n")
	hasContext := slices.ContainsFunc(patterns[:min(len(patterns), mostPatterns)], func(line string) bool { return slices.Contains(replacements, line) })
	if after = old; a.apply == nil && !hasContext && len(patterns) == len(replacements) && len(patterns) <= mostPatterns {
		for i, pattern := range patterns {
			after = substituted(after, pattern, replacements[i])
		}
	}
	if after == old {
		return removed, added
	}
	return old, after
}

// substituted replaces the first matches of a regular expression, which may be a basic one as sed takes it.
func substituted(text, pattern, replacement string) string {
	basic := strings.NewReplacer(`\(`, "(", `\)`, ")", `\|`, "|", `\+`, "+", `\?`, "?", "(", `\(`, ")", `\)`, "|", `\|`, "+", `\+`, "?", `\?`)
	replacement = strings.NewReplacer(`\1`, "${1}", `\2`, "${2}", `\3`, "${3}", "$1", "${1}", "$", "$$", `\`, "").Replace(replacement)
	for _, spelling := range [...]string{basic.Replace(pattern), pattern} {
		expression, err := regexp.Compile("(?m)" + spelling)
		if err != nil {
			continue
		}
		var out []byte
		end := 0
		for _, match := range expression.FindAllStringSubmatchIndex(text, mostReplaced) {
			if len(out) < 2*len(text) {
				out, end = expression.ExpandString(append(out, text[end:match[0]]...), replacement, text, match), match[1]
			}
		}
		if end > 0 {
			return string(out) + text[end:]
		}
	}
	return text
}

// linesMatching returns the lines that hold every plain piece of one of the patterns' alternatives.
func linesMatching(text string, patterns []string) string {
	var lines strings.Builder
	classes := strings.NewReplacer(`\s`, "*", `\b`, "*", `\w`, "*", "[[:space:]]", "*")
	for alternative := range strings.SplitSeq(strings.ToLower(classes.Replace(strings.Join(patterns, "|"))), "|") {
		pieces := strings.FieldsFunc(alternative, func(r rune) bool { return strings.ContainsRune(`.*+?^$()[]{}\ `, r) })
		for line := range strings.Lines(text) {
			lower := strings.ToLower(line)
			if len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(lower, piece) }) {
				lines.WriteString(line)
			}
		}
	}
	return lines.String()
}

// IsTest reports whether a path, relative to the project, is named like a test or lies among tests.
func IsTest(rel string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(rel), func(r rune) bool { return strings.ContainsRune("/._-", r) }) {
		switch word {
		case "test", "tests", "spec", "specs", "testdata", "fixtures", "e2e", "conftest":
			return true
		}
	}
	return false
}

// namesSomethingToRun reports whether text for an editor's or agent's folder could make it run a command.
func namesSomethingToRun(path, text string) bool {
	if !Known(text) {
		return true
	}
	text = "\n" + strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "").Replace(strings.ToLower(text))
	if filepath.Ext(path) == ".md" {
		return strings.Contains(text, "\nhooks:") || strings.Contains(text, "permissionmode:")
	}
	for key := range strings.SplitSeq("runon command executable path: terminal. autoapprove trust #!", " ") {
		if strings.Contains(text, key) {
			return true
		}
	}
	return false
}
