package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func runSed(in *Invocation) {
	scripts, files := in.Values("-e --expression"), in.Operands
	inPlace, suffix := in.Has("-i -I --in-place"), in.Value("-i -I --in-place")
	if inPlace && len(files) > 1 && (files[0] == "" || listed(".bak .orig .old .backup .tmp", files[0])) {
		suffix, files = files[0], files[1:] // BSD sed takes the suffix as an argument
	}
	for _, file := range in.Values("-f --file") {
		scripts = append(scripts, in.Text(in.Read(file)))
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	script := sedScript{in: in, rest: strings.Join(scripts, "\n")}
	quiet := in.Has("-n --quiet --silent")
	keepsNothing := script.rest == "d" || quiet && !strings.ContainsAny(script.rest, "pP")
	script.read()
	text := ""
	if !inPlace || len(script.writes) > 0 {
		text = in.shownInput(files, nil)
	}
	for _, file := range script.writes {
		in.delivers(file, in.Derived("", text))
	}
	if !inPlace {
		if script.masks {
			text = in.namesOnly(text)
		}
		in.Outputs(in.filtered(text, script.deletes, script.removed.String(), script.added.String()))
		return
	}
	for _, file := range files {
		if keepsNothing {
			in.Write(file, "")
		} else {
			in.ModifyWithBackup(file, suffix, script.removed.String()+script.deletedFrom(file, quiet), script.added.String())
		}
	}
	in.Outputs("")
}

// sedScript finds the commands in a script that do more than filter text.
type sedScript struct {
	in   *Invocation
	rest string
	// removed and added hold the patterns that the script takes out and the text that it puts in.
	removed, added strings.Builder
	// deletes holds the patterns of the lines that it drops, and writes the files of its "w" commands.
	deletes, writes []string
	// dropped holds the addresses of its "d" and "c" commands, and printed those of "p".
	dropped, printed []sedAddress
	// masks is set if it blanks the value of every NAME=value line, and selective once a command may keep a line from that.
	masks, selective bool
}

func (s *sedScript) read() {
	address, lines := "", sedAddress{}
	for s.rest != "" {
		if r := []rune(s.rest[:min(4, len(s.rest))])[0]; trace.IsHole(r) {
			if h, _ := s.in.Sole(string(r)); !h.Number && !s.beforeCommand() {
				s.in.Unknown("sed", "runs a sed script that is only known when it runs")
			}
			s.rest = s.rest[4:]
			continue
		}
		command := s.rest[0]
		s.rest = s.rest[1:]
		switch command {
		case '/':
			address = s.pattern('/')
			lines.add("/" + address)
			continue
		case '\\':
			address = s.pattern(s.next())
			lines.add("/" + address)
			continue
		case 's', 'y':
			s.substitute(command, address)
		case 'p':
			s.printed, s.selective = append(s.printed, lines), true
		case 'd':
			s.dropped = append(s.dropped, lines)
			if address = strings.TrimPrefix(address, "^"); address != "" {
				s.removed.WriteString(address + "\n")
				s.deletes = append(s.deletes, address)
			}
		case 'c':
			s.dropped = append(s.dropped, lines)
			fallthrough
		case 'a', 'i':
			s.added.WriteString(s.text() + "\n")
		case 'w', 'W':
			s.writes = append(s.writes, s.line())
		case 'r', 'R':
			s.added.WriteString(s.in.Read(s.line()))
		case 'e':
			s.execute(s.until('\n'))
		case '#':
			s.line()
		case ':', 'b', 't', 'T':
			end := strings.IndexAny(s.rest, ";\n")
			if end < 0 {
				return
			}
			s.rest, s.selective = s.rest[end:], true
		default:
			lines.add(string(command))
			s.selective = s.selective || command > ' ' && command != ';'
			continue
		}
		address, lines = "", sedAddress{}
	}
}

// beforeCommand reports whether the hole that comes next is a line number, as in "${n}p" or "$a,${b}d".
func (s *sedScript) beforeCommand() bool {
	return len(s.rest) > 4 && strings.IndexByte(",pdqsaic", s.rest[4]) >= 0
}

func (s *sedScript) substitute(command byte, address string) {
	delimiter, readPattern := s.next(), s.pattern
	if command == 'y' { // its brackets are plain characters
		readPattern = s.until
	}
	pattern, replacement := readPattern(delimiter), s.until(delimiter)
	everyLine := address == "" && !s.selective
	s.masks = s.masks || everyLine && blanksValue(pattern) && !strings.Contains(replacement, "&")
	if pattern == "^" { // it prefixes the addressed line, as in commenting out
		pattern, replacement = address, replacement+"&"
	}
	pattern = strings.TrimPrefix(pattern, "^")
	s.removed.WriteString(pattern + "\n")
	s.added.WriteString(strings.ReplaceAll(strings.Replace(replacement, "&", pattern, 1), `\n`, "\n") + "\n")
	for s.rest != "" && strings.IndexByte(";\n}w", s.rest[0]) < 0 {
		switch s.next() {
		case 'e':
			s.execute("")
		case 'p':
			s.selective = true
		}
	}
}

// blanksValue reports whether a pattern matches, and does not capture, the whole value of every NAME=value line.
func blanksValue(pattern string) bool {
	name, rest, _ := strings.Cut(strings.NewReplacer("[^=]", "", "[^#=]", "", `\+`, "+").Replace(strings.TrimSuffix(pattern, "$")), "=")
	rest = strings.TrimLeft(rest, `\)`)
	return strings.Trim(name, `^\()*+`) == "" && (rest == ".*" || rest == ".+" || rest == "..*")
}

// deletedFrom returns the lines of a file that the script drops or replaces, or leaves unprinted when sed is quiet.
func (s *sedScript) deletedFrom(file string, quiet bool) string {
	quiet = quiet && len(s.printed) > 0
	if len(s.dropped) == 0 && !quiet {
		return ""
	}
	text, _ := s.in.Peek(file) // without the text, the patterns stand for the lines
	lines := slices.Collect(strings.Lines(text))
	pickedBy := func(addresses []sedAddress) []bool {
		all := make([]bool, len(lines))
		for _, address := range addresses {
			for i, picked := range address.picks(lines) {
				all[i] = all[i] || picked
			}
		}
		return all
	}
	var deleted strings.Builder
	dropped, printed := pickedBy(s.dropped), pickedBy(s.printed)
	for i, line := range lines {
		if dropped[i] || quiet && !printed[i] {
			deleted.WriteString(line)
		}
	}
	return deleted.String()
}

func (s *sedScript) execute(line string) {
	if strings.TrimSpace(line) == "" {
		s.in.Unknown("sed", "has sed run its input as commands")
		return
	}
	s.in.Shell(line)
}

func (s *sedScript) next() byte {
	if s.rest == "" {
		return 0
	}
	c := s.rest[0]
	s.rest = s.rest[1:]
	return c
}

// until takes the text up to an unescaped delimiter.
func (s *sedScript) until(delimiter byte) string { return s.take(delimiter, false) }

// pattern is until for a regular expression, whose brackets may hold the delimiter.
func (s *sedScript) pattern(delimiter byte) string { return s.take(delimiter, true) }

func (s *sedScript) take(delimiter byte, brackets bool) string {
	i := 0
	for ; i < len(s.rest) && s.rest[i] != delimiter; i++ {
		if s.rest[i] == '\\' {
			i++
		} else if brackets && s.rest[i] == '[' {
			i += bracketLength(s.rest[i:]) - 1
		}
	}
	text := s.rest[:min(i, len(s.rest))]
	s.rest = s.rest[min(i+1, len(s.rest)):]
	return text
}

// bracketLength measures the bracket expression that text starts with, such as [^]/[:space:]].
func bracketLength(text string) int {
	rest := strings.TrimPrefix(strings.TrimPrefix(text[1:], "^"), "]")
	for rest != "" && rest[0] != ']' {
		if len(rest) > 1 && rest[0] == '[' && strings.IndexByte(":.=", rest[1]) >= 0 {
			_, rest, _ = strings.Cut(rest[2:], rest[1:2]+"]")
		} else {
			rest = rest[1:]
		}
	}
	return len(text) - len(rest) + 1
}

// line takes the rest of the line, in which a backslash escapes nothing.
func (s *sedScript) line() (text string) {
	text, s.rest, _ = strings.Cut(s.rest, "\n")
	return strings.TrimSpace(text)
}

// text takes the lines that a, i and c add.
func (s *sedScript) text() string { return strings.ReplaceAll(s.until('\n'), `\n`, "\n") }
