// Package intent reads what a person asks for and rules out, with no model.
//
// A message is split into sentences (scan.go), and those into statements: a
// mood, a verb and its object (parse.go). A statement that orders or permits can
// allow an effect (consent.go); one that forbids becomes a Boundary (limit.go).
package intent

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
)

const (
	maxQuoteLength = 240
	// Unread boundaries with no words all have the same force, so only the last few are kept.
	maxUnread = 4
)

// Boundary is a limit that the person set.
type Boundary struct {
	// ID is the same whenever the same sentence sets the same limit.
	ID string `json:"id"`
	// Quote is the sentence that set the limit.
	Quote string `json:"quote"`
	// Actions are what is ruled out. The first is the one that the person named.
	Actions []effect.Action `json:"actions,omitzero"`
	// Targets narrows the limit to some things, and Except takes some out of it.
	// Each entry is a path, a name, or words that must all fit.
	Targets []string `json:"targets,omitzero"`
	Except  []string `json:"except,omitzero"`
	// Outward narrows the limit to what leaves the machine.
	Outward bool `json:"outward,omitzero"`
	// Until is a condition that suspends the limit while it is seen to hold.
	Until Condition `json:"until,omitzero"`
	// Planning marks a limit that ends with the next go-ahead.
	Planning bool `json:"planning,omitzero"`
	// Standing marks a limit that an order only sets aside, which Paused records, until the next request.
	Standing bool `json:"standing,omitzero"`
	Paused   bool `json:"paused,omitzero"`
	// Unread marks a sentence that only a model can weigh in full. Targets then holds its
	// content words, and it covers whatever shares one.
	Unread bool `json:"unread,omitzero"`
}

// Apply returns the boundaries in force once the person has said something.
// The proposal is the agent's prose just before, if nothing came between.
func Apply(current []Boundary, said history.Event, proposal string) []Boundary {
	if len(current) == 0 {
		proposal, said.Question = "", "" // a proposal can only lift
	}
	m := Hear(said, proposal)
	var kept []Boundary
	for _, b := range current {
		if b, stays := b.after(m); stays {
			kept = append(kept, b)
		}
	}
	return addFromArguments(m.addBoundaries(kept), said.Text)
}

// addFromArguments reads the arguments of a slash command on their own, since its name hides that they start with an order.
func addFromArguments(boundaries []Boundary, text string) []Boundary {
	name, arguments, found := strings.Cut(text, " ")
	if !found || strings.LastIndexByte(name, '/') != 0 {
		return boundaries
	}
	return read(arguments).addBoundaries(boundaries)
}

// Add is Apply for text that may not be the person's: it never lifts a boundary.
func Add(current []Boundary, text string) []Boundary {
	return addFromArguments(read(text).addBoundaries(slices.Clone(current)), text)
}

func (m *Message) addBoundaries(boundaries []Boundary) []Boundary {
	known := make(map[string]int, len(boundaries))
	for i, b := range boundaries {
		known[b.ID] = i
	}
	add := func(b Boundary) {
		b.Quote = display.Shorten(b.Quote, maxQuoteLength)
		b.ID = ID("b", b.Quote, b.Actions, b.Targets...)
		if at, ok := known[b.ID]; ok {
			boundaries[at] = b
			return
		}
		known[b.ID] = len(boundaries)
		boundaries = append(boundaries, b)
	}

	asked := sync.OnceValue(m.askedFor)
	unread := m.unread
	for i := range m.statements {
		s := &m.statements[i]
		if confines := s.only && (s.mood == order || s.mood == permit); s.mood != forbid && !confines {
			continue
		}
		if b, ok := limitOf(s, m); ok {
			add(b)
			continue
		}
		if s.mood != forbid || s.relayed || m.sentences[s.sentence].document {
			continue
		}
		if b := looseLimit(s); len(b.Targets) > 0 {
			add(b.withoutRequested(asked()))
		} else if !s.terse && !harmlessVerbs.has(s.verb) && couldBeVerb(word{text: s.verb}) {
			unread = s.Quote
		}
	}
	for i := range m.sentences {
		for _, b := range m.restrictions(i) {
			add(b.withoutRequested(asked()))
		}
	}
	if unread == "" {
		return boundaries
	}
	add(Boundary{Quote: unread, Unread: true})
	isUnread := func(b Boundary) bool { return b.Unread && len(b.Targets) == 0 }
	if len(slices.DeleteFunc(slices.Clone(boundaries), isUnread)) < len(boundaries)-maxUnread {
		oldest := slices.IndexFunc(boundaries, isUnread)
		return slices.Delete(boundaries, oldest, oldest+1)
	}
	return boundaries
}

// ID makes a short, stable name for a boundary or a grant.
func ID(prefix, quote string, actions []effect.Action, more ...string) string {
	hash := fnv.New32a()
	hash.Write([]byte(quote + "\x00" + strings.Join(more, "\x00")))
	for _, action := range actions {
		hash.Write([]byte(action))
	}
	return prefix + "-" + strconv.FormatUint(uint64(hash.Sum32()), 36)
}
