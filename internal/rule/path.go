package rule

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/autogate/autogate/internal/platform"
)

const globMarks = `*?[\{`

// pathPattern is a Read or Edit specifier, placed on this machine. Paths use forward slashes.
type pathPattern struct {
	rule Rule
	// base is the part without wildcards. The pattern takes in whatever glob
	// matches below base, and everything below that.
	base, glob string
	// needle is text that every match holds.
	needle string
	// anyDepth means that glob is one name, which may be in any folder below base.
	anyDepth bool
	foldCase bool
}

// place appends the patterns that a specifier stands for. A strict pattern is
// one that stops calls: it follows the shell's folder and every symlink on its way.
func (m *matcher) place(patterns []pathPattern, r Rule, specifier string, strict bool) []pathPattern {
	roots, rest, anyDepth := m.roots(r, specifier, strict)
	fixed, glob := splitFixed(rest)
	if anyDepth {
		fixed, glob = "", withoutBelow(rest)
	}
	pattern := pathPattern{rule: r, anyDepth: anyDepth, foldCase: m.FoldCase}
	pattern.glob, pattern.needle = readGlob(glob, strict, m.FoldCase)

	first := len(patterns)
	add := func(base string) {
		if !slices.ContainsFunc(patterns[first:], func(p pathPattern) bool { return p.base == base }) {
			pattern.base = base
			patterns = append(patterns, pattern)
		}
	}
	for _, root := range roots {
		if root == "" {
			continue
		}
		root = filepath.ToSlash(root)
		base := join(root, fixed)
		add(base)
		switch top, below, _ := strings.Cut(fixed, "/"); {
		case strict:
			add(m.links.resolve(base))
			// The name may be a link at the top, whose files are also known by where it leads.
			if anyDepth && pattern.needle == pattern.glob {
				if target, ok := m.links.target(root, glob); ok {
					patterns = append(patterns, pathPattern{rule: r, base: target, foldCase: m.FoldCase})
				}
			}
		case root == "/": // such as /tmp on macOS
			add(join(m.links.resolve(root+top), below))
		default: // a link inside the project must not widen what is allowed
			if target := m.links.resolve(root); target != root {
				add(join(target, fixed))
			}
		}
	}
	return patterns
}

// roots returns the folders that a specifier is under, and the pattern below them.
func (m *matcher) roots(r Rule, specifier string, strict bool) (roots [2]string, rest string, anyDepth bool) {
	project, anchor := cmp.Or(m.Project, m.Cwd), ""
	if r.Origin != nil {
		project, anchor = cmp.Or(r.Origin.Project, project), r.Origin.Anchor
	}
	switch {
	case strings.HasPrefix(specifier, "//"):
		root, rest := absoluteRoot(strings.TrimLeft(specifier, "/"))
		return [2]string{root}, rest, false
	case specifier == "~" || strings.HasPrefix(specifier, "~/"):
		return [2]string{m.Home}, strings.TrimLeft(specifier[1:], "/"), false
	case strings.HasPrefix(specifier, "/"):
		return [2]string{cmp.Or(anchor, project)}, specifier[1:], false
	}
	roots[0] = project
	if strict && m.Cwd != project {
		roots[1] = m.Cwd
	}
	rest, dotted := strings.CutPrefix(specifier, "./")
	name := strings.TrimSuffix(rest, "/")
	if strict {
		name = strings.TrimSuffix(name, "/**")
	}
	return roots, rest, (strict || !dotted) && !strings.Contains(name, "/") && name != "" && name != "." && name != ".."
}

// absoluteRoot reads "c/Users" as "C:/" and "Users" on Windows.
func absoluteRoot(rest string) (root, below string) {
	if drive, below, _ := strings.Cut(rest, "/"); platform.IsWindows() && len(strings.TrimSuffix(drive, ":")) == 1 {
		return platform.WindowsPath(drive[:1]+":", ""), below
	}
	return "/", rest
}

// withoutBelow drops an ending that says no more than every pattern does.
func withoutBelow(pattern string) string {
	return strings.TrimSuffix(strings.TrimSuffix(pattern, "/"), "/**")
}

// splitFixed cuts a pattern before its first segment with a wildcard.
func splitFixed(pattern string) (fixed, glob string) {
	pattern = withoutBelow(pattern)
	mark := strings.IndexAny(pattern, globMarks)
	if mark < 0 {
		return pattern, ""
	}
	cut := strings.LastIndexByte(pattern[:mark], '/')
	if glob = pattern[cut+1:]; glob == "**" {
		glob = ""
	}
	return pattern[:max(cut, 0)], glob
}

// readGlob prepares a gitignore pattern for matching. One that is not valid stands for itself.
func readGlob(glob string, strict, foldCase bool) (ready, needle string) {
	if foldCase {
		glob = strings.ToLower(glob)
	}
	if !strings.ContainsAny(glob, `[\{}`) {
		start := 0
		for end := 0; end <= len(glob); end++ {
			if end == len(glob) || glob[end] == '*' || glob[end] == '?' || glob[end] == '/' {
				if end-start > len(needle) {
					needle = glob[start:end]
				}
				start = end + 1
			}
		}
		return glob, needle
	}
	// Braces are plain text in gitignore, but whoever denies "*.{pem,key}" means
	// both. Each group doubles the work, so only a few are read that way.
	if !strict || !strings.Contains(glob, ",") || strings.Count(glob, "{") > 3 {
		glob = escape(glob, "{}")
	}
	if !doublestar.ValidatePattern(glob) {
		glob = escape(glob, `[]{}\`)
	}
	return glob, ""
}

func escape(text, marks string) string {
	var out strings.Builder
	for i := range len(text) {
		if strings.IndexByte(marks, text[i]) >= 0 {
			out.WriteByte('\\')
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

func join(root, below string) string {
	if below == "" {
		return root
	}
	return path.Clean(strings.TrimSuffix(root, "/") + "/" + below)
}

func (p *pathPattern) matches(file string) bool {
	rest, ok := below(p.base, filepath.ToSlash(file), p.foldCase)
	if !ok || p.glob == "" {
		return ok
	}
	if p.foldCase {
		rest = strings.ToLower(rest)
	}
	if rest == "" || !strings.Contains(rest, p.needle) {
		return false
	}
	glob := p.glob
	if p.anyDepth {
		glob = "**/" + glob
	}
	return doublestar.MatchUnvalidated(glob, rest) || doublestar.MatchUnvalidated(glob+"/**", rest)
}

// below returns the path of file inside folder, which is empty for the folder itself.
func below(folder, file string, foldCase bool) (string, bool) {
	folder = strings.TrimSuffix(folder, "/")
	if len(file) < len(folder) || len(file) > len(folder) && file[len(folder)] != '/' {
		return "", false
	}
	if start := file[:len(folder)]; start != folder && (!foldCase || !strings.EqualFold(start, folder)) {
		return "", false
	}
	return strings.TrimPrefix(file[len(folder):], "/"), true
}
