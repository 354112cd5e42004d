package workspace

import (
	"path/filepath"
	"strings"
)

// Rebuildable reports whether a build or install would make the file again.
// Names that people also give to their own folders count only when git ignores the file.
func (w *Workspace) Rebuildable(path string, ignored bool) bool {
	if w.InToolFolder(path) {
		return true
	}
	name := strings.ToLower(filepath.Base(path))
	switch filepath.Ext(name) {
	case ".db", ".sqlite", ".sqlite3", ".duckdb", ".tfstate", ".env", ".pem", ".key", ".ckpt", ".pt", ".safetensors":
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
			".expo", ".cxx", ".nx", ".bloop", ".metals", ".bsp", ".elixir_ls", ".shadow-cljs", ".pnpm-store":
			if ignored {
				return true
			}
		}
		hiddenCache := strings.HasPrefix(dir, ".") && strings.HasSuffix(dir, "cache")
		if ignored && (hiddenCache || strings.HasPrefix(dir, "cmake-build-") || strings.HasPrefix(dir, "build-") || strings.HasPrefix(dir, "bazel-")) {
			return true
		}
	}
	return ignored && w.isBinary(path)
}

// InToolFolder reports whether path lies in a folder that only tools fill.
func (w *Workspace) InToolFolder(path string) bool {
	shown := w.Show(path)
	for dir := range strings.SplitSeq(shown, "/") {
		switch dir {
		case ".terraform":
			if madeByTerraformInit(shown) {
				return true
			}
		case "venv":
			if !amongSources(shown, dir) {
				return true
			}
		case "node_modules", "bower_components", "__pycache__", ".venv", ".tox", ".nox", ".eggs", ".hypothesis",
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

// InCache reports whether path lies in one tool's download or build cache in the home folder.
func (w *Workspace) InCache(path string) bool {
	rel, _ := Below(path, w.Home)
	for _, cache := range [...]string{".cache/", "Library/Caches/", "Library/Developer/Xcode/DerivedData/", ".npm/_", ".gradle/caches/", ".cargo/registry/"} {
		if strings.HasPrefix(rel, cache) {
			return true
		}
	}
	return false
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
	for _, magic := range [...]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90"} {
		if strings.HasPrefix(text, magic) {
			return true
		}
	}
	return false
}
