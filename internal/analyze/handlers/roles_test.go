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
		nil,
		[]string{
			`node --report-filename=notes.md -e 1`,
		},
	)
}

func TestSecretsGivenToTools(t *testing.T) {
	home := workspacetest.New(t, nil)
	home.Write(map[string]string{"~/.m2/settings.xml": ""})
	expect(t, home,
		[]string{
			`node --env-file=.env -e 1`,
		},
		[]string{`dc -e '!rm notes.md'`},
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
			`helm template . --values values.yaml`, `docker build --file Dockerfile .`,
			`minikube logs --file /tmp/m.log`,
		},
		[]string{
			`minikube logs --file notes.md`, `minikube logs --file=values.yaml`, `zorp list --log-file notes.md`,
		},
	)
}

func TestSecretsThatAreRepeated(t *testing.T) {
	expect(t, workspacetest.New(t, nil),
		[]string{
			`zorp list --api-key "$API_KEY"`, `zorp list --token="$API_KEY"`, `ruby -c README.md`,
		},
		[]string{
			`zorp list "$API_KEY"`, `zorp list --name="$API_KEY"`, `zorp secrets list`,
			`ruby -c .env`, `node --check .env`, `php -l .env`, `perl -c .env`, `python -m py_compile .env`,
		},
	)
}
