package codex

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/internal/host"
)

// headOf gives the description of a thread, with which its file starts.
func headOf(path string) host.Object { return host.FirstRow(path).Get("payload").Object() }

// isHeadless reports whether a thread is a run of `codex exec`. Programs that wrap it, such as the SDK, change the originator.
func isHeadless(meta host.Object) bool {
	return meta.Text("source") == "exec" || meta.Text("originator") == "codex_exec"
}

// Thread returns the ids of a transcript's root session and, if the file is a subagent's, of that subagent.
func Thread(path string) (root, agent string) {
	meta := headOf(path)
	own := meta.Text("id")
	if root = cmp.Or(meta.Text("session_id"), own); root != own {
		agent = own
	}
	return root, agent
}

// sessionTranscript finds the root's file, since a subagent's payload names only its own.
func sessionTranscript(path string, session autogate.Session) *host.Transcript {
	if session.Agent == "" || path == "" {
		return Adapter{}.Open(path)
	}
	day, name := filepath.Dir(path), "rollout-*"+session.ID+".jsonl"
	roots := host.Matches(day, name)
	if len(roots) == 0 {
		roots = append(host.Matches(filepath.Join(day, "..", "..", ".."), "*/*/*/"+name), filepath.Join(day, name))
	}
	transcript := Adapter{}.Open(roots[0])
	transcript.Files = append(transcript.Files, host.File{Path: path, Agent: session.Agent})
	return transcript
}

// latestReports gives the messages that subagents have sent since the previous tool result.
func latestReports(path string) (reports string) {
	rows := 0
	_ = host.Backward(path, func(line []byte) bool { // without a transcript there are none
		if rows++; !bytes.Contains(line, []byte(`"response_item"`)) {
			return rows < rowsToTry
		}
		switch item := host.Row(line).Get("payload").Object(); item.Text("type") {
		case "function_call_output", "custom_tool_call_output":
			return false
		case "agent_message":
			reports += `"` + item.Text("author") + `"`
		case "message":
			if text := host.Output(item.Get("content")); host.Envelope(text) == "subagent_notification" {
				reports += text
			}
		}
		return rows < rowsToTry
	})
	return reports
}

// reporters finds the files of the subagents that reports name, in quotes, by id or by path.
func reporters(path string, session autogate.Session, reports string) (files []host.File) {
	if reports == "" || path == "" {
		return nil
	}
	sessions := filepath.Join(filepath.Dir(path), "..", "..", "..")
	for _, later := range host.Matches(sessions, "*/*/*/rollout-*.jsonl") {
		if later == path || dayOf(later) < dayOf(path) {
			continue
		}
		meta := headOf(later)
		id := meta.Text("id")
		named := strings.Contains(reports, `"`+id+`"`) || strings.Contains(reports, `"`+cmp.Or(meta.Text("agent_path"), id)+`"`)
		if named && meta.Text("session_id") == session.ID && id != session.ID {
			files = append(files, host.File{Path: later, Agent: id})
		}
	}
	return files
}

// dayOf is the part of a file's name that sorts by the day on which its thread began.
func dayOf(path string) string {
	day, _, _ := strings.Cut(filepath.Base(path), "T")
	return day
}
