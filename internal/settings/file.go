package settings

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/rule"
)

// file is what one settings file says, as far as its source has a say.
type file struct {
	*reader
	origin *rule.Origin

	rules          rule.Set
	directories    []string
	suspendedAllow []string
	autoMode       AutoMode
	ceilings       []ceiling
	noBypass       bool

	mode                              decision.Mode
	enforcement                       Enforcement
	useAutoModeDuringPlan             *bool
	skipAutoPermissionPrompt          *bool
	undoEnabled                       *bool
	undo                              Undo
	classifier, team, hooks           span
	provider, modelServer, teamServer string
	// hasModel is what a team server has said of itself.
	hasModel bool

	locks            Locks
	allowSources     []string
	managedRulesOnly bool
}

// parse reads a file. With an error it still returns whatever could be read.
func parse(origin *rule.Origin, data []byte) (*file, error) {
	f := parseStrict(origin, data)
	if f.syntax != nil { // most files are strict JSON, and are read in one pass
		strict, err := jsonc.Standard(data)
		if err != nil {
			return f, locate(origin.File, err)
		}
		f = parseStrict(origin, strict)
	}
	faults := []error{locate(origin.File, f.syntax)}
	for _, fault := range f.faults {
		faults = append(faults, locate(origin.File, fault))
	}
	return f, errors.Join(faults...)
}

// locate puts a file's name before an error. Nil stays nil.
func locate(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

func parseStrict(origin *rule.Origin, data []byte) *file {
	f := &file{reader: newReader(data), origin: origin}
	for key := range f.members() {
		f.readTop(key)
	}
	f.finish()
	return f
}

func (f *file) readTop(key string) {
	switch key {
	case "permissions":
		for key := range f.members() {
			f.readPermission(key)
		}
	case "autoMode":
		if f.trusted() {
			f.readAutoMode()
		}
	case "classifier":
		if f.trustedOwn() {
			f.classifier, f.provider, f.modelServer = f.object()
		}
	case "team":
		if !f.origin.Host && f.trusted() {
			if f.team, _, f.teamServer = f.object(); f.team != (span{}) && f.teamServer == "" {
				f.fault("team.baseURL is needed when a team is named")
			}
		}
	case "hooks":
		if !f.origin.Host && f.trusted() {
			f.hooks, _, _ = f.object()
		}
	case "enforcement":
		if f.trustedOwn() {
			f.enforcement = Enforcement(f.oneOf(string(Full), string(Tighten), string(Observe)))
		}
	case "undo":
		if f.trustedOwn() {
			f.readUndo()
		}
	case "useAutoModeDuringPlan":
		if f.trusted() {
			f.useAutoModeDuringPlan = f.bool()
		}
	case "skipAutoPermissionPrompt":
		if f.trusted() {
			f.skipAutoPermissionPrompt = f.bool()
		}
	case "tools", "mcpServers":
		if !f.origin.Host {
			f.readCeilings(key == "mcpServers")
		}
	case "allowManagedPermissionRulesOnly":
		f.managedRulesOnly = f.policy() && isTrue(f.bool())
	case "lock":
		if f.policy() {
			f.readLocks()
		}
	case "allowSources":
		if f.policy() {
			f.allowSources = []string{SourcePolicy}
			for source := range f.strings() {
				f.allowSources = append(f.allowSources, f.among(source, SourcePolicy, SourceFlag, SourceUser, SourceProject, SourceLocal))
			}
		}
	default:
		if key == "hasModel" && f.origin.Source == SourceTeam {
			f.hasModel = isTrue(f.bool())
		} else {
			f.checkUnknown(key)
		}
	}
}

func (f *file) readPermission(key string) {
	switch key {
	case "allow":
		f.rules.Allow = f.readRules(key)
	case "ask":
		f.rules.Ask = f.readRules(key)
	case "deny":
		f.rules.Deny = f.readRules(key)
	case "additionalDirectories":
		f.directories = slices.Collect(f.strings())
	case "disableBypassPermissionsMode":
		value := f.raw()
		f.noBypass = value == `"disable"` || value == "true"
	case "suspendedAllow":
		if f.trustedOwn() {
			f.suspendedAllow = slices.Collect(f.strings())
		}
	case "defaultMode":
		if f.trustedOwn() {
			f.readMode()
		}
	default:
		f.checkUnknownPermission(key)
	}
}

func (f *file) readRules(list string) []rule.Rule {
	// Growing the list step by step would cost more than counting quotes.
	rest, _, _ := strings.Cut(f.text[f.decoder.InputOffset():], "]")
	rules := make([]rule.Rule, 0, strings.Count(rest, `"`)/2)
	for text := range f.strings() {
		switch err := rule.Check(text); {
		case err == nil:
		case list == "allow":
			f.warn("the allow rule %q is ignored: %v", display.Shorten(text, 80), err)
			continue
		case errors.Is(err, rule.ErrNoTool):
			f.fault("the %s rule %q cannot be read: %v", list, display.Shorten(text, 80), err)
			continue
		default:
			f.warn("the %s rule %q still counts, but %v", list, display.Shorten(text, 80), err)
		}
		rules = append(rules, rule.Rule{Text: text, Origin: f.origin})
	}
	return rules
}

func (f *file) readMode() {
	if name := f.string(); name != "" {
		var err error
		if f.mode, err = decision.ParseMode(name); err != nil {
			f.fault("%v", err)
		}
	}
}

func (f *file) readAutoMode() {
	sections := f.autoMode.Sections()
	for key := range f.members() {
		index := slices.IndexFunc(sections[:], func(section Section) bool { return section.Key == key })
		switch {
		case index >= 0:
			for text := range f.strings() {
				*sections[index].Entries = append(*sections[index].Entries, rule.Rule{Text: text, Origin: f.origin})
			}
		case key == "classifyAllShell":
			f.autoMode.ClassifyAllShell = isTrue(f.bool())
		case key == "deny":
			f.fault(`%q is not a setting: use "soft_deny" or "hard_deny"`, f.key())
		case !f.misspelt(key, strictAutoMode):
			f.warn("%q is not a setting, and is ignored", f.key())
		}
	}
}

func (f *file) readUndo() {
	amount := func(unit float64) int64 {
		const least, most = 0.001, 100_000
		number, err := strconv.ParseFloat(f.raw(), 64)
		if err != nil || number < least || number > most {
			f.fault("%q must be a number from %v to %d", f.key(), least, most)
			return 0
		}
		return int64(number * unit)
	}
	for key := range f.members() {
		switch key {
		case "enabled":
			f.undoEnabled = f.bool()
		case "maxGigabytes":
			f.undo.MaxBytes = amount(1 << 30)
		case "maxDays":
			f.undo.MaxAge = time.Duration(amount(float64(24 * time.Hour)))
		default:
			f.warn("%q is not a setting, and is ignored", f.key())
		}
	}
}

func (f *file) readCeilings(servers bool) {
	for name := range f.members() {
		if servers {
			name = "mcp__" + strings.TrimPrefix(name, "mcp__")
		}
		for key := range f.members() {
			if key != "effectiveMaxPermission" {
				f.misspelt(key, "effectiveMaxPermission")
				continue
			}
			if answer := decision.Answer(f.oneOf("allow", "ask", "deny")); answer == decision.Ask || answer == decision.Deny {
				f.ceilings = append(f.ceilings, ceiling{answer, rule.Rule{Text: name, Origin: f.origin}})
			}
		}
	}
}

func (f *file) readLocks() {
	for name := range f.strings() {
		switch f.among(name, "mode", "enforcement", "classifier") {
		case "mode":
			f.locks.Mode = true
		case "enforcement":
			f.locks.Enforcement = true
		case "classifier":
			f.locks.Classifier = true
		}
	}
}

// trusted reports whether the current key counts in this file, and warns if it does not.
func (f *file) trusted() bool {
	if f.origin.Source == SourceEnvironment {
		return false // doctor says how to pin the folder
	}
	if !Trusted(f.origin) {
		f.warn("%q is ignored: a repository's settings can only tighten", f.key())
	}
	return Trusted(f.origin)
}

// trustedOwn is trusted, for a key that means something else in a host's file.
func (f *file) trustedOwn() bool { return f.trusted() && !f.origin.Host }

func (f *file) policy() bool {
	if f.origin.Source != SourcePolicy {
		f.warn("%q is ignored: only managed policy can set it", f.key())
	}
	return f.origin.Source == SourcePolicy
}

func isTrue(value *bool) bool { return value != nil && *value }
