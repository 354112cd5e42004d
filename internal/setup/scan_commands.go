package setup

import (
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	recent       = 30 * 24 * time.Hour
	mostSessions = 100
	// mostSessionBytes keeps a scan to a few seconds.
	mostSessionBytes = 512 << 20
	// historyTail is how much of the end of a shell's history is read.
	historyTail = 1 << 20
)

type pastSession struct {
	adapter host.Adapter
	path    string
	info    os.FileInfo
}

// recentSessions lists every agent's transcripts, newest first.
func recentSessions(home string) (sessions []pastSession) {
	for _, adapter := range adapters.All() {
		for _, path := range adapters.Transcripts(adapter, home) {
			if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) < recent {
				sessions = append(sessions, pastSession{adapter, path, info})
			}
		}
	}
	slices.SortFunc(sessions, func(a, b pastSession) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	return sessions[:min(len(sessions), mostSessions)]
}

// scanSessions reads the shell commands that agents ran, and none of the conversation around them.
func (s *scanner) scanSessions(projectOnly bool) {
	sessions, budget, unread := recentSessions(s.Home), int64(mostSessionBytes), 0
	for i, session := range sessions {
		if session.info.Size() > budget || !s.mayRead(session.path) {
			unread++
			continue
		}
		budget -= session.info.Size()
		s.progress(fmt.Sprintf("Reading recent agent sessions (%d of %d)", i+1, len(sessions)))
		_, err := session.adapter.Open(session.path).Read("", func(event history.Event) {
			if event.Kind != history.Call || event.Tool != "Bash" || s.ctx.Err() != nil {
				return
			}
			var input struct {
				Command string `json:"command"`
			}
			here := event.Cwd != "" && workspace.Within(s.space.Resolve(event.Cwd), s.space.Project)
			if (here || !projectOnly) && json.Unmarshal(event.Input, &input) == nil && s.countTools(input.Command) {
				s.harvest(input.Command)
			}
		})
		if err != nil {
			unread++
		}
	}
	if unread > 0 {
		s.gaps = append(s.gaps, fmt.Sprintf("%d of %d recent agent sessions were not read.", unread, len(sessions)))
	}
}

func (s *scanner) scanShellHistory() {
	s.progress("Reading the command words of shell history")
	for _, name := range []string{
		".bash_history", ".zsh_history", ".histfile", ".local/share/fish/fish_history",
		"AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt",
	} {
		if path := filepath.Join(s.Home, name); s.mayRead(path) {
			s.countTools(strings.ReplaceAll(tail(path), "- cmd: ", ""))
		}
	}
}

// tail returns the end of a file, or "" if it cannot be read.
func tail(path string) string {
	file, size, err := host.OpenRegular(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.NewSectionReader(file, max(size-historyTail, 0), historyTail)) // a part is as good as the whole
	return string(data)
}

// countTools counts the known programs that start a command in text, and
// reports whether there was one. Only known names are kept, because a
// password typed at a prompt is a first word too.
func (s *scanner) countTools(text string) (found bool) {
	tools := strings.Fields("aws gcloud gsutil az kubectl helm kustomize argocd terraform tofu pulumi ansible-playbook docker podman gh glab " +
		"vercel netlify fly flyctl heroku wrangler firebase supabase serverless psql mysql mongosh redis-cli vault ssh scp rsync curl")
	for command := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\n;|&(", r) }) {
		for word := range strings.FieldsSeq(command) {
			if word == "sudo" || word == "npx" || strings.Contains(word, "=") {
				continue
			}
			if program := path.Base(word); slices.Contains(tools, program) {
				s.tools.add(program)
				found = true
			}
			break
		}
	}
	return found
}
