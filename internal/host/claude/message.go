package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host"
)

const interruption = "[Request interrupted by user"

// sender is what a row tells of who wrote a message. Older clients tell little.
type sender struct{ foreign, typed, scripted bool }

// readMessage sorts the text of a "user" row, most of which no person wrote.
func readMessage(row host.Object, texts []string, r *host.Reader) {
	origin, source, turn := row.Text("origin", "kind"), row.Text("promptSource"), row.Text("turnOrigin")
	foreign := row.Is("isMeta") || row.Is("isCompactSummary") || row.Is("isVisibleInTranscriptOnly") ||
		row.Text("rowSource") == "harness" || source == "system" ||
		origin != "" && origin != "human" || turn != "" && turn != "human" && turn != "sdk"
	from := sender{
		foreign: foreign, typed: origin == "human" && source == "typed",
		scripted: origin == "" && (source == "sdk" || source == "" && isHeadless(row)),
	}
	say(texts, from, r)
}

// isHeadless goes by the entry point, which is all that older clients and queued prompts tell.
func isHeadless(row host.Object) bool {
	return host.HasPrefix(row.Text("entrypoint"), "sdk-", "claude-code-github-action")
}

// readQueued reads what arrived while the agent was working.
func readQueued(row host.Object, r *host.Reader) {
	attachment := row.Get("attachment").Object()
	if attachment.Text("type") != "queued_command" {
		return
	}
	prompt := attachment.Get("prompt")
	texts := []string{prompt.Text()}
	for block := range prompt.Items() {
		texts = append(texts, block.Object().Text("text"))
	}
	foreign := attachment.Is("isMeta") ||
		cmp.Or(attachment.Text("origin", "kind"), "human") != "human" ||
		cmp.Or(attachment.Text("commandMode"), "prompt") != "prompt"
	say(texts, sender{foreign: foreign, typed: attachment.Text("origin", "kind") == "human", scripted: isHeadless(row)}, r)
}

func say(texts []string, from sender, r *host.Reader) {
	// A typed message of one part is the person's even in tags. Beside other parts, it may be an editor's.
	texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
	vouched := from.typed && len(texts) == 1
	var typed, others []string
	for _, text := range texts {
		text = strings.TrimSpace(withoutContext(text))
		if text == "" || strings.HasPrefix(text, interruption) {
			continue
		}
		if words, ok := personsWords(text); (ok || vouched) && !from.foreign {
			typed = append(typed, words)
		} else {
			others = append(others, text)
			if !from.foreign && !host.HasPrefix(text, "<local-command-", "<bash-", "<ide_", "<user-", "<agent-", "<teammate-", "<cross-") {
				r.Say(history.Repeated, host.InEnvelope(text)) // it may be the person's, and so sets limits
			}
		}
	}
	r.Say(history.Other, strings.Join(others, "\n"))
	if len(typed) > 0 {
		r.Emit(history.Event{Kind: history.Person, Text: strings.Join(typed, "\n"), Scripted: from.scripted})
	}
}

// personsWords judges by the text alone, which is all that older transcripts offer.
func personsWords(text string) (string, bool) {
	switch tag := host.Envelope(text); tag {
	case "command-name", "command-message":
		return strings.TrimSpace(host.Inside(text, "command-name") + " " + host.Inside(text, "command-args")), true
	case "bash-input":
		return "! " + host.Inside(text, tag), true
	case "pasted_content":
		return text, true
	default:
		return text, tag == "" && deliveredIn(text) == "" && !host.HasPrefix(text,
			"This session is being continued from a previous conversation",
			"Caveat: The messages below were generated",
			"Base directory for this skill:",
			"Stop hook feedback:")
	}
}

// withoutContext drops what the client and editors add to a person's message.
func withoutContext(text string) string {
	return host.WithoutElements(text, "system-reminder", "ide_selection", "ide_opened_file", "ide_diagnostics")
}
