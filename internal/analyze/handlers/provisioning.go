package handlers

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
)

// locatesWorkspace finds Terraform's environment in its workspace, its variable files and its folder.
func locatesWorkspace(in *Invocation) {
	selected, _ := in.Peek(".terraform/environment") // absent in the default workspace
	if workspace := cmp.Or(in.setting("TF_WORKSPACE"), strings.TrimSpace(selected)); workspace != "default" {
		in.at(workspace)
	}
	if folder := filepath.Clean(in.Dir); folder != in.Space.Project {
		in.at(in.Space.Show(folder))
	}
	in.at(in.Values("-var-file")...)
	in.at(in.setting("AWS_PROFILE"))
	notesProduction(in)
}

func destroysStack(in *Invocation) {
	targets := append(in.Values("-target --target"), in.Operands...)
	if len(targets) > 0 {
		in.alters(effect.ActDelete, effect.DataLoss, targets...)
		return
	}
	e := in.Effect(effect.ActDelete, "")
	e.Names = append(splitWords(in.Where), "stack", "infrastructure", "infra", in.Program)
	e.Summary += ", which deletes every resource of the stack"
	in.Soft(effect.DataLoss, e)
}

// readsStackOutput knows a secret by its name.
func readsStackOutput(in *Invocation) {
	queries(in)
	if name := in.Operand(0); anyListed(secretNouns+" key", splitWords(name)) {
		in.Outputs(in.Secret(name))
	} else if name == "" && in.Has("-json") { // this form shows sensitive values in the clear
		in.Outputs(in.Secret("terraform outputs"))
	}
}

// preparesAnsible looks through a password file that is a script, which Ansible runs.
func preparesAnsible(in *Invocation) {
	for _, source := range in.Values("--vault-password-file --vault-id") {
		file := source[strings.IndexByte(source, '@')+1:]
		if text, _ := in.Peek(file); len(shebang(text)) > 0 { // Ansible fails on a file that it cannot read
			in.Capture(in.Abs(file))
		}
	}
	notesProduction(in)
}

func runsPlaybook(in *Invocation) {
	name := in.Operand(0)
	e := in.Effect(effect.ActDeploy, name)
	e.Verbs, e.Names = []string{"apply", "playbook"}, append(e.Names, "playbook", strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	in.Soft(effect.Deploy, e)
}

func runsOnHosts(in *Invocation) { in.runsRemotely(in.Operand(0), in.Value("-a --args")) }

// runsInVagrant looks through a command in the project's own virtual machine, which sees the project at /vagrant.
func runsInVagrant(in *Invocation) {
	c := in.On("vagrant", true)
	c.Mounts = in.binds(".", "/vagrant", false)
	in.runsShellOn(c, cmp.Or(in.Value("-c --command"), strings.Join(in.AfterDashes(), " ")))
}
