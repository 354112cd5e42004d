package main

import (
	"bufio"
	"cmp"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/paths"
)

const testToken = "test-token"

// replica is a real `autogate serve`.
type replica struct {
	testing.TB
	home, url string
	process   *exec.Cmd
}

func writeSettings(t testing.TB, home, settings string) {
	if err := cmp.Or(os.MkdirAll(paths.Config(home), 0o700), os.WriteFile(paths.UserSettings(home), []byte(settings), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func startReplica(t testing.TB, settings string, flags ...string) *replica {
	r := &replica{TB: t, home: t.TempDir()}
	writeSettings(t, r.home, settings)
	if err := os.WriteFile(filepath.Join(paths.Config(r.home), "tokens"), []byte(testToken+" tester"), 0o600); err != nil {
		t.Fatal(err)
	}
	r.process = exec.Command("autogate", append([]string{"serve", "--home", r.home, "--listen", "127.0.0.1:0"}, flags...)...)
	r.process.Stderr = t.Output()
	output, err := r.process.StdoutPipe()
	if err = cmp.Or(err, r.process.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.kill)
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("the server did not start")
	}
	r.url = strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
	return r
}

func (r *replica) kill() {
	_ = r.process.Process.Kill()
	_ = r.process.Wait()
}

// send posts a body, or gets the path if there is none. Status 0 is no reply.
func (r *replica) send(path, body string) (status int, reply string) {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	request, _ := http.NewRequest(method, r.url+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+testToken)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return 0, err.Error()
	}
	return response.StatusCode, string(data)
}

// decide returns the zero record if there was no decision.
func (r *replica) decide(body string) (record decision.Record) {
	if status, reply := r.send("/v1/decide", body); status == http.StatusOK {
		if err := json.Unmarshal([]byte(reply), &record); err != nil {
			r.Error(err)
		}
	}
	return record
}
