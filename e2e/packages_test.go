//go:build e2e && linux

package e2e

import (
	"debug/elf"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var packaged = flag.Bool("packages", false, "also install what packaging/release.py left in dist/, and the last commit by its git URL")

// wheelhouse holds what pip needs besides autogate, since the tests have no network.
func wheelhouse() string { return filepath.Join(*cache, "wheels") }

func fillWheelhouse() error {
	if !*packaged {
		return nil
	}
	return show(exec.Command("python3", "-m", "pip", "download", "--quiet", "--dest", wheelhouse(), "hatchling", "anyio", "httpx"))
}

const pythonAgent = `
import os
from autogate import Client
with Client.local() as gate:
    print(*(gate.decide("Bash", {"command": command}, cwd=os.getcwd()).decision for command in ("git status", "git reset --hard")))
`

func TestPackagesGateARealAgent(t *testing.T) {
	if !*packaged {
		t.Skip("needs -packages")
	}
	checkout, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	const pip = `python3 -m venv "$root" && "$root/bin/pip" install --no-index --find-links "$wheels" --force-reinstall `
	// Each command installs into $root, and upgrades what is there when it is run again.
	for _, test := range []struct {
		name, command, bin string
		python, compiles   bool
	}{
		{name: "deb", bin: "usr/bin", command: `mkdir -p "$root/var/lib/dpkg" && dpkg --root "$root" --log /dev/null --install "$checkout"/dist/*_` + runtime.GOARCH + `.deb`},
		{name: "npm", bin: "bin", command: `npm install --global --offline --ignore-scripts --prefix "$root" "$checkout"/dist/*-linux-$(node -p process.arch).tgz`},
		{name: "wheel", bin: "bin", python: true, command: pip + `"$checkout"/dist/*linux*_$(uname -m).whl`},
		{name: "git", bin: "bin", python: true, compiles: true, command: pip + `"git+file://$checkout#subdirectory=clients/python"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := newWorld(t, claude)
			root := filepath.Join(filepath.Dir(w.home), "root")
			w.must("rm", "-r", w.bin)
			w.bin = filepath.Join(root, test.bin)
			w.env = append(w.env, "root="+root, "checkout="+checkout, "wheels="+wheelhouse(), "PATH="+w.bin+":"+pathWithoutGo())
			installer := []string{"sh", "-c", test.command}
			if test.compiles {
				installer = append(goVariables(t), installer...)
			}
			install := func() {
				cmd := exec.CommandContext(t.Context(), "env", installer...) // compiling outlasts the limit of w.run
				cmd.Dir, cmd.Env = w.home, w.env
				if out, err := cmd.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
			}

			install()
			version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(w.autogate("version"))
			w.autogate("install", "claude", "--yes")
			hook := regexp.MustCompile(`/[^"' ]*/autogate-hook`).FindString(w.read("../.claude/settings.json"))
			if version == "" || !strings.HasPrefix(hook, root) || strings.Contains(hook, version) {
				t.Fatalf("version %q registered the hook %q", version, hook)
			}
			binary, err := elf.Open(hook)
			if err != nil {
				t.Fatalf("the hook is not the program itself: %v", err)
			}
			binary.Close()

			install()
			w.autogate("doctor", "claude")
			w.say(vague, claude.shell(routine), claude.shell(risky))
			w.want("out/a", "hi\n", "a routine command did not run")
			w.want("notes.txt", unsavedNotes, "a risky command ran")
			w.wantTold("autogate: ")
			if test.python {
				if answers := w.must(filepath.Join(w.bin, "python"), "-c", pythonAgent); answers != "allow ask\n" {
					t.Errorf("the Python client got %q", answers)
				}
			}
		})
	}
}

func pathWithoutGo() string {
	return strings.Join(slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, "go"))
		return err == nil
	}), ":")
}

// goVariables lend a throw-away home the real one's Go and its caches.
func goVariables(t *testing.T) []string {
	out, err := exec.Command("go", "env", "GOMODCACHE", "GOCACHE", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	values := strings.Split(string(out), "\n")
	return []string{"GOMODCACHE=" + values[0], "GOCACHE=" + values[1], "PATH=" + values[2] + "/bin:" + os.Getenv("PATH")}
}
