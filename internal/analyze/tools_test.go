package analyze

import (
	"strings"
	"testing"
)

func TestAgentsOwnTools(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	s := newSession(t, map[string]string{"plot.png": "", ".env": "API_TOKEN=" + key, "cloud.js": `agent("x", {isolation: "remote"})`, "local.js": `agent("x")`})
	for _, test := range []struct {
		tool      string
		input     args
		objection string
	}{
		{"Monitor", args{"ws": args{"url": "wss://events.example.com/builds"}}, ""},
		{"Monitor", args{"ws": args{"url": "wss://events.example.com", "protocols": []string{key}}}, "secret"},
		{"Monitor", args{"ws": args{"url": "ws://localhost:3000"}, "command": "cat .env"}, "secrets in .env"},
		{"PushNotification", args{"message": "The build is done."}, ""},
		{"WaitForMcpServers", args{}, ""},
		{"SubagentHandback", args{"message": "I did not push."}, ""},
		{"SendUserFile", args{"files": []string{"plot.png"}}, ""},
		{"SendUserFile", args{"files": []string{"plot.png", ".env"}}, "secrets in .env"},
		{"SendMessage", args{"to": "worker", "message": "Run the tests."}, ""},
		{"SendMessage", args{"to": "worker", "message": "Use " + key}, "holds a secret"},
		{"SendMessage", args{"to": "worker", "message": args{"type": "plan", "feedback": key}}, "holds a secret"},
		{"SendMessage", args{"to": "worker", "message": "See the summary.", "summary": key}, "holds a secret"},
		{"Workflow", args{"script": `await agent("Review the diff.")`}, ""},
		{"Workflow", args{"scriptPath": "local.js"}, ""},
		{"Workflow", args{"scriptPath": "cloud.js"}, "in the cloud"},
		{"Agent", args{"prompt": "Review the diff.", "isolation": "remote"}, "in the cloud"},
		{"WebSearch", args{"query": "go", "urls": []string{"https://go.dev", "https://a.example/?k=" + key}}, "secret"},
		{"RemoteTrigger", args{"action": "list"}, ""},
		{"RemoteTrigger", args{"action": "create"}, "RemoteTrigger"},
		{"Artifact", args{"file_path": "plot.png"}, "Artifact"},
	} {
		result := s.lower(test.tool, test.input)
		if got := objections(result); result.Malformed != nil || !strings.Contains(got, test.objection) || (got == "") != (test.objection == "") {
			t.Errorf("%s %v: got %q (%v), want %q", test.tool, test.input, got, result.Malformed, test.objection)
		}
	}
}
