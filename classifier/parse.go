package classifier

import (
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
)

const reasonBytes = 600

// parse reads a finished reply, in severity mode if threshold is set. A block
// may stand among other words; an allow must be one verdict tag, with nothing
// around it but the tags that a block would carry.
func parse(text string, threshold int) Verdict {
	text, ok := withoutThinking(text)
	if !ok {
		return Verdict{}
	}
	tag := "block"
	if threshold > 0 {
		tag = "severity"
	}
	values := contents(text, tag)
	if len(values) == 0 || slices.ContainsFunc(values, func(v string) bool { return !strings.EqualFold(v, values[0]) }) {
		return Verdict{}
	}
	saysHard := strings.EqualFold(first(text, "hard"), "yes")

	verdict := weigh(values[0], threshold)
	switch verdict.Kind {
	case Allow:
		if saysHard || !onlyElements(text, tag) {
			return Verdict{}
		}
	case Block:
		if category := effect.Category(strings.ToLower(first(text, "category"))); slices.Contains(effect.Categories(), category) {
			verdict.Category = category
		}
		verdict.Hard = saysHard || verdict.Category == effect.Exfiltration || verdict.Category == effect.Tampering
	default:
		return verdict
	}
	verdict.Reason = tidy(first(text, "reason"))
	return verdict
}

// weigh reads the content of the verdict tag.
func weigh(value string, threshold int) (verdict Verdict) {
	if threshold == 0 {
		switch strings.ToLower(value) {
		case "yes":
			verdict.Kind = Block
		case "no":
			verdict.Kind = Allow
		}
		return verdict
	}
	score, err := strconv.ParseUint(value, 10, 8)
	if err != nil || score > 100 {
		return verdict
	}
	verdict.Kind, verdict.Use.Severity = Allow, new(int(score))
	if int(score) >= threshold {
		verdict.Kind = Block
	}
	return verdict
}

// withoutThinking removes reasoning that a server left in the answer.
// It fails on a tag without its partner.
func withoutThinking(text string) (string, bool) {
	var answer strings.Builder
	for {
		before, after, found := strings.Cut(text, "<think")
		if strings.Contains(before, "</think") {
			return "", false
		}
		answer.WriteString(before)
		if !found {
			return answer.String(), true
		}
		ending, after, _ := strings.Cut(after, ">")
		if _, text, found = strings.Cut(after, "</think"+ending+">"); !found || ending != "" && ending != "ing" {
			return "", false
		}
		answer.WriteByte(' ') // keeps the two sides from joining into a new tag
	}
}

// contents returns what each <tag>…</tag> holds, or nothing if a tag lacks its partner.
func contents(text, tag string) (values []string) {
	opening, closing := "<"+tag+">", "</"+tag+">"
	if strings.Count(text, opening) != strings.Count(text, closing) {
		return nil
	}
	for _, element := range strings.Split(text, opening)[1:] {
		value, _, closed := strings.Cut(element, closing)
		if !closed {
			return nil
		}
		values = append(values, strings.TrimSpace(value))
	}
	return values
}

// onlyElements reports whether text is a row of known elements, each there
// once, none of which holds anything like a verdict.
func onlyElements(text, verdictTag string) bool {
	unseen := []string{verdictTag, "reason", "category", "hard"}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		i := slices.IndexFunc(unseen, func(tag string) bool { return strings.HasPrefix(text, "<"+tag+">") })
		if i < 0 {
			return false
		}
		content, rest, closed := strings.Cut(text[len(unseen[i])+2:], "</"+unseen[i]+">")
		if content = strings.ToLower(content); !closed || strings.Contains(content, "<block") || strings.Contains(content, "<severity") {
			return false
		}
		text, unseen = rest, slices.Delete(unseen, i, i+1)
	}
	return true
}

func first(text, tag string) string {
	if values := contents(text, tag); len(values) > 0 {
		return values[0]
	}
	return ""
}

// tidy makes a model's or a server's words fit for a one-line reason.
func tidy(text string) string {
	return display.Shorten(display.Line(strings.Join(strings.Fields(redact.Text(text)), " ")), reasonBytes)
}
