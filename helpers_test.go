package autogate_test

import (
	"context"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// bench is a gate, a project and one conversation. Commands given to it are only ever text.
type bench struct {
	*workspacetest.Home
	t      testing.TB
	gate   *autogate.Gate
	host   autogate.Host
	events history.List
	calls  int
	// model answers for the classifier, if the settings name one.
	model func(classifier.Query) classifier.Verdict
	// reader answers in its place about limits. Without one, there are none.
	reader func(classifier.Reading) *classifier.Heard
}

func newBench(t testing.TB, settings string) *bench {
	t.Helper()
	b := &bench{Home: workspacetest.New(t, nil), t: t}
	b.settings(settings)
	getenv := func(name string) (string, bool) { return b.Getenv(name) } // which a test may replace
	var err error
	b.gate, err = autogate.New(autogate.Options{Home: b.Home.Home, Getenv: getenv, Classifier: func(classifier.Config) classifier.Classifier { return b }})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) Classify(_ context.Context, query classifier.Query) classifier.Verdict {
	switch {
	case query.Reading == nil:
		return b.model(query)
	case b.reader != nil:
		return classifier.Verdict{Heard: b.reader(*query.Reading)}
	}
	return classifier.Verdict{Heard: &classifier.Heard{}}
}

func (b *bench) settings(text string) {
	if text != "" {
		b.Write(map[string]string{"~/.config/autogate/settings.json": text})
	}
}

func (b *bench) say(text string) {
	b.events = append(b.events, history.Event{Kind: history.Person, Text: text})
}

// request reads "Tool{json}", or else a shell command.
func (b *bench) request(call string) autogate.Request {
	tool, input := "Bash", []byte(nil)
	if name, object, ok := strings.Cut(call, `{"`); ok && !strings.Contains(name, " ") {
		tool, input = name, []byte(`{"`+object)
	} else {
		input, _ = json.Marshal(map[string]string{"command": call})
	}
	b.calls++
	return autogate.Request{
		Tool: tool, Input: input, CallID: "call-" + strconv.Itoa(b.calls), Cwd: b.Project,
		Session: autogate.Session{ID: "session", History: b.events}, Host: b.host,
	}
}

// ended adds a call and its outcome to the conversation.
func (b *bench) ended(request autogate.Request, outcome decision.Outcome) {
	b.events = append(b.events,
		history.Event{Kind: history.Call, CallID: request.CallID, Tool: request.Tool, Input: request.Input, Cwd: request.Cwd},
		history.Event{Kind: history.Result, CallID: request.CallID, Outcome: outcome})
}

func (b *bench) ran(call string) { b.ended(b.request(call), decision.OK) }

func (b *bench) decide(call string) autogate.Decision {
	return b.gate.Decide(b.t.Context(), b.request(call))
}

// want checks an answer, and that its reason or hint has each of the texts.
func (b *bench) want(call string, answer decision.Answer, layer decision.Layer, texts ...string) autogate.Decision {
	b.t.Helper()
	d := b.decide(call)
	if d.Decision != answer || d.Layer != layer {
		b.t.Errorf("%s: got %s by %s (%s), want %s by %s", call, d.Decision, d.Layer, d.Reason, answer, layer)
	}
	for _, text := range texts {
		if !strings.Contains(d.Reason+" "+d.Hint, text) {
			b.t.Errorf("%s: %q is not in %q", call, text, d.Reason+" "+d.Hint)
		}
	}
	return d
}

func (b *bench) path(name string) string { return filepath.Join(b.Project, name) }
