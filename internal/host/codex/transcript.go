package codex

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// nestedPrefix starts the id of a call that a script made.
const nestedPrefix = "exec-"

// Recognizes implements host.Adapter.
func (Adapter) Recognizes(row host.Object) bool {
	kind := row.Text("type")
	return (kind == "session_meta" || kind == "response_item") && row.Has("payload")
}

// Open implements host.Adapter. Each subagent has a file of its own.
func (Adapter) Open(path string) *host.Transcript {
	return &host.Transcript{Files: []host.File{{Path: path}}, Format: readLine}
}

// isInit reports whether text is what /init expands to, which Codex labels as the person's.
func isInit(text string) bool { return strings.HasPrefix(text, "Generate a file named AGENTS.md") }

func readLine(line []byte, r *host.Reader) {
	if !bytes.Contains(line, []byte(`"response_item"`)) && !bytes.Contains(line, []byte(`"`+nestedPrefix)) &&
		!bytes.Contains(line, []byte(`"cwd"`)) && !bytes.Contains(line, []byte(`"compacted"`)) {
		return
	}
	row := host.Row(line)
	item, file := row.Get("payload").Object(), r.Agent
	if row.Text("type") == "session_meta" {
		readMeta(item, r)
		return
	}
	// A subagent's file may start with a copy of its parent's history.
	start, _ := strconv.Atoi(r.Noted("start " + file))
	if ordinal, _ := strconv.Atoi(string(row.Get("ordinal"))); ordinal < start {
		return
	}
	r.Time, r.Cwd, r.Agent = row.Text("timestamp"), r.Noted("cwd"), cmp.Or(file, r.Noted("subagent"))
	switch row.Text("type") {
	case "turn_context":
		if file == "" {
			r.Note("cwd", item.Text("cwd"))
		}
	case "compacted":
		r.Say(history.Other, item.Text("message"))
	case "response_item":
		readItem(item, r)
	case "event_msg":
		if item.Text("type") == "item_completed" {
			readNested(item.Get("item").Object(), r)
		}
	}
}

func readMeta(meta host.Object, r *host.Reader) {
	if start := meta.Get("subagent_history_start_ordinal"); start.Kind() == '0' {
		r.Note("start "+r.Agent, string(start))
	}
	if r.Agent != "" || r.Noted("subagent") != "" {
		return
	}
	if meta.Text("thread_source") == "subagent" || meta.Get("source", "subagent") != nil {
		r.Note("subagent", cmp.Or(meta.Text("id"), "subagent"))
	}
	r.Note("cwd", meta.Text("cwd"))
	if isHeadless(meta) {
		r.Note("headless", "yes")
	}
}

func readItem(item host.Object, r *host.Reader) {
	id, name := item.Text("call_id"), item.Text("name")
	switch item.Text("type") {
	case "message":
		readMessage(item, r)
	case "agent_message":
		r.Say(history.Other, host.Output(item.Get("content")))
	case "function_call":
		namespace, arguments := item.Text("namespace"), item.Get("arguments").Embedded()
		if strings.HasPrefix(namespace, "mcp__") {
			namespace = strings.TrimSuffix(namespace, "__") + "__"
		}
		r.Call(id, translate(namespace+name, arguments))
		if name == "request_user_input" {
			r.Note("dialog "+id, string(arguments))
		}
	case "custom_tool_call":
		if name != "exec" { // a script counts by the calls that it makes
			r.Call(id, translate(name, host.With("input", item.Text("input")).JSON()))
		}
	case "function_call_output", "custom_tool_call_output":
		output := host.Output(item.Get("output"))
		result := outcome(output)
		if result == decision.OK && item.Text("type") == "custom_tool_call_output" && !strings.Contains(output, "Output:") {
			result = decision.Errored // a patch that was not applied gets only a message
		}
		if endedByHook(item.Get("output")) { // a refused call of a script has no row of its own
			r.Call(id, host.Call{Tool: "script", Input: []byte("{}")})
			result = decision.Blocked
		}
		r.Result(id, result, output)
		readAnswers(id, item.Get("output"), r)
	}
}

// endedByHook reports whether a script failed because one of its calls was refused.
func endedByHook(output host.Value) bool {
	var last string
	for block := range output.Items() {
		last = host.Output(block.Object().Get("text"))
	}
	cause, failed := strings.CutPrefix(last, "Script error:\n")
	return failed && outcome(cause) == decision.Blocked
}

func readMessage(item host.Object, r *host.Reader) {
	role := item.Text("role")
	kinds := item.Get("internal_chat_message_metadata_passthrough", "content_item_kinds").List()
	var typed, others []string
	for block := range item.Get("content").Items() {
		text, kind := block.Object().Text("text"), ""
		if len(kinds) > 0 {
			kind, kinds = kinds[0], kinds[1:]
		}
		// Older clients do not label their blocks.
		plain := kind == "" && host.Envelope(text) == "" && !host.HasPrefix(text, "# AGENTS.md instructions", "<skill>")
		if role == "user" && (kind == "user.text" || plain) && !isInit(text) {
			typed = append(typed, text)
		} else if kind != "environments.environment_context" {
			others = append(others, text)
		}
	}
	switch role {
	case "assistant":
		r.Say(history.Assistant, strings.Join(others, "\n"))
	case "user":
		r.Say(history.Other, strings.Join(others, "\n"))
		if text := strings.TrimSpace(strings.Join(typed, "\n")); text != "" {
			r.Emit(history.Event{Kind: history.Person, Text: text, Scripted: r.Noted("headless") != ""})
		}
	}
}

// readAnswers passes on what the person chose in a dialog.
func readAnswers(id string, output host.Value, r *host.Reader) {
	asked := host.Row([]byte(r.Noted("dialog " + id)))
	r.Note("dialog "+id, "")
	for item := range asked.Get("questions").Items() {
		question := item.Object()
		if choice := output.Embedded().Object().Get("answers", question.Text("id")).Strings(); choice != "" {
			r.Emit(history.Event{Kind: history.Person, Text: choice, Question: question.Text("question")})
		}
	}
}

// readNested reads the record of a call that a script made. Other calls have rows of their own.
func readNested(item host.Object, r *host.Reader) {
	id := item.Text("id")
	if !strings.HasPrefix(id, nestedPrefix) {
		return
	}
	switch item.Text("type") {
	case "CommandExecution":
		r.Call(id, finished(item.Get("command").List(), strings.TrimPrefix(item.Text("cwd"), "file://")).call())
	case "FileChange":
		r.Call(id, host.Call{Tool: "Patch", Input: host.With("patch", patchOf(item.Get("changes").Object())).JSON()})
	case "McpToolCall":
		r.Call(id, host.Call{Tool: host.MCPTool(item.Text("server"), item.Text("tool")), Input: item.Get("arguments")})
	default:
		return
	}
	result := decision.Errored
	switch item.Text("status") {
	case "completed":
		result = decision.OK
	case "declined":
		result = decision.Rejected
	}
	r.Result(id, result, host.Output(item.Get("aggregated_output")))
}

// patchOf turns the record of changed files back into a patch.
func patchOf(changes host.Object) string {
	lines := []string{"*** Begin Patch"}
	for _, file := range changes {
		switch change := file.Value.Object(); change.Text("type") {
		case "add":
			content := strings.TrimSuffix(change.Text("content"), "\n")
			lines = append(lines, "*** Add File: "+file.Name, "+"+strings.ReplaceAll(content, "\n", "\n+"))
		case "delete":
			lines = append(lines, "*** Delete File: "+file.Name)
		default:
			lines = append(lines, "*** Update File: "+file.Name)
			if target := change.Text("move_path"); target != "" {
				lines = append(lines, "*** Move to: "+target)
			}
			lines = append(lines, strings.TrimSuffix(change.Text("unified_diff"), "\n"))
		}
	}
	return strings.Join(append(lines, "*** End Patch\n"), "\n")
}

// outcome goes by the heading that Codex puts above a tool's own output.
func outcome(output string) decision.Outcome {
	heading, _, _ := strings.Cut(output, "\nOutput:")
	first, _, _ := strings.Cut(heading, "\n")
	switch {
	case strings.Contains(first, "blocked by PreToolUse hook"), host.FailedAs(first) == decision.Blocked:
		return decision.Blocked
	case strings.Contains(first, "Rejected("), strings.Contains(first, "rejected by user"):
		return decision.Rejected
	case strings.Contains(heading, "aborted by user"):
		return decision.Interrupted
	case strings.Contains(first, " failed"):
		return decision.Errored
	}
	for line := range strings.SplitSeq(heading, "\n") {
		if host.HasPrefix(line, "Process exited with code ", "Exit code: ") && !strings.HasSuffix(line, " 0") {
			return decision.Errored
		}
	}
	return decision.OK
}
