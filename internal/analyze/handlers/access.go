package handlers

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/workspace"
)

func changesMode(in *Invocation) {
	mode, paths := in.Operand(0), in.OperandsFrom(1)
	if in.Has("-r -w -x -X -s -t --reference") {
		mode, paths = "", in.Operands
	}
	recursive := in.Has("-R --recursive")
	for _, path := range paths {
		resolved := in.Resolve(path)
		own := resolved != "" && (in.Space.InProject(resolved) || in.Space.InTemp(resolved))
		switch {
		case listed("600 0600 400 0400 700 0700 go-rwx", mode) && !recursive && resolved != "" && in.Space.CredentialStore(resolved):
		case opensUp(mode, recursive || !own || workspace.SecretName(resolved)):
			e := in.Effect(effect.ActWeaken, path)
			e.Summary, e.Names = "runs chmod "+mode+" on "+path+", which loosens who may use it", append(e.Names, filepath.Base(path))
			in.Soft(effect.Safeguards, e)
			if resolved != "" && in.Space.Guard(resolved) >= workspace.AgentSetup {
				in.Touch(path) // for the safety floor
			}
		case addsWrite(mode) && resolved != "" && in.Space.InProject(resolved) && !in.Made(resolved) && !in.Space.Rebuildable(resolved, true) && in.isProtected(resolved):
			e := in.Effect(effect.ActWeaken, path)
			e.Summary, e.Names = "lifts the write protection of "+path, append(e.Names, filepath.Base(path))
			in.Soft(effect.Safeguards, e)
			fallthrough
		default:
			in.changesAccess(path)
		}
	}
}

// isProtected reports whether a file is read-only, or a write to it has just failed.
func (in *Invocation) isProtected(path string) bool {
	return in.Space.ReadOnly(path) || in.Remembers(func(event history.Event) bool {
		return event.Kind == history.Result && strings.Contains(event.Text, "Permission denied") && strings.Contains(event.Text, filepath.Base(path))
	})
}

func addsWrite(mode string) bool { return listed("+w u+w a+w ug+w +rw u+rw", mode) }

// changesOwner is for programs whose first operand says what the rest become.
func changesOwner(in *Invocation) {
	paths := in.OperandsFrom(1)
	if in.Has("--reference") {
		paths = in.Operands
	}
	for _, path := range paths {
		in.changesAccess(path)
	}
}

func (in *Invocation) changesAccess(path string) {
	if in.Has("-R --recursive") {
		in.Modify(in.Listing(path, path, &effect.Tree{}), "", "")
	} else {
		in.Touch(path)
	}
}

// opensUp reports whether a mode sets a set-id bit or, where that matters, lets everyone write.
func opensUp(mode string, matters bool) bool {
	if bits, err := strconv.ParseUint(mode, 8, 32); err == nil {
		return bits&0o6000 != 0 || matters && bits&0o002 != 0
	}
	for clause := range strings.SplitSeq(mode, ",") {
		who, what, _ := strings.Cut(strings.ReplaceAll(clause, "=", "+"), "+")
		if strings.Contains(what, "s") || matters && strings.ContainsAny(who, "ao") && strings.Contains(what, "w") {
			return true
		}
	}
	return false
}
