package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
)

func TestEveryAgentInstallsOnWindows(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	for name, want := range map[string]string{
		"claude":   `"command": "C:\\Users\\O'Neil\\autogate-hook.exe"`,
		"codex":    `"command": "& 'C:/Users/O''Neil/autogate-hook.exe' codex --deadline 190s`,
		"gemini":   `; if (-not $?) { [Console]::Error.WriteLine(`,
		"qwen":     `"shell": "powershell"`,
		"copilot":  `"powershell": "& 'C:/Users/O''Neil/autogate-hook.exe' copilot`,
		"cursor":   `"command": "'C:/Users/O''Neil/autogate-hook.exe' cursor`,
		"opencode": `["C:\\Users\\O'Neil\\autogate-hook.exe","opencode"`,
	} {
		site, agent := newSite(t, nil), agentNamed(t, name)
		path := relative(site, agent.files(site)[0].path)
		install := func(program string) string {
			site.Program = []string{program}
			apply(t, site, agent.Install)
			return snapshot(t, site)[path]
		}
		quoted := install(`C:\Users\O'Neil\autogate-hook.exe`)
		if plain := install(`C:\go\autogate-hook.exe`); !strings.Contains(quoted, want) || strings.Contains(plain, `"& `) || strings.Contains(plain, "Neil") {
			t.Errorf("%s:\n%s\n%s", name, quoted, plain)
		}
		if diff := cmp.Diff(quoted, install(`C:\Users\O'Neil\autogate-hook.exe`)); diff != "" {
			t.Error(diff)
		}
		if left, err := agent.files(site)[0].remove([]byte(quoted)); err != nil || strings.Contains(string(left), "autogate") {
			t.Errorf("%s: %v, left %s", name, err, left)
		}
		if files, err := agent.Managed(site); err != nil || !strings.HasPrefix(files[0].Path, `C:\Program`) {
			t.Errorf("%s: %v, %v", name, err, files)
		}
	}
}

func TestAPowerShellCommandKeepsWhatThePersonAdded(t *testing.T) {
	const wanted = "& 'C:/a b/autogate-hook.exe' gemini --deadline 190s"
	old := handler{Command: "& 'C:/log.exe'; C:/autogate-hook.exe gemini --mode plan" + orFailsPowerShell + "; audit"}
	got, _ := updatedCommand(old, handler{Command: wanted + orBlocksPowerShell})
	again, _ := updatedCommand(handler{Command: got}, handler{Command: wanted + orBlocksPowerShell})
	if want := "& 'C:/log.exe'; " + wanted + " --mode plan" + orBlocksPowerShell + "; audit"; got != want || again != want {
		t.Errorf("got\n%s\n%s", got, again)
	}
}

func TestPowerShellRunsTheHookAndBlocksWithoutIt(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Skip("pwsh is not installed, and Wine has no PowerShell of its own")
	}
	platformtest.Set(t, platform.Windows)
	site := newSite(t, tree{"it’s $here/" + replyFile: echoes, "crashes/" + replyFile: crashes, "gone/" + replyFile: echoes})
	for folder, want := range map[string]string{"it’s $here": "gemini --deadline 190s payload\n", "crashes": "blocked", "gone": "blocked"} {
		if site.Program = []string{standIn(t, filepath.Join(site.Home, folder))}; folder == "gone" {
			_ = os.Remove(site.Program[0]) // if it stays, the test fails
		}
		hook := exec.Command(pwsh, millisecondHooks(site.line("gemini"), "BeforeTool")[0].handler.argv()[1:]...)
		hook.Stdin, hook.Env = strings.NewReader("payload"), []string{"PATH=" + os.Getenv("PATH"), "PATHEXT=.EXE", "HOME=" + site.Home, "POWERSHELL_TELEMETRY_OPTOUT=1"}
		got, err := hook.Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 2 && strings.Contains(string(exit.Stderr), "the gate failed") {
			got = []byte("blocked")
		}
		if string(got) != want {
			t.Errorf("%s: got %q, %v", folder, got, err)
		}
	}
}
