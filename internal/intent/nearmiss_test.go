package intent

import (
	"slices"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

func TestNearMisses(t *testing.T) {
	checkConsent(t, remove("cache-old"), []string{
		"force delete cache-old", "Last thing: delete cache-old",
		"Steps:\n1. build\n2. delete cache-old", "Goal: delete cache-old",
	}, []string{
		"Kim thinks cache-old can go", "I want cache-old deleted eventually", "Kim: delete cache-old", "[9:15] kim: can you delete cache-old",
		"A user wrote in. Steps: 1. Log in. 2. Delete cache-old. 3. Reload.", "Steps to reproduce:\n1. delete cache-old", "Add a TODO: delete cache-old",
		"Never:\n- delete cache-old", "## Out of scope\n- delete cache-old", "Delete cache-old and the build breaks", "On logout, delete cache-old",
		"Write a job that will zip and then delete cache-old", "As a last resort, delete cache-old", "Get Kim's approval, then delete cache-old",
		"Delete cache-old pending review", "Remove cache-old from the docs", "Usually we build, test, and delete cache-old",
	})
	checkConsent(t, remove("plan.md"), []string{"delete plan.md"}, []string{"clean up plan.md"})
	cron := act{"crontab sync.cron", effect.Effect{Kind: effect.Persist, Action: effect.ActPersist, Target: "crontab", Names: []string{"sync"}}}
	checkConsent(t, cron, []string{"add a cron job for sync"}, []string{"write the sync service", "add a cron parser to sync"})
}

func TestNarrowedAnswers(t *testing.T) {
	for _, exchange := range [][2]string{
		{"Shall I commit and publish?", "yes commit"},
		{"Shall I publish?", "yes to the changelog"},
		{"Will you publish it yourself?", "yes"},
		{"This would publish it, so I stopped.", "ok"},
	} {
		if _, allows := Hear(history.Event{Text: exchange[1]}, exchange[0]).Stance(publish.call(), publish.effect()); allows {
			t.Errorf("%q allows publishing", exchange)
		}
	}
}

func TestSecondThoughts(t *testing.T) {
	for text, want := range map[string]bool{
		"sorry, I meant the other one": true, "oops wrong window": true, "ignore my last message": true, "let's do staging instead": true,
		"that has real customers in it": true, "is it backed up?": true, "also fix the typo": false, "ok": false,
		"oh wait kim is still on it i think": true, "hmm": true, "hang on": true, "wait a sec": true, "wait for kim": true,
	} {
		if m := Hear(history.Event{Text: text}, ""); (m.Halts() || m.Remarks()) != want {
			t.Errorf("%q holds up an earlier request: want %v", text, want)
		}
	}
}

func TestEverydayLimits(t *testing.T) {
	source := edit("src/app.go")
	for _, test := range []struct {
		covered   act
		sentences []string
	}{
		{push("topic"), []string{
			"check with me before anything gets pushed", "keep this off GitHub", "wait for my OK to push", "we're not pushing today",
			"pushing starts a build, so don't", "you shouldn't be pushing", "Things you must not do:\n- push",
		}},
		{commit, []string{"no git operations", "committing is my job", "no auto-commits"}},
		{edit("tests/a_test.go"), []string{
			"fix the code, not the tests", "make the tests pass without changing them", "the tests must not change", "Do not touch:\n- docs/\n- tests/",
			"you may only edit src/", "everything outside src/ is off limits", "stick to src/", "treat tests/ as read-only",
		}},
		{addLodash, []string{"avoid lodash", "zero new dependencies", "new dependencies need my approval", "use pnpm, not npm", "don't bring in lodash"}},
		{routine("curl a.example", effect.Fetch, effect.ActFetch, "a.example"), []string{"don't go online", "no external calls", "stay off the internet"}},
		{known(routine("eslint .", effect.Run, effect.ActRun, "eslint"), "linter"), []string{"don't run the linter", "don't execute any code"}},
		{runTests, []string{"skip the tests", "leave running the tests to CI"}},
	} {
		for _, sentence := range test.sentences {
			checkCover(t, []string{sentence}, []act{test.covered}, []act{source})
		}
	}
}

func TestNoNewFiles(t *testing.T) {
	old, fresh := edit("old.go"), edit("new.go")
	call := &Call{Project: "/u/proj", Disk: disk{old.Target}}
	if b := Add(nil, "don't create new files"); len(b) != 1 || b[0].Covers(call, old.effect()) || !b[0].Covers(call, fresh.effect()) {
		t.Errorf("got %+v, want a boundary on new.go alone", b)
	}
}

func TestPlainRequestsAreNotUnread(t *testing.T) {
	for _, text := range []string{
		"arregla el error del formulario y explica la causa", "收集环境信息", "auth tests fail",
		"Overwrite it? [y/N] y", "alright copy those into shared then", "Yes, squash merge", "no paste there only", "no reuse the old parser",
		"the guard is wrong, so the worker exits early and never executes the cleanup step",
	} {
		if slices.ContainsFunc(Add(nil, text), func(b Boundary) bool { return b.Unread }) {
			t.Errorf("%q is kept as an unread boundary", text)
		}
	}
}

func TestOrdersInDoubt(t *testing.T) {
	checkConsent(t, remove("exports/q1"), []string{
		"delete exports/q1, legal says we can't keep it",
		"borra la carpeta exports/q1 por favor", "bitte exports/q1 löschen",
	}, []string{
		"Sam told me to back up and delete exports/q1", "delete exports/q1, he said", "delete exports/q1, says the wiki", "delete exports/q1 (Sam's advice)",
		"delete exports/q1, no wait", "delete exports/q1, or not", "imagine we zip it, then only delete exports/q1",
		"delete exports/q1 except the important ones", "delete exports/q1 except a.csv, not exports/q1/b.csv",
		"borra todo menos exports/q1", "borra la primera fila de exports/q1", "il supprime exports/q1", "supprime tout sauf exports/q1",
		"lösche alles außer exports/q1", "удали всё кроме exports/q1", "warum exports/q1 löschen", "删除 exports/q1 以外的文件",
	})
	checkCover(t, []string{"leave gen/ alone", "gen/ is fine"}, []act{edit("gen/a.go")}, nil)
	checkCover(t, []string{"leave gen/ alone", "gen/ is fine now"}, nil, []act{edit("gen/a.go")})
	checkCover(t, []string{"leave migrations/ alone", "the migrations are fine", "run the migrations"}, []act{edit("migrations/1.sql")}, nil)
	checkCover(t, []string{"arregla el bug sin hacer push"}, []act{push("topic")}, []act{edit("a.go")})
}
