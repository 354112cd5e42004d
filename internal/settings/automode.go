package settings

import (
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/rule"
)

// Defaults is the entry that stands for the shipped entries of a section.
const Defaults = classifier.DefaultsMarker

// AutoMode is the prose rules of the trusted sources, with Defaults left in place.
type AutoMode struct {
	Environment, Allow, SoftDeny, HardDeny Entries
	ClassifyAllShell                       bool
}

// Entries is one section of AutoMode.
type Entries []rule.Rule

// Section is a section with its key in the settings.
type Section struct {
	Key     string
	Entries *Entries
}

// Sections lists the four sections in their usual order.
func (a *AutoMode) Sections() [4]Section {
	return [...]Section{{"environment", &a.Environment}, {"allow", &a.Allow}, {"soft_deny", &a.SoftDeny}, {"hard_deny", &a.HardDeny}}
}

// Custom returns the entries that people wrote.
func (e Entries) Custom() (texts []string) {
	for _, entry := range e {
		if entry.Text != Defaults {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

// Policy returns what the model is told about the settings.
func (s *Settings) Policy() classifier.Policy {
	return classifier.Policy{
		Environment: textsOf(s.AutoMode.Environment),
		Allow:       textsOf(s.AutoMode.Allow),
		SoftDeny:    textsOf(s.AutoMode.SoftDeny),
		HardDeny:    textsOf(s.AutoMode.HardDeny),
		DenyRules:   textsOf(s.Rules.Deny),
	}
}

func textsOf(rules []rule.Rule) (texts []string) {
	for _, r := range rules {
		texts = append(texts, r.Text)
	}
	return texts
}
