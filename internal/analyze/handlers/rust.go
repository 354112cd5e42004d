package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
)

func entersCrate(in *Invocation) {
	if in.Has("--manifest-path") {
		in.Cmd = in.In(filepath.Dir(in.Value("--manifest-path")))
	}
}

// crateFolders returns the folders of the packages that the options name, or else the working folder.
func (in *Invocation) crateFolders() (folders []string) {
	names := in.Values("-p --package")
	if len(names) > 0 && !in.Has("--all --workspace") {
		root, _ := in.manifest("Cargo.toml")
		for _, pattern := range root.Get("workspace", "members").Texts() {
			members, _ := recipe.Glob(recipeHost{in.Cmd}, root.dir(), pattern)
			for _, dir := range members {
				if m, _ := in.manifestAt(dir + "/Cargo.toml"); slices.Contains(names, m.Get("package", "name").Text()) {
					folders = append(folders, dir)
				}
			}
		}
	}
	if len(folders) < max(len(names), 1) {
		return []string{"."}
	}
	return folders
}

func formatsCrates(in *Invocation) {
	if builds(in); !in.Rehearses() {
		in.Run(slices.Concat([]string{"rustfmt"}, in.Operands, in.crateFolders())...)
	}
}

func fixesCrates(in *Invocation) {
	builds(in)
	in.checksFiles(append(in.crateFolders(), in.BeforeDashes()...), !in.Rehearses())
}

func runsCargoAlias(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	settings, _ := in.manifest(".cargo/config.toml .cargo/config")
	words := strings.Fields(strings.Join(settings.Get("alias", in.Operand(0)).Texts(), " "))
	if len(words) == 0 {
		unknown(in)
	} else if c, ok := in.Inside(settings.file, ""); ok { // the file may hold tokens
		c.Run(slices.Concat([]string{"cargo"}, words, in.Operands[1:])...)
	}
}
