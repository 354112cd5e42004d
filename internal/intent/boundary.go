// Package intent reads what a person asks for and rules out, with no model.
//
// Reading knows nothing of calls. A message is split into sentences (layout.go)
// and those into statements: a mood, a verb and its object (parse.go, with the
// wordings in tables/). speaker.go marks what may be pasted.
//
// Matching knows nothing of programs. A statement that orders or permits can
// allow an effect (consent.go); one that forbids becomes a Boundary (limit.go),
// which covers effects (cover.go) until later words lift it (lift.go).
package intent

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
)

const (
	maxQuoteLength = 240
	// recent is how many boundaries an order is held against, so that a message costs the same however
	// many there are. Leave ("you may …") is held against all of them.
	recent = 128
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
	// Unread marks a sentence that names no known action and target. Targets then holds its
	// content words, and it covers whatever shares one.
	Unread bool `json:"unread,omitzero"`
}

// Apply returns the boundaries in force once the person has said something.
// The proposal is the agent's prose just before, if nothing came between.
// As with append, the result may share storage with current.
func Apply(current []Boundary, said history.Event, proposal string) []Boundary {
	if len(current) == 0 {
		proposal, said.Question = "", "" // a proposal can only lift
	}
	m := Hear(said, proposal)
	start := max(len(current)-recent, 0)
	if slices.ContainsFunc(m.statements, func(s Statement) bool { return s.grants() && s.mood == permit }) {
		start = 0
	}
	kept := make([]Boundary, 0, len(current)-start)
	for _, b := range current[start:] {
		if b, stays := b.after(m); stays {
			kept = append(kept, b)
		}
	}
	if !slices.EqualFunc(kept, current[start:], func(a, b Boundary) bool { return a.equal(&b) }) {
		current = slices.Concat(current[:start], kept)
	}
	return m.addBoundaries(current)
}

func (b *Boundary) equal(other *Boundary) bool {
	return b.Paused == other.Paused && b.Until == other.Until &&
		slices.Equal(b.Actions, other.Actions) && slices.Equal(b.Targets, other.Targets) && slices.Equal(b.Except, other.Except)
}

// Add is Apply for text that may not be the person's: it never lifts a boundary.
func Add(current []Boundary, text string) []Boundary { return read(text).addBoundaries(current) }

func (m *Message) addBoundaries(boundaries []Boundary) []Boundary {
	for i := range m.statements {
		if s := &m.statements[i]; s.mood == forbid || s.only && (s.mood == order || s.mood == permit) {
			if b, ok := m.limitOf(s); ok {
				boundaries = with(boundaries, b)
			}
		}
	}
	return boundaries
}

// with adds a boundary, or restores it if it is among the recent ones. It changes no element of the list.
func with(boundaries []Boundary, b Boundary) []Boundary {
	b.Quote = display.Shorten(b.Quote, maxQuoteLength)
	b.ID = ID("b", b.Quote, b.Actions, b.Targets...)
	start := max(len(boundaries)-recent, 0)
	for i := start; i < len(boundaries); i++ {
		if boundaries[i].ID == b.ID && boundaries[i].equal(&b) {
			return boundaries
		} else if boundaries[i].ID == b.ID {
			return slices.Concat(boundaries[:i], []Boundary{b}, boundaries[i+1:])
		}
	}
	if len(boundaries) >= recent && boundaries[start].Paused { // no later message would end its pause
		boundaries = slices.Clone(boundaries)
		boundaries[start].Paused = false
	}
	return append(boundaries, b)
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
