package handlers

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// outwardWords, in a tool's name, arguments or description, suggest that it does more than build and check.
const outwardWords = "deploy deployment publish publishing release releases upload push tunnel host cloud remote service token database migrations seed " +
	"record live chromatic percy codecov coveralls sentry"

// runsDevelopmentTool takes a program with no spec for part of the project's build, and reports whether it is:
// the project declares and has installed it, and neither its name nor its arguments point beyond the project.
func runsDevelopmentTool(c *shell.Cmd, name string) bool {
	in := &Invocation{Cmd: c, Program: name, firstEffect: len(c.Effects)}
	if c.Place != "" || in.pointsBeyond(name) || slices.ContainsFunc(c.Args, in.pointsBeyond) || !in.hasDevelopmentTool(name) {
		return false
	}
	in.passesOn(c.Args)
	runsProject(in)
	in.checksTargets(application)
	in.Operands = slices.DeleteFunc(slices.Clone(c.Args), command.IsOption)
	checksRegenerated(in)
	return true
}

// buildsWithOptions is runsDevelopmentTool for a program whose spec leaves out an option, while it does nothing but build or check.
// It is not for a runner with sources, such as pytest, to which a project adds options of its own.
func (in *Invocation) buildsWithOptions() bool {
	doesMore := func(e effect.Effect) bool { return !e.Routine() || e.Kind != effect.Run && e.Kind != effect.Read }
	switch {
	case in.described.Service || in.described.Sources != "" || in.Place != "" || len(in.Effects) == in.firstEffect || in.startedAnother():
		return false
	case in.did(doesMore) || slices.ContainsFunc(in.Args, in.pointsBeyond) || !in.hasDevelopmentTool(in.Program):
		return false
	}
	in.Effects[len(in.Effects)-1].Doubtful = true
	in.passesOn(in.Args)
	return true
}

func (in *Invocation) pointsBeyond(word string) bool {
	value := word[strings.IndexByte(word, '=')+1:]
	if file := in.Resolve(value); !trace.Known(word) || strings.Contains(word, "://") || in.holdsSecrets(file) {
		return true
	} else if !in.Space.InProject(file) && !in.Space.InTemp(file) {
		return true
	}
	_, _, changing := changeInTask(splitWords(word))
	isPath := strings.ContainsAny(word, "./") && !strings.ContainsAny(word, " =")
	return !isPath && (changing || anyListed(outwardWords+" force", splitWords(word)))
}

func (in *Invocation) hasDevelopmentTool(name string) bool {
	for _, kind := range [...]struct{ programs, manifest, tables string }{
		{"node_modules/.bin/", "package.json", "devDependencies"},
		{"vendor/bin/", "composer.json", "require-dev"},
		{".venv/bin/", "pyproject.toml", "dependency-groups project.optional-dependencies tool.poetry.group tool.uv.dev-dependencies"},
	} {
		file, _ := in.FindUp(kind.programs + name)
		if file == "" || in.Touched(in.Resolve(file)) {
			continue
		}
		m, _ := in.manifestAt(strings.TrimSuffix(file, kind.programs+name) + kind.manifest)
		for table := range strings.FieldsSeq(kind.tables) {
			for _, declared := range packagesIn(m.Get(strings.Split(table, ".")...)) {
				own, _ := in.manifestAt(m.dir() + "/node_modules/" + declared + "/package.json")
				if path.Base(declared) == name || own.Get("bin", name) != nil {
					return !anyListed(outwardWords, splitWords(own.Get("description").Text()+" "+strings.Join(own.Get("keywords").Texts(), " ")))
				}
			}
		}
	}
	return in.hasGoTool(name) || in.hasDevelopmentGem(name)
}

func (in *Invocation) hasDevelopmentGem(name string) bool {
	lock, _ := in.FindUp("Gemfile.lock")
	text, _ := in.Peek(strings.TrimSuffix(lock, ".lock")) // without it, nothing is declared
	inGroup := false
	for line := range strings.Lines(strings.ReplaceAll(text, "'", `"`)) {
		forDevelopment := containsAny(line, ":development :test")
		if strings.HasPrefix(line, "group") || strings.HasPrefix(line, "end") {
			inGroup = forDevelopment
		} else if strings.HasPrefix(strings.TrimSpace(line), `gem "`+name+`"`) {
			return inGroup || forDevelopment
		}
	}
	return false
}

func (in *Invocation) hasGoTool(name string) bool {
	module, _ := in.FindUp("go.mod")
	text, _ := in.Peek(module)                                                                                      // without it, nothing is declared
	return strings.Contains(strings.ReplaceAll(text, "\r", ""), "/"+name+"\n") && strings.Contains(text, "\ntool ") // other lines end in a version
}

// packagesIn returns the names in a table of dependencies, or in groups of them.
func packagesIn(table *recipe.Node) (names []string) {
	for _, spec := range table.Texts() {
		names = append(names, packageName(spec))
	}
	for key, value := range table.All() {
		names = append(append(names, key), packagesIn(value)...)
	}
	return names
}

// isBinstub reports whether a script does nothing but start the gem's program of its name, as Bundler and Rails write them.
func isBinstub(c *shell.Cmd, file string) bool {
	const boilerplate = `#|require "rubygems"|require "bundler/setup"|require "pathname"|ENV["BUNDLE_GEMFILE"]|Pathname.new(|bundle_binstub =|if File.|` +
		`load(bundle_binstub)|abort("Your|Replace |else|end|ARGV.unshift("--|load Gem.bin_path(`
	text, _ := c.Peek(file) // a file that cannot be read is none
	text = strings.ReplaceAll(text, "'", `"`)
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !slices.ContainsFunc(strings.Split(boilerplate, "|"), func(start string) bool { return strings.HasPrefix(line, start) }) {
			return false
		}
	}
	return strings.Contains(text, "Gem.bin_path(") && strings.Contains(text, `"`+path.Base(file)+`")`)
}
