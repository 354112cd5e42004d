package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

func checksCargoSettings(in *Invocation) {
	if in.Has("--manifest-path") {
		in.Cmd = in.In(filepath.Dir(in.Value("--manifest-path")))
	}
	for _, setting := range in.Values("--config") {
		if !trace.Known(setting) || !strings.Contains(setting, "=") || containsAny(setting, "runner wrapper linker rustc alias source credential http") {
			in.Unknown("cargo", "gives cargo the setting "+setting+", which can make it run other code")
		}
	}
}

func buildsWithCompilerOptions(in *Invocation) {
	if options := in.trailingOperands(); len(options) > 0 {
		in.Capture(append([]string{"rustc"}, options...)...)
	}
	builds(in)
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
	buildsWithCompilerOptions(in)
	in.checksFiles(append(in.crateFolders(), in.leadingOperands()...), !in.Rehearses())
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

func watchesCargo(in *Invocation) {
	for _, line := range in.Values("-x --exec") {
		in.Shell("cargo " + line)
	}
	if in.Trailing == 0 && len(in.Operands) > 0 {
		in.Operands = slices.Concat([]string{"cargo"}, in.Operands)
	}
	in.Run(in.Operands...)
}
