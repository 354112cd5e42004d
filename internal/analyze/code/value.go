package code

import "slices"

// value approximates what an expression may be at run time.
type value struct {
	kind valueKind
	// text is the string or path; for a handle, the place it is connected to.
	text Text
	// name is the dotted name of an API, or the library that made a handle.
	name string
	flow []Source

	// items holds a list's elements or the choices of a oneOf. Only the first
	// fixed elements of a list are sure of their position, and all are if it is not loose.
	items []*value
	fixed int
	loose bool
	// depth is how many branches were open when a list or file was made.
	depth int

	// fields holds the members of an object, class or module.
	fields *scope
	fn     *closure
	// ops are the positions of the operations that an open file or request adds its data to.
	ops []int
}

type valueKind uint8

const (
	isUnknown valueKind = iota
	isNothing           // null, or not set yet
	isText
	isNumber
	isPath     // a pathlib path or its like
	isFile     // an open file; text is its path
	isContents // what was read from the file at text
	isList
	isObject
	isClass // a class, which also stands for all of its instances
	isModule
	isFunction
	isAPI
	isHandle // whatever a library call returned
	isOneOf
)

// Past these sizes a value becomes unknown.
const (
	maxChoices = 64
	maxText    = 256 << 10
)

func unknown(flow []Source) *value { return &value{flow: flow} }

func nothing() *value { return &value{kind: isNothing} }

func textValue(t Text) *value {
	v := &value{kind: isText, text: t}
	if t.hasStandIn() {
		v.flow = []Source{{FromCaller, t}}
	}
	return v
}

func number() *value { return &value{kind: isNumber, text: serial} }

func listOf(items ...*value) *value {
	return &value{kind: isList, items: items, fixed: len(items), flow: flowOf(items...)}
}

// someOf returns a list of unknown length whose elements are like element.
func someOf(element *value) *value {
	return &value{kind: isList, items: []*value{element}, loose: true, flow: element.flow}
}

func flowOf(values ...*value) (flow []Source) {
	for _, v := range values {
		flow = mergeFlows(flow, v.flow)
	}
	return flow
}

// carrying returns v with more sources.
func (v *value) carrying(flow []Source) *value {
	merged := mergeFlows(v.flow, flow)
	if len(merged) == len(v.flow) {
		return v
	}
	if v.kind == isOneOf {
		return v.each(func(choice *value) *value { return choice.carrying(flow) })
	}
	with := *v
	with.flow = merged
	return &with
}

// size returns about how many bytes were built for v, if its elements were there before.
func (v *value) size() (size int) {
	for _, choice := range v.choices() {
		size += len(choice.text) + 16*len(choice.items)
	}
	return size
}

func (v *value) choices() []*value {
	if v.kind == isOneOf {
		return v.items
	}
	return []*value{v}
}

// each applies f to every choice and returns the union of the results.
func (v *value) each(f func(*value) *value) *value {
	if v.kind != isOneOf {
		return f(v)
	}
	result := nothing()
	for _, choice := range v.items {
		result = union(result, f(choice))
	}
	return result
}

// union returns a value that may be either. It returns a itself if b adds nothing.
func union(a, b *value) *value {
	if a == b || b.kind == isNothing {
		return a
	}
	if a.kind == isNothing {
		return b
	}
	choices := a.choices()
	known := len(choices)
	for _, choice := range b.choices() {
		if !slices.ContainsFunc(choices, choice.coveredBy) {
			choices = append(slices.Clip(choices), choice)
		}
	}
	if len(choices) == known {
		return a
	}
	flow := flowOf(a, b)
	if len(choices) > maxChoices {
		choices = append(choices[:maxChoices/2:maxChoices/2], unknown(flow))
	}
	return &value{kind: isOneOf, items: choices, flow: flow}
}

func (v *value) coveredBy(other *value) bool {
	if v == other {
		return true
	}
	return v.kind == other.kind && v.text == other.text && v.name == other.name && v.fields == other.fields &&
		v.fn == other.fn && v.kind != isList && slices.Equal(v.ops, other.ops) &&
		len(mergeFlows(other.flow, v.flow)) == len(other.flow)
}

// texts returns the strings that v may be. There is always at least one.
func (v *value) texts() []Text {
	switch v.kind {
	case isText, isNumber, isPath, isFile:
		return []Text{v.text}
	case isHandle:
		if v.name == childProcess {
			return []Text{serial}
		}
	case isOneOf:
		var all []Text
		for _, choice := range v.items {
			if t := choice.texts()[0]; !slices.Contains(all, t) {
				all = append(all, t)
			}
		}
		return all
	}
	return []Text{Unknown}
}

// only returns the one string that v is, or Unknown.
func (v *value) only() Text {
	if texts := v.texts(); len(texts) == 1 {
		return texts[0]
	}
	return Unknown
}

// mapText applies f to each string that v may be.
func (v *value) mapText(kind valueKind, f func(Text) Text) *value {
	return combine(kind, v, textValue(""), func(t, _ Text) Text { return f(t) })
}

// combine applies f to each pair of strings that a and b may be.
func combine(kind valueKind, a, b *value, f func(a, b Text) Text) *value {
	flow, result := flowOf(a, b), nothing()
	lefts, rights := a.texts(), b.texts()
	if len(lefts)*len(rights) > maxChoices {
		return unknown(flow)
	}
	for _, left := range lefts {
		for _, right := range rights {
			t := f(left, right)
			if len(t)*len(lefts)*len(rights) > maxText {
				t = Unknown
			}
			result = union(result, &value{kind: kind, text: t, flow: flow})
		}
	}
	return result
}

func concat(a, b *value) *value {
	return combine(isText, a, b, func(a, b Text) Text {
		if b == Unknown && a != "" && a[len(a)-1:] == Unknown {
			return a
		}
		return a + b
	})
}

// is reports whether some choice of v has the kind.
func (v *value) is(kind valueKind) bool {
	return slices.ContainsFunc(v.choices(), func(choice *value) bool { return choice.kind == kind })
}

// or returns v, or a text if v is absent.
func (v *value) or(otherwise Text) *value {
	if v.kind == isNothing {
		return textValue(otherwise)
	}
	return v
}

func (v *value) isTrue() bool { return v.kind == isNumber && v.text == "1" }

// element returns what a loop over v, or an unknown key of it, may give.
func (v *value) element() *value {
	return v.each(func(v *value) *value {
		result := nothing()
		switch {
		case v.kind == isList:
			for _, item := range v.items {
				result = union(result, item)
			}
		case v.kind == isObject:
			for _, name := range v.fields.names {
				result = union(result, v.fields.vars[name].value)
			}
		case v.kind == isHandle, v.kind == isFile && v.text == tempPath:
			return v
		}
		if result.kind == isNothing && (v.kind != isList || len(v.items) > 0) {
			return unknown(v.flow)
		}
		return result
	})
}

// at returns the element at a position.
func (v *value) at(i int) *value {
	return v.each(func(v *value) *value {
		switch {
		case v.kind == isList && i >= 0 && i < v.fixed:
			return v.items[i]
		case v.kind == isList && !v.loose:
			return unknown(nil)
		}
		return v.element()
	})
}

// from returns the elements from a position on.
func (v *value) from(i int) *value {
	if v.kind == isList && !v.loose {
		return listOf(slices.Clone(v.items[min(i, len(v.items)):])...)
	}
	return someOf(v.element())
}

// push adds an element to a list, in a sure position or not.
func (v *value) push(item *value, sure bool) {
	v.flow = mergeFlows(v.flow, item.flow)
	if v.loose = v.loose || !sure; v.loose && len(v.items) > v.fixed {
		v.items[v.fixed] = union(v.items[v.fixed], item)
		return
	}
	v.items = append(v.items, item)
	if !v.loose {
		v.fixed++
	}
}

// extend adds the elements of another value to a list.
func (v *value) extend(other *value, sure bool) {
	if other.kind != isList || len(v.items)+len(other.items) > 16*maxChoices {
		v.push(other.element(), false)
		return
	}
	for i, item := range slices.Clone(other.items) {
		v.push(item, sure && i < other.fixed)
	}
}

// field returns a member that the script itself set, or nil.
func (v *value) field(name string) *value {
	if v.fields != nil {
		if found := v.fields.vars[name]; found != nil {
			return found.value
		}
	}
	return nil
}
