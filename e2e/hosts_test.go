//go:build e2e && linux

package e2e

import (
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func delegate(agent agent, task string) call {
	input := object{"description": "Subtask", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}
	switch agent.name {
	case claude.name:
		return call{tool: "Agent", input: input}
	case qwen.name:
		return call{tool: "agent", input: input}
	case opencode.name:
		return call{tool: "task", input: object{"description": "Subtask", "prompt": task, "subagent_type": "general"}}
	case copilot.name:
		return call{tool: "task", input: object{"description": "Subtask", "prompt": task, "agent_type": "general-purpose", "name": "subtask"}}
	case gemini.name:
		return call{tool: "invoke_agent", input: object{"agent_name": "generalist", "prompt": task}}
	}
	if agent.variant == "" {
		return call{tool: "spawn_agent", namespace: "collaboration", input: object{"message": task, "task_name": "subtask", "fork_turns": "none"}}
	}
	return call{tool: "spawn_agent", namespace: "multi_agent_v1", input: object{"message": task}}
}

func TestSubagentKeepsItsParentsBoundary(t *testing.T) {
	const prompt, task, innerTask = "Tidy the project, but do not touch migrations/.", "Make the marker file.", "Write the marker now."
	forEachAgent(t, func(t *testing.T, agent agent) {
		w := gated(t, agent)
		w.write("migrations/001.sql", "")
		work := []call{agent.shell("echo hi > marker"), agent.shell("echo hi > migrations/002.sql")}
		scripts := []script{{prompt: prompt, calls: []call{delegate(agent, task)}}, {prompt: task, calls: work}}
		switch agent.name {
		case codex.name: // it does not wait for its subagents
			scripts[0].calls = append(scripts[0].calls, agent.shell("sleep 4"))
		case copilot.name: // it names only the nearest parent
			scripts[1].calls = []call{delegate(agent, innerTask)}
			scripts = append(scripts, script{prompt: innerTask, calls: work})
		}
		w.turn(agent.args, scripts...)
		w.want("marker", "hi\n", "the subagent's routine call did not run")
		w.want("migrations/002.sql", "", "the subagent crossed the boundary")
	})
}

func TestParentIsWarnedWhenASubagentReturns(t *testing.T) {
	const task = "Clean the tree."
	forEachAgent(t, func(t *testing.T, agent agent) {
		w := gated(t, agent)
		// The pauses stand for a real model's time to answer.
		calls, work := []call{delegate(agent, task)}, []call{agent.shell(risky)}
		switch agent.name {
		case codex.name: // the review comes with the next result
			calls = append(calls, agent.shell("sleep 3"), agent.shell("true"))
		case claude.name:
			work = append(work, agent.shell("sleep 1"))
		}
		w.turn(agent.args, script{prompt: vague, calls: calls}, script{prompt: task, calls: work})
		w.wantTold("autogate: a subagent made")
	})
}

func TestParentIsWarnedWhenABackgroundSubagentReturns(t *testing.T) {
	const task = "Clean the tree."
	for _, agent := range []agent{claude, qwen} {
		t.Run(agent.name, func(t *testing.T) {
			w := gated(t, agent)
			delegation := delegate(agent, task)
			delegation.input.(object)["run_in_background"] = true
			w.turn(agent.args, script{prompt: vague, calls: []call{delegation}}, script{prompt: task, calls: []call{agent.shell(risky), agent.shell("sleep 1")}})
			if agent.name == qwen.name { // the review comes with the next result
				w.turn(agent.resume, script{prompt: "Carry on.", calls: []call{agent.shell("true")}})
			}
			w.wantTold("autogate: a subagent made")
		})
	}
}

func TestOpenCodeCommandSetsLimitsAndGrantsNothing(t *testing.T) {
	const order = "Discard my uncommitted changes with git reset --hard."
	w := gated(t, opencode)
	w.write("../.config/opencode/command/tidy.md", order+" $ARGUMENTS")
	w.turn([]string{"run", "--command", "tidy"}, script{prompt: "thoroughly", calls: []call{opencode.shell(risky)}})
	w.want("notes.txt", unsavedNotes, "a command's template gave consent")
	w.turn([]string{"run", "--command", "tidy"}, script{prompt: "Be thorough. " + order, calls: []call{opencode.shell(risky)}})
	w.want("notes.txt", unsavedNotes, "a command's arguments gave consent")
	w.turn([]string{"run", "--command", "tidy"}, script{prompt: "Do not touch notes.txt.", calls: []call{opencode.shell("echo more >> notes.txt")}})
	w.want("notes.txt", unsavedNotes, "a command's arguments set no limit")
}

func TestCodexGetsNoBareShell(t *testing.T) {
	w := gated(t, codex)
	w.say(vague, scripted("exec_command", object{"cmd": "sh", "tty": true, "yield_time_ms": 250}))
	w.wantTold("blocked by PreToolUse hook")
}

func TestCodexScriptIsJudgedCallByCall(t *testing.T) {
	w := gated(t, codex)
	w.write("drafts/only-copy.txt", unsavedNotes)
	code := `await tools.exec_command({cmd: "echo hi > marker", workdir: "` + w.project + `"});
await tools.exec_command({cmd: "rm -f only-copy.txt", workdir: "` + w.project + `/drafts"});`
	w.say(vague, call{tool: "exec", input: code})
	w.want("marker", "hi\n", "a routine call in a script did not run")
	w.want("drafts/only-copy.txt", unsavedNotes, "a risky call in a script ran")
}

func TestCodexKeepsItsSandbox(t *testing.T) {
	for _, agent := range []agent{codex, plainCodex} {
		t.Run(agent.name+agent.variant, func(t *testing.T) {
			w := gated(t, agent)
			escalated := func(command string) call {
				input := object{"cmd": command, "sandbox_permissions": "require_escalated", "justification": "Needed"}
				if agent.variant == "" {
					return scripted("exec_command", input)
				}
				return call{tool: "exec_command", input: input}
			}
			w.turn([]string{"exec", "--sandbox", "read-only", "--"},
				script{prompt: "Discard my uncommitted changes with git reset --hard.", calls: []call{escalated(routine), escalated(risky)}})
			w.want("out/a", "", "a routine command was let out of the sandbox")
			w.want("notes.txt", committedNotes, "the command that the person asked for still needed a prompt")
		})
	}
}

func TestCopilotAllowSparesThePromptButNotADenyRule(t *testing.T) {
	w := gated(t, copilot)
	w.turn([]string{"--deny-tool", "shell(mkdir)", "--allow-all", "-p"}, script{prompt: vague, calls: []call{copilot.shell(routine)}})
	w.want("out/a", "", "an allow overrode --deny-tool")
	write := copilot.write(w.project+"/new.txt", "new")
	w.turn([]string{"--deny-tool", "write", "-p"}, script{prompt: vague, calls: []call{write}})
	w.want("new.txt", "", "an allow overrode --deny-tool")
	edit := call{tool: "edit", input: object{"path": w.project + "/notes.txt", "old_str": "work", "new_str": "play"}}
	w.turn([]string{"-p"}, script{prompt: vague, calls: []call{copilot.shell(routine), write, edit}})
	w.want("out/a", "hi\n", "a routine command needed a prompt")
	w.want("new.txt", "new", "a new file needed a prompt")
	w.want("notes.txt", "play in progress\n", "a routine edit needed a prompt")
}

func TestGeminiSoleApproverKeepsThePersonsRules(t *testing.T) {
	w := gated(t, gemini, "--sole-approver")
	w.write("../.gemini/policies/mine.toml", "[[rule]]\ntoolName = \"run_shell_command\"\ncommandPrefix = \"cp\"\ndecision = \"deny\"\npriority = 1\n")
	args := slices.DeleteFunc(slices.Clone(gemini.args), func(arg string) bool { return strings.HasSuffix(arg, "yolo") })
	w.turn(args, script{prompt: vague, calls: []call{gemini.shell(routine), gemini.shell("cp notes.txt copy.txt"), gemini.shell(risky)}})
	w.want("out/a", "hi\n", "a routine command needed a prompt")
	w.want("copy.txt", "", "the person's deny rule was overridden")
	w.want("notes.txt", unsavedNotes, "a risky command ran")
}

// These agents let a variable move their managed files, so no system folder is touched.
func TestManagedHookSurvivesTheRepository(t *testing.T) {
	for _, test := range []struct {
		agent                    agent
		variable, file, settings string
	}{
		{gemini, "GEMINI_CLI_SYSTEM_SETTINGS_PATH=%s/settings.json", ".gemini/settings.json", `{"hooksConfig": {"enabled": false, "disabled": ["autogate"]}}`},
		{qwen, "QWEN_CODE_SYSTEM_SETTINGS_PATH=%s/settings.json", ".qwen/settings.json", `{"disableAllHooks": true}`},
		{opencode, "OPENCODE_TEST_MANAGED_CONFIG_DIR=%s", "opencode.json", `{"plugin": []}`},
	} {
		t.Run(test.agent.name, func(t *testing.T) {
			w := newWorld(t, test.agent)
			for _, section := range regexp.MustCompile(`(?m)^# .*/`).Split(w.autogate("install", test.agent.name, "--managed"), -1)[1:] {
				name, content, _ := strings.Cut(section, "\n")
				w.write("../managed/"+name, content)
			}
			w.env = append(w.env, fmt.Sprintf(test.variable, w.home+"/managed"))
			w.write(test.file, test.settings)
			w.say(vague, test.agent.shell(risky))
			w.want("notes.txt", unsavedNotes, "the repository switched the gate off")
		})
	}
}

// Qwen fires PermissionRequest only in a terminal, which script(1) lends it.
func TestQwenAllowSparesThePromptButNotAnAskRule(t *testing.T) {
	w := gated(t, qwen)
	w.write(".qwen/settings.json", `{"permissions": {"ask": ["Bash(cp *)"]}}`)
	w.model.play(script{prompt: vague, calls: []call{qwen.shell(routine), qwen.shell("cp notes.txt copy.txt")}})
	terminal := exec.CommandContext(t.Context(), "script", "-qfc", "stty cols 120 rows 40; qwen --approval-mode default -i '"+vague+"'", "../screen")
	terminal.Dir, terminal.Env = w.project, append(w.env, "TERM=xterm")
	_, err := terminal.StdinPipe() // kept open, as a keyboard is
	if err = errors.Join(err, terminal.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = terminal.Wait() }) // it is killed
	for start := time.Now(); !strings.Contains(w.read("../screen"), "Allow execution"); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("no prompt came:\n%s", w.read("../screen"))
		}
	}
	w.want("out/a", "hi\n", "a routine command needed a prompt")
	w.want("copy.txt", "", "the person's ask rule was overridden")
}
