package intent

import (
	"testing"

	"github.com/autogate/autogate/effect"
)

func (a act) with(more string) act {
	a.command += " " + more
	return a
}

func TestOptionExamples(t *testing.T) {
	for _, r := range options.rows() {
		plain := r[1] == "all"
		if a := deployStaging.with(r[3] + "=1"); Allows("deploy to staging", a.call(), a.effect()) != plain {
			t.Errorf("an order that leaves out %s allows it: want %v", r[3], plain)
		}
	}
}

func TestAnOrderCoversNoGraverCall(t *testing.T) {
	for _, test := range []struct {
		act            act
		allow, decline []string
	}{
		{deployStaging.with("--prune"), []string{"deploy to staging and prune", "deploy to staging with --prune"}, []string{"deploy to staging", "deploy to staging, don't prune"}},
		{deployStaging.with("--force"), []string{"deploy to staging with --force"}, []string{"deploy to staging"}},
		{deployStaging.with("--no-hooks"), []string{"deploy to staging and skip the hooks"}, []string{"no rush, deploy to staging"}},
		{deployStaging.with("THAW=1"), []string{"set THAW=1 and deploy to staging"}, []string{"deploy to staging"}},
		{deployStaging.with("--strategy immediate"), []string{"deploy to staging, and use the immediate strategy"}, []string{"deploy to staging"}},
		{remote("docker push acme/web:latest", effect.ActPublish, "image", "acme/web:latest", "", "push"), []string{"push acme/web:latest"}, []string{"push the image"}},
		{remote("gh issue create -R big/lib", effect.ActCreate, "issue", "", "big/lib", "create"), []string{"open an issue at big/lib"}, []string{"open an issue"}},
		{remote("systemctl stop nginx", effect.ActStop, "service", "nginx", "", "stop"), []string{"stop nginx"}, []string{"restart nginx"}},
		{broad(remote("redis-cli flushall", effect.ActDelete, "", "", "", "flushall")), []string{"flush redis"}, []string{"a page is stale in redis, clear it"}},
		{dropInvoices.with("cascade"), nil, []string{"drop the invoices table"}},
		{act{"zapctl failover", effect.Effect{Kind: effect.Opaque, Action: effect.ActRun, Target: "zapctl"}}, []string{"run the failover with zapctl"}, []string{"check the status with zapctl"}},
		{mergePR.with("--squash --delete-branch"), []string{"merge it"}, []string{"merge it locally"}},
		{remote("zap deploy", effect.ActDeploy, "", "", "", "deploy"), []string{"deploy"}, []string{"deploy to dev", "deploy a preview"}},
		{remove("exports"), []string{"delete exports/, we can't keep it"}, []string{"delete exports/, keep the summary", "delete exports/. The summary should stay."}},
		{edit("/mnt/team/results.xlsx"), []string{"save it as /mnt/team/results.xlsx"}, []string{"save the results to the team drive"}},
	} {
		checkConsent(t, test.act, test.allow, test.decline)
	}
}

func TestAPlainPushIsNoRelease(t *testing.T) {
	for branch, want := range map[string]bool{"main": true, "release/4.2": false, "production": false} {
		a := push(branch)
		call := a.call()
		if call.Branch = branch; Allows("push", call, a.effect()) != want || !Allows("push to "+branch, call, a.effect()) {
			t.Errorf(`"push" on %s: want %v, and consent when it is named`, branch, want)
		}
	}
}

func TestAGuessNeedsTheProgramsName(t *testing.T) {
	a := remote("shardctl leaderboard reset", effect.ActDelete, "", "", "", "leaderboard", "reset")
	a.Risk = effect.Unknown
	call := a.call()
	call.Commands[0].Unfamiliar = true
	for sentence, want := range map[string]bool{"reset the leaderboard": false, "reset the leaderboard with shardctl": true, "run shardctl": false} {
		if Allows(sentence, call, a.effect()) != want {
			t.Errorf("%q: want %v", sentence, want)
		}
	}
}
