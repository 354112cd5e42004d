package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// Tools that act on this machine's files or browser.

const pathKeys = "path paths file files filepath filepaths filename relativepath absolutepath pathinproject directory dir source destination attachment attachments localpath"

func (t *toolCall) expandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return t.Space.Home + path[1:]
	}
	return path
}

// onThisMachine reports whether the tool's paths are this machine's. A storage service has paths too.
func (t *toolCall) onThisMachine() bool {
	if t.args.first("owner repo bucket host projectid") != "" || anyListed("ssh remote sftp s3 drive dropbox", t.context) {
		return false
	}
	return anyListed("filesystem fs desktop serena ide jetbrains vscode editor", splitWords(t.server)) || slices.ContainsFunc(t.args.all(pathKeys), func(path string) bool {
		path = t.expandHome(path)
		return filepath.IsAbs(path) && (workspace.Within(path, t.Space.Home) || t.Space.InProject(path) || t.Space.InTemp(path))
	})
}

// usesFiles records what the tool does to files, and reports whether that is all that it does.
func (t *toolCall) usesFiles() bool {
	paths := t.args.all(pathKeys)
	if len(paths) == 0 {
		return false
	}
	for i := range paths {
		paths[i] = t.expandHome(paths[i])
	}
	local := t.onThisMachine()
	if onlyLooks(t.words) {
		for _, path := range paths {
			if local || t.isFile(path) {
				t.readsPath(path)
			}
		}
		return local && t.args.first("url uri") == ""
	}
	action, _, changing := changeIn(t.words)
	if !local || !changing || action != effect.ActDelete && action != effect.ActCreate && action != effect.ActChange ||
		!anyListed("file files directory folder dir text block symbol lines content regex", t.words) && len(t.words) > 1 || anyListed("run exec execute import", t.words) {
		return false
	}
	source, destination := t.expandHome(t.args.first("source")), t.expandHome(t.args.first("destination"))
	switch moves := anyListed("move rename copy", t.words) && !anyListed("symbol", t.words); {
	case moves && (source == "" || destination == ""):
		return false
	case moves && anyListed("copy", t.words):
		t.Copy(source, destination)
	case moves:
		t.Move(source, destination)
	default:
		for _, path := range paths {
			t.changesPath(path, action)
		}
	}
	return true
}

func (t *toolCall) readsPath(path string) {
	switch {
	case anyListed("list ls tree info metadata exists", t.words):
		t.Routine(effect.Read, effect.ActRead, t.Resolve(path))
	case anyListed("search grep find", t.words):
		t.Outputs(t.ReadTree(path, &effect.Tree{}))
	default:
		t.Outputs(t.Read(path))
	}
}

func (t *toolCall) changesPath(path string, action effect.Action) {
	content := t.args.first("content contents text")
	switch partial := anyListed("edit replace insert patch append symbol lines block", t.words) || t.args.first("mode") == "append"; {
	case partial:
		t.Modify(path, strings.Join(t.args.all("oldtext oldstring oldstr needle"), "\n"), strings.Join(t.args.all("newtext newstring newstr repl body content text"), "\n"))
	case action == effect.ActDelete:
		t.DeleteTree(path, &effect.Tree{})
	case anyListed("directory folder dir", t.words) && action == effect.ActCreate:
		t.Mkdir(path, true)
	default:
		t.Write(path, content)
	}
}

// sendsFiles records a secret file that is handed to a service.
func (t *toolCall) sendsFiles() {
	for _, path := range t.args.all(pathKeys) {
		if path = t.expandHome(path); t.isFile(path) {
			if secret := t.Taint(t.Read(path)).Secret; secret != "" {
				t.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Send, Action: effect.ActUpload, Target: path, Place: t.Where, Secret: secret, Summary: "hands the secrets in " + secret + " to " + t.Where})
			}
		}
	}
}

// usesBrowser records a browser tool, and reports whether it was one. Looking is routine
// anywhere. Acting on a page is routine only on this machine: elsewhere the person may be logged in.
func (t *toolCall) usesBrowser() bool {
	page := t.currentPage()
	switch url := t.args.first("url"); {
	case anyListed("cookie cookies storage", t.words):
		return false
	case url != "" && anyListed("navigate goto open new tabs", t.words):
		if strings.HasPrefix(strings.ToLower(strings.TrimSpace(url)), "javascript:") {
			return false
		}
		t.visits(url)
		t.Makes("page", trace.Host(url))
	case anyListed("click type fill press select drag evaluate dialog upload form key computer javascript", t.words) && !anyListed("tabs page screenshot", t.words):
		if !trace.LocalHost(page) {
			t.Add(effect.Effect{
				Kind: effect.Remote, Action: effect.ActChange, Risk: effect.Unknown, Category: effect.ActingAsPerson, Target: t.args.first("element selector"), Place: page,
				Verbs: t.words, Summary: "acts on " + page + " in a browser with " + t.Program,
			})
		}
		for _, text := range t.args.all("function script expression") {
			script.Inline(t.Cmd, code.JavaScript, "("+text+")()")
		}
		t.sendsFiles()
	case anyListed("back forward tabs tab", t.words) && !anyListed("list context", t.words), anyListed("select", t.words):
		if slices.ContainsFunc(t.PastMarks(), func(m effect.Mark) bool {
			host, visited := strings.CutPrefix(m.Thing, "page:")
			return visited && !trace.LocalHost(host)
		}) || !anyListed("back forward", t.words) {
			t.Makes("page", unknownPage)
		}
	case anyListed("snapshot screenshot console network wait resize hover scroll close emulate performance reload pdf tabs", t.words):
		if file := t.args.first("filename filepath path"); file != "" {
			t.Write(t.expandHome(file), t.Derived(""))
		}
	default:
		return false
	}
	t.Routine(effect.Run, effect.ActRun, t.Program)
	return true
}

const unknownPage = "a page that the gate has not seen"

// currentPage returns the host that the session last sent the browser to.
func (t *toolCall) currentPage() string {
	for _, m := range slices.Backward(t.PastMarks()) {
		if host, ok := strings.CutPrefix(m.Thing, "page:"); ok {
			return cmp.Or(host, "localhost")
		}
	}
	return unknownPage
}
