package session

// Memo is a short text that is remembered under a digest, across sessions and for as long as they are.
// Losing it must cost nothing but time.
type Memo struct {
	Store             Store
	Principal, Digest string
}

// key is no session's, since those have an id.
func (m Memo) key() Key { return Key{Principal: m.Principal, Host: m.Digest} }

// Get returns the text, or "" if there is none.
func (m Memo) Get() (text string) {
	_ = m.Store.Update(m.key(), func(stored []byte, _ Streams) ([]byte, error) {
		text = string(stored)
		return nil, nil
	})
	return text
}

// Put remembers a text.
func (m Memo) Put(text string) {
	_ = m.Store.Update(m.key(), func([]byte, Streams) ([]byte, error) { return []byte(text), nil })
}
