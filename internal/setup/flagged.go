package setup

import (
	"slices"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/rule"
	"github.com/autogate/autogate/internal/settings"
)

// Flagged is an old allow rule that lets through too much.
type Flagged struct {
	Rule string `json:"rule"`
	Why  string `json:"why"`

	origin *rule.Origin
}

// flag lists the risky rules among those that setup can take out of force: the
// user's own, and those in a host's files other than managed ones.
func flag(rules ...[]rule.Rule) (flagged []Flagged) {
	for _, r := range slices.Concat(rules...) {
		removable := r.Origin.Source == settings.SourceUser || r.Origin.Host && r.Origin.Source != settings.SourcePolicy
		showable := !redact.Contains(r.Text) && display.Line(r.Text) == r.Text
		if why := rule.Risk(r.Text); why != "" && removable && showable {
			flagged = append(flagged, Flagged{r.Text, why, r.Origin})
		}
	}
	return flagged
}

func isFlagged(flagged []Flagged, text string) bool {
	return slices.ContainsFunc(flagged, func(f Flagged) bool { return f.Rule == text })
}
