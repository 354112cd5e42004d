package server

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"strconv"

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
	hash := fnv.New64a()
	for _, part := range [...]string{m.Role, m.Text, m.Question, m.Agent, m.Tool, m.CallID, string(m.Outcome)} {
		hash.Write(append([]byte(part), 0))
	}
	hash.Write(m.Input)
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

// position is a cursor: how many messages were read, with digests of them all, of the
// last two, and of those up to the person's latest.
type position struct{ count, all, lastTwo, said uint64 }

func (p position) cursor() history.Cursor {
	data, _ := binary.Append(nil, binary.LittleEndian, []uint64{p.count, p.all, p.lastTwo, p.said})
	return history.Cursor(data)
}

func positionOf(cursor history.Cursor) position {
	numbers := make([]uint64, 4)
	_, _ = binary.Decode([]byte(cursor), binary.LittleEndian, numbers) // the empty cursor is the start
	return position{numbers[0], numbers[1], numbers[2], numbers[3]}
}

// Read implements history.Source. What is new follows the messages read before
// or, if the start was dropped, their last two. Where only the agent's part
// differs, as after a retry or between parallel subagents, it follows the person's
// latest message, since to read that again would renew a spent yes. Failing that
// all is new, since to skip a message could lose a boundary.
func (c *conversation) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	if len(c.messages) == 0 {
		return after, nil
	}
	const prime = 1099511628211
	before := positionOf(after)
	var now position
	var previous, known, heard uint64
	for i := range c.messages {
		digest := c.messages[i].digest()
		now = position{now.count + 1, now.all*prime + digest, previous*prime + digest, now.said}
		if c.messages[i].byPerson() {
			if now.said = now.all; now.said == before.said {
				heard = now.count
			}
		}
		if previous = digest; now == before || known == 0 && now.lastTwo == before.lastTwo {
			known = now.count
		}
	}
	for i := max(known, heard); i < now.count; i++ {
		c.emit(&c.messages[i], i, yield)
	}
	return now.cursor(), nil
}

func (c *conversation) emit(m *message, index uint64, yield func(history.Event)) {
	switch {
	case m.byPerson():
		yield(history.Event{Kind: history.Person, Text: m.Text, Question: m.Question, Scripted: c.scripted})
	case m.Role == "assistant":
		yield(history.Event{Kind: history.Assistant, Agent: m.Agent, Text: m.Text})
	case m.Tool != "":
		id := cmp.Or(m.CallID, "message-"+strconv.FormatUint(index, 10)+"-"+strconv.FormatUint(m.digest(), 36))
		yield(history.Event{Kind: history.Call, Agent: m.Agent, CallID: id, Tool: m.Tool, Input: m.Input, Cwd: cmp.Or(m.Cwd, c.cwd)})
		yield(history.Event{Kind: history.Result, Agent: m.Agent, CallID: id, Outcome: cmp.Or(m.Outcome, decision.OK), Text: m.Text, Approved: m.Approved})
	default:
		yield(history.Event{Kind: history.Other, Agent: m.Agent, Text: m.Text})
	}
}
