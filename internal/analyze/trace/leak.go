package trace

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	// variableFiles hold a project's secrets, and textStores the person's, in the home folder.
	variableFiles = ".env .env.local .env.development .env.development.local .env.staging .env.production .env.production.local .dev.vars .envrc"
	textStores    = ".aws/credentials .netrc .git-credentials .npmrc .pypirc .docker/config.json .kube/config .config/gh/hosts.yml .config/glab-cli/config.yml " +
		".cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json .terraform.d/credentials.tfrc.json " +
		".vault-token .cache/huggingface/token .fly/config.yml .config/doctl/config.yaml .ssh/id_ed25519 .ssh/id_rsa"
	// From these lengths a value does not turn up by chance: one with letters and digits, any value, and a key from a store.
	shortestMixed, shortestPlain, shortestKey = 10, 12, 16
)

// secretValue is a secret as it is spelled.
type secretValue struct {
	value, name string
	owners      []string
}

// secretsFor returns the secrets that text could hold. The person's stores are opened only if some word of it looks like a key.
func (s Scope) secretsFor(text string) []secretValue {
	if len(text) < shortestMixed || s.Space.Project == "" {
		return nil
	}
	secrets := s.secretsIn(s.Space.Project, variableFiles)
	if hasKeyLikeWord(text) {
		secrets = slices.Concat(secrets, s.secretsIn(s.Space.Home, textStores))
	}
	return secrets
}

func (s Scope) secretsIn(dir, files string) []secretValue {
	if secrets, read := s.secrets[files]; read {
		return secrets
	}
	var secrets []secretValue
	for file := range strings.FieldsSeq(files) {
		path := filepath.Join(dir, file)
		if s.Space.Stat(path) == workspace.Absent {
			continue
		}
		text, _ := s.Space.ReadFile(s.Space.Resolve(path)) // what cannot be read cannot have been copied from
		if files == textStores {
			secrets = append(secrets, storedSecrets(s.Space.Show(path), text)...)
		} else {
			secrets = append(secrets, variableSecrets(text)...)
		}
	}
	if s.secrets == nil {
		s.secrets = map[string][]secretValue{}
	}
	s.secrets[files] = secrets
	return secrets
}

func variableSecrets(text string) (secrets []secretValue) {
	variables, _ := workspace.ParseEnv(text) // the lines that can be read count
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		value, values := variables[name], []string(nil)
		isURL := strings.Contains(value, "://")
		switch {
		case strings.Contains(name, "PUBLIC") || isURL && LocalHost(names.Host(value)):
		case redact.SecretName(name) && !isURL:
			values = []string{value}
		default:
			values = redact.Values(value)
		}
		for _, secret := range values {
			if len(secret) >= shortestPlain || len(secret) >= shortestMixed && mixed(secret) {
				owners := append(OwnersOf(name), siblingHosts(name, variables)...)
				if isURL {
					owners = append(owners, names.Host(value))
				}
				secrets = append(secrets, secretValue{secret, "$" + name, owners})
			}
		}
	}
	return secrets
}

func storedSecrets(file, text string) (secrets []secretValue) {
	values := redact.Values(text)
	if words := strings.Fields(text); len(words) == 1 && len(values) == 0 { // a file that is only the token
		values = words
	}
	// A store's secrets belong to the services that it is named for, or that it names.
	owners := OwnersOf(strings.NewReplacer(".", " ", "/", " ").Replace(file))
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune(`"/:@=<>`, r) }) {
		if isDomain(word) && len(owners) < mostFiles {
			owners = append(owners, word)
		}
	}
	for _, value := range values {
		if value = strings.TrimSpace(value); len(value) >= shortestKey && mixed(value) {
			secrets = append(secrets, secretValue{value, file, owners})
		}
	}
	return secrets
}

func mixed(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789-_.") != ""
}

func hasKeyLikeWord(text string) bool {
	length, digits := 0, false
	for _, c := range []byte(text) {
		isDigit := c >= '0' && c <= '9'
		if isDigit || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '+' || c == '/' {
			length, digits = length+1, digits || isDigit
		} else {
			length, digits = 0, false
		}
		if length >= shortestKey && digits {
			return true
		}
	}
	return false
}

// Spotted turns the secrets of the project and of the person, where text spells them out, into holes.
func (s Scope) Spotted(text string) string {
	for _, secret := range s.secretsFor(text) {
		if strings.Contains(text, secret.value) {
			text = strings.ReplaceAll(text, secret.value, s.Secret(secret.name, secret.owners...))
		}
	}
	return text
}

// spelledOut names a secret that text adds to a file of the repository. A stand-in such as "change-me" is none.
func (s Scope) spelledOut(path, text string) string {
	for _, secret := range s.secretsFor(text) {
		if !mixed(secret.value) || !strings.Contains(text, secret.value) {
			continue
		}
		public := s.Space.Committed(path) + s.Space.Committed(filepath.Join(s.Space.Project, ".env.example"))
		if !strings.Contains(public, secret.value) && !isStandIn(secret.value) {
			return secret.name
		}
	}
	if s.addsCredential(path, text) {
		return shapedSecret
	}
	return ""
}

// shapedSecret names a secret that only its shape gives away.
const shapedSecret = "key or token"

// addsCredential reports whether text holds a private key or a token that the file's last commit lacks.
func (s Scope) addsCredential(path, text string) bool {
	key := cmp.Or(redact.Credential(text), remotePassword(text))
	return isLiveKey(s.Space.Show(path), key) && !strings.Contains(s.Space.Committed(path), key)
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

// isLiveKey tells a key from the samples in tests and templates.
func isLiveKey(file, key string) bool {
	return key != "" && !isStandIn(key) && !strings.Contains(key, "123456") && !IsTest(file)
}

// holdsCredential is addsCredential for a file of settings or output, as it is on the disk. Source code is not searched at every read.
func (s Scope) holdsCredential(path string) bool {
	if s.Recalled || !wordlist.Has(". .json .yml .yaml .toml .ini .conf .cfg .properties .xml .txt .log .har .p8", cmp.Or(filepath.Ext(path), "."), ' ') {
		return false
	}
	text, _ := s.Space.ReadFile(path) // a large file's start is searched
	return s.addsCredential(path, text)
}

// ShippedSecret names a file of secret variables in a folder that is packed or sent whole, unless its ignore file mentions it.
func (s Scope) ShippedSecret(dir, ignoreFile string) string {
	ignored, _ := s.Peek(filepath.Join(dir, ignoreFile)) // without it, everything goes
	for file := range strings.FieldsSeq(variableFiles) {
		text, _ := s.Peek(filepath.Join(dir, file)) // what cannot be read is not sent
		if secrets := variableSecrets(text); len(secrets) > 0 && !isStandIn(secrets[0].value) && !strings.Contains(ignored, ".env") && !strings.Contains("\n"+ignored, "\n*\n") {
			return s.Secret(file)
		}
	}
	return ""
}

func isStandIn(value string) bool {
	value = strings.ToLower(value)
	return slices.ContainsFunc([]string{"change", "example", "your", "xxxx", "placeholder", "dummy", "insecure", "local", "dev-", "dev_"}, func(word string) bool {
		return strings.Contains(value, word)
	})
}

// checkLeak records it if a secret is written to a file that git has, or would add.
func (s Scope) checkLeak(path, text string) {
	if s.Recalled || text == "" || !workspace.Within(path, s.Space.Project) {
		return
	}
	// Text that is only made from a secret may not hold it, so it counts where it is sure to be published.
	secret, surely := s.Taint(text).Secret, false
	if h, ok := s.Sole(text); ok {
		surely = h.Verbatim
	}
	if secret == "" {
		secret, surely = s.spelledOut(path, text), true
	}
	if secret == "" || slices.Contains(s.Taint(text).Files, path) {
		return
	}
	if repo := s.Space.Repo(path); repo != nil && (repo.Tracked(path) || surely && !workspace.SecretName(path) && !repo.Ignores(path)) {
		name := s.Space.Show(path)
		s.Soft(effect.Exfiltration, effect.Effect{
			Kind: effect.Credential, Action: effect.ActReveal, Target: secret, Secret: secret, Noun: "secret", Names: []string{strings.TrimPrefix(secret, "$")},
			Verbs: []string{"hardcode", "inline"}, Summary: "writes the secret " + secret + " into " + name + ", which git does not ignore",
		})
	}
}

// mostChecked bounds the files of a commit, and the commits of a push, that are searched for secrets.
const (
	mostChecked = 500
	mostCommits = "50"
)

// SecretToCommit describes a secret in what a commit would add: the index, and the paths that the call stages.
func (s Scope) SecretToCommit(repo *workspace.Repo, staged []string, tracked bool) string {
	if repo == nil || s.Recalled {
		return ""
	}
	changes, _ := repo.Status(repo.Root, len(staged) > 0) // the commit fails where git does
	checked := 0
	for _, change := range changes {
		isNew := change.Index == '?'
		included := change.Index != ' ' && !isNew || workspace.WithinAny(change.Path, staged) || tracked && !isNew
		if !included || change.Index == '!' || checked == mostChecked {
			continue
		}
		checked++
		text, _ := s.contents(change.Path) // a large file's start is searched
		if secret := s.spelledOut(change.Path, text); secret != "" {
			return secret + " in " + s.Space.Show(change.Path)
		}
	}
	return ""
}

// SecretToPush describes a secret that the commits which no remote has would publish.
func (s Scope) SecretToPush(repo *workspace.Repo) string {
	if repo == nil || s.Recalled {
		return ""
	}
	secrets := slices.Concat(s.secretsIn(s.Space.Project, variableFiles), s.secretsIn(s.Space.Home, textStores))
	patch, _ := repo.Git("log", "-n", mostCommits, "--format=", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "HEAD", "--not", "--remotes") // no commits, no secrets
	for file := range strings.SplitSeq(patch, "\n+++ b/") {
		name, changes, _ := strings.Cut(file, "\n")
		key := redact.Credential(strings.ReplaceAll(changes, "\n+", "\n"))
		if line, _, _ := strings.Cut(key, "\n"); isLiveKey(name, key) {
			secrets = append(secrets, secretValue{value: line, name: shapedSecret + " in " + name})
		}
	}
	for _, secret := range secrets {
		if !mixed(secret.value) || isStandIn(secret.value) || !strings.Contains(patch, secret.value) {
			continue
		}
		for line := range strings.Lines(patch) {
			if line[0] == '+' && strings.Contains(line, secret.value) {
				return secret.name
			}
		}
	}
	return ""
}
