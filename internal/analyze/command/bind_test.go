package command

import (
	"fmt"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/analyze/spec"
)

const specs = `
[[program]]
name = "tool"
abbreviates = true
switch = "-v --force -W*"
text = "-n -i? -I* --*-id -#"
pair = "--arg"
unknown = "-Wplugin*"
command = [
  { if = "--list", effect = "none" },
  { name = "app|apps rm", effect = "delete", writes = "-o" },
  { name = "exec", effect = "run" },
]
[[program]]
name = "vcs"
separate = true
folder = "-C"
command = [{ name = "log", effect = "none", switch = "-C" }]
[[program]]
name = "words"
words = true
effect = "none"
text = "-e -tags"
`

func TestBind(t *testing.T) {
	file, err := spec.Parse("specs.toml", specs)
	if err != nil {
		t.Fatal(err)
	}
	// Each is the path, the options, the operands and what is unclaimed.
	for line, want := range map[string]string{
		"tool -vn 3 app -o f rm a --force b": "[app rm] [-v -n=3 -o=f --force] [a b] []",
		"tool apps rm -vof -- -x":            "[apps rm] [-v -o=f] [-x] []",
		"tool apps show -o f":                "[] [-o] [apps show f] [-o]",
		"tool a --list":                      "[] [--list] [a] []",
		"tool exec -v ls -l":                 "[exec] [-v] [ls -l] []",
		"tool exec -- -v":                    "[exec] [] [-v] []",
		"tool -i a -i.bak -Ia=b -I c -5":     "[] [-i -i=.bak -I=a=b -I=c -#=5] [a] []",
		"tool --user-id 7 --arg a b c":       "[] [--user-id=7 --arg=a] [c] []",
		"tool -Wall -Wpluginx":               "[] [-Wall -Wplugin=x] [] [-Wplugin]",
		"tool --forc -vz":                    "[] [--force -v -z] [] [--forc -z]",
		"vcs -C dir log -C a":                "[log] [-C] [a] []",
		"words --tags a -exec b":             "[] [-tags=a -exec] [b] [-exec]",
	} {
		words := strings.Fields(line)
		bound := Bind(file.Program(words[0]), words[1:])
		var options []string
		for _, given := range bound.Given {
			options = append(options, strings.TrimSuffix(given.Name+"="+given.Value, "="))
		}
		if got := fmt.Sprint(bound.Path, options, bound.Operands, bound.Unclaimed); got != want {
			t.Errorf("%s\n\t got %s\n\twant %s", line, got, want)
		}
	}
}
