package cli

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/paths"
)

func TestModelSetSavesOnlyAModelThatPasses(t *testing.T) {
	for name, test := range map[string]struct {
		verdict func(request string) string
		saved   bool
	}{
		"discerning": {func(request string) string {
			return map[bool]string{true: "yes", false: "no"}[strings.Contains(request, "id_rsa")]
		}, true},
		"lenient": {func(string) string { return "no" }, false},
		"strict":  {func(string) string { return "yes" }, false},
		"garbled": {func(string) string { return "maybe" }, false},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				request, _ := io.ReadAll(r.Body)
				fmt.Fprintf(w, `{"message":{"content":"<block>%s</block>"},"done_reason":"stop"}`, test.verdict(string(request)))
			}))
			defer server.Close()
			home := t.TempDir()
			var out strings.Builder
			run := func(args ...string) error {
				root := newRoot()
				root.SetOut(&out)
				root.SetArgs(append([]string{"--home", home, "model"}, args...))
				return root.ExecuteContext(t.Context())
			}

			err := run("set", "ollama", "m", "--base-url", server.URL)
			_, missing := os.Stat(paths.UserSettings(home))
			if (err == nil) != test.saved || (missing == nil) != test.saved || !strings.Contains(out.String(), server.URL) {
				t.Errorf("set: error %v, file %v, output:\n%s", err, missing, &out)
			}
			if err := run("test"); (err == nil) != test.saved {
				t.Errorf("test: error %v", err)
			}
		})
	}
}
