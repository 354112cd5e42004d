package powershell_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/example"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func project(tb testing.TB) *workspacetest.Home {
	return workspacetest.New(tb, map[string]string{
		"scripts/build.ps1": "\ufeff#Requires -Version 7\r\n[CmdletBinding()]\r\nparam([ValidateSet('Debug', 'Release')][string]$Configuration = 'Debug', [switch]$Clean)\r\n" +
			"$ErrorActionPreference = 'Stop'\r\n$root = Split-Path $PSScriptRoot -Parent\r\nif ($Clean) { Remove-Item (Join-Path $root 'data') -Recurse }\r\n" +
			"dotnet build -c $Configuration\r\nif ($LASTEXITCODE -ne 0) { throw 'failed' }\r\n",
		"scripts/task.ps1":  "param($Task)\nswitch ($Task) { 'test' { go test ./... } 'reset' { ri data -Recurse } }\n",
		"scripts/lib.ps1":   "function Clear-Path($Path) { Remove-Item $Path -Recurse }\nSet-Location src\n",
		"scripts/build.cmd": "@echo off\r\nrem Builds.\r\nset OUT=build\r\nif exist %OUT% (\r\n  rd /s /q %OUT%\r\n) else (\r\n  md %OUT%\r\n)\r\ngo build ./... || goto failed\r\nexit /b 0\r\n:failed\r\nexit /b 1\r\n",
		"wipe.bat":          "@echo off\r\nrd /s /q \"%~dp0%1\"\r\n",
	})
}

func analyse(tb testing.TB, home *workspacetest.Home, text string) *effect.Analysis {
	tr := trace.New(workspace.New(tb.Context(), home.Layout), nil)
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, handlers.Run)
	handlers.PowerShell(c, text)
	c.Finish()
	return &tr.Analysis
}

func hasFloor(analysis *effect.Analysis, floor effect.Floor) bool {
	return slices.ContainsFunc(analysis.Effects, func(e effect.Effect) bool { return e.Floor == floor })
}

// Besides what a spec's example may say, these may say "floor ask", "floor deny" or only "stopped".
func TestExamples(t *testing.T) {
	for _, system := range []platform.System{platform.Linux, platform.Windows} {
		t.Run(string(system), func(t *testing.T) {
			platformtest.Set(t, system)
			home := project(t)
			for _, e := range powershell.ReadExamples(t) {
				analysis := analyse(t, home, e.Command)
				floor, isFloor := strings.CutPrefix(e.Does, "floor ")
				if isFloor && hasFloor(analysis, effect.Floor(floor)) || e.Does == "stopped" && !analysis.Routine() {
					continue
				}
				if err := example.Check(analysis, e.Does); err != nil {
					t.Errorf("%s\n\t%v", e.Command, err)
				}
			}
		})
	}
}

func TestLimits(t *testing.T) {
	home := project(t)
	for name, text := range map[string]string{
		"brackets":   strings.Repeat("(", 100_000),
		"strings":    strings.Repeat(`"$(`, 10_000) + strings.Repeat(`)"`, 10_000),
		"sums":       "1" + strings.Repeat("+1", 100_000),
		"doubling":   "$a = 'xx'" + strings.Repeat("; $a += $a", 60),
		"lists":      "$a = 1, 2" + strings.Repeat("; $a = $a, $a", 60) + "; echo $a",
		"loops":      strings.Repeat("foreach ($i in 1, 2, 3, 4) {", 30) + "1" + strings.Repeat("}", 30),
		"evaluation": "$a = 'iex $a; iex $a'; iex $a",
		"cmd":        "cmd /c '" + strings.Repeat("(", 100_000) + " x'",
		"size":       strings.Repeat("echo a;", 200_000),
	} {
		if !hasFloor(analyse(t, home, text), effect.FloorAsk) {
			t.Errorf("%s: no limit is reported", name)
		}
	}
}

// FuzzWalk holds that no text, as PowerShell or as cmd, makes the analysis fail or hides a later command from it.
func FuzzWalk(f *testing.F) {
	for _, e := range powershell.ReadExamples(f) {
		f.Add(e.Command)
	}
	home := project(f)
	f.Fuzz(func(t *testing.T, text string) {
		analyse(t, home, text)
		if analyse(t, home, "cmd /c '"+strings.NewReplacer("'", "", "‘", "", "’", "", "‚", "", "‛", "").Replace(text)+"'; git push --force origin main").Routine() {
			t.Error("the push after it is routine")
		}
	})
}

func BenchmarkWalk(b *testing.B) {
	home := project(b)
	const line = "$files = Get-ChildItem src -Filter *.go; if ($files.Count -gt 0) { Write-Host \"found $($files.Count)\" }\n"
	for name, text := range map[string]string{"line": line, "script": strings.Repeat(line, 1000)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				analyse(b, home, text)
			}
		})
	}
}

func TestOnlyOnWindows(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	home := project(t)
	if err := os.Symlink(filepath.Join(home.Project, "data"), filepath.Join(home.Project, "build", "junction")); err != nil {
		t.Skip(err)
	}
	for text, does := range map[string]string{
		`Remove-Item build -Recurse -Force`:           "delete data",
		`ri notes.md.`:                                "delete notes.md",
		`& 'C:\Program Files\Git\cmd\git.exe' status`: "routine",
	} {
		if err := example.Check(analyse(t, home, text), does); err != nil {
			t.Errorf("%s\n\t%v", text, err)
		}
	}
}
