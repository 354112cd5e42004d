package gate

import (
	"path/filepath"
	"slices"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/redact"
)

// secretSources returns the texts, besides the call, that may tell which of its values are secret.
func (j *job) secretSources() (texts []string) {
	for _, script := range j.facts.Call.Scripts {
		texts = append(texts, script.Text)
	}
	if j.facts.Call.Routine() && !j.facts.Has(effect.Effect.Outward) {
		return texts
	}
	return append(texts, j.envFiles()...)
}

func (j *job) envFiles() (texts []string) {
	for _, name := range [...]string{".env", ".env.local"} {
		text, _ := j.space.ReadFile(j.space.Resolve(filepath.Join(j.space.Project, name))) // what is unread marks nothing
		texts = append(texts, text)
	}
	return texts
}

// withoutSecrets returns the rules, or none if one spells out a secret: it would not work once redacted.
func (j *job) withoutSecrets(rules []string) []string {
	if len(rules) == 0 {
		return nil
	}
	secrets := redact.Find(append(j.secretSources(), j.facts.Call.Text))
	if slices.ContainsFunc(rules, func(rule string) bool { return secrets.Text(rule) != rule }) {
		return nil
	}
	return rules
}
