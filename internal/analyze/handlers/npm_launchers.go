package handlers

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/wordlist"
)

func runsEachScript(in *Invocation) {
	for _, words := range in.BeforeDashes() {
		in.Run(append([]string{"npm", "run", "--"}, strings.Fields(words)...)...)
	}
}

func runsConcurrently(in *Invocation) {
	for _, line := range in.Operands {
		if manager, script, ok := strings.Cut(line, ":"); ok && listed("npm pnpm yarn bun", manager) {
			name, rest, _ := strings.Cut(script, " ")
			line = "npm run --" + recipe.Quoted([]string{name}) + " " + rest
		}
		in.Shell(line)
	}
}

// runsScriptsAroundServer takes each operand for a script's name, a command, or the address to wait for.
func runsScriptsAroundServer(in *Invocation) {
	for _, word := range in.Operands {
		if strings.Contains(word, " ") {
			in.Shell(word)
		} else if !isDigits(strings.TrimPrefix(word, ":")) && !strings.Contains(word, "://") {
			in.Run("npm", "run", "--", word)
		}
	}
}

func runsWithVariables(in *Invocation) {
	if c, argv := withAssignments(in.Cmd, in.Operands); len(argv) == 1 {
		c.Shell(argv[0])
	} else {
		c.Run(argv...)
	}
}

func runsShellWithVariables(in *Invocation) {
	c, argv := withAssignments(in.Cmd, in.Operands)
	c.Shell(strings.Join(argv, " "))
}

const envFileOptions = "-e -f --file --env-file"

func runsWithEnvFile(in *Invocation) {
	if !in.Has(envFileOptions) {
		in.Cmd = in.WithEnvFile(".env")
	}
	if in.Cmd, _ = withAssignments(in.Cmd, in.Values("-v")); in.Has("-p") {
		in.Outputs(in.Env(in.Value("-p")))
	}
	in.Run(in.Operands...)
}

func printsEnvFile(in *Invocation) { in.Outputs(in.Read(cmp.Or(in.Value(envFileOptions), ".env"))) }

func runsWatched(in *Invocation) {
	in.Shell(cmp.Or(in.Value("-x --exec"), "node") + recipe.Quoted(in.Operands))
}

func runsDenoTask(in *Invocation) {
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
			if !wordlist.Fits(names[i], name) {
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

// runsProcfile runs every process that a Procfile names.
func runsProcfile(in *Invocation) {
	_, text, _ := in.Source(cmp.Or(in.Value("-f --procfile"), "Procfile"))
	for line := range strings.Lines(text) {
		if name, command, ok := strings.Cut(line, ":"); ok && !strings.Contains(name, "#") {
			in.With("PORT", "5000").Shell(strings.TrimSpace(command))
		}
	}
}
