package undo

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/workspace"
)

// History returns the records that concern a folder, or all of them if it is "", oldest first.
// Calls whose end is unreported count as ending now. What could not be read is in the error, with the rest returned.
func (s *Store) History(ctx context.Context, dir string) ([]*Call, error) {
	if _, err := os.Stat(s.dir); errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	p, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer p.end()
	here := p.placeAt(dir)
	open, _, problems := p.readAll(openDir)
	for _, r := range open {
		if here.concerns(r.Call) {
			_, err := p.record(*r.Call)
			if problems = errors.Join(problems, err); err == nil && time.Since(r.Start) > longestCall {
				p.setAside(r.name)
			}
		}
	}
	if _, err := os.Stat(p.path(treesDir, nameFor(here.dir))); err == nil {
		if _, seen := p.views[here.dir]; !seen {
			v, err := p.see(here.dir)
			if err == nil {
				err = p.recordGap(v)
			}
			problems = errors.Join(problems, err)
		}
	}
	records, damaged, err := p.readAll(callsDir)
	for _, r := range damaged {
		problems = errors.Join(problems, errors.New(p.path(r.folder, r.name)+" is damaged"))
	}
	calls := withoutGuesses(records)
	attribute(calls)
	markUndone(calls)
	return slices.DeleteFunc(calls, func(c *Call) bool {
		return !here.concerns(c) || len(c.Beyond) == 0 && !slices.ContainsFunc(c.Changes, Change.counts)
	}), errors.Join(problems, err)
}

// counts reports whether the change is reason enough to list its call.
func (c Change) counts() bool {
	return !c.Incidental() || c.marks&named != 0 && (!c.InGit() || !c.After.Exists())
}

// Revertible reports whether the call made a change that can be, and has not been, taken back.
func (c *Call) Revertible() bool {
	return slices.ContainsFunc(c.Changes, func(change Change) bool { return change.counts() && change.Saved() && !change.Undone })
}

// LostUnsaved reports whether the call deleted something that was not saved and that no build makes.
func (c *Call) LostUnsaved() bool {
	return slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Before.Skip > Generated && !change.After.Exists() })
}

// Undone reports whether all that could be taken back has been.
func (c *Call) Undone() bool {
	return !c.Revertible() && slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Undone })
}

// Under returns the call with only its changes at or below a path.
func (c *Call) Under(path string) *Call {
	narrowed := *c
	narrowed.Changes = slices.DeleteFunc(slices.Clone(c.Changes), func(change Change) bool { return !workspace.Within(change.Path(), path) })
	return &narrowed
}

// Sum returns what some calls, oldest first, changed in all.
func Sum(calls []*Call) *Call {
	sum := &Call{Changes: combined(calls, true, same)}
	for _, c := range calls {
		sum.Beyond = append(sum.Beyond, c.Beyond...)
	}
	sum.Changes = slices.DeleteFunc(sum.Changes, func(c Change) bool { return same(c.Before, c.After) })
	sum.Beyond = slices.Compact(slices.Sorted(slices.Values(sum.Beyond)))
	return sum
}

// place is the repository, or else the folder, from which the person asks.
type place struct {
	space  *workspace.Workspace
	dir    string
	isRepo bool
}

func (p *pass) placeAt(dir string) place {
	here := place{space: p.space, dir: p.space.Resolve(dir)}
	if dir != "" {
		if repo := p.space.Repo(here.dir); repo != nil && !workspace.Within(p.space.Home, repo.Root) {
			here.dir, here.isRepo = repo.Root, true
		}
	}
	return here
}

func (at place) concerns(c *Call) bool {
	below := workspace.Within(c.Project, at.dir)
	switch {
	case at.dir == "":
		return true
	case below && at.isRepo: // but not in a worktree or repository of its own
		return at.space.Repo(c.Project) == at.space.Repo(at.dir)
	case below, !at.isRepo && workspace.Within(at.dir, c.Project) && !workspace.Within(at.space.Home, c.Project):
		return true
	}
	return slices.ContainsFunc(c.Changes, func(change Change) bool { return !change.InGit() && workspace.Within(change.Path(), at.dir) })
}

func withoutGuesses(records []stored) (calls []*Call) {
	confirmed := map[string]bool{}
	for _, r := range records {
		confirmed[r.ID] = confirmed[r.ID] || r.Confirmed
	}
	for _, r := range records {
		if r.Confirmed || !confirmed[r.ID] {
			calls = append(calls, r.Call)
		}
	}
	return calls
}

// claim is one record's change to a path.
type claim struct {
	call *Call
	*Change
	seen Change
}

// strength says how likely it is that the call really made the change.
func (c claim) strength() (n int) {
	if c.call.Kind == Gap {
		return 0
	}
	if n = 1; c.call.Confirmed {
		n++
	}
	if c.marks&named != 0 {
		n += 2
	}
	return n
}

// attribute sorts out calls that ran at the same time, each of which saw the others' changes too.
// A change goes to the strongest claim. Between equals it is doubtful, and undoing it asks.
func attribute(calls []*Call) {
	byPath := map[string][]claim{}
	for _, c := range calls {
		for i, change := range c.Changes {
			byPath[change.Path()] = append(byPath[change.Path()], claim{c, &c.Changes[i], change})
		}
	}
	for _, claims := range byPath {
		for _, mine := range claims {
			var stronger []claim
			for _, other := range claims {
				switch {
				case other.call == mine.call || !other.call.Start.Before(mine.call.End) || !mine.call.Start.Before(other.call.End):
				case other.strength() > mine.strength():
					stronger = append(stronger, other)
				case other.strength() == mine.strength():
					mine.marks |= doubtful
				}
			}
			mine.giveUp(stronger)
		}
	}
	for _, c := range calls {
		c.Changes = slices.DeleteFunc(c.Changes, func(change Change) bool { return same(change.Before, change.After) })
	}
}

// giveUp takes the changes of others off both ends of this one. Their records hold all that happened while they ran.
func (c claim) giveUp(others []claim) {
	for len(others) > 0 && (others[0].call.Start.Before(c.call.From) || same(others[0].seen.Before, c.Before)) {
		if others[0].call.End.After(c.call.Until) {
			c.Before = c.After
			return
		}
		c.Before, others = others[0].seen.After, others[1:]
	}
	for n := len(others); n > 0 && (others[n-1].call.End.After(c.call.Until) || same(others[n-1].seen.After, c.After)); n-- {
		c.After, others = others[n-1].seen.Before, others[:n-1]
	}
	if len(others) > 0 {
		c.marks |= doubtful
	}
}

// markUndone goes from the latest undo back, since an undo may itself be undone.
func markUndone(calls []*Call) {
	undos := map[string][]*Call{} // by the call that they revert
	for _, c := range slices.Backward(calls) {
		for _, undo := range undos[c.ID] {
			for i := range c.Changes {
				c.Changes[i].Undone = c.Changes[i].Undone || undo.tookBack(c.Changes[i].Path())
			}
		}
		if c.Reverts != nil && !c.Undone() {
			for _, id := range c.Reverts.Calls {
				undos[id] = append(undos[id], c)
			}
		}
	}
}

// tookBack reports whether this undo covered the path, and still stands there.
func (c *Call) tookBack(path string) bool {
	if under := string(c.Reverts.Under); under != "" && !workspace.Within(path, under) {
		return false
	}
	if _, left := slices.BinarySearchFunc(c.Reverts.Left, path, func(p rawPath, path string) int { return comparePaths(string(p), path) }); left {
		return false
	}
	if i, ok := slices.BinarySearchFunc(c.Changes, path, func(c Change, path string) int { return comparePaths(c.Path(), path) }); ok {
		return !c.Changes[i].Undone
	}
	return true
}

// briefCall is too short for a person to have edited a file while the call waited or ran.
const briefCall = 5 * time.Second

// Edits is what one session did to files that it named.
type Edits map[string][]Change

// Edits reads a session's own writes. What cannot be read proves nothing, and is left out.
func (s *Store) Edits(host, session string) Edits {
	names, _ := s.list(callsDir)
	prefix := (&Call{Host: host, Session: session}).sessionPrefix()
	var calls []*Call
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			// What git writes, as when it pops a stash, may be anyone's work.
			if c, err := s.read(callsDir, name); err == nil && c.Confirmed && !c.RunsGit && c.Until.Sub(c.From) < briefCall {
				calls = append(calls, c)
			}
		}
	}
	slices.SortFunc(calls, func(a, b *Call) int { return a.Start.Compare(b.Start) })
	edits := Edits{}
	for _, c := range calls {
		for _, change := range c.Changes {
			if change.marks&authored != 0 && change.Saved() && change.After.Skip == 0 {
				edits[change.Path()] = append(edits[change.Path()], change)
			}
		}
	}
	return edits
}

// Versions returns git's ids for what a file holds now, and for what it held before each of the
// session's writes, latest first, as far back as nobody else changed it. A missing file has the id "".
func (e Edits) Versions(path string) []string {
	now := look(path)
	if len(e[path]) == 0 || !now.Exists() || !now.Mode.IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if now.id, err = copyBlob(io.Discard, file, now.Size); err != nil {
		return nil
	}
	versions := []string{now.id.String()}
	for _, change := range slices.Backward(e[path]) {
		if !same(change.After, now) {
			break
		}
		if now = change.Before; !now.Exists() {
			return append(versions, "")
		}
		versions = append(versions, now.id.String())
	}
	return versions
}
