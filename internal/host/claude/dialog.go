package claude

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// noteDialog remembers a call that the person will answer. Any tool's result can
// look like an answer, so only the results of these calls count as one.
func noteDialog(id string, call host.Call, r *host.Reader) {
	switch call.Tool {
	case "AskUserQuestion":
		r.Note("dialog "+id, call.Tool)
	case "ExitPlanMode":
		r.Note("dialog "+id, call.Tool+" "+call.Input.Object().Text("plan"))
	}
}

// readDialog passes on what the person chose, apart from what the agent wrote.
func readDialog(row host.Object, result history.Event, r *host.Reader) {
	tool, plan, _ := strings.Cut(r.Noted("dialog "+result.CallID), " ")
	r.Note("dialog "+result.CallID, "")
	if tool == "" || result.Outcome != decision.OK || row.Text("permissionDecision", "source") == "hook" {
		return
	}
	details := row.Get("toolUseResult").Object()
	if tool == "ExitPlanMode" {
		// The person may have edited the plan before approving it.
		if plan = cmp.Or(details.Text("plan"), plan); plan != "" && !details.Is("isAgent") {
			r.Emit(history.Event{Kind: history.Person, Text: "Yes, go ahead.", Question: plan})
		}
		return
	}
	for _, answer := range details.Get("answers").Object() {
		if choice := answer.Value.Strings(); choice != "" {
			r.Emit(history.Event{Kind: history.Person, Text: choice, Question: answer.Name + describe(details, answer.Name, choice)})
		}
	}
}

// describe is the explanation that the dialog showed under the chosen option.
func describe(details host.Object, question, choice string) string {
	for item := range details.Get("questions").Items() {
		asked := item.Object()
		if asked.Text("question") != question {
			continue
		}
		for item := range asked.Get("options").Items() {
			if option := item.Object(); option.Text("label") == choice && option.Text("description") != "" {
				return "\n" + option.Text("description")
			}
		}
	}
	return ""
}
