package trace

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// Source returns the text of a file that is about to be run. When there is no
// text to look through it records why (absent, a built program, downloaded or
// unreadable) and ok is false. The text may hold holes, so pass it to Code.
func (s Scope) Source(path string) (resolved, text string, ok bool) {
	s, path = s.unmounted(path)
	if contents, isPipe := s.piped(path); isPipe {
		return path, contents, true
	}
	if resolved = s.Resolve(path); resolved == "" || s.Place != "" {
		s.Unknown(path, "runs "+path+", which the gate cannot read")
		return resolved, "", false
	}
	name, origin := s.Space.Show(resolved), s.Origin(resolved)
	if origin != "" {
		s.Downloaded(name, origin)
	}
	text, err := s.contents(resolved)
	d := s.drafts[s.source(resolved)]
	switch {
	case origin != "":
		return resolved, text, err == nil && Known(text) && !workspace.Executable(text)
	case d != nil && d.binary, workspace.Executable(text) && (s.Space.InProject(resolved) || s.builtEarlier(resolved)):
		s.Routine(effect.Run, effect.ActRun, resolved)
	case workspace.Executable(text):
		s.Unknown(name, "runs "+name+", a compiled program from outside the project")
	case errors.Is(err, workspace.ErrTooLarge):
		s.Limit("runs " + name + ", a script past the limit of 1 MiB")
	case errors.Is(err, fs.ErrNotExist):
		s.missing(resolved)
	case err != nil:
		s.Unknown(name, "runs "+name+", and "+err.Error())
	default:
		s.Add(effect.Effect{Kind: effect.Read, Action: effect.ActRun, Risk: effect.Routine, Target: resolved})
		return resolved, text, true
	}
	return resolved, "", false
}

func (s Scope) builtEarlier(path string) bool { return s.touchedEarlier("program:" + path) }

// mayBeBuilt reports whether path is where a build of an earlier call would leave a program.
func (s Scope) mayBeBuilt(path string) bool {
	for dir := range workspace.Upward(filepath.Dir(path)) {
		top, _, nested := strings.Cut(strings.TrimPrefix(filepath.ToSlash(path[len(dir):]), "/"), "/")
		if s.touchedEarlier("build:"+dir) && (!nested || wordlist.Has("target build .build bin dist out zig-out", top, ' ')) {
			return filepath.Ext(path) == "" || filepath.Ext(path) == ".exe"
		}
	}
	return false
}

// missing records the running of a file that is not on the disk.
func (s Scope) missing(path string) {
	name := s.Space.Show(path)
	switch {
	case s.builtEarlier(path), (s.built || s.mayBeBuilt(path)) && !s.reshaped && s.Space.InProject(path):
		s.Routine(effect.Run, effect.ActRun, path)
	case s.built || s.reshaped:
		s.Unknown(name, "runs "+name+", which an earlier part of the command may create")
	case s.touchedEarlier(path):
		s.Unknown(name, "runs "+name+", which this session wrote but the gate cannot read")
	case platform.Program(path) != path, platform.IsWindows() && (filepath.Ext(path) == "" || !s.Space.InProject(path)):
		// Windows tries several endings, and Git Bash and WSL mount folders that the gate does not see.
		s.Unknown(name, "runs "+name+", which the gate cannot find")
	default:
		s.Absent(name)
	}
}

// Absent records that the named script or recipe provably does not exist, so runs nothing.
func (s Scope) Absent(name string) {
	if s.reshaped || !Known(name) {
		s.Unknown(name, "runs "+name+", which an earlier part of the command may create")
		return
	}
	if s.Command > 0 && mentionsAny(strings.Join(s.Commands[s.Command-1].Words[1:], " "), "prod production") { // too much to stake on seeing the agent's disk
		s.Unknown(name, "runs "+name+" for production, and the gate cannot find it")
		return
	}
	s.Add(effect.Effect{Kind: effect.Run, Action: effect.ActRun, Risk: effect.Routine, Target: name, Absent: true, Summary: "runs " + name + ", which does not exist"})
}

// Peek returns a file's text without recording an effect: for a manifest or a
// recipe file. The error wraps fs.ErrNotExist if it is provably absent.
func (s Scope) Peek(path string) (string, error) {
	s, path = s.unmounted(path)
	resolved := s.Resolve(path)
	if resolved == "" || s.Place != "" {
		return "", errors.New("the gate cannot see it")
	}
	text, err := s.contents(resolved)
	if errors.Is(err, fs.ErrNotExist) && s.reshaped || err == nil && !Known(text) {
		return "", errors.New("an earlier part of the command may change it")
	}
	return text, err
}

// Code fills in what it can of text that is about to be run as code. ok is
// false, and the reason recorded, if the text is downloaded or wholly unknown.
// Otherwise it may still hold holes, where values were pasted in.
func (s Scope) Code(runner, text string) (code string, ok bool) {
	code = s.Text(text)
	if Known(code) {
		return code, true
	}
	taint := s.Taint(code)
	for _, file := range taint.Files {
		if taint.Origin == "" {
			taint.Origin = s.Origin(file)
		}
	}
	if taint.Origin != "" {
		s.Downloaded(runner, taint.Origin)
		return "", false
	}
	if _, sole := s.Sole(code); sole {
		s.Unknown(runner, "runs "+code+" through "+runner+", and its text is only known when it runs")
		return "", false
	}
	return code, true
}

// Downloaded records that downloaded code is run.
func (s Scope) Downloaded(name, origin string) {
	s.Reshapes()
	s.Soft(effect.DownloadedCode, effect.Effect{
		Kind: effect.Run, Action: effect.ActRun, Target: name, Origin: s.Show(origin), Names: []string{filepath.Base(origin)},
		Summary: "runs code downloaded from " + origin,
	})
}

// Project records that a tool builds, tests or runs the code in the working
// folder. That is routine unless the code was downloaded.
func (s Scope) Project(tool string, action effect.Action) {
	if s.Place == "" {
		dir := s.Resolve(".")
		if dir == "" && s.locate(".", true).path == "" {
			s.Unknown(tool, "runs "+tool+" in "+s.Dir+", which could be any folder")
			return
		}
		if dir != "" && !workspace.Same(dir, s.Space.Project) {
			if origin := s.Origin(dir); origin != "" {
				s.Downloaded(s.Space.Show(dir), origin)
				return
			}
		}
	}
	if s.Place == "" && strings.Contains(tool, "clean") {
		s.cleansBuild()
	}
	if built := "build:" + s.Resolve("."); s.Place == "" && action == effect.ActBuild && len(s.marksAbout(built)) == 0 {
		s.Mark(effect.Made, built, "")
	}
	s.built = true
	s.Add(effect.Effect{Kind: effect.Run, Action: action, Risk: effect.Routine, Target: tool, Summary: "runs " + tool})
}
