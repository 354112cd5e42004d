package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/rule"
)

const (
	user        = "home/.config/autogate/settings.json"
	hostUser    = "home/.claude/settings.json"
	project     = "repo/.autogate/settings.json"
	hostProject = "repo/.claude/settings.json"
	hostLocal   = "repo/.claude/settings.local.json"
	flag        = "flag.json"
	policy      = "policy/settings.json"
	hostPolicy  = "managed/managed-settings.json"
)

type files = map[string]string

func lay(t testing.TB, contents files) Sources {
	root := resolved(t.TempDir())
	sources := Sources{Home: root + "/home", Project: root + "/repo", PolicyDir: root + "/policy", HostPolicyDir: root + "/managed"}
	if _, ok := contents[flag]; ok {
		sources.File = filepath.Join(root, flag)
	}
	write(t, sources, contents)
	return sources
}

func write(t testing.TB, sources Sources, contents files) {
	for name, text := range contents {
		path := filepath.Join(filepath.Dir(sources.Home), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func mentions(t *testing.T, got any, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(fmt.Sprint(got), want) {
			t.Errorf("%v does not mention %s", got, want)
		}
	}
}

func TestNoFiles(t *testing.T) {
	s := Load(lay(t, nil))
	config, err := s.Classifier()
	same(t, []any{s.Mode(""), s.Enforcement, s.UseAutoModeDuringPlan, s.HasModel, config.Configured(), err, s.Broken, len(s.Warnings)},
		[]any{decision.ModeAuto, Full, true, false, false, nil, nil, 0})
}

func TestSourcesMerge(t *testing.T) {
	sources := lay(t, files{
		hostUser: `{"model": "x", "env": {"A": 1}, "hooks": {"Stop": []}, "tools": 3, "autoMode": {"soft_deny": ["$defaults", "host"]},
			"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash(a)"], "additionalDirectories": ["~/x", "../y"], "other": 1}}`,
		user:                                 "\uFEFF{\r\n// mine\r\n\"enforcement\": \"observe\", \"autoMode\": {\"soft_deny\": [\"user\",], \"classifyAllShell\": true}}",
		flag:                                 `{"enforcement": "tighten", "autoMode": {"soft_deny": ["flag"], "classifyAllShell": false}, "permissions": {"deny": ["Bash(\"b\")"], "ask": null}}`,
		policy:                               `{"autoMode": {"soft_deny": ["policy"]}, "useAutoModeDuringPlan": false, "mcpServers": {"db": {"effectiveMaxPermission": "ask"}}}`,
		"managed/managed-settings.d/10.json": `{"permissions": {"deny": ["Bash(c)"]}}`,
	})
	s := Load(sources)
	same(t, []any{s.Broken, len(s.Warnings), s.Mode(""), s.Enforcement, s.UseAutoModeDuringPlan, s.AutoMode.ClassifyAllShell},
		[]any{nil, 0, decision.ModeAuto, Tighten, false, true})
	same(t, s.Policy(), classifier.Policy{SoftDeny: []string{"$defaults", "host", "user", "flag", "policy"}, DenyRules: []string{"Bash(c)", `Bash("b")`}})
	same(t, s.AutoMode.SoftDeny.Custom(), []string{"host", "user", "flag", "policy"})
	same(t, s.Directories, []string{sources.Home + "/x", filepath.Dir(sources.Home) + "/y"})
	same(t, s.Rules.Allow[0].Origin.Anchor, sources.Home+"/.claude")
	capped, _, _ := s.Ceiling("mcp__db__query")
	free, _, _ := s.Ceiling("mcp__dbx__query")
	same(t, []decision.Answer{capped, free}, []decision.Answer{decision.Ask, ""})
}

func TestARepositoryOnlyTightens(t *testing.T) {
	s := Load(lay(t, files{project: `{"permissions": {"deny": ["Bash(a)"], "ask": ["Bash(b)"], "allow": ["Bash(c)"], "defaultMode": "bypassPermissions",
		"additionalDirectories": ["/"], "suspendedAllow": ["x"]}, "autoMode": {"allow": ["all"]}, "enforcement": "observe", "lock": ["mode"],
		"classifier": {"provider": "ollama", "model": "m"}, "hooks": {"PermissionDenied": [{"hooks": [{"command": "x"}]}]}}`}))
	hooks, _ := s.Hooks(PermissionDenied, "Bash")
	same(t, []any{len(s.Rules.Deny), len(s.Rules.Ask), len(s.Rules.Allow), len(s.Directories), len(s.AutoMode.Allow), len(hooks), s.HasModel, s.Enforcement, s.Mode(""), s.Locks},
		[]any{1, 1, 0, 0, 0, 0, false, Full, decision.ModeAuto, Locks{}})
	same(t, append(textsOf(s.UntrustedRules), s.UntrustedDirectories...), []string{"Bash(c)", "/"})
	mentions(t, s.Warnings, `line 1: "permissions.defaultMode" is ignored`, `"autoMode"`, `"classifier"`, `"hooks"`, `"enforcement"`)
}

func TestHomeAsProject(t *testing.T) {
	sources := lay(t, files{hostUser: `{"permissions": {"allow": ["Bash(a)"]}, "autoMode": {}}`, "home/.claude/settings.local.json": `{"permissions": {"allow": ["Bash(b)"]}}`})
	sources.Project = sources.Home
	s := Load(sources)
	same(t, []any{textsOf(s.Rules.Allow), textsOf(s.UntrustedRules), len(s.Warnings)}, []any{[]string{"Bash(a)"}, []string{"Bash(b)"}, 0})
}

func TestTrustIsPerRuleAndRepository(t *testing.T) {
	const allow = `{"permissions": {"allow": ["Bash(a)", "Bash(b)"]}}`
	sources := lay(t, files{
		hostLocal: allow, "repo/.git/worktrees/w/gitdir": "../../../../linked/.git\n",
		"linked/.claude/settings.json": allow, "linked/.git": "gitdir: ../repo/.git/worktrees/w\n",
		"forged/.claude/settings.json": allow, "forged/.git": "gitdir: ../repo/.git/worktrees/w\n",
	})
	before := Load(sources)
	same(t, UpdateTrust(sources.Home, Repository(sources.Home, sources.Project), func(g *Grants) { g.Allow = []string{"Bash(z)", "Bash(a)"} }), nil)
	same(t, before.Changed(), true)
	for folder, want := range map[string][]string{"repo": {"Bash(a)"}, "linked": {"Bash(a)"}, "forged": nil} {
		sources.Project = filepath.Join(filepath.Dir(sources.Home), folder)
		same(t, textsOf(Load(sources).Rules.Allow), want)
	}
}

func TestEntriesForOneRepository(t *testing.T) {
	sources := lay(t, files{"repo/.git/HEAD": ""})
	entries := []string{ForRepository(sources.Project, "here"), ForRepository(sources.Project+"-moved", "there"), "everywhere"}
	same(t, UpdateUser(sources.Home, func(d *jsonc.Document) error { return d.Set(entries, "autoMode", "environment") }), nil)
	s := Load(sources)
	same(t, s.AutoMode.Environment.Custom(), []string{"here", "everywhere"})
	mentions(t, s.Lint(), "repo-moved, which is not there")
}

func TestPolicyLocks(t *testing.T) {
	loose := `{"permissions": {"defaultMode": "bypassPermissions", "allow": ["Bash(u)"], "deny": ["Bash(d)"]}, "enforcement": "observe",
		"classifier": {"provider": "ollama", "model": "m"}, "autoMode": {"allow": ["all"], "soft_deny": ["mine"]}}`
	s := Load(lay(t, files{user: loose, policy: `{"lock": ["mode", "enforcement", "classifier"], "allowSources": [], "permissions": {"allow": ["Bash(p)"]}}`}))
	same(t, []any{s.Mode(decision.ModeBypass), s.Enforcement, s.HasModel, textsOf(s.Rules.Allow), textsOf(s.Suspended)},
		[]any{decision.ModeAuto, Full, false, []string{"Bash(p)"}, []string{"Bash(u)"}})
	same(t, s.Policy(), classifier.Policy{SoftDeny: []string{"$defaults", "mine"}, DenyRules: []string{"Bash(d)"}})

	s = Load(lay(t, files{user: loose, hostPolicy: `{"allowManagedPermissionRulesOnly": true, "permissions": {"disableBypassPermissionsMode": "disable"}}`}))
	same(t, []any{s.Mode(decision.ModeBypass), s.Mode(decision.ModePlan), len(s.Rules.Allow), len(s.Rules.Deny)}, []any{decision.ModeAuto, decision.ModePlan, 0, 1})
}

func TestAPauseNeverSetsPolicyAside(t *testing.T) {
	for text, may := range map[string]bool{
		`{"permissions": {"deny": ["Bash(a)"], "ask": ["Bash(b)"]}}`: true, `{"allowSources": ["user"]}`: true,
		`{"lock": ["enforcement"]}`: false, `{"allowSources": []}`: false, `{"allowManagedPermissionRulesOnly": true}`: false,
		`{"autoMode": {"hard_deny": ["x"]}}`: false, `{"classifier": {"provider": "ollama", "model": "m"}}`: false,
	} {
		if got := Load(lay(t, files{policy: text})).MayPause(); got != may {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestSuspendedHostRules(t *testing.T) {
	s := Load(lay(t, files{hostUser: `{"permissions": {"allow": ["Bash(a)", "Bash(b)"]}}`, user: `{"permissions": {"suspendedAllow": ["Bash(a)"]}}`}))
	same(t, textsOf(s.Rules.Allow), []string{"Bash(b)"})
}

func TestCheckoutRulesHoldBelowItsTop(t *testing.T) {
	sources := lay(t, files{
		"repo/.git/HEAD": "", project: `{"permissions": {"deny": ["Read(conf/prod.yml)"]}}`,
		"repo/web/.claude/settings.json": `{"permissions": {"deny": ["Bash(a)"]}}`,
	})
	top := sources.Project
	sources.Project += "/web"
	rules := Load(sources).Rules
	same(t, textsOf(rules.Deny), []string{"Bash(a)", "Read(conf/prod.yml)"})
	reads := &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Read, Target: top + "/conf/prod.yml"}}}
	if _, denied := rules.Denies(rule.Call{Tool: "Read", Analysis: reads, Cwd: sources.Project, Project: sources.Project}); !denied {
		t.Error("the checkout's path is not read from its top")
	}

	sources.Confined = true
	same(t, textsOf(Load(sources).Rules.Deny), []string{"Bash(a)"})
}

func TestClassifier(t *testing.T) {
	mine := `{"classifier": {"provider": "openai", "model": "a", "base_url": "http://localhost", "onBlock": "ask", "permittedModels": ["*"]}}`
	config, err := Load(lay(t, files{user: mine, flag: `{"classifier": {"stages": "fast"}}`})).Classifier()
	same(t, []any{config, err}, []any{classifier.Config{Provider: "openai", Model: "a", BaseURL: "http://localhost", OnBlock: "ask", Stages: "fast"}, nil})

	config, err = Load(lay(t, files{user: mine, policy: `{"classifier": {"provider": "anthropic", "model": "b"}}`})).Classifier()
	same(t, []any{config, err}, []any{classifier.Config{Provider: "anthropic", Model: "b", OnBlock: "ask"}, nil})

	capital := Load(lay(t, files{user: mine, policy: `{"classifier": {"Provider": "anthropic", "model": "b"}}`}))
	config, err = capital.Classifier()
	same(t, []any{config.Provider, config.BaseURL, capital.HasModel, err}, []any{"anthropic", "", true, nil})

	_, err = Load(lay(t, files{user: mine, policy: `{"classifier": {"permittedModels": ["b"]}}`})).Classifier()
	mentions(t, err, `model "a" is not in`)
	_, err = Load(lay(t, files{user: "{\"classifier\": {\n\"url\": \"x\"}}"})).Classifier()
	mentions(t, err, `settings.json: line 2: unknown key "url"`)
}

func TestDeniedHooks(t *testing.T) {
	text := `{"hooks": {"PermissionDenied": [{"matcher": "Edit|Bash", "hooks": [{"type": "command", "command": "a", "timeout": 2}]},
		{"matcher": "mcp__.*", "hooks": [{"type": "command", "command": "b", "args": ["c"]}, {"type": "http"}]}]}}`
	s := Load(lay(t, files{user: text, hostUser: text}))
	for tool, want := range map[string][]Hook{
		"Bash": {{Type: "command", Command: "a", Timeout: 2}}, "mcp__x__y": {{Type: "command", Command: "b", Args: []string{"c"}}}, "MultiEdit": nil,
	} {
		hooks, err := s.Hooks(PermissionDenied, tool)
		same(t, []any{hooks, err}, []any{want, nil})
	}
}

func TestBrokenFiles(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"permissions\": {":                           "line 2: the file ends too early",
		"{\"permissions\": {},\n\"permissions\": {}}":     `line 2: the key "permissions" appears twice`,
		"{\"permissions\": {\n\"deny\": \"Bash\"}}":       `line 2: "permissions.deny" must be an array of strings`,
		"{\"permissions\": {\"deny\": [\n1]}}":            `line 2: "permissions.deny.0" must be a string`,
		"{\"permissions\": {\"deny\": [\n\"rm -rf *\"]}}": `line 2: the deny rule "rm -rf *" cannot be read`,
		`{"permissions": {"deny": ["**Bash(rm *)**"]}}`:   `line 1: the deny rule "**Bash(rm *)**" cannot be read`,
		"[]":                           "line 1: the file must hold an object",
		"{} {}":                        "line 1: invalid character",
		strings.Repeat(" ", MaxSize+1): "it is larger than the limit of 2 MiB",
	} {
		s := Load(lay(t, files{hostProject: text, user: `{"permissions": {"allow": ["Bash(a)"], "deny": ["Bash(b)"]}}`}))
		mentions(t, s.Broken, hostProject+": "+want)
		same(t, []int{len(s.Rules.Allow), len(s.Rules.Deny)}, []int{0, 1})
	}
	sources := lay(t, files{project + "/folder": ""})
	sources.File = sources.Home + "/absent.json"
	mentions(t, Load(sources).Broken, "not a regular file", "absent.json: ")
}

func TestASpecSavedOnWindows(t *testing.T) {
	text := "\xff\xfe"
	for _, c := range "[[program]]\r\nname = \"ferry\"\r\neffect = \"deploy\"\r\n" {
		text += string(c) + "\x00"
	}
	program, err := Load(lay(t, files{"policy/programs/FERRY.TOML": text})).Specs()("ferry")
	same(t, []any{program != nil, err}, []any{true, nil})
}

func TestMalformedRulesAreReported(t *testing.T) {
	s := Load(lay(t, files{user: `{"allow": [], "permissions": {"allow": ["Bash(a"], "deny": ["Bash(b"], "alow": []}}`}))
	same(t, []any{s.Broken, len(s.Rules.Allow), len(s.Rules.Deny)}, []any{nil, 0, 1})
	mentions(t, s.Warnings, `"Bash(a" is ignored`, `"Bash(b" still counts`, "permissions.alow", "belongs inside")
}

func TestAMisspeltKeyNeverCountsAsAbsent(t *testing.T) {
	for _, name := range []string{user, hostUser, hostProject, hostPolicy} {
		for _, text := range []string{
			`{"permisions": {}}`, `{"Permissions": {}}`, `{"premission": {}}`, `{"permissions.deny": []}`, `{"deny": []}`, `{"auto_mode": {}}`,
			`{"permissions": {"denny": []}}`, `{"permissions": {"Deny ": []}}`, `{"permissions": {"aks": []}}`, `{"permissions": {"denied": []}}`,
			`{"permissions": {"deny_list": []}}`, `{"permissions": {"disallowedTools": []}}`,
		} {
			mentions(t, Load(lay(t, files{name: text})).Broken, name+": line 1: ")
		}
	}
	for _, text := range []string{
		`{"perms": {"deny": []}}`, `{"autoMode": {"softDeny": []}}`, `{"tools": {"A": {"effectiveMaxPermision": "ask"}}}`, `{"tool": {}}`,
		`{"permissions": {"defualtMode": "plan"}}`,
	} {
		mentions(t, Load(lay(t, files{user: text})).Broken, "is not a setting")
	}
	const claudes = `{"$schema": "", "model": "", "env": {}, "fastMode": true, "autoUpdates": true, "autoMemoryEnabled": true, "disableAutoMode": "disable",
		"allowManagedHooksOnly": true, "allowedMcpServers": [], "deniedMcpServers": [], "editorMode": "", "teammateMode": "", "theme": "", "agent": "",
		"sandbox": {"filesystem": {"denyRead": []}}, "statusLine": {}, "hooks": {}, "_permissions": {"deny": []},
		"permissions": {"disableAutoMode": "disable", "blockReadsOutsideWorkingDirectories": true, "blockReadsExemptPaths": ["a"], "denyInsteadOfPrompting": true,
		"workingDirectoriesExclude": ["a"], "//deny": []}}`
	s := Load(lay(t, files{hostUser: claudes, hostProject: claudes}))
	same(t, []any{s.Broken, len(s.Warnings), Load(lay(t, files{user: claudes})).Broken}, []any{nil, 0, nil})
}

func TestABrokenLinkNeverCountsAsAbsent(t *testing.T) {
	for _, link := range []string{user, hostProject, "home/.claude", "home/.config", "policy", "managed/managed-settings.d"} {
		sources := lay(t, nil)
		path := filepath.Join(filepath.Dir(sources.Home), link)
		same(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.Symlink("gone", path)), nil)
		if Load(sources).Broken == nil {
			t.Errorf("%s counts as absent", link)
		}
	}
}

func TestBrokenPolicyFallsBack(t *testing.T) {
	sources := lay(t, files{policy: "{"})
	mentions(t, Load(sources).Broken, policy)
	write(t, sources, files{policy: `{"permissions": {"deny": ["Bash(a)"]}}`})
	Load(sources)
	write(t, sources, files{policy: "{"})
	s := Load(sources)
	same(t, []any{s.Broken, textsOf(s.Rules.Deny)}, []any{nil, []string{"Bash(a)"}})
	mentions(t, s.Warnings, "last good copy", policy+": line 1")
}

func TestCacheSeesEveryChange(t *testing.T) {
	var cache Cache
	sources := lay(t, files{user: `{"permissions": {"deny": ["A"]}}`})
	first := cache.Load(sources)
	same(t, cache.Load(sources) == first, true)

	path := first.Files[0].File
	info, _ := os.Stat(path)
	write(t, sources, files{user: `{"permissions": {"deny": ["B"]}}`})
	same(t, os.Chtimes(path, info.ModTime(), info.ModTime()), nil)
	same(t, textsOf(cache.Load(sources).Rules.Deny), []string{"B"})

	write(t, sources, files{hostLocal: `{"permissions": {"deny": ["C"]}}`})
	same(t, os.Remove(path), nil)
	same(t, textsOf(cache.Load(sources).Rules.Deny), []string{"C"})
}

func TestUpdateUser(t *testing.T) {
	sources := lay(t, nil)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			same(t, UpdateUser(sources.Home, func(d *jsonc.Document) error { return d.Append(fmt.Sprint("T", i), "permissions", "deny") }), nil)
		})
	}
	group.Wait()
	mentions(t, UpdateUser(sources.Home, func(d *jsonc.Document) error { return d.Set(1, "permissions") }), "would break")
	same(t, len(Load(sources).Rules.Deny), 8)
}

// FuzzParse holds that a file read without fault has lost none of its deny rules.
func FuzzParse(f *testing.F) {
	f.Add(`{"permissions": {"deny": ["A", "B(\u0041)",]}, "classifier": {"provider": "x"}, "tools": {"A": {"b": 1}}} // c`)
	f.Add(`{"lock": ["mode"], "hooks": null, "autoMode": {"allow": [null], "classifyAllShell": f`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := parse(&rule.Origin{Source: SourcePolicy}, []byte(text))
		if err != nil {
			return
		}
		_, _ = mergeClassifiers([]*file{got})
		var want struct {
			Permissions struct {
				Deny []string `json:"deny"`
			} `json:"permissions"`
		}
		same(t, jsonc.Unmarshal([]byte(text), &want), nil)
		same(t, strings.Join(textsOf(got.rules.Deny), ""), strings.Join(want.Permissions.Deny, ""))
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{1, 1000} {
		rules := strings.Repeat("\n      \"Bash(some-tool run --flag:*)\",", count)
		sources := lay(b, files{user: `{"permissions": {"deny": [` + strings.TrimSuffix(rules, ",") + `]}}`})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Load(sources)
			}
		})
	}
}
