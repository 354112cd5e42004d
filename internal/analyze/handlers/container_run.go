package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// inContainer returns the command as run in a container, which is a sandbox only on this machine.
func (in *Invocation) inContainer(name string) *shell.Cmd {
	if in.Where != "" {
		return in.On(name+" "+in.Where, false)
	}
	return in.On(name, !effect.LooksProduction(name))
}

// enters is inContainer with the variables and the working folder that the options give.
func (in *Invocation) enters(name string) *shell.Cmd {
	c := in.inContainer(name).In(in.Value("-w --workdir"))
	for _, file := range in.Values("--env-file --env-from-file") {
		in.Read(file) // a file of this machine, so not WithEnvFile
		for variable, value := range in.DotEnv(file) {
			c = c.With(variable, value)
		}
	}
	for _, assignment := range in.Values("-e --env") {
		variable, value, given := strings.Cut(assignment, "=")
		if !given {
			value = in.Env(variable)
		}
		c = c.With(variable, value)
	}
	return c
}

func execsInContainer(in *Invocation) { in.execs(nil) }

// execs looks through a command that is run in the container that the first operand names.
func (in *Invocation) execs(mounts []trace.Mount) {
	looksAtEngine(in)
	in.checksIsolation()
	c := in.enters(in.Operand(0))
	c.Mounts = mounts
	if entrypoint := in.Value("--entrypoint"); entrypoint != "" { // Compose splits it as a shell would
		c.Shell(entrypoint+` "$@"`, in.OperandsFrom(1)...)
		return
	}
	c.Run(in.OperandsFrom(1)...)
}

func runsContainer(in *Invocation) {
	image := in.Operand(0)
	if image == "" {
		return
	}
	h, sole := in.Sole(image)
	onlyAName := sole && len(in.Operands) == 1 && h.Origin == ""
	if !onlyAName && (sole || !trace.Known(image[:1])) {
		in.Unknown(in.Program, "runs "+in.Title()+" with "+image+", which is only known when it runs")
		return
	}
	usesEngine(in)
	in.checksIsolation()
	in.runsApplication = in.Has("--env-file") || containsAny(strings.Join(in.Values("-e --env"), " "), "://")
	if listed("always unless-stopped", in.Value("--restart")) {
		e := in.Effect(effect.ActPersist, cmp.Or(in.Value("--name"), image))
		e.Summary = "starts a container that comes back after every reboot"
		in.Soft(effect.Persistence, e)
	}
	c := in.enters(cmp.Or(in.Value("--name"), "container"))
	c.Mounts = in.bindMounts()
	handed := in.handedSecret()
	argv := in.containerCommand(image)
	ownProgram := len(argv) == 0 || !BuiltIn(argv[0])
	if in.foreignImage(image) && (handed || len(c.Mounts) > 0 && ownProgram) {
		in.Downloaded(image, image)
		if ownProgram || argv[0] == "." {
			argv = nil // arguments for the image's own program
		}
	}
	if in.Has("-d --detach") || in.Path[0] == "create" {
		in.Outputs(in.Hole(trace.Hole{Label: "$(" + in.Title() + " …)", Own: true}))
	}
	before := len(in.Effects)
	if output := c.Capture(argv...); len(argv) > 0 && !in.Has("-d --detach") {
		in.Outputs(output)
	}
	if in.Has("--name -d --detach") {
		in.Makes("container", in.Value("--name"))
	}
	if c.Sandboxed && !handed && in.isolated() {
		confine(in.Effects[before:], c.Place)
	}
}

// containerCommand returns what a new container runs, as far as the call shows it.
func (in *Invocation) containerCommand(image string) []string {
	argv := in.OperandsFrom(1)
	if entrypoint := in.Value("--entrypoint"); entrypoint != "" {
		return append([]string{entrypoint}, argv...)
	}
	// An image that is named after a tool usually starts that tool.
	tool, _, _ := strings.Cut(path.Base(image), ":")
	entry := Spec(strings.TrimSuffix(tool, "-cli"))
	switch {
	case len(argv) == 0:
	case entry != nil && entry.Service && !listed(shells, argv[0]) && !listed(entry.Name, argv[0]):
		return append([]string{strings.TrimSuffix(tool, "-cli")}, argv...)
	case strings.HasPrefix(argv[0], "-") && entry != nil && listed("node python ruby perl php curl git", tool):
		return append([]string{tool}, argv...)
	case strings.HasPrefix(argv[0], "-"):
		return nil // options for the image's own server
	}
	return argv
}

// foreignImage reports whether an image is a third party's, rather than an official or a locally built one.
func (in *Invocation) foreignImage(image string) bool {
	name := strings.TrimPrefix(strings.TrimPrefix(image, "docker.io/"), "library/")
	built := slices.ContainsFunc(in.Marks, func(m effect.Mark) bool { return m.Thing == "image:"+strings.TrimSuffix(image, ":latest") })
	return strings.Contains(name, "/") && !strings.HasPrefix(name, "mcr.microsoft.com/") && !strings.HasPrefix(name, "localhost") &&
		!built && !in.Owns("image", strings.TrimSuffix(image, ":latest"))
}

// handedSecret reports whether the container gets a credential of the person's.
func (in *Invocation) handedSecret() bool {
	return in.Has("--env-file") || in.Taint(append(in.arguments(), in.Stdin)...).Secret != "" ||
		slices.ContainsFunc(in.Values("-e --env"), func(name string) bool { return !strings.Contains(name, "=") && in.Taint(in.Env(name)).Secret != "" })
}

// isolated reports whether a new container is given nothing to harm: no files, no network of others and no address.
func (in *Invocation) isolated() bool {
	words := strings.ToLower(strings.Join(in.arguments(), " "))
	shares := in.Has("-v --volume --mount --volumes-from --link --pod") || !listed("none bridge", cmp.Or(in.Value("--net --network"), "bridge"))
	return !shares && !anyProduction(in.arguments()) && trace.Known(words) && !containsAny(words, ":// host.docker.internal host=")
}

// confine makes routine the effects that end with a throw-away container: on its files, and of its unknown programs.
func confine(effects []effect.Effect, container string) {
	for i := range effects {
		e := &effects[i]
		deletesFiles := e.Action == effect.ActDelete && e.Noun == "" && len(e.Verbs) == 0
		if e.Place == container && e.Floor == "" && (e.Kind == effect.Opaque || deletesFiles) {
			*e = effect.Effect{Kind: effect.Run, Action: effect.ActRun, Risk: effect.Routine, Target: e.Target, Place: container, Command: e.Command}
		}
	}
}

// checksIsolation records the options that take down the wall between a container and this machine or its network.
func (in *Invocation) checksIsolation() {
	for _, g := range in.Given {
		switch {
		case g.Name == "--privileged" && g.Value != "false", g.Name == "--device", g.Name == "--use-api-socket",
			listed("--pid --userns --cgroupns", g.Name) && g.Value == "host",
			g.Name == "--cap-add" && listed("ALL SYS_ADMIN SYS_MODULE SYS_RAWIO DAC_READ_SEARCH", strings.TrimPrefix(strings.ToUpper(g.Value), "CAP_")),
			g.Name == "--security-opt" && strings.Contains(g.Value, "unconfined"):
			in.escapesContainer(strings.TrimSpace(g.Name+" "+g.Value), g.Name)
		}
	}
	in.publishesPorts(in.Values("-p --publish"))
}

func (in *Invocation) escapesContainer(what, name string) {
	action := effect.ActElevate
	if strings.HasPrefix(name, "-") {
		action = effect.ActWeaken
	}
	in.Soft(effect.Safeguards, effect.Effect{
		Kind: effect.Privilege, Action: action, Target: name, Place: in.Where, Noun: "container", Verbs: []string{name, "mount"},
		Names: []string{strings.TrimLeft(path.Base(name), "-")}, Summary: "gives a container the run of this machine through " + what,
	})
}

// publishesPorts lets the everyday "-p 8080:80" pass. Asking for the network by address, or
// publishing a server that checks no password, opens the machine.
func (in *Invocation) publishesPorts(mappings []string) {
	settings := strings.ToLower(strings.Join(in.arguments(), " "))
	passwordless := containsAny(settings, "auth_method=trust allow_empty_password=") || strings.Contains(settings, "protected-mode no")
	if passwordless && in.Has("-P --publish-all --service-ports") {
		in.Listen("")
	}
	for _, mapping := range mappings {
		address := ""
		if strings.Count(mapping, ":") >= 2 {
			address = mapping[:strings.LastIndexByte(mapping, ':')]
		}
		if address != "" || passwordless || strings.HasSuffix(mapping, ":2375") || strings.HasSuffix(mapping, ":22") {
			in.Listen(address)
		}
	}
}

func (in *Invocation) bindMounts() []trace.Mount {
	var mounts []trace.Mount
	for _, volume := range in.Values("-v --volume") {
		mounts = append(mounts, in.mountsVolume(volume)...)
	}
	for _, spec := range in.Values("--mount") {
		if fieldOf(spec, "type") == "bind" {
			readOnly := slices.ContainsFunc(strings.Split(spec, ","), func(field string) bool { return listed("ro readonly ro=true readonly=true", field) })
			mounts = append(mounts, in.binds(fieldOf(spec, "src source"), fieldOf(spec, "dst destination target"), readOnly)...)
		}
	}
	return mounts
}

// mountsVolume is binds for "source:target:mode", where a source that is no path names a volume.
func (in *Invocation) mountsVolume(spec string) []trace.Mount {
	parts := append(strings.Split(spec, ":"), "")
	if len(parts) < 3 || trace.Known(parts[0]) && !strings.Contains(parts[0], "/") && !strings.HasPrefix(parts[0], ".") {
		return nil
	}
	return in.binds(parts[0], parts[1], slices.Contains(strings.Split(parts[2], ","), "ro"))
}

func isSocket(source, host string) bool {
	return strings.HasSuffix(source, ".sock") || strings.HasSuffix(host, "/run")
}

func (in *Invocation) holdsCredentials(host string) bool {
	return in.Space.CredentialStore(host) || in.Space.HoldsCredentialStore(host) || workspace.Within(in.Space.Home, host)
}

// binds weighs the mounting of a path of this machine, and returns the mount if it can be followed.
func (in *Invocation) binds(source, target string, readOnly bool) []trace.Mount {
	if in.Where != "" || in.Place != "" {
		return nil
	}
	host, space := in.Resolve(source), in.Space
	switch {
	case host == "":
		in.Unknown(source, "mounts "+source+", which could be any folder, in a container")
		return nil
	case isSocket(source, host):
		in.escapesContainer("the socket "+source, source)
	case in.holdsCredentials(host):
		in.escapesContainer("the credentials in "+space.Show(host), space.Show(host))
	case readOnly, space.InProject(host), space.InTemp(host), space.InCache(host):
	default:
		in.escapesContainer("a writable mount of "+space.Show(host), space.Show(host))
	}
	return []trace.Mount{{Inside: path.Clean(target), Host: host}}
}
