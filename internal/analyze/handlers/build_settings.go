package handlers

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/names"
)

// checksBuildSettings records where a tool's settings make a routine build reach further than its words.
func checksBuildSettings(in *Invocation) {
	if in.described.Chains+in.described.Cleans == "" || in.Place != "" || in.Rehearses() || in.stopped() {
		return
	}
	tasks := identifiers(strings.ToLower(strings.Join(slices.Concat(in.Path, in.Operands), " ")))
	// A tool with tasks to chain or code to compile cleans when told to; a bundler, whenever it builds.
	cleans := slices.Contains(tasks, "clean") || in.described.Chains+in.described.BuildScripts == "" && (len(tasks) == 0 && in.Spec().Effect == "build" || slices.Contains(tasks, "build"))
	if in.Program == "hugo" {
		cleans = in.Has("--cleanDestinationDir") && !in.Has("-d --destination")
	}
	for key := range strings.FieldsSeq(in.described.Cleans) {
		if cleans && key == strings.ToUpper(key) {
			in.emptiesConfigured(in.setting(key))
		}
	}
	for _, file := range in.filesIn(".", in.described.Settings) {
		text, _ := in.Peek(file) // the tool fails on a file that it cannot read
		// Only a model can tell whether this build goes there.
		if names.Production(text) != "" || containsAny(text, "jdbc: user.home") {
			if c, ok := in.Inside(file, text); ok {
				c.Unproven(file)
			}
		}
		if listed(".config .rsp .properties", filepath.Ext(file)) {
			in.addsArguments(file, text)
		} else if cleans {
			in.emptiesFoldersIn(cleanedPart(file, text))
		}
		if step := in.chainedStep(text, tasks); step != "" {
			in.Unknown(in.Program, "runs "+in.Title()+", which "+in.Space.Show(file)+" makes run "+step+" too")
		}
	}
}

// addsArguments weighs the goals and properties that a file gives to every run.
func (in *Invocation) addsArguments(file, text string) {
	lines := slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, " = ", "="), "\n"), isComment)
	added := command.Bind(in.described, slices.Concat(in.Path, strings.Fields(strings.Join(lines, " "))))
	for _, word := range append(added.Values("-D --define -p --property"), added.Operands...) {
		if key, _, isSet := strings.Cut(word, "="); isSet && shipsBuild(splitWords(key)) {
			in.setsProperties(word)
		} else if filepath.Ext(file) == ".config" && slices.ContainsFunc(strings.Split(word, ":"), in.reachesOut) {
			in.Unknown(in.Program, "runs "+in.Title()+", which "+in.Space.Show(file)+" makes run "+word+" too")
		}
	}
}

// cleanedPart narrows the settings of Maven and webpack to those of cleaning, since the same keys name sources elsewhere.
func cleanedPart(file, text string) string {
	if containsAny(filepath.Base(file), "webpack rspack") {
		if !containsAny(strings.ReplaceAll(text, " ", ""), "clean:true clean:{ CleanWebpackPlugin") {
			return ""
		}
		_, text, _ = strings.Cut(text, "output:")
		text, _, _ = strings.Cut(text, "},")
	}
	if filepath.Base(file) == "pom.xml" {
		_, text, _ = strings.Cut(text, "maven-clean-plugin")
		text, _, _ = strings.Cut(text, "</plugin>")
	}
	return text
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "<!--")
}

// emptiesFoldersIn weighs the folders that the spec's keys are given: the quoted values, or else a bare one.
func (in *Invocation) emptiesFoldersIn(text string) {
	besideFile := strings.NewReplacer(`join(__dirname, "/`, `join("`, `__dirname + "/`, `"`)
	for line := range strings.Lines(text) {
		for key := range strings.FieldsSeq(in.described.Cleans) {
			_, value, found := strings.Cut(besideFile.Replace(strings.ReplaceAll(line, "'", `"`)), key)
			isGiven := strings.HasSuffix(key, ">") || strings.IndexAny(strings.TrimLeft(strings.TrimPrefix(value, ".set"), " "), `=:("`) == 0
			if !found || !isGiven || isComment(line) || strings.HasPrefix(value, `"`) {
				continue
			}
			value, _, _ = strings.Cut(value, "}")
			parts := strings.Split(value, `"`)
			var folders []string
			if bare, _, _ := strings.Cut(strings.Trim(value, ":= \r\n"), "<"); len(parts) == 1 && !strings.ContainsAny(bare, "({ ") {
				folders = []string{bare}
			}
			for i := 1; i < len(parts) && (i == 1 || !strings.Contains(parts[i-1], ":")); i += 2 { // up to the next key
				folders = append(folders, parts[i])
			}
			if containsAny(value, "resolve( join(") {
				folders = []string{strings.Join(folders, "/")}
			}
			for _, folder := range folders {
				in.emptiesConfigured(folder)
			}
		}
	}
}

func (in *Invocation) emptiesConfigured(folder string) {
	path, name := in.Resolve(folder), splitWords(filepath.Base(folder))
	isOutput := anyListed("target build dist static assets public wwwroot generated site cache", name)
	if !in.Space.InProject(path) && !in.Space.InTemp(path) { // a folder that is served there holds more than this build
		isOutput = anyListed("target build dist cache", name) && !anyListed("www srv", splitWords(folder))
	}
	if folder != "" && !isOutput && !strings.Contains(folder, "$") {
		in.DeleteTree(folder, &effect.Tree{})
	}
}

// chainedStep returns a step that reaches out, if the settings tie it to one of the tasks or to the default one.
func (in *Invocation) chainedStep(text string, tasks []string) string {
	if len(tasks) == 0 {
		tasks = strings.Fields("default defaulttasks defaultgoal")
	}
	if anyListed("build publish pack run", tasks) || in.Has("--build") {
		tasks = append(slices.Clip(tasks), strings.Fields("build check test assemble jar post_build postbuildevent targets")...)
	}
	head := ""
	for line := range strings.Lines(text) {
		for key := range strings.FieldsSeq(in.described.Chains) {
			before, after, found := strings.Cut(line, key)
			if !found || isComment(line) {
				continue
			}
			subject := identifiers(strings.ToLower(before + key))
			if key == "addCommandAlias" {
				subject = identifiers(after + " _")[:1]
			} else if len(identifiers(before)) == 0 {
				subject = append(subject, identifiers(strings.ToLower(head))...)
			}
			if _, share, onShare := strings.Cut(after, ` \\`); onShare && anyListed(strings.Join(tasks, " "), subject) {
				return "a copy to " + append(identifiers(share), "a share")[0]
			}
			reaches := func(step string) bool { return in.reachesOut(step) || strings.Contains(text, "val "+step+" = taskKey") }
			if i := slices.IndexFunc(identifiers(after), reaches); i >= 0 && anyListed(strings.Join(tasks, " "), subject) {
				return identifiers(after)[i]
			}
		}
		if trimmed := strings.TrimSpace(line); strings.HasSuffix(trimmed, "{") || containsAny(trimmed, "<Target add_custom_") {
			head = line
		}
	}
	return ""
}

// reachesOut reports whether a step is named for publishing, deploying or changing a database.
func (in *Invocation) reachesOut(step string) bool {
	words := splitWords(step)
	standard := spec.Chooses(strings.Join(strings.Fields(in.described.Tasks), "|"), step)
	return len(words) > 0 && !standard && step != "Release" && !anyListed("dir local", words) &&
		(listed("publish deploy ship push upload release jib flyway liquibase scp rsync ssh kubectl", words[0]) || anyListed(storefronts, words))
}

// storefronts are the places to which plug-ins ship a build, and after which they name their steps.
const storefronts = "modrinth curseforge artifactory bintray steamcmd butler testflight appstore appcenter pilot deliver supply"

// runsLane builds, unless a lane of Fastlane's, or one that it calls, has a step that reaches out.
func runsLane(in *Invocation) {
	in.buildScripts = "fastlane/Fastfile Fastfile"
	texts := in.definitionOf(in.Path[len(in.Path)-1], true)
	for _, text := range texts[:min(len(texts), 1)] {
		whole, _ := in.Peek(text.File) // it was just read
		for _, hook := range [...]string{"before_all", "before_each", "after_all", "after_each"} {
			_, block, _ := strings.Cut(whole, hook)
			text.Code, _, _ = strings.Cut(block, "lane :")
			texts = append(texts, text)
		}
	}
	for _, text := range texts {
		for line := range strings.Lines(text.Code) {
			if step := append(identifiers(line), "")[0]; !isComment(line) && (in.reachesOut(step) || listed("slack firebase_app_distribution match_nuke", step)) {
				in.Unknown(in.Program, "runs "+in.Title()+", which "+in.Space.Show(text.File)+" makes run "+step+" too")
				return
			}
		}
	}
	builds(in)
}

// mavenPhases are those of the default life cycle, in order, short of deploy.
const mavenPhases = "validate initialize generate-sources process-resources compile test-compile test prepare-package package " +
	"pre-integration-test integration-test post-integration-test verify install"

// runsBoundGoals stops a plug-in's goal that reaches out, if the project binds it to a phase that the build passes.
// It covers the modules that the build lists, or those that are picked.
func (in *Invocation) runsBoundGoals() {
	pom, _ := in.Peek("pom.xml") // Maven fails on a file that it cannot read
	in.runsGoalsIn(pom)
	picked := strings.Join(in.Values("-pl --projects"), ",")
	all, seen := picked == "" || in.Has("-am --also-make") || strings.Contains(picked, "!"), map[string]bool{in.Resolve("."): true}
	for _, rest := range strings.Split(pom, "<module>")[1:] {
		if module, _, _ := strings.Cut(rest, "<"); (all || strings.Contains(picked, filepath.Base(module))) && !seen[in.Resolve(module)] {
			seen[in.Resolve(module)] = true
			own, _ := in.Peek(module + "/pom.xml") // as above
			inModule := *in
			inModule.Cmd = in.In(module)
			inModule.runsGoalsIn(own)
		}
	}
}

func (in *Invocation) runsGoalsIn(pom string) {
	if before, profiles, _ := strings.Cut(pom, "<profiles>"); !in.Has("-P --activate-profiles") && !strings.Contains(profiles, "<activeByDefault>true") {
		_, after, _ := strings.Cut(profiles, "</profiles>")
		pom = before + after
	}
	element := func(text, name string) string {
		_, text, _ = strings.Cut(text, "<"+name+">")
		text, _, _ = strings.Cut(text, "<")
		return text
	}
	phases := strings.Fields(mavenPhases)
	for plugin := range strings.SplitSeq(pom, "<plugin>") {
		name, _, _ := strings.Cut(element(plugin, "artifactId"), "-")
		for _, execution := range strings.Split(plugin, "<execution>")[1:] {
			at := slices.Index(phases, element(execution, "phase"))
			if at < 0 || !anyListed(strings.Join(phases[at:], " "), in.Operands) {
				continue
			}
			for _, rest := range strings.Split(execution, "<goal>")[1:] {
				if goal, _, _ := strings.Cut(rest, "<"); in.reachesOut(goal) || listed("jib:build sql:execute dbunit:operation flyway:clean flyway:migrate liquibase:update k8s:apply", name+":"+goal) {
					in.Run(in.Program, name+":"+goal)
				}
			}
		}
	}
}
