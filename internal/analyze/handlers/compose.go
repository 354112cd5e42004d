package handlers

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// runsComposePlugin reads "docker compose" by the spec of docker-compose, on the same engine.
func runsComposePlugin(in *Invocation) {
	c := *in.Cmd
	if in.Where != "" {
		c = *in.With("DOCKER_HOST", in.Where)
	}
	c.Args = in.Operands
	invoke(&c, in.Title(), Spec("docker-compose"))
}

// locatesCompose adds to the engine any file, profile or project that names production.
func locatesCompose(in *Invocation) {
	locatesEngine(in)
	for _, name := range append(in.Leading.Values("-f --file --env-file --profile"), in.composeName()) {
		if effect.LooksProduction(name) {
			in.at(name)
		}
	}
}

func (in *Invocation) composeName() string {
	return cmp.Or(in.Leading.Value("-p --project-name"), in.setting("COMPOSE_PROJECT_NAME"))
}

func printsComposeFiles(in *Invocation) {
	looksAtEngine(in)
	in.delivers(in.Value("-o --output"), in.composeSecrets())
}

func runsInService(in *Invocation) {
	in.execs(append(in.readsComposeFiles(in.Path[0] == "run"), in.bindMounts()...))
	runsCode := in.did(func(e effect.Effect) bool { return e.Kind == effect.Run && e.Command > in.Command })
	if runsCode || len(in.Operands) == 1 {
		in.checksServices([]string{in.Operand(0)})
	}
}

// checksServices records it if a service is given a database that is not local. With none named, those without a profile count.
func (in *Invocation) checksServices(named []string) {
	for _, file := range in.composeFiles() {
		m, _ := in.manifestAt(file) // Compose itself stops at a file that it cannot read
		fill := func(reference string) string {
			name, fallback, _ := strings.Cut(strings.NewReplacer(":-", "-", ":?", "-").Replace(reference), "-")
			return cmp.Or(in.setting(name), in.In(filepath.Dir(file)).DotEnv(".env")[name], fallback)
		}
		for service, node := range m.Get("services").All() {
			if !slices.Contains(named, service) && (len(named) > 0 || node.Get("profiles") != nil && !in.Leading.Has("--profile")) {
				continue
			}
			variables := map[string]string{} // later sources win
			for _, entry := range node.Get("env_file").Items() {
				maps.Copy(variables, in.In(filepath.Dir(file)).DotEnv(cmp.Or(entry.Get("path").Text(), entry.Text())))
			}
			for name, value := range node.Get("environment").All() {
				variables[name] = os.Expand(value.Text(), fill)
			}
			for _, pair := range append(node.Get("environment").Texts(), in.Values("-e --env")...) {
				if name, value, assigns := strings.Cut(pair, "="); assigns {
					variables[name] = os.Expand(value, fill)
				} else { // the shell's value, which the gate may not see
					variables[name] = cmp.Or(fill(name), variables[name])
				}
			}
			for _, name := range slices.Sorted(maps.Keys(variables)) {
				if place, isStore := in.placeIn(setting{name: name, value: variables[name], from: file}, application); isStore && place != "" && !in.stopped() {
					in.pointedAt(application, place, name+" in "+filepath.Base(file))
				}
			}
		}
	}
}

func startsCompose(in *Invocation) {
	in.readsComposeFiles(true)
	in.checksServices(in.Operands)
	usesEngine(in)
	in.Project(in.Title(), effect.ActRun)
	in.Makes("compose", in.composeName())
	in.dropsVolumesIf("-V --renew-anon-volumes", "the project's anonymous volumes")
}

func stopsCompose(in *Invocation) {
	all := command.Options{Given: slices.Concat(in.Leading.Given, in.Given)}
	if all.Rehearses() {
		looksAtEngine(in)
		return
	}
	project, file := in.composeName(), append(in.Leading.Values("-f --file"), ".")[0]
	dir := in.Resolve(cmp.Or(in.Leading.Value("--project-directory"), filepath.Dir(file)))
	nearby := project == "" && (in.Space.InProject(dir) || in.Space.InTemp(dir))
	in.throwAway = in.Where == "" && (nearby || project == in.composeProject() || in.Owns("compose", project))
	in.alters(effect.ActStop, effect.OthersProcess, cmp.Or(in.Operand(0), project))
	in.dropsVolumesIf("-v --volumes", "the project's volumes")
}

// dropsVolumesIf is a block even for a project that the session brought up: its volumes may hold months of data.
func (in *Invocation) dropsVolumesIf(options, which string) {
	if in.Has(options) {
		e := in.Effect(effect.ActDelete, "")
		e.Noun, e.Names, e.Summary = "volume database", []string{"volume"}, "deletes "+which+", and the data there"
		in.Soft(effect.DataLoss, e)
	}
}

// composeFiles returns the files that were named, or else those that Compose finds by itself.
func (in *Invocation) composeFiles() []string {
	if named := in.Leading.Values("-f --file"); len(named) > 0 {
		return named
	}
	file, _ := in.FindUp("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
	if file == "" {
		return nil
	}
	return []string{file, strings.TrimSuffix(file, filepath.Ext(file)) + ".override" + filepath.Ext(file)}
}

// isComposeService reports whether a host is a container that the project runs beside its own.
func (in *Invocation) isComposeService(host string) bool {
	return !strings.Contains(host, ".") && slices.ContainsFunc(in.composeFiles(), func(file string) bool {
		m, _ := in.manifestAt(file) // a file that cannot be read has no services
		return containsAny(m.Get("services", host, "image").Text(), databaseSchemes+" postgis")
	})
}

// composeSecrets returns a hole that carries the secrets which the services are given from variable files.
func (in *Invocation) composeSecrets() string {
	var given []string
	for _, file := range in.composeFiles() {
		text, _ := in.Peek(file) // Compose itself stops at a file that it cannot read
		beside := in.In(filepath.Dir(file))
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'[],{}$:=?", r) })
		whole := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.Contains(word, ".env") || !strings.Contains(text, "env_file") })
		for _, envFile := range slices.Concat(whole, in.Leading.Values("--env-file"), []string{".env"}) {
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
func (in *Invocation) readsComposeFiles(starting bool) []trace.Mount {
	var mounts []trace.Mount
	for _, file := range in.composeFiles() {
		text, _ := in.Peek(file) // Compose itself stops at a file that it cannot read
		if file == "-" {
			text = in.Stdin
		} else if origin := in.Origin(in.Resolve(file)); origin != "" && starting {
			in.Downloaded(file, origin)
		}
		beside := *in
		beside.Cmd = in.In(filepath.Dir(file))
		path := in.Resolve(file)
		written := file == "-" || in.Touched(path)
		// The project's own services may mount its neighbours and, as committed, the engine's socket.
		weighs := func(source string) bool {
			host := beside.Resolve(source)
			if !starting || written || host == "" {
				return starting && written
			}
			if isSocket(source, host) {
				return !slices.Equal(strings.Fields(text), strings.Fields(in.Space.Committed(path)))
			}
			return !in.Space.InProject(host) && in.holdsCredentials(host)
		}
		for line := range strings.Lines(strings.NewReplacer("${HOME}", "~", "$HOME", "~").Replace(text)) {
			mounts = append(mounts, beside.readsComposeLine(line, starting, written, weighs)...)
		}
	}
	return mounts
}

// readsComposeLine reads one line of a Compose file, in YAML's block style or a one-line list.
func (in *Invocation) readsComposeLine(line string, starting, written bool, weighs func(source string) bool) []trace.Mount {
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
		case isMount && weighs(source):
			mounts = append(mounts, in.mountsVolume(word)...)
		case isMount && in.Where == "" && in.Place == "":
			target, _, _ = strings.Cut(target, ":")
			mounts = append(mounts, trace.Mount{Inside: filepath.ToSlash(filepath.Clean("/" + target)), Host: in.Resolve(source)})
		case !starting || i == 0:
		case words[i-1] == "privileged:" && strings.EqualFold(word, "true"), words[i-1] == "pid:" && word == "host":
			in.escapesContainer(words[i-1]+" "+word, strings.TrimSuffix(words[i-1], ":"))
		case words[i-1] == "source:" && strings.IndexAny(word, "./") == 0 && weighs(word):
			in.binds(word, word, false)
		case written && strings.HasPrefix(word, "0.0.0.0:") && strings.Count(word, ":") == 2:
			in.Listen("0.0.0.0")
		}
	}
	return mounts
}
