package rule

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/effect"
)

func rules(texts ...string) (list []Rule) {
	origin := &Origin{Source: "user", Anchor: "/h/.claude"}
	for _, text := range texts {
		list = append(list, Rule{text, origin})
	}
	return list
}

func toolCall(tool, input string, effects ...effect.Effect) Call {
	return Call{Tool: tool, Input: []byte(input), Cwd: "/h/p", Project: "/h/p", Home: "/h", Analysis: &effect.Analysis{Effects: effects}}
}

// shell builds a call from commands joined by " && " or " | ". "a => b" means
// that a runs b. The innermost commands have an unknown effect, but for "ls".
func shell(line string, change ...func(*effect.Effect)) Call {
	input, _ := json.Marshal(map[string]string{"command": strings.ReplaceAll(line, "=> ", "")})
	call := toolCall("Bash", string(input))
	a := call.Analysis
	for part := range strings.SplitSeq(strings.ReplaceAll(line, " | ", " && "), " && ") {
		parent := 0
		for layer := range strings.SplitSeq(part, " => ") {
			command := effect.Command{Words: strings.Fields(layer), Parent: parent, Dynamic: strings.Contains(layer, "$")}
			for assignedName(command.Words[0]) != "" {
				command.Env, command.Words = append(command.Env, assignedName(command.Words[0])), command.Words[1:]
			}
			a.Commands = append(a.Commands, command)
			parent = len(a.Commands)
		}
		e := effect.Effect{Kind: effect.Run, Risk: effect.Unknown, Command: parent}
		if part == "ls" {
			e.Risk = effect.Routine
		}
		for _, apply := range change {
			apply(&e)
		}
		a.Effects = append(a.Effects, e)
	}
	return call
}

func TestCommandRulesStop(t *testing.T) {
	for _, test := range []struct {
		rule    string
		yes, no []string
	}{
		{"Bash(ls *)", []string{"ls", "ls -la", "/bin/ls x", "X=1 ls", "true && ls", "sudo ls => ls"}, []string{"lsof", "echo ls"}},
		{"Bash(ls:*)", []string{"ls", "ls -la"}, []string{"lsof"}},
		{"Bash(ls*)", []string{"ls", "lsof"}, []string{"als"}},
		{"Bash(/usr/bin/curl:*)", []string{"curl u", "/bin/curl", "sudo curl u => curl u"}, []string{"curlie u", "./curl u", "/opt/own/curl u"}},
		{"Bash(/bin/rm -rf *)", []string{"rm x -fr"}, []string{"rm x"}},
		{"Bash(~/bin/tool up)", []string{"tool up", "/h/bin/tool up"}, []string{"/usr/bin/tool up", "tool down"}},
		{"Bash(/usr/sbin/*)", []string{"/usr/sbin/x"}, []string{"x"}},
		{"Bash(git:* push)", []string{"git:x push"}, []string{"git push"}},
		{"Bash(git * main)", []string{"git push origin main"}, []string{"git push main x"}},
		{"Bash(* --force)", []string{"x --force"}, []string{"x --forced"}},
		{"Bash(npm test)", []string{"npm test"}, []string{"npm test x"}},
		{"Bash(git push --force:*)", []string{"git push origin main --force", "git push -f"}, []string{"git push --force-with-lease", "git fetch --force"}},
		{"Bash(rm -rf *)", []string{"rm -fr x", "rm -r -f x", "rm x -rfv", "rm -Rf x", "rm --recursive --force x"}, []string{"rm -r x", "rm -- -rf"}},
		{"Bash(kubectl delete --force *)", []string{"kubectl delete x --force"}, []string{"kubectl delete -f x"}},
		{"Bash(python -c *)", []string{"python -c x"}, []string{"python app.py -c x"}},
		{"Bash(rm -rf ~)", []string{"rm -rf /h"}, []string{"rm -rf /h/x"}},
		{`Bash(echo "a b")`, []string{"echo a b"}, []string{"echo a"}},
		{`Bash(echo \*)`, []string{"echo *"}, []string{"echo a"}},
		{"Bash(curl * | sh)", []string{"curl u | sh", "cd x && curl u | sh"}, []string{"curl u | jq"}},
		{"Bash(ENV=prod app *)", []string{"ENV=prod app up"}, []string{"ENV=dev app up", "app up"}},
		{"Bash(python3 *)", []string{"python a.py", "/usr/bin/python a.py"}, []string{"pip list"}},
		{"Bash(npm i *)", []string{"npm install", "npm add x"}, []string{"npm init"}},
		{"Bash(docker compose down -v *)", []string{"docker-compose down -v"}, []string{"docker-compose down"}},
		{"Bash(docker rm *)", []string{"docker container rm x"}, []string{"docker image rm x"}},
		{"Bash(yarn ship)", []string{"yarn run ship"}, []string{"yarn run test"}},
		{"Bash(yarn run *)", []string{"yarn run ship"}, []string{"yarn install"}},
		{"Bash(command:*)", []string{"command x"}, []string{"ls"}},
		{"Bash(git push:*", []string{"git push"}, []string{"git pull"}},
		{"bash (git push:*)", []string{"git push"}, []string{"git pull"}},
		{"Bash(git\u00a0push:*)", []string{"git push"}, []string{"git pull"}},
		{"Bash()", []string{"ls"}, nil},
	} {
		set := Set{Deny: rules(test.rule)}
		for want, lines := range map[bool][]string{true: test.yes, false: test.no} {
			for _, line := range lines {
				if _, got := set.Denies(shell(line)); got != want {
					t.Errorf("%s on %q: got %v", test.rule, line, got)
				}
			}
		}
	}
}

func TestRuleOnAScriptStopsEveryWayToRunIt(t *testing.T) {
	runs := func(line, file string) Call {
		return shell(line, func(e *effect.Effect) { e.Kind, e.Action, e.Target = effect.Read, effect.ActRun, file })
	}
	for _, text := range []string{"Bash(./bin/ship live:*)", "Bash(bin/ship live)", "Bash(ship live)", "Bash(~/p/bin/ship live *)"} {
		set := Set{Deny: rules(text)}
		for _, line := range []string{"bin/ship live", "./bin/ship live", "bash -x bin/ship live", "cd bin && ./ship live", "/h/p/bin/ship live"} {
			if _, denied := set.Denies(runs(line, "/h/p/bin/ship")); !denied {
				t.Errorf("%s lets %q by", text, line)
			}
		}
		if _, denied := set.Denies(runs("sh bin/ship test", "/h/p/bin/ship")); denied {
			t.Errorf("%s stops other arguments", text)
		}
	}
	set := Set{Deny: rules("Bash(./bin/ship *)")}
	for _, call := range []Call{runs("old/ship live", "/h/p/old/ship"), shell("cat bin/ship")} {
		if _, denied := set.Denies(call); denied {
			t.Errorf("%s is stopped", call.Input)
		}
	}
}

func BenchmarkLongLine(b *testing.B) {
	parts := make([]string, 4000)
	for i := range parts {
		parts[i] = fmt.Sprint("A=1 tool ", i)
	}
	call := shell(strings.Join(parts, " && "))
	set := Set{Deny: rules("Bash(A=2 tool *)"), Allow: rules("Bash(A=* tool *)")}
	for b.Loop() {
		set.Denies(call)
		set.Suggest(call, Cover{})
	}
}

func TestToolRules(t *testing.T) {
	fetch := func(host string) Call {
		return toolCall("WebFetch", "{}", effect.Effect{Kind: effect.Fetch, Place: host})
	}
	mcp := toolCall("mcp__db__query", `{"nested":{"env":"x"},"env":"prod","limit":5}`)
	agent := toolCall("Agent", `{"subagent_type":"Explore","model":"large"}`)
	for _, test := range []struct {
		rule          string
		call          Call
		stops, allows bool
	}{
		{"mcp__db", mcp, true, true},
		{"mcp__d", mcp, false, false},
		{"mcp__db__*", mcp, true, true},
		{"mcp__db__q*", mcp, true, true},
		{"mcp__db__query", mcp, true, true},
		{"mcp__db__quer", mcp, false, false},
		{"mcp__*", mcp, true, false},
		{"*", mcp, true, false},
		{"mcp__db__query(env:pro*)", mcp, true, false},
		{"mcp__db__query(limit:5)", mcp, true, false},
		{"mcp__db__query(env:x)", mcp, false, false},
		{"Agent(Explore)", agent, true, true},
		{"Task(Explore)", agent, true, true},
		{"Agent(Plan)", agent, false, false},
		{"Agent(model:large)", agent, true, false},
		{"Bash(run_in_background:true)", toolCall("Bash", `{"command":"ls","run_in_background":true}`), true, false},
		{"Skill(ship *)", toolCall("Skill", `{"skill":"ship","args":"now"}`), true, true},
		{"Edit", toolCall("Write", "{}"), true, true},
		{"Write", toolCall("Edit", "{}"), false, false},
		{"PowerShell(Get-Item *)", toolCall("PowerShell", `{"command":"get-item x"}`), true, true},
		{"PowerShell(Get-Item *)", toolCall("PowerShell", `{"command":"Get-Item x; other"}`), true, false},
		{"WebFetch(domain:example.com)", fetch("EXAMPLE.com.:443"), true, true},
		{"WebFetch(domain:example.com)", fetch("a.example.com"), false, false},
		{"WebFetch(domain:*.example.com)", fetch("a.b.example.com"), true, true},
		{"WebFetch(domain:*.example.com)", fetch("example.com"), false, false},
		{"WebFetch(domain:example.*)", fetch("example.org"), true, true},
		{"WebFetch(domain:example.*)", fetch("example.evil.org"), false, false},
		{"WebFetch(https://example.com/)", fetch("example.com"), true, false},
		{"WebFetch(domain:example.com)", toolCall("Bash", "{}", effect.Effect{Kind: effect.Send, Place: "example.com"}), true, false},
	} {
		set := Set{Ask: rules(test.rule), Allow: rules(test.rule)}
		_, stops := set.Asks(test.call)
		_, allows := set.Allows(test.call, Cover{})
		if stops != test.stops || allows != test.allows {
			t.Errorf("%s on %s %s: stops %v, allows %v", test.rule, test.call.Tool, test.call.Input, stops, allows)
		}
	}
}

func TestCommandRulesAllow(t *testing.T) {
	loop := shell("c")
	loop.Input = []byte(`{"command": "for a in b; do c; done"}`)
	irreversible := func(e *effect.Effect) { e.Irreversible = true }
	for _, test := range []struct {
		rule         string
		call         Call
		auto, manual bool
	}{
		{"Bash(app up:*)", shell("ls && app up x"), true, true},
		{"Bash(app up:*)", shell("app up && app down"), false, false},
		{"Bash(app up:*)", shell("timeout 5 app up => app up"), true, true},
		{"Bash(app up:*)", shell("env CI=1 app up => app up"), true, true},
		{"Bash(app up:*)", shell("env PATH=. app up => app up"), false, false},
		{"Bash(app up:*)", shell("xargs -n1 app up => app up"), false, false},
		{"Bash(app up:*)", shell("ssh box app up => app up"), false, false},
		{"Bash(app up:*)", shell("CI=1 app up"), true, true},
		{"Bash(app up:*)", shell("LD_PRELOAD=x app up"), false, false},
		{"Bash(app up:*)", shell("LD_PRELOAD=x nice app up => app up"), false, false},
		{"Bash(app up:*)", shell("/usr/bin/app up"), true, true},
		{"Bash(app up:*)", shell("/tmp/app up"), false, false},
		{"Bash(app up:*)", shell("app up $X"), true, true},
		{"Bash(app * up)", shell("app $X up"), false, false},
		{"Bash(git:*)", shell("git $X"), false, false}, // could be the denied push
		{"Bash(git:*)", shell("git commit -m $X"), true, true},
		{"Bash(ENV=dev app:*)", shell("ENV=dev app up"), true, true},
		{"Bash(ENV=dev app:*)", shell("ENV=dev app up && ENV=prod app up"), false, false},
		{"Bash(./bin/*)", shell("./bin/../../x"), false, false},
		{"Bash(npm run ship)", shell("npm run ship => app up"), true, true},
		{"Bash(npm run:*)", shell("npm run ship => app up"), false, true},
		{"Bash(git:*)", shell("git rebase -x app => app"), false, true},
		{"Bash(timeout:*)", shell("timeout 5 app => app"), false, false},
		{"Bash(find:*)", shell("find . -delete"), false, false},
		{"Bash(watch app)", shell("watch app => app"), true, true},
		{"Bash(a | b)", shell("a | b"), true, true},
		{"Bash(for a in b; do c; done)", loop, true, true},
		{"Bash", shell("app"), false, true},
		{"Bash(app", shell("app"), false, false},
		{"Bash(rm:*)", shell("rm x", irreversible), false, true},
		{"Bash(rm x)", shell("rm x", irreversible), true, true},
		{"Bash(app)", shell("app", func(e *effect.Effect) { e.Protected = true }), false, false},
		{"Bash(echo:*)", shell("echo x", func(e *effect.Effect) { e.Command = 0 }), false, false},
		{"Bash(cat:*)", shell("cat $X", func(e *effect.Effect) { e.Kind = effect.Read }), false, false},
		{"mcp__db__query", toolCall("mcp__db__query", "{}", effect.Effect{Action: effect.ActDelete, Irreversible: true}), false, true},
		{"mcp__db__delete_row", toolCall("mcp__db__delete_row", "{}", effect.Effect{Action: effect.ActDelete, Irreversible: true}), true, true},
	} {
		set := Set{Allow: rules(test.rule), Deny: rules("Bash(git push:*)", "Read(.env)")}
		_, auto := set.Allows(test.call, Cover{Auto: true})
		_, manual := set.Allows(test.call, Cover{ClassifyAllShell: true})
		if auto != test.auto || manual != test.manual {
			t.Errorf("%s on %s: auto %v, manual %v", test.rule, test.call.Input, auto, manual)
		}
		if _, ok := set.Allows(test.call, Cover{Auto: true, ClassifyAllShell: true}); ok && test.call.Tool == "Bash" {
			t.Errorf("%s allows %s despite classifyAllShell", test.rule, test.call.Input)
		}
	}
}

func TestRoutineEffectsCanNeedCover(t *testing.T) {
	call, all := shell("ls && app"), Cover{Needs: func(effect.Effect) bool { return true }}
	if _, ok := (&Set{Allow: rules("Bash(app)")}).Allows(call, all); ok {
		t.Error("ls has no rule")
	}
	if got, ok := (&Set{Allow: rules("Bash(x)", "Bash(app)", "Bash(ls)")}).Allows(call, all); !ok || got.Text != "Bash(app)" {
		t.Errorf("got %q, %v", got.Text, ok)
	}
}

func TestRunsAnyCode(t *testing.T) {
	for want, specifiers := range map[bool][]string{
		true: {"*", "python*", "python3.12:*", "/usr/bin/python3 -c *", "py*", "node -e:*", "sh -c *", "npm:*", "npm run *", "npm r*", "npx -y *",
			"uv run python:*", "sudo:*", "sudo bash *", "timeout 5s *", "env X=1 *", "ssh box *", "docker exec -it web *", "* --help", "X=1 *", "make:*",
			"docker compose exec web *", "docker-compose run *", "julia *", "cargo run *", "bundle exec *"},
		false: {"python app.py", "python -m pytest *", "python scripts/*", "npm test:*", "npm run test:*", "npm run build*", "npx tsc:*", "git:*", "rm:*",
			"docker:*", "docker exec db psql:*", "sudo systemctl status:*", "uv run pytest *", "make test:*", "./bin/*", "go test:*", "7z:*", "ls*"},
	} {
		for _, specifier := range specifiers {
			if RunsAnyCode("Bash("+specifier+")") != want {
				t.Errorf("Bash(%s): want %v", specifier, want)
			}
		}
	}
	if !RunsAnyCode("Agent(Explore)") || !RunsAnyCode("Monitor") || !RunsAnyCode("PowerShell") || RunsAnyCode("Read") {
		t.Error("wrong for a tool other than Bash")
	}
}

func TestSuggest(t *testing.T) {
	set := Set{Allow: rules("Bash(known)")}
	for _, test := range []struct {
		call Call
		want []string
	}{
		{shell("ls && known && nice app up => app up && b"), []string{"Bash(app up)", "Bash(b)"}},
		{shell("npm run ship => app up"), []string{"Bash(npm run ship)"}},
		{shell("KEY=1 app *"), []string{`Bash(KEY=1 app \*)`}},
		{toolCall("Write", "{}", effect.Effect{Kind: effect.Write, Target: "/h/[x].md"}), []string{`Edit(~/\[x].md)`}},
		{toolCall("WebFetch", "{}", effect.Effect{Kind: effect.Fetch, Place: "example.com"}), []string{"WebFetch(domain:example.com)"}},
		{toolCall("mcp__a__b", "{}", effect.Effect{Kind: effect.Remote}), []string{"mcp__a__b"}},
		{toolCall("mcp__a__b", `{"command":"app up"}`, effect.Effect{Kind: effect.Opaque}), nil},
		{toolCall("mcp__a__executeCode", `{"code":"up()"}`, effect.Effect{Kind: effect.Remote}), nil},
		{toolCall("mcp__db__query", `{"text":"update t set a = 1"}`, effect.Effect{Kind: effect.Remote}), nil},
		{shell("app", func(e *effect.Effect) { e.Protected = true }), nil},
	} {
		if diff := cmp.Diff(test.want, set.Suggest(test.call, Cover{Auto: true})); diff != "" {
			t.Errorf("%s: %s", test.call.Input, diff)
		}
	}
}

func TestLint(t *testing.T) {
	for text, want := range map[string]string{
		"Write(src/**)": "only Edit", "mcp__*": "one MCP server", "Read(/etc/hosts)": "Read(//etc/hosts)", "bash(ls)": "Bash",
		"WebFetch(a.com)": "domain:a.com", "Bash(git:*)": "git push", "Bash(node *)": "any code", "Edit(~/**)": "every file",
		"Bash(git status:*)": "", "Bash(rm x)": "", "Read(/src/**)": "",
	} {
		if got := Mistake(text, true) + Risk(text); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

// FuzzRule holds that no text panics, and that a malformed rule never allows.
func FuzzRule(f *testing.F) {
	for _, seed := range []string{"Bash(a 'b:*)", "Read(![a-/**)", "Edit(//{a,b}/*)", "WebFetch(domain:*.*)", "x(", "Bash(X=* *|*)", `Bash("")`} {
		f.Add(seed, "a b")
	}
	f.Fuzz(func(t *testing.T, text, words string) {
		call := toolCall("Bash", `{"command":"a b"}`,
			effect.Effect{Kind: effect.Read, Target: "/h/p/" + words, Tree: &effect.Tree{}, Command: 2},
			effect.Effect{Kind: effect.Fetch, Place: words, Command: 1})
		call.Analysis.Commands = []effect.Command{{Words: strings.Split(words, " "), Dynamic: true}, {Words: strings.Fields(words), Parent: 1}}
		set := Set{Deny: rules(text), Allow: rules(text)}
		set.Denies(call)
		set.Suggest(call, Cover{Auto: true})
		_ = Mistake(text, true) + Risk(text)
		if _, ok := set.Allows(call, Cover{}); ok && Check(text) != nil {
			t.Errorf("malformed %q allows", text)
		}
	})
}

func BenchmarkThousandRules(b *testing.B) {
	call := shell("git status && ls")
	call.Project = b.TempDir()
	call.Cwd = call.Project
	call.Analysis.Effects = append(call.Analysis.Effects, effect.Effect{Kind: effect.Read, Target: call.Project + "/src/a.go"})
	for name, format := range map[string]string{"commands": "Bash(tool%d run:*)", "one-program": "Bash(git sub%d:*)", "names": "Read(./secret%d/**)", "paths": "Read(./data/d%d/**)"} {
		var set Set
		for i := range 500 {
			set.Deny = append(set.Deny, rules(fmt.Sprintf(format, i))...)
		}
		set.Allow = set.Deny
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				set.Denies(call)
				set.Allows(call, Cover{Auto: true})
			}
		})
	}
}
