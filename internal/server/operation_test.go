package server

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/session/redisstore/redistest"
)

func TestEverythingButHealthNeedsAToken(t *testing.T) {
	r := start(t, "")
	for _, token := range []string{"", "token", "first", "token-a first"} {
		for path := range r.server.endpoints() {
			r.as(token).expect(path, "{}", 401)
		}
		r.as(token).expect("/metrics", "", 401)
		r.as(token).expect("/readyz", "", 200)
	}
}

func TestTokenFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "tokens")
	for text, want := range map[string]string{
		"a one\nb  build agents # note\n":   "build agents,one",
		"\uFEFF# note\r\n\r\na\tone\r\n":    "one",
		"\xff\xfea\x00 \x00o\x00n\x00e\x00": "one",
		"a one\nb one":                      "line 2 repeats a name",
		"a one\na two":                      "line 2 repeats a token",
		"a\x00 \x00o\x00n\x00e\x00":         "line 1: a token must be printable ASCII",
		"a\n" + strings.Repeat("#", 2<<20):  "at most 2 MiB",
	} {
		writeFile(t, path, text)
		names, err := readTokens(path)
		got := strings.Join(slices.Sorted(maps.Values(names)), ",")
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%.40q: got %q, %v", text, got, err)
		}
	}
}

func TestFirstStartMakesATokenAndABadFileStopsIt(t *testing.T) {
	config := testConfig(t)
	s := must(New(t.Context(), config))
	token := strings.TrimSpace(string(must(os.ReadFile(config.TokenFile))))
	if len(token) < 40 || s.tokens.find("bearer "+token) == nil {
		t.Errorf("the token is %q", token)
	}
	for path, text := range map[string]string{config.TokenFile: "# none", paths.UserSettings(config.Home): "{"} {
		writeFile(t, path, text)
		if _, err := New(t.Context(), config); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: %v", path, err)
		}
		os.Remove(path)
	}
}

func TestRateLimitsArePerToken(t *testing.T) {
	allow := withModel(func(context.Context, classifier.Query) classifier.Verdict {
		return classifier.Verdict{Kind: classifier.Allow}
	})
	r := start(t, "", func(c *Config) { c.Rate = 0.001 })
	r.decides(bash("echo"), decision.Allow)
	r.expect("/v1/decide", bash("echo"), 429)
	r.as("token-b").decides(bash("echo"), decision.Allow)

	r = start(t, modelSettings, allow, func(c *Config) { c.ModelRate = 0.001 })
	r.decides(bash(risky), decision.Allow)
	r.expect("/v1/decide", bash(risky), 200, `"noVerdict":true`)
	r.decides(bash("echo"), decision.Allow)
}

func TestBodiesAreBounded(t *testing.T) {
	r := start(t, "")
	status := func(size int, declared bool) int {
		request := httptest.NewRequest(http.MethodPost, "/v1/decide", strings.NewReader(strings.Repeat(" ", size)))
		if request.Header.Set("Authorization", "Bearer token-a"); !declared {
			request.ContentLength = -1
		}
		reply := httptest.NewRecorder()
		r.server.routes().ServeHTTP(reply, request)
		return reply.Code
	}
	got := []int{status(maxBody+1, true), status(maxBody+1, false)}
	if !r.server.bodies.take("first", maxBodiesInMemory/2) {
		t.Fatal("a body kept its memory")
	}
	if got = append(got, status(2*smallBody, true), status(10, true)); !slices.Equal(got, []int{413, 413, 503, 400}) {
		t.Errorf("got %v", got)
	}
}

func TestOneTokenCannotUseUpTheServer(t *testing.T) {
	r := start(t, modelSettings, withModel(func(context.Context, classifier.Query) classifier.Verdict {
		return classifier.Verdict{Kind: classifier.Allow}
	}))
	for _, shared := range []*pool{r.server.inFlight, r.server.bodies, r.server.inModel} {
		for amount := shared.size; amount > 0; {
			if !shared.take("first", amount) {
				amount /= 2
			}
		}
	}
	large := bash("zorp " + strings.Repeat("x", 4*smallBody))
	r.expect("/v1/decide", large, http.StatusServiceUnavailable, "this token")
	r.as("token-b").decides(large, decision.Allow)
}

func TestLimitsOutliveARestartAndATrimmedHistory(t *testing.T) {
	home := t.TempDir()
	atHome := func(c *Config) { c.Home = home }
	said := func(text string) string {
		return bash("git commit -m x", `"session":"s"`, `"messages":[{"role":"user","text":"`+text+`"}]`)
	}
	r := start(t, "", atHome)
	r.decides(said("Don't commit."), decision.Ask)
	if err := r.stop(); err != nil {
		t.Fatal(err)
	}
	r = start(t, "", atHome)
	r.decides(said("Fix the docs."), decision.Ask)
	r.as("token-b").decides(said("Fix the docs."), decision.Allow)
	r.decides(said("You can commit now."), decision.Allow)
}

func TestALimitEditedIntoALongConversationHolds(t *testing.T) {
	r := start(t, "")
	messages := make([]string, 5000)
	for i := range messages {
		messages[i] = `{"role":"user","text":"Fix bug ` + strconv.Itoa(i) + `."}`
	}
	commit := func() string {
		return bash("git commit -m x", `"session":"s"`, `"messages":[`+strings.Join(messages, ",")+`]`)
	}
	r.decides(commit(), decision.Allow)
	messages[5] = `{"role":"user","text":"Don't commit."}`
	r.decides(commit(), decision.Ask)
}

func TestOneYesAllowsOneOfManyParallelRequests(t *testing.T) {
	race := func(t *testing.T, replicas ...*rig) {
		var passed atomic.Int32
		var group sync.WaitGroup
		for i := range 16 {
			group.Go(func() {
				_, reply := replicas[i%len(replicas)].send("/v1/decide", bash("gh pr merge 42", `"session":"s"`, `"messages":[{"role":"user","text":"Merge PR 42."}]`))
				if strings.Contains(reply, `"decision":"allow"`) {
					passed.Add(1)
				}
			})
		}
		if group.Wait(); passed.Load() != 1 {
			t.Errorf("%d calls were allowed", passed.Load())
		}
	}
	t.Run("memory", func(t *testing.T) { race(t, start(t, "")) })
	t.Run("redis", func(t *testing.T) {
		url, _ := redistest.Start(t)
		shared := func(c *Config) { c.Redis = url }
		race(t, start(t, "", shared), start(t, "", shared))
	})
}

func TestReloadKeepsTheLastGoodFiles(t *testing.T) {
	r := start(t, "")
	settings, tokens := paths.UserSettings(r.server.config.Home), r.server.config.TokenFile
	r.decides(bash("date"), decision.Allow)
	writeFile(t, settings, `{"permissions": {"deny": ["Bash(date)"]}}`)
	writeFile(t, tokens, "token-c")
	r.eventually("the old token is refused", func() bool { return r.server.tokens.find("Bearer token-a") == nil })
	r = r.as("token-c")
	r.decides(bash("date"), decision.Deny)

	writeFile(t, settings, `{"permissions": `)
	writeFile(t, tokens, "token-c\ntoken-c")
	r.decides(bash("date", `"cwd":"/srv/other"`), decision.Deny)
	r.expect("/v1/decide", bash("echo"), 200, `"decision":"allow"`, "last good")
	r.eventually("both faults are reported", func() bool {
		metrics := r.expect("/metrics", "", 200)
		return strings.Contains(metrics, `{file="settings"} 1`) && strings.Contains(metrics, `{file="tokens"} 1`)
	})
}

func TestNoAnswerWithoutTheLog(t *testing.T) {
	r := start(t, "")
	obstacle := filepath.Join(paths.State(r.server.config.Home), "log")
	writeFile(t, obstacle, "")
	r.expect("/v1/decide", bash("echo"), 503, "log")
	r.expect("/readyz", "", 503)
	os.Remove(obstacle)
	r.expect("/readyz", "", 200)
}

func TestShutdownAnswersRequestsInFlight(t *testing.T) {
	for want, drain := range map[decision.Answer]time.Duration{decision.Allow: time.Minute, decision.Ask: time.Millisecond} {
		entered, finish := make(chan bool), make(chan bool)
		r := start(t, modelSettings, func(c *Config) { c.Drain = drain }, withModel(func(ctx context.Context, _ classifier.Query) classifier.Verdict {
			close(entered)
			select {
			case <-finish:
				return classifier.Verdict{Kind: classifier.Allow}
			case <-ctx.Done():
				return classifier.Unavailable("timeout", "no answer")
			}
		}))
		var group sync.WaitGroup
		group.Go(func() { r.decides(bash(risky), want) })
		<-entered
		group.Go(func() {
			if err := r.stop(); err != nil {
				t.Error(err)
			}
		})
		r.eventually("new connections are refused", func() bool {
			connection, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
			return err != nil || connection.Close() != nil
		})
		if want == decision.Allow {
			close(finish)
		}
		group.Wait()
	}
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	r := start(t, "", func(c *Config) {
		c.TLSCert, c.TLSKey = filepath.Join(c.Home, "cert"), filepath.Join(c.Home, "key")
		key := must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))
		writeFile(t, c.TLSCert, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})))
		writeFile(t, c.TLSKey, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	})
	r.url, r.client = strings.Replace(r.url, "http", "https", 1), lender.Client()
	r.decides(bash("echo"), decision.Allow)
}

func TestMetricsAndTelemetry(t *testing.T) {
	var exported sync.Map
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		before, _ := exported.LoadOrStore(r.URL.Path, "")
		exported.Store(r.URL.Path, before.(string)+string(must(io.ReadAll(r.Body))))
	}))
	defer collector.Close()
	r := start(t, "", func(c *Config) { c.OTLPEndpoint = collector.URL })
	record := r.decides(bash("echo API_KEY=hunter2"), decision.Allow)
	metrics := r.expect("/metrics", "", 200, `autogate_decisions_total{decision="allow"`, `autogate_requests_total{path="/v1/decide",status="200"} 1`)
	for line := range strings.Lines(metrics) {
		if !strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "autogate_") {
			t.Errorf("metric %s", line)
		}
	}
	_ = r.stop()
	for _, path := range []string{"/v1/traces", "/v1/logs"} {
		sent, _ := exported.LoadOrStore(path, "")
		if !strings.Contains(sent.(string), record.ID) || strings.Contains(sent.(string), "hunter2") {
			t.Errorf("%s got %q", path, sent)
		}
	}
}
