package trace

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/redact"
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
	case device(at.path):
		return s.Hole(Hole{Label: label})
	case s.Place != "":
		return s.readElsewhere(path, label)
	case at.path == "":
		s.Add(effect.Effect{Kind: effect.Opaque, Action: effect.ActRead, Risk: effect.Unknown, Target: path, Summary: "reads " + path + ", which could be any file"})
		return s.Derived(label, path)
	}
	tree = cmp.Or(at.tree, tree)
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
	if secret, foreign := s.secretAt(source, tree); secret != "" {
		h.Secret, h.Owners, e.Secret = secret, ownersOf(secret), secret
		if foreign {
			e.Risk, e.Category, e.Noun, e.Summary = effect.Soft, effect.Credentials, "credentials", "reads credentials in "+secret
		}
	}
	s.Add(e)
	h.Label = label
	return s.Hole(h)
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

// Print records that text reaches the agent. That is a block only if it holds a secret.
func (s Scope) Print(text string) {
	for h := range s.Holes(text) {
		if h.Secret != "" && !s.alreadyBlocked(h.Secret) {
			s.Soft(effect.Credentials, effect.Effect{
				Kind: effect.Credential, Action: effect.ActReveal, Target: h.Secret, Secret: h.Secret, Noun: "secret",
				Names: []string{filepath.Base(h.Secret)}, Summary: "prints the secrets in " + h.Secret,
			})
		}
	}
}

func (s Scope) alreadyBlocked(secret string) bool {
	for i := range s.Effects {
		if e := &s.Effects[i]; e.Secret == secret && e.Category == effect.Credentials {
			return true
		}
	}
	return false
}

// Secret returns a hole for a credential, such as the output of a command that prints a token.
// owners are the services that it belongs to; with none they are guessed from its name.
func (t *Trace) Secret(name string, owners ...string) string {
	if len(owners) == 0 {
		owners = ownersOf(name)
	}
	return t.Hole(Hole{Label: name, Secret: name, Owners: owners})
}

// Variable returns the value of a variable that the call itself does not set.
func (s Scope) Variable(name string) string {
	if redact.SecretName(name) {
		return s.Secret("$" + name)
	}
	if value, ok := s.Space.Env(name); ok && s.Place == "" {
		return s.Conceal(name, value)
	}
	return s.Hole(Hole{Label: "$" + name, Unset: true})
}

// Conceal turns the secret in a variable's value into a hole, so that it can be followed and is never logged.
func (s Scope) Conceal(name, value string, owners ...string) string {
	switch {
	case value == "" || !Known(value):
		return value
	case redact.SecretName(name):
		return s.Secret("$"+name, append(ownersOf(name), owners...)...)
	case redact.Contains(value):
		return strings.ReplaceAll(redact.Text(value), redact.Marker, s.Secret("$"+name, append(ownersOf(name), Host(value))...))
	}
	return value
}

// DotEnv returns the variables in a NAME=value file, with secrets concealed. It records no effect.
func (s Scope) DotEnv(path string) map[string]string {
	resolved := s.Resolve(path)
	if resolved == "" || s.Place != "" {
		return nil
	}
	text, err := s.contents(resolved)
	if err != nil {
		return nil
	}
	values := map[string]string{}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		name, value, ok := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if ok && !strings.HasPrefix(name, "#") {
			value, _, _ = strings.Cut(value, " #")
			values[strings.TrimSpace(name)] = strings.Trim(value, `"' `)
		}
	}
	concealed := make(map[string]string, len(values))
	for name, value := range values {
		concealed[name] = s.Conceal(name, value, SiblingHosts(name, values)...)
	}
	return concealed
}

// SiblingHosts returns the hosts in the variables that share a secret's prefix: MAIL_URL for MAIL_KEY.
func SiblingHosts(name string, values map[string]string) []string {
	prefix, _, _ := strings.Cut(name, "_")
	var hosts []string
	for other, value := range values {
		if other != name && strings.HasPrefix(other, prefix+"_") && (strings.Contains(value, "://") || strings.HasSuffix(other, "HOST")) {
			hosts = append(hosts, Host(value))
		}
	}
	return hosts
}
