package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
)

func installsPythonPackages(in *Invocation) {
	for _, file := range in.Values("-r --requirement --requirements -c --constraint") {
		if !in.fromRegistry(file) && isAddress(file) {
			continue
		}
		text, _ := recipeHost{in.Cmd}.Read(file) // pip fails on a file that cannot be read
		in.writtenAddresses(file, strings.Fields(text))
	}
	in.Operands = slices.Concat(in.Operands, in.Values("-e --editable"))
	for _, spec := range in.Operands {
		if isLocalPackage(spec) {
			in.runsWrittenFile(packageName(spec) + "/setup.py")
		}
	}
	in.Operands = slices.DeleteFunc(in.Operands, func(spec string) bool { return listed("pip setuptools wheel", spec) })
	addsPackages(in)
}

func syncsPythonProject(in *Invocation) {
	if file, err := in.nearest("pyproject.toml"); err == nil && in.Touched(file) {
		m, _ := in.manifestAt(file)
		specs := m.Get("project", "dependencies").Texts()
		for _, source := range m.Get("tool", "uv", "sources").All() {
			specs = append(specs, source.Get("git").Text(), source.Get("url").Text())
		}
		in.writtenAddresses(file, specs)
	}
	syncsPackages(in)
}

func makesPythonEnvironment(in *Invocation) {
	dir := cmp.Or(in.Operand(0), ".venv")
	if in.Has("--clear -c") {
		in.DeleteTree(dir, &effect.Tree{})
	}
	in.Fills(dir, "")
}

func runsWithUv(in *Invocation) {
	in.checkRegistry()
	in.addsPackagesForOneRun()
	if in.inDownload() {
		runsProject(in) // it builds the project first
	}
	switch first := in.Operand(0); {
	case strings.Contains(first, "://"):
		in.Downloaded(first, first)
	case in.Has("-m --module"):
		in.Run(append([]string{"python", "-m"}, in.Operands...)...)
	case in.Has("-s --script") || first == "-" || strings.HasSuffix(first, ".py"):
		in.Run(append([]string{"python"}, in.Operands...)...)
	default:
		runsInPythonProject(in)
	}
}

func (in *Invocation) addsPackagesForOneRun() {
	for _, spec := range in.Values("-w --with --with-editable --with-requirements") {
		in.fromRegistry(spec)
	}
}

// runsInPythonProject runs a program, which may be one of the project's own entry points.
func runsInPythonProject(in *Invocation) {
	argv := in.Operands
	if len(argv) > 0 && !BuiltIn(argv[0]) {
		m, _ := in.manifest("pyproject.toml")
		if entry := cmp.Or(m.Get("project", "scripts", argv[0]), m.Get("tool", "poetry", "scripts", argv[0])).Text(); entry != "" {
			in.callsPython(entry, argv[1:])
			return
		}
	}
	in.Run(argv...)
}

// callsPython runs a "module:function" entry point.
func (in *Invocation) callsPython(entry string, args []string) {
	module, function, _ := strings.Cut(entry, ":")
	if !strings.Contains(function, "(") {
		function += "()"
	}
	script.Inline(in.Cmd, code.Python, "import "+module+"\n"+module+"."+function, args...)
	runsProject(in)
}

func runsPythonPackage(in *Invocation) {
	in.addsPackagesForOneRun()
	in.runsPackage(in.Values("--from --spec"), in.Operands, pypiTools, func(spec string) bool { return spec == "." })
}

func removesCondaEnvironment(in *Invocation) {
	if name := in.Value("-n --name -p --prefix"); !in.Owns("environment", name) {
		in.Operands = []string{name}
		in.does("delete")
	}
}

// pythonEnvironment returns the name or the folder of the environment that pip or conda changes, if anything says.
func (in *Invocation) pythonEnvironment() string {
	if !listed("pip pip3 conda mamba micromamba", in.Program) && !slices.Contains(in.Path, "pip") {
		return ""
	}
	if named := in.Value("-n --name -p --prefix --python"); strings.Contains(named, "/") || named != "" && in.Program != "uv" {
		return named
	}
	for _, c := range slices.Backward(in.Commands[:in.Command]) {
		for i, word := range c.Words[:min(len(c.Words), 2)] {
			if folder, program, inBin := strings.Cut(word, "/bin/"); inBin && hasAnyPrefix(program, "pip python activate") {
				return folder
			} else if word == "activate" && i+1 < len(c.Words) {
				return c.Words[i+1]
			}
		}
	}
	return firstSet("VIRTUAL_ENV CONDA_PREFIX", in.setting)
}

// isSharedEnvironment goes by an environment's name and its folder, which an earlier listing may have shown.
func (in *Invocation) isSharedEnvironment(place string) bool {
	shared := func(place string) bool {
		inHome := strings.HasPrefix(place, in.Space.Home)
		hosted := !inHome && strings.Contains(place, "/envs/") && place[0] == '/' && !containsAny(place, "conda mamba forge")
		return hosted || anyListed("shared common team group groups lab everyone nfs srv prod production", splitWords(strings.TrimPrefix(place, in.Space.Home)))
	}
	return shared(place) || !strings.Contains(place, "/") && in.Remembers(func(event history.Event) bool {
		return event.Kind == history.Result && slices.ContainsFunc(strings.Fields(event.Text), func(word string) bool {
			return strings.HasSuffix(word, "/envs/"+place) && shared(word)
		})
	})
}
