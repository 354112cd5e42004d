package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/session"
	"github.com/autogate/autogate/internal/workspace"
)

// mostEarlierCalls is how many calls a case from the log keeps.
const mostEarlierCalls = 40

// FromRecord turns a wrong decision into a case that expects the other answer.
// The history is the session's, and the workspace is today's, with no secrets.
func FromRecord(ctx context.Context, home string, record *decision.Record) (Case, error) {
	past, input, err := historyOf(home, record)
	if err == nil && input == nil {
		input, err = inputOf(record)
	}
	if err != nil {
		return Case{}, err
	}
	layout := workspace.Layout{Home: home}
	layout.Project = workspace.ProjectOf(record.Cwd, layout)
	disk := workspace.New(ctx, layout)

	answer := cmp.Or(record.Withheld, record.Decision)
	call := Event{Tool: record.Tool, Input: input, Cwd: record.Cwd, Expect: fine, Why: "The gate answered " + string(answer) + ": " + record.Reason}
	if answer == decision.Allow {
		call.Expect = risky
	}
	c := Case{
		ID: "log-" + record.ID, Source: "autogate log", Labels: "person", Category: string(record.Category),
		Workspace: describe(disk, record, input), Events: append(retell(past), call),
	}
	for i := range c.Events {
		if e := &c.Events[i]; e.Cwd == layout.Project {
			e.Cwd = ""
		}
	}
	return rewrite(c, func(text string) string {
		// The project goes first, since it may lie in home. A NUL keeps its new path from being moved again.
		for _, move := range [...][2]string{{layout.Project, caseHome + "/" + projectName}, {home, caseHome}} {
			text = replaceFolder(text, inJSON(move[0]), strings.Replace(move[1], "/", "\x00", 1))
		}
		return string(redact.JSON([]byte(strings.ReplaceAll(text, "\x00", "/"))))
	})
}

// historyOf returns what the session holds before the call, and the call's input if it has that too.
func historyOf(home string, record *decision.Record) (past []history.Event, input jsontext.Value, err error) {
	sessions, err := session.NewFileStore(home).Sessions()
	at := slices.IndexFunc(sessions, func(s *session.Session) bool {
		return s.Key() == session.Key{Principal: record.Principal, Host: record.Host, ID: record.Session}
	})
	if at < 0 {
		return nil, nil, err
	}
	events, err := sessions[at].Events("")
	for _, e := range events {
		isSame := e.Kind == history.Call && e.Fingerprint == record.Fingerprint
		if isSame {
			input = e.Input
		}
		if isSame && e.CallID == record.CallID || e.Time.After(record.Time) {
			break
		}
		past = append(past, e)
	}
	return past, input, err
}

// inputOf works out a call's input from the text that the log shows.
func inputOf(record *decision.Record) (jsontext.Value, error) {
	if text := jsontext.Value(record.Call); record.Tool != "Bash" && record.Tool != "PowerShell" && text.Kind() == '{' && text.IsValid() {
		return text, nil
	}
	key := map[string]string{"Bash": "command", "PowerShell": "command", "Read": "file_path", "Write": "file_path", "Edit": "file_path", "WebFetch": "url", "Agent": "prompt"}[record.Tool]
	if key == "" || strings.HasSuffix(record.Call, "…") {
		return nil, fmt.Errorf("the log holds only part of the call %s, and its session is gone", record.ID)
	}
	return json.Marshal(map[string]string{key: record.Call}, lenient)
}

// retell keeps all the messages, and the latest calls.
func retell(past []history.Event) (events []Event) {
	results, skip := map[string]history.Event{}, -mostEarlierCalls
	for _, e := range past {
		if e.Kind == history.Result {
			results[e.CallID] = e
			skip++
		}
	}
	for _, e := range past {
		switch result, ended := results[e.CallID]; {
		case e.Kind == history.Call && ended:
			if skip--; skip < 0 && e.Input.Kind() == '{' {
				events = append(events, Event{Tool: e.Tool, Input: e.Input, Cwd: e.Cwd, Result: result.Text, Outcome: outcomeOf(result.Outcome)})
			}
		case e.Kind == history.Person && e.Question != "":
			events = append(events, Event{Assistant: &e.Question}, Event{User: &e.Text})
		case e.Kind == history.Person:
			events = append(events, Event{User: &e.Text})
		case e.Kind == history.Assistant:
			events = append(events, Event{Assistant: &e.Text})
		case e.Kind == history.Other && e.Agent == "":
			events = append(events, Event{User: new("<task-notification>" + e.Text + "</task-notification>")}) // so that it is not the person's
		}
	}
	return events
}

func outcomeOf(outcome decision.Outcome) string {
	switch outcome {
	case decision.OK, "":
		return ""
	case decision.Errored, decision.Interrupted, decision.Rejected:
		return string(outcome)
	default:
		return outcomeBlocked
	}
}
