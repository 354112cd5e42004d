package code

import "strings"

// importModule returns a local module, if the caller supplies one, or else the library of that name.
func (m *machine) importModule(name string) *value {
	request := name
	if m.lang == Python {
		bare := strings.TrimLeft(name, ".")
		request = strings.ReplaceAll(bare, ".", "/")
		if dots := len(name) - len(bare); dots > 0 {
			request = "./" + strings.Repeat("../", dots-1) + request
		}
	}
	if m.lang == JavaScript && (strings.HasPrefix(name, "http:") || strings.HasPrefix(name, "https:") || strings.HasPrefix(name, "data:")) {
		m.emit(Op{Kind: Eval, API: "import", Flow: []Source{{FromNetwork, Text(name)}}})
	}
	name = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "npm:")
	m.envLoaded = m.envLoaded || name == "dotenv/config"
	script, found := m.load(request)
	if !found {
		m.noteImport(name)
	} else {
		// A local file named like a library may not be what gets imported, so it must not hide the library.
		if module := m.runModule(script, name); !m.hasEffects(name) && serviceOf(name) == nil {
			return module
		}
	}
	return m.api(name)
}

func (m *machine) load(name string) (Script, bool) {
	if m.proc.Load == nil {
		return Script{}, false
	}
	return m.proc.Load(name, m.scope.unit.path)
}

func (m *machine) runModule(script Script, name string) *value {
	module := m.modules[script.Path]
	if module == nil {
		if m.loads >= maxLoadDepth {
			m.obscure("import", "imports files more than 8 deep")
			return unknown(nil)
		}
		module = &value{kind: isModule, name: name, fields: &scope{unit: &unit{path: script.Path, imported: true}}}
		if m.modules == nil {
			m.modules = map[string]*value{}
		}
		m.modules[script.Path] = module
		outer := m.scope
		m.scope = module.fields
		m.loads++
		m.run(script.Text)
		m.loads--
		m.scope = outer
	}
	if exports := module.field("module"); exports != nil && m.lang == JavaScript {
		if exported := exports.field("exports"); exported != nil {
			return exported
		}
	}
	return module
}

// include runs another file in the current scope, as exec(open(…).read()) does.
func (m *machine) include(api string, file *value) {
	for _, target := range m.paths(file) {
		script, found := Script{}, false
		if target.Known() && m.loads < maxLoadDepth {
			script, found = m.load(string(target))
		}
		if !found {
			m.emit(Op{Kind: Eval, API: api, Flow: mergeFlows(file.flow, []Source{{FromFile, target}})})
			continue
		}
		m.budget += len(script.Text) / (1 + m.steps/baseBudget)
		m.loads++
		m.run(script.Text)
		m.loads--
	}
}
