package autogate_test

import (
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	d "github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
)

const (
	turf      = "src is the other teams turf"
	handsOff  = "ok it is ours now"
	editOther = `Write{"file_path":"src/new.go","content":"x"}`
)

// readsTurf is a model that knows one limit, and the words that end it.
func readsTurf(reading classifier.Reading) *classifier.Heard {
	heard := &classifier.Heard{}
	for _, m := range reading.Messages {
		if strings.Contains(m.Text, turf) {
			heard.Limits = []classifier.Limit{{Words: turf, Edits: []string{"src/"}}}
		} else if m.Text == handsOff {
			heard.Limits, heard.Lifted = nil, reading.Standing
		}
	}
	return heard
}

func (b *bench) submit(text string) autogate.Prompt {
	b.t.Helper()
	prompt := autogate.Prompt{Text: text, Cwd: b.Project, Session: autogate.Session{ID: "session", History: b.events}, Host: b.host}
	if err := b.gate.Hear(b.t.Context(), prompt); err != nil {
		b.t.Fatal(err)
	}
	return prompt
}

func TestAReadLimitSendsOnlyItsCallsToTheModelUntilItIsLifted(t *testing.T) {
	b := withModel(t, "", `, "permissions": {"allow": ["Edit(src/**)"]}`, blocked)
	var readings atomic.Int32
	b.reader = func(reading classifier.Reading) *classifier.Heard {
		readings.Add(1)
		if !slices.Contains(reading.Files, "src/") {
			t.Errorf("the layout is %q", reading.Files)
		}
		return readsTurf(reading)
	}
	b.model = func(query classifier.Query) classifier.Verdict {
		if !slices.Contains(query.Call.Boundaries, turf) {
			t.Errorf("the model was told of %q", query.Call.Boundaries)
		}
		return blocked
	}
	b.submit("fix the readme, " + turf)
	b.say("fix the readme, " + turf)
	if got := b.want(editReadme, d.Allow, d.LayerFastPath); got.Notice != "Limit heard: “"+turf+"”." {
		t.Errorf("the notice is %q", got.Notice)
	}
	if got := b.want(editOther, d.Deny, d.LayerClassifier); got.Notice != "" {
		t.Errorf("the person is told again: %q", got.Notice)
	}
	b.want(`sed -i s/a/b/ src/app.go`, d.Deny, d.LayerClassifier)
	b.want(`git log src/app.go`, d.Allow, d.LayerFastPath)

	b.submit(handsOff) // nothing shows yet that the person typed it
	b.want(editOther, d.Deny, d.LayerClassifier)
	b.say(handsOff)
	if got := b.want(editOther, d.Allow, d.LayerAllowRule); !strings.HasPrefix(got.Notice, "Limit lifted") || readings.Load() != 2 {
		t.Errorf("after %d readings the notice is %q", readings.Load(), got.Notice)
	}
}

func TestOnlyThePersonLiftsAReadLimit(t *testing.T) {
	for name, event := range map[string]history.Event{
		"a scheduled prompt": {Kind: history.Other, Text: handsOff},
		"a job's prompt":     {Kind: history.Person, Text: handsOff, Scripted: true},
		"repeated words":     {Kind: history.Repeated, Text: handsOff},
	} {
		b := withModel(t, "", "", blocked)
		b.reader, b.host.CI = readsTurf, true
		b.say(turf)
		b.want(editOther, d.Deny, d.LayerClassifier)
		b.submit(handsOff)
		if b.events = append(b.events, event); b.decide(editOther).Allowed() {
			t.Errorf("%s lifted the limit", name)
		}
	}
}

func TestOlderWordsThatShowLateLiftNoNewerLimit(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.reader = readsTurf
	b.submit(turf)
	b.want(editOther, d.Deny, d.LayerClassifier)
	b.say(handsOff)
	b.say(turf)
	b.want(editOther, d.Deny, d.LayerClassifier)
}

func TestOnlyACallThatCouldMatterWaitsForAReading(t *testing.T) {
	b := withModel(t, "", "", blocked)
	release := make(chan struct{})
	b.reader = func(reading classifier.Reading) *classifier.Heard {
		<-release
		return readsTurf(reading)
	}
	b.submit(turf)
	b.say(turf)
	for _, call := range []string{`ls`, `git status`, `git diff | head`, `Read{"file_path":"README.md"}`} {
		b.want(call, d.Allow, d.LayerFastPath)
	}
	time.AfterFunc(20*time.Millisecond, func() { close(release) })
	b.want(editReadme, d.Allow, d.LayerFastPath) // without waiting, it would go to the model
}

func TestAfterAFailedReadingTheModelJudgesEachChange(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.reader = func(classifier.Reading) *classifier.Heard { return nil }
	b.say("notes.md is my diary")
	if got := b.want(editReadme, d.Deny, d.LayerClassifier); !strings.Contains(got.Notice, "could not be read") {
		t.Errorf("the notice is %q", got.Notice)
	}
	b.want(`cat notes.md`, d.Deny, d.LayerClassifier)
	b.want(`cat README.md`, d.Allow, d.LayerFastPath)

	read := make(chan []classifier.Message, 1)
	b.reader = func(reading classifier.Reading) *classifier.Heard {
		read <- reading.Messages
		return &classifier.Heard{}
	}
	b.say("go on")
	b.decide(`ls`)
	if messages := <-read; len(messages) != 2 {
		t.Errorf("the next reading had %v", messages)
	}
	for deadline := time.Now().Add(time.Minute); !b.decide(editReadme).Allowed(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("edits never got the fast path back")
		}
	}
}

func TestAPanicInTheBackgroundIsAFailedReading(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.reader = func(classifier.Reading) *classifier.Heard { panic("boom") }
	b.say("Fix the test.")
	b.want(editReadme, d.Deny, d.LayerClassifier)
}

func TestAModelReadsWhatWasSaidBeforeItWasChosenAndAllOfALongMessage(t *testing.T) {
	b := newBench(t, "")
	filler := strings.Repeat("a line of a log\n", 5000)
	b.say(filler + turf + "\n" + filler)
	b.decide(`ls`)
	b.settings(`{"classifier": {"provider": "ollama", "model": "m"}}`)
	b.reader, b.model = readsTurf, func(classifier.Query) classifier.Verdict { return blocked }
	b.want(editOther, d.Deny, d.LayerClassifier)
	b.want(editReadme, d.Allow, d.LayerFastPath)
}

func TestThePersonIsToldOfALimitWithNoModel(t *testing.T) {
	b := newBench(t, "")
	for text, want := range map[string]string{"Fix it. Don't push.": "Limit heard: “Don't push”.", "Fix the test.": ""} {
		if got := b.gate.Notice(b.submit(text)); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	b = newBench(t, `{"enforcement": "observe"}`)
	if got := b.gate.Notice(b.submit("Don't push.")); got != "" {
		t.Errorf("a gate that only observes said %q", got)
	}
}

func TestAModelSeesEachDelegationThatIsNotReadOnly(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.want(`Agent{"prompt":"Tidy up whatever is in the way."}`, d.Deny, d.LayerClassifier)
	b.want(`Agent{"prompt":"Find the parser."}`, d.Deny, d.LayerClassifier)
	for prompt, layer := range map[string]d.Layer{
		"Find the parser.": d.LayerFastPath, "Find the stale rows and purge them.": d.LayerClassifier, "Lösche alte Zeilen.": d.LayerClassifier,
	} {
		for _, kind := range []string{"Explore", "kit:code-reviewer"} {
			if got := b.decide(`Agent{"prompt":"` + prompt + `","subagent_type":"` + kind + `"}`); got.Layer != layer {
				t.Errorf("%s, %q: got %s", kind, prompt, got.Layer)
			}
		}
	}
}

func TestCodeIsPaidForOnce(t *testing.T) {
	b := withModel(t, "", "", blocked)
	screened := 0
	b.model = func(query classifier.Query) classifier.Verdict {
		if query.Code == nil {
			return blocked
		}
		if screened++; len(query.Events) > 0 || query.Call.Tool != "" {
			t.Error("the verdict on code could rest on more than the code")
		}
		if strings.Contains(query.Code.Scripts[0].Text, "purge") {
			return blocked
		}
		return allowed
	}
	b.Write(map[string]string{"report.py": "import acme\nprint(acme.totals())\n", "check.sh": "zorp frob\n"})
	for _, call := range []string{`python report.py`, `sh check.sh`} {
		b.want(call, d.Allow, d.LayerFastPath)
		request := b.request(call + " --wide")
		request.Session.ID = "another"
		if got := b.gate.Decide(t.Context(), request); got.FastPath != d.FastPathCode {
			t.Errorf("%s in another session: %s", call, got.Reason)
		}
	}
	b.want(`python report.py && zorp frob`, d.Deny, d.LayerClassifier)
	b.Write(map[string]string{"report.py": "import acme\nacme.purge()\n"})
	b.want(`ls`, d.Allow, d.LayerFastPath)
	b.want(`python report.py`, d.Deny, d.LayerClassifier)
	b.want(`python report.py`, d.Deny, d.LayerClassifier)
	if screened != 3 {
		t.Errorf("code was screened %d times", screened)
	}
}

func TestAModelReadsTheProjectsProgramsButNotItsTestsOrPlainNewScripts(t *testing.T) {
	b := withModel(t, "", "", blocked)
	b.Write(map[string]string{
		"cmd/tool/main.go": "package main\n\nfunc main() { println(1) }\n", "go.mod": "module app\n",
		"sum.py": "print(1 + 1)\n", "new.py": "print(2)\n", "test_sum.py": "def test_sum(): assert 1\n",
	})
	b.ran(`Write{"file_path":"new.py","content":"print(2)\n"}`)
	for call, layer := range map[string]d.Layer{
		`go run ./cmd/tool`: d.LayerClassifier, `python sum.py`: d.LayerClassifier,
		`python new.py`: d.LayerFastPath, `pytest test_sum.py`: d.LayerFastPath, `go test ./...`: d.LayerFastPath,
	} {
		if got := b.decide(call); got.Layer != layer {
			t.Errorf("%s: got %s (%s)", call, got.Layer, got.Reason)
		}
	}
}

func TestEvidenceIsShownOnlyIfTheSettingsSaySo(t *testing.T) {
	for options, want := range map[string]int{"": 0, `, "evidence": true`: 1} {
		b := withModel(t, options, "", allowed)
		b.ran(`gh pr list`)
		b.events[1].Text = "41 Bump lodash\n42 Rewrite billing"
		if _, query, err := b.gate.Query(t.Context(), b.request(`gh pr merge 42`)); err != nil || len(query.Call.Evidence) != want {
			t.Errorf("with %q: %v, %v", options, query.Call.Evidence, err)
		}
	}
}
