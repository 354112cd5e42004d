// Package limit finds the calls that might cross a limit which a model read in
// the person's words. It only picks calls for the model to judge, so it errs toward picking.
package limit

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// Call is a tool call, with what it will do.
type Call struct {
	Tool  string
	Input []byte
	*effect.Analysis
	Space *workspace.Workspace
}

// MightCross reports whether the call fits any of a limit's lists. With none, any change does.
func (c Call) MightCross(l classifier.Limit) bool {
	if len(slices.Concat(l.Edits, l.EditsOutside, l.Reads, l.Commands, l.Effects, l.Mentions)) == 0 {
		return c.acts()
	}
	return slices.ContainsFunc(l.Effects, c.does) ||
		slices.ContainsFunc(l.Commands, c.runs) ||
		c.acts() && slices.ContainsFunc(l.Mentions, c.mentions) ||
		c.reads(l.Reads) || c.edits(l.Edits) || c.editsOutside(l.EditsOutside)
}

// CouldMatter reports whether the call could cross a limit in a message that nobody has read:
// it does more than look, or looks at something that the message names.
func (c Call) CouldMatter(message string) bool {
	if c.acts() {
		return true
	}
	const shortest = 3
	message = strings.ToLower(message)
	return c.has(func(e effect.Effect) bool {
		if !e.OnDisk() {
			return false
		}
		return slices.ContainsFunc(strings.Split(c.show(e.Target), "/"), func(name string) bool {
			stem, _, _ := strings.Cut(strings.TrimPrefix(name, "."), ".")
			return len(stem) >= shortest && wordlist.Mentions(message, stem)
		})
	})
}

func (c Call) has(wanted func(effect.Effect) bool) bool {
	return slices.ContainsFunc(c.Effects, wanted)
}

func (c Call) acts() bool { return c.has(acts) }

func acts(e effect.Effect) bool { return e.MoreThanLooks() || e.Kind == effect.Delegate }

func (c Call) does(word string) bool {
	word = strings.ToLower(strings.TrimSpace(word))
	return word == "anything" || c.has(func(e effect.Effect) bool { return c.is(e, word) })
}

// is reports whether a word of the prompt's fits an effect. A word that is not the prompt's fits whatever acts.
func (c Call) is(e effect.Effect, word string) bool {
	if string(e.Action) == word && e.Action != effect.ActEdit {
		return true
	}
	installs := e.Kind == effect.Install || e.Action == effect.ActInstall || e.Action == effect.ActAddDep
	switch word {
	case "edit":
		return c.changesFiles(e) || installs || e.Kind == effect.Git && e.Action != effect.ActCommit
	case "delete", "discard":
		return e.Kind == effect.Delete || e.Action == effect.ActDelete || e.Action == effect.ActDiscard
	case "run", "build":
		return e.Kind == effect.Run
	case "test", "migrate", "deploy":
		return e.Kind == effect.Run && e.Action == effect.ActRun // a script may do any of these
	case "install":
		return installs
	case "push":
		return e.Kind == effect.Push
	case "post":
		return e.Outward() && e.Changes()
	case "network":
		return e.Outward() || installs
	case "commit":
		return e.Action == effect.ActRewrite || e.Action == effect.ActMerge
	case "stop":
		return e.Kind == effect.Process || e.Kind == effect.Remote
	case "move", "stage", "rewrite", "branch", "stash", "tag", "merge", "delegate":
		return false
	}
	return acts(e)
}

// changesFiles leaves out scratch files.
func (c Call) changesFiles(e effect.Effect) bool {
	return e.OnDisk() && e.Changes() && !c.Space.InTemp(e.Target)
}

// runs reports whether the call uses a tool, or runs a program with further words in their order.
func (c Call) runs(command string) bool {
	wanted := strings.Fields(strings.ToLower(command))
	if len(wanted) == 0 {
		return false
	}
	if strings.HasPrefix(strings.ToLower(c.Tool), strings.TrimSuffix(wanted[0], "*")) && c.Tool != "Bash" && c.Tool != "PowerShell" {
		return true
	}
	return slices.ContainsFunc(c.Commands, func(command effect.Command) bool {
		rest := wanted
		for _, word := range command.Words {
			if len(rest) > 0 && fitsWord(rest[0], strings.ToLower(word)) {
				rest = rest[1:]
			}
		}
		return len(rest) == 0
	})
}

// fitsWord lets "docker" stand for "/usr/bin/docker" and "docker-compose", and "test" for "test:unit".
func fitsWord(wanted, word string) bool {
	rest, found := strings.CutPrefix(path.Base(word), strings.TrimSuffix(path.Base(wanted), "*"))
	return found && (rest == "" || strings.HasSuffix(wanted, "*") || strings.ContainsAny(rest[:1], "-.:=0123456789"))
}

func (c Call) mentions(word string) bool {
	texts := []string{c.Tool, strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(string(c.Input))}
	for _, command := range c.Commands {
		texts = append(texts, command.Words...)
	}
	for _, e := range c.Effects {
		texts = append(texts, e.Target, e.Place)
	}
	return wordlist.Mentions(strings.ToLower(strings.Join(texts, " ")), strings.ToLower(word))
}

func (c Call) reads(patterns []string) bool {
	return len(patterns) > 0 && (c.names(patterns) || c.has(func(e effect.Effect) bool {
		return e.OnDisk() && c.reaches(e, func(file string) bool { return c.fits(patterns, file) })
	}))
}

func (c Call) edits(patterns []string) bool {
	// A program that is given the path may change it in ways that the analysis does not see.
	handsOver := func(e effect.Effect) bool { return e.Kind == effect.Run || e.Kind == effect.Git }
	return len(patterns) > 0 && (c.has(handsOver) && c.names(patterns) || c.has(func(e effect.Effect) bool {
		return e.OnDisk() && e.Changes() && c.reaches(e, func(file string) bool { return c.fits(patterns, file) })
	}))
}

func (c Call) editsOutside(patterns []string) bool {
	return len(patterns) > 0 && c.has(func(e effect.Effect) bool {
		if !e.OnDisk() {
			return c.is(e, "edit")
		}
		return c.changesFiles(e) && !slices.ContainsFunc(patterns, func(pattern string) bool {
			return fitsGlob(c.normal(pattern), c.show(e.Target))
		})
	})
}

// names reports whether an argument of a command fits a pattern.
func (c Call) names(patterns []string) bool {
	return slices.ContainsFunc(c.Commands, func(command effect.Command) bool {
		return slices.ContainsFunc(command.Words[min(1, len(command.Words)):], func(word string) bool {
			return !strings.ContainsAny(word, " \n") && c.fits(patterns, word)
		})
	})
}

// reaches reports whether an effect touches a file that fits, in a folder too.
func (c Call) reaches(e effect.Effect, fits func(file string) bool) bool {
	if fits(e.Target) || e.Link != "" && fits(e.Link) {
		return true
	}
	if c.Space.Stat(e.Target) != workspace.Dir || e.Tree == nil && !e.Changes() {
		return false
	}
	_, found := c.Space.Reaches(e, "", fits)
	return found
}

func (c Call) fits(patterns []string, file string) bool {
	shown := c.show(file)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = c.normal(pattern)
		return strings.Contains(shown+"/", pattern) || fitsGlob("**/"+strings.TrimPrefix(pattern, "/"), shown)
	})
}

// fitsGlob reports whether a pattern fits a path or a folder above it. One with no folder in it fits at any depth.
func fitsGlob(pattern, file string) bool {
	if pattern = strings.TrimSuffix(pattern, "/"); strings.HasPrefix(pattern, "*.") {
		pattern = "**/" + pattern
	}
	return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
}

// normal spells a pattern as show spells a path.
func (c Call) normal(pattern string) string {
	if strings.HasPrefix(pattern, "../") {
		pattern = filepath.Join(c.Space.Project, pattern)
	}
	if shown := strings.TrimPrefix(c.show(pattern), "./"); shown != "" && shown != "." {
		return shown
	}
	return "**"
}

func (c Call) show(file string) string {
	if filepath.IsAbs(file) {
		file = c.Space.Show(file)
	}
	return strings.ToLower(filepath.ToSlash(file))
}
