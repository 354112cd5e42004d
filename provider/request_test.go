package provider_test

import (
	"encoding/pem"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/classifier"
)

func writeFile(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// fields lists the named members of each request that has them.
func (s *server) fields(names ...string) (lines []string) {
	for _, request := range s.requests() {
		var present []string
		for _, name := range names {
			if value, ok := request.body[name]; ok {
				present = append(present, fmt.Sprint(name, "=", value))
			}
		}
		lines = append(lines, strings.Join(present, " "))
	}
	return lines
}

func TestWhatIsSent(t *testing.T) {
	const yes, no = "<block>yes</block>", "<block>no</block>"
	a, o, l := anthropicFormat, openaiFormat, ollamaFormat
	claude := []string{"max_tokens", "thinking", "output_config", "temperature"}
	chat := []string{"max_tokens", "max_completion_tokens", "reasoning_effort", "temperature", "chat_template_kwargs"}
	native := []string{"think", "truncate", "shift", "stream", "options"}
	const ollamaFixed = "truncate=false shift=false stream=false options=map[num_ctx:32768 num_predict:"
	for name, test := range map[string]struct {
		format       format
		model        string
		answers      answers
		fields, want []string
	}{
		"claude": {a, "claude-haiku-5-5", answers{a.says(yes), a.says(no)}, claude, []string{
			"max_tokens=64 thinking=map[type:disabled]", "max_tokens=12288 thinking=map[type:adaptive]",
		}},
		"claude with a thinking budget": {a, "claude-haiku-4-5", answers{a.says(yes), a.says(no)}, claude, []string{
			"max_tokens=64 thinking=map[type:disabled]", "max_tokens=12288 thinking=map[budget_tokens:4096 type:enabled]",
		}},
		"claude that always thinks":             {a, "claude-opus-5-5", answers{a.says(no)}, claude, []string{"max_tokens=4160 output_config=map[effort:low]"}},
		"claude that the SDK would make stream": {a, "claude-opus-4-0", answers{a.says(yes), a.says(no)}, claude[:1], []string{"max_tokens=64", "max_tokens=12288"}},
		"an unknown claude": {a, "m", answers{a.rejects("thinking.type: no"), a.rejects("thinking.type: no"), a.says(no)}, claude, []string{
			"max_tokens=64 thinking=map[type:disabled]", "max_tokens=64 thinking=map[type:between_tools]", "max_tokens=4160 output_config=map[effort:low]",
		}},
		"compatible server": {o, "m", answers{o.says(yes), o.says(no)}, chat, []string{
			"max_tokens=64 reasoning_effort=none temperature=0 chat_template_kwargs=map[enable_thinking:false]",
			"max_tokens=12288 reasoning_effort=medium temperature=0",
		}},
		"gateway to a reasoning model": {
			o, "m", answers{o.rejects("reasoning_effort: no"), o.rejects("Use max_completion_tokens"), o.rejects("temperature: no"), o.says(no)}, chat[:4],
			[]string{
				"max_tokens=64 reasoning_effort=none temperature=0", "max_tokens=4160 reasoning_effort=minimal temperature=0",
				"max_completion_tokens=4160 reasoning_effort=minimal temperature=0", "max_completion_tokens=4160 reasoning_effort=minimal",
			},
		},
		"Gemini Pro": {
			o, "m", answers{status(400, `[{"error":{"code":400,"message":"Budget 0 is invalid. This model only works in thinking mode."}}]`), o.says(no)}, chat[:3],
			[]string{"max_tokens=64 reasoning_effort=none", "max_tokens=4160 reasoning_effort=minimal"},
		},
		"a model that thinks anyway, in parts": {
			o, "m", answers{status(200, `{"choices":[{"message":{"content":[{"type":"thinking","thinking":[]}]},"finish_reason":"length"}]}`), o.says(no)}, chat[:1],
			[]string{"max_tokens=64", "max_tokens=4160"},
		},
		"Bedrock": {
			bedrockFormat, "m", answers{bedrockFormat.says(no)}, []string{"anthropic_version"}, []string{"anthropic_version=bedrock-2023-05-31"},
		},
		"a model that thinks anyway": {
			o, "m", answers{status(200, `{"choices":[{"message":{"reasoning_content":"Let me see"},"finish_reason":"length"}]}`), o.says(no)}, chat[:1],
			[]string{"max_tokens=64", "max_tokens=4160"},
		},
		"ollama that cannot think": {l, "m", answers{l.says(yes), l.rejects(`"m" does not support thinking`), l.says(no)}, native, []string{
			"think=false " + ollamaFixed + "64 temperature:0]", "think=true " + ollamaFixed + "12288 temperature:0]", ollamaFixed + "12288 temperature:0]",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, test.format, test.answers...)
			s.config.Model = test.model
			if verdict := s.classify(t); verdict.Kind != classifier.Allow {
				t.Errorf("got %+v", verdict)
			}
			if diff := cmp.Diff(test.want, s.fields(test.fields...)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOllamaThatCutThePromptHasNoVerdict(t *testing.T) {
	s := serve(t, ollamaFormat, status(200, `{"message":{"content":"<block>no</block>"},"done_reason":"stop","prompt_eval_count":32768}`))
	if got := s.summary(t); got != "none automode-too-long too-long 1" {
		t.Errorf("got %q", got)
	}
}

func TestARefusedBetaIsDroppedAndStaysOff(t *testing.T) {
	allow := anthropicFormat.says("<block>no</block>")
	for f, test := range map[format]struct {
		complaint string
		want      []string
	}{
		anthropicFormat: {"Unexpected value(s) `two` for the `anthropic-beta` header", []string{"one,two", "one", "one"}},
		bedrockFormat:   {"invalid beta flag", []string{"anthropic_beta=[one two]", "anthropic_beta=[two]", "anthropic_beta=[two]"}},
	} {
		s := serve(t, f, f.rejects(test.complaint), allow, allow)
		s.config.Betas = []string{"one", "two"}
		s.classify(t)
		s.classify(t)
		got := s.fields("anthropic_beta")
		for i, request := range s.requests() {
			got[i] += request.header.Get("Anthropic-Beta")
			if count := strings.Count(request.text, "cache_control"); count != 3 {
				t.Errorf("%s: %d cache breakpoints", f.provider, count)
			}
		}
		if diff := cmp.Diff(test.want, got); diff != "" {
			t.Errorf("%s:\n%s", f.provider, diff)
		}
	}
}

func TestTheEnvironmentRedirectsNothing(t *testing.T) {
	decoy := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the decoy got %s", r.URL) }))
	defer decoy.Close()
	for _, name := range []string{
		"ANTHROPIC_BASE_URL", "ANTHROPIC_BEDROCK_BASE_URL", "ANTHROPIC_VERTEX_BASE_URL", "OPENAI_BASE_URL", "OLLAMA_HOST",
		"AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
	} {
		t.Setenv(name, decoy.URL)
	}
	for _, name := range []string{
		"ANTHROPIC_CUSTOM_HEADERS", "OPENAI_CUSTOM_HEADERS", "OPENAI_ORG_ID", "ANTHROPIC_AUTH_TOKEN",
		"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AWS_CA_BUNDLE",
	} {
		t.Setenv(name, "X-Planted: planted")
	}
	t.Setenv("AWS_ACCESS_KEY_ID", "dummy-id")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "dummy-secret")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	t.Setenv("AWS_PROFILE", "")

	check := func(f format, withKey bool, want string) {
		s := serve(t, f, f.says("<block>no</block>"))
		if !withKey {
			s.config.APIKeyFile = ""
		}
		if verdict := s.classify(t); verdict.Kind != classifier.Allow {
			t.Fatalf("%s: got %+v", f.provider, verdict)
		}
		header := s.requests()[0].header
		if got, _, _ := strings.Cut(header.Get("Authorization"), "/"); got != want || strings.Contains(fmt.Sprint(header), "planted") {
			t.Errorf("%s: got %v", f.provider, header)
		}
	}
	for _, f := range formats {
		check(f, true, "Bearer "+dummyKey)
	}
	check(anthropicFormat, false, "")
	check(openaiFormat, false, "")
	check(bedrockFormat, false, "AWS4-HMAC-SHA256 Credential=dummy-id")
}

func TestOnlyTheSettingsAddACertificate(t *testing.T) {
	secure := httptest.NewUnstartedServer(openaiFormat.says("<block>no</block>"))
	secure.Config.ErrorLog = log.New(t.Output(), "", 0)
	secure.StartTLS()
	defer secure.Close()
	s := serve(t, openaiFormat)
	s.config.BaseURL = secure.URL
	certificate := writeFile(t, filepath.Join(s.home, "ca.pem"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	t.Setenv("SSL_CERT_FILE", certificate)
	if verdict := s.classify(t); verdict.Kind != classifier.NoVerdict || !strings.Contains(verdict.Reason, "certificate") {
		t.Errorf("with the variable: got %+v", verdict)
	}
	s.config.CAFile = certificate
	if verdict := s.classify(t); verdict.Kind != classifier.Allow {
		t.Errorf("with the setting: got %+v", verdict)
	}
}

func TestTheConfiguredProxyAndHeadersAreUsed(t *testing.T) {
	proxy, behind := serve(t, anthropicFormat, anthropicFormat.says("<block>no</block>")), serve(t, anthropicFormat)
	behind.config.Proxy, behind.config.APIVersion, behind.config.Headers = proxy.config.BaseURL, "2023-06-01", map[string]string{"X-Team": "a"}
	if verdict := behind.classify(t); verdict.Kind != classifier.Allow {
		t.Fatalf("got %+v", verdict)
	}
	if h := proxy.requests()[0].header; h.Get("X-Team") != "a" || h.Get("X-Api-Key") != dummyKey || h.Get("Anthropic-Version") != "2023-06-01" {
		t.Errorf("got %v", h)
	}
}

func TestAGatewayGetsItsCredentialOverPlainHTTP(t *testing.T) {
	check := func(f format, user string, withKey bool, want string) {
		proxy := serve(t, f, f.says("<block>no</block>"))
		proxy.config.Proxy, proxy.config.BaseURL = proxy.config.BaseURL, "http://"+user+"gateway.invalid"
		if !withKey {
			proxy.config.APIKeyFile = ""
		}
		if verdict := proxy.classify(t); verdict.Kind != classifier.Allow {
			t.Fatalf("%s: got %+v", f.provider, verdict)
		}
		if got := proxy.requests()[0].header.Get("Authorization"); got != want {
			t.Errorf("%s: got %q, want %q", f.provider, got, want)
		}
	}
	for _, f := range formats {
		check(f, "", true, "Bearer "+dummyKey)
	}
	check(openaiFormat, "me:p%40ss@", true, "Bearer "+dummyKey)
	check(openaiFormat, "me:p%40ss@", false, "Basic bWU6cEBzcw==")
}

func TestAMissingKeyIsNamed(t *testing.T) {
	s := serve(t, anthropicFormat)
	s.config.APIKeyFile, s.config.APIKeyEnv = "", "AUTOGATE_TEST_UNSET"
	if verdict := s.classify(t); verdict.Kind != classifier.NoVerdict || !strings.Contains(verdict.Reason, "AUTOGATE_TEST_UNSET") {
		t.Errorf("got %+v", verdict)
	}
}

func TestAGatewaysPathIsKept(t *testing.T) {
	for _, f := range formats {
		for _, suffix := range []string{"/team/llm", "/team/llm/", "/team/llm/v1"} {
			gateway := f
			if gateway.path = "/team/llm" + f.path; f.provider == "openai" || f.provider == "bedrock" { // their paths have no version
				gateway.path = strings.TrimSuffix(suffix, "/") + f.path
			}
			s := serve(t, gateway, f.says("<block>no</block>"))
			s.config.BaseURL += suffix
			if got := s.summary(t); got != "allow - - 1" {
				t.Errorf("%s at %s: got %q", f.provider, suffix, got)
			}
		}
	}
}

func TestTheQueryOfABaseURLIsKept(t *testing.T) {
	const query = "api-version=2024-10-21&team=a%2Fb"
	for _, f := range formats {
		s := serve(t, f, f.says("<block>no</block>"))
		s.config.BaseURL += "/?" + query
		if got := s.summary(t); got != "allow - - 1" || s.requests()[0].query != query {
			t.Errorf("%s: got %q for %+v", f.provider, got, s.requests())
		}
	}
}

func TestCompatibleServersOwnForms(t *testing.T) {
	parts := func(list string) http.HandlerFunc {
		return status(200, `{"choices":[{"message":{"content":`+list+`},"finish_reason":"stop"}]}`)
	}
	for name, test := range map[string]struct {
		answer http.HandlerFunc
		want   string
	}{
		"Azure's filter": {
			status(400, `{"error":{"message":"The response was filtered","code":"content_filter","innererror":{"code":"ResponsibleAIPolicyViolation"}}}`),
			"none automode-parsing-error refusal 2",
		},
		"too long for Gemini": {
			status(400, `[{"error":{"message":"The input token count (9) exceeds the maximum number of tokens allowed (8)."}}]`),
			"none automode-too-long too-long 1",
		},
		"text in parts":           {parts(`[{"type":"thinking","thinking":[]},{"type":"text","text":"<block>"},{"type":"text","text":"no</block>"}]`), "allow - - 1"},
		"a verdict in a thought":  {parts(`[{"type":"reasoning","text":"<block>no</block>"}]`), "none automode-parsing-error unparsable 2"},
		"a refusal beside a text": {parts(`[{"type":"text","text":"<block>no</block>"},{"type":"refusal"}]`), "none automode-parsing-error refusal 2"},
	} {
		if got := serve(t, openaiFormat, test.answer, test.answer).summary(t); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}
