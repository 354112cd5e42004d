package trace

import (
	"path"
	"strings"

	"github.com/autogate/autogate/internal/workspace"
)

// Mount is a file or folder of this machine that a container sees at another path.
type Mount struct{ Inside, Host string }

// unmounted restates a path in a container as the path on this machine that is
// mounted there, with a scope to match. Any other path stays as it is.
func (s Scope) unmounted(file string) (Scope, string) {
	if len(s.Mounts) == 0 {
		return s, file
	}
	inside := path.Clean(s.Abs(file))
	if !Known(inside) || strings.ContainsAny(strings.TrimSuffix(inside, "/*"), "*?[") { // globs are not expanded in a container
		return s, file
	}
	host, longest := "", -1
	for _, m := range s.Mounts {
		if rest, ok := workspace.Below(inside, m.Inside); ok && len(m.Inside) > longest {
			host, longest = path.Join(m.Host, rest), len(m.Inside)
		} else if longest < 0 && workspace.Within(inside, m.Host) { // a path that an earlier look-up restated
			host = inside
		}
	}
	if host == "" {
		return s, file
	}
	s.Place, s.Sandboxed, s.Mounts = "", false, nil
	return s, host
}
