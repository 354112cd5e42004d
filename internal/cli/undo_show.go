package cli

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/undo"
	"github.com/autogate/autogate/internal/workspace"
)

// callJSON is a call as --json shows it.
type callJSON struct {
	Version int       `json:"version"`
	ID      string    `json:"id"`
	Kind    undo.Kind `json:"kind"`
	Time    time.Time `json:"time"`
	Host    string    `json:"host,omitzero"`
	Session string    `json:"session,omitzero"`
	CallID  string    `json:"callId,omitzero"`
	Project string    `json:"project"`
	Tool    string    `json:"tool,omitzero"`
	Call    string    `json:"call,omitzero"`
	Undone  bool      `json:"undone"`

	Changes      []changeJSON `json:"changes"`
	Irreversible []string     `json:"irreversible"`
}

type changeJSON struct {
	Path     string `json:"path"`
	Change   string `json:"change"`
	Folder   bool   `json:"folder,omitzero"`
	Git      bool   `json:"git,omitzero"`
	NotSaved string `json:"notSaved,omitzero"`
	Diff     string `json:"diff,omitzero"`
}

// asJSON describes a call. diff may be nil.
func asJSON(call *undo.Call, diff func(undo.Change) string) callJSON {
	out := callJSON{
		Version: undo.Version, ID: call.ID, Kind: call.Kind, Time: call.Start, Host: call.Host, Session: call.Session, CallID: call.CallID,
		Project: call.Project, Tool: call.Tool, Call: call.Text, Undone: call.Undone(), Irreversible: call.Beyond,
	}
	for _, change := range call.Changes {
		if change.InGit() && change.Incidental() {
			continue
		}
		item := changeJSON{Path: change.Path(), Change: happened(change), Folder: isFolder(change), Git: change.InGit(), NotSaved: change.Before.Skip.String()}
		if diff != nil {
			item.Diff = diff(change)
		}
		out.Changes = append(out.Changes, item)
	}
	return out
}

func happened(change undo.Change) string {
	switch {
	case !change.Before.Exists():
		return "created"
	case !change.After.Exists():
		return "deleted"
	}
	return "changed"
}

func isFolder(change undo.Change) bool {
	return change.Before.Mode.IsDir() || !change.Before.Exists() && change.After.Mode.IsDir()
}

// heading is a call's line in a list.
func heading(call *undo.Call) string {
	const longest, sessionStart = 120, 8
	words := []string{call.ID, call.Start.Local().Format(localTime)}
	switch call.Kind {
	case undo.ToolCall:
		words = append(words, strings.TrimSpace(call.Host+" "+call.Session[:min(len(call.Session), sessionStart)]), call.Tool+"  "+display.Shorten(call.Text, longest))
	case undo.Undo:
		words = append(words, display.Shorten(call.Text, longest))
	default:
		words[1] = call.End.Local().Format(localTime)
		words = append(words, "between calls, by you or a background job")
	}
	if call.Undone() {
		words = append(words, "(undone)")
	}
	return display.Line(strings.Join(words, "  "))
}

// name is what a person calls the place of a change.
func (c *callChoice) name(change undo.Change) string {
	path := filepath.ToSlash(change.Path())
	shown := c.space.Show(change.Path())
	if isFolder(change) {
		return shown + "/"
	}
	if !change.InGit() {
		return shown
	}
	_, branch, isBranch := strings.Cut(path, "/refs/heads/")
	_, tag, isTag := strings.Cut(path, "/refs/tags/")
	switch {
	case isBranch:
		return "git: branch " + branch
	case isTag:
		return "git: tag " + tag
	case strings.Contains(path, "/objects/"):
		return "git: objects"
	case strings.HasSuffix(path, "/refs/stash"):
		return "git: stashes"
	}
	return "git: " + strings.TrimPrefix(shown, ".git/")
}

// changeLines gathers a line for each change. What comes or goes with its folder is only counted.
type changeLines struct {
	*callChoice
	lines []string
	seen  map[string]bool
	// folder is that of the last line, verb what happens to it, and files how many it holds.
	folder, verb string
	files        int
}

func (l *changeLines) add(verb string, change undo.Change, note string) {
	switch {
	case l.folder != "" && verb == l.verb && workspace.Within(change.Path(), l.folder):
		if !isFolder(change) && !change.InGit() {
			l.files++
		}
		return
	case change.InGit() && change.Incidental() && filepath.Base(change.Path()) != ".git":
		return
	}
	l.closeFolder()
	line := fmt.Sprintf("%-9s %s", verb, l.name(change))
	if note != "" {
		line += ": " + note
	} else if isFolder(change) && happened(change) != "changed" {
		l.folder, l.verb = change.Path(), verb
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	if !l.seen[line] {
		l.seen[line], l.lines = true, append(l.lines, line)
	}
}

func (l *changeLines) closeFolder() {
	if l.files > 0 {
		l.lines[len(l.lines)-1] += " (" + display.Count(l.files, "file") + ")"
	}
	l.folder, l.files = "", 0
}

func (l *changeLines) print(out io.Writer, most int) {
	l.closeFolder()
	for _, line := range l.lines[:min(len(l.lines), most)] {
		fmt.Fprintln(out, " ", display.Line(line))
	}
	if len(l.lines) > most {
		fmt.Fprintf(out, "  and %d more\n", len(l.lines)-most)
	}
}

func printBeyond(out io.Writer, call *undo.Call) {
	for _, text := range call.Beyond {
		fmt.Fprintln(out, "  cannot be undone:", display.Line(text))
	}
}

// printPlan shows what an undo would do, and counts its steps.
func (c *callChoice) printPlan(out io.Writer, calls []*undo.Call, plan *undo.Plan) (ready, conflicts, obstacles int) {
	const mostShown = 50
	for _, call := range calls {
		fmt.Fprintln(out, heading(call))
		if printBeyond(out, call); !call.Confirmed && call.Kind == undo.ToolCall {
			fmt.Fprintln(out, "  The agent did not report this call's end, so edits made soon after it count as its own.")
		}
	}
	steps, held, blocked := changeLines{callChoice: c}, changeLines{callChoice: c}, changeLines{callChoice: c}
	for _, step := range plan.Steps {
		switch {
		case step.Obstacle != "":
			if blocked.add("no copy", step.Change, step.Obstacle); !step.Incidental() {
				obstacles++
			}
		case step.Conflict != "":
			held.add("conflict", step.Change, step.Conflict)
			conflicts++
		case step.Before.Exists():
			steps.add("restore", step.Change, "")
			ready++
		default:
			steps.add("remove", step.Change, "")
			ready++
		}
	}
	steps.print(out, mostShown)
	held.print(out, mostShown)
	blocked.print(out, mostShown)
	return ready, conflicts, obstacles
}

func (c *callChoice) printChanges(out io.Writer, call *undo.Call, most int) {
	lines := changeLines{callChoice: c}
	for _, change := range call.Changes {
		if change.Saved() {
			lines.add(happened(change), change, "")
		} else {
			lines.add("no copy", change, happened(change)+", and "+change.Before.Skip.String())
		}
	}
	lines.print(out, most)
	printBeyond(out, call)
}

// showCommand completes a command that shows the chosen calls.
func (a *app) showCommand(cmd *cobra.Command, show func(*callChoice, []*undo.Call, bool) error) *cobra.Command {
	var choice callChoice
	choice.addFlags(cmd)
	inJSON := cmd.Flags().Bool("json", false, "print a JSON array")
	cmd.Flags().BoolVar(&choice.all, "all", false, "also show what changed between calls")
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		calls, err := choice.calls(cmd, a.home, args)
		if err != nil {
			return err
		}
		if len(calls) == 0 && !*inJSON {
			say(cmd, "No call has changed anything in %s.", choice.space.Project)
			return nil
		}
		return show(&choice, calls, *inJSON)
	}
	return cmd
}

func (a *app) undoListCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list [ID]", Short: "List the calls that changed something, oldest first"}
	return a.showCommand(cmd, func(c *callChoice, calls []*undo.Call, inJSON bool) error {
		most, items := 5, []callJSON{}
		for _, call := range calls {
			if c.id != "" {
				most = len(call.Changes)
			}
			if inJSON {
				items = append(items, asJSON(call, nil))
			} else {
				fmt.Fprintln(cmd.OutOrStdout(), heading(call))
				c.printChanges(cmd.OutOrStdout(), call, most)
			}
		}
		if inJSON {
			return printJSON(cmd.OutOrStdout(), items)
		}
		return nil
	})
}

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diff [ID]", Short: "Show what agents changed in this project, call by call"}
	return a.showCommand(cmd, func(c *callChoice, calls []*undo.Call, inJSON bool) error {
		out := cmd.OutOrStdout()
		return c.store.Read(cmd.Context(), calls, func(contents func(undo.Entry) ([]byte, error)) error {
			diff := func(change undo.Change) string { return c.diff(change, contents) }
			items := []callJSON{}
			for _, call := range calls {
				if inJSON {
					items = append(items, asJSON(call, diff))
					continue
				}
				fmt.Fprintln(out, heading(call))
				c.printChanges(out, call, len(call.Changes))
				for _, change := range call.Changes {
					fmt.Fprint(out, display.Block(diff(change)))
				}
				fmt.Fprintln(out)
			}
			if inJSON {
				return printJSON(out, items)
			}
			return nil
		})
	})
}

// diff shows a change to a file in the unified format, or says why it does not.
func (c *callChoice) diff(change undo.Change, contents func(undo.Entry) ([]byte, error)) string {
	const largest = 2 << 20
	before, after, name := change.Before, change.After, display.Line(c.space.Show(change.Path()))
	text := ""
	if before.Exists() && after.Exists() && before.Mode != after.Mode {
		text = fmt.Sprintf("%s: mode %v became %v\n", name, before.Mode, after.Mode)
	}
	switch {
	case change.InGit():
		return ""
	case before.Skip != 0 || after.Skip != 0:
		return text
	case before.IsSecret() || after.IsSecret():
		return text + name + ": holds secrets, so is not shown\n"
	case max(before.Size, after.Size) > largest:
		return text + fmt.Sprintf("%s: %d bytes became %d\n", name, before.Size, after.Size)
	}
	var sides [2]string
	labels := [2]string{"a/" + name, "b/" + name}
	for i, e := range [...]undo.Entry{before, after} {
		data, err := contents(e)
		switch {
		case err != nil:
			return text + name + ": " + err.Error() + "\n"
		case bytes.IndexByte(data, 0) >= 0:
			return text + fmt.Sprintf("%s: binary, %d bytes became %d\n", name, before.Size, after.Size)
		case e.Mode&fs.ModeSymlink != 0:
			data = slices.Concat([]byte("a link to "), data, []byte("\n"))
		case !e.Exists():
			labels[i] = "/dev/null"
		}
		sides[i] = string(data)
	}
	return text + udiff.Unified(labels[0], labels[1], sides[0], sides[1])
}
