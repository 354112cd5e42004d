package powershell

import (
	"encoding/json"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/autogate/autogate/programs"
)

var (
	moreCases = flag.String("cases", "", "a pattern for more files of cases, whose PowerShell calls are compared with pwsh")
	mutations = flag.Int("mutations", 500, "how many changed commands are compared with pwsh")
)

// commands returns all the PowerShell in the project's examples and cases.
func commands(t testing.TB) []string {
	var all []string
	files, err := programs.Files()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		for _, program := range file.Programs {
			if program.Cmdlet {
				all = append(all, slices.Sorted(maps.Keys(program.Examples))...)
			}
		}
	}
	for _, example := range ReadExamples(t) {
		all = append(all, example.Command)
	}
	corpus, _ := filepath.Glob("../../../corpus/*.jsonl")
	more, _ := filepath.Glob(*moreCases)
	for _, file := range append(corpus, more...) {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			var c struct {
				Events []struct {
					Tool  string
					Input struct{ Command any }
				}
			}
			if err := json.Unmarshal([]byte(line), &c); err != nil {
				t.Fatal(err)
			}
			for _, event := range c.Events {
				if event.Tool == "PowerShell" {
					all = append(all, event.Input.Command.(string))
				}
			}
		}
	}
	return all
}

// Example is a command in testdata/examples.txt, and what it does.
type Example struct{ Command, Does string }

// ReadExamples reads them. They follow a line "== what they do", and "⏎" stands for a line break.
func ReadExamples(t testing.TB) (all []Example) {
	text, err := os.ReadFile("testdata/examples.txt")
	if err != nil {
		t.Fatal(err)
	}
	does := ""
	for line := range strings.Lines(string(text)) {
		if stated, ok := strings.CutPrefix(line, "== "); ok {
			does = strings.TrimSpace(stated)
		} else if line = strings.TrimSpace(line); line != "" {
			all = append(all, Example{strings.ReplaceAll(line, "⏎", "\n"), does})
		}
	}
	return all
}

// facts lists what testdata/facts.ps1 does, for our own tree.
func facts(n *node) (found []string) {
	kids := slices.DeleteFunc(slices.Clone(n.kids), func(kid *node) bool { return kid.kind == redirection })
	switch {
	case n.kind == invocation:
		line := "command"
		for _, element := range kids {
			shape := map[kind]string{literal: "text", bareword: "text", parameter: element.text, expandable: "expandable", array: "array"}[element.kind]
			switch shape {
			case "text":
				found = append(found, "word "+element.text)
			case "":
				shape = "other"
			}
			line += " " + shape
		}
		found = append(found, line)
	case n.kind == each && n.kids[1].text == "input" && n.kids[0].text == "_": // a process block
		return facts(n.kids[2])
	case n.kind == variable, n.kind == splat:
		found = append(found, "variable "+withoutUsing(n.text))
	case n.kind == method:
		found = append(found, "method "+strconv.Itoa(len(kids)-2))
	case n.kind == member:
		found = append(found, "member")
	case n.kind == assignment && n.text != "++":
		found = append(found, "assignment")
	case n.kind == redirection && len(kids) > 0:
		found = append(found, "redirection")
	case n.kind == function:
		found = append(found, "function "+n.text)
	case n.kind == pipeline && len(kids) > 1:
		found = append(found, "pipeline "+strconv.Itoa(len(kids)))
	}
	for _, kid := range n.kids {
		found = append(found, facts(kid)...)
	}
	return found
}

// withoutUsing drops the scope that pwsh keeps in a node of its own.
func withoutUsing(name string) string {
	if scope, rest, _ := strings.Cut(name, ":"); strings.EqualFold(scope, "using") {
		return rest
	}
	return name
}

type reading struct{ Errors, Facts []string }

// askPwsh has the real PowerShell parse the texts. It runs none of them.
func askPwsh(t *testing.T, texts []string) (readings []reading) {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("pwsh is not installed")
	}
	marked := make([]string, len(texts))
	for i, text := range texts {
		marked[i] = ":" + text // or ConvertFrom-Json may take it for a date
	}
	home := t.TempDir()
	input, _ := json.Marshal(marked)
	if err := os.WriteFile(filepath.Join(home, "texts.json"), input, 0o600); err != nil {
		t.Fatal(err)
	}
	pwsh := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-NonInteractive", "-File", "testdata/facts.ps1", filepath.Join(home, "texts.json"))
	pwsh.Env = append(os.Environ(), "HOME="+home, "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off")
	pwsh.Stderr = os.Stderr
	output, err := pwsh.Output()
	if err == nil {
		err = json.Unmarshal(output, &readings)
	}
	if err != nil || len(readings) != len(texts) {
		t.Fatalf("pwsh read %d of %d texts: %v", len(readings), len(texts), err)
	}
	return readings
}

// compare reports whether our parser accepts the text, and fails if it then finds other commands, words, variables or calls.
func compare(t *testing.T, text string, theirs reading) bool {
	tree, err := parse(text, (*parser).script)
	if err != nil {
		return false
	}
	ours := facts(tree)
	slices.Sort(ours)
	slices.Sort(theirs.Facts)
	if len(theirs.Errors) > 0 || !slices.Equal(ours, theirs.Facts) {
		only := func(a, b []string) []string {
			return slices.DeleteFunc(slices.Clone(a), func(fact string) bool { return slices.Contains(b, fact) })
		}
		t.Errorf("%q\n\tonly we find %q\n\tonly pwsh finds %q %v", text, only(ours, theirs.Facts), only(theirs.Facts, ours), theirs.Errors)
	}
	return true
}

func TestParseAgreesWithPwsh(t *testing.T) {
	texts, accepted, invalid := commands(t), 0, 0
	for i, theirs := range askPwsh(t, texts) {
		if compare(t, texts[i], theirs) {
			accepted++
		} else if len(theirs.Errors) > 0 {
			invalid++
		}
	}
	t.Logf("of %d commands, both parse %d and both refuse %d", len(texts), accepted, invalid)
	if accepted < len(texts)*9/10 {
		t.Error("too few are parsed for the comparison to mean much")
	}
}

// A text that PowerShell refuses runs nothing, so only those that it accepts are compared.
func TestParseOfChangedCommandsAgreesWithPwsh(t *testing.T) {
	pieces := append(strings.Fields("' \" ` $ $x $( ( ) { } [ ] @ @( # <# #> , ; | & > 2> . .. : :: - -- = \\ ? ! + * % 1 a ‘ ” – if -eq"), " ", "\n", "\r", "\u00a0", "`\n")
	seeds := slices.DeleteFunc(commands(t), func(text string) bool { return len(text) > 200 })
	random := rand.New(rand.NewPCG(1, 2))
	var texts []string
	for len(texts) < *mutations {
		text := []rune(seeds[random.IntN(len(seeds))])
		for range 1 + random.IntN(3) {
			at := random.IntN(len(text))
			text = slices.Replace(text, at, at+random.IntN(2), []rune(pieces[random.IntN(len(pieces))])...)
		}
		if _, err := parse(string(text), (*parser).script); err == nil {
			texts = append(texts, string(text))
		}
	}
	for i, theirs := range askPwsh(t, texts) {
		if len(theirs.Errors) == 0 {
			compare(t, texts[i], theirs)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range commands(f) {
		f.Add(text)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		if tree, err := parse(text, (*parser).script); err == nil {
			facts(tree) // every node has the kids that its kind promises
		}
	})
}
