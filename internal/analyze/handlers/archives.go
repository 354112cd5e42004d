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

func tarArchive(in *Invocation) string { return cmp.Or(in.Value("-f --file"), "-") }

func tarReachesHost(in *Invocation) {
	if host, _, remote := strings.Cut(tarArchive(in), ":"); remote && !strings.Contains(host, "/") && !in.Has("--force-local") {
		in.Unknown(tarArchive(in), "has tar reach "+host+", another machine")
	}
}

func listsArchive(in *Invocation) {
	in.input([]string{tarArchive(in)}, nil)
	in.outputsFrom()
}

func untars(in *Invocation) {
	if in.Has("-O --to-stdout") {
		in.outputsFrom(in.input([]string{tarArchive(in)}, nil))
		return
	}
	for _, dir := range tarFolders(in) {
		in.unpacks(unpacking{archive: tarArchive(in), dir: dir, wanted: in.Operands, keeps: in.Has("-k --keep-old-files --skip-old-files")})
	}
}

func tars(in *Invocation) {
	if in.Has("-T --files-from") {
		in.Operands = append(in.Operands, ".")
	}
	var contents []string
	for _, dir := range tarFolders(in) {
		contents = append(contents, packs(in.In(dir), in.Operands, in.Values("--exclude"), in.Has("--remove-files")))
	}
	in.delivers(tarArchive(in), in.Derived("$(tar …)", contents...))
}

// tarFolders returns each folder that a name may lie in: a -C holds for what follows it, and starts from the one before.
func tarFolders(in *Invocation) []string {
	const most = 16
	dirs := orHere(in.Values("-C --directory"))
	if len(dirs) > most {
		unknown(in)
		return nil
	}
	for i := 1; i < len(dirs); i++ {
		dirs[i] = in.In(dirs[i-1]).Abs(dirs[i])
	}
	return dirs
}

// unpacking is an archive whose members, or those that are wanted, land in a folder.
type unpacking struct {
	archive, dir string
	wanted       []string
	// keeps is set if no file is replaced.
	zip, keeps bool
}

// unpacks records files that are nobody's reviewed code.
func (in *Invocation) unpacks(u unpacking) {
	contents := in.input([]string{u.archive}, nil)
	origin := cmp.Or(in.Taint(contents).Origin, in.Origin(in.Resolve(u.archive)), "the archive "+u.archive)
	root := in.Resolve(u.dir)
	holdsFiles := in.Place == "" && in.Space.Stat(root) == workspace.Dir && !in.Space.InTemp(root)
	if holdsFiles && !u.keeps && !in.Recalled {
		in.replacesMembers(u)
	}
	in.Fills(u.dir, origin)
	in.Outputs("")
}

// replacesMembers records a write to each file that is replaced. An archive that cannot be listed may hold any that is wanted.
func (in *Invocation) replacesMembers(u unpacking) {
	members, err := in.Space.Members(in.Resolve(u.archive), u.zip)
	flattens := u.zip && in.Has("-j")
	isPattern := u.zip && strings.ContainsAny(u.archive, "*?[") // unzip expands it itself
	if err != nil || u.archive == "-" || in.Redrafted(u.archive) || isPattern {
		if flattens || in.Has("--strip-components") || containsAny(strings.Join(u.wanted, " "), "* ? [") {
			u.wanted = nil
		}
		for _, member := range orHere(u.wanted) {
			in.MayOverwrite(u.dir + "/" + member)
		}
		return
	}
	strip, _ := strconv.Atoi(in.Value("--strip-components"))
	for _, member := range members {
		parts := strings.Split(member, "/")
		if flattens {
			strip = len(parts) - 1
		}
		path := u.dir + "/" + strings.Join(parts[min(max(strip, 0), len(parts)):], "/")
		if resolved := in.Resolve(path); in.isFile(path) || in.Space.Guard(resolved) >= workspace.AgentSetup {
			in.Write(path, in.Derived(""))
		}
	}
}

func unpacksInto(in *Invocation) { in.unpacks(unpacking{archive: in.Operand(0), dir: in.Operand(1)}) }
func unpacksHere(in *Invocation) {
	in.unpacks(unpacking{archive: in.Operand(0), dir: ".", wanted: in.OperandsFrom(1)})
}

// keepsObjects is ar, which refuses to change a file that is not an archive.
func keepsObjects(in *Invocation) {
	if len(in.Operands) > 0 {
		in.Modify(in.Operand(0), "", in.Derived("", in.input(in.Operands[1:], nil)))
	}
}

// packs reads what goes into an archive, and returns a hole for it.
func packs(c *shell.Cmd, paths, excluded []string, removes bool) string {
	tree := &effect.Tree{Exclude: excluded}
	var contents []string
	for _, path := range paths {
		contents = append(contents, c.ReadTree(path, tree), c.SecretBelow(path, tree))
		if removes {
			c.DeleteTree(path, tree)
		}
	}
	return c.Derived("$("+c.Name+" …)", contents...)
}

func zips(in *Invocation) {
	paths := in.OperandsFrom(1)
	if in.Has("-@") {
		paths = append(slices.Clip(paths), strings.Fields(in.Stdin)...)
	}
	in.delivers(cmp.Or(in.Value("-O --out"), in.Operand(0)), packs(in.Cmd, paths, in.Values("-x --exclude"), in.Has("-m --move")))
}

func unzips(in *Invocation) {
	archive := in.Operand(0)
	if !in.isFile(archive) && in.isFile(archive+".zip") {
		archive += ".zip"
	}
	if archive != "" {
		in.unpacks(unpacking{archive: archive, dir: cmp.Or(in.Value("-d"), "."), wanted: in.OperandsFrom(1), zip: true, keeps: !in.Has("-o")})
	}
}

func compresses(in *Invocation) {
	suffix := strings.NewReplacer("gzip", "gz", "pigz", "gz", "bzip2", "bz2", "zstd", "zst").Replace("." + in.Program)
	in.renames(func(path string) string { return path + cmp.Or(in.Value("-S --suffix"), suffix) })
}

func decompresses(in *Invocation) {
	in.renames(func(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) })
}

// renames is for a filter that puts its result in the place of each file, under another name.
func (in *Invocation) renames(name func(string) string) {
	if len(in.Operands) == 0 {
		converts(in)
	}
	for _, path := range in.Operands {
		in.Move(path, cmp.Or(in.Value("-o"), name(path)))
	}
}
