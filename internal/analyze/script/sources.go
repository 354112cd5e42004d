package script

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// mostTexts bounds the files of one program.
const mostTexts = 150

// sourceFamilies lists the extensions of the languages that are built together.
const sourceFamilies = ".go .rs .cs|.fs|.vb .java|.kt|.kts|.scala|.groovy|.gradle .swift .dart .zig .c|.cc|.cpp .hs .ex|.exs .rb|.rake .php .pl|.pm .py .js|.ts|.mjs"

func familyOf(file string) string {
	extension := filepath.Ext(file)
	if coarse.DialectOf(file) == coarse.Ruby {
		extension = ".rb"
	}
	for family := range strings.FieldsSeq(sourceFamilies) {
		if wordlist.Has(family, extension, '|') {
			return family
		}
	}
	return ""
}

// SourcesIn lists the files of code, with one of the extensions, at or below a folder. Tests and dependencies are left out.
func SourcesIn(c *shell.Cmd, dir, extensions string) (files []string, complete bool) {
	wanted := func(file string) bool {
		rel, _ := workspace.Below(file, dir)
		return wordlist.Has(extensions, filepath.Ext(file), '|') && !trace.IsTest(rel)
	}
	files, complete = c.Space.Sources(dir, wanted)
	files = append(files, slices.DeleteFunc(c.TouchedFiles(dir), func(file string) bool { return !wanted(file) })...)
	slices.Sort(files)
	return slices.Compact(files), complete
}

// Files returns the texts of those of the files that exist. One that cannot be read is recorded.
func Files(c *shell.Cmd, files ...string) (texts []Text) {
	for _, file := range files {
		if len(texts) == mostTexts {
			c.Unknown(c.Name, "runs a program with more files than the gate reads")
			break
		}
		if text, found := (&run{Cmd: c}).readModule(file); found {
			texts = append(texts, textOf(file, text))
		}
	}
	return texts
}

func textOf(file, code string) Text {
	return Text{File: file, Code: recipe.Plain(code), Dialect: coarse.DialectOf(file)}
}

// follow adds the files that a text loads by their path, and those of the project that are named like a class or package that it uses.
func (s *survey) follow(from Text, source coarse.Source) {
	var files []string
	for _, sign := range source.Signs {
		if sign.Kind == coarse.Loads {
			files = append(files, s.loaded(from, sign)...)
		}
	}
	if from.File != "" && s.Space.InProject(from.File) {
		for _, name := range source.Names {
			files = append(files, s.named(from.File)[coarse.Key(name)]...)
			delete(s.index, coarse.Key(name))
		}
	}
	for _, file := range files {
		switch {
		case slices.ContainsFunc(s.texts, func(text Text) bool { return text.File == file }):
		case len(s.texts) >= mostTexts:
			s.Unknown(s.Name, "runs a program with more files than the gate reads")
			return
		default:
			s.texts = append(s.texts, Files(s.Cmd, file)...)
		}
	}
}

// loaded returns the files that a require or an include may mean. Those that only start a framework or its packages are left out.
func (s *survey) loaded(from Text, sign coarse.Sign) (files []string) {
	name := strings.Trim(strings.ReplaceAll(strings.Join(sign.Args[:min(1, len(sign.Args))], ""), coarse.Hole, ""), "/")
	if name == "" || s.Place != "" || strings.Contains(name, "vendor/autoload") || hasWord("boot environment", filepath.Base(name)) {
		return nil
	}
	if filepath.Ext(name) == "" && from.Dialect == coarse.Ruby {
		name += ".rb"
	}
	for _, path := range [...]string{name, "/" + name, "lib/" + name, filepath.Join(filepath.Dir(from.File), name)} {
		if file := s.Resolve(path); file != "" && (s.Space.Stat(file) == workspace.File || s.Touched(file)) {
			files = append(files, file)
		}
	}
	return files
}

// named returns the project's files in a file's language by the name that code would use for them: a file's own, or its package's.
func (s *survey) named(like string) map[string][]string {
	if s.index != nil {
		return s.index
	}
	s.index = map[string][]string{}
	files, complete := SourcesIn(s.Cmd, s.Space.Project, familyOf(like))
	if !complete {
		s.Unknown(s.Name, "runs code of a project with more files than the gate looks through")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
		if filepath.Ext(file) == ".go" || name == "mod" {
			name = filepath.Base(filepath.Dir(file))
		} else if name == "lib" { // a crate
			name = filepath.Base(filepath.Dir(filepath.Dir(file)))
		}
		if filepath.Ext(file) != ".rake" && !hasWord("application main", name) {
			s.index[coarse.Key(name)] = append(s.index[coarse.Key(name)], file)
		}
	}
	return s.index
}

func hasWord(list, word string) bool { return wordlist.Has(list, word, ' ') }
