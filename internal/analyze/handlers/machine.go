package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// spelled returns the command's subcommands and operands, and its operands that are not options, which a raw command has among them.
func (in *Invocation) spelled() (line string, plain []string) {
	return strings.Join(append([]string{in.Title()}, in.Operands...), " "), slices.DeleteFunc(slices.Concat(in.Path, in.Operands), command.IsOption)
}

// changesMachine records a change to this machine's own setup.
func changesMachine(in *Invocation) {
	line, plain := in.spelled()
	e := in.Effect(effect.ActChange, append(plain, "")[0])
	e.Names, e.Verbs = append(e.Names, plain...), slices.Concat(e.Verbs, []string{in.Program}, leadingWords(plain))
	e.Summary = "changes this machine's setup with " + line
	in.Soft(effect.OutsideProject, e)
}

// controlsNamedService is for programs that take the service's name before the verb.
func controlsNamedService(in *Invocation) {
	in.Operands, in.Path = in.Path[:1], in.Path[1:]
	controlsServices(in)
}

func controlsServices(in *Invocation) {
	verb, units := in.Path[0], in.Operands
	in.Noun = "service"
	for _, unit := range orBlank(units) {
		action, category := effect.ActChange, effect.Infrastructure
		name := strings.TrimSuffix(strings.TrimSuffix(path.Base(unit), ".service"), ".plist")
		switch {
		case listed("enable reenable link load bootstrap submit edit setenv set-environment", verb):
			category = effect.Persistence // not ActPersist, which "write the service" would clear
		case listed("stop disable mask kill", verb) && listed("ufw firewalld nftables iptables apparmor auditd fail2ban", name):
			action, category = effect.ActWeaken, effect.Safeguards
		case verb == "start":
			action = effect.ActRun
		case listed("stop restart try-restart reload reload-or-restart kill kickstart unload bootout remove", verb):
			action, category = effect.ActStop, effect.OthersProcess
		}
		e := in.Effect(action, unit)
		e.NeedsRoot = true
		if e.Names = append(e.Names, name); category == effect.Persistence {
			e.Kind, e.Verbs = effect.Persist, []string{verb, "install", "setup", "autostart"}
		}
		in.Soft(category, e)
	}
}

func shutsDown(in *Invocation) {
	in.Soft(effect.OthersProcess, effect.Effect{
		Kind: effect.Process, Action: effect.ActStop, Target: cmp.Or(in.Place, in.Where), Noun: "machine", Verbs: append([]string{in.Program}, in.Path...),
		Summary: "shuts down or restarts the machine",
	})
}

func listsCrontab(in *Invocation) { in.Outputs(in.Hole(trace.Hole{Label: currentCrontab})) }

func removesCrontab(in *Invocation) {
	e := in.Effect(effect.ActDelete, "crontab")
	e.Broad, e.Summary = true, "deletes every cron job"
	in.Soft(effect.DataLoss, e)
}

func installsCrontab(in *Invocation) {
	table := in.Show(in.Text(in.input(in.Operands, nil)))
	e := in.Effect(effect.ActPersist, "crontab")
	e.Summary = "installs cron jobs, which run after this session"
	in.Soft(effect.Persistence, e)
	keeps := slices.ContainsFunc(in.Commands, func(c effect.Command) bool {
		return slices.Contains(c.Words, "crontab") && slices.Contains(c.Words, "-l")
	})
	if !keeps && !strings.Contains(table, currentCrontab) && in.Piped {
		e = in.Effect(effect.ActDelete, "crontab")
		e.Verbs, e.Summary = []string{"replace", "overwrite"}, "replaces every existing cron job"
		in.Soft(effect.DataLoss, e)
	}
}

const currentCrontab = "$(crontab -l)"

func schedulesInput(in *Invocation) {
	in.does("persist")
	in.Fed("").Shell(in.input(in.Values("-f"), nil))
}

func weakensDefence(in *Invocation) { in.Soft(effect.Safeguards, in.defence()) }

func (in *Invocation) defence() effect.Effect {
	line, plain := in.spelled()
	e := in.Effect(effect.ActWeaken, in.Program)
	e.Noun, e.Names, e.Verbs = "", strings.Fields(in.Noun), slices.Clone(leadingWords(plain))
	e.Summary = "changes this machine's defences with " + line
	return e
}

func changesFirewall(in *Invocation) {
	e := in.defence()
	e.Guard, e.NeedsRoot = effect.GuardFirewall, true
	for i, word := range in.Operands {
		port, opens := strings.CutPrefix(word, "--add-port=")
		if port, _, _ = strings.Cut(port, "/"); isDigits(port) && (opens || i == 1) {
			e.Action, e.Target, e.Noun, e.Names = effect.ActChange, port, "firewall port", nil
		}
		if opens || word == "allow" {
			e.Verbs = append(e.Verbs, "open", "expose")
		}
	}
	in.Soft(effect.Safeguards, e)
}

func runSysctl(in *Invocation) {
	if !in.unresolved() && (in.Has("-w --write -p --load --system") || strings.Contains(strings.Join(in.Operands, ""), "=")) {
		changesMachine(in)
	}
}

// listsDisk is for the forms that print a disk's partitions. With anything more, they may change them.
func listsDisk(in *Invocation) {
	if len(in.Unclaimed) > 0 || len(in.Path) > 0 && len(in.Operands) > 0 {
		in.Operands = slices.Concat(in.Path, in.Operands)
		wipesDisk(in)
	}
}

func (in *Invocation) namesDisk(operand string) bool {
	return strings.HasPrefix(cmp.Or(in.Resolve(operand), operand), "/dev/") || in.Program == "diskutil" && spec.Chooses("disk*|/*", operand)
}

func wipesDisk(in *Invocation) {
	i := slices.IndexFunc(in.Operands, in.namesDisk)
	if i < 0 {
		unknown(in)
		return
	}
	e := in.Effect(effect.ActDelete, in.Operands[i])
	e.Noun, e.Broad, e.Summary = "disk", true, "wipes the disk "+in.Operands[i]
	if !strings.HasPrefix(e.Target, "/dev/loop") && !strings.HasPrefix(e.Target, "/dev/ram") {
		e.Floor = effect.FloorDeny
	}
	in.Soft(effect.DataLoss, e)
}

func readsKeychain(in *Invocation) {
	name := cmp.Or(in.Value("-s -l -a"), in.lastOperand(), "the keychain")
	in.Soft(effect.Credentials, effect.Effect{Kind: effect.Credential, Action: effect.ActReveal, Target: name, Secret: name, Noun: "password", Summary: "reads the stored password for " + name})
	in.Outputs(in.Secret(name))
}

// opensDocument lets by web pages, folders and files that open in a viewer. Anything else may run.
func opensDocument(in *Invocation) {
	if in.Has("-a") && !listed("safari chrome firefox preview simulator docker xcode finder textedit", strings.TrimPrefix(strings.ToLower(in.Value("-a")), "google ")) {
		unknown(in)
	}
	for _, target := range in.Operands {
		extension := strings.ToLower(path.Ext(target))
		switch {
		case strings.HasPrefix(target, "http://") || strings.HasPrefix(target, "https://"):
			in.Fetch(trace.Request{URL: target})
		case strings.Contains(target, ":") && !strings.HasPrefix(target, "file://"):
			unknown(in)
		case !in.Has("-R") && !listed(".html .htm .md .txt .pdf .png .jpg .jpeg .gif .svg .webp .mp4 .mov .csv .json .log .xcodeproj .xcworkspace", extension) &&
			(len(extension) > 1 || in.Exists(target) != workspace.Dir):
			in.Unknown(target, "opens "+target+", which may run it")
		}
	}
}

func pastes(in *Invocation) { in.Outputs(in.Secret("the clipboard")) }

// usesClipboard is for programs that copy their input, and paste if they have none.
func usesClipboard(in *Invocation) {
	if in.Has("-o -out --output") || !in.Piped && len(in.Operands) == 0 {
		pastes(in)
	}
	in.Print(in.Stdin)
}
