package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// The closed classes of English. Apostrophes are dropped from words before they are looked up.
const (
	// fillers can open a clause without changing its sense.
	fillers wordList = `please pls plz kindly and but so then now just also ok okay alright well oh hey hi
		actually first next finally lastly afterwards again simply maybe perhaps instead still definitely absolutely
		always only yes yeah yep yup sure no nope nah great good nice cool perfect awesome thanks thx fine
		meh ugh hmm um btw anyway plus & nor or quickly immediately manually important note task step`
	conjunctions wordList = `and then but so or nor plus &`
	// locatives introduce the place that an action reaches.
	locatives    wordList = `to into onto on in from at under inside within against`
	prepositions          = locatives + ` for with without via over by of as about off through using across outside beyond besides
		during upon around`
	// relatives start a clause that describes the word before.
	relatives wordList = `that which who whose where how what why whether i we you they ive weve youve`
	// reasons start the part of a clause that no longer says what to do.
	reasons    wordList = `because since cause cuz bc while before otherwise`
	conditions wordList = `if once when whenever after until till til unless provided assuming`
	negators   wordList = `not no never dont doesnt didnt isnt arent wasnt cant cannot wont shouldnt mustnt nothing none neither`

	singularPronouns wordList = `it this that its one same`
	pluralPronouns   wordList = `them these those both their`
	universals       wordList = `all every everything entire whole each completely`

	// finiteVerbs show that a clause is about its first word, not an order.
	finiteVerbs wordList = `is are was were isnt arent wasnt has hasnt had does doesnt didnt will wont would should
		can cant must fails failed failing broke breaks works worked keeps seems looks went needs takes took
		gives gave throws returns hangs crashes crashed succeeded passed happens happened says said complete`
	questionWords wordList = `what whats why how hows when where wheres who whos which is are was were does did
		should shall would could can will has isnt arent doesnt didnt shouldnt wouldnt`
	// reportingVerbs hand the rest of a sentence to someone else.
	reportingVerbs wordList = `said says say wrote writes told tells suggested suggests recommends recommended
		asked asks claims mentions mentioned replied commented according`
	// laterWords put an action off to another time, and timeWords name any occasion other than now.
	laterWords wordList = `later tomorrow tonight eventually someday monday tuesday wednesday thursday friday saturday sunday`
	timeWords           = laterWords + ` morning afternoon evening night midnight noon overnight weekend week weeks month months
		days hour hours minutes window sprint soon sometime eod`

	// vagueWords say nothing about which thing is meant.
	vagueWords wordList = `the a an my our your any some another other others more else anything something stuff
		thing things me us up out down away back too now yet please pls plz again here there today ever just only
		also first next then still right asap already real really new current existing own latest last few further
		additional extra straight directly anymore either anywhere way thanks yourself myself good and or nor
		quick quickly immediately automatically manually actual whatsoever ahead`
	// compounds have a hyphen or a dot, but name nothing.
	compounds wordList = `force-push force-pushing read-only readonly off-limits as-is e.g i.e re-run third-party 3rd-party
		follow-up hard-coded self-signed up-to-date one-off so-called`

	// workNouns stand for whatever is being worked on.
	workNouns wordList = `change changes edit edits work fix fixes modifications code codebase source file files
		folder folders dir directory directories repo repository project app application version update updates
		result feature module build site website`
	// remoteNouns stand for wherever a push goes.
	remoteNouns wordList = `remote origin upstream github gitlab bitbucket git`
	// folderNouns name files by their role.
	folderNouns     wordList = `docs documentation tests test specs src frontend backend readme`
	testNouns       wordList = `test tests testing suite specs`
	dependencyNouns wordList = `dependency dependencies dep deps library libraries lib libs packages package crates gems`
)

// sortsOf lists the sorts of thing that the words can mean.
func sortsOf(texts ...string) (sorts []string) {
	for _, text := range texts {
		for _, r := range nouns.rows() {
			if r.words(0).has(singular(text)) {
				sort, _, _ := strings.Cut(r[0], " ")
				sorts = append(sorts, sort)
			}
		}
	}
	return sorts
}

func (p phrase) hasNoun(sort string) bool { return slices.Contains(sortsOf(p.texts()...), sort) }

// content leaves out the words that only hold a sentence together.
func (p phrase) content() phrase {
	return p.without(vagueWords + " " + prepositions + " " + singularPronouns + " " + pluralPronouns + " " + universals + ` request requests`)
}

// naming returns the words that tell one thing from another of its sort.
func (p phrase) naming() phrase {
	return p.content().filter(func(w word) bool {
		return w.identifier() || w.quoted || !w.in(workNouns) && len(sortsOf(w.text)) == 0
	})
}

// namesFiles reports whether the words are about files, and not about what is in them.
func (p phrase) namesFiles() bool { return p.has(folderNouns) || p.any(word.path) }

// places returns the words after "to", "in", "from" and the like.
func (p phrase) places() phrase {
	inside := false
	return p.filter(func(w word) bool {
		if w.in(prepositions) {
			inside = w.in(locatives) || inside && w.in(`of`)
			return false
		}
		return inside
	})
}

// environment is a set of the stages that software passes through.
type environment uint8

const (
	production environment = 1 << iota
	staging
	development
	preview
	qualityAssurance
	local
)

// environments holds the words for each stage, in the order of the constants. The English for production is package effect's.
//
//nolint:misspell // Those words are not English.
var environments = [...]wordList{
	`producción produção produktion produzione прод проде продакшн`,
	`staging stg preprod`, `dev development`, `preview`, `qa uat sandbox`, `local locally localhost`,
}

func environmentOf(texts ...string) (found environment) {
	for _, text := range texts {
		if effect.LooksProduction(text) {
			found |= production
		}
		if host := names.Host(text); strings.HasSuffix(host, ".dev") && host[0] != '.' {
			text = strings.Replace(text, host, strings.TrimSuffix(host, ".dev"), 1) // a top-level domain like any other
		}
		for _, part := range parts(text) {
			for i, list := range environments {
				if list.has(strings.TrimRight(part, "0123456789")) {
					found |= 1 << i
				}
			}
		}
	}
	return found
}

func (p phrase) environment() environment { return environmentOf(p.texts()...) }

// stage reports whether a word names a shared branch or an environment.
func (w word) stage() bool { return effect.SharedBranch(w.text) || environmentOf(w.text) != 0 }
