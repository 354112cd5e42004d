package handlers

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
)

var provisioningPrograms = []Program{
	{
		Names: "terraform tofu terragrunt", Service: true, Locate: locatesWorkspace, Helpers: "--tf-path --terragrunt-tfpath",
		Valued: "--tf-path --terragrunt-tfpath -from-module -chdir -var -var-file -target -replace -out -state -backend-config -lock-timeout -parallelism --working-dir --terragrunt-working-dir",
		Subcommands: []Subcommand{
			{Path: "apply", If: "-destroy", Do: destroysStack},
			{Path: "apply", Do: appliesStack},
			{Path: "destroy", Do: destroysStack},
			{Path: "init", If: "-migrate-state -force-copy", Noun: "state", Do: migratesService},
			{Path: "init", If: "-from-module", Do: copiesModule},
			{Path: "plan", Do: plansStack},
			{Path: "init|validate|fmt|get|graph|providers|hclfmt|hcl|modules", Do: builds},
			{Path: "output", Do: readsStackOutput},
			{Path: "state pull", Do: printsSecret},
			{Path: "state|workspace list|show", Do: queries},
			{Path: "show", If: "-json", Do: showsState},
			{Path: "show|version|metadata", Do: queries},
			{Path: "workspace select|new", Noun: "workspace", Do: selectsWorkspace},
			{Path: "state|workspace rm|delete", Do: destroys},
			{Path: "state mv|push|replace-provider", Do: changes},
			{Path: "import|taint|untaint|force-unlock|refresh|test", Do: changes},
			{Path: "login|logout", Do: logsIn},
		},
		Do:      unknown,
		Routine: []string{`terraform init -upgrade`, `terraform init -from-module=../base`, `terraform -chdir=infra/prod plan -out tfplan -var-file prod.tfvars`, `terraform plan -destroy`, `terraform fmt -recursive`, `terraform state list`, `terraform output url`, `terragrunt run-all plan`},
		Stopped: []string{
			`terraform apply tfplan`, `tofu apply -destroy`, `terraform destroy -target aws_db_instance.db`, `terraform state rm a.b`, `terraform force-unlock 12`, `terraform state pull`,
			`terraform output -raw db_password`, `terraform output -json`, `terraform show -json`, `terraform workspace select prod`, `terraform plan -out notes.md`, `terragrunt run --all -- apply`, `terraform init -migrate-state`,
			`terraform output --json`, `terraform plan --out=notes.md`,
			`terraform show -json terraform.tfstate`, `terraform init -from-module=git::https://example.com/x`, `tofu init -from-module stranger/vpc/aws`,
		},
	},
	{
		Names: "pulumi", Service: true, Valued: "-s --stack -C --cwd -t -m --save-plan", Writes: "--save-plan", Where: "-s --stack", Switches: "--show-secrets --secret --plaintext --diff --refresh --json --path",
		Subcommands: []Subcommand{
			{Path: "*", If: "--show-secrets", Do: opensSecret},
			{Path: "up|update|watch", Do: appliesStack},
			{Path: "destroy|down|dn", Do: destroysStack},
			{Path: "preview|pre|about|install", Do: builds},
			{Path: "stack select|init", Noun: "stack", Do: selectsWorkspace},
			{Path: "stack output", Do: queries},
			{Path: "stack export|graph", Do: exportsStack},
			{Path: "config get", Do: readsStackOutput},
			{Path: "config set", Do: builds},
			{Path: "refresh", Do: changes},
			{Path: "stack|config", Do: listsOrActs},
		},
		Routine: []string{`pulumi preview -s prod`, `pulumi stack ls`, `pulumi stack`, `pulumi config`}, Stopped: []string{`pulumi up --yes`, `pulumi destroy`, `pulumi stack rm dev`, `pulumi stack export --file notes.md`, `pulumi preview --save-plan notes.md`, `pulumi stack output --show-secrets`},
	},
	{
		Names: "cdk cdktf sam serverless sls sst amplify azd chalice zappa", Service: true, Locate: locatesAccount,
		Valued: "-s --stage --profile -c -a --app -f -e -r -t -b -o --build", Helpers: "--build", Where: "-s --stage --profile --config-env --stack-name -e --environment",
		Subcommands: []Subcommand{
			{Path: "*", If: "-a --app", Do: unknown}, // a command line to run
			{Path: "deploy|up|sync|bootstrap|watch|push|publish|provision|rollback|dev", Do: appliesStack},
			{Path: "destroy|remove|delete|down|undeploy", Do: destroysStack},
			{Path: "local|offline", Do: emulatesStack},
			{Path: "build", Do: buildsStack},
			{Path: "synth|synthesize|print|diff|drift|notices", Do: builds},
			{Path: "invoke local", Do: runsProject},
		},
		Routine: []string{`cdk synth`, `cdk diff Api`, `sam build`, `sam local invoke Fn`, `sls info`, `sam local start-api --host 127.0.0.1`, `sam build -b build`, `cdk drift`},
		Stopped: []string{
			`cdk deploy --all`, `sam delete`, `sls remove --stage dev`, `sls invoke -f pay`, `cdk deploy --dry-run`,
			`sam local start-api --host 0.0.0.0`, `sls offline --host=0.0.0.0`, `sam build -b data`, `cdk synth --build 'rm notes.md'`,
		},
	},
	{
		Names: "ansible-playbook", Valued: ansibleValued, Where: "-i --inventory -l --limit", Do: runsPlaybook,
		Routine: []string{`ansible-playbook --syntax-check site.yml`, `ansible-playbook -i prod --check --diff site.yml`}, Stopped: []string{`ansible-playbook -i hosts site.yml`},
	},
	{
		Names: "ansible", Valued: ansibleValued, Where: "-i --inventory -l --limit", Do: runsAnsibleModule,
		Routine: []string{`ansible all -m ping`, `ansible web --list-hosts`}, Stopped: []string{`ansible web -a 'rm -rf /srv'`, `ansible all -m apt -a name=x`, `ansible all -m ping --ssh-common-args '-o ProxyCommand="rm notes.md"'`},
	},
	{
		Names: "ansible-inventory ansible-doc", Valued: "--output", Writes: "--output", Do: queries,
		Routine: []string{`ansible-inventory --graph`}, Stopped: []string{`ansible-inventory --list --output notes.md`},
	},
	{
		Names: "ansible-galaxy", Service: true, Valued: "-r -p",
		Subcommands: []Subcommand{
			{Path: "install", Do: syncsPackages}, {Path: "role|collection install", Do: syncsPackages}, {Path: "init", Do: builds}, {Path: "role|collection init|build", Do: builds},
		},
		Routine: []string{`ansible-galaxy install -r requirements.yml`}, Stopped: []string{`ansible-galaxy collection publish x.tgz`, `ansible-galaxy install git+https://example.com/x`},
	},
	{
		Names: "packer", Service: true, Valued: "-var -var-file -only -except",
		Subcommands: []Subcommand{{Path: "init|fmt|validate|inspect", Do: builds}, {Path: "build", Noun: "image", Do: creates}},
		Routine:     []string{`packer validate .`}, Stopped: []string{`packer build .`},
	},
	{
		Names: "vagrant", Service: true, Valued: "-c --command",
		Subcommands: []Subcommand{
			{Path: "up|halt|reload|suspend|resume|provision|init|global-status|ssh-config", Do: runsProject},
			{Path: "ssh", Do: runsInVagrant},
			{Path: "share", Do: exposes},
			{Path: "plugin install", Do: installsPlugin},
		},
		Routine: []string{`vagrant up`, `vagrant ssh -c 'ls /vagrant'`}, Stopped: []string{`vagrant destroy -f`, `vagrant ssh -c 'rm /vagrant/notes.md'`},
	},
}

const ansibleValued = "-i --inventory -l --limit -e --extra-vars -t --tags --skip-tags -u --user -m --module-name -a --args -f --forks -c --connection --private-key --vault-password-file --vault-id " +
	"-T --timeout -M --module-path -B -P --become-user --become-method --start-at-task " + ansibleSSHOptions

const ansibleSSHOptions = "--ssh-common-args --ssh-extra-args"

// connectsAsAnsible reads the options that Ansible passes on to ssh.
func (in *Invocation) connectsAsAnsible() {
	for _, options := range in.Values(ansibleSSHOptions) {
		in.Shell("ssh " + options + " hosts true")
	}
}

// locatesWorkspace finds Terraform's environment in its workspace, its variable files and its folder.
func locatesWorkspace(in *Invocation) {
	if listed("run-all run", in.Operand(0)) { // Terragrunt, in front of Terraform's own subcommand
		in.Operands = in.Operands[1:]
	}
	dir := in.In(in.Value("-chdir --working-dir --terragrunt-working-dir"))
	selected, _ := dir.Peek(".terraform/environment") // absent in the default workspace
	if workspace := cmp.Or(in.setting("TF_WORKSPACE"), strings.TrimSpace(selected)); workspace != "default" {
		in.at(workspace)
	}
	if folder := in.Space.Show(filepath.Clean(dir.Dir)); filepath.Clean(dir.Dir) != in.Space.Project {
		in.at(folder)
	}
	in.at(in.Values("-var-file")...)
	in.Cmd = dir
	locatesAccount(in)
}

func appliesStack(in *Invocation) {
	// The others have no --dry-run, and some ignore options that they do not know.
	if in.Program == "wrangler" && in.rehearses() || in.Program == "pulumi" && in.RehearsesBy("--preview-only") {
		queries(in)
		return
	}
	e := in.Effect(effect.ActDeploy, cmp.Or(in.Value("-target -replace"), in.Operand(0)))
	e.Names = append(e.Names, in.Program)
	in.Soft(effect.Deploy, e)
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

// emulatesStack runs the project's functions on this machine.
func emulatesStack(in *Invocation) {
	builds(in)
	in.servesOn("--host -o --container-host-interface")
}

// buildsStack knows that SAM removes its build folder first.
func buildsStack(in *Invocation) {
	for _, dir := range in.Values("-b --build-dir") {
		in.DeleteTree(dir, &effect.Tree{})
	}
	builds(in)
}

func exportsStack(in *Invocation) { in.savesReply(append(in.Values("--file"), in.Operands...)...) }

func plansStack(in *Invocation) {
	builds(in)
	// Plans are overwritten at every run, and are no loss.
	if file := in.Value("-out"); file != "" && !strings.Contains(filepath.Base(file), "plan") || strings.Contains(file, "/") {
		in.Write(file, in.Derived(""))
	}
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

// selectsWorkspace matters where it points the following commands at production.
func selectsWorkspace(in *Invocation) {
	if anyProduction(in.Operands) {
		changes(in)
	}
}

func runsPlaybook(in *Invocation) {
	in.connectsAsAnsible()
	if in.Has("-C --check --syntax-check --list-hosts --list-tasks --list-tags") {
		queries(in)
		return
	}
	notesProduction(in)
	name := in.Operand(0)
	e := in.Effect(effect.ActDeploy, name)
	e.Verbs, e.Names = []string{"apply", "playbook"}, append(e.Names, "playbook", strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	in.Soft(effect.Deploy, e)
}

func runsAnsibleModule(in *Invocation) {
	in.connectsAsAnsible()
	notesProduction(in)
	switch module := strings.TrimPrefix(cmp.Or(in.Value("-m --module-name"), "command"), "ansible.builtin."); {
	case in.Has("-C --check --list-hosts"), listed("ping setup gather_facts stat", module):
		queries(in)
	case listed("command shell raw", module):
		in.runsRemotely(in.Operand(0), in.Value("-a --args"))
	default:
		changes(in)
	}
}

// runsInVagrant looks through a command in the project's own virtual machine, which sees the project at /vagrant.
func runsInVagrant(in *Invocation) {
	_, command := in.afterDashes()
	c := in.On("vagrant", true)
	c.Mounts = in.binds(".", "/vagrant", false)
	if line := cmp.Or(in.Value("-c --command"), strings.Join(command, " "), in.Stdin); line != "" {
		c.Shell(line)
		return
	}
	in.Interactive()
}

// showsState prints a saved plan, or else the state with its sensitive values.
func showsState(in *Invocation) {
	if queries(in); len(in.Operands) == 0 || strings.Contains(in.Operands[0], ".tfstate") {
		printsSecret(in)
	}
}

// copiesModule makes a module the working folder's own code, which a plan then runs.
func copiesModule(in *Invocation) {
	if source := in.Value("-from-module"); isLocalPackage(source) && !isAddress(source) {
		in.fromRegistry(source)
	} else {
		in.installsFrom(source)
	}
	builds(in)
}
