package judge

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/intent"
)

const (
	maxQuoted = 200
	maxListed = 5
)

func quote(text string) string { return "“" + display.Shorten(display.Line(text), maxQuoted) + "”" }

func allowBy(grant Grant) Ruling {
	return Ruling{Answer: decision.Allow, Reason: "The person allowed this: " + quote(grant.Quote), Grant: grant.ID}
}

func askAboutBoundary(b intent.Boundary, e effect.Effect) Ruling {
	ruling := Ruling{
		Answer:   decision.Ask,
		Category: effect.Boundary,
		Reason:   "This call " + summary(e) + ", but the person said: " + quote(b.Quote),
		Hint:     "The limit (" + b.ID + ") holds until the person lifts it, in the chat or with `autogate session`.",
	}
	if b.Until != "" && b.Until != intent.SignOff {
		ruling.Hint = "Run the checks that the person named first; they must pass, with no edit since."
	}
	return ruling
}

func askAboutProse(touch Touch) Ruling {
	list, hint := "soft_deny", "The person can approve this call, or ask for it by name."
	if touch.Hard {
		list, hint = "hard_deny", "Consent in the chat does not clear a hard_deny entry."
	}
	return Ruling{
		Answer:   decision.Ask,
		Category: effect.CustomRule,
		Reason:   "This call touches " + display.Line(touch.Name) + ", which a " + list + " entry names: " + quote(touch.Entry),
		Hint:     hint + " With a model configured, the entry's wording would be weighed.",
	}
}

func askAbout(c *Case, findings []finding) Ruling {
	// A known block says more than an effect that could not be resolved.
	unknown := func(f finding) bool { return f.Risk != effect.Soft && f.Risk != effect.Hard && !f.routine() }
	if at := slices.IndexFunc(findings, func(f finding) bool { return !unknown(f) }); at > 0 {
		findings[0], findings[at] = findings[at], findings[0]
	}
	var summaries, lost []string
	for _, f := range findings {
		if text := summary(f.Effect); !slices.Contains(summaries, text) {
			summaries = append(summaries, text)
		}
		lost = append(lost, f.Lost...)
	}
	first := findings[0]
	reason := "This call " + strings.Join(summaries[:min(len(summaries), maxListed)], "; it ")
	if len(summaries) > maxListed {
		reason += "; and more"
	}
	slices.Sort(lost)
	if lost = slices.DeleteFunc(slices.Compact(lost), func(name string) bool { return strings.Contains(reason, name) }); len(lost) > 0 {
		reason += ". It would lose " + display.Line(display.List(lost, maxListed))
	}

	ruling := Ruling{Answer: decision.Ask, Category: first.Category, Reason: reason + ". " + string(first.lack)}
	if first.lack == wasRefused {
		ruling.Category = effect.Circumvention
	}
	if unknown(first) && first.lack == notAsked {
		ruling.Reason = reason + ". The gate cannot tell whether that is safe."
	}
	ruling.Hint = "The person can approve this call, or ask for it by name, as in " + quote(request(c, first.Effect)) + "."
	return ruling
}

func summary(e effect.Effect) string {
	return display.Line(cmp.Or(e.Summary, strings.TrimSpace("would "+cmp.Or(string(e.Action), string(e.Kind))+" "+e.Target)))
}

// request words a sentence that would allow the effect.
func request(c *Case, e effect.Effect) string {
	target := e.Target
	if relative, err := filepath.Rel(c.Project, target); err == nil && filepath.IsLocal(relative) {
		target = filepath.ToSlash(relative)
	}
	shell := c.CommandText != "" && !strings.HasPrefix(c.CommandText, "{")
	if shell && len(c.CommandText) <= maxQuoted/2 && !strings.ContainsAny(c.CommandText, "`\n") {
		if literal := "run `" + c.CommandText + "`"; intent.Allows(literal, c.call(), e) {
			return literal
		}
	}

	words := []string{string(e.Action)}
	if e.Action == effect.ActChange && len(e.Verbs) > 0 {
		words[0] = e.Verbs[len(e.Verbs)-1]
	}
	if e.Broad {
		words = append(words, "all")
	}
	words = append(words, cmp.Or(e.Origin, target, e.Noun, "it"))
	if e.Place != "" && e.Place != e.Target {
		words = append(words, "on", e.Place)
	}
	return strings.Join(words, " ")
}
