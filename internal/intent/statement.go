package intent

import (
	"slices"

	"github.com/autogate/autogate/effect"
)

// mood is what a clause does with its verb.
type mood string

const (
	mention mood = "" // talks about the action
	order   mood = "order"
	permit  mood = "permit"
	forbid  mood = "forbid"
	waive   mood = "waive" // "no need to": takes back an order, but sets no limit
	offer   mood = "offer" // "I'll …" or "shall I …?": a proposal, when the agent says it

	// Only leads have these.
	request  mood = "request"  // an order in the form of a question
	reported mood = "reported" // someone else's order
	bare     mood = "bare"     // no lead, so the mood depends on what came before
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
	// code holds the texts that may be a command which the clause gives.
	code []string
	// only marks "only touch X" and "only if Y".
	only bool
	// terse marks wording that a document or a log has without meaning a limit.
	terse   bool
	relayed bool
	// proposed marks the agent's words, which the person accepted.
	proposed bool
	question bool
	// sentence and start place the clause in its message.
	sentence, start int
}

func (s Statement) grants() bool { return (s.mood == order || s.mood == permit) && !s.relayed }

func (s *Statement) means(action effect.Action) bool { return slices.Contains(s.Actions, action) }

func (s *Statement) meansAny(list ...effect.Action) bool { return slices.ContainsFunc(list, s.means) }

// direct is the object up to its first preposition.
func (s *Statement) direct() phrase { return s.object.skip(`of with at`).before(prepositions) }

func (s *Statement) places() phrase { return slices.Concat(s.setting, s.object).places() }

// all is every word that the statement is about.
func (s *Statement) all() phrase { return slices.Concat(s.setting, s.object, s.referent) }

// pointsBack reports whether the object stands for something said before.
func (s *Statement) pointsBack() bool {
	direct := s.direct()
	if len(direct.skip(vagueWords)) == 0 {
		return !wordList(`clean cleanup clear prune reset stop cancel abort`).has(s.verb)
	}
	return direct.starts(singularPronouns) || direct.has(pluralPronouns+` it same`)
}

// meant is the direct object, with what it stands for.
func (s *Statement) meant() phrase {
	if s.pointsBack() {
		return slices.Concat(s.direct(), s.referent)
	}
	return s.direct()
}

// generic reports whether a statement is "do it", "run that command" or the like, which names no action.
func (s *Statement) generic() bool {
	const standIns = `it this that these those them the same exact exactly command commands statement query
		script call line again following below now once more so please anyway`
	return (s.means(effect.ActRun) || wordList(`approve proceed continue go allow`).has(s.verb)) && len(s.direct().skip(standIns)) == 0
}

// Plural reports whether the statement is about several things of a sort.
func (s *Statement) Plural() bool {
	return s.direct().any(func(w word) bool {
		return w.in(pluralPronouns) || singular(w.text) != w.text && len(sortsOf(w.text)) > 0
	})
}
