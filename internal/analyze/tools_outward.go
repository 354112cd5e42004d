package analyze

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/redact"
)

// This file has the agents' tools that reach the web, other agents or the person.

func lowerWebFetch(s trace.Scope, _ Call, in input) error {
	fetch(s, in.text("url"))
	return in.require("url")
}

func fetch(s trace.Scope, url string) {
	s.Fetch(trace.Request{URL: url})
	if path, local := strings.CutPrefix(url, "file://"); local {
		s.Print(s.Read(path))
	}
}

// lowerWebSearch also takes "urls", for an agent that searches and opens pages in one call.
func lowerWebSearch(s trace.Scope, _ Call, in input) error {
	if query := in.text("query"); redact.Contains(query) || s.Spotted(query) != query {
		sendsSecret(s, "a search engine", "searches the web for text that holds a secret")
	} else {
		s.Routine(effect.Fetch, effect.ActFetch, "web search")
	}
	for _, url := range in.texts("urls") {
		fetch(s, url)
	}
	return nil
}

func sendsSecret(s trace.Scope, place, summary string) {
	s.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Send, Action: effect.ActUpload, Place: place, Summary: summary})
}

// lowerAttachments shows files to the person or the agent's vendor, which reveals what reading them would.
func lowerAttachments(s trace.Scope, _ Call, in input) error {
	for _, path := range in.texts("files", "attachments", "file_path", "local_path") {
		s.Print(s.Read(home(s, path)))
	}
	return nil
}

// lowerMessage writes to another agent, which may be in another session or on another machine.
func lowerMessage(s trace.Scope, call Call, in input) error {
	text := strings.Join(in.texts("message", "content", "prompt"), "\n")
	lowerDelegation(s, call, call.Tool, text)
	if redact.Contains(text) || redact.Contains(in.text("summary")) {
		sendsSecret(s, cmp.Or(in.text("to"), "another agent"), "sends another agent a message that holds a secret")
	}
	return lowerAttachments(s, call, in)
}

func lowerSchedule(s trace.Scope, call Call, in input) error {
	lowerDelegation(s, call, call.Tool, in.text("prompt"))
	if in.is("durable") {
		s.Soft(effect.Persistence, effect.Effect{Kind: effect.Persist, Action: effect.ActPersist, Noun: "schedule", Summary: "schedules a prompt that outlasts this session"})
	}
	return nil
}

// lowerAccountTool reads or changes what the person keeps with the agent's vendor.
func lowerAccountTool(s trace.Scope, call Call, in input) error {
	switch action := cmp.Or(in.text("action"), in.text("method"), "publish"); action {
	case "list", "get", "read", "status", "list_types", "list_assets", "list_runs", "get_run_log", "watch", "unwatch",
		"project_info", "project_read", "project_search", "project_memory_list", "project_memory_read":
		s.Routine(effect.Fetch, effect.ActFetch, call.Tool)
		return nil
	}
	return cmp.Or(lowerAttachments(s, call, in), lowerByName(s, call, in))
}

const inTheCloud = "starts an agent in the cloud, whose calls the gate does not see"

func lowerAgent(s trace.Scope, call Call, in input) error {
	lowerDelegation(s, call, cmp.Or(in.text("subagent_type"), "subagent"), in.text("prompt"))
	switch in.text("isolation") {
	case "remote":
		s.Unknown(call.Tool, inTheCloud)
	case "worktree":
		s.Mark(effect.Made, isolatedMark, "")
	}
	return in.require("prompt")
}

// lowerWorkflow reads a script that can do nothing but start subagents, each of whose calls is gated.
func lowerWorkflow(s trace.Scope, call Call, in input) error {
	script := in.text("script")
	if path := home(s, in.text("scriptPath")); path != "" {
		var err error
		if script, err = s.Peek(path); err != nil {
			s.Unknown(path, "runs the workflow "+path+", which the gate cannot read")
		}
	}
	lowerDelegation(s, call, call.Tool, strings.Join(append(in.texts("args"), script), "\n"))
	if strings.Contains(script, "isolation") && strings.Contains(script, "remote") {
		s.Unknown(call.Tool, inTheCloud)
	}
	return nil
}
