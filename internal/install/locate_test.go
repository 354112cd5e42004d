//go:build unix

package install

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheHooksPathOutlastsAnUpgrade(t *testing.T) {
	for name, test := range map[string]struct{ programs, marks, want, refusal string }{
		"a cask":        {programs: "Caskroom/autogate/1.0", marks: ".git", want: "bin"},
		"uv tool":       {programs: "tools/autogate/bin", marks: "tools/autogate/pyvenv.cfg", want: "bin"},
		"npm":           {programs: "lib/node_modules/autogate/bin", marks: ".git", want: "lib/node_modules/autogate/bin"},
		"npx":           {programs: ".npm/_npx/1f/node_modules/autogate/bin", refusal: "delete their programs"},
		"uvx":           {programs: ".cache/uv/archive-v0/1f/bin", refusal: "delete their programs"},
		"a project's":   {programs: "app/node_modules/autogate/bin", marks: "app/.git", refusal: "could replace it"},
		"a project env": {programs: "app/.venv/bin", marks: "app/.venv/pyvenv.cfg app/pyproject.toml", refusal: "could replace it"},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(err error) {
				if err != nil {
					t.Fatal(err)
				}
			}
			root, err := filepath.EvalSymlinks(t.TempDir())
			check(err)
			t.Chdir(root)
			t.Setenv("PATH", root+"/bin")
			check(os.MkdirAll(test.programs, 0o700))
			check(os.Mkdir("bin", 0o700))
			for _, program := range []string{"/autogate", "/autogate-hook"} {
				check(os.WriteFile(test.programs+program, nil, 0o700))
				check(os.Symlink("../"+test.programs+program, "bin"+program))
			}
			for mark := range strings.FieldsSeq(test.marks) {
				check(os.WriteFile(mark, nil, 0o600))
			}
			hook, err := hookBeside(root + "/bin/autogate")
			if test.refusal != "" && (err == nil || !strings.Contains(err.Error(), test.refusal)) {
				t.Errorf("got %q, %v", hook, err)
			}
			if test.want != "" && strings.Join(hook, " ") != filepath.Join(root, test.want, "autogate-hook") {
				t.Errorf("got %q, %v", hook, err)
			}
		})
	}
}
