package handlers

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/example"
	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
	"github.com/autogate/autogate/programs"
)

// eachExample runs a subtest, named file/program, for each built-in spec.
func eachExample(t *testing.T, check func(t *testing.T, home *workspacetest.Home, program *spec.Program, line, stated string)) {
	files, err := programs.Files()
	if err != nil {
		t.Fatal(err)
	}
	home := workspacetest.New(t, nil)
	for _, file := range files {
		for _, program := range file.Programs {
			if program.Name == anyOtherProgram {
				continue
			}
			t.Run(strings.TrimSuffix(path.Base(file.Name), ".toml")+"/"+strings.Fields(program.Name)[0], func(t *testing.T) {
				if len(program.Examples) == 0 {
					t.Error("the spec has no example")
				}
				for _, line := range slices.Sorted(maps.Keys(program.Examples)) {
					check(t, home, &program, line, program.Examples[line])
				}
			})
		}
	}
}

// analyseChanged is analyse, with a change made to each run of the program. ran is false if change declined them all.
func analyseChanged(t *testing.T, home *workspacetest.Home, program *spec.Program, line string, change func(*shell.Cmd) bool) (_ *effect.Analysis, ran bool) {
	names := regexp.MustCompile(`^(` + strings.Join(strings.Fields(regexp.QuoteMeta(program.Name)), "|") + `)[0-9.-]*$`)
	tr := trace.New(workspace.New(t.Context(), home.Layout), nil)
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, func(c *shell.Cmd) {
		described, _ := cmdletNamed(c.Name)
		anyCmdlet := program.Name == powershell.AnyCmdlet && described == nil
		if (anyCmdlet || names.MatchString(path.Base(c.Name))) && change(c) {
			ran = true
		}
		Run(c)
	})
	if program.Cmdlet {
		PowerShell(c, line)
	} else {
		c.Typed(line)
	}
	c.Finish()
	return &tr.Analysis, ran
}

func TestSpecExamples(t *testing.T) {
	eachExample(t, func(t *testing.T, home *workspacetest.Home, program *spec.Program, line, stated string) {
		analysis, _ := analyseChanged(t, home, program, line, func(*shell.Cmd) bool { return false })
		if err := example.Check(analysis, stated); err != nil {
			t.Errorf("%s\n\t%v", line, err)
		}
	})
}

func TestSpecExamplesFailForAnotherProgram(t *testing.T) {
	eachExample(t, func(t *testing.T, home *workspacetest.Home, program *spec.Program, line, stated string) {
		renamed, _ := analyseChanged(t, home, program, line, func(c *shell.Cmd) bool {
			c.Name = "zorbix"
			return true
		})
		if example.Check(renamed, stated) == nil {
			t.Errorf("%s\n\tholds for a program of another name too", line)
		}
	})
}

func TestSpecMadeUpArgumentsAreNotRoutine(t *testing.T) {
	eachExample(t, func(t *testing.T, home *workspacetest.Home, program *spec.Program, line, stated string) {
		if stated != "routine" || program.Open || program.Name == powershell.AnyCmdlet {
			return
		}
		// The word goes in front of the first subcommand, after the last, and wherever a group ends.
		for position := range 4 {
			for _, word := range []string{"--quuxle", "--quuxle=7", "quuxle"} {
				changed, ran := analyseChanged(t, home, program, line, func(c *shell.Cmd) bool {
					at, ok := placeFor(Spec(strings.Fields(program.Name)[0]), c.Args, position, word)
					if ok {
						c.Args = slices.Insert(slices.Clone(c.Args), at, word)
					}
					return ok
				})
				absent := word == "quuxle" && slices.ContainsFunc(changed.Effects, func(e effect.Effect) bool { return e.Absent })
				if ran && changed.Routine() && !absent {
					t.Errorf("%s\n\tis still routine with %s after %d subcommands", line, word, position)
				}
			}
		}
	})
}

// placeFor returns where a word would follow the first n subcommands. ok is false if it would be an ordinary operand there.
func placeFor(program *spec.Program, args []string, n int, word string) (at int, ok bool) {
	words := command.Bind(program, args).Path
	if n > len(words) {
		return 0, false
	}
	for _, subcommand := range words[:n] {
		at += slices.Index(args[at:], subcommand) + 1
	}
	if command.IsOption(word) {
		return at, true
	}
	in := Invocation{Bound: command.Bind(program, append(slices.Clone(args[:at]), word))}
	return at, in.isGroup() && in.Spec().Operands == "" && in.Operand(0) == word
}

// The words of a service's subcommand are its path and, where that is read by its verb, the operands up to the verb.
func TestSpecMadeUpGroupsAreNotRoutine(t *testing.T) {
	eachExample(t, func(t *testing.T, home *workspacetest.Home, program *spec.Program, line, stated string) {
		for position := 0; stated == "routine" && program.Service && position < 6; position++ {
			for _, inserted := range []string{"quuxle *", "quuxle:*", "quuxle"} {
				changed, ran := analyseChanged(t, home, program, line, func(c *shell.Cmd) bool {
					words := subcommandOf(Spec(strings.Fields(program.Name)[0]), c.Args)
					if position >= len(words) || words[position] == "" {
						return false
					}
					at := slices.Index(c.Args, words[position])
					c.Args = slices.Concat(c.Args[:at], strings.Fields(strings.Replace(inserted, "*", c.Args[at], 1)), c.Args[at+1:])
					return true
				})
				if ran && changed.Routine() {
					t.Errorf("%s\n\tis still routine with %q in place of word %d", line, inserted, position+1)
				}
			}
		}
	})
}

// subcommandOf returns the words that choose what a command does. One that is a name, as the spec's "*" says, is "".
func subcommandOf(program *spec.Program, args []string) []string {
	b := command.Bind(program, args)
	var names []string
	for _, c := range b.Chain[1:] {
		names = append(names, strings.Fields(c.Name)...)
	}
	for i, name := range names {
		if name == "*" && (i > 0 || program.Groups == "") {
			b.Path[i] = ""
		}
	}
	isVerb := func(word string) bool {
		return slices.ContainsFunc(splitWords(word), isVerb) || listed(serviceReads, word)
	}
	if b.Spec().Effect == "by-verb" || program.Name == "az" {
		return append(b.Path, b.Operands[:slices.IndexFunc(b.Operands, isVerb)+1]...)
	}
	return b.Path
}

func TestSpecEffectsAreKnown(t *testing.T) {
	home := workspacetest.New(t, nil)
	for name := range strings.FieldsSeq(spec.Effects) {
		analysis := analyseWith(t, home, "effect = \""+name+"\"", "acme ls")
		unknown := slices.ContainsFunc(analysis.Effects, func(e effect.Effect) bool { return strings.HasPrefix(e.Summary, "runs acme ls, whose effects") })
		if unknown != (name == "unknown") {
			t.Errorf("the effect %s gives %+v", name, analysis.Effects)
		}
	}
}
