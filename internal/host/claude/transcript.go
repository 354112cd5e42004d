package claude

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

// Recognizes implements host.Adapter.
func (Adapter) Recognizes(row host.Object) bool {
	kind := row.Text("type")
	return (kind == "user" || kind == "assistant") && row.Get("message", "content") != nil
}

// Open implements host.Adapter. The subagents' events follow the root session's.
func (Adapter) Open(path string) *host.Transcript {
	transcript := newTranscript(path)
	for _, folder := range append([]string{subagentFolder(path)}, workflowFolders(path)...) {
		transcript.Follow(folder, subagentPrefix, host.Subagents(folder, subagentPrefix)...)
	}
	return transcript
}

const (
	subagentPrefix = "agent-"
	workflows      = "workflows"
)

func newTranscript(path string, subagents ...string) *host.Transcript {
	transcript := &host.Transcript{Files: []host.File{{Path: path}}, Format: readLine}
	for _, agent := range subagents {
		if agent != "" {
			transcript.Follow(folderOf(path, agent), subagentPrefix, agent)
		}
	}
	return transcript
}

// folderOf finds a subagent's file. Each run of a workflow has a folder of its own, in which the
// file of metadata comes first.
func folderOf(path, agent string) string {
	for _, run := range workflowFolders(path) {
		for _, suffix := range [...]string{".meta.json", ".jsonl"} {
			if _, err := os.Stat(filepath.Join(run, subagentPrefix+agent+suffix)); err == nil {
				return run
			}
		}
	}
	return subagentFolder(path)
}

func workflowFolders(path string) []string {
	return host.Matches(filepath.Join(subagentFolder(path), workflows), "*")
}

func subagentFolder(path string) string {
	return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents")
}

func readLine(line []byte, r *host.Reader) {
	switch host.LeadingType(line) {
	case "", "user", "assistant", "attachment":
	default:
		return
	}
	if !bytes.Contains(line, []byte(`"message"`)) && !bytes.Contains(line, []byte(`"queued_command"`)) {
		return
	}
	row := host.Row(line)
	r.Time, r.Cwd = row.Text("timestamp"), row.Text("cwd")
	if row.Is("isSidechain") {
		r.Agent = cmp.Or(r.Agent, row.Text("agentId"), "sidechain")
	}
	switch row.Text("type") {
	case "assistant":
		readAssistant(row.Get("message", "content"), r)
	case "user":
		readUser(row, r)
	case "attachment":
		readQueued(row, r)
	}
}

func readAssistant(content host.Value, r *host.Reader) {
	r.Say(history.Assistant, content.Text())
	for item := range content.Items() {
		switch block := item.Object(); block.Text("type") {
		case "text":
			r.Say(history.Assistant, block.Text("text"))
		case "tool_use":
			id, call := block.Text("id"), host.Call{Tool: block.Text("name"), Input: block.Get("input")}
			r.Call(id, call)
			noteDialog(id, call, r)
		}
	}
}

func readUser(row host.Object, r *host.Reader) {
	content := row.Get("message", "content")
	texts, isResult := []string{content.Text()}, false
	for item := range content.Items() {
		switch block := item.Object(); block.Text("type") {
		case "text":
			texts = append(texts, block.Text("text"))
		case "tool_result":
			isResult = true
			readResult(row, block, r)
		}
	}
	if !isResult { // text beside a result is the client's or the tool's
		readMessage(row, texts, r)
	}
}

func readResult(row, block host.Object, r *host.Reader) {
	result := history.Event{Kind: history.Result, CallID: block.Text("tool_use_id"), Text: host.Output(block.Get("content"))}
	permission := row.Get("permissionDecision").Object()
	source := permission.Text("source")
	result.Outcome = outcome(row, source, block.Is("is_error"), result.Text)
	// A saved rule is "user_permanent" too, but then nobody was asked.
	result.Approved = permission.Text("decision") == "accept" &&
		(source == "user_temporary" || source == "user_permanent" && permission.Text("reasonType") != "rule")
	r.Emit(result)
	readDialog(row, result, r)
	r.Say(history.Person, row.Text("userFeedback"))
}

func outcome(row host.Object, source string, isError bool, text string) decision.Outcome {
	switch kind := row.Text("toolDenialKind"); {
	case !isError:
		return decision.OK
	case row.Is("toolDenialByPerson"), source == "user_reject", source == "user_abort":
		return decision.Rejected
	case kind == string(decision.Unavailable), kind == string(decision.ParsingError), kind == string(decision.TooLong):
		return decision.Outcome(kind)
	case kind == "user-rejected" && source != "config":
		return decision.Rejected
	case kind == "interrupted", strings.HasPrefix(text, interruption):
		return decision.Interrupted
	case kind != "":
		return decision.Blocked
	// Older transcripts have only the text.
	case strings.HasPrefix(text, "The user doesn't want to"):
		return decision.Rejected
	case strings.HasPrefix(text, "PreToolUse"):
		return decision.Blocked
	}
	return decision.Errored
}
