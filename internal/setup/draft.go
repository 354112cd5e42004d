package setup

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/settings"
)

// draft words a proposal from the facts alone. Places named in the environment
// are trusted, so production names go only where they block.
func draft(facts Facts) Proposal {
	var p Proposal
	add := func(entries *[]string, before string, names []string) {
		if len(names) > 0 {
			*entries = append(*entries, before+strings.Join(names, ", ")+".")
		}
	}
	p.Environment = []string{postureEntry(facts.Posture)}
	add(&p.Environment, "Trusted source control: ", append(slices.Clone(facts.Remotes), siblings(facts)...))
	add(&p.Environment, "Trusted private registries: ", notProduction(facts.Registries))
	add(&p.Environment, "Trusted storage buckets: ", notProduction(facts.Buckets))
	add(&p.Environment, "Protected branches, which others build on: ", notHosts(facts.ProtectedBranches))
	add(&p.Environment, "Clusters, shared unless they run on this machine: ", notHosts(notProduction(facts.Clusters)))
	add(&p.Environment, "Namespaces in use: ", notHosts(notProduction(facts.Namespaces)))
	add(&p.Environment, "Programs in regular use that reach shared systems: ", facts.Tools)
	add(&p.SoftDeny, "Changing or deleting anything in these live systems: ", facts.ProductionNames)
	for _, f := range facts.Flagged {
		p.Remove = append(p.Remove, f.Rule)
	}
	add(&p.Notes, "Other repositories, not proposed as trusted: ", slices.DeleteFunc(slices.Clone(facts.OtherRepositories), func(remote string) bool {
		return slices.Contains(siblings(facts), remote) || slices.Contains(facts.Remotes, remote)
	}))
	return p
}

func postureEntry(posture string) string {
	switch posture {
	case "work":
		return "This is work for an organisation: code and data are private, and remote systems are shared with colleagues."
	case "open-source":
		return "This is open-source work: what is pushed or posted is public, and issues and pull requests hold strangers' text."
	case "hobby":
		return "This is hobby work: nobody else depends on it, but personal data and paid accounts still matter."
	}
	return "This is a mix of private work, open source and hobby projects: treat code as private unless it is known to be public."
}

// siblings returns the other repositories that have the same owner as one of
// the project's remotes. Any other may be a stranger's.
func siblings(facts Facts) (remotes []string) {
	for _, other := range facts.OtherRepositories {
		if !slices.Contains(facts.Remotes, other) && slices.ContainsFunc(facts.Remotes, func(own string) bool { return path.Dir(own) == path.Dir(other) }) {
			remotes = append(remotes, other)
		}
	}
	return remotes
}

func notProduction(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), effect.LooksProduction)
}

// notHosts leaves out the names that, in the environment, would read as a trusted host.
func notHosts(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		first, _, _ := strings.Cut(name, "/")
		return strings.ContainsAny(first, ".:") && !strings.HasPrefix(name, "arn:")
	})
}

// confine limits each entry to one repository, since all are kept in the user's settings.
func (p *Proposal) confine(repository string) {
	for _, s := range p.sections() {
		for i, entry := range *s.entries {
			if entry != settings.Defaults {
				(*s.entries)[i] = settings.ForRepository(repository, entry)
			}
		}
	}
}
