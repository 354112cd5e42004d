package shell

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// builtin runs the commands that change the shell itself. ok is false for any other.
func (w *walker) builtin(argv []string, s state) (result flow, ok bool) {
	same, args := []state{s}, argv[1:]
	result = either(same)
	w.checkOptions(argv[0], args)
	switch argv[0] {
	case "cd", "pushd", "popd":
		result = w.changeDir(argv[0], args, s)
	case "source", ".":
		w.within(argv, s, func() { result = w.sourceFile(args, s) })
		return result, true
	case "eval":
		w.within(argv, s, func() {
			if code, known := w.at(s).Code("eval", strings.Join(args, " ")); known {
				result = w.source(code, same)
			}
		})
		return result, true
	case "exit":
		if result = (flow{}); len(w.traps) > 0 { // only a handler can still see this state
			w.exited = w.bounded(union(w.exited, same))
		}
	case "return":
		w.returned, result = union(w.returned, same), flow{}
	case "break", "continue":
		if w.looped, result = union(w.looped, same), (flow{}); argv[0] == "break" || len(args) > 0 {
			w.broken = w.bounded(union(w.broken, same))
		}
	case "true", ":":
		result = flow{ok: same}
	case "test", "[":
		holds, known := compare(args[:max(len(args)-strings.Count(argv[0], "["), 0)])
		result = decided(s, holds, known)
	case "set":
		result = flow{ok: []state{w.setOptions(args, s)}}
	case "shopt", "setopt", "unsetopt":
		result = w.setNamedOptions(argv[0], args, s)
	case "shift":
		result = either([]state{w.shift(args, s)})
	case "unset":
		result = flow{ok: []state{w.unset(args, s)}}
	case "read", "mapfile", "readarray", "getopts":
		result = either([]state{w.read(argv[0], args, s)})
	case "printf":
		if len(args) < 2 || !strings.HasPrefix(args[0], "-v") {
			return result, false
		}
		name := cmp.Or(args[0][len("-v"):], args[1])
		result = either([]state{w.define(binding{name: name, value: w.Derived("$"+name, args...)}, s)})
	case "wait":
		if !hasFlag(args, "p") {
			return result, false
		}
		result = either([]state{w.read(argv[0], args, s)})
	case "trap":
		result = flow{ok: []state{w.trap(args, s)}}
	case "alias":
		result = either([]state{w.alias(args, s)})
	case "export", "local", "declare", "typeset", "readonly": // behind "command" or in quotes
		d := &declaration{variant: argv[0]}
		result = w.declared(d, w.declareWords(d, args, s))
	default:
		return result, false
	}
	w.checkSubscripts(args...)
	w.record(argv, nil)
	return result, true
}

// alias judges each body where it is defined. Using one is unknown if that depends on the shell's state, or changes it.
func (w *walker) alias(args []string, s state) state {
	for _, arg := range args {
		name, body, defines := strings.Cut(arg, "=")
		if !defines {
			continue
		}
		var after []state
		w.subshell(func() flow {
			after = w.source(body+" "+w.Derived("$@"), []state{s}).all()
			return either(after)
		})
		if strings.ContainsAny(body, "$;&|#\n") || !slices.Equal(after, []state{s}) {
			s = s.bind(binding{name: functionPrefix + name})
		}
	}
	return s
}

// within records a builtin as the parent of whatever run finds.
func (w *walker) within(argv []string, s state, run func()) {
	scope := w.Scope
	w.Command = w.cmd(s).record(argv, nil)
	run()
	w.Scope = scope
}

// changeDir follows cd, and where the folder may be missing, its failure too.
func (w *walker) changeDir(name string, args []string, s state) flow {
	if name != "cd" && len(args) > 0 && args[0] != "--" && strings.IndexAny(args[0], "+-") == 0 { // it reorders the stack
		s.dir = w.Derived("$(" + name + ")")
		return either([]state{s.setList("DIRSTACK", []string{s.dir})})
	}
	mayFail, physical := s.has(noGlob), false
	for ; len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-'; args = args[1:] {
		mayFail = mayFail || strings.Trim(args[0], "-LP") != ""
		if i := strings.LastIndexAny(args[0], "LP"); i >= 0 {
			physical = args[0][i] == 'P'
		}
	}
	var stack []string
	if b := s.vars.find("DIRSTACK"); b != nil {
		stack = b.list
	}
	next, target := s.set("OLDPWD", s.dir).without("PWD"), w.lookup("HOME", s)
	switch {
	case name == "popd" && len(stack) > 0:
		next, target = next.setList("DIRSTACK", stack[1:]), stack[0]
	case name == "popd" && s.vars != nil && s.vars.shell > 1: // unlike the agent's own shell, a script starts with no stack
		return flow{failed: []state{s}}
	case name != "cd" && len(args) == 0, len(args) > 1: // of two words, Bash makes an error and zsh a substitution
		target = w.Derived("$(" + name + ")")
	case len(args) > 0 && args[0] == "-":
		target = w.lookup("OLDPWD", s)
	case len(args) > 0:
		target = args[0]
	}
	if name == "pushd" {
		next = next.setList("DIRSTACK", append([]string{s.dir}, stack...))
	}
	scope := w.at(s)
	if next.dir = scope.Abs(target); trace.Known(next.dir) {
		if physical {
			next.dir = cmp.Or(scope.Resolve(target), next.dir)
		}
		next.dir = filepath.Clean(next.dir)
	}
	if s.vars.find("CDPATH") != nil && !filepath.IsAbs(target) {
		next.dir = w.Derived("$PWD")
	}
	switch h, _ := w.Sole(target); {
	case h.MayBeEmpty: // cd "" succeeds, and stays
		return flow{ok: []state{next, s}}
	case !mayFail && (h.Root != "" || scope.SurelyFolder(next.dir)):
		return flow{ok: []state{next}}
	}
	return flow{ok: []state{next}, failed: []state{s}}
}

func (w *walker) sourceFile(args []string, s state) flow {
	same := []state{s}
	if len(args) == 0 {
		return either(same)
	}
	scope, file := w.at(s), w.cmd(s).ScriptPath(args[0])
	if path := scope.Resolve(file); path != "" && w.Place == "" && w.setsUpTools(path) && !w.Touched(path) && w.Origin(path) == "" {
		scope.Routine(effect.Run, effect.ActRun, path)
		return either(same)
	}
	path, text, ok := scope.Source(file)
	if ok {
		text, ok = scope.Code("source", text)
	}
	if !ok {
		return either(same)
	}
	secret := workspace.SecretName(path) || w.Space.CredentialStore(path)
	if secret {
		if contents := scope.Read(path); s.has(xtrace) {
			w.Print(contents)
		}
		w.Scope, ok = w.Scope.Inside(path, "") // its values are for no model to see
	} else {
		w.Scope, ok = w.Scope.Inside(path, text)
	}
	if !ok {
		return either(same)
	}
	if len(args) > 1 {
		same = []state{s.setList("@", args[1:])}
	}
	returned := w.returned
	w.returned = nil
	after := union(w.source(text, []state{same[0].set("BASH_SOURCE", path)}).all(), w.returned)
	w.returned = returned
	after = slices.Clone(after)
	for i := range after {
		if len(args) > 1 {
			after[i] = after[i].restore("@", s)
		}
		if after[i] = after[i].set("BASH_SOURCE", w.lookup("BASH_SOURCE", s)); secret {
			after[i] = w.loadEnv(path, after[i], false)
		}
	}
	return either(after)
}

// setsUpTools reports whether path is the person's own start-up file or a tool's activation script.
func (w *walker) setsUpTools(path string) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, "activate") && filepath.Base(filepath.Dir(path)) == "bin" {
		// Among the project's own scripts, the name proves nothing.
		return !w.Space.InProject(path) || w.Space.Stat(path) != workspace.File || w.Space.Rebuildable(path, false) ||
			w.Space.Stat(filepath.Join(path, "../../pyvenv.cfg")) == workspace.File || w.Space.Stat(filepath.Join(path, "../../conda-meta")) == workspace.Dir
	}
	return !w.Space.InProject(path) && !w.Space.InTemp(path) &&
		(w.Space.Guard(path) == workspace.Startup || slices.Contains([]string{"nvm.sh", "env", "conda.sh", "asdf.sh", "sdkman-init.sh", "os-release"}, name))
}

func (w *walker) shift(args []string, s state) state {
	n, positional := 1, w.positional(s)
	if len(args) > 0 {
		var err error
		if n, err = strconv.Atoi(args[0]); err != nil || n < 0 {
			return s.setList("@", []string{w.Derived("$@", positional...)})
		}
	}
	if n > len(positional) || len(positional) == 1 && !trace.Known(positional[0]) {
		return s
	}
	return s.setList("@", positional[n:])
}

func (w *walker) unset(args []string, s state) state {
	for _, name := range args {
		if array, _, indexed := strings.Cut(name, "["); indexed {
			s = w.merge([]state{s, s.setList(array, nil)})
			continue
		}
		if s.vars.find(name) == nil || slices.Contains(args, "-f") {
			s = w.put(binding{name: functionPrefix + name, unset: true}, s)
		}
		if !slices.Contains(args, "-f") {
			w.checkUnhidden(name, w.calls-1, s)
			s = w.put(binding{name: name, unset: true, exported: true}, s)
		}
	}
	return s
}

// read gives variables unknown parts of the input. A listing of files stays one.
func (w *walker) read(name string, args []string, s state) state {
	if i := slices.Index(args, "-C"); i >= 0 && i+1 < len(args) {
		w.cmd(s).Helper(args[i+1] + " " + w.Derived("$"+name, w.Stdin))
	}
	value := strings.TrimSpace(w.Stdin)
	if h, ok := w.Sole(value); !ok || h.Root == "" && !h.Number || name == "getopts" {
		value = ""
	}
	value = w.mayBeEmpty(value, false)
	for _, arg := range append(args[:len(args):len(args)], "REPLY", "MAPFILE", "OPTARG") {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "a") // as in -aNAME
		}
		switch {
		case !syntax.ValidName(arg):
		case value != "":
			s = w.set(arg, value, s)
		default:
			s = w.set(arg, w.Derived("$"+arg, w.Stdin), s)
		}
	}
	return s
}
