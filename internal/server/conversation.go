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
	return nil
}

func (m *message) digest() uint64 {
	hash := fnv.New64a()
	for _, part := range [...]string{m.Role, m.Text, m.Tool, m.CallID, string(m.Outcome)} {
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

// position is a cursor: how many messages were read, with digests of them all and of the last two.
type position struct{ count, all, lastTwo uint64 }

func (p position) cursor() history.Cursor {
	data, _ := binary.Append(nil, binary.LittleEndian, []uint64{p.count, p.all, p.lastTwo})
	return history.Cursor(data)
}

func positionOf(cursor history.Cursor) position {
	numbers := make([]uint64, 3)
	_, _ = binary.Decode([]byte(cursor), binary.LittleEndian, numbers) // the empty cursor is the start
	return position{numbers[0], numbers[1], numbers[2]}
}

// Read implements history.Source. What is new follows the messages read before
// or, if the start was dropped, their last two. Failing that all is new, since
// to skip a message could lose a boundary.
func (c *conversation) Read(after history.Cursor, yield func(history.Event)) (history.Cursor, error) {
	if len(c.messages) == 0 {
		return after, nil
	}
	const prime = 1099511628211
	before := positionOf(after)
	var now position
	var previous, known uint64
	for i := range c.messages {
		digest := c.messages[i].digest()
		now = position{now.count + 1, now.all*prime + digest, previous*prime + digest}
		if previous = digest; now == before || known == 0 && now.lastTwo == before.lastTwo {
			known = now.count
		}
	}
	for i := known; i < now.count; i++ {
		c.emit(&c.messages[i], i, yield)
	}
	return now.cursor(), nil
}

func (c *conversation) emit(m *message, index uint64, yield func(history.Event)) {
	switch {
	case m.Role == "user":
		yield(history.Event{Kind: history.Person, Text: m.Text, Scripted: c.scripted})
	case m.Role == "assistant":
		yield(history.Event{Kind: history.Assistant, Text: m.Text})
	case m.Tool != "":
		id := cmp.Or(m.CallID, "message-"+strconv.FormatUint(index, 10)+"-"+strconv.FormatUint(m.digest(), 36))
		yield(history.Event{Kind: history.Call, CallID: id, Tool: m.Tool, Input: m.Input, Cwd: cmp.Or(m.Cwd, c.cwd)})
		yield(history.Event{Kind: history.Result, CallID: id, Outcome: cmp.Or(m.Outcome, decision.OK), Text: m.Text, Approved: m.Approved})
	default:
		yield(history.Event{Kind: history.Other, Text: m.Text})
	}
}
