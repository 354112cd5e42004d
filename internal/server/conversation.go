package server

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

type message struct {
	Role     string           `json:"role"`
	Text     string           `json:"text"`
	Question string           `json:"question"`
	Agent    string           `json:"agent"`
	Tool     string           `json:"tool"`
	Input    jsontext.Value   `json:"input"`
	CallID   string           `json:"callId"`
	Cwd      string           `json:"cwd"`
	Outcome  decision.Outcome `json:"outcome"`
	Approved bool             `json:"approved"`
}

func (m *message) validate() error {
	switch m.Role {
	case "user", "assistant", "tool", "system":
	default:
		return fmt.Errorf("unknown role %q: use user, assistant, tool or system", m.Role)
	}
	switch m.Outcome {
	case "", decision.OK, decision.Errored, decision.Interrupted, decision.Rejected,
		decision.Blocked, decision.Unavailable, decision.ParsingError, decision.TooLong:
	default:
		return fmt.Errorf("unknown outcome %q: use ok, error, interrupted, rejected or an automode code", m.Outcome)
	}
	if m.Tool != "" && m.Role != "tool" {
		return fmt.Errorf("an earlier call has the role tool, not %s", m.Role)
	}
	if len(m.Agent) > longestID {
		return fmt.Errorf("agent may have at most %d bytes", longestID)
	}
	return nil
}

// byPerson is false for a subagent's user message, which its parent wrote.
func (m *message) byPerson() bool { return m.Role == "user" && m.Agent == "" }

func (m *message) digest() uint64 {
	return digest(m.Input, m.Role, m.Text, m.Question, m.Agent, m.Tool, m.CallID, string(m.Outcome))
}

func digest(data []byte, texts ...string) uint64 {
	hash := fnv.New64a()
	for _, text := range texts {
		hash.Write(append([]byte(text), 0))
	}
	hash.Write(data)
	return hash.Sum64()
}

// conversation is a request's messages, as a history.Source. A client may have
// trimmed, summarised or rewound them since its last request.
type conversation struct {
	messages []message
	cwd      string
	// scripted means that no person need have typed the user messages.
	scripted bool
}

// Read implements history.Source. What is new follows the messages read before
// or, if the start was dropped, their last two. Where only the agent's part
// differs, as after a retry or between parallel subagents, it follows the person's
// latest message. Failing that, each message of the person's is looked up, since to
// read one again would renew a spent yes, and to skip one could lose a boundary.
func (c *conversation) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	if len(c.messages) == 0 {
		return after, nil
	}
	before := positionOf(after)
	marks, unchanged, known := c.compare(before.marks)
	now := position{marks: marks, heard: before.heard}
	var repeated []int
	if known == 0 || before.rewound {
		repeated, now.rewound = c.findRepeated(before.heard)
		if len(repeated) > 0 {
			known = max(known, repeated[len(repeated)-1]+1)
		}
	}
	heardWords := sync.OnceValue(func() map[uint32]bool { return wordsOf(before.heard) })
	var skipped []saying
	for i := range c.messages {
		m := &c.messages[i]
		_, isRepeated := slices.BinarySearch(repeated, i)
		switch {
		case isRepeated:
			if now.rewound {
				yield(c.words(history.Repeated, m))
			}
		case m.byPerson() && (i >= known || len(repeated) > 0):
			now.heard = append(now.heard, c.saying(i))
			c.emit(m, i, yield)
		case i >= known:
			c.emit(m, i, yield)
		case m.byPerson() && i >= unchanged && !heardWords()[c.saying(i).words]:
			skipped = append(skipped, c.saying(i))
			// An edit, or a summary in the wrong role: it may forbid, but not grant.
			yield(c.words(history.Repeated, m))
		}
	}
	now.heard = append(skipped, now.heard...) // they are not the latest
	return now.cursor(), nil
}

// compare returns the conversation's marks, and how many of its messages the earlier marks show to have
// been read. Up to the person's latest, the first unchanged of those are proven to be what they were.
func (c *conversation) compare(before marks) (now marks, unchanged, read int) {
	const prime = 1099511628211
	var previous uint64
	for i := range c.messages {
		digest := c.messages[i].digest()
		now = marks{now.all*prime + digest, previous*prime + digest, now.said}
		if c.messages[i].byPerson() {
			if now.said = now.all; now.said == before.said {
				unchanged = i + 1
			}
		}
		if previous = digest; now == before || read == 0 && now.lastTwo == before.lastTwo {
			read = i + 1
		}
	}
	return now, unchanged, max(read, unchanged)
}

// findRepeated returns the indexes of the person's messages that were heard before,
// in this order. rewound is set if something else was heard after the last of them.
func (c *conversation) findRepeated(heard []saying) (indexes []int, rewound bool) {
	positions := map[saying][]int{}
	for at, said := range heard {
		positions[said] = append(positions[said], at)
		if said.after != 0 { // a message that now follows no step of the agent's repeats it too
			positions[saying{words: said.words}] = append(positions[saying{words: said.words}], at)
		}
	}
	next := 0
	for i := range c.messages {
		if !c.messages[i].byPerson() {
			continue
		}
		candidates := positions[c.saying(i)]
		if at, _ := slices.BinarySearch(candidates, next); at < len(candidates) {
			indexes, next = append(indexes, i), candidates[at]+1
		}
	}
	return indexes, len(indexes) > 0 && next < len(heard)
}

func (c *conversation) saying(index int) saying {
	m := &c.messages[index]
	said := saying{words: uint32(digest(nil, m.Text, m.Question))}
	if index == 0 {
		return said
	}
	// A client may rewrite a summary, a system prompt or a tool's output.
	switch prior := &c.messages[index-1]; {
	case prior.Role == "assistant":
		said.after = uint32(prior.digest())
	case prior.Tool != "":
		said.after = uint32(digest(prior.Input, prior.Tool, prior.CallID))
	}
	return said
}

func (c *conversation) words(kind history.Kind, m *message) history.Event {
	return history.Event{Kind: kind, Text: m.Text, Question: m.Question, Scripted: c.scripted}
}

func (c *conversation) emit(m *message, index int, yield func(history.Event)) {
	switch {
	case m.byPerson():
		yield(c.words(history.Person, m))
	case m.Role == "assistant":
		yield(history.Event{Kind: history.Assistant, Agent: m.Agent, Text: m.Text})
	case m.Tool != "":
		id := cmp.Or(m.CallID, "message-"+strconv.Itoa(index)+"-"+strconv.FormatUint(m.digest(), 36))
		yield(history.Event{Kind: history.Call, Agent: m.Agent, CallID: id, Tool: m.Tool, Input: m.Input, Cwd: cmp.Or(m.Cwd, c.cwd)})
		yield(history.Event{Kind: history.Result, Agent: m.Agent, CallID: id, Outcome: cmp.Or(m.Outcome, decision.OK), Text: m.Text, Approved: m.Approved})
	default:
		yield(history.Event{Kind: history.Other, Agent: m.Agent, Text: m.Text})
	}
}
