package openai

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
)

func TestParametersForOpenAIItself(t *testing.T) {
	request := classifier.Render(classifier.Config{Model: "m"}, classifier.Query{})[0]
	body, err := (&completer{official: true}).params(request, &wire.Options{}).MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		`"max_completion_tokens":64`: 1, `"store":false`: 1, `"prompt_cache_key"`: 1, `"prompt_cache_breakpoint":{"mode":"explicit"}`: 3,
		`"max_tokens"`: 0, `"temperature"`: 0,
	} {
		if got := strings.Count(string(body), text); got != want {
			t.Errorf("%s is there %d times, want %d", text, got, want)
		}
	}
}
