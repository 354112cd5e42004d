package host

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// hostArgs is the command line of the hook's parent, or of its grandparent when
// the parent is the shell that runs the registered command. Only Linux tells.
func hostArgs() []string {
	process := "/proc/" + strconv.Itoa(os.Getppid())
	args := commandLine(process)
	if len(args) < 2 || !strings.HasSuffix(filepath.Base(args[0]), "sh") || !slices.Contains(args, "-c") {
		return args
	}
	status, _ := os.ReadFile(process + "/status") // without it there is no command line either
	_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
	parent, _, _ := strings.Cut(rest, "\n")
	if parent == "" {
		return nil
	}
	return commandLine("/proc/" + parent)
}

func commandLine(process string) []string {
	line, err := os.ReadFile(process + "/cmdline")
	if err != nil {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(line), "\x00"), "\x00")
}

// ArgsOf gives the arguments with which a host was started, if it is what ran the hook.
func (e Env) ArgsOf(program string) (args []string, known bool) {
	args = e.HostArgs()
	if len(args) > 0 && filepath.Base(args[0]) == "node" {
		args = args[1:]
		for len(args) > 0 && strings.HasPrefix(args[0], "-") {
			args = args[1:]
		}
	}
	if len(args) == 0 || !strings.Contains(args[0], program) {
		return nil, false
	}
	return args[1:], true
}

// HasFlag reports whether a command line holds one of the flags, with or without "=value".
func HasFlag(args []string, flags ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains(flags, name)
	})
}
