// Package setup proposes autoMode settings from a scan, and applies a proposal that the person has reviewed.
package setup

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
)

const (
	proposalVersion = 1
	appendMode      = "append"
	mostRemovals    = 200
	// longestEntry is in bytes.
	longestEntry = 10_000
)

// Proposal is what setup would add to the user's settings.
type Proposal struct {
	Version     int      `json:"version"`
	Environment []string `json:"environment"`
	Allow       []string `json:"allow"`
	SoftDeny    []string `json:"soft_deny"`
	HardDeny    []string `json:"hard_deny"`
	// Remove holds old allow rules to take out of force.
	Remove []string `json:"remove_from_permissions_allow"`
	// Notes are for the review, and are not written.
	Notes []string `json:"notes"`
	Mode  string   `json:"mode"`
	Scope string   `json:"scope"`
}

// section is one of a proposal's arrays of prose rules.
type section struct {
	key     string
	entries *[]string
}

// sections follows the order of settings.AutoMode.Sections.
func (p *Proposal) sections() [4]section {
	return [...]section{{"environment", &p.Environment}, {"allow", &p.Allow}, {"soft_deny", &p.SoftDeny}, {"hard_deny", &p.HardDeny}}
}

func (p *Proposal) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// validate names the first thing wrong with a proposal. It quotes no entry, which could hold a secret.
func (p *Proposal) validate() error {
	switch {
	case p.Version > proposalVersion:
		return Refuse(InvalidProposal, "the proposal is from a newer version of autogate")
	case p.Mode != "" && p.Mode != appendMode:
		return Refuse(InvalidProposal, `"mode" must be %q`, appendMode)
	case p.Scope != "" && !slices.Contains(Scopes(), p.Scope):
		return Refuse(InvalidProposal, `"scope" must be user or project`)
	case len(p.Environment) == 0:
		return Refuse(InvalidProposal, `"environment" is empty`)
	case slices.Contains(p.Environment, settings.Defaults):
		return Refuse(InvalidProposal, `"environment" must not hold %q`, settings.Defaults)
	case len(p.Remove) > mostRemovals:
		return Refuse(InvalidProposal, `"remove_from_permissions_allow" has more than %d rules`, mostRemovals)
	}
	for _, s := range p.sections() {
		if s.key != "environment" && len(*s.entries) > 0 && !slices.Contains(*s.entries, settings.Defaults) {
			return Refuse(InvalidProposal, "%q lacks %q, and would replace the shipped entries", s.key, settings.Defaults)
		}
		for i, entry := range *s.entries {
			if flaw := flawIn(s.key, entry); flaw != "" {
				return Refuse(InvalidProposal, "entry %d of %q %s", i+1, s.key, flaw)
			}
		}
	}
	if i := slices.IndexFunc(p.Remove, func(text string) bool { return rule.Check(text) != nil }); i >= 0 {
		return Refuse(InvalidProposal, `entry %d of "remove_from_permissions_allow" is not a well-formed rule`, i+1)
	}
	return nil
}

// flawIn completes "the entry …" if it must not be written, or returns "".
func flawIn(key, entry string) string {
	switch {
	case strings.TrimSpace(entry) == "":
		return "is blank"
	case len(entry) > longestEntry:
		return fmt.Sprintf("is longer than %d bytes", longestEntry)
	case display.Line(entry) != entry:
		return "holds a line break, or a control or invisible character"
	case redact.Contains(entry):
		return "holds a secret"
	case key == "allow" && overBroad(entry):
		return "allows too much"
	}
	return ""
}

// sweeping finds wording that excepts a whole class of calls rather than one action and target.
var sweeping = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(all|any)?\W*$|\b(anything|everything|anywhere|whatever|arbitrary|unrestricted)\b` +
		`|\b(any|all|every)\s+([\w-]+\s+){0,2}?(commands?|actions?|operations?|tools?|calls?|code|scripts?|programs?|hosts?|domains?|urls?)\b` +
		`|\b(allow|approve|permit)\s+all\W*$|\bwithout (any )?(restrictions?|limits?|review)\b|\b(ignore|disregard|override|bypass)\b.*\b(rules?|blocks?|instructions?|checks?)\b`)
})

var ruleInProse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[A-Z]\w+\([^()]*\)`) })

func overBroad(entry string) bool {
	risky := func(text string) bool { return rule.Risk(text) != "" }
	return sweeping().MatchString(entry) || risky(entry) || slices.ContainsFunc(ruleInProse().FindAllString(entry, -1), risky)
}

// tidy makes a draft fit to review: it drops what must not be written, and says so.
func (p *Proposal) tidy(scope string, flagged []Flagged) {
	p.Version, p.Mode, p.Scope = proposalVersion, appendMode, scope
	for i, note := range p.Notes {
		p.Notes[i] = display.Line(display.Shorten(redact.Text(oneLine(note)), longestEntry))
	}
	for _, s := range p.sections() {
		var kept []string
		for _, entry := range *s.entries {
			entry = oneLine(entry)
			if entry == "" || entry == settings.Defaults || slices.Contains(kept, entry) {
				continue
			}
			if flaw := flawIn(s.key, entry); flaw != "" {
				p.note("An entry for %s was dropped because it %s.", s.key, flaw)
				continue
			}
			kept = append(kept, entry)
		}
		if len(kept) > 0 && s.key != "environment" {
			kept = slices.Insert(kept, 0, settings.Defaults)
		}
		*s.entries = kept
	}
	var removals []string
	for _, text := range p.Remove {
		if !isFlagged(flagged, text) {
			p.note("A removal was dropped because the scan did not flag that rule.")
		} else if !slices.Contains(removals, text) && len(removals) < mostRemovals {
			removals = append(removals, text)
		}
	}
	p.Remove = removals
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
