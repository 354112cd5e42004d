package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// pullsVariables writes a project's hosted variables to the file where its tools expect them.
func pullsVariables(in *Invocation) {
	if queries(in); effect.LooksProduction(in.Where) {
		in.opens("production variables")
	}
	if in.Path[0] == "env" {
		in.Write(cmp.Or(in.Operand(0), ".env.local"), in.Secret("vercel variables"))
	}
}

// forwardsEvents is routine if they go to this machine.
func forwardsEvents(in *Invocation) {
	if to := in.Value("-f --forward-to"); trace.LocalHost(names.Host(to)) || isDigits(to) {
		queries(in)
	} else {
		in.does("change")
	}
}

func queriesHostedPostgres(in *Invocation) {
	in.hostedDatabase(in.Operand(0)).session(in, sql.Postgres, in.Values("-c --command"), in.Values("-f --file"))
}

// queriesHosted runs the SQL in the options that the spec's target names, or else in the operands.
func queriesHosted(in *Invocation) {
	name, statements := in.Operand(0), in.Values(in.Spec().Target)
	if in.Spec().Target == "" && name != "" {
		name, statements = "", []string{strings.Join(in.Operands, " ")}
	}
	in.hostedDatabase(cmp.Or(in.Value("--database --dataset_id"), name)).session(in, sql.Any, statements, in.Values("--file"))
}

// hostedDatabase is a database that is reached through a service's client, and so a local one only if that says so.
func (in *Invocation) hostedDatabase(name string) database {
	if in.RehearsesBy("--local") {
		return database{name: name}
	}
	return database{name: name, stage: strings.TrimSpace(in.Program + " " + in.Where)}
}
