package script

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

// record adds the effects of one operation.
func (r *run) record(op code.Op) {
	switch op.Kind {
	case code.Shell, code.Exec:
		r.command(op)
	case code.Request, code.Socket:
		r.send(op)
	case code.SQL:
		r.query(op)
	case code.Remote:
		r.change(op)
	case code.Listen:
		// Node's servers listen everywhere unless told otherwise, so that says nothing of intent.
		if op.Target != "" || r.lang != code.JavaScript {
			r.Listen(r.text(op.Target, nil))
		}
	case code.Kill:
		r.Capture("kill", r.text(op.Target, nil))
	case code.Print:
		r.Outputs(r.carried(op.Flow))
	case code.Foreign:
		if op.Service == "" {
			r.Unknown(op.API, "calls "+op.API+", which may send, pay or publish something")
		} else {
			r.Unknown(op.Service, "calls "+op.Service+", a library whose effects the gate does not know")
		}
	case code.Eval:
		r.Code(op.API, r.Derived("code", r.taint(op.Flow), r.importedFrom(op), r.Stdin))
	case code.Obscure, code.Unparsed:
		name := "inline code"
		if op.File != "" {
			name = r.Space.Show(op.File)
		}
		r.Unknown(name, "runs "+name+", which "+string(op.Detail))
	default:
		r.useFiles(op)
	}
}

// importedFrom returns a hole for a module that is imported straight from a URL.
func (r *run) importedFrom(op code.Op) string {
	if op.API == "import" && len(op.Flow) == 1 && op.Flow[0].Kind == code.FromNetwork {
		return r.Hole(trace.Hole{Origin: op.Flow[0].Name.String()})
	}
	return ""
}

func (r *run) useFiles(op code.Op) {
	var tree *effect.Tree
	if op.Tree {
		tree = &effect.Tree{}
	}
	switch op.Kind {
	case code.Read:
		r.remember(code.FromFile, op.Target, r.ReadTree(r.nearby(op.Target, op.Flow), tree))
	case code.Write:
		r.write(op)
	case code.Edit:
		added := string(op.Detail)
		if taint := r.Taint(r.taint(op.Flow)); taint.Origin != "" || taint.Secret != "" {
			added += r.carried(op.Flow)
		}
		r.Modify(r.nearby(op.Target, nil), string(op.To), added)
	case code.Append:
		r.Append(r.nearby(op.Target, nil), r.text(op.Detail, op.Flow))
	case code.MakeDir:
		if op.Target.Known() {
			r.Mkdir(string(op.Target), true)
		}
	case code.Delete:
		r.DeleteTree(r.path(op.Target, op.Flow), tree)
	case code.Move, code.Copy:
		from := r.path(op.Target, op.Flow)
		to := r.Into(from, r.nearby(op.To, nil))
		if op.Kind == code.Move {
			r.Move(from, to)
		} else {
			r.Copy(from, to)
		}
	case code.Link:
		r.Link(r.path(op.Target, op.Flow), r.path(op.To, nil), true)
	case code.Chmod:
		switch target := r.nearby(op.Target, op.Flow); {
		case !op.Detail.Known():
			r.Modify(target, "", "")
		case op.Tree:
			r.Capture("chmod", "-R", string(op.Detail), target)
		default:
			r.Capture("chmod", string(op.Detail), target)
		}
	}
}

func (r *run) write(op code.Op) {
	target, text := r.nearby(op.Target, nil), r.text(op.Detail, op.Flow)
	if r.modules.sought[target] && r.Exists(target) != workspace.File {
		r.Unknown(target, "writes the module "+r.Space.Show(target)+" and imports it")
	}
	if op.Target.Shape() == code.Below {
		r.Modify(target, "", text) // one file below a folder does not replace all that is in it
		return
	}
	r.Write(target, text)
}

func (r *run) command(op code.Op) {
	c := r.In(r.text(op.Dir, nil))
	for _, assignment := range op.Env {
		name, value, _ := strings.Cut(r.text(assignment, nil), "=")
		c = c.With(name, value)
	}
	if op.Detail != "" {
		c = c.Fed(r.text(op.Detail, op.Flow))
	}
	name, argv := op.Target, []string{"sh", "-c", r.text(op.Target, op.Flow)}
	if op.Kind == code.Exec {
		name, argv = op.Argv[0], nil
		for _, word := range op.Argv {
			argv = append(argv, r.path(word, op.Flow))
		}
	}
	if words := strings.Fields(string(name)); r.peer != "" && len(words) > 0 && names.IsShell(path.Base(words[0])) &&
		!slices.Contains(words, "-c") && (op.Kind == code.Shell || !slices.Contains(argv, "-c")) {
		r.Downloaded("a shell's input", r.peer) // a reverse shell
	}
	output := c.Capture(argv...)
	r.remember(code.FromCommand, name, output)
	r.Outputs(r.carried(nil, output)) // the script may leave its output connected
}

func (r *run) send(op code.Op) {
	request := trace.Request{URL: r.text(op.Target, op.Flow), Headers: r.carried(op.Headers), Body: r.carried(op.Flow, r.Stdin)}
	if r.mocks && r.Taint(request.Headers, request.Body).Secret == "" {
		return
	}
	var reply string
	switch method := r.text(op.Detail, nil); {
	case method == "GET" || method == "HEAD" || method == "OPTIONS" || op.Kind == code.Socket && len(op.Flow) == 0:
		reply = r.Fetch(request)
	default:
		request.Verb = cmp.Or(r.Show(method), "send")
		reply = r.Send(request)
	}
	r.remember(code.FromNetwork, op.Target, reply)
}
