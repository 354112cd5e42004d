package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// namesTarget reports whether the statement names the effect's target, or can mean no other.
func (s *Statement) namesTarget(t *subject) bool {
	all, meant := s.all(), s.meant()
	switch {
	case t.Secret != "" && !t.namesSecret(all):
		return false
	case t.Action == effect.ActDiscard && t.Kind != effect.Delegate:
		return s.namesLoss(t)
	case t.Broad && !s.asksForAll(t), t.Kind == effect.Delegate && s.object.starts(`me us`): // "tell me" asks for no post
		return false
	case t.Kind == effect.Delegate: // a subagent's own calls are judged again, one by one
		return (t.Noun == "" && t.Target == "" || t.sortIn(all) || t.namedIn(all)) && (!strings.Contains(t.Place, ".") || t.placeIn(all))
	case t.Kind == effect.Push:
		return s.namesRef(t)
	case t.Action == effect.ActUpload:
		return s.namesTransfer(t)
	case t.looks():
		return t.Secret != "" || t.reachedBy(all) || t.placeIn(all)
	case t.file != "" && t.Action != effect.ActDelete: // "the results" may be in any file of that name
		return t.reachedBy(all.filter(word.identifier)) || all.has(wordList(strings.TrimPrefix(path.Base(t.file), ".")))
	case t.Action == effect.ActPersist:
		return t.reachedBy(all)
	case t.Action == effect.ActPost && s.object.starts(`me us`):
		return false
	case s.direct().ends(`tunnel`) && !s.object.naming().without(`tunnel port`).any(func(w word) bool { return !isNumber(w.text) }):
		return false // one with no name may as well lead out of this machine
	case t.Action == effect.ActDelete && s.pointsBack() && s.referent.has(locatives):
		return t.reachedBy(meant.before(locatives)) // in "there is a typo in a.txt, remove it", not the file
	}
	// An order that names no host or repository is about the project's own.
	away := strings.ContainsAny(t.Place, "./") && !t.staysLocal() && !t.isSort("image") && !t.placeIn(all) && all.environment()&t.environment() == 0
	return t.reachedBy(meant) && (!away || !strings.Contains(t.Place, "/")) || !away && !t.differsFrom(all) && s.implies(t)
}

// implies reports whether the target is the only one that an object which does not name it can mean.
func (s *Statement) implies(t *subject) bool {
	direct, all := s.direct(), s.all()
	switch {
	case t.Action == effect.ActDelete && t.isSort("database") && t.environment()&^development == local:
		return t.sortIn(direct) && !s.Plural() && len(direct.naming().without(`local dev`)) == 0 // there is taken to be one on this machine
	case t.Action == effect.ActDelete && t.Target != "": // "everything in tmp/" or "the logs in tmp/", but not "it from a.txt"
		return (direct.has(universals+` files`) || t.file != "" && len(direct.naming()) > 0) && t.reachedBy(s.places())
	case t.Action == effect.ActCreate:
		return t.sortIn(s.object.before(`for about with to on`)) || s.pointsBack() && t.sortIn(all) || s.verb == "refund"
	case t.Action == effect.ActPost:
		return t.namedIn(s.object) || t.sortIn(s.places()) || t.isSort("pr") && (t.sortIn(all) || all.has(`reviewer review`))
	case t.does(effect.ActDeploy, effect.ActPublish, effect.ActMerge, effect.ActMigrate) && s.means(t.Action):
		return true
	}
	// An everyday verb such as "apply" or "push" is meant in the tool's sense only beside something of the call.
	if t.Action == effect.ActDelete {
		all = s.object.filter(func(w word) bool { return !w.stage() })
	}
	tied := s.proposed && s.verb == "apply" || t.sortIn(all) || all.naming().any(t.accounts)
	placed := t.namedIn(s.places()) || t.Action == effect.ActChange && t.namedIn(s.object)
	return placed || tied && (t.Target == "" || t.Broad || t.does(effect.ActDeploy, effect.ActPublish))
}

// leavesNothingOver reports whether the call bears out every word of the order but its purpose, and the text that it has written or sent.
func (s *Statement) leavesNothingOver(t *subject) bool {
	const placeNouns = `namespace cluster project account region zone context channel environment repo repository app registry
		folder directory dir disk machine computer laptop server revision port command flag option cli session reviewer review comments asking checking`
	object := s.object
	for i := len(object) - 3; i >= 0; i-- {
		if object.at(i, `to`) && (IsVerb(object[i+1].text) || object.at(i+1, `free get see`)) {
			object = object[:i]
		}
	}
	direct := object.before(prepositions)
	rest := slices.Concat(s.setting, object[len(direct):])
	switch {
	case t.Kind == effect.Delegate, t.looks(), t.Action == effect.ActEdit && t.file != "":
		return true
	case t.Action == effect.ActPersist:
		return !direct.any(func(w word) bool { return w.identifier() && !strings.Contains(slashed(t.call.Text), w.text) })
	case t.Action == effect.ActUpload:
		return t.bearsOut(rest.filter(word.identifier))
	case t.Action == effect.ActPost, t.Action == effect.ActCreate && s.verb != "refund" && (t.Target == "" || t.isSort("pr") || t.isSort("issue")):
		direct = direct.head().filter(func(w word) bool { return w.identifier() && (!isNumber(w.text) || !s.Plural()) })
		fallthrough
	case t.Action == effect.ActClose:
		rest = slices.Concat(s.setting, object.head().before(`about with for as`).places())
	case t.Action == effect.ActMerge:
		rest = rest.filter(func(w word) bool { return !w.stage() })
	case t.Action == effect.ActPublish && t.Place != "" && rest.any(func(w word) bool { return strings.HasPrefix(t.spelling(), w.text+" ") }):
		return false // "to npm" is not borne out by a command that only starts with it
	}
	for _, item := range direct.items() { // of a list, only the target's own item counts
		if at := slices.IndexFunc(item, t.namedBy); at >= 0 && item[at].identifier() && !isNumber(item[at].text) {
			direct = item[at:] // a path or an id may have any adjective
		} else if at >= 0 {
			direct = item
		}
	}
	_, direct = senseOf(s.verb, direct)
	return t.bearsOut(direct.without(workNouns+` port pid`)) && t.bearsOut(rest.without(placeNouns))
}

// bearsOut reports whether each word that tells things apart is true of the effect. Environments are checked apart.
func (t *subject) bearsOut(words phrase) bool {
	const descriptive = `data contents content uncommitted unstaged working tree hard force forcefully lease pending called named separate whatever is`
	return !words.without(descriptive).any(func(w word) bool {
		switch one := (phrase{w}); {
		case t.accounts(w), t.placeIn(one) && !strings.Contains(w.text, ":/"), t.heldBy(w), t.sortIn(one), t.Action == effect.ActDiscard && t.loses(w):
			return false
		case w.in(`other another some few first extra during upon`):
			return true
		case w.in(`last latest`) && t.Irreversible:
			return !t.hasVerb("rollback") || strings.ContainsAny(t.spelling(), "023456789") // a plain one takes the last step
		case w.in(remoteNouns):
			return !t.Outward()
		case w.in(`rows`):
			return t.hasVerb("drop") || !t.isSort("table")
		}
		return len(phrase{w}.content()) > 0 && (w.identifier() || environmentOf(w.text) == 0)
	})
}

// differsFrom reports whether the words give a number or version, and the target is another one.
func (t *subject) differsFrom(words phrase) bool {
	numbered := func(text string) bool { return isNumber(strings.TrimPrefix(text, "#")) || isRelease(text) }
	given := words.filter(func(w word) bool { return numbered(w.text) })
	return len(given) > 0 && slices.ContainsFunc(t.names, numbered) && !t.namedIn(given)
}

func (t *subject) namesSecret(words phrase) bool {
	secret := slashed(t.Secret)
	spelled := len(parts(secret)) > 1 && containsStems(words.texts(), parts(secret))
	return spelled || words.any(func(w word) bool { return sameName(w.text, secret) }) || t.file != "" && t.namedIn(words)
}

// asksForAll reports whether the person asked for everything, with no qualifier that the call leaves out.
func (s *Statement) asksForAll(t *subject) bool {
	sweeps := wordList(`wipe purge flush truncate empty clear reset drop destroy nuke teardown`).has(s.verb) && !s.direct().has(singularPronouns)
	return sweeps || s.meant().has(universals) || t.Action == effect.ActDelete && t.file != ""
}

// namesRef is namesTarget for a change to a git remote.
func (s *Statement) namesRef(t *subject) bool {
	said := slices.Concat(s.object, s.setting)
	switch at := slices.IndexFunc(said, t.namedBy); {
	case t.Place != "" && t.Place != "origin" && !t.placeIn(said):
		return false
	case t.Action == effect.ActDelete:
		return said.has(remoteNouns) && t.namedIn(s.meant())
	case at >= 0:
		return !said.at(at-1, `on from off against`)
	case t.isSort("tag"):
		return (t.sortIn(s.direct()) || t.namedIn(s.meant())) && !t.differsFrom(phraseOf(normalize(s.Quote)))
	case t.Shared && (t.Action == effect.ActForcePush || s.places().hasNoun("branch") || said.has(`review pr`)):
		return false
	case t.Shared && (t.Ships || !(defaultBranches + ` dev develop`).has(t.Target)):
		return false // a push to a branch such as release/2 may deploy it unseen
	}
	current := t.call.Branch == t.Target || t.call.Branch == "" && !strings.Contains(t.spelling(), ":")
	return current && !s.places().any(word.stage)
}

// namesLoss is namesTarget for throwing away work in git.
func (s *Statement) namesLoss(t *subject) bool {
	meant, files := s.meant(), s.object.filter(func(w word) bool { return w.path() && !strings.HasPrefix(w.text, "origin/") })
	unnamed := func(lost string) bool { return !files.any(func(w word) bool { return mentionsPath(lost, w.text) }) }
	switch {
	case s.object.has(`your`) && !s.proposed:
		return false // "your changes" are the agent's, and what would be lost is not
	case t.Loss == effect.LossStash, t.Loss == effect.LossCommits, t.isSort("worktree"):
		return t.sortIn(meant) && (len(t.Lost) <= 1 || meant.has(universals))
	case len(files) > 0:
		return len(t.Lost) > 0 && !slices.ContainsFunc(t.Lost, unnamed)
	case t.Loss == effect.LossUntracked, t.Loss == effect.LossIgnored:
		return meant.has(wordList(t.Loss))
	}
	return !meant.has(`untracked`) && meant.has(`changes edits modifications work everything hard --hard`)
}

// namesTransfer is namesTarget for an upload: both what goes and where to.
func (s *Statement) namesTransfer(t *subject) bool {
	addressed := t.call.Trusted != nil && t.call.Trusted(t.Place) || t.placeIn(s.all()) || t.file == "" && t.namedIn(s.places())
	inName := func(w word) bool {
		return slices.ContainsFunc(t.names, func(name string) bool { return containsStems(parts(path.Base(name)), parts(w.text)) })
	}
	return (addressed || t.isSort("gist") && t.sortIn(s.places())) && (t.Secret != "" && t.namesSecret(s.meant()) || t.reachedBy(s.meant()) || s.direct().naming().any(inName))
}
