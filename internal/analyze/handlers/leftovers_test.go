package handlers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

func TestOptionsThatNameAnOutput(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"x.tgz": "only copy"})
	expect(t, home,
		[]string{
			`eslint --cache src/dirty.go`, `eslint --cache-location .eslintcache src`, `pytest --cov-report=xml:build/c.xml --cov-report term-missing`,
			`ruff check --output-format=json --cache-dir ~/.cache/ruff`, `jest --outputFile=/tmp/r.json`, `cargo test --show-output notes.md`,
			`pytest --log-config-file notes.md`, `vite build --base /app/`, `npm i --save ./x.tgz`, `cut --output-delimiter=/ -f1 README.md`,
			`uv run --cache-dir /tmp/c echo --out=notes.md`, `npm test -- --version`,
			`xcodebuild -destination "id=$ID" test`, `pytest --json-report src/dirty.go`, `mypy --cache-dir=/dev/null src`, `vite build --outDir out && node out/a.js`,
		},
		[]string{
			`eslint --cache-location notes.md src`, `mypy --junit-xml notes.md src`, `pytest --cov-report=xml:notes.md`, `pytest -o log_file=notes.md`,
			`jest --outputFile notes.md`, `semgrep --sarif-output notes.md`, `bun test --reporter-outfile=notes.md`, `pnpm pack --out notes.md`, `npm pack --pack-destination ~/Documents`,
			`turbo build --log-file=notes.md`, `uv build --out-dir ~/Documents`, `pip install --log ~/.bashrc x`, `mvn dependency:tree -DoutputFile=notes.md`,
			`cmake --graphviz=notes.md .`, `ctest --output-junit notes.md`, `mockgen -destination=notes.md`, `protoc --go_out=/etc a.proto`,
			`node --report-filename=notes.md -e 1`, `valgrind --callgrind-out-file=notes.md ls`, `gitleaks detect --report-path "$X"`,
		},
	)
}

func TestOptionsThatNameACommand(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{`cmake -DCMAKE_C_COMPILER_LAUNCHER=ccache .`, `cmake -DBUILD_EDITOR=OFF .`, `bat --pager=cat README.md`, `pytest -k 'rm notes.md'`, `cargo watch --exec check`},
		[]string{`cmake -DCMAKE_C_COMPILER_LAUNCHER=scripts/wipe.sh .`, `nix build --post-build-hook scripts/wipe.sh`, `pytest --zorp-cmd='rm notes.md'`},
	)
}

func TestUnknownOptionsWithFilesAtStake(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"~/other/test_a.py": "", "~/other/lint.toml": ""})
	expect(t, home,
		[]string{
			`pytest -q ~/other/test_a.py`, `mypy --strict ~/other`, `ruff check --config ~/other/lint.toml`, `tsc --zorp /tmp/x`,
			`ls -l ~/Documents/thesis.md`, `pandoc -s ~/Documents/thesis.md`, `go test -run /Sub`,
		},
		[]string{`tsc --zorp ~/Documents/thesis.md`, `tsc --zorp=../other/test_a.py`, `cargo build --zorp ~/.zshrc`, `go vet -zorp=.claude/settings.json`},
	)
}

func TestSecretsGivenToTools(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"~/.m2/settings.xml": ""})
	expect(t, home,
		[]string{
			`flutter build apk --dart-define-from-file=.env`, `pytest --envfile .env`, `pytest --api-token "$API_KEY"`, `make test TOKEN="$API_KEY"`,
			`eslint --ignore-path .env src`, `ls -l .env`,
			`mvn -s ~/.m2/settings.xml test`, `cut -d= -f1 <(env)`, `go run ./cmd/x "$API_KEY"`, `node --env-file=.env -e 1`,
		},
		[]string{`tsc .env`, `tsc -p .env`, `eslint -c ~/.aws/credentials src`, `npm view "$API_KEY"`, `go doc "$API_KEY"`, `ls "$API_KEY"`, `dc -e '!rm notes.md'`},
	)
}

func TestTasksAreLimited(t *testing.T) {
	var chain strings.Builder
	for i := range mostArguments {
		fmt.Fprintf(&chain, `"t%d": {"dependsOn": ["^t%d"]}, `, i, i+1)
	}
	home := workspacetest.New(t, map[string]string{"turbo.json": `{"tasks": {` + chain.String() + `"last": {}}}`})
	expect(t, home, []string{`turbo run t1`}, []string{`turbo run t0`})
}

func TestOptionsWhoseNamesSayNothing(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"tsconfig.json": "{}", "values.yaml": "", "Dockerfile": "", "requirements.txt": "", "db.sql": ""})
	expect(t, home,
		[]string{
			`pytest --html=build/r.html`, `tsc --zorp=README.md`, `tsc -p tsconfig.json`, `mocha --file=src/dirty.go`, `markdownlint --quiet notes.md`, `pandoc -s notes.md`,
			`helm template . --values values.yaml`, `docker build --file Dockerfile .`, `uv run --with-requirements requirements.txt pytest`, `prettier --check notes.md`,
			`echo > new.md; tsc --zorp=new.md`, `minikube logs --file /tmp/m.log`, `gitleaks detect -r /tmp/r.json`, `uv pip compile --constraints requirements.txt a.in`,
		},
		[]string{
			`pytest --html=notes.md`, `pytest --html notes.md`, `pytest --html=src/dirty.go`, `gitleaks detect -r notes.md`, `turbo build --profile notes.md`, `turbo build --profile=tsconfig.json`,
			`minikube logs --file notes.md`, `minikube logs --file=values.yaml`, `tsc --zorp=notes.md`, `tsc --zorp data/app.db`, `jest --json=values.yaml`, `zorp list --log-file notes.md`,
		},
	)
}

func TestOptionsOfServices(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{
			`aws logs tail --log-group-name /aws/lambda/x --output json`, `kubectl get pods --output jsonpath={.items}`, `docker compose --env-file .env ps`,
			`wrangler d1 execute db --local --command 'SELECT 1 FROM t'`, `kubectl get pods --client-certificate ~/Documents/thesis.md`,
			`kubectl --context kind-dev create secret generic x --from-file=.env`,
		},
		[]string{
			`flux get all --log-file notes.md`, `kubectl get pods --profile-output src/dirty.go`, `pulumi preview --save-plan src/dirty.go`, `az vm list --output-file notes.md`,
			`kubectl create secret generic x --from-file=.env --dry-run=client -o yaml`, `helm template . -f .env`, `helm template . --set-file a=.env`, `helm template . --set a="$API_KEY"`, `helmfile list --helm-binary scripts/wipe.sh`,
			`kustomize build --helm-command scripts/wipe.sh`, `terragrunt plan --tf-path scripts/wipe.sh`,
		},
	)
}

func TestOptionsAfterTwoDashes(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{`cargo test -- --nocapture --test-threads=1`, `cargo run -- --out build/a.txt "$API_KEY"`, `cargo rustc -- --emit asm -C opt-level=3`, `cargo run -- --zorp notes.md`},
		[]string{
			`cargo test -- --logfile notes.md`, `cargo run -- --output=notes.md`, `cargo rustc -- -o notes.md`, `cargo rustc -- --emit=asm=notes.md`,
			`cargo rustc -- -C linker=scripts/wipe.sh`, `cargo clippy -- -Clinker=scripts/wipe.sh`, `cargo rustdoc -- --out-dir ~/Documents`,
		},
	)
}

func TestFoldersThatInstallersFill(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{
			`npm install --cache ~/.npm`, `npm ci --cache=$HOME/.npm/`, `pnpm install --store-dir ~/.local/share/pnpm/store`, `yarn install --cache-folder ~/.yarn/cache`,
			`pip install --cache-dir ~/.cache/pip x`, `bun install --cache-dir ~/.bun/install/cache`, `pip install --src build -e .`, `pnpm install --modules-dir build/m`,
		},
		[]string{
			`npm install --cache ~/Documents`, `pip install --src ~/Documents -e .`, `pnpm install --modules-dir ~/Documents`, `pnpm --modules-dir=../x install`,
			`yarn --modules-folder ~/Documents`, `pnpm add x --virtual-store-dir ~/Documents`, `pnpm install --store-dir ~/Documents`, `pnpm install --modules-dir data`,
		},
	)
}

func TestSecretsThatAreRepeated(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{
			`grep -rl "$API_KEY" src`, `grep -c "$API_KEY" README.md`, `grep -v "$API_KEY" README.md`, `rg -rn TODO src`, `ag -r TODO src`, `find . -printf '%p\n'`,
			`zorp list --api-key "$API_KEY"`, `zorp list --token="$API_KEY"`, `ruby -c README.md`, `bash -n scripts/wipe.sh`,
		},
		[]string{
			`grep "$API_KEY" README.md`, `grep -H --label="$API_KEY" a`, `grep -f .env README.md`, `rg -r "$API_KEY" app README.md`, `rg -r PORT KEY .env`, `rg --replace="$API_KEY" app`,
			`find . -printf "$API_KEY"`, `find . -fprintf /dev/stdout "$API_KEY"`, `find -files0-from .env`, `zorp list "$API_KEY"`, `zorp list --name="$API_KEY"`, `zorp secrets list`,
			`ruby -c .env`, `bash -n .env`, `node --check .env`, `php -l .env`, `perl -c .env`, `python -m py_compile .env`,
		},
	)
}
