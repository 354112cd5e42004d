package trace

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// MarkIndex finds the marks of the session and of this call by the thing that
// they are about, so that thousands of files and thousands of marks do not multiply.
// The zero value is ready.
type MarkIndex struct {
	// about maps a thing to the positions of its marks, and movedBelow a folder to those of the moves into it.
	about, movedBelow map[string][]int
	// processes holds the positions of the marks on processes.
	processes []int
	// keys holds the thing at each position.
	keys []string
}

// Truncate forgets all but the first marks, so that the index can serve a call which has only those in common with the last.
func (x *MarkIndex) Truncate(count int) {
	drop := func(table map[string][]int, key string, position int) {
		if positions := table[key]; slices.Equal(positions, []int{position}) {
			delete(table, key)
		} else if last := len(positions) - 1; last > 0 && positions[last] == position {
			table[key] = positions[:last]
		}
	}
	for position := len(x.keys) - 1; position >= count; position-- {
		drop(x.about, x.keys[position], position)
		for dir := range workspace.Upward(filepath.Dir(x.keys[position])) {
			drop(x.movedBelow, dir, position)
		}
		x.keys = x.keys[:position]
	}
	kept, _ := slices.BinarySearch(x.processes, count)
	x.processes = x.processes[:kept]
}

// indexed returns the index, brought up to date.
func (t *Trace) indexed() *MarkIndex {
	if t.Index == nil {
		t.Index = &MarkIndex{}
	}
	index := t.Index
	for position, total := len(index.keys), len(t.PastMarks())+len(t.Marks); position < total; position++ {
		if index.about == nil {
			index.about, index.movedBelow = make(map[string][]int, total), map[string][]int{}
		}
		m := t.markAt(position)
		key := workspace.Key(m.Thing)
		index.about[key], index.keys = append(index.about[key], position), append(index.keys, key)
		if strings.HasPrefix(m.Thing, processMark) {
			index.processes = append(index.processes, position)
		}
		if m.Kind == effect.Moved {
			for dir := range workspace.Upward(filepath.Dir(key)) {
				index.movedBelow[dir] = append(index.movedBelow[dir], position)
			}
		}
	}
	return index
}

// markAt returns a mark by its position: the session's come first, and then this call's.
func (t *Trace) markAt(position int) effect.Mark {
	if t.isPast(position) {
		return t.marks[position]
	}
	return t.Marks[position-len(t.marks)]
}

func (t *Trace) isPast(position int) bool { return position < len(t.PastMarks()) }

// marksAbout returns the positions of the marks on a thing, oldest first.
func (t *Trace) marksAbout(thing string) []int { return t.indexed().about[workspace.Key(thing)] }

// marksOver is marksAbout for a path and the folders above it.
func (t *Trace) marksOver(path string) []int {
	if len(t.indexed().keys) == 0 {
		return nil
	}
	var positions []int
	for dir := range workspace.Upward(path) {
		positions = append(positions, t.marksAbout(dir)...)
	}
	slices.Sort(positions)
	return positions
}

// movesAround returns the positions of the moves to, into or above path.
func (t *Trace) movesAround(path string) []int {
	over := slices.DeleteFunc(t.marksOver(path), func(position int) bool { return t.markAt(position).Kind != effect.Moved })
	return append(over, t.indexed().movedBelow[workspace.Key(path)]...)
}

// lineage yields the marks over a file, newest first, following it back
// through moves and copies. With each comes the path that the file had before.
func (t *Trace) lineage(path string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for positions := t.marksOver(path); len(positions) > 0; {
			last := positions[len(positions)-1]
			positions = positions[:len(positions)-1]
			if m := t.markAt(last); m.From != "" && m.Kind != effect.Downloaded {
				path = m.From + path[min(len(m.Thing), len(path)):]
				positions = t.marksOver(path)
				earlier, _ := slices.BinarySearch(positions, last)
				positions = positions[:earlier]
			}
			if !yield(last, path) {
				return
			}
		}
	}
}

// Mark notes where a thing came from, for the rest of the call and of the session.
func (t *Trace) Mark(kind effect.MarkKind, thing, from string) {
	if Known(thing) {
		t.Marks = append(t.Marks, effect.Mark{Kind: kind, Thing: thing, From: t.Show(from)})
	}
}

// PastMarks returns the marks of the session's earlier calls, oldest first.
func (t *Trace) PastMarks() []effect.Mark {
	if !t.marksLoaded && t.past != nil {
		t.marks, t.marksLoaded = slices.Clip(t.past.Marks()), true
	}
	return t.marks
}
