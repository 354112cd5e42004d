package recipe

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// Just is one run of just.
type Just struct {
	File string
	// Dir is where recipes run, and Invoked where just was started.
	Dir, Invoked string
	// Args are the NAME=value overrides, then the recipes with their arguments.
	Args []string
}

// Run passes the recipes' commands to the host.
func (call Just) Run(host Host) error {
	e := newEvaluation(host)
	return e.everyOutcome(func() bool { return call.read(e) })
}

type justfile struct {
	*evaluation
	Just
	// assignments and settings hold expressions, values what has been worked out.
	assignments, settings, values map[string]string
	aliases, modules              map[string]string
	exported                      []string
	recipes                       []*justRecipe
}

type justRecipe struct {
	name, file, attributes string
	// parameters and dependencies are the tokens before and after the colon.
	parameters, dependencies []string
	body                     []string
}

func (call Just) read(e *evaluation) bool {
	j := &justfile{
		evaluation: e, Just: call, assignments: map[string]string{}, settings: map[string]string{},
		values: map[string]string{}, aliases: map[string]string{}, modules: map[string]string{},
	}
	j.parse(call.File, false)
	args := call.Args
	for ; len(args) > 0 && strings.Contains(args[0], "="); args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		j.values[name] = value
	}
	j.Dir = Join(j.Dir, j.evaluate(j.settings["working-directory"], nil))
	for _, name := range slices.Sorted(maps.Keys(j.assignments)) { // their backticks run whether used or not
		j.value(name)
	}
	if len(args) == 0 && len(j.recipes) > 0 {
		i := slices.IndexFunc(j.recipes, func(r *justRecipe) bool { return strings.Contains(r.attributes, "[default]") })
		if i < 0 {
			i = slices.IndexFunc(j.recipes, func(r *justRecipe) bool { return r.file == call.File })
		}
		args = []string{j.recipes[max(i, 0)].name}
	}
	found := false
	for len(args) > 0 {
		var ok bool
		if args, ok = j.call(args[0], args[1:]); !ok {
			break
		}
		found = true
	}
	if !found && j.enabled("fallback") {
		j.fail("it falls back to another justfile")
	}
	return found
}

func (j *justfile) enabled(setting string) bool {
	value, ok := j.settings[setting]
	return ok && value != "false"
}

func (j *justfile) parse(file string, optional bool) {
	text, err := j.Read(file)
	if err != nil && (!optional || !absent(err)) {
		j.fail("the gate cannot read %s", file)
	}
	if !j.enter() {
		return
	}
	defer j.leave()
	var current *justRecipe
	attributes := ""
	for text = Plain(text); text != "" && j.err == nil; {
		line, rest, _ := strings.Cut(text, "\n")
		if current != nil && (line == "" || line[0] == ' ' || line[0] == '\t') {
			current.body, text = append(current.body, line), rest
			continue
		}
		var tokens []string
		switch tokens, text = justTokens(text); {
		case len(tokens) == 0:
		case !balanced(tokens):
			j.fail("it has a bracket or a string that is not closed")
		case tokens[0] == "[":
			attributes += strings.Join(tokens, "")
		default:
			if current = j.item(file, tokens); current != nil {
				current.attributes = attributes
			}
			attributes = ""
		}
	}
}

// item reads one top-level statement, and returns it if it is a recipe.
func (j *justfile) item(file string, tokens []string) *justRecipe {
	dir, last := filepath.Dir(file), tokens[len(tokens)-1]
	assign, colon := slices.Index(tokens, ":="), slices.Index(tokens, ":")
	switch {
	case tokens[0] == "set" && colon < 0 && len(tokens) > 1:
		j.settings[tokens[1]] = strings.Join(tokens[min(3, len(tokens)):], " ")
	case tokens[0] == "alias" && assign == 2:
		j.aliases[tokens[1]] = strings.Join(tokens[3:], "")
	case assign > 0:
		if j.assignments[tokens[assign-1]] = strings.Join(tokens[assign+1:], " "); assign > 1 {
			j.exported = append(j.exported, tokens[assign-1])
		}
	case colon > 0:
		if tokens[0] == "@" && colon > 1 {
			tokens, colon = tokens[1:], colon-1
		}
		r := &justRecipe{name: tokens[0], file: file, parameters: tokens[1:colon], dependencies: tokens[colon+1:]}
		j.recipes = append(j.recipes, r)
		return r
	case tokens[0] == "import":
		j.parse(Join(dir, j.evaluate(last, nil)), slices.Contains(tokens, "?"))
	case tokens[0] == "mod" && isQuoted(last):
		j.modules[tokens[len(tokens)-2]] = Join(dir, j.evaluate(last, nil))
	case tokens[0] == "mod":
		j.modules[last] = Join(dir, last)
	case tokens[0] != "unexport":
		j.fail("the gate cannot read its line %q", strings.Join(tokens, " "))
	}
	return nil
}

// call runs a recipe with as many of the arguments as it takes, and returns the others.
func (j *justfile) call(name string, args []string) (rest []string, found bool) {
	if !trace.Known(name) || strings.Contains(name, "/") {
		j.fail("the gate cannot tell which recipe %s is", name)
	}
	if !j.enter() {
		return nil, false
	}
	defer j.leave()
	parts := strings.Split(cmp.Or(j.aliases[name], name), "::")
	if base, ok := j.modules[parts[0]]; ok {
		for _, file := range [...]string{base + ".just", base + "/mod.just", base + "/justfile", base + "/Justfile", base + "/.justfile", base} {
			if _, err := j.Read(file); err == nil {
				return nil, Just{File: file, Dir: filepath.Dir(file), Invoked: j.Invoked, Args: append(parts[1:], args...)}.read(j.evaluation)
			}
		}
		j.fail("the gate cannot read its module %s", parts[0])
	}
	for _, r := range j.recipes { // a name may have a recipe for each system
		if r.name == parts[0] && !strings.Contains(r.attributes, "[windows]") {
			rest, found = j.runRecipe(r, args), true
		}
	}
	return rest, found
}

func (j *justfile) runRecipe(r *justRecipe, args []string) (rest []string) {
	step := Step{File: r.file, Name: r.name, Dir: j.Dir}
	for _, name := range slices.Sorted(maps.Keys(j.assignments)) {
		if j.enabled("export") || slices.Contains(j.exported, name) {
			step.Env = append(step.Env, j.bounded(name+"="+j.value(name)))
		}
	}
	locals, rest := j.bind(r, args, &step)
	j.runDependencies(r, locals)
	if name := j.evaluate(cmp.Or(j.settings["dotenv-path"], j.settings["dotenv-filename"]), nil); name != "" || j.enabled("dotenv-load") || j.enabled("dotenv-required") {
		step.EnvFiles = []string{Join(j.Dir, cmp.Or(name, ".env"))}
	}
	if strings.Contains(r.attributes, "no-cd") {
		step.Dir = j.Invoked
	}
	if dir, ok := j.attribute(r, "working-directory"); ok && len(dir) > 0 {
		step.Dir = Join(j.Dir, dir[0])
	}
	body := j.fill(strings.ReplaceAll(dedent(r.body), "{{{{", "{\x00{"), func(expression string) string { return j.evaluate(expression, locals) })
	body = strings.ReplaceAll(body, "{\x00{", "{{")
	if interpreter, ok := j.attribute(r, "script"); ok {
		body = "#!" + cmp.Or(strings.Join(interpreter, " "), strings.Join(j.list(j.settings["script-interpreter"]), " "), "sh") + "\n" + body
	}
	if strings.HasPrefix(body, "#!") {
		step.Script = body
		j.run(step)
		return rest
	}
	for _, line := range logicalLines(body) {
		step.Script = strings.TrimLeft(line, "@- \t")
		if shell := j.list(j.settings["shell"]); len(shell) > 0 && step.Script != "" {
			step.Script = Quoted(slices.Concat(shell, []string{step.Script, r.name}, step.Args))
		}
		j.run(step)
	}
	return rest
}

// bind gives a recipe's parameters their values, and returns the arguments that are left.
func (j *justfile) bind(r *justRecipe, args []string, step *Step) (locals map[string]string, rest []string) {
	locals = map[string]string{}
	for p := (&justParser{justfile: j, tokens: r.parameters, locals: locals}); len(p.tokens) > 0; {
		variadic := p.accept("+") || p.accept("*")
		exported := p.accept("$") || j.enabled("export")
		name, given := p.next(), []string(nil)
		if p.accept("=") {
			given = []string{p.operand()}
		}
		if n := min(1, len(args)); variadic && n > 0 {
			given, args = args, nil
		} else if n > 0 {
			given, args = args[:n], args[n:]
		}
		locals[name], step.Args = j.join(given, " "), append(step.Args, given...)
		if exported {
			step.Env = append(step.Env, name+"="+locals[name])
		}
	}
	return locals, args
}

func (j *justfile) runDependencies(r *justRecipe, locals map[string]string) {
	for p := (&justParser{justfile: j, tokens: r.dependencies, locals: locals}); len(p.tokens) > 0; {
		p.accept("&&")
		called := p.accept("(")
		name, args := p.next(), []string(nil)
		for p.accept("::") {
			name += "::" + p.next()
		}
		for called && len(p.tokens) > 0 && !p.accept(")") {
			args = append(args, j.bounded(p.expression()))
		}
		j.call(name, args)
	}
}

// attribute returns the arguments of one of a recipe's attributes.
func (j *justfile) attribute(r *justRecipe, name string) (args []string, ok bool) {
	tokens, _ := justTokens(r.attributes)
	i := slices.Index(tokens, name)
	if i < 0 {
		return nil, false
	}
	for _, token := range tokens[i+1:] {
		if isQuoted(token) {
			args = append(args, j.evaluate(token, nil))
		} else if token == ")" || token == "]" {
			break
		}
	}
	return args, true
}

// list returns the strings of a setting such as ["bash", "-c"].
func (j *justfile) list(setting string) []string {
	tokens, _ := justTokens(setting)
	var values []string
	for _, token := range tokens {
		if isQuoted(token) {
			values = append(values, j.evaluate(token, nil))
		}
	}
	return values
}

func dedent(lines []string) string {
	var out strings.Builder
	indent := ""
	for _, line := range lines {
		if out.Len() == 0 {
			indent = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		}
		if out.Len() > 0 || line != indent {
			out.WriteString(strings.TrimPrefix(line, indent) + "\n")
		}
	}
	return out.String()
}
