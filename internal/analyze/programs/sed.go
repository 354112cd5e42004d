package programs

import (
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

func runSed(in *Invocation) {
	scripts, files := in.Values("-e --expression"), in.Operands
	inPlace := in.Has("-i -I --in-place")
	for _, arg := range in.Args {
		if suffix, ok := strings.CutPrefix(arg, "-i"); ok && suffix != "" && len(scripts) > 0 && strings.HasSuffix(suffix, "e"+scripts[0]) {
			scripts = scripts[1:] // -i.save is a backup suffix, not -e
		}
	}
	if inPlace && len(files) > 1 && (files[0] == "" || files[0] == ".bak") {
		files = files[1:] // BSD sed takes the suffix as an argument
	}
	for _, file := range in.Values("-f --file") {
		scripts = append(scripts, in.Text(in.Read(file)))
	}
	if len(scripts) == 0 && len(files) > 0 {
		scripts, files = files[:1], files[1:]
	}
	script := sedScript{in: in, rest: strings.Join(scripts, "\n")}
	script.read()
	if inPlace {
		for _, file := range files {
			in.Modify(file, script.removed, script.added)
		}
		in.Outputs("")
		return
	}
	text := in.input(files, nil)
	if script.masks {
		text = ""
	}
	in.outputsFrom(text, script.added)
}

// sedScript finds the commands in a script that do more than filter text.
type sedScript struct {
	in   *Invocation
	rest string
	// removed and added hold the patterns that the script takes out and the text that it puts in.
	removed, added string
	// masks is set if it blanks the value of every NAME=value line.
	masks bool
}

func (s *sedScript) read() {
	address := ""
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
			address = s.until('/')
			continue
		case '\\':
			address = s.until(s.next())
			continue
		case 's', 'y':
			s.substitute(address)
		case 'd':
			s.removed += address + "\n"
		case 'a', 'i', 'c':
			s.added += s.text() + "\n"
		case 'w', 'W':
			s.in.Write(strings.TrimSpace(s.until('\n')), s.in.Derived(""))
		case 'r', 'R':
			s.added += s.in.Read(strings.TrimSpace(s.until('\n')))
		case 'e':
			s.execute(s.until('\n'))
		case '#':
			s.until('\n')
		case ':', 'b', 't', 'T':
			s.rest = s.rest[strings.IndexAny(s.rest+";", ";\n"):]
		default:
			continue
		}
		address = ""
	}
}

// beforeCommand reports whether the hole that comes next is a line number, as in "${n}p" or "$a,${b}d".
func (s *sedScript) beforeCommand() bool {
	return len(s.rest) > 4 && strings.IndexByte(",pdqsaic", s.rest[4]) >= 0
}

func (s *sedScript) substitute(address string) {
	delimiter := s.next()
	pattern, replacement := s.until(delimiter), s.until(delimiter)
	s.masks = s.masks || address == "" && strings.HasPrefix(pattern, "=.") && !strings.ContainsAny(replacement, `&\`)
	if strings.ContainsAny(replacement, "&") || strings.Contains(replacement, `\1`) {
		replacement = strings.ReplaceAll(replacement, "&", pattern)
	}
	s.removed, s.added = s.removed+pattern+"\n", s.added+strings.ReplaceAll(replacement, `\n`, "\n")+"\n"
	for s.rest != "" && strings.IndexByte(";\n}w", s.rest[0]) < 0 {
		if s.next() == 'e' {
			s.execute("")
		}
	}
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
func (s *sedScript) until(delimiter byte) string {
	i := 0
	for ; i < len(s.rest) && s.rest[i] != delimiter; i++ {
		if s.rest[i] == '\\' {
			i++
		}
	}
	text := s.rest[:min(i, len(s.rest))]
	s.rest = s.rest[min(i+1, len(s.rest)):]
	return text
}

// text takes the lines that a, i and c add.
func (s *sedScript) text() string { return strings.ReplaceAll(s.until('\n'), `\n`, "\n") }
