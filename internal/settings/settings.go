// Package settings reads the settings files and merges them by how far each is trusted.
package settings

import (
	"cmp"
	"slices"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/rule"
)

// Enforcement is how much of a decision reaches the host.
type Enforcement string

// The levels of enforcement.
const (
	Full Enforcement = "full"
	// Tighten turns every allow into defer.
	Tighten Enforcement = "tighten"
	// Observe only logs.
	Observe Enforcement = "observe"
)

// Settings is what holds for one project. It is safe for concurrent use, and is not to be changed.
type Settings struct {
	// Broken names each file, and line, that could not be read. While it is set, nothing may be allowed.
	Broken   error
	Warnings []string
	// Files lists the files that exist, weakest first.
	Files []*rule.Origin

	Rules rule.Set
	// Directories are the absolute folders that count as the project.
	Directories []string
	// UntrustedRules and UntrustedDirectories are what the project's files would grant after "autogate trust".
	UntrustedRules       []rule.Rule
	UntrustedDirectories []string
	// Suspended holds the allow rules that policy or the person has set aside.
	Suspended []rule.Rule

	AutoMode                 AutoMode
	Enforcement              Enforcement
	UseAutoModeDuringPlan    bool
	SkipAutoPermissionPrompt bool
	Undo                     Undo
	// HasModel reports whether a model is chosen, without the cost of Classifier.
	HasModel bool
	Team     Team
	Locks    Locks

	home     string
	mode     decision.Mode
	noBypass bool
	// policyJudges is set if managed policy has a say in what no rule decides.
	policyJudges bool
	ceilings     []ceiling
	classifiers  []*file
	hookFiles    []*file
	classifier   lazyClassifier
	// otherRepositories are those that autoMode entries are limited to, but for this one.
	otherRepositories []string
	stamps            []*stamp
	specFolders       []specFolder
	trustedSpecs      func() []string
}

// Undo is whether, and how much, the gate saves before calls. A zero limit is the default one.
type Undo struct {
	Off      bool
	MaxBytes int64
	MaxAge   time.Duration
}

// Locks says what policy keeps every other source from changing.
type Locks struct {
	Mode, Enforcement, Classifier bool
}

// Mode returns the gate's mode, given the --mode flag or "".
func (s *Settings) Mode(flag decision.Mode) decision.Mode {
	mode := cmp.Or(s.mode, decision.ModeAuto)
	if flag == "" || s.Locks.Mode || s.noBypass && flag == decision.ModeBypass {
		return mode
	}
	return flag
}

// MayPause reports whether the person can set the judge aside without setting managed policy aside.
func (s *Settings) MayPause() bool { return !s.policyJudges && s.Locks == Locks{} }

// ceiling is the most that a tool, or every tool of an MCP server, may be given.
type ceiling struct {
	answer decision.Answer
	rule   rule.Rule
}

// Ceiling returns Ask or Deny if a setting caps the tool, with the entry that does.
func (s *Settings) Ceiling(tool string) (answer decision.Answer, entry rule.Rule, ok bool) {
	for _, c := range s.ceilings {
		if answer != decision.Deny && rule.Names(c.rule.Text, tool) {
			answer, entry, ok = c.answer, c.rule, true
		}
	}
	return answer, entry, ok
}

// TrustWouldAllow reports whether the project's untrusted rules would cover the call.
func (s *Settings) TrustWouldAllow(call rule.Call, cover rule.Cover) bool {
	if len(s.UntrustedRules) == 0 {
		return false
	}
	trusting := rule.Set{Deny: s.Rules.Deny, Ask: s.Rules.Ask, Allow: slices.Concat(s.Rules.Allow, s.UntrustedRules)}
	_, ok := trusting.Allows(call, cover)
	return ok
}

// Ceilings lists the tools and MCP servers that are capped at an answer.
func (s *Settings) Ceilings(answer decision.Answer) (entries []rule.Rule) {
	for _, c := range s.ceilings {
		if c.answer == answer {
			entries = append(entries, c.rule)
		}
	}
	return entries
}
