package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// Tools that act on this machine's files.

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
	action, _, _ := changeIn(t.words)
	edits := action == effect.ActDelete || action == effect.ActCreate || action == effect.ActChange
	ofFiles := len(t.words) == 1 || anyListed("file files directory folder dir text block symbol lines content regex", t.words)
	if !local || !edits || !ofFiles || anyListed("run exec execute import", t.words) {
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
