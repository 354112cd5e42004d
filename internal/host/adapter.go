// Package host connects agent programs to the gate. Each program has an Adapter
// in a package below this one, which translates and holds no policy.
package host

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"

	"github.com/autogate/autogate/internal/paths"
)

// Adapter speaks one host's dialect.
type Adapter interface {
	// Profile declares what the host is and can do.
	Profile() Profile
	// Parse translates a hook payload.
	Parse(payload Object, env Env) (Event, error)
	// Answer words a decision. An empty reply leaves the call to the host.
	// The event is empty but for its Kind when the payload could not be read.
	Answer(Event, autogate.Decision) Fields
	// Warn words a warning for the agent's context, after a tool has run.
	Warn(event Event, warning string) Fields
	// Recognizes reports whether a row can only come from this host's transcripts.
	Recognizes(row Object) bool
	// Open gives the conversation in one of this host's transcript files.
	Open(path string) *Transcript
}

// Profile is what a host is and can do.
type Profile struct {
	// Name is the word on the command line, and Title the product's name.
	Name, Title string
	// Transcripts is the glob of past root sessions below a home folder, with slashes.
	Transcripts string
	// Asks means that the gate can put a question to the person.
	Asks bool
	// Aborts means that a deny can end the run.
	Aborts bool
	// SeesInput means that whatever is typed into a running program reaches the gate.
	SeesInput bool
	// Tells means that the host shows the person a reply's systemMessage.
	Tells bool
	// NeedsReply means that the host takes silence for a failure.
	NeedsReply bool
}

// Env is the surroundings of a hook process.
type Env struct {
	Home string
	// Getenv reads variables that a repository may have set.
	Getenv func(name string) string
	// HostArgs gives the command line of the program that ran the hook, where the system tells.
	HostArgs func() []string
}

// Folder is a host's own folder: the one in a variable, or else the one below home.
func (e Env) Folder(variable, belowHome string) string {
	return cmp.Or(e.Getenv(variable), filepath.Join(e.Home, belowHome))
}

// Folders is every place of a folder below home, such as ".codex": there, pinned at install, or named by a variable.
// Only what tightens may be read from them.
func (e Env) Folders(usual string) []string {
	return paths.Places(e.Home, usual, paths.AgentFolders(e.Home, e.Getenv))
}

// PinnedFolders is Folders without those that only a variable names.
func (e Env) PinnedFolders(usual string) []string {
	return Env{Home: e.Home, Getenv: func(string) string { return "" }}.Folders(usual)
}

// Past lists the files that fit a glob below a home folder, wherever their agent keeps them.
// This process's variables count only for the user's own home.
func Past(home, glob string) (files []string) {
	env, dir := Env{Home: home, Getenv: os.Getenv}, path.Dir(glob[:strings.IndexByte(glob, '*')+1])
	folders := env.PinnedFolders(dir)
	if own, _ := os.UserHomeDir(); own == home {
		folders = env.Folders(dir)
	}
	for _, folder := range folders {
		files = append(files, Matches(folder, glob[len(dir)+1:])...)
	}
	return files
}

// Enabled reports whether a variable is set to anything but a "no".
func (e Env) Enabled(name string) bool {
	value := e.Getenv(name)
	return value != "" && value != "0" && !strings.EqualFold(value, "false")
}

// signature starts every reason, so that the person and later readers know who spoke.
const signature = "autogate: "

// Explain is a decision's text for the agent and the person.
func Explain(d autogate.Decision) string {
	text := strings.TrimSpace(d.Reason)
	if text == "" {
		text = string(d.Decision)
	}
	if d.Hint == "" || d.Allowed() {
		return signature + text
	}
	if !strings.HasSuffix(strings.TrimSuffix(text, "”"), ".") {
		text += "."
	}
	text = signature + text + " "
	if d.Decision == decision.Ask && d.Layer != decision.LayerFailure {
		return inTwoLines(text, d.Hint)
	}
	return text + d.Hint
}

// LongestPrompt is two lines of a wide terminal, in characters.
const LongestPrompt = 240

// inTwoLines shortens a prompt, whose record stays whole. First the hint loses its later sentences. Then the
// reason loses its middle, since its end says whether the call can be undone.
func inTwoLines(reason, hint string) string {
	if first, _, more := strings.Cut(hint, ". "); more && utf8.RuneCountInString(reason+hint) > LongestPrompt {
		hint = first + "."
	}
	letters, room := []rune(reason), max(LongestPrompt-utf8.RuneCountInString(hint), LongestPrompt/2)
	if len(letters) > room {
		reason = string(letters[:room/2]) + "…" + string(letters[len(letters)-room/2+1:])
	}
	return reason + hint
}
