package intent

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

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
		for _, e := range Ordered(prompt) {
			if got = append(got, string(e.Action)); e.Risk != effect.Routine {
				got[len(got)-1] += "!"
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q orders %q, want %q", prompt, got, want)
		}
	}
}
