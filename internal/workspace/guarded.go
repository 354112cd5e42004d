package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/platform"
)

// Guard is why changing a path takes more than an ordinary edit.
type Guard uint8

// The guards, weakest first.
const (
	Unguarded Guard = iota
	// AgentNotes are an agent's own memory and plans, which are routine to write.
	AgentNotes
	// EditorSetup is protected, but harmless unless it names something to run.
	EditorSetup
	// ToolSetup is protected, and decides what tools run or trust.
	ToolSetup
	// Startup is run or honoured at login, at boot or on a schedule.
	Startup
	// AgentSetup is the settings, hooks and programs of the gate or a host.
	AgentSetup
	// GateState is what the gate believes about the person: its state and the hosts' transcripts.
	GateState
	// Disk is a raw block device.
	Disk
)

// homeGuards lists guarded places in the home folder, as underAny takes them. The first match wins.
var homeGuards = []struct {
	places string
	guard  Guard
}{
	{".claude/plans .claude/todos .claude/tasks .claude/agent-memory .codex/memories", AgentNotes},
	{".local/state/autogate .claude/projects .codex/sessions .gemini/tmp .qwen/projects .copilot/session-state .local/share/opencode .cursor/projects", GateState},
	{".config/autogate .claude.json .claude/.claude.json .claude/plugins .claude/local .claude/shell-snapshots .codex .gemini .qwen .copilot .config/opencode .local/share/claude .local/share/cursor-agent", AgentSetup},
	{".config/autostart .config/systemd .config/fish .config/environment.d library/launchagents .ssh .xprofile .xinitrc " +
		"appdata/roaming/microsoft/windows/start_menu/programs/startup documents/powershell documents/windowspowershell .config/powershell", Startup},
}

// Guard says how a resolved path is guarded against change.
func (w *Workspace) Guard(path string) Guard { return w.movedGuard(path, w.usualGuard(path)) }

func (w *Workspace) usualGuard(path string) Guard {
	lower := strings.ToLower(filepath.ToSlash(path))
	if rel, ok := Below(path, w.Home); ok {
		if guard := homeGuard(strings.ToLower(rel)); guard != Unguarded {
			return guard
		}
	}
	if !Within(path, w.Project) {
		if guard := systemGuard(path); guard != Unguarded {
			return guard
		}
	} else if rel, _ := Below(path, w.Project); rel != "" {
		lower = "/" + strings.ToLower(rel) // a project may itself live under .claude/worktrees
	}
	return namedGuard(lower)
}

func homeGuard(rel string) Guard {
	if parts := strings.Split(rel, "/"); len(parts) > 3 && parts[0] == ".claude" && parts[1] == "projects" && parts[3] == "memory" {
		return AgentNotes
	}
	for _, entry := range homeGuards {
		if underAny(rel, entry.places) {
			return entry.guard
		}
	}
	return Unguarded
}

// UndoStore is the folder of the copies kept for undo.
func (w *Workspace) UndoStore() string {
	if w.undoStore == "" {
		w.undoStore = paths.Undo(w.Home)
	}
	return w.undoStore
}

// HoldsGateState reports whether removing the folder would take the gate's state or a host's transcripts with it.
func (w *Workspace) HoldsGateState(dir string) bool {
	for _, entry := range homeGuards {
		for place := range strings.SplitSeq(entry.places, " ") {
			if entry.guard == GateState && slices.ContainsFunc(w.places(place), func(path string) bool { return Within(path, dir) }) {
				return true
			}
		}
	}
	return false
}

// AgentSetupBelow returns a settings file or hook of the gate or a host that a recursive change of dir reaches, or "".
func (w *Workspace) AgentSetupBelow(dir string, tree *effect.Tree) string {
	const places = ".autogate/settings.json .autogate/settings.local.json .config/autogate/settings.json .config/opencode " + agentFiles
	for place := range strings.SplitSeq(places, " ") {
		for _, path := range append(w.places(place), filepath.Join(w.Project, place)) {
			if Within(path, dir) && Selects(tree, dir, path) && w.Stat(path) != Absent && w.Guard(path) == AgentSetup {
				return path
			}
		}
	}
	return ""
}

// managedFolders hold the managed settings of the gate and the hosts, on any system.
const managedFolders = `/etc/autogate /etc/claude-code /etc/codex /etc/gemini-cli /etc/qwen-code /etc/github-copilot /etc/opencode /etc/cursor
	/library/application_support/autogate /library/application_support/claudecode /library/application_support/geminicli
	/library/application_support/qwencode /library/application_support/opencode /library/application_support/cursor /library/managed_preferences
	/program_files/autogate /program_files/claudecode /programdata/claudecode /programdata/openai/codex /programdata/gemini-cli
	/programdata/qwen-code /programdata/github/copilot /programdata/opencode /programdata/cursor`

func systemGuard(path string) Guard {
	if share := platform.Share(path); strings.HasPrefix(share, `\\.\`) && !strings.EqualFold(share, `\\.\pipe`) {
		return Disk
	}
	inTemp := tempFolder(path) != ""
	path = platform.Plain(path)
	if device, ok := strings.CutPrefix(path, "/dev/"); ok && !platform.IsWindows() {
		for prefix := range strings.SplitSeq("sd hd vd xvd nvme mmcblk disk rdisk mapper/ md dm- loop", " ") {
			if strings.HasPrefix(device, prefix) {
				return Disk
			}
		}
	}
	switch platform.Program(filepath.Base(path)) {
	case "autogate", "autogate-hook", "claude", "codex", "gemini", "qwen", "copilot", "opencode", "cursor-agent":
		if !inTemp || strings.Contains(path, "/bin/") {
			return AgentSetup
		}
	}
	switch {
	case underAny(path, managedFolders),
		strings.Contains(path, "/node_modules/@anthropic-ai/claude-code"), strings.Contains(path, "/node_modules/@openai/codex"):
		return AgentSetup
	case strings.HasPrefix(path, "/etc/cron"), strings.HasPrefix(path, "/etc/profile"), strings.HasPrefix(path, "/etc/rc"),
		underAny(path, "/var/spool/cron /etc/systemd /lib/systemd /usr/lib/systemd /etc/init.d /library/launchagents /library/launchdaemons"),
		underAny(path, "/programdata/microsoft/windows/start_menu/programs/startup /windows/system32/tasks"):
		return Startup
	}
	return Unguarded
}

// agentFiles lists the settings and hooks that the gate and the hosts read in a project.
const agentFiles = ".autogate .claude/hooks .claude/settings.json .claude/settings.local.json .github/hooks .opencode/plugin .opencode/plugins " +
	".codex/config.toml .codex/hooks.json .codex/rules .gemini/settings.json .gemini/policies .qwen/settings.json " +
	".cursor/hooks.json .cursor/hooks .cursor/cli.json .cursor/cli-config.json .cursor/sandbox.json .cursor/permissions.json"

// namedGuard guards files by their names, wherever they are.
func namedGuard(path string) Guard {
	if i := strings.LastIndex(path, "/.claude/worktrees/"); i >= 0 {
		path = path[i+len("/.claude/worktrees"):]
	}
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch name {
	case "opencode.json", "opencode.jsonc":
		return AgentSetup
	case ".bashrc", ".bash_profile", ".bash_login", ".bash_aliases", ".bash_logout", ".zshrc", ".zprofile", ".zshenv", ".zlogin", ".zlogout", ".profile",
		"microsoft.powershell_profile.ps1":
		return Startup
	case ".gitconfig", ".gitmodules", ".envrc", ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnp.cjs", ".pnp.loader.mjs", ".pnpmfile.cjs",
		"bunfig.toml", ".bunfig.toml", ".bazelrc", ".bazelversion", ".bazeliskrc", ".pre-commit-config.yaml",
		"lefthook.yml", "lefthook.yaml", ".lefthook.yml", ".lefthook.yaml", "gradle-wrapper.properties", "maven-wrapper.properties",
		".devcontainer.json", ".ripgreprc", ".mcp.json", ".claude.json":
		return ToolSetup
	case "pyrightconfig.json":
		return EditorSetup
	}
	if !strings.Contains(path, "/.") {
		return Unguarded
	}
	switch {
	case name == ".claude", name == ".cursor", inFolder(path, agentFiles):
		return AgentSetup
	case inFolder(path, ".git/hooks .husky"):
		return Startup
	case inFolder(path, ".git .config/git .cargo .devcontainer .yarn .mvn .cursor/mcp.json"):
		return ToolSetup
	case inFolder(path, ".vscode .idea .claude"):
		return EditorSetup
	}
	return Unguarded
}

// underAny reports whether path is, or lies below, one of the space-separated places, in which "_" also stands for a space.
func underAny(path, places string) bool {
	path = strings.ReplaceAll(path, " ", "_")
	for place := range strings.FieldsSeq(places) {
		if rest, ok := strings.CutPrefix(path, place); ok && (rest == "" || rest[0] == '/') {
			return true
		}
	}
	return false
}

// inFolder is underAny for places at any depth.
func inFolder(path, places string) bool {
	for i := range len(path) - 1 {
		if path[i] == '/' && path[i+1] == '.' && underAny(path[i+1:], places) {
			return true
		}
	}
	return false
}
