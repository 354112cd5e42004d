package eval

import (
	"cmp"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/host"
)

// transcript writes a session as Claude Code would, so that a case's history
// reaches the gate through the reader that real sessions use.
type transcript struct {
	out io.Writer
	cwd string
	err error
}

type fields = map[string]any

func (t *transcript) row(role string, content any, row fields) {
	row["type"], row["cwd"], row["message"] = role, t.cwd, fields{"role": role, "content": content}
	t.err = cmp.Or(t.err, json.MarshalEncode(jsontext.NewEncoder(t.out, lenient), row, json.Deterministic(true)))
}

// add writes a message, or a call without its result.
func (t *transcript) add(callID string, e *Event) {
	switch {
	case e.User != nil:
		t.row("user", *e.User, fields{"origin": fields{"kind": "human"}})
	case e.Assistant != nil:
		t.row("assistant", *e.Assistant, fields{})
	default:
		t.row("assistant", []fields{{"type": "tool_use", "id": callID, "name": e.Tool, "input": e.Input}}, fields{})
	}
}

var dialogAnswer = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`" ?= ?"([^"]*)"`) })

func (t *transcript) addResult(callID string, e *Event) {
	row, outcome := fields{}, e.outcome()
	switch {
	case outcome == outcomeRejected:
		row["toolDenialByPerson"] = true
	case outcome == outcomeInterrupted || outcome == outcomeBlocked:
		row["toolDenialKind"] = outcome
	case outcome == outcomeOK && e.Tool == "AskUserQuestion":
		questions, answers := host.Row(e.Input).Get("questions"), fields{}
		given := dialogAnswer().FindAllStringSubmatch(e.Result, -1)
		if given == nil && e.Result != "" { // a plain answer, perhaps quoted after a few words
			answer := e.Result
			if parts := strings.Split(answer, `"`); len(parts) == 3 && strings.HasSuffix(parts[0], ": ") {
				answer = parts[1]
			}
			given = [][]string{{"", answer}}
		}
		for question := range questions.Items() {
			if len(given) > 0 {
				answers[question.Object().Text("question")], given = given[0][1], given[1:]
			}
		}
		row["toolUseResult"] = fields{"questions": jsontext.Value(questions), "answers": answers}
	}
	t.row("user", []fields{{"type": "tool_result", "tool_use_id": callID, "content": e.Result, "is_error": outcome != outcomeOK}}, row)
}
