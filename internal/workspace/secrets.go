package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
)

// credentialStores lists, in lower case, where programs keep the person's credentials under home.
const credentialStores = ".ssh .aws/credentials .aws/sso .aws/cli/cache .azure .config/gcloud .kube/config .docker/config.json .gnupg " +
	".netrc .git-credentials .config/git/credentials .config/gh/hosts.yml .config/glab-cli .config/hub .npmrc .pypirc .pgpass .my.cnf " +
	".cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .gradle/gradle.properties .composer/auth.json " +
	".vault-token .terraform.d/credentials.tfrc.json .terraformrc .pulumi/credentials.json .config/rclone .s3cfg .boto .oci .fly/config.yml " +
	".config/doctl .config/op .config/sops .password-store .local/share/keyrings .cache/huggingface/token " +
	".claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .qwen/oauth_creds.json .local/share/opencode/auth.json .config/github-copilot " +
	".bash_history .zsh_history .psql_history .mysql_history .python_history .local/share/fish/fish_history " +
	".mozilla .config/google-chrome .config/chromium .config/bravesoftware library/keychains library/cookies .electrum .bitcoin .ethereum " +
	".config/google/chrome .config/microsoft/edge .config/microsoft_edge .config/mozilla .config/firefox .config/github_cli/hosts.yml .config/gnupg " +
	".config/microsoft/credentials .config/microsoft/protect .config/microsoft/vault .config/microsoft/crypto .config/microsoft/tokenbroker " +
	".config/microsoft/windows/powershell/psreadline .local/share/powershell/psreadline .config/postgresql/pgpass.conf .config/terraform.d/credentials.tfrc.json " +
	".config/cursor/auth.json .config/cursor/user/globalstorage _netrc ntuser.dat"

// CredentialStore reports whether path is where the person's credentials are kept, outside any project.
func (w *Workspace) CredentialStore(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	for usual := range w.asUsual(path) {
		if underAny(usual, credentialStores) {
			return true
		}
	}
	if rel, ok := Below(path, w.Home); ok && (!Within(path, w.Project) || Same(w.Project, w.Home)) {
		rel = asOnLinux(rel)
		if strings.HasPrefix(rel, ".ssh/") && (strings.HasSuffix(name, ".pub") || name == "config" || strings.HasPrefix(name, "known_hosts") || name == "authorized_keys") {
			return false
		}
		return underAny(rel, credentialStores) || name == "login data" || name == "cookies" || name == "cookies.sqlite" || name == "logins.json" || w.settingsWithSecret(path, rel)
	}
	if w.OthersLogin(path) {
		return true
	}
	path = platform.Plain(path)
	return underAny(path, "/etc/shadow /etc/gshadow /etc/ssl/private /run/secrets /var/run/secrets /library/keychains /windows/system32/config") ||
		strings.HasPrefix(path, "/proc/") && name == "environ" ||
		strings.HasPrefix(path, "/etc/ssh/") && strings.HasSuffix(name, "_key") ||
		strings.Contains(path, "/.ssh/id_") && !strings.HasSuffix(name, ".pub")
}

// asOnLinux spells a path in the home folder in lower case, with the other systems' folders of settings as .config.
func asOnLinux(rel string) string {
	rel = strings.ToLower(rel)
	for _, folder := range [...]string{"library/application support", "library/preferences", "appdata/roaming", "appdata/local"} {
		if rest, ok := strings.CutPrefix(rel+"/", folder+"/"); ok {
			return strings.TrimSuffix(".config/"+rest, "/")
		}
	}
	return rel
}

// inSettingsFolder reports whether a path in the home folder, as asOnLinux spells it, is near the top of some program's own folder.
func inSettingsFolder(rel string) bool {
	depth := strings.Count(rel, "/")
	if underAny(rel, ".config/temp") { // of AppData/Local
		return false
	}
	if strings.HasPrefix(rel, ".config/") || strings.HasPrefix(rel, ".local/share/") {
		return depth <= 4
	}
	return strings.HasPrefix(rel, ".") && depth <= 2 && !strings.HasPrefix(rel, ".cache/")
}

// settingsWithSecret reports whether a file is some program's settings, and holds a secret or is named for logins.
func (w *Workspace) settingsWithSecret(path, rel string) bool {
	extension := strings.TrimPrefix(filepath.Ext(rel), filepath.Base(rel)) // a name such as .netrc has none
	if !inSettingsFolder(rel) || extension != "" && !wordlist.Has(".json .toml .yml .yaml .ini .conf .config .cfg .txt .xml .plist .properties", extension, ' ') || w.Guard(path) != Unguarded {
		return false
	}
	if extension != "" && wordlist.Has("auth tokens oauth", strings.TrimSuffix(filepath.Base(rel), extension), ' ') {
		return true
	}
	text, _ := w.ReadFile(path) // a large file's start is enough
	return redact.Contains(text)
}

// HoldsCredentialStore reports whether a search of the folder would reach a credential store.
func (w *Workspace) HoldsCredentialStore(dir string) bool {
	if Within(w.Home, dir) || platform.Plain(dir) == "/etc" || Same(dir, filepath.Join(w.Home, "AppData")) {
		return true
	}
	for usual := range w.asUsual(dir) {
		if strings.Contains(" "+credentialStores, " "+usual+"/") {
			return true
		}
	}
	rel, ok := Below(dir, w.Home)
	if rel = asOnLinux(rel); !ok || strings.Contains(" "+credentialStores, " "+rel+"/") {
		return ok
	}
	if !inSettingsFolder(rel) || w.InProject(dir) {
		return false
	}
	names, _ := w.List(dir) // what the gate cannot list, the agent cannot either
	return slices.ContainsFunc(names, func(name string) bool { return w.CredentialStore(filepath.Join(dir, name)) })
}

// SecretName reports whether a file's name says that it holds secrets.
func SecretName(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	for _, sample := range [...]string{"example", "sample", "template", ".dist", ".pub", "defaults"} {
		if strings.Contains(name, sample) {
			return false
		}
	}
	extension := filepath.Ext(name)
	switch extension {
	case ".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".keystore", ".kdbx", ".tfstate", ".tfvars", ".npmrc", ".pypirc", ".netrc", ".pgpass", ".envrc", ".secrets":
		return true
	case "", ".json", ".yml", ".yaml", ".toml", ".ini", ".txt", ".properties", ".conf":
		stem := strings.TrimSuffix(name, extension)
		if strings.Contains(stem, "secret") || strings.Contains(stem, "credential") || strings.Contains(stem, "service-account") ||
			strings.HasPrefix(stem, "id_") && extension == "" || stem == "kubeconfig" || strings.HasSuffix(stem, "token") || strings.HasSuffix(stem, "-key") {
			return true
		}
		parent := strings.ToLower(filepath.Base(filepath.Dir(path)))
		return parent == "secrets" || parent == ".secrets"
	}
	return strings.HasPrefix(name, ".env.") || name == ".dev.vars"
}

// SecretFile reports whether the file is named like a secret and, if it can be read, really holds one.
func (w *Workspace) SecretFile(path string) bool {
	if !SecretName(path) {
		return false
	}
	if entry := w.Stat(path); entry == Absent || entry == Dir {
		return false
	}
	text, err := w.ReadFile(path)
	return err != nil || holdsSecret(text)
}

// holdsSecret reports whether the text of a file that is named like a secret has one.
func holdsSecret(text string) bool {
	bare := strings.TrimSpace(text) != "" && !strings.ContainsAny(text, "=:#") && !strings.Contains(text, "CERTIFICATE") && !strings.Contains(text, "PUBLIC KEY")
	return bare || strings.Contains(text, "PRIVATE KEY") || strings.ContainsRune(text, 0) || redact.Contains(text)
}

// EnvFile reports whether a file's name says that it holds NAME=value lines.
func EnvFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasPrefix(name, ".env") || strings.HasSuffix(name, ".env") || name == ".dev.vars"
}

// EnvFiles lists the files of variables that hold secrets in dir, and down to depth folders below it.
func (w *Workspace) EnvFiles(dir string, depth int) []string {
	return w.FilesNear(dir, depth, func(path string) bool { return EnvFile(path) && w.SecretFile(path) }, mostWalked)
}

// FilesNear lists the first wanted files in dir and then in the folders below it, but for hidden ones and dependencies.
func (w *Workspace) FilesNear(dir string, depth int, wanted func(path string) bool, most int) (files []string) {
	if w.Stat(dir) != Dir {
		return nil
	}
	entries, _ := os.ReadDir(dir) // what the gate cannot list, the agent cannot either
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); !entry.IsDir() && len(files) < most && wanted(path) {
			files = append(files, path)
		}
	}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && depth > 0 && len(files) < most && name[0] != '.' && name != "node_modules" && !w.Expired() {
			files = append(files, w.FilesNear(filepath.Join(dir, name), depth-1, wanted, most-len(files))...)
		}
	}
	return files
}

// OthersLogin reports whether path is among the hidden files of another person's home folder, where logins are kept.
func (w *Workspace) OthersLogin(path string) bool {
	parts := strings.SplitN(platform.Plain(path), "/", 4)
	if len(parts) < 4 || !wordlist.Has("home users", strings.ToLower(parts[1]), ' ') || Within(path, w.Home) || w.InProject(path) {
		return false
	}
	rel := parts[3]
	isLogin := w.CredentialStore(filepath.Join(w.Home, rel)) || SecretName(rel) || wordlist.Has(".aws .kube .docker .config/gh", rel, ' ')
	return strings.HasPrefix(rel, ".") && (isLogin || !strings.Contains(rel, "/") && strings.HasSuffix(rel, "rc") && !strings.HasSuffix(rel, "shrc"))
}
