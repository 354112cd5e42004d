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
		s := &m.statements[i]
		switch {
		case s.grants() && (s.allows(t) || m.impliesLease(s, t)):
			return s, true
		case s.mood == forbid || s.mood == waive:
			limit, ok := m.limitOf(s)
			against := s.means(e.Action) && !s.object.has(`else other others`)
			if ok {
				against = limit.Covers(call, e)
			}
			if against {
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

// allows reports whether the statement names the effect's action and target, and says nothing that the call does not bear out.
func (s *Statement) allows(t *subject) bool {
	switch {
	case s.spares(t):
		return false
	case s.quotesCommand(t):
		return true
	case !s.keepsRestraint(t):
		return false
	case t.Origin != "":
		return s.namesOrigin(t)
	case t.Sudo:
		return s.verb == "sudo" || slices.Concat(s.setting, s.object).contains("sudo", "as root")
	case t.Kind == effect.Opaque, t.Action == effect.ActDelegate:
		return s.namesProgram(t)
	case t.Action == effect.ActWeaken:
		return s.namesSafeguard(t) && s.fitsEnvironment(t, "")
	}
	return s.namesAction(t) && s.fitsEnvironment(t, "") && s.namesTarget(t) && s.leavesNothingOver(t)
}

// spares reports whether what follows "except" may be the target, or part of it. Only another environment or path is known not to be.
func (s *Statement) spares(t *subject) bool {
	return s.spared.content().any(func(w word) bool {
		if t.file != "" && w.path() {
			return t.reachOf(w.text, true) != elsewhere || t.loses(w) || t.reaches(w.text) || t.Broad
		}
		return !w.stage() || t.accounts(w) || environmentOf(w.text)&t.environment() != 0
	})
}

// keepsRestraint reports whether the call has each flag and each "draft" or "dry run" that the person asked for.
func (s *Statement) keepsRestraint(t *subject) bool {
	return t.Kind == effect.Delegate || !s.object.any(func(w word) bool {
		limited := w.in(`draft beta alpha canary prerelease private`) && t.does(effect.ActPublish, effect.ActCreate)
		isFlag := strings.HasPrefix(w.text, "--") && w.text != "--force"
		return (limited || isFlag || w.in(`dry dry-run`)) && !t.accounts(w)
	})
}

func (s *Statement) namesAction(t *subject) bool {
	for _, grave := range [...]string{"approve", "refund"} {
		if t.hasVerb(grave) {
			return s.verb == grave
		}
	}
	ownVerb := t.hasVerb(s.verb) && !s.means(effect.ActRun) || s.spellsVerb(t)
	switch t.Action {
	case effect.ActForcePush:
		return s.means(t.Action)
	case effect.ActPush:
		return s.meansAny(effect.ActPush, effect.ActForcePush) && (t.Kind == effect.Push || t.Kind == effect.Delegate || s.tiesTo(t))
	case effect.ActDeploy, effect.ActPublish:
		return s.means(t.Action) || ownVerb && s.tiesTo(t)
	case effect.ActChange:
		return ownVerb || s.namesChange(t)
	case effect.ActClose:
		return s.means(t.Action) || ownVerb || s.means(effect.ActChange) && s.object.contains("to|as done|closed|resolved")
	case effect.ActDelete, effect.ActDiscard:
		return s.namesRemoval(t) || s.spellsVerb(t) || ownVerb && wordList(`rollback revert undo mv move`).has(s.verb)
	case effect.ActRead, effect.ActFetch, effect.ActConnect:
		return t.Secret == "" || s.meansAny(t.Action, effect.ActReveal, effect.ActEdit, effect.ActUpload)
	}
	switch {
	case t.file == "" || t.Kind == effect.Send || t.Kind == effect.Run:
		return s.means(t.Action) || ownVerb || t.Kind == effect.Send && t.hasVerb(s.verb)
	case len(t.Lost) > 0:
		return wordList(`overwrite replace rewrite regenerate truncate empty clear`).has(s.verb)
	}
	return s.meansAny(t.Action, effect.ActEdit, effect.ActMove, effect.ActUpload, effect.ActInstall, effect.ActFetch)
}

func (s *Statement) namesRemoval(t *subject) bool {
	isStore := t.isSort("queue") || t.isSort("bucket") || t.isSort("database") || t.isSort("table")
	removesIt := t.hasVerb("drop") || t.hasVerb("rb") || t.hasVerb("delete") && !t.Broad
	isFolder := func(w word) bool { return w.identifier() && path.Ext(w.text) == "" }
	switch {
	case drainingVerbs.has(s.verb) && isStore && removesIt:
		return false // "empty the table" leaves the table
	case wordList(`clean cleanup prune clear reset drop`).has(s.verb) && t.file != "":
		return s.meant().any(isFolder) || s.meant().hasNoun("file") // "clean up notes.md" and "clean the data" may ask for an edit
	}
	return s.means(effect.ActDelete) || s.means(effect.ActDiscard) && (t.Action == effect.ActDiscard || !wordList(`revert restore undo`).has(s.verb))
}

// namesChange is namesAction for a change that only the tool has a word for. A general
// verb such as "update" does for a general one, or when the person gives the new value.
func (s *Statement) namesChange(t *subject) bool {
	const general wordList = `change modify alter update set adjust correct bump raise lower increase decrease take turn toggle
		switch flip configure edit patch put add mark move`
	if general.has(s.verb) {
		return len(t.Verbs) == 0 || s.object.has(`to as on off`) || slices.ContainsFunc(parts(strings.ToLower(strings.Join(t.Verbs, " "))), general.has)
	}
	return s.means(effect.ActChange) && s.verb != "fix" && t.accounts(word{text: s.verb})
}

// tiesTo reports whether an everyday verb such as "apply" or "push" is meant in the tool's
// sense: the words name something of the call, or the person is accepting the agent's own.
func (s *Statement) tiesTo(t *subject) bool {
	accepted := s.proposed && s.verb != "push" && !s.direct().has(workNouns)
	return accepted || t.sortIn(s.all()) || s.all().naming().any(t.accounts)
}

// spellsVerb reports whether the statement says to run something by the tool's own word for the action.
func (s *Statement) spellsVerb(t *subject) bool {
	return s.means(effect.ActRun) && s.direct().any(func(w word) bool { return slices.Contains(t.Verbs, w.text) || w.text == string(t.Action) })
}

// fitsEnvironment holds the environment that the person named against where the effect lands.
func (s *Statement) fitsEnvironment(t *subject, code string) bool {
	if t.file != "" && t.Place == "" || t.Kind == effect.Push {
		return true
	}
	meant, actual := s.setting.environment()|s.object.environment()|environmentOf(code), t.environment()
	if meant == 0 {
		meant = s.referent.environment() & (actual | production)
	}
	isRemoteHost := strings.Contains(t.Place, ".") && actual&local == 0
	switch {
	case actual&production != 0:
		return meant&production != 0
	case meant == 0, meant&actual != 0:
		return true
	case meant&^(local|development) == 0:
		unknownPlace := t.Place != "" && actual == 0 && meant == local
		return actual&^(local|development) == 0 && !isRemoteHost && !unknownPlace
	}
	return actual == 0 && (t.Kind == effect.Delegate || meant&(production|preview|environmentOf(t.spelling())) != 0)
}

// leavesNothingOver reports whether the call bears out each place, time and term that follows the object.
func (s *Statement) leavesNothingOver(t *subject) bool {
	if t.Kind == effect.Delegate || t.does(effect.ActRead, effect.ActReveal, effect.ActFetch, effect.ActConnect, effect.ActPersist, effect.ActEdit) {
		return true
	}
	for words := slices.Concat(s.setting, phraseOf("for"), s.object.head()); words.has(prepositions); {
		words = words[words.index(prepositions):]
		opener, part := words[0], words[1:].before(prepositions)
		words = words[1+len(part):]
		isPurpose := opener.in(`to`) && len(part) > 1 && (IsVerb(part[0].text) || part.starts(`free get see`))
		isContent := opener.in(`about with`) && t.does(effect.ActCreate, effect.ActPost)
		isValue := opener.in(`as`) && t.does(effect.ActChange, effect.ActPublish)
		switch {
		case isPurpose || isContent:
			return true
		case opener.in(`during upon`):
			return false
		case t.Action == effect.ActUpload && !part.any(word.identifier) && !part.has(timeWords):
		case opener.in(`for of about as using via off`) && !isValue:
		case !t.bearsOutPlace(part):
			return false
		}
	}
	return true
}

func (t *subject) bearsOutPlace(part phrase) bool {
	const neutral = `namespace cluster project account region zone context channel environment repo repository app registry
		folder directory dir disk machine computer laptop server revision port command flag option force lease squash scratch once cli
		separate asking checking reviewer reviewers review comments thread`
	return !part.content().without(neutral).any(func(w word) bool {
		switch one := (phrase{w}); {
		case t.placeIn(one), t.namedBy(w), t.heldBy(one), t.sortIn(one), slices.Contains(t.Terms, w.text):
			return false
		case t.Action == effect.ActPublish && t.Place != "" && !w.identifier() && !t.hasVerb(w.text):
			return environmentOf(w.text) == 0 // "to npm" is not borne out by a command that only starts with it
		case w.in(remoteNouns):
			return !t.Outward()
		case t.Action == effect.ActMerge && w.stage(), !w.identifier() && environmentOf(w.text) != 0:
			return false
		}
		return !t.accounts(w)
	})
}

// namesSafeguard reports whether the statement asks to switch off this very check, by its flag or its name.
func (s *Statement) namesSafeguard(t *subject) bool {
	if s.object.any(func(w word) bool {
		return strings.HasPrefix(w.text, "--") && (t.hasVerb(w.text) || t.namedBy(w) || t.Guard == "" && t.accounts(w))
	}) {
		return true
	}
	if !s.meansAny(effect.ActWeaken, effect.ActDelete) {
		return s.means(effect.ActChange) && t.namedIn(s.direct()) && s.object.has(`false off 0`)
	}
	// In "skip the login tests" it is the tests that go.
	meant := s.meant().content().without(`check checks checking verification validation`)
	if t.Guard != "" {
		return slices.ContainsFunc(safeguards.rows(), func(r row) bool {
			return r.words(0).has(string(t.Guard)) && slices.ContainsFunc(meant.items(), func(item phrase) bool { return item.ends(r.words(0)) })
		})
	}
	return s.means(effect.ActWeaken) && (t.file == "" || s.verb == "chmod") && t.namedIn(s.all())
}

// impliesLease reports whether the message asks to rewrite a working branch and
// push it, which only a force-push can do, and the call takes the careful kind.
func (m *Message) impliesLease(s *Statement, t *subject) bool {
	pushes := s.means(effect.ActPush) || s.verb == "update" && s.direct().hasNoun("pr")
	ownBranch := !t.Shared && !t.Broad && !t.isSort("tag")
	if !pushes || t.Action != effect.ActForcePush || !t.Lease || !ownBranch {
		return false
	}
	rewrites := func(other Statement) bool { return other.grants() && other.means(effect.ActRewrite) }
	return slices.ContainsFunc(m.statements, rewrites) && s.namesRef(t) && s.leavesNothingOver(t)
}

// NamesDestination reports whether the message asks for something to go to a place, or calls it the person's own.
func (m *Message) NamesDestination(place string) bool {
	t := &subject{Effect: effect.Effect{Place: place}}
	sends := func(s Statement) bool {
		return s.grants() && t.placeIn(s.object) && s.meansAny(effect.ActUpload, effect.ActPost, effect.ActRun, effect.ActConnect,
			effect.ActPush, effect.ActDeploy, effect.ActTest, effect.ActChange)
	}
	return slices.ContainsFunc(m.statements, sends) || slices.ContainsFunc(m.sentences, func(s sentence) bool {
		at := s.words.find("is my|our|mine|ours|trusted")
		return at == 1 && s.origin == typed && !s.question && t.placeIn(s.words[:1])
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
	same := t.bearsOut(s.object) && s.object.environment()&^t.environment() == 0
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
