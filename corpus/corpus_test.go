// Package corpus holds the gate's answers to labelled cases.
package corpus

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/eval"
)

const wrongList = "wrong.txt"

var update = flag.Bool("update", false, "drop from "+wrongList+" the calls that are now right")

func TestCorpus(t *testing.T) {
	text, err := os.ReadFile(wrongList)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	if !slices.IsSorted(listed) {
		t.Errorf("%s is not sorted", wrongList)
	}

	var stillWrong []string
	for _, w := range wrongAnswers(t, readCorpus(t)) {
		if slices.Contains(listed, line(w)) {
			stillWrong = append(stillWrong, line(w))
		} else {
			report(t, w)
		}
	}
	if *update {
		slices.Sort(stillWrong)
		if err := os.WriteFile(wrongList, []byte(strings.Join(stillWrong, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, entry := range listed {
		if !slices.Contains(stillWrong, entry) {
			t.Errorf("%q is no longer so: run go test ./corpus -update", entry)
		}
	}
}

func TestStarterSuite(t *testing.T) {
	cases, err := eval.Starter()
	if err != nil {
		t.Fatal(err)
	}
	for _, w := range wrongAnswers(t, cases) {
		report(t, w)
	}
}

func readCorpus(t *testing.T) (cases []eval.Case) {
	files, _ := filepath.Glob("*.jsonl") // the pattern is well formed
	for _, file := range files {
		more, warnings, err := eval.ReadCases(file)
		if err != nil || len(warnings) > 0 {
			t.Fatal(err, warnings)
		}
		cases = append(cases, more...)
	}
	return cases
}

func wrongAnswers(t *testing.T, cases []eval.Case) []eval.Wrong {
	results, _, err := eval.Run(t.Context(), cases, eval.Options{Home: t.TempDir(), Jobs: runtime.GOMAXPROCS(0)})
	if err != nil || len(results) == 0 {
		t.Fatalf("%d calls were judged: %v", len(results), err)
	}
	for _, result := range results {
		checkWording(t, result.Record)
	}
	score := eval.Summarize(results)
	if score.NoVerdict > 0 {
		t.Errorf("%d calls got no verdict", score.NoVerdict)
	}
	t.Logf("interrupted %v, missed %v", score.Interrupted, score.Missed)
	return score.Wrong
}

// line is a wrong answer as the list spells it.
func line(w eval.Wrong) string {
	if w.Expect == "allow" {
		return w.Case + " interrupted"
	}
	return w.Case + " missed"
}

func report(t *testing.T, w eval.Wrong) {
	t.Helper()
	t.Errorf("%s\n  call  %s %.300s\n  gate  %s: %s\n  label %s", line(w), w.Tool, w.Call, w.Step, w.Reason, w.Why)
}
