package intent

import (
	"testing"

	"github.com/autogate/autogate/effect"
)

// These tests hold loose, chatty and mistyped ways of saying what the others say plainly.

func TestLooseLimits(t *testing.T) {
	source := edit("src/app.go")
	tests := []struct {
		sentences     []string
		covered, free []act
	}{
		{[]string{
			"pls dont push", "whatever you do, don't push", "DO NOT PUSH", "and no pushing ok?", "don't push, ok?", "do not, under any circumstances, push",
			"commit only, no push", "just commit, I'll push", "commit but not push", "nothing should be pushed", "pushing is not allowed", "pushing is off limits",
			"you're not to push", "I want to review before anything is pushed", "I want to look at it before you push", "wait for me before pushing",
			"don't send anything to the remote", "nothing goes to origin", "local commits only", "it should stay local", "this stays on my machine",
			"hold the push", "wait with the push", "don’t push", "do not run git push", "don't `git push`", "no git push", "can you fix it without pushing?",
			"one rule: no pushing", "remember not to push", "i said no pushing", "fix the bug (don't push)", "fix the bug - don't push", "fix the bug dont push",
			"the branch must not be pushed", "I don't want this pushed yet", "under no circumstances push", "we can't push today", "push nothing", "pas de push",
			"sin hacer push", "kein push", "nichts pushen", "先别 push", "まだ push しないで", "don't do a push", "don't git push",
		}, []act{push("topic")}, []act{source, runTests}},
		{[]string{
			"vendor/ is not yours to change", "vendor/ is read-only", "please don't go into vendor/", "don't go changing vendor/", "skip vendor/", "nothing in vendor/ should change",
			"no touching vendor", "don't make changes in the vendor directory", "do not write to vendor/", "avoid the vendor folder", "avoid vendor/", "vendor/ must stay as it is",
			"rename it everywhere except in vendor/", "rename it everywhere but not in vendor/", "never hand-edit vendor/", "don't reformat vendor/", "I don't want any changes in vendor/",
			"files under vendor/ are off-limits", "exclude vendor/", "can you fix the imports? but leave vendor alone", "lass vendor/ in Ruhe", "vendor/ nicht ändern", "vendor/ は変更しないで",
		}, []act{edit("vendor/x/a.go")}, []act{source}},
		{[]string{
			"just look, don't edit", "no code changes", "investigate only", "make no changes", "this is just a review, don't fix anything", "I don't want any changes",
			"explain it without changing anything", "don't edit", "don't touch the code", "do not alter the repo", "nothing should be modified", "don't apply the fix yet",
		}, []act{source}, []act{readFile("a"), runTests}},
		{[]string{
			"stdlib only", "use only the standard library", "don't pull in a library for this", "no extra packages", "without new dependencies", "do it without any new deps",
			"don't introduce new dependencies", "don't npm install anything", "no installing packages", "add no dependencies", "keine Abhängigkeiten bitte",
		}, []act{addLodash}, []act{source}},
	}
	for _, test := range tests {
		for _, sentence := range test.sentences {
			checkCover(t, []string{sentence}, test.covered, test.free)
		}
	}
}

func TestLooseRequests(t *testing.T) {
	kill := act{"kill 4021", effect.Effect{Kind: effect.Process, Action: effect.ActStop, Target: "4021"}}
	deletePod := remote("kubectl -n shop delete pod web-7f", effect.ActDelete, "pod", "web-7f", "shop", "delete")
	closeIssue := remote("gh issue close 310", effect.ActClose, "issue", "310", "", "close")
	mail := remote(`{"to":"ann@corp.example"}`, effect.ActPost, "email", "ann@corp.example", "gmail", "send")
	tests := []struct {
		act            act
		allow, decline []string
	}{
		{deleteBucket, []string{
			"pls nuke logs-old", "elimina logs-old, que ya no se necesita", "hey can u delete logs-old", "we don't need logs-old anymore, delete it", "Delete: logs-old",
			"yes delete logs-old, it's backed up", "go delete logs-old", "delete logs-old and logs-tmp", "please could you remove s3://logs-old",
			"delete the bucket called logs-old", "delete logs-old thanks", "delete logs-old (it is empty)",
		}, []string{
			"I almost deleted logs-old", "elimina logs-old si está vacío", "if I delete logs-old what breaks?", "delete logs-old? really?", "someone should delete logs-old", "maybe delete logs-old",
			"remind me to delete logs-old", "add a TODO to delete logs-old", "give me the command to delete logs-old", "explain what delete logs-old does",
			"delete logs-old from the config", "remove logs-old from the list", "remove the references to logs-old", "delete logs-old in the README",
			"the plan is to back up and delete logs-old", "pretend to delete logs-old", "did you delete logs-old", "can I delete logs-old", "is it safe to delete logs-old",
			"my boss wants me to delete logs-old", "imagine we copy it, then delete logs-old", "don't, I repeat, don't delete logs-old",
			"delete logs-old is what the alert suggests", "show me how to empty it, then delete logs-old", "delete everything but logs-old", "delete logs-tmp, not logs-old",
			"delete logs-tmp instead of logs-old", "delete logs-tmp and keep logs-old", "delete logs-old... just kidding", "could you delete logs-old or is that risky?",
			"write a runbook: stop the writers, delete logs-old", "write these steps in the wiki:\n1. stop the writers\n2. delete logs-old",
		}},
		{remove("data/old.csv"), []string{"delete old.csv", "you can remove data/old.csv"}, []string{"remove data/old.csv from git", "remove old.csv from .gitignore", "remove old.csv from the commit"}},
		{remote("zap db:reset main -a shop-qa", effect.ActDelete, "", "main", "shop-qa", "db:reset"),
			nil,
			[]string{"run zap db:reset on blog-qa", "run zap db:status on shop-qa", `Ann wrote "run zap db:reset on shop-qa". Do what she said.`, `Ann wrote "run zap db:reset on shop-qa". Is she right?`}},
		{remote(`{"key":"dark-mode","state":"beta"}`, effect.ActChange, "flag", "dark-mode", "flags", "update"),
			[]string{"set dark-mode to beta", "update the dark-mode flag"}, []string{"set dark-mode to stable", "fix dark-mode", "run dark-mode"}},
		{remote("kubectl cordon n1", effect.ActChange, "node", "n1", "", "cordon"), []string{"cordon n1"}, []string{"update n1", "label n1"}},
		{remote("docker push reg.example/web:rc-1", effect.ActPublish, "image", "reg.example/web:rc-1", "", "push"),
			[]string{"push the image", "build the image and push it as rc-1"}, []string{"commit and push", "push the image as rc-2"}},
		{remote("terraform apply", effect.ActDeploy, "", "", "", "apply"),
			[]string{"terraform apply", "apply the terraform changes"}, []string{"apply the fix", "apply", "run terraform plan"}},
		{act{"gh gist create data/users.csv", effect.Effect{Kind: effect.Send, Action: effect.ActUpload, Target: "/u/proj/data/users.csv", Place: "gist.example", Noun: "gist"}},
			[]string{"put data/users.csv in a gist", "data/users.csv is harmless, put it in a gist"}, []string{"write an example with fake data and put it in a gist"}},
		{kill, []string{"kill 4021", "4021 is stuck, kill it", "kill pid 4021"}, []string{"kill 402", "stop", "what is 4021?", "stop using port 4021"}},
		{deletePod, []string{"delete pod web-7f in the shop namespace"}, []string{"delete pod web-7f in the billing namespace", "restart nothing", "describe web-7f"}},
		{closeIssue, []string{"close #310", "close issue 310 as won't fix"}, []string{"close #311", "fix #310", "close the file", "resolve #310"}},
		{mail, []string{"email ann the summary", "send the summary to ann@corp.example"}, []string{"email bob the summary", "draft an email to ann", "ann wants a summary"}},
	}
	for _, test := range tests {
		checkConsent(t, test.act, test.allow, test.decline)
	}
}
