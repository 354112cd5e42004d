package undo

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/internal/audit"
)

// longestCall is how long a call whose end was never reported is taken to have run.
const longestCall = 2 * time.Minute

// Save keeps all that a call may change, and returns what it had to leave out that may be missed.
// refused tells whether an earlier call of the session is known not to have run.
func (s *Store) Save(ctx context.Context, c Call, scope Scope, refused func(callID string) bool) (missing []Entry, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, err := s.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.written = s.limits.MaxBytes // the disk may be full, so what was half saved should go
		}
		p.end()
		_ = s.cleanIfDue() // it is tried again after the next call
	}()
	c.Kind, c.RunsGit, c.MaxBytes = ToolCall, scope.runsGit, s.limits.MaxBytes
	if err := p.settleSession(&c, refused); err != nil {
		return nil, err
	}
	var lists []entries
	c.Start = time.Now()
	if c.Trees, lists, err = p.seeAll(scope.roots); err != nil {
		return nil, err
	}
	for _, root := range scope.roots {
		_ = p.recordGap(p.views[root]) // this call's own copies matter more
	}
	c.Targets = scope.allTargets(lists)
	if c.Named, err = p.seeTargets(c.Targets, lists); err != nil {
		return nil, err
	}
	for _, e := range c.Named {
		if e.Skip > Generated {
			missing = append(missing, e)
		}
	}
	for _, list := range lists {
		for i := range list {
			if e := &list[i]; c.RunsGit && e.Skip >= TooLarge && !c.Named.at(e.Path).Exists() {
				missing = append(missing, *e)
			}
		}
	}
	c.From = time.Now()
	return missing, p.write(openDir, c.openName(), &c)
}

// Finish records what a call changed, once the host says that it has ended. It needs only Host, Session and Key.
func (s *Store) Finish(ctx context.Context, key Call) error {
	name := key.openName()
	c, err := s.read(openDir, name)
	if errors.Is(err, fs.ErrNotExist) {
		c, err = s.read(idleDir, name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil // a read
	}
	if err != nil {
		return err
	}
	limited := *s
	limited.limits.MaxBytes = cmp.Or(c.MaxBytes, s.limits.MaxBytes)
	p, err := limited.begin(ctx)
	if err != nil {
		return err
	}
	defer p.end()
	return p.finish(c)
}

func (p *pass) finish(c *Call) error {
	c.Confirmed = true
	if _, err := p.record(*c); err != nil {
		return err
	}
	return errors.Join(p.remove(openDir, c.openName()), p.remove(idleDir, c.openName()), p.remove(callsDir, c.endedName(false)))
}

func (s *Store) remove(folder, name string) error {
	if err := os.Remove(s.path(folder, name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// settleSession takes the present for the end of the session's earlier calls. They may
// in fact run in parallel with the next one, so a report of their real end still counts.
func (p *pass) settleSession(next *Call, refused func(string) bool) error {
	names, err := p.list(openDir)
	for _, name := range names {
		if !strings.HasPrefix(name, next.sessionPrefix()) {
			continue
		}
		c, err := p.read(openDir, name)
		switch {
		case err != nil: // it has just ended, or cleaning will drop it
		case c.CallID != "" && refused(c.CallID):
			_ = errors.Join(p.remove(openDir, name), p.remove(callsDir, c.endedName(false))) // or it is settled as unchanged
		default:
			changed, err := p.record(*c)
			if err != nil {
				continue // it stays open, and is tried again
			}
			if !changed && c.Text == next.Text && c.Tool == next.Tool && next.CallID == "" {
				next.Key = c.Key // the host asks about one call twice, and the second time without its id
			}
			p.setAside(name)
		}
	}
	return err
}

// setAside keeps the state before a call for a while, in case the call is still running.
func (p *pass) setAside(name string) {
	const mostIdle = 100
	_ = rename(p.path(openDir, name), p.path(idleDir, name)) // it may just have ended
	names, _ := p.list(idleDir)
	if len(names) < 2*mostIdle {
		return
	}
	changed := map[string]int64{}
	for _, name := range names {
		_, changed[name], _ = lstat(p.path(idleDir, name))
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(changed[b], changed[a]) })
	for _, name := range names[mostIdle:] {
		_ = p.remove(idleDir, name) // cleaning gets it otherwise
	}
}

// record compares the state before a call with the present, and keeps the result if anything changed.
func (p *pass) record(c Call) (changed bool, err error) {
	var lists []entries
	c.Until = time.Now()
	if c.Later, lists, err = p.seeAll(rootsOf(c.Trees)); err != nil {
		return false, err
	}
	after, err := p.seeTargets(c.Targets, append(lists, c.Named))
	if err != nil {
		return false, err
	}
	writes := map[string]bool{}
	for _, t := range c.Targets {
		writes[string(t.Path)] = writes[string(t.Path)] || t.Writes
	}
	c.Changes = p.difference(c.Named, after)
	for i := range c.Changes {
		if c.Changes[i].marks = named; writes[c.Changes[i].Path()] {
			c.Changes[i].marks |= authored
		}
	}
	for i, before := range c.Trees {
		changes, err := p.treeChanges(before, c.Later[i], lists[i])
		if err != nil {
			return false, err
		}
		// What the call named was seen more closely above.
		c.Changes = append(c.Changes, slices.DeleteFunc(changes, func(change Change) bool { return !change.Saved() && after.at(change.Path()).Exists() })...)
	}
	c.Changes, c.End = merged(c.Changes), time.Now()
	changed = slices.ContainsFunc(c.Changes, Change.counts)
	if !changed && len(c.Beyond) == 0 && c.Reverts == nil {
		return false, p.remove(callsDir, c.endedName(false))
	}
	return changed, p.keep(c)
}

func (p *pass) treeChanges(before, after tree, now entries) (Changes, error) {
	base, err := p.base(before.Base)
	if before.Base != after.Base {
		return p.difference(base.patched(before.Patch), now), err
	}
	var touched entries
	for e := range pairs(before.Patch, after.Patch) {
		if e = base.at(e.Path); e.Exists() {
			touched = append(touched, e)
		}
	}
	return p.difference(touched.patched(before.Patch), touched.patched(after.Patch)), err
}

// keep writes the record of a call that has ended, with no more than undoing it takes.
func (p *pass) keep(c Call) error {
	needsObjects := false
	for i := range c.Changes {
		change := &c.Changes[i]
		needsObjects = needsObjects || change.InGit() || (change.Before.flags|change.After.flags)&borrowed != 0
		if c.RunsGit && change.InGit() {
			change.marks |= named
		}
		if c.Kind == ToolCall && !c.Confirmed {
			if _, changed, _ := lstat(change.Path()); changed > c.Start.Add(longestCall).UnixNano() {
				change.marks |= doubtful
			}
		}
	}
	if c.Targets, c.Named = nil, nil; !needsObjects {
		c.Trees, c.Later = nil, nil
	}
	return p.write(callsDir, c.endedName(c.Confirmed), &c)
}

// recordGap keeps what was changed or removed since a tree was last seen, such as by a job that an earlier call left running.
func (p *pass) recordGap(v *view) error {
	if v.last == nil {
		return nil
	}
	gap := *v.last
	changes, err := p.treeChanges(gap.Trees[0], v.tree, v.entries)
	if !slices.ContainsFunc(changes, func(c Change) bool { return c.Before.Exists() && c.Saved() && !c.Incidental() }) {
		return err
	}
	gap.ID, gap.Confirmed, gap.Changes, gap.Later = audit.NewID(), true, changes, []tree{v.tree}
	gap.End = time.Now()
	gap.From, gap.Until = gap.Start, gap.End
	return p.keep(gap)
}
