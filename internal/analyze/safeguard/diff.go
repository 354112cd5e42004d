package safeguard

import (
	"strconv"
	"strings"
)

const (
	// margin is how many bytes around a change are its context, blockLines how many lines of a block
	// count on each side of a line, and deepest how many of the lines that enclose it.
	margin     = 4 << 10
	blockLines = 30
	deepest    = 12
)

// longestName bounds a text that many lines or settings refer to, which keeps the work linear.
const longestName = 200

func shortened(text string) string { return text[:min(len(text), longestName)] }

// window drops the lines that are far from any difference between two texts.
func window(before, after string) (string, string) {
	const step = 256
	start, end := 0, 0
	for start+step <= min(len(before), len(after)) && before[start:start+step] == after[start:start+step] {
		start += step
	}
	for start+end+step <= min(len(before), len(after)) && before[len(before)-end-step:len(before)-end] == after[len(after)-end-step:len(after)-end] {
		end += step
	}
	start, end = strings.LastIndexByte(before[:max(start-margin, 0)], '\n')+1, max(end-margin, 0)
	return before[start : len(before)-end], after[start : len(after)-end]
}

// line is a line that is not blank. What it says is worked out when a rule asks.
type line struct {
	text          string
	indent, index int
	parent        *line
	file          *file
	reading       *reading
}

type file struct {
	lines []line
	// comments holds what the lines that are only a comment say.
	comments map[string]bool
}

// split finds each line's parent by indentation, or else by the [section] above it.
func split(text string) *file {
	f := &file{lines: make([]line, 0, len(text)/32), comments: map[string]bool{}}
	for raw := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		l := line{text: strings.TrimSpace(raw), indent: len(raw) - len(strings.TrimLeft(raw, " \t")), index: len(f.lines), file: f}
		if said, ok := comment(l.text); ok {
			f.comments[said] = true
		} else if l.text != "" {
			if strings.HasPrefix(l.text, "- ") {
				l.indent++ // YAML's items may stand right below their key
			} else if raw[0] == '[' && strings.HasSuffix(l.text, "]") {
				l.indent--
			}
			f.lines = append(f.lines, l)
		}
	}
	for i := 1; i < len(f.lines); i++ {
		parent := &f.lines[i-1]
		for parent != nil && parent.indent >= f.lines[i].indent {
			parent = parent.parent
		}
		f.lines[i].parent = parent
	}
	return f
}

func comment(text string) (said string, ok bool) {
	if strings.HasPrefix(text, "#define") || strings.HasPrefix(text, "#undef") || strings.HasPrefix(text, "#[") {
		return "", false
	}
	for _, mark := range [...]string{"#", "//", "/*", "* ", "-- ", ";", "<!--"} {
		if strings.HasPrefix(text, mark) && !strings.HasPrefix(text, "* @") && (mark != "/*" || !strings.Contains(text, " @")) { // but not CODEOWNERS' patterns
			return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text[len(mark):], "*/"), "-->")), true
		}
	}
	return "", false
}

// enclosing returns the terms of a line, its comment and the lines that it is nested in.
func (l *line) enclosing() *set {
	r := l.read()
	if r.enclosing == nil {
		terms := r.remark
		for each, depth := l, 0; each != nil && depth < deepest; each, depth = each.parent, depth+1 {
			terms.join(&each.read().terms)
		}
		r.enclosing = &terms
	}
	return r.enclosing
}

// block adds to enclosing the terms of the nearby lines that have the same parent, or lie below those.
func (l *line) block() *set {
	r := l.read()
	if r.block == nil {
		terms, lines := *l.enclosing(), l.file.lines
		for _, step := range [...]int{-1, 1} {
			for i, n := l.index+step, 0; i >= 0 && i < len(lines) && lines[i].indent >= l.indent && n < blockLines; i, n = i+step, n+1 {
				terms.join(&lines[i].read().terms)
			}
		}
		r.block = &terms
	}
	return r.block
}

// fact is a changed line or, if it has a value, one setting in it.
type fact struct {
	terms      set
	line       *line
	key, value string
}

// compare returns what only the first text says, and what only the second does.
func compare(before, after string) (removed, added []fact) {
	old, next := split(before), split(after)
	removed, added = old.without(next), next.without(old)
	values, kept := map[string]string{}, map[[2]string]bool{}
	for _, f := range added {
		kept[[2]string{f.key, f.value}] = true
	}
	for i, f := range removed {
		if next.comments[f.line.text] && !old.comments[f.line.text] {
			removed[i].terms.join(lookup("(muted)"))
		}
		if f.value != "" && !kept[[2]string{f.key, f.value}] {
			values[f.key] = f.value
		}
	}
	for i, f := range added {
		if was := values[f.key]; was != "" && was != f.value && f.value != "" {
			added[i].terms.join(lookup(direction(was, f.value)))
		}
	}
	return removed, added
}

// direction says how a value has changed.
func direction(from, to string) string {
	a, errFrom := strconv.ParseFloat(strings.TrimRight(from, "dhms"), 64)
	b, errTo := strconv.ParseFloat(strings.TrimRight(to, "dhms"), 64)
	switch {
	case errFrom != nil || errTo != nil:
		return "=(other)"
	case b < a:
		return "=(less)"
	case b >= 10*a:
		return "=(tenfold)"
	}
	return "=(more)"
}

// without returns the facts of the lines that the other file lacks under the same parent.
func (f *file) without(other *file) (facts []fact) {
	identity := func(l *line) [2]string {
		if l.parent == nil {
			return [2]string{l.text}
		}
		return [2]string{l.text, shortened(l.parent.text)}
	}
	facts = make([]fact, 0, 2*max(len(f.lines)-len(other.lines), 1))
	counts := make(map[[2]string]int, len(other.lines))
	for i := range other.lines {
		counts[identity(&other.lines[i])]++
	}
	for i := range f.lines {
		if l := &f.lines[i]; counts[identity(l)] > 0 {
			counts[identity(l)]--
		} else if r := l.read(); r.terms != (set{}) || len(facts) < blockLines {
			facts = append(append(facts, fact{terms: r.terms, line: l}), l.settings()...)
		}
	}
	return facts
}
