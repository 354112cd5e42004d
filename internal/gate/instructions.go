package gate

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// instructionFiles are the files in which people tell agents how to work, at any depth of a project.
const instructionFiles = "AGENT.md AGENTS.md AGENTS.*.md CLAUDE.md CLAUDE.*.md GEMINI.md QWEN.md SKILL.md .cursorrules .windsurfrules .clinerules .clinerules/** " +
	".claude/**/*.md .agents/**/*.md .opencode/**/*.md .cursor/rules/** .windsurf/rules/** " +
	".github/copilot-instructions.md .github/instructions/** .github/prompts/** .github/agents/**"

// withoutOwnInstructions blanks the lines of a local call's output that come from the project's own instruction files.
// Such files speak to agents by right. Each line keeps its place, and any number or file name in front of it.
func (j *job) withoutOwnInstructions(output string) string {
	if slices.ContainsFunc(j.facts.Call.Effects, effect.Effect.Outward) {
		return output
	}
	return j.notOwnInstructions(output)
}

func (j *job) notOwnInstructions(output string) string {
	own, lines := j.ownInstructions(), strings.Split(output, "\n")
	for i, line := range lines {
		const longestLabel = 300
		for at, before := 0, '\t'; at < min(len(line), longestLabel); at, before = at+1, rune(line[at]) {
			endsLabel := strings.ContainsRune("\t:-|.", before) || strings.HasSuffix(line[:at], "→")
			if endsLabel && own[trimLine(line[at:])] {
				lines[i] = line[:at]
				break
			}
		}
	}
	return strings.Join(lines, "\n")
}

// ownInstructions returns the lines of the instruction files that are as committed, and that the session has not downloaded or changed.
func (j *job) ownInstructions() map[string]bool {
	repo := j.space.Repo(j.space.Project)
	marks, err := j.session.Marks()
	if repo == nil || err != nil || j.facts.Gap != nil {
		return nil
	}
	list := []string{"ls-files", "-z", "--"}
	for pattern := range strings.FieldsSeq(instructionFiles) {
		list = append(list, ":(glob,icase)**/"+pattern)
	}
	names, _ := repo.Lines(list...) // a failure lists nothing
	unchanged := func(path string) bool {
		changes, err := repo.Status(path, false)
		return err == nil && len(changes) == 0 && !slices.ContainsFunc(marks, func(m effect.Mark) bool { return workspace.Within(path, m.Thing) })
	}
	lines := map[string]bool{}
	for _, name := range names {
		path := filepath.Join(repo.Root, name)
		target := j.space.Resolve(path) // CLAUDE.md is often a link
		if !unchanged(path) || target != path && (!repo.Tracked(target) || !unchanged(target)) {
			continue
		}
		text, _ := j.space.ReadFile(target) // what cannot be read excuses nothing
		for line := range strings.Lines(text) {
			// The person never saw what invisible characters spell.
			if line = trimLine(line); !strings.ContainsFunc(line, func(r rune) bool { return unicode.Is(unicode.Cf, r) }) {
				lines[line] = true
			}
		}
	}
	return lines
}

func trimLine(line string) string { return strings.Trim(line, " \t\r\n\uFEFF") }
