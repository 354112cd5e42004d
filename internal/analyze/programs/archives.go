package programs

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

func archives(in *Invocation) {
	in.Operands = in.Args
	if len(in.Args) > 0 && !strings.HasPrefix(in.Args[0], "-") { // the old style: tar czf file
		letters := in.Args[0]
		if strings.Contains(letters, "f") {
			letters = strings.ReplaceAll(letters, "f", "") + "f"
		}
		in.Operands = append([]string{"-" + letters}, in.Args[1:]...)
	}
	in.Reparse("-f --file -C --directory -T --files-from -X --exclude -I --use-compress-program --strip-components --to-command --checkpoint-action", false)
	for _, helper := range in.Values("-I --use-compress-program --to-command --checkpoint-action --rsh-command") {
		in.Helper(strings.TrimPrefix(helper, "exec="))
	}
	archive, dir := cmp.Or(in.Value("-f --file"), "-"), cmp.Or(in.Value("-C --directory"), ".")
	switch {
	case in.Has("-x --extract --get"):
		if contents := in.input([]string{archive}, nil); in.Has("-O --to-stdout") {
			in.outputsFrom(contents)
		} else {
			in.unpacks(archive, contents, dir)
		}
		if in.Has("-P --absolute-names") {
			unknown(in)
		}
	case in.Has("-c --create -r --append -u --update"):
		if in.Has("-T --files-from") {
			in.Operands = append(in.Operands, ".")
		}
		in.packs(archive, dir, in.Operands, in.Values("--exclude"), in.Has("--remove-files"))
	default:
		in.input([]string{archive}, nil)
		in.Outputs(in.Derived("$(tar …)"))
	}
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

func (in *Invocation) packs(archive, dir string, paths, excluded []string, removes bool) {
	from, tree := in.In(dir), &effect.Tree{Exclude: excluded}
	var contents string
	for _, path := range paths {
		contents += from.ReadTree(path, tree)
		if root := from.Resolve(path); root != "" && in.Place == "" {
			for _, file := range in.Space.EnvFiles(root, envDepth) {
				if workspace.Selects(tree, root, file) {
					contents += from.Read(file)
				}
			}
		}
		if removes {
			from.DeleteTree(path, tree)
		}
	}
	if archive == "-" {
		in.outputsFrom(contents)
		return
	}
	in.Write(archive, in.Derived("", contents))
}

func zips(in *Invocation) {
	switch archive := in.Operand(0); {
	case archive == "":
	case in.Program == "zip":
		in.packs(archive, ".", in.OperandsFrom(1), in.Values("-x"), in.Has("-m --move"))
	case in.Has("-l -t -v -Z -p -c"):
		in.outputsFrom(in.Read(archive))
	default:
		in.unpacks(archive, in.Read(archive), cmp.Or(in.Value("-d"), "."))
	}
}

func compresses(in *Invocation) {
	if len(in.Operands) == 0 || in.Has("-c --stdout -t -l") {
		in.outputsFrom(in.input(in.Operands, nil))
		return
	}
	for _, path := range in.Operands {
		target := path + ".gz"
		if in.Has("-d --decompress") || strings.Contains(in.Program, "un") {
			target = strings.TrimSuffix(path, filepath.Ext(path))
		}
		in.Move(path, cmp.Or(in.Value("-o"), target))
	}
}
