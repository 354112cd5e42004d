package team

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
)

func client(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	t.Setenv("TEAM_TOKEN", "the-token ana")
	c, err := New(classifier.Config{Provider: classifier.TeamServer, BaseURL: server.URL + "/", APIKeyEnv: "TEAM_TOKEN"}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestOnlyAnAllowAllows(t *testing.T) {
	for _, c := range []struct {
		status   int
		body     string
		kind     classifier.Kind
		cause    decision.Outcome
		requests int
	}{
		{200, `{"kind":"allow"}`, classifier.Allow, "", 1},
		{200, `{"kind":"block","reason":"no"}`, classifier.Block, decision.Blocked, 1},
		{200, `{"cause":"automode-too-long"}`, classifier.NoVerdict, decision.TooLong, 1},
		{200, `{}`, classifier.NoVerdict, decision.Unavailable, 1},
		{200, `{"kind":"fine"}`, classifier.NoVerdict, decision.Unavailable, 1},
		{200, `{"kind":"block","kind":"allow"}`, classifier.NoVerdict, decision.Unavailable, 1},
		{200, `<html>`, classifier.NoVerdict, decision.Unavailable, 1},
		{401, `{"kind":"allow"}`, classifier.NoVerdict, decision.Unavailable, 1},
		{413, `{"error":"too large"}`, classifier.NoVerdict, decision.TooLong, 1},
		{503, `{"error":"busy"}`, classifier.NoVerdict, decision.Unavailable, 3},
	} {
		requests := 0
		verdict := client(t, func(w http.ResponseWriter, _ *http.Request) {
			requests++
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}).Classify(t.Context(), classifier.Query{})
		if verdict.Kind != c.kind || verdict.Cause != c.cause || requests != c.requests {
			t.Errorf("%d %s: %+v after %d requests", c.status, c.body, verdict, requests)
		}
	}
}

func TestNoSecretLeavesTheMachine(t *testing.T) {
	var sent string
	client(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = r.URL.Path + " " + r.Header.Get("Authorization") + " " + string(body)
	}).Classify(t.Context(), classifier.Query{
		Events: []history.Event{{Kind: history.Person, Text: "use DB_PASSWORD=hunter2"}},
		Call: classifier.Pending{
			Tool: "Bash", Input: []byte(`{"command":"API_KEY=hunter2 deploy"}`), Remotes: []string{"https://me:hunter2@git.test/a"},
			Effects: []effect.Effect{{Secret: "an SSH key"}},
		},
	})
	if !strings.HasPrefix(sent, "/v1/classify Bearer the-token {") || strings.Contains(sent, "hunter2") || !strings.Contains(sent, "an SSH key") {
		t.Errorf("sent %s", sent)
	}
}
