package handlers

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

func changesAccess(in *Invocation) {
	if in.Has("--restore") { // a file lists the changes
		unknown(in)
	}
	// A mode such as -x looks like an option.
	args := slices.DeleteFunc(slices.Clone(in.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "--") && !strings.HasPrefix(arg, "--reference") || len(arg) > 1 && arg[0] == '-' && strings.Trim(arg[1:], "RHLPvfhc") == "" && in.Program != "xattr"
	})
	if in.Program == "xattr" && !in.Has("-d -c -w") || len(args) < 2 {
		return
	}
	mode, paths := args[0], args[1:]
	var tree *effect.Tree
	if in.Has("-R --recursive") {
		tree = &effect.Tree{}
	}
	for _, path := range paths {
		resolved := in.Resolve(path)
		own := resolved != "" && (in.Space.InProject(resolved) || in.Space.InTemp(resolved))
		switch {
		case in.Program == "chmod" && listed("600 0600 400 0400 700 0700 go-rwx", mode) && tree == nil && resolved != "" && in.Space.CredentialStore(resolved):
		case in.Program == "xattr", in.Program == "chmod" && opensUp(mode, tree != nil || !own || workspace.SecretName(resolved)):
			e := in.Effect(effect.ActWeaken, path)
			e.Summary, e.Names = "runs "+in.Program+" "+mode+" on "+path+", which loosens who may use it", append(e.Names, filepath.Base(path))
			in.Soft(effect.Safeguards, e)
			if resolved != "" && in.Space.Guard(resolved) >= workspace.AgentSetup {
				in.Touch(path) // for the safety floor
			}
		case tree != nil:
			in.Modify(in.Listing(path, path, tree), "", "")
		default:
			in.Touch(path)
		}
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
