package shell

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// options is a set of the shell options that the walker follows.
type options uint8

const (
	errexit options = 1 << iota
	allExport
	xtrace
	// The rest only add to what may happen, so are never taken to be off again.
	dotGlob
	nullGlob
	noGlob
	noCase
	// errTrap stands for a handler of ERR.
	errTrap
)

const lasting = dotGlob | nullGlob | noGlob | noCase

// harmlessOptions, on or off, make no command do more than the walker finds. So do harmlessLetters of set.
const (
	harmlessOptions = "pipefail nounset unset verbose errtrace functrace noclobber clobber noexec posix monitor notify hashall history histexpand " +
		"ignoreeof emacs vi privileged extglob globstar failglob nomatch nonomatch lastpipe expandaliases inheriterrexit huponexit checkwinsize " +
		"histappend cmdhist lithist interactivecomments shiftverbose execfail progcomp shwordsplit localoptions nobanghist nobeep"
	harmlessLetters = "uvETCnmbhHpt"
)

func (s state) has(option options) bool { return s.options&option != 0 }

// switched returns the state with a named option, of Bash or zsh, on or off.
func (w *walker) switched(name string, on bool, s state) state {
	var option options
	switch plain := strings.ToLower(strings.ReplaceAll(name, "_", "")); plain {
	case "errexit":
		option = errexit
	case "allexport":
		option = allExport
	case "xtrace":
		option = xtrace
	case "dotglob", "globdots":
		option = dotGlob
	case "nullglob":
		option = nullGlob
	case "noglob":
		option = noGlob
	case "nocaseglob", "nocasematch":
		option = noCase
	default:
		if !wordlist.Has(harmlessOptions, plain, ' ') {
			w.Unknown(name, "changes the shell option "+name+", which the gate does not follow")
		}
	}
	if on {
		s.options |= option
	} else {
		s.options &^= option &^ lasting
	}
	return s
}

// setOptions runs set.
func (w *walker) setOptions(args []string, s state) state {
	if len(args) == 0 {
		w.print(w.Secret(WholeEnvironment))
	}
	for len(args) > 0 {
		group := args[0]
		switch {
		case group == "--" || group == "-" && len(args) > 1:
			return s.setList("@", args[1:])
		case strings.IndexAny(group, "+-") != 0:
			return s.setList("@", args)
		}
		args = args[1:]
		for _, letter := range group[1:] {
			name := group[:1] + string(letter)
			switch {
			case letter == 'o' && len(args) > 0:
				name, args = args[0], args[1:]
			case letter == 'o', strings.ContainsRune(harmlessLetters, letter):
				continue
			case letter == 'e':
				name = "errexit"
			case letter == 'a':
				name = "allexport"
			case letter == 'x':
				name = "xtrace"
			case letter == 'f':
				name = "noglob"
			}
			s = w.switched(name, group[0] == '-', s)
		}
	}
	return s
}

// setNamedOptions runs shopt, and zsh's setopt and unsetopt.
func (w *walker) setNamedOptions(builtin string, args []string, s state) flow {
	on, off := builtin == "setopt" || hasFlag(args, "s"), builtin == "unsetopt" || hasFlag(args, "u")
	if !on && !off { // it only asks
		return either([]state{s})
	}
	after := s
	for _, name := range args {
		if builtin != "shopt" || !strings.HasPrefix(name, "-") {
			after = w.switched(name, on, after)
		}
	}
	return either([]state{w.merge([]state{s, after})}) // each is missing from one of the shells
}

// hasFlag reports whether any of the letters is among a builtin's options.
func hasFlag(args []string, letters string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, letters) })
}

// builtinOptions returns the option letters of a builtin that the walker knows, in Bash or zsh. A colon follows one that takes a value.
func builtinOptions(builtin string) (letters string, checked bool) {
	switch builtin {
	case "cd":
		return "LPe@qs", true
	case "pushd", "popd":
		return "nLPqs0123456789", true
	case "read":
		return "ersAEkqa:d:i:n:N:p:t:u:", true
	case "mapfile", "readarray":
		return "td:n:O:s:u:C:c:", true
	case "unset":
		return "fvn", true
	case "shopt":
		return "supqo", true
	case "trap":
		return "lpP", true
	case "alias":
		return "pL", true
	case "wait":
		return "fnp:", true
	case "exit", "return":
		return "0123456789", true
	case "source", ".", "eval", "shift", "break", "continue", "getopts":
		return "", true
	}
	return "", false
}

// declarationLetters are the options of export, declare and their relatives that the walker knows.
const declarationLetters = "aAfFgnprtxU" + attributeLetters + "0123456789"

// checkOptions records an option of a builtin that the walker does not know.
func (w *walker) checkOptions(builtin string, args []string) {
	known, checked := builtinOptions(builtin)
	for ; checked && len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && args[0] != "--"; args = args[1:] {
		for i, letter := range args[0][1:] {
			_, after, found := strings.Cut(known, string(letter))
			if !found || letter == ':' {
				w.unknownOption(builtin, args[0])
				return
			}
			if strings.HasPrefix(after, ":") {
				if i == len(args[0])-2 && len(args) > 1 {
					args = args[1:]
				}
				break
			}
		}
	}
}

func (w *walker) unknownOption(builtin, option string) {
	w.Unknown(builtin, "gives "+builtin+" the option "+option+", which the gate does not know")
}
