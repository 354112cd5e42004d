package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/workspace"
)

func greps(in *Invocation) {
	if in.Has("-r -R --recursive --dereference-recursive -d --directories") {
		searchesAll(in)
	} else {
		in.searches(nil, false)
	}
}

// searchesAll is a search of folders that skips no hidden or ignored file.
func searchesAll(in *Invocation) {
	in.searches(&effect.Tree{Include: in.Values("--include"), Exclude: in.Values("--exclude --exclude-dir")}, true)
}

func ripgreps(in *Invocation) {
	unrestricted := len(slices.DeleteFunc(slices.Clone(in.Given), func(g command.Option) bool { return !listed("-u --unrestricted", g.Name) }))
	tree := &effect.Tree{
		SkipHidden:  !in.Has("--hidden -.") && unrestricted < 2,
		SkipIgnored: !in.Has("--no-ignore --no-ignore-vcs") && unrestricted == 0,
	}
	in.searches(withGlobs(tree, in.Values("-g --glob --iglob")), !in.Piped)
}

// searches opens the files of a tree, or with none only those named. here is set if, given no path, it searches the working folder.
func (in *Invocation) searches(tree *effect.Tree, here bool) {
	patterns, paths := in.Values("-e --regexp"), in.Operands
	for _, file := range in.Values("-f --file") {
		patterns = append(patterns, in.Read(file))
	}
	if len(patterns) == 0 && len(paths) > 0 && !in.Has("--files") {
		patterns, paths = paths[:1], paths[1:]
	}
	if here {
		paths = orHere(paths)
	}
	if in.Has("--files") {
		in.Outputs(in.Listing("$(rg --files)", in.commonRoot(paths), tree))
		return
	}
	text := in.input(paths, tree)
	in.outputsSecretIn(in.Values("-r --replace --label --output --group-separator --context-separator")...)
	if !in.Has("-q --quiet --silent -c --count -l -L --files-with-matches --files-without-match -v --invert-match") {
		in.outputsSecretIn(patterns...) // a line that matches holds it
	}
	switch {
	case in.Has("-q --quiet --silent -c --count"):
		outputsNumber(in)
	case in.Has("-l --files-with-matches --files-without-match --name-only"):
		in.Outputs(in.Listing("$("+in.Program+" -l …)", in.commonRoot(paths), tree))
	case in.Has("-v --invert-match") && len(in.Taint(text).Files) > 0:
		in.Outputs(in.filtered(text+in.secretsMatching([]string{""}, paths, tree, true), patterns, "", ""))
	case in.Has("-v --invert-match -z --null-data --passthru --passthrough"):
		in.outputsPartOf(text + in.secretsMatching([]string{""}, paths, tree, true))
	case in.Has(withContext):
		in.outputsPartOf(text + in.secretsMatching(patterns, paths, tree, true))
	case in.Has("-o --only-matching") && len(patterns) == 1 && matchesNameOnly(patterns[0]):
		in.outputsFrom(in.namesOnly(text))
	case len(paths) == 0 && in.Taint(text).Secret == "":
		in.outputsPartOf(text)
	default:
		in.outputsFrom(in.narrowSecret(text, patterns), in.secretsMatching(patterns, paths, tree, false))
	}
}

// matchesNameOnly reports whether a pattern, such as ^[A-Z_]*=, cannot match past the "=" of a NAME=value line.
func matchesNameOnly(pattern string) bool {
	name, anchored := strings.CutPrefix(strings.TrimSuffix(pattern, "="), "^")
	name = strings.NewReplacer("[^=]", "", "[^#=]", "", "[^=#]", "", "A-Z", "", "a-z", "", "0-9", "", `\w`, "", `\+`, "").Replace(name)
	return anchored && !strings.ContainsAny(name, `.=^|\-:`) && trace.Known(name)
}

// withGlobs narrows a tree by ripgrep's globs, where a leading "!" excludes.
func withGlobs(tree *effect.Tree, globs []string) *effect.Tree {
	for _, glob := range globs {
		if excluded, ok := strings.CutPrefix(glob, "!"); ok {
			tree.Exclude = append(tree.Exclude, excluded)
		} else {
			tree.Include = append(tree.Include, glob)
		}
	}
	return tree
}

// commonRoot returns the deepest folder that holds all of the paths.
func (in *Invocation) commonRoot(paths []string) string {
	if len(paths) == 1 {
		return paths[0]
	}
	root := in.Resolve(".")
	for _, path := range paths {
		resolved := in.Resolve(path)
		if resolved == "" {
			return in.Derived("…")
		}
		for !workspace.Within(resolved, root) && root != filepath.Dir(root) {
			root = filepath.Dir(root)
		}
	}
	return root
}

// narrowSecret drops the taint of a search that cannot select a secret's line.
func (in *Invocation) narrowSecret(text string, patterns []string) string {
	const fewFiles = 4 // of many, the taint lists only some
	taint := in.Taint(text)
	shows := func(file string) bool { return in.fileShowsSecret(file, patterns, false) }
	switch {
	case taint.Secret == wholeEnvironment && !slices.ContainsFunc(patterns, couldSelectSecret):
		return ""
	case taint.Secret != "" && !taint.Unfiled && len(taint.Files) <= fewFiles && !slices.ContainsFunc(taint.Files, shows):
		taint.Secret = ""
		return in.Hole(taint)
	}
	return text
}

// couldSelectSecret reports whether a search of variables with unknown names could print a secret.
func couldSelectSecret(pattern string) bool {
	const usualWords = "key api pass auth cred secret token aws azure gcp google github gh gitlab npm openai anthropic claude stripe slack database db url"
	return anyListed(usualWords, splitWords(pattern)) || slices.ContainsFunc(alternatives(pattern), func(word string) bool {
		word = strings.ToLower(word)
		return len(word) < 2 || redact.SecretName(word) || anyListed(usualWords, splitWords(word))
	})
}

// alternatives returns plain texts, of which every line that a pattern matches holds one.
func alternatives(pattern string) []string {
	optionalGroup := containsAny(pattern, `)? )* ){ )\? )\{`)
	parts := strings.Split(strings.NewReplacer(`\|`, "|", "\n", "|", `\?`, "?", `\{`, "{").Replace(pattern), "|")
	for i, part := range parts {
		if optionalGroup {
			part, _, _ = strings.Cut(part, "(")
		}
		parts[i] = longestLiteral(part)
	}
	return parts
}

// longestLiteral returns the longest plain text in a pattern, as far as its first bracket or unusual escape.
func longestLiteral(pattern string) (longest string) {
	if !trace.Known(pattern) {
		return ""
	}
	for pattern += "$"; pattern != ""; {
		end := strings.IndexAny(pattern, `.*+?[{()^$\`)
		literal, rest := pattern[:end], pattern[end:]
		if strings.IndexByte("*?{", rest[0]) >= 0 { // its last character is optional
			_, size := utf8.DecodeLastRuneInString(literal)
			literal = literal[:end-size]
		}
		if len(literal) > len(longest) {
			longest = literal
		}
		switch {
		case rest[0] == '[', rest[0] == '{', strings.HasPrefix(rest, "(?"), rest[0] == '\\' && strings.IndexByte(`bswdBSWD.()<>`, rest[1]) < 0:
			return longest
		case rest[0] == '\\':
			end++
		}
		pattern = pattern[end+1:]
	}
	return longest
}

func (in *Invocation) fileShowsSecret(path string, patterns []string, context bool) bool {
	text, err := in.Space.ReadFile(path)
	if err != nil || !strings.Contains(text, "=") || strings.Contains(text, "PRIVATE KEY") {
		return true
	}
	var words []string
	for _, pattern := range patterns {
		words = append(words, alternatives(strings.ToLower(pattern))...)
	}
	for line := range strings.Lines(text) {
		lower := strings.ToLower(line)
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) }) && (context || redact.Contains(line)) {
			return true
		}
	}
	return false
}

// envDepth is how far down a project keeps its files of variables: apps/web/.env.
const envDepth = 2

// secretsMatching returns a secret if a search of folders or of a listing would print
// one from a file of variables. With context, any line that matches may bring one.
func (in *Invocation) secretsMatching(patterns, roots []string, searched *effect.Tree, context bool) string {
	if in.Place != "" {
		return ""
	}
	for _, root := range roots {
		if searched == nil && trace.Known(root) {
			continue
		}
		dir, listed := in.Extent(root)
		tree := cmp.Or(listed, searched)
		if dir == "" || tree == nil || !mayHoldEnvFile(tree) {
			continue
		}
		depth := 0
		if slices.ContainsFunc(patterns, couldSelectSecret) {
			depth = envDepth // worth the time of listing more folders
		}
		for _, file := range in.Space.EnvFiles(dir, depth) {
			if workspace.Selects(tree, dir, file) && in.fileShowsSecret(file, patterns, context) {
				return in.Secret(in.Space.Show(file))
			}
		}
	}
	return ""
}

// mayHoldEnvFile spares the usual search, for one language's files, a look at the folders.
func mayHoldEnvFile(tree *effect.Tree) bool {
	mayName := func(pattern string) bool {
		return strings.Contains(pattern, "env") || strings.HasSuffix(pattern, "*") || strings.HasSuffix(pattern, ".local")
	}
	return !tree.SkipIgnored && (len(tree.Include) == 0 || slices.ContainsFunc(tree.Include, mayName))
}

// Search records the Grep tool's search.
func Search(scope trace.Scope, path, glob string, printsLines bool) {
	tree := &effect.Tree{SkipIgnored: true}
	for list := range strings.FieldsSeq(glob) {
		if strings.Contains(list, "{") {
			withGlobs(tree, []string{list})
		} else {
			withGlobs(tree, strings.Split(list, ","))
		}
	}
	if contents := scope.ReadTree(path, tree); printsLines {
		scope.Print(contents)
	}
}

// withContext lists the options with which a search prints the lines around a match.
const withContext = "-A -B -C -# --context --after-context --before-context -W --function-context -1 -2 -3 -4 -5 -6 -7 -8 -9"
