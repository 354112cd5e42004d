package trace

import "strings"

const (
	// mostBytes bounds what the analysis of one call may build, since a short loop can double a text again and again.
	mostBytes = 32 << 20
	// effectBytes is about what an effect and its marks take, apart from their texts.
	effectBytes = 384
	// longestLabel bounds how a hole is shown, and longestPath what any system opens.
	longestLabel = 256
	longestPath  = 32 << 10
)

// Spend counts bytes that are about to be built, and reports whether they may be. The first refusal is recorded.
func (t *Trace) Spend(bytes int) bool {
	if t.spent += bytes; t.Exhausted() {
		Scope{Trace: t}.Limit("expands to more than the limit of 32 MiB")
	}
	return !t.Exhausted()
}

// Exhausted reports whether Spend has refused.
func (t *Trace) Exhausted() bool { return t.spent > mostBytes }

// Substitute is strings.ReplaceAll within the budget.
func (t *Trace) Substitute(text, old, with string) string {
	if !t.Spend(strings.Count(text, old) * len(with)) {
		return text
	}
	return strings.ReplaceAll(text, old, with)
}
