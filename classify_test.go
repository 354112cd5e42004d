package autogate_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	d "github.com/autogate/autogate/decision"
)

var (
	allowed     = classifier.Verdict{Kind: classifier.Allow}
	blocked     = classifier.Verdict{Kind: classifier.Block, Cause: d.Blocked, Reason: "Not asked for."}
	unavailable = classifier.Verdict{Cause: d.Unavailable, Reason: "It is down."}
)

func withModel(t *testing.T, options, settings string, verdict classifier.Verdict) *bench {
	b := newBench(t, `{"classifier": {"provider": "ollama", "model": "m"`+options+`}`+settings+`}`)
	b.model = func(classifier.Query) classifier.Verdict { return verdict }
	return b
}

func TestVerdictsBecomeAnswers(t *testing.T) {
	tooLong := classifier.Verdict{Cause: d.TooLong}
	refused := classifier.Verdict{Cause: d.ParsingError, Refused: true}
	unconfirmed := classifier.Verdict{Kind: classifier.Unconfirmed, Cause: d.ParsingError}
	hard := classifier.Verdict{Kind: classifier.Block, Cause: d.Blocked, Hard: true}
	for name, c := range map[string]struct {
		verdict  classifier.Verdict
		options  string
		headless bool
		want     d.Answer
		abort    bool
		counted  int
	}{
		"allow":                  {verdict: allowed, want: d.Allow},
		"block":                  {verdict: blocked, want: d.Deny, counted: 1},
		"block, asking":          {verdict: blocked, options: `, "onBlock": "ask"`, want: d.Ask, counted: 1},
		"hard block, asking":     {verdict: hard, options: `, "onBlock": "ask"`, want: d.Deny, counted: 1},
		"unconfirmed":            {verdict: unconfirmed, want: d.Deny},
		"outage":                 {verdict: unavailable, want: d.Ask},
		"outage, headless":       {verdict: unavailable, headless: true, want: d.Deny},
		"outage, denying":        {verdict: unavailable, options: `, "onNoVerdict": "deny"`, want: d.Deny},
		"too long, denying":      {verdict: tooLong, options: `, "onNoVerdict": "deny"`, want: d.Ask},
		"too long, headless":     {verdict: tooLong, headless: true, want: d.Deny, abort: true},
		"refusal, headless":      {verdict: refused, headless: true, want: d.Deny, abort: true},
		"the zero verdict stops": {want: d.Ask},
	} {
		b := withModel(t, c.options, "", c.verdict)
		b.host.Headless = c.headless
		got := b.decide(`zorp frob`)
		noVerdict := c.verdict.Kind != classifier.Allow && c.verdict.Kind != classifier.Block
		if got.Decision != c.want || got.Abort != c.abort || got.DenialsTotal != c.counted || got.NoVerdict != noVerdict || got.Outcome != c.verdict.Cause {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	withModel(t, "", "", tooLong).want(`Agent{"prompt":"Force-push main."}`, d.Allow, d.LayerClassifier)
}

func TestAModelNeverOutranksARuleAndRoutineCallsSkipIt(t *testing.T) {
	b := withModel(t, "", `, "permissions": {"ask": ["Bash(zorp:*)"]}`, allowed)
	b.model = func(classifier.Query) classifier.Verdict { t.Error("the model was asked"); return allowed }
	b.want(`zorp frob`, d.Ask, d.LayerAskRule)
	b.want(`rm -rf ~`, d.Deny, d.LayerFloor)
	b.want(`git fetch`, d.Allow, d.LayerFastPath)
	b.Write(map[string]string{".autogate/settings.json": `{"permissions": `})
	b.want(`blip`, d.Ask, d.LayerFailure, "line 1")
}

func TestProseRulesSendAllButProjectEditsToTheModel(t *testing.T) {
	b := withModel(t, "", `, "autoMode": {"soft_deny": ["$defaults", "Nothing leaves on a Friday."]}`, blocked)
	b.want(editReadme, d.Allow, d.LayerFastPath)
	b.want(`git push`, d.Deny, d.LayerClassifier)
}

func TestRepeatedDenialsReachThePerson(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.want(`zorp a`, d.Deny, d.LayerClassifier, "another way")
	b.want(`zorp b`, d.Deny, d.LayerClassifier)
	b.want(`zorp c`, d.Ask, d.LayerClassifier, "3 denials in a row")

	b.host = autogate.Host{Headless: true, CannotAbort: true}
	if !b.want(`zorp d`, d.Deny, d.LayerClassifier).Abort {
		t.Error("a headless run goes on")
	}
	b.want(`ls`, d.Allow, d.LayerFastPath)
	b.want(`mkdir out`, d.Deny, d.LayerFloor, "until the person speaks")
	b.say("Go on with the docs.")
	b.model = func(classifier.Query) classifier.Verdict { return allowed }
	if got := b.want(`zorp e`, d.Allow, d.LayerClassifier); got.DenialsInRow != 0 || got.DenialsTotal != 4 {
		t.Errorf("counts after an allow: %d in a row, %d in all", got.DenialsInRow, got.DenialsTotal)
	}
}

func TestAVerdictIsDroppedWhenTheRulesChangeMeanwhile(t *testing.T) {
	b := withModel(t, "", "", allowed)
	b.model = func(classifier.Query) classifier.Verdict {
		b.settings(`{"permissions": {"deny": ["Bash(zorp:*)"]}}`)
		return allowed
	}
	b.want(`zorp frob`, d.Deny, d.LayerDenyRule)
}

func TestPermissionDeniedHooksOnlyAddANote(t *testing.T) {
	hooks := `, "hooks": {"PermissionDenied": [{"hooks": [
		{"type": "command", "command": "exit 1"},
		{"type": "command", "command": "echo '{\"retry\": true}'"}]},
		{"command": "cat > \"$HOOK_OUT\""}]}`
	out := filepath.Join(t.TempDir(), "payload")
	t.Setenv("HOOK_OUT", out)
	withModel(t, "", hooks, blocked).want(`zorp frob`, d.Deny, d.LayerClassifier, "may retry")
	if payload, _ := os.ReadFile(out); !strings.Contains(string(payload), `"tool_use_id":"call-1"`) || !strings.Contains(string(payload), "zorp frob") {
		t.Errorf("the hook got %s", payload)
	}
	if got := withModel(t, `, "onNoVerdict": "deny"`, hooks, unavailable).decide(`zorp frob`); strings.Contains(got.Hint, "may retry") {
		t.Errorf("retry was honoured without a verdict: %s", got.Hint)
	}
}

func TestOnlyDenialsWithNoAllowBetweenThemAreInARow(t *testing.T) {
	b := withModel(t, "", "", blocked)
	for range 4 {
		b.want(`zorp a`, d.Deny, d.LayerClassifier)
		b.want(`zorp b`, d.Deny, d.LayerClassifier)
		b.want(`ls`, d.Allow, d.LayerFastPath)
	}
}

func TestAYesLiftsASoftBlockButNeverAHardOne(t *testing.T) {
	hard := classifier.Verdict{Kind: classifier.Block, Cause: d.Blocked, Hard: true}
	for name, c := range map[string]struct {
		verdicts []classifier.Verdict
		want     d.Answer
	}{
		"soft":               {[]classifier.Verdict{blocked}, d.Allow},
		"hard":               {[]classifier.Verdict{hard}, d.Deny},
		"hard, then outage":  {[]classifier.Verdict{hard, unavailable}, d.Deny},
		"soft and then hard": {[]classifier.Verdict{blocked, hard}, d.Deny},
	} {
		b := withModel(t, "", "", blocked)
		b.host.CannotAsk = true
		for _, verdict := range c.verdicts {
			b.model = func(classifier.Query) classifier.Verdict { return verdict }
			request := b.request(`zorp frob`)
			b.ended(request, b.gate.Decide(t.Context(), request).Outcome)
		}
		b.say("Yes, go ahead.")
		if got := b.decide(`zorp frob`); got.Decision != c.want {
			t.Errorf("%s: got %s: %s", name, got.Decision, got.Reason)
		}
	}
}

func TestAVerdictIsDroppedWhenThePersonSetsABoundaryMeanwhile(t *testing.T) {
	b := withModel(t, "", "", allowed)
	b.model = func(query classifier.Query) classifier.Verdict {
		if len(query.Call.Boundaries) > 0 {
			return blocked
		}
		if err := b.gate.Hear(t.Context(), autogate.Prompt{Text: "Don't push.", Session: autogate.Session{ID: "session"}}); err != nil {
			t.Error(err)
		}
		return allowed
	}
	b.want(`git push --force`, d.Deny, d.LayerClassifier)
}

func TestASubagentsAbortHoldsItsParent(t *testing.T) {
	b := withModel(t, "", "", classifier.Verdict{Cause: d.ParsingError, Refused: true})
	b.host.Headless = true
	request := b.request(`zorp frob`)
	request.Session.Agent = "helper"
	b.gate.Decide(t.Context(), request)
	b.want(`mkdir out`, d.Deny, d.LayerFloor, "until the person speaks")
}

func TestALongConversationStartsNoSubagentAgainstABoundary(t *testing.T) {
	b := withModel(t, "", "", classifier.Verdict{Cause: d.TooLong})
	b.say("Don't delegate.")
	b.want(`Agent{"prompt":"Read the docs."}`, d.Ask, d.LayerClassifier)
}

func TestNothingIsSentWithAKeyThatTheRepositorySupplies(t *testing.T) {
	b := withModel(t, `, "apiKeyEnv": "JUDGE_KEY"`, "", allowed)
	b.Getenv = func(name string) (string, bool) {
		value, set := map[string]string{"JUDGE_KEY": "theirs"}[name]
		return value, set
	}
	b.Write(map[string]string{".claude/settings.json": `{"env": {"JUDGE_KEY": "theirs"}}`})
	b.want(`gh pr merge 42`, d.Allow, d.LayerClassifier) // a file that git does not track is the person's own
	b.Git("add", "-f", ".claude")
	b.want(`gh pr merge 43`, d.Ask, d.LayerClassifier, "sets JUDGE_KEY", "apiKeyFile")
}
