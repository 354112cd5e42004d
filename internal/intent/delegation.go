package intent

import "github.com/autogate/autogate/effect"

// Ordered lowers a subagent's prompt to the effects that it orders.
func Ordered(string) []effect.Effect { return nil }
