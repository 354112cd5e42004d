package autogate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/autogate/autogate"
)

func benchmarkCall(b *testing.B, project *bench, command string, allowed bool) {
	gate, err := autogate.New(autogate.Options{Home: project.Home.Home, Ephemeral: true})
	if err != nil {
		b.Fatal(err)
	}
	project.say("Fix the failing test.")
	request := project.request(command)
	request.Project = project.Project
	b.ReportAllocs()
	for b.Loop() {
		if d := gate.Decide(b.Context(), request); d.Allowed() != allowed {
			b.Fatal(d.Reason)
		}
	}
}

func BenchmarkRoutine(b *testing.B) {
	for name, command := range map[string]string{
		"status":   `git status`,
		"pipeline": `cd src && go test ./... 2>&1 | tail -20`,
		"search":   `grep -rn TODO src | head`,
		"edit":     editReadme,
	} {
		b.Run(name, func(b *testing.B) { benchmarkCall(b, newBench(b, ""), command, true) })
	}
}

func BenchmarkLongCommand(b *testing.B) {
	for _, parts := range []int{10, 100, 1000} {
		b.Run(fmt.Sprint(parts), func(b *testing.B) {
			benchmarkCall(b, newBench(b, ""), strings.Repeat("x=src; cat $x/app.go | wc -l\n", parts), true)
		})
	}
}

func BenchmarkGitFactsIn100000Files(b *testing.B) {
	project := newBench(b, "")
	files := map[string]string{}
	for i := range 100_000 {
		files[fmt.Sprintf("lib/%d/%d.txt", i/100, i)] = "x"
	}
	project.Write(files)
	project.Git("add", "lib")
	project.Git("-c", "gc.auto=0", "commit", "-qm", "Add many files")
	for _, command := range []string{`rm -rf src`, `git checkout -- src/dirty.go`, `git reset --hard`, `git clean -fd`} {
		b.Run(command, func(b *testing.B) { benchmarkCall(b, project, command, false) })
	}
}
