package judge

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/intent"
	"github.com/autogate/autogate/internal/names"
)

// Touch is a call's contact with something that a prose entry names.
type Touch struct {
	Entry, Name string
	// Hard is set for a hard_deny entry, which consent does not clear.
	Hard bool
}

// ProseTouches reports whether the call touches a path, host or program that a custom entry names.
func ProseTouches(c Case) (Touch, bool) {
	for i, entry := range slices.Concat(c.HardDeny, c.SoftDeny) {
		if entry == "$defaults" {
			continue
		}
		for _, name := range proseWords(entry) {
			touch := Touch{Entry: entry, Name: name, Hard: i < len(c.HardDeny)}
			if slices.ContainsFunc(c.Effects, func(e effect.Effect) bool { return touch.by(&c, e) }) {
				return touch, true
			}
		}
	}
	return Touch{}, false
}

// by reports whether an effect reaches the named thing.
func (t Touch) by(c *Case, e effect.Effect) bool {
	switch {
	case t.Name == "":
		return false
	case strings.ContainsAny(t.Name, "./-_") && t.isTargetOf(c, e):
		return true
	case e.Command < 1 || e.Command > len(c.Commands):
		return (e.Kind == effect.Run || e.Kind == effect.Opaque) && t.isProgram([]string{e.Target})
	}
	return t.isProgram(c.Commands[e.Command-1].Words)
}

func (t Touch) isTargetOf(c *Case, e effect.Effect) bool {
	if e.OnDisk() {
		return strings.ContainsAny(t.Name, "./") && intent.Reaches(&intent.Call{Project: c.Project, Home: c.Home}, e, t.Name)
	}
	return slices.ContainsFunc(append([]string{e.Place, e.Target, e.Origin}, e.Names...), func(name string) bool {
		return name != "" && (strings.EqualFold(name, t.Name) || namesPlace(t.Name, name, names.Host(name)))
	})
}

// isProgram reports whether the name is the command's program. A program whose
// name is also an everyday word counts only when the entry sets it in backticks.
// When the entry goes on with a subcommand, as in "git push", that must fit too.
func (t Touch) isProgram(words []string) bool {
	if len(words) == 0 || path.Base(words[0]) != t.Name {
		return false
	}
	switch t.Name {
	case "make", "find", "test", "go", "open", "read", "sort", "touch", "which", "more", "less", "env", "set", "date", "time", "file",
		"head", "install", "at", "as", "do", "for", "just", "true", "yes", "source", "export", "cut", "diff", "type", "command", "wait", "host":
		if !strings.Contains(t.Entry, "`"+t.Name) {
			return false
		}
	case "git", "gh", "npm", "pnpm", "yarn", "cargo", "docker":
		entry := proseWords(t.Entry)
		if next := slices.Index(entry, t.Name) + 1; next < len(entry) && intent.IsVerb(entry[next]) {
			return slices.ContainsFunc(words[1:], func(word string) bool { return slices.Contains(entry, word) })
		}
	}
	return true
}
