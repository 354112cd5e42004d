package code

import (
	"fmt"
	"path"
	"strings"
	"testing"
)

type example struct{ src, want string }

var modules = map[string]string{
	"/p/tools": "import shutil\ndef wipe(d): shutil.rmtree(d)\ndef unused(): shutil.rmtree('/')\nopen('log','a')\nif __name__ == '__main__':\n    unused()\n",
	"/p/lib":   "const fs = require('fs'); function wipe(d) { fs.rmSync(d) }\nmodule.exports = { wipe, unused() { wipe('/') } }\nif (require.main === module) wipe('/x')",
	"/p/esm":   "import fs from 'fs'\nexport function wipe(d: string): void { fs.rmSync(d) }\nexport const unused = () => wipe('/')",
	"/p/pty":   "def spawn(x): pass",
	"/p/deep":  "x" + strings.Repeat(".a()", 5000),
	"/p/cycle": "import cycle",
}

func testProcess() Process {
	return Process{
		Dir: "/p", Home: "/h", TempDir: "/tmp", Args: []Text{"first", "--out", "o"},
		Spend: func(int) bool { return true },
		Env:   func(name string, dotEnv bool) (string, bool) { return "\U00100000", name == "OTHER" || dotEnv },
		Load: func(name, _ string) (Script, bool) {
			file := path.Join("/p", strings.TrimPrefix(name, "/p"))
			text, found := modules[file]
			return Script{file, text}, found
		},
	}
}

// describe spells operations as "kind target …", with "; " between them.
func describe(ops []Op) string {
	var lines []string
	for _, op := range ops {
		words := []string{string(op.Kind)}
		if op.Kind == Foreign {
			words = append(words, op.Service+map[bool]string{true: "!"}[op.Outward])
		}
		if op.Tree {
			words[0] += "-r"
		}
		for _, t := range append([]Text{op.Target, op.To}, op.Argv...) {
			if t.Shape() == Matching {
				words = append(words, t.Glob())
			} else if t != "" {
				words = append(words, t.String())
			}
		}
		if op.Detail != "" && op.Kind != Obscure && op.Kind != Unparsed {
			words = append(words, "("+op.Detail.String()+")")
		}
		if op.Dir != "" && op.Dir != "/p" {
			words = append(words, "in "+op.Dir.String())
		}
		for _, source := range op.Flow {
			if op.Kind != Read && op.Kind != Delete && op.Kind != List && source.Name != "HOME" && source.Kind != FromLibrary {
				words = append(words, "<"+[]string{"", "$", "env", "caller:", "file:", "net:", "cmd:", "decoded"}[source.Kind]+source.Name.String())
			}
		}
		for _, source := range op.Headers {
			words = append(words, "^"+source.Name.String())
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return strings.Join(lines, "; ")
}

func check(t *testing.T, lang Language, examples []example) {
	t.Helper()
	for _, e := range examples {
		for _, src := range []string{e.src, "\ufeff" + strings.ReplaceAll(e.src, "\n", "\r\n")} {
			got := describe(Analyze(lang, Script{"/p/s/main", src}, testProcess()))
			if got = strings.ReplaceAll(got, "\r", ""); got != e.want {
				t.Errorf("%s\n got: %s\nwant: %s", src, got, e.want)
				break
			}
		}
	}
}

func TestShape(t *testing.T) {
	for text, want := range map[Text]Shape{
		"/a/b":                     Exact,
		tempPath + "/" + anyText:   Temporary,
		tempPath + "/../x":         Anywhere,
		"/a/" + anyName + ".o":     Matching,
		"/a/" + anyText:            Below,
		"/a/" + anyText + "/..":    Anywhere,
		"/" + anyText:              Anywhere,
		Literally(tempPath + "/x"): Anywhere,
	} {
		if got := text.Shape(); got != want {
			t.Errorf("%q has shape %d, want %d", text, got, want)
		}
	}
}

// hostile returns sources that would take quadratic or exponential time without the limits.
func hostile(n int) []string {
	var calls strings.Builder
	for i := range 40 {
		fmt.Fprintf(&calls, "def f%d(x): f%d(x); f%d(x)\n", i, i+1, i+1)
	}
	return []string{
		calls.String() + "f0(1)",
		strings.Repeat("(", n), strings.Repeat("a.", n), strings.Repeat("/[", n), strings.Repeat("f'{", n), strings.Repeat("`${", n),
		strings.Repeat("a=a+a\n", n/4), "a=[1]\n" + strings.Repeat("a=a+a\n", n/4), "a='x'\n" + strings.Repeat("a=a+a\n", n/4),
		strings.Repeat("a<", n), strings.Repeat("(a):", n/2), strings.Repeat("<<A\n", n/2), strings.Repeat("for x in y:", n/8),
		"s='eval(s);eval(s);eval(s);eval(s);eval(s);eval(s)'\neval(s)", strings.Repeat("if(a)", n/4), strings.Repeat("match x;", n/4),
	}
}

func TestPastALimitIsObscure(t *testing.T) {
	for _, src := range []string{strings.Repeat("(", 5000), "x" + strings.Repeat(".a()", 5000)} {
		if got := describe(Analyze(Python, Script{Text: src}, testProcess())); !strings.Contains(got, "obscure") {
			t.Errorf("%.20s… gave %q", src, got)
		}
	}
}

func TestALimitInAModuleIsTheScriptsOwn(t *testing.T) {
	ops := Analyze(Python, Script{"/p/main", "import deep\nos.remove('a')"}, testProcess())
	if len(ops) != 1 || ops[0].Kind != Obscure || ops[0].File != "/p/main" {
		t.Errorf("got %+v", ops)
	}
}

func FuzzAnalyze(f *testing.F) {
	for _, e := range append(pythonExamples, scriptExamples...) {
		f.Add(e.src)
	}
	for _, src := range hostile(300) {
		f.Add(src)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for lang := Python; lang <= JavaScript; lang++ {
			for _, op := range Analyze(lang, Script{"/p/main", src}, testProcess()) {
				if op.Kind == "" || op.Kind == Delete && op.Target == "" || op.Kind == Exec && len(op.Argv) == 0 {
					t.Errorf("incomplete operation %+v", op)
				}
			}
		}
	})
}

func BenchmarkEditScript(b *testing.B) {
	script := Script{Text: "import re\nfrom pathlib import Path\np = Path('src') / 'a.py'\ns = p.read_text()\ns = re.sub(r'old', 'new', s)\np.write_text(s)\nprint('done')\n"}
	proc := testProcess()
	for b.Loop() {
		Analyze(Python, script, proc)
	}
}

func BenchmarkHostile(b *testing.B) {
	for i, src := range hostile(200_000) {
		b.Run(fmt.Sprint(i), func(b *testing.B) {
			for b.Loop() {
				for _, lang := range []Language{Python, JavaScript} {
					Analyze(lang, Script{Text: src}, testProcess())
				}
			}
		})
	}
}
