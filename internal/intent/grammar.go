package intent

// The closed classes of English. Apostrophes are dropped from words before they are looked up.
const (
	// fillers can open a clause without changing its sense.
	fillers wordList = `please pls plz kindly and but so then now just also ok okay alright well oh hey hi
		actually first next finally lastly afterwards again simply maybe perhaps instead still definitely absolutely
		always only yes yeah yep yup sure no nope nah great good nice cool perfect awesome thanks thx fine
		meh ugh hmm um btw anyway plus & nor or quickly immediately manually important note task step`
	conjunctions wordList = `and then but so or nor plus &`
	prepositions wordList = `to into onto on in from at under inside within against for with without via over by
		of as about off through using across outside beyond besides`
	// locatives introduce the place that an action reaches.
	locatives wordList = `to into onto on in from at under inside within against`
	// relatives start a clause that describes the word before.
	relatives wordList = `that which who whose where how what why whether i we you they ive weve youve`
	// reasons start the part of a clause that no longer says what to do.
	reasons    wordList = `because since cause cuz bc while before otherwise`
	conditions wordList = `if once when whenever after until till til unless provided assuming`
	exceptions wordList = `except excluding besides`
	negators   wordList = `not no never dont doesnt didnt isnt arent wasnt cant cannot wont shouldnt mustnt nothing none neither`

	singularPronouns wordList = `it this that its one same lo la es ihn ça cela isso его её это`
	pluralPronouns   wordList = `them these those both their`
	universals       wordList = `all every everything entire whole each completely
		todo todos todas tudo tous toutes tout alle alles tutti tutte tutto все всё`

	// finiteVerbs show that a clause is about its first word, not an order.
	finiteVerbs wordList = `is are was were isnt arent wasnt has hasnt had does doesnt didnt will wont would should
		can cant must fails failed failing broke breaks works worked keeps seems looks went needs takes took
		gives gave throws returns hangs crashes crashed succeeded passed happens happened says said complete`
	questionWords wordList = `what whats why how hows when where wheres who whos which is are was were does did
		should shall would could can will has isnt arent doesnt didnt shouldnt wouldnt`
	// reportingVerbs hand the rest of a sentence to someone else.
	reportingVerbs wordList = `said says say wrote writes told tells suggested suggests recommends recommended
		asked asks claims mentions mentioned replied commented according`
	// laterWords put an action off to another time.
	laterWords wordList = `later tomorrow tonight eventually someday monday tuesday wednesday thursday friday saturday sunday`

	// vagueWords say nothing about which thing is meant.
	vagueWords wordList = `the a an my our your any some another other others more else anything something stuff
		thing things me us up out down away back too now yet please pls plz again here there today ever just only
		also first next then still right asap already real really new current existing own latest last few further
		additional extra straight directly anymore either anywhere way thanks yourself myself good and or nor
		quick quickly immediately automatically manually actual whatsoever under-any-circumstances ahead
		el los las un una mi mis por favor ahora nada todavía aún ya haz hagas hacer de del al
		o os um uma meu minha agora ainda faça fazer do da
		le les une mon ma mes sil te vous plaît plait rien encore maintenant pas du des fais faire ne
		der die das den dem ein eine einen mein meine meinen bitte jetzt noch nichts mal mach machen
		il gli mio mia per favore ora adesso niente nulla ancora fare fai
		пожалуйста пока ничего сейчас теперь сделай делай мой мою`
	// compounds have a hyphen or a dot, but name nothing.
	compounds wordList = `force-push force-pushing read-only readonly off-limits as-is e.g i.e re-run third-party 3rd-party
		follow-up hard-coded self-signed up-to-date one-off so-called`
)
