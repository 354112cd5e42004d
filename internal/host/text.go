package host

import (
	"strings"

	"github.com/autogate/autogate/decision"
)

// maxOutput is how much of a tool's output an event keeps.
const maxOutput = 4 << 10

// Output is the start of a tool's output: a string, or blocks with a "text".
func Output(content Value) string {
	if content.Kind() == '"' {
		return content[:min(len(content), maxOutput)].Text()
	}
	var parts []string
	size := 0
	for block := range content.Items() {
		text := Output(block.Object().Get("text"))
		parts = append(parts, text)
		if size += len(text) + 1; size >= maxOutput {
			break
		}
	}
	return strings.Join(parts, "\n")
}

// FailedAs tells the gate's own denials from other failures, where a host keeps only the message.
func FailedAs(message string) decision.Outcome {
	if first, _, _ := strings.Cut(message, "\n"); strings.Contains(first, signature) {
		return decision.Blocked
	}
	return decision.Errored
}

// WithoutElements drops the named elements from a message, with their content.
// Each reaches to its last end tag, so that its content cannot close it early.
// What lies between two of them may be the person's or content, so it is kept as a paste, which can only set limits.
func WithoutElements(text string, names ...string) string {
	for _, name := range names {
		before, rest, found := strings.Cut(text, "<"+name+">")
		if !found {
			continue
		}
		endTag := "</" + name + ">"
		if end := strings.LastIndex(rest, endTag); end >= 0 {
			text = before + between(rest[:end], "<"+name+">", endTag) + rest[end+len(endTag):]
		}
	}
	return text
}

func between(text, startTag, endTag string) string {
	var found strings.Builder
	for _, piece := range strings.Split(text, endTag)[1:] {
		if words, _, reopens := strings.Cut(piece, startTag); reopens && strings.TrimSpace(words) != "" {
			found.WriteString("<pasted_content>" + words + "</pasted_content>")
		}
	}
	return found.String()
}

// Inside is the content of the first element with a name.
func Inside(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	content, _, _ := strings.Cut(rest, "</"+name+">")
	return content
}

// Envelope is the name of the element that a client has wrapped a message in,
// or "". Such names are compound, like task-notification, unlike those of HTML.
// Tags that only start a sentence, as in "<nav-bar> is broken" or "<nav-bar></nav-bar> is broken", wrap nothing.
func Envelope(text string) string {
	end := strings.IndexAny(text, "> \n")
	if !strings.HasPrefix(text, "<") || end < 0 || !strings.ContainsAny(text[:end], "-_") {
		return ""
	}
	name := text[1:end]
	firstLine, _, _ := strings.Cut(text, "\n")
	closedAt := strings.LastIndex(text, "</"+name)
	wordsFollow := closedAt >= 0 && closedAt < len(firstLine) && !strings.Contains(firstLine[closedAt:], "><") && !endsInTag(text)
	if !endsInTag(firstLine) && (closedAt < 0 || wordsFollow) {
		return ""
	}
	return name
}

func endsInTag(text string) bool { return strings.HasSuffix(strings.TrimSpace(text), ">") }

// OutsideEnvelope is the part of a message that no client has wrapped: all of it, or the words
// that follow an element. The element reaches to its last end tag, so that its content cannot close it early.
func OutsideEnvelope(text string) string {
	name := Envelope(text)
	if name == "" {
		return text
	}
	endTag := "</" + name + ">"
	end := strings.LastIndex(text, endTag)
	if end < 0 || endsInTag(text) || isClients(name) {
		return ""
	}
	if words := strings.TrimSpace(text[end+len(endTag):]); Envelope(words) == "" {
		return words
	}
	return ""
}

// isClients reports whether an element, and what follows it, is surely a client's or a model's.
func isClients(name string) bool {
	return name == "task-notification" || name == "system_notification" || name == "state_snapshot"
}

// InEnvelope is the part of a message that OutsideEnvelope leaves out, if the person may have typed it all the same.
func InEnvelope(text string) string {
	if isClients(Envelope(text)) {
		return ""
	}
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), strings.TrimSpace(OutsideEnvelope(text))))
}

// HasPrefix reports whether text starts with any of the prefixes.
func HasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
