package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/platform"
)

func runMaven(in *Invocation) {
	if file := in.Value("-f --file"); file != "" {
		in.Cmd = in.In(strings.TrimSuffix(file, "pom.xml"))
	}
	in.runsBoundGoals()
	for _, goal := range in.Operands {
		switch {
		case strings.HasPrefix(goal, "org.jacoco:jacoco-maven-plugin:"):
			builds(in)
		case strings.Count(goal, ":") > 1 && !strings.HasPrefix(goal, "org.apache.maven.plugins:"):
			in.Downloaded(goal, goal)
		case goal == "jib:build": // it builds straight into a registry
			in.Noun = "image"
			in.alters(effect.ActPublish, effect.Deploy)
		case strings.HasPrefix(goal, "flyway:") && in.runsFlyway(goal):
		case goal == "exec:java":
			runsCompiled(in)
		case containsAny(goal, "antrun gatling: jmeter: sql:execute"):
			in.unclaimed(goal)
		default:
			in.runsTask(goal)
		}
	}
}

// runsFlyway runs the plug-in's goal on each database that the build spells out. It reports false if that tells too little.
func (in *Invocation) runsFlyway(goal string) bool {
	pom, _ := in.Peek("pom.xml") // without it, no database is found
	words := strings.FieldsFunc(pom, func(r rune) bool { return strings.ContainsRune("<>= \t\r\n", r) })
	addresses := slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, "jdbc:") })
	computed := strings.Contains(strings.Join(addresses, ""), "$") || containsAny(pom, "url>$ configFile") || in.Has("-P --activate-profiles -s --settings")
	if len(addresses) == 0 || computed || containsAny(strings.Join(in.Values("-D --define"), " "), "flyway.") {
		return false
	}
	for _, address := range addresses {
		in.Run("flyway", "-url="+address, strings.TrimPrefix(goal, "flyway:"))
	}
	return true
}

func runGradle(in *Invocation) {
	for _, task := range in.Operands {
		in.runsTask(task[strings.LastIndexByte(task, ':')+1:])
	}
}

func runSbt(in *Invocation) {
	for command := range strings.SplitSeq(strings.Join(in.Operands, ";"), ";") {
		task, _, _ := strings.Cut(strings.TrimSpace(command), " ")
		in.runsTask(task)
	}
}

// runJava takes -jar and -m as switches, so that the options end with the program that they name.
func runJava(in *Invocation) {
	if listed(".java .kts .sc .scala", filepath.Ext(in.Operand(0))) {
		unknown(in)
	}
	paths := in.Values("-cp -classpath -class-path -p -module-path -upgrade-module-path")
	if in.Has("-jar") {
		paths = append(paths, in.Operand(0))
	}
	in.runsBuilt(platform.SplitList(strings.Join(paths, string(filepath.ListSeparator)))...)
}

// runsBuilt runs compiled code from files or folders, which should be the project's.
func (in *Invocation) runsBuilt(paths ...string) {
	for _, path := range paths {
		switch file := in.Resolve(path); {
		case in.Place != "":
		case in.Origin(file) != "":
			in.Downloaded(path, in.Origin(file))
		case !in.Space.InProject(file) && !in.Space.InTemp(file) && !in.Space.InCache(file):
			in.Unknown(path, "runs "+path+", a compiled program from outside the project")
		}
	}
	runsCompiled(in)
}
