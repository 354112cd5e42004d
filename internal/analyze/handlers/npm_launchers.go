package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// launcherPrograms start other commands from package scripts.
var launcherPrograms = []Program{
	{
		Names: "npm-run-all npm-run-all2 run-s run-p", Valued: "--max-parallel --npm-path", Do: runsEachScript,
		Routine: []string{`run-p lint 'test:*'`}, Stopped: []string{`echo '{"scripts": {"a:b": "rm notes.md"}}' > package.json; run-s 'a:*'`},
	},
	{
		Names: "concurrently conc", Do: runsConcurrently,
		Valued:  "-n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --restart-tries --restart-after --hide -t --timestamp-format",
		Routine: []string{`concurrently -n a,b 'vite' 'npm:dev'`}, Stopped: []string{`concurrently ls 'rm notes.md'`, `concurrently --teardown='rm notes.md' ls`, `concurrently 'npm:test && rm notes.md'`},
	},
	{
		Names: "cross-env cross-env-shell", Wrapper: true, Do: runsWithVariables,
		Routine: []string{`cross-env NODE_ENV=test jest`}, Stopped: []string{`cross-env A=1 rm notes.md`, `cross-env-shell A=1 'ls; rm notes.md'`},
	},
	{
		Names: "dotenv dotenvx env-cmd", Valued: dotenvValued, Wrapper: true, Do: runsWithEnvFile,
		Routine: []string{`dotenv -e .env -- jest`, `dotenvx run -f .env -- vite`},
		Stopped: []string{`dotenv -- rm notes.md`, `dotenv -p API_KEY`, `dotenv list`, `dotenv run printenv API_KEY`},
	},
	{
		Names: "nodemon", Valued: "-x --exec -w --watch -e --ext -i --ignore -d --delay --config --signal", Do: runsWatched,
		Routine: []string{`nodemon -w src server.js`}, Stopped: []string{`nodemon -x 'rm notes.md'`},
	},
	{
		Names: "c8 nyc shx", Valued: "-r --reporter -x --exclude -n --include", Wrapper: true, Do: runsCovered,
		Routine: []string{`c8 -r text mocha`, `nyc report`}, Stopped: []string{`shx rm notes.md`},
	},
}

func runsEachScript(in *Invocation) {
	for _, words := range in.leadingOperands() {
		in.Run(append([]string{"npm", "run", "--"}, strings.Fields(words)...)...)
	}
}

func runsConcurrently(in *Invocation) {
	for _, line := range slices.Concat(in.Operands, in.Values("--teardown")) {
		if manager, script, ok := strings.Cut(line, ":"); ok && listed("npm pnpm yarn bun", manager) {
			name, rest, _ := strings.Cut(script, " ")
			line = "npm run --" + recipe.Quoted([]string{name}) + " " + rest
		}
		in.Shell(line)
	}
}

func runsWithVariables(in *Invocation) {
	c, argv := withAssignments(in.Cmd, in.Operands)
	if in.Program == "cross-env-shell" || len(argv) == 1 {
		c.Shell(strings.Join(argv, " "))
		return
	}
	c.Run(argv...)
}

const dotenvValued = "-e -f --file --env-file -v -p"

func runsWithEnvFile(in *Invocation) {
	if in.Operand(0) == "run" {
		in.Operands = in.Operands[1:]
		in.readOn(dotenvValued, true)
	}
	files := in.Values("-e -f --file --env-file")
	if len(files) == 0 {
		files = []string{".env"}
	}
	for _, file := range files {
		in.Cmd = in.WithEnvFile(file)
	}
	in.Cmd, _ = withAssignments(in.Cmd, in.Values("-v"))
	switch {
	case in.Has("-p"):
		in.Outputs(in.Env(in.Value("-p")))
	case listed("list get", in.Operand(0)):
		in.Outputs(in.Read(files[0]))
	default:
		in.Run(in.Operands...)
	}
}

func runsWatched(in *Invocation) {
	in.Shell(cmp.Or(in.Value("-x --exec"), "node") + recipe.Quoted(in.Operands))
}

func runsCovered(in *Invocation) {
	if !listed("report check-coverage merge", in.Operand(0)) {
		in.Run(in.Operands...)
	}
}

func runsDenoTask(in *Invocation) {
	in.readOn("-c --config --cwd -f --filter", true)
	if len(in.Operands) == 0 {
		return
	}
	if in.Has("--eval") {
		in.Shell(strings.Join(in.Operands, " "))
		return
	}
	m, err := in.manifest("deno.json deno.jsonc")
	if in.Has("-c --config --cwd -f --filter -r --recursive") || !trace.Known(in.Operand(0)) {
		err = errUnseen
	}
	names, found := in.Operands[:1:1], false
	for i := 0; i < len(names) && !in.hasTooManyTasks(names); i++ {
		for name, task := range m.Get("tasks").All() {
			if !recipe.Matches(names[i], name) {
				continue
			}
			found = true
			in.runScript(m, name, cmp.Or(task.Text(), task.Get("command").Text()), in.Operands[1:]...)
			names = append(names, slices.DeleteFunc(task.Get("dependencies").Texts(), func(name string) bool { return slices.Contains(names, name) })...)
		}
	}
	if !found && (err == nil || errors.Is(err, recipe.ErrAbsent)) {
		in.Run(append([]string{"npm", "run", "--"}, in.Operands...)...)
		return
	}
	in.ranRecipe(in.Operand(0), err)
}

func installsDenoPackages(in *Invocation) {
	if in.readOn("-n --name -c --config", false); in.Has("-g --global") {
		installsGlobally(in)
		return
	}
	addsPackages(in)
}
