package install

import (
	"bytes"
	"slices"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/paths"
)

// A hook cannot trust its environment, so install notes where the person's own has moved an agent's folders.

func (a Agent) own(folders []paths.AgentFolder) []paths.AgentFolder {
	return slices.DeleteFunc(folders, func(folder paths.AgentFolder) bool { return folder.Agent != a.Name })
}

// pinned returns the agent's pinned folders.
func (a Agent) pinned(site Site) []paths.AgentFolder {
	return a.own(paths.AgentFolders(site.Home, func(string) string { return "" }))
}

// unpinned returns the agent's folders that only the environment names.
func (a Agent) unpinned(site Site) []paths.AgentFolder {
	return slices.DeleteFunc(a.own(paths.AgentFolders(site.Home, site.Getenv)), func(folder paths.AgentFolder) bool { return folder.Pinned })
}

// elsewhere returns a site for each pinned folder of the agent's settings, unless the environment chooses one.
func (a Agent) elsewhere(site Site) (sites []Site) {
	if len(a.own(paths.Moved(site.Home, site.Getenv))) > 0 {
		return nil
	}
	for _, folder := range a.pinned(site) {
		there := site
		there.Getenv = func(name string) string {
			if name == folder.Variable {
				return folder.Value
			}
			return ""
		}
		sites = append(sites, there)
	}
	return sites
}

// pins adds the folders that the environment moves, or takes out those that the gate is removed from.
func (a Agent) pins(site Site, removing bool) (change Change, err error) {
	change.Path = paths.Pins(site.Home)
	change.Before, err = host.ReadConfig(change.Path)
	change.After = bytes.Clone(change.Before)
	if !removing {
		for _, folder := range a.unpinned(site) {
			change.After = append(change.After, folder.Line()...)
		}
		return change, err
	}
	leaving := a.own(paths.Moved(site.Home, site.Getenv))
	if len(leaving) == 0 {
		leaving = a.pinned(site)
	}
	change.After = nil
	for line := range bytes.Lines(change.Before) {
		if !slices.ContainsFunc(leaving, func(folder paths.AgentFolder) bool { return folder.Line() == string(line) }) {
			change.After = append(change.After, line...)
		}
	}
	return change, err
}
