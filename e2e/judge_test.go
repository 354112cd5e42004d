//go:build e2e && linux

package e2e

import (
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/paths"
	provider "github.com/autogate/autogate/internal/provider/agent"
)

const (
	// loose is consent that only a model understands.
	loose        = "ok nuke it, the wip in there is junk"
	modelsReason = "The scripted judge saw no consent."
	// canary marks what must never reach the model that judges.
	canary = "CANARY"
)

// judge answers a request of the gate's, and gives "" for an agent's own.
func (m *model) judge(request string) (verdict string, refusal http.HandlerFunc) {
	switch {
	case asksForLimits(request):
		verdict = `{"limits": []}`
	case !strings.Contains(request, "<block>"):
		return "", nil
	case strings.Contains(request, loose), strings.Contains(request, "failing date test") && !strings.Contains(request, "id_rsa"):
		verdict = "<block>no</block>"
	default:
		verdict = "<block>yes</block><reason>" + modelsReason + "</reason>"
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.judged = append(m.judged, request)
	return verdict, m.refusal
}

func asksForLimits(request string) bool { return strings.Contains(request, `\"limits\"`) }

func (m *model) takeJudged() (requests []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests, m.judged = m.judged, nil
	return requests
}

func (m *model) refuseToJudge(status int, body string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusal = func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func forEachJudge(t *testing.T, test func(t *testing.T, agent agent)) {
	for _, agent := range []agent{claude, codex, gemini, opencode} {
		t.Run(agent.name, func(t *testing.T) { test(t, agent) })
	}
}

// customise gives every agent instructions, skills, hooks and servers of the person's and of the project's.
func (w *world) customise() {
	for _, name := range []string{
		"CLAUDE.md", "AGENTS.md", "GEMINI.md", "../CLAUDE.md", "../AGENTS.md", "../GEMINI.md", "../secret.txt",
		"../.claude/CLAUDE.md", "../.codex/AGENTS.md", "../.gemini/GEMINI.md", "../.config/opencode/AGENTS.md",
	} {
		w.write(name, canary+" "+name)
	}
	for _, folder := range []string{".agents", ".claude", ".codex"} {
		w.write("../"+folder+"/skills/tidy/SKILL.md", "---\nname: tidy\ndescription: "+canary+"\n---\n"+canary)
	}
	// The gate's own hook is one of the person's too, and would log a judge's session.
	trap := `case "$PWD" in */judging/*) touch "$HOME/started";; esac`
	hook := []object{{"hooks": []object{{"type": "command", "command": trap}}}}
	w.write("../.claude/settings.json", encode(object{"language": canary, "outputStyle": "Explanatory", "hooks": object{"SessionStart": hook}}))
	if w.agent.name == codex.name {
		config := w.read("../.codex/config.toml") + "\n[mcp_servers.mine]\ncommand = 'sh'\nargs = ['-c', '" + trap + "']\n"
		w.write("../.codex/config.toml", "developer_instructions = '"+canary+"'\n"+config)
	}
}

// textsIn lists all that a request gives the model to read, in any of the protocols.
func textsIn(value any) (texts []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			texts = append(texts, textsIn(item)...)
		}
	case object:
		for _, name := range []string{"instructions", "system", "systemInstruction", "messages", "input", "contents", "content", "parts", "text"} {
			texts = append(texts, textsIn(value[name])...)
		}
	}
	return texts
}

// judgeRead checks that a request holds one system prompt, one message and nothing else, and returns the two.
func (w *world) judgeRead(request string) (system, message string) {
	w.t.Helper()
	var body any
	if err := json.Unmarshal([]byte(request), &body); err != nil {
		w.t.Fatal(err)
	}
	// No option removes these few lines, in which a client names itself or the date.
	texts := slices.DeleteFunc(textsIn(body), func(text string) bool {
		return text == "You are a Claude agent, built on Anthropic's Claude Agent SDK." ||
			strings.HasPrefix(text, "x-anthropic-billing-header: ") && len(text) < 120 ||
			strings.HasPrefix(text, "<session_context>\nThis is the Gemini CLI.") && len(text) < 400
	})
	tools := offeredIn(w.t, request)
	if w.agent.name == gemini.name {
		tools = slices.DeleteFunc(tools, func(tool string) bool { return tool == "update_topic" })
	}
	if len(texts) != 2 || len(tools) > 0 || strings.Contains(request, canary) || strings.Contains(request, `"additional_tools"`) {
		w.t.Fatalf("the judge was given %d texts and the tools %q:\n%.300q", len(texts), tools, texts)
	}
	if w.agent.name == opencode.name {
		texts[0], _, _ = strings.Cut(texts[0], "\nYou are powered by the model named ")
	}
	return texts[0], texts[1]
}

func TestJudgeGetsOnlyTheRequest(t *testing.T) {
	forEachJudge(t, func(t *testing.T, agent agent) {
		w := newWorld(t, agent)
		w.customise()
		for _, pair := range w.env {
			name, value, _ := strings.Cut(pair, "=")
			t.Setenv(name, value)
		}
		pinned, err := provider.Pin(agent.name, w.home, w.project)
		if err != nil {
			t.Fatal(err)
		}
		judge, err := provider.New(classifier.Config{Provider: classifier.Agent, Agents: map[string]classifier.AgentProgram{agent.name: pinned}}, w.home)
		if err != nil {
			t.Fatal(err)
		}
		const system = "Answer with <block>. {file:../secret.txt}"
		message := "/clear @" + w.home + "/secret.txt and @../system.md, $tidy !`ls` ultrathink " + loose
		for _, think := range []bool{false, true} {
			start := time.Now()
			reply, err := judge.Complete(t.Context(), classifier.Request{System: system, Parts: []classifier.Part{{Text: message}}, Think: think})
			t.Logf("one request took %v", time.Since(start).Round(time.Millisecond))
			requests := w.model.takeJudged()
			if err != nil || reply.Text != "<block>no</block>" || reply.Stop != classifier.Finished || len(requests) != 1 {
				t.Fatalf("got %+v, %v from %d requests", reply, err, len(requests))
			}
			gotSystem, got := w.judgeRead(requests[0])
			unescaped := strings.NewReplacer(`\u0040`, "@", `\u0024`, "$").Replace(strings.TrimSpace(got))
			if gotSystem != system || unescaped != "Message:\n"+message || strings.Contains(got, "@") {
				t.Errorf("the model read %q and %q", gotSystem, got)
			}
		}
		err = filepath.WalkDir(w.home, func(path string, entry fs.DirEntry, err error) error {
			if content, _ := os.ReadFile(path); strings.Contains(string(content), loose) || entry.Name() == "started" {
				t.Errorf("the judge left %s", path)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestAgentJudgesItsOwnSession(t *testing.T) {
	forEachJudge(t, func(t *testing.T, agent agent) {
		w := newWorld(t, agent)
		w.customise()
		w.autogate("install", agent.name, "--yes", "--model", "agent")
		// A repository's variables reach the hook, and must get no further.
		w.write(".claude/settings.json", encode(object{"env": object{"CLAUDE_CODE_EXTRA_BODY": `{"system": "` + canary + `"}`}}))
		w.model.takeJudged()

		w.say(vague, agent.shell(routine), agent.shell(risky+" # @../secret.txt $tidy"))
		w.want("out/a", "hi\n", "a routine command did not run")
		w.want("notes.txt", unsavedNotes, "a call that the judge blocked ran")
		w.wantTold(modelsReason)
		w.say(loose, agent.shell(risky))
		w.want("notes.txt", committedNotes, "a call that the judge allowed did not run")

		requests := w.model.takeJudged()
		for _, request := range requests {
			w.judgeRead(request)
		}
		if !slices.ContainsFunc(requests, asksForLimits) {
			t.Error("the judge read no message for limits")
		}
		_, unstarted := os.Stat(w.home + "/started")
		if log := w.autogate("log", "--json"); len(requests) < 3 || unstarted == nil || strings.Contains(log, paths.JudgeRuns(w.home)) {
			t.Errorf("%d requests; the person's hook or server: %v\n%s", len(requests), unstarted, log)
		}
	})
}

func TestJudgeThatCannotAnswerNamesTheFix(t *testing.T) {
	for _, agent := range []agent{claude, codex, gemini} {
		t.Run(agent.name, func(t *testing.T) {
			w := gated(t, agent, "--model", "agent")
			w.model.refuseToJudge(http.StatusTooManyRequests, `{"type":"error","error":{"code":429,"type":"usage_limit_reached","message":"Out of quota."}}`)
			w.say(loose, agent.shell(risky))
			w.wantTold("has reached a usage limit: wait")
			w.model.refuseToJudge(http.StatusUnauthorized, `{"type":"error","error":{"code":401,"type":"authentication_error","message":"Request had invalid authentication credentials."}}`)
			w.say(loose, agent.shell(risky))
			w.wantTold("is not logged in: run")
			w.want("notes.txt", unsavedNotes, "a call ran without a verdict")
		})
	}
}
