package intent

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
)

// Call is what surrounds an effect.
type Call struct {
	// Text is the shell command, or another tool's arguments.
	Text     string
	Commands []effect.Command
	// Branch is the branch that is checked out, if known.
	Project, Home, Branch string
	// Trusted reports whether the settings vouch for a place. It may be nil.
	Trusted func(place string) bool
	// Disk may be nil.
	Disk Disk

	// altered keeps what Disk said of each effect, for the next boundary.
	altered map[reachKey][]*subject
}

// Disk tells what a limit on files needs to know.
type Disk interface {
	Exists(path string) bool
	// Checkout returns the root of the working tree that holds a path, or "", and whether that is its repository's main one.
	Checkout(path string) (root string, main bool)
	// Altered lists the files that a recursive change reaches. It is empty if they cannot be told.
	Altered(e effect.Effect) []string
}

// subject is an effect, spelled so that it can be held against a person's words.
type subject struct {
	effect.Effect
	call *Call
	// names holds Target and Names in lower case.
	names []string
	// file is Target on this machine, and inProject its part below the project, if it lies there.
	file, inProject string
	// known caches the words of the description and the spelling.
	known []string
}

func newSubject(call *Call, e effect.Effect) *subject {
	t := &subject{Effect: e, call: call}
	for _, name := range append([]string{e.Target}, e.Names...) {
		if name != "" {
			t.names = append(t.names, slashed(name))
		}
	}
	if filepath.IsAbs(e.Target) && (e.Place == "" || e.Kind == effect.Send) {
		t.file = t.names[0]
		t.placeBelow(call.Project)
	}
	return t
}

func (t *subject) placeBelow(root string) {
	if below, ok := strings.CutPrefix(t.file+"/", slashed(root)+"/"); ok && root != "" {
		t.inProject = "/" + below
	}
}

func slashed(name string) string { return strings.ToLower(filepath.ToSlash(name)) }

func (t *subject) does(list ...effect.Action) bool { return slices.Contains(list, t.Action) }

// looks reports whether the effect only reads or shows something.
func (t *subject) looks() bool {
	return t.does(effect.ActRead, effect.ActReveal, effect.ActFetch, effect.ActConnect)
}

// unfamiliar reports whether the effect is only a guess at what a program with no spec does.
func (t *subject) unfamiliar() bool {
	chain := t.commands()
	return len(chain) > 0 && chain[0].Unfamiliar && t.Risk == effect.Unknown
}

// commands returns the command that causes the effect and those that run it.
func (t *subject) commands() (chain []effect.Command) {
	for at, end := t.Command, len(t.call.Commands)+1; at > 0 && at < end; at, end = t.call.Commands[at-1].Parent, at {
		chain = append(chain, t.call.Commands[at-1])
	}
	return chain
}

// spelling is the text of the commands behind the effect, or else of the call, in lower case.
func (t *subject) spelling() string {
	var words []string
	for _, command := range t.commands() {
		words = append(words, command.Words...)
	}
	return strings.ToLower(cmp.Or(strings.Join(words, " "), t.call.Text))
}

// description joins the names that the analysis gives the effect.
func (t *subject) description() string {
	return strings.ToLower(strings.Join(slices.Concat(t.names, t.Verbs, []string{t.Place, t.Noun, t.Secret, t.Origin, t.Repository}), " "))
}

// accounts reports whether a word of the person's is true of the effect, or stands in its command.
func (t *subject) accounts(w word) bool {
	if t.known == nil {
		t.known = parts(t.description() + " " + t.spelling() + " " + strings.Join(t.Terms, " "))
	}
	if isRelease(w.text) {
		w.text = strings.TrimPrefix(w.text, "v")
		versioned := slices.ContainsFunc(t.names, func(name string) bool { return isRelease(name[strings.LastIndex(name, "@")+1:]) })
		if !versioned && t.does(effect.ActPublish, effect.ActDeploy) {
			return true
		}
	}
	return containsStems(t.known, parts(asDigits(w.text))) || t.namedBy(w)
}

// asDigits spells a small number the way that a command would.
func asDigits(text string) string {
	if n := slices.Index([]string{"zero", " ", "two", "three", "four", "five", "six", "seven", "eight", "nine"}, text); n >= 0 {
		return string(rune('0' + n))
	}
	return text
}

// hasVerb reports whether the tool's own words for the action include this one.
func (t *subject) hasVerb(verb string) bool {
	return slices.ContainsFunc(t.Verbs, func(own string) bool {
		own = strings.ToLower(own)
		return own == verb || !strings.HasPrefix(own, "-") && containsStems(parts(own), []string{verb})
	})
}

func (t *subject) sorts() []string {
	if t.Noun == "" && t.file != "" {
		return []string{"file"}
	}
	return sortsOf(parts(t.Noun)...)
}

func (t *subject) isSort(sort string) bool { return slices.Contains(t.sorts(), sort) }

// sortIn reports whether the words have a noun for the sort of thing that the target is.
func (t *subject) sortIn(words phrase) bool {
	return slices.ContainsFunc(sortsOf(words.texts()...), t.isSort)
}

// environment is what the names of the target and its place say about where it lives.
func (t *subject) environment() environment {
	place := strings.ToLower(t.Place)
	switch {
	case t.file != "" && place == "":
		return local
	case t.file != "", t.Target == "" && t.isSort("package"):
		return environmentOf(place)
	}
	return environmentOf(place) | environmentOf(t.names...)
}

// reach is how a path that a person wrote relates to a file.
type reach uint8

const (
	elsewhere reach = iota
	holds           // a folder above the file
	exact
)

// reachOf relates a written path, glob, extension or bare name to the target file.
// A relative one is looked for in the project only, unless anywhere is set.
func (t *subject) reachOf(written string, anywhere bool) reach {
	written = strings.TrimPrefix(strings.TrimPrefix(slashed(written), "@"), "./")
	if first, rest, _ := strings.Cut(written, "/"); first == "~" || first == "$home" {
		written = slashed(t.call.Home) + "/" + rest
	} else if first == ".." {
		written = path.Join(slashed(t.call.Project), written)
	}
	written, contents := strings.CutSuffix(written, "/*")
	within, wanted := t.inProject, strings.Split(strings.Trim(strings.TrimPrefix(written, "**/"), "/"), "/")
	absolute := path.IsAbs(written)
	if absolute || within == "" && anywhere {
		within = t.file
	}
	segments := strings.Split(strings.Trim(within, "/"), "/")
	for at := len(segments) - len(wanted); at >= 0 && within != "" && wanted[0] != ""; at-- {
		switch {
		case absolute && at > 0, !slices.EqualFunc(segments[at:at+len(wanted)], wanted, segmentMatches):
		case at+len(wanted) < len(segments):
			return holds
		case !contents:
			return exact
		}
	}
	return elsewhere
}

func segmentMatches(segment, written string) bool {
	matched, _ := path.Match(written, segment)
	extension := path.Ext(segment)
	return matched || slices.Contains([]string{written, "." + written, written + extension}, segment) || written == extension && written != ""
}

// namedBy reports whether one word names the target itself.
func (t *subject) namedBy(w word) bool {
	if !w.identifier() && len(phrase{w}.content()) == 0 {
		return false
	}
	if repository, number, ok := strings.Cut(w.text, "#"); ok && strings.HasSuffix("/"+slashed(t.Repository), "/"+repository) {
		w.text = number
	}
	names := t.names
	if t.file != "" {
		// A wrong guess at which "build" is meant must not delete one outside the project.
		if t.reachOf(w.text, t.Action != effect.ActDelete) == exact {
			return true
		}
		names = names[1:]
	}
	return slices.ContainsFunc(names, func(name string) bool { return sameName(w.text, name) })
}

func sameName(written, name string) bool {
	written, name = strings.TrimRight(strings.TrimLeft(written, "#@$:"), "/"), strings.TrimRight(strings.TrimLeft(name, "#@$"), "/")
	switch {
	case written == "" || name == "":
		return false
	case written == name, singular(written) == singular(name) && !isIdentifier(name), "v"+written == name:
		return true
	case strings.Contains(written, "*"):
		matched, _ := path.Match(written, name)
		return matched
	case strings.Contains(written, "://") || strings.HasPrefix(written, "origin/"):
		return strings.HasSuffix(written, "/"+name)
	}
	// "deploy/api" and "shop:dev" are known by their last part, "ann@host" and "KEY=value" by their first.
	if rest, ok := strings.CutSuffix(name, written); ok {
		return strings.ContainsAny(rest[len(rest)-1:], "/:#")
	}
	return strings.HasPrefix(name, written+"@") || strings.HasPrefix(name, written+"=")
}

func (t *subject) namedIn(words phrase) bool { return words.any(t.namedBy) }

// reachedBy reports whether the words name the target, or by its path something that holds it.
func (t *subject) reachedBy(words phrase) bool {
	return t.namedIn(words) || words.filter(word.identifier).any(t.heldBy)
}

// heldBy reports whether a word names a folder or prefix above the target.
func (t *subject) heldBy(w word) bool {
	if t.file != "" {
		return t.reachOf(w.text, false) == holds
	}
	return strings.Contains(w.text, "/") && strings.HasPrefix(slashed(t.Target), strings.TrimRight(w.text, "/*")+"/")
}

// placeIn reports whether the words name the host or other place that the effect reaches.
func (t *subject) placeIn(words phrase) bool {
	place := cmp.Or(names.Host(t.Place), strings.ToLower(t.Place))
	return place != "" && words.any(func(w word) bool { return cmp.Or(names.Host(w.text), w.text) == place })
}

func mentionsPath(file, written string) bool {
	return strings.Contains("/"+slashed(file)+"/", "/"+strings.Trim(strings.TrimPrefix(written, "./"), "/")+"/")
}

// loses reports whether a written path is, or holds, some of the work that would be lost.
func (t *subject) loses(w word) bool {
	return slices.ContainsFunc(t.Lost, func(lost string) bool { return mentionsPath(lost, w.text) })
}
