package code

import "strings"

// library is what is known of one module. Lists of names are separated by spaces.
type library struct {
	// names are the module's spellings. "." stands for the global names.
	names string
	// functions lists those that act last, which is where hasEffects looks.
	functions []function
}

// function says what some functions of a library do.
type function struct {
	names string
	does  action
	// params names the positional parameters, for languages that also pass them by name.
	params string
}

// Names for things that no library calls so.
const (
	hiddenAPI     = "<computed>"
	loadedModules = "sys.modules"
	childProcess  = "<process>"
	unset         = "<unset>"  // a variable that nothing is known to set
	someDatabase  = "database" // whatever the script calls db
	pending       = "<request>"
	inMemory      = ":memory:"
)

func (m *machine) libraries() []library {
	if m.lang == Python {
		return pythonLibraries
	}
	return scriptLibraries
}

// findAPI returns the table entry for a dotted name, or nil.
func (m *machine) findAPI(name string) *function {
	module := "."
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		module, name = name[:dot], name[dot+1:]
	}
	if m.lang == JavaScript {
		name = strings.TrimSuffix(name, "Sync")
	}
	for _, lib := range m.libraries() {
		if !hasWord(lib.names, module) {
			continue
		}
		for i := range lib.functions {
			if hasWord(lib.functions[i].names, name) {
				return &lib.functions[i]
			}
		}
	}
	return nil
}

// acts reports whether calling the named function does more than compute.
func (m *machine) acts(name string) bool {
	fn := m.findAPI(name)
	return name == hiddenAPI || fn != nil && fn.does >= prints
}

// hasEffects reports whether a function picked from the module by a computed name could do harm.
func (m *machine) hasEffects(module string) bool {
	if module == "" || module == hiddenAPI || module == loadedModules {
		return true
	}
	for _, lib := range m.libraries() {
		if hasWord(lib.names, module) && lib.functions[len(lib.functions)-1].does > prints {
			return true
		}
	}
	return false
}

// api returns the value of a name that the script did not define.
func (m *machine) api(name string) *value {
	const longestName = 200
	switch {
	case len(name) > longestName:
		return unknown(nil)
	case hasWord("builtins __builtins__ globalThis global window", name):
		return &value{kind: isAPI}
	}
	if fn := m.findAPI(name); fn != nil && fn.does < inert {
		return m.property(name, fn.does)
	}
	return &value{kind: isAPI, name: name}
}

// apiMember returns a member of a library.
func (m *machine) apiMember(module *value, name string) *value {
	switch {
	case m.isEnvironment(module):
		return m.variable(textValue(Text(name)))
	case module.name == hiddenAPI, m.lang == JavaScript && hasWord("default promises posix", name), name == "__dict__":
		return module
	case name == "__getattribute__":
		return &value{kind: isAPI, name: hiddenAPI}
	case module.name == "", m.lang == Python && hasWord("os sys subprocess shutil builtins __builtins__", name):
		return m.api(name)
	}
	return m.api(module.name + "." + name)
}

func (m *machine) isEnvironment(v *value) bool {
	return v.kind == isAPI && len(v.flow) > 0 && v.flow[0].Kind == FromEnvironment
}

func (m *machine) property(name string, does action) *value {
	file, dir := m.scriptFile()
	args := listOf()
	switch does {
	case environment:
		return &value{kind: isAPI, name: name, flow: []Source{{Kind: FromEnvironment}}}
	case interpreter:
		if m.lang == Python {
			return textValue("python3")
		}
		return textValue("node")
	case thisFile:
		return file
	case thisFolder:
		return dir
	case separator:
		return textValue("/")
	case nullDevice:
		return textValue("/dev/null")
	case ownProcess:
		return &value{kind: isHandle, name: childProcess}
	case nodeArguments:
		args.push(textValue("node"), true)
		if m.scope.unit.path != "" {
			args.push(file, true)
		}
	case arguments:
		args.push(file, true)
	}
	for _, arg := range m.proc.Args {
		args.push(textValue(arg), true)
	}
	return args
}

// variable returns the value of an environment variable.
func (m *machine) variable(name *value) *value {
	return name.each(func(name *value) *value {
		key := name.only()
		if !key.Known() {
			return unknown([]Source{{Kind: FromEnvironment}})
		}
		if set := m.env.vars[string(key)]; set != nil {
			return set.value
		}
		flow := []Source{{FromVariable, key}}
		if m.proc.Env != nil {
			if text, set := m.proc.Env(string(key), m.envLoaded); set {
				return textValue(Literally(text)).carrying(flow)
			}
		}
		if key == "HOME" || key == "USERPROFILE" {
			return textValue(Literally(m.proc.Home))
		}
		return &value{kind: isText, text: Unknown, name: unset, flow: flow}
	})
}

// setVariable assigns to an environment variable.
func (m *machine) setVariable(name Text, v *value) {
	if set := m.env.vars[string(name)]; set != nil {
		m.update(set, v)
	} else {
		m.define(m.env, string(name), v)
	}
}

func (m *machine) callAPI(fn *value, c *call) *value {
	if fn.name == hiddenAPI {
		m.obscure("", "calls a function that it picks by a computed name")
		return fn
	}
	entry := m.findAPI(fn.name)
	if entry == nil {
		return m.callUnlisted(fn, c)
	}
	named := *c
	named.name, named.params = fn.name, entry.params
	if entry.does < prints {
		return m.compute(entry.does, &named)
	}
	return m.perform(entry.does, &named)
}

// callUnlisted calls a library function that has no entry. What a service's library returns is a handle on that service.
func (m *machine) callUnlisted(fn *value, c *call) *value {
	dot := strings.LastIndexByte(fn.name, '.')
	method := fn.name[dot+1:]
	if service := serviceOf(fn.name); service != nil {
		return m.callService(&value{kind: isHandle, name: fn.name}, service, method, c)
	}
	if library := m.foreignLibrary(fn.name); library != "" {
		return m.callForeign(library, fn.name, c)
	}
	if strings.Count(fn.name, ".") > 1 || dot < 0 { // the noun may come first: statuses.create
		m.guessOutward(fn.name[strings.IndexByte(fn.name, '.')+1:], c)
	}
	if dot < 0 || m.hasEffects(fn.name[:dot]) {
		return m.callUnknown(fn, c)
	}
	return m.callAnyMethod(unknown(fn.flow), method, c)
}
