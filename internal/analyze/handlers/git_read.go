package handlers

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// gitOpensRepository records a look at the repository, which opens no file that a rule could guard.
func gitOpensRepository(in *Invocation) {
	if in.Place == "" {
		in.Add(effect.Effect{Kind: effect.Read, Action: effect.ActRead, Risk: effect.Routine, Target: in.Resolve("."), Summary: "looks at the repository with " + in.Title()})
	}
}

func gitLooks(in *Invocation) {
	gitOpensRepository(in)
	gitReports(in)
}

// gitReports is for a subcommand that only prints. Any that takes the options of log or diff can print to a file.
func gitReports(in *Invocation) {
	if file := in.Value("--output"); file != "" {
		in.Write(file, in.Derived(""))
	}
}

func gitShows(in *Invocation) {
	for _, helper := range in.Values("-x --extcmd --exec") {
		in.Helper(helper)
	}
	if in.Has("--name-only") {
		gitLooks(in)
		in.Outputs(in.Listing("$("+in.Title()+" --name-only)", ".", &effect.Tree{SkipIgnored: true}))
		return
	}
	gitOpensRepository(in)
	text := in.Derived("$("+in.Title()+" …)", gitShownFiles(in)...)
	if in.Path[0] == "format-patch" && !in.Has("--stdout") && in.Value("--output") == "" {
		in.Touch(cmp.Or(in.Value("-o --output-directory"), ".") + "/*.patch")
		in.Outputs(text)
		return
	}
	in.delivers(in.Value("--output -o"), text)
}

// gitShownFiles reads the files whose lines a command prints, as far as it names them.
func gitShownFiles(in *Invocation) (read []string) {
	showsLines := in.Has("-p -u --patch") || in.Path[0] != "log" && !in.Has("--stat --shortstat --name-status --quiet --numstat")
	for _, operand := range in.Operands {
		switch _, path, inRevision := strings.Cut(operand, ":"); {
		case inRevision && path != "" && operand[0] != ':' || inRevision && in.isFile(path):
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
	for _, lines := range in.Values("-L") { // "range:file"
		if file := lines[strings.LastIndexByte(lines, ':')+1:]; in.Path[0] == "log" {
			read = append(read, in.Read(file))
		}
	}
	if in.Path[0] == "archive" && len(in.Operands) == 1 {
		read = append(read, in.ReadTree(".", &effect.Tree{SkipIgnored: true}))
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
	repo := in.repo()
	switch {
	case in.Path[0] == "symbolic-ref" && len(in.Operands) > 1:
		in.Git().Branch = strings.TrimPrefix(in.Operand(1), "refs/heads/")
		gitDoes(in, effect.ActBranch, in.Git().Branch)
	case in.Has("--show-toplevel") && repo != nil:
		in.Outputs(repo.Root + "\n")
	case in.Has("--git-dir --git-common-dir --absolute-git-dir") && repo != nil:
		in.Outputs(repo.Root + "/.git\n")
	case (in.Has("--abbrev-ref") || in.Path[0] == "symbolic-ref" && in.Has("--short")) && in.Operand(0) == "HEAD" && in.currentBranch() != "":
		in.Outputs(in.currentBranch() + "\n")
	case in.Path[0] == "merge-base" || in.Path[0] == "rev-parse" && len(in.Operands) == 1 && (len(in.Given) == 0 || in.Has("--short --verify")):
		in.outputsNumber()
	}
}

func gitListsFiles(in *Invocation) {
	tree := &effect.Tree{SkipIgnored: !in.Has("-i --ignored") && (!in.Has("-o --others") || in.Has("--exclude-standard"))}
	in.Outputs(in.Listing("$(git ls-files)", ".", tree))
}

func gitSearches(in *Invocation) {
	if in.Has("-O --open-files-in-pager") {
		unknown(in)
	}
	tree, paths := &effect.Tree{SkipIgnored: !in.Has("--no-index --no-exclude-standard")}, in.Operands
	patterns := in.Values("-e")
	if !in.Has("-e -f") {
		patterns, paths = []string{in.Operand(0)}, in.OperandsFrom(1)
	}
	var roots []string
	for _, path := range paths {
		if excluded, ok := strings.CutPrefix(strings.Replace(path, ":^", ":!", 1), ":!"); ok {
			tree.Exclude = append(tree.Exclude, excluded)
		} else if entry := in.Exists(path); entry == workspace.File || entry == workspace.Dir {
			roots = append(roots, path)
		} else { // a revision or a pattern
			roots = append(roots, ".")
		}
	}
	if len(roots) == 0 {
		roots = []string{"."}
	}
	if contents := in.input(roots, tree); in.Has("-l --files-with-matches --name-only") {
		in.Outputs(in.Listing("$(git grep -l …)", in.commonRoot(roots), tree))
	} else {
		in.outputsFrom(contents, in.secretsMatching(patterns, roots, tree, in.Has("-A -B -C")))
	}
}
