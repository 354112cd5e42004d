package handlers

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// runsDjangoCommand looks through a command that one of the project's apps defines.
func runsDjangoCommand(in *Invocation) {
	name := in.Operand(0)
	if _, _, changing := changeIn(splitWords(name)); name != "" && !changing && trace.Known(name) && projectDatabase(in).place(in) == "" {
		for _, file := range in.filesIn("*/management/commands", name+".py") {
			if text, err := in.Peek(file); err == nil {
				script.Inline(in.Cmd, code.Python, text+"\nCommand().handle()\n")
				projectDatabase(in).callsMethods(in, text)
				in.checksCommandCode(name, text)
				return
			}
		}
	}
	if name != "" {
		in.namedTask(name)
	}
}

// checksCommandCode records it if a framework's custom command calls what sends a message or changes stored records.
// It goes by names, since mailers and models come from the application, which is not read.
func (in *Invocation) checksCommandCode(name, text string) {
	text = strings.NewReplacer("::", ".", "->", ".", "(", "( ").Replace(text)
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("_.(", r) }) {
		method := word[strings.LastIndexByte(word, '.')+1:]
		words := splitWords(strings.TrimSuffix(method, "("))
		if len(words) == 0 || method == word && !strings.HasSuffix(word, "(") {
			continue
		}
		sends := listed("send deliver notify dispatch enqueue publish broadcast", words[0]) || listed("delay( apply_async( mail_admins( mail_managers( email_user(", method)
		if sends || listed("save update upsert delete destroy flush increment decrement", words[0]) || method == "bulk_update(" {
			in.Unknown(name, "runs "+in.Title()+" "+name+", which can send messages or change stored data ("+strings.TrimSuffix(word, "(")+")")
			return
		}
	}
}

// chainsTasks is for a tool whose operands are further tasks, variables and files. It records each task but the last.
func chainsTasks(in *Invocation) {
	if len(in.Chain) > 1 && in.Spec().Operands != "" { // the subcommand has operands of its own
		return
	}
	var tasks, files []string
	for _, word := range slices.Concat(in.Path, in.Operands) {
		if name, value, assigns := strings.Cut(word, "="); assigns {
			in.Cmd = in.With(name, value)
		} else if len(tasks) > 0 && strings.ContainsAny(word, "/.") {
			files = append(files, word)
		} else {
			tasks = append(tasks, word)
		}
	}
	for i, task := range tasks {
		if i > 0 {
			in.act()
		}
		in.rebind(append([]string{task}, files...)...)
	}
}

// runsRakeTask runs the tests if no task is named.
func runsRakeTask(in *Invocation) {
	if name := in.Operand(0); name == "" || strings.Contains(name, "=") {
		tests(in)
	} else {
		in.namedTask(name)
	}
}

// generatesOver runs a generator that replaces files, which it finds by the words of the name that it is given.
func generatesOver(in *Invocation) {
	runsProject(in)
	name := strings.Join(splitWords(in.Operand(1)), "_")
	in.MayOverwrite(in.Listing("the files named after "+in.Operand(1), ".", &effect.Tree{Include: []string{"*" + name + "*"}}))
}

// runsConsole reads code that runs with the project's models loaded.
func runsConsole(in *Invocation) {
	text := in.Value("-c --command --execute")
	if operand := in.Operand(0); in.isFile(operand) {
		text = in.Read(operand) + "\n" + text
	} else if operand != "-" {
		text = cmp.Or(text, operand)
	}
	text = cmp.Or(text, in.Stdin)
	db := in.database()
	in.runsApplication = true
	if db.place(in) != "" { // a model's method may do anything
		db.whole(in, sql.Unknown, "a console")
	}
	if text == "" {
		in.Interactive()
	} else if text, ok := in.Code(in.Program, text); ok {
		script.InConsole(in.Cmd, code.LanguageOf(in.described.Sources), text)
		db.callsMethods(in, text)
		if anyListed("execute exec statement unprepared raw command call", splitWords(text)) {
			db.whole(in, sql.Unknown, "a console")
		}
	}
}

// generatesAppKey is routine where there is no key yet. Replacing one loses whatever it encrypted.
func generatesAppKey(in *Invocation) {
	text, err := in.Peek(".env")
	if values, _ := workspace.ParseEnv(text); err != nil || values["APP_KEY"] != "" || !strings.Contains(text, "APP_KEY=") || projectStage(in) != "" {
		in.does("change")
		return
	}
	in.Append(".env", "")
}
