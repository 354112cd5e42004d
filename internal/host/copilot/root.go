package copilot

import (
	"bytes"
	"os"
	"path/filepath"
	"time"

	"github.com/autogate/autogate/internal/host"
)

const (
	logName = "events.jsonl"
	// Copilot writes its log in batches, about every 100 ms.
	longestWait = 300 * time.Millisecond
	pollEvery   = 20 * time.Millisecond
	// A session with a working subagent has written to its log lately.
	longestIdle = time.Hour
)

// rootOf finds the session that an agent belongs to. A subagent's payload names
// only its parent, which may be a subagent too: then it has no folder, and its
// events are in the root's log.
func rootOf(agent, sessions string) string {
	if _, err := os.Stat(filepath.Join(sessions, agent)); err == nil {
		return agent
	}
	for start := time.Now(); time.Since(start) < longestWait; time.Sleep(pollEvery) {
		folders, err := os.ReadDir(sessions)
		if err != nil {
			break
		}
		for _, folder := range folders {
			if logsAgent(filepath.Join(sessions, folder.Name(), logName), agent) {
				return folder.Name()
			}
		}
	}
	return agent
}

func logsAgent(log, agent string) (found bool) {
	if info, err := os.Stat(log); err != nil || time.Since(info.ModTime()) > longestIdle {
		return false
	}
	_ = host.Backward(log, func(line []byte) bool { // an unreadable log is not the one
		found = bytes.Contains(line, []byte(agent)) && host.Row(line).Text("agentId") == agent
		return !found
	})
	return found
}
