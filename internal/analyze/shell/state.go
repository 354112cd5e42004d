package shell

import "slices"

// state is one way in which the shell may stand. The walker keeps several,
// because it cannot know which branches are taken. States are immutable.
type state struct {
	dir     string
	vars    *binding
	options options
}

func (s state) bind(b binding) state {
	if old := s.vars.find(b.name); old != nil && !b.unset {
		b.exported = b.exported || old.exported
	}
	s.vars = s.vars.push(b)
	return s
}

func (s state) set(name, value string) state {
	return s.bind(binding{name: name, value: value, exported: s.has(allExport)})
}

func (s state) setList(name string, list []string) state {
	b := binding{name: name, list: list}
	if len(list) > 0 {
		b.value = list[0]
	}
	return s.bind(b)
}

// restore gives a name back the value that it has in an earlier state.
func (s state) restore(name string, earlier state) state {
	if old := earlier.vars.find(name); old != nil {
		s.vars = s.vars.push(*old)
		return s
	}
	return s.without(name)
}

// without leaves a name as a new shell has it.
func (s state) without(name string) state {
	if s.vars.find(name) != nil {
		s.vars = s.vars.push(binding{name: name, lapsed: true})
	}
	return s
}

// flow is where the shell may stand after a command succeeds, and after it fails.
type flow struct{ ok, failed []state }

func either(states []state) flow { return flow{states, states} }

func (f flow) all() []state { return union(f.ok, f.failed) }

func (f flow) with(other flow) flow {
	return flow{union(f.ok, other.ok), union(f.failed, other.failed)}
}

func folders(states []state) (dirs []string) {
	for _, s := range states {
		dirs = append(dirs, s.dir)
	}
	return dirs
}

func union(a, b []state) []state {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, s := range b {
		if !slices.Contains(a, s) {
			a = append(a, s)
		}
	}
	return a
}

// mostStates is how many states are followed apart before they are merged.
const mostStates = 8

// bounded merges the states that share a folder once there are too many.
func (w *walker) bounded(states []state) []state {
	if len(states) <= mostStates {
		return states
	}
	var merged []state
	for i, s := range states {
		sameDir := func(other state) bool { return other.dir == s.dir }
		if slices.IndexFunc(states, sameDir) == i {
			merged = append(merged, w.merge(slices.DeleteFunc(slices.Clone(states), func(other state) bool { return !sameDir(other) })))
		}
	}
	if len(merged) > mostStates {
		return []state{w.merge(merged)}
	}
	return merged
}

// merge returns one state that covers them all: whatever differs becomes unknown.
func (w *walker) merge(states []state) state {
	first := states[0]
	merged := first
	for _, s := range states[1:] {
		if s.dir != first.dir {
			merged.dir = w.Derived("$PWD")
		}
		merged.options = (merged.options|s.options)&^errexit | merged.options&s.options&errexit
		for _, name := range changedNames(first.vars, s.vars) {
			a, b := merged.vars.find(name), s.vars.find(name)
			if w.sameValue(a, b) {
				continue
			}
			var values []string
			exported := false
			for _, side := range [...]*binding{a, b} {
				if side != nil {
					values, exported = append(append(values, side.value), side.list...), exported || side.exported
				}
			}
			unknown := w.Derived("$"+name, values...)
			merged = merged.bind(binding{name: name, value: unknown, list: []string{unknown}, exported: exported})
		}
	}
	return merged
}

func (w *walker) sameValue(a, b *binding) bool {
	if a == nil || b == nil {
		return a == b
	}
	if a.saved != nil || b.saved != nil {
		return w.sameValue(a.saved, b.saved)
	}
	if x, ok := w.Sole(a.value); ok && a.list == nil && b.list == nil {
		y, sole := w.Sole(b.value)
		if sole && x.Root != "" && x.Root == y.Root && x.Tree == y.Tree || x.Number && (y.Number || isNumber(b.value)) && x.Own == y.Own {
			return true
		}
	}
	return a.value == b.value && a.body == b.body && a.unset == b.unset && a.lapsed == b.lapsed && slices.Equal(a.list, b.list)
}
