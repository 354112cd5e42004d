package install

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A file of this name beside a stand-in holds its reply, or one of the other two words.
const replyFile, crashes, echoes = "reply", "crashes", "echoes"

// TestMain makes a copy of the test program stand in for the hook, which a shell script could not do on Windows.
func TestMain(m *testing.M) {
	if !strings.HasPrefix(filepath.Base(os.Args[0]), "autogate-hook") {
		os.Exit(m.Run())
	}
	switch reply, err := os.ReadFile(filepath.Join(filepath.Dir(os.Args[0]), replyFile)); {
	case err != nil, string(reply) == crashes:
		os.Exit(1)
	case string(reply) == echoes:
		input, _ := io.ReadAll(os.Stdin) // the test sees what is missing
		fmt.Println(strings.Join(os.Args[1:4], " "), string(input))
	default:
		fmt.Print(string(reply))
	}
}

// standIn puts a stand-in for the hook in a folder, and returns its path.
func standIn(t *testing.T, folder string) string {
	t.Helper()
	hook := filepath.Join(folder, "autogate-hook")
	if runtime.GOOS == "windows" {
		hook += ".exe"
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(self)
	if err == nil {
		err = os.WriteFile(hook, program, 0o700)
	}
	if err != nil {
		t.Fatal(err)
	}
	return hook
}

// skipWithoutPowerShell skips a test under a Wine that has only its own powershell.exe, which runs nothing.
func skipWithoutPowerShell(t *testing.T) {
	t.Helper()
	argv := inShell("exit 7")
	shell := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	if err := shell.Run(); runtime.GOOS == "windows" && shell.ProcessState.ExitCode() != 7 {
		t.Skip("powershell runs nothing, as Wine's is a stub: ", err)
	}
}
