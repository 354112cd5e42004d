// Package rule matches permission rules, in Claude Code's syntax, against what
// a call will do. A rule stays text until a call comes near it, so that a long
// list costs little.
package rule

import (
	"errors"
	"strings"
)

// Rule is "Tool" or "Tool(specifier)".
type Rule struct {
	Text   string
	Origin *Origin
}

// Origin is the file that a rule came from.
type Origin struct {
	// Source is "policy", "team", "flag", "user", "project" or "local".
	Source string
	File   string
	// Anchor is the folder that a path with one leading slash is under.
	Anchor string
	// Project, if set, is the folder that relative paths are under, in place of the call's project.
	Project string
	// Host marks a file that belongs to an agent program rather than to autogate.
	Host bool
}

func (o *Origin) String() string {
	if o.Source == "team" { // its file is only a copy
		return "team's policy"
	}
	return o.Source + " settings (" + o.File + ")"
}

// Set is the rules in force.
type Set struct {
	Deny, Ask, Allow []Rule
}

// The ways in which a rule can be malformed.
var (
	// ErrNoTool means that nothing can be made of the rule.
	ErrNoTool    = errors.New(`it does not start with a tool's name, as in "Bash(git push *)"`)
	errUnclosed  = errors.New("it does not end with a closing parenthesis")
	errEmpty     = errors.New("its parentheses are empty")
	errSpaceName = errors.New("it has a space after the tool's name")
)

// Check reports what is malformed in a rule's text. A malformed rule never
// allows. In deny and ask it counts as what it evidently means, unless the
// error is ErrNoTool.
func Check(text string) error {
	_, _, err := parse(text)
	return err
}

// parse splits a rule. The specifier is empty when the rule covers the whole tool.
func parse(text string) (tool, specifier string, err error) {
	text = strings.TrimSpace(text)
	if strings.HasPrefix(text, "*") && strings.HasSuffix(text, "*") && strings.Contains(text, ")") { // Markdown's emphasis
		return "", "", ErrNoTool
	}
	end := 0
	for end < len(text) && (isNameByte(text[end]) || text[end] == '*' || text[end] == '.' || text[end] == ':') {
		end++
	}
	tool, rest := text[:end], text[end:]
	if rest == "" && tool != "" {
		return tool, "", nil
	}
	if strings.HasPrefix(rest, " ") {
		rest, err = strings.TrimLeft(rest, " "), errSpaceName
	}
	if tool == "" || rest[0] != '(' {
		return "", "", ErrNoTool
	}
	closing := strings.LastIndexByte(rest, ')')
	if closing != len(rest)-1 {
		err = errUnclosed
	}
	if closing < 0 {
		closing = len(rest)
	}
	switch specifier = strings.TrimSpace(rest[1:closing]); specifier {
	case "":
		err = errEmpty
	case "*":
		specifier = ""
	}
	return tool, specifier, err
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

// wildcard matches text against a pattern in which star stands for any run of characters.
func wildcard(pattern, text, star string) bool {
	head, rest, wild := strings.Cut(pattern, star)
	if !wild {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, head)
	for ok {
		var part string
		if part, rest, wild = strings.Cut(rest, star); !wild {
			return strings.HasSuffix(text, part)
		}
		_, text, ok = strings.Cut(text, part)
	}
	return false
}
