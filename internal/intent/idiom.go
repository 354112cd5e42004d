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
	// anyUse rules out, or allows, whatever shares a word with its object.
	anyUse = "avoid"
)

// cutLead takes the fillers and the lead off the front of a clause.
func cutLead(clause phrase) (found mood, rest phrase) {
	for rest = clause; len(rest) > 0; rest = rest[1:] {
		for _, r := range leads.rows() {
			if after, ok := rest.cut(r[1]); ok {
				return mood(r[0]), after
			}
		}
		if !rest.opensWithFiller() {
			break
		}
	}
	return bare, rest
}

// opensWithFiller tells the "no" of "no, commit it" from that of "no commits".
func (p phrase) opensWithFiller() bool {
	if p.starts(`no`) && p[0].pause == 0 && len(p) > 1 {
		return p.at(1, `no dont do just please`) || p[1].couldBeVerb() && p.at(2, `it them those these the my here there`)
	}
	return p.starts(fillers)
}

// reword returns the plain clause that an idiom stands for, or nil.
func reword(clause phrase) (plain phrase, terse bool) {
	if !clause.has(cues + ` fine ok okay allowed approved`) {
		return nil, false
	}
	filler := clause.opensWithFiller()
	for _, r := range idioms.rows() {
		means, slot, terse, pattern := r[0], r[1], r[2] == "terse", r[4]
		if filler && !strings.HasPrefix(pattern, "just") && !strings.HasPrefix(pattern, "only") {
			continue // "just plan" has a filler of its own, but a slot starts with none
		}
		if words, ok := clause.match(pattern); ok {
			opening, hasSlot := strings.CutSuffix(means, "…")
			if words = fill(slot, terse, words); len(words) > 0 || !hasSlot {
				return append(phraseOf(opening), words...), terse
			}
		}
	}
	if filler {
		return reword(clause[1:])
	}
	return nil, false
}

func (p phrase) fits(pattern string) bool {
	_, ok := p.match(pattern)
	return ok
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
	closing, isSlot := strings.TrimSpace(strings.TrimLeft(pattern[gap:], "…*")), pattern[gap] != '*'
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
func fill(slot string, terse bool, words phrase) phrase {
	if words.has(reportingVerbs) || len(words) == 0 {
		return nil
	}
	isRatio := func(w word) bool { return w.path() && !strings.HasSuffix(w.text, "/") && path.Ext(w.text) == "" } // "TCP/443 only"
	step, folder := stepOf(words), namesOneFolder(words) && (!terse || !words.any(isRatio))
	switch {
	case slot == "words" && words.ends(`they`):
		return phraseOf("them")
	case slot == "words", slot == "folder" && folder:
		return words
	case slot == "folder":
		return nil
	case slot == "step", step != nil:
		return step
	case words.has(finiteVerbs + " " + relatives + " " + negators):
		return nil
	case words[0].gerund():
		return words
	case folder && !terse:
		return append(phraseOf("touch"), words...)
	}
	return append(phraseOf(anyUse), words...)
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
	words := slot.substance().skip(`to`).without(`external third-party operations commands actions by hand side end`)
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
