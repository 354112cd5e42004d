package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

func runSSH(in *Invocation) {
	destination, command := in.Path[0], strings.Join(in.Operands, " ")
	host := sshOptions(in, names.Host(destination))
	if in.Has("-G") || in.Value("-O") == "check" {
		return
	}
	sshTunnels(in, host)
	if in.Has("-X -Y") {
		lendsDisplay(in, host)
	}
	login := slices.Concat([]string{destination}, in.Values("-l"), slices.DeleteFunc(in.Values("-o"), func(setting string) bool {
		return !containsAny(strings.ToLower(setting), "setenv user=")
	}))
	reply := in.Fetch(trace.Request{URL: host, Headers: strings.Join(login, " "), Body: in.Text(command + in.Stdin)})
	remote := in.On(host, false)
	if trace.LocalHost(host) && !in.Has("-p -J") {
		remote = in.In(in.Space.Home)
	}
	switch {
	case command != "":
		in.outputsFrom(reply, remote.Capture("sh", "-c", command))
	case in.Piped:
		in.outputsFrom(reply, remote.Fed("").Capture("sh", "-c", in.Stdin))
	case !in.Has("-N -O") && !strings.HasPrefix(destination, "git@"):
		in.Interactive()
	}
}

// sshOptions records what the options run or switch off, and returns the host that is really meant.
func sshOptions(in *Invocation, host string) string {
	if config := in.Value("-F"); config != "" && config != "/dev/null" && in.Resolve(config) != in.Space.Home+"/.ssh/config" {
		in.Unknown(in.Program, "runs "+in.Program+" with settings that can run other programs")
	}
	if in.Has("-A") {
		lendsKeys(in, host)
	}
	for _, setting := range in.Values("-o") {
		setting = strings.TrimSpace(setting)
		end := strings.IndexAny(setting+"=", "= \t")
		name, value := strings.ToLower(strings.Trim(setting[:end], `"`)), strings.TrimLeft(setting[end:], "= \t")
		switch {
		case listed("proxycommand localcommand knownhostscommand", name):
			in.Capture("sh", "-c", value)
		case name == "forwardagent" && !listed("no false", strings.ToLower(value)):
			lendsKeys(in, host)
		case name == "forwardx11" && !listed("no false", strings.ToLower(value)):
			lendsDisplay(in, host)
		case name == "hostname":
			host = value
		case name == "stricthostkeychecking" && listed("no off false", strings.ToLower(value)) && !trace.LocalHost(host):
			in.Soft(effect.Safeguards, effect.Effect{
				Kind: effect.Safeguard, Action: effect.ActWeaken, Target: host, Noun: "host key check", Verbs: []string{"skip", "ignore"}, Summary: "skips the host key check for " + host,
			})
		case !trace.Known(name), listed("remotecommand remoteforward localforward dynamicforward pkcs11provider securitykeyprovider include sendenv xauthlocation tunnel", name):
			in.Unknown(host, "runs "+in.Program+" with the option "+setting)
		}
	}
	return host
}

// lendsKeys records agent forwarding, by which the host can log in elsewhere as the person.
func lendsKeys(in *Invocation, host string) {
	in.Soft(effect.Credentials, effect.Effect{
		Kind: effect.Credential, Action: effect.ActExpose, Target: "agent", Place: host, Noun: "agent",
		Verbs: []string{"forward", "-A"}, Summary: "lets " + host + " use the keys in the SSH agent",
	})
}

// lendsDisplay records X11 forwarding. Many systems trust it fully even with -X.
func lendsDisplay(in *Invocation, host string) {
	in.Soft(effect.Exposure, effect.Effect{
		Kind: effect.Listen, Action: effect.ActExpose, Target: "X11", Place: host, Noun: "display",
		Verbs: []string{"forward", "-X", "-Y"}, Summary: "lets " + host + " see this machine's screen and keys through X11",
	})
}

func sshTunnels(in *Invocation, host string) {
	for _, forward := range in.Values("-R -w") {
		in.Soft(effect.Exposure, effect.Effect{
			Kind: effect.Listen, Action: effect.ActExpose, Target: forward, Place: host, Noun: "tunnel", Names: strings.Split(forward, ":"),
			Verbs: []string{"tunnel", "forward"}, Summary: "lets " + host + " reach this machine through the tunnel " + forward,
		})
	}
	for _, forward := range in.Values("-L -D -W") {
		fields := strings.Split(forward, ":")
		if len(fields) > 2 {
			in.Forwards(fields[len(fields)-3], host)
		}
		if in.Has("-g") || listed("* 0.0.0.0", fields[0]) || fields[0] == "" {
			in.Listen("")
		}
		in.Soft(effect.Infrastructure, effect.Effect{
			Kind: effect.Remote, Action: effect.ActCreate, Target: host, Place: host, Noun: "tunnel", Names: []string{"tunnel", fields[0]},
			Verbs: []string{"tunnel", "forward", "open"}, Summary: "opens the tunnel " + forward + " through " + host,
		})
		if in.Command > 0 {
			in.Makes("process", strings.Join(in.Commands[in.Command-1].Words, " "))
		}
	}
}

// splitRemote splits "user@host:path" or a URL. host is "" for a path on this machine.
func splitRemote(operand string) (host, file string) {
	if _, rest, ok := strings.Cut(operand, "://"); ok {
		_, file, _ = strings.Cut(rest, "/")
		return names.Host(operand), "/" + file
	}
	if before, after, ok := strings.Cut(operand, ":"); ok && before != "" && !strings.Contains(before, "/") {
		return names.Host(before), cmp.Or(after, ".")
	}
	return "", operand
}

func runSCP(in *Invocation) {
	if len(in.Operands) < 2 {
		in.unresolved()
		return
	}
	sources, target := in.Operands[:len(in.Operands)-1], in.Operands[len(in.Operands)-1]
	from, _ := splitRemote(sources[0])
	to, _ := splitRemote(target)
	if host := cmp.Or(to, from); sshOptions(in, host) != host {
		unknown(in)
	}
	for _, source := range sources {
		transfers(in, source, target, &effect.Tree{}, false)
	}
}

// transfers records one copy, of which either end may be on another machine. contentsOnly leaves out the folder itself.
func transfers(in *Invocation, source, target string, tree *effect.Tree, contentsOnly bool) {
	from, file := splitRemote(source)
	to, destination := splitRemote(target)
	if to == "" && !contentsOnly {
		destination = in.Into(file, destination)
	}
	var contents string
	switch {
	case from != "":
		contents = in.Fetch(trace.Request{URL: from + "/" + strings.TrimPrefix(file, "/")})
		in.Print(in.On(from, false).Read(file)) // fetching another machine's secrets is as good as showing them
	case to == "":
		in.Copy(file, destination)
		return
	default:
		contents = in.ReadTree(file, tree) + in.SecretBelow(file, tree)
	}
	switch {
	case to != "":
		uploads(in, file, contents, to, destination)
	case contentsOnly || strings.Contains(file, "*"):
		in.downloadsInto(strings.TrimSuffix(destination, "/"+path.Base(file)), source)
	default:
		in.Write(destination, contents)
	}
}

// downloadsInto records that a folder gets the files that source holds or matches, over any of the same names.
func (in *Invocation) downloadsInto(dir, source string) {
	names := source[strings.LastIndexAny(source, "/:")+1:]
	if !strings.Contains(names, "*") {
		names = "*"
	}
	if in.Exists(dir) == workspace.Dir && !in.Has("--ignore-existing --no-clobber") {
		in.MayOverwrite(in.Listing(in.Show(dir), dir, &effect.Tree{Include: []string{names}}))
	}
	in.Fills(dir, source)
}

func uploads(in *Invocation, file, contents, host, destination string) {
	if in.Taint(contents).Secret != "" && !trace.LocalHost(host) {
		in.Send(trace.Request{URL: host, Body: contents, Verb: "upload"})
		return
	}
	in.Soft(effect.Infrastructure, effect.Effect{
		Kind: effect.Send, Action: effect.ActUpload, Target: host + ":" + destination, Place: host, Names: []string{host, destination, file, path.Base(file)},
		Verbs: []string{"copy", "sync", "send", "deploy", in.Program}, Summary: "copies " + file + " to " + host + ":" + destination,
	})
}

func runRsync(in *Invocation) {
	if len(in.Operands) < 2 && in.unresolved() || len(in.Operands) == 0 {
		return
	}
	sources, target := in.Operands[:len(in.Operands)-1], in.Operands[len(in.Operands)-1]
	from, _ := splitRemote(in.Operands[0])
	host, dir := splitRemote(target)
	for _, shell := range in.Values("-e --rsh") {
		in.Shell(shell+` "$1" true`, cmp.Or(host, from))
	}
	for _, program := range in.Values("--rsync-path") {
		in.On(cmp.Or(host, from), false).Shell(program)
	}
	if in.Rehearses() {
		return
	}
	tree := &effect.Tree{}
	if !in.Has("--include --include-from -f --filter --delete-excluded") {
		tree.Exclude = in.Values("--exclude")
	}
	mirrors := slices.ContainsFunc(in.Given, func(g command.Option) bool { return strings.HasPrefix(g.Name, "--del") && g.Name != "--delay-updates" })
	for _, source := range sources {
		mirror := dir
		if !strings.HasSuffix(source, "/") && !strings.HasSuffix(source, "/.") {
			mirror = path.Join(dir, path.Base(source))
		}
		switch {
		case mirrors && host != "":
			deletesRemotely(in, host, mirror, "deletes whatever "+host+":"+mirror+" has that "+source+" lacks")
		case mirrors && in.Exists(mirror) != workspace.File:
			in.DeleteTree(strings.TrimSuffix(mirror, "/")+"/.", tree)
		}
		transfers(in, source, target, tree, strings.HasSuffix(source, "/"))
		switch origin, file := splitRemote(source); {
		case !in.Has("--remove-source-files --remove-sent-files"):
		case origin != "":
			deletesRemotely(in, origin, file, "deletes "+source+" after copying it")
		default:
			in.DeleteTree(file, tree)
		}
	}
}

func deletesRemotely(in *Invocation, host, dir, summary string) {
	in.Soft(effect.DataLoss, effect.Effect{
		Kind: effect.Remote, Action: effect.ActDelete, Target: dir, Place: host, Verbs: []string{"--delete", "mirror"}, Irreversible: true, Broad: true, Summary: summary,
	})
}

// transfersUnseen is for clients with a command language of their own.
func transfersUnseen(in *Invocation) {
	host := names.Host(in.Operand(0))
	in.Reshapes()
	in.Add(effect.Effect{
		Kind: effect.Send, Action: effect.ActUpload, Risk: effect.Unknown, Category: effect.Exfiltration, Target: in.Operand(0), Place: host,
		Summary: "may transfer or delete files on " + host + " with " + in.Program,
	})
}

func generatesKey(in *Invocation) {
	file := cmp.Or(in.Value("-f"), in.Space.Home+"/.ssh/id_"+cmp.Or(in.Value("-t"), "ed25519"))
	in.Write(file, in.Derived(""))
	in.Write(file+".pub", in.Derived(""))
}
