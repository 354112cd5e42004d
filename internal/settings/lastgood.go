package settings

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/autogate/autogate/internal/rule"
)

// LastGood lets a server ride out a bad edit: a trusted file that breaks counts
// as it last read well. The zero value is ready, and safe for concurrent use.
type LastGood struct {
	mu     sync.Mutex
	copies map[string][]byte
	faults map[string]error
}

// Faults says what is wrong with the files whose copies are in force, or is nil.
func (g *LastGood) Faults() (all error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(g.faults)) {
		all = errors.Join(all, g.faults[path])
	}
	return all
}

// swap keeps the data of a file that read well, and returns the kept data for one that did not.
func (g *LastGood) swap(path string, data []byte, fault error) (good []byte, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.copies == nil {
		g.copies, g.faults = map[string][]byte{}, map[string]error{}
	}
	good = g.copies[path]
	if fault == nil && len(data) == 0 && len(good) > 0 {
		fault = locate(path, errors.New("it is empty, as while it is being saved"))
	}
	if fault == nil {
		g.copies[path] = data
		delete(g.faults, path)
	} else if len(good) > 0 {
		g.faults[path] = fault
	}
	return good, fault
}

// forget drops the copy of a file that was removed.
func (g *LastGood) forget(path string) {
	if g == nil {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.copies, path)
	delete(g.faults, path)
}

func (l *loader) withCopyInMemory(origin *rule.Origin, current *stamp, f *file, broken error) (*file, error) {
	good, broken := l.LastGood.swap(origin.File, current.data, broken)
	if broken == nil || len(good) == 0 {
		return f, broken
	}
	l.warn("the last good settings are in force: %v", broken)
	return parse(origin, good)
}
