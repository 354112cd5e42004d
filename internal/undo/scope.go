package undo

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// target is a path that a call names.
type target struct {
	Path rawPath `json:"path"`
	// Tree says what below a folder is reached. Without it only the folder itself is.
	Tree *effect.Tree `json:"tree,omitzero"`
	// Writes is set if the call writes this very file.
	Writes bool `json:"writes,omitzero"`
}

// Scope is what a call may change.
type Scope struct {
	// Beyond describes what no copy can reverse.
	Beyond []string

	space   *workspace.Workspace
	roots   []string
	targets []target
	// lost holds files that git will remove or overwrite.
	lost    []string
	runsGit bool
}

// Empty reports whether the call changes nothing, and so needs no record.
func (s Scope) Empty() bool { return len(s.roots)+len(s.targets)+len(s.Beyond) == 0 }

// ScopeOf works out what to save before a call. For reads it does not touch the disk.
func ScopeOf(space *workspace.Workspace, effects []effect.Effect, commands ...effect.Command) Scope {
	s := Scope{space: space}
	for i := range effects {
		switch e := &effects[i]; e.Kind {
		case effect.Read, effect.Fetch, effect.Credential, effect.Delegate, effect.Listen:
		case effect.Write, effect.Delete:
			if e.OnDisk() {
				s.addFile(e)
			} else {
				s.addBeyond(e)
			}
		case effect.Git:
			s.runsGit = true
			s.addCode(e)
		case effect.Run, effect.Install, effect.Opaque:
			if !e.Absent && e.Action != effect.ActRead {
				s.addCode(e)
			}
			if e.Command > 0 && e.Command <= len(commands) && commands[e.Command-1].Unfamiliar {
				s.addArguments(e.Dir, commands[e.Command-1].Words[1:])
			}
			if e.Kind == effect.Install && e.Category == effect.OutsideProject {
				s.addBeyond(e)
			}
		case effect.Safeguard: // it comes with the effect that does the work
		default:
			if s.addBeyond(e); e.Place == "localhost" && e.Kind == effect.Remote {
				s.addCode(e) // the database may be a file
			}
		}
	}
	return s
}

func (s *Scope) addBeyond(e *effect.Effect) {
	s.note(cmp.Or(e.Summary, strings.Join(strings.Fields(string(e.Action)+" "+e.Noun+" "+e.Target+" "+e.Place), " ")))
}

func (s *Scope) note(text string) {
	const most = 20
	if len(s.Beyond) < most && !slices.Contains(s.Beyond, text) {
		s.Beyond = append(s.Beyond, text)
	}
}

// addCode covers an effect that may change any file around it.
func (s *Scope) addCode(e *effect.Effect) {
	if !s.addTree(s.space.Project) {
		s.note("may change files in " + s.space.Show(s.space.Project) + ", which is too broad a folder to save")
	}
	s.addTree(s.space.Resolve(e.Dir))
	s.addLost(e)
}

// addArguments covers the files that an unknown program is given, since it may change any of them.
func (s *Scope) addArguments(dir string, words []string) {
	for _, word := range words {
		path := word[strings.IndexByte(word, '=')+1:]
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if path = s.space.Resolve(path); s.space.Stat(path) == workspace.File && look(path).Size <= largestUnnamed {
			s.targets = append(s.targets, target{Path: rawPath(path), Tree: &effect.Tree{}})
		}
	}
}

func (s *Scope) addLost(e *effect.Effect) {
	for _, name := range e.Lost {
		if path := s.space.Locate(name); s.space.Stat(path) != workspace.Absent { // some are stashes and commits
			s.lost = append(s.lost, path)
			s.addTree(path)
		}
	}
}

// addTree covers the repository or project that holds path, if there is one.
func (s *Scope) addTree(path string) bool {
	root := ""
	if workspace.Within(path, s.space.Project) {
		root = s.space.Project
	}
	if path != "" {
		if repo := s.space.Repo(path); repo != nil && !s.tooBroad(repo.Root) {
			root = repo.Root
		}
	}
	if root == "" || s.tooBroad(root) {
		return false
	}
	if !slices.Contains(s.roots, root) {
		s.roots = append(s.roots, root)
	}
	return true
}

func (s *Scope) tooBroad(dir string) bool {
	return workspace.Within(s.space.Home, dir) || filepath.Dir(dir) == dir
}

func (s *Scope) addFile(e *effect.Effect) {
	path := e.Target
	if !filepath.IsAbs(path) || workspace.WithinAny(path, []string{"/proc", "/sys"}) {
		return
	}
	if e.Link != "" { // an edit may replace the link
		link := filepath.Join(s.space.Resolve(filepath.Dir(e.Link)), filepath.Base(e.Link))
		s.targets = append(s.targets, target{Path: rawPath(link)})
	}
	if e.Backup != "" {
		s.targets = append(s.targets, target{Path: rawPath(cmp.Or(e.Link, path) + e.Backup), Tree: &effect.Tree{}})
	}
	if s.space.Stat(path) != workspace.Dir {
		// It may be a folder afterwards, in folders that are new too.
		s.targets = append(s.targets, target{rawPath(path), &effect.Tree{}, e.Kind == effect.Write && e.Action != effect.ActMove})
		for dir := filepath.Dir(path); s.space.Stat(dir) == workspace.Absent && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			s.targets = append(s.targets, target{Path: rawPath(dir)})
		}
		return
	}
	reach := e.Tree
	// A formatter that is given a folder is like a build: it does not name the secrets and ignored files there.
	if inTree := s.addTree(path); inTree && reach != nil && e.Action == effect.ActEdit && len(reach.Include) == 0 {
		reach = nil
	}
	if reach != nil && s.tooBroad(path) {
		s.note("changes files in " + s.space.Show(path) + ", which is too broad a folder to save")
		reach = nil
	}
	s.targets = append(s.targets, target{Path: rawPath(path), Tree: reach})
	s.addLost(e)
}

// allTargets adds the lost files. One in a folder that the trees leave out stands for that folder, since only the first few are listed.
func (s Scope) allTargets(trees []entries) []target {
	targets, seen := slices.Clone(s.targets), map[string]bool{}
	for _, path := range s.lost {
		for above := range workspace.Upward(path) {
			if slices.ContainsFunc(trees, func(list entries) bool { return list.at(above).Skip == LargeIgnored }) {
				path = above
			}
		}
		if !seen[path] {
			seen[path] = true
			targets = append(targets, target{Path: rawPath(path), Tree: &effect.Tree{}})
		}
	}
	return targets
}
