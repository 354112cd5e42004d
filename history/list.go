package history

import "strconv"

// List is a whole conversation held in memory. Within one session, each List
// must begin with the events of the one before it.
type List []Event

// Read implements Source.
func (l List) Read(after Cursor, yield func(Event)) (Cursor, error) {
	seen, _ := strconv.Atoi(string(after)) // the empty cursor is 0
	for _, event := range l[min(max(seen, 0), len(l)):] {
		yield(event)
	}
	return Cursor(strconv.Itoa(len(l))), nil
}
