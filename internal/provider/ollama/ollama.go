// Package ollama completes requests with Ollama's native API, the only one in
// which it can be told not to cut a long prompt short.
package ollama

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/wire"
)

// DefaultURL is where Ollama listens unless told otherwise.
const DefaultURL = "http://127.0.0.1:11434"

const noThinking = "think false"

type completer struct {
	client        *http.Client
	url, key      string
	contextTokens int
}

// New returns a Completer for an Ollama server.
func New(config classifier.Config) (classifier.Completer, error) {
	client, key, err := wire.ClientAndKey(config)
	if err != nil {
		return nil, err
	}
	base := strings.TrimSuffix(wire.Root(cmp.Or(config.BaseURL, DefaultURL)), "/api")
	return &completer{client, base + "/api/chat", key, config.WithDefaults().ContextTokens}, nil
}

type message struct {
	Role     string `json:"role"`
	Content  string `json:"content"`
	Thinking string `json:"thinking,omitzero"`
}

type chatRequest struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
	// Think is a boolean or an effort.
	Think any `json:"think,omitzero"`
	// Stream, Truncate and Shift are on unless sent as false.
	Stream    bool   `json:"stream"`
	Truncate  bool   `json:"truncate"`
	Shift     bool   `json:"shift"`
	KeepAlive string `json:"keep_alive"`
	Options   struct {
		ContextTokens int     `json:"num_ctx"`
		MaxTokens     int     `json:"num_predict"`
		Temperature   float64 `json:"temperature"`
	} `json:"options"`
}

type chatResponse struct {
	Message      message `json:"message"`
	DoneReason   string  `json:"done_reason"`
	InputTokens  int     `json:"prompt_eval_count"`
	OutputTokens int     `json:"eval_count"`
}

func (c *completer) Complete(ctx context.Context, request classifier.Request) (classifier.Reply, error) {
	tried := wire.Options{Without: request.Without}
	chat := chatRequest{
		Model:     request.Model,
		Messages:  []message{{Role: "system", Content: request.System}, {Role: "user", Content: request.User()}},
		KeepAlive: "30m", // calls that need a model can be many minutes apart
	}
	chat.Options.ContextTokens, chat.Options.MaxTokens = c.contextTokens, request.MaxTokens+request.ThinkingRoom
	switch {
	case request.Think:
		if tried.Try("think true", "think") {
			chat.Think = true
		}
	case tried.Try(noThinking, "think"):
		chat.Think, chat.Options.MaxTokens = false, request.MaxTokens
	case tried.Try("think low", "think"):
		chat.Think = "low"
	}

	answer, err := c.post(ctx, chat)
	if err != nil {
		return classifier.Reply{}, tried.Blame(err)
	}
	reply := classifier.Reply{Text: answer.Message.Content, InputTokens: answer.InputTokens, OutputTokens: answer.OutputTokens}
	switch {
	case answer.InputTokens >= c.contextTokens:
		// An older server ignores "truncate", and cuts the prompt to the window.
		reply.Stop = classifier.Overflow
	case answer.DoneReason == "stop":
		reply.Stop = classifier.Finished
	case answer.DoneReason == "length" && chat.Think == false && answer.Message.Thinking != "":
		return reply, wire.Ignored(noThinking)
	case answer.DoneReason == "length":
		reply.Stop = classifier.Truncated
	default:
		reply.Stop = wire.OtherStop(answer.DoneReason)
	}
	return reply, nil
}

func (c *completer) post(ctx context.Context, chat chatRequest) (answer chatResponse, err error) {
	body, err := json.Marshal(chat, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return answer, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	response, err := c.client.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if err := json.UnmarshalRead(response.Body, &answer); err != nil {
		return answer, fmt.Errorf("reading the response: %w", err)
	}
	return answer, nil
}
