package classifier

import (
	_ "embed" // the prompts and default rules
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/redact"
)

// DefaultsMarker is the entry of a Policy list that stands for the shipped defaults.
const DefaultsMarker = "$defaults"

var (
	//go:embed defaults/environment.md
	defaultEnvironment string
	//go:embed defaults/allow.md
	defaultAllow string
	//go:embed defaults/soft_deny.md
	defaultSoftDeny string
	//go:embed defaults/hard_deny.md
	defaultHardDeny string
	//go:embed prompts/system.md
	systemPrompt string
)

// Defaults returns the shipped rules.
func Defaults() Policy {
	return Policy{
		Environment: listItems(defaultEnvironment),
		Allow:       listItems(defaultAllow),
		SoftDeny:    listItems(defaultSoftDeny),
		HardDeny:    listItems(defaultHardDeny),
	}
}

func listItems(markdown string) (items []string) {
	for line := range strings.Lines(markdown) {
		items = append(items, strings.TrimPrefix(strings.TrimSpace(line), "- "))
	}
	return items
}

// Spliced returns the rules in force: an empty list becomes the defaults, the
// first DefaultsMarker of a list brings them in there, and later ones go.
func (p Policy) Spliced() Policy {
	defaults := Defaults()
	p.Environment = splice(p.Environment, defaults.Environment)
	p.Allow = splice(p.Allow, defaults.Allow)
	p.SoftDeny = splice(p.SoftDeny, defaults.SoftDeny)
	p.HardDeny = splice(p.HardDeny, defaults.HardDeny)
	return p
}

func splice(entries, defaults []string) (spliced []string) {
	if len(entries) == 0 {
		return defaults
	}
	for _, entry := range entries {
		if entry == DefaultsMarker {
			spliced, defaults = append(spliced, defaults...), nil
		} else {
			spliced = append(spliced, entry)
		}
	}
	return spliced
}

// prompt is the system prompt. It depends on nothing but the policy, so that caches hit.
func (p Policy) prompt() string {
	p = p.Spliced()
	var categories []string
	for _, category := range effect.Categories() {
		categories = append(categories, string(category))
	}
	return strings.NewReplacer(
		"{{environment}}", bullets(p.Environment, prose),
		"{{allow}}", bullets(p.Allow, prose),
		"{{soft_deny}}", bullets(p.SoftDeny, prose),
		"{{hard_deny}}", bullets(p.HardDeny, prose),
		// A repository can add deny rules, so they are not the person's words.
		"{{deny_rules}}", bullets(p.DenyRules, quote),
		"{{categories}}", strings.Join(categories, ", "),
	).Replace(systemPrompt)
}

func bullets(entries []string, format func(string) string) string {
	if len(entries) == 0 {
		return "None."
	}
	lines := make([]string, len(entries))
	for i, entry := range entries {
		lines[i] = "- " + format(entry)
	}
	return strings.Join(lines, "\n")
}

// prose keeps an entry on its own line, where it cannot open a section.
func prose(entry string) string {
	return escape(strings.Join(strings.Fields(redact.Text(entry)), " "))
}
