package shell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// mostMatches is how many files a glob names one by one. More become one listing.
const mostMatches = 64

// expandGlob adds the files that the current field matches, and reports whether there are any.
func (x *expansion) expandGlob() bool {
	pattern := string(x.glob)
	scope := x.at(*x.state)
	if !trace.Known(pattern) || x.Place != "" || pattern == "[" || strings.HasPrefix(pattern, "-") || strings.Contains(pattern, "://") {
		return false
	}
	parts := strings.Split(pattern, "/")
	fixed := slices.IndexFunc(parts, isPattern)
	if fixed < 0 {
		return false
	}
	root := unquote(strings.Join(parts[:fixed], "/"))
	if fixed > 0 {
		root += "/"
	}
	rest := strings.Join(parts[fixed:], "/")
	everything := strings.Trim(rest, "*/") == ""
	if everything {
		x.swept = append(slices.Clip(x.swept), scope.Resolve(root+"."))
	} else if rest == "*"+filepath.Ext(rest) {
		x.swept = append(slices.Clip(x.swept), filepath.Join(scope.Resolve(root+"."), rest))
	}
	found, ok := x.match(scope, root, parts[fixed:])
	vanishes := x.state.has(nullGlob) && len(found) == 0
	if ok && len(found) <= mostMatches && !vanishes || len(found) > 0 && slices.Contains(parts[fixed:], "..") {
		if x.Spend(len(found) * (fieldBytes + len(pattern))) {
			x.fields = append(x.fields, found...)
		}
		return len(found) > 0
	}
	tree := &effect.Tree{SkipHidden: !x.state.has(dotGlob) && !strings.HasPrefix(rest, ".") && !everything}
	if !everything && !x.state.has(noCase) {
		tree.Include = []string{"/" + rest}
	}
	if slices.Contains(parts[fixed:], "..") {
		root = "/"
	}
	x.fields = append(x.fields, x.mayBeEmpty(scope.Listing(string(x.text), root+".", tree), vanishes))
	return true
}

// match returns the paths below root that match. ok is false if they cannot be listed.
func (x *expansion) match(scope trace.Scope, root string, parts []string) (found []string, ok bool) {
	found = []string{root}
	for i, part := range parts {
		if part == "**" { // recursive in zsh
			return nil, false
		}
		slash := "/"
		if i == len(parts)-1 {
			slash = ""
		}
		var next []string
		for _, dir := range found {
			if !isPattern(part) {
				if candidate := dir + unquote(part); scope.Exists(candidate) != workspace.Absent {
					next = append(next, candidate+slash)
				}
				continue
			}
			names, listed := scope.List(dir + ".")
			if !listed || len(next) > 16*mostMatches {
				return nil, false
			}
			for _, name := range names {
				matched, known := x.state.matches(part, name)
				if (matched || !known) && (name[0] != '.' || part[0] == '.' || x.state.has(dotGlob)) && (slash == "" || scope.Exists(dir+name) == workspace.Dir) {
					next = append(next, dir+name+slash)
				}
			}
		}
		found = next
	}
	return found, true
}

func isPattern(part string) bool {
	for i := 0; i < len(part); i++ {
		switch part[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			if strings.Contains(part[i:], "]") {
				return true
			}
		}
	}
	return false
}

func unquote(pattern string) string {
	var out strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		out.WriteByte(pattern[i])
	}
	return out.String()
}

// matches reports whether a shell pattern matches all of text, if that can be known.
func matches(pattern, text string) (matched, known bool) {
	if pattern == "*" {
		return true, true
	}
	if !trace.Known(pattern) || !trace.Known(text) || strings.Contains(pattern, "[:") {
		return false, false
	}
	// Unlike path.Match, the shell lets "*" match a slash here, and negates a class with "!".
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "[!", "[^"), "/", "\x00")
	matched, err := path.Match(pattern, strings.ReplaceAll(text, "/", "\x00"))
	return matched, err == nil
}

// matches is the function of that name where case may be ignored.
func (s state) matches(pattern, text string) (matched, known bool) {
	matched, known = matches(pattern, text)
	if s.has(noCase) {
		folded, _ := matches(strings.ToLower(pattern), strings.ToLower(text))
		known = known && folded == matched
	}
	return matched, known
}

const unfollowedPattern = "expands a pattern that the gate does not follow"

// withoutQualifiers drops the zsh qualifiers of a word such as *.log(.om).
func (x *expansion) withoutQualifiers(text string) string {
	i := strings.IndexByte(text, '(')
	if x.whole || i < 0 || i > 0 && text[i-1] == '\\' || !strings.HasSuffix(text, ")") {
		return text
	}
	if strings.Contains(text[i:], "|") {
		x.Unknown("", unfollowedPattern)
	}
	x.qualify(text[i+1:])
	return text[:i]
}

// qualify follows those qualifiers in a group that do more than narrow what a pattern matches.
func (x *expansion) qualify(group string) {
	if qualifiersRunCode(group) || strings.Contains(strings.NewReplacer("[:", "", ":]", "").Replace(group), ":") { // ":h" rewrites each path
		x.Unknown("", unfollowedPattern)
	}
	if strings.Contains(group, "|") {
		return
	}
	if strings.Contains(group, "N") {
		x.state.options |= nullGlob
	}
	if strings.Contains(group, "D") {
		x.state.options |= dotGlob
	}
}

// qualifiersRunCode reports whether zsh would read a group as qualifiers that run a command, as in *(e:command:) and *(+command).
func qualifiersRunCode(group string) bool {
	for i := range len(group) - 1 {
		if group[i] == '+' || group[i] == 'e' && strings.IndexByte(":'\"{[<,;@%#", group[i+1]) >= 0 {
			return true
		}
	}
	return false
}
