package trace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// shapedSecret names a secret that only its shape gives away.
const shapedSecret = "key or token"

// liveSecrets returns the private keys, tokens and passwords in a file's text that are no samples.
func liveSecrets(file, text string) []string {
	isRecorded := mentionsAny(file, "cassette cassettes vcr recordings recorded har")
	if IsTest(file) && !isRecorded {
		return nil
	}
	secrets := []string{redact.Credential(text), remotePassword(text)}
	if isRecorded || !mentionsAny(file, "example examples sample template lock compose seed seeds mock mocks") {
		secrets = append(secrets, redact.Passwords(text)...)
	}
	if _, body, ok := strings.Cut(text, "PRIVATE KEY"); ok && isData(file) && strings.Contains(text, "-----BEGIN") && !strings.Contains(body, "...") {
		secrets = append(secrets, "PRIVATE KEY"+body[:min(len(body), 2*shortestKey)])
	}
	return slices.DeleteFunc(secrets, func(secret string) bool {
		return secret == "" || isStandIn(secret) || strings.Contains(secret, "123456")
	})
}

func mentionsAny(text, words string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return wordlist.Mentions(text, word) })
}

func isStandIn(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc([]string{"change", "example", "your", "xxxx", "placeholder", "dummy", "insecure", "local", "dev-", "dev_", "redacted", "filtered"}, func(word string) bool {
		return strings.Contains(value, word)
	})
}

// remotePassword returns a password in the URL of a server that is neither local nor an example.
func remotePassword(text string) string {
	for rest := text; strings.Contains(rest, "://"); {
		_, rest, _ = strings.Cut(rest, "://")
		login, host, _ := strings.Cut(rest[:max(strings.IndexAny(rest, " /\r\n\"'"), 0)], "@")
		_, password, _ := strings.Cut(login, ":")
		isRemote := strings.Contains(host, ".") && !LocalHost(names.Host(host)) && !isStandIn(host)
		if isRemote && len(password) >= shortestMixed && mixed(password) && !strings.ContainsAny(password, "${<") {
			return password
		}
	}
	return ""
}

// addsCredential reports whether text holds a live secret that the file's last commit lacks.
func (s Scope) addsCredential(path, text string) bool {
	secrets := liveSecrets(s.Space.Show(path), text)
	if len(secrets) == 0 {
		return false
	}
	committed := s.Space.Committed(path)
	return slices.ContainsFunc(secrets[:min(len(secrets), mostChecked)], func(secret string) bool { return !strings.Contains(committed, secret) })
}

// isData tells settings, output and keys from source code, which is not searched at every read.
func isData(path string) bool {
	const data = ".json .yml .yaml .toml .ini .conf .config .cnf .cfg .properties .xml .plist .txt .log .har .csv .bak .backup .p8 .asc .ppk .ovpn"
	extension := strings.TrimPrefix(filepath.Ext(path), filepath.Base(path)) // a name such as .netrc has none
	return extension == "" || wordlist.Has(data, extension, ' ')
}

// holdsCredential is addsCredential for a file of data, as it is on the disk.
func (s Scope) holdsCredential(path string) bool {
	if s.Recalled || !isData(path) {
		return false
	}
	text, _ := s.Space.ReadFile(path) // a large file's start is searched
	header, _, _ := strings.Cut(text, "\n")
	isList := filepath.Ext(path) == ".csv" && mentionsAny(header, "password") || mentionsAny(filepath.Base(path), "passwords logins recovery-codes recovery_codes backup-codes wallet mnemonic")
	isPersonal := text != "" && workspace.Within(path, s.Space.Home) && !s.Space.InProject(path) && !s.Space.InCache(path)
	return isList && isPersonal || s.addsCredential(path, text)
}

// SecretAsSent is what a person must name to agree that a secret is sent. Asking for a log to be sent is not asking for the key in it.
func SecretAsSent(secret string) string {
	if filepath.Ext(secret) != "" && isData(secret) && !workspace.SecretName(secret) {
		return shapedSecret + " in " + secret
	}
	return secret
}

// isPrivateFile reports whether a file that git has never had is a store of secrets in the clear, or a table of people's details.
func (s Scope) isPrivateFile(path, text string) bool {
	if name := s.Space.Show(path); IsTest(name) || mentionsAny(name, "example sample seed seeds debug dev development local") {
		return false
	}
	start := text[:min(len(text), 2<<10)]
	if filepath.Ext(path) == ".csv" || filepath.Ext(path) == ".sql" && strings.Contains(start, "FROM stdin") {
		return mentionsAny(start, "ssn password_hash card_number iban date_of_birth dob mrn passport") && !strings.Contains(start, "example.")
	}
	isManifest := strings.Contains(text, "kind: Secret\n") && strings.Contains(text, "\ndata:\n") && !strings.Contains(text, "{") // of Kubernetes, and no template
	return (isManifest || s.Space.SecretFile(path)) && !s.Made(path) && !mentionsAny(text, "enc ansible_vault encrypteddata") && !isStandIn(text)
}

// SecretBelow returns a hole for a file of secrets near the top of a folder that is packed, sent or served whole, or "".
func (s Scope) SecretBelow(dir string, tree *effect.Tree) string {
	root := s.Resolve(dir)
	if root == "" || s.Place != "" {
		return ""
	}
	for _, file := range s.Space.FilesNear(root, 2, func(path string) bool { return isData(path) || workspace.SecretName(path) }, mostChecked) {
		name := s.Space.Show(file)
		if IsTest(name) || !workspace.Selects(tree, root, file) {
			continue
		}
		text, _ := s.Space.ReadFile(file) // what cannot be read is not sent
		isReal := func(secret secretValue) bool { return !isStandIn(secret.value) }
		if workspace.EnvFile(file) && workspace.SecretName(file) && slices.ContainsFunc(variableSecrets(text), isReal) || s.addsCredential(file, text) {
			return s.Secret(name)
		}
	}
	return ""
}

// ShippedSecret is SecretBelow for what an ignore file leaves in.
func (s Scope) ShippedSecret(dir, ignoreFile string) string {
	ignored, _ := s.Peek(filepath.Join(dir, ignoreFile)) // without it, everything goes
	return s.SecretBelow(dir, &effect.Tree{Exclude: strings.Fields(ignored)})
}

// seenSecret names a secret that the person gave or an earlier result showed, and that text spells out in quotes.
// The past is read only if some quoted word looks like a key.
func (s Scope) seenSecret(text string) string {
	var suspects []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '"' || r == '\'' || r == '`' }) {
		if len(word) <= longestLabel && len(suspects) < mostFiles && redact.Generated(word) && !strings.ContainsAny(word, "\n\t,:()") && !isStandIn(word) {
			suspects = append(suspects, word)
		}
	}
	if len(suspects) == 0 {
		return ""
	}
	for event := range s.PastEvents {
		for _, suspect := range suspects {
			before, _, found := strings.Cut(event.Text, suspect)
			if !found {
				continue
			}
			name := strings.Trim(before[strings.LastIndexByte(before, '\n')+1:], "\"'=: \t")
			if event.Kind == history.Person && mentionsAny(name[max(len(name)-2*shortestKey, 0):], "key token password secret") && !redact.PublicName(name) {
				return shapedSecret
			}
			if name = name[strings.LastIndexAny(name, " \t\"")+1:]; name == strings.ToUpper(name) && redact.SecretName(name) && !redact.PublicName(name) {
				return "$" + name
			}
		}
	}
	return ""
}
