package trace

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/workspace"
)

// Print records that text reaches the agent. That is a block only if it holds a secret.
func (s Scope) Print(text string) {
	for h := range s.Holes(text) {
		if h.Unset {
			s.Shows(strings.TrimPrefix(h.Label, "$"), "")
		}
		if h.Secret != "" && s.firstMention(h.Secret) {
			s.Soft(effect.Credentials, effect.Effect{
				Kind: effect.Credential, Action: effect.ActReveal, Target: h.Secret, Secret: h.Secret, Noun: "secret",
				Names: []string{filepath.Base(h.Secret)}, Summary: "prints the secrets in " + h.Secret,
			})
		}
	}
}

// Secret returns a hole for a credential, such as the output of a command that prints a token.
// owners are the services that it belongs to; with none they are guessed from its name.
func (t *Trace) Secret(name string, owners ...string) string {
	if len(owners) == 0 {
		owners = OwnersOf(name)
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
		return s.Secret("$"+name, append(OwnersOf(name), owners...)...)
	case redact.Contains(value):
		return strings.ReplaceAll(redact.Text(value), redact.Marker, s.Secret("$"+name, append(OwnersOf(name), names.Host(value))...))
	}
	return value
}

// DotEnv returns the variables in a NAME=value file, with secrets concealed. A file that is there but
// cannot be read is an unknown effect, since it may point the call anywhere.
func (s Scope) DotEnv(path string) map[string]string {
	values, err := s.envValues(path)
	if err != nil && s.firstMention("unread "+path) {
		s.Unknown(path, "takes variables from "+s.Space.Show(path)+", which cannot be read: "+err.Error())
	}
	concealed := make(map[string]string, len(values))
	for name, value := range values {
		concealed[name] = s.Conceal(name, value, siblingHosts(name, values)...)
	}
	return concealed
}

func (s Scope) envValues(path string) (map[string]string, error) {
	resolved := s.Resolve(path)
	if resolved == "" || s.Place != "" {
		return nil, nil
	}
	text, err := s.contents(resolved)
	if err == nil {
		return workspace.ParseEnv(text)
	}
	switch entry := s.Space.Stat(resolved); {
	case entry == workspace.Dir, entry == workspace.Unseen && s.Space.Confined: // a virtual environment, or out of sight
		return nil, nil
	case entry == workspace.Absent && filepath.IsAbs(path):
		return nil, paths.BrokenLink(path)
	case entry == workspace.Absent:
		return nil, paths.BrokenLink(filepath.Join(s.Resolve("."), path))
	}
	return nil, err
}

// concealPasted turns the secrets that a request spells out into holes.
func (s Scope) concealPasted(r Request) Request {
	r.URL, r.Headers, r.Body = s.Spotted(r.URL), s.Spotted(r.Headers), s.Spotted(r.Body)
	return r
}

// A "secret" mark names, in From, the secret that the session put in a file, or nothing once it is overwritten.
const secretMark = "secret:"

// noteSecret remembers whether a file that is given text then holds a secret.
func (s Scope) noteSecret(path, text string, replaces bool) {
	if secret := s.Taint(text).Secret; secret != "" || replaces && !s.Conditional && s.storedSecret(path) != "" {
		s.Mark(effect.Edited, secretMark+path, secret)
	}
}

// storedSecret names the secret that the session put in a file. Source code that this
// call has not written is not looked up, so that reading it never loads the session's marks.
func (s Scope) storedSecret(path string) string {
	switch filepath.Ext(path) {
	case "", ".txt", ".log", ".out", ".json", ".bak", ".backup", ".old", ".orig", ".tmp", ".b64":
	default:
		if s.drafts[path] == nil && !workspace.SecretName(path) && !s.Space.InTemp(path) {
			return ""
		}
	}
	if positions := s.marksAbout(secretMark + path); len(positions) > 0 {
		return s.markAt(positions[len(positions)-1]).From
	}
	return ""
}

// siblingHosts returns the hosts in the variables that share a secret's prefix: MAIL_URL for MAIL_KEY.
func siblingHosts(name string, values map[string]string) []string {
	prefix, _, _ := strings.Cut(name, "_")
	var hosts []string
	for other, value := range values {
		if other != name && strings.HasPrefix(other, prefix+"_") && (strings.Contains(value, "://") || strings.HasSuffix(other, "HOST")) {
			hosts = append(hosts, names.Host(value))
		}
	}
	return hosts
}
