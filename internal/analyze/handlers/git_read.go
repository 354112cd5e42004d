package handlers

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// gitLooks records a look at the repository, which opens no file that a rule could guard.
func gitLooks(in *Invocation) {
	if in.Place == "" {
		in.Add(effect.Effect{Kind: effect.Read, Action: effect.ActRead, Risk: effect.Routine, Target: in.Resolve("."), Summary: "looks at the repository with " + in.Title()})
	}
}

func gitShows(in *Invocation) {
	gitPrints(in, in.Has("-p -u --patch") || !in.Has("--stat --shortstat --name-status --quiet --numstat"))
}

func gitShowsLog(in *Invocation) {
	for _, lines := range in.Values("-L") { // "range:file"
		in.outputsFrom(in.Read(lines[strings.LastIndexByte(lines, ':')+1:]))
	}
	if in.Has("-p -u --patch") && len(in.Operands) == 0 && !in.Has("-n --max-count -# --since --after -L") && in.repo() != nil { // rules see all that was ever committed
		in.Add(effect.Effect{Kind: effect.Read, Action: effect.ActRead, Risk: effect.Routine, Target: in.repo().Root, Tree: &effect.Tree{SkipIgnored: true}})
	}
	gitPrints(in, in.Has("-p -u --patch"))
}

func gitPrints(in *Invocation, showsLines bool) {
	if gitLooks(in); in.Has("--name-only") {
		in.Outputs(in.Listing("$("+in.Title()+" --name-only)", ".", &effect.Tree{SkipIgnored: true}))
		return
	}
	in.Outputs(in.Derived("$("+in.Title()+" …)", gitShownFiles(in, showsLines)...))
}

func gitArchives(in *Invocation) {
	read := gitShownFiles(in, true)
	if gitLooks(in); len(in.Operands) == 1 {
		read = append(read, in.ReadTree(".", &effect.Tree{SkipIgnored: true}))
	}
	in.delivers(in.Value("-o --output"), in.Derived("$(git archive …)", read...))
}

// gitShownFiles reads the files whose lines a command prints, as far as it names them.
func gitShownFiles(in *Invocation, showsLines bool) (read []string) {
	for _, operand := range in.Operands {
		switch _, path, inRevision := strings.Cut(operand, ":"); {
		case inRevision && path != "" && (operand[0] != ':' || in.isFile(path)):
			read = append(read, gitReadsCommitted(in, path))
		case !showsLines:
		case in.Has("--no-index"):
			read = append(read, in.ReadTree(operand, &effect.Tree{}))
		case strings.Contains(operand, "/*") && operand[0] != ':':
			read = append(read, in.ReadTree(operand[:strings.Index(operand, "/*")], &effect.Tree{Include: []string{filepath.Base(operand)}, SkipIgnored: true}))
		case in.isFile(operand), in.Exists(operand) == workspace.Dir && strings.Trim(operand, "./") != "":
			read = append(read, in.ReadTree(operand, &effect.Tree{SkipIgnored: true}))
		}
	}
	return read
}

// gitReadsCommitted reads the path in "revision:path". A file of variables that is gone from the disk may still hold secrets there.
func gitReadsCommitted(in *Invocation, path string) string {
	if repo := in.repo(); repo != nil && !strings.HasPrefix(path, "./") && !strings.HasPrefix(path, "../") {
		path = repo.Root + "/" + path
	}
	contents := in.Read(path)
	if workspace.EnvFile(path) && workspace.SecretName(path) && !in.isFile(path) {
		return in.Secret(in.Space.Show(path))
	}
	return contents
}

// gitNames prints the few answers that later commands build paths and refs from.
func gitNames(in *Invocation) {
	switch repo := in.repo(); {
	case in.Has("--show-toplevel") && repo != nil:
		in.Outputs(repo.Root + "\n")
	case in.Has("--git-dir --git-common-dir --absolute-git-dir") && repo != nil:
		in.Outputs(repo.Root + "/.git\n")
	case in.Has("--abbrev-ref") && in.Operand(0) == "HEAD" && in.currentBranch() != "":
		in.Outputs(in.currentBranch() + "\n")
	case len(in.Operands) == 1 && (len(in.Given) == 0 || in.Has("--short --verify")):
		outputsNumber(in)
	}
}

func gitNamesHead(in *Invocation) {
	if len(in.Operands) > 1 {
		in.Git().Branch = strings.TrimPrefix(in.Operand(1), "refs/heads/")
		gitDoes(in, effect.ActBranch, in.Git().Branch)
	} else if in.Has("--short") && in.Operand(0) == "HEAD" && in.currentBranch() != "" {
		in.Outputs(in.currentBranch() + "\n")
	}
}

func gitListsFiles(in *Invocation) {
	tree := &effect.Tree{SkipIgnored: !in.Has("-i --ignored") && (!in.Has("-o --others") || in.Has("--exclude-standard"))}
	in.Outputs(in.Listing("$(git ls-files)", ".", tree))
}

// gitSearches restates the revisions and pathspecs of git grep as paths.
func gitSearches(in *Invocation) {
	tree := &effect.Tree{SkipIgnored: !in.Has("--no-index --no-exclude-standard")}
	var words []string
	for i, word := range in.Operands {
		isPattern := i == 0 && len(in.Values("-e -f")) == 0
		if entry := in.Exists(word); isPattern || entry == workspace.File || entry == workspace.Dir {
			words = append(words, word)
		} else if excluded, ok := strings.CutPrefix(strings.Replace(word, ":^", ":!", 1), ":!"); ok {
			tree.Exclude = append(tree.Exclude, excluded)
		} else {
			words = append(words, ".")
		}
	}
	in.Operands = words
	in.searches(tree, true)
}
