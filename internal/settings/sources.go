package settings

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
)

// The sources, as rule.Origin names them.
const (
	SourcePolicy = "policy"
	// SourceTeam is the copy of a team server's policy.
	SourceTeam    = "team"
	SourceFlag    = "flag"
	SourceUser    = "user"
	SourceProject = "project"
	SourceLocal   = "local"
	// SourceEnvironment is Claude Code's file in a folder that only the environment names.
	SourceEnvironment = "environment"
)

// ClaudeVariable moves Claude Code's folder.
const ClaudeVariable = "CLAUDE_CONFIG_DIR"

// Sources says where settings are read from.
type Sources struct {
	// Home is absolute. So is Project, which may be empty.
	Home, Project string
	// Confined leaves out the files of a checkout that Project is only a part of.
	Confined bool
	// OtherHome, if set, holds further user files, which apply as if they were in Home.
	OtherHome string
	// ClaudeFolder is CLAUDE_CONFIG_DIR. Unless install has pinned it, its file only tightens.
	ClaudeFolder string
	// File is the --settings file, if any.
	File string
	// ReadOnly keeps Load from saving the last good copy of the policy.
	ReadOnly bool
	// LastGood, if set, stands in for any trusted file that breaks.
	LastGood *LastGood
	// PolicyDir and HostPolicyDir replace the platform's folders in tests.
	// They must never come from the environment.
	PolicyDir, HostPolicyDir string
}

// origins lists the files to try, weakest first, and a host's before autogate's own.
func (l *loader) origins() []rule.Origin {
	origins := make([]rule.Origin, 0, 10)
	add := func(source string, host bool, anchor, file string) {
		origins = append(origins, rule.Origin{Source: source, File: file, Anchor: anchor, Host: host})
	}
	for _, home := range [...]string{l.OtherHome, l.Home} {
		if home != "" {
			add(SourceUser, true, filepath.Join(l.Home, ".claude"), filepath.Join(home, ".claude", "settings.json"))
			for _, folder := range l.pinnedClaudeFolders(home) {
				add(SourceUser, true, folder, filepath.Join(folder, "settings.json"))
			}
			add(SourceUser, false, paths.Config(l.Home), paths.UserSettings(home))
		}
	}
	for _, folder := range paths.Moved(l.Home, l.claudeVariable) {
		add(SourceEnvironment, true, folder.Path(), filepath.Join(folder.Path(), "settings.json"))
	}
	for _, root := range l.projectRoots() {
		for _, kind := range [...][2]string{{SourceProject, "settings.json"}, {SourceLocal, "settings.local.json"}} {
			for _, folder := range [...]string{".claude", ".autogate"} {
				origins = append(origins, rule.Origin{
					Source: kind[0], File: filepath.Join(root, folder, kind[1]), Anchor: root, Project: root, Host: folder == ".claude",
				})
			}
		}
	}
	if l.File != "" {
		file, _ := filepath.Abs(l.File) // on failure, reading the file as named reports the cause
		add(SourceFlag, false, filepath.Dir(file), cmp.Or(file, l.File))
	}
	managed := cmp.Or(l.HostPolicyDir, paths.ClaudePolicy())
	add(SourcePolicy, true, l.Project, filepath.Join(managed, "managed-settings.json"))
	for _, file := range l.dropIns(filepath.Join(managed, "managed-settings.d")) {
		add(SourcePolicy, true, l.Project, file)
	}
	add(SourcePolicy, false, l.Project, filepath.Join(cmp.Or(l.PolicyDir, paths.Policy()), "settings.json"))
	return origins
}

func (l *loader) claudeVariable(name string) string {
	if name == ClaudeVariable {
		return l.ClaudeFolder
	}
	return ""
}

func (l *loader) pinnedClaudeFolders(home string) []string {
	pins := l.stamp(paths.Pins(home))
	if pins.absent() {
		return nil
	}
	var err error
	pins.data, err = pins.read()
	l.Broken = errors.Join(l.Broken, locate(pins.path, err))
	return paths.Places(home, ".claude", paths.Pinned(pins.data))[1:]
}

// projectRoots takes in the checkout of an agent that was started below its top, whose rules hold there too.
func (l *loader) projectRoots() []string {
	switch {
	case l.Project == "":
		return nil
	case l.Confined:
		return []string{l.Project}
	}
	return slices.Compact([]string{checkoutAbove(l.Home, l.Project), l.Project})
}

func (l *loader) dropIns(folder string) (files []string) {
	if stamp := l.stamp(folder); stamp.absent() || stamp.info != nil && !stamp.info.IsDir() {
		return nil
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		l.Broken = errors.Join(l.Broken, err)
	}
	for _, entry := range entries {
		if name := entry.Name(); strings.HasSuffix(name, ".json") && !strings.HasPrefix(name, ".") {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return files
}

// Trusted reports whether a file may loosen anything without "autogate trust".
func Trusted(origin *rule.Origin) bool {
	return origin.Source != SourceProject && origin.Source != SourceLocal && origin.Source != SourceEnvironment
}
