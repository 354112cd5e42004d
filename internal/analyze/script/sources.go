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
			for _, file := range s.loaded(from, sign) {
				if files = append(files, file); from.File == "" { // inline code may print what it loads
					s.take(s.Read(file))
				}
			}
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

// GoModule returns the folder and the path of the module around the working folder, if there is one.
func GoModule(c *shell.Cmd) (root, module string) {
	file, _ := c.FindUp("go.mod")
	text, _ := c.Peek(file) // without it, no import path is the project's
	for line := range strings.Lines(text) {
		if module, ok := strings.CutPrefix(strings.TrimSpace(line), "module "); ok {
			return filepath.Dir(file), module
		}
	}
	return "", ""
}

// The Go modules and Ruby libraries that only compute, print or serve, or whose reach shows in the names of their functions.
const (
	plainModules = `golang.org/x/ google.golang.org/protobuf gopkg.in/yaml go.yaml.in/ sigs.k8s.io/yaml go.uber.org/zap go.uber.org/multierr mvdan.cc/ gorm.io/ github.com/spf13/ github.com/urfave/cli
		github.com/alecthomas/ github.com/charmbracelet/ github.com/fatih/ github.com/google/uuid github.com/google/go-cmp github.com/pkg/errors github.com/sirupsen/ github.com/rs/ github.com/samber/
		github.com/BurntSushi/ github.com/pelletier/ github.com/goccy/ github.com/mitchellh/ github.com/Masterminds/ github.com/mattn/ github.com/dustin/ github.com/yuin/ github.com/dave/ github.com/joho/
		github.com/go-chi/ github.com/gorilla/ github.com/gin-gonic/ github.com/labstack/ github.com/gofiber/ github.com/go-playground/ github.com/golang-jwt/ github.com/a-h/templ github.com/lib/pq github.com/jackc/`
	plainGems = `base64 benchmark bigdecimal bundler cgi csv date digest dotenv english erb etc fileutils find forwardable io ipaddr json logger matrix minitest net nokogiri open3 openssl optparse
		ostruct pathname pp prism pry psych rainbow rake rexml ripper rubygems securerandom set shellwords singleton stringio strscan tempfile thor time timeout tmpdir uri yaml zlib active_support rails sinatra`
)

// foreignModule returns a Go module that a text imports, and that is neither the project's nor plain.
func (s *survey) foreignModule(source coarse.Source) string {
	for _, imported := range source.Imports {
		within := func(module string) bool { return module != "" && strings.HasPrefix(imported, module) }
		if _, own := GoModule(s.Cmd); !within(own) && !slices.ContainsFunc(strings.Fields(plainModules), within) {
			return imported
		}
	}
	return ""
}

// isForeignGem reports whether a sign loads a library that is neither a file of the project's nor plain.
func (s *survey) isForeignGem(from Text, sign coarse.Sign) bool {
	if from.Dialect != coarse.Ruby || sign.Name != "require" || !sign.Known() {
		return false
	}
	gem, _, _ := strings.Cut(sign.Args[0], "/")
	return gem != "" && gem[0] != '.' && !hasWord(plainGems, strings.ToLower(gem)) && len(s.loaded(from, sign)) == 0
}
