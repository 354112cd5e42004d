package handlers

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

func finds(in *Invocation) {
	args := in.Operands
	for len(args) > 0 && listed("-H -L -P -E -X -d -x -s -O1 -O2 -O3 --", args[0]) {
		args = args[1:]
	}
	n := slices.IndexFunc(append(slices.Clip(args), "-"), func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	roots, expression := orHere(args[:n]), args[n:]
	filter := findFilter{roots: roots}
	found := func() (paths []string) {
		for _, root := range roots {
			paths = append(paths, in.Listing("$(find "+in.Show(root)+" …)", root, filter.tree()))
		}
		return paths
	}
	acted := false
	for i := 0; i < len(expression); i++ {
		switch word := expression[i]; word {
		case "-delete":
			for _, path := range found() {
				if !filter.onlyEmpty {
					in.DeleteTree(path, &effect.Tree{})
				}
			}
		case "-exec", "-execdir", "-ok", "-okdir":
			end := i + 1
			for end < len(expression) && expression[end] != ";" && (expression[end] != "+" || !strings.Contains(expression[end-1], "{}")) {
				end++
			}
			for r, path := range found() {
				c := in.Cmd
				if strings.HasSuffix(word, "dir") {
					c = c.In(in.Listing("each folder", roots[r], nil))
				}
				c.Run(in.replaceAll(expression[i+1:end], "{}", path)...)
			}
			i, acted = end, true
		case "(", ")", "!", ",":
			filter.add(expression[i:])
		default:
			role, _ := in.Spec().Named(word)
			skipped := filter.add(expression[i:])
			if role == "" && !isDigits(word) { // on macOS, -depth may have a number

				in.unclaimed(word)
			} else if role.TakesValue() && i+1 < len(expression) {
				skipped = max(skipped, 1+strings.Count(word, "-fprintf"))
				in.uses(role, expression[i+1])
			}
			if word == "-printf" || word == "-fprintf" || word == "-ls" {
				in.outputsSecretIn(expression[i:min(i+skipped+1, len(expression))]...)
				acted = acted || word != "-fprintf"
			}
			i += skipped
		}
	}
	if !acted {
		in.Outputs(in.Listing("$(find …)", in.commonRoot(roots), filter.tree()))
	}
}

// findFilter gathers the tests seen so far. It may select more than find does, never less.
type findFilter struct {
	roots, names, excluded []string
	// named is set while the current alternative has a name test, open once one had none.
	named, open, negated, onlyEmpty, alternatives bool
}

// add takes one test, and returns how many arguments it has.
func (f *findFilter) add(words []string) int {
	negated := f.negated
	f.negated = false
	switch words[0] {
	case "!", "-not":
		f.negated = !negated
	case "(":
		f.open = f.open || negated
	case "-o", "-or", ",":
		f.open, f.named, f.alternatives, f.onlyEmpty = f.open || !f.named, false, true, false
	case "-empty":
		f.onlyEmpty = !negated && !f.alternatives && !f.open
	case "-name", "-iname", "-path":
		switch {
		case len(words) < 2:
		case len(words) > 3 && words[2] == "-prune" && words[3] == "-o":
			return 3
		case negated:
			f.excluded = append(f.excluded, strings.TrimSuffix(strings.TrimPrefix(words[1], "*/"), "/*"))
		case words[0] == "-name":
			f.names, f.named = append(f.names, words[1]), true
		case words[0] == "-path" && slices.ContainsFunc(f.roots, func(root string) bool { return root != "." }):
			// The name may be part of where the search starts, and then everything matches.
		case words[0] == "-path":
			f.names, f.named = append(f.names, pathPattern(words[1])), true
		case words[0] == "-iname":
			f.names, f.named = append(f.names, anyCase(words[1])), true
		}
		return 1
	}
	return 0
}

func (f *findFilter) tree() *effect.Tree {
	tree := &effect.Tree{}
	if f.named && !f.open && !slices.Contains(f.names, "*") {
		tree.Include = slices.Clone(f.names)
	}
	if !f.alternatives && slices.Contains(f.excluded, "node_modules") {
		tree.Exclude = []string{"node_modules"} // others may still go with a folder that matches
	}
	return tree
}

// pathPattern restates a -path test, whose "*" also matches a slash, as a
// pattern for one of the names in it. It is "*" if none of them is plain.
func pathPattern(pattern string) string {
	for _, name := range slices.Backward(strings.Split(pattern, "/")) {
		if strings.Trim(name, ".") != "" && !strings.ContainsAny(name, "*?[") {
			return name
		}
	}
	return "*"
}

func anyCase(pattern string) string {
	if strings.Contains(pattern, "[") {
		return "*"
	}
	var out strings.Builder
	for _, r := range pattern {
		if lower, upper := strings.ToLower(string(r)), strings.ToUpper(string(r)); lower != upper {
			out.WriteString("[" + lower + upper + "]")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func findsByPattern(in *Invocation) {
	own, command := in.Operands, []string(nil)
	if in.Has("-x -X --exec --exec-batch") {
		own, command = in.BeforeDashes(), in.AfterDashes()
	}
	everything := in.Has("-u --unrestricted")
	tree := &effect.Tree{SkipHidden: !everything && !in.Has("-H --hidden"), SkipIgnored: !everything && !in.Has("-I --no-ignore --no-ignore-vcs")}
	for _, extension := range in.Values("-e --extension") {
		tree.Include = append(tree.Include, "*."+strings.TrimPrefix(extension, "."))
	}
	found := in.Listing("$(fd …)", in.commonRoot(append(in.Values("--search-path"), own[min(1, len(own)):]...)), tree)
	end := slices.Index(append(slices.Clip(command), ";"), ";")
	switch {
	case end == 0:
		in.Outputs(found)
	case end < len(command)-1:
		in.unclaimed(command[end+1])
	default:
		in.Run(in.placed(command[:end], found)...)
	}
}
