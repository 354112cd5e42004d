package session

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
)

const (
	keptNotices   = 4
	mostQuotes    = 3
	longestQuoted = 80
)

// Notice is one line on the limits that began or ended since the person was last told, or "".
func (s *Session) Notice() string { return strings.Join(s.state.notices, " ") }

// TakeNotice returns Notice, and counts the person as told.
func (s *Session) TakeNotice() (notice string, err error) {
	if s.Notice() == "" {
		return "", nil
	}
	err = s.update(func() error {
		notice, s.state.notices = s.Notice(), nil
		return nil
	})
	return notice, err
}

func (s *Session) tell(sentence string) {
	if !s.Quiet {
		s.state.notices = appendLatest(s.state.notices, sentence, keptNotices)
	}
}

// tellChanges notes how the limits differ from those in a stored copy.
func (s *Session) tellChanges(copied []byte) {
	var before limits
	_, _ = readFrame(copied, &before, (*codec).copiedLimits) // it was encoded a moment ago
	then, now := before.quotes(), s.state.limits.quotes()
	if begun := missingFrom(then, now); len(begun) > 0 {
		s.tell("Limit heard: " + display.List(begun, mostQuotes) + ".")
	}
	if ended := missingFrom(now, then); len(ended) > 0 {
		s.tell("Limit lifted: " + display.List(ended, mostQuotes) + ".")
	}
}

func (l *limits) quotes() (quotes []string) {
	for _, b := range l.boundaries {
		quotes = append(quotes, b.Quote)
	}
	for _, read := range l.read {
		quotes = append(quotes, read.Words)
	}
	return quotes
}

// missingFrom shows the quotes that a list lacks. The two readers may quote more or less of one sentence.
func missingFrom(list, quotes []string) (shown []string) {
	known := make(map[string]bool, len(list))
	for _, quote := range list {
		known[quote] = true
	}
	whole := plain(strings.Join(list, " "))
	for _, quote := range quotes {
		if known[quote] || strings.Contains(whole, plain(quote)) {
			continue
		}
		words := strings.TrimRight(strings.Join(strings.Fields(redact.Text(quote)), " "), ".")
		shown = append(shown, "“"+display.Line(display.Shorten(words, longestQuoted))+"”")
	}
	return slices.Compact(shown)
}
