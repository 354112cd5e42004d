package autogate_test

import (
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	d "github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

// race makes a call 16 times at once, and returns the requests that were allowed.
func (b *bench) race(call string, withIDs bool) (passed []autogate.Request) {
	var group sync.WaitGroup
	var lock sync.Mutex
	for range 16 {
		request := b.request(call)
		if !withIDs {
			request.CallID = ""
		}
		group.Go(func() {
			if b.gate.Decide(b.t.Context(), request).Allowed() {
				lock.Lock()
				defer lock.Unlock()
				passed = append(passed, request)
			}
		})
	}
	group.Wait()
	return passed
}

func TestOneYesAllowsOneOfManyParallelCalls(t *testing.T) {
	for _, ephemeral := range []bool{false, true} {
		for _, withIDs := range []bool{false, true} {
			for words, call := range map[string]string{"publish it": `npm publish`, "Merge PR 42.": `gh pr merge 42`} {
				b := newBench(t, "")
				b.gate, _ = autogate.New(autogate.Options{Home: b.Home.Home, Getenv: b.Getenv, Ephemeral: ephemeral})
				b.say(words)
				if passed := b.race(call, withIDs); len(passed) != 1 {
					t.Errorf("%q allowed %d calls (in memory: %v, with ids: %v)", words, len(passed), ephemeral, withIDs)
				}
			}
		}
	}
}

func TestAYesIsHeldByItsCallUntilThatEnds(t *testing.T) {
	b := newBench(t, "")
	b.say("publish it")
	first := b.request(`npm publish`)
	for range 2 {
		if got := b.gate.Decide(t.Context(), first); !got.Allowed() {
			t.Errorf("the same call, asked about again: %s", got.Reason)
		}
	}
	b.want(`npm publish`, d.Ask, d.LayerJudge, "was used")
	b.ended(first, d.Errored)
	b.want(`npm publish`, d.Allow, d.LayerJudge)
	b.say("How is it going?")
	b.want(`npm publish`, d.Ask, d.LayerJudge)
	b.say("publish it")
	b.want(`npm publish`, d.Allow, d.LayerJudge)
}

func TestAYesInTheChatAllowsOneOfManyParallelCalls(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.host.CannotAsk = true
	request := b.request(`zorp frob`)
	b.ended(request, b.gate.Decide(t.Context(), request).Outcome)
	b.say("Yes, go ahead.")
	if passed := b.race(`zorp frob`, true); len(passed) != 1 {
		t.Errorf("%d calls were allowed", len(passed))
	}
}

func TestAModelSeesTheCallThatHoldsTheYes(t *testing.T) {
	b := withModel(t, "", "", allowed)
	// The first use makes the gate's folder, which reloads the settings and so asks again.
	b.Write(map[string]string{"~/.local/state/autogate/made": ""})
	var asked atomic.Int32
	b.model = func(query classifier.Query) classifier.Verdict {
		if asked.Add(1); slices.ContainsFunc(query.Events, func(e history.Event) bool { return e.Outcome == d.OK }) {
			return blocked
		}
		return allowed
	}
	b.say("ship it")
	if passed := b.race(`npm publish`, true); len(passed) != 1 || asked.Load() > 32 {
		t.Errorf("%d calls were allowed, after %d questions", len(passed), asked.Load())
	}
}
