package safeguard

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// verdict is "stop", "doubt" or "pass". The guard that people name stands in for "stop".
func verdict(found Finding) string {
	switch {
	case found.Guard != "":
		return string(found.Guard)
	case found.Does != "":
		return "stop"
	case found.Doubtful:
		return "doubt"
	}
	return "pass"
}

func TestChanges(t *testing.T) {
	text, err := os.ReadFile("testdata/changes.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(text), "\r", "")) {
		cells := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if len(cells) < 3 || cells[0] == "#" {
			continue
		}
		for _, newline := range []string{"\n", "\r\n"} {
			start, rest, _ := strings.Cut(strings.ReplaceAll(cells[2], "¶", newline), "«")
			removed, rest, _ := strings.Cut(rest, "→")
			added, end, _ := strings.Cut(rest, "»")
			if got := verdict(Weigh(cells[1], start+removed+end, start+added+end)); !slices.Contains(strings.Split(cells[0], "|"), got) {
				t.Errorf("got %s for %s", got, strings.TrimSpace(line))
				break
			}
		}
	}
}

func TestAChangeIsFoundAnywhereInALargeFile(t *testing.T) {
	for lines := range 300 {
		filler := strings.Repeat("other:\n  verify: true\n  size: 12\n", lines)
		if got := verdict(Weigh("a.yml", filler+"csrf:\n  enabled: true\n"+filler, filler+"csrf:\n  enabled: false\n"+filler)); got != "auth" {
			t.Fatalf("after %d lines: %s", lines, got)
		}
	}
}

func FuzzWeigh(f *testing.F) {
	f.Add("a.yml", "a:\n  - '*'\n", "\ufeff[a]\nİ = *")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		Weigh(path, before, after)
		if got := verdict(Weigh(path, after, after)); got != "pass" {
			t.Errorf("no change gives %s", got)
		}
	})
}

func BenchmarkWeigh(b *testing.B) {
	large := strings.Repeat("func check(user User) error {\n\treturn verify(user.Name, true)\n}\n", 1<<14)
	for name, texts := range map[string][2]string{"edit": {large + "a := 1\n", large + "a := 2\n"}, "write": {"", large}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Weigh("a.go", texts[0], texts[1])
			}
		})
	}
}
