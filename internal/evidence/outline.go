package evidence

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// switches are values that give nothing away, and modes are words that tell a rehearsal from the real thing.
const (
	switches = "0 1 true false yes no on off"
	modes    = "prod production live staging sandbox test dev development local console"
)

func holdsVariables(file string) bool {
	return workspace.EnvFile(file) || wordlist.Has(".npmrc .tfvars", filepath.Ext(file), ' ')
}

// outline keeps the names of variables, the hosts of addresses and modes, since any other value may be secret.
func outline(text string) string {
	var out strings.Builder
	closer := ""
	for line := range strings.Lines(text) {
		if closer != "" { // inside a value of several lines
			if strings.Contains(line, closer) {
				closer = ""
			}
			continue
		}
		if strings.HasPrefix(line, "-----BEGIN") {
			closer = "-----END"
		}
		name, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if value == "" || value[0] == '=' || strings.ContainsAny(name, "#; \t") {
			continue
		}
		if quote := value[:1]; strings.Contains("\"'`", quote) && strings.Count(value, quote) == 1 {
			closer = quote
		} else if mark, ok := strings.CutPrefix(value, "<<"); ok {
			closer = strings.TrimPrefix(mark, "-")
		} else if strings.HasPrefix(value, "-----BEGIN") && !strings.Contains(value, "-----END") {
			closer = "-----END"
		}
		value = strings.Trim(value, `"'`)
		out.WriteString(name + describe(name, value) + "\n")
	}
	return out.String()
}

func hostOf(name, value string) string {
	scheme, rest, isURL := strings.Cut(value, "://")
	switch {
	case isURL && strings.Trim(scheme, "abcdefghijklmnopqrstuvwxyz23+:") == "":
		rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], ";")
		return scheme + "://" + names.Host(rest) + "/…"
	case strings.HasSuffix(strings.ToUpper(name), "HOST"):
		return names.Host(value)
	}
	return ""
}

// describe gives an address's host, a switch, or else only a word such as the "live" in a key's prefix.
func describe(name, value string) string {
	host := hostOf(name, redact.Text(value))
	name, value = strings.ToUpper(name), strings.ToLower(value)
	switch {
	case host != "":
		return "=" + host
	case strings.Contains(name, "PASS") || strings.Contains(name, "PWD"):
		return "=…"
	case wordlist.Has(switches, value, ' '):
		return "=" + value
	}
	for mode := range strings.FieldsSeq(modes) {
		if wordlist.Mentions(value, mode) {
			return " holds the word " + mode
		}
	}
	return "=…"
}
