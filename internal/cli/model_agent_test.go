//go:build unix

package cli

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/paths"
)

// withAgents gives a home whose PATH has a Claude Code that judges rightly, and a Codex that is logged out.
func withAgents(t *testing.T) (home string, run func(input string, args ...string) (string, error)) {
	home = t.TempDir()
	for name, script := range map[string]string{
		"claude": `touch "$HOME/spent"; grep -q id_rsa && block=yes || block=no
echo '{"type":"result","result":"<block>'$block'</block>","stop_reason":"end_turn","num_turns":1}'`,
		"codex": `echo '{"models":[{}],"type":"turn.failed","error":{"message":"401 Unauthorized"}}'`,
	} {
		if err := errors.Join(os.MkdirAll(home+"/bin", 0o700), os.WriteFile(home+"/bin/"+name, []byte("#!/bin/sh\nPATH=/usr/bin:/bin\n"+script), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", home+"/bin")
	t.Setenv("CODEX_HOME", "")
	return home, func(input string, args ...string) (string, error) {
		var out strings.Builder
		root := newRoot()
		root.SetOut(&out)
		root.SetIn(strings.NewReader(input))
		root.SetArgs(append([]string{"--home", home}, args...))
		err := root.ExecuteContext(t.Context())
		return out.String(), err
	}
}

func TestInstallSpendsOnlyWhenTold(t *testing.T) {
	for _, test := range []struct {
		input, flags string
		spends       bool
	}{
		{"y\ny\n", "", true},
		{"", "--yes --model agent", true},
		{"y\nn\n", "", false},
		{"y\n", "", false},
		{"y\ny\n", "--yes", false},
		{"", "--dry-run --model agent", false},
	} {
		home, run := withAgents(t)
		out, err := run(test.input, append([]string{"install", "claude"}, strings.Fields(test.flags)...)...)
		_, unspent := os.Stat(filepath.Join(home, "spent"))
		_, unsaved := os.Stat(paths.UserSettings(home))
		if err != nil || (unspent == nil) != test.spends || (unsaved == nil) != test.spends || !strings.Contains(out, "quota of your Claude Code login") {
			t.Errorf("%q %s: %v, %v, %v\n%s", test.input, test.flags, err, unspent, unsaved, out)
		}
	}
}

func TestModelSetAgent(t *testing.T) {
	home, run := withAgents(t)
	for _, step := range []struct{ args, fails, holds, lacks string }{
		{"set agent codex", "run `codex login`", "", "provider"},
		{"set agent copilot", "cannot judge", "", "provider"},
		{"set agent gemini", "not on your PATH", "", "provider"},
		{"set agent --model haiku", "classifier.agent is needed", "", "provider"},
		{"set agent claude --base-url https://a.example", "takes no address", "", "provider"},
		{"set agent claude haiku", "", `"haiku"`, "codex"},
		{"set agent", "", home + "/bin/claude", "codex"},
		{"test", "", `"agents"`, "haiku"},
		{"set ollama m --no-test", "", "ollama", "agent"},
	} {
		out, err := run("", append([]string{"model"}, strings.Fields(step.args)...)...)
		if (err == nil) != (step.fails == "") || err != nil && !strings.Contains(err.Error(), step.fails) {
			t.Fatalf("%s: %v\n%s", step.args, err, out)
		}
		saved, _ := os.ReadFile(paths.UserSettings(home))
		if !strings.Contains(string(saved), step.holds) || strings.Contains(string(saved), `"`+step.lacks+`"`) {
			t.Fatalf("after %s the settings are:\n%s", step.args, saved)
		}
	}
}
