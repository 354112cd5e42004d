package trace

import (
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// ThroughJunctions records what the removal of a folder may take with it on Windows,
// where PowerShell 5, Git Bash and git have each followed junctions out of it.
func (s Scope) ThroughJunctions(dir string, tree *effect.Tree) {
	if !platform.IsWindows() || s.Recalled {
		return
	}
	links, complete := s.Space.LinksOut(dir)
	if !complete {
		s.Unknown(dir, "deletes "+s.Space.Show(dir)+", which is too large to search for junctions")
	}
	for _, link := range links {
		target := s.Space.Resolve(link)
		if s.expendable(target) || !workspace.Selects(tree, dir, link) {
			continue
		}
		e := effect.Effect{Kind: effect.Delete, Action: effect.ActDelete, Target: target, Link: link, Tree: &effect.Tree{}}
		if !s.wipes(&e, location{path: target, tree: e.Tree}) {
			e.Irreversible, e.Summary = true, "may empty "+s.Space.Show(target)
		}
		e.Summary += " through the link " + s.Space.Show(link)
		s.Soft(effect.DataLoss, e)
	}
}
