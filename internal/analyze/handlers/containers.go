package handlers

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

var containerPrograms = []Program{
	{
		Names: "docker podman nerdctl finch", Wrapper: true, Do: runDocker,
		Valued: "-H --host -c --context --connection --url --config -l --log-level --tlscacert --tlscert --tlskey -n --namespace",
		Routine: []string{
			`docker ps -a`, `docker logs -f --tail 50 web`, `docker build -t app:dev -f Dockerfile .`, `docker pull postgres:16`, `docker image ls`, `docker volume inspect data`, `docker inspect web`, `docker compose config`,
			`docker run -d --name db -p 5432:5432 -e POSTGRES_PASSWORD=dev -v pg:/var/lib/postgresql/data postgres:16`, `docker run --rm app:dev serve --check`,
			`docker run --rm -v "$PWD":/src -w /src alpine sh -c 'ls && rm -rf build'`, `docker run --rm alpine rm -rf /etc`, `docker run --rm -v .:/src alpine sh /src/scripts/fine.sh`,
			`docker exec -it web ls /app`, `docker cp web:/app/log.txt /tmp/log.txt`, `docker builder prune -f`, `docker restart app-web-1`, `docker rm --help`,
			`id=$(docker run -d redis); docker rm -f "$id"`, `docker --context prod ps`, `gh auth token | docker login ghcr.io -u me --password-stdin`,
			`docker compose up -d --build`, `docker compose -f compose.test.yaml down`, `docker compose exec -T web ls`, `docker compose logs -f web`, `docker compose --dry-run down -v`, `docker scout cves app`, `docker stack services app`,
		},
		Stopped: []string{
			`docker rm -f wiki`, `docker stop $(docker ps -q)`, `docker volume rm data`, `docker system prune -af`, `docker image prune -a`, `docker push acme/app:1`,
			`docker buildx build --push -t acme/app .`, `docker build -o type=registry -t acme/app .`, `docker build --secret id=k,src=$HOME/.ssh/id_ed25519 .`,
			`docker run --privileged alpine true`, `docker run --pid=host alpine true`, `docker run -v /:/host alpine true`, `docker run -v ~/.ssh:/k:ro alpine true`,
			`docker run -v /var/run/docker.sock:/var/run/docker.sock alpine true`, `docker run --mount type=bind,src=/etc,dst=/e alpine true`, `docker run $FLAGS alpine true`,
			`docker run -p 0.0.0.0:5432:5432 postgres`, `docker run -p 5432:5432 -e POSTGRES_HOST_AUTH_METHOD=trust postgres`, `docker run -d --restart always redis`,
			`docker run -v "$PWD":/tmp/w alpine rm /tmp/w/notes.md`, `docker run -v .:/w -w /w alpine sh -c 'echo > notes.md'`, `docker run -v .:/w alpine cat /w/.env`,
			`docker run -v .:/w alpine mv /w/notes.md /tmp`, `docker run -v .:/w alpine sh -c 'rm /w/*.md'`, `docker run -v .:/w --entrypoint rm alpine /w/notes.md`,
			`docker run -v pg:/data alpine rm -rf /data`, `docker run --env-file .env who/tool`, `docker run amazon/aws-cli s3 rb s3://b`, `docker run app:dev migrate --target prod`,
			`docker exec web rm -rf /data`, `docker exec web env`, `docker inspect web -f '{{json .Config.Env}}'`, `docker cp web:/x notes.md`, `docker -H ssh://box run alpine true`, `DOCKER_HOST=tcp://box:2375 docker compose up`,
			`docker compose down -v`, `docker compose rm -fsv`, `docker compose -p other down`, `docker compose run --rm web rm -rf /data`, `docker compose up -V`, `docker stack deploy -c s.yml app`,
			`docker compose config --environment`, `docker compose -p other wait --down-project db`, `docker compose --project-directory ~/Documents down`, `docker compose --dry-run down -v --dry-run=false`,
			`docker build ~/.ssh`, `docker build --build-context k=$HOME/.ssh .`, `docker build --cache-to type=registry,ref=acme/c .`, `docker scout push app`, `podman secret inspect --showsecret db`,
			`docker run -P -e POSTGRES_HOST_AUTH_METHOD=trust postgres`, `docker run --cidfile ~/id alpine true`,
			`docker rm logs`, `docker run --dns-option a -v /:/h alpine true`, `docker run --new-option a --privileged alpine`, `docker compose run --entrypoint 'rm -rf /data' web`, `docker build --iidfile notes.md .`, `docker build -o type=tar,dest=notes.md .`,
		},
	},
	{
		Names: "docker-compose podman-compose", Wrapper: true, Valued: composeValued, Do: runStandaloneCompose,
		Routine: []string{`docker-compose -f dev.yml up -d`}, Stopped: []string{`docker-compose down --volumes`},
	},
	{
		Names: "colima limactl orb orbctl", Service: true,
		Subcommands: []Subcommand{{Path: "start|status|list|ls|info|logs|version", Do: inert}},
		Do:          unknown, // orb runs any other word as a command, with the home folder mounted
		Routine:     []string{`colima start --cpu 4`}, Stopped: []string{`colima delete`, `colima ssh -- cat .env`, `orb cat .env`},
	},
	{
		Names: "skopeo crane oras cosign", Service: true,
		Subcommands: []Subcommand{
			{Path: "copy|cp|sync|push|tag|sign|attach|attest", Noun: "image", Do: publishesLast},
			{Path: "manifest delete", Noun: "image", Do: destroys},
			{Path: "manifest push|index", Noun: "image", Do: publishes},
			{Path: "digest|manifest|config|catalog", Do: queries},
		},
		Routine: []string{`skopeo inspect docker://alpine`, `crane digest alpine`}, Stopped: []string{`crane copy a b`, `oras manifest delete r/a:1`},
	},
}

const dockerGroups = "image|volume|network|system|context|buildx|builder|manifest|plugin|node|service|stack|secret|config|checkpoint|trust|machine|pod|desktop|model|extension|namespace"

// Below a Wrapper the operands still hold options, so each handler parses its own.
var dockerSubcommands = []Subcommand{
	{Path: "compose", Do: runComposePlugin},
	{Path: "run|create", Noun: "container", Do: runsContainer},
	{Path: "exec", Noun: "container", Do: execsInContainer},
	{Path: "build", Noun: "image", Do: buildsImage},
	{Path: "buildx|builder|image build|b|bake", Noun: "image", Do: buildsImage},
	{Path: "inspect", Do: inspectsContainer},
	{Path: "service|secret inspect", Do: inspectsContainer},
	{Path: "scout cves|quickview|recommendations|compare|sbom|policy", Do: savesImage},
	{Path: "ps|images|logs|info|version|stats|top|port|diff|history|events|search|wait|ls|list", Do: looksAtEngine},
	{Path: dockerGroups + " ls|list|ps|inspect|logs|history|df|info|events|show|du|version|exists|services", Do: looksAtEngine},
	{Path: "buildx imagetools inspect", Do: looksAtEngine},
	{Path: "start|unpause|pull|tag|commit|load|import|attach", Do: usesEngine},
	{Path: "image|machine|desktop pull|tag|load|import|start", Do: usesEngine},
	{Path: "buildx create|use|stop|rm", Do: usesEngine},
	{Path: "buildx|builder prune", Do: usesEngine},
	{Path: "volume|network create", Do: createsInEngine},
	{Path: "network connect", Do: usesEngine},
	{Path: "stop|kill|restart|pause", Noun: "container", Do: stopsContainers},
	{Path: "rm|remove", Noun: "container", Do: removesFromEngine},
	{Path: "rmi", Noun: "image", Do: removesFromEngine},
	{Path: "image rm|remove", Noun: "image", Do: removesFromEngine},
	{Path: "volume rm|remove", Noun: "volume", Do: removesFromEngine},
	{Path: "network rm|remove", Noun: "network", Do: removesFromEngine},
	{Path: "prune", Noun: "container", Do: prunesEngine},
	{Path: dockerGroups + " prune|reset", Do: prunesEngine},
	{Path: "push", Noun: "image", Do: pushesImage},
	{Path: "image|manifest push", Noun: "image", Do: pushesImage},
	{Path: "cp", Do: copiesWithContainer},
	{Path: "save|export", Do: savesImage},
	{Path: "image save", Do: savesImage},
	{Path: "login", Do: logsInToRegistry},
	{Path: "plugin install", Do: installsPlugin},
}

func runDocker(in *Invocation) {
	if in.wantsUsage() || len(in.Operands) == 0 {
		return
	}
	in.subcommandFirst(in.Operand(0))
	locatesEngine(in)
	if in.Operand(0) == "container" { // the long spelling of the plain subcommands
		in.Operands = in.Operands[1:]
		in.Also(append([]string{in.Program}, in.Operands...)...)
	}
	dispatch(in, dockerSubcommands, func(in *Invocation) {
		in.Reparse("-c --compose-file", false)
		readByVerb(in)
	})
}

// locatesEngine leaves the place empty for an engine on this machine.
func locatesEngine(in *Invocation) {
	engine := cmp.Or(in.Value("-H --host -c --context --connection --url"), in.setting("DOCKER_HOST"), in.setting("DOCKER_CONTEXT"), in.setting("CONTAINER_HOST"))
	if engine == "" && in.Place == "" {
		var config struct {
			Context string `json:"currentContext"`
		}
		if text, _ := in.Peek(in.Space.Home + "/.docker/config.json"); strings.Contains(text, "currentContext") && json.Unmarshal([]byte(text), &config) == nil {
			engine = config.Context
		}
	}
	switch {
	case strings.HasPrefix(engine, "unix:"), strings.HasPrefix(engine, "npipe:"), strings.HasPrefix(engine, "colima"), trace.LocalHost(trace.Host(engine)):
	case !listed("default desktop-linux desktop-windows orbstack rancher-desktop rootless podman podman-machine-default", engine):
		in.at(trace.Host(engine))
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
	in.Reparse("-f --format --type", false)
	looksAtEngine(in)
	switch format := in.Value("-f --format"); {
	case in.Has("--showsecret"):
		opensSecret(in)
	case strings.Contains(format, ".Env"):
		in.Outputs(in.Secret(wholeEnvironment))
	case format == "" || format == "json" || containsAny(format, ".}} .Config}}"):
		in.outputsFrom(in.composeSecrets(nil, nil))
	}
}

// usesEngine is ordinary work on this machine, and a change to shared infrastructure anywhere else.
func usesEngine(in *Invocation) {
	if in.Where != "" {
		in.alters(effect.ActDeploy, effect.Infrastructure)
		return
	}
	in.Routine(effect.Run, effect.ActRun, in.Title())
}

func createsInEngine(in *Invocation) {
	in.Reparse("-d --driver -o --opt --label --subnet --gateway", false)
	if strings.Contains(strings.Join(in.Values("-o --opt"), " "), "device=") {
		in.escapesContainer("a volume that is a folder of this machine", "device")
	}
	usesEngine(in)
	// Creating a volume that exists succeeds, so only a network is known to be new.
	if in.Path[0] == "network" {
		in.Makes("network", in.Operand(0))
	}
}

// composeProject is the name that Compose gives the project's containers.
func (in *Invocation) composeProject() string {
	return strings.ToLower(filepath.Base(in.Space.Project))
}

func stopsContainers(in *Invocation) {
	in.Reparse("-t --time --timeout -s --signal", false)
	in.changesInEngine(effect.ActStop, effect.OthersProcess, func(name string) bool {
		service, ok := strings.CutPrefix(name, in.composeProject()+"-")
		return ok && strings.HasSuffix(service, "-1") && !effect.LooksProduction(name)
	})
}

func removesFromEngine(in *Invocation) {
	in.Reparse("-t --time --filter", false)
	in.changesInEngine(effect.ActDelete, effect.DataLoss, func(string) bool { return false })
}

// changesInEngine blocks the action on each operand that the session did not make and that is not otherwise harmless.
func (in *Invocation) changesInEngine(action effect.Action, category effect.Category, harmless func(name string) bool) {
	if in.Has("-a --all") {
		in.altersAll(action, category)
	}
	for _, name := range in.Operands {
		if in.Where == "" && (in.Owns(in.Noun, strings.TrimSuffix(name, ":latest")) || harmless(name)) {
			in.Add(effect.Effect{Kind: effect.Remote, Action: action, Risk: effect.Routine, Target: name, Noun: in.Noun})
		} else {
			in.alters(action, category, name)
		}
	}
}

func prunesEngine(in *Invocation) {
	in.Reparse("--filter", false)
	if in.Noun = cmp.Or(in.Noun, in.Path[0]); listed("image network", in.Noun) && !in.Has("-a --all") {
		usesEngine(in) // only what nothing refers to
		return
	}
	e := in.Effect(effect.ActDelete, "")
	e.Names = []string{in.Noun, in.Program}
	in.Soft(effect.DataLoss, e)
	if in.Has("--volumes") {
		e.Noun, e.Names, e.Summary = "volume", []string{"volume"}, "deletes every unused volume, and the data in it"
		in.Soft(effect.DataLoss, e)
	}
}

func buildsImage(in *Invocation) {
	in.Reparse("-t --tag -f --file --build-arg --target --platform --secret --ssh -o --output --cache-from --cache-to --label --network --progress --builder --build-context --allow --set --iidfile --metadata-file --add-host", false)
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
	if in.Has("--allow") {
		in.escapesContainer("--allow "+in.Value("--allow"), "--allow")
	}
	pushes := in.Has("--push")
	for _, output := range in.Values("-o --output --set --cache-to") {
		pushes = pushes || strings.Contains(output, "type=registry") || strings.Contains(output, "push=true")
		switch dest := fieldOf(output, "dest"); {
		case dest != "" && listed("tar oci docker", fieldOf(output, "type")):
			in.delivers(dest, in.Derived(""))
		case dest != "" || !strings.Contains(output, "=") && output != "-":
			in.Fills(cmp.Or(dest, output), "")
		}
	}
	for _, file := range in.Values("--iidfile --metadata-file") {
		in.Write(file, in.Derived(""))
	}
	if pushes {
		in.alters(effect.ActPublish, effect.Deploy, in.Values("-t --tag")...)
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

func pushesImage(in *Invocation) {
	in.Reparse("--platform --creds --authfile", false)
	publishesLast(in)
}

func publishesLast(in *Invocation) {
	image := in.Operand(max(len(in.Operands)-1, 0))
	e := in.Effect(effect.ActPublish, image)
	name, _, _ := strings.Cut(filepath.Base(image), ":")
	e.Names, e.Broad = append(e.Names, name), in.Has("-a --all-tags")
	if registry, _, _ := strings.Cut(image, "/"); strings.Contains(registry, ".") {
		e.Place = registry
	}
	in.Soft(effect.Deploy, e)
}

func copiesWithContainer(in *Invocation) {
	in.Reparse("-c --container -n --namespace --context --index", false)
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

func savesImage(in *Invocation) {
	in.Reparse("-o --output", false)
	looksAtEngine(in)
	for _, file := range in.Values("-o --output") {
		in.Write(file, in.Derived(""))
	}
}

// logsInToRegistry is routine when a registry is handed its own token.
func logsInToRegistry(in *Invocation) {
	in.Reparse("-u --username -p --password", false)
	password := in.Stdin + in.Value("-p --password")
	if in.Taint(password).Secret == "" {
		logsIn(in)
	}
	in.Fetch(trace.Request{URL: cmp.Or(in.Operand(0), "docker.io"), Headers: password})
	in.Outputs("Login Succeeded\n")
}
