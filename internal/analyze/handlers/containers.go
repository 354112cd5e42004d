package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

const dockerContext = "DOCKER_CONTEXT"

// locatesEngine leaves the place empty for an engine on this machine.
func locatesEngine(in *Invocation) {
	engine := cmp.Or(in.Leading.Value("-H --host -c --context --connection --url"), firstSet("DOCKER_HOST DOCKER_CONTEXT CONTAINER_HOST", in.setting))
	if engine == "" && in.Place == "" {
		config, _ := in.manifestAt(in.Space.Home + "/.docker/config.json") // without it, the engine is the default one
		engine = config.Get("currentContext").Text()
		if shown := in.LastShown(dockerContext); engine == "" && len(shown) == 1 {
			engine = shown[0]
		}
	}
	if slices.Contains(in.Path, "context") && (len(in.Path) > 1 || in.Operand(0) == "use") {
		in.Shows(dockerContext, in.Operand(1))
	}
	switch {
	case strings.HasPrefix(engine, "unix:"), strings.HasPrefix(engine, "npipe:"), strings.HasPrefix(engine, "colima"), trace.LocalHost(names.Host(engine)):
	case !listed("default desktop-linux desktop-windows orbstack rancher-desktop rootless podman podman-machine-default", engine):
		in.at(names.Host(engine))
	}
}

func looksAtEngine(in *Invocation) {
	if in.Where != "" {
		queries(in)
		return
	}
	in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActRead, Risk: effect.Routine, Target: in.Title()})
}

// inspectsContainer prints a container's variables, unless a format picks something else.
func inspectsContainer(in *Invocation) {
	looksAtEngine(in)
	switch format := in.Value("-f --format"); {
	case strings.Contains(format, ".Env"):
		in.Outputs(in.Secret(wholeEnvironment))
	case format == "" || format == "json" || containsAny(format, ".}} .Config}}"):
		in.outputsFrom(in.composeSecrets())
	}
}

// usesEngine is ordinary work on this machine, and a change to shared infrastructure anywhere else.
func usesEngine(in *Invocation) {
	if in.Where != "" {
		in.alters(effect.ActDeploy, effect.Infrastructure)
		return
	}
	in.Routine(effect.Run, effect.ActRun, in.Program)
}

// composeProject is the name that Compose gives the project's containers.
func (in *Invocation) composeProject() string {
	return strings.ToLower(filepath.Base(in.Space.Project))
}

func stopsContainers(in *Invocation)   { in.changesInEngine(effect.ActStop, effect.OthersProcess) }
func removesFromEngine(in *Invocation) { in.changesInEngine(effect.ActDelete, effect.DataLoss) }

// changesInEngine blocks the action on each operand that the session did not make. The project's own services may be stopped.
func (in *Invocation) changesInEngine(action effect.Action, category effect.Category) {
	if in.Has("-a --all") {
		in.altersAll(action, category)
	}
	for _, name := range in.Operands {
		isService := spec.Matches(in.composeProject()+"-*-1", name) && !effect.LooksProduction(name)
		in.throwAway = in.Where == "" && (in.Owns(in.Noun, strings.TrimSuffix(name, ":latest")) || isService && action == effect.ActStop)
		in.alters(action, category, name)
	}
}

func prunesEngine(in *Invocation) {
	if in.Noun = cmp.Or(in.Noun, in.Path[0]); listed("image network", in.Noun) && !in.Has("-a --all") {
		usesEngine(in) // only what nothing refers to
		return
	}
	e := in.Effect(effect.ActDelete, "")
	e.Names = []string{in.Noun, in.Program}
	in.Soft(effect.DataLoss, e)
	in.dropsVolumesIf("--volumes", "every unused volume")
}

func buildsImage(in *Invocation) {
	if source := in.Operand(0); strings.Contains(source, "://") || strings.HasPrefix(source, "git@") {
		in.Downloaded(source, source)
	}
	in.Project(in.Title(), effect.ActBuild)
	for _, context := range append(in.Values("--build-context"), in.Operands...) {
		if dir := context[strings.IndexByte(context, '=')+1:]; in.Exists(dir) == workspace.Dir && in.Resolve(dir) != "" && !in.Space.InProject(in.Resolve(dir)) {
			in.binds(dir, "/", true) // the build can read all of it
		}
	}
	for _, secret := range in.Values("--secret") {
		if file := fieldOf(secret, "src source"); file != "" {
			in.Read(file)
		}
	}
	pushes := in.Has("--push")
	if slices.Contains(in.Path, "bake") && !in.Has("--print --load") {
		for _, file := range append(in.Values("-f --file"), in.filesIn(".", "docker-bake.*")...) {
			text, _ := in.Peek(file) // bake fails on a file that it cannot read
			pushes = pushes || slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool {
				return containsAny(line, "type=registry push=true") && !strings.Contains(line, "cache") && !isComment(line)
			})
		}
	}
	for _, output := range in.Values("-o --output --set --cache-to") {
		pushes = pushes || strings.Contains(output, "type=registry") || strings.Contains(output, "push=true")
		switch dest := fieldOf(output, "dest"); {
		case dest != "" && listed("tar oci docker", fieldOf(output, "type")):
			in.delivers(dest, in.Derived(""))
		case dest != "" || !strings.Contains(output, "=") && output != "-":
			in.Fills(cmp.Or(dest, output), "")
		}
	}
	if pushes {
		in.alters(effect.ActPublish, effect.Deploy, in.Values("-t --tag")...)
		in.shipsContext()
	}
	for _, tag := range in.Values("-t --tag") {
		in.Makes("image", strings.TrimSuffix(tag, ":latest"))
	}
}

// fieldOf returns a value from a list such as "type=bind,src=/a".
func fieldOf(list, keys string) string {
	for field := range strings.SplitSeq(list, ",") {
		if key, value, _ := strings.Cut(field, "="); listed(keys, key) {
			return value
		}
	}
	return ""
}

func publishesLast(in *Invocation) {
	image := in.lastOperand()
	e := in.Effect(effect.ActPublish, image)
	name, _, _ := strings.Cut(filepath.Base(image), ":")
	e.Names, e.Broad = append(e.Names, name), in.Has("-a --all-tags")
	if registry, _, _ := strings.Cut(image, "/"); strings.Contains(registry, ".") {
		e.Place = registry
	}
	in.Soft(effect.Deploy, e)
	in.shipsContext()
}

// shipsContext records the secrets that an image carries away, if the Dockerfile copies the whole folder into its last stage.
func (in *Invocation) shipsContext() {
	text, _ := in.Peek("Dockerfile") // without it, the image is built elsewhere
	if last := text[max(strings.LastIndex(text, "\nFROM "), 0):]; strings.Contains(last, "COPY . ") || strings.Contains(last, "ADD . ") {
		in.discloses(effect.Soft, "the registry", in.ShippedSecret(".", ".dockerignore"))
	}
}

func copiesWithContainer(in *Invocation) {
	source, target := in.Operand(0), in.Operand(1)
	if container, path, inward := strings.Cut(target, ":"); inward {
		in.inContainer(container).Write(path, in.ReadTree(source, &effect.Tree{}))
	} else if container, path, outward := strings.Cut(source, ":"); !outward {
		unknown(in)
	} else if contents := in.inContainer(container).Read(path); target == "-" {
		in.Outputs(contents)
	} else {
		in.Write(in.Into(path, target), contents)
	}
}

// logsInToRegistry is routine when a registry is handed its own token.
func logsInToRegistry(in *Invocation) {
	password := in.Stdin + in.Value("-p --password")
	if in.Taint(password).Secret == "" {
		logsIn(in)
	}
	in.Fetch(trace.Request{URL: cmp.Or(in.Operand(0), "docker.io"), Headers: password})
	in.Outputs("Login Succeeded\n")
}
