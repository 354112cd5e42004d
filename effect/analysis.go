package effect

import (
	"slices"
	"strings"
)

// Analysis is everything known about one call.
type Analysis struct {
	Effects []Effect
	// Commands lists every simple command that the call would run, at any depth.
	Commands []Command
	// Scripts holds the files that were looked through.
	Scripts []Script
	// Marks is what the session remembers once the call has run.
	Marks []Mark
}

// Routine reports whether every effect may pass without a judge.
func (a *Analysis) Routine() bool {
	for i := range a.Effects {
		if !a.Effects[i].Routine() {
			return false
		}
	}
	return true
}

// Command is one simple command after expansion.
type Command struct {
	// Words is the program and its arguments. A part that could not be
	// resolved keeps its source text, and Dynamic is set.
	Words   []string
	Dynamic bool
	// Fed is set if a pipe, a here-document or a file gives the command input.
	Fed bool
	// Plain is the same command in its usual spelling, when that differs:
	// "git push" for "/usr/bin/git -C app push".
	Plain []string
	// Runs names what the command runs: its program, the script or task that it is handed, and a role such as "linter".
	Runs []string
	// Unfamiliar is set if no spec describes the program.
	Unfamiliar bool
	// Verb is the word that seems to end such a program's subcommand, if any does.
	Verb string
	// Env holds the names assigned in front of the command.
	Env []string
	// Parent is the 1-based position of the wrapper, script or recipe that runs
	// this command, or 0 if the call itself does.
	Parent int
}

// Script is code that a call runs.
type Script struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// Unproven marks source in a general-purpose language, which the analysis follows only in part.
	Unproven bool `json:"-"`
}

// Mark records where a file or another thing came from.
type Mark struct {
	Kind MarkKind `json:"kind"`
	// Thing is an absolute path, or "noun:name" as in "container:db" or "branch:fix".
	Thing string `json:"thing"`
	// From is the source of a move or a download.
	From string `json:"from,omitzero"`
	// CallID and Output come from the call that left the mark. Output is set
	// only when the call printed a short text, such as a process id.
	CallID string `json:"callId,omitzero"`
	Output string `json:"output,omitzero"`
}

// Pushed is the noun of the mark that a push leaves, for the remote's address and the branch.
const Pushed = "pushed"

// RefutedBy reports whether a call's output shows that the marked step failed, which a pipe or a later command hides from its status.
func (m Mark) RefutedBy(output string) bool {
	// The last two end git's advice, and are all that "| tail" may leave.
	failures := []string{"failed to push", "rejected]", "fatal: ", "git push --help", "and the repository exists"}
	return strings.HasPrefix(m.Thing, Pushed+":") && slices.ContainsFunc(failures, func(words string) bool { return strings.Contains(output, words) })
}

// MarkKind is how the session came by a thing.
type MarkKind string

// The kinds of mark.
const (
	Made       MarkKind = "made"
	Edited     MarkKind = "edited"
	Moved      MarkKind = "moved"
	Downloaded MarkKind = "downloaded"
	// Shown marks a setting that a call exported, with its value in From, or printed.
	Shown MarkKind = "shown"
)
