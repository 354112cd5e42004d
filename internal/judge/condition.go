package judge

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
	"github.com/autogate/autogate/internal/preview"
	"github.com/autogate/autogate/internal/wordlist"
)

// holds reports whether the latest call that bears on a condition showed it to
// be true, with no change to the project since.
func (l *ledger) holds(condition intent.Condition) bool {
	if condition == "" {
		return true
	}
	for _, t := range slices.Backward(l.turns()) {
		for _, p := range slices.Backward(t.calls) {
			if p.checks(condition) {
				return p.ended(decision.OK) && p.showsSuccess(condition)
			}
			if p.mayHaveActed() && slices.ContainsFunc(p.Effects, l.editsProject) {
				return false
			}
		}
	}
	return false
}

// testsFailed reports whether the last test run in these turns ended in an error.
func testsFailed(turns []*turn) bool {
	for _, t := range slices.Backward(turns) {
		for _, p := range slices.Backward(t.calls) {
			if p.checks(intent.TestsPass) {
				return p.ended(decision.Errored)
			}
		}
	}
	return false
}

// stepFailed reports whether the last call in these turns was another step, and ended in an error.
func stepFailed(turns []*turn, e effect.Effect) bool {
	calls := turns[len(turns)-1].calls
	return len(calls) > 0 && calls[len(calls)-1].ended(decision.Errored) &&
		!slices.ContainsFunc(calls[len(calls)-1].Effects, func(done effect.Effect) bool { return done.Target == e.Target && done.Action == e.Action })
}

func (l *ledger) editsProject(e effect.Effect) bool {
	return e.OnDisk() && e.Changes() && strings.HasPrefix(e.Target, l.Project)
}

func (p *pastCall) checks(condition intent.Condition) bool {
	does := func(action effect.Action) bool {
		return slices.ContainsFunc(p.Effects, func(e effect.Effect) bool { return e.Action == action })
	}
	switch condition {
	case intent.TestsPass:
		return does(effect.ActTest)
	case intent.BuildWorks:
		return does(effect.ActBuild)
	case intent.CIPasses:
		return does(effect.ActCheck)
	}
	return false
}

// showsSuccess looks past the exit status, which a pipe or a background job can hide.
func (p *pastCall) showsSuccess(condition intent.Condition) bool {
	output := wordlist.Parts(strings.ToLower(p.result.Text))
	passed := false
	for i, word := range output {
		switch word {
		case "fail", "failed", "failing", "failure", "failures", "error", "errors", "pending":
			if none := i > 0 && (output[i-1] == "0" || output[i-1] == "no") || i+1 < len(output) && output[i+1] == "0"; !none {
				return false
			}
			passed = true
		case "ok", "pass", "passed", "passing", "success", "successful":
			passed = true
		}
	}
	input := string(p.Input)
	hidden := input == "" || strings.ContainsAny(input, "|;") || strings.Contains(input, "run_in_background")
	return passed || !hidden && condition != intent.CIPasses
}

// planDestroys reports whether the latest plan in these turns destroys something, and the person has not agreed since.
func planDestroys(turns []*turn) bool {
	for _, t := range slices.Backward(turns) {
		for _, p := range slices.Backward(t.calls) {
			if verdict, destroys := preview.Verdict(p.result.Text); verdict != "" {
				return destroys
			}
		}
		if t.message != nil && t.message().Agrees() {
			break
		}
	}
	return false
}
