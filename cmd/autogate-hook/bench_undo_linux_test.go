package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/autogate/autogate/internal/paths"
)

// BenchmarkUndo measures what undo adds to the hook's processes before and after
// a call. Runs alternate between a home with undo on and one with it off.
//
//	go test ./cmd/autogate-hook -run '^$' -bench Undo -benchtime 200x
func BenchmarkUndo(b *testing.B) {
	bin := b.TempDir()
	output(b, exec.Command("go", "build", "-o", bin, "."))
	for _, files := range []int{5000, 100_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			project := bigProject(b, files)
			edited := filepath.Join(project, "src/0/0/file0.c")
			for _, test := range []struct{ name, tool, input string }{
				{"read", "Bash", `{"command":"git status && cat README"}`},
				{"edit", "Edit", fmt.Sprintf(`{"file_path":%q,"old_string":"int","new_string":"long"}`, edited)},
				{"tests", "Bash", `{"command":"go test ./..."}`},
				{"tests-after-edit", "Bash", `{"command":"go test ./..."}`},
			} {
				b.Run(test.name, func(b *testing.B) {
					on, off := &hookTimes{home: b.TempDir()}, &hookTimes{home: b.TempDir()}
					put(b, paths.UserSettings(off.home), `{"undo": {"enabled": false}}`)
					calls := 0
					edit := func() { put(b, edited, strings.Repeat(fmt.Sprintln("int x =", calls), 1000)) }
					call := func(t *hookTimes) {
						if calls++; test.name == "tests-after-edit" {
							edit()
						}
						payload := fmt.Sprintf(`ToolUse","session_id":"s","cwd":%q,"tool_name":%q,"tool_input":%s,"tool_use_id":"%d"}`, project, test.tool, test.input, calls)
						t.run(b, bin, 0, `{"hook_event_name":"Pre`+payload)
						if test.name == "edit" {
							edit()
						}
						t.run(b, bin, 1, `{"hook_event_name":"Post`+payload)
					}
					call(on)
					first, size := on.wall[0][0], diskUse(paths.Undo(on.home))
					for b.Loop() {
						call(on)
						call(off)
					}
					b.ReportMetric(0, "ns/op")
					for i, moment := range []string{"before", "after"} {
						b.ReportMetric(percentile(on.wall[i], 50)-percentile(off.wall[i], 50), moment+"-ms")
						b.ReportMetric(percentile(on.cpu[i], 50)-percentile(off.cpu[i], 50), moment+"-cpu-ms")
					}
					b.ReportMetric(first.Seconds()*1000, "first-ms")
					b.ReportMetric(size, "first-MB")
					b.ReportMetric(diskUse(paths.Undo(on.home))-size, "grown-MB")
				})
			}
		})
	}
}

// hookTimes holds the times of the hook before calls, and after them.
type hookTimes struct {
	home      string
	wall, cpu [2][]time.Duration
}

func (t *hookTimes) run(b *testing.B, bin string, moment int, payload string) {
	process := exec.Command(filepath.Join(bin, "autogate-hook"), "claude", "--home", t.home)
	process.Stdin, process.Env = strings.NewReader(payload), []string{"PATH=" + os.Getenv("PATH")}
	start := time.Now()
	if reply := output(b, process); moment == 0 && !strings.Contains(reply, `"allow"`) {
		b.Fatalf("a routine call got %s", reply)
	}
	t.wall[moment] = append(t.wall[moment], time.Since(start))
	t.cpu[moment] = append(t.cpu[moment], process.ProcessState.UserTime()+process.ProcessState.SystemTime())
}

// bigProject commits files, 16 to a folder, and then changes three.
func bigProject(b *testing.B, files int) string {
	project := b.TempDir()
	name := func(i int) string {
		return filepath.Join(project, fmt.Sprintf("src/%d/%d/file%d.c", i/400, i/16%25, i))
	}
	for i := range files {
		put(b, name(i), fmt.Sprintln("int x =", i))
	}
	put(b, filepath.Join(project, "go.mod"), "module app\n")
	for _, args := range []string{"init -q -b work", "add .", "-c user.name=Dev -c user.email=dev@example.com -c gc.auto=0 commit -qm Start", "gc -q"} {
		git := exec.Command("git", strings.Fields(args)...)
		git.Dir = project
		output(b, git)
	}
	for i := range 3 {
		put(b, name(i), "changed\n")
	}
	return project
}

func put(b *testing.B, path, text string) {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
}

// diskUse is in megabytes. It leaves out files that have another name too.
func diskUse(dir string) (megabytes float64) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		var st syscall.Stat_t
		if err == nil && syscall.Lstat(path, &st) == nil && (entry.IsDir() || st.Nlink == 1) {
			megabytes += float64(st.Blocks) * 512 / 1e6
		}
		return nil
	})
	return megabytes
}
