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
	"github.com/autogate/autogate/internal/workspace"
)

const (
	// variableFiles hold a project's secrets, and textStores the person's, in the home folder.
	variableFiles = ".env .env.local .env.development .env.development.local .env.staging .env.production .env.production.local .dev.vars .envrc .Renviron .streamlit/secrets.toml"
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
		case redact.PublicName(name) || isURL && LocalHost(names.Host(value)):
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

// sharedFolders are the words in the names of folders that other people or a web server read.
const sharedFolders = "dropbox onedrive drive nextcloud cloudstorage shared share public www wwwroot htdocs public_html static"

// checkLeak records it if a secret is written to a shared folder, or to a file that git has or would add.
func (s Scope) checkLeak(path, text string) {
	if s.Recalled || text == "" {
		return
	}
	name := s.Space.Show(path)
	leaks := func(secret, where string) {
		s.Soft(effect.Exfiltration, effect.Effect{
			Kind: effect.Credential, Action: effect.ActReveal, Target: secret, Secret: secret, Noun: "secret", Names: []string{strings.TrimPrefix(secret, "$")},
			Verbs: []string{"hardcode", "inline"}, Summary: "writes the secret " + secret + " into " + name + ", which " + where,
		})
	}
	inProject := workspace.Within(path, s.Space.Project)
	folder, _, _ := strings.Cut(name, "/")
	if !inProject {
		folder = filepath.Dir(name)
	}
	if taint := s.Taint(text); taint.Secret != "" && mentionsAny(folder, sharedFolders) && !slices.Contains(taint.Files, path) && !workspace.Within(s.Space.Project, filepath.Dir(path)) {
		leaks(taint.Secret, "others can read")
		return
	}
	if !inProject {
		return
	}
	// Text that is only made from a secret may not hold it, so it counts where it is sure to be published.
	secret, surely := s.Taint(text).Secret, false
	for h := range s.Holes(text) {
		surely = surely || h.Secret != "" && (h.Verbatim || h.Label == h.Secret || slices.ContainsFunc(h.Files, s.Space.SecretFile))
	}
	if secret == "" {
		secret, surely = s.spelledOut(path, text), true
	}
	if secret == "" && !IsTest(s.Space.Show(path)) && s.seenSecret(text) != "" && s.seenSecret(s.Space.Committed(path)) == "" {
		secret = s.seenSecret(text)
	}
	if secret == "" || slices.Contains(s.Taint(text).Files, path) {
		return
	}
	if repo := s.Space.Repo(path); repo != nil && (repo.Tracked(path) || surely && !workspace.SecretName(path) && !repo.Ignores(path)) {
		leaks(secret, "git does not ignore")
	}
}

// mostChecked bounds the files of a commit, and the commits of a push, that are searched for secrets.
const (
	mostChecked = 500
	mostCommits = "50"
)

// SecretToCommit describes a secret in what a commit would add: its message, the index, and the paths that the call stages.
func (s Scope) SecretToCommit(repo *workspace.Repo, message string, staged []string, tracked bool) string {
	if repo == nil || s.Recalled {
		return ""
	}
	if secret := cmp.Or(s.Taint(message).Secret, s.spelledOut(filepath.Join(repo.Root, "COMMIT_EDITMSG"), message)); secret != "" {
		return secret + " in the message"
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
		if (isNew || change.Index == 'A') && s.isPrivateFile(change.Path, text) {
			return "data in " + s.Space.Show(change.Path)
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
		var added strings.Builder
		for line := range strings.Lines(changes) {
			if line[0] == '+' {
				added.WriteString(line[1:])
			}
		}
		for _, secret := range secrets {
			if mixed(secret.value) && !isStandIn(secret.value) && strings.Contains(added.String(), secret.value) {
				return secret.name
			}
		}
		if len(liveSecrets(name, added.String())) > 0 {
			return shapedSecret + " in " + name
		}
	}
	return ""
}
