package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

var (
	fileChanges = actions{effect.ActEdit, effect.ActDelete, effect.ActMove, effect.ActDiscard}
	// newFiles is what "no new files" rules out: a write to a path that is not there yet.
	newFiles       = actions{effect.ActCreate, effect.ActEdit}
	leavingMachine = actions{
		effect.ActPush, effect.ActDeploy, effect.ActPublish, effect.ActPost, effect.ActUpload, effect.ActCreate, effect.ActMerge, effect.ActClose,
	}
	// wholesale actions are ruled out whatever their object: "don't push the fix" means "don't push".
	wholesale = actions{effect.ActPush, effect.ActForcePush, effect.ActDeploy, effect.ActPublish, effect.ActMerge, effect.ActPost, effect.ActMigrate}
)

// wholeSuite is the target of "don't run the full test suite".
const wholeSuite = "the whole suite"

// limitOf turns a prohibition, or an order with "only", into a boundary.
func (m *Message) limitOf(s *Statement) (Boundary, bool) {
	b := Boundary{Quote: s.Quote, Standing: s.Standing}
	if s.Condition != Unverifiable {
		b.Until = s.Condition
	}
	from := &m.sentences[s.sentence]
	loose := b
	if !m.resolve(s, &b) {
		if s.mood != forbid || from.origin == pasted || s.terse && from.document {
			return b, false
		}
		b, b.Unread = loose, true
		b.Actions, b.Targets = actions{effect.ActRun}, s.topic()
		return b, len(b.Targets) > 0
	}
	// "No changes." and "DO NOT EDIT" are what plans and generated files say of themselves.
	blanket := b.Actions[0] == effect.ActEdit && len(b.Targets) == 0
	switch {
	case blanket && s.terse:
		return b, !from.document && from.origin != pasted
	case from.origin != pasted:
		return b, true
	case blanket:
		return b, s.only || b.Planning || s.object.has(`anything any`)
	}
	return b, !s.terse || !from.words.has(`yet`) // "No commits yet"
}

// resolve fills in the actions and targets that a limit names, and reports whether it could.
func (m *Message) resolve(s *Statement, b *Boundary) bool {
	switch {
	case s.mood != forbid && s.mood != waive:
		return s.confine(b)
	case s.verb == leaveMachine:
		b.Actions, b.Outward = leavingMachine, true
		return true
	}
	ruled, object, given := s.ruledOut()
	if b.Actions = ruled; len(ruled) == 0 || given != nil {
		b.Targets = slices.DeleteFunc(given, func(target string) bool { return target == "-" })
		return len(ruled) > 0
	}
	b.Targets, b.Except = s.targets(b.Actions[0], object), groups(s.spared.naming())
	others := object.has(`else other others`)
	if others {
		b.Except = append(b.Except, m.requested(b.Actions[0])...)
	}
	if len(b.Targets) > 0 {
		return true
	}
	switch b.Actions[0] {
	case effect.ActEdit:
		return m.resolveBlanket(s, b, others)
	case effect.ActDelete, effect.ActDiscard, effect.ActRun, effect.ActStop, effect.ActMove, effect.ActCreate:
		return object.has(`anything files commands code scripts`) || len(object) == 0 && b.Actions[0] == effect.ActDelete
	}
	return b.Actions[0] != effect.ActRead && b.Actions[0] != effect.ActChange
}

// resolveBlanket reads a ban on edits that names no file: "change nothing", "don't implement yet", "nothing else".
func (m *Message) resolveBlanket(s *Statement, b *Boundary, others bool) bool {
	b.Planning = wordList(`implement code fix`).has(s.verb) || s.object.has(`yet`)
	switch {
	case b.Planning:
		b.Actions, b.Except = slices.Concat(fileChanges, actions{effect.ActAddDep, effect.ActCommit, effect.ActPush}), append(b.Except, ".md")
		return true
	case others || len(s.spared) > 0:
		b.Actions = fileChanges
		return len(b.Except) > 0 && (len(s.spared) == 0 || s.spared.namesFiles())
	case s.object.has(`code`):
		b.Except = []string{".md"}
	default:
		b.Except = m.requested(effect.ActEdit)
	}
	b.Actions = slices.Concat(fileChanges, actions{
		effect.ActAddDep, effect.ActCommit, effect.ActPush, effect.ActStash, effect.ActBranch, effect.ActMerge, effect.ActRewrite,
	})
	direct := s.direct()
	alters := alteringVerbs.has(s.verb) || direct.has(`changes edits`) || s.verb == "write" && direct.has(`anything code files`)
	particular := direct.content().without(`change changes edits file files code codebase source repo repository project`)
	return alters && len(particular) == 0 && !s.object.has(`about`) && !direct.has(singularPronouns+" "+pluralPronouns)
}

// confine reads "only touch docs/" and "push only if the tests pass".
func (s *Statement) confine(b *Boundary) bool {
	if s.Condition != "" {
		b.Actions = slices.DeleteFunc(slices.Clone(s.Actions), func(action effect.Action) bool {
			return action != effect.ActCommit && !slices.Contains(wholesale, action)
		})
		return len(b.Actions) > 0
	}
	b.Actions, b.Except = fileChanges, groups(s.object.naming())
	return (alteringVerbs + ` work`).has(s.verb) && s.object.namesFiles()
}

// ruledOut returns the actions that a negated verb stands for, and either what is left of its object or its targets.
func (s *Statement) ruledOut() (ruled actions, object phrase, targets []string) {
	verb, object := s.verb, s.object.skip(`with around`)
	direct := object.before(prepositions)
	named, rest := senseOf(verb, object)
	switch {
	case touchVerbs.has(verb) && len(object) == 1 && object[0].gerund(): // "deploying is off limits"
		return verbActions(baseForm(object[0].text, "ing")), nil, nil
	case s.means(effect.ActUpload) && object.has(remoteNouns):
		return actions{effect.ActPush}, nil, nil
	case harmlessVerbs.has(verb) && named == nil:
		return nil, nil, nil
	case len(s.Actions) == 0 && verb != "look" && (namesOneFolder(object) || namesOneFolder(s.spared)):
		verb = "touch" // whatever the verb
	}
	for _, r := range limitSenses.rows() {
		if !r.words(0).has(verb) || !direct.fits(r[1]) || r[1] == "*" && named != nil {
			continue
		}
		if len(r) > 3 {
			targets = strings.Split(r[3], ", ")
		}
		return r.actions(2), object, targets
	}
	const looseVerbs wordList = `open show print display echo output log check find list copy comment answer respond clear clean`
	switch {
	case named != nil:
		return named, rest.without(`external third-party runtime`), nil
	case looseVerbs.has(verb) && !direct.any(word.identifier), verb == "stop" && len(direct) == 0:
		return nil, nil, nil
	}
	return s.Actions, object, nil
}

// targets returns the things that a limit on an action is narrowed to.
func (s *Statement) targets(action effect.Action, object phrase) []string {
	direct := object.before(prepositions).head()
	places := object.head().places().without(remoteNouns + ` session task turn moment time behalf name case side end`)
	switch {
	case slices.Contains(wholesale, action):
		particular := func(w word) bool { return w.identifier() && !isRelease(w.text) || w.stage() || w.in(`tag tags`) }
		if found := slices.Concat(direct, places).filter(particular); len(found) > 0 || action != effect.ActPush {
			return found.texts()
		}
		if !direct.hasNoun("secret") {
			return groups(places.naming())
		}
	case action == effect.ActCommit:
		theWork := direct.starts(`the this these my your`) && direct.ends(workNouns) && !direct.any(word.identifier)
		if !direct.hasNoun("secret") && (theWork || len(direct.naming()) == 0) {
			return groups(places.naming())
		}
	case direct.has(`it them these those`) && len(direct.naming()) == 0:
		direct = s.referent
	}
	if found := groups(direct); len(found) > 0 {
		return found
	}
	return groups(places)
}

// groups reduces each item of a list to the words that identify it.
func groups(words phrase) (found []string) {
	const inessential = `old generated config configuration settings service environment env package system`
	for _, item := range words.items() {
		if paths := item.filter(word.path); len(paths) > 0 && !item[0].code {
			found = append(found, paths.texts()...)
			continue
		}
		for _, kept := range [...]phrase{item.naming().without(inessential), item.naming(), item.content().without(workNouns)} {
			if len(kept) > 0 {
				found = append(found, strings.Join(kept.texts(), " "))
				break
			}
		}
	}
	return found
}

// requested returns what the message itself asks for by name, which "nothing else" leaves free.
func (m *Message) requested(action effect.Action) (found []string) {
	for _, s := range m.statements[:min(len(m.statements), recent)] {
		switch {
		case s.mood != order && s.mood != permit || m.sentences[s.sentence].origin == pasted:
		case action == effect.ActEdit && s.meansAny(fileChanges...):
			found = append(found, s.object.filter(word.path).texts()...)
		case action != effect.ActEdit && (s.means(action) || action == effect.ActAddDep):
			found = append(found, s.direct().naming().texts()...)
		}
	}
	return found
}

// topic keeps the words of a prohibition that names no known action and target.
func (s *Statement) topic() []string {
	// These make a negation a wish about results, or a remark.
	const outcomes = `fail fails failing failed pass passes passing break breaking broken crash crashes regress hang error errors warning
		warnings failure failures regression regressions idea clue problem worries rush luck wonder longer matter one such needed
		required necessary found`
	about := s.object.head()
	if direct := about.before(prepositions); len(direct.content()) > 0 {
		about = direct
	}
	if len(about.naming()) == 0 && about.has(`it them there those`) {
		about = s.referent
	}
	if !IsVerb(s.verb) && !wordList(`avoid let go get keep want`).has(s.verb) {
		about = append(phraseOf(s.verb), about...)
	}
	words := topicWords(about)
	reports := s.terse && (len(words) > 3 || about.any(word.pastTense)) // "no module named x"
	if reports || harmlessVerbs.has(s.verb) || s.object.has(outcomes) {
		return nil
	}
	return words
}

func (w word) pastTense() bool { return len(w.text) > 4 && strings.HasSuffix(w.text, "ed") }

// topicWords returns the words that say what a clause is about.
func topicWords(words phrase) []string {
	const empty = negators + " " + conjunctions + " " + finiteVerbs + " " + alteringVerbs +
		` run rerun execute use call invoke launch start try do trigger hit be me it make add create write file files code changes work running much many very`
	if len(words.naming()) > 1 {
		words = words.without(testNouns) // "the e2e tests" are not all tests
	}
	return words.content().without(empty).filter(func(w word) bool { return len(w.text) > 1 }).texts()
}
