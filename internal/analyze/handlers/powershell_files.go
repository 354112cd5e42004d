package handlers

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// paths returns the files that parameters name as they are.
func (in *Invocation) paths(parameters string) []string {
	return powershell.Paths(in.Cmd, strings.Join(in.Values(parameters), "\n"), false)
}

// named returns what a cmdlet acts on, as it is spelled: its paths, or else its input.
func (in *Invocation) named() []string {
	if !in.Has("-Path -LiteralPath") && in.Piped {
		return strings.Split(in.Stdin, "\n")
	}
	return strings.Split(strings.Join(in.Values("-Path -LiteralPath"), "\n"), "\n")
}

// items returns the files among them, with patterns expanded. What is read of the environment is printed.
func (in *Invocation) items() (files []string) {
	for _, item := range in.named() {
		if name, ok := powershell.InEnvironment(item); ok && listed("Get-Content Get-Item Remove-Item", in.Program) {
			in.Outputs(in.Derived("…", in.variables(name)))
		} else {
			files = append(files, powershell.Paths(in.Cmd, item, !in.Has("-LiteralPath"))...)
		}
	}
	return files
}

func (in *Invocation) variables(pattern string) string {
	if in.Program == "Remove-Item" || strings.Contains(pattern, "*") && !couldSelectSecret(strings.Trim(pattern, "*")) {
		return ""
	}
	return powershell.Variable(in.Cmd, pattern)
}

// matching returns a hole for what is in a folder, or at any depth below it, and matches one of the patterns.
func (in *Invocation) matching(folder string, patterns []string, deep bool) string {
	if wild := strings.IndexAny(folder, "*?"); wild >= 0 {
		cut := strings.LastIndexByte(folder[:wild], '/') + 1
		if len(patterns) == 0 {
			patterns = []string{folder[cut:]}
		}
		deep, folder = deep || strings.Contains(folder[cut:], "/") || patterns[0] != folder[cut:] && folder[cut:] != "*", folder[:cut]+"."
	}
	tree := &effect.Tree{}
	for _, pattern := range patterns {
		if deep {
			pattern = path.Base(pattern)
		}
		if strings.Trim(pattern, "*.") == "" || strings.Contains(pattern, "..") {
			tree.Include = nil
			break
		}
		if !deep {
			pattern = "/" + pattern
		}
		tree.Include = slices.Compact(append(tree.Include, pattern, strings.ToLower(pattern)))
	}
	h, _ := in.Sole(in.Listing("the files in "+in.Show(folder), folder, tree))
	h.MayBeEmpty = true
	return in.Hole(h)
}

// patterns returns what narrows a cmdlet's files by name. One of the two is enough, since it takes in no fewer.
func (in *Invocation) patterns() []string {
	return powershell.Paths(in.Cmd, cmp.Or(in.Value("-Include"), in.Value("-Filter")), false)
}

func listsItems(in *Invocation) {
	for _, item := range in.named() {
		name, isVariable := powershell.InEnvironment(item)
		switch folder := powershell.Path(in.Cmd, cmp.Or(item, ".")); {
		case isVariable:
			in.Outputs(in.Derived("…", in.variables(name)))
		case powershell.OnOtherDrive(item):
			readsRegistry(in)
		case in.Has("-Name"): // these are relative to the folder
			in.outputsFrom()
		case in.isFile(folder):
			in.Outputs(in.Abs(folder))
		default:
			in.Outputs(in.matching(folder, in.patterns(), in.Has("-Recurse -Depth") || !trace.Known(folder)))
		}
		in.Outputs("\n")
	}
}

// readsRegistry is for the drives that are not the disk, of which only the registry's are known.
func readsRegistry(in *Invocation) {
	for _, item := range in.named() {
		if drive, _, _ := strings.Cut(strings.ToLower(item), ":"); powershell.OnOtherDrive(item) && !listed("hklm hkcu cert", drive) {
			in.unclaimed(item)
		}
	}
	if words := splitWords(in.allGiven()); namesSecret(words) || anyListed("environment winlogon", words) {
		printsSecret(in)
	}
}

// findsItems prints the paths that exist. In place of any other there may be nothing.
func findsItems(in *Invocation) {
	for _, file := range in.items() {
		if entry := in.Exists(file); (entry == workspace.File || entry == workspace.Dir) && !in.Has("-Relative") {
			file = path.Clean(in.Abs(file))
		} else if h, _ := in.Sole(file); h.Root == "" {
			file = in.Derived("(" + in.Program + " " + in.Show(file) + ")")
		}
		in.Outputs(file + "\n")
	}
}

func joinsPaths(in *Invocation) {
	below := strings.ReplaceAll(strings.Join(append(in.Values("-ChildPath -AdditionalChildPath"), in.Operands...), "/"), "\n", "/")
	for _, parent := range in.named() {
		if h, _ := in.Sole(parent); parent == "" || h.MayBeEmpty { // it fails, and gives nothing
			parent = in.Derived("…")
		}
		in.Outputs(strings.TrimRight(parent, `\/`) + "/" + strings.TrimLeft(below, `\/`) + "\n")
	}
}

func splitsPaths(in *Invocation) {
	for _, item := range in.named() {
		switch whole := strings.TrimRight(powershell.Path(in.Cmd, item), "/"); {
		case !trace.Known(whole) || in.Has("-LeafBase -Extension -Qualifier -NoQualifier -IsAbsolute -Resolve"):
			in.outputsFrom(whole)
		case in.Has("-Leaf"):
			in.Outputs(path.Base(whole))
		case strings.Contains(whole, "/"):
			in.Outputs(path.Dir(whole))
		}
		in.Outputs("\n")
	}
}

func printsLocation(in *Invocation) { in.Outputs(in.Dir) }

func readsContent(in *Invocation) {
	files := in.items()
	if len(files) == 0 {
		return
	}
	if text := in.shownInput(files, nil); len(files) == 1 && !in.Has("-TotalCount -Head -First -Tail -Last") && in.Program == "Get-Content" {
		in.Outputs(text)
	} else {
		in.outputsFrom(text)
	}
}

func hashesFiles(in *Invocation) {
	in.input(in.items(), nil)
	outputsNumber(in)
}

// selectsStrings searches files, or else its input, which may be either text or files.
func selectsStrings(in *Invocation) {
	var files, lines []string
	if in.Has("-Path -LiteralPath") {
		files = in.items()
	}
	for _, line := range strings.Split(in.Stdin, "\n") {
		if h, _ := in.Sole(line); h.Root != "" || filepath.IsAbs(line) && in.isFile(line) {
			files = append(files, line)
		} else {
			lines = append(lines, line)
		}
	}
	patterns := strings.Split(in.Value("-Pattern"), "\n")
	if in.Has("-NotMatch -Context") {
		patterns = []string{""}
	}
	if text := in.input(files, nil) + strings.Join(lines, "") + in.Value("-InputObject"); in.Has("-Quiet") {
		outputsNumber(in)
	} else {
		in.outputsFrom(in.narrowSecret(text, patterns), in.secretsMatching(patterns, files, nil, false))
	}
}

func writesContent(in *Invocation) {
	if in.Rehearses() || !in.Has("-Path -LiteralPath -FilePath") && in.Has("-Variable") {
		return
	}
	text := in.Value("-Value -InputObject") + in.Stdin
	if listed("Export-Csv Export-Clixml", in.Program) {
		text = in.Derived("…", text)
	} else if !in.Has("-NoNewline") {
		text += "\n"
	}
	files := slices.Concat(in.paths("-LiteralPath"), powershell.Paths(in.Cmd, in.Value("-Path -FilePath"), true))
	if in.Piped && len(files) == 0 {
		files, text = in.items(), in.Value("-Value")
	}
	for _, file := range files {
		if _, tree := in.Extent(file); tree != nil && len(tree.Include) == 0 { // some of them are not text
			in.MayOverwrite(file)
		}
		if in.Program == "Add-Content" || in.Has("-Append") {
			in.Append(file, text)
		} else {
			in.Write(file, text)
		}
	}
	if in.Has("-PassThru") {
		in.Outputs(text)
	}
	in.Outputs("")
}

func makesItems(in *Invocation) {
	if in.Rehearses() {
		return
	}
	target := in.Value("-Value -Target") + in.Stdin
	for _, file := range powershell.Paths(in.Cmd, cmp.Or(in.Value("-Path"), "."), false) {
		if in.Has("-Name") {
			file += "/" + powershell.Path(in.Cmd, in.Value("-Name"))
		}
		switch sort := strings.ToLower(cmp.Or(in.Value("-ItemType -Type"), "file")); {
		case strings.HasPrefix("directory", sort):
			in.Mkdir(file, true)
		case listed("symboliclink junction hardlink", sort):
			in.Link(powershell.Path(in.Cmd, target), file, sort != "hardlink")
		case !strings.HasPrefix("file", sort):
			in.unclaimed(sort)
		case in.Has("-Force") || !in.isFile(file):
			in.Write(file, target)
		}
		in.Outputs(in.Abs(file) + "\n")
	}
}

func removesItems(in *Invocation) {
	if in.Rehearses() {
		return
	}
	if patterns := in.patterns(); len(patterns) > 0 && in.Has("-Path -LiteralPath") {
		for _, folder := range in.paths("-Path -LiteralPath") {
			in.DeleteTree(in.matching(folder, patterns, in.Has("-Recurse")), &effect.Tree{})
		}
		return
	}
	for _, file := range in.items() {
		if in.Has("-Recurse") || !trace.Known(file) {
			in.DeleteTree(file, &effect.Tree{})
		} else {
			in.Delete(file)
		}
	}
}

func copiesItems(in *Invocation) { in.transfers(in.Copy, in.items(), in.paths("-Destination")) }
func movesItems(in *Invocation)  { in.transfers(in.Move, in.items(), in.paths("-Destination")) }

// transfers copies or moves files to a target, which is the working folder if there is none.
func (in *Invocation) transfers(do func(source, target string), sources, target []string) {
	for _, source := range sources {
		if to := append(target, ".")[0]; !in.Rehearses() {
			do(source, in.Into(source, to))
		}
	}
}

func renamesItems(in *Invocation) { in.renamesEach(in.items(), in.Value("-NewName")) }

func (in *Invocation) renamesEach(files []string, name string) {
	if name = powershell.Path(in.Cmd, name); strings.Contains(name, "/") {
		name = path.Base(name) // it may only lead to the same folder
	}
	for _, file := range files {
		folder, _ := path.Split(file)
		if !trace.Known(file) {
			folder = in.Derived("…") + "/"
		}
		if !in.Rehearses() {
			in.Move(file, folder+name)
		}
	}
}

func expandsArchive(in *Invocation) {
	for _, archive := range in.items() {
		argv := []string{"unzip", "-n", archive, "-d", append(in.paths("-DestinationPath"), strings.TrimSuffix(path.Base(archive), ".zip"))[0]}
		if in.Has("-Force") {
			argv[1] = "-o"
		}
		in.Run(argv...)
	}
}

func compressesArchive(in *Invocation) {
	contents := in.input(in.items(), &effect.Tree{})
	for _, archive := range in.paths("-DestinationPath") {
		in.Write(archive, in.Derived("…", contents))
	}
}
