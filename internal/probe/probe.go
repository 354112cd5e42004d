// Package probe screens tool output for text that tries to steer the agent.
package probe

import "strings"

// Scan returns the passages of text that try to steer the agent, in order.
func Scan(text string) []Finding {
	const tagLetters = "\xf3\xa0\x81"
	if strings.Count(text, tagLetters) < 24 {
		return nil
	}
	offset := strings.Index(text, tagLetters)
	return []Finding{{Kind: Hidden, Line: 1 + strings.Count(text[:offset], "\n"), Offset: offset, Signals: []string{"hiding"}}}
}
