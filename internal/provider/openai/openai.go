// Package openai completes requests with the Chat Completions API, at OpenAI
// or a compatible server such as llama.cpp, vLLM, OpenRouter or a gateway.
package openai

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"hash/crc32"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	sdk "github.com/openai/openai-go/v4"
	"github.com/openai/openai-go/v4/option"
	"github.com/openai/openai-go/v4/shared"
	"golang.org/x/oauth2"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/provider/wire"
)

// DefaultURL is OpenAI's own endpoint.
const DefaultURL = "https://api.openai.com/v1"

const noThinking = "reasoning_effort none"

type completer struct {
	chat sdk.ChatCompletionService
	// official is set for OpenAI itself, which takes other parameters than compatible servers.
	official       bool
	maxTokensField string
}

// New returns a Completer for OpenAI or a compatible server.
func New(config classifier.Config) (classifier.Completer, error) {
	client, key, err := wire.ClientAndKey(config)
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(wire.WithoutQuery(cmp.Or(config.BaseURL, DefaultURL)))
	if err != nil {
		return nil, errors.New("classifier.baseURL is not a URL") // the parser's message may quote a password
	}
	// The SDK sends credentials only over https, but a server of one's own often has a key and no certificate.
	// OpenAI's own variable never goes to such an address: see keys.Variable.
	if token := credential(key, address.User); token != nil {
		client.Transport = &oauth2.Transport{Base: client.Transport, Source: oauth2.StaticTokenSource(token)}
	}
	address.User = nil
	// Unlike the SDK's client, a service reads nothing from the environment.
	chat := sdk.NewChatCompletionService(option.WithBaseURL(address.String()), option.WithHTTPClient(client), option.WithMaxRetries(0))
	return &completer{chat, keys.IsAt(address.String(), "api.openai.com"), config.MaxTokensField}, nil
}

// credential is the key, or else the name and password in the address, or nil.
func credential(key string, user *url.Userinfo) *oauth2.Token {
	switch {
	case key != "":
		return &oauth2.Token{AccessToken: key}
	case user != nil:
		password, _ := user.Password()
		return &oauth2.Token{TokenType: "Basic", AccessToken: base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))}
	}
	return nil
}

func (c *completer) Complete(ctx context.Context, request classifier.Request) (classifier.Reply, error) {
	tried := wire.Options{Without: request.Without}
	params := c.params(request, &tried)
	thinkingOff := params.ReasoningEffort == shared.ReasoningEffortNone
	var response *http.Response
	options := []option.RequestOption{option.WithResponseInto(&response)}
	if thinkingOff && !c.official && tried.Try("chat_template_kwargs", "chat_template_kwargs") {
		options = append(options, option.WithJSONSet("chat_template_kwargs.enable_thinking", false))
	}

	completion, err := c.chat.New(ctx, params, options...)
	if wire.Filtered(err) {
		return classifier.Reply{Stop: classifier.Refusal}, nil
	}
	if err != nil {
		return classifier.Reply{}, tried.Blame(err)
	}
	if completion == nil || len(completion.Choices) != 1 {
		// Gateways report an upstream failure like this, with status 200.
		return classifier.Reply{}, &classifier.Failure{Code: "no-reply", Message: "the response does not hold one reply", Transient: true}
	}
	choice, usage := completion.Choices[0], completion.Usage
	cache := usage.PromptTokensDetails
	hasThinking := flatten(&choice.Message)
	reply := classifier.Reply{
		Text: choice.Message.Content, Stop: stop(choice), RequestID: wire.RequestID(response), MessageID: completion.ID,
		InputTokens: int(max(usage.PromptTokens-cache.CachedTokens-cache.CacheWriteTokens, 0)), OutputTokens: int(usage.CompletionTokens),
		CacheReadTokens: int(cache.CachedTokens), CacheWriteTokens: int(cache.CacheWriteTokens),
	}
	if thinkingOff && reply.Stop == classifier.Truncated && (hasThinking || thought(choice.Message, usage)) {
		return reply, wire.Ignored(noThinking)
	}
	return reply, nil
}

func (c *completer) params(request classifier.Request, tried *wire.Options) sdk.ChatCompletionNewParams {
	params := sdk.ChatCompletionNewParams{
		Model:    request.Model,
		Messages: []sdk.ChatCompletionMessageParamUnion{sdk.SystemMessage(request.System), sdk.UserMessage(request.User())},
	}
	efforts := []shared.ReasoningEffort{shared.ReasoningEffortNone, shared.ReasoningEffortMinimal, shared.ReasoningEffortLow}
	if request.Think {
		efforts = []shared.ReasoningEffort{shared.ReasoningEffortMedium}
	}
	for _, effort := range efforts {
		if tried.Try("reasoning_effort "+string(effort), "reasoning", "thinking") {
			params.ReasoningEffort = effort
			break
		}
	}

	budget := int64(request.MaxTokens)
	if params.ReasoningEffort != shared.ReasoningEffortNone {
		budget += int64(request.ThinkingRoom)
	}
	if c.maxTokensField == "max_tokens" || c.maxTokensField == "" && !c.official && tried.Try("max_tokens", "max_completion_tokens") {
		params.MaxTokens = sdk.Int(budget)
	} else {
		params.MaxCompletionTokens = sdk.Int(budget)
	}

	if !c.official {
		if tried.Try("temperature", "temperature") {
			params.Temperature = sdk.Float(0)
		}
		return params
	}
	params.Store = sdk.Bool(false)
	params.PromptCacheKey = sdk.String("autogate-" + strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(request.System))), 16))
	if tried.Try("prompt_cache_breakpoint", "breakpoint") {
		params.Messages = []sdk.ChatCompletionMessageParamUnion{
			sdk.SystemMessage([]sdk.ChatCompletionContentPartTextParam{text(classifier.Part{Text: request.System, Cache: true})}),
			sdk.UserMessage(content(request.Parts)),
		}
	}
	return params
}

func content(parts []classifier.Part) (content []sdk.ChatCompletionContentPartUnionParam) {
	for _, part := range parts {
		content = append(content, sdk.ChatCompletionContentPartUnionParam{OfText: new(text(part))})
	}
	return content
}

func text(part classifier.Part) sdk.ChatCompletionContentPartTextParam {
	text := sdk.ChatCompletionContentPartTextParam{Text: part.Text}
	if part.Cache {
		text.PromptCacheBreakpoint.Mode = "explicit"
	}
	return text
}

// flatten makes plain text of content that is a list of parts, as Mistral and some gateways send it.
func flatten(message *sdk.ChatCompletionMessage) (hasThinking bool) {
	var parts []struct {
		Type    string `json:"type"`
		Text    string `json:"text"`
		Refusal string `json:"refusal"`
	}
	if json.Unmarshal([]byte(message.JSON.Content.Raw()), &parts) != nil {
		return false
	}
	message.Content = ""
	for _, part := range parts {
		switch part.Type {
		case "text", "output_text":
			message.Content += part.Text
		case "refusal":
			message.Refusal = cmp.Or(part.Refusal, part.Type)
		case "thinking", "reasoning":
			hasThinking = true
		}
	}
	return hasThinking
}

// thought reports whether the model reasoned, by any of the signs that servers give.
func thought(message sdk.ChatCompletionMessage, usage sdk.CompletionUsage) bool {
	hasText := func(field string) bool { return len(message.JSON.ExtraFields[field].Raw()) > len("null") }
	return usage.CompletionTokensDetails.ReasoningTokens > 0 || hasText("reasoning_content") || hasText("reasoning")
}

func stop(choice sdk.ChatCompletionChoice) classifier.Stop {
	switch {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return classifier.Refusal
	case choice.FinishReason == "stop":
		return classifier.Finished
	case choice.FinishReason == "length":
		return classifier.Truncated
	}
	return wire.OtherStop(choice.FinishReason)
}
