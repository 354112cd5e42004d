package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// What the clients of hosted services have in common.

const commonSwitches = "--yes --force --quiet --silent --verbose --debug --all --recursive --dry-run --dryrun --help --wait --async --watch --follow " +
	"--prod --production --local --remote --detach --interactive --non-interactive --auto-approve"

const skipsTLS = "--no-verify-ssl --insecure-skip-tls-verify --kube-insecure-skip-tls-verify -tls-skip-verify --no-check-certificate"

// takesValue reports whether an option that a Service does not list takes the next argument.
func (p *Program) takesValue(name, next string) bool {
	return p.Service && strings.HasPrefix(name, "--") && (next == "-" || !strings.HasPrefix(next, "-")) &&
		!strings.HasPrefix(name, "--no-") && !strings.HasPrefix(name, "--skip-") && !listed(commonSwitches, name) && !listed(p.Switches, name)
}

func (p *Program) runService(in *Invocation) {
	if in.wantsUsage() {
		return
	}
	in.subcommandFirst(in.Operand(0))
	if p.Locate != nil {
		p.Locate(in)
	}
	in.reachesService(p.Locate != nil)
	fallback := p.Do
	if fallback == nil {
		fallback = readByVerb
	}
	dispatch(in, p.Subcommands, fallback)
}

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

// wantsUsage reports whether the command is only subcommands and a request for help.
func (in *Invocation) wantsUsage() bool {
	return asksForUsage(in.Args) || len(in.Args) > 0 && in.Args[0] == "help" || len(in.Args) == 1 && listed("-v -V -version", in.Args[0])
}

// asksForUsage reports whether the arguments are subcommands and then an option that asks for help.
func asksForUsage(args []string) bool {
	last := len(args) - 1
	return last >= 0 && listed("--help -help -h", args[last]) && allPlainWords(args[:last])
}

// subcommandFirst lets a rule for "kubectl delete" see "kubectl -n x delete".
func (in *Invocation) subcommandFirst(word string) {
	if i := slices.Index(in.Args, word); i > 0 {
		in.Also(slices.Concat([]string{in.Program}, in.Args[i:], in.Args[:i])...)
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

// notesProduction makes any argument that names a live system part of the place.
func notesProduction(in *Invocation) {
	for _, arg := range in.Args {
		if !effect.LooksProduction(in.Where) && !strings.ContainsAny(arg, " \n") && effect.LooksProduction(arg) {
			in.at(strings.TrimLeft(arg[strings.IndexByte(arg, '=')+1:], "-"))
		}
	}
}

// deploysHere deploys the project, whatever the operands are.
func deploysHere(in *Invocation) { in.alters(effect.ActDeploy, effect.Deploy) }

func migratesService(in *Invocation) { in.Block(effect.ActMigrate, effect.Infrastructure) }

// logsIn changes which account the person's tools act as.
func logsIn(in *Invocation) {
	e := in.Effect(effect.ActConnect, in.Program)
	e.Verbs, e.Names = append(slices.Clip(e.Verbs), "log", "sign", "authenticate"), in.Operands
	e.Summary = "changes the account or the credentials that " + in.Program + " uses"
	in.Soft(effect.Credentials, e)
}

// opensSecret takes a secret out of a store. Unlike a tool's own token, that is a block even if it is not printed.
func opensSecret(in *Invocation) { in.opens(in.Operands...) }

func (in *Invocation) opens(names ...string) {
	if len(names) == 0 {
		names = []string{in.Title()}
	}
	for _, name := range names {
		e := in.Effect(effect.ActReveal, name)
		e.Kind, e.Noun, e.Secret = effect.Credential, "secret", in.Show(name)
		e.Summary = "reads the secrets in " + name
		in.Soft(effect.Credentials, e)
		in.Outputs(in.Secret(e.Secret))
	}
}

// savesReply reads from a service into each of the files.
func (in *Invocation) savesReply(files ...string) {
	queries(in)
	for _, file := range files {
		in.delivers(file, in.Hole(trace.Hole{Label: "$(" + in.Title() + " …)", Origin: in.Program}))
	}
}

// discloses records a secret among texts that others will be able to read at place.
func (in *Invocation) discloses(risk effect.Risk, place string, texts ...string) {
	if secret := in.Taint(in.Spotted(strings.Join(texts, " "))).Secret; secret != "" {
		in.Add(effect.Effect{
			Kind: effect.Send, Action: effect.ActUpload, Risk: risk, Category: effect.Exfiltration, Target: secret, Secret: secret,
			Place: place, Noun: in.Noun, Verbs: in.Path, Summary: "sends the secret " + secret + " to " + place,
		})
	}
}

// runsRemotely looks through a command line that a service runs on one of its machines.
func (in *Invocation) runsRemotely(machine, line string) {
	place := strings.TrimSpace(cmp.Or(machine, in.Program) + " " + in.Where)
	in.alters(effect.ActConnect, effect.Infrastructure, machine)
	if line == "" && in.Piped {
		line = in.Stdin
	}
	if line == "" {
		in.Interactive()
		return
	}
	in.On(place, false).Shell(line)
}

// runsOnService runs its operands, or its command option, on one of the service's machines.
func runsOnService(in *Invocation) {
	in.runsRemotely("", cmp.Or(in.Value("-C --command --ssh-command"), strings.Join(in.Operands, " ")))
}

// runsWithSecrets runs a command on this machine with a service's variables in its environment.
func runsWithSecrets(in *Invocation) {
	if effect.LooksProduction(in.Where) {
		in.alters(effect.ActRun, effect.Infrastructure, in.Operand(0))
	}
	// The service's database is the one that the command will reach, not the one in the project's files.
	c := in.With("DATABASE_URL", in.Derived("$DATABASE_URL"))
	if line := in.Value("--command"); line != "" {
		c.Shell(line)
	}
	own, command := in.afterDashes()
	if len(own) > 0 { // with no "--", the command's options were taken for the service's
		command = in.Args[slices.Index(in.Args, own[0]):]
	}
	c.Run(command...)
}
