package shell

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// shown returns the arguments of each use of "show", and the trace.
func shown(t testing.TB, home *workspacetest.Home, script string) ([]string, *trace.Trace) {
	t.Helper()
	tr := trace.New(workspace.New(t.Context(), home.Layout), nil)
	var words []string
	c := Start(trace.Scope{Trace: tr, Dir: home.Project}, func(c *Cmd) {
		switch c.Name {
		case "show":
			for _, arg := range c.Args {
				words = append(words, c.Show(arg))
			}
		case "echo":
			c.Outputs(strings.Join(c.Args, " ") + "\n")
		}
	})
	c.Shell(script)
	return words, tr
}

// These scripts only print, so that real Bash can run them as the reference.
var harmless = []string{
	`show a\ b 'c d' "e\"f" "g\h" $'i\tj\x41\101' "" a''b`,
	`x='a  b'; show $x "$x" ${x}c "c$x"$x`,
	`x=; show $x "$x" a$x ${x:-d} ${x-d} ${x:+e} ${y:=f} $y`,
	`x=a/b/c.tar.gz; show ${x%.*} ${x%%.*} ${x#*/} ${x##*/} ${x/b/z} ${x//./_} ${x:2} ${x:2:3} ${x^^}`,
	`show {a,b}{1,2} x{,y} {1..3} {03..01} {a..c} {1..7..3} '{a,b}' {a} {a,{b,c}}d`,
	`show ~ ~/x "~" a~ of=~/x ~/{a,b}`,
	`show *.md src/*.go s*/ '*.md' \*.md .e* nothing* src/[ad]*.go src/[!a]* */app.*`,
	`x='*.md'; show $x "$x"`,
	`set -- a 'b c'; show "$@" $@ "$*" $1 "$2" "$3" $# "x$@y" "${@:2}"; shift; show "$@"`,
	`set --; show "$@" a`,
	`a=(x 'y z'); a+=(w); show "${a[@]}" ${a[1]} "${a[*]}" $a`,
	`f() { local v=in; show $v "$1"; }; v=out; f arg; show $v`,
	`show "$(echo a b)" $(echo c d) "` + "`echo e`" + `"`,
	`x=1; (x=2); show $x; { x=3; }; show $x; x+=4; show $x`,
	`for i in a b; do show $i; done; show $i`,
	`IFS=:; x=a:b; show $x`,
	`cd src && show * && cd .. && show src/a*`,
	`x=a; unset x; show "$x"; eval 'y=b'; show $y`,
	`f() { case $1 in a*) show first;; *) show other;; esac; if [ "$1" = b ]; then show yes; else show no; fi; }; f ab; f b`,
}

func TestExpansionAgreesWithBash(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("no bash to compare with")
	}
	home := workspacetest.New(t, nil)
	for _, script := range harmless {
		cmd := exec.Command(bash, "-c", `show() { printf '%s\0' "$@"; }; `+script)
		cmd.Dir, cmd.Env = home.Project, []string{"HOME=" + home.Home, "LC_ALL=C"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", script, err)
		}
		got, _ := shown(t, home, script)
		if diff := cmp.Diff(strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"), got); diff != "" {
			t.Errorf("%s (-bash +ours):\n%s", script, diff)
		}
	}
}

func TestEveryPossibleValueIsFollowed(t *testing.T) {
	home := workspacetest.New(t, nil)
	for script, want := range map[string]string{
		`x=a; maybe && x=b; show $x`:                  "b a",
		`cd missing; show "${PWD##*/}"`:               "missing app",
		`cd missing || exit; show "${PWD##*/}"`:       "missing",
		`set -e; cd missing; show "${PWD##*/}"`:       "missing",
		`(show() { :; }); show a`:                     "a",
		`trap 'show $x' EXIT; x=late`:                 "late",
		`show $(maybe && echo a || echo b)`:           "$(…)",
		`[ a = b ] && show unreachable; exit; show b`: "unreachable b",
	} {
		if got, _ := shown(t, home, script); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestLimitsAreNamed(t *testing.T) {
	home := workspacetest.New(t, nil)
	for want, script := range map[string]string{
		"1 MiB for":        strings.Repeat("#", MaxText+1),
		"200 levels":       strings.Repeat("( ", 300_000),
		"limit of 200":     `f() { f; f; }; f`,
		"cannot be parsed": `echo 'unclosed`,
		"50,000 commands":  strings.Repeat("for i in {1..200}; do ", 3) + ":" + strings.Repeat("; done", 3),
		"expands past":     "x=abcdefgh;" + strings.Repeat("x=$x$x;", 40),
		"32 trap handlers": `for i in {1..40}; do trap "echo $i" EXIT; done`,
		"4,096 words":      "show " + strings.Repeat("{a,b}", 40),
	} {
		_, tr := shown(t, home, script)
		if len(tr.Effects) == 0 || !strings.Contains(tr.Effects[0].Summary, want) || tr.Effects[0].Floor == "" {
			t.Errorf("want a limit that names %q, got %+v", want, tr.Effects)
		}
	}
}

func TestManyVariablesKeepTheirNewestValue(t *testing.T) {
	var list *binding
	for i := range 10 * indexEvery {
		list = list.push(binding{name: strconv.Itoa(i % 70), value: strconv.Itoa(i), exported: i%2 == 0})
		for j := max(i-69, 0); j <= i; j++ {
			name := strconv.Itoa(j % 70)
			if found := list.find(name); found == nil || found.value != strconv.Itoa(j) {
				t.Fatalf("after %d bindings, %s is %+v", i+1, name, found)
			}
			if inherited := list.inherited().find(name) != nil; inherited != (j%2 == 0) {
				t.Fatalf("after %d bindings, a child shell sees %s: %v", i+1, name, inherited)
			}
		}
	}
}
