package powershell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func (s *Session) expression(n *node) value {
	switch n.kind {
	case number:
		return value{sort: numeric, text: n.text}
	case variable:
		return s.get(n.text)
	case script:
		return value{sort: code, block: n}
	case typeName:
		return s.derived("[" + n.text + "]")
	case expandable:
		var text strings.Builder
		for _, part := range n.kids {
			text.WriteString(s.text(s.eval(part)))
		}
		return textValue(text.String())
	case array:
		return value{sort: list, items: s.evalAll(n.kids), altered: new("")}
	case table:
		result := value{sort: hash, altered: new("")}
		for pair := range slices.Chunk(s.evalAll(n.kids), 2) {
			result.keys, result.items = append(result.keys, s.text(pair[0])), append(result.items, pair[1])
		}
		return result
	case cast:
		return s.convert(n.text, s.eval(n.kids[0]))
	case unary:
		return s.negate(n.text, s.eval(n.kids[0]))
	case binary:
		left := s.eval(n.kids[0])
		if listed("and or ??", n.text) {
			return s.operate(n.text, left, s.perhaps(func() value { return s.eval(n.kids[1]) }))
		}
		return s.operate(n.text, left, s.eval(n.kids[1]))
	case index:
		return s.index(s.eval(n.kids[0]), s.eval(n.kids[1]))
	case member, method:
		return s.access(n)
	}
	if strings.Contains(n.text, "\x1b") { // before PowerShell 6, `e was only "e"
		return textValue(s.c.Substitute(n.text, "\x1b", s.c.Derived("`e")))
	}
	return textValue(n.text)
}

func (s *Session) evalAll(nodes []*node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = s.eval(n)
	}
	return values
}

func (s *Session) convert(to string, v value) value {
	switch {
	case to == "void":
		return value{}
	case to == "string":
		return textValue(s.text(v))
	case listed("ordered pscustomobject hashtable array object string[] object[] scriptblock", to) && v.sort >= list:
		return v
	case listed("bool switch", to):
		return s.negate("not", s.negate("not", v))
	case listed("int long int32 int64 double decimal", to) && s.c.Taint(s.text(v)).Secret == "":
		return s.someNumber()
	case !IsPlainType(to):
		s.c.Unknown(to, "makes a ["+to+"], whose effects the gate does not know")
	}
	return s.derived("["+to+"]…", v)
}

func (s *Session) negate(operator string, v value) value {
	if holds, known := v.truth(); operator == "not" && known {
		return truthValue(!holds)
	}
	switch {
	case operator == "not":
		return s.someTruth()
	case v.sort == numeric:
		return s.someNumber()
	}
	return s.derived("…", v)
}

func (s *Session) operate(operator string, left, right value) value {
	if listed(comparisons, operator[1:]) && strings.IndexByte("ci", operator[0]) >= 0 && !listed("eq ne", operator[1:]) {
		operator = operator[1:]
	}
	switch {
	case operator == ".." && left.known() && right.known():
		first, _ := left.whole()
		if last, ok := right.whole(); ok && 0 <= first && first <= last && last-first < 4 && left.sort == numeric {
			var numbers []value
			for i := range last - first + 1 {
				numbers = append(numbers, value{sort: numeric, text: strconv.Itoa(first + i)})
			}
			return listOf(false, numbers...)
		}
		return s.someNumber()
	case left.sort == numeric && listed("+ - * / % ..", operator) && s.c.Taint(s.text(right)).Secret == "":
		return s.someNumber()
	case operator == "+":
		return s.add(left, right)
	case operator == "join":
		return textValue(s.joined(left, s.text(right)))
	case operator == "replace":
		texts := append(s.lines(right), "", "")
		return s.replaced(left, texts[0], texts[1])
	case listed("and or xor is isnot contains notcontains in notin", operator):
		return s.someTruth()
	case operator == "as":
		return s.convert(strings.Trim(s.c.Show(s.text(right)), "[]"), left)
	case listed("eq ne", operator) && left.sort < list && left.known():
		return s.compare(operator, left, right)
	case listed("match notmatch", operator):
		s.set("matches", s.derived("$Matches", left))
	}
	return s.part(left, right)
}

// compare is -eq or -ne. Only a word is compared with another, since PowerShell converts anything else.
func (s *Session) compare(operator string, left, right value) value {
	if left.sort == plain && right.sort == plain && left.known() && right.known() {
		return truthValue(strings.EqualFold(left.text, right.text) == (operator == "eq"))
	}
	return s.someTruth()
}

func (s *Session) add(left, right value) value {
	h, _ := s.c.Sole(left.text)
	switch {
	case left.sort == list || left.sort == null && right.sort == list:
		s.c.Spend(valueBytes * len(left.items))
		return value{sort: list, items: slices.Concat(left.items, right.each()), some: left.some || right.some, altered: new("")}
	case left.sort <= plain && h.Root == "":
		return textValue(s.text(left) + s.text(right))
	}
	return s.part(left, right) // it may be a list, to which another item is added
}

// replaced returns text after a replacement, which is kept so that an edit of a file can be checked.
func (s *Session) replaced(v value, removed, added string) value {
	h := s.c.Taint(s.text(v), added)
	h.Label, h.Edits = "…", append(h.Edits, &trace.Edit{Removed: removed, Added: added})
	return textValue(s.c.Hole(h))
}

func (s *Session) index(of, at value) value {
	i, isWhole := at.whole()
	switch h, _ := s.c.Sole(of.text); {
	case of.sort == hash && at.known():
		return s.field(of, at.text)
	case of.sort == list && !of.some && isWhole && i >= 0 && i < len(of.items):
		return of.items[i].current()
	case of.sort == file && h.Root != "":
		return of
	}
	return s.part(of)
}

func (s *Session) field(of value, name string) value {
	if i := slices.IndexFunc(of.keys, func(key string) bool { return strings.EqualFold(key, name) }); i >= 0 {
		return of.items[i].current()
	}
	return s.part(of, textValue(strings.Join(of.keys, " ")))
}

// textProperties are what files, matches and processes are usually asked for. None is also a method.
const textProperties = "name fullname basename extension directoryname path providerpath line filename linenumber value id owningprocess source length count"

func (s *Session) property(of value, name string) value {
	name = strings.ToLower(name)
	h, _ := s.c.Sole(of.text)
	switch {
	case of.sort == hash && name == "keys" && !slices.ContainsFunc(of.keys, func(key string) bool { return strings.EqualFold(key, name) }):
		return listOf(true, fromOutput(strings.Join(of.keys, "\n"), plain))
	case of.sort == hash:
		return s.field(of, name)
	case listed("count length linenumber exitcode statuscode", name):
		return s.someNumber()
	case of.sort == list:
		items := make([]value, len(of.items))
		for i, item := range of.items {
			items[i] = s.property(item.current(), name)
		}
		return listOf(of.some, items...)
	case of.sort == boolean && name == "ispresent", h.Number && listed("id owningprocess", name):
		return of
	case of.sort == file && name == "fullname", of.sort == location && listed("path providerpath", name):
		return textValue(of.text)
	case of.sort == file && of.known() && name == "name":
		return textValue(path.Base(of.text))
	case listed(textProperties, name):
		return s.derived("…", of)
	}
	return s.part(of)
}
