package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// No entry lists all of a tool's options. The arguments that it leaves
// unexplained are judged by the words in their names and the files they name.

// The words in the names of options.
const (
	// switchWords start the name of an option that takes no value.
	switchWords  = "no skip show print disable"
	runningWords = "cmd command exec pager editor hook wrapper launcher program preprocessor"
	writingWords = "out output outfile outdir dest destination log logfile joblog report junit junitxml dump save write export emit cache " +
		"store graphviz metafile artifact results"
	folderWords = "dir directory folder outdir"
	fileWords   = "file filename path location to"
	formatWords = "xml json html sarif txt"
	// inputWords mark a file that is only read, patternWords a name that is not opened at all.
	inputWords   = "config rc rcfile settings template format from input include baseline manifest python toolchain"
	patternWords = "ignore exclude hide pattern filter"
	// keyWords mark a file of secrets that the tool uses, and does not show.
	keyWords = "env envfile dotenv key keyfile keystore kubeconfig netrc cert certificate cacert ssl tls secret secrets credentials token password auth var vars define"
)

// sourceExtensions are those of the files that tools are pointed at, besides the languages that the gate reads.
const sourceExtensions = ".c .h .cc .cpp .hpp .m .s .rs .java .kt .swift .dart .hs .proto .css .scss .vue .a .o .so .dylib .jar .whl .tgz .gz .gem .csproj .sln"

// settingsExtensions are those of the files that tell tools what to do.
const settingsExtensions = ".json .jsonc .json5 .yaml .yml .toml .ini .cfg .conf .config .xml .neon .properties .gradle .cmake .mk .nix .lock .mod .in " +
	".sh .sql .prisma .graphql .hcl .tf .tfvars"

// leftovers weighs the arguments of one invocation against what its entry recorded.
type leftovers struct {
	*Invocation
	entry    *Program
	recorded []effect.Effect
	// stopped is set if one of those effects is not routine.
	stopped bool
}

// spelledOption is a word that starts with a dash, and its value.
type spelledOption struct {
	name, value string
	// known is set if the entry lists the option, and loose if the value may as well be an operand after a switch.
	known, loose bool
	// onlyOutput is set if nothing but a write is looked for: the option comes
	// after "--", so is the project's own, or is part of a block on a service.
	onlyOutput bool
}

// weighsLeftovers is for an entry that has recorded the effects from position first on.
// Operands count only if it gave them to no other command.
func (in *Invocation) weighsLeftovers(p *Program, first int, withOperands bool) {
	recorded := in.Effects[first:]
	l := leftovers{in, p, recorded, slices.ContainsFunc(recorded, func(e effect.Effect) bool { return !e.Routine() })}
	if p.Repeats {
		for _, arg := range in.Args {
			l.quotes(arg)
		}
	}
	if in.Place != "" {
		return
	}
	args, own := in.Args, max(len(in.Args)-in.Unparsed, 0)
	if passesOn := own > 0 && args[own-1] == "--" && withOperands && !p.Repeats && !p.isClient(); !passesOn {
		args = args[:own]
	}
	for i := 0; i < len(args); i++ {
		if !command.IsOption(args[i]) {
			if withOperands && i < own && !p.isClient() {
				l.operand(args[i])
			}
			continue
		}
		s, takesNext := l.optionAt(args[i:])
		s.onlyOutput = i >= own || l.stopped && p.isClient()
		if takesNext {
			i++
		}
		if s.value != "" && !isDigits(s.value) {
			l.option(s)
		}
	}
}

// optionAt reads the option that args start with.
func (l leftovers) optionAt(args []string) (s spelledOption, takesNext bool) {
	var joined bool
	s.name, s.value, joined = strings.Cut(args[0], "=")
	s.known = listed(l.Valued, s.name) || listed(l.entry.Valued, s.name)
	if takesNext = !joined && len(args) > 1 && !command.IsOption(args[1]); takesNext {
		s.value, s.loose = args[1], !s.known
	}
	// A property is an option of its own: -Dname=value, -o name=value.
	if name, value, ok := strings.Cut(s.value, "="); ok && takesNext && listed("-D -P -o --define --override-ini", s.name) {
		s = spelledOption{name: name, value: value}
	}
	return s, takesNext
}

func (l leftovers) option(s spelledOption) {
	words := splitWords(strings.TrimPrefix(strings.TrimPrefix(s.name, "-D"), "-P"))
	if len(words) == 0 || listed(textOptions, s.name) || anyListed(patternWords, words) {
		return
	}
	if !s.onlyOutput && !l.entry.isClient() && s.runs(words) {
		l.Helper(s.value)
		return
	}
	if strings.Contains(s.value, "://") || namesFormat(s.value) && !l.isFile(s.value) {
		return
	}
	file := s.value[strings.LastIndexAny(s.value, ":=,")+1:] // xml:report.xml
	switch path := l.Resolve(file); {
	case file == "":
	case s.writes(words):
		l.output(file, path, words)
	case path == "" || s.onlyOutput || anyListed(keyWords, words) || l.explains(path) || l.entry.Repeats && s.loose:
	case l.holdsSecrets(path) && !l.entry.Service:
		l.Print(l.Read(file))
	case l.holdsSecrets(path):
		if !slices.Contains(l.Args, "secret") || l.Has("-o --output") { // otherwise storing it is the point
			l.outputsFrom(l.Read(file))
		}
	case s.known || l.entry.Repeats || anyListed(inputWords, words) || s.loose && isSource(path):
	case l.atStake(path):
		l.Unknown(path, "gives "+l.Program+" "+l.Space.Show(path)+" after "+s.name+", an option that the gate does not know")
	case !listed(switchWords, words[0]) && !isInput(path) && l.Space.InProject(path) && l.Space.Stat(path) == workspace.File:
		l.MayOverwrite(file)
	}
}

// runs reports whether the words of an option's name say that its value is a command. A lone word, such as "ON", is not taken for one.
func (s spelledOption) runs(words []string) bool {
	return !s.known && listed(runningWords, words[len(words)-1]) && !listed(switchWords, words[0]) &&
		(strings.ContainsAny(s.value, " /") || !trace.Known(s.value) || len(words) == 1 && !s.loose && described(s.value))
}

// writes reports whether the words of an option's name say that its value is a place to write.
func (s spelledOption) writes(words []string) bool {
	last := words[len(words)-1]
	switch {
	case anyListed(inputWords, words) || listed(switchWords, words[0]):
		return false
	case !anyListed(writingWords, words):
		return !s.loose && listed(formatWords, last)
	case namesPlace(words):
		return true
	case s.loose:
		return !isSource(s.value) && (len(words) > 1 && anyListed(formatWords+" junit destination", words) || len(words) == 1 && listed("out output outfile dest destination logfile", last))
	}
	return listed(writingWords, last) || listed(formatWords, last)
}

func namesPlace(words []string) bool {
	return anyListed(folderWords, words) || listed(fileWords, words[len(words)-1])
}

// output records a write to file, unless the value is rather a format's name or the entry has recorded it.
func (l leftovers) output(file, path string, words []string) {
	exists := l.Space.Stat(path) == workspace.File
	switch {
	case !exists && !strings.ContainsAny(file, "./") && (trace.Known(file) || !namesPlace(words)):
	case anyListed("cache store", words) && l.isUsualCache(path):
	case slices.ContainsFunc(l.recorded, func(e effect.Effect) bool {
		return e.Kind != effect.Read && (e.Target == path || e.Target == l.Show(file))
	}):
	case anyListed(folderWords, words) || !exists && filepath.Ext(file) == "", containsAny(filepath.Base(file), "cache .log"): // no work is lost
		l.Touch(file)
	default:
		l.buildsInto(file)
	}
}

func (l leftovers) isUsualCache(path string) bool {
	rel, inHome := workspace.Below(path, l.Space.Home)
	return inHome && listed(usualCaches, rel)
}

// operand records a secret that is given to a tool, whose errors quote what it cannot make sense of.
func (l leftovers) operand(arg string) {
	file, holdsArguments := strings.CutPrefix(arg, "@")
	if l.entry.Repeats && !holdsArguments || strings.Contains(arg, "=") {
		return
	}
	if !trace.Known(arg) {
		if !l.stopped && !slices.Contains(l.Path, "config") { // otherwise storing or sending it is the point
			l.quotes(arg)
		}
	} else if path := l.Abs(file); l.holdsSecrets(path) && !l.explains(l.Resolve(file)) {
		l.Print(l.Read(file))
	}
}

func (l leftovers) explains(path string) bool {
	return slices.ContainsFunc(l.recorded, func(e effect.Effect) bool { return e.Target == path })
}

func isSource(path string) bool {
	return code.LanguageOf(path) != 0 || listed(sourceExtensions, filepath.Ext(path))
}

// isInput reports whether a file is of a sort that tools read: code, settings, a Dockerfile, a list of requirements.
func isInput(path string) bool {
	name := filepath.Base(path)
	return isSource(path) || listed(settingsExtensions, filepath.Ext(name)) || name[0] == '.' || containsAny(name, "Dockerfile Makefile requirements") || strings.HasSuffix(name, "file")
}

// atStake reports whether path is a protected file, or one of the person's outside the project.
func (l leftovers) atStake(path string) bool {
	space := l.Space
	switch entry := space.Stat(path); {
	case entry == workspace.Dir || space.InTemp(path):
		return false
	case space.Guard(path) >= workspace.ToolSetup:
		return true
	case entry != workspace.File || space.InProject(path) || space.InCache(path):
		return false
	}
	return !workspace.WithinAny(path, []string{"/usr", "/opt", "/bin", "/lib", "/nix", "/Applications", "/Library", "/System"}) && filepath.Base(filepath.Dir(path)) != "bin"
}
