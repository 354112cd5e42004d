package analyze

import (
	"fmt"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// BenchmarkScale runs each case at two sizes. The time should grow no faster than the size.
func BenchmarkScale(b *testing.B) {
	untracked := func(s *session, n int) {
		for i := range n {
			name := fmt.Sprintf("gen/f%d.txt", i)
			s.Write(map[string]string{name: "x"})
			s.marks = append(s.marks, effect.Mark{Kind: effect.Made, Thing: s.Project + "/" + name, CallID: "call"})
		}
	}
	for _, test := range []struct {
		name, prefix, part string
		prepare            func(*session, int)
	}{
		{name: "variables", part: "v%[1]d=a; echo $v%[1]d $HOME\n"},
		{name: "branches", part: "if [ -f a ]; then v%d=a; fi\n"},
		{name: "functions", part: "f%[1]d() { local v=$1; }; f%[1]d a\n"},
		{name: "shells", part: "export v%d=a; sh -c ls\n"},
		{name: "exits", part: "v%d=a; ls || exit\n"},
		{name: "globs", part: "touch new%d; ls src/*\n"},
		{name: "writes", part: "echo a > new%[1]d; cat new%[1]d; rm new%[1]d\n"},
		{name: "appends", part: "echo line %d >> log\n"},
		{name: "arrays", part: "a+=(x%d)\n"},
		{name: "secrets", part: "echo $KEY%d_TOKEN\n"},
		{name: "rm", prefix: "rm", part: " gen/f%d.txt", prepare: untracked},
		{name: "restore", prefix: "git restore", part: " gen/f%d.txt", prepare: untracked},
		{name: "clean", prefix: "git clean -fd #", part: "%d", prepare: untracked},
	} {
		for _, n := range []int{400, 4000} {
			b.Run(fmt.Sprintf("%s/%d", test.name, n), func(b *testing.B) {
				s, command := newSession(b, nil), test.prefix+repeated(n, test.part)
				if test.prepare != nil {
					test.prepare(s, n)
				}
				for b.Loop() {
					s.bash(command)
				}
			})
		}
	}
	for _, megabytes := range []int{3, 30} {
		b.Run(fmt.Sprintf("Write/%dMB", megabytes), func(b *testing.B) {
			s, content := newSession(b, nil), strings.Repeat("value = compute(a, b) # a note\n", megabytes<<15)
			for b.Loop() {
				s.lower("Write", args{"file_path": "big.py", "content": content})
			}
		})
	}
}

func BenchmarkRoutine(b *testing.B) {
	for name, command := range map[string]string{"cat": "cat README.md | head -5", "grep": "grep -rn handler .", "redirect": "echo a > out.txt", "git": "git status && git diff"} {
		b.Run(name, func(b *testing.B) {
			s := newSession(b, nil)
			for b.Loop() {
				s.bash(command)
			}
		})
	}
}
