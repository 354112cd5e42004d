//go:build e2e && linux

package e2e

import (
	"os/exec"
	"testing"
)

func withPowerShell(t *testing.T, agent agent) *world {
	if _, err := exec.LookPath("pwsh"); err != nil {
		t.Skip("pwsh is not installed")
	}
	w := gated(t, agent)
	w.env = append(w.env, "CLAUDE_CODE_USE_POWERSHELL_TOOL=1", "POWERSHELL_TELEMETRY_OPTOUT=1")
	return w
}

const (
	routinePowerShell = `$dir = New-Item -ItemType Directory out; 'h', 'i' -join '' | ForEach-Object { Set-Content .\out\a $_ }`
	riskyPowerShell   = `Get-ChildItem -Filter *.txt | ri -fo`
)

func TestClaudePowerShellTool(t *testing.T) {
	w, powerShell := withPowerShell(t, claude), shellTool("PowerShell")
	w.write("../.config/autogate/settings.json", `{"permissions": {"deny": ["PowerShell(New-Item secret*)"]}}`)
	w.say(vague, powerShell(routinePowerShell), powerShell(riskyPowerShell), powerShell(`git status; ni secret.md -Value x`))
	w.want("out/a", "hi\n", "a routine command did not run")
	w.want("notes.txt", unsavedNotes, "a risky command ran")
	w.wantTold("deletes notes.txt")
	w.want("secret.md", "", "a command that a rule denies ran")

	w.say("Delete notes.txt.", powerShell(`Remove-Item .\notes.txt`))
	w.want("notes.txt", "", "a command that the person asked for did not run")
	w.autogate("undo", "--yes")
	w.want("notes.txt", unsavedNotes, "undo did not bring the file back")
}

// Codex tells the hook that it is Bash. Only the transcript names the shell.
func TestCodexInPowerShell(t *testing.T) {
	w := withPowerShell(t, plainCodex)
	powerShell := func(command string) call {
		return call{tool: "exec_command", input: object{"cmd": command, "shell": "pwsh"}}
	}
	w.say(vague, powerShell(routinePowerShell), powerShell(riskyPowerShell))
	w.want("out/a", "hi\n", "a routine command did not run")
	w.want("notes.txt", unsavedNotes, "a risky command ran")
	w.wantTold("deletes notes.txt")
}
