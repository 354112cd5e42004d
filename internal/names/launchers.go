// Code generated from programs/*.toml by "go generate ./programs". DO NOT EDIT.

package names

// The commands whose operands choose what runs, by what they choose. A "+" stands between the words of one.
const (
	ScriptLaunchers  = "R Rscript ash babel-node bash bun cargo+lrun cargo+r cargo+run cmd cross+lrun cross+r cross+run dash deno deno+eval deno+run elixir erl esno expect go+run groovy guile ipython jiti jruby julia ksh lua luajit node nodejs osascript perl php powershell pwsh py pypy python racket ruby sh tclsh ts-node ts-node-dev ts-node-esm tsx vite-node zsh zx"
	TaskLaunchers    = "bun+run deno+task gmake go-task just make mise+r mise+run mise+w mise+watch npm+rum npm+run npm+run-script npm+urn pnpm+run pnpm+run-script rtx+r rtx+run rtx+w rtx+watch task yarn+run yarnpkg+run"
	CommandLaunchers = "bun+x bundle+e bundle+exec bundler+e bundler+exec bunx conda+run doas env foreach-object genv gxargs hatch+run invoke-command invoke-expression mamba+run micromamba+run mise+exec mise+x npm+exec npm+x npx parallel pdm+run pipenv+run pipx+run pkexec pnpm+dlx pnpm+exec pnpx poetry+run rtx+exec rtx+x runuser start-job start-process start-threadjob su sudo uv+run uv+tool+run uvx xargs yarn+dlx yarn+exec yarnpkg+dlx yarnpkg+exec"
	MachineLaunchers = "autossh docker+compose+exec docker+compose+run docker+create docker+exec docker+run docker-compose+exec docker-compose+run finch+create finch+exec finch+run kubecolor+debug kubecolor+exec kubecolor+run kubectl+debug kubectl+exec kubectl+run nerdctl+create nerdctl+exec nerdctl+run oc+debug oc+exec oc+run podman+compose+exec podman+compose+run podman+create podman+exec podman+run podman-compose+exec podman-compose+run ssh"
)
