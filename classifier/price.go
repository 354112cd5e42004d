package classifier

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/decision"
)

// listPrices holds Anthropic's list prices, the more specific name first.
var listPrices = []struct {
	model                    string
	input, output, cacheRead float64
}{
	{"claude-haiku-5-5", 0.1, 0.5, 0.01},
	{"claude-haiku-4-5", 1, 5, 0.1},
	{"claude-sonnet-5-6", 2, 10, 0.1},
	{"claude-sonnet-5-5", 2, 10, 0.1},
	{"claude-sonnet-5", 2, 10, 0.2},
	{"claude-sonnet-4", 3, 15, 0.3},
	{"claude-opus-5-6", 4, 20, 0.2},
	{"claude-opus-5-5", 4, 20, 0.2},
	{"claude-opus-5", 5, 25, 0.5},
	{"claude-opus-4-8", 5, 25, 0.5},
	{"claude-opus-4-7", 5, 25, 0.5},
	{"claude-opus-4-6", 5, 25, 0.5},
	{"claude-opus-4-5", 5, 25, 0.5},
	{"claude-fable-5-2", 8, 40, 0.2},
	{"claude-fable-5-1", 10, 50, 0.25},
	{"claude-fable-5", 10, 50, 1},
	{"claude-mythos-5-2", 8, 40, 0.2},
	{"claude-mythos-5-1", 10, 50, 0.25},
	{"claude-mythos-5", 10, 50, 1},
}

// cost estimates a reply's cost in US dollars. It is 0 for a model without a price.
func (c Config) cost(model string, reply Reply) float64 {
	price, ok := lookUp(c.Prices, model)
	if !ok {
		price = listPrice(model)
	}
	return (price.Input*float64(reply.InputTokens) +
		price.Output*float64(reply.OutputTokens) +
		cmp.Or(price.CacheRead, price.Input*0.1)*float64(reply.CacheReadTokens) +
		cmp.Or(price.CacheWrite, price.Input*1.25)*float64(reply.CacheWriteTokens)) / 1e6
}

// Estimate guesses what each stage's request would take, with no help from a cache.
func Estimate(config Config, query Query) []decision.StageRequest {
	const thoughtTokens = 500
	var estimates []decision.StageRequest
	for _, request := range Render(config, query) {
		reply := Reply{InputTokens: (len(request.System) + partBytes(request.Parts)) / bytesPerToken, OutputTokens: min(request.MaxTokens, thoughtTokens)}
		estimates = append(estimates, decision.StageRequest{
			Stage: request.Stage, Model: request.Model,
			InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens, CostUSD: config.cost(request.Model, reply),
		})
	}
	return estimates
}

// listPrice sees through the prefixes and dates that clouds add to a name, and the dots that gateways put in its version.
func listPrice(model string) Price {
	model = strings.ReplaceAll(model, ".", "-")
	for _, listed := range listPrices {
		if strings.Contains(model, listed.model) {
			return Price{Input: listed.input, Output: listed.output, CacheRead: listed.cacheRead}
		}
	}
	return Price{}
}
