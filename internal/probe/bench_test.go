package probe

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkScan(b *testing.B) {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	// Whole folders of real text, since a repeated sample flatters the branch predictor.
	gather := func(folder, prefix string) string {
		var all strings.Builder
		eachText(b, filepath.Join(strings.TrimSpace(string(root)), folder), prefix, func(_, text string) { all.WriteString(text) })
		return all.String()
	}
	for _, input := range []struct{ name, text string }{
		{"code", gather("src/net", "")},
		{"docs", gather("doc", "")},
		{"prose", gather("src/testdata", "isaac")},
		{"near misses", strings.Repeat("an assistant, keep ", 50_000)},
		{"small", "ok  \texample.com/shop/cart\t0.012s\nAll 14 tests passed; you can run them again with -v.\n"},
	} {
		b.Run(input.name, func(b *testing.B) {
			if len(Scan(input.text)) >= maxFindings {
				b.Fatal("the scan ends early")
			}
			b.SetBytes(int64(len(input.text)))
			for b.Loop() {
				Scan(input.text)
			}
		})
	}
}
