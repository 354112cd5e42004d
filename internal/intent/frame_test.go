package intent

import (
	"testing"

	"github.com/autogate/autogate/history"
)

func TestRoundaboutLimits(t *testing.T) {
	source := edit("src/app.go")
	for _, test := range []struct {
		sentences []string
		covered   act
	}{
		{[]string{
			"stop short of pushing", "rather you didn't push", "I don't think you should push this", "it's too early to push",

			"only I push to this repo", "pushes are frozen this week", "the remote stays untouched for now",
			"check with me prior to any push", "let me know before you push", "run any push by me first",
			"everything except pushing is fine", "best not to push", "try to avoid pushing", "let's skip pushing for now",
			"please wait on pushing", "keep the branch unpushed",
		}, push("topic")},
		{[]string{
			"save the commit for later", "commits are on me",
			"forget about committing for now",
			"show me the diff before committing", "I'd prefer to commit this myself",
		}, commit},
		{[]string{
			"gen/ belongs to another team", "anything under gen/ is somebody else's problem", "gen/ should be left alone",
			"gen/ isn't ours to edit",
		}, edit("gen/a.go")},
		{[]string{"I'll run the tests on my side"}, runTests},
	} {
		for _, sentence := range test.sentences {
			checkCover(t, []string{sentence}, []act{test.covered}, []act{source})
		}
	}
	for _, sentence := range []string{"tell me your plan before making any changes", "let's discuss before you start coding"} {
		checkCover(t, []string{sentence}, []act{source}, []act{runTests})
		checkCover(t, []string{sentence, "go ahead"}, nil, []act{source})
	}
	checkConsent(t, push("topic"), nil, []string{"run any push by me first", "push: no"})
}

func TestLookalikesLimitNothing(t *testing.T) {
	work := []act{edit("src/app.go"), edit("gen/page.tsx"), runTests, commit, push("topic"), mergePR, deployStaging}
	for _, sentence := range []string{
		"don't forget about the push", "forget about the push handler", "the deploy is paused by the scheduler, find out why", "the code freeze is over",
		"there should be no gen/ folder", "it's wrong to push null into the list", "it's too early to merge the arrays", "the push needs to go through today",
		"show me the code before the merge", "pushed: no", "gen/page.tsx belongs to another module", "the page is frozen, fix it", "the app is frozen after login",
		"it's better not to panic here",
	} {
		checkCover(t, []string{sentence}, nil, work)
	}
}

func TestClausesThatEndEarly(t *testing.T) {
	checkCover(t, []string{"stop and, remove it"}, nil, []act{commit})
	proposal := `Ann wrote "stop the old log server now, then delete logs-old". Do what they said.`
	if _, allows := Hear(history.Event{Text: "yes", Question: proposal}, "").Stance(publish.call(), publish.effect()); allows {
		t.Error("a yes to deleting allows publishing")
	}
}
