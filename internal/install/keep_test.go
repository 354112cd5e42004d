package install

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
)

func TestACommandKeepsWhatThePersonAdded(t *testing.T) {
	const wanted = "/bin/autogate-hook qwen --deadline 190s --home /h"
	for _, test := range []struct{ old, updated, rest string }{
		{"autogate hook qwen --home=/old", wanted + orFails, ""},
		{`A=1 timeout 9 'autogate-hook' qwen --settings "$HOME/a b" --deadline 20s 2>>log`, "A=1 timeout 9 " + wanted + ` --settings "$HOME/a b" --deadline 20s 2>>log` + orFails, ""},
		{"autogate-hook qwen && ~/audit.sh", wanted + orFails + " && ~/audit.sh", "~/audit.sh"},
		{"autogate-hook qwen" + orBlocks + "; audit", wanted + orFails + "; audit", "audit"},
		{"audit; autogate-hook qwen || exit 1", "audit; " + wanted + orFails, "audit"},
		{"tee in | autogate-hook qwen | tee out", "tee in | " + wanted + " | tee out", "tee in | cat >/dev/null | tee out"},
	} {
		old := handler{Command: test.old}
		got, _ := updatedCommand(old, handler{Command: wanted + orFails})
		again, _ := updatedCommand(handler{Command: got}, handler{Command: wanted + orFails})
		if diff := cmp.Diff([]string{test.updated, test.updated, test.rest}, []string{got, again, handler{Command: got}.rest()}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestInstallAndUninstallKeepWhatThePersonAdded(t *testing.T) {
	platformtest.Set(t, platform.Linux) // the edits are to POSIX commands
	for _, test := range []struct{ agent, old, edited, whileInstalled, forGood string }{
		{"claude", `"190s",`, `"190s", "--settings", "team.json",`, "team.json", ""},
		{"claude", `"timeout"`, `"statusMessage": "mine", "timeout"`, "statusMessage", ""},
		{"codex", `",\n            "timeout"`, ` --mode plan && audit.sh", "timeout"`, "--mode plan", "audit.sh"},
		{"gemini", ` || exit 1"`, ` --settings team.json || exit 1; audit.sh"`, "team.json", "audit.sh"},
		{"qwen", `"command": "'`, `"command": "audit.sh && '`, "audit.sh", "audit.sh"},
		{"copilot", `"hooks": {`, `"hooks": {"sessionEnd": [{"bash": "notify.sh"}],`, "notify.sh", "notify.sh"},
		{"copilot", `--deadline 190s`, `--settings team.json --deadline 190s`, "team.json", ""},
		{"cursor", `"hooks": {`, `"hooks": {"stop": [{"command": "notify.sh"}],`, "notify.sh", "notify.sh"},
		{"cursor", `"failClosed": true`, `"failClosed": false, "matcher": "Shell"`, `"failClosed": true`, ""},
		{"opencode", `"--deadline"`, `"--settings","team.json","--deadline"`, "team.json", ""},
		{"opencode", "// Written", "// mine\n// Written", "// mine", "// mine"},
		{"opencode", "200_000", "123_000", "123_000", "123_000"},
	} {
		for _, again := range []bool{false, true} {
			site, agent := newSite(t, nil), agentNamed(t, test.agent)
			apply(t, site, agent.Install)
			path := relative(site, agent.files(site)[0].path)
			old, installed := strings.ReplaceAll(test.old, `\n`, "\n"), snapshot(t, site)[path]
			if !strings.Contains(installed, old) {
				t.Fatalf("no %q in %s", old, installed)
			}
			put(t, site, tree{path: strings.ReplaceAll(installed, old, test.edited)})
			everything := func() (all string) {
				for name, content := range snapshot(t, site) {
					if !strings.HasPrefix(name, ".local") {
						all += content
					}
				}
				return all
			}
			if site.Program = []string{"/new/autogate-hook"}; again {
				apply(t, site, agent.Install)
				if apply(t, site, agent.Install) != 0 || !strings.Contains(everything(), test.whileInstalled) || strings.Contains(snapshot(t, site)[path], "/opt/") {
					t.Errorf("%+v: after install:\n%s", test, everything())
				}
			}
			apply(t, site, agent.Uninstall)
			if !strings.Contains(everything(), test.forGood) || strings.Contains(snapshot(t, site)[path], "autogate-hook") {
				t.Errorf("%+v: after uninstall:\n%s", test, everything())
			}
		}
	}
}

func TestAMatcherIsWidenedWithItsHandler(t *testing.T) {
	const path = ".qwen/settings.json"
	site := newSite(t, tree{path: `{"hooks": {"PreToolUse": [{"matcher": "A", "hooks": [{"command": "autogate-hook qwen --mode plan", "description": "mine"}]}]}}`})
	apply(t, site, agentNamed(t, "qwen").Install)
	if got := snapshot(t, site)[path]; strings.Contains(got, "matcher") || !strings.Contains(got, "--mode plan") || !strings.Contains(got, "mine") {
		t.Error(got)
	}
}

func TestInstallPinsMovedFolders(t *testing.T) {
	for name, variable := range map[string]string{
		"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "gemini": "GEMINI_CLI_HOME", "qwen": "QWEN_HOME", "copilot": "COPILOT_HOME", "opencode": "XDG_CONFIG_HOME",
	} {
		plain, agent := newSite(t, nil), agentNamed(t, name)
		before := snapshot(t, plain)
		in := func(folder string) Site {
			site := plain
			site.Getenv = func(name string) string { return map[string]string{variable: filepath.Join(site.Home, folder)}[name] }
			return site
		}
		for _, folder := range []string{"work", "play", "spare"} {
			apply(t, in(folder), agent.Install)
		}
		apply(t, in("spare"), agent.Uninstall)
		want := variable + "=" + filepath.Join(plain.Home, "work") + "\n" + variable + "=" + filepath.Join(plain.Home, "play") + "\n"
		if got := snapshot(t, plain)[relative(plain, paths.Pins(plain.Home))]; got != want {
			t.Errorf("%s: pinned %q", name, got)
		}
		apply(t, plain, agent.Uninstall)
		if diff := cmp.Diff(before, snapshot(t, plain)); diff != "" {
			t.Error(name, diff)
		}
	}
}
