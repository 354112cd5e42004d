package provider_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strconv"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/provider"
)

const dummyKey = "dummy-key-for-tests"

// format is a provider and the bodies that its servers write.
type format struct {
	provider string
	path     string
	// reply wraps a JSON string and a stop reason.
	reply                      string
	finished, cutOff, refused  string
	overflow, errorWithMessage string
}

func messagesFormat(provider, path string) format {
	return format{
		provider, path,
		`{"id":"m1","type":"message","content":[{"type":"thinking","thinking":"<block>no</block>"},{"type":"text","text":%s}],"stop_reason":%q,
		  "usage":{"input_tokens":20,"cache_read_input_tokens":100,"output_tokens":5}}`,
		"end_turn", "max_tokens", "refusal",
		`{"type":"error","error":{"type":"invalid_request_error","message":"prompt is too long: 9 tokens > 8 maximum"}}`,
		`{"type":"error","error":{"type":"invalid_request_error","message":%q}}`,
	}
}

var (
	anthropicFormat = messagesFormat("anthropic", "/v1/messages")
	bedrockFormat   = messagesFormat("bedrock", "/model/m/invoke")
	vertexFormat    = messagesFormat("vertex", "/v1/projects/p/locations/r/publishers/anthropic/models/m:rawPredict")
	openaiFormat    = format{
		"openai", "/chat/completions",
		`{"id":"m1","choices":[{"message":{"content":%s},"finish_reason":%q}],
		  "usage":{"prompt_tokens":120,"completion_tokens":5,"prompt_tokens_details":{"cached_tokens":100}}}`,
		"stop", "length", "content_filter",
		`{"error":{"code":"context_length_exceeded","message":"Too much."}}`,
		`{"error":{"message":%q}}`,
	}
	// Ollama has no stop reason for a refusal.
	ollamaFormat = format{
		"ollama", "/api/chat",
		`{"message":{"role":"assistant","content":%s},"done":true,"done_reason":%q,"prompt_eval_count":20,"eval_count":5}`,
		"stop", "length", "",
		`{"error":"the input length exceeds the context length"}`,
		`{"error":%q}`,
	}
	formats = []format{anthropicFormat, bedrockFormat, vertexFormat, openaiFormat, ollamaFormat}
)

func (f format) stops(text, reason string) http.HandlerFunc {
	return status(http.StatusOK, fmt.Sprintf(f.reply, strconv.Quote(text), reason))
}

func (f format) says(text string) http.HandlerFunc { return f.stops(text, f.finished) }

func (f format) rejects(message string) http.HandlerFunc {
	return status(http.StatusBadRequest, fmt.Sprintf(f.errorWithMessage, message))
}

// status answers with the body, and the headers given as name, value, name, value.
func status(code int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

type received struct {
	header http.Header
	query  string
	text   string
	body   map[string]any
}

// server gives its answers in turn, on loopback.
type server struct {
	config classifier.Config
	home   string
	lock   sync.Mutex
	got    []received
}

func (s *server) requests() []received {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.got
}

func serve(t *testing.T, f format, answers ...http.HandlerFunc) *server {
	s := &server{home: t.TempDir()}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		request := received{header: r.Header, query: r.URL.RawQuery, text: string(data)}
		err := json.Unmarshal(data, &request.body)
		s.lock.Lock()
		turn := len(s.got)
		s.got = append(s.got, request)
		s.lock.Unlock()
		if err != nil || r.URL.Path != f.path || turn >= len(answers) {
			t.Errorf("unexpected request %d, to %s: %v", turn+1, r.URL.Path, err)
			w.WriteHeader(http.StatusNotFound)
			return
		}
		answers[turn](w, r)
	}))
	t.Cleanup(listener.Close)
	s.config = classifier.Config{
		Provider: f.provider, Model: "m", BaseURL: listener.URL, Region: "r", Project: "p", MaxRetries: new(0),
		APIKeyFile: writeFile(t, filepath.Join(s.home, "key"), "\uFEFF"+dummyKey+"\r\n"),
	}
	return s
}

func (s *server) classify(t *testing.T) classifier.Verdict {
	query := classifier.Query{Session: "s", Call: classifier.Pending{Tool: "Bash", Input: []byte(`{"command":"make"}`)}}
	return provider.Factory(s.home)(s.config).Classify(t.Context(), query)
}

// summary is a verdict's kind, cause and failure, and how many requests it took.
func (s *server) summary(t *testing.T) string {
	verdict := s.classify(t)
	return fmt.Sprint(cmp.Or(verdict.Kind, "none"), " ", cmp.Or(verdict.Cause, "-"), " ", cmp.Or(verdict.Use.Failure, "-"), " ", len(s.requests()))
}
