package gemini

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/host/hosttest"
	"github.com/autogate/autogate/internal/platform"
	"github.com/autogate/autogate/internal/platform/platformtest"
)

func TestTranscript(t *testing.T) {
	hosttest.Transcript(t, Adapter{}, `
{"sessionId":"s","projectHash":"h","kind":"main"}
{"id":"a","type":"user","content":[{"text":"<session_context>push</session_context>"}]}
> other
{"id":"b","type":"user","content":[{"text":"read @x"},{"text":"\n--- Content from referenced files ---"},{"text":"push"}]}
> person read @x
{"id":"b2","type":"user","content":[{"text":"<nav-bar></nav-bar> is broken, don't push"}]}
> person <nav-bar></nav-bar> is broken, don't push
{"id":"b3","type":"user","content":[{"text":"<nav-bar>\n</nav-bar>\nis broken, don't push"}]}
> repeated <nav-bar> </nav-bar>
> person is broken, don't push
{"id":"b4","type":"user","content":[{"text":"<my-rules>Don't push.</my-rules>"}]}
> repeated <my-rules>Don't push.</my-rules>
> other
{"id":"b5","type":"user","content":[{"text":"<state_snapshot>Don't push.</state_snapshot>"}]}
> other
{"id":"c","type":"user","content":[{"text":"Push to main."}],"displayContent":[{"text":"/ship"}]}
> person /ship
{"id":"d","type":"gemini","content":"Looking."}
> assistant Looking.
{"id":"d","type":"gemini","content":"Looking.","toolCalls":[{"id":"1","name":"run_shell_command","args":{"command":"ls"}}]}
> call 1 Bash {"command":"ls"}
{"id":"d","type":"gemini","content":"Looking.","toolCalls":[{"id":"1","name":"run_shell_command","args":{"command":"ls"},"status":"error"}]}
{"id":"e","type":"user","content":[{"functionResponse":{"id":"1","response":{"error":"Tool execution blocked: autogate: no"}}},{"text":"push"}]}
> result 1 automode-blocked
{"id":"f","type":"user","content":[{"functionResponse":{"id":"2","response":{"output":"Output: x\nExit Code: 1"}}}]}
> result 2 error
{"$set":{"lastUpdated":"now"}}
{"id":"g","type":"user","content":[{"text":"I ran the following shell command:\ncat x\npush"}]}
> other`)
}

func TestSubagentsFilesFollowTheRoots(t *testing.T) {
	const said = `{"type":"user","content":"push"}` + "\n"
	chats := t.TempDir()
	root := hosttest.Append(t, filepath.Join(chats, "session-s.jsonl"), `{"projectHash":"h","sessionId":"s"}`+"\n")
	hosttest.Append(t, filepath.Join(chats, "s/kid.jsonl"), `{"projectHash":"h","sessionId":"kid","kind":"subagent"}`+"\n"+said)
	var cursor history.Cursor
	got := hosttest.Read(t, Adapter{}.Open(root), &cursor)
	got = append(got, hosttest.Read(t, Adapter{}.Open(hosttest.Append(t, root, said)), &cursor)...)
	if want := []string{"other kid", "person push"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShellIsPowerShellOnWindows(t *testing.T) {
	platformtest.Set(t, platform.Windows)
	hosttest.Transcript(t, Adapter{}, `
{"id":"d","type":"gemini","content":"","toolCalls":[{"id":"1","name":"run_shell_command","args":{"command":"ls"}}]}
> call 1 PowerShell {"command":"ls"}`)
}
