// Package anthropic completes requests with the Messages API: directly, on
// Amazon Bedrock or on Google Vertex AI.
package anthropic

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/provider/wire"
)

// DefaultURL is Anthropic's own endpoint.
const DefaultURL = "https://api.anthropic.com"

type completer struct {
	messages sdk.MessageService
	betas    []string
}

// New returns a Completer for Anthropic's API, or a gateway that speaks it.
func New(config classifier.Config) (classifier.Completer, error) {
	key, err := keys.Read(config)
	if err != nil {
		return nil, err
	}
	options := []option.RequestOption{option.WithBaseURL(wire.Root(cmp.Or(config.BaseURL, DefaultURL)))}
	switch {
	case key == "":
	case config.APIVersion == "2023-06-01":
		options = append(options, option.WithHeader("x-api-key", key))
	default:
		options = append(options, option.WithAPIKey(key))
	}
	return newCompleter(config, options...)
}

func newCompleter(config classifier.Config, platform ...option.RequestOption) (classifier.Completer, error) {
	client, err := wire.Client(config)
	if err != nil {
		return nil, err
	}
	options := append([]option.RequestOption{
		option.WithoutEnvironmentDefaults(), option.WithoutOpenTelemetry(), option.WithMaxRetries(0), option.WithHTTPClient(client),
		// The caller's deadline comes first. Without a timeout the SDK refuses large budgets for some models.
		option.WithRequestTimeout(time.Hour),
	}, platform...)
	if config.APIVersion != "" {
		options = append(options, option.WithHeader("anthropic-version", config.APIVersion))
	}
	return &completer{sdk.NewMessageService(options...), config.Betas}, nil
}

func (c *completer) Complete(ctx context.Context, request classifier.Request) (classifier.Reply, error) {
	tried := wire.Options{Without: request.Without}
	var response *http.Response
	options := []option.RequestOption{option.WithResponseInto(&response)}
	betas := slices.DeleteFunc(slices.Clone(c.betas), func(beta string) bool { return !tried.Try("beta "+beta, beta) })
	if len(betas) > 0 {
		options = append(options, option.WithHeader("anthropic-beta", strings.Join(betas, ",")))
		tried.Try("beta "+betas[0], "beta") // Bedrock does not say which one it refuses
	}
	params := prompt(request, tried.Try("cache_control", "cache_control"))
	if request.Think {
		think(&params, request, &tried)
	} else {
		thinkLeast(&params, request, &tried)
	}

	message, err := c.messages.New(ctx, params, options...)
	if err != nil {
		return classifier.Reply{}, tried.Blame(err)
	}
	message = cmp.Or(message, &sdk.Message{}) // the body was null
	reply := classifier.Reply{
		Stop: stop(message.StopReason), RequestID: wire.RequestID(response), MessageID: message.ID,
		InputTokens: int(message.Usage.InputTokens), OutputTokens: int(message.Usage.OutputTokens),
		CacheReadTokens: int(message.Usage.CacheReadInputTokens), CacheWriteTokens: int(message.Usage.CacheCreationInputTokens),
	}
	for _, block := range message.Content {
		if block.Type == "text" {
			reply.Text += block.Text
		}
	}
	// A gateway may add a closing tag as a stop sequence, which the text then lacks.
	if message.StopReason == sdk.StopReasonStopSequence && !strings.HasSuffix(strings.TrimSpace(reply.Text), message.StopSequence) {
		reply.Text += message.StopSequence
	}
	return reply, nil
}

func prompt(request classifier.Request, cache bool) sdk.MessageNewParams {
	text := func(part classifier.Part) sdk.TextBlockParam {
		block := sdk.TextBlockParam{Text: part.Text}
		if cache && part.Cache {
			block.CacheControl = sdk.NewCacheControlEphemeralParam()
		}
		return block
	}
	var blocks []sdk.ContentBlockParamUnion
	for _, part := range request.Parts {
		blocks = append(blocks, sdk.ContentBlockParamUnion{OfText: new(text(part))})
	}
	return sdk.MessageNewParams{
		Model:     request.Model,
		MaxTokens: int64(request.MaxTokens),
		System:    []sdk.TextBlockParam{text(classifier.Part{Text: request.System, Cache: true})},
		Messages:  []sdk.MessageParam{sdk.NewUserMessage(blocks...)},
	}
}

// think asks for native thinking in the first form that the model takes.
func think(params *sdk.MessageNewParams, request classifier.Request, tried *wire.Options) {
	const leastBudget = 1024
	params.MaxTokens += int64(request.ThinkingRoom)
	budgetOnly := isOneOf(request.Model, "haiku-4-5", "sonnet-4-5", "opus-4-5")
	switch {
	case !budgetOnly && tried.Try("thinking adaptive", "thinking"):
		params.Thinking.OfAdaptive = &sdk.ThinkingConfigAdaptiveParam{}
	case request.ThinkingRoom >= leastBudget && tried.Try("thinking enabled", "thinking"):
		params.Thinking = sdk.ThinkingConfigParamOfEnabled(int64(request.ThinkingRoom))
	}
}

// thinkLeast turns thinking off, or else down. Leaving the field out would let some models think.
func thinkLeast(params *sdk.MessageNewParams, request classifier.Request, tried *wire.Options) {
	alwaysThinks := isOneOf(request.Model, "opus-5-5", "fable-", "mythos-")
	switch {
	case !alwaysThinks && !isOneOf(request.Model, "sonnet-5-5") && tried.Try("thinking disabled", "thinking"):
		params.Thinking.OfDisabled = new(sdk.NewThinkingConfigDisabledParam())
	case !alwaysThinks && tried.Try("thinking between_tools", "thinking"):
		params.Thinking.OfBetweenTools = new(sdk.NewThinkingConfigBetweenToolsParam())
	default:
		params.MaxTokens += int64(request.ThinkingRoom)
		if tried.Try("effort", "effort", "output_config") {
			params.OutputConfig.Effort = sdk.OutputConfigEffortLow
		}
	}
}

func isOneOf(model string, families ...string) bool {
	return slices.ContainsFunc(families, func(family string) bool { return strings.Contains(model, family) })
}

func stop(reason sdk.StopReason) classifier.Stop {
	switch reason {
	case sdk.StopReasonEndTurn, sdk.StopReasonStopSequence:
		return classifier.Finished
	case sdk.StopReasonMaxTokens:
		return classifier.Truncated
	case sdk.StopReasonRefusal:
		return classifier.Refusal
	case sdk.StopReasonModelContextWindowExceeded:
		return classifier.Overflow
	}
	return wire.OtherStop(string(reason))
}
