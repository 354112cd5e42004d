package shell

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// fieldBytes is about what a field takes, apart from its text.
const fieldBytes = 48

// expansion turns words into fields. The parser's own expand package cannot
// carry unknown values, and it links os/user, which slows every hook's start.
type expansion struct {
	*walker
	state *state
	// whole keeps the word in one piece: no splitting and no globbing.
	whole bool
	// unsplit keeps the value of a variable in one piece, as zsh does. wasSplit is set once one was not kept so.
	unsplit, wasSplit bool

	fields []string
	swept  []string
	// text is the field so far, and glob the same with its quoted parts escaped.
	text, glob    []byte
	started, wild bool
}

// fields expands the words of a command. swept lists the folders that a "*" covered.
// Where zsh would make other fields of them, those follow.
func (w *walker) fields(words []*syntax.Word, s *state) (fields, swept []string) {
	fields, inZsh, swept := w.readings(words, s)
	for _, field := range inZsh {
		if strings.ContainsAny(field, s.separators()) {
			fields = append(fields, field)
		}
	}
	return fields, swept
}

// readings is fields, but keeps those of zsh apart. They are nil unless they differ.
func (w *walker) readings(words []*syntax.Word, s *state) (fields, inZsh, swept []string) {
	before := *s
	x := expansion{walker: w, state: s, fields: make([]string, 0, len(words)), swept: w.Swept}
	if x.words(words); w.zsh && x.wasSplit {
		other := expansion{walker: w, state: new(before), unsplit: true}
		other.words(words)
		inZsh = other.fields
	}
	return x.fields, inZsh, x.swept
}

func (x *expansion) words(words []*syntax.Word) {
	for _, word := range words {
		if plain := word.Lit(); plain != "" && !strings.ContainsAny(plain, `\*?[{~(`) {
			if x.Spend(fieldBytes + len(plain)) {
				x.fields = append(x.fields, plain)
			}
			continue
		}
		for _, parts := range x.braces(word) {
			x.word(parts)
			x.end()
		}
	}
}

// text expands a word as an assignment does.
func (w *walker) text(word *syntax.Word, s *state) string {
	if word == nil {
		return ""
	}
	x := expansion{walker: w, state: s, whole: true}
	x.word(word.Parts)
	return string(x.text)
}

// pattern expands a word to a pattern whose quoted parts are escaped.
func (w *walker) pattern(word *syntax.Word, s *state) string {
	if word == nil {
		return ""
	}
	x := expansion{walker: w, state: s, whole: true}
	x.word(word.Parts)
	return string(x.glob)
}

func (x *expansion) add(text string, quoted bool) {
	if len(x.text)+len(text) > 2*MaxText {
		x.Limit("expands past the limit of 1 MiB")
		return
	}
	if !x.Spend(len(text)) {
		return
	}
	x.started = x.started || quoted || text != ""
	x.text = append(x.text, text...)
	if !quoted || !strings.ContainsAny(text, `*?[\`) {
		x.wild = x.wild || !quoted && strings.ContainsAny(text, "*?[")
		x.glob = append(x.glob, text...)
		return
	}
	for _, c := range []byte(text) {
		if strings.IndexByte(`*?[\`, c) >= 0 {
			x.glob = append(x.glob, '\\')
		}
		x.glob = append(x.glob, c)
	}
}

// end closes the current field.
func (x *expansion) end() {
	if x.whole {
		x.add(" ", true)
		return
	}
	if x.started && x.Spend(fieldBytes) && (!x.wild || !x.expandGlob()) {
		x.fields = append(x.fields, string(x.text))
	}
	x.text, x.glob, x.started, x.wild = x.text[:0], x.glob[:0], false, false
}

// blanks are the separators that a shell starts with.
const blanks = " \t\n"

// separators returns the characters at which words are split, the first of which also joins "$*".
func (s state) separators() string {
	if ifs := s.vars.find("IFS"); ifs != nil && !ifs.unset {
		return ifs.value
	}
	return blanks
}

// split adds the result of an unquoted expansion.
func (x *expansion) split(value string) {
	separators := x.state.separators()
	if _, sole := x.Sole(value); !x.whole && !sole && value != "" && !trace.Known(separators) {
		value = x.Derived(x.Show(value), value)
	}
	isBlank := func(r rune) bool { return strings.ContainsRune(blanks, r) && strings.ContainsRune(separators, r) }
	for !x.whole && !x.Exhausted() {
		i := strings.IndexAny(value, separators)
		if i < 0 {
			break
		}
		x.add(value[:i], false)
		value = strings.TrimLeftFunc(value[i:], isBlank)
		if r, size := utf8.DecodeRuneInString(value); size > 0 && strings.ContainsRune(separators, r) { // it ends even an empty field
			x.started, value = true, strings.TrimLeftFunc(value[size:], isBlank)
		}
		x.end()
	}
	x.add(value, false)
}

func (x *expansion) word(parts []syntax.WordPart) {
	if !x.enter() {
		return
	}
	defer x.leave()
	for i, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			text := p.Value
			if i == 0 {
				text = x.tilde(text, len(parts) == 1)
			}
			x.unquoted(x.withoutQualifiers(text))
		case *syntax.SglQuoted:
			if p.Dollar {
				x.add(Unescape(p.Value), true)
			} else {
				x.add(p.Value, true)
			}
		case *syntax.DblQuoted:
			x.started = x.started || len(p.Parts) == 0
			x.quoted(p.Parts, "$`\"\\\n")
		case *syntax.ParamExp:
			x.values(parts[i:], x.splitVariable)
		default:
			x.values(parts[i:], x.split)
		}
	}
}

func (x *expansion) splitVariable(value string) {
	if x.unsplit {
		x.add(value, value != "")
		return
	}
	x.wasSplit = x.wasSplit || strings.ContainsAny(value, x.state.separators())
	x.split(value)
}

// values adds what the first of the parts expands to.
func (x *expansion) values(parts []syntax.WordPart, add func(string)) {
	values := x.evaluate(parts[0])
	if x.zsh && modifiedInZsh(parts) {
		values = []string{x.Derived("${…}", values...)}
	}
	for i, value := range values {
		if i > 0 {
			x.end()
		}
		add(value)
	}
}

// tilde expands a leading "~", also after the "=" of an argument like of=~/file, and returns the rest.
func (x *expansion) tilde(text string, wholeWord bool) string {
	if name, value, ok := strings.Cut(text, "=~"); ok && syntax.ValidName(name) {
		x.add(name+"=", true)
		text = "~" + value
	}
	user, rest, slash := strings.Cut(text, "/")
	if !strings.HasPrefix(user, "~") || !slash && !wholeWord {
		return text
	}
	switch user {
	case "~":
		x.add(x.lookup("HOME", *x.state), true)
	case "~+":
		x.add(x.state.dir, true)
	case "~root":
		x.add("/root", true)
	default:
		if strings.HasSuffix(x.Space.Home, "/"+user[1:]) {
			x.add(x.Space.Home, true)
		} else {
			x.add(x.Derived(user), true)
		}
	}
	if slash {
		return "/" + rest
	}
	return ""
}

func (x *expansion) unquoted(text string) {
	for {
		before, after, escaped := strings.Cut(text, `\`)
		x.add(before, false)
		if !escaped || after == "" {
			return
		}
		if after[0] != '\n' {
			x.add(after[:1], true)
		}
		text = after[1:]
	}
}

// quoted adds the inside of double quotes or a here-document, where a backslash escapes only the given characters.
func (x *expansion) quoted(parts []syntax.WordPart, escapable string) {
	for i, part := range parts {
		lit, ok := part.(*syntax.Lit)
		if !ok {
			x.values(parts[i:], func(value string) { x.add(value, true) })
			continue
		}
		for text := lit.Value; ; {
			before, after, escaped := strings.Cut(text, `\`)
			x.add(before, true)
			if !escaped {
				break
			}
			if text = after; after == "" || strings.IndexByte(escapable, after[0]) < 0 {
				x.add(`\`, true)
			} else if text = after[1:]; after[0] != '\n' {
				x.add(after[:1], true)
			}
		}
	}
}

// evaluate returns the value of an expansion: several for "$@" or an array.
func (x *expansion) evaluate(part syntax.WordPart) []string {
	switch p := part.(type) {
	case *syntax.ParamExp:
		return x.parameter(p)
	case *syntax.CmdSubst:
		if p.TempFile || p.ReplyVar {
			x.Unknown("", "substitutes a command that can change the shell itself")
		}
		return []string{x.mayBeEmpty(strings.TrimRight(x.substitute(p.Stmts, *x.state), "\n"), true)}
	case *syntax.ArithmExp:
		*x.state = x.arithmetic(p, *x.state)
		return []string{x.number("$((…))")}
	case *syntax.ProcSubst:
		if p.Op != syntax.CmdOut {
			return []string{x.Pipe(x.substitute(p.Stmts, *x.state))}
		}
		stdin, piped := x.Stdin, x.Piped
		x.Stdin, x.Piped = x.Derived("…", stdin), true
		x.print(x.substitute(p.Stmts, *x.state))
		x.Stdin, x.Piped = stdin, piped
		return []string{x.Pipe("")}
	case *syntax.ExtGlob:
		if strings.ContainsAny(p.Pattern.Value, "$`") {
			x.Unknown("", unfollowedPattern)
		}
		x.qualify(p.Pattern.Value)
		if x.whole {
			return []string{x.Derived("…")}
		}
		x.add("*", false) // it matches no more than that
		return nil
	}
	x.unfollowed()
	return []string{x.Derived("…")}
}

// mayBeEmpty tells a whole listing of files, which may name none, from one of its items. Other text stays as it is.
func (w *walker) mayBeEmpty(text string, may bool) string {
	h, _ := w.Sole(text)
	if h.Root == "" || h.MayBeEmpty == may {
		return text
	}
	h.MayBeEmpty = may
	return w.Hole(h)
}

func (w *walker) substitute(stmts []*syntax.Stmt, s state) string {
	if len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn {
		return w.at(s).Read(w.text(stmts[0].Redirs[0].Word, &s)) // $(<file)
	}
	s.options &^= errexit // Bash does not pass it on
	return w.captured(func() { w.subshell(func() flow { return w.list(stmts, []state{s}) }) })
}

// Unescape decodes the backslash escapes of $'…', echo -e and printf.
func Unescape(text string) string {
	var out strings.Builder
	for {
		before, after, escaped := strings.Cut(text, `\`)
		out.WriteString(before)
		if !escaped || after == "" {
			return out.String()
		}
		digits, base, most := after[1:], 16, 0
		switch c := after[0]; {
		case c == 'x':
			most = 2
		case c == 'u':
			most = 4
		case c == 'U':
			most = 8
		case '0' <= c && c <= '7':
			digits, base, most = after, 8, 3
		}
		n := 0
		for n < most && n < len(digits) && strings.IndexByte("0123456789abcdef"[:base], digits[n]|0x20) >= 0 {
			n++
		}
		code, _ := strconv.ParseUint(digits[:n], base, 32) // no digits is handled below
		switch i := strings.IndexByte(`abeEfnrtv\'"?`, after[0]); {
		case n > 0 && most <= 3 && code < 0x80, n > 0 && most > 3 && !trace.IsHole(rune(code)):
			out.WriteRune(rune(code))
			text = digits[n:]
		case i >= 0:
			out.WriteByte("\a\b\x1b\x1b\f\n\r\t\v\\'\"?"[i])
			text = after[1:]
		default:
			out.WriteByte('\\')
			text = after
		}
	}
}
