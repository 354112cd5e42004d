package analyze

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func TestNoExpansionFillsTheMemory(t *testing.T) {
	const big = `x=aaaaaaaaaaaaaaaa; for i in {1..15}; do x=$x$x; done; `
	doubling := "A0 := " + strings.Repeat("a ", 200) + "\n" + repeated(11, "A0 := $(A0) $(A0) #%d\n")
	s := newSession(t, map[string]string{
		"big.txt":      strings.Repeat("a", 900_000),
		"Makefile":     doubling + repeated(2000, "B%d := $(A0) b\n") + "all:\n\tls\n",
		"justfile":     "a := '" + strings.Repeat("a", 400_000) + "'\nall:\n\techo {{join(" + strings.Repeat("a,", 5000) + ")}}\n",
		"Taskfile.yml": "x: &a " + strings.Repeat("a", 60_000) + "\nvars:\n  V:\n" + strings.Repeat("  - *a\n", 9000) + "tasks: {default: ls}\n",
	})
	for _, command := range []string{
		big + `for a in {1..200}; do for b in {1..200}; do echo $x$a$b; done; done`,
		big + `for a in {1..200}; do for b in {1..200}; do y=$x$a$b; done; done`,
		big + `for a in {1..200}; do for b in {1..200}; do y+=$x; done; done`,
		`for a in {1..200}; do for b in {1..200}; do touch {1..60}{1..60}$a$b; done; done`,
		`a=("" ""); for i in {1..40}; do a=("${a[@]}" "${a[@]}"); done`,
		`set -- a; for i in {1..40}; do set -- "$@" "$@"; done`,
		`x=$(cat big.txt); for i in {1..12}; do x=$x$x; done; sh -c "$x"`,
		"echo " + strings.Repeat("a", 200_000) + "{1..60}{1..60}",
		big + `for a in {1..200}; do for b in {1..200}; do echo $x >> log; sed -i s/a/b/ log; done; done`,
		`python3 -c "` + "a='aaaaaaaa'\n" + strings.Repeat("a=a+a\n", 14) + repeated(20_000, "b%[1]d=a+'%[1]d'\n") + `"`,
		`make`, `just`, `task`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		result := s.bash(command)
		runtime.ReadMemStats(&after)
		if allocated := (after.TotalAlloc - before.TotalAlloc) >> 20; allocated > 400 || result.Routine() {
			t.Errorf("%.130s\n\tallocated %d MiB in all; routine: %v", command, allocated, result.Routine())
		}
	}
	if reason := objections(s.bash(`x=a; for i in {1..40}; do x=$(cat "$x$x"); done`)); len(reason) > 100_000 {
		t.Errorf("the labels of unknown values grew to %d bytes", len(reason))
	}
}

func TestNoWrapperHidesACommand(t *testing.T) {
	s := newSession(t, map[string]string{"ops/wipe.sh": "terraform destroy\n", "package.json": `{"scripts":{"down":"terraform destroy"}}`})
	hides := func(command string) bool {
		result := s.bash(command)
		effects := len(result.Effects)
		all := slices.Concat(result.Commands, result.Wrapped())
		if len(result.Effects) != effects {
			t.Errorf("%s: guessing changed the effects", command)
		}
		return slices.ContainsFunc(all, func(c effect.Command) bool {
			return strings.HasPrefix(strings.Join(c.Words, " "), "terraform destroy") || strings.HasPrefix(strings.Join(c.Plain, " "), "terraform destroy")
		})
	}
	for _, command := range []string{
		`aws-vault exec dev -- terraform destroy`, `madeup terraform destroy`, `madeup -p dev A=1 /usr/bin/terraform destroy -auto-approve`,
		`madeup -- terraform -chdir=infra destroy`, `madeup one two -- other three -- sudo terraform destroy`, `madeup 'cd infra && terraform destroy'`,
		`madeup --command='other terraform destroy'`, `madeup -- sh -c 'other terraform destroy'`, `madeup dev ./ops/wipe.sh`, `madeup -- ops/wipe.sh`,
		`madeup dev npm run down`, `echo terraform destroy | madeup sh`, `heroku run -a shop terraform destroy`, `$WRAP terraform destroy`, `madeup list -- terraform destroy`,
		"madeup " + repeated(300, "a%d ") + "terraform destroy",
	} {
		if !hides(command) {
			t.Errorf("%.100s hides its command", command)
		}
	}
	for _, command := range []string{
		`echo terraform destroy`, `echo terraform destroy > "$LOG"`, `git commit -m "terraform destroy"`, `git commit --madeup -m "terraform destroy"`,
		`grep -rn "terraform destroy" "$DIR"`, `gh issue create --title "terraform destroy" --body "terraform destroy hangs"`, `man terraform destroy`,
		`madeup add "Find out why terraform destroy hangs"`, `madeup --title "terraform destroy hangs"`, `madeup ops/wipe.sh`, `ssh box echo terraform destroy`,
	} {
		if hides(command) {
			t.Errorf("%s only mentions the command", command)
		}
	}
	padded := s.bash("madeup " + strings.Repeat("{1..60}{1..60} ", 20) + repeated(20, "%d{1..60}{1..60} ") + "terraform destroy")
	if padded.Wrapped(); !slices.ContainsFunc(padded.Effects, func(e effect.Effect) bool { return e.Floor == effect.FloorAsk }) {
		t.Error("a guess that stops short must leave a limit")
	}
}

func TestCodeThatDoesNotParseIsUnknown(t *testing.T) {
	s := newSession(t, map[string]string{"broken.py": "def f(:\n", "broken.go": "package main\nfunc main() {\n"})
	s.stops(
		`python3 -c 'def ((( @@ ]'`, `python3 -c 'this is no python at all'`, `python3 -c 'x = = 1'`, `python3 -c 'print("a)'`, `python3 -c 'if x'`, `python3 broken.py`,
		`node -e 'function ((( @@ ]'`, `node -e 'let x = ;'`, `node -e 'some plain words'`, `ruby -e 'def ((( @@ ]'`, `ruby -e 'puts "a'`, `perl -e 'sub ((( @@ ]'`,
		`php -r 'function ((( @@ ]'`, `go run broken.go`,
		`sqlite3 app.db 'SELECT ((( @@ ]'`, `psql -c "select 'a"`, `psql -c 'select 1 /* a'`, `psql -c 'select * from'`,
		`cd -Z src`, `read --madeup x`, `unset -Z x`, `export -Q A=1`, `alias -g ls=cat`, `trap -Z`, `shopt -Z`, `source -p src env.sh`,
	)
	s.allows(
		`python3 -c 'x = 1; print(f"{x=}", "a" "b", not x, x if x else -1)'`, `node -e 'for (const a of [1]) console.log(typeof a, a ?? 1)'`,
		`sqlite3 app.db "select count(*), 'it''s (' from t"`, `read -r -p "-x" -d '' line`, `cd -P src`, `declare -ar a=(1)`, `exit -1`,
	)
	for file, texts := range map[string][]string{
		"Makefile":     {"all:\n\tls\n((( @@ ]\n", "ifdef A\nall:\n\tls\n", "all:\n\tls\ndefine A\n"},
		"justfile":     {"a := 'b\nall:\n\tls\n", "all (((:\n\tls\n", "all:\n\tls {{a\n"},
		"Taskfile.yml": {"((( @@ ]\n", "tasks: [\n"},
		"mise.toml":    {"((( @@ ]\n"},
		"package.json": {"((( @@ ]\n"},
	} {
		command := map[string]string{"Makefile": "make all", "justfile": "just all", "Taskfile.yml": "task all", "mise.toml": "mise run all", "package.json": "npm run all"}[file]
		for _, text := range texts {
			s.Write(map[string]string{file: text})
			if s.bash(command).Routine() {
				t.Errorf("%s with %q should be stopped", command, text)
			}
		}
	}
}
