package session

import (
	"container/list"
	"slices"
	"sync"
)

const (
	// DefaultMemory is the size of a MemoryStore that is given none.
	DefaultMemory = 32 << 20
	// entryOverhead is roughly what a session costs besides its bytes.
	entryOverhead = 768
)

// MemoryStore keeps sessions in this process. When full, it forgets the least
// recently used of the principal that holds most, so that none can crowd another out.
type MemoryStore struct {
	limit int

	mu      sync.Mutex
	size    int
	entries map[Key]*list.Element
	shares  map[string]*share
}

// share is the sessions of one principal.
type share struct {
	size  int
	byUse list.List // of *memoryEntry, latest first
}

type memoryEntry struct {
	key         Key
	size, users int // guarded by the store

	updating sync.Mutex
	state    []byte

	mu      sync.RWMutex
	streams map[string][]byte
}

// NewMemoryStore returns a store of about limit bytes, or of DefaultMemory for 0.
func NewMemoryStore(limit int) *MemoryStore {
	if limit <= 0 {
		limit = DefaultMemory
	}
	return &MemoryStore{limit: limit, entries: map[Key]*list.Element{}, shares: map[string]*share{}}
}

// Update implements Store.
func (m *MemoryStore) Update(key Key, change func([]byte, Streams) ([]byte, error)) error {
	entry := m.acquire(key)
	entry.updating.Lock()
	defer entry.updating.Unlock()
	defer m.release(entry)
	next, err := change(entry.state, entry)
	if err == nil && next != nil {
		entry.state = next
	}
	return err
}

// Read implements Store.
func (m *MemoryStore) Read(key Key, stream string, from, to int64) ([]byte, error) {
	m.mu.Lock()
	element := m.entries[key]
	m.mu.Unlock()
	if element == nil {
		return nil, nil
	}
	return element.Value.(*memoryEntry).Read(stream, from, to)
}

func (m *MemoryStore) acquire(key Key) *memoryEntry {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.shares[key.Principal] == nil {
		m.shares[key.Principal] = &share{}
	}
	element, byUse := m.entries[key], &m.shares[key.Principal].byUse
	if element == nil {
		element = byUse.PushFront(&memoryEntry{key: key})
		m.entries[key] = element
	}
	byUse.MoveToFront(element)
	entry := element.Value.(*memoryEntry)
	entry.users++
	return entry
}

// release accounts for an update, and makes room by forgetting other sessions.
func (m *MemoryStore) release(entry *memoryEntry) {
	size := entryOverhead + cap(entry.state)
	for _, data := range entry.streams {
		size += cap(data)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.size += size - entry.size
	m.shares[entry.key.Principal].size += size - entry.size
	entry.size = size
	for full := m.size > m.limit; full; {
		full = m.forgetOne() && m.size > m.limit
	}
	entry.users--
}

// forgetOne reports whether it found a session that is not in use.
func (m *MemoryStore) forgetOne() bool {
	var largest *share
	for _, candidate := range m.shares {
		if largest == nil || candidate.size > largest.size {
			largest = candidate
		}
	}
	for element := largest.byUse.Back(); element != nil; element = element.Prev() {
		old := element.Value.(*memoryEntry)
		if old.users > 0 {
			continue
		}
		m.size, largest.size = m.size-old.size, largest.size-old.size
		delete(m.entries, old.key)
		if largest.byUse.Remove(element); largest.byUse.Len() == 0 {
			delete(m.shares, old.key.Principal)
		}
		return true
	}
	return false
}

func (e *memoryEntry) Read(stream string, from, to int64) ([]byte, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	data := e.streams[stream]
	size := int64(len(data))
	return slices.Clone(data[min(from, size):min(to, size)]), nil
}

func (e *memoryEntry) Write(stream string, at int64, data []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.streams == nil {
		e.streams = map[string][]byte{}
	}
	before := e.streams[stream]
	e.streams[stream] = append(before[:min(at, int64(len(before)))], data...)
	return nil
}
