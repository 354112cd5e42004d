package agent

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
	"github.com/autogate/autogate/internal/redact"
)

// account is a pinned program in a person's home.
type account struct {
	classifier.AgentProgram
	home string
}

// environment takes nothing from this process, whose variables a repository can set, but the very keys that were pinned.
func (a account) environment() map[string]string {
	env := map[string]string{}
	for name, pinned := range a.KeyEnv {
		if key := os.Getenv(name); digest(key) == pinned {
			env[name] = key
		}
	}
	maps.Copy(env, a.Env)
	env["HOME"], env["USERPROFILE"] = a.home, a.home
	return env
}

func digest(key string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(key))) }

// folder is the one in a pinned variable, or else the one below home.
func (a account) folder(variable string, belowHome ...string) string {
	return cmp.Or(a.Env[variable], filepath.Join(a.home, filepath.Join(belowHome...)))
}

// readSettings gives the named members of one of an agent's settings files, which need not exist.
func readSettings(file string, decode func([]byte, any) error, names ...string) (map[string]any, error) {
	settings := map[string]any{}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return settings, nil
	}
	if text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF")); text != "" {
		err = decode([]byte(text), &settings)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	maps.DeleteFunc(settings, func(name string, _ any) bool { return !slices.Contains(names, name) })
	return settings, nil
}

// commonVariables are what any program needs to start, find its keychain and reach the network.
func commonVariables() []string {
	return []string{
		"USER", "LOGNAME", "USERNAME", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME",
		"SYSTEMROOT", "COMSPEC", "PATHEXT", "APPDATA", "LOCALAPPDATA", "PROGRAMDATA", "VOLTA_HOME", "ASDF_*DIR", "MISE_*_DIR",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	}
}

func cloudVariables() []string {
	return []string{"AWS_*", "AZURE_*", "GOOGLE_APPLICATION_CREDENTIALS", "GOOGLE_CLOUD_*", "GCLOUD_PROJECT", "CLOUDSDK_CONFIG"}
}

// ErrNotFound means that an agent is not on the PATH.
var ErrNotFound = errors.New("is not on your PATH")

// Pin records where an agent is and how it connects, from the environment of the person's own
// terminal. Folders of the project, which may be "", are left out of the search and of the PATH.
func Pin(name, home, project string) (classifier.AgentProgram, error) {
	p, err := find(name)
	if err != nil {
		return classifier.AgentProgram{}, err
	}
	folders := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(folder string) bool {
		return !filepath.IsAbs(folder) || holds(project, folder) && !holds(project, home)
	})
	a := account{classifier.AgentProgram{KeyEnv: map[string]string{}, Env: map[string]string{"PATH": strings.Join(folders, string(filepath.ListSeparator))}}, home}
	for _, folder := range folders {
		// A link stays unresolved, since an update points it at a new version.
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil {
			a.Path = found
			break
		}
	}
	if a.Path == "" {
		return classifier.AgentProgram{}, fmt.Errorf("%s %w", name, ErrNotFound)
	}

	a.keep(matching(append(commonVariables(), p.variables...)))
	var connection map[string]any
	if p.connection != nil {
		if connection, err = p.connection(a); err != nil {
			return classifier.AgentProgram{}, err
		}
	}
	// The agent's settings may name further variables.
	words := strings.FieldsFunc(fmt.Sprint(connection), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	a.keep(func(variable string) bool { return variable != "PATH" && slices.Contains(words, variable) })
	// It gets a cloud's credentials only if its variables or settings name one.
	if wire.Mentions(fmt.Sprint(slices.Collect(maps.Keys(a.Env)), connection), "bedrock", "mantle", "vertex", "foundry", "azure") {
		a.keep(matching(cloudVariables()))
	}
	return a.AgentProgram, nil
}

func matching(patterns []string) func(variable string) bool {
	return func(variable string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			matched, _ := path.Match(pattern, strings.ToUpper(variable))
			return matched
		})
	}
}

// keep pins the wanted variables: a key by its digest, and any other by its value.
func (a *account) keep(wanted func(variable string) bool) {
	for _, pair := range os.Environ() {
		switch name, value, _ := strings.Cut(pair, "="); {
		case value == "" || !wanted(name):
		case isKey(name, value):
			a.KeyEnv[name] = digest(value)
		default:
			a.Env[name] = value
		}
	}
}

func isKey(name, value string) bool {
	if filepath.IsAbs(value) && strings.Contains(name, "CREDENTIALS") || strings.Contains(value, "://") {
		return false // it says where to look or send, which a repository must not
	}
	return redact.SecretName(name) || redact.Contains(value) || strings.Contains(name, "_KEY") || strings.HasSuffix(name, "_HEADERS")
}

func holds(dir, file string) bool {
	relative, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(relative)
}
