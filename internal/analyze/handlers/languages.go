package handlers

import (
	"cmp"
	"errors"
	"strings"

	"github.com/autogate/autogate/internal/analyze/recipe"
)

func runsComposerScript(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	m, err := in.manifest("composer.json")
	if name := in.Operand(0); m.Get("scripts", name) == nil && (err == nil || errors.Is(err, recipe.ErrAbsent)) {
		err = errors.New("it may be short for another command") // Composer completes any prefix
	}
	in.composerScript(m, in.Operand(0), in.Operands[1:])
	in.ranRecipe(in.Operand(0), err)
}

func runsComposerEvents(in *Invocation) {
	if in.Has("--no-scripts") {
		return
	}
	m, _ := in.manifest("composer.json") // Composer fails on a file that cannot be read
	for name := range strings.FieldsSeq("pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd pre-autoload-dump post-autoload-dump") {
		in.composerScript(m, name, nil)
	}
}

func (in *Invocation) composerScript(m manifest, name string, args []string) {
	for _, line := range m.Get("scripts", name).Texts() {
		word, _, _ := strings.Cut(line, " ")
		switch {
		case strings.Contains(word, "::") || word == "@putenv": // a PHP callback is the project's code
		case word == "@php" || word == "@composer":
			in.runScript(m, name, line[1:], args...)
		case strings.HasPrefix(word, "@"):
			in.runScript(m, name, "composer run "+line[1:], args...)
		default:
			in.runScript(m, name, line, args...)
		}
	}
}

// runsMixTasks runs each of the tasks that "mix do" joins with a comma or a plus.
func runsMixTasks(in *Invocation) {
	line := strings.Join(in.Operands, " ")
	for task := range strings.SplitSeq(strings.ReplaceAll(line, " + ", ", "), ", ") {
		in.Run(append([]string{"mix"}, strings.Fields(task)...)...)
	}
}

func runsMixTask(in *Invocation) {
	in.namedTask(in.Operand(0))
	in.passesOn(in.Operands)
}

func runsEcto(in *Invocation) {
	in.Run(append([]string{"ecto", strings.TrimPrefix(in.Path[0], "ecto.")}, in.Operands...)...)
}

func runsAssembly(in *Invocation) {
	if file := in.Operand(0); strings.HasSuffix(file, ".dll") {
		in.runsBuilt(file)
	} else if file != "" {
		unknown(in)
	}
}

// formatsProject is for "dotnet format", whose operands are no files to format.
func formatsProject(in *Invocation) { in.checksFiles(in.Values("--include"), !in.Rehearses()) }

// onEmulator reports whether the command is for an Android emulator, whose data is thrown away.
func (in *Invocation) onEmulator() bool {
	return in.Sandboxed && in.Place == "the device" || in.Has("-e") || strings.HasPrefix(cmp.Or(in.Value("-s"), in.setting("ANDROID_SERIAL")), "emulator-")
}

func runsOnDevice(in *Invocation) {
	in.On("the device", in.onEmulator()).Shell(cmp.Or(strings.Join(in.Operands, " "), in.Stdin))
}

func locatesDevice(in *Invocation) { in.throwAway = in.onEmulator() }
