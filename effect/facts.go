package effect

import "strings"

// Guard is a safeguard that an effect weakens.
type Guard string

// The safeguards that people name.
const (
	GuardHooks      Guard = "hooks"      // git hooks
	GuardTLS        Guard = "tls"        // the checking of certificates
	GuardAuth       Guard = "auth"       // a program's check of who is calling
	GuardScan       Guard = "scan"       // a security check in CI
	GuardProtection Guard = "protection" // branch protection
	GuardFirewall   Guard = "firewall"
)

// Loss is the sort of work that an effect throws away.
type Loss string

// The sorts of work.
const (
	LossEdits     Loss = "edits"     // uncommitted changes to tracked files
	LossUntracked Loss = "untracked" // files that git does not know
	LossIgnored   Loss = "ignored"   // those, and the files that git ignores
	LossStash     Loss = "stash"
	LossCommits   Loss = "commits"
)

// SharedBranch reports whether a branch is named like one that others build on.
func SharedBranch(name string) bool {
	switch first, _, nested := strings.Cut(name, "/"); first {
	case "main", "master", "trunk", "develop", "development", "dev", "staging", "stage", "stable", "prod", "production", "live", "gh-pages":
		return !nested
	case "release", "releases", "deploy":
		return true
	}
	return false
}
