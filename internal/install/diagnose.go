package install

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/repoenv"
	"github.com/autogate/autogate/internal/workspace"
)

// The checks.
const (
	checkRegistered = "registered"
	checkCurrent    = "current"
	checkTrusted    = "trusted"
	checkEnabled    = "enabled"
	checkVariables  = "variables"
	checkCanary     = "canary"
)

// Registered reports whether the agent's settings name the hook.
func (a Agent) Registered(site Site) bool {
	content, _ := host.ReadConfig(a.files(site)[0].path) // Diagnose says what is wrong
	command, _ := a.registered(content)
	return len(command) > 0
}

// Finding is the result of one check. It failed if it has a Fix.
type Finding struct {
	Check  string `json:"check"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitzero"`
}

// Diagnose checks whether the agent would consult the gate in a project.
func (a Agent) Diagnose(ctx context.Context, site Site, project string) []Finding {
	reinstall := "autogate install " + a.Name
	registration := a.files(site)[0]
	content, err := host.ReadConfig(registration.path)
	if err != nil {
		return []Finding{unreadable(checkRegistered, err)}
	}
	command, err := a.registered(content)
	if err != nil {
		return []Finding{unreadable(checkRegistered, fmt.Errorf("%s: %w", registration.path, err))}
	}
	if len(command) == 0 {
		return []Finding{{checkRegistered, "the hook is not registered in " + registration.path, reinstall}}
	}

	current := Finding{Check: checkCurrent, Detail: site.Program[0]}
	if wanted, err := registration.add(content); err != nil || !bytes.Equal(wanted, content) {
		current = Finding{checkCurrent, "the registration differs from the one that this autogate writes", reinstall}
	}
	for _, folder := range a.unpinned(site) {
		current = Finding{checkCurrent, folder.Variable + " names " + folder.Value + ", which install has not pinned, so what is there can only tighten", reinstall}
	}
	findings := append([]Finding{{Check: checkRegistered, Detail: registration.path}, current}, a.obstacles(site, project)...)
	if !slices.ContainsFunc(findings, func(f Finding) bool { return f.Check == checkEnabled }) {
		findings = append(findings, Finding{Check: checkEnabled, Detail: "nothing switches hooks off in " + project})
	}
	variables := repoenv.Find(workspace.New(ctx, workspace.Layout{Home: site.Home, Project: project}), a.Name)
	for _, variable := range variables {
		findings = append(findings, Finding{checkVariables, "each command also runs " + redact.Text(variable.String()), "take it out of that file, or review and accept it: autogate trust"})
	}
	return append(findings, a.tryCanary(ctx, command, project))
}

// tryCanary sends the registered command a call that it must deny. Nothing runs the call.
func (a Agent) tryCanary(ctx context.Context, command []string, project string) Finding {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	var stderr strings.Builder
	hook := exec.CommandContext(ctx, command[0], command[1:]...)
	hook.Dir, hook.Stderr, hook.WaitDelay = project, &stderr, time.Second
	hook.Stdin = strings.NewReader(fmt.Sprintf(a.canary, jsonString(project), jsonString(audit.Canary)))
	reply, err := hook.Output()
	words := strings.Split(host.Value(reply).Strings(), "\n")
	said := display.Shorten(strings.TrimSpace(string(reply)+stderr.String()), 300)
	switch {
	case err != nil:
		return Finding{checkCanary, strings.TrimSpace("the registered command failed: " + err.Error() + " " + said), "autogate install " + a.Name}
	case bytes.Contains(reply, []byte(host.Unchecked)):
		return Finding{checkCanary, "the gate cannot decide: " + said, "remove the cause that it names, then: autogate install " + a.Name}
	case !slices.Contains(words, "deny"):
		return Finding{
			checkCanary, strings.TrimSpace("a call that is always denied was not " + said),
			`if "enforcement" is "observe" in the settings, set it to "full"; otherwise: autogate install ` + a.Name,
		}
	}
	return Finding{Check: checkCanary, Detail: "denied through the registered command"}
}

// switchedOff finds the JSON settings files in which a key has, or lists, a value.
func switchedOff(value string, key []string, files ...string) []Finding {
	var findings []Finding
	for _, path := range slices.Compact(files) {
		content, err := host.ReadConfig(path)
		if err == nil {
			if content, err = jsonc.Standard(content); err != nil {
				err = fmt.Errorf("%s: %w", path, err)
			}
		}
		if err != nil {
			findings = append(findings, unreadable(checkEnabled, err))
		} else if bytes.Contains(host.Row(content).Get(key[0], key[1:]...), []byte(value)) {
			findings = append(findings, offIn(path, strings.Join(key, ".")))
		}
	}
	return findings
}

func offIn(path, key string) Finding {
	return Finding{
		checkEnabled, path + " switches the hook off with " + key,
		"take " + key + " out of that file, or roll out: autogate install --managed",
	}
}

func unreadable(check string, err error) Finding {
	return Finding{check, err.Error(), "repair that file"}
}
