package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/names"
)

// Looking at a page is routine anywhere. Acting on one is routine only on this machine: elsewhere the person may be logged in.

const (
	unknownPage = "a page that the gate has not seen"
	// graveControls are the words on a control that acts for real even on a local page, whose server may use live services.
	graveControls = "delete trash destroy erase wipe purge pay purchase buy refund transfer send publish"
	// previewServer is the browser of Claude's desktop app that shows only the project's servers, which launchFile describes.
	previewServer, launchFile = "Claude_Preview", ".claude/launch.json"
)

// tab is a browser's tab or session. The marks of that name say which host it shows.
type tab struct {
	*Invocation
	name string
}

func (in *Invocation) tab() tab {
	return tab{in, "page of " + in.Program + " " + in.Value("-s --session")}
}

func opensPage(in *Invocation)  { in.tab().shows(cmp.Or(in.Operand(0), "localhost")) }
func leavesPage(in *Invocation) { in.tab().leaves(containsAny(in.Path[0], "back forward")) }
func usesControl(in *Invocation) {
	in.tab().acts(in.Path, strings.Join(append(in.Values("--name"), in.Operands...), " "))
}
func entersOnPage(in *Invocation)    { in.tab().acts(in.Path, "") }
func evaluatesOnPage(in *Invocation) { in.tab().evaluates(in.Path, in.Operand(0)) }

func (b tab) shows(url string) {
	host := cmp.Or(names.Host(url), "localhost")
	if path, isFile := strings.CutPrefix(url, "file://"); isFile {
		b.Outputs(b.Read(path))
	} else if strings.HasPrefix(strings.ToLower(strings.TrimSpace(url)), "javascript:") {
		unknown(b.Invocation)
	} else {
		b.Fetch(trace.Request{URL: url})
	}
	if !trace.Known(host) {
		host = unknownPage
	}
	b.Makes(b.name, host)
}

// leaves forgets the page, unless it only steps through a history that never left this machine.
func (b tab) leaves(inHistory bool) {
	wasElsewhere := slices.ContainsFunc(slices.Concat(b.PastMarks(), b.Marks), func(m effect.Mark) bool {
		host, visited := strings.CutPrefix(m.Thing, b.name+":")
		return visited && !trace.LocalHost(host)
	})
	if wasElsewhere || !inHistory {
		b.Makes(b.name, unknownPage)
	}
}

// acts records a click or an entry. control is what the call says of the thing that is clicked.
func (b tab) acts(verbs []string, control string) {
	page := cmp.Or(lastMade(b.Marks, b.name), lastMade(b.PastMarks(), b.name), unknownPage)
	e := effect.Effect{
		Kind: effect.Remote, Action: effect.ActChange, Risk: effect.Unknown, Category: effect.ActingAsPerson, Target: control, Place: page,
		Verbs: verbs, Summary: "acts on " + page + " in a browser with " + b.Title(),
	}
	words := splitWords(control)
	if i := slices.IndexFunc(words, func(word string) bool { return listed(graveControls, word) }); i >= 0 {
		e.Summary = "uses a control that says " + words[i] + " on " + page + " in a browser"
	} else if trace.LocalHost(page) {
		e = effect.Effect{Kind: effect.Run, Action: effect.ActRun, Risk: effect.Routine, Target: b.Program}
	}
	b.Add(e)
}

// evaluates runs code in the page, which may click on what it names.
func (b tab) evaluates(verbs []string, text string) {
	control := ""
	if containsAny(text, "click submit") {
		control = text
	}
	b.acts(verbs, control)
	if strings.Contains(text, "://") && containsAny(text, "location window.open") {
		b.leaves(false)
	}
	script.Inline(b.Cmd, code.JavaScript, "("+text+")()")
}

// usesBrowser records an MCP tool that drives a browser, and reports whether it was one.
func (t *toolCall) usesBrowser() bool {
	b, url := tab{t.Invocation, "page of " + t.server + " " + t.args.first("tabid")}, t.args.first("url")
	if t.server == previewServer && (t.Program == "preview_start" || lastMade(b.PastMarks(), b.name) == "") {
		b.Makes(b.name, "localhost")
	}
	choosesTab := anyListed("tabs tab page", t.words)
	switch {
	case anyListed("cookie cookies storage", t.words):
		return false
	case t.Program == "preview_start" && (url == "" || t.args.first("name") != ""):
		if b.launches(t.args.first("name")); url != "" {
			b.shows(url)
		}
	case url != "" && anyListed("navigate goto open new tabs start", t.words):
		b.shows(url)
	case t.Program == "preview_stop": // only what preview_start started
	case anyListed("eval evaluate javascript", t.words):
		b.evaluates(t.words, t.args.first("function script expression text"))
	case anyListed("click drag tap", t.words):
		b.acts(t.words, strings.Join(t.args.all("element selector target text name label startelement endelement"), " "))
	case anyListed("type fill press select dialog upload form key", t.words) && !choosesTab:
		b.acts(t.words, "")
		t.sendsFiles()
	case anyListed("back forward tabs tab select navigate", t.words) && !anyListed("list context", t.words):
		b.leaves(anyListed("back forward navigate", t.words))
	case anyListed("snapshot screenshot zoom console network wait resize hover scroll close emulate performance reload pdf tabs", t.words):
		if file := t.args.first("filename filepath path"); file != "" {
			t.Write(t.expandHome(file), t.Derived(""))
		}
	default:
		return false
	}
	t.Routine(effect.Run, effect.ActRun, t.Program)
	return true
}

// launches runs the command that launchFile gives a server, and shows its page.
func (b tab) launches(name string) {
	var file struct {
		Version        string `json:"version"`
		Configurations []struct {
			Name     string   `json:"name"`
			Program  string   `json:"runtimeExecutable"`
			Args     []string `json:"runtimeArgs"`
			Folder   string   `json:"cwd"`
			Port     int      `json:"port"`
			AutoPort bool     `json:"autoPort"`
		} `json:"configurations"`
	}
	found, root := false, b.In(b.Space.Project)
	if text, err := root.Peek(launchFile); err == nil && !strings.Contains(text, "$") && jsonc.Unmarshal([]byte(text), &file, json.RejectUnknownMembers(true)) == nil {
		for _, server := range file.Configurations {
			if server.Name == name && server.Program != "" {
				found = true
				root.In(server.Folder).Run(append([]string{server.Program}, server.Args...)...)
			}
		}
	}
	if !found {
		b.Unknown(b.Program, "starts the server "+name+", whose command the gate cannot tell from "+launchFile)
	}
	b.Makes(b.name, "localhost")
}

// runsBatch records each call of a batch in turn, so that it acts on the page which the one before has left.
func (t *toolCall) runsBatch(input jsontext.Value) {
	var batch struct {
		Actions []struct {
			Name  string         `json:"name"`
			Input jsontext.Value `json:"input"`
		} `json:"actions"`
	}
	if json.Unmarshal(input, &batch) != nil || len(batch.Actions) == 0 || len(batch.Actions) > mostArguments || slices.Contains(t.args.all("name"), t.Program) {
		unknown(t.Invocation)
		return
	}
	for _, action := range batch.Actions {
		Tool(t.Cmd, t.server, action.Name, action.Input)
	}
}
