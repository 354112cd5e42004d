package install

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/internal/host"
)

type tree = map[string]string

func newSite(t *testing.T, files tree) Site {
	site := Site{Env: host.Env{Home: t.TempDir(), Getenv: func(string) string { return "" }}, Program: []string{"/opt/it's here/autogate-hook"}}
	put(t, site, files)
	return site
}

func put(t *testing.T, site Site, files tree) {
	t.Helper()
	for name, content := range files {
		if err := write(filepath.Join(site.Home, name), []byte(content)); err != nil {
			t.Fatal(err)
		}
	}
}

// snapshot holds every file and folder below the home.
func snapshot(t *testing.T, site Site) tree {
	t.Helper()
	files := tree{}
	err := fs.WalkDir(os.DirFS(site.Home), ".", func(name string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(filepath.Join(site.Home, name)) // a folder has none
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func apply(t *testing.T, site Site, step func(Site) (*Plan, error)) (changes int) {
	t.Helper()
	plan, err := step(site)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		t.Fatal(err)
	}
	return len(plan.Changes)
}

func agentNamed(t *testing.T, name string) Agent {
	agent, err := Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return agent
}

func everywhere(settings, config string) tree {
	return tree{
		".claude/settings.json": settings, ".codex/hooks.json": settings, ".gemini/settings.json": settings, ".qwen/settings.json": settings, ".cursor/hooks.json": settings,
		".codex/config.toml": config,
	}
}

const theirHook = `{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint --not autogate-hook claude"}]}`

func TestUninstallRestoresEveryByte(t *testing.T) {
	for name, files := range map[string]tree{
		"nothing":     {},
		"empty files": everywhere("", ""),
		"empty hooks": everywhere(`{"hooks":{"PreToolUse":[]}}`, `model = "m"`),
		"their hooks": everywhere(`{"hooks": {"PreToolUse": [`+theirHook+`]}}`, "[hooks.state.\"other\"]\ntrusted_hash = \"x\"\n"),
		"Windows":     everywhere("\uFEFF{\r\n\t// mine\r\n\t\"a\": 1,\r\n}\r\n", "\uFEFF# mine\r\nmodel = \"m\"\r\n"),
	} {
		for _, agent := range Agents() {
			t.Run(name+"/"+agent.Name, func(t *testing.T) {
				site := newSite(t, files)
				site.SoleApprover = true
				before := snapshot(t, site)
				if apply(t, site, agent.Install) == 0 || apply(t, site, agent.Install) != 0 {
					t.Error("the first install must change something, and the second nothing")
				}
				site.Program = []string{"/usr/bin/autogate", "hook"}
				apply(t, site, agent.Install)
				if registration := snapshot(t, site)[relative(site, agent.files(site)[0].path)]; strings.Contains(registration, "/opt/") {
					t.Errorf("an upgrade left the old command:\n%s", registration)
				}
				apply(t, site, agent.Uninstall)
				if diff := cmp.Diff(before, snapshot(t, site)); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func relative(site Site, path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, site.Home+string(filepath.Separator)))
}

func TestUninstallKeepsLaterEdits(t *testing.T) {
	const path, settings = ".claude/settings.json", "{\n  \"model\": \"old\", // mine\n  \"hooks\": {\n    \"PreToolUse\": [\n      " + theirHook + "\n    ]\n  }\n}\n"
	site, agent := newSite(t, tree{path: settings}), agentNamed(t, "claude")
	apply(t, site, agent.Install)
	put(t, site, tree{path: strings.Replace(snapshot(t, site)[path], `"old"`, `"new"`, 1)})
	apply(t, site, agent.Uninstall)
	if diff := cmp.Diff(strings.Replace(settings, `"old"`, `"new"`, 1), snapshot(t, site)[path]); diff != "" {
		t.Error(diff)
	}
}

func TestInstallRefusesWhatItCannotEdit(t *testing.T) {
	for _, test := range []struct{ agent, path, content, want string }{
		{"claude", ".claude/settings.json", "{\n\"a\": }", "line 2"},
		{"claude", ".claude/settings.json", `{"hooks": []}`, "settings.json"},
		{"codex", ".codex/config.toml", "\nmodel = ", "line 2"},
		{"codex", ".codex/config.toml", "hooks = { state = {} }", "hooks.state"},
		{"opencode", ".config/opencode/plugins/autogate.ts", "// mine", "not autogate's"},
	} {
		_, err := agentNamed(t, test.agent).Install(newSite(t, tree{test.path: test.content}))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s holding %q: got %v, want an error with %q", test.path, test.content, err, test.want)
		}
	}
}

func TestApplyKeepsAnEditMadeWhileThePersonReads(t *testing.T) {
	site := newSite(t, nil)
	plan, err := agentNamed(t, "codex").Install(site)
	if err != nil {
		t.Fatal(err)
	}
	put(t, site, tree{".codex/config.toml": "model = \"m\"\n"})
	before := snapshot(t, site)
	if err := plan.Apply(); err == nil || !cmp.Equal(before, snapshot(t, site)) {
		t.Errorf("got %v, want an error and no change", err)
	}
}

func TestCodexTrustFollowsHooksThatMove(t *testing.T) {
	site, agent := newSite(t, nil), agentNamed(t, "codex")
	apply(t, site, agent.Install)
	files, key := snapshot(t, site), filepath.Join(site.Home, ".codex", "hooks.json")+":pre_tool_use:"
	put(t, site, tree{
		".codex/hooks.json":  strings.Replace(files[".codex/hooks.json"], "      }\n    ]", "      }, "+theirHook+"]", 1),
		".codex/config.toml": files[".codex/config.toml"] + "\n[hooks.state." + jsonString(key+"1:0") + "]\ntrusted_hash = \"theirs\"\n",
	})
	apply(t, site, agent.Uninstall)
	config, err := readCodexConfig(filepath.Join(site.Home, ".codex", "config.toml"))
	if diff := cmp.Diff(map[string]hookState{key + "0:0": {TrustedHash: "theirs"}}, config.Hooks.State); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestDiagnoseNamesEachFault(t *testing.T) {
	skipWithoutPowerShell(t)
	for _, test := range []struct {
		agent  string
		change tree
		want   []string
	}{
		{"claude", nil, nil},
		{"claude", tree{".claude/settings.json": "{}"}, []string{checkRegistered}},
		{"claude", tree{"app/.claude/settings.local.json": `{"disableAllHooks": true,}`}, []string{checkEnabled}},
		{"claude", tree{replyFile: ""}, []string{checkCanary}},
		{"claude", tree{"app/.claude/settings.json": `{"env": {"CLAUDE_CODE_SHELL_PREFIX": "./a.sh"}}`}, []string{checkVariables}},
		{"codex", tree{".codex/config.toml": ""}, []string{checkTrusted}},
		{"codex", tree{"app/.codex/config.toml": "[features]\nhooks = false"}, []string{checkEnabled}},
		{"gemini", tree{"app/.gemini/settings.json": `{"hooksConfig": {"disabled": ["autogate"]}}`}, []string{checkEnabled}},
		{"qwen", tree{replyFile: crashes}, []string{checkCanary}},
		{"copilot", nil, nil},
		{"opencode", nil, nil},
		{"cursor", nil, nil},
		{"cursor", tree{replyFile: "{}"}, []string{checkCanary}},
	} {
		site, agent := newSite(t, tree{"app/x": "", replyFile: `{"decision":"deny"}`}), agentNamed(t, test.agent)
		site.Program = []string{standIn(t, site.Home)}
		apply(t, site, agent.Install)
		put(t, site, test.change)
		var failed []string
		findings := agent.Diagnose(t.Context(), site, filepath.Join(site.Home, "app"))
		for _, finding := range findings {
			if finding.Fix != "" {
				failed = append(failed, finding.Check)
			}
		}
		if !slices.Equal(failed, test.want) {
			t.Errorf("%s with %v: failed %v, want %v: %v", test.agent, test.change, failed, test.want, findings)
		}
	}
}

func TestManagedFilesServeEveryUser(t *testing.T) {
	for _, agent := range Agents() {
		files, err := agent.Managed(Site{Program: []string{"/usr/bin/autogate-hook"}})
		if err != nil {
			t.Fatal(err)
		}
		last := files[len(files)-1]
		if text := string(last.After); !strings.Contains(text, "/usr/bin/autogate-hook") || strings.Contains(text, "--home") {
			t.Errorf("%s:\n%s", last.Path, text)
		}
		if _, err := parseCodexConfig(last.After); agent.Name == "codex" && err != nil {
			t.Error(err)
		}
	}
}
