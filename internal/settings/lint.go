package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/rule"
)

// Level is how much a Finding matters.
type Level string

// The levels.
const (
	// Error is a setting that cannot be read.
	Error Level = "error"
	// Warning is a setting that does not do what it seems to.
	Warning Level = "warning"
	// Note is worth knowing, but no mistake.
	Note Level = "note"
)

// Finding is one thing that Lint found.
type Finding struct {
	Level   Level  `json:"level"`
	Message string `json:"message"`
}

type findings []Finding

func (f *findings) add(level Level, format string, args ...any) {
	*f = append(*f, Finding{level, fmt.Sprintf(format, args...)})
}

// Lint lists the mistakes in the settings.
func (s *Settings) Lint() []Finding {
	var found findings
	_, classifierErr := s.Classifier()
	_, hooksErr := s.Hooks(PermissionDenied, "")
	for _, err := range []error{s.Broken, classifierErr, hooksErr} {
		if err != nil {
			for line := range strings.SplitSeq(err.Error(), "\n") {
				found.add(Error, "%s", line)
			}
		}
	}
	for _, warning := range s.Warnings {
		found.add(Warning, "%s", warning)
	}
	s.lintProse(&found)
	s.lintRules(&found)
	return found
}

func (s *Settings) lintProse(found *findings) {
	for _, repository := range slices.Compact(slices.Sorted(slices.Values(s.otherRepositories))) {
		if newStamp(repository).absent() {
			found.add(Warning, "some autoMode entries hold only in %s, which is not there: if it has moved, correct them", repository)
		}
	}
	for _, section := range s.AutoMode.Sections() {
		entries := *section.Entries
		custom := len(entries.Custom())
		if custom == 0 {
			continue
		}
		where := fmt.Sprintf(`%s: "autoMode.%s"`, entries[0].Origin.File, section.Key)
		if custom == len(entries) {
			found.add(Warning, `%s has no %q, so it replaces the shipped entries instead of adding to them`, where, Defaults)
		}
		switch {
		case s.HasModel || section.Key == "environment":
		case section.Key == "allow":
			found.add(Warning, `%s is prose, which needs a model ("autogate model set"): without one it allows nothing`, where)
		default:
			found.add(Warning, `%s is prose, which needs a model ("autogate model set"): without one, calls that touch a path, host or program that it names ask`, where)
		}
	}
}

func (s *Settings) lintRules(found *findings) {
	stops := slices.Concat(s.Rules.Deny, s.Rules.Ask)
	stopped := map[string]bool{}
	for _, r := range stops {
		stopped[r.Text] = true
		if mistake := rule.Mistake(r.Text, false); mistake != "" {
			found.add(Warning, "%s: %s: %s", r.Origin.File, r.Text, mistake)
		}
	}
	for _, r := range s.Rules.Allow {
		switch mistake, risk := rule.Mistake(r.Text, true), rule.Risk(r.Text); {
		case mistake != "":
			found.add(Warning, "%s: %s: %s", r.Origin.File, r.Text, mistake)
		case stopped[r.Text]:
			found.add(Warning, "%s: %s allows nothing: it is a deny or ask rule too", r.Origin.File, r.Text)
		case rule.RunsAnyCode(r.Text):
			found.add(Note, "%s: %s is suspended in auto mode: %s", r.Origin.File, r.Text, risk)
		case risk != "":
			found.add(Note, "%s: %s is broad: %s", r.Origin.File, r.Text, risk)
		}
	}
	if count := len(s.UntrustedRules) + len(s.UntrustedDirectories); count > 0 {
		found.add(Note, `this repository's allow rules and folders (%d) do not count until "autogate trust"`, count)
	}
}
