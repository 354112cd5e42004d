package handlers

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/workspace"
)

// recipeHost lets package recipe see files and run steps through a command.
type recipeHost struct{ *shell.Cmd }

func (h recipeHost) Read(path string) (string, error) {
	if resolved := h.Resolve(path); resolved != "" && h.Place == "" {
		if origin := h.Origin(resolved); origin != "" {
			h.Downloaded(h.Space.Show(resolved), origin)
		}
	}
	text, err := h.Peek(path)
	if err != nil {
		return text, err
	}
	return workspace.Decode(text)
}

func (h recipeHost) Variable(name string) (string, bool) {
	if value, ok := h.Assigned(name); ok {
		return value, true
	}
	if name == "HOME" {
		return h.Space.Home, true
	}
	if _, ok := h.Space.Env(name); !ok {
		return "", false
	}
	return h.Env(name), true
}

func (h recipeHost) Hole(label string, from ...string) string { return h.Derived(label, from...) }

func (h recipeHost) Output(dir, command string) string {
	return h.In(dir).Fed("").Capture("sh", "-c", command)
}

func (h recipeHost) Run(step recipe.Step) {
	c := h.In(step.Dir)
	for _, file := range step.EnvFiles {
		c = c.WithEnvFile(file)
	}
	for _, pair := range step.Env {
		name, value, _ := strings.Cut(pair, "=")
		c = c.With(name, c.Conceal(name, value))
	}
	label := step.File + " (" + step.Name + ")"
	c, ok := c.Inside(label, step.Script)
	if !ok {
		return
	}
	// Inside keeps one text for a name, and a recipe may have many lines.
	if last := &c.Scripts[len(c.Scripts)-1]; last.Name == c.Show(c.Space.Show(label)) && !strings.Contains(last.Text, c.Show(step.Script)) {
		last.Text += "\n" + c.Show(step.Script)
	}
	if interpreter := shebang(step.Script); len(interpreter) > 0 && !listed(shells, interpreter[0]) {
		c.Fed(step.Script).Run(slices.Concat(interpreter, []string{"-"}, step.Args)...)
		return
	}
	c.Script(step.Name, step.Script, step.Args)
}

// manifest is a project's description file, such as package.json.
type manifest struct {
	*recipe.Node
	file string
}

func (m manifest) dir() string { return filepath.Dir(m.file) }

var errUnseen = errors.New("the gate cannot see where it is defined")

// nearest finds one of the named files at or above the working folder. The error is recipe.ErrAbsent if there is provably none.
func (in *Invocation) nearest(names string) (string, error) {
	switch file, known := in.FindUp(strings.Fields(names)...); {
	case !known:
		return "", errUnseen
	case file != "":
		return file, nil
	}
	for _, file := range in.TouchedFiles(in.Space.Project) { // the session's record of a file stands in for the disk
		if listed(names, filepath.Base(file)) && workspace.Within(in.Resolve("."), filepath.Dir(file)) {
			return file, nil
		}
	}
	return "", recipe.ErrAbsent
}

func (in *Invocation) manifest(names string) (manifest, error) { return in.chosenManifest("", names) }

// chosenManifest reads the file that one of the options names, or else the nearest with one of the names.
func (in *Invocation) chosenManifest(options, names string) (manifest, error) {
	file, err := in.recipeFile(options, names)
	if err != nil {
		return manifest{}, err
	}
	return in.manifestAt(file)
}

func (in *Invocation) manifestAt(file string) (manifest, error) {
	node, err := recipe.Load(recipeHost{in.Cmd}, file)
	if errors.Is(err, fs.ErrNotExist) {
		err = recipe.ErrAbsent
	} else if err != nil && filepath.Base(file) == "package.json" && in.Space.Stat(in.Resolve(file)) == workspace.Absent {
		// The file is gone, and the session recorded only an edit to it: any line of that may be a script.
		if edit, unread := in.Peek(file); unread == nil {
			node, err = recipe.ScriptsIn(edit), nil
		}
	}
	return manifest{node, file}, err
}

// runScript looks through one of a manifest's scripts, with the arguments added to its end.
func (in *Invocation) runScript(m manifest, name, text string, args ...string) {
	if text != "" {
		recipeHost{in.Cmd}.Run(recipe.Step{File: m.file, Name: name, Dir: m.dir(), Script: strings.TrimSpace(text) + recipe.Quoted(args)})
	}
}

// ranRecipe records how looking through the named recipe ended.
func (in *Invocation) ranRecipe(name string, err error) {
	title, action := strings.TrimSpace(in.Title()+" "+name), taskAction(splitWords(name))
	switch {
	case in.Place != "":
		in.namedTask(name)
	case err == nil || in.inDownload():
		in.Project(title, action)
	case errors.Is(err, recipe.ErrAbsent):
		if _, known := in.List("."); !known {
			in.Reshapes() // an archive was unpacked here
		}
		in.Absent(title)
		in.Routine(effect.Run, action, title)
	default:
		in.Unknown(title, "runs "+title+", and "+err.Error())
	}
}

// inDownload reports whether the working folder came from another machine.
func (in *Invocation) inDownload() bool {
	dir := in.Resolve(".")
	return dir != "" && !workspace.Same(dir, in.Space.Project) && in.Origin(dir) != ""
}
