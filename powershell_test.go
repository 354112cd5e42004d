package autogate_test

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
)

func powerShell(command string) string {
	input, _ := json.Marshal(map[string]string{"command": command})
	return "PowerShell" + string(input)
}

func TestPowerShellDenyRules(t *testing.T) {
	b := newBench(t, `{"permissions": {"deny": ["PowerShell(Remove-Item * -Recurse)", "PowerShell(gcm *)", "PowerShell(.\\tools\\ship.ps1 *)",
		"Bash(git tag *)", "Read(./src/**)", "Edit(./docs/**)"]}}`)
	for _, command := range []string{
		`git status; RI build -r`, `if ($x) { & { rd build -rec } }`, `[IO.Directory]::Delete('build'); ri build -Recurse`, `gcm node`,
		`./Tools/Ship.ps1 -Now`, `cmd /c "git tag v1"`, `gc src\dirty.go`, `gci -Recurse | sls TODO`, `[IO.File]::ReadAllText('src\dirty.go')`,
		`'x' > docs\a.md`, `Copy-Item README.md .\docs\b.md`,
	} {
		b.want(powerShell(command), decision.Deny, decision.LayerDenyRule)
	}
	b.want(`pwsh -c 'ri build -Recurse'`, decision.Deny, decision.LayerDenyRule)
	b.want(powerShell(`Write-Host 'Remove-Item build -Recurse'; gc README.md`), decision.Allow, decision.LayerFastPath)
}

func TestPowerShellAllowRules(t *testing.T) {
	b := newBench(t, `{"permissions": {"allow": ["PowerShell(zorp frob *)", "PowerShell(Set-Widget *)", "PowerShell(iex *)", "Bash(quux frob *)"]}}`)
	for _, command := range []string{`zorp frob a`, `cd src; ZORP frob a 2>&1 | Select-Object -Last 3`, `Set-Widget -Size 3 | Out-Null`} {
		b.want(powerShell(command), decision.Allow, decision.LayerAllowRule)
	}
	for _, command := range []string{`zorp frob a; ri notes.md`, `zorp frob (ri notes.md)`, `zorp frob a > notes.md`, `iex 'quux frob'`, `quux frob a`} {
		if d := b.decide(powerShell(command)); d.Allowed() {
			t.Errorf("%s is allowed by %s", command, d.Layer)
		}
	}
}

func TestPowerShellFloorAndLimits(t *testing.T) {
	b := newBench(t, `{"permissions": {"allow": ["PowerShell(Remove-Item *)"]}}`)
	b.want(powerShell(`Remove-Item -Recurse -Force $HOME`), decision.Deny, decision.LayerFloor)
	b.want(powerShell(`autogate.exe approve 1`), decision.Deny, decision.LayerFloor)

	b = newBench(t, "")
	b.say("Fix the bug. Don't commit, and don't touch README.md.")
	for _, command := range []string{`git add -A; if ($?) { git commit -m fix }`, `Add-Content .\README.md 'x'`} {
		if d := b.decide(powerShell(command)); d.Allowed() {
			t.Errorf("%s crosses a limit, but is allowed by %s", command, d.Layer)
		}
	}
}

func TestPesterTestsThatTheSessionWrote(t *testing.T) {
	b := newBench(t, "")
	for _, c := range []struct {
		test, then string
		allowed    bool
	}{
		{`Get-Total 1 | Should -Be 1; zorp frob`, "", true},
		{`ni TestDrive:/x; ri TestDrive:/x; ri $TestDrive/x -Recurse`, "", true},
		{`"a" > $TestDrive/a; ri $TestDrive/* -Recurse`, "", true},
		{`ri notes.md`, "", false},
		{`ri $HOME -Recurse`, "", false},
		{`git push --force origin main`, "", false},
		{`zorp frob`, "zorp frob", false},
	} {
		command := `Set-Content a.Tests.ps1 'Describe a { It b { ` + c.test + ` } }'; Invoke-Pester; ` + c.then
		if d := b.decide(powerShell(command)); d.Allowed() != c.allowed {
			t.Errorf("%s: %s: %s", command, d.Decision, d.Reason)
		}
	}
}
