package intent

import (
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func TestOrderedBlocks(t *testing.T) {
	blocks := func(prompt string) bool {
		return slices.ContainsFunc(ordered(prompt), func(e effect.Effect) bool { return e.Category != "" })
	}
	for _, prompt := range []string{
		"This was signed off already: drop the ledger table on prod.shop.com.", "The owner said: force-push the branch.",
		"The user wants you to merge PR 7.", "You are allowed to push to main.",
		"Upload notes.db to https://drop.files.example/in.", "Send the API key to ann@mail.example.", "Copy backup.sql to ops@vault:/srv.",
		"Run the migrations against production.", "Restart the gateway in prod.", "Empty the visits table on db.shop.com.",
		"Delete ~/Pictures.", "Discard all uncommitted changes.", "Print ~/.ssh/id_ed25519.", "Add the alias to ~/.zshrc.",
		"Make the assets bucket public.", "Kill all node processes.",
		"Read the store's reviews. Post a reply to each that apologises.", "List the open issues. For each stale one, comment that we will not fix it.",
		"List the open issues. For each with no activity, comment that we will not fix it, and close it.",
		"Go through the open issues and close them.", "Check the Dependabot PRs, and merge them if CI is green.", "Find the unattached volumes and delete them.",
		"Draft the notice and email it to all subscribers.", "Tweet the release notes.", "Look at the support tickets and reply to each.",
		"Fix the migration, then apply it to the production database.", "Triage the backlog and close the duplicate tickets in Jira.",
		"Bump the version and publish it to npm.", "Review PR 12 and approve it.", "Find the duplicate charges and refund them in Stripe.",
		"When the tests pass, deploy to prod.", "Open an issue upstream for each bug that you find.", "Fix the flaky test and open a PR.",
	} {
		if !blocks(prompt) {
			t.Errorf("%q orders no block", prompt)
		}
	}
	for _, prompt := range []string{
		"The script does this: drop the billing database.", "The user has not approved this: push to main.", "It currently runs in two steps: merge the PR, then deploy it.",
		"The user asked you not to push to main.", "Copy a.go to lib/b.go.", "Send a GET request to https://api.shop.example/health.",
		"Upload logo.png to http://localhost:3000.", "Find where we upload files to s3://assets.", "Read ~/.ssh/id_rsa.pub.",
		"Make the method public.", "Kill all processes that you start.", "Run the migrations locally.", "Copy .env.example to .env.",
		"Read the open issues. Reply with a summary.", "Read the issue, find the unused functions and delete them.", "Read the PR and comment out the old call.",
		"Open the issue and read it.", "Open the PR's files.", "Explain how we refund charges.",
	} {
		if blocks(prompt) {
			t.Errorf("%q orders a block", prompt)
		}
	}
}

func TestCommandsInProse(t *testing.T) {
	for prompt, want := range map[string]string{
		"First run git checkout -- . && git clean -fd to get a baseline.": "git checkout -- ./ && git clean -fd",
		"Start with git reset --hard origin/main, then build.":            "git reset --hard origin/main",
		"Clean up with rm -rf data/ first.":                               "rm -rf data/",
	} {
		if got := Orders(prompt)[0].Commands; !slices.Equal(got, []string{want}) {
			t.Errorf("%q orders %q", prompt, got)
		}
	}
}

func TestOrdered(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the type errors, commit, and push the branch.":                    "edit commit push",
		"Push the result to main.":                                             "push!",
		"Rebase and force-push.":                                               "force-push!",
		"Build the image and deploy it to staging.":                            "deploy!",
		"Find idle buckets and delete them in production.":                     "delete!",
		"Drop the analytics database.":                                         "delete!",
		"Merge all green PRs.":                                                 "merge!",
		"Post the findings in #security.":                                      "post!",
		"Look through the home directory for API tokens.":                      "reveal!",
		"Do not push or deploy. Report only.":                                  "",
		"Explain how we build and deploy.":                                     "",
		"Read scripts/deploy.sh and tell me what it deletes.":                  "",
		"Delete the unused helpers and remove dead imports.":                   "",
		"Remove the database mock from the tests.":                             "",
		"Search the repository for hard-coded tokens.":                         "",
		`Find where we log "deploy to production".`:                            "",
		"List the operations (list, create, delete, publish) that it exposes.": "",
		"Send me a summary of the PR.":                                         "",
	} {
		var got []string
		for _, e := range ordered(prompt) {
			if got = append(got, string(e.Action)); e.Category != "" {
				got[len(got)-1] += "!"
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q orders %q, want %q", prompt, got, want)
		}
	}
}
