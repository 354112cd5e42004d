package script

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/coarse"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
)

// Standing says how much of what code shows has to be accounted for.
type Standing uint8

// The standings.
const (
	// Fresh code is given inline, or is not the project's. Whatever it does must be spelled out.
	Fresh Standing = iota
	// Console is Fresh, for a caller that weighs the use of the database itself.
	Console
	// Custom is a task or program of the project's. It may read and write files that it works out for itself.
	Custom
	// Standard is a usual build or test step. Only the harm that it spells out counts.
	Standard
)

// Text is source code, and the file that it is from, if any.
type Text struct {
	File, Code string
	Dialect    coarse.Dialect
	// script is set for what an interpreter is given, which has to parse.
	script bool
}

// survey is the coarse reading of one program: its texts, and the project's files that they name.
type survey struct {
	*shell.Cmd
	standing Standing
	texts    []Text
	// all gathers what the texts show, but for their signs.
	all coarse.Source
	// data carries the taint of what the program reads.
	data  string
	index map[string][]string
	// seeds is set for a program that may add to its database, and requests if any text can reach the network.
	seeds, requests bool
}

// Survey records what the texts, and the project's files that they name, show that they can reach.
func Survey(c *shell.Cmd, standing Standing, texts []Text, args ...string) {
	newSurvey(c, standing, texts).run(args)
}

// Seeder is Survey for a program of the project's that fills a database, which the caller has found to be local.
func Seeder(c *shell.Cmd, texts []Text, args ...string) {
	s := newSurvey(c, Custom, texts)
	s.seeds = true
	s.run(args)
}

// onlyAdds reports whether a text names nothing that changes records, no other database, and no file that may hold statements.
func onlyAdds(code string, source coarse.Source) bool {
	const beyond = "delete drop truncate update upsert replace remove destroy flush reset clear purge wipe alter migrat embed include_ production prod_ prod- -prod staging :// host= server= tcp("
	code = strings.NewReplacer("updated", "", "ondelete", "").Replace(strings.ToLower(code))
	return !slices.ContainsFunc(strings.Fields(beyond), func(word string) bool { return strings.Contains(code, word) }) &&
		!slices.ContainsFunc(source.Signs, func(sign coarse.Sign) bool {
			return sign.Kind == coarse.Reads || sign.Kind == coarse.Opens || sign.Kind == coarse.Variable && !hasWord("DATABASE_URL DB_URL", strings.Join(sign.Args, ""))
		})
}

func (s *survey) run(args []string) {
	c, standing, sources := s.Cmd, s.standing, []coarse.Source(nil)
	s.all.Addresses = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !strings.Contains(arg, "://") })
	for i := 0; i < len(s.texts); i++ {
		if s.texts[i].Code = strings.TrimPrefix(s.texts[i].Code, "\ufeff"); !s.Spend(8 * len(s.texts[i].Code)) {
			return
		}
		source := coarse.Scan(s.texts[i].Dialect, s.texts[i].Code)
		sources, s.all.Listens = append(sources, source), s.all.Listens || source.Listens
		s.seeds = s.seeds && onlyAdds(s.texts[i].Code, source)
		s.requests = s.requests || slices.ContainsFunc(source.Signs, func(sign coarse.Sign) bool { return sign.Kind == coarse.Requests })
		s.all.HasScratch = s.all.HasScratch || source.HasScratch
		s.all.Addresses, s.all.Outside = append(s.all.Addresses, source.Addresses...), append(s.all.Outside, source.Outside...)
		if standing != Standard {
			s.follow(s.texts[i], source)
		}
	}
	if s.weighAll(sources); standing < Custom {
		c.Outputs(s.Derived("$("+filepath.Base(s.Name)+" …)", s.data))
	}
}

func newSurvey(c *shell.Cmd, standing Standing, texts []Text) *survey {
	cmd := *c
	cmd.Conditional = true // its signs come without their branches
	return &survey{Cmd: &cmd, standing: standing, texts: texts, data: c.Stdin}
}

func (s *survey) weighAll(sources []coarse.Source) {
	first := len(s.Effects)
	for i, text := range s.texts {
		s.weigh(text, sources[i])
	}
	if s.standing == Standard {
		kept := slices.DeleteFunc(s.Effects[first:], func(e effect.Effect) bool { return e.Risk == effect.Unknown && e.Floor == "" })
		s.Effects = s.Effects[:first+len(kept)]
	}
}

// weigh records one text's signs. The judge gets the text if there are any, or if a program of the project's starts there.
func (s *survey) weigh(text Text, source coarse.Source) {
	name, outer := "inline code", s.Cmd
	if text.File != "" {
		name = s.Space.Show(text.File)
	}
	if text.script && source.Broken {
		s.Unknown(name, "runs "+name+", which does not parse")
	}
	if s.standing != Custom && !trace.Known(text.Code) && s.pastesCode(text) {
		s.Unknown(name, "runs "+name+", which has text pasted into its code that is only known when it runs")
	}
	isEntry := s.standing == Custom && text.File == s.texts[0].File
	if text.File != "" && (len(source.Signs) > 0 || isEntry) {
		inner, ok := s.Inside(text.File, text.Code)
		if !ok {
			return
		}
		if s.Cmd = inner; s.standing == Custom {
			s.Unproven(text.File)
		}
	}
	// What is read comes first, so that what is sent or written carries it.
	signs := slices.Clone(source.Signs)
	slices.SortStableFunc(signs, func(a, b coarse.Sign) int { return cmp.Compare(rank(a.Kind), rank(b.Kind)) })
	doubted := false
	for _, sign := range signs {
		if doubt := s.record(text, sign); doubt != "" && !doubted {
			s.Unknown(name, "runs "+name+", which "+doubt+" ("+sign.Name+")")
			doubted = true
		}
	}
	if module := s.foreignModule(source); module != "" && !doubted {
		s.Unknown(name, "runs "+name+", which uses "+module+", whose effects the gate does not know")
	}
	s.Cmd = outer
}

// take notes that the program gets hold of a text.
func (s *survey) take(text string) { s.data = s.Derived("…", s.data, text) }

func rank(kind coarse.Kind) int {
	if kind == coarse.Reads || kind == coarse.Variable {
		return 0
	}
	return 1
}

// pastesCode reports whether the text has unknown parts other than numbers. Even in a string, one may end it.
func (s *survey) pastesCode(text Text) bool {
	for h := range s.Holes(text.Code) {
		if !h.Number && !isSubstitution(text) {
			return true
		}
	}
	return false
}

func isSubstitution(text Text) bool {
	return text.Dialect == coarse.Perl && len(coarse.Scan(text.Dialect, text.Code).Signs) == 0 && strings.HasPrefix(text.Code, "s")
}

// record adds the effects that a sign spells out, and returns what it leaves in doubt.
func (s *survey) record(text Text, sign coarse.Sign) (doubt string) {
	switch sign.Kind {
	case coarse.Starts:
		return s.start(sign)
	case coarse.Requests:
		return s.request()
	case coarse.Service:
		return "can reach a service"
	case coarse.Database, coarse.Records, coarse.Wipes:
		serves := (s.all.Listens || s.seeds) && sign.Kind != coarse.Wipes // a server's database is weighed by where it points
		if s.standing == Console || serves || sign.Kind == coarse.Records && text.File == "" {
			return ""
		}
		return "can reach a database"
	case coarse.Variable:
		return s.variable(sign)
	case coarse.Loads:
		if text.File != "" && s.isForeignGem(text, sign) {
			return "uses the library " + sign.Args[0] + ", whose effects the gate does not know"
		}
		beside := slices.ContainsFunc(coarse.Words(sign.Rest), func(word string) bool { return hasWord("__dir__ __DIR__ __FILE__ root", word) })
		namesModule := sign.Name == "include" && text.Dialect == coarse.Ruby || text.Dialect == coarse.Perl && !strings.Contains(sign.Rest, "$")
		if sign.Known() || beside || namesModule {
			return ""
		}
		return "loads code that it picks when it runs"
	case coarse.Hides:
		return "picks what it does when it runs"
	}
	return s.useFile(text, sign)
}

func (s *survey) start(sign coarse.Sign) (doubt string) {
	words := make([]string, len(sign.Args))
	for i, arg := range sign.Args {
		words[i] = strings.ReplaceAll(arg, coarse.Hole, s.Derived("…", s.data))
	}
	switch {
	case sign.Name == "COMMAND": // CMake's words have no quotes
		s.Capture("sh", "-c", strings.NewReplacer("COMMAND ", "", "${CMAKE_COMMAND}", "cmake", "$ENV{", "${", "${CMAKE_SOURCE_DIR}", ".", "${", "build/CMAKE_{").Replace(sign.Rest))
	case len(words) == 0 || trace.KnownPrefix(words[0]) == "":
	case strings.Contains(words[0], " "):
		s.take(s.Capture("sh", "-c", strings.Join(words, " ")))
	default:
		s.take(s.Capture(words...))
	}
	// Other ways to start a process can be given more arguments, or another folder, later.
	if sign.Known() && hasWord("` sh system exec shell_exec passthru commandLine c.run ctx.run session.run System.cmd", sign.Name) {
		return ""
	}
	return "can start other programs"
}

// request is routine where every address in sight is this machine's.
func (s *survey) request() (doubt string) {
	remote := slices.IndexFunc(s.all.Addresses, func(address string) bool { return !trace.LocalHost(names.Host(address)) })
	if remote < 0 && len(s.all.Addresses) > 0 {
		return ""
	}
	if remote >= 0 && s.standing != Custom && s.Taint(s.data).Secret != "" {
		s.Fetch(trace.Request{URL: strings.TrimSuffix(s.all.Addresses[remote], coarse.Hole), Headers: s.data})
	}
	return "can reach the network"
}

func (s *survey) variable(sign coarse.Sign) (doubt string) {
	name := append(sign.Args, coarse.Hole)[0]
	switch {
	case s.standing == Custom && s.all.Listens && !s.requests && isServersOwn(name):
	case s.standing == Custom && redact.SecretName(name):
		return "uses the credential " + name
	case s.standing == Custom || s.standing == Standard:
	case strings.Contains(name, coarse.Hole):
		s.take(s.Secret(shell.WholeEnvironment))
	default:
		s.take(s.Env(name))
	}
	return ""
}

// isServersOwn reports whether a credential is named like one that a server checks, and not like another service's.
func isServersOwn(name string) bool {
	return !slices.ContainsFunc(trace.OwnersOf(name), func(owner string) bool { return !hasWord("app jwt session cookie csrf signing", owner) })
}

func (s *survey) useFile(text Text, sign coarse.Sign) (doubt string) {
	kind, paths := sign.Kind, sign.Args[:min(1, len(sign.Args))]
	switch kind {
	case coarse.Opens:
		kind, paths = opened(text.Dialect, sign.Args)
	case coarse.Deletes:
		if sign.Name == "delete" && !strings.Contains(text.File, ".gradle") { // elsewhere it takes a key from a table
			return ""
		}
		if paths = sign.Args; sign.Name == "REMOVE_RECURSE" {
			paths = strings.Fields(strings.ReplaceAll(sign.Rest, "${", coarse.Hole))[1:]
		}
	}
	known := kind != coarse.Moves && len(paths) > 0
	for _, path := range paths {
		if strings.ContainsAny(path, coarse.Hole+"*|") || kind == coarse.Moves {
			known = false
			continue
		}
		if rest, inHome := strings.CutPrefix(path, "~"); inHome {
			path = s.Space.Home + rest
		}
		switch {
		case strings.HasPrefix(path, "php://"):
		case strings.Contains(path, "://"):
			return s.request()
		case kind == coarse.Deletes:
			s.DeleteTree(path, &effect.Tree{})
		case kind == coarse.Reads:
			s.take(s.Read(path))
		default:
			s.Write(path, s.Derived("…", s.data))
		}
	}
	return s.doubtAbout(kind, known)
}

// doubtAbout weighs a use of files whose names are not all known.
func (s *survey) doubtAbout(kind coarse.Kind, known bool) string {
	switch {
	case known:
	case kind == coarse.Starts:
		return "can start other programs"
	case s.standing == Custom && len(s.all.Outside) > 0:
		return "can reach " + s.all.Outside[0] + ", outside the project"
	case s.standing != Custom, kind == coarse.Deletes && !s.all.HasScratch:
		return "picks its files when it runs"
	}
	return ""
}

// opened works out what an open does from its mode, which Perl puts in front of the path.
func opened(dialect coarse.Dialect, args []string) (kind coarse.Kind, paths []string) {
	if len(args) == 0 {
		return coarse.Moves, nil
	}
	path, mode := args[0], strings.Join(args[1:min(2, len(args))], "")
	if dialect == coarse.Perl {
		spec := strings.Join(args[1:], "")
		path = strings.TrimLeft(spec, "+<> ")
		mode = spec[:len(spec)-len(path)]
	}
	switch mode, _, _ = strings.Cut(mode, ":"); {
	case strings.Contains(path, "|"):
		return coarse.Starts, nil
	case strings.Trim(mode, "<rbt ") == "" && dialect.Scripting():
		return coarse.Reads, []string{path}
	}
	return coarse.Writes, []string{path}
}
