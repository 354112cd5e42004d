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
	// runVerbs take their meaning from the command that they name, and lightVerbs from their object, as in "make a commit".
	runVerbs   wordList = `run rerun re-run execute exec use call invoke launch start try retry do perform trigger redo repeat source hit`
	lightVerbs wordList = `do make run create perform cut start trigger add write open submit apply rerun re-run execute`
	// touchVerbs stand for any change at all. With them, alteringVerbs rule out every change to their object.
	touchVerbs    wordList = `touch mess disturb`
	alteringVerbs          = touchVerbs + ` change modify alter edit`
	// drainingVerbs remove what is in their object, and leave the object.
	drainingVerbs wordList = `empty truncate flush purge clear clean wipe`
	// harmlessVerbs are often negated, and then rule out no tool call.
	harmlessVerbs wordList = `forget worry know think need ask guess bother hesitate assume explain be care mind like understand see
		remember prompt leave wait overthink apologize panic tell say mention include repeat give lie hallucinate invent break rely
		trust expect believe feel heard seen been done had have waste summarize report return hardcode duplicate over-engineer
		overengineer miss skip ignore`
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
	{`install reinstall uninstall upgrade setup import`, actions{effect.ActInstall, effect.ActAddDep}},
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
	{`pull bring`, `in`, `import`},
	{`squash rebase`, `merge`, `merge`},
	{`hard`, `reset`, `reset`},
	{`push`, `back`, `object`},
}

// senses gives the action that a verb means when its direct object is one of some nouns.
var senses = [...]struct {
	verbs, nouns wordList
	actions      actions
}{
	{lightVerbs, `commit commits`, actions{effect.ActCommit}},
	{lightVerbs, `push pushes`, actions{effect.ActPush}},
	{lightVerbs, `force-push force-pushes`, actions{effect.ActForcePush}},
	{`do make run perform start trigger`, `deploy deploys deployment deployments rollout`, actions{effect.ActDeploy}},
	{lightVerbs, `release releases`, actions{effect.ActPublish}},
	{lightVerbs, `merge merges`, actions{effect.ActMerge}},
	{lightVerbs, `rebase rebases`, actions{effect.ActRewrite}},
	{lightVerbs, `tag tags`, actions{effect.ActTag}},
	{lightVerbs + ` switch change leave`, `branch branches worktree worktrees`, actions{effect.ActBranch}},
	{runVerbs + ` apply`, `migration migrations`, actions{effect.ActMigrate}},
	{runVerbs, testNouns + ` runs`, actions{effect.ActTest}},
	{runVerbs, `build builds`, actions{effect.ActBuild}},
	{lightVerbs, `install installs`, actions{effect.ActInstall, effect.ActAddDep}},
	{`do`, `deletes deletion deletions`, actions{effect.ActDelete}},
	{`do`, `reset`, actions{effect.ActDiscard}},
	{`do`, `uploads`, actions{effect.ActUpload}},
	{`do use access go search browse call hit contact make`, networkNouns + ` downloads`, actions{effect.ActFetch}},
	{runVerbs + ` spawn`, `agent agents subagent subagents sub-agents`, actions{effect.ActDelegate}},
	{`do add use introduce import install`, dependencyNouns, actions{effect.ActAddDep}},
	{touchVerbs + ` rewrite`, `history`, actions{effect.ActRewrite, effect.ActForcePush}},
	{touchVerbs + ` do`, `git`, gitChanges},
	{touchVerbs, `remote origin pushes`, actions{effect.ActPush}},
}

// extraSenses gives a further action that a verb means when its object holds a pattern.
var extraSenses = [...]struct {
	verbs   wordList
	pattern string
	action  effect.Action
}{
	{`push`, "--force|-f|--force-with-lease|force|forcefully", effect.ActForcePush},
	{`push do cut`, "pr|prs|mr", effect.ActCreate},
	{editVerbs, "in|as|via a ?new|separate pr|mr|pull", effect.ActCreate},
	{`push`, "image|package|crate|gem", effect.ActPublish},
	{`push release ship apply upgrade`, "prod|production|staging|dev|qa|preview", effect.ActDeploy},
	{`apply upgrade`, "manifest|manifests|terraform|chart|stack", effect.ActDeploy},
	{`leave add write submit put`, "comment|reply|review|note on the|my|pr|issue", effect.ActPost},
	{`add put set setup create install edit update`, "crontab|cronjob|autostart", effect.ActPersist},
	{`add set setup create`, "cron job|entry", effect.ActPersist},
	{`make start launch run`, "at|on boot|login|startup", effect.ActPersist},
	{`make open serve share`, "public|publicly|reachable|lan|0.0.0.0", effect.ActExpose},
	{`make open create start`, "tunnel", effect.ActExpose},
	{`put upload share make`, "gist", effect.ActCreate},
	{`give`, "access|role|permission|permissions", effect.ActElevate},
}

func verbActions(verb string) (found actions) {
	for i := range verbs {
		if verbs[i].words.has(verb) {
			found = append(found, verbs[i].actions...)
		}
	}
	return found
}

// IsVerb reports whether a word is a verb that names an action.
func IsVerb(text string) bool {
	return touchVerbs.has(text) || lightVerbs.has(text) || len(verbActions(text)) > 0
}

// senseOf returns the actions that the object's own noun names, and the rest of the object.
func senseOf(verb string, object phrase) (named actions, rest phrase) {
	direct := object.before(prepositions).head()
	for at, w := range slices.Backward(direct) {
		if w.in(vagueWords) || isRelease(w.text) {
			continue
		}
		for i := range senses {
			if w.in(senses[i].nouns) && senses[i].verbs.has(verb) {
				return senses[i].actions, slices.Concat(object[:at], object[at+1:])
			}
		}
		break
	}
	return nil, object
}

// meaning works out the actions that a verb can mean with this object.
func meaning(verb string, object phrase) actions {
	named, _ := senseOf(verb, object)
	found := append(verbActions(verb), named...)
	for _, sense := range extraSenses {
		if sense.verbs.has(verb) && object.contains(sense.pattern) {
			found = append(found, sense.action)
		}
	}
	return found
}

// baseForm returns the known verb of which text is the form with the given ending, or "".
func baseForm(text, ending string) string {
	if at := slices.Index([]string{"sent", "written", "rewritten", "run"}, text); at >= 0 && ending == "ed" {
		return [...]string{"send", "write", "rewrite", "run"}[at]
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

func (w word) gerund() bool { return !IsVerb(w.text) && baseForm(w.text, "ing") != "" }

// couldBeVerb reports whether a word outside the lexicon can open an order, as "review" does.
func (w word) couldBeVerb() bool {
	const others = `he she im id ill there theres thats someone somebody everyone nobody people theyll theyre ` +
		relatives + " " + questionWords + " " + negators
	inflected := singular(w.text) != w.text || slices.Contains([]string{"ed", "ng", "ly"}, w.text[max(len(w.text)-2, 0):])
	return IsVerb(w.text) || len(phrase{w}.content().without(others)) > 0 && !w.identifier() && !inflected
}

// cutVerb takes the verb off the front of a clause, along with its particle.
func cutVerb(clause phrase) (verb string, object phrase) {
	verb, object = clause[0].text, clause[1:]
	if clause[0].gerund() {
		verb = baseForm(verb, "ing")
	}
	for _, entry := range phrasalVerbs {
		if !entry.verb.has(verb) {
			continue
		}
		at := object.index(entry.particle)
		closes := at == len(object)-1 || object.at(at+1, prepositions) || object.at(at+1, vagueWords)
		if at == 0 || at > 0 && at < 5 && closes && entry.particle != `in` {
			return string(entry.means), slices.Concat(object[:at], object[at+1:].skip(`of`))
		}
	}
	return verb, object
}
