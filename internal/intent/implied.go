package intent

import (
	"slices"
)

// limitVerbs are the actions that people rule out in passing.
const limitVerbs wordList = `push commit deploy merge publish release delete remove change edit modify touch install`

// impliedLimit reads a clause that has no order in it, but calls something unwanted:
// "pushing is not allowed", "I don't want this merged", "I want to look before you commit".
func impliedLimit(clause phrase) (verb string, object phrase, ok bool) {
	cue := clause.find(
		"we ?are not", "not ready to|for", "need|needs|require|requires my ok|approval|sign-off|permission",
		"is|are my job|call|decision", "is|are up to me", "wait for my ok|okay|go|go-ahead|approval|word to",
		"is|are not allowed|permitted|yours", "isnt|arent allowed|permitted|yours", "is|are forbidden|prohibited|banned|off-limits",
		"is|are off limits", "i|we dont want", "i|we do not want", "we cant|cannot", "hold the|that", "wait with",
	)
	if clause.at(0, `nothing`) && clause.has(`should must may gets goes`) {
		cue = 0
	}
	if at := clause.find("before you|anything|it"); at > 0 && clause.at(0, `i id let`) && clause[:at].has(`review look check see read approve`) {
		clause, cue = clause[at:], 0
	}
	if cue < 0 {
		return "", nil, false
	}
	const grammar wordList = `is are isnt arent be not allowed permitted yours forbidden prohibited banned off-limits limits i we you
		dont do want cant cannot hold wait nothing should must may gets goes before job call decision ok okay go go-ahead approval word
		ready need needs require requires sign-off permission`
	for _, w := range clause {
		if base := limitVerb(w); base != "" && verb == "" {
			verb = base
		} else if !w.in(grammar) {
			object = append(object, w)
		}
	}
	if verb == "" && clause.has(`goes`) && (clause.has(remoteNouns) || clause.at(len(clause)-1, `up out`)) {
		verb = "push"
	}
	if clause.contains("add|adding|new ?any ?new|more dependencies|deps|packages|libraries") {
		return "add", anyDependency(), true
	}
	// With other words in it, the clause is more likely about a program's users than about the agent.
	plain := !slices.ContainsFunc(object.naming(), func(w word) bool {
		return !w.identifier() && !w.in(remoteNouns) && !isDefaultBranch(w.text) && environmentOf([]string{w.text}) == 0
	})
	return verb, object, verb != "" && plain
}

// limitVerb returns the verb of which a word is any form, or "".
func limitVerb(w word) string {
	for _, base := range [...]string{w.text, singular(w.text), baseForm(w.text, "ing"), baseForm(w.text, "ed")} {
		if !w.code && !w.quoted && limitVerbs.has(base) {
			return base
		}
	}
	return ""
}

// staysLocal reads "keep everything local", "local commits only" and "this stays on my machine".
func staysLocal(clause phrase) bool {
	const frame wordList = `keep stay stays remain remains work should must only commit commits local locally offline machine laptop computer`
	places := clause.has(`local locally offline`) || clause.contains("on my|this machine|laptop|computer")
	return clause.find("nothing leaves", "keep this|it|everything ?branch|work off ?the github|gitlab|remote|origin") == 0 ||
		places && clause.has(`keep stay stays remain remains only offline`) && len(clause.naming().skip(frame)) == 0
}

// standardLibraryOnly reads "stdlib only" and "stick to the standard library".
func standardLibraryOnly(clause, opening phrase) bool {
	return clause.contains("stdlib", "standard library|lib", "whats|what ?is already installed", "existing dependencies|deps|packages|libraries") &&
		(clause.has(`only stick`) || opening.has(`only`)) && !clause.before(`what`).has(finiteVerbs)
}

// elided returns the verb that a closing "so don't" or "but don't do it" leaves out, or "".
func elided(rest, before phrase) string {
	if after, _ := rest.cut("do it|that|so ?yet"); len(after) > 0 {
		return ""
	}
	for _, w := range before {
		if verb := limitVerb(w); alteringVerbs.has(verb) || w.in(`fix implement`) {
			return "implement"
		} else if verb != "" {
			return verb
		}
	}
	return ""
}

// namesNetwork reports whether the words are about reaching other machines at all, as "the internet" and "external calls" are.
func namesNetwork(words phrase) bool {
	named := words.naming()
	if rest, ok := named.cut("network|internet|web|online|external|outside|remote|http ?api calls|access|searches|search|lookups|api|apis|services|hosts"); ok {
		return len(rest) == 0
	}
	return len(named) == 1 && (named.at(0, `network internet web online`) || named.at(0, `external http`) && words.has(`requests`))
}
