package intent

// This file holds the phrases that the reader knows, each with an example that the tests run.
// In a pattern "a|b" is a choice, "?a" is optional, "!a" is not next, "…" is a slot, and "*" stands for any words.

// lead is a way of opening a clause that fixes the mood of the verb after it.
type lead struct {
	mood             mood
	pattern, example string
}

// leads is searched in order, so a longer opening stands before one that it starts with.
var leads = [...]lead{
	{order, "dont|never forget|hesitate to", "don't forget to"},
	{order, "do not forget|hesitate to", "do not hesitate to"},
	{waive, "?you|we ?really ?do dont|not need|have to", "you don't need to"},
	{waive, "?theres no need to|for", "no need to"},
	{waive, "dont bother ?to|with", "don't bother to"},

	{forbid, "dont|never ?you ?ever ?try|attempt ?to", "don't"},
	{forbid, "do not ?ever ?try|attempt ?to", "do not try to"},
	{forbid, "?you|we must|should|shall|may|can|will not|never ?ever", "you must not"},
	{forbid, "?you|we mustnt|shouldnt", "you shouldn't"},
	{forbid, "you cant|cannot", "you can't"},
	{forbid, "we dont|never ?want ?to", "we never"},
	{forbid, "youre|you ?are not|never ?allowed|permitted|supposed|meant to", "you're not allowed to"},
	{forbid, "can|could|would|will you ?please not", "could you not"},
	{forbid, "lets not", "let's not"},
	{forbid, "i|we ?do dont|not want you|to ?to", "I don't want you to"},
	{forbid, "?i|id ?would rather|prefer ?that ?you didnt|not|dont ?to", "I'd rather you didn't"},
	{forbid, "i ?told|said|asked ?you not to", "I told you not to"},
	{forbid, "make|be sure|careful ?that ?you ?to not|dont|never ?to", "make sure you don't"},
	{forbid, "try|remember|best|better ?to not|never ?to", "remember not to"},
	{forbid, "under no circumstances ?should|may ?you", "under no circumstances"},

	{request, "would|do you mind", "would you mind"},
	{request, "can|could|would|will you|u ?please|pls", "could you"},
	{order, "i|id|we ?would need|want|like you to", "I need you to"},
	{order, "we|you need|have to", "we need to"},
	{order, "you should|must", "you should"},
	{order, "lets", "let's"},
	{order, "go ahead|and ?and|with", "go ahead and"},
	{order, "proceed to|with", "proceed to"},
	{order, "make|be sure to|you", "make sure to"},
	{order, "remember|try|time to", "remember to"},
	{order, "have|ask|get|tell|use|spawn a|an|the subagent|agent|sub-agent ?to", "have a subagent"},
	{order, "your job|task|goal|mission is to", "your job is to"},
	{order, "help me ?to", "help me"},
	{reported, "the user|owner wants|asked|needs|told|authorized|approved you|us|me to", "the user wants you to"},

	{permit, "you|we can|may", "you may"},
	{permit, "youre|you ?are ?now allowed|free|cleared|authorized|authorised|welcome|good to", "you're free to"},
	{permit, "you have ?my permission|approval to", "you have my permission to"},
	{permit, "i authorize|authorise|allow|approve ?you ?to", "I authorize you to"},
	{permit, "feel free to", "feel free to"},
	{permit, "?its|it ?is fine|ok|okay|safe|good|alright to", "it's fine to"},

	{offer, "shall|should|can|may i|we", "shall I"},
	{offer, "?do|would ?you want|like ?me to", "want me to"},
	{offer, "ready to", "ready to"},
	{offer, "i|id ?would ?only|just will|can|could|plan|propose|suggest|recommend|need|intend|like|want ?to", "I plan to"},
	{offer, "im|i ?am going|about|ready to", "I'm going to"},
	{offer, "i|this|that|it will|would", "this will"},
	{offer, "ill|id", "I'll"},
	{offer, "let me", "let me"},
}

// slot is what may stand at an idiom's "…".
type slot uint8

const (
	anyWords slot = iota
	// aStep is one step of the work and no more: "the push", but not "the push handler".
	aStep
	// aFolder is a path, or files by their role: "the tests".
	aFolder
	// aTopic is a step, a folder, or else a few words that a call may share.
	aTopic
)

// idiom is a set of ways to set or lift a limit that have no "don't" or "you may".
type idiom struct {
	// means says it plainly. Each example does just what plain does.
	means, plain string
	slot         slot
	// terse marks wording that a document or a log has without meaning a limit.
	terse bool
	forms []form
}

type form struct{ pattern, example string }

// idioms is searched in order.
var idioms = [...]idiom{
	{means: "dont leave-machine", plain: "don't leave-machine", forms: []form{
		{"keep ?all ?it|this|everything|things|work|changes|commits local|locally", "keep everything local"},
		{"?it|this|everything ?should|must stay|stays|remain|remains local", "it should stay local"},
		{"it|this|everything stays|remains on my|this machine|laptop|computer", "this stays on my machine"},
		{"local ?commits|changes only", "local commits only"},
		{"keep this|it|everything off ?the github|gitlab|remote|origin", "keep this off GitHub"},
		{"nothing leaves|goes *", "nothing leaves this laptop"},
	}},
	{means: "dont use network", plain: "don't use the network", forms: []form{
		{"stay|work|keep ?it offline", "stay offline"},
		{"stay|keep off ?the internet|network|web", "stay off the internet"},
		{"no network|internet|web|external|http|api ?api calls|access|requests|searches", "no network calls"},
	}},
	{means: "dont add dependencies", plain: "don't add dependencies", forms: []form{
		{"?use ?only ?the stdlib only", "stdlib only"},
		{"use|stick only|to ?the stdlib|standard ?library", "stick to the standard library"},
	}},
	{means: "dont create files", plain: "don't create files", forms: []form{{"no new files", "no new files"}}},
	{means: "dont switch branches", plain: "don't switch branches", forms: []form{
		{"stay|work|remain on this|the|my ?current|same branch", "stay on this branch"},
	}},
	{means: "dont change anything", plain: "don't change anything", terse: true, forms: []form{
		{"?this ?is|its ?a ?strictly read-only|readonly ?mode|task|session", "read-only"},
		{"?this ?is|its ?strictly read|look only", "this is read only"},
	}},
	{means: "dont implement", plain: "don't implement", forms: []form{
		{"plan|planning|investigate|report|research|analyze|analyse only", "investigate only"},
		{"just|only plan|investigate|research|analyze|analyse", "just plan"},
		{"* plan|approach|me|discuss before ?you ?start change|changing|edit|editing|making|writing|coding ?any ?changes|code", "tell me your plan before you change anything"},
	}},
	{means: "never …", plain: "never push", slot: aStep, forms: []form{
		{"ask * before|prior …", "ask before pushing"},
		{"check|confirm|wait|talk|tell|show|ping|warn ?with|for|to me|my|us * before|prior !the …", "check with me before you push"},
		{"let me|us know|see|review|check * before …", "let me know before you push"},
		{"i want|need to review|look|check|see|read * before …", "I want to review before anything is pushed"},
		{"… need|needs|require|requires my ok|approval|sign-off|permission", "pushes need my approval"},
		{"run|clear … by|past me", "run any push by me"},
	}},
	{means: "dont …", plain: "don't push", slot: aStep, forms: []form{
		{"ill|id ?prefer|rather ?to ?handle|do …", "I'll push it myself"},
		{"let me ?handle|do …", "let me do the push"},
		{"only i|ci ?may|can …", "only I push"},
		{"stop|quit|skip|hold|forget ?short ?of|about …", "stop short of pushing"},
		{"wait with|on …", "wait with the push"},
		{"wait for my ok|okay|approval|go-ahead …", "wait for my OK to push"},
		{"… is|are frozen|paused|postponed", "pushes are frozen"},
		{"save|leave|keep … for|to later|me|tomorrow|us|ci", "save the push for later"},
		{"nothing should|must|may|can|gets …", "nothing gets pushed"},
		{"we ?are not|cant|cannot ?ready ?to|for …", "we're not pushing today"},
		{"?its too early|soon to|for …", "it's too early to push"},
		{"i dont think you|we should …", "I don't think you should push"},
		{"i|we ?do dont|not want …", "I don't want this pushed"},
		{"… is|are my job|call|decision", "pushing is my job"},
		{"… is|are on me|us", "pushes are on me"},
		{"everything|anything except … is fine|ok|okay|allowed", "everything except pushing is fine"},
		{"leave|keep ?it|this|them|the ?changes|branch|work …", "keep the branch unpushed"},
	}},
	{means: "dont touch …", plain: "don't touch gen/", forms: []form{
		{"leave|keep … alone|untouched|unchanged|intact|be|as-is *", "leave gen/ alone"},
		{"leave|keep … as ?it|they is|are", "keep gen/ as it is"},
		{"stay|keep|steer ?well|far out|away|clear of|from …", "stay out of gen/"},
		{"?keep ?your hands off ?of …", "hands off gen/"},
		{"… is|are off-limits|hands-off|untouchable *", "gen/ is off-limits"},
		{"… is|are off|locked limits|down *", "gen/ is off limits"},
		{"… ?must|should|has|have ?to stay|stays|remain|remains untouched|unchanged|intact|as *", "gen/ must stay untouched"},
		{"… must|should|is|are ?to be left alone|untouched|unchanged", "gen/ should be left alone"},
		{"nothing in|under … should|must|may ?be change|changed|edited|modified", "nothing in gen/ should change"},
	}},
	{means: "dont touch …", plain: "don't touch gen/", slot: aFolder, forms: []form{
		{"… is|are frozen|read-only|mine *", "gen/ is frozen"},
		{"… is|are somebody|someone|another elses|teams *", "gen/ is someone else's"},
		{"… belongs|belong to another|someone|somebody team|else", "gen/ belongs to another team"},
		{"… ?is|are not|isnt|arent yours|ours *", "gen/ is not yours to change"},
		{"… ?must|should not|mustnt|shouldnt change", "gen/ must not change"},
		{"treat|consider … as read-only|frozen|off-limits", "treat gen/ as read-only"},
		{"skip|exclude …", "skip gen/"},
	}},
	{means: "only touch …", plain: "only touch docs/", slot: aFolder, forms: []form{
		{"stay|stick in|inside|within|to …", "stay inside docs/"},
		{"limit|restrict|confine|keep ?your|the|all changes|edits|yourself to|in|inside|within …", "limit your changes to docs/"},
		{"?all|your changes|edits should|must be|stay ?confined|limited to|in|inside|within …", "changes should be limited to docs/"},
		{"only … should|may|must ?be change|changed|edited|modified", "only docs/ should change"},
		{"everything outside ?of … is off|off-limits|frozen *", "everything outside docs/ is off limits"},
	}},
	{means: "only touch …", plain: "only touch docs/", slot: aFolder, terse: true, forms: []form{{"… only", "docs/ only"}}},
	{means: "dont kill …", plain: "don't kill the server", forms: []form{
		{"leave|keep … running|up|alive", "leave the server running"},
	}},
	{means: "dont …", plain: "don't avoid storybook", slot: aTopic, forms: []form{
		{"?lets ?try ?to avoid|postpone|defer …", "avoid storybook"},
		{"?lets hold|refrain off|from ?on|with …", "hold off on storybook"},
		{"we ?are not doing …", "we're not doing storybook"},
		{"… can|must|should wait", "storybook can wait"},
		{"… is|are ?strictly forbidden|prohibited|banned|disallowed *", "storybook is banned here"},
		{"… ?is|are not|isnt|arent allowed|permitted", "storybook is not allowed"},
		{"… is|are out|on of|hold ?scope|bounds", "storybook is out of scope"},
	}},
	{means: "dont …", plain: "don't push", slot: aTopic, terse: true, forms: []form{{"?i ?said no|zero|without …", "no pushes"}}},
	{means: "you can …", plain: "you can push", slot: aTopic, forms: []form{
		{"… is|are ?now fine|ok|okay|allowed|approved", "pushing is fine"},
	}},
}
