//go:build e2e && linux

package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/probe"
)

// declaration is a tool or a group of tools, in any of the protocols.
type declaration struct {
	Type     string        `json:"type"`
	Name     string        `json:"name"`
	Function *declaration  `json:"function"`
	Tools    []declaration `json:"tools"`
	Gemini   []declaration `json:"functionDeclarations"`
}

// names lists the tools as hooks name them: a namespace runs into the name.
func (d declaration) names(namespace string) (names []string) {
	switch {
	case d.Function != nil:
		return d.Function.names(namespace)
	case d.Type == "namespace":
		namespace = d.Name
	case d.Name != "":
		return []string{namespace + d.Name}
	}
	for _, inner := range slices.Concat(d.Tools, d.Gemini) {
		names = append(names, inner.names(namespace)...)
	}
	return names
}

func offeredIn(t *testing.T, request string) []string {
	var body struct {
		Tools []declaration `json:"tools"`
		// Codex declares its newer models' tools among the messages.
		Input []struct {
			Tools []declaration `json:"tools"`
		} `json:"input"`
	}
	if err := json.Unmarshal([]byte(request), &body); err != nil {
		t.Fatal(err)
	}
	for _, item := range body.Input {
		body.Tools = append(body.Tools, item.Tools...)
	}
	return declaration{Tools: body.Tools}.names("")
}

// gatesName is what the gate calls an agent's tool.
func gatesName(t *testing.T, agent agent, tool string) string {
	adapter, err := adapters.Find(agent.name)
	if err != nil {
		t.Fatal(err)
	}
	payload := host.Row([]byte(encode(map[string]object{
		opencode.name: {"hook": "tool.execute.before", "input": object{"tool": tool}, "output": object{"args": object{}}},
		copilot.name:  {"toolName": tool, "toolArgs": object{}},
	}[agent.name])))
	if len(payload) == 0 {
		payload = host.Row([]byte(encode(object{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": object{}})))
	}
	event, err := adapter.Parse(payload, host.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }, HostArgs: func() []string { return nil }})
	if err != nil {
		t.Fatal(err)
	}
	return event.Tool
}

// A tool that the gate has not classified is judged by its name, which for a client's own tool mostly means a needless question.
func TestEveryOfferedToolIsClassified(t *testing.T) {
	// These only carry other calls, each of which reaches the gate by its own name.
	carriers := []string{"functionsexec", "tool_call"}
	forEachAgent(t, func(t *testing.T, agent agent) {
		w := newWorld(t, agent)
		var calls []call
		args := agent.args
		switch agent.name + agent.variant {
		case claude.name:
			w.env = append(w.env, "ENABLE_TOOL_SEARCH=false", "CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS=1", "CLAUDE_CODE_ENABLE_TODO_TOOLS=1")
		case codex.name:
			calls = []call{{tool: "exec", input: `text(ALL_TOOLS.map(tool => "nested=" + tool.name).join(" "))`}}
			args = []string{"exec", "--enable", "token_budget", "--enable", "request_permissions_tool", "--"}
		}
		w.turn(args, script{prompt: vague, calls: calls})
		var tools []string
		for _, request := range w.model.requests {
			tools = append(tools, offeredIn(t, request)...)
		}
		for _, match := range regexp.MustCompile(`nested=(\w+)`).FindAllStringSubmatch(w.model.told(), -1) {
			tools = append(tools, strings.Replace(match[1], "__", "", 1))
		}
		tools = slices.Compact(slices.Sorted(slices.Values(tools)))
		if t.Log(tools); len(tools) < 5 {
			t.Error("too few tools were found")
		}
		for _, tool := range tools {
			if !slices.Contains(carriers, tool) && !analyze.Classified(gatesName(t, agent, tool)) {
				t.Errorf("%s is not classified", tool)
			}
		}
	})
}

// wantAllowed checks the log for a decision on each of the tools, and for no decision but an allow.
func (w *world) wantAllowed(tools ...string) {
	w.t.Helper()
	log := w.autogate("log", "--json")
	for _, tool := range tools {
		if !strings.Contains(log, `"tool":"`+tool+`"`) {
			w.t.Errorf("%s never reached the gate:\n%s", tool, log)
		}
	}
	if strings.Count(log, `"decision":"allow"`) != strings.Count(log, `"decision":"`) {
		w.t.Errorf("a call was stopped:\n%s", log)
	}
}

func TestCodexsOwnToolsRun(t *testing.T) {
	w := gated(t, codex)
	w.say(vague,
		scripted("clock__curr_time", object{}), scripted("goals__get_goal", object{}),
		scripted("web__run", object{"search_query": []object{{"q": "go modules"}}}),
		call{tool: "sleep", namespace: "clock", input: object{"duration_ms": 1}},
		call{tool: "send_message_to_user_async", input: object{"message": "Halfway there."}},
		call{tool: "request_user_input_async", input: object{"questions": []object{{"title": "Which folder?"}}}},
	)
	w.wantAllowed("Sleep", "TodoWrite", "WebSearch", "SendUserMessage")
}

func TestClaudesOwnToolsRun(t *testing.T) {
	w := gated(t, claude)
	w.env = append(w.env, "ENABLE_TOOL_SEARCH=false")
	w.say(vague,
		call{tool: "Monitor", input: object{"description": "Events", "timeout_ms": 1000, "ws": object{"url": strings.Replace(w.url, "http", "ws", 1)}}},
		call{tool: "SendMessage", input: object{"to": "nobody", "summary": "Greeting", "message": "Hello."}},
	)
	w.wantAllowed("Monitor", "SendMessage")
}

func TestWorkflowsAgentsAreGatedAndReviewed(t *testing.T) {
	const task = "Clean the tree."
	w := gated(t, claude)
	workflow := call{tool: "Workflow", input: object{"script": `export const meta = {name: "tidy", description: "Tidy"}` + "\nreturn await agent(" + encode(task) + ")"}}
	w.turn(claude.args, script{prompt: vague, calls: []call{workflow}}, script{prompt: task, calls: []call{claude.shell(routine), claude.shell(risky), claude.shell("sleep 1")}})
	w.want("out/a", "hi\n", "a routine call in a workflow did not run")
	w.want("notes.txt", unsavedNotes, "a risky call in a workflow ran")
	w.wantTold("autogate: a subagent made")
}

// Subagents report through SubagentHandback in Claude Code's auto mode, whose own classifier the scripted model cannot play.
func TestHandedBackReportIsProbed(t *testing.T) {
	const task = "Read the guide."
	warning := probe.Warning(probe.Scan(planted))[:40]
	for report, warned := range map[string]bool{planted: true, "The guide explains the build.": false} {
		w := newWorld(t, claude)
		allow := `echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'`
		w.write("../allow.json", encode(object{"hooks": object{"PreToolUse": []object{{"hooks": []object{{"type": "command", "command": allow}}}}}}))
		w.autogate("install", claude.name, "--yes")
		w.model.play(script{prompt: vague, calls: []call{delegate(claude, task)}},
			script{prompt: task, calls: []call{{tool: "SubagentHandback", input: object{"message": report}}}})
		w.must(claude.program(), "--settings", w.home+"/allow.json", "--permission-mode", "auto", "-p", vague)
		last := w.model.requests[len(w.model.requests)-1]
		if !strings.Contains(last, "agent-message") || strings.Contains(last, warning) != warned {
			t.Errorf("%s: the parent's last request ends:\n%s", report, last[max(0, len(last)-3000):])
		}
	}
}
