package replay

import (
	"hash/maphash"
	"sync"

	"github.com/autogate/autogate/history"
)

// callSet recognises the calls that a resumed or forked session copied from
// an earlier one. It keeps only their hashes. The zero value is ready.
type callSet struct {
	lock   sync.Mutex
	seed   maphash.Seed
	hashes map[uint64]struct{}
}

// add reports whether the call is new. An id alone proves no copy, since some models number their calls from 1.
func (s *callSet) add(call *history.Event) bool {
	if call.CallID == "" || call.Time.IsZero() {
		return true
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.hashes == nil {
		s.seed, s.hashes = maphash.MakeSeed(), map[uint64]struct{}{}
	}
	hash := maphash.Comparable(s.seed, struct {
		id, tool, cwd string
		time          int64
		input         uint64
	}{call.CallID, call.Tool, call.Cwd, call.Time.UnixNano(), maphash.Bytes(s.seed, call.Input)})
	_, seen := s.hashes[hash]
	s.hashes[hash] = struct{}{}
	return !seen
}
