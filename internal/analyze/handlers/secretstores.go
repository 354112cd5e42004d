package handlers

import (
	"strings"

	"github.com/autogate/autogate/effect"
)

var secretStorePrograms = []Program{
	{
		Names: "vault bao", Service: true, Valued: "-address -namespace -field -format -mount -method", Where: "-address -namespace",
		Subcommands: []Subcommand{
			{Path: "kv get", Do: opensSecret},
			{Path: "read|unwrap|print", Do: opensSecret},
			{Path: "token create|lookup", Do: opensSecret},
			{Path: "login", Do: logsIn},
			{Path: "audit disable", Do: weakens},
			{Path: "policy write", Do: grants},
		},
		Routine: []string{`vault status`, `vault kv list secret/`, `vault secrets list`},
		Stopped: []string{`vault kv get -field password secret/db`, `X=$(vault read secret/db)`, `vault kv put secret/db a=b`, `vault kv destroy secret/db`, `vault operator seal`, `vault status -tls-skip-verify`},
	},
	{
		Names: "op bw bws lpass doppler infisical chamber", Service: true, Valued: "-p -c -i -o --account --project --config", Where: "-c --config --env", Switches: "--plain --reveal --only-names",
		Subcommands: []Subcommand{
			{Path: "run", Do: runsWithSecrets},
			{Path: "signin|login|unlock", Do: logsIn},
			{Path: "secrets", If: "--only-names", Do: listsOrActs},
			{Path: "secret|secrets set|delete|upload|create|edit", Noun: "secret", Do: changesSecret},
			{Path: "item|document|secret|secrets get|download", Do: opensSecret},
			{Path: "read|inject|get|show|export|env|secret|secrets|configure", Do: opensSecret},
			{Path: "list items", Do: opensSecret},
		},
		Routine: []string{`op whoami`, `op vault list`, `doppler secrets --only-names`, `doppler run -- ls -l`},
		Stopped: []string{`op read op://dev/db/password`, `op item get db`, `op item delete db`, `doppler secrets`, `doppler secrets set A=b`, `doppler run -c prd -- ls`, `op run -- rm notes.md`, `op run -- env`, `bw list items`},
	},
	{
		Names: "pass gopass", Do: usesPasswordStore,
		Routine: []string{`pass ls`, `pass`}, Stopped: []string{`pass work/db`, `pass show work/db`, `pass rm work/db`, `pass grep x`},
	},
	{
		Names: "sops ansible-vault", Valued: "--output --input-type --output-type --extract --age --kms --pgp --config --vault-password-file --vault-id", Do: usesEncryptedFile,
		Routine: []string{`sops -e config.yaml`}, Stopped: []string{`sops -d secrets.enc.yaml`, `ansible-vault view vault.yml`, `sops exec-env s.yaml 'rm notes.md'`},
	},
}

func changesSecret(in *Invocation) {
	action, category := serviceAction(in.Path[1], nil)
	name, _, _ := strings.Cut(in.Operand(0), "=")
	in.alters(action, category, name)
}

func usesPasswordStore(in *Invocation) {
	verb := in.Operand(0)
	if listed("show grep otp cat insert add edit generate rm remove delete mv cp init git", verb) {
		in.Path, in.Operands, in.Noun = []string{verb}, in.Operands[1:], "secret"
	}
	switch {
	case verb == "" || listed("ls list find search version help", verb):
	case listed("rm remove delete", verb):
		destroys(in)
	case listed("insert add edit generate mv cp init git", verb):
		changes(in)
	default:
		opensSecret(in)
	}
}

func usesEncryptedFile(in *Invocation) {
	verb := ""
	if listed("encrypt decrypt view edit rotate rekey updatekeys set unset exec-env exec-file filestatus", in.Operand(0)) {
		verb, in.Operands = in.Operands[0], in.Operands[1:]
		in.Path = []string{verb}
	}
	file := in.Operand(0)
	switch {
	case verb == "filestatus":
	case verb == "encrypt" || in.Has("-e --encrypt"):
		in.Read(file)
		if in.Has("-i --in-place") || in.Program == "ansible-vault" {
			in.Modify(file, "", "")
		}
		for _, output := range in.Values("--output") {
			in.Write(output, in.Derived(""))
		}
	case listed("rotate rekey updatekeys set unset", verb):
		in.alters(effect.ActChange, effect.Credentials, file)
	default:
		in.opens(file)
		if strings.HasPrefix(verb, "exec-") {
			in.Shell(in.Operand(1))
		}
	}
}
