package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/sql"
)

// hostedDatabase is a database that is reached through a service's client, and so never a local one.
func (in *Invocation) hostedDatabase(name string) database {
	return database{name: name, stage: strings.TrimSpace(in.Program + " " + in.Where)}
}

func queriesHostedPostgres(in *Invocation) {
	in.hostedDatabase(in.Operand(0)).session(in, sql.Postgres, in.Values("-c --command"), in.Values("-f --file"))
}

func queriesD1(in *Invocation) {
	db := in.hostedDatabase(in.Operand(0))
	if in.Has("--local") {
		db.stage = ""
	}
	db.session(in, sql.SQLite, in.Values("--command"), in.Values("--file"))
}

func queriesAWSDatabase(in *Invocation) {
	in.queriesHosted(in.Value("--database"), in.Value("--sql --query-string"))
}

func queriesBigQuery(in *Invocation) {
	if in.Has("--dry_run") {
		queries(in)
		return
	}
	if table := in.Value("--destination_table"); table != "" {
		in.alters(effect.ActChange, effect.DataLoss, table)
	}
	in.queriesHosted(in.Value("--dataset_id"), cmp.Or(strings.Join(in.Operands, " "), in.Stdin))
}

func (in *Invocation) queriesHosted(name, statements string) {
	switch file, isFile := strings.CutPrefix(statements, "file://"); {
	case statements == "": // they are given in some way that the table does not know
		unknown(in)
	case isFile:
		in.hostedDatabase(name).runsFile(in, sql.Any, file)
	default:
		in.hostedDatabase(name).runs(in, sql.Any, statements)
	}
}
