package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// binding is one assignment, in a list that runs from newest to oldest.
type binding struct {
	name  string
	value string
	// list holds an array, or under the name "@" the positional parameters.
	list []string
	// longest is the longest array that shares its memory with list.
	longest  *[]string
	unset    bool
	exported bool
	// lapsed ends a temporary value, and leaves the name as the environment has it.
	lapsed bool
	// body is set for a function, whose name starts with functionPrefix.
	body *syntax.Stmt
	// saved is set where the name is a localName.
	saved *binding
	// shell counts the shells that were started on the way to this binding.
	shell int
	next  *binding
	// length counts the bindings from here on. Every indexEvery-th one has an
	// index of a run of them, and beyond is where that run ends.
	length int
	index  map[string]*binding
	beyond *binding
}

const functionPrefix = "()"

const indexEvery = 32

// push returns the list with one more binding in front.
func (b *binding) push(added binding) *binding {
	added.next, added.length, added.index, added.beyond = b, b.len()+1, nil, nil
	if added.shell = 0; b != nil {
		added.shell = b.shell
	}
	if added.length%indexEvery == 0 {
		// Runs are as long as the length's lowest bit, so a search crosses few of them.
		added.index = map[string]*binding{}
		each := &added
		for range added.length & -added.length {
			if added.index[each.name] == nil {
				added.index[each.name] = each
			}
			each = each.next
		}
		added.beyond = each
	}
	return &added
}

// extended returns the array with more at its end. It is copied only if another path has already extended it.
func (b *binding) extended(more []string) (list []string, longest *[]string) {
	if longest = b.longest; longest == nil || b.copied() > 0 {
		longest = new(append([]string{}, b.list...))
	}
	*longest = append(*longest, more...)
	return slices.Clip(*longest), longest
}

// copied returns how many bytes extended would copy.
func (b *binding) copied() int {
	if b.longest != nil && len(*b.longest) == len(b.list) {
		return 0
	}
	return fieldBytes * (1 + len(b.list))
}

func (b *binding) len() int {
	if b == nil {
		return 0
	}
	return b.length
}

// find returns the newest binding of a name, unless a parent shell made it and did not export it.
func (b *binding) find(name string) *binding {
	if found := b.newest(name); found != nil && !found.lapsed && (found.exported || found.shell == b.shell) {
		return found
	}
	return nil
}

func (b *binding) newest(name string) *binding {
	for ; b != nil && b.index == nil; b = b.next {
		if b.name == name {
			return b
		}
	}
	for ; b != nil; b = b.beyond {
		if found := b.index[name]; found != nil {
			return found
		}
	}
	return nil
}

// inherited returns the list as a child shell starts with it.
func (b *binding) inherited() *binding {
	child := b.push(binding{})
	child.shell++
	return child
}

// changedNames lists the names that were bound since two lists parted.
func changedNames(a, b *binding) []string {
	var names []string
	for a != b {
		if a.len() < b.len() {
			a, b = b, a
		}
		names, a = append(names, a.name), a.next
	}
	slices.Sort(names)
	return slices.Compact(names)
}
