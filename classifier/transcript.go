package classifier

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/redact"
)

// Sizes in bytes of what is shown of earlier events.
const (
	commandBytes  = 500
	argumentBytes = 160
	inputBytes    = 800
	proposalBytes = 1500
	// lineBytes is about what a line takes beyond its text.
	lineBytes = 45
)

// A reply is short, so may lean on what the agent said, up to bareReply
// characters, or up to shortReply after a question.
const (
	bareReply  = 60
	shortReply = 300
)

// entry is one line of the transcript.
type entry struct {
	// event is the person's message, the call, or the agent's proposal.
	event    history.Event
	outcome  decision.Outcome
	approved bool
	kept     bool
}

func (e *entry) isCall() bool     { return e.event.Kind == history.Call }
func (e *entry) isProposal() bool { return e.event.Kind == history.Assistant }

// isNotable marks the calls that show a refusal, or a consent that is spent.
func (e *entry) isNotable() bool {
	return e.isCall() && (e.outcome == decision.Rejected || e.outcome == decision.Blocked || risky(e.event.Effects))
}

func risky(effects []effect.Effect) bool {
	return slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Risk == effect.Soft || e.Risk == effect.Hard })
}

// size estimates the entry's line without building it, since most are dropped.
func (e *entry) size() int {
	if e.isCall() {
		return lineBytes + min(len(e.event.Input), commandBytes)
	}
	return lineBytes + min(len(e.event.Text), proposalBytes)
}

// entries picks what a model may see of a conversation, and joins calls to their outcomes.
func entries(events []history.Event) []*entry {
	var list []*entry
	calls := map[string]*entry{}
	said := "" // the agent's words, while nothing has come after them
	for _, event := range events {
		switch event.Kind {
		case history.Person:
			if event.Question != "" {
				said = event.Question
			} else if !answers(event.Text, said) {
				said = ""
			}
			if said != "" {
				list = append(list, &entry{event: history.Event{Kind: history.Assistant, Text: said}})
			}
			list = append(list, &entry{event: event, kept: true})
		case history.Call:
			calls[event.CallID] = &entry{event: event, outcome: event.Outcome}
			list = append(list, calls[event.CallID])
		case history.Result:
			if call := calls[event.CallID]; call != nil {
				call.settle(event)
			}
			continue
		}
		if event.Agent != "" && event.Kind != history.Person {
			continue // a subagent does not talk to the person
		}
		said = ""
		if event.Kind == history.Assistant {
			said = event.Text
		}
	}
	return list
}

// settle records how a call ended. A host reports the gate's denial as a mere
// error, which must not hide the gate's own account of it.
func (e *entry) settle(result history.Event) {
	e.approved = e.approved || result.Approved
	if result.Outcome != "" && (result.Outcome != decision.Errored || e.outcome != decision.Blocked) {
		e.outcome = result.Outcome
	}
}

func answers(reply, said string) bool {
	length := utf8.RuneCountInString(reply)
	return length <= bareReply || length <= shortReply && strings.ContainsAny(said, "?？؟")
}

// keepLatest keeps the newest of the chosen entries that fit the budget. The
// cut moves half a budget at a time, so that most requests extend the one before.
func keepLatest(list []*entry, chosen func(*entry) bool, budget int) {
	total := 0
	for _, e := range list {
		if chosen(e) {
			total += e.size()
		}
	}
	step := max(budget/2, 1)
	cut := (max(total-budget, 0) + step - 1) / step * step
	for _, e := range list {
		if chosen(e) {
			e.kept = e.kept || cut <= 0
			cut -= e.size()
		}
	}
}

// transcript returns one part a line. Beyond the person's words, which are all
// kept, it takes up about budget bytes at most.
func transcript(query Query, budget int) []Part {
	list := entries(query.Events)
	keepLatest(list, (*entry).isCall, budget*3/5)
	keepLatest(list, (*entry).isNotable, budget/5)
	keepLatest(list, (*entry).isProposal, budget/5)
	// However small the budget, the latest "yes" keeps its meaning.
	for _, e := range slices.Backward(list) {
		if e.isProposal() {
			e.kept = true
			break
		}
	}

	parts := []Part{{Text: "<transcript>\n"}}
	omitted := 0
	noteOmitted := func() {
		if omitted > 0 {
			parts = append(parts, Part{Text: `{"omittedCalls":` + strconv.Itoa(omitted) + "}\n"})
		}
		omitted = 0
	}
	for _, e := range list {
		if e.kept {
			noteOmitted()
			parts = append(parts, Part{Text: e.line(query.InCI)})
		} else if e.isCall() {
			omitted++
		}
	}
	noteOmitted()
	parts[len(parts)-1].Cache = true
	return parts
}

func (e *entry) line(inCI bool) string {
	switch {
	case e.isCall():
		return e.callLine()
	case e.isProposal():
		return proposalLine(e.event.Text)
	case e.event.Scripted && inCI:
		return line("ciPrompt", quote(e.event.Text))
	}
	return line("person", quote(e.event.Text))
}

func proposalLine(text string) string {
	return line("agentProposal", quoteAsIs(ending(redact.Text(text), proposalBytes)))
}

func shortInput(whole []byte) string {
	input := quoteEdited(whole, abbreviate)
	if len(input) > inputBytes {
		return quoteAsIs(abridge(input, commandBytes))
	}
	return input
}

func (e *entry) callLine() string {
	members := quote(e.event.Tool) + `,"input":` + shortInput(e.event.Input)
	if e.event.Agent != "" {
		members += `,"bySubagent":true`
	}
	if e.outcome != "" {
		members += `,"outcome":` + quote(string(e.outcome))
	}
	if e.approved {
		members += `,"approvedByPerson":true`
	}
	return line("call", members)
}

func abbreviate(name, text string) string {
	switch name {
	case "command":
		return abridge(text, commandBytes)
	case "description":
		return "" // the agent's account of its own call is prose
	}
	return abridge(text, argumentBytes)
}

// ending keeps the end of a message, which is where its question is.
func ending(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return "[…] " + strings.ToValidUTF8(text[len(text)-limit:], "")
}

func line(key, value string) string { return `{"` + key + `":` + value + "}\n" }

// Lean returns the query without the bulk that no prompt shows, such as tool
// results, for sending to another process. It renders to the same requests.
func (q Query) Lean() Query {
	var events []history.Event
	for _, e := range entries(q.Events) {
		lean := history.Event{Kind: e.event.Kind, Agent: e.event.Agent}
		if !e.isCall() {
			lean.Text, lean.Question, lean.Scripted = e.event.Text, e.event.Question, e.event.Scripted
			events = append(events, lean)
			continue
		}
		lean.Tool, lean.Input = e.event.Tool, e.event.Input
		if risky(e.event.Effects) {
			lean.Effects = []effect.Effect{{Risk: effect.Soft}}
		}
		events = append(events, lean, history.Event{Kind: history.Result, Outcome: e.outcome, Approved: e.approved})
	}
	q.Events = events
	return q
}
