// Package evidence picks the few lines, of earlier output and of files, that say what a call will really do.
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
	// mostLatest bounds the latest results that are shown whatever they name, and again those of the call's own programs.
	mostLatest = 2
	lastLines  = 4
	// shortResult is the most bytes of a result that is shown whole, and longResult the least of one that a host may have cut.
	shortResult, longResult = 600, 3000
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
	// place counts the results before it.
	place int
}

// Find reads a conversation from its start. What cannot be read gives no evidence, and nor does a call that the ledger shows to have read a secret.
func Find(conversation history.Source, ledger []history.Event, tool string, input []byte, analysis *effect.Analysis) (found []classifier.Evidence) {
	targets, programs := targetsOf(input, analysis)
	if conversation == nil || len(targets)+len(programs) == 0 && !strings.HasPrefix(tool, "mcp__") {
		return nil
	}
	secret := map[string]bool{}
	for _, event := range ledger {
		secret[event.CallID] = secret[event.CallID] || slices.ContainsFunc(event.Effects, func(e effect.Effect) bool { return e.Secret != "" || e.Kind == effect.Credential })
	}
	var naming, related, latest []source
	calls, place := map[string]history.Event{}, 0
	_, _ = conversation.Read("", func(event history.Event) {
		if event.Kind == history.Call && len(event.Input) <= longestInput && !returnsProse(event.Tool) && !secret[event.CallID] {
			event.Input = slices.Clone(event.Input)
			calls[event.CallID] = event
		}
		call, known := calls[event.CallID]
		if event.Kind != history.Result || !known {
			return
		}
		delete(calls, event.CallID)
		if event.Outcome != decision.OK && event.Outcome != decision.Errored {
			return
		}
		event.Text = cmp.Or(event.Text, "(no output)") // which is how a status says that all is saved
		s, bears := weigh(call, event, targets, programs)
		s.place, place = place, place+1
		if bears {
			naming = keepBest(append(naming, s))
		}
		if sameServer(call.Tool, tool) || slices.ContainsFunc(programs, func(program string) bool { return wordlist.Mentions(string(call.Input), program) }) {
			related = append(related[max(len(related)-mostLatest+1, 0):], s)
		}
		if !wordlist.Has("Read Grep Glob", call.Tool, ' ') {
			latest = append(latest[max(len(latest)-mostLatest+1, 0):], s)
		}
	})
	sources := slices.Concat(naming, related, latest)
	slices.SortFunc(sources, func(a, b source) int { return a.place - b.place })
	for _, s := range slices.CompactFunc(sources, func(a, b source) bool { return a.place == b.place }) {
		found = append(found, s.evidence(targets))
	}
	return found
}

func sameServer(a, b string) bool {
	end := strings.LastIndex(a, "__")
	return end > 0 && strings.HasPrefix(b, a[:end+2])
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
			programs = append(programs, programName(words[0]))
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
	p := newPicker(s.output, mostLines, mostLines*longestLine)
	if len(s.output) <= shortResult {
		p.most = len(p.lines)
	}
	for _, target := range targets {
		p.pick(func(_ int, line string) bool { return wordlist.Mentions(line, target) })
	}
	if s.about {
		p.pick(func(_ int, line string) bool { return tellsOfLoss(line) })
	}
	// A result ends in its verdict, and starts with its heading or address.
	p.pick(func(i int, _ string) bool { return i >= len(p.lines)-lastLines && len(s.output) < longResult })
	p.pick(func(i int, _ string) bool { return i < 2 || s.about || len(s.output) <= shortResult })
	e := p.evidence()
	e.Tool, e.Input = s.call.Tool, s.call.Input
	e.Partial = e.Partial || len(s.output) >= longResult
	return e
}

// picker chooses up to most lines of a text, and up to room bytes.
type picker struct {
	text       string
	lines      []string
	picked     []int
	most, room int
}

func newPicker(text string, most, room int) *picker {
	p := &picker{text: text, most: most, room: room}
	for line := range strings.Lines(redact.Text(text)) {
		if words := strings.Fields(line); len(words) > 0 {
			p.lines = append(p.lines, strings.Join(words, " "))
		}
	}
	return p
}

func (p *picker) pick(wanted func(i int, line string) bool) {
	for i, line := range p.lines {
		if size := min(len(line), p.longest()); len(p.picked) < p.most && size <= p.room && wanted(i, line) && !slices.Contains(p.picked, i) {
			p.picked, p.room = append(p.picked, i), p.room-size
		}
	}
}

// longest lets a short text keep its long lines.
func (p *picker) longest() int { return max(longestLine, shortResult*one(len(p.text) <= shortResult)) }

func (p *picker) evidence() (e classifier.Evidence) {
	slices.Sort(p.picked)
	for _, i := range p.picked {
		e.Lines = append(e.Lines, display.Shorten(p.lines[i], p.longest()))
	}
	if len(probe.Scan(p.text))+len(probe.Scan(strings.Join(e.Lines, "\n"))) > 0 {
		return classifier.Evidence{Withheld: true}
	}
	e.Partial = len(e.Lines) < len(p.lines)
	return e
}

func tellsOfLoss(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"destroy", "delet", "replac", "drop", "remov"}, func(stem string) bool { return strings.Contains(line, stem) })
}
