package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/powershell"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/workspace"
)

// Run records the effects of one simple command.
func Run(c *shell.Cmd) {
	gateInDisguise(c)
	if runsCmdlet(c) {
		return
	}
	path := c.Name
	if platform.IsWindows() {
		path = strings.ReplaceAll(path, `\`, "/")
		// A program's path may leave out .exe, unless a script answers to it first.
		isFile := func(suffix string) bool { return c.Exists(path+suffix) == workspace.File }
		if strings.Contains(path, "/") && c.Exists(path) == workspace.Absent && isFile(".exe") && !isFile(".ps1") {
			path += ".exe"
		}
	}
	if !strings.Contains(path, "/") && trace.Known(path) {
		if path = shadowing(c); path == "" {
			runNamed(c, c.Name)
			return
		}
	}
	name := filepath.Base(path)
	switch {
	case !trace.Known(name):
		if _, ok := c.Code("the shell", c.Name); ok {
			c.Unknown(c.Name, "runs "+c.Name+", which is only known when it runs")
		}
	case installed(c, path, programName(name)):
		c.Also(append([]string{name}, c.Args...)...)
		runNamed(c, name)
	default:
		runFile(c, path)
	}
}

func runNamed(c *shell.Cmd, name string) {
	// From WSL, the gate cannot follow a Windows path among the arguments.
	if plain := programName(name); plain != name && (platform.IsWindows() || !slices.ContainsFunc(c.Args, isWindowsPath)) {
		name = plain
		c.Also(append([]string{name}, c.Args...)...)
	}
	if plain := plainTool(name); plain != name && !BuiltIn(name) && BuiltIn(plain) {
		if own, err := ownSpec(c, name); own == nil && err == nil {
			name = plain
			c.Also(append([]string{name}, c.Args...)...)
		}
	}
	if program := Spec(name); program != nil {
		invoke(c, name, program)
		return
	}
	switch program, err := ownSpec(c, name); {
	case err != nil:
		c.Unknown(name, "runs "+name+", whose spec is faulty: "+err.Error())
	case program != nil:
		invoke(c, name, program)
	case runsDevelopmentTool(c, name):
	default:
		if c.Command > 0 {
			c.Commands[c.Command-1].Unfamiliar = true
		}
		invoke(c, name, Spec(anyOtherProgram))
	}
}

// programName returns the name by which specs know a command: without .exe, in its usual case,
// and without the "g" that GNU tools have on macOS.
func programName(name string) string {
	if BuiltIn(name) {
		return name
	}
	plain := platform.Program(name)
	if !BuiltIn(plain) && platform.FoldsCase() {
		plain = strings.ToLower(plain)
	}
	if tool, prefixed := strings.CutPrefix(plain, "g"); prefixed && listed(gnuTools, tool) && !BuiltIn(plain) {
		plain = tool
	}
	if platform.FoldsCase() || BuiltIn(plain) {
		return plain
	}
	return name
}

// plainTool takes the version, and a cross toolchain's target, off a name: python3.12, arm-none-eabi-nm.
func plainTool(name string) string {
	const (
		targets = "arm- armv aarch64- x86_64- i686- riscv xtensa- avr- mips msp430- powerpc wasm32- llvm- musl-"
		tools   = "cc gcc g++ c++ clang clang++ gfortran as ld ar ranlib nm size strings strip objcopy objdump readelf addr2line c++filt gcov gdb dwarfdump"
	)
	name = strings.TrimRight(name, "0123456789.-")
	if tool := name[strings.LastIndexByte(name, '-')+1:]; listed(tools, tool) && hasAnyPrefix(name, targets) {
		return tool
	}
	return name
}

// gnuTools are those that Homebrew installs with a prefix, and that no spec lists so.
const gnuTools = "make egrep fgrep tac nl od paste comm join fold fmt expand unexpand pr csplit tsort test true false yes id uname whoami " +
	"sha1sum sha512sum b2sum cksum base32 basenc link mkfifo sync kill which cmp"

func isWindowsPath(arg string) bool {
	return strings.Contains(arg, `\`) || strings.Index(arg, ":/") == 1
}

// ownSpec returns the spec that the person, their repository or their policy gives a program, or nil.
func ownSpec(c *shell.Cmd, name string) (*spec.Program, error) {
	if c.Specs == nil {
		return nil, nil
	}
	return c.Specs(name)
}

// shadowing returns the file that a folder put on PATH by the call itself offers for the command, or "".
func shadowing(c *shell.Cmd) string {
	search, changed := c.Assigned("PATH")
	if !changed {
		return ""
	}
	inherited, _ := c.Space.Env("PATH")
	for _, dir := range platform.SplitList(strings.Replace(search, inherited, "", 1)) {
		candidate := dir + "/" + c.Name
		if resolved := c.Resolve(candidate); dir != "" && resolved != "" && (c.Exists(candidate) == workspace.File || c.Origin(resolved) != "") {
			return candidate
		}
	}
	return ""
}

// installed reports whether path is a program that a package manager put
// there, or a project's usual launcher, rather than code to look through.
func installed(c *shell.Cmd, path, name string) bool {
	native := filepath.Clean(c.Abs(path))
	spelled := filepath.ToSlash(native)
	launcher := Spec(name) != nil && Spec(name).Launcher
	dir := workspace.Key(filepath.Base(filepath.Dir(spelled)))
	// Windows keeps each program in a folder of its own.
	ownFolder := (platform.IsWindows() || powershell.InProgramFiles(spelled)) && strings.EqualFold(filepath.Ext(path), ".exe")
	windowsProgram := BuiltIn(name) && (strings.Contains(spelled, "env/Scripts/") || ownFolder)
	toolkitProgram := BuiltIn(name) && (listed("platform-tools emulator libexec", dir) || strings.Contains(spelled, "/build-tools/"))
	if BuiltIn(name) && inToolkit(c, path) {
		return true
	}
	if !listed("bin .bin sbin shims", dir) && !launcher && !windowsProgram && !toolkitProgram {
		return false
	}
	if c.Place != "" {
		return BuiltIn(name)
	}
	resolved := c.Resolve(path)
	if resolved == "" || c.Space.OnOtherShare(resolved) {
		return false
	}
	if !launcher && (c.Space.InProject(native) || c.Space.InTemp(native)) {
		dependency := strings.Contains(spelled, "/node_modules/") || strings.Contains(spelled, "/vendor/bin/") || strings.Contains(spelled, "env/bin/") ||
			strings.Contains(spelled, "env/Scripts/") || c.Exists(filepath.Dir(path)+"/../pyvenv.cfg") == workspace.File
		if !dependency && !isBinstub(c, path) {
			return false
		}
	}
	if c.Touched(resolved) || c.Origin(resolved) != "" {
		return false
	}
	if launcher && c.Space.InProject(native) && !strings.Contains(spelled, "/vendor/bin/") {
		// A launcher's own lines are boilerplate, unless it is some other script of that name.
		text, err := c.Peek(path)
		return err != nil || isLauncher(text)
	}
	own, _ := ownSpec(c, name) // without it, the file is looked through
	declared := func() bool { return c.Space.InProject(native) && (&Invocation{Cmd: c}).hasDevelopmentTool(name) }
	versioned := listed("pip python pypy ipython gem bundle", plainTool(name))
	return BuiltIn(name) || versioned || own != nil || c.Exists(path) != workspace.File || isBinary(c, path) || declared()
}

// inToolkit reports whether a path lies below an SDK's usual variable, which the person's shell may set though the gate's does not.
func inToolkit(c *shell.Cmd, path string) bool {
	root, rest, _ := strings.Cut(path, "/")
	h, _ := c.Sole(root)
	named := h.Unset && listed("$ANDROID_HOME $ANDROID_SDK_ROOT $ANDROID_NDK_HOME $JAVA_HOME $DOTNET_ROOT $FLUTTER_ROOT $GOROOT $CUDA_HOME", h.Label)
	return named && trace.Known(rest) && !strings.Contains(rest, "..") && c.ShownElsewhere(h.Label[1:]) == ""
}

func isLauncher(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return !strings.HasSuffix(line, "sh") || strings.Contains(text, "wrapper") && strings.Contains(strings.ToLower(text), "java")
}

func isBinary(c *shell.Cmd, path string) bool {
	text, _ := c.Space.ReadFile(c.Resolve(path)) // a large file's start is enough
	return workspace.Executable(text)
}

// runFile looks through a script that is run by its path.
func runFile(c *shell.Cmd, path string) {
	if listed(".bat .cmd", strings.ToLower(filepath.Ext(path))) {
		powershell.Start(c, cmdletNamed).BatchFile(path)
		return
	}
	resolved, text, ok := c.Source(path)
	if !ok {
		if ranCompiled(c) {
			doubtsAbsence(c, path, c.Args)
			runsBuiltProgram(c, resolved)
		}
		return
	}
	if interpreter := shebang(c.Text(text)); len(interpreter) > 0 && !listed(shells, interpreter[0]) {
		c.Run(append(append(interpreter, path), c.Args...)...)
	} else if inner, ok := c.Inside(resolved, text); ok {
		if slices.Contains(interpreter, "-e") {
			text = "set -e; " + text
		}
		inner.ScriptIn(append(interpreter, "sh")[0], c.Abs(path), text, c.Args)
	}
}

// shebang returns the interpreter and arguments that a script's first line names.
func shebang(text string) []string {
	line, _, _ := strings.Cut(text, "\n")
	line, ok := strings.CutPrefix(line, "#!")
	words := strings.Fields(line)
	if !ok || len(words) == 0 {
		return nil
	}
	if words[0] = filepath.Base(words[0]); words[0] == "env" {
		if words = words[1:]; len(words) > 0 && words[0] == "-S" {
			words = words[1:]
		}
	}
	return words
}

// doubtsAbsence stops a program that is not found, if the words of the call say that it reaches out:
// the agent may see a disk that the gate does not.
func doubtsAbsence(c *shell.Cmd, path string, args []string) {
	words := splitWords(filepath.Base(path) + " " + strings.ReplaceAll(strings.Join(args, " "), c.Space.Project, ""))
	if _, _, changing := changeInTask(words); changing && !trace.IsTest(path) && c.Effects[len(c.Effects)-1].Absent {
		c.Unknown(path, "runs "+path+", which the gate cannot find")
	}
}
