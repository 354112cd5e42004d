package classifier

import "testing"

func TestEvidenceStaysWithTheAgentThatSawIt(t *testing.T) {
	pinned := map[string]AgentProgram{"claude": {}, "codex": {}}
	each, one := Config{Provider: Agent, Agents: pinned}, Config{Provider: Agent, Agents: pinned, Agent: "claude"}
	chosen := one
	chosen.Evidence = new(true)
	for name, c := range map[string]struct {
		config Config
		host   string
		want   bool
	}{
		"each agent judges itself":       {each, "codex", true},
		"another stands in for the host": {each, "qwen", false},
		"the named agent's own call":     {one, "claude", true},
		"another agent's call":           {one, "codex", false},
		"the settings ask for it":        {chosen, "codex", true},
		"a vendor's API":                 {Config{Provider: Anthropic}, "", false},
	} {
		if got := c.config.ShowsEvidence(c.host); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
