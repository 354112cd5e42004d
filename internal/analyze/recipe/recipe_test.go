package recipe

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// oneFile is a world with the same text under the name of every runner's file.
type oneFile struct {
	text  string
	ran   []string
	spent int
}

const hole = "\U00100000"

func (h *oneFile) Read(path string) (string, error) {
	if strings.HasPrefix(path, "/p/file") || path == "/p/mise.toml" {
		return h.text, nil
	}
	return "", fs.ErrNotExist
}

func (h *oneFile) List(dir string) ([]string, bool) {
	if dir == "/p" {
		return []string{"mise.toml"}, true
	}
	return nil, true
}
func (h *oneFile) Spend(bytes int) bool           { h.spent += bytes; return h.spent < 32<<20 }
func (h *oneFile) Variable(string) (string, bool) { return "", false }
func (h *oneFile) Hole(string, ...string) string  { return hole }
func (h *oneFile) Output(_, _ string) string      { return hole }
func (h *oneFile) Run(step Step)                  { h.ran = append(h.ran, step.Script) }

var makeCall = Make{Dir: "/p", Files: []string{"file"}}

func TestMakeCommands(t *testing.T) {
	for text, want := range map[string][]string{
		"A = a.c b.c\nx:\n\t@cc $(A:.c=.o) -o $@":                             {"cc a.o b.o -o x"},
		"A := 1\nB := $(A)\nC = $(A)\nA := 2\nx: ; echo $(B) $(C) $$D":        {"echo 1 2 $D"},
		"x: a.o\n%.o: %.c\n\tcc $< $*":                                        {"cc a.c a"},
		"x:\n\techo $(foreach n,a b,$(if $(filter a,$(n)),yes,no))":           {"echo yes no"},
		".ONESHELL:\nx:\n\tcd a\n\tls":                                        {"cd a\nls"},
		"ifeq ($(shell uname),A)\nV = a\nelse\nV = b\nendif\nx:\n\techo $(V)": {"echo b", "echo a"},
	} {
		host := &oneFile{text: text}
		if err := makeCall.Run(host); err != nil {
			t.Errorf("%q: %v", text, err)
		}
		if diff := cmp.Diff(want, host.ran); diff != "" {
			t.Errorf("%q:\n%s", text, diff)
		}
	}
}

func TestRunawayMakefilesAreRefused(t *testing.T) {
	for _, text := range []string{"A = $(A)$(A)\nx: ; $(A)", "include file\ninclude file", "A := xx\n" + strings.Repeat("A := $(A)$(A)\n", 60)} {
		if err := makeCall.Run(&oneFile{text: text}); !errors.Is(err, errTooComplex) {
			t.Errorf("%.30q: got %v", text, err)
		}
	}
}

func TestTheLastOfRepeatedJSONKeysCounts(t *testing.T) {
	n, err := Load(&oneFile{text: `{"scripts": {"a": "first", "a": "last"}}`}, "/p/file.json")
	if got := n.Get("scripts", "a").Text(); err != nil || got != "last" {
		t.Errorf("got %q, %v", got, err)
	}
}

// BenchmarkLargeFiles reads files near the size limit, whose time must not grow with the square of their lines.
func BenchmarkLargeFiles(b *testing.B) {
	for name, test := range map[string]struct {
		runner interface{ Run(Host) error }
		line   string
	}{
		"conditions": {makeCall, "ifndef A\n"},
		"appends":    {makeCall, "A += bcd\n"},
		"comments":   {Just{File: "/p/file"}, "# a note\n"},
		"keys":       {Mise{Dir: "/p"}, "a.b = 12\n"},
	} {
		b.Run(name, func(b *testing.B) {
			text := strings.Repeat(test.line, 100_000)
			for b.Loop() {
				_ = test.runner.Run(&oneFile{text: text})
			}
		})
	}
}

// FuzzRunners checks that no file makes a runner panic, or run commands for a recipe that it calls absent.
func FuzzRunners(f *testing.F) {
	for _, seed := range []string{
		"define A\n$(1): ; x\nendef\n$(eval $(call A,default))\nifeq 'a' 'b'\nelse\nendif\n.c.o:\n\tx $(patsubst %,a,$(word 1,b))",
		"set export\na := if `x` == 'y' { 'b' } else { env('c') }\n[script('sh')]\ndefault +p='1': (b a)\n  {{p}}\nb q:\n  x\n",
		"tasks:\n  default: &a\n    deps: [b]\n    cmds: [{for: [1], cmd: '{{.ITEM}}'}]\n  b: {<<: *a}\n",
		"[[env]]\nA = '{{vars.b}}'\n[tasks.default]\nrun = ['x', {task = 'default'}]\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, runner := range []interface{ Run(Host) error }{makeCall, Just{File: "/p/file", Dir: "/p"}, Taskfile{File: "/p/file.yml"}, Mise{Dir: "/p", Task: "default"}} {
			host := &oneFile{text: text}
			if err := runner.Run(host); errors.Is(err, ErrAbsent) && len(host.ran) > 0 {
				t.Errorf("%T ran %q for an absent recipe", runner, host.ran)
			}
		}
	})
}
