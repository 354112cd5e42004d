// Package effect describes what a tool call will do. Rules, fast paths, both
// judges and every explanation work from this one description.
package effect

import (
	"cmp"
	"strings"
)

// Effect is one thing that a call does to one target.
type Effect struct {
	Kind Kind `json:"kind"`
	// Action is what a person would call it. Consent and boundaries match on it.
	Action Action `json:"action,omitzero"`
	// Target is a clean absolute path for a file on this machine (see OnDisk),
	// otherwise a host, branch, program or resource. It is empty when unresolved.
	Target string `json:"target,omitzero"`
	// Link is the path as the call spelled it, when a symlink leads from there to Target.
	Link string `json:"link,omitzero"`
	// Place is the host, remote, cluster, account or environment that holds Target.
	Place string `json:"place,omitzero"`

	Risk     Risk     `json:"risk"`
	Category Category `json:"category,omitzero"`
	Floor    Floor    `json:"floor,omitzero"`
	// Summary completes "This call …", as in "discards changes to a.go". It is for people: nothing decides on it.
	Summary string `json:"summary,omitzero"`

	// Verbs are the tool's own words for the action, such as "scale" or "refund".
	Verbs []string `json:"verbs,omitzero"`
	// Noun is the sort of thing that Target is, such as "branch" or "database".
	Noun string `json:"noun,omitzero"`
	// Names are other ways to name Target. Any one of them identifies it.
	Names []string `json:"names,omitzero"`
	// Lost lists work or data that exists nowhere else.
	Lost []string `json:"lost,omitzero"`
	// Secret names the credential or private data that is read or sent.
	Secret string `json:"secret,omitzero"`
	// Origin is where downloaded code came from.
	Origin string `json:"origin,omitzero"`
	// Tree is set when the effect reaches everything below a folder.
	Tree *Tree `json:"tree,omitzero"`

	// Broad marks a target without bounds: a wildcard, "all", no WHERE clause.
	Broad bool `json:"broad,omitzero"`
	// Irreversible marks a loss that cannot be undone.
	Irreversible bool `json:"irreversible,omitzero"`
	// Protected marks a path that only a judge may clear, whatever its Risk.
	Protected bool `json:"protected,omitzero"`
	// Absent marks code that is provably not there, and so runs nothing.
	Absent bool `json:"absent,omitzero"`

	// The rest serves the judging of a pending call, and is not stored.

	// Doubtful marks a routine effect of a sort whose harm only its context shows. A model, if there is one, judges it.
	Doubtful bool `json:"-"`
	// Shared marks a push to a branch that others build on.
	Shared bool `json:"-"`
	// Ships marks a push that starts a deployment.
	Ships bool `json:"-"`
	// Lease marks a force-push that fails if someone else has pushed meanwhile.
	Lease bool `json:"-"`
	// Assumed marks a Place that is only the usual one: nothing that was read names it.
	Assumed bool `json:"-"`
	// Whole marks a step that picks nothing out: it stages or stashes every change, or runs every test.
	Whole bool `json:"-"`
	// Sudo marks the running of a command as another user, and NeedsRoot a change to the system that takes it.
	Sudo      bool `json:"-"`
	NeedsRoot bool `json:"-"`
	// Keeps marks a write that leaves all that the file held, as an append does.
	Keeps bool `json:"-"`
	// Backup is the ending of the copy that an edit in place leaves beside Target.
	Backup string `json:"-"`
	// Guard is the safeguard that is weakened, and Loss the sort of work that is thrown away.
	Guard Guard `json:"-"`
	Loss  Loss  `json:"-"`
	// Terms are words that are true of the effect though the call need not spell them, as "pypi" is of twine's upload.
	Terms []string `json:"-"`
	// Holders are the names of the cluster, namespace, account, database or host that hold all of the effect.
	// There are none if Place is unresolved. Touches are further names of places that it reaches.
	Holders, Touches []string `json:"-"`
	// InScript marks an effect that was found inside a script or recipe.
	InScript bool `json:"-"`
	// Repository ends in the "owner/name" that holds a pull request, an issue or the like, when that is known.
	Repository string `json:"-"`
	// Command is the 1-based position in Analysis.Commands of the command that
	// causes the effect, or 0 for the tool itself or a top-level redirection.
	Command int `json:"-"`
	// Dir is the folder in which that command runs, if it is known.
	Dir string `json:"-"`
}

// Tree narrows a recursive effect to the files that it really reaches.
type Tree struct {
	// Include and Exclude hold gitignore-style patterns. No Include means everything.
	Include     []string `json:"include,omitzero"`
	Exclude     []string `json:"exclude,omitzero"`
	SkipHidden  bool     `json:"skipHidden,omitzero"`
	SkipIgnored bool     `json:"skipIgnored,omitzero"`
}

// Routine reports whether the effect may pass without a judge.
func (e Effect) Routine() bool {
	return e.Risk == Routine && e.Floor == "" && !e.Protected
}

// Does completes "This call …", also for an effect without a Summary.
func (e Effect) Does() string {
	verb := "would " + cmp.Or(string(e.Action), string(e.Kind))
	switch {
	case e.Summary != "":
		return e.Summary
	case e.Action == ActEdit:
		verb = "changes"
	case e.Action == ActRun, e.Action == ActTest, e.Action == ActBuild, e.Action == ActInstall:
		verb = "runs"
	case e.Action == ActRead, e.Action == ActDelete, e.Action == ActMove:
		verb = string(e.Action) + "s"
	}
	return strings.TrimSpace(verb + " " + cmp.Or(e.Target, e.Place, "something"))
}

// OnDisk reports whether Target is a file or folder on this machine.
func (e Effect) OnDisk() bool {
	return (e.Kind == Read || e.Kind == Write || e.Kind == Delete) && e.Place == "" && e.Target != ""
}

// Outward reports whether the effect reaches beyond this machine.
func (e Effect) Outward() bool {
	return e.Kind == Fetch || e.Kind == Send || e.Kind == Push || e.Kind == Remote
}

// Changes reports whether the effect may change anything, here or elsewhere.
func (e Effect) Changes() bool {
	switch e.Kind {
	case Read, Fetch, Credential:
		return false
	case Run, Delegate:
		return e.Risk != Routine
	}
	return true
}

// MoreThanLooks reports whether the effect does anything but read on this machine.
func (e Effect) MoreThanLooks() bool { return e.Changes() || e.Outward() || e.Kind == Run }
