// Package coarse finds the signs that source code can reach a process, a network, a database or a file.
// It knows no grammar, so one reading serves every language. It follows no values either: an argument
// is known only where it is spelled out.
package coarse

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Dialect is how a language marks comments, patterns and commands.
type Dialect uint8

// The dialects. Braces is that of C and its heirs, and Hashes that of other languages whose comments start with "#".
const (
	Braces Dialect = iota
	Hashes
	Ruby
	Perl
	PHP
)

// Scripting reports whether backticks run a command, and strings can name the code to run.
func (d Dialect) Scripting() bool { return d >= Ruby }

// DialectOf returns the dialect of a file.
func DialectOf(file string) Dialect {
	switch extension := path.Ext(file); {
	case listed(".rb .rake .thor", extension), strings.EqualFold(path.Base(file), "Rakefile"):
		return Ruby
	case listed(".pl .pm", extension):
		return Perl
	case extension == ".php":
		return PHP
	case listed(".py .ex .exs .bazel .bzl .cmake .txt .R .jl", extension), path.Base(file) == "BUILD":
		return Hashes
	}
	return Braces
}

// Kind is what a sign shows.
type Kind uint8

// The kinds of sign.
const (
	Starts   Kind = iota + 1 // another process
	Requests                 // to an address
	Service                  // a client whose address is its own affair
	Database                 // a connection
	Records                  // the models of a framework
	Wipes                    // many records at once
	Deletes
	Writes
	Opens // a file, to read or to write
	Moves // or copies, links or changes the mode of a file
	Reads
	Variable // of the environment
	Loads    // another file of code
	Hides    // picks what it runs, or where, at run time
)

// Hole ends an argument of which only the start is known.
const Hole = "\x00"

// Sign is one use of a telling name.
type Sign struct {
	Kind Kind
	Name string
	// Args are the arguments, with "~" for the home folder.
	Args []string
	// Rest is the statement from the name on.
	Rest string
}

// Known reports whether there are arguments, and all are spelled out.
func (s Sign) Known() bool {
	return len(s.Args) > 0 && !slices.ContainsFunc(s.Args, func(arg string) bool { return strings.Contains(arg, Hole) })
}

// Source is what a text shows.
type Source struct {
	Signs []Sign
	// Addresses are the strings that are URLs, and Outside those that are paths out of the project.
	Addresses, Outside []string
	// Names are the names that may be those of other files.
	Names []string
	// Imports are the paths of the Go modules that it imports.
	Imports []string
	// Listens is set for a server, and Broken if brackets or quotes surely do not pair up.
	Listens, Broken bool
	// HasScratch is set if it names a temporary or build folder of its own.
	HasScratch bool
}

// mostSigns bounds the signs of one text.
const mostSigns = 2000

// Scan reads a text.
func Scan(dialect Dialect, src string) (found Source) {
	l := lexer{Dialect: dialect, src: src, tokens: make([]token, 0, len(src)/4), aliases: map[string]string{}}
	l.names, l.bare = indexSignals()
	l.code(0, len(src), true)
	var marks []string
	loading := false // in a statement that loads other code, whose path says nothing of what that does
	importing := false
	for i, t := range l.tokens {
		if len(found.Signs) == mostSigns {
			found.Signs = append(found.Signs, Sign{Kind: Hides, Name: "more than the limit of 2,000 calls"})
			return found
		}
		switch t.kind {
		case punctuation:
			marks = append(marks, t.text)
			loading = loading && t.text != "\n" && t.text != ";"
			importing = importing && !t.is("; {")
		case command:
			found.Signs = append(found.Signs, Sign{Kind: Starts, Name: "`", Args: []string{t.text}, Rest: src[t.start:t.end]})
		case text:
			if before := l.at(i - 1); importing && before.kind == name {
				l.aliases[before.text] = path.Base(t.text)
			}
			if host, _, _ := strings.Cut(t.text, "/"); importing && strings.Contains(host, ".") && strings.Contains(t.text, "/") && host[0] != '.' {
				found.Imports = append(found.Imports, t.text)
			} else if !loading {
				found.noteText(dialect, t.text)
			}
		case name:
			if l.at(i-1).text == "as" {
				l.aliases[t.text] = l.at(i - 2).text
			}
			found.noteName(&l, i)
			importing = dialect == Braces && (t.text == "import" || importing && !listed("func var const type from", t.text))
			loading = loading || strings.HasPrefix(t.text, "require")
		}
	}
	unread := containsAny(src, "<< %w %i %q %Q %r q( q{ qw ?( ?) $( $) $[ $] ?> =cut __END__") // brackets and quotes there are no syntax
	found.Broken = !unread && (l.ragged && !strings.Contains(src, "\n") || !l.ragged && Unbalanced(marks))
	return found
}

func (s *Source) noteText(dialect Dialect, value string) {
	top, _, _ := strings.Cut(strings.TrimPrefix(value, "/"), "/")
	if class := strings.TrimPrefix(path.Ext(value), "."); class != "" && class[0] >= 'A' && class[0] <= 'Z' { // such as a task's main class
		s.Names = append(s.Names, class)
	}
	upper := strings.ToUpper(value[:min(len(value), len("DELETE FROM "))])
	switch {
	case strings.Contains(value, "://") && !strings.ContainsAny(value, " \n"):
		s.Addresses = append(s.Addresses, value)
	case listed(outerFolders, top), strings.HasPrefix(value, "/") && listed(outerFolders, "/"+top), value == "HOME", value == "user.home":
		s.Outside = append(s.Outside, value)
	case strings.HasPrefix(upper, "DROP "), strings.HasPrefix(upper, "TRUNCATE "), upper == "DELETE FROM ":
		s.Signs = append(s.Signs, Sign{Kind: Wipes, Name: strings.Fields(upper)[0], Rest: value})
	case dialect == PHP && listed("system exec shell_exec passthru popen unlink file_put_contents", strings.ToLower(value)): // a function by its name
		s.Signs = append(s.Signs, Sign{Kind: Hides, Name: value, Rest: value})
	}
}

func (s *Source) noteName(l *lexer, i int) {
	word, before, after := l.tokens[i].text, l.at(i-1), l.at(i+1)
	if word[0] >= 'A' && word[0] <= 'Z' || after.is(".") && l.Dialect == Braces || before.text == "mod" {
		s.Names = append(s.Names, word)
	}
	if listed(homeWords, word) && word != "home" || word == "home" && l.at(i-2).text == "Dir" {
		s.Outside = append(s.Outside, word)
	}
	s.Listens = s.Listens || listed("ListenAndServe ListenAndServeTLS TcpListener HttpServer WebApplication SpringApplication runApplication", word)
	s.HasScratch = s.HasScratch || listed(scratchWords, word)
	kind, spelled := l.signal(i)
	if kind == 0 || (kind == Hides || kind == Loads) && !l.Scripting() {
		return
	}
	operands := l.operands(i, kind)
	sign := Sign{Kind: kind, Name: spelled, Args: arguments(operands, kind), Rest: word}
	if n := len(operands); n > 0 && operands[n-1].end > l.tokens[i].start {
		sign.Rest = l.src[l.tokens[i].start:operands[n-1].end]
	}
	s.Signs = append(s.Signs, sign)
}

func (l *lexer) at(i int) token {
	if i < 0 || i >= len(l.tokens) {
		return token{kind: punctuation, text: "\n"}
	}
	return l.tokens[i]
}

// signal returns what the name at a position shows, and how it is spelled.
func (l *lexer) signal(i int) (Kind, string) {
	word, before, after := l.tokens[i].text, l.at(i-1), l.at(i+1)
	qualified := ""
	if before.is(".") {
		qualified = l.at(i-2).text + "." + word
		if plain := l.aliases[l.at(i-2).text]; plain != "" && l.names[qualified] == 0 {
			qualified = plain + "." + word
		}
	} else if before.text == "new" {
		qualified = "new." + word
	}
	plain := word
	if l.Dialect == PHP {
		plain = strings.ToLower(word)
	}
	// PHP joins strings with the dot, and Perl does too.
	member := before.is(".") && (l.Dialect != Perl && l.Dialect != PHP || before.end-before.start == 2)
	bare := !member && !after.is(". : =") && !listed("def func fn fun sub function", before.text) && (l.Scripting() || after.is("( {") || after.kind == text || word == "COMMAND")
	switch kind := cmp.Or(l.names[word], l.names[plain]); {
	case l.names[qualified] != 0:
		return l.names[qualified], qualified
	case kind != 0:
		return kind, word
	case bare && l.bare[plain] != 0:
		return l.bare[plain], word
	case word == "x" && before.is("%") && l.Dialect == Ruby, word == "execute" && l.at(i-2).kind == text:
		return Starts, word
	case word[0] == '$' && after.is("(") && l.Dialect == PHP, word == "do" && after.kind == text && l.Dialect == Perl:
		return Hides, word
	case strings.HasSuffix(word, "Client"), strings.Contains(strings.ToLower(word), "sdk") && !strings.Contains(word, "Sdk"), strings.HasSuffix(word, "Sdk") && word[0] <= 'Z':
		return Service, word
	case strings.HasSuffix(word, "_connect") && after.is("("), strings.HasPrefix(qualified, "Net.") && l.Scripting():
		return Service, word
	case l.Scripting() && l.usesModel(i):
		return Records, word
	}
	return 0, ""
}

// usesModel reports whether the name at a position is a method that frameworks give to their models.
func (l *lexer) usesModel(i int) bool {
	word, receiver := l.tokens[i].text, l.at(i-2).text
	if !l.at(i - 1).is(". :") {
		return false
	}
	isClass := receiver != "" && receiver[0] >= 'A' && receiver[0] <= 'Z' && !listed("File Dir Find Tempfile ARGV ARGF ENV", receiver)
	saves := listed("save update create", word) && l.at(i+1).is("!")
	return saves || listed("where destroy", word) || isClass && listed("all find first last create update query truncate", word)
}

// longestStatement bounds the tokens that are read for one sign.
const longestStatement = 96

// operands returns the tokens of a call's arguments. A command also takes in the calls that are chained to it,
// and a method without arguments acts on what comes before it.
func (l *lexer) operands(i int, kind Kind) []token {
	if l.at(i+1).is("(") && l.at(i+2).is(")") && l.at(i-1).is(".") {
		start := i - 1
		for start > 0 && i-start < longestStatement && !l.at(start-1).is("; { =") && l.at(start-1).text != "\n" {
			start--
		}
		return l.tokens[start : i-1]
	}
	end, depth := i+1, 0
	for ; end < len(l.tokens); end++ {
		t := l.tokens[end]
		continues := depth > 0 || l.at(end-1).is(",") || l.at(end+1).is(".")
		switch {
		case end-i == longestStatement:
			return append(slices.Clip(l.tokens[i+1:end]), token{kind: name, text: "more"})
		case t.is("( [ {"):
			depth++
		case t.is(") ] }") && depth == 1 && kind != Starts && l.at(i+1).is("( [ {"):
			return l.tokens[i+1 : end+1]
		case t.is(") ] }") && depth > 0:
			depth--
		case t.is(") ] } ;"), t.text == "\n" && t.kind == punctuation && !continues, depth == 0 && t.kind == name && listed("if unless or and do", t.text):
			return l.tokens[i+1 : end]
		}
	}
	return l.tokens[i+1 : end]
}

// arguments spells out what the tokens say: each word of a command, or each path.
func arguments(tokens []token, kind Kind) (args []string) {
	depth, outer, parts := 0, 0, []string(nil)
	if len(tokens) > 0 && tokens[0].is("( [ {") {
		outer = 1
	}
	flush := func() {
		if len(parts) > 0 {
			args, parts = append(args, strings.Join(parts, "/")), nil
		}
	}
	for i, t := range tokens {
		switch {
		case t.is("( [ {"):
			depth++
		case t.is(") ] }"):
			depth--
		case t.is(","):
			if depth <= outer {
				flush()
			}
		case t.is("+ . / * %") && i > 0 && tokens[i-1].kind == text && (kind == Starts || t.is("+ * %") || i+1 < len(tokens) && tokens[i+1].kind == text):
			parts = append(parts, Hole) // text that is joined or changed
		case t.kind == punctuation:
		case kind == Starts && t.kind == text:
			if flush(); i < 2 || tokens[i-2].text != "expect" {
				args = append(args, t.text)
			}
		case kind != Starts && kind != Variable && listed(homeWords, t.text):
			parts = append(parts, "~")
		case t.kind == text, kind == Variable && depth > 0:
			parts = append(parts, t.text)
		case kind == Starts && !listed(commandWords, t.text), kind != Starts && !listed(pathWords+" fetch", t.text):
			parts = append(parts, Hole)
		}
	}
	flush()
	return args
}

func listed(list, word string) bool { return wordlist.Has(list, word, ' ') }

func containsAny(text, parts string) bool {
	return slices.ContainsFunc(strings.Fields(parts), func(part string) bool { return strings.Contains(text, part) })
}
