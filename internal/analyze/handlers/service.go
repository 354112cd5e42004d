package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// What the clients of hosted services have in common.

const skipsTLS = "--no-verify-ssl --insecure-skip-tls-verify --kube-insecure-skip-tls-verify -tls-skip-verify --no-check-certificate"

// reachesService records what holds for any request to a service. located is set if its spec has worked out the place.
func (in *Invocation) reachesService(located bool) {
	if !located {
		notesProduction(in)
	}
	if in.Has(skipsTLS) && !in.onLocalCluster() {
		in.WeakensTLS("an option of " + in.Program)
	}
	if in.Piped {
		in.Outputs(in.Derived("$(" + in.Program + " …)")) // it takes its input in, and does not echo it
	}
}

// subcommandFirst lets a rule for "kubectl delete" see "kubectl -n x delete".
func (in *Invocation) subcommandFirst(word string) {
	if i := slices.Index(in.Args, word); i > 0 {
		in.Also(slices.Concat(strings.Fields(in.Program), in.Args[i:], in.Args[:i])...)
	}
}

// at adds to the description of where the command acts.
func (in *Invocation) at(places ...string) {
	for _, place := range places {
		if place != "" && !listed(in.Where, place) {
			in.Where = strings.TrimSpace(in.Where + " " + place)
		}
	}
}

// arguments returns the operands, and each option's value or else its name.
func (in *Invocation) arguments() []string {
	words := slices.Concat(in.Path, in.Operands)
	for _, given := range slices.Concat(in.Leading.Given, in.Given) {
		words = append(words, cmp.Or(given.Value, given.Name))
	}
	return words
}

// notesProduction makes any argument that names a live system part of the place.
func notesProduction(in *Invocation) {
	for _, arg := range in.arguments() {
		if !effect.LooksProduction(in.Where) && !strings.ContainsAny(arg, " \n") && effect.LooksProduction(arg) {
			in.at(strings.TrimLeft(arg[strings.IndexByte(arg, '=')+1:], "-"))
		}
	}
}

// selectsPlace matters where it points the following commands at production.
func selectsPlace(in *Invocation) {
	if anyProduction(in.arguments()) {
		in.does("change")
	}
}

// logsIn changes which account the person's tools act as.
func logsIn(in *Invocation) {
	e := in.Effect(effect.ActConnect, in.Program)
	e.Verbs, e.Names = append(slices.Clip(e.Verbs), "log", "sign", "authenticate"), in.Operands
	e.Summary = "changes the account or the credentials that " + in.Program + " uses"
	in.Soft(effect.Credentials, e)
}

// opensSecret takes a secret out of a store. Unlike a tool's own token, that is a block even if it is not printed.
func opensSecret(in *Invocation) { in.opens(in.targets()...) }

func (in *Invocation) opens(names ...string) {
	if in.throwAway {
		queries(in)
		return
	}
	if len(names) == 0 {
		names = []string{in.Title()}
	}
	for _, name := range names {
		e := in.Effect(effect.ActReveal, name)
		e.Kind, e.Noun, e.Secret = effect.Credential, "secret", in.Show(name)
		e.Summary = "reads the secrets in " + name
		in.Soft(effect.Credentials, e)
		service, _, _ := strings.Cut(e.Secret, "/") // an entry is filed under its service: gitlab/token
		in.Outputs(in.Secret(e.Secret, trace.OwnersOf(service)...))
	}
}

// showsSettings prints a deployment with its variables, which in production hold its passwords. A query may pick or omit them.
func showsSettings(in *Invocation) {
	queries(in)
	query := strings.ToLower(in.Value("--query --format"))
	if query == "" && effect.LooksProduction(in.Where) || anyListed("env environment variables environmentvariables", splitWords(query)) {
		in.Outputs(in.Secret("the variables that " + in.Title() + " prints"))
	}
}

// savesReply reads from a service, into the file that the spec's target names if there is one.
func savesReply(in *Invocation) { in.savesReplyIn(in.Value(in.Spec().Target)) }

func (in *Invocation) savesReplyIn(files ...string) {
	queries(in)
	for _, file := range files {
		in.delivers(file, in.Hole(trace.Hole{Label: "$(" + in.Title() + " …)", Origin: in.Program}))
	}
}

// discloses records a secret among texts that others will be able to read at place.
func (in *Invocation) discloses(risk effect.Risk, place string, texts ...string) {
	if secret := in.Taint(in.Spotted(strings.Join(texts, " "))).Secret; secret != "" {
		in.Add(effect.Effect{
			Kind: effect.Send, Action: effect.ActUpload, Risk: risk, Category: effect.Exfiltration, Target: secret, Secret: trace.SecretAsSent(secret),
			Place: place, Noun: in.Noun, Verbs: in.Path, Summary: "sends the secret " + secret + " to " + place,
		})
	}
}

// runsRemotely looks through a command line that a service runs on one of its machines.
func (in *Invocation) runsRemotely(machine, line string) {
	place := strings.TrimSpace(cmp.Or(machine, in.Program) + " " + in.Where)
	in.alters(effect.ActConnect, effect.Infrastructure, machine)
	in.runsShellOn(in.On(place, false), line)
}

// runsShellOn looks through a line for another machine's shell, or else the input.
func (in *Invocation) runsShellOn(machine *shell.Cmd, line string) {
	if line = cmp.Or(line, in.Stdin); line == "" {
		in.Interactive()
	} else {
		machine.Shell(line)
	}
}

// runsOnService runs its operands, or its command option, on one of the service's machines.
func runsOnService(in *Invocation) {
	in.runsRemotely("", cmp.Or(in.Value("-C --command --ssh-command"), strings.Join(in.Operands, " ")))
}

// logsInToMachine is runsOnService where an option, or else the first operand, names the machine.
func logsInToMachine(in *Invocation) {
	machine, command := in.Value(in.Spec().Target), in.AfterDashes()
	if machine == "" {
		machine, command = in.Operand(0), in.OperandsFrom(1)
	}
	in.runsRemotely(machine[strings.IndexByte(machine, '@')+1:], cmp.Or(in.Value("--command --ssh-command --scripts"), strings.Join(command, " ")))
}

// weighProduction stops a wrapper that is pointed at production, whatever it runs.
func (in *Invocation) weighProduction() {
	if effect.LooksProduction(in.Where) {
		in.alters(effect.ActRun, effect.Infrastructure, in.Operand(0))
	}
}

// runsWithSecrets runs a command on this machine with a service's variables in its environment.
func runsWithSecrets(in *Invocation) {
	in.weighProduction()
	// The service's database is the one that the command will reach, not the one in the project's files.
	c := in.With("DATABASE_URL", in.Derived("$DATABASE_URL"))
	if line := in.Value("--command"); line != "" {
		c.Shell(line)
	}
	c.Run(in.Operands...)
}
