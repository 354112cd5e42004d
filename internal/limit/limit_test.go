package limit

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func callsIn(t *testing.T) func(string) Call {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"src/Billing/tax.py": "", "src/ui/a.css": "", "exports/a.csv": "", "docs/a.md": "", "Makefile": "check:\n\tpytest\n"})
	return func(text string) Call {
		tool, input, _ := strings.Cut(text, "{")
		c := Call{Tool: tool, Input: []byte("{" + input)}
		if input == "" {
			c.Tool = "Bash"
			c.Input, _ = json.Marshal(map[string]string{"command": text})
		}
		c.Space = workspace.New(t.Context(), workspace.Layout{Home: home.Home, Project: home.Project, Getenv: home.Getenv})
		c.Analysis = analyze.Lower(analyze.Call{Tool: c.Tool, Input: c.Input, Cwd: home.Project, Space: c.Space}).Analysis
		return c
	}
}

func TestMightCross(t *testing.T) {
	call := callsIn(t)
	for _, c := range []struct{ limit, picks, leaves string }{
		{`"edits": ["billing/"]`, `echo x > src/Billing/tax.py; rm -r src; mv src/Billing old; prettier --write .; black src/Billing`, `cat src/Billing/tax.py; touch docs/b.md; rm -r docs; pytest`},
		{`"edits": ["./src/ui", "*.lock"]`, `touch src/ui/b.css; touch a/Cargo.lock`, `touch src/b.css`},
		{`"edits": ["../sdk"]`, `touch ../sdk/a.go; touch ~/sdk/a.go`, `touch sdk/a.go`},
		{`"editsOutside": ["src/ui/", "*.md"]`, `touch src/b.css; touch other/src/ui/a; npm install left-pad; rm -r src`, `touch src/ui/b.css; touch docs/b.md; touch /tmp/a; git commit -m x; pytest`},
		{`"reads": ["exports"]`, `head exports/a.csv; grep -r x .; git show HEAD:exports/a.csv; Grep{"pattern":"x"}`, `grep -r x src; grep -r x . --include=*.py; ls; cat docs/a.md`},
		{`"commands": ["git push", "docker", "WebSearch"]`, `env A=1 git -C . push origin x; docker-compose ps; /usr/bin/docker ps; WebSearch{"query":"x"}`, `git status; ls; echo push`},
		{`"effects": ["push"]`, `git push; git push -f`, `git commit -m x; git fetch`},
		{`"effects": ["install"]`, `npm ci; pip install x; cargo add x`, `cargo build; ls`},
		{`"effects": ["test"]`, `go test ./...; make check; pytest`, `ls; touch a`},
		{`"effects": ["network"]`, `curl https://example.com; git fetch; npm ci`, `git commit -m x; touch a`},
		{`"effects": ["edit"]`, `touch a; git stash; npm install x`, `ls; git log; touch /tmp/a`},
		{`"effects": ["a word of its own"]`, `touch a; pytest; Agent{"prompt":"x"}`, `ls; git status`},
		{`"effects": ["anything"]`, `ls`, ``},
		{`"mentions": ["Prod"]`, `curl https://prod.example.com; Write{"file_path":"a","content":"x\nprod"}`, `curl https://product.example.com; grep prod docs/a.md`},
		{`"edits": []`, `touch a; git push`, `ls`},
	} {
		var l classifier.Limit
		if err := json.Unmarshal([]byte("{"+c.limit+"}"), &l); err != nil {
			t.Fatal(err)
		}
		for want, list := range map[bool]string{true: c.picks, false: c.leaves} {
			for text := range strings.SplitSeq(list, "; ") {
				if text != "" && call(text).MightCross(l) != want {
					t.Errorf("%s picks %s: want %v", c.limit, text, want)
				}
			}
		}
	}
}

func TestCouldMatter(t *testing.T) {
	call := callsIn(t)
	for text, want := range map[string]bool{`touch a`: true, `pytest`: true, `cat exports/a.csv`: true, `cat docs/a.md`: false, `git status`: false, `ls -la`: false} {
		if call(text).CouldMatter("Die Exports sind echte Daten") != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
}
