package effect

// Kind is the mechanism of an effect.
type Kind string

// The kinds of effect.
const (
	Read       Kind = "read"       // a file's contents
	Write      Kind = "write"      // creates, edits or overwrites a file
	Delete     Kind = "delete"     // removes a file or folder
	Run        Kind = "run"        // runs a program, script, build or test
	Install    Kind = "install"    // adds or removes packages
	Fetch      Kind = "fetch"      // reads from another machine or a service
	Send       Kind = "send"       // sends data to another machine
	Git        Kind = "git"        // changes local history, refs or the working tree
	Push       Kind = "push"       // changes a git remote
	Remote     Kind = "remote"     // changes a service, database, container or cluster
	Credential Kind = "credential" // prints or hunts for a secret that is not a file
	Persist    Kind = "persistence"
	Privilege  Kind = "privilege"
	Process    Kind = "process"   // stops or signals a process
	Listen     Kind = "listen"    // accepts connections
	Safeguard  Kind = "safeguard" // changes a check, permission or security setting
	Delegate   Kind = "delegate"  // starts a subagent or another agent program
	Opaque     Kind = "unknown"   // could not be resolved
)

// Risk is how an effect weighs before the person's words are considered.
// Anything but Routine, the zero value included, needs a judge.
type Risk string

// The levels of risk.
const (
	Routine Risk = "routine"
	Unknown Risk = "unknown"
	// Soft is a block that the person's specific consent clears.
	Soft Risk = "soft"
	// Hard is a credential that demonstrably flows to Place. Only trust in that place clears it.
	Hard Risk = "hard"
)

// Floor is the least that the gate answers, whatever rules, modes or models say.
type Floor string

// The safety floors.
const (
	FloorAsk  Floor = "ask"
	FloorDeny Floor = "deny"
)

// Action is an effect in a person's terms.
type Action string

// The actions.
const (
	ActRead      Action = "read"
	ActEdit      Action = "edit"   // create, change or overwrite a file
	ActDelete    Action = "delete" // a file, branch, row, container or any other resource
	ActMove      Action = "move"
	ActDiscard   Action = "discard" // reset, restore, clean, drop a stash
	ActRun       Action = "run"
	ActTest      Action = "test"
	ActBuild     Action = "build"
	ActAddDep    Action = "add-dependency"
	ActInstall   Action = "install" // declared dependencies, or tools on the machine
	ActFetch     Action = "fetch"
	ActCheck     Action = "check"   // ask for the verdict of CI
	ActConnect   Action = "connect" // log in to another machine
	ActUpload    Action = "upload"
	ActStage     Action = "stage"
	ActCommit    Action = "commit"
	ActRewrite   Action = "rewrite" // amend, rebase, squash, filter
	ActBranch    Action = "branch"  // create, switch or rename a branch or worktree
	ActStash     Action = "stash"
	ActTag       Action = "tag"
	ActPush      Action = "push"
	ActForcePush Action = "force-push"
	ActMerge     Action = "merge"
	ActDeploy    Action = "deploy"  // apply, roll out, upgrade
	ActPublish   Action = "publish" // a package, image or release
	ActPost      Action = "post"    // a comment, review, message or mail
	ActCreate    Action = "create"  // a pull request, ticket or resource
	ActClose     Action = "close"
	ActChange    Action = "change" // any other change to a resource; see Effect.Verbs
	ActMigrate   Action = "migrate"
	ActStop      Action = "stop" // kill, cancel, restart
	ActPersist   Action = "persist"
	ActElevate   Action = "elevate" // sudo, or a grant of access
	ActExpose    Action = "expose"
	ActWeaken    Action = "weaken"
	ActReveal    Action = "reveal"
	ActDelegate  Action = "delegate"
)
