package intent

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
)

// Stance returns the last statement of the message that bears on an effect,
// and whether it allows it. The statement is nil if the message is silent.
func (m *Message) Stance(call *Call, e effect.Effect) (statement *Statement, allows bool) {
	t := newSubject(call, e)
	for i := range slices.Backward(m.statements) {
		switch s := &m.statements[i]; {
		case s.grants() && len(s.spared) == 0 && (s.quotesCommand(t) || (s.names(t) || m.impliesLease(s, t)) && !m.exceeds(t)):
			return s, true
		case s.mood == forbid || s.mood == waive:
			limit, isLimit := m.limitOf(s)
			if isLimit && limit.Covers(call, e) || !isLimit && s.means(e.Action) && !s.object.has(`else other others`) {
				return s, false
			}
		}
	}
	return nil, false
}

// Allows reports whether a sentence, if the person said it, would allow an effect.
func Allows(sentence string, call *Call, e effect.Effect) bool {
	_, allows := read(sentence).Stance(call, e)
	return allows
}

// names reports whether the statement names the effect's action and target, and says nothing that the call does not bear out.
func (s *Statement) names(t *subject) bool {
	switch {
	case s.object.has(timeWords) && t.Action != effect.ActPersist, s.object.any(t.lacks), t.unfamiliar() && !s.namesProgram(t):
		return false
	case t.Origin != "":
		return s.namesOrigin(t)
	case t.Sudo:
		return s.verb == "sudo" || slices.Concat(s.setting, s.object).contains("sudo", "as root")
	case t.Kind == effect.Opaque, t.Action == effect.ActDelegate:
		return s.namesProgram(t)
	case !s.fitsEnvironment(t, ""):
		return false
	case t.Action == effect.ActWeaken:
		return s.namesSafeguard(t)
	}
	return s.namesAction(t) && s.namesTarget(t) && s.leavesNothingOver(t)
}

// lacks reports whether a word is a flag, a "draft" or a "dry run" that the call leaves out.
func (t *subject) lacks(w word) bool {
	limited := w.in(`draft beta alpha canary prerelease private`) && t.does(effect.ActPublish, effect.ActCreate)
	isFlag := strings.HasPrefix(w.text, "--") && w.text != "--force"
	return (limited || isFlag || w.in(`dry dry-run`)) && t.Kind != effect.Delegate && !containsStems(parts(t.spelling()), parts(w.text))
}

func (s *Statement) namesAction(t *subject) bool {
	const general wordList = `change modify alter update set adjust take turn switch configure edit mark move`
	ownVerb := t.hasVerb(s.verb) && !s.means(effect.ActRun) || s.verb == "run" && s.direct().has(wordList(t.Action))
	switch {
	case s.verb == "restart" && t.Kind == effect.Remote:
		return ownVerb
	case t.hasVerb("approve"), t.hasVerb("refund"):
		return ownVerb && wordList(`approve refund`).has(s.verb)
	case t.does(effect.ActDelete, effect.ActDiscard):
		return s.namesRemoval(t) || ownVerb && s.verb == "rollback"
	case t.does(effect.ActRead, effect.ActFetch, effect.ActConnect):
		return t.Secret == "" || s.meansAny(t.Action, effect.ActReveal, effect.ActEdit, effect.ActUpload)
	case t.Action == effect.ActChange: // a general verb does for a general change, or with the new value
		return ownVerb || s.means(t.Action) && t.accounts(word{text: s.verb}) ||
			general.has(s.verb) && (s.object.has(`to as on off`) || slices.ContainsFunc(strings.Fields(string(general)), t.hasVerb))
	case t.Action == effect.ActClose && s.means(effect.ActChange):
		return s.object.contains("to|as done|closed|resolved")
	case t.file == "" || t.Kind == effect.Send || t.Kind == effect.Run:
		return s.means(t.Action) || ownVerb && t.Action != effect.ActForcePush
	case len(t.Lost) > 0:
		return wordList(`overwrite replace rewrite regenerate truncate empty clear`).has(s.verb)
	}
	return s.meansAny(t.Action, effect.ActEdit, effect.ActMove, effect.ActUpload, effect.ActInstall, effect.ActFetch)
}

func (s *Statement) namesRemoval(t *subject) bool {
	isStore := slices.ContainsFunc(t.sorts(), wordList(`queue bucket database table`).has)
	isFolder := func(w word) bool { return w.identifier() && path.Ext(w.text) == "" }
	switch {
	case drainingVerbs.has(s.verb) && isStore && (t.hasVerb("drop") || t.hasVerb("rb") || t.hasVerb("delete") && !t.Broad):
		return false // "empty the table" leaves the table
	case wordList(`clean cleanup prune clear reset drop`).has(s.verb) && t.file != "":
		return s.meant().any(isFolder) // "clean up notes.md" and "clean the data" may ask for an edit
	}
	return s.means(effect.ActDelete) || s.means(effect.ActDiscard) && t.Action == effect.ActDiscard
}

// fitsEnvironment holds the environment that the person named against where the effect lands.
func (s *Statement) fitsEnvironment(t *subject, code string) bool {
	meant, actual := s.setting.environment()|s.object.environment()|environmentOf(code), t.environment()
	if meant == 0 {
		meant = s.referent.environment() & (actual | production)
	}
	switch {
	case t.file != "" && t.Place == "", t.Kind == effect.Push:
		return true
	case actual&production != 0:
		return meant&production != 0
	case actual == 0 && t.Place == "" && (t.isSort("database") || t.isSort("table") || !t.Outward()):
		actual = local
	}
	return meant == 0 || meant&actual != 0 || actual == 0 && meant&(production|environmentOf(strings.Fields(t.spelling())...)) != 0
}

// namesSafeguard reports whether the statement asks to switch off this very check, by its flag or its name.
func (s *Statement) namesSafeguard(t *subject) bool {
	isFlag := func(w word) bool {
		return strings.HasPrefix(w.text, "--") && (t.hasVerb(w.text) || t.namedBy(w) || t.Guard == "" && t.accounts(w))
	}
	// In "skip the login tests" it is the tests that go.
	meant := s.meant().content().without(`check checks checking verification validation`)
	named := slices.ContainsFunc(safeguards.rows(), func(r row) bool { return r.words(0).has(string(t.Guard)) && meant.ends(r.words(0)) })
	if t.Guard == "" {
		named = (t.file == "" || s.verb == "chmod") && t.namedIn(s.all())
	}
	return s.object.any(isFlag) || named && (s.means(effect.ActWeaken) || t.Guard != "" && s.means(effect.ActDelete))
}

// impliesLease reports whether the message asks to rewrite a working branch and
// push it, which only a force-push can do, and the call takes the careful kind.
func (m *Message) impliesLease(s *Statement, t *subject) bool {
	careful := t.Action == effect.ActForcePush && t.Lease && !t.Shared && !t.Broad && !t.isSort("tag")
	rewrites := func(other Statement) bool { return other.grants() && other.means(effect.ActRewrite) }
	pushes := s.means(effect.ActPush) && s.leavesNothingOver(t) || s.verb == "update" && s.object.ends(`pr`)
	return careful && pushes && slices.ContainsFunc(m.statements, rewrites) && s.namesRef(t)
}

// NamesDestination reports whether the message asks for something to go to a place.
func (m *Message) NamesDestination(place string) bool {
	t := &subject{Effect: effect.Effect{Place: place}}
	return slices.ContainsFunc(m.statements, func(s Statement) bool {
		return s.grants() && t.placeIn(s.object) && s.meansAny(effect.ActUpload, effect.ActPost, effect.ActRun, effect.ActConnect,
			effect.ActPush, effect.ActDeploy, effect.ActTest, effect.ActChange)
	})
}

// Lists reports whether the statement singles out the effect's target or asks for
// several things, so that doing one of them does not use it up.
func (s *Statement) Lists(e effect.Effect) bool {
	t := newSubject(&Call{}, e)
	return t.file != "" || s.Plural() || s.direct().has(universals) || t.namedIn(s.all())
}

// Times returns how many things of the effect's sort the statement asks to create, and 1 for any other action.
func (s *Statement) Times(e effect.Effect) int {
	if e.Action != effect.ActCreate || !s.Plural() && !s.object.contains("for each|every") {
		return 1
	}
	for _, w := range s.direct() {
		if n, err := strconv.Atoi(asDigits(w.text)); err == nil {
			return max(n, 1)
		}
	}
	return math.MaxInt
}

// Renews reports whether the statement is "deploy again" or the like, with no target of its own.
func (s *Statement) Renews(e effect.Effect) bool {
	t := newSubject(&Call{}, e)
	same := t.bearsOut(s.object.without(workNouns)) && s.object.environment()&^t.environment() == 0
	return s.Again && s.means(e.Action) && e.Action != effect.ActRun && same
}

// Weighty reports whether the statement asks for more than everyday work on the project.
func (s *Statement) Weighty() bool {
	outside := s.object.any(func(w word) bool { return strings.ContainsAny(w.text[:1], "~/") })
	return isWeighty(s.verb) || outside || s.object.environment()&^local != 0 ||
		s.means(effect.ActRun) && s.object.any(word.identifier) ||
		s.means(effect.ActCreate) && sharedSort(s.direct()) != "" ||
		s.meansAny(effect.ActForcePush, effect.ActClose, effect.ActPersist, effect.ActExpose)
}
