package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/gemini"
)

// Recognizes implements host.Adapter.
func (Adapter) Recognizes(row host.Object) bool {
	return row.Has("uuid") && row.Get("message", "parts") != nil
}

// Open implements host.Adapter.
func (Adapter) Open(path string) *host.Transcript { return newTranscript(path, subagentsOf(path)...) }

const subagentPrefix = "agent-"

func newTranscript(path string, subagents ...string) *host.Transcript {
	transcript := &host.Transcript{Files: []host.File{{Path: path}}, Format: readLine}
	transcript.Follow(subagentFolder(path), subagentPrefix, subagents...)
	return transcript
}

func subagentsOf(path string) []string { return host.Subagents(subagentFolder(path), subagentPrefix) }

func subagentFolder(path string) string {
	return filepath.Join(filepath.Dir(path), "..", "subagents", strings.TrimSuffix(filepath.Base(path), ".jsonl"))
}

// readLine reads a row, whose parts are in the format that Qwen took over from Gemini.
func readLine(line []byte, r *host.Reader) {
	row := host.Row(line)
	r.Time, r.Cwd, r.Agent = row.Text("timestamp"), row.Text("cwd"), cmp.Or(r.Agent, row.Text("agentId"))
	parts := row.Get("message", "parts")
	switch row.Text("type") {
	case "user":
		subtype := row.Text("subtype")
		typed := cmp.Or(row.Text("provenance"), "real_user") == "real_user" && !row.Is("isSidechain") && !row.Has("backgroundTurn") &&
			(subtype == "" || subtype == "mid_turn_user_message")
		if typed {
			gemini.ReadUser(parts, row.Text("systemPayload", "displayText"), r)
		} else {
			r.Say(history.Other, gemini.Prose(parts))
		}
	case "assistant":
		r.Say(history.Assistant, gemini.Prose(parts))
		for part := range parts.Items() {
			if call := part.Object().Get("functionCall").Object(); call != nil {
				r.Call(call.Text("id"), translate(call.Text("name"), call.Get("args")))
			}
		}
	case "tool_result":
		gemini.ReadResults(parts, r)
	}
}

// latestEnded lists the background tasks that have ended since the previous tool result.
// Their notices fire no hook, so the next result carries the review.
func latestEnded(path string) (tasks []string) {
	_ = host.Backward(path, func(line []byte) bool { // without a transcript there are none
		row := host.Row(line)
		if row.Text("subtype") == "notification" {
			if task := host.EndedTask(gemini.Prose(row.Get("message", "parts"))); task != "" {
				tasks = append(tasks, task)
			}
		}
		return row.Text("type") != "tool_result"
	})
	return tasks
}
