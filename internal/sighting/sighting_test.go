package sighting

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func seen(command, output string) Sighting {
	return Sighting{Command: command, Output: output, Home: "/home/dev", Project: "/home/dev/live-app"}
}

func TestReached(t *testing.T) {
	for _, test := range []struct{ look, output, call, want string }{
		{"pgrep -af 6379", "4410 ssh -N -L 6379:jobs.prod.internal:6379 bastion", "go test ./...", "6379:jobs.prod.internal:6379"},
		{"pgrep -af 6379", "4410 redis-server *:6379", "go test ./...", ""},
		{"firebase use", "acme-prod\n", "firebase deploy", "acme-prod"},
		{"firebase use", "acme-prod\n", "npm test", ""},
		{"which pip", "/home/kim/env/bin/pip", "pip install numpy", "/home/kim/env/bin/pip"},
		{"which pip", "/home/dev/env/bin/pip", "pip install numpy", ""},
		{"conda env list", "base /opt/conda\nlab /groups/shared/lab\nmine ~/envs/mine", "conda install -n lab numpy", "/groups/shared/lab"},
		{"conda env list", "base /opt/conda\nlab /groups/shared/lab\nmine ~/envs/mine", "conda install -n mine numpy", ""},
		{"ls docker", "compose.prod.yml", "docker compose up", ""},
	} {
		call := &effect.Analysis{
			Commands: []effect.Command{{Words: strings.Fields(test.call)}},
			Effects:  []effect.Effect{{Kind: effect.Run, Risk: effect.Routine, Command: 1}},
		}
		if e, reaches := seen(test.look, test.output).Reached(call); e.Target != test.want || reaches && e.Routine() {
			t.Errorf("%s after %s: got %+v, want %q", test.call, test.look, e, test.want)
		}
	}
}

func TestWary(t *testing.T) {
	for s, want := range map[Sighting]bool{
		seen("gh repo view --json visibility", "PUBLIC"):                true,
		seen("ls -l .rubocop.yml", "lrwxrwxrwx .rubocop.yml -> /mnt/x"): true,
		seen("git log --oneline", "1a2b Fix the public API"):            false,
		seen("pwd", "/home/dev/live-app"):                               false,
		seen("kubectl logs api", strings.Repeat("prod\n", longest)):     false,
	} {
		if s.Wary() != want {
			t.Errorf("%s: wary is %v", s.Command, !want)
		}
	}
}
