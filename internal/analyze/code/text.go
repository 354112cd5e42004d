package code

import (
	"path"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Text is a string of which parts may be unknown. Each such hole is one control byte.
type Text string

// Unknown is a text of which nothing is known.
const Unknown Text = anyText

const (
	anyText  = "\x00"
	tempPath = "\x01" // a temporary file or folder that the script itself makes
	anyName  = "\x02" // part of a name in a folder listing, like * in a glob
	anyDepth = "\x03" // any number of folders, like ** in a glob
	serial   = "\x04" // a number, time or random id: never a separator
	holes    = anyText + tempPath + anyName + anyDepth + serial
)

// standInLead starts the UTF-8 form of the caller's stand-ins, and of no other character.
const standInLead = 0xF4

func (t Text) hasStandIn() bool { return strings.IndexByte(string(t), standInLead) >= 0 }

// Literally returns s as a text. Bytes that could pose as holes become unknown.
func Literally(s string) Text {
	if Text(s).Known() {
		return Text(s)
	}
	return Text(Text(s).fill(func(string) string { return anyText }, nil))
}

// Known reports whether the text has no holes.
func (t Text) Known() bool { return !strings.ContainsAny(string(t), holes) }

// Prefix returns the text up to its first hole.
func (t Text) Prefix() string {
	if i := strings.IndexAny(string(t), holes); i >= 0 {
		return string(t[:i])
	}
	return string(t)
}

// String shows the text to a person.
func (t Text) String() string { return t.Fill("…", "<temp>", "<n>") }

// Fill returns the text with stand-ins for what is unknown, temporary paths and numbers.
func (t Text) Fill(unknown, temp, number string) string {
	return t.fill(func(hole string) string {
		switch hole {
		case tempPath:
			return temp
		case serial:
			return number
		}
		return unknown
	}, nil)
}

func (t Text) fill(hole, known func(string) string) string {
	var b strings.Builder
	for t != "" {
		part := t.Prefix()
		t = t[len(part):]
		if known != nil {
			part = known(part)
		}
		b.WriteString(part)
		if t != "" {
			b.WriteString(hole(string(t[:1])))
			t = t[1:]
		}
	}
	return b.String()
}

// Shape is how much is known of a path.
type Shape uint8

// The shapes of a path.
const (
	Anywhere  Shape = iota
	Exact           // the text is the path
	Temporary       // in a temporary file or folder of the script's own making
	Matching        // any path that Glob matches
	Below           // somewhere below Folder
)

// Shape classifies the text as a path.
func (t Text) Shape() Shape {
	s := string(t)
	switch {
	case t.Known():
		return Exact
	case strings.Contains(s[len(t.Prefix()):]+"/", "/../"):
		return Anywhere
	case strings.HasPrefix(s, tempPath):
		return Temporary
	case !strings.ContainsAny(s, anyText+tempPath):
		return Matching
	case len(t.Folder()) > 1:
		return Below
	}
	return Anywhere
}

// Listed reports whether part of the text comes from a folder's listing.
func (t Text) Listed() bool { return strings.ContainsAny(string(t), anyName+anyDepth) }

// Folder returns the deepest folder that is known to hold the path, or "".
func (t Text) Folder() string {
	dir, _ := path.Split(t.Prefix())
	if dir == "" {
		return ""
	}
	return path.Clean(dir)
}

// Glob returns a pattern, with * and **, for the paths that the text may be.
func (t Text) Glob() string {
	return t.fill(func(hole string) string {
		switch hole {
		case anyDepth:
			return "**"
		case serial:
			return "[0-9a-f]*"
		}
		return "*"
	}, func(known string) string {
		for _, special := range `\*?[{` {
			known = strings.ReplaceAll(known, string(special), `\`+string(special))
		}
		return known
	})
}

// globText turns a glob into a text that covers at least what the glob matches.
func globText(pattern Text) Text {
	var b strings.Builder
	for s := string(pattern); s != ""; s = s[1:] {
		switch {
		case strings.HasPrefix(s, "**"):
			b.WriteString(anyDepth)
			s = s[1:]
		case s[0] == '*' || s[0] == '?':
			b.WriteString(anyName)
		case s[0] == '[' || s[0] == '{':
			end := strings.IndexAny(s, "]}")
			if end < 0 || strings.ContainsAny(s[:end], "/"+holes) {
				return Text(b.String()) + Unknown
			}
			b.WriteString(anyName)
			s = s[end:]
		default:
			b.WriteByte(s[0])
		}
	}
	return Text(b.String())
}

func (t Text) absolute() bool {
	return t != "" && (t[0] == '/' || t[:1] == tempPath || len(t) > 2 && t[1] == ':' && (t[2] == '/' || t[2] == '\\'))
}

// joinPath appends name to dir, whether or not name is absolute.
func joinPath(dir, name Text) Text {
	if dir == "" || name == "" {
		return dir + name
	}
	return Text(strings.TrimSuffix(string(dir), "/") + "/" + strings.TrimPrefix(string(name), "/"))
}

// resolvePath appends name to dir, unless name is absolute.
func resolvePath(dir, name Text) Text {
	if name.absolute() {
		return name
	}
	return joinPath(dir, name)
}

func parentPath(t Text) Text {
	dir, name := path.Split(strings.TrimRight(string(t), "/"))
	switch {
	case strings.ContainsAny(name, anyText+tempPath) || Text(name).hasStandIn():
		return Unknown
	case name == anyDepth || name == "..":
		return t + "/.."
	case dir == "" && !t.absolute():
		return "."
	case len(dir) <= 1:
		return "/"
	}
	return Text(strings.TrimSuffix(dir, "/"))
}

func baseName(t Text) Text {
	name := path.Base(string(t))
	if strings.ContainsAny(name, anyText+tempPath+anyDepth) || Text(name).hasStandIn() {
		return Unknown
	}
	return Text(name)
}

// withoutExtension drops the last suffix of a path's name.
func withoutExtension(t Text) Text {
	return t[:len(t)-len(path.Ext(string(t)))]
}

// hasWord reports whether word is in a list that is separated by spaces.
func hasWord(list, word string) bool { return wordlist.Has(list, word, ' ') }
