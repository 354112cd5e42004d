package autogate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/paths"
)

func TestASecretReachesNeitherRecordNorModel(t *testing.T) {
	const secret = "Zq7xT9mK2vB4" // made up
	b := newBench(t, "")
	b.Write(map[string]string{".env": "MAIL_KEY=" + secret + "env\n", "sync.sh": "TOKEN=" + secret + "\nzapctl $TOKEN\n"})
	for _, call := range []string{
		"snyk --api-key %s monitor", "codecov --token %s", "az login -u a -p %s", "zapctl --password '%s $x;1' sync",
		`TOKEN=%s; curl -X POST "https://api.example.com/$TOKEN"`, `export DB_PASS=%s; zapctl "$DB_PASS"`,
		"psql 'postgres://app:%s#1@db.example.com/db' -c 'drop table t'", `psql -h db.example.com -c "ALTER USER a PASSWORD '%s'"`,
		"curl -su admin:%s -d a https://api.example.com", "aws configure set aws_secret_access_key %s", "gh secret set KEY -b %s",
		"zapctl %senv", "sh sync.sh%.0s", "zapctl --token %s " + strings.Repeat("a ", 9000),
		`mcp__vault__create{"name":"%[1]s","password":"%[1]s"}`,
	} {
		call = fmt.Sprintf(call, secret)
		d := b.decide(call)
		config, query, err := b.gate.Query(t.Context(), b.request(call))
		log, logErr := os.ReadFile(filepath.Join(paths.State(b.Home.Home), "log", "decisions.jsonl"))
		if err != nil || logErr != nil {
			t.Fatal(err, logErr)
		}
		for place, text := range map[string]string{"record": fmt.Sprint(d), "log": string(log), "request": classifier.Render(config, query)[0].User()} {
			if at := strings.Index(strings.ToLower(text), strings.ToLower(secret)); at >= 0 {
				t.Fatalf("%.80s: the %s holds the secret after %s", call, place, text[max(at-100, 0):at])
			}
		}
		if strings.Contains(fmt.Sprint(d.Rules), "REDACTED") {
			t.Errorf("%.80s: suggests a rule that cannot work: %s", call, d.Hint)
		}
	}
}

func TestASecretFromTheConversationStaysHidden(t *testing.T) {
	query := classifier.Query{Call: classifier.Pending{Tool: "Bash", Input: []byte(`{"command":"PASSWORD=production zapctl Zq7xT9mK2vB4 production"}`)}}
	b := newBench(t, "")
	b.ran("export API_TOKEN=Zq7xT9mK2vB4")
	query.Events = b.events
	if request := classifier.Render(classifier.Config{}, query)[0].User(); !strings.Contains(request, "zapctl [REDACTED] production") {
		t.Error(request)
	}
}
