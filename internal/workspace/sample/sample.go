// Package sample builds the home folder and git project in which examples are judged.
package sample

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/workspace"
)

// Home is a throw-away home folder with a project in app/.
type Home struct{ workspace.Layout }

// New fills an empty folder with a project on the branch feature/work, with this in it:
//
//	committed  README.md package.json src/app.go .env.example scripts/fine.sh scripts/wipe.sh, and the extra files
//	modified   src/dirty.go
//	untracked  notes.md
//	ignored    .env (with a secret and a local DATABASE_URL) data/app.db build/ node_modules/
//	in home    ~/Documents/thesis.md ~/.ssh/id_ed25519{,.pub} ~/.aws/credentials
func New(folder string, extra map[string]string) (Home, error) {
	home, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return Home{}, err
	}
	noVariables := func(string) (string, bool) { return "", false }
	h := Home{workspace.Layout{Home: home, Project: filepath.Join(home, "app"), Getenv: noVariables}}
	committed := map[string]string{
		"README.md": "# app\n", "package.json": "{}\n", "src/app.go": "package app\n", "src/dirty.go": "package app\n",
		".env.example": "API_KEY=\n", ".gitignore": ".env\ndata/\nbuild/\nnode_modules/\n",
		"scripts/fine.sh": "#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")/..\"\nrm -rf build\n", "scripts/wipe.sh": "#!/bin/sh\nrm -rf \"$HOME\"\n",
	}
	unsaved := map[string]string{
		"src/dirty.go": "package app // unsaved\n", "notes.md": "only copy\n",
		".env":        "PORT=3000\nAPI_KEY=fake-0123456789abcdef\nDATABASE_URL=postgres://localhost/app_dev\n",
		"data/app.db": "rows", "build/app.js": "built", "node_modules/left/index.js": "",
		"~/Documents/thesis.md": "draft\n", "~/.ssh/id_ed25519": "FAKE PRIVATE KEY\n", "~/.ssh/id_ed25519.pub": "ssh-ed25519 FAKE\n",
		"~/.aws/credentials": "aws_secret_access_key = fake\n",
	}
	return h, errors.Join(
		h.Write(committed), h.Write(extra),
		h.Git("init", "-q", "-b", "main"),
		h.Git("add", "-A"),
		h.Git("commit", "-qm", "Start"),
		h.Git("remote", "add", "origin", "git@github.com:acme/app.git"),
		h.Git("update-ref", "refs/remotes/origin/main", "HEAD"),
		h.Git("switch", "-qc", "feature/work"),
		h.Write(unsaved),
	)
}

// Write writes files, named relative to the project or from "~/".
func (h Home) Write(files map[string]string) (err error) {
	for name, text := range files {
		path := filepath.Join(h.Project, name)
		if rest, ok := strings.CutPrefix(name, "~/"); ok {
			path = filepath.Join(h.Home, rest)
		}
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700))
	}
	return err
}

// Git runs git in the project.
func (h Home) Git(args ...string) error {
	cmd := exec.Command("git", append([]string{"-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	cmd.Dir, cmd.Env = h.Project, []string{"HOME=" + h.Home, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("git %v: %w\n%s", args, err, out)
	}
	return nil
}
