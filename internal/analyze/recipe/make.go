package recipe

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/trace"
)

// Make is one run of GNU make.
type Make struct {
	Dir   string
	Files []string
	// Statements are makefile text that is read before the files.
	Statements []string
	// Goals are the targets, and Assignments the NAME=value arguments.
	Goals, Assignments []string
	// DryRun runs only what make runs even with -n.
	DryRun bool
	// EnvironmentWins is -e.
	EnvironmentWins bool
}

// Run passes the goals' commands to the host, as if every target were out of date.
func (call Make) Run(host Host) error {
	e := newEvaluation(host)
	return e.everyOutcome(func() bool {
		m := &makefile{evaluation: e, Make: call, variables: map[string]makeVariable{}, exported: map[string]bool{}, made: map[string]bool{}}
		return m.makeGoals()
	})
}

type makefile struct {
	*evaluation
	Make
	variables map[string]makeVariable
	exported  map[string]bool
	exportAll bool
	rules     []*makeRule
	// read lists the makefiles, and missing the included ones that are not there.
	read, missing []string
	made          map[string]bool
}

type makeVariable struct {
	value string
	// simple is set once value is expanded; fixed if only "override" changes it.
	simple, fixed bool
}

type makeRule struct {
	file                   string
	targets, prerequisites []string
	// pattern is the middle part of a static pattern rule.
	pattern string
	// assignment is set for a target's own variable.
	assignment string
	lines      []string
}

func (m *makefile) makeGoals() bool {
	again := "make" + Quoted(m.Assignments) // what MAKEFLAGS hands down
	if m.DryRun {
		again += " -n"
	}
	for name, value := range map[string]string{"MAKE": again, "CURDIR": m.Dir, "PWD": m.Dir, "MAKECMDGOALS": strings.Join(m.Goals, " "), "SHELL": "/bin/sh"} {
		m.variables[name] = makeVariable{value: value, simple: true}
	}
	for _, assignment := range m.Assignments {
		m.assign("override export " + assignment)
	}
	for _, text := range m.Statements {
		m.parse(text)
	}
	for _, file := range m.Files {
		m.include(file, false)
	}
	for _, file := range slices.Concat(m.read, m.missing) { // make first brings its own files up to date
		if m.explicit(file) && m.make(file, true) && slices.Contains(m.missing, file) {
			m.fail("it includes %s, which it has yet to write", file)
		}
	}
	goals := m.Goals
	if len(goals) == 0 {
		goals = strings.Fields(m.lookup(".DEFAULT_GOAL"))
	}
	found := false
	for _, goal := range goals {
		found = m.make(goal, true) || found
	}
	return found
}

func (m *makefile) explicit(target string) bool {
	return slices.ContainsFunc(m.rules, func(r *makeRule) bool { return len(r.lines) > 0 && slices.Contains(r.targets, target) })
}

// make runs the rules for a target after those for its prerequisites, and reports whether it has any.
func (m *makefile) make(target string, goal bool) (found bool) {
	if target = strings.TrimPrefix(target, "./"); m.made[target] || !m.enter() {
		return true
	}
	defer m.leave()
	m.made[target] = true
	m.work += len(m.rules) / 64
	explicit := m.explicit(target)
	var jobs []makeJob
	var prerequisites []string
	scoped := false
	for _, rule := range m.rules {
		job, ok := m.match(rule, target)
		switch {
		case !ok:
		case rule.assignment != "":
			if !scoped {
				outer := maps.Clone(m.variables)
				defer func() { m.variables = outer }()
				scoped = true
			}
			m.assign(rule.assignment)
		case job.implicit && (explicit || job.stem == target && !goal && m.exists(target)):
		case job.implicit && job.stem == target && len(job.prerequisites) > 0 && !m.exists(job.prerequisites[0]):
		default:
			jobs, prerequisites = append(jobs, job), append(prerequisites, job.prerequisites...)
		}
	}
	if !trace.Known(target) && (goal || !m.onlyNamesFiles(target)) {
		m.fail("its target %s is only known when it runs", target)
	}
	for _, prerequisite := range prerequisites {
		m.make(prerequisite, false)
	}
	for _, job := range jobs {
		m.runJob(target, job, prerequisites)
	}
	if len(jobs) == 0 && target != ".DEFAULT" && !m.exists(target) && m.explicit(".DEFAULT") {
		return m.make(".DEFAULT", false)
	}
	return len(jobs) > 0
}

// onlyNamesFiles reports whether a hole is a list of source files, such as $(shell find …), or has an extension.
func (m *makefile) onlyNamesFiles(target string) bool {
	if strings.ContainsAny(target, "./") {
		return true
	}
	for key, output := range m.outputs {
		_, command, _ := strings.Cut(key, "\x00")
		if program, _, _ := strings.Cut(strings.TrimSpace(command), " "); output == target && (program == "find" || program == "ls" || strings.HasPrefix(command, "git ls-files")) {
			return true
		}
	}
	return false
}

func (m *makefile) exists(name string) bool {
	_, err := m.Read(Join(m.Dir, name))
	return !absent(err)
}

// makeJob is a rule as it applies to one target.
type makeJob struct {
	*makeRule
	stem          string
	prerequisites []string
	implicit      bool
}

func (m *makefile) match(r *makeRule, target string) (makeJob, bool) {
	for _, name := range r.targets {
		job := makeJob{makeRule: r, implicit: strings.Contains(name, "%")}
		stem, ok := matchStem(name, target)
		if !ok {
			continue
		}
		if job.stem = stem; r.pattern != "" {
			job.stem, _ = matchStem(r.pattern, target)
		}
		if !m.affords(len(r.prerequisites) * (16 + len(job.stem))) {
			break
		}
		for _, prerequisite := range r.prerequisites {
			job.prerequisites = append(job.prerequisites, strings.Replace(prerequisite, "%", job.stem, 1))
		}
		return job, true
	}
	return makeJob{}, false
}

func matchStem(pattern, word string) (stem string, ok bool) {
	prefix, suffix, open := strings.Cut(pattern, "%")
	if !open {
		return "", pattern == word
	}
	if stem, ok = strings.CutPrefix(word, prefix); !ok {
		return "", false
	}
	return strings.CutSuffix(stem, suffix)
}

func (m *makefile) runJob(target string, job makeJob, prerequisites []string) {
	if len(job.lines) == 0 {
		return
	}
	all, first := m.join(prerequisites, " "), cmp.Or(slices.Concat(job.prerequisites, prerequisites)...)
	for name, value := range map[string]string{"@": target, "<": first, "^": all, "+": all, "?": all, "*": job.stem} {
		m.variables[name] = makeVariable{value: value, simple: true}
		m.variables[name+"D"] = makeVariable{value: "$(patsubst %/,%,$(dir $" + name + "))"}
		m.variables[name+"F"] = makeVariable{value: "$(notdir $" + name + ")"}
	}
	var commands []string
	for _, line := range job.lines {
		for _, command := range logicalLines(m.expand(line)) {
			plain := strings.TrimLeft(command, "@-+ \t")
			if !m.DryRun || strings.Contains(command[:len(command)-len(plain)], "+") || strings.Contains(line, "(MAKE)") || strings.Contains(line, "{MAKE}") {
				commands = append(commands, plain)
			}
		}
	}
	if slices.ContainsFunc(m.rules, func(r *makeRule) bool { return slices.Contains(r.targets, ".ONESHELL") }) {
		commands = []string{strings.Join(commands, "\n")}
	}
	step := Step{File: job.file, Name: target, Dir: m.Dir, Env: m.environment()}
	for _, command := range commands {
		step.Script = m.inShell(command)
		m.run(step)
	}
}

// inShell spells out a SHELL that is not an ordinary one, since it may be any program.
func (m *makefile) inShell(command string) string {
	shell, flags := strings.TrimSpace(m.lookup("SHELL")), cmp.Or(m.lookup(".SHELLFLAGS"), "-c")
	if (shell == "/bin/sh" || shell == "/bin/bash") && flags == "-c" {
		return command
	}
	return shell + " " + flags + Quoted([]string{command})
}

func (m *makefile) environment() []string {
	var env []string
	m.work += len(m.variables) / 16
	for _, name := range slices.Sorted(maps.Keys(m.variables)) {
		_, inherited := m.Variable(name)
		plain := name[0] >= 'A' && name[0] != '^' && !strings.ContainsAny(name, ".-") && name != "SHELL" && name != "PWD" && !strings.HasPrefix(name, "MAKE")
		if plain && (m.exported[name] || m.exportAll || inherited) {
			env = append(env, m.join([]string{name, m.lookup(name)}, "="))
		}
	}
	return env
}
