package session

// Key identifies a root session. Its subagents share it.
type Key struct {
	Principal string `json:"principal,omitzero"`
	Host      string `json:"host,omitzero"`
	ID        string `json:"id"`
}

// Store keeps, for each session, one small state and a few named streams that
// only grow. The state says how long each stream is, so bytes that an
// unfinished update left behind are never read, and the next one overwrites them.
type Store interface {
	// Update calls change with the state, which is empty for a new session, and
	// stores the result atomically. A nil result changes nothing. A store may
	// call change again if another update came first.
	Update(key Key, change func(state []byte, streams Streams) ([]byte, error)) error
	// Read is Streams.Read outside an update. It waits for nobody.
	Read(key Key, stream string, from, to int64) ([]byte, error)
}

// Streams gives an update the streams of its session.
type Streams interface {
	// Read returns the bytes between two offsets, or as many of them as exist.
	Read(stream string, from, to int64) ([]byte, error)
	// Write puts data at an offset.
	Write(stream string, at int64, data []byte) error
}
