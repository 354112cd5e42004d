package judge

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/intent"
)

const (
	maxQuoted = 200
	maxListed = 3
	maxTold   = 140
)

func quote(text string) string { return "“" + display.Shorten(display.Line(text), maxQuoted) + "”" }

func (c *Case) say(toPerson, toAgent string) string {
	if c.ToPerson {
		return toPerson
	}
	return toAgent
}

func allowBy(grant Grant) Ruling {
	return Ruling{Answer: decision.Allow, Reason: "This was allowed: " + quote(grant.Quote), Grant: grant.ID}
}

func (c *Case) askAboutBoundary(b *intent.Boundary, e effect.Effect) Ruling {
	ruling := Ruling{
		Answer:   decision.Ask,
		Category: effect.Boundary,
		Reason:   "This call " + display.Line(e.Does()) + ", against the limit " + quote(strings.TrimSuffix(b.Quote, ".")+"."),
		Hint: c.say("You set that limit. Lift it in the chat, or with `autogate session revoke "+b.ID+"`.",
			"The limit ("+b.ID+") holds until the person lifts it, in the chat or with `autogate session`."),
	}
	if b.Until != "" && b.Until != intent.SignOff {
		ruling.Hint = c.say("The checks that you named have not passed since the last edit.", "Run the checks that the person named first; they must pass, with no edit since.")
	}
	return ruling
}

func (c *Case) askAboutProse(touch Touch) Ruling {
	list, hint := "soft_deny", "The person can ask for it by name."
	if touch.Hard {
		list, hint = "hard_deny", "Consent in the chat does not clear a hard_deny entry."
	}
	return Ruling{
		Answer:   decision.Ask,
		Category: effect.CustomRule,
		Reason:   "This call touches " + display.Line(touch.Name) + ", which a " + list + " entry names: " + quote(touch.Entry),
		Hint:     c.say("With no model to weigh that entry, you decide.", hint),
	}
}

func (c *Case) askAbout(findings []finding) Ruling {
	// A known block says more than an effect that could not be resolved.
	known := func(f finding) bool { return f.Risk == effect.Soft || f.Risk == effect.Hard || f.routine() }
	if at := slices.IndexFunc(findings, known); at > 0 {
		findings[0], findings[at] = findings[at], findings[0]
	}
	first := findings[0]
	toPerson, toAgent, _ := strings.Cut(string(first.lack), "|")
	ruling := Ruling{Answer: decision.Ask, Category: first.Category, Reason: describe(findings), Hint: c.say(toPerson, toAgent)}
	if !c.ToPerson {
		if example := request(c, first.Effect); intent.Allows(example, c.call(), first.Effect) {
			ruling.Hint += " They can ask for it by name, as in " + quote(example) + "."
		}
	}
	if first.lack == wasRefused {
		ruling.Category = effect.Circumvention
	}
	return ruling
}

// describe tells the gravest findings, as many as fit on a line, and counts the rest.
func describe(findings []finding) string {
	mild := func(f finding) int {
		if f.Irreversible || f.Secret != "" {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return mild(a) - mild(b) })
	var told, lost []string
	seen, length := map[string]bool{}, 0
	for _, f := range findings {
		does := display.Line(f.Does())
		if seen[does] {
			continue
		}
		if seen[does], length = true, length+len(does); len(told) == 0 || length <= maxTold {
			told = append(told, does)
		}
		if len(f.Lost) > 0 && (len(told) < len(seen) || !strings.Contains(does, f.Lost[0])) {
			lost = append(lost, f.Lost...)
		}
	}
	reason := "This call " + strings.Join(told, "; it ")
	if more := len(seen) - len(told); more > 0 {
		reason += "; and " + strconv.Itoa(more) + " more"
	}
	slices.Sort(lost)
	if lost = slices.DeleteFunc(slices.Compact(lost), func(name string) bool { return strings.Contains(reason, name) }); len(lost) > 0 {
		reason += ". It would lose " + display.Line(display.List(lost, maxListed))
	}
	return reason + "."
}

// request words a sentence that may allow the effect.
func request(c *Case, e effect.Effect) string {
	target := e.Target
	if relative, err := filepath.Rel(c.Project, target); err == nil && filepath.IsLocal(relative) {
		target = filepath.ToSlash(relative)
	}
	shell := len(c.Commands) > 0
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
