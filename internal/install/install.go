// Package install registers the hook with agents, takes it out again, and checks that it works.
package install

import (
	"os"
	"os/exec"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/host/adapters"
)

const (
	// A hook cannot see its host's timeout, so it is told a deadline inside it.
	timeoutSeconds = 200
	deadline       = "190s"
)

// Site is where the gate is installed.
type Site struct {
	host.Env
	// Program is the hook's command up to the host's name.
	Program []string
	// SoleApprover also switches off the host's own prompts, where only that lets routine calls pass.
	SoleApprover bool
}

// command is the hook's whole command line for a host. Without a home, each user's own counts.
func (s Site) command(name string) []string {
	command := append(append([]string{}, s.Program...), name, "--deadline", deadline)
	if s.Home != "" {
		command = append(command, "--home", s.Home)
	}
	return command
}

// Agent is what it takes to register the hook with one host.
type Agent struct {
	host.Profile
	// Effect says what changes for the person, and OnFailure what is left if the gate fails.
	Effect, OnFailure string

	// folder holds the host's settings.
	folder func(Site) string
	// files lists what install edits. The first one holds the registration.
	files func(Site) []file
	// registered finds, in the first file, the command that the host runs before a call.
	registered func(content []byte) ([]string, error)
	managed    func(Site) ([]Change, error)
	// canary is a payload that proposes a shell command, with %[1]s for its folder and %[2]s for it.
	canary string
	// obstacles are the reasons why the host would not run a registered hook in a project.
	obstacles func(site Site, project string) []Finding
}

// file is one file that install edits. Nil content is a file that does not exist.
type file struct {
	path        string
	add, remove func(content []byte) ([]byte, error)
	// altered, if set, reports whether an edit would drop changes that the person made.
	altered func(content []byte) bool
}

// Agents returns every host that the hook can be registered with.
func Agents() []Agent {
	byName := map[string]Agent{
		"claude": claude(), "codex": codex(), "gemini": gemini(), "opencode": opencode(), "copilot": copilot(), "qwen": qwen(), "cursor": cursor(),
	}
	var agents []Agent
	for _, adapter := range adapters.All() {
		agent := byName[adapter.Profile().Name]
		agent.Profile = adapter.Profile()
		agents = append(agents, agent)
	}
	return agents
}

// Find returns the agent with a name.
func Find(name string) (Agent, error) {
	for _, agent := range Agents() {
		if agent.Name == name {
			return agent, nil
		}
	}
	_, err := adapters.Find(name)
	return Agent{}, err
}

// Present reports whether the agent has settings or is on the PATH.
func (a Agent) Present(site Site) bool {
	if _, err := os.Stat(a.folder(site)); err == nil || len(a.pinned(site)) > 0 {
		return true
	}
	_, err := exec.LookPath(a.Name)
	return err == nil
}

// Managed returns the files that register the hook for every user of a machine.
func (a Agent) Managed(site Site) ([]Change, error) { return a.managed(site) }
