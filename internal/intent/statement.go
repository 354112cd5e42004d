package intent

import (
	"slices"

	"github.com/autogate/autogate/effect"
)

// mood is what a clause does with its verb.
type mood uint8

const (
	mention mood = iota // talks about the action
	order
	permit
	forbid
	waive // "no need to": takes back an order, but sets no limit
	offer // "I'll …" or "shall I …?": a proposal, when the agent says it
	bare  // has no lead of its own, so depends on what came before
)

// Condition is what must be seen to hold before a statement counts.
type Condition string

// The conditions. The zero value always holds.
const (
	TestsPass  Condition = "tests-pass"
	BuildWorks Condition = "build-works"
	CIPasses   Condition = "ci-passes"
	// SignOff is the person's own review, which only their words can show.
	SignOff Condition = "sign-off"
	// Unverifiable is any condition that the session's calls cannot show.
	Unverifiable Condition = "unverifiable"
)

// Statement is one clause that asks for, allows or rules out an action.
type Statement struct {
	// Quote is the sentence that holds the clause.
	Quote     string
	Actions   []effect.Action
	Condition Condition
	// Standing is set for leave that outlasts one use, and for a limit that outlasts one exception.
	Standing bool
	// AfterTests is set when the same message first asks for the tests to be run.
	AfterTests bool
	// Sequel is set when the clause comes after another step, as in "back it up, then delete it".
	Sequel bool
	// Again is set when the clause asks for something to be repeated.
	Again bool

	mood   mood
	verb   string
	object phrase
	// spared is what follows "except".
	spared phrase
	// setting is the sentence's opening "in staging," and the like.
	setting phrase
	// referent is the earlier text that a pronoun in the object stands for.
	referent phrase
	// earlier is the sentence up to the clause, and later what follows it.
	earlier, later phrase
	// code holds the commands that the clause points to.
	code []string
	// only marks "only touch X" and "only if Y".
	only bool
	// softened marks "don't just X", which asks for more than X.
	softened bool
	// terse marks a limit with no "don't", which a document would not mean as one.
	terse   bool
	relayed bool
	// proposed marks the agent's words, which the person accepted.
	proposed bool
	question bool
	// sentence and start place the clause in its message.
	sentence, start int
}

func (s *Statement) setVerb(verb string, object phrase) {
	s.verb, s.object, s.Actions = verb, object, meaning(verb, object)
}

func (s *Statement) grants() bool { return (s.mood == order || s.mood == permit) && !s.relayed }

func (s *Statement) means(action effect.Action) bool { return slices.Contains(s.Actions, action) }

// direct is the object up to its first preposition.
func (s *Statement) direct() phrase { return s.object.skip(`of with at`).before(prepositions) }

// places returns the words after "to", "in", "from" and the like.
func (s *Statement) places() phrase {
	var found phrase
	inside := false
	for _, w := range slices.Concat(s.setting, s.object) {
		switch {
		case w.in(prepositions):
			inside = w.in(locatives) || inside && w.in(`of`)
		case inside:
			found = append(found, w)
		}
	}
	return found
}

// pointsBack reports whether the object stands for something said before.
func (s *Statement) pointsBack() bool {
	direct := s.direct()
	return direct.at(0, singularPronouns) || direct.has(pluralPronouns) || direct.has(`it same`) ||
		len(direct.skip(vagueWords)) == 0 && !wordList(`clean cleanup clear prune reset stop cancel abort`).has(s.verb)
}
