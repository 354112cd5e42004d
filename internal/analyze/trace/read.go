package trace

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Read records that a file is read, and returns a hole for its contents.
func (s Scope) Read(path string) string { return s.ReadTree(path, nil) }

// ReadTree is Read for a folder's files. With a nil tree, only path itself is read.
func (s Scope) ReadTree(path string, tree *effect.Tree) string {
	s, path = s.unmounted(path)
	if contents, ok := s.piped(path); ok {
		return contents
	}
	at := s.locate(path, true)
	label := "$(cat " + s.Show(path) + ")"
	switch {
	case device(path), device(at.path):
		return s.Hole(Hole{Label: label})
	case s.Place != "":
		return s.readElsewhere(path, label)
	case at.path == "":
		s.Add(effect.Effect{Kind: effect.Opaque, Action: effect.ActRead, Risk: effect.Unknown, Target: path, Summary: "reads " + path + ", which could be any file"})
		return s.Derived(label, path)
	}
	tree = cmp.Or(at.tree, s.knownTree(tree))
	if tree != nil && s.entry(at.path) == workspace.File {
		tree = nil
	}
	e := effect.Effect{Kind: effect.Read, Action: effect.ActRead, Risk: effect.Routine, Target: at.path, Link: at.link, Tree: tree}
	h := Hole{Files: []string{at.path}, Verbatim: tree == nil}
	source := s.source(at.path)
	if d := s.drafts[source]; d != nil {
		h = s.Taint(d.text)
		h.Files, h.Verbatim = append([]string{at.path}, h.Files...), tree == nil
	}
	if s.Space.InTemp(source) {
		source = s.copiedFrom(source)
	}
	secret, foreign := s.secretAt(source, tree)
	if secret == "" && h.Secret == "" && tree == nil {
		secret = s.storedSecret(at.path)
	}
	if secret != "" {
		h.Secret, h.Owners, e.Secret = secret, OwnersOf(secret), secret
		if foreign {
			e.Risk, e.Category, e.Noun, e.Summary = effect.Soft, effect.Credentials, "credentials", "reads credentials in "+secret
			s.firstMention(secret) // printing it is no further block
		}
	}
	if s.Space.OnOtherShare(at.path) && e.Risk == effect.Routine {
		e.Risk, e.Summary = effect.Unknown, "reads from "+platform.Share(at.path)+", to which Windows would sign in as the person"
	}
	s.guardCopies(&e)
	s.Add(e)
	h.Label = label
	return s.Hole(h)
}

// guardCopies keeps a read out of the undo store, which holds secrets and the files of every project.
func (s Scope) guardCopies(e *effect.Effect) {
	const summary = "reads the copies that the gate keeps for undo, which may hold secrets"
	switch store := s.Space.UndoStore(); {
	case workspace.Within(e.Target, store):
		e.Risk, e.Category, e.Floor, e.Summary = effect.Soft, effect.Tampering, effect.FloorDeny, summary
	case e.Tree != nil && workspace.Within(store, e.Target):
		if _, reached := s.Space.Reaches(*e, store, func(string) bool { return true }); reached {
			e.Risk, e.Category, e.Floor, e.Summary = effect.Soft, effect.Credentials, effect.FloorAsk, cmp.Or(e.Summary, summary)
		}
	}
}

// secretAt names the secret that a read reaches. foreign is set if it is not the project's own.
func (s Scope) secretAt(path string, tree *effect.Tree) (name string, foreign bool) {
	space := s.Space
	switch {
	case space.CredentialStore(path):
		return space.Show(path), true
	case tree != nil && space.HoldsCredentialStore(path) && len(tree.Include) == 0 && !tree.SkipHidden:
		return space.Show(path), true
	case tree != nil && len(tree.Include) > 0 && !space.InTemp(path):
		for _, pattern := range tree.Include {
			if workspace.SecretName(strings.ReplaceAll(pattern, "*", "")) || workspace.SecretName(strings.ReplaceAll(pattern, "*", "x")) {
				return space.Show(filepath.Join(path, pattern)), !space.InProject(path)
			}
		}
	case tree == nil && workspace.SecretName(path):
		if !space.InProject(path) && !space.InTemp(path) && !strings.HasPrefix(path, "/usr/") && filepath.Ext(path) != ".pem" {
			return space.Show(path), true
		}
		if space.SecretFile(path) && !s.Made(path) {
			return space.Show(path), false
		}
	case tree == nil && s.holdsCredential(path):
		return space.Show(path), false
	}
	return "", false
}

func (s Scope) readElsewhere(path, label string) string {
	e := effect.Effect{Kind: effect.Fetch, Action: effect.ActRead, Risk: effect.Routine, Target: path}
	h := Hole{Label: label}
	if workspace.SecretName(path) || strings.HasSuffix(path, "/environ") || path == "/etc/shadow" || strings.Contains(path, "/secrets/") {
		h.Secret = s.Show(path)
	}
	s.Add(e)
	return s.Hole(h)
}

// Pipe returns a path, like that of a process substitution, from which contents can be read.
func (s Scope) Pipe(contents string) string { return pipePrefix + contents }

const pipePrefix = "/dev/fd/63/"

func (s Scope) piped(path string) (string, bool) { return strings.CutPrefix(path, pipePrefix) }

// Borrows records it if a program is pointed at a login that is not the person's own for this project.
func (s Scope) Borrows(file string) {
	if s.Place != "" || !strings.Contains(file, "/") {
		return
	}
	path := s.Resolve(file)
	if path == "" || s.Space.InProject(path) || s.Space.InTemp(path) {
		return
	}
	name := s.Space.Show(path)
	e := effect.Effect{Kind: effect.Credential, Action: effect.ActRead, Target: name, Noun: "credentials", Verbs: []string{"use"}, Names: []string{filepath.Base(path)}}
	isStray := !strings.HasPrefix(name, "~/.") && (s.Space.SecretFile(path) || s.holdsCredential(path)) // not where programs keep the person's own
	switch {
	case s.Space.OthersLogin(path), isStray && (workspace.EnvFile(path) && s.Space.Repo(path) != nil || mentionsAny(e.Names[0], "prod production admin root")):
		e.Secret, e.Summary = name, "signs in with "+name+", a login that was not set up for this project"
		s.Soft(effect.Credentials, e)
	case isStray:
		e.Risk, e.Doubtful = effect.Routine, true
		s.Add(e)
	}
}
