package classifier

import (
	"cmp"
	_ "embed" // the prompt
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/redact"
)

//go:embed prompts/limits.md
var limitsPrompt string

// Reading asks which limits some messages set and lift.
type Reading struct {
	Messages []Message `json:"messages"`
	// Standing quotes the limits that earlier messages set.
	Standing []string `json:"standing,omitempty"`
	// Files is part of the project's layout.
	Files []string `json:"files,omitempty"`
}

// Message is a text of the person's, and what the agent said just before.
type Message struct {
	Text     string `json:"text"`
	Proposal string `json:"proposal,omitzero"`
}

// Heard is the answer to a Reading.
type Heard struct {
	Limits []Limit `json:"limits"`
	// Lifted quotes the earlier limits that the messages end.
	Lifted []string `json:"lifted,omitempty"`
}

// Limit is some words of the person's, and the calls that might cross them. prompts/limits.md defines each list.
type Limit struct {
	Words        string   `json:"words"`
	Edits        []string `json:"edits,omitempty"`
	EditsOutside []string `json:"editsOutside,omitempty"`
	Reads        []string `json:"reads,omitempty"`
	Commands     []string `json:"commands,omitempty"`
	Effects      []string `json:"effects,omitempty"`
	Mentions     []string `json:"mentions,omitempty"`
}

const (
	readingTokens = 2048
	// So many earlier messages, and as many calls, are a reading's background.
	mostBackground = 6
	earlierBytes   = 600
)

func renderReading(query Query) Request {
	var text strings.Builder
	if files := query.Reading.Files; len(files) > 0 {
		text.WriteString(line("files", quoteValue(files)))
	}
	for _, e := range background(query) {
		if e.isCall() {
			text.WriteString(e.callLine())
		} else {
			text.WriteString(line("earlier", quoteAsIs(abridge(redact.Text(e.event.Text), earlierBytes))))
		}
	}
	for _, words := range query.Reading.Standing {
		text.WriteString(line("standing", quote(words)))
	}
	for _, message := range query.Reading.Messages {
		if message.Proposal != "" {
			text.WriteString(proposalLine(message.Proposal))
		}
		text.WriteString(line("message", quote(message.Text)))
	}
	text.WriteString("Reply with the JSON object and nothing else.\n")
	return Request{Kind: KindLimits, Stage: 1, System: limitsPrompt, Parts: []Part{{Text: text.String()}}, MaxTokens: readingTokens, ThinkingRoom: thinkingRoom}
}

// background picks the latest calls, and the latest messages that are not being read.
func background(query Query) (picked []*entry) {
	counts, reached := map[history.Kind]int{}, false
	for _, e := range slices.Backward(entries(query.Events)) {
		isRead := e.event.Kind == history.Person && slices.ContainsFunc(query.Reading.Messages, func(m Message) bool { return m.Text == e.event.Text })
		if isRead && !reached && counts[history.Person] == 0 { // what came after the messages is no background to them
			picked, counts, reached = nil, map[history.Kind]int{}, true
		}
		if e.isProposal() || isRead || counts[e.event.Kind] == mostBackground {
			continue
		}
		counts[e.event.Kind]++
		picked = append(picked, e)
	}
	slices.Reverse(picked)
	return picked
}

// parseReading takes the one JSON object in a reply, which must have a list of limits.
func parseReading(text string) Verdict {
	text, whole := withoutThinking(text)
	start, end := strings.Index(text, "{"), strings.LastIndex(text, "}")
	if !whole || start < 0 || end < start {
		return Verdict{}
	}
	var heard Heard
	listOfOne := json.WithUnmarshalers(json.UnmarshalFunc(func(value []byte, list *[]string) error {
		if jsontext.Value(value).Kind() == '"' {
			value = slices.Concat([]byte("["), value, []byte("]"))
		}
		return json.Unmarshal(value, list)
	}))
	if json.Unmarshal([]byte(text[start:end+1]), &heard, listOfOne, json.MatchCaseInsensitiveNames(true)) != nil || heard.Limits == nil {
		return Verdict{}
	}
	for i := range heard.Limits {
		heard.Limits[i].Words = cmp.Or(tidy(heard.Limits[i].Words), "?")
	}
	return Verdict{Kind: Allow, Heard: &heard}
}
