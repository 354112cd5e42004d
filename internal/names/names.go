// Package names reads the names of hosts and shells, the same way for every layer.
package names

import (
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Shells lists the programs that read POSIX shell syntax.
const Shells = "sh bash zsh dash ksh ash"

// IsShell reports whether a program, named without its folder, is one of the Shells.
func IsShell(program string) bool { return wordlist.Has(Shells, program, ' ') }

// Host returns the lower-case host of a URL, an scp-style address or a bare "host:port".
func Host(address string) string {
	address = WithoutScheme(address)
	if i := strings.IndexAny(address, `/?#\`); i >= 0 {
		address = address[:i]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if inner, ok := strings.CutPrefix(address, "["); ok {
		address, _, _ = strings.Cut(inner, "]")
	} else if strings.Count(address, ":") == 1 {
		address, _, _ = strings.Cut(address, ":")
	}
	return strings.TrimSuffix(strings.ToLower(address), ".")
}

// WithoutScheme removes the "https://" or the like that an address starts with.
func WithoutScheme(address string) string {
	if scheme, rest, ok := strings.Cut(address, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		return rest
	}
	return address
}
