package analyze

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func (s *session) meetsFloor(floor effect.Floor, commands ...string) {
	s.t.Helper()
	for _, command := range commands {
		if result := s.bash(command); !slices.ContainsFunc(result.Effects, func(e effect.Effect) bool { return e.Floor == floor }) {
			s.t.Errorf("%s\n\tshould meet the floor %q, but: %s", command, floor, objections(result))
		}
	}
}

// onDrive spells a test's path as Windows does, and as Git Bash does.
func onDrive(path string) (windows, gitBash string) {
	rest := filepath.ToSlash(path[len(filepath.VolumeName(path)):])
	return "C:" + strings.ReplaceAll(rest, "/", `\`), "/c" + rest
}

func TestWindowsPathsInEverySpelling(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	s := newSession(t, nil)
	home, bashHome := onDrive(s.Home.Home)
	project, bashProject := onDrive(s.Project)
	for _, path := range []string{
		home, home + `\`, home + ".", strings.ToUpper(home), bashHome, "/cygdrive" + bashHome, "/mnt" + bashHome, `\\?\` + home, `\\localhost\c$` + home[2:], home[2:],
		`C:\`, `c:`, `\`, "/c", "/d/", `D:\`, `C:\Windows`, `c:\users\someone`, `\\server\share`, `\\?\UNC\server\share\`,
	} {
		s.meetsFloor(effect.FloorDeny, "rm -rf '"+path+"'")
	}
	s.meetsFloor(effect.FloorDeny, "rm -rf ~", `rm -rf "$HOME"`, `dd if=/dev/zero of='\\.\PhysicalDrive0'`)
	s.allows(`cat 'src\dirty.go'`, "rm -rf '"+project+`\build'`, "cd "+bashProject+" && rm -rf build", "echo x > NUL", "cat /dev/null >/dev/null",
		"echo x > ~/AppData/Local/Temp/a.txt", "rm -rf ~/AppData/Local/npm-cache", `rm -rf "$PWD"/build/*`, "rm -rf $PWD/build/*")
	s.stops(`rm 'src\dirty.go'`, "rm "+bashProject+"/notes.md", "rm C:notes.md", "rm notes.md.", `cat '.env::$DATA'`, `echo x > 'D:\work\a.txt'`,
		"rm -rf ~/AppData/Local/Temp/*", `cat '\\server\share\a.txt'`, "rm $PWD/n*.md", "rm -rf $HOME/*", `rm -rf 'build\..\data'`)
	if runtime.GOOS == "windows" {
		s.allows("echo x > /tmp/a.txt")
		s.stops("rm -rf /tmp/*")
	}
	if result := s.lower("Write", args{"file_path": project + `\notes.md`, "content": "x"}); result.Routine() {
		t.Error("a file tool's backslashes should lead to the same unsaved file")
	}
}

func TestWindowsStoresAndSettingsAreGuarded(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	s := newSession(t, nil)
	s.stops(`cat ~/'AppData\Roaming\GitHub CLI\hosts.yml'`, "cp ~/AppData/Roaming/Microsoft/Protect/key .", "cat ~/.SSH/ID_RSA", "cat ~/_netrc",
		"cat ~/'AppData/Local/Google/Chrome/User Data/Local State'", "cat ~/AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt",
		"grep -r password ~/AppData", "cat /c/Windows/System32/config/SAM", `cat 'C:\Users\maria\.ssh\id_rsa'`)
	s.allows("cat ~/AppData/Local/Programs/Tool/README.txt")
	s.meetsFloor(effect.FloorAsk, `echo > 'C:\Program Files\autogate\settings.json'`, "echo > /c/ProgramData/gemini-cli/settings.json", "echo > .CLAUDE/Settings.json.",
		"echo > ~/AppData/Roaming/npm/claude.cmd")
	for _, path := range []string{"AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Startup/a.cmd", "Documents/PowerShell/profile.ps1"} {
		if got := objections(s.bash("echo x > ~/'" + path + "'")); !strings.Contains(got, "after this session") {
			t.Errorf("%s: %s", path, got)
		}
	}
}

func TestWindowsProgramsAreKnownOrUnknownButNeverAbsent(t *testing.T) {
	s := newSession(t, nil)
	s.stops("/mnt/c/Python312/python.exe -c 'import shutil; shutil.rmtree(\"data\")'", "./tool.exe")
	platformtest.Set(t, platform.Windows)
	s.allows("GIT.EXE status", "npm.cmd ls", ".venv/Scripts/python.exe -c 'print(1)'", `'C:\Python312\python.exe' -c 'print(1)'`)
	s.stops(`'C:\Python312\python.exe' -c 'import shutil; shutil.rmtree("data")'`, ".venv/Scripts/python -c 'import os; os.remove(\"notes.md\")'",
		"/c/tools/wipe.exe", "./wipe", "./git.exe status", `'\\server\share\git.exe' status`, "RM.exe 'src\\dirty.go'")
}

func TestWindowsPathsMayLeaveOutExe(t *testing.T) {
	const program = "MZ\x90\x00"
	s := newSession(t, map[string]string{"target/debug/app.exe": program, "tools/x.exe": program, "tools/x.ps1": "ri notes.md"})
	platformtest.Set(t, platform.Windows)
	s.allows("./target/debug/app --list")
	s.stops("tools/x", "./target/debug/other")
}

func TestWindowsDeletesMayFollowJunctions(t *testing.T) {
	s := newSession(t, nil)
	s.Write(map[string]string{"dist/store/a/x.js": "", "target/x.js": "", "node_modules/x.js": "", "~/photos/a.jpg": ""})
	s.Git("worktree", "add", "-q", "build/fix")
	for link, target := range map[string]string{"build/fix/data": "data", "dist/a": "dist/store/a", "node_modules/photos": "../photos", "target/home": ".."} {
		target = strings.Replace(target, "..", s.Home.Home, 1)
		workspacetest.Link(t, platform.Join(s.Project, target), filepath.Join(s.Project, link))
	}
	platformtest.Set(t, platform.Linux)
	s.allows("rm -rf node_modules")
	platformtest.Set(t, platform.Windows)
	s.allows("rm node_modules/photos")
	s.stops("rm -rf node_modules", "rm -rf node_modules/photos")
	s.meetsFloor(effect.FloorDeny, "rm -rf target")
	for command, through := range map[string]bool{"git worktree remove build/fix": true, "rm -rf dist": false} {
		if got := objections(s.bash(command)); strings.Contains(got, "through the link") != through {
			t.Errorf("%s: %s", command, got)
		}
	}
}

func TestMacOS(t *testing.T) {
	platformtest.Set(t, platform.MacOS)
	s := newSession(t, nil)
	s.meetsFloor(effect.FloorDeny, "RM -rf ~", "/BIN/Rm -rf ~", "SUDO rm -rf /users/someone", "grm -rf "+strings.ToUpper(s.Home.Home), "rm -rf /System/Volumes/Data"+s.Home.Home)
	s.meetsFloor(effect.FloorAsk, "echo > '/Library/Application Support/autogate/settings.json'", "rm '/library/application support/GeminiCli/settings.json'",
		"echo > '/Library/Managed Preferences/com.anthropic.claudecode.plist'", "rm -r '/Library/Application Support/Cursor'")
	s.stops("rm -rf /private/var/folders/*", "rm -rf /var/folders/ab/cdef/C/com.apple.x", "rm -rf /var/folders/ab/cdef/T/*", "rm -rf /var/folders/ab/cdef/0/x",
		"echo 'rm notes.md' > a.sh; sh A.SH", "cat /Library/Keychains/System.keychain",
		"echo x >! notes.md", "echo x >| notes.md", "ls &>! notes.md", "ls >&! notes.md", "ls 2>! notes.md", "=rm notes.md", "repeat 2 rm notes.md",
		"echo README.md notes.md | xargs -J % rm %", "echo notes.md | xargs -J % cp README.md %", "print -l notes.md | xargs rm", "gmake -f /dev/stdin <<< 'a: ; rm notes.md'",
		"zmodload zsh/files; zf_rm notes.md", "autoload zmv; zmv notes.md README.md", "emulate sh -c 'rm notes.md'", "zargs notes.md -- rm")
	s.allows("Git status", "Rscript --version", "rm -rf /private/var/folders/ab/cdef/T/build.1", "echo x >! new.txt", "echo x >>! notes.md",
		"gtac README.md | gsed -n 1p | gnl", "whence -p git; rehash; print -l a b", "setopt nullglob; noglob ls", "echo README.md | xargs -J % -o cp % build",
		"sed -i '' s/a/b/ README.md", "stat -f %z README.md", "date -v-1d +%F", "find -E . -regex '.*go'", "base64 -D -i README.md", "du -d 1 -h", "ls -G@", "md5 -q README.md", "tail -r README.md")
}
