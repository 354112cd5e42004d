package trace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// Into returns where cp or mv puts source: inside target if that is a folder.
func (s Scope) Into(source, target string) string {
	if strings.HasSuffix(target, "/") || s.Exists(target) == workspace.Dir {
		if name := filepath.Base(source); Known(name) {
			return strings.TrimSuffix(target, "/") + "/" + name
		}
		if at := s.locate(source, false); at.tree != nil {
			return s.Listing(s.Show(target)+"/…", target, &effect.Tree{Include: at.tree.Include})
		}
	}
	return target
}

// Flattens records it if the files of a listing go into one folder, where those of the same name replace each other.
func (s Scope) Flattens(listing string) {
	at := s.locate(listing, false)
	if at.tree == nil || s.Recalled || s.Place != "" {
		return
	}
	files, _ := s.Space.Sources(at.path, func(file string) bool { return workspace.Selects(at.tree, at.path, file) })
	seen := map[string]string{}
	for _, file := range files {
		if first, repeated := seen[filepath.Base(file)]; repeated {
			s.Delete(first)
			s.Delete(file) // the order is not known
			return
		}
		seen[filepath.Base(file)] = file
	}
}

// Copy records that a file or folder is copied to exactly the target path.
func (s Scope) Copy(source, target string) {
	contents := s.ReadTree(source, &effect.Tree{})
	from, to := s.Resolve(source), s.Resolve(target)
	if from == "" || to == "" || s.Place != "" {
		s.Write(target, contents)
		return
	}
	s.place(from, target, contents, effect.Made)
}

// Move records that a file or folder is moved to exactly the target path.
func (s Scope) Move(source, target string) {
	if host, from := s.unmounted(source); host.Place != s.Place {
		if other, to := s.unmounted(target); other.Place != s.Place {
			host.Move(from, to)
		} else { // it goes when the container does
			host.DeleteTree(from, &effect.Tree{})
		}
		return
	}
	from := s.locate(source, false)
	if s.Resolve(target) == "/dev/null" {
		s.DeleteTree(source, &effect.Tree{})
		return
	}
	if from.path == "" || s.Place != "" {
		s.Modify(source, "", "")
		s.Write(target, s.Derived("", source))
		return
	}
	e := effect.Effect{Kind: effect.Write, Action: effect.ActMove, Risk: effect.Routine, Target: from.path, Link: from.link, Tree: from.tree}
	if e.Tree == nil && s.entry(from.path) == workspace.Dir {
		e.Tree = &effect.Tree{}
	}
	if s.wipes(&e, location{path: from.path, tree: e.Tree}) {
		e.Summary = "moves away " + strings.TrimPrefix(e.Summary, "wipes ")
	} else {
		s.weighPlace(&e, "moves", "")
	}
	s.Add(e)
	if from.tree == nil && e.Tree != nil {
		s.doubt(from.path, true)
	}
	// A move reads too, as far as a Read rule or a secret is concerned.
	contents := s.ReadTree(source, e.Tree)
	kind := effect.Moved
	if s.drafts[from.path] != nil && s.Space.Stat(from.path) == workspace.Absent && len(s.movesAround(from.path)) == 0 {
		kind = effect.Made
	}
	s.place(from.path, target, contents, kind)
}

// place puts what lies at from at target.
func (s Scope) place(from, target, contents string, kind effect.MarkKind) {
	text := s.Text(contents)
	at, e, ok := s.change(target, text)
	if !ok {
		return
	}
	rewrite := slices.Contains(s.Taint(contents).Files, at.path)
	if !rewrite && !s.restoresBackup(from, at.path) {
		s.weighOverwrite(&e, s.merged(from, at), false)
		if s.Space.Stat(at.path) == workspace.File && (s.Space.InTemp(from) || s.drafts[from] != nil || s.Made(from)) {
			e.Doubtful = s.checkReplacement(at.path, text) // an edit by way of a scratch file
		}
	} else if rewrite {
		s.CheckFilters(at.path, contents)
	}
	if kind == effect.Moved {
		e.Action = effect.ActMove
	}
	s.Add(e)
	if at.tree != nil {
		s.Reshapes()
		s.Mark(effect.Moved, at.path, from)
		return
	}
	// After the fact, a copy into a folder cannot be told from a copy that made the folder.
	existed := s.Space.Stat(at.path) != workspace.Absent && (!s.Recalled || s.Space.Stat(at.path) == workspace.Dir)
	if rewrite || kind == effect.Made && existed {
		kind = effect.Edited
	}
	s.Mark(kind, at.path, from)
	s.noteSecret(at.path, contents, true)
	asOnDisk := s.drafts[from] == nil && s.source(from) == from && s.Space.Stat(from) == workspace.File
	s.overwrite(at.path, &draft{entry: s.entry(from), from: from, moved: kind == effect.Moved, asOnDisk: asOnDisk})
}

// merged narrows a folder that another one is copied over to the names that the other brings.
func (s Scope) merged(from string, at location) location {
	if at.tree != nil || s.entry(from) != workspace.Dir || s.Space.Stat(at.path) != workspace.Dir || s.reshaped || s.built {
		return at
	}
	if names, ok := s.List(from); ok {
		at.tree = named(names)
	}
	return at
}

// named returns the tree of the paths, which are relative to its root, and of all below them.
func named(paths []string) *effect.Tree {
	tree, escape := &effect.Tree{}, strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
	for _, path := range paths {
		tree.Include = append(tree.Include, "/"+escape.Replace(path))
	}
	return tree
}

// restoresBackup reports whether from is a copy that the session made of path.
func (s Scope) restoresBackup(from, path string) bool {
	return s.source(from) == path || s.copiedFrom(from) == path
}

// Link records that a symlink or hard link at path leads to target.
func (s Scope) Link(target, path string, symbolic bool) {
	at := s.locate(path, false)
	leadsTo := s
	if symbolic && at.path != "" {
		leadsTo.Dir = filepath.Dir(at.path)
	}
	if !symbolic {
		// A hard link is a second name that no later check could see through.
		s.Read(target)
		s.Modify(target, "", "")
	}
	if at.path == "" || at.tree != nil || s.Place != "" {
		s.Modify(path, "", "")
		return
	}
	e := effect.Effect{Kind: effect.Write, Action: effect.ActEdit, Risk: effect.Routine, Target: at.path}
	s.weighPlace(&e, "links", "")
	s.weighOverwrite(&e, at, false)
	s.Add(e)
	s.overwrite(at.path, &draft{entry: workspace.Link, text: leadsTo.Resolve(target)})
}
