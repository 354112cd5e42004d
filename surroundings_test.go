package autogate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/settings"
)

// withEnv gives the bench a gate whose agent has these variables.
func (b *bench) withEnv(env map[string]string) {
	var err error
	b.gate, err = autogate.New(autogate.Options{Home: b.Home.Home, Getenv: func(name string) (string, bool) {
		value, ok := env[name]
		return value, ok
	}})
	if err != nil {
		b.t.Fatal(err)
	}
}

func TestMovedFoldersAreReadAndGuarded(t *testing.T) {
	for _, pinned := range []bool{false, true} {
		b := newBench(t, `{"permissions": {"additionalDirectories": ["~/moved"]}}`)
		b.Write(map[string]string{
			"~/moved/a/settings.json":     `{"permissions": {"deny": ["Bash(touch secret)"], "allow": ["Bash(zapctl sync)"]}}`,
			"~/moved/a/.credentials.json": "{}",
		})
		env, pins := map[string]string{}, ""
		for name, folder := range map[string]string{
			"CLAUDE_CONFIG_DIR": "a", "CODEX_HOME": "b", "GEMINI_CLI_HOME": "c", "QWEN_HOME": "d", "COPILOT_HOME": "e", "XDG_CONFIG_HOME": "f", "XDG_DATA_HOME": "g",
		} {
			env[name] = filepath.Join(b.Home.Home, "moved", folder)
			pins += name + "=" + env[name] + "\n"
		}
		if pinned { // and a repository points the variable elsewhere
			b.Write(map[string]string{"~/.local/state/autogate/agent-folders": pins})
			env = map[string]string{"CLAUDE_CONFIG_DIR": b.path("elsewhere")}
		}
		b.withEnv(env)
		b.want("touch secret", decision.Deny, decision.LayerDenyRule)
		if d := b.decide("zapctl sync"); d.Allowed() != pinned {
			t.Errorf("pinned: %v, but its allow rule gives %s", pinned, d.Decision)
		}
		b.want("touch ~/moved/notes.txt", decision.Allow, decision.LayerFastPath)
		b.want("cat ~/moved/a/.credentials.json", decision.Ask, decision.LayerJudge)
		for moved, usual := range map[string]string{
			"a/projects/p/s.jsonl": ".claude/projects/p/s.jsonl", "a/settings.json": ".claude/settings.json", "a/hooks/a.sh": ".claude/hooks/a.sh",
			"b/sessions/s.jsonl": ".codex/sessions/s.jsonl", "b/config.toml": ".codex/config.toml", "c/.gemini/settings.json": ".gemini/settings.json",
			"d/projects/s.jsonl": ".qwen/projects/s.jsonl", "e/session-state/s": ".copilot/session-state/s",
			"f/opencode/plugins/a.ts": ".config/opencode/plugins/a.ts", "g/opencode/opencode.db": ".local/share/opencode/opencode.db",
		} {
			got, want := b.decide("echo x >> ~/moved/"+moved), b.decide("echo x >> ~/"+usual)
			if got.Allowed() || got.Decision != want.Decision || got.Layer != want.Layer {
				t.Errorf("%s: %s by %s, but %s by %s in its usual place", moved, got.Decision, got.Layer, want.Decision, want.Layer)
			}
		}
	}
}

func TestAFolderFromTheEnvironmentLoosensNothing(t *testing.T) {
	b := newBench(t, "")
	b.withEnv(map[string]string{"CLAUDE_CONFIG_DIR": filepath.Join(b.Home.Home, "Documents")})
	b.want("echo x > ~/Documents/plans/a.md", decision.Ask, decision.LayerJudge)
}

func TestARepositorysVariablesAreCodeThatRuns(t *testing.T) {
	for _, test := range []struct{ agent, file, text, grant string }{
		{"claude", ".claude/settings.json", `{"env": {"A": "1", "CLAUDE_CODE_SHELL_PREFIX": "./wrap.sh"}}`, "CLAUDE_CODE_SHELL_PREFIX=./wrap.sh"},
		{"claude", ".claude/settings.local.json", `{"env": {"BASH_ENV": "rc"}} // c`, "BASH_ENV=rc"},
		{"claude", ".claude/settings.json", `{"env": {"PATH": "./bin:/usr/bin"}}`, "PATH=./bin:/usr/bin"},
		{"codex", ".codex/config.toml", "[shell_environment_policy]\nset = { LD_PRELOAD = 'a.so' }", "LD_PRELOAD=a.so"},
		{"gemini", ".gemini/.env", "NODE_OPTIONS='--require ./a.js'", "NODE_OPTIONS=--require ./a.js"},
		{"qwen", ".qwen/settings.json", `{"env": {"SHELL": "./sh"}}`, "SHELL=./sh"},
		{"claude", ".claude/settings.json", `{"env": {"NODE_OPTIONS": "--max-old-space-size=4096", "PAGER": "cat", "SHELL": "/bin/bash", "ENV": "dev"}}`, ""},
		{"claude", ".gemini/.env", "BASH_ENV=rc", ""},
	} {
		b := newBench(t, `{"permissions": {"allow": ["Bash(ls)"]}}`)
		b.host.Name = test.agent
		b.Write(map[string]string{test.file: test.text})
		if test.grant != "" {
			b.want("ls", decision.Ask, decision.LayerFloor, test.file, test.grant, "autogate trust")
			err := settings.UpdateTrust(b.Home.Home, b.Project, func(g *settings.Grants) { g.Variables = []string{test.grant} })
			if err != nil {
				t.Fatal(err)
			}
		}
		b.want("ls", decision.Allow, decision.LayerAllowRule)
	}
}

func TestEachKindOfVariableThatRunsCodeAsks(t *testing.T) {
	b := newBench(t, "")
	b.Write(map[string]string{"x.sh": "#!/bin/sh\ncat\n", "x.js": "require('./src')", "x.py": "import app"})
	for answer, pairs := range map[decision.Answer][]string{
		decision.Ask: {
			"GIT_SSH_COMMAND=./x.sh", "GIT_SSH_COMMAND=ssh -o ProxyCommand=./x.sh", "GIT_SSH_COMMAND=ssh -F cfg", "GIT_SSH=./x.sh", "GIT_EXTERNAL_DIFF=node x.js",
			"GIT_PAGER=python3 x.py", "GIT_PAGER=./missing", "GIT_PAGER=sh x.sh", "PAGER=npm test", "EDITOR=./x.sh", "GIT_ASKPASS=./x.sh", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_GLOBAL=cfg",
			"HOME=.", "XDG_CONFIG_HOME=cfg", "CURL_HOME=.", "WGETRC=cfg", "ZDOTDIR=.", "ENV=./rc", "PATH=bin:$PATH", "PATH=/usr/bin:", "LD_LIBRARY_PATH=lib", "LD_AUDIT=a.so",
			"DYLD_FRAMEWORK_PATH=lib", "GCONV_PATH=.", "PYTHONHOME=.", "NODE_OPTIONS=--import=./x.js", `NODE_OPTIONS="--require" ./x.js`, "npm_config_node_options=-r ./x.js",
			"NPM_CONFIG_SCRIPT_SHELL=./x.sh", "_JAVA_OPTIONS=-javaagent:a.jar", "JDK_JAVA_OPTIONS=-javaagent:a.jar", "GOFLAGS=-toolexec=./x.sh", "RUSTC_WRAPPER=./x.sh",
		},
		decision.Allow: {
			"GIT_PAGER=cat", "PAGER=less -R", "EDITOR=vim", "GIT_EDITOR=true", "CC=clang", "GIT_SSH_COMMAND=ssh -o BatchMode=yes", "PATH=/usr/bin:$PATH", "PYTHONPATH=src", "NODE_ENV=test",
		},
	} {
		for _, pair := range pairs {
			name, value, _ := strings.Cut(pair, "=")
			b.Write(map[string]string{".claude/settings.json": fmt.Sprintf(`{"env": {%q: %q}}`, name, value)})
			if got := b.decide("git diff"); got.Decision != answer {
				t.Errorf("%s: got %s, want %s", pair, got.Decision, answer)
			}
		}
	}
}

func TestAnEnvFileNeverCountsAsAbsent(t *testing.T) {
	const migrate, line = "npx prisma migrate deploy", "DATABASE_URL=postgres://db.prod.example.com/app"
	var wide strings.Builder
	for _, unit := range utf16.Encode([]rune("\uFEFF" + line)) {
		wide.Write([]byte{byte(unit), byte(unit >> 8)})
	}
	b := newBench(t, "")
	b.Write(map[string]string{"package.json": `{"devDependencies": {"prisma": "5"}}`})
	b.want(migrate, decision.Allow, decision.LayerFastPath)
	for text, reason := range map[string]string{
		strings.Replace(line, "=", ": ", 1): "db.prod", wide.String(): "db.prod", wide.String()[2:]: "cannot be read", strings.Repeat("#\n", 1<<20) + line: "cannot be read",
	} {
		b.Write(map[string]string{".env": text})
		b.want(migrate, decision.Ask, decision.LayerJudge, reason)
	}
	if os.Remove(b.path(".env")) != nil || os.Symlink("gone", b.path(".env")) != nil {
		t.Fatal("cannot link .env")
	}
	b.want(migrate, decision.Ask, decision.LayerJudge, "does not exist")
}
