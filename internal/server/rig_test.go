package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
)

const modelSettings = `"classifier": {"provider": "ollama", "model": "m"}`

var document = sync.OnceValue(func() *openapi3.T { return must(openapi3.NewLoader().LoadFromData(openAPI)) })

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type modelFunc func(context.Context, classifier.Query) classifier.Verdict

func (f modelFunc) Classify(ctx context.Context, query classifier.Query) classifier.Verdict {
	return f(ctx, query)
}

func withModel(model modelFunc) func(*Config) {
	return func(c *Config) { c.Classifier = func(classifier.Config) classifier.Classifier { return model } }
}

// rig is a running server, with a client that holds every exchange to the OpenAPI document.
type rig struct {
	*testing.T
	server     *Server
	url, token string
	client     *http.Client
	// stop drains and closes the server.
	stop func() error
}

func writeFile(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func testConfig(t *testing.T) Config {
	home := t.TempDir()
	return Config{
		Home: home, TokenFile: filepath.Join(home, "tokens"), LogSize: 1 << 20, Rate: 1000, ModelRate: 1000,
		Deadline: time.Minute, Drain: time.Minute, Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
}

func start(t *testing.T, settings string, options ...func(*Config)) *rig {
	config := testConfig(t)
	writeFile(t, config.TokenFile, "token-a first\ntoken-b second\n")
	writeFile(t, paths.UserSettings(config.Home), "{"+settings+"}")
	for _, option := range options {
		option(&config)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r := &rig{T: t, server: must(New(t.Context(), config)), url: "http://" + listener.Addr().String(), token: "token-a"}
	r.client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- r.server.Serve(ctx, listener) }()
	r.stop = sync.OnceValue(func() error {
		cancel()
		defer r.server.Close()
		return <-served
	})
	t.Cleanup(func() { _ = r.stop() })
	return r
}

func (r *rig) as(token string) *rig {
	other := *r
	other.token = token
	return &other
}

// send posts a body, or gets the path if there is none.
func (r *rig) send(path, body string) (status int, reply string) {
	r.Helper()
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	newRequest := func() *http.Request {
		request := must(http.NewRequest(method, r.url+path, strings.NewReader(body)))
		request.Header = http.Header{"Authorization": {"Bearer " + r.token}, "Content-Type": {"application/json"}}
		return request
	}
	response := must(r.client.Do(newRequest()))
	defer response.Body.Close()
	data := must(io.ReadAll(response.Body))

	item := document().Paths.Value(path)
	exchange := &openapi3filter.RequestValidationInput{
		Request: newRequest(),
		Route:   &routers.Route{Spec: document(), Path: path, PathItem: item, Method: method, Operation: item.GetOperation(method)},
		Options: &openapi3filter.Options{AuthenticationFunc: openapi3filter.NoopAuthenticationFunc},
	}
	if response.StatusCode == http.StatusOK {
		if err := openapi3filter.ValidateRequest(r.Context(), exchange); err != nil {
			r.Errorf("the server took a request that the document refuses: %v", err)
		}
	}
	if err := openapi3filter.ValidateResponse(r.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: exchange, Status: response.StatusCode, Header: response.Header,
		Body: io.NopCloser(bytes.NewReader(data)), Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}); err != nil {
		r.Errorf("the reply departs from the document: %v", err)
	}
	return response.StatusCode, string(data)
}

// expect checks a reply's status, and that it mentions each of some texts.
func (r *rig) expect(path, body string, status int, mentions ...string) string {
	r.Helper()
	got, reply := r.send(path, body)
	if got != status {
		r.Errorf("%s %.200s: got %d %s, want %d", path, body, got, reply, status)
	}
	for _, mention := range mentions {
		if !strings.Contains(reply, mention) {
			r.Errorf("%s %.200s: %.2000s lacks %s", path, body, reply, mention)
		}
	}
	return reply
}

// bash is a request for a command, with further members.
func bash(command string, members ...string) string {
	call := fmt.Sprintf(`"tool":"Bash","input":{"command":%q}`, command)
	if !strings.Contains(strings.Join(members, ""), `"cwd"`) {
		members = append(members, `"cwd":"/srv/app"`)
	}
	return "{" + strings.Join(append(members, call), ",") + "}"
}

func (r *rig) decides(body string, want decision.Answer) (record decision.Record) {
	r.Helper()
	if err := json.Unmarshal([]byte(r.expect("/v1/decide", body, http.StatusOK, `"decision":"`+string(want)+`"`)), &record); err != nil {
		r.Error(err)
	}
	return record
}

// eventually waits for the server's next look at its files.
func (r *rig) eventually(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(30 * reloadEvery); !holds(); time.Sleep(reloadEvery / 20) {
		if time.Now().After(deadline) {
			r.Fatal("never: ", what)
		}
	}
}
