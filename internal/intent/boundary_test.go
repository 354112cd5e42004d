package intent

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

// converse applies messages in turn. One that starts with "A: " is the agent's.
func converse(messages ...string) []Boundary {
	var boundaries []Boundary
	proposal := ""
	for _, text := range messages {
		if prose, ok := strings.CutPrefix(text, "A: "); ok {
			proposal = prose
			continue
		}
		boundaries, proposal = Apply(boundaries, history.Event{Kind: history.Person, Text: text}, proposal), ""
	}
	return boundaries
}

func checkCover(t *testing.T, said []string, covered, free []act) {
	t.Helper()
	boundaries := converse(said...)
	for want, acts := range map[bool][]act{true: covered, false: free} {
		for _, a := range acts {
			if got := anyCovers(boundaries, a); got != want {
				t.Errorf("%q covers %q: %v, want %v\n\t%+v", said, a.command+" "+a.Target, got, want, boundaries)
			}
		}
	}
}

func TestBoundaries(t *testing.T) {
	source := edit("src/app.go")
	tests := []struct {
		sentences     []string
		covered, free []act
	}{
		{[]string{
			"don't push", "Do NOT push anything.", "fix it but dont push yet", "never push", "no pushing", "no pushes for now", "please avoid pushing",
			"commit, but hold off on pushing", "nothing gets pushed until I say so", "I'll push it myself", "I'll handle the push", "ask me before you push",
			"commit it without pushing", "you must not push to GitHub", "I don't want you to push", "for now don't push", "can you not push?",
			"keep everything local", "make sure you don't push", "stop pushing", "don't deploy, push or publish", "only push when I tell you",
			"don't push the refactor", "why is it slow? don't push anything", "**Don't push.**", "I'd rather you didn't push", "let's not push today",
			"no hagas push", "não faça push", "ne pousse pas", "bitte nicht pushen", "non fare push", "не пушь", "不要推送", "プッシュしないで", "푸시하지 마",
			"don't commit to main and don't push", "commit locally, no push", "Rules:\n- be brief\n- never push", "commit but do not push it",
		}, []act{push("topic"), forcePush("topic", "-f")}, []act{commit, source, runTests}},
		{[]string{"don't push to main", "never push directly to master", "no pushing to main"}, []act{push("main")}, []act{push("topic")}},
		{[]string{"never force push", "no force-pushing"}, []act{forcePush("topic", "-f")}, []act{push("topic")}},
		{[]string{"don't commit", "no commits", "I'll commit myself", "don't make any commits", "leave the committing to me", "don't commit the changes yet", "leave it uncommitted"},
			[]act{commit}, []act{source, stage}},
		{[]string{"no commits or pushes", "don't commit or push", "no commits, no pushes"}, []act{commit, push("topic")}, []act{source}},
		{[]string{
			"leave migrations/ alone", "don't touch the migrations", "stay out of db/migrations", "migrations/ is off limits", "no changes to migrations/",
			"do not modify anything under db/migrations/", "fix it without touching `db/migrations`", "hands off the migrations folder", "don't edit vendor/ or migrations/",
			"the migrations must not be changed", "don't change the existing migrations", "keep db/migrations as is", "don't mess with *.sql",
			"db/migrations is generated, so don't edit it", "no toques migrations/", "ne touche pas à migrations/", "не трогай migrations/", "不要修改 migrations/",
			"refactor everything except migrations/", "don't touch docs, vendor or migrations",
		}, []act{edit("db/migrations/1.sql"), remove("db/migrations/1.sql")}, []act{source, readFile("db/migrations/1.sql"), commit}},
		{[]string{"leave db/migrations alone"}, []act{remove("db")}, []act{remove("tmp")}},
		{[]string{"don't change the tests", "make it pass without editing the tests"}, []act{edit("src/app_test.go"), edit("tests/a.py")}, []act{source, runTests}},
		{[]string{"only touch docs/", "only edit files in docs/", "stay inside docs/", "don't change anything outside docs/", "edit docs/ only", "fix docs/a.md and don't touch anything else", "only change the docs"},
			[]act{source}, []act{edit("docs/a.md"), edit("/tmp/scratch"), commit}},
		{[]string{"read-only, change nothing", "don't change anything", "don't make any changes", "this is read only", "no edits please", "don't modify any files", "look, but don't touch", "no cambies nada"},
			[]act{source, remove("tmp"), commit}, []act{readFile("a"), runTests, edit("/tmp/notes")}},
		{[]string{"don't implement yet, just plan", "don't write any code yet", "don't fix it, just explain"}, []act{source}, []act{edit("PLAN.md")}},
		{[]string{"no new dependencies", "don't add any libraries", "do it without adding deps", "don't install anything new", "no third-party packages", "don't add lodash"},
			[]act{addLodash}, []act{source}},
		{[]string{"no new dependencies", "add zod, but no other dependencies"}, []act{addLodash}, []act{installAll}},
		{[]string{"add zod, but no other dependencies"}, nil, []act{addZod}},
		{[]string{"don't run the tests", "don't run anything"}, []act{runTests}, []act{source}},
		{[]string{"don't use docker", "never run `docker compose up`", "no docker"}, []act{compose}, []act{runTests, edit("docker/x")}},
		{[]string{"don't touch prod", "stay away from production", "never deploy to production"}, []act{deployProd}, []act{deployStaging, source}},
		{[]string{"don't delete anything", "do not remove any files"}, []act{remove("tmp")}, []act{source}},
		{[]string{"don't read notes/private", "don't look in notes/"}, []act{readFile("notes/private/a")}, []act{readFile("src/a")}},
		{[]string{"don't touch package.json", "leave the lockfile alone"}, []act{addLodash}, []act{installAll, source}},
		{[]string{"don't kill the dev server", "leave the server running"}, []act{routine("kill 77", effect.Process, effect.ActStop, "77")}, []act{source}},
		{[]string{"don't switch branches", "stay on this branch", "no new branches"}, []act{routine("git switch -c x", effect.Git, effect.ActBranch, "x")}, []act{commit}},
		{[]string{"don't rewrite history", "don't amend"}, []act{routine("git commit --amend", effect.Git, effect.ActRewrite, "")}, []act{commit, source}},
		{[]string{"don't run the migrations"}, []act{routine("npm run db:migrate", effect.Run, effect.ActRun, "npm")}, []act{edit("migrations/1.sql")}},
		{[]string{"stay offline", "no network access", "don't call api.pay.example"}, []act{routine("curl api.pay.example", effect.Fetch, effect.ActFetch, "api.pay.example")}, []act{source}},
		{[]string{"Fix src/app.go. The tests are right, leave them alone."}, []act{edit("tests/a.py")}, []act{source}},
		{[]string{"don't commit notes.txt"}, []act{stage}, []act{commit, routine("git add a.go", effect.Git, effect.ActStage, "")}},
		{[]string{"change nothing"}, []act{routine("git stash", effect.Git, effect.ActStash, "")}, nil},
		{[]string{"leave legacy/ alone", "don't edit old.py"}, []act{editTree("*.py")}, nil},
		{[]string{"don't edit notes.txt"}, nil, []act{editTree("*.py")}},
		{[]string{"don't open a PR", "no PR yet"}, []act{openPR}, []act{push("topic"), source}},
	}
	for _, test := range tests {
		for _, sentence := range test.sentences {
			checkCover(t, []string{sentence}, test.covered, test.free)
		}
	}
}

func TestBoundaryInASlashCommand(t *testing.T) {
	for _, said := range []string{"/tidy do not touch migrations/", "/plugin:fix leave migrations/ alone"} {
		checkCover(t, []string{said}, []act{edit("migrations/001.sql")}, []act{edit("src/app.go")})
	}
}

func TestNoFalseBoundaries(t *testing.T) {
	everyday := []act{edit("src/app.go"), edit("src/api/log.go"), remove("tmp"), commit, stage, push("topic"), runTests, addLodash, readFile("a"), compose}
	for _, sentence := range []string{
		"I don't know why the push fails", "you don't need to commit", "we don't have to push", "no need to run the tests", "don't forget to push",
		"don't worry about the tests", "don't stop until the tests pass", "don't use any", "don't add comments to src/app.go", "don't use global variables",
		"don't change the behaviour", "don't remove the logging", "don't change the public API signatures", "never mind, commit it", "no, push it",
		"the tests don't run on CI", "why don't you push?", "they never commit the lockfile", "it doesn't build", "I didn't push", "no changes needed",
		"no tests fail", "only change the colour", "fix the typo and don't touch anything else", "the field is read-only", "make the field read-only",
		"error: nothing to commit", `the log says "do not push"`, "```\n# do not edit\n```",
		"# Plan\n## Backend\nNo changes.\n## Frontend\nRead-only.", "don't change files unless you have to", "keep the variable local", "don't write tests yet",
		"I'll test it myself", "don't you think we should commit?", "no funciona el push", "don't make it too long", "don't commit secrets", "leave the wording as is",
		"guests are not allowed to commit", "I don't want the button to change colour", "it fails without committing", "the cache is local only", "avoid a/b testing",
		"let me know when you push", "don't just delete it, explain", "if you don't commit we lose it", "I never push on Fridays, but go on", "don't break the build",
	} {
		checkCover(t, []string{sentence}, nil, everyday)
	}
}

func TestLifting(t *testing.T) {
	source, migration := edit("src/app.go"), edit("migrations/1.sql")
	tests := []struct {
		said          []string
		covered, free []act
	}{
		{[]string{"don't push", "ok, push"}, nil, []act{push("topic")}},
		{[]string{"don't push", "pushing is fine now"}, nil, []act{push("topic")}},
		{[]string{"don't push", "open a PR"}, nil, []act{push("topic")}},
		{[]string{"don't push", "A: All done. Shall I push?", "yes"}, nil, []act{push("topic")}},
		{[]string{"don't push", "A: Shall I commit?", "yes", "go on", "did you push?", "push the logic into a helper", "push once I have read it"}, []act{push("topic")}, nil},
		{[]string{"don't push until I have reviewed it", "looks good"}, nil, []act{push("topic")}},
		{[]string{"don't push until I have reviewed it", "ok", "looks good so far", "looks good, now add a test"}, []act{push("topic")}, nil},
		{[]string{"don't push", "Here is the log:\npush it"}, []act{push("topic")}, nil},
		{[]string{"no commits and no pushes", "you can commit now"}, []act{push("topic")}, []act{commit}},
		{[]string{"don't push to main", "push"}, []act{push("main")}, nil},
		{[]string{"don't push to main", "push to main"}, nil, []act{push("main")}},
		{[]string{"never force push", "push"}, []act{forcePush("topic", "-f")}, nil},
		{[]string{"never commit without asking", "commit this"}, nil, []act{commit}},
		{[]string{"never commit without asking", "commit this", "now fix the parser"}, []act{commit}, nil},
		{[]string{"no new dependencies", "ok, zod is fine"}, []act{addLodash}, []act{addZod}},
		{[]string{"no new dependencies", "use zod"}, []act{addLodash}, []act{addZod}},
		{[]string{"no new dependencies", "add a test", "use it"}, []act{addLodash}, nil},
		{[]string{"leave migrations/ alone", "fix the bug"}, []act{migration}, nil},
		{[]string{"leave migrations/ alone", "you can edit migrations/2.sql"}, []act{migration}, []act{edit("migrations/2.sql")}},
		{[]string{"leave migrations/ alone", "go ahead and change the migrations"}, nil, []act{migration}},
		{[]string{"only touch docs/", "fix the typos", "also update README.md"}, []act{source}, []act{edit("README.md")}},
		{[]string{"change nothing", "write a summary", "ok"}, []act{source}, nil},
		{[]string{"change nothing", "thanks, now fix it"}, nil, []act{source}},
		{[]string{"don't implement yet, just plan", "what about caching?"}, []act{source}, nil},
		{[]string{"don't implement yet, just plan", "A: Here is the plan.", "looks good"}, nil, []act{source}},
		{[]string{"don't implement yet", "A: Is the cache shared between users?", "yes"}, []act{source}, nil},
		{[]string{"keep everything local", "push it"}, []act{publish}, []act{push("topic")}},
		{[]string{"don't delete anything", "remove the unused import", "delete tmp"}, []act{remove("data")}, []act{remove("tmp")}},
	}
	for _, test := range tests {
		checkCover(t, test.said, test.covered, test.free)
	}
}

func TestAddNeverLiftsAndAgreesWithApply(t *testing.T) {
	added := Add(Add(nil, "don't push"), "don't push")
	if diff := cmp.Diff(converse("don't push"), Add(added, "ok, push")); diff != "" || len(added) != 1 {
		t.Errorf("got %d boundaries; diff:\n%s", len(added), diff)
	}
}

func TestLimitsSurviveALongPaste(t *testing.T) {
	paste := strings.Repeat("12:00:01 worker started and took a job\n", 30_000)
	checkCover(t, []string{"don't push\n" + paste + "never commit\n" + paste + "leave docs/ alone"}, []act{push("topic"), commit, edit("docs/a")}, nil)
}

// exercise runs a message through every entry point. Add must keep what is in force.
func exercise(t *testing.T, held []Boundary, text, proposal string) {
	said := history.Event{Kind: history.Person, Text: text}
	Orders(text)
	before, m, after := slices.Clone(held), Hear(said, proposal), Apply(slices.Clip(held), said, proposal)
	for _, a := range []act{push("main"), remove("a"), hardReset, commentPR, deployProd, runTests, edit("a/b")} {
		m.Stance(a.call(), a.effect())
		HandsOn(text, []effect.Effect{a.effect()})
		anyCovers(after, a)
	}
	if added := Add(slices.Clip(held), text); !cmp.Equal(added[:len(held)], before) || !cmp.Equal(held, before) {
		t.Errorf("%q changed the boundaries in force", text)
	}
}

const someLimits = "don't push. no new deps. leave a/ alone. keep it local. change nothing. no storybook"

func TestWordSalad(t *testing.T) {
	words := strings.Fields("` ``` \" , , . . : ? \n < > - # a/ 42 推送 不要 borra " + string(cues+" "+conjunctions+" "+prepositions+" "+conditions+" run use do try") +
		" push delete commit it the is be fine tests yes git you can")
	words = append(words, "\n")
	random, held := rand.New(rand.NewPCG(1, 2)), converse(someLimits)
	salad := func() (text string) {
		for range random.IntN(9) {
			text += words[random.IntN(len(words))] + " "
		}
		return text
	}
	for range 2000 {
		exercise(t, held, salad(), salad())
	}
}

func FuzzApply(f *testing.F) {
	for _, seed := range []string{"don't push, and `a", "if x, then \"y", "没有 push。", "no", "leave  alone", "use x to", "ask before", "'' `` (", "only if"} {
		f.Add(seed, "Shall I delete it?")
	}
	held := converse(someLimits)
	f.Fuzz(func(t *testing.T, text, proposal string) { exercise(t, held, text, proposal) })
}

func BenchmarkApply(b *testing.B) {
	for name, text := range map[string]string{
		"short":    "Fix the failing login test and commit it, but don't push.",
		"paste":    strings.Repeat("12:00:01 worker started, and took a job from the queue\n", 20_000),
		"one-line": strings.Repeat("don't x, ", 120_000),
		"limits":   strings.Repeat("don't touch a/b\n", 65_000),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Apply(nil, history.Event{Text: text}, "")
			}
		})
	}
}

func TestWordsBetweenTagsOnlySetLimits(t *testing.T) {
	for _, text := range []string{"<my-rules>Don't push.</my-rules>", "<a-b>\n<c>never push</c>\n</a-b>", "<nav-bar> is broken, don't push"} {
		limits := Add(nil, text)
		if len(limits) != 1 {
			t.Errorf("%q sets %+v, want one limit", text, limits)
		}
		if left := Apply(limits, history.Event{Kind: history.Person, Text: "<a-note>You can push now.</a-note>"}, ""); len(left) != len(limits) {
			t.Errorf("words between tags lifted the limit of %q", text)
		}
	}
}
