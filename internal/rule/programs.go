package rule

import (
	"slices"
	"strings"
)

// Lists of programs are space-separated constants, which cost nothing at start-up.
const (
	shells       = "sh bash zsh dash ksh fish"
	interpreters = shells + " python pypy node nodejs deno bun tsx ts-node ruby perl php lua Rscript osascript pwsh powershell cmd"
	// plainWrappers run their command as it is, so an allow rule looks past them.
	plainWrappers = "timeout time nice nohup stdbuf command builtin noglob exec"
	// exactOnly are never approved by a rule with a wildcard.
	exactOnly = "watch setsid ionice flock"
	// recipeRunners run the project's own commands on this machine.
	recipeRunners = "make just task mise npm pnpm yarn bun"
	launchers     = "eval source . env xargs sudo doas su ssh npx bunx pnpx uvx parallel make just task"
	// runCommands take any script or program next.
	runCommands = "npm run,npm run-script,npm exec,npm x,pnpm run,pnpm exec,pnpm dlx,yarn run,yarn exec,yarn dlx," +
		"bun run,bun x,deno run,deno eval,deno task,uv run,uv tool run,poetry run,pipenv run,pipx run,pdm run,hatch run," +
		"conda run,bundle exec,mise run,mise exec,mise x,go run,cargo run"
	// containerCommands do so too, but a rule on their whole program is still of use.
	containerCommands = "docker run,docker exec,docker compose run,docker compose exec,podman run,podman exec,kubectl exec,kubectl run"
	harmlessEnv       = "CI DEBUG VERBOSE LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME TZ TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR " +
		"NODE_ENV GOOS GOARCH CGO_ENABLED GOEXPERIMENT GO111MODULE RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE"
	systemFolders = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /opt/homebrew/bin/"
)

func listed(list, name string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == name {
			return true
		}
	}
	return false
}

// unversioned turns "/usr/bin/python3.12" into "python".
func unversioned(program string) string {
	if name := strings.TrimRight(strings.TrimSuffix(baseName(program), ".exe"), "0123456789."); name != "" {
		return name
	}
	return program
}

func isInterpreter(program string) bool { return listed(interpreters, unversioned(program)) }

// systemName drops the folder of a program that only the system could have put there.
func systemName(program string) string {
	name := baseName(program)
	if listed(systemFolders, strings.TrimSuffix(program, name)) {
		return name
	}
	return program
}

// isPlainWrapper reports whether the command runs another one without changing what that does.
func isPlainWrapper(words []string) bool {
	switch program := systemName(words[0]); program {
	case "xargs":
		return len(words) > 1 && !strings.HasPrefix(words[1], "-")
	case "env":
		for _, word := range words[1:] {
			if name := assignedName(word); !listed(harmlessEnv, name) {
				return name == "" && !strings.HasPrefix(word, "-")
			}
		}
		return false
	default:
		return listed(plainWrappers, program)
	}
}

// runsLocally reports whether the commands below this one run here, as the same user.
func runsLocally(words []string) bool {
	program := systemName(words[0])
	return isPlainWrapper(words) || listed(shells, program) || listed(recipeRunners, program) || strings.Contains(program, "/")
}

func needsExactRule(words []string) bool {
	program := baseName(words[0])
	return listed(exactOnly, program) || program == "find" && slices.ContainsFunc(words, func(word string) bool {
		return listed("-exec -execdir -ok -okdir -delete", word)
	})
}

// RunsAnyCode reports whether an allow rule amounts to running any code, and
// so is suspended in auto mode.
func RunsAnyCode(text string) bool {
	tool, specifier, _ := parse(text)
	switch family, _ := lookUp(tool); {
	case family == agentTool || tool == "Monitor":
		return true
	case family != shellTool && family != powerShellTool:
		return false
	case specifier == "":
		return true
	}
	pattern := linePattern(specifier)
	_, words := pattern.words("")
	return pattern.wild() && leavesCodeOpen(words)
}

// leavesCodeOpen reports whether a pattern's wildcard chooses the code that runs.
func leavesCodeOpen(words []string) bool {
	// Flags and the numbers that they take do not narrow what runs.
	var fixed []string
	partial := ""
	for _, word := range words {
		before, _, wild := strings.Cut(word, star)
		if wild {
			partial = before
			break
		}
		if !strings.HasPrefix(word, "-") && assignedName(word) == "" && strings.Trim(word, "0123456789smh") != "" || word == "sh" || word == "ssh" {
			fixed = append(fixed, word)
		}
	}
	if len(fixed) == 0 {
		return opensProgram(partial)
	}
	program := unversioned(fixed[0])
	fixed[0] = program
	if len(fixed) == 1 && (partial == "" || partial[0] == '-') && (isInterpreter(program) || isLauncher(program)) {
		return true
	}
	for command := range strings.SplitSeq(runCommands+","+containerCommands, ",") {
		command := strings.Fields(command)
		switch {
		case command[0] != program:
		case len(fixed) > len(command):
			if slices.Equal(fixed[:len(command)], command) && leavesCodeOpen(append(fixed[len(command):], partial+star)) && isInterpreter(fixed[len(command)]) {
				return true
			}
		case len(fixed) == len(command):
			if slices.Equal(fixed, command) && (partial == "" || partial[0] == '-') {
				return true
			}
		case slices.Equal(fixed, command[:len(fixed)]) && strings.HasPrefix(command[len(fixed)], partial) && !listed("docker podman kubectl", program):
			return true
		}
	}
	if program == "ssh" && len(fixed) == 2 { // only the host is fixed
		return partial == ""
	}
	wrapper := listed(plainWrappers, program) || listed("env xargs sudo doas npx bunx uvx", program)
	return wrapper && len(fixed) > 1 && leavesCodeOpen(append(fixed[1:], partial+star))
}

func isLauncher(program string) bool {
	return listed(launchers, program) || listed(plainWrappers, program)
}

// opensProgram reports whether a program's name that is cut short by a wildcard could be one that runs any code.
func opensProgram(start string) bool {
	name := unversioned(start)
	if name == "" || strings.HasSuffix(name, "/") {
		return name == "" || name == "/" || name == "./" || listed(systemFolders, name)
	}
	for program := range strings.FieldsFuncSeq(interpreters+" "+launchers+" "+plainWrappers+" npm pnpm yarn uv poetry", func(r rune) bool { return r == ' ' }) {
		if strings.HasPrefix(program, name) {
			return true
		}
	}
	return false
}
