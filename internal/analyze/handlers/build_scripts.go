package handlers

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/workspace"
)

// The calls by which build scripts, in any language, start programs and delete files.
const (
	startingCalls = "Command::new commandLine exec( system( .execute( ProcessBuilder( Process( System.cmd( System.shell( sh( sh\" sh' system\" system' COMMAND run( Run( RunV( execSync("
	deletingCalls = "remove_dir_all( remove_file( delete( delete\" delete' deleteRecursively( deleteDir( rm_rf rm_r( rmtree( rmSync( RemoveAll( REMOVE_RECURSE"
)

// runsWrittenFile looks through a build script that is a program, if this session wrote to it.
func (in *Invocation) runsWrittenFile(names ...string) {
	for _, name := range names {
		if path := in.Resolve(name); path != "" && in.Place == "" && in.Touched(path) {
			script.File(in.Cmd, code.LanguageOf(path), path)
		}
	}
}

// committedText returns what a file held at the last commit. A file that git lacks is all new.
func (in *Invocation) committedText(file string) string {
	repo := in.Space.Repo(file)
	if repo == nil {
		return ""
	}
	rel, _ := workspace.Below(file, repo.Root)
	text, _ := repo.Git("cat-file", "blob", "HEAD:"+rel)
	return text
}

// runsBuildScripts judges the plain commands and deletes that this session has added
// to the files that match the patterns. The rest of such a file is the project's code.
func (in *Invocation) runsBuildScripts(patterns string) {
	if patterns == "" || in.Place != "" {
		return
	}
	for _, file := range in.TouchedFiles(in.Space.Project) {
		if !slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
			matches, _ := path.Match(pattern, filepath.Base(file))
			return matches
		}) {
			continue
		}
		text, _ := in.Peek(file) // the build fails on a file that cannot be read
		if slices.ContainsFunc(in.Scripts, func(s effect.Script) bool { return s.Name == in.Space.Show(file) && s.Text == text }) {
			continue // judged already: a script may start its own tool
		}
		statements := slices.DeleteFunc(statementsOf(text), func(statement string) bool { return !containsAny(unspaced(statement), startingCalls+" "+deletingCalls) })
		if len(statements) == 0 {
			continue
		}
		dir := filepath.Dir(file)
		if filepath.Ext(file) == ".rake" { // tasks run in the project's root
			dir = in.Dir
		}
		c, ok := in.In(dir).Inside(file, text)
		if !ok {
			continue
		}
		committed := statementsOf(in.committedText(file))
		slices.Sort(committed)
		for _, statement := range statements {
			if _, old := slices.BinarySearch(committed, statement); !old {
				(&Invocation{Cmd: c}).runsStatement(statement)
			}
		}
	}
}

func unspaced(text string) string { return strings.ReplaceAll(text, " ", "") }

// statementsOf returns the lines of code, with chained calls and open argument lists joined.
func statementsOf(text string) []string {
	var joined strings.Builder
	open := false
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "//") || line[0] == '#' {
			continue
		}
		if open || line[0] == '.' {
			joined.WriteString(" " + line)
		} else {
			joined.WriteString("\n" + line)
		}
		open = strings.ContainsAny(line[len(line)-1:], "([,")
	}
	return strings.Split(strings.TrimSpace(joined.String()), "\n")
}

// runsStatement reads a statement's strings as a command, or as the path that it deletes.
func (in *Invocation) runsStatement(statement string) {
	words := stringsIn(statement)
	if _, arguments, isCMake := strings.Cut(strings.Replace(statement, "REMOVE_RECURSE ", "COMMAND rm -r ", 1), "COMMAND "); isCMake {
		arguments, _, _ = strings.Cut(arguments, ")")
		in.runsIfKnown(strings.NewReplacer("${CMAKE_COMMAND}", "cmake", "$ENV{", "${", "${CMAKE_SOURCE_DIR}", ".", "${", "build/CMAKE_{").Replace(arguments))
		return
	}
	if containsAny(unspaced(statement), startingCalls) {
		// A task's name or a folder may come before the command.
		start := slices.IndexFunc(words, func(word string) bool {
			return startsKnownProgram(word) && (strings.Contains(word, " ") || !listed(buildWords+" "+testWords, word))
		})
		if start >= 0 && strings.Contains(words[start], " ") {
			in.runsIfKnown(words[start])
		} else if start >= 0 {
			in.Capture(words[start:]...)
		}
		return
	}
	home := containsAny(statement, `home_dir "HOME" 'HOME' user.home Dir.home user_home homedir`)
	words = slices.DeleteFunc(words, func(word string) bool { return listed("HOME user.home", word) || strings.ContainsAny(word, "${ ") })
	if home {
		words = slices.Insert(words, 0, in.Space.Home)
	}
	if len(words) > 0 {
		in.DeleteTree(filepath.Join(words...), &effect.Tree{})
	}
}

func startsKnownProgram(line string) bool {
	name, _, _ := strings.Cut(strings.TrimSpace(line), " ")
	return described(path.Base(name))
}

// runsIfKnown judges a command line, unless it starts one of the project's own tools.
func (in *Invocation) runsIfKnown(line string) {
	if startsKnownProgram(line) {
		in.Capture("sh", "-c", line)
	}
}

// stringsIn returns the contents of a statement's quoted strings, but not the messages of its error handling.
func stringsIn(statement string) []string {
	var found []string
	for {
		start := strings.IndexAny(statement, `"'`)
		if start < 0 {
			return found
		}
		contents, rest, closed := strings.Cut(statement[start+1:], statement[start:start+1])
		if closed && !strings.HasSuffix(statement[:start], "expect(") {
			found = append(found, contents)
		}
		statement = rest
	}
}
