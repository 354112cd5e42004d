package script

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// connection returns the database that an operation reaches. scratch is set if nothing there outlives the script or its test.
func (r *run) connection(op code.Op, target code.Text) (address string, scratch bool) {
	if address = r.text(target, op.Flow); address == "" {
		if value, set := r.variable("DATABASE_URL", true); set {
			address = value
		}
		if r.test && (r.mocks || address == "") {
			return address, true
		}
	}
	name, _, _ := strings.Cut(filepath.Base(address), "?")
	forTests := r.test && trace.IsTest(name) && (trace.LocalHost(names.Host(address)) || strings.HasPrefix(address, "file:"))
	return address, forTests || strings.HasSuffix(address, ":memory:") || address == "sqlite://" || target.Shape() == code.Temporary
}

// query hands SQL to the table entry of the client that speaks to the same database.
func (r *run) query(op code.Op) {
	address, scratch := r.connection(op, op.Target)
	if scratch {
		return
	}
	statements := r.text(op.Detail, op.Flow)
	switch file, isURL := strings.CutPrefix(address, "sqlite:///"); {
	case isURL || strings.Contains(strings.ToLower(op.Service), "sqlite") || op.Service == "duckdb":
		r.Capture("sqlite3", cmp.Or(file, r.Derived("the database")), statements)
	case address == "":
		r.Capture("psql", r.Derived("the database"), "-c", statements)
	case strings.Contains(address, "://") || strings.Contains(address, "=") || !trace.Known(address):
		r.Capture("psql", address, "-c", statements)
	default:
		r.Capture("psql", "-h", address, "-c", statements)
	}
}

// change records a call to an ORM that changes or removes something.
func (r *run) change(op code.Op) {
	address, scratch := r.connection(op, op.To)
	if scratch {
		return
	}
	method, target := string(op.Detail), r.text(op.Target, nil)
	e := effect.Effect{
		Kind: effect.Remote, Action: effect.ActDelete, Target: cmp.Or(target, filepath.Base(cmp.Or(address, op.Service, method))),
		Place: cmp.Or(names.Host(address), op.Service), Verbs: []string{op.Verb}, Broad: op.Tree, Irreversible: true,
		Summary: strings.TrimSpace("calls " + method + " " + target),
	}
	if op.Verb == "update" {
		e.Action = effect.ActChange
	}
	if op.Service != "" {
		e.Summary += " through " + op.Service
	}
	r.Soft(effect.DataLoss, e)
}
