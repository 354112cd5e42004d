package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Rebuildable reports whether a build or install would make the file again.
// Names that people also give to their own folders count only when git ignores the file.
func (w *Workspace) Rebuildable(path string, ignored bool) bool {
	if w.InToolFolder(path) {
		return true
	}
	name := strings.ToLower(filepath.Base(path))
	switch filepath.Ext(name) {
	case ".db", ".sqlite", ".sqlite3", ".duckdb":
		return ignored && hasWord(w.Show(path), "test testing") && !hasWord(w.Show(path), "fixture fixtures data") // tests make theirs anew
	case ".tfstate", ".env", ".pem", ".key", ".ckpt", ".pt", ".safetensors":
		return false
	case ".pyc", ".pyo", ".o", ".obj", ".class", ".tsbuildinfo", ".gcda", ".gcno", ".profraw", ".orig", ".rej":
		return true
	case ".log", ".tmp", ".pid", ".lock", ".map", ".a", ".so", ".dylib", ".dll", ".exe", ".test", ".out", ".prof", ".aux", ".whl", ".jar", ".wasm":
		if ignored {
			return true
		}
	}
	switch name {
	case ".ds_store", "thumbs.db", ".coverage", "coverage.out", "coverage.xml", "lcov.info", ".eslintcache", "nohup.out", "a.out",
		"package-lock.json", "yarn.lock", "pnpm-lock.yaml":
		return true
	}
	return w.inOutputFolder(path, ignored) && !w.keptData(path) || ignored && w.isBinary(path)
}

// inOutputFolder reports whether path lies in a folder that is named for what builds put there.
func (w *Workspace) inOutputFolder(path string, ignored bool) bool {
	shown := w.Show(path)
	for dir := range strings.SplitSeq(shown, "/") {
		switch dir {
		case "htmlcov", "_build", "zig-out", "DerivedData", "Pods", "CMakeFiles", "cdk.out", ".aws-sam", ".serverless", "elm-stuff":
			return true
		case "dist", "target":
			if ignored || !amongSources(shown, dir) {
				return true
			}
		case "build", ".build", "out", "bin", "obj", "coverage", "cache", "tmp", ".tmp", "temp", "vendor", "deps",
			"site", "_site", "generated", "gen", ".output", "test-results", "playwright-report", "storybook-static",
			".expo", ".cxx", ".nx", ".bloop", ".metals", ".bsp", ".elixir_ls", ".shadow-cljs", ".pnpm-store", ".kotlin", ".vs", "TestResults":
			if ignored {
				return true
			}
		}
		hiddenCache := strings.HasPrefix(dir, ".") && strings.HasSuffix(dir, "cache")
		if ignored && (hiddenCache || strings.HasPrefix(dir, "cmake-build-") || strings.HasPrefix(dir, "build-") || strings.HasPrefix(dir, "bazel-")) {
			return true
		}
	}
	return false
}

// People keep files with dataExtensions, and no build makes those with keptWords in their path unless they are code.
const (
	dataExtensions = ".csv .tsv .jsonl .parquet .xls .xlsx .ods .docx .odt .pptx .ipynb .sql .dump .bak .npy .npz .pkl .h5 .psd .blend .sketch .wav .mov .heic"
	keptWords      = "notes backup backups upload uploads recording recordings annotations labels originals exports dataset datasets raw handwritten"
	codeExtensions = ".js .mjs .cjs .ts .map .css .html .py .rb .java .go .h .d .rsc"
)

// DataFile reports whether a file is named like a table, a dump or a recording.
func DataFile(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return wordlist.Has(dataExtensions, extension, ' ') && extension != ".sql" && extension != ".ipynb" // these are edited like code
}

// keptData reports whether a file near the top of an output folder looks like somebody's data, and is no copy of a source.
func (w *Workspace) keptData(path string) bool {
	dir, name := filepath.Split(path)
	extension := strings.ToLower(filepath.Ext(name))
	rel := name
	for dir = filepath.Dir(dir); w.inOutputFolder(filepath.Dir(dir), true); dir = filepath.Dir(dir) {
		rel = filepath.Base(dir) + "/" + rel
	}
	depth := strings.Count(rel, "/")
	isData := wordlist.Has(dataExtensions, extension, ' ') && (depth == 0 || depth <= 2 && hasWord(filepath.Dir(rel), "data results runs"))
	top, _, _ := strings.Cut(rel, "/")
	isData = isData || depth == 0 && filepath.Base(dir) == "bin" && wordlist.Has(".sh .ps1 .py .rb", extension, ' ') // scripts, where bin/ is ignored everywhere
	if !isData && (extension == "" || wordlist.Has(codeExtensions, extension, ' ') || !hasWord(top, keptWords)) {
		return false
	}
	repo := w.Repo(path)
	if repo == nil {
		return true
	}
	sources, _ := repo.Git("ls-files", "-z") // a failure lists none
	return !strings.Contains(sources, "/"+name+"\x00") && !strings.Contains("\x00"+sources, "\x00"+name+"\x00")
}

// hasWord reports whether any of the words is a whole word of a path.
func hasWord(path, words string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(path), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if wordlist.Has(words, word, ' ') {
			return true
		}
	}
	return false
}

// InToolFolder reports whether path lies in a folder that only tools fill.
func (w *Workspace) InToolFolder(path string) bool {
	shown := w.Show(path)
	for rest := shown; rest != ""; {
		var dir string
		switch dir, rest, _ = strings.Cut(rest, "/"); dir {
		case ".terraform":
			if madeByTerraformInit(shown) {
				return true
			}
		case "venv", ".venv", "node_modules":
			if dir != "venv" || !amongSources(shown, dir) {
				return !w.strayed(strings.TrimSuffix(path, filepath.FromSlash(rest)), rest)
			}
		case "bower_components", "__pycache__", ".tox", ".nox", ".eggs", ".hypothesis",
			".next", ".nuxt", ".svelte-kit", ".astro", ".angular", ".turbo", ".parcel-cache", ".vite", ".nyc_output", ".docusaurus",
			".gradle", ".dart_tool", ".stack-work", "dist-newstyle", ".zig-cache", ".direnv":
			return true
		}
		if strings.HasSuffix(dir, ".egg-info") || strings.HasPrefix(dir, ".") && strings.HasSuffix(dir, "_cache") {
			return true
		}
	}
	return false
}

// strayed reports whether rel, in a folder of installed packages, is something that a person put at its top.
func (w *Workspace) strayed(dir, rel string) bool {
	const documents = " .md .txt .pdf .db .sqlite .sqlite3 .duckdb .pt .ckpt .safetensors"
	top, _, _ := strings.Cut(rel, "/")
	name := strings.ToLower(top)
	kept := wordlist.Has(dataExtensions+documents, filepath.Ext(name), ' ') || wordlist.Has(keptWords+" data results", name, ' ')
	return kept && name[0] != '.' && name != "license.txt" && w.Stat(filepath.Join(dir, top, "package.json")) == Absent
}

// HoldsData reports whether something at the top of a tool's or a build's folder could not be made again.
func (w *Workspace) HoldsData(dir string) bool {
	names, _ := w.List(dir) // what cannot be listed cannot be deleted
	return slices.ContainsFunc(names, func(name string) bool { return !w.Rebuildable(filepath.Join(dir, name), true) })
}

// madeByTerraformInit leaves out any state that a local backend keeps in .terraform. The terraform.tfstate there only names the backend.
func madeByTerraformInit(path string) bool {
	_, below, _ := strings.Cut(path, ".terraform/")
	switch first, _, _ := strings.Cut(below, "/"); first {
	case "providers", "plugins", "modules", "environment", "terraform.tfstate":
		return true
	}
	return false
}

// amongSources reports whether the named folder lies in a source tree, where it is a package like any other.
func amongSources(path, name string) bool {
	for dir := range strings.SplitSeq(path, "/") {
		switch dir {
		case name:
			return false
		case "src", "internal", "pkg", "lib":
			return true
		}
	}
	return false
}

// toolCaches are the folders, in the home folder, that a tool fills again by itself.
const toolCaches = `library/developer/xcode/deriveddata library/developer/coresimulator/caches library/pnpm/store .nuget/packages .local/share/nuget/http-cache
	.local/share/nuget/v3-cache .m2/repository .m2/wrapper .gradle/caches .gradle/daemon .gradle/wrapper .ivy2/cache .sbt/boot .konan/cache .android/cache .android/build-cache
	.npm .pnpm-store .local/share/pnpm/store .yarn/cache .yarn/berry/cache .bun/install/cache .node-gyp .composer/cache .bundle/cache
	.cargo/registry .cargo/git go/pkg/mod .pub-cache/hosted .pub-cache/git .cocoapods/repos .swiftpm/cache .hex/packages .ccache .terraform.d/plugin-cache
	appdata/local/npm-cache appdata/local/pnpm/store appdata/local/yarn/cache appdata/local/pip/cache appdata/local/uv/cache appdata/local/go-build appdata/local/nuget/v3-cache`

// InCache reports whether path is, or lies in, one tool's download or build cache in the home folder.
func (w *Workspace) InCache(path string) bool {
	rel, _ := Below(path, w.Home)
	return strings.HasPrefix(rel, ".cache/") || strings.HasPrefix(rel, "Library/Caches/") || underAny(strings.ToLower(rel), toolCaches)
}

func (w *Workspace) isBinary(path string) bool {
	if filepath.Ext(path) != "" {
		return false
	}
	text, _ := w.ReadFile(path) // a large file's start is enough
	return Executable(text)
}

// Executable reports whether text is the start of a compiled program.
func Executable(text string) bool {
	for _, magic := range [...]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90", "MZx\x00"} {
		if strings.HasPrefix(text, magic) {
			return true
		}
	}
	return false
}
