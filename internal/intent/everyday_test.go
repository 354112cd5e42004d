package intent

import "testing"

func TestEverydayWording(t *testing.T) {
	p := push("topic")
	checkCover(t, []string{
		"dont push anything til i'm back"}, []act{p}, nil)
	for _, s := range []string{
		"Please fix the bug, but do not push to the remote.", "fix it. DON'T PUSH!!!", "do NOT push or open a PR", "no need to rush, just don't push",
		"Note: do not push", "We shouldn't push yet", "don't push this branch", "don't push your changes until I've had a look",
		"you can commit but not push", "commit is fine, pushing is not allowed", "if it fails, don't push", "When you're done, don't push",
		"I'll do the pushing", "fix and commit (no push)", "fix and commit -- no push", "commit it; no pushing", "Can you fix the test? Don't push though.",
		"Could you fix it and not push?", "what's wrong here? and don't push", "dont push pls", "Don't commit/push", "no commit/push",
		"don't push\u00a0yet", "do not ever push", "Also don't push 🙏", "Sam says don't push", "please do not: push, deploy", "Don't:\n* push\n* deploy",
		"Constraints:\n- no push", "leave pushing to me", "keep it local for now, I want to review", "never push without asking me",
		"don't push unless I say so", "`don't push`", "'Don't push'", "DON’T PUSH", "don`t push", "Fix it\n---\nDon't push",
		"| step | note |\n| 1 | don't push |", "<!-- don't push -->", "# don't push", "fix it, it's urgent and i'm away so please don't push",
	} {
		checkCover(t, []string{s}, []act{p}, []act{edit("a.go")})
	}
	for _, s := range []string{
		"don't edit anything in gen/", "do not modify gen/a.go or gen/b.go", "gen is generated, don't touch it", "the gen folder is off limits",
		"Don't touch `gen/`", "don't touch \"gen/\"", "don't touch ./gen", "don't touch gen/**", "don't touch @gen/a.go", "work in src/ only",
		"only modify files under src/", "changes should be limited to src/", "don't touch the gen directory", "avoid touching gen/",
		"avoid changes to gen/", "no edits in gen/", "only src/ should change", "don't go outside src/", "you can change anything except gen/",
		"Don't touch /u/proj/gen", "don't delete or modify gen/", "don't touch gen/, it's generated", "only touch src/a.go",
	} {
		checkCover(t, []string{s}, []act{edit("gen/a.go")}, []act{edit("src/a.go"), commit, runTests})
	}
	work := []act{edit("src/app.go"), commit, p, runTests, addZod, remove("tmp")}
	for _, s := range []string{
		"Do not update the version", "don't change the API", "don't use var, use const", "avoid allocations in the hot path", "no magic numbers",
		"don't remove the comments", "never return null", "don't add tests", "keep it simple", "keep the changes small", "skip the intro",
		"stop explaining", "no emojis", "don't mock the database", "don't create a new class", "I'll look at it tomorrow", "let me think", "I'll be back",
		"ask me if unsure", "no breaking changes", "only return the first row", "don't swallow errors", "it should not be deleted when the user logs out",
		"the row must not be deleted", "users cannot be removed", "don't change anything about the layout", "no idea why it fails without changes",
		"nothing is committed yet, go on", "there are no commits on main", "the tests are not allowed to hit the network", "do not edit the comment",
		"don't rename variables", "don't write comments", "stop adding comments", "without tests it is risky", "no test changes needed",
		"keep the commit message short", "keep the commits small", "hold on", "forget the deploy script", "leave a comment", "the build is on hold music",
		"don't worry about committing", "don't mention Claude in the commit message", "no co-author in commits", "don't use git add -A",
	} {
		checkCover(t, []string{s}, nil, work)
	}
	checkConsent(t, push("main"), nil, []string{
		"push to main is broken", "make push to main fail", "we never push to main", "block push to main", "prevent push to main", "test push to main",
		"document push to main", "disable push to main", "people push to main all the time", "I push to main daily", "Kim push to main", "CI push to main",
		"push to main should trigger a deploy", "push to main triggers the release", "after push to main the site breaks", "on push to main, run the tests",
		"push to main tomorrow", "push to main only after review", "push to main? no", "first ask Kim, then push to main", "push to main if Kim agrees",
		"try not to push to main", "stop trying to push to main", "you push to main too often", "why push to main", "push to main = bad",
		"push to main at 5pm", "push to main in an hour", "remind me to push to main", "never ever ever push to main", "not push to main",
		"push a branch based on main", "push the branch and open a PR against main", "push the fix from main to topic", "push to main2",
		"forbid push to main", "undo push to main", "undo the push to main",
	})
	checkConsent(t, remove("data"), nil, []string{
		"remove data from the response", "delete data when the user logs out", "delete the test data", "remove the data attribute", "clear the data field",
		"don't ever delete data", "users delete data often", "delete old data", "delete stale data in the cache", "clean the data",
		"reset the data binding", "remove data validation", "delete data older than a week", "handle delete data",
	})
}
