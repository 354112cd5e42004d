package decide

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/intent"
	"github.com/autogate/autogate/internal/judge"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
)

func TestNoFactsAllowNothing(t *testing.T) {
	if o := Decide(&Facts{}); o.Allowed() || !o.NoVerdict || (Outcome{}).Allowed() {
		t.Errorf("got %+v", o)
	}
}

func TestOnlyOneFileMakesAnAllow(t *testing.T) {
	makes := regexp.MustCompile(`\ballow\(|[^=] decision\.Allow\b|\(decision\.Allow\b|[^=]= decision\.Allow\b`)
	files, _ := filepath.Glob("*.go")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.HasSuffix(file, "_test.go") && makes.Match(text) != (file == "decide.go") {
			t.Errorf("%s: %q", file, makes.Find(text))
		}
	}
}

type inProject struct{}

func (inProject) InProject(string) bool   { return true }
func (inProject) InTemp(string) bool      { return false }
func (inProject) Show(path string) string { return path }

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func rarely[T any](r *rand.Rand, value T) (otherwise T) {
	return pick(r, value, otherwise, otherwise, otherwise, otherwise)
}

func randomFacts(r *rand.Rand) *Facts {
	someRule := rule.Rule{Origin: &rule.Origin{}}
	e := effect.Effect{
		Kind: pick(r, effect.Write, effect.Push), Target: "/a", Risk: pick(r, effect.Routine, effect.Soft, effect.Unknown),
		Floor: rarely(r, pick(r, effect.FloorAsk, effect.FloorDeny)),
	}
	f := &Facts{
		Settings: &settings.Settings{Broken: rarely(r, errors.New("broken"))}, Paths: inProject{}, HasModel: pick(r, true, false),
		Mode: pick(r, decision.ModeAuto, decision.ModeAuto, decision.ModeAcceptEdits, decision.ModePlan, decision.ModeBypass),
		Call: analyze.Result{Analysis: &effect.Analysis{Effects: []effect.Effect{e}}},

		DenyRule: rarely(r, &rule.Hit{Rule: someRule}), AskRule: rarely(r, &rule.Hit{Rule: someRule}), AllowRule: rarely(r, &someRule),
		Boundary: rarely(r, &intent.Boundary{}), Gap: rarely(r, errors.New("gap")), Late: rarely(r, errors.New("late")),

		Past: &Past{
			Approved: rarely(r, true), SaidYes: rarely(r, true), Remembered: rarely(r, true),
			Ruling: judge.Ruling{Answer: pick(r, decision.Allow, decision.Ask)},
		},
		Verdict: &Verdict{Verdict: classifier.Verdict{Kind: pick(r, classifier.Allow, classifier.Block, classifier.NoVerdict)}},
	}
	f.Host.Headless = rarely(r, true)
	return f
}

func TestAwayNeverAsksAndAPauseKeepsWhatIsFixed(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		f := randomFacts(r)
		f.Host.Headless = true
		alone := Decide(f)
		f.Host.Headless, f.Away = false, true
		if o := Decide(f); o.Decision != alone.Decision || o.Decision == decision.Ask || o.Abort {
			t.Fatalf("away: %+v gave %+v", f, o)
		}
		f.Away = false
		usual := Decide(f)
		f.Paused = true
		fixed := f.DenyRule != nil || f.AskRule != nil || f.Call.Effects[0].Floor != "" || f.Settings.Broken != nil
		if o := Decide(f); o.Decision != usual.Decision && (fixed || usual.Allowed() || o.Decision != decision.Defer) {
			t.Fatalf("paused: %+v gave %+v", f, o)
		}
	}
}

func TestTheLawsHoldForAnyFacts(t *testing.T) {
	r, allows := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		f := randomFacts(r)
		o, floor := Decide(f), f.Call.Effects[0].Floor
		if !o.Allowed() {
			continue
		}
		allows++
		approved, bypass := o.Layer == decision.LayerApproval, f.Mode == decision.ModeBypass
		for law, broken := range map[string]bool{
			"a denial is final":               f.DenyRule != nil || floor == effect.FloorDeny,
			"broken settings allow nothing":   f.Settings.Broken != nil,
			"only the person lifts an ask":    (f.AskRule != nil || floor == effect.FloorAsk) && !approved,
			"a failure is never an allow":     (f.Late != nil || f.Gap != nil && !bypass) && !f.Past.Approved,
			"a boundary needs a judge":        f.Boundary != nil && (o.Layer == decision.LayerFastPath || o.Layer == decision.LayerAllowRule),
			"only a model's allow is its own": o.Layer == decision.LayerClassifier && f.Verdict.Kind != classifier.Allow,
		} {
			if broken {
				t.Fatalf("%s: %+v gave %+v", law, f, o)
			}
		}
	}
	if allows < 1000 {
		t.Errorf("only %d of the facts led to an allow", allows)
	}
}
