package settings

import (
	"strings"
	"unicode"

	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/wordlist"
)

// Keys whose loss would loosen the gate, for each object that has some.
const (
	strictHostTop     = "permissions autoMode allowManagedPermissionRulesOnly"
	strictOwnTop      = strictHostTop + " classifier team enforcement tools mcpServers lock allowSources"
	strictPermissions = "deny ask disableBypassPermissionsMode"
	strictAutoMode    = "soft_deny hard_deny classifyAllShell"
)

// checkUnknown deals with a key at the top that is not ours. Most belong to the host.
func (f *file) checkUnknown(key string) {
	strict := strictOwnTop
	if f.origin.Host {
		strict = strictHostTop
	}
	switch {
	case key == "deny", key == "ask":
		f.fault(`%q belongs inside "permissions"`, key)
	case key == "allow", key == "defaultMode":
		f.warn(`%q is ignored: it belongs inside "permissions"`, key)
	case f.misspelt(key, strict):
	case !f.origin.Host && !setAsideByHand(key):
		if object := jsonc.Row([]byte(f.raw())); object.Has("deny") || object.Has("ask") {
			f.fault(`%q is not a setting: rules belong inside "permissions"`, key)
		}
	}
}

// checkUnknownPermission deals with such a key in "permissions".
func (f *file) checkUnknownPermission(key string) {
	stem := strings.ToLower(key)
	for _, suffix := range [...]string{"list", "tools", "rules", "commands", "_", "-"} {
		stem = strings.TrimSuffix(stem, suffix)
	}
	meansRefusal := wordlist.Has("deny denied denies ask block blocked black disallow disallowed forbid forbidden", stem, ' ')
	switch {
	case f.misspelt(key, strictPermissions), !f.origin.Host && f.misspelt(key, "defaultMode suspendedAllow"):
	case meansRefusal && f.decoder.PeekKind() == '[':
		f.fault(`%q is not a setting: rules go in "deny", "ask" or "allow"`, f.key())
	case !f.origin.Host || nearest(key, "allow additionalDirectories") != "":
		f.warn("%q is not a setting, and is ignored", f.key())
	}
}

// misspelt reports whether a key is a slip for one of the names. That is a fault, since its rules would vanish.
func (f *file) misspelt(key, names string) bool {
	name := nearest(key, names)
	if name != "" {
		f.fault("%q is not a setting: did you mean %q?", f.key(), name)
	}
	return name != ""
}

// setAsideByHand reports whether a key such as "_deny" or "//deny" stands in for a comment.
func setAsideByHand(key string) bool {
	return key == "" || strings.ContainsAny(key[:1], "_/#$")
}

// nearest returns the name that a key is a slip for, or "".
func nearest(key, names string) string {
	if setAsideByHand(key) {
		return ""
	}
	plain := func(text string) string {
		return strings.Map(func(r rune) rune {
			if !unicode.IsLetter(r) {
				return -1
			}
			return unicode.ToLower(r)
		}, text)
	}
	written := plain(key)
	for name := range strings.FieldsSeq(names) {
		slips := 1
		if len(name) > len("autoMode") {
			slips = 2
		}
		if withinSlips(written, plain(name), slips) || strings.HasPrefix(key, name+".") {
			return name
		}
	}
	return ""
}

// withinSlips reports whether so many letters added, dropped, changed or swapped turn a into b.
func withinSlips(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || slips == 0 {
		return len(a)+len(b) <= slips
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinSlips(a[1:], b, slips-1) || withinSlips(a, b[1:], slips-1) || withinSlips(a[1:], b[1:], slips-1) ||
		swapped && withinSlips(a[2:], b[2:], slips-1)
}
