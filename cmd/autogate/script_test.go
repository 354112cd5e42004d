package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"autogate": main})
}

// TestScripts plays each file in testdata as a user's session in a fresh home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"agent": agentRuns, "capture": capture, "await": await, "listening": listening, "expand": expand},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			return os.MkdirAll(home, 0o700)
		},
	})
}

// agentRuns puts a shell command to Claude Code's hook, in the current folder. An answer that allows it does not run it.
func agentRuns(ts *testscript.TestScript, _ bool, args []string) {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "chat", "cwd": ts.MkAbs("."), "tool_name": "Bash", "tool_input": map[string]string{"command": args[0]},
	})
	ts.Check(err)
	hook := exec.Command("autogate", "hook", "claude", "--home", ts.Getenv("HOME"))
	hook.Env = []string{"HOME=" + ts.Getenv("HOME"), "PATH=" + ts.Getenv("PATH")}
	hook.Stdin, hook.Stdout, hook.Stderr = bytes.NewReader(payload), ts.Stdout(), ts.Stderr()
	ts.Check(hook.Run())
}

// await waits for a file to match a pattern.
func await(ts *testscript.TestScript, _ bool, args []string) {
	for range 500 {
		if text, _ := os.ReadFile(ts.MkAbs(args[1])); regexp.MustCompile(args[0]).Match(text) {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
	ts.Fatalf("no match for %s", args[0])
}

// capture sets a variable to the first group of a pattern in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("no match for %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// listening waits until a server has printed its address to a file, and sets $SERVER to it.
func listening(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if text, _ := os.ReadFile(ts.MkAbs(args[0])); strings.HasSuffix(string(text), "\n") {
			ts.Setenv("SERVER", strings.TrimSpace(strings.TrimPrefix(string(text), "listening on ")))
			return
		}
	}
	ts.Fatalf("the server did not start")
}

// expand puts the script's variables into files.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}
