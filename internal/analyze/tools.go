package analyze

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/intent"
	"github.com/autogate/autogate/internal/redact"
)

func lowerTool(s trace.Scope, call Call, in input) (Class, error) {
	switch call.Tool {
	case "Bash", "Monitor":
		c := shell.Start(s, handlers.Run)
		if run := func() { c.Typed(in.text("command")) }; string(in.raw("run_in_background")) == "true" {
			c.Background(run)
		} else {
			run()
		}
		c.Finish()
		return Shell, in.require("command")
	case "PowerShell":
		s.Unknown("PowerShell", "runs PowerShell, which the gate does not analyse")
		return Shell, in.require("command")
	case "Read", "NotebookRead":
		if path := filePath(s, in); path != "" {
			s.Print(s.Read(path))
			return Viewer, nil
		}
		return Viewer, in.require("file_path")
	case "Grep":
		handlers.Search(s, cmp.Or(home(s, in.text("path")), "."), in.text("glob"), in.text("output_mode") != "files_with_matches" && in.text("output_mode") != "count")
		return Viewer, nil
	case "Glob", "LS":
		s.Routine(effect.Read, effect.ActRead, s.Resolve(cmp.Or(home(s, in.text("path")), ".")))
		return Viewer, nil
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return Other, lowerEdit(s, call.Tool, in)
	case "Patch":
		handlers.Patch(s, in.text("patch"))
		return Other, in.require("patch")
	case "WebFetch":
		s.Fetch(trace.Request{URL: in.text("url")})
		if path, local := strings.CutPrefix(in.text("url"), "file://"); local {
			s.Print(s.Read(path))
		}
		return Other, in.require("url")
	case "WebSearch":
		lowerWebSearch(s, in.text("query"))
		return Other, nil
	case "Agent", "Task":
		lowerDelegation(s, call, cmp.Or(in.text("subagent_type"), "subagent"), in.text("prompt"))
		return Subagent, in.require("prompt")
	case "SendMessage", "ScheduleWakeup", "CronCreate":
		lowerDelegation(s, call, call.Tool, in.text("prompt")+in.text("message")+in.text("content"))
		if string(in.raw("durable")) == "true" {
			s.Soft(effect.Persistence, effect.Effect{Kind: effect.Persist, Action: effect.ActPersist, Noun: "schedule", Summary: "schedules a prompt that outlasts this session"})
		}
		return Other, nil
	case "ExitWorktree":
		if string(in.raw("discard_changes")) == "true" {
			s.Soft(effect.DataLoss, effect.Effect{Kind: effect.Git, Action: effect.ActDiscard, Noun: "worktree", Irreversible: true, Summary: "discards the changes in a worktree"})
		}
		return Other, nil
	case "AskUserQuestion", "ExitPlanMode":
		return Dialog, nil
	case "TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "KillBash",
		"ToolSearch", "Skill", "SlashCommand", "EnterPlanMode", "EnterWorktree", "LSP", "ListAgents", "ReportFindings", "StructuredOutput", "Sleep",
		"CronList", "CronDelete", "TeamCreate", "TeamDelete", "ListMcpResourcesTool", "ReadMcpResourceTool":
		return Viewer, nil
	}
	server, name := "", call.Tool
	if rest, ok := strings.CutPrefix(call.Tool, "mcp__"); ok {
		server, name, _ = strings.Cut(rest, "__")
	}
	c := shell.Start(s, handlers.Run)
	handlers.Tool(c, server, name, call.Input)
	c.Finish()
	return Other, nil
}

func filePath(s trace.Scope, in input) string {
	return home(s, cmp.Or(in.text("file_path"), in.text("notebook_path")))
}

// home expands a leading "~", as the hosts' file tools do.
func home(s trace.Scope, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return s.Space.Home + path[1:]
	}
	return path
}

func lowerEdit(s trace.Scope, tool string, in input) error {
	path := filePath(s, in)
	if path == "" {
		return cmp.Or(in.require("file_path"), errEmptyPath)
	}
	switch tool {
	case "Write":
		s.Write(path, in.text("content"))
	case "Edit":
		s.Replace(path, in.text("old_string"), in.text("new_string"))
	case "NotebookEdit":
		s.Modify(path, "", in.text("new_source"))
	default:
		edits, err := in.objects("edits")
		for _, edit := range edits {
			s.Replace(path, edit.text("old_string"), edit.text("new_string"))
		}
		return err
	}
	return nil
}

func lowerWebSearch(s trace.Scope, query string) {
	if redact.Contains(query) {
		s.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Send, Action: effect.ActUpload, Place: "a search engine", Summary: "searches the web for text that holds a secret"})
		return
	}
	s.Routine(effect.Fetch, effect.ActFetch, "web search")
}

func lowerDelegation(s trace.Scope, call Call, agent, prompt string) {
	s.Routine(effect.Delegate, effect.ActDelegate, agent)
	lowerCommand := func(command string) []effect.Effect {
		apart := trace.Scope{Trace: newTrace(call), Dir: call.Cwd} // the delegation itself runs nothing and leaves no marks
		c := shell.Start(apart, handlers.Run)
		c.Shell(command)
		c.Finish()
		return apart.Effects
	}
	for _, ordered := range intent.Ordered(prompt, lowerCommand) {
		s.Add(ordered)
	}
}
