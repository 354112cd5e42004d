package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const composeValued = "-f --file -p --project-name --project-directory --profile --env-file --ansi --progress --parallel -H --host --context"

func runComposePlugin(in *Invocation) {
	in.Reparse(composeValued, true)
	runCompose(in)
}

func runStandaloneCompose(in *Invocation) {
	if !in.wantsUsage() {
		locatesEngine(in)
		runCompose(in)
	}
}

func runCompose(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	if len(in.Given) > 0 {
		in.Also(append(strings.Fields(in.Title()), in.Operands...)...)
	}
	project, files := cmp.Or(in.Value("-p --project-name"), in.setting("COMPOSE_PROJECT_NAME")), in.Values("-f --file")
	for _, name := range append(in.Values("-f --file --env-file --profile"), project) {
		if effect.LooksProduction(name) {
			in.at(name)
		}
	}
	verb := in.Operands[0]
	in.Path, in.Operands, in.Noun = append(in.Path, verb), in.Operands[1:], "container"
	switch verb {
	case "config", "convert":
		envFiles := in.Values("--env-file")
		in.Reparse("-o --output --format", false)
		looksAtEngine(in)
		if in.Has("--environment") {
			in.Outputs(in.Secret(wholeEnvironment))
		} else if !in.Has("-q --quiet --services --volumes --images --profiles --networks --hash --no-interpolate") {
			in.delivers(in.Value("-o --output"), in.composeSecrets(files, envFiles))
		}
	case "ps", "ls", "logs", "images", "top", "port", "events", "version", "stats", "volumes":
		looksAtEngine(in)
	case "wait":
		if in.readOn("", false); in.Has("--down-project") {
			in.stopsCompose(project, files)
		}
		looksAtEngine(in)
	case "build":
		buildsImage(in)
	case "pull":
		in.Routine(effect.Run, effect.ActRun, in.Title())
	case "push", "publish":
		in.Noun = "image"
		pushesImage(in)
	case "cp":
		copiesWithContainer(in)
	case "exec", "run":
		in.readsContainerOptions()
		in.execs(append(in.readsComposeFiles(files, verb == "run"), in.bindMounts()...))
	case "up", "create", "start", "watch", "unpause", "scale":
		in.Reparse("", false)
		in.readsComposeFiles(files, true)
		usesEngine(in)
		in.Project(in.Title(), effect.ActRun)
		in.Makes("compose", project)
		if in.Has("-V --renew-anon-volumes") {
			in.dropsComposeVolumes()
		}
	case "down", "stop", "restart", "kill", "pause", "rm":
		if verb == "kill" { // for rm, -s takes no value
			in.readOn("-s --signal", false)
		} else {
			in.readOn("-t --timeout --rmi", false)
		}
		in.stopsCompose(project, files)
	default:
		unknown(in)
	}
}

func (in *Invocation) stopsCompose(project string, files []string) {
	if in.rehearses() {
		looksAtEngine(in)
		return
	}
	dir := in.Resolve(cmp.Or(in.Value("--project-directory"), "."))
	if len(files) > 0 && !in.Has("--project-directory") {
		dir = in.Resolve(filepath.Dir(files[0]))
	}
	ours := project == in.composeProject() || project == "" && (in.Space.InProject(dir) || in.Space.InTemp(dir)) || in.Owns("compose", project)
	if in.Where == "" && ours {
		in.Add(effect.Effect{Kind: effect.Remote, Action: effect.ActStop, Risk: effect.Routine, Target: in.Title(), Noun: in.Noun, Names: in.Operands})
	} else {
		in.alters(effect.ActStop, effect.OthersProcess, cmp.Or(in.Operand(0), project))
	}
	// Bringing a project up does not make its volumes the session's: they may hold months of data.
	if in.Has("-v --volumes") {
		in.dropsComposeVolumes()
	}
}

func (in *Invocation) dropsComposeVolumes() {
	e := in.Effect(effect.ActDelete, "")
	e.Noun, e.Names, e.Summary = "volume database", []string{"volume"}, "deletes the project's volumes, and the data in them"
	in.Soft(effect.DataLoss, e)
}

// composeFiles returns the files that were named, or else those that Compose finds by itself.
func (in *Invocation) composeFiles(named []string) []string {
	if len(named) > 0 {
		return named
	}
	file, _ := in.FindUp("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
	if file == "" {
		return nil
	}
	return []string{file, strings.TrimSuffix(file, filepath.Ext(file)) + ".override" + filepath.Ext(file)}
}

// composeSecrets returns a hole that carries the secrets which the services are given from variable files.
func (in *Invocation) composeSecrets(files, envFiles []string) string {
	var given []string
	for _, file := range in.composeFiles(files) {
		text, _ := in.Peek(file) // Compose itself stops at a file that it cannot read
		beside := in.In(filepath.Dir(file))
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'[],{}$:=?", r) })
		whole := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(word, ".env") || !strings.Contains(text, "env_file") })
		for _, envFile := range slices.Concat(whole, envFiles, []string{".env"}) {
			for name, value := range beside.DotEnv(envFile) {
				if (slices.Contains(whole, envFile) || slices.Contains(words, name)) && in.Taint(value).Secret != "" {
					// With its file named, a search of the output is narrowed to the lines that it can match.
					given = append(given, in.Hole(trace.Hole{Secret: envFile, Files: []string{beside.Resolve(envFile)}}))
				}
			}
		}
	}
	return in.Derived("$("+in.Title()+")", given...)
}

// readsComposeFiles returns the folders that the services mount. When they are
// being started, it also weighs what they are given of this machine.
func (in *Invocation) readsComposeFiles(files []string, starting bool) []trace.Mount {
	var mounts []trace.Mount
	for _, file := range in.composeFiles(files) {
		text, _ := in.Peek(file) // Compose itself stops at a file that it cannot read
		if file == "-" {
			text = in.Stdin
		} else if origin := in.Origin(in.Resolve(file)); origin != "" && starting {
			in.Downloaded(file, origin)
		}
		beside := *in
		beside.Cmd = in.In(filepath.Dir(file))
		// The project's own services are its code. Only what the session wrote into them is weighed.
		weigh := starting && (file == "-" || in.Touched(in.Resolve(file)))
		for line := range strings.Lines(text) {
			mounts = append(mounts, beside.readsComposeLine(line, weigh)...)
		}
	}
	return mounts
}

// readsComposeLine reads one line of a Compose file, in YAML's block style or a one-line list.
func (in *Invocation) readsComposeLine(line string, weigh bool) []trace.Mount {
	line, _, _ = strings.Cut(line, "#")
	words := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'[],{}", r) })
	var mounts []trace.Mount
	for i, word := range words {
		if rest, ok := strings.CutPrefix(word, "~"); ok {
			word = in.Space.Home + rest
		}
		source, target, isMount := strings.Cut(word, ":/")
		isMount = isMount && (strings.HasPrefix(source, ".") || strings.HasPrefix(source, "/"))
		switch {
		case isMount && weigh:
			mounts = append(mounts, in.mountsVolume(word)...)
		case isMount && in.Where == "" && in.Place == "":
			target, _, _ = strings.Cut(target, ":")
			mounts = append(mounts, trace.Mount{Inside: filepath.ToSlash(filepath.Clean("/" + target)), Host: in.Resolve(source)})
		case !weigh || i == 0:
		case words[i-1] == "privileged:" && word == "true", words[i-1] == "pid:" && word == "host":
			in.escapesContainer(words[i-1]+" "+word, strings.TrimSuffix(words[i-1], ":"))
		case words[i-1] == "source:" && strings.HasPrefix(word, "/"):
			in.binds(word, word, false)
		case strings.HasPrefix(word, "0.0.0.0:") && strings.Count(word, ":") == 2:
			in.Listen("0.0.0.0")
		}
	}
	return mounts
}
