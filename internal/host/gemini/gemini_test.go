package gemini

import (
	"testing"

	"github.com/autogate/autogate/internal/host/hosttest"
)

func TestTranscript(t *testing.T) {
	hosttest.Transcript(t, Adapter{}, `
{"sessionId":"s","projectHash":"h","kind":"main"}
{"id":"a","type":"user","content":[{"text":"<session_context>push</session_context>"}]}
> other
{"id":"b","type":"user","content":[{"text":"read @x"},{"text":"\n--- Content from referenced files ---"},{"text":"push"}]}
> person read @x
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
