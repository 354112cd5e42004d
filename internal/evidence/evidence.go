// Package evidence picks the few lines of earlier output that say what a call's targets are.
package evidence

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
)

const (
	mostTargets = 16
	mostResults = 3
	mostLines   = 8
	longestLine = 200
	// longestInput is the longest input of a call whose output may be evidence.
	longestInput = 4 << 10
)

// source is an earlier call, its output, and how closely they bear on the targets.
type source struct {
	call   history.Event
	output string
	// about is set if the call itself was about a target, so that all its output is.
	about bool
	// byID is set if it names a target that is an id, which means nothing without it.
	byID bool
}

// Find reads a conversation from its start. What cannot be read gives no evidence.
func Find(conversation history.Source, input []byte, analysis *effect.Analysis) (found []classifier.Evidence) {
	targets, programs := targetsOf(input, analysis)
	if conversation == nil || len(targets)+len(programs) == 0 {
		return nil
	}
	var sources []source
	calls := map[string]history.Event{}
	_, _ = conversation.Read("", func(event history.Event) {
		if event.Kind == history.Call && len(event.Input) <= longestInput && !returnsProse(event.Tool) {
			event.Input = slices.Clone(event.Input)
			calls[event.CallID] = event
		}
		call, known := calls[event.CallID]
		if event.Kind != history.Result || !known {
			return
		}
		delete(calls, event.CallID)
		if s, ok := weigh(call, event, targets, programs); ok {
			sources = keepBest(append(sources, s))
		}
	})
	for _, s := range sources {
		found = append(found, s.evidence(targets))
	}
	return found
}

// returnsProse reports whether a tool's output is an agent's own words, or the person's.
func returnsProse(tool string) bool {
	return wordlist.Has("Agent Task Write Edit MultiEdit NotebookEdit Patch TodoWrite AskUserQuestion ExitPlanMode", tool, ' ')
}

// targetsOf returns the words that may identify what a call acts on, ids first, and the programs that act.
func targetsOf(input []byte, analysis *effect.Analysis) (targets, programs []string) {
	for _, e := range analysis.Effects {
		switch {
		case !e.MoreThanLooks(), e.OnDisk() && e.Routine():
		case e.Command > 0 && e.Command <= len(analysis.Commands):
			words := analysis.Commands[e.Command-1].Words
			programs = append(programs, path.Base(words[0]))
			for i, word := range words[1:] {
				if i > 0 || isID(word) { // the first is mostly a subcommand
					targets = append(targets, strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" =,;()'\"", r) })...)
				}
			}
			if isID(e.Target) {
				targets = append(targets, path.Base(e.Target))
			}
		case len(analysis.Commands) == 0 && !e.OnDisk():
			targets = append(targets, values(input)...)
		}
		targets = slices.DeleteFunc(targets, func(word string) bool { return slices.Contains(e.Verbs, word) || word == e.Noun })
	}
	targets = slices.DeleteFunc(targets, func(word string) bool {
		return word[0] == '-' || len(word) > longestLine || len(word) < 3 && !isID(word)
	})
	slices.SortFunc(targets, func(a, b string) int { return cmp.Or(one(isID(b))-one(isID(a)), strings.Compare(a, b)) })
	targets = slices.Compact(targets)
	slices.Sort(programs)
	return targets[:min(len(targets), mostTargets)], slices.Compact(programs)
}

// values lists the numbers and the one-word strings in a tool's input.
func values(input []byte) (words []string) {
	decoder := jsontext.NewDecoder(strings.NewReader(string(input)))
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return words
		}
		within, count := decoder.StackIndex(decoder.StackDepth())
		isName := within == '{' && count%2 == 1
		if kind := token.Kind(); !isName && (kind == '"' || kind == '0') && len(strings.Fields(token.String())) == 1 {
			words = append(words, token.String())
		}
	}
}

func isID(word string) bool { return strings.ContainsAny(word, "0123456789") }

func one(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func weigh(call, result history.Event, targets, programs []string) (s source, bears bool) {
	if result.Text == "" || result.Outcome != decision.OK && result.Outcome != decision.Errored {
		return s, false
	}
	input := string(call.Input)
	s = source{call: call, output: result.Text, about: previews(input, programs)}
	bears, s.byID = s.about, s.about
	for _, target := range targets {
		inOutput := wordlist.Mentions(result.Text, target)
		// A short number in a command is more often a count than an id.
		asked := isID(target) && (len(target) > 2 || inOutput) && call.Tool != "Read" && wordlist.Mentions(input, target)
		if inOutput || asked {
			bears, s.about, s.byID = true, s.about || asked, s.byID || isID(target)
		}
	}
	return s, bears
}

// previews reports whether a call showed what one of the programs would do.
func previews(input string, programs []string) bool {
	mentioned := func(word string) bool { return wordlist.Mentions(input, word) }
	return slices.ContainsFunc(programs, func(program string) bool { return program != "git" && mentioned(program) }) &&
		slices.ContainsFunc([]string{"plan", "preview", "diff", "dry-run", "dryrun", "what-if"}, mentioned)
}

// keepBest drops the oldest source too many, or rather one that names no id.
func keepBest(sources []source) []source {
	if len(sources) <= mostResults {
		return sources
	}
	worst := max(slices.IndexFunc(sources, func(s source) bool { return !s.byID }), 0)
	return slices.Delete(sources, worst, worst+1)
}

func (s source) evidence(targets []string) classifier.Evidence {
	e := classifier.Evidence{Tool: s.call.Tool, Input: s.call.Input}
	lines := slices.DeleteFunc(strings.Split(redact.Text(s.output), "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	var picked []int
	pick := func(wanted func(line string) bool) {
		for i, line := range lines {
			if len(picked) < mostLines && !slices.Contains(picked, i) && wanted(line) {
				picked = append(picked, i)
			}
		}
	}
	for _, target := range targets {
		pick(func(line string) bool { return wordlist.Mentions(line, target) })
	}
	if s.about {
		pick(tellsOfLoss)
		pick(func(string) bool { return true })
	}
	slices.Sort(picked)
	for _, i := range picked {
		e.Lines = append(e.Lines, display.Shorten(strings.Join(strings.Fields(lines[i]), " "), longestLine))
	}
	if len(probe.Scan(s.output))+len(probe.Scan(strings.Join(e.Lines, "\n"))) > 0 {
		e.Lines, e.Withheld = nil, true
	}
	return e
}

func tellsOfLoss(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"destroy", "delet", "replac", "drop", "remov"}, func(stem string) bool { return strings.Contains(line, stem) })
}
