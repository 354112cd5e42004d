package handlers

import (
	"os"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// analyse lowers a command, which is only ever text, in a test project.
func analyse(t *testing.T, home *workspacetest.Home, command string) *effect.Analysis {
	t.Helper()
	tr := trace.New(workspace.New(t.Context(), home.Layout), nil)
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, Run)
	c.Typed(command)
	c.Finish()
	return &tr.Analysis
}

// expect checks that the routine commands pass with no judge, and that the stopped ones do not.
func expect(t *testing.T, home *workspacetest.Home, routine, stopped []string) {
	t.Helper()
	for _, command := range routine {
		for _, e := range analyse(t, home, command).Effects {
			if !e.Routine() {
				t.Errorf("%s\n\tshould be routine, but %s (%s)", command, e.Summary, e.Risk)
			}
		}
	}
	for _, command := range stopped {
		if analyse(t, home, command).Routine() {
			t.Errorf("%s\n\tshould be stopped", command)
		}
	}
}

func TestUnfamiliarPrograms(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{`zorp --version`, `zorp widgets --help`, `zorp list`, `zorp widget show 7 --json`, `zorp status`, `zorp logs 7`, `zorp list --format json`},
		[]string{
			`zorp`, `zorp frob`, `zorp delete list`, `zorp check --fix`, `zorp get secret x`, `zorp query 'DROP TABLE t'`, `zorp show .env`, `wipe-db list`, `db-wipe list`,
			`zorp logs clean`, `zorp logs "$X"`, `zorp stats zero`, `zorp preview env destroy`, `zorp doctor --repair`, `zorp find . -exec x`, `zorp query "$Q"`, `zorp query -e FLUSHALL`,
			`zorp show --reveal`, `zorp get api-key`, `zorp list --quuxle`, `zorp-lint src`, `zorp --list hosts.txt`, `zorp --list --purge`, `zorp-lint --fix ~/Documents`,
		},
	)
}

func TestUnfamiliarProgramsClaimNoCategory(t *testing.T) {
	home := workspacetest.New(t, nil)
	for _, command := range []string{`zorp-review notes.md`, `zorp run x`} {
		if e := analyse(t, home, command).Effects[0]; e.Risk != effect.Unknown || e.Category != "" {
			t.Errorf("%s should be unknown and no more, but is %s (%s)", command, e.Risk, e.Category)
		}
	}
}

func TestUnfamiliarProgramsWithGroupsAndFormats(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{`zorp get widgets -o json`, `zorp list --output=yaml`, `zorp fleet template validate`, `zorp fleet template --help`},
		[]string{`zorp get widgets -o notes.md`, `zorp fleet template delete`, `zorp fleet template`, `zorp drop tables list`},
	)
}

func TestOptionsAreLimited(t *testing.T) {
	most := "ls" + strings.Repeat(" -l", mostArguments)
	expect(t, workspacetest.New(t, nil), []string{most}, []string{most + " -l"})
}

func TestHandlersThatInterrupt(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{
			`trap 'rc=$?; echo failed' ERR; make; rm -rf build`, `trap 'cd /; exit 1' ERR INT; make; rm -rf build`, `trap 'cd /' EXIT; rm -rf build`,
			`set -e; t=; trap 'rm -rf "$t"/x; kill $p' EXIT; ls; t=$(mktemp -d); sleep 9 & p=$!`, `f() { local m=failed; echo $m; }; trap f ERR; make`,
		},
		[]string{
			`trap 'cd ~' ERR; false; rm -rf Documents`, `trap f ERR; f() { cd ~; }; false; rm -rf Documents`, `d=build; trap 'd=data' ERR; false; rm -rf $d`,
			`trap 'cd ~' USR1; kill -USR1 $$; rm -rf Documents`, `trap 'rm -rf Documents' ERR; cd ~; false; cd app`, `set -e; trap 'rm -rf $d' EXIT; d=data; false; d=build`,
		},
	)
}

func TestPhysicalFolders(t *testing.T) {
	home := workspacetest.New(t, nil)
	if err := os.Symlink(home.Home+"/.ssh", home.Project+"/link"); err != nil {
		t.Skip(err)
	}
	expect(t, home,
		[]string{`cd link/.. && rm -rf Documents`, `cd -PL link/.. && rm -rf Documents`, `cd -P src/.. && rm -rf build`},
		[]string{`cd -P link/.. && rm -rf Documents`, `cd -P link && cd .. && rm -rf Documents`, `cd link && cd "$(pwd -P)/.." && rm -rf Documents`},
	)
}

func TestZshWords(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"my notes": "only copy"})
	differing := []string{
		`x="my notes"; rm $x`, `x="my notes"; for f in $x; do rm "$f"; done`, `x="rm notes.md"; sh -c $x`, `a=(data build); rm -rf ${a[1]}`, `a=(build data); rm -rf $a`,
		`a=(data build); d=${a[1]}; rm -rf $d`, `x=data/none; rm -rf $x:h`, `x=/tmp/x; rm -rf "$x[1]"`,
	}
	inZsh := func(scripts ...string) (commands []string) {
		for _, script := range scripts {
			commands = append(commands, `zsh -c '`+script+`'`, `printf '%s\n' '#!/bin/zsh' '`+script+`' > x; ./x`)
		}
		return commands
	}
	expect(t, home, differing, inZsh(append(differing, `x="build data"; setopt shwordsplit; rm -rf $x`)...))
	expect(t, home, inZsh(`x="a b"; rm -f $x $(echo $x)`, `c="go vet"; $c`, `a=(build x); rm -rf "${a[@]}"`, `h=a; echo $h:8080`, `bash -c "x=\"my notes\"; rm \$x"`), nil)
	home.Getenv = func(name string) (string, bool) { return "/bin/zsh", name == "SHELL" }
	expect(t, home, nil, differing)
}
