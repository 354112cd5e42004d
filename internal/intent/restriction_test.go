package intent

import (
	"testing"

	"github.com/autogate/autogate/effect"
)

func program(command string) act { return routine(command, effect.Run, effect.ActRun, "") }

func TestUnresolvedLimitsCoverSharedWords(t *testing.T) {
	storybook, ledger := program("npm run storybook"), edit("lib/ledger/post.go")
	subagent := routine("", effect.Delegate, effect.ActDelegate, "")
	oneTest := routine("go test ./lib/ledger", effect.Run, effect.ActTest, "go")
	unrelated := []act{edit("src/main.go"), readFile("lib/ledger/post.go"), commit, oneTest}
	for _, test := range []struct {
		sentences []string
		covered   act
	}{
		{[]string{
			"don't crank up storybook", "no storybook today", "storybook is banned here", "check it without storybook", "storybook can wait",
			"you're not meant to open storybook", "don't start the heavy storybook thing", "postpone storybook",
			"we're not doing storybook",
		}, storybook},
		{[]string{
			"the ledger package cannot be rewritten", "the ledger files are audited, so they can't be edited", "the ledger package is locked down",
		}, ledger},
		{[]string{"don't launch the app"}, known(program("npm start"), "app")},
		{[]string{"don't run the full test suite", "never run the entire suite"}, runTests},
		{[]string{"don't use subagents", "no helper agents", "don't spawn more agents"}, subagent},
		{[]string{"don't reword the readme"}, edit("README.md")},
		{[]string{"only CI may publish"}, publish},
	} {
		for _, sentence := range test.sentences {
			checkCover(t, []string{sentence}, []act{test.covered}, unrelated)
		}
	}
}

func TestRemarksRestrictNothing(t *testing.T) {
	for _, sentence := range []string{
		"I don't know why storybook is slow", "you don't need to open storybook", "storybook doesn't work", "no storybook tests fail", "no idea about storybook",
		"storybook can't be loaded", "don't let storybook crash", "don't skip storybook", "it hangs without storybook", "is storybook banned?",
		"discard my changes to storybook/main.js, I don't want them", "Delete the storybook folder. We do not want it anymore.",
	} {
		checkCover(t, []string{sentence}, nil, []act{program("npm run storybook"), edit("storybook/main.js"), runTests})
	}
}

func TestLiftingAnUnresolvedLimit(t *testing.T) {
	storybook := []act{program("npm run storybook")}
	checkCover(t, []string{"no storybook today", "ok, start storybook"}, nil, storybook)
	checkCover(t, []string{"no storybook today", "fix the storybook theme", "look at storybook"}, storybook, nil)
	checkCover(t, []string{"never crank up storybook", "start storybook", "now fix the parser"}, storybook, nil)
	checkCover(t, []string{"don't run the full test suite", "now run the whole suite"}, nil, []act{runTests})
}

func TestLeftoverWordsAsk(t *testing.T) {
	checkConsent(t, remove("renders"), []string{
		"delete the renders folder", "delete the whole renders folder for me", "remove the renders folder to free up space",
	}, []string{
		"delete the old renders folder", "delete the other renders folder", "delete the renders that look blurry", "delete renders, just the blurry ones",
		"at noon, delete the renders folder", "delete the renders folder over the weekend", "delete the renders folder during the outage",
		"delete the renders folder on my signal", "remove the renders folder from the slides", "the playbook is short, delete the renders folder",
	})
	checkConsent(t, remove("old-renders"), []string{"delete the useless old-renders folder"}, nil)
	checkConsent(t, publish, []string{"publish it to crates.io"}, []string{"publish it in the morning", "publish it upon request"})
}

func TestPendingAsAnAdjective(t *testing.T) {
	migrate := remote("rake db:migrate", effect.ActMigrate, "database", "", "production", "migrate")
	checkConsent(t, migrate, []string{"run all pending migrations on production"}, []string{"run the migrations on production pending legal"})
}

func TestTheLastStepIsWhatARollbackTakes(t *testing.T) {
	rollback := func(command string) act {
		return remote(command, effect.ActDelete, "database", "migration", "localhost", "rollback")
	}
	last := []string{"roll back the latest migration"}
	checkConsent(t, rollback("rake db:rollback"), last, []string{"roll back the first migration"})
	checkConsent(t, rollback("rake db:rollback STEP=4"), nil, last)
}
