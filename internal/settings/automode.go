package settings

import (
	"path/filepath"
	"strconv"
	"strings"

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

// Custom returns the entries that people wrote, without any words that limit them to this repository.
func (e Entries) Custom() (texts []string) {
	for _, entry := range e {
		if entry.Text != Defaults {
			_, text := cutRepository(entry.Text)
			texts = append(texts, text)
		}
	}
	return texts
}

const repositoryPrefix = "Only in the repository "

// ForRepository words an entry so that it is in force only in one repository, as Repository names it.
func ForRepository(repository, text string) string {
	return repositoryPrefix + strconv.Quote(repository) + ": " + text
}

// cutRepository undoes ForRepository. The repository is "" for any other entry.
func cutRepository(entry string) (repository, text string) {
	if rest, ok := strings.CutPrefix(entry, repositoryPrefix); ok {
		quoted, _ := strconv.QuotedPrefix(rest)
		if repository, _ = strconv.Unquote(quoted); filepath.IsAbs(repository) {
			return repository, strings.TrimPrefix(rest[len(quoted):], ": ")
		}
	}
	return "", entry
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
