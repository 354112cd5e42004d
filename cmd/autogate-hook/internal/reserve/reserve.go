// Package reserve gives the main goroutine all the stack that a routine call needs, in one step.
// It imports nothing, so it starts before the libraries do.
package reserve

func init() { stack(-1) }

// stack has a large frame, which a negative index leaves untouched. Growing the
// stack later, in steps, pages in the unwinding tables of every function on it.
//
//go:noinline
func stack(index int) byte {
	if index < 0 {
		return 0
	}
	var frame [40 << 10]byte
	return frame[index]
}
