package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	// tarHelpers name commands that tar runs.
	tarHelpers = "-I --use-compress-program --to-command --checkpoint-action --rsh-command --rmt-command -F --info-script --new-volume-script"
	tarRecords = "-g --listed-incremental --index-file --volno-file"
	tarValued  = tarHelpers + " " + tarRecords + " -f --file -C --directory -T --files-from -X --exclude --exclude-from --strip-components -b -H -K -N -V"
)

// tarArguments restates the old style, in which "tar xfC a b" is "tar -x -f a -C b".
func tarArguments(args []string) []string {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		return args
	}
	var options []string
	rest := args[1:]
	for _, letter := range args[0] {
		name := "-" + string(letter)
		if options = append(options, name); listed(tarValued, name) && len(rest) > 0 {
			options, rest = append(options, rest[0]), rest[1:]
		}
	}
	return append(options, rest...)
}

func archives(in *Invocation) {
	in.Options = parseOptions(tarArguments(in.Args), &Program{Valued: tarValued, Switches: "--list --checkpoint", Abbreviates: true})
	for _, helper := range in.Values(tarHelpers) {
		in.Helper(strings.TrimPrefix(helper, "exec="))
	}
	for _, file := range in.Values(tarRecords) {
		in.Write(file, in.Derived(""))
	}
	archive, dirs := cmp.Or(in.Value("-f --file"), "-"), tarFolders(in)
	if host, _, remote := strings.Cut(archive, ":"); remote && !strings.Contains(host, "/") && !in.Has("--force-local") {
		in.Unknown(archive, "has tar reach "+host+", another machine")
	}
	switch {
	case len(dirs) > mostTarFolders:
		unknown(in)
	case in.Has("-x --extract --get"):
		if contents := in.input([]string{archive}, nil); in.Has("-O --to-stdout") {
			in.outputsFrom(contents)
		} else {
			for _, dir := range dirs {
				in.unpacks(archive, contents, dir)
			}
		}
		if in.Has("-P --absolute-names --recursive-unlink") {
			unknown(in)
		}
	case in.Has("-c --create -r --append -u --update -A --catenate --concatenate --delete"):
		if in.Has("-T --files-from") {
			in.Operands = append(in.Operands, ".")
		}
		var contents []string
		for _, dir := range dirs {
			contents = append(contents, packs(in.In(dir), in.Operands, in.Values("--exclude"), in.Has("--remove-files")))
		}
		in.delivers(archive, in.Derived("$(tar …)", contents...))
	default:
		in.input([]string{archive}, nil)
		in.Outputs(in.Derived("$(tar …)"))
	}
}

const mostTarFolders = 16

// tarFolders returns each folder that a name may lie in: a -C holds for what follows it, and starts from the one before.
func tarFolders(in *Invocation) []string {
	dirs := in.Values("-C --directory")
	if len(dirs) == 0 {
		return []string{"."}
	}
	for i := 1; i < len(dirs); i++ {
		dirs[i] = in.In(dirs[i-1]).Abs(dirs[i])
	}
	return dirs
}

// unpacks records that an archive's files, which are nobody's reviewed code, land in dir.
func (in *Invocation) unpacks(archive, contents, dir string) {
	origin := cmp.Or(in.Taint(contents).Origin, in.Origin(in.Resolve(archive)), "the archive "+archive)
	in.replacesMembers(archive, dir)
	in.Fills(dir, origin)
	in.Outputs("")
}

// replacesMembers records a write to each file in dir that unpacking an archive replaces.
func (in *Invocation) replacesMembers(archive, dir string) {
	zip := in.Program == "unzip"
	keeps := zip && !in.Has("-o") || in.Has("-k --keep-old-files --skip-old-files")
	if root := in.Resolve(dir); keeps || in.Recalled || in.Place != "" || in.Space.Stat(root) != workspace.Dir || in.Space.InTemp(root) {
		return
	}
	if zip && !in.isFile(archive) && in.isFile(archive+".zip") {
		archive += ".zip"
	}
	members, err := in.Space.Members(in.Resolve(archive), zip)
	if err != nil || archive == "-" || in.Redrafted(archive) || zip && strings.ContainsAny(archive, "*?[") { // unzip expands patterns itself
		in.mayReplaceMembers(dir)
		return
	}
	strip, _ := strconv.Atoi(in.Value("--strip-components"))
	for _, member := range members {
		parts := strings.Split(member, "/")
		if zip && in.Has("-j") {
			strip = len(parts) - 1
		}
		path := dir + "/" + strings.Join(parts[min(max(strip, 0), len(parts)):], "/")
		if resolved := in.Resolve(path); in.isFile(path) || in.Space.Guard(resolved) >= workspace.AgentSetup {
			in.Write(path, in.Derived(""))
		}
	}
}

// mayReplaceMembers is replacesMembers for an archive that cannot be listed: it may hold any file, or any that is asked for.
func (in *Invocation) mayReplaceMembers(dir string) {
	wanted := in.Operands
	if in.Program == "unzip" {
		wanted = in.OperandsFrom(1)
	}
	if len(wanted) == 0 || in.Has("--strip-components --transform --xform -j") || containsAny(strings.Join(wanted, " "), "* ? [") {
		wanted = []string{"."}
	}
	for _, member := range wanted {
		in.MayOverwrite(dir + "/" + member)
	}
}

// keepsObjects is ar, which refuses to change a file that is not an archive.
func keepsObjects(in *Invocation) {
	args := slices.DeleteFunc(slices.Clone(in.Args), func(arg string) bool { return strings.HasPrefix(arg, "--") })
	if len(args) < 2 {
		return
	}
	switch key, archive := args[0], args[1]; {
	case in.Has("--plugin --output") || strings.ContainsAny(key, "abiNM"): // these move the archive's place among the arguments
		unknown(in)
	case strings.Contains(key, "x"):
		in.Operands = args[2:]
		in.unpacks(archive, in.Read(archive), ".")
	case strings.ContainsAny(key, "tp"):
		in.outputsFrom(in.Read(archive))
	default:
		in.Modify(archive, "", in.Derived("", in.input(args[2:], nil)))
	}
}

// packs reads what goes into an archive, and returns a hole for it.
func packs(c *shell.Cmd, paths, excluded []string, removes bool) string {
	tree := &effect.Tree{Exclude: excluded}
	var contents []string
	for _, path := range paths {
		contents = append(contents, c.ReadTree(path, tree))
		if root := c.Resolve(path); root != "" && c.Place == "" {
			for _, file := range c.Space.EnvFiles(root, envDepth) {
				if workspace.Selects(tree, root, file) {
					contents = append(contents, c.Read(file))
				}
			}
		}
		if removes {
			c.DeleteTree(path, tree)
		}
	}
	return c.Derived("$("+c.Name+" …)", contents...)
}

func zips(in *Invocation) {
	if slices.ContainsFunc(in.Args, func(arg string) bool { return strings.HasPrefix(arg, "-TT") || strings.HasPrefix(arg, "--unzip") }) {
		unknown(in) // a command that tests the archive
	}
	paths := in.OperandsFrom(1)
	if in.Has("-@") {
		paths = append(slices.Clip(paths), strings.Fields(in.Stdin)...)
	}
	if archive := cmp.Or(in.Value("-O --out"), in.Operand(0)); archive != "" {
		in.delivers(archive, packs(in.Cmd, paths, in.Values("-x"), in.Has("-m --move")))
	}
}

func unzips(in *Invocation) {
	switch archive := in.Operand(0); {
	case archive == "":
	case in.Has("-l -t -v -Z -p -c"):
		in.outputsFrom(in.Read(archive))
	default:
		in.unpacks(archive, in.Read(archive), cmp.Or(in.Value("-d"), "."))
	}
}

func compresses(in *Invocation) {
	if len(in.Operands) == 0 || in.Has("-c --stdout --to-stdout -t --test -l --list") {
		in.delivers(in.Value("-o"), in.Derived("$("+in.Program+" …)", in.input(in.Operands, nil)))
		return
	}
	suffix := ".gz"
	switch in.Program {
	case "bzip2":
		suffix = ".bz2"
	case "xz":
		suffix = ".xz"
	case "zstd":
		suffix = ".zst"
	}
	for _, path := range in.Operands {
		target := path + cmp.Or(in.Value("-S --suffix"), suffix)
		if in.Has("-d --decompress --uncompress") || strings.Contains(in.Program, "un") {
			target = strings.TrimSuffix(path, filepath.Ext(path))
		}
		in.Move(path, cmp.Or(in.Value("-o"), target))
	}
}
