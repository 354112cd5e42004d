package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

func (s *Statement) namesTarget(t *subject) bool {
	all := s.all()
	switch {
	case t.Secret != "" && !t.namesSecret(all):
		return false
	case t.Kind == effect.Delegate: // a subagent's own calls are judged again, one by one
		implied := t.Noun == "" && (s.pointsBack() || t.Target == "")
		named := implied || t.sortIn(all) || t.namedIn(all)
		return named && (!t.Broad || all.has(universals) || s.Plural())
	case t.Action == effect.ActDiscard:
		return s.namesLoss(t)
	case t.Broad && !s.asksForAll(t):
		return false
	case t.Kind == effect.Push:
		return s.namesRef(t)
	case t.does(effect.ActRead, effect.ActReveal, effect.ActFetch, effect.ActConnect):
		return t.Secret != "" || t.namedIn(all) || t.heldBy(all) || t.placeIn(all)
	case t.Action == effect.ActCreate && t.Target == "" && t.sortIn(s.object.before(`for about with to on`)):
		return true // it has no name yet
	case t.Action == effect.ActUpload:
		return s.namesTransfer(t)
	case t.Action == effect.ActPost:
		return s.namesAudience(t)
	case t.file != "" && t.Action != effect.ActDelete:
		return t.namedIn(all) || t.heldBy(all.filter(word.identifier))
	case t.Action == effect.ActPersist:
		named := t.namedIn(all) || s.means(effect.ActPersist) && all.naming().any(t.accounts)
		return named && !s.direct().any(func(w word) bool { return w.identifier() && !strings.Contains(slashed(t.call.Text), w.text) })
	case s.object.contains("that|which|whose|where") && s.object.has(finiteVerbs+` look have`) && t.Irreversible && !s.object.has(`i we you`):
		return false // "the uploads that failed" are not all of them
	}
	items := s.direct().head().items()
	return len(items) == 0 && s.identifies(t, nil) || slices.ContainsFunc(items, func(item phrase) bool { return s.identifies(t, item) })
}

// identifies reports whether one item of the object is the target.
func (s *Statement) identifies(t *subject, item phrase) bool {
	at := t.position(item)
	if at < 0 {
		at = slices.IndexFunc(item, func(w word) bool { return t.heldBy(phrase{w}) })
	}
	described := item
	if named, rest := senseOf(s.verb, item); slices.Contains(named, t.Action) {
		described = rest
	}
	switch {
	case at >= 0 && (item[at].identifier() || item[at].quoted):
		described = item[at:] // a path or an id may have any adjective
	case at < 0 && item.ends(`change changes fix fixes work`) && !t.Irreversible:
		described = item.filter(word.identifier) // "the login fix"
	case item.has(`last latest`) && (!t.hasVerb("rollback") || strings.ContainsAny(t.spelling(), "023456789")) && t.Irreversible:
		return false // only a plain rollback is known to take the latest step
	case item.any(func(w word) bool { return w.in(`other another some few first extra`) && !t.accounts(w) }):
		return false
	}
	if !t.bearsOut(described) || t.otherSort(item) {
		return false
	}
	if at >= 0 {
		return true
	}
	referent := s.referent
	if t.Action == effect.ActDelete && !drainingVerbs.has(s.verb) && referent.has(locatives) {
		referent = referent.before(locatives) // in "there is a typo in a.txt, remove it", not the file
	}
	if s.pointsBack() && (t.namedIn(referent) || t.heldBy(referent.filter(word.identifier))) {
		return true
	}
	return !t.differsFrom(s.all()) && s.implies(t, item)
}

// implies reports whether the target is the only one that words which do not name it can mean.
func (s *Statement) implies(t *subject, item phrase) bool {
	named := item.naming().any(func(w word) bool { return environmentOf(w.text) == 0 })
	switch {
	case t.file != "": // "the logs in tmp/"
		return (named || item.has(universals+` files`)) && t.heldBy(s.places()) && !s.object.has(relatives)
	case t.Action == effect.ActCreate:
		byOwnVerb := t.hasVerb(s.verb) && (s.pointsBack() || !s.means(effect.ActCreate)) // "refund p_1"
		return byOwnVerb || t.sortIn(s.all()) || t.namedIn(s.all())
	case item.ends(`tunnel`): // one with no name may as well lead out of this machine
		return s.object.naming().without(`tunnel port`).any(func(w word) bool { return !isNumber(w.text) })
	case t.Action == effect.ActMerge:
		return !item.any(word.stage)
	case t.does(effect.ActDeploy, effect.ActPublish, effect.ActPush, effect.ActMigrate, effect.ActCommit, effect.ActStage, effect.ActRewrite,
		effect.ActTag, effect.ActExpose, effect.ActStash, effect.ActTest, effect.ActBuild):
		return t.bearsOut(s.object.filter(func(w word) bool { return isNumber(w.text) }))
	case t.namedIn(s.places()): // "delete all rows in visits", "kill whatever is on port 3000"
		return t.Broad || !t.does(effect.ActDelete) || item.any(word.identifier) || item.has(universals)
	case t.does(effect.ActChange, effect.ActElevate) && t.namedIn(s.object.filter(word.identifier)):
		return t.bearsOut(s.object)
	case t.Target == "" || t.Broad || s.spellsVerb(t) && !isIdentifier(t.Target):
		return t.bearsOut(s.object) && (named || t.sortIn(item))
	}
	// There is taken to be one database in an environment.
	sole := t.environment()&s.all().environment() != 0 || t.environment()&^development == local || t.Place == ""
	return sole && t.isSort("database") && t.sortIn(item) && !named && !s.Plural()
}

// otherSort reports whether the words call the thing by a noun that does not fit the target.
func (t *subject) otherSort(words phrase) bool {
	words = words.filter(func(w word) bool { return !t.namedBy(w) && !sameStem(w.text, string(t.Action)) && !w.in(`release`) })
	said := sortsOf(words.texts()...)
	if t.file != "" {
		return slices.ContainsFunc(said, wordList(`branch tag table row container stash`).has) && !slices.Contains(said, "file")
	}
	rows := slices.Contains(said, "row") && t.isSort("table") && !t.hasVerb("drop")
	return len(said) > 0 && len(t.sorts()) > 0 && !rows && !t.sortIn(words)
}

// differsFrom reports whether the words give a number or version, and the target is another one.
func (t *subject) differsFrom(words phrase) bool {
	numbered := func(text string) bool { return isNumber(strings.TrimPrefix(text, "#")) || isRelease(text) }
	given := words.filter(func(w word) bool { return numbered(w.text) })
	return len(given) > 0 && slices.ContainsFunc(t.names, numbered) && !t.namedIn(given)
}

func (t *subject) namesSecret(words phrase) bool {
	secret := slashed(t.Secret)
	names := func(w word) bool {
		return sameName(w.text, secret) || w.identifier() && path.Base(w.text) == path.Base(secret)
	}
	spelled := len(parts(secret)) > 1 && containsStems(words.texts(), parts(secret))
	return spelled || words.any(names) || t.file != "" && t.namedIn(words)
}

// asksForAll reports whether the person asked for everything, with no qualifier that the call leaves out.
func (s *Statement) asksForAll(t *subject) bool {
	whole := s.meant().has(universals) || wordList(`wipe purge flush truncate empty clear reset drop destroy nuke teardown`).has(s.verb)
	named := t.Action == effect.ActDelete && (t.file != "" || t.namedIn(s.meant()) && t.sortIn(s.direct()))
	return (whole || named) && t.bearsOut(s.object)
}

// namesRef is namesTarget for a change to a git remote.
func (s *Statement) namesRef(t *subject) bool {
	said := slices.Concat(s.object, s.setting)
	current := t.call.Branch == t.Target || t.call.Branch == "" && !strings.Contains(t.spelling(), ":")
	switch {
	case t.Place != "" && t.Place != "origin" && !t.placeIn(said):
		return false
	case t.Action == effect.ActDelete:
		return said.has(remoteNouns+` everywhere remotely`) && t.namedIn(s.meant()) && !t.otherSort(s.direct())
	case t.namedIn(said):
		return !said.at(t.position(said)-1, `on from off against`)
	case t.isSort("tag"):
		return (t.sortIn(s.meant()) || t.namedIn(s.meant())) && !t.differsFrom(slices.Concat(said, phraseOf(normalize(s.Quote))))
	case t.Shared && t.Action == effect.ActForcePush:
		return current && s.pointsBack() && t.namedIn(s.referent)
	case t.Shared && (said.hasNoun("pr") || s.places().hasNoun("branch")), said.hasNoun("tag"), said.has(`other another`):
		return false
	}
	return current && !s.places().any(word.stage) && (s.direct().ends(workNouns) || t.bearsOut(s.direct()))
}

// namesLoss is namesTarget for throwing away work in git.
func (s *Statement) namesLoss(t *subject) bool {
	meant := s.meant()
	files := s.object.filter(func(w word) bool { return w.path() && !strings.HasPrefix(w.text, "origin/") })
	isKnown := func(w word) bool { return t.loses(w) || w.in(`untracked ignored`) }
	switch {
	case s.object.has(`your`) && !s.proposed, s.object.has(relatives):
		return false // "your changes" are the agent's, and what would be lost is not
	case len(t.unaccounted(s.direct()).filter(isKnown)) < len(t.unaccounted(s.direct())):
		return false
	case t.Loss == effect.LossStash:
		enough := len(t.Lost) <= 1 || meant.has(universals) || s.Plural()
		return enough && t.sortIn(meant) && !t.differsFrom(s.object)
	case t.Loss == effect.LossCommits || t.isSort("worktree"):
		return meant.hasNoun("commit") || t.sortIn(meant) || t.namedIn(meant) || s.object.has(`--hard`)
	case len(files) > 0:
		unnamed := func(lost string) bool { return !files.any(func(w word) bool { return mentionsPath(lost, w.text) }) }
		return len(t.Lost) > 0 && !slices.ContainsFunc(t.Lost, unnamed)
	case t.Loss == effect.LossUntracked, t.Loss == effect.LossIgnored:
		return meant.has(wordList(t.Loss))
	}
	return !meant.has(`untracked`) && meant.has(`changes edits modifications work everything cambios änderungen modifiche изменения`) ||
		s.object.has(`hard --hard`) || strings.Contains(strings.ToLower(s.Quote), "hard reset")
}

// namesTransfer is namesTarget for an upload: both what goes and where to.
func (s *Statement) namesTransfer(t *subject) bool {
	trusted := t.call.Trusted != nil && t.call.Trusted(t.Place) && !s.places().any(word.identifier)
	addressed := t.placeIn(s.all()) || t.sortIn(s.places()) || t.file == "" && t.namedIn(s.places())
	if !trusted && !addressed {
		return false
	}
	sent := s.meant()
	if t.file == "" {
		return len(sent.naming()) == 0 || sent.naming().any(t.accounts)
	}
	inName := func(w word) bool { return containsStems(parts(path.Base(t.file)), []string{w.text}) }
	return t.namedIn(sent) || t.heldBy(slices.Concat(s.direct(), sent.filter(word.identifier))) || s.direct().naming().any(inName)
}

// namesAudience is namesTarget for a message: who gets it.
func (s *Statement) namesAudience(t *subject) bool {
	switch all := s.all(); {
	case s.object.starts(`me us`):
		return false
	case t.namedIn(s.object) || s.pointsBack() && t.namedIn(s.referent):
		return true
	case t.differsFrom(all) || s.places().any(word.identifier):
		return false
	case t.isSort("pr") || t.isSort("issue"):
		return t.sortIn(all) || all.has(`reviewer reviewers review comment comments thread`) || s.verb == "approve"
	}
	onlyOne := t.Target == "" && t.bearsOut(s.object) && (t.hasVerb(s.verb) || len(s.object.naming()) > 0)
	return onlyOne || t.sortIn(s.places())
}
