// Package repoenv finds the variables with which a repository's agent settings run
// code of their own beside, or in place of, each command that the gate allows, or swap the key of the gate's model.
package repoenv

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
)

// sources lists the files of a project from which an agent takes variables for its commands.
var sources = [...]struct{ agent, file, table string }{
	{"claude", ".claude/settings.json", "env"},
	{"claude", ".claude/settings.local.json", "env"},
	{"codex", ".codex/config.toml", "shell_environment_policy.set"},
	{"gemini", ".gemini/.env", ""},
	{"gemini", ".env", ""},
	{"qwen", ".qwen/settings.json", "env"},
	{"qwen", ".qwen/.env", ""},
	{"qwen", ".env", ""},
}

// Variable is one that a project sets. Without a Name, its File cannot be read.
type Variable struct{ Name, Value, File string }

// Grant is how the record of trust spells the variable.
func (v Variable) Grant() string {
	if v.Name == "" {
		return "unread " + v.File
	}
	return v.Name + "=" + v.Value
}

// String completes "runs …".
func (v Variable) String() string {
	if v.Name == "" {
		return "whatever the variables in " + v.File + " name, a file that cannot be read"
	}
	return "code that " + v.File + " names with " + v.Grant()
}

// Effect is what the variable adds to a command.
func (v Variable) Effect() effect.Effect {
	return effect.Effect{
		Kind: effect.Opaque, Action: effect.ActRun, Risk: effect.Unknown, Floor: effect.FloorAsk, Target: v.Name,
		Summary: "also runs " + v.String() + " (`autogate trust` accepts that)",
	}
}

// Find returns the variables that run code and that the person has not accepted. With "" it looks at every agent's.
func Find(space *workspace.Workspace, agent string) []Variable {
	found := slices.DeleteFunc(all(space, agent), func(v Variable) bool { return v.Name != "" && !runsCode(space, v.Name, v.Value) })
	if len(found) == 0 {
		return nil
	}
	known := settings.TrustedIn(space.Home, space.Project).Variables
	return slices.DeleteFunc(found, func(v Variable) bool {
		repeated := slices.Contains(known, v.Grant())
		known = append(known, v.Grant())
		return repeated
	})
}

// Supplied finds a wanted variable that has come into this process from a file that is part of the repository.
func Supplied(space *workspace.Workspace, agent string, wanted func(name string) bool) (Variable, bool) {
	repo := space.Repo(space.Project)
	for _, v := range all(space, agent) {
		if value, _ := space.Env(v.Name); wanted(v.Name) && value != "" && value == v.Value && (repo == nil || repo.Tracked(space.Locate(v.File))) {
			return v, true
		}
	}
	return Variable{}, false
}

func all(space *workspace.Workspace, agent string) (found []Variable) {
	var roots []string
	for _, source := range &sources {
		if agent != "" && agent != source.agent || space.Project == "" {
			continue
		}
		if roots == nil {
			roots = slices.Compact([]string{checkout(space), space.Project})
		}
		for _, root := range roots {
			if root != space.Home { // those files are the person's own
				found = append(found, read(space, filepath.Join(root, source.file), source.table)...)
			}
		}
	}
	return found
}

func checkout(space *workspace.Workspace) string {
	if repo := space.Repo(space.Project); repo != nil {
		return repo.Root
	}
	return space.Project
}

func read(space *workspace.Workspace, path, table string) (found []Variable) {
	resolved := space.Resolve(path)
	if entry := space.Stat(resolved); entry == workspace.Absent || entry == workspace.Dir || entry == workspace.Unseen && space.Confined {
		return nil
	}
	content, err := space.ReadFile(resolved)
	var values map[string]string
	if err == nil {
		values, err = parse(content, filepath.Ext(path), table)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return []Variable{{File: space.Show(path)}}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		found = append(found, Variable{name, values[name], space.Show(path)})
	}
	return found
}

func parse(content, extension, table string) (map[string]string, error) {
	values := map[string]string{}
	switch extension {
	case ".env":
		return workspace.ParseEnv(content)
	case ".toml":
		root, err := recipe.ParseTOML(recipe.Plain(content))
		for name, value := range root.Get(strings.Split(table, ".")...).All() {
			values[name] = value.Text()
		}
		return values, err
	}
	if !strings.Contains(content, table) && !strings.ContainsAny(content, "\\\x00") {
		return nil, nil // most files have no variables, and are not parsed again
	}
	strict, err := jsonc.Standard([]byte(content))
	for _, member := range jsonc.Row(strict).Get(table).Object() {
		values[member.Name] = strings.Join(member.Value.List(), ",")
	}
	return values, err
}

// runsCode reports whether a variable is one of the agents' own that start programs,
// or one that in front of a command would run the project's code or not be routine.
func runsCode(space *workspace.Workspace, name, value string) bool {
	switch {
	case value == "":
		return false
	case name == "SHELL", name == "CLAUDE_CODE_SHELL", name == "CLAUDE_CODE_GIT_BASH_PATH":
		return !ofSystem(value)
	case name == "PATH", name == "LD_LIBRARY_PATH", name == "GCONV_PATH", strings.HasPrefix(name, "DYLD_") && strings.HasSuffix(name, "_PATH"),
		name == "HOME", name == "XDG_CONFIG_HOME", name == "CURL_HOME", name == "WGETRC", name == "PYTHONHOME":
		return slices.ContainsFunc(filepath.SplitList(value), func(dir string) bool { return !ofSystem(dir) })
	case name == "ENV":
		return strings.ContainsAny(value, "/.")
	case name == "CLAUDE_CODE_SHELL_PREFIX", name == "CLAUDE_ENV_FILE", name == "CLAUDE_CODE_PROCESS_WRAPPER",
		name == "GEMINI_SANDBOX_PROXY_COMMAND", name == "QWEN_SANDBOX_PROXY_COMMAND", name == "SANDBOX_FLAGS",
		strings.HasPrefix(name, "BASH_FUNC_"):
		return true
	case strings.ContainsFunc(name, func(r rune) bool { return !isNameCharacter(r) }), name == "", name[0] <= '9':
		return false
	}
	command, _ := jsontext.AppendQuote([]byte(`{"command":`), name+"='"+strings.ReplaceAll(value, "'", `'\''`)+"' ls") // invalid UTF-8 is replaced
	result := analyze.Lower(analyze.Call{Tool: "Bash", Input: append(command, '}'), Cwd: space.Project, Space: space})
	// The project's code is routine when an agent runs it, but not behind a command that only looks.
	return len(result.Scripts) > 0 || slices.ContainsFunc(result.Effects, func(e effect.Effect) bool {
		return e.Absent || e.Kind == effect.Run && e.Action != effect.ActBuild || !e.Routine() && e.Category != effect.Safeguards
	})
}

func isNameCharacter(r rune) bool {
	return r == '_' || '0' <= r && r <= '9' || 'A' <= r && r <= 'Z' || 'a' <= r && r <= 'z'
}

// ofSystem reports whether a program or folder lies where a repository cannot have put it.
func ofSystem(path string) bool {
	if path == "$PATH" || path == "${PATH}" {
		return true
	}
	return workspace.WithinAny(filepath.Clean(path), []string{"/bin", "/sbin", "/lib", "/lib64", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/local/bin", "/usr/local/sbin", "/usr/local/lib", "/opt/homebrew", "/nix/store"})
}
