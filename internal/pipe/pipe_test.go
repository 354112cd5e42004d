package pipe

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

// TestMain lets the test program stand in for autogate.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Subcommand {
		if Serve(context.Background(), os.Stdin, os.Stdout, func(c classifier.Config) classifier.Classifier { return actor(c.Model) }) != nil {
			os.Exit(1)
		}
		return
	}
	os.Exit(m.Run())
}

// actor behaves as its name says.
type actor string

func (a actor) Classify(ctx context.Context, query classifier.Query) classifier.Verdict {
	switch a {
	case "crash":
		fmt.Print(`{"version":1,"verdict":{"kind":"allow"}}`)
		os.Exit(2)
	case "babble":
		fmt.Print("allow")
	case "hang":
		time.Sleep(time.Minute)
	}
	_, bounded := ctx.Deadline()
	return classifier.Verdict{Kind: classifier.Allow, Reason: fmt.Sprintf("%s %s %q %t", os.Args[3], query.Call.Input, query.Events[1].Text, bounded)}
}

func classify(t *testing.T, model string, limit time.Duration, program func() (string, error)) classifier.Verdict {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	return child{"/home/a", classifier.Config{Model: model}, program}.Classify(ctx, classifier.Query{
		Events: []history.Event{{Kind: history.Call}, {Kind: history.Result, Text: "output"}},
		Call:   classifier.Pending{Input: []byte(`{"a":1}`)},
	})
}

func TestTheChildGetsTheCallAndTheDeadlineButNoResults(t *testing.T) {
	if verdict := classify(t, "", time.Minute, os.Executable); verdict.Kind != classifier.Allow || verdict.Reason != `/home/a {"a":1} "" true` {
		t.Errorf("got %+v", verdict)
	}
}

func TestAFailedChildHasNoVerdict(t *testing.T) {
	missing := func() (string, error) { return filepath.Join(t.TempDir(), "autogate"), nil }
	for name, verdict := range map[string]classifier.Verdict{
		"missing": classify(t, "", time.Minute, missing),
		"crash":   classify(t, "crash", time.Minute, os.Executable),
		"babble":  classify(t, "babble", time.Minute, os.Executable),
		"hang":    classify(t, "hang", 100*time.Millisecond, os.Executable),
	} {
		if verdict.Kind != classifier.NoVerdict || verdict.Cause != decision.Unavailable {
			t.Errorf("%s: got %+v", name, verdict)
		}
	}
}
