package analyze

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// lowering records the effects of one call of a tool.
type lowering func(s trace.Scope, call Call, in input) error

// Classified reports whether the gate knows a tool, and so need not guess from its name.
func Classified(tool string) bool {
	_, lower := agentTool(tool)
	return lower != nil
}

// agentTool describes the agents' own tools, under Claude Code's names. It gives nil for any other.
func agentTool(name string) (Class, lowering) {
	switch name {
	case "Bash":
		return Shell, lowerShell
	case "Monitor":
		return Shell, lowerMonitor
	case "PowerShell":
		return Shell, lowerPowerShell
	case "Read", "NotebookRead":
		return Viewer, lowerRead
	case "Grep":
		return Viewer, lowerGrep
	case "Glob", "LS":
		return Viewer, lowerListing
	case "Write", "Edit", "MultiEdit", "NotebookEdit":
		return Other, lowerEdit
	case "Patch":
		return Other, lowerPatch
	case "WebFetch":
		return Other, lowerWebFetch
	case "WebSearch":
		return Other, lowerWebSearch
	case "Agent", "Task":
		return Subagent, lowerAgent
	case "Workflow":
		return Subagent, lowerWorkflow
	case "SendMessage", "SendFile":
		return Other, lowerMessage
	case "ScheduleWakeup", "CronCreate":
		return Other, lowerSchedule
	case "SendUserMessage", "SendUserFile", "PushNotification", "GenerateImage":
		return Viewer, lowerAttachments
	case "Artifact", "Projects", "RemoteTrigger":
		return Other, lowerAccountTool
	case "ExitWorktree":
		return Other, lowerExitWorktree
	case "AskUserQuestion", "ExitPlanMode", "ProposeGoal", "propose_skills", "OfferChromeSetup", "ShowOnboardingRolePicker":
		return Dialog, noEffects
	case "TodoWrite", "TodoRead", "TaskCreate", "TaskUpdate", "TaskGet", "TaskList", "TaskOutput", "TaskStop", "BashOutput", "KillShell", "KillBash",
		"ToolSearch", "Skill", "SlashCommand", "EnterPlanMode", "EnterWorktree", "LSP", "ListAgents", "ReportFindings", "StructuredOutput", "Sleep",
		"CronList", "CronDelete", "TeamCreate", "TeamDelete", "SubagentHandback", "ReadNotifications", "EndConversation",
		"ListMcpResourcesTool", "ReadMcpResourceTool", "ReadMcpResourceDirTool", "RefreshMcpTools", "WaitForMcpServers":
		return Viewer, noEffects
	}
	return Other, nil
}

func lowerTool(s trace.Scope, call Call, in input) (Class, error) {
	class, lower := agentTool(call.Tool)
	if lower == nil {
		lower = lowerByName
	}
	if call.Tool == "Monitor" && in.raw("command") == nil {
		class = Other // it listens on a socket
	}
	return class, lower(s, call, in)
}

func noEffects(trace.Scope, Call, input) error { return nil }

// lowerByName reads an MCP tool, or any other that is not classified.
func lowerByName(s trace.Scope, call Call, _ input) error {
	server, name := "", call.Tool
	if rest, ok := strings.CutPrefix(call.Tool, "mcp__"); ok {
		server, name, _ = strings.Cut(rest, "__")
	}
	c := shell.Start(s, handlers.Run)
	handlers.Tool(c, server, name, call.Input)
	c.Finish()
	return nil
}

func lowerShell(s trace.Scope, _ Call, in input) error { return lowerTyped(s, in, (*shell.Cmd).Typed) }

func lowerTyped(s trace.Scope, in input, walk func(*shell.Cmd, string)) error {
	c := shell.Start(s, handlers.Run)
	if run := func() { walk(c, in.text("command")) }; in.is("run_in_background") {
		c.Background(run)
	} else {
		run()
	}
	c.Finish()
	return in.require("command")
}

// lowerMonitor follows a command's output, or a WebSocket.
func lowerMonitor(s trace.Scope, call Call, in input) error {
	if in.raw("ws").Kind() != '{' {
		return lowerShell(s, call, in)
	}
	socket, err := parseInput(in.raw("ws"))
	s.Fetch(trace.Request{URL: socket.text("url"), Headers: strings.Join(socket.texts("protocols"), " ")})
	if in.raw("command") != nil {
		err = cmp.Or(err, lowerShell(s, call, in))
	}
	return cmp.Or(err, socket.require("url"))
}

func lowerPowerShell(s trace.Scope, _ Call, in input) error {
	return lowerTyped(s, in, handlers.PowerShell)
}

func lowerRead(s trace.Scope, _ Call, in input) error {
	path := filePath(s, in)
	if path == "" {
		return in.require("file_path")
	}
	s.Print(s.Read(path))
	return nil
}

func lowerGrep(s trace.Scope, _ Call, in input) error {
	mode := in.text("output_mode")
	handlers.Search(s, cmp.Or(home(s, in.text("path")), "."), in.text("glob"), mode != "files_with_matches" && mode != "count")
	return nil
}

func lowerListing(s trace.Scope, _ Call, in input) error {
	s.Routine(effect.Read, effect.ActRead, s.Resolve(cmp.Or(home(s, in.text("path")), ".")))
	return nil
}

func lowerPatch(s trace.Scope, _ Call, in input) error {
	handlers.Patch(s, in.text("patch"))
	return in.require("patch")
}

func lowerExitWorktree(s trace.Scope, _ Call, in input) error {
	if in.is("discard_changes") {
		s.Soft(effect.DataLoss, effect.Effect{Kind: effect.Git, Action: effect.ActDiscard, Noun: "worktree", Irreversible: true, Summary: "discards the changes in a worktree"})
	}
	return nil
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

func lowerEdit(s trace.Scope, call Call, in input) error {
	path := filePath(s, in)
	if path == "" {
		return cmp.Or(in.require("file_path"), errEmptyPath)
	}
	switch call.Tool {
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
