package setup

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/settings"
)

// Past these sizes the environment crowds every request to the model.
const (
	manyEntries      = 200
	largeEnvironment = 50_000
)

// Applied says what Apply changed.
type Applied struct {
	Path string `json:"-"`
	// Added counts the new entries of each section.
	Added map[string]int `json:"added"`
	// Removed rules left the user's file. Suspended ones stay in a host's file, and no longer count here.
	Removed   []string `json:"removed"`
	Suspended []string `json:"suspended"`
	Warnings  []string `json:"warnings"`
}

// Load reads the settings, and refuses to go on if any file is broken.
func Load(sources settings.Sources) (*settings.Settings, error) {
	sources.ReadOnly = true
	loaded := settings.Load(sources)
	if loaded.Broken != nil {
		return nil, Refuse(BrokenSettings, "fix the settings first: %v", loaded.Broken)
	}
	return loaded, nil
}

// Apply appends a proposal to the user's settings, whole or not at all. Any error is an *Error.
func Apply(sources settings.Sources, proposal Proposal) (Applied, error) {
	if err := proposal.validate(); err != nil {
		return Applied{}, err
	}
	before, err := Load(sources)
	if err != nil {
		return Applied{}, err
	}
	applied := Applied{Path: paths.UserSettings(sources.Home), Added: map[string]int{}}
	err = settings.UpdateUser(sources.Home, func(document *jsonc.Document) error {
		// Another apply may have finished while this one waited for the lock.
		current, err := Load(sources)
		if err != nil {
			return err
		}
		if err := applied.remove(document, current, proposal.Remove); err != nil {
			return err
		}
		for i, s := range proposal.sections() {
			if err := applied.extend(document, s, *current.AutoMode.Sections()[i].Entries); err != nil {
				return err
			}
		}
		return applied.checkSize(document)
	})
	if err != nil {
		if _, refused := errors.AsType[*Error](err); !refused {
			err = Refuse(WriteFailed, "the settings were not changed: %v", err)
		}
		return Applied{}, err
	}
	// Such as a section that managed policy does not let the user set.
	if after, err := Load(sources); err == nil {
		for _, warning := range after.Warnings {
			if strings.HasPrefix(warning, applied.Path) && !slices.Contains(before.Warnings, warning) {
				applied.Warnings = append(applied.Warnings, warning)
			}
		}
	}
	return applied, nil
}

func (a *Applied) extend(document *jsonc.Document, s section, inForce settings.Entries) error {
	entries := slices.DeleteFunc(slices.Clone(*s.entries), func(entry string) bool { return entry == settings.Defaults })
	if len(entries) == 0 {
		return nil
	}
	// Shipped entries that the person took out come back only where they block.
	defaults := len(inForce) == 0 || len(inForce.Custom()) < len(inForce) || s.key == "soft_deny" || s.key == "hard_deny"
	if defaults {
		entries = slices.Insert(entries, 0, settings.Defaults)
	}
	if err := dropRepeats(document, "autoMode", s.key); err != nil {
		return err
	}
	added, err := appendNew(document, entries, "autoMode", s.key)
	a.Added[s.key] = len(slices.DeleteFunc(added, func(entry string) bool { return entry == settings.Defaults }))
	return err
}

func (a *Applied) remove(document *jsonc.Document, current *settings.Settings, texts []string) (err error) {
	flagged := flag(current.Rules.Allow, current.UntrustedRules, current.Suspended)
	for i, text := range texts {
		if !isFlagged(flagged, text) {
			return Refuse(NotFlagged, `entry %d of "remove_from_permissions_allow" is not a risky rule of the settings as they are now`, i+1)
		}
	}
	var inHostFiles []string
	for _, f := range flagged {
		if f.origin.Host && slices.Contains(texts, f.Rule) {
			inHostFiles = append(inHostFiles, f.Rule)
		}
	}
	a.Removed, err = removeWhere(document, func(text string, _ []string) bool { return slices.Contains(texts, text) }, "permissions", "allow")
	if err == nil {
		a.Suspended, err = appendNew(document, inHostFiles, "permissions", "suspendedAllow")
	}
	return err
}

func (a *Applied) checkSize(document *jsonc.Document) error {
	var environment []string
	_, err := document.Get(&environment, "autoMode", "environment")
	if size := len(strings.Join(environment, "")); len(environment) > manyEntries || size > largeEnvironment {
		a.Warnings = append(a.Warnings, fmt.Sprintf("autoMode.environment has %d entries and %d KB, all sent with every request to a model: consider pruning it", len(environment), size/1000))
	}
	if size := len(document.Bytes()); size > settings.MaxSize/4 {
		a.Warnings = append(a.Warnings, fmt.Sprintf("the settings file has %d KB, over a quarter of its limit of %d MiB", size/1000, settings.MaxSize>>20))
	}
	return err
}

// appendNew appends to an array the entries that it lacks, and returns them.
func appendNew(document *jsonc.Document, entries []string, path ...string) (added []string, err error) {
	var existing []string
	if _, err := document.Get(&existing, path...); err != nil {
		return nil, err
	}
	seen := make(map[string]bool, len(existing))
	for _, entry := range existing {
		seen[entry] = true
	}
	var values []any
	for _, entry := range entries {
		if !seen[entry] {
			seen[entry] = true
			added, values = append(added, entry), append(values, entry)
		}
	}
	return added, document.AppendAll(values, path...)
}

func dropRepeats(document *jsonc.Document, path ...string) error {
	_, err := removeWhere(document, func(entry string, earlier []string) bool { return slices.Contains(earlier, entry) }, path...)
	return err
}

// removeWhere removes the entries of an array that gone picks, and returns them.
func removeWhere(document *jsonc.Document, gone func(entry string, earlier []string) bool, path ...string) (removed []string, err error) {
	var entries []string
	_, err = document.Get(&entries, path...)
	for i, entry := range slices.Backward(entries) {
		if gone(entry, entries[:i]) {
			err = cmp.Or(err, document.Remove(append(slices.Clone(path), strconv.Itoa(i))...))
			removed = append(removed, entry)
		}
	}
	slices.Reverse(removed)
	return removed, err
}
