package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/wordlist"
)

// These lists are part of what a rule means, as docs/rules.md says. What a program does comes from its spec.
const (
	// plainWrappers run their command as it is, so an allow rule looks past them.
	plainWrappers = "timeout time nice nohup stdbuf command builtin noglob exec"
	// exactOnly are never approved by a rule with a wildcard.
	exactOnly   = "watch setsid ionice flock"
	harmlessEnv = "CI DEBUG VERBOSE LANG LANGUAGE LC_ALL LC_CTYPE LC_TIME TZ TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR " +
		"NODE_ENV GOOS GOARCH CGO_ENABLED GOEXPERIMENT GO111MODULE RUST_LOG RUST_BACKTRACE PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE"
	systemFolders = "/bin/ /sbin/ /usr/bin/ /usr/sbin/ /usr/local/bin/ /opt/homebrew/bin/"
	// synonyms has, on each line, starts of a command that mean the same to a deny or ask rule.
	// One after ">" is broader than those before it, so it does not stand for them.
	synonyms = `python|python3
pip|pip3
docker compose|docker-compose
docker run|docker container run
docker exec|docker container exec
docker stop|docker container stop
docker kill|docker container kill
docker rm|docker container rm|docker container remove
docker rmi|docker image rm|docker image remove
docker push|docker image push
npm install|npm i|npm add
npm uninstall|npm remove|npm rm|npm un
npm run|npm run-script
npm run test|npm t>npm test
pnpm install|pnpm i
pnpm remove|pnpm rm|pnpm uninstall
pnpm run>pnpm
yarn run>yarn
bun install|bun i
bun run>bun`
)

func listed(list, name string) bool { return wordlist.Has(list, name, ' ') }

func baseName(program string) string { return program[strings.LastIndexByte(program, '/')+1:] }

// unversioned turns "/usr/bin/python3.12" into "python".
func unversioned(program string) string {
	if name := strings.TrimRight(strings.TrimSuffix(baseName(program), ".exe"), "0123456789."); name != "" {
		return name
	}
	return program
}

func isInterpreter(program string) bool { return listed(names.ScriptLaunchers, unversioned(program)) }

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
	runsTasks := listed(names.TaskLaunchers, program) || strings.Contains(" "+names.TaskLaunchers, " "+program+"+")
	return isPlainWrapper(words) || names.IsShell(program) || runsTasks || strings.Contains(program, "/")
}

func needsExactRule(words []string) bool {
	program := baseName(words[0])
	return listed(exactOnly, program) || program == "find" && slices.ContainsFunc(words, func(word string) bool {
		return listed("-exec -execdir -ok -okdir -delete", word)
	})
}
