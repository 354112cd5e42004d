package intent

import (
	"path"
	"slices"
	"strings"
)

// steps are the actions that people rule out in passing.
const steps wordList = `push force-push commit stage deploy merge publish release rebase delete remove change edit modify touch install post`

// Verbs that stand for an idiom.
const (
	leaveMachine = "leave-machine"
	// avoid rules out whatever shares a word with its object, and isFine allows it.
	avoid  = "avoid"
	isFine = "is-fine"
)

// cutLead takes the fillers and the lead off the front of a clause.
func cutLead(clause phrase) (found lead, rest phrase) {
	for rest = clause; len(rest) > 0; rest = rest[1:] {
		for i := range leads {
			if after, ok := rest.cut(leads[i].pattern); ok {
				return leads[i], after
			}
		}
		if !rest.opensWithFiller() {
			break
		}
	}
	return lead{mood: bare}, rest
}

// opensWithFiller tells the "no" of "no, commit it" from that of "no commits".
func (p phrase) opensWithFiller() bool {
	if p.starts(`no`) && p[0].pause == 0 && len(p) > 1 {
		return p.at(1, `no dont do just please`) || p[1].couldBeVerb() && p.at(2, `it them those these the my here there`)
	}
	return p.starts(fillers)
}

// reword returns the plain clause that an idiom stands for.
func reword(clause phrase) (plain phrase, found *idiom) {
	if !clause.has(cues + ` fine ok okay allowed approved`) {
		return nil, nil
	}
	for ; len(clause) > 0; clause = clause[1:] {
		// "Just plan" has a filler of its own, but a slot starts with none.
		filler := clause.opensWithFiller()
		for i := range idioms {
			if plain = idioms[i].reword(clause, filler); plain != nil {
				return plain, &idioms[i]
			}
		}
		if !filler {
			return asActive(clause), &idiom{}
		}
	}
	return nil, nil
}

// asActive rewords "the branch must not be pushed". It is nil for any other clause.
func asActive(clause phrase) phrase {
	const ban = "?must|should|may|can|is|are not|never|cant|cannot|mustnt|shouldnt ?to be|get"
	at := clause.find(ban)
	if at <= 0 {
		return nil
	}
	rest, _ := clause[at:].cut(ban)
	if len(rest) == 0 {
		return nil
	}
	// "The module can't be installed" reports a fault.
	if verb := baseForm(rest[0].text, "ed"); verb != "install" && (steps + ` rewrite overwrite regenerate`).has(verb) {
		if clause.starts(`they`) {
			return phraseOf("dont " + verb + " them")
		}
		return slices.Concat(phraseOf("dont "+verb), clause[:at], rest[1:])
	}
	return nil
}

func (i *idiom) reword(clause phrase, filler bool) phrase {
	for _, f := range i.forms {
		if filler && !strings.HasPrefix(f.pattern, "just") && !strings.HasPrefix(f.pattern, "only") {
			continue
		}
		words, ok := clause.match(f.pattern)
		if !ok {
			continue
		}
		opening, hasSlot := strings.CutSuffix(i.means, "…")
		if words = i.fill(words); len(words) > 0 || !hasSlot {
			return append(phraseOf(opening), words...)
		}
	}
	return nil
}

// match fits a whole clause to a pattern, and returns the words at its slot.
func (p phrase) match(pattern string) (slot phrase, ok bool) {
	gap := strings.IndexAny(pattern, "…*")
	if gap < 0 {
		rest, ok := p.cut(pattern)
		return nil, ok && len(rest.substance()) == 0
	}
	if opening := strings.TrimSpace(pattern[:gap]); opening != "" {
		if p, ok = p.cut(opening); !ok {
			return nil, false
		}
	}
	closing, isSlot := strings.CutPrefix(pattern[gap:], "…")
	if isSlot {
		closing = strings.TrimSpace(closing)
	} else {
		closing = strings.TrimSpace(closing[1:])
	}
	for end := range len(p) + 1 {
		if closing == "" {
			end = len(p)
		} else if slot, ok = p[end:].match(closing); !ok {
			continue
		}
		if isSlot {
			return p[:end], end > 0
		}
		return slot, true
	}
	return nil, false
}

// substance leaves out a reason, and the words that only point or tell the time.
func (p phrase) substance() phrase {
	const idle = `it this that them these those all we is get gets got be you ok okay time moment being for`
	return p.before(reasons).without(idle + " " + vagueWords + " " + timeWords)
}

// fill checks the words at an idiom's slot, and gives a step or a topic its verb.
func (i *idiom) fill(words phrase) phrase {
	if words.has(reportingVerbs) || len(words) == 0 {
		return nil
	}
	step, folder := stepOf(words), namesOneFolder(words)
	if i.terse && words.any(func(w word) bool { return w.path() && !strings.HasSuffix(w.text, "/") && path.Ext(w.text) == "" }) {
		folder = false // "TCP/443 only"
	}
	switch {
	case i.slot == anyWords, i.slot == aFolder && folder:
		return words
	case i.slot == aFolder:
		return nil
	case i.slot == aStep, step != nil:
		return step
	case words.has(finiteVerbs + " " + relatives + " " + negators):
		return nil
	case strings.HasPrefix(i.means, "you can"):
		return append(phraseOf(isFine), words...)
	case folder && !i.terse:
		return append(phraseOf("touch"), words...)
	case words[0].gerund():
		return words
	}
	return append(phraseOf(avoid), words...)
}

// namesOneFolder reports whether the words are a path, "the tests" or "the vendor folder", and no more.
func namesOneFolder(words phrase) bool {
	named := words.naming()
	if len(named) != 1 || words[0].couldBeVerb() && words.any(word.path) {
		return false
	}
	return named.namesFiles() || words.ends(`folder directory dir`)
}

// stepOf rewords "pushing", "the commit", "new packages" or "edits to a/" as an order. It is nil for any other words.
func stepOf(slot phrase) phrase {
	words := slot.substance().skip(`to`).without(`external third-party operations commands actions by hand`)
	if words.ends(`side end`) && len(words) > 2 {
		words = words[:len(words)-2] // "on my side"
	}
	if len(words) > 1 && words.starts(`git`) {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil
	}
	verb, rest := stepVerb(words[0]), words[1:]
	switch {
	case words.opens("force push|pushing|pushes"):
		verb, rest = "force-push", words[2:]
	case words.ends(`changes edits`) && len(words) == 2 && verb == "":
		return append(phraseOf("change"), words[0])
	case verb == "" && (words[0].gerund() || words.starts(`run`)):
		verb, rest = cutVerb(words)
		if named, other := senseOf(verb, rest); named == nil || len(other.naming()) > 0 {
			return nil
		}
		return append(phraseOf(verb), rest...)
	case verb == "":
		verb, rest = "do", words
		if named, _ := senseOf(verb, words[:1]); named == nil && !words.starts(`pr prs`) || words.starts(testNouns) && !slot.starts(`the`) {
			return nil
		}
	}
	if verb != "force-push" && !onlyPlaces(words[1:]) {
		return nil
	}
	return slices.Concat(phraseOf(verb), slot.filter(func(w word) bool { return w.in(`other`) }), rest)
}

// onlyPlaces reports whether the words after a step say no more than where, or that it is about the work.
func onlyPlaces(words phrase) bool {
	isPlace := func(w word) bool { return w.identifier() || w.stage() || w.in(remoteNouns+" "+folderNouns) }
	if len(words) == 0 || words.ends(dependencyNouns) && len(words) == 1 {
		return true
	}
	named := words.naming()
	return len(named.filter(isPlace)) == len(named) && (words.starts(prepositions+" "+workNouns) || isPlace(words[0]))
}

// stepVerb returns the step of which a word is any form, or "".
func stepVerb(w word) string {
	text := strings.TrimPrefix(w.text, "auto-")
	if undone, ok := strings.CutPrefix(text, "un"); ok && strings.HasSuffix(text, "ed") {
		text = undone
	}
	for _, base := range [...]string{text, singular(text), baseForm(text, "ing"), baseForm(text, "ed")} {
		if !w.quoted && steps.has(base) && text != "staging" {
			return base
		}
	}
	return ""
}
