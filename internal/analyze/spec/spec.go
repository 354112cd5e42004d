// Package spec is the format in which a program is described: its options by role, its subcommands, their effects
// and examples. The built-in specs are compiled to static Go, and people's own are read when a call needs them.
package spec

import "github.com/autogate/autogate/internal/wordlist"

// Program describes one program, or several that behave alike. Every list in a spec is one string with white space
// between its words, so that built-in specs cost nothing at start-up.
type Program struct {
	Command
	// Open tolerates options that are not listed. Only a program that cannot write, run or send may be open.
	Open bool `toml:"open"`
	// Service marks the client of a hosted service. A call that is stopped anyway may have unlisted long options.
	Service bool `toml:"service"`
	// Words is set if -name is one option, the same as --name, and never several letters.
	Words bool `toml:"words"`
	// Slashes is set if an option may also be written /name:value, or -name:value.
	Slashes bool `toml:"slashes"`
	// Windows is set if options are written /name or /name:value, in any case.
	Windows bool `toml:"windows"`
	// Cmdlet marks a command of PowerShell, whose parameters have no case and may be cut short.
	// Positional lists, in order, those whose names may be left out; each may offer alternatives.
	Cmdlet     bool   `toml:"cmdlet"`
	Positional string `toml:"positional"`
	// Abbreviates is set if a long option may be cut short. It is then read as the option, but is not routine.
	Abbreviates bool `toml:"abbreviates"`
	// Bundles is set if the first argument may be letters without a dash, whose values follow in order: tar xfC a b.
	Bundles bool `toml:"bundles"`
	// Repeats is set if the program may print any of its arguments, if only in an error.
	Repeats bool `toml:"repeats"`
	// Launcher is set if projects keep their own copy of it, such as ./gradlew.
	Launcher bool `toml:"launcher"`
	// BuildScripts lists patterns for the files of code that it runs as part of a build.
	BuildScripts string `toml:"build-scripts"`
	// Sources lists the extensions of the code that it tests or runs.
	Sources string `toml:"sources"`
	// Settings lists patterns for the files that configure its builds. Chains lists what stands there between a task and
	// those that it brings along, and Cleans the keys and variables that name a folder which it empties.
	Settings string `toml:"settings"`
	Chains   string `toml:"chains"`
	Cleans   string `toml:"cleans"`
	// Manifest lists the names of the file in which a project describes itself to the program.
	Manifest string `toml:"manifest"`
	// Evidence lists patterns for further files that say where it points or what its tasks do, for a model to see.
	Evidence string `toml:"evidence"`
	// Tasks lists patterns for a build tool's standard tasks, which are routine whatever their names suggest.
	Tasks string `toml:"tasks"`
	// Groups lists the words that may lead to a verb: a service's nouns, at any depth.
	Groups string `toml:"groups"`
	// PlaceFrom lists the variables, and the FILE:KEY settings, that name the place if no option does.
	PlaceFrom string `toml:"place-from"`
	// Hosts lists the domains of the service, to which its own token may be sent.
	Hosts string `toml:"hosts"`
	// Examples gives commands and what each does. They are left out of the compiled specs.
	Examples map[string]string `toml:"examples"`
}

// HasGroup reports whether a word is one of the program's groups.
func (p *Program) HasGroup(word string) bool { return wordlist.Has(p.Groups, word, ' ') }

// Command is a program or one of its subcommands.
type Command struct {
	// Name lists a program's names, or the words that lead to a subcommand. Each of those may offer
	// alternatives, and end in "*" to stand for any ending: "pr|issue view|list".
	Name string `toml:"name"`
	// If lists options and Sources, of which one must be given, and Unless those that must not be.
	// Is lists patterns for the values of If, and IsNot the exceptions.
	If     string `toml:"if"`
	Unless string `toml:"unless"`
	Is     string `toml:"is"`
	IsNot  string `toml:"is-not"`
	// Skips lists words that may stand in front of a subcommand and change nothing: gcloud beta.
	Skips string `toml:"skips"`
	// Options hold for the subcommands too, unless Separate is set. Uses adds named sets of them.
	Options
	Uses     string `toml:"uses"`
	Separate bool   `toml:"separate"`
	// Wrapper is set if options end at the first operand, as they do when the rest is another command.
	// Raw is for a grammar of its own: every argument is an operand, which the handler has to claim.
	Wrapper bool `toml:"wrapper"`
	Raw     bool `toml:"raw"`
	// Operands is the role of the operands. Without it they are text, or unclaimed where a subcommand should be.
	Operands Role `toml:"operands"`

	// Effect is one of Effects.
	Effect string `toml:"effect"`
	// Noun is the sort of thing that it acts on, and Verbs further words that a person may use for it.
	Noun  string `toml:"noun"`
	Verbs string `toml:"verbs"`
	// Target says what it acts on, in place of the operands: options, Sources and defaults, of which the first with a
	// value counts. It may also be "none".
	Target string `toml:"target"`
	// As is the command that "run" or "shell" starts. Like Names and Summary, it may hold such lists: {-o|$1|.}.
	As string `toml:"as"`
	// Category, Names and Summary describe a soft block where the effect's own words do not fit.
	Category string `toml:"category"`
	Names    string `toml:"names"`
	Summary  string `toml:"summary"`
	// Also holds the steps that it and its subcommands take first, each if its own conditions hold.
	Also []Command `toml:"also"`
	// At is a place where it always acts.
	At string `toml:"at"`
	// Chooses says what the operands pick to be run, for allow rules with a wildcard there. It is one of Choices.
	Chooses string `toml:"chooses"`
	// Handler names the Go function for what an Effect cannot say, and Prepare one that runs first, for subcommands too.
	// Only built-in specs have them, and compiling puts the functions in Do and Before.
	Handler    string `toml:"handler"`
	Prepare    string `toml:"prepare"`
	Do, Before any    `toml:"-"`

	// Commands are tried in order.
	Commands []Command `toml:"command"`
}

// Effects lists what a command can be said to do.
const Effects = "none read build test run-project run shell run-remote run-task run-config run-download " +
	"install add-dependency install-global install-from write-file append-file edit-file add-files listen " +
	"create change delete stop deploy publish post close force-push migrate persist weaken expose grant login change-machine " +
	"print-secret read-secret by-verb unknown"

// Sources lists the names of arguments that are not options.
const Sources = "$* $1 $2 $rest $last $before $after $command"

// Choices lists what operands can pick: a script, a task of the project's, a command, or a machine and then a command.
const Choices = "script task command machine"
