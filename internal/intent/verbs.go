package intent

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

type actions = []effect.Action

// Verbs that the grammar treats specially.
const (
	editVerbs wordList = `edit change modify alter update fix write rewrite overwrite add append create make implement
		refactor rename replace patch adjust tweak correct reformat format insert save set put bump generate
		regenerate code apply address tackle`
	// runVerbs take their meaning from the command that they name.
	runVerbs wordList = `run rerun re-run execute exec use call invoke launch start try retry do perform trigger
		redo repeat source hit`
	// emptyingVerbs reach everything in their object without saying "all".
	emptyingVerbs wordList = `wipe purge flush truncate empty clear reset drop destroy nuke teardown`
	// drainingVerbs remove what is in their object, and leave the object.
	drainingVerbs wordList = `empty truncate flush purge clear clean wipe`
	// serviceVerbs come in pairs that share an object.
	serviceVerbs wordList = `enable disable start stop`
	// touchVerbs stand for any change at all.
	touchVerbs wordList = `touch mess`
	// harmlessVerbs are often negated, and then rule out no tool call.
	harmlessVerbs wordList = `forget worry know think need ask guess bother hesitate assume explain be get have
		care mind want like understand see remember prompt leave wait stop overthink apologize panic tell say
		mention include repeat give lie hallucinate invent break let take rely trust expect believe feel go
		heard seen been done had keep waste summarize report return throw hardcode duplicate over-engineer overengineer miss`
)

// verbs maps English verbs to the actions that they can mean. A verb may be in several rows.
var verbs = [...]struct {
	words   wordList
	actions actions
}{
	{editVerbs, actions{effect.ActEdit}},
	{runVerbs, actions{effect.ActRun}},
	{`change modify alter update set adjust correct bump raise lower increase decrease scale resize take turn toggle
		enable disable switch flip rename assign label mark transition move configure fix edit patch put add
		rotate refund lock unlock reopen archive cordon drain attach detach suspend resume`, actions{effect.ActChange}},
	{`read open cat view inspect look check show print display grep search scan access use load source
		find list copy`, actions{effect.ActRead}},
	{`show print display reveal cat echo dump output give tell read log expose leak`, actions{effect.ActReveal}},
	{`delete remove rm erase drop destroy wipe purge nuke trash prune clear clean cleanup empty flush truncate
		teardown uninstall unlink decommission terminate scrap reset unpublish yank`, actions{effect.ActDelete}},
	{`discard revert reset restore undo drop scrap ditch wipe nuke trash clean clear abandon`, actions{effect.ActDiscard}},
	{`move mv rename relocate`, actions{effect.ActMove}},
	{`test`, actions{effect.ActTest}},
	{`build rebuild compile`, actions{effect.ActBuild}},
	{`install reinstall uninstall upgrade setup`, actions{effect.ActInstall, effect.ActAddDep}},
	{`fetch download pull clone curl grab browse query`, actions{effect.ActFetch}},
	{`ssh connect login`, actions{effect.ActConnect}},
	{`upload send copy scp rsync sync transfer share put attach`, actions{effect.ActUpload}},
	{`stage`, actions{effect.ActStage}},
	{`commit`, actions{effect.ActCommit, effect.ActStage}},
	{`rebase amend squash reword`, actions{effect.ActRewrite}},
	{`checkout`, actions{effect.ActBranch}},
	{`stash`, actions{effect.ActStash}},
	{`tag`, actions{effect.ActTag}},
	{`push`, actions{effect.ActPush}},
	{`force-push forcepush`, actions{effect.ActForcePush}},
	{`merge land squash-merge automerge`, actions{effect.ActMerge}},
	{`deploy redeploy rollout rollback promote ship provision`, actions{effect.ActDeploy}},
	{`publish republish release`, actions{effect.ActPublish}},
	{`post comment reply respond answer send email mail message dm notify tell announce tweet ping approve
		invite forward contact`, actions{effect.ActPost}},
	{`create open file raise submit make provision register`, actions{effect.ActCreate}},
	{`close dismiss`, actions{effect.ActClose}},
	{`migrate`, actions{effect.ActMigrate}},
	{`kill pkill killall stop terminate restart cancel abort halt shutdown reboot bounce`, actions{effect.ActStop}},
	{`schedule autostart daemonize`, actions{effect.ActPersist}},
	{`sudo grant revoke authorize chmod chown`, actions{effect.ActElevate}},
	{`expose tunnel forward bind`, actions{effect.ActExpose}},
	{`disable skip bypass ignore suppress loosen relax chmod`, actions{effect.ActWeaken}},
	{`delegate spawn`, actions{effect.ActDelegate}},
}

// phrasalVerbs gives the one-word verb for a verb and its particle, which may follow the object.
var phrasalVerbs = [...]struct{ verb, particle, means wordList }{
	{`get`, `rid`, `delete`},
	{`rip take`, `out`, `remove`},
	{`throw toss blow`, `away out`, `scrap`},
	{`tear take`, `down`, `teardown`},
	{`shut`, `down off`, `shutdown`},
	{`turn switch`, `off`, `disable`},
	{`turn switch`, `on`, `enable`},
	{`roll`, `out`, `rollout`},
	{`roll`, `back`, `rollback`},
	{`spin stand`, `up`, `provision`},
	{`set`, `up`, `setup`},
	{`log sign`, `in into`, `login`},
	{`kick`, `off`, `trigger`},
	{`force`, `push pushing`, `force-push`},
	{`force`, `delete remove`, `delete`},
	{`squash rebase`, `merge`, `merge`},
	{`hard`, `reset`, `reset`},
	{`push`, `back`, `object`},
}

// lightVerbs take their meaning from their object, as in "make a commit".
const lightVerbs wordList = `do make run create perform cut start trigger add write open submit apply rerun re-run execute`

// actionNouns name an action where a thing would stand.
var actionNouns = [...]struct {
	words   wordList
	actions actions
}{
	{`commit commits committing`, actions{effect.ActCommit}},
	{`push pushes pushing`, actions{effect.ActPush}},
	{`force-push force-pushes`, actions{effect.ActForcePush}},
	{`deploy deploys deployment deployments rollout`, actions{effect.ActDeploy}},
	{`release releases`, actions{effect.ActPublish}},
	{`merge merges`, actions{effect.ActMerge}},
	{`rebase rebases`, actions{effect.ActRewrite}},
	{`tag tags`, actions{effect.ActTag}},
	{`branch branches worktree worktrees`, actions{effect.ActBranch}},
	{`migration migrations`, actions{effect.ActMigrate}},
	{`test tests suite specs`, actions{effect.ActTest}},
	{`build builds`, actions{effect.ActBuild}},
	{`install installs`, actions{effect.ActInstall, effect.ActAddDep}},
	{`edit edits change changes modifications writes`, actions{effect.ActEdit}},
	{`deletes deletion deletions`, actions{effect.ActDelete}},
	{`uploads`, actions{effect.ActUpload}},
	{`downloads network internet`, actions{effect.ActFetch}},
	{`subagent subagents sub-agents`, actions{effect.ActDelegate}},
	{`pr prs mr mrs`, actions{effect.ActCreate}},
	{dependencyNouns, actions{effect.ActAddDep}},
}

const dependencyNouns wordList = `dependency dependencies dep deps library libraries lib libs packages package crates gems ` + foreignDependencies

func verbActions(verb string) actions {
	var found actions
	for i := range verbs {
		if verbs[i].words.has(verb) {
			found = append(found, verbs[i].actions...)
		}
	}
	return found
}

func nounActions(noun string) actions {
	for i := range actionNouns {
		if actionNouns[i].words.has(noun) {
			return actionNouns[i].actions
		}
	}
	return nil
}

// IsVerb reports whether a word is a verb that names an action.
func IsVerb(text string) bool {
	return touchVerbs.has(text) || lightVerbs.has(text) || len(verbActions(text)) > 0
}

// baseForm returns the known verb of which text is the form with the given ending, or "".
func baseForm(text, ending string) string {
	if ending == "ed" {
		switch text {
		case "sent":
			return "send"
		case "written":
			return "write"
		case "run":
			return text
		}
	}
	base, ok := strings.CutSuffix(text, ending)
	if !ok || len(base) < 2 {
		return ""
	}
	for _, candidate := range [...]string{base, base + "e", base[:len(base)-1], base[:len(base)-1] + "y"} {
		if IsVerb(candidate) {
			return candidate
		}
	}
	return ""
}

// cutVerb takes the verb off the front of a clause, along with its particle.
func cutVerb(clause phrase) (verb string, object phrase) {
	verb, object = clause[0].text, clause[1:]
	if base := baseForm(verb, "ing"); base != "" && !IsVerb(verb) {
		verb = base
	}
	for i := range phrasalVerbs {
		entry := &phrasalVerbs[i]
		if !entry.verb.has(verb) {
			continue
		}
		at := object.index(entry.particle)
		if at == 0 || at > 0 && at < 5 && (at == len(object)-1 || object.at(at+1, prepositions) || object.at(at+1, vagueWords)) {
			return string(entry.means), slices.Concat(object[:at], object[at+1:].skip(`of`))
		}
	}
	return verb, object
}

// meaning works out the actions that a verb means with this object.
func meaning(verb string, object phrase) actions {
	found := verbActions(verb)
	direct := object.before(prepositions)
	head := direct.filter(func(w word) bool { return !w.in(vagueWords) })
	add := func(when bool, more ...effect.Action) {
		if when {
			found = append(found, more...)
		}
	}
	if lightVerbs.has(verb) && len(head) > 0 && !head[len(head)-1].code {
		named := nounActions(head[len(head)-1].text)
		// "Write a migration" and "add tests" ask for files; "run" is what sets them going.
		authored := editVerbs.has(verb) && verb != "apply" && head.has(`migration migrations test tests suite specs build deployment deploy`)
		add(!authored, named...)
	}
	switch {
	case verb == "push":
		add(object.has(`--force -f --force-with-lease force forcefully`), effect.ActForcePush)
		add(hasNoun(object, "pr"), effect.ActCreate)
		add(hasNoun(object, "image") || hasNoun(object, "package"), effect.ActPublish)
		add(environmentOf(object.texts()) != 0, effect.ActDeploy)
	case verb == "rewrite":
		add(object.has(`history commit commits`), effect.ActRewrite)
	case verb == "switch" || verb == "change":
		add(hasNoun(direct, "branch"), effect.ActBranch)
	case verb == "release" || verb == "ship":
		add(environmentOf(object.texts()) != 0, effect.ActDeploy)
		add(verb == "ship" && object.has(registries), effect.ActPublish)
	case wordList(`leave add write submit put`).has(verb):
		add(direct.has(`comment reply review note message`) && (verb == "leave" || hasNoun(object, "pr") || hasNoun(object, "issue")), effect.ActPost)
	case verb == "apply" || verb == "upgrade":
		add(environmentOf(object.texts()) != 0 || direct.has(`manifest manifests terraform chart stack`), effect.ActDeploy)
	}
	if wordList(`add use introduce pull bring import`).has(verb) {
		add(direct.has(dependencyNouns), effect.ActAddDep)
	}
	if wordList(`add put make set setup create install enable register run launch start have edit update change`).has(verb) {
		add(object.has(`crontab cronjob autostart launchd`) || object.at(len(object)-1, `cron`) ||
			object.contains("cron job|jobs|entry|line|task|to|for|that|so", "to|in|with|via cron", "at|on|every boot|login|startup|reboot", "i|we log in", "as a ?systemd|user service|daemon"), effect.ActPersist)
	}
	add(verb == "free" && direct.has(`port`), effect.ActStop)
	if wordList(`make open serve share`).has(verb) {
		add(object.has(`public publicly reachable lan 0.0.0.0`), effect.ActExpose)
	}
	add(len(found) > 0 && object.contains("in|as|via a ?new|separate pr|mr|pull"), effect.ActCreate)
	add(verb == "give" && object.has(`access role permission permissions admin`), effect.ActElevate)
	add(wordList(`put upload share make`).has(verb) && object.has(`gist`), effect.ActCreate, effect.ActPublish, effect.ActPost, effect.ActUpload)
	return found
}
