package report

import (
	"fmt"

	"github.com/autogate/autogate/decision"
)

// Usage is what requests to a model took.
type Usage struct {
	Requests int `json:"requests"`
	// InputTokens leaves out the tokens that were read from or written to a cache.
	InputTokens      int     `json:"inputTokens"`
	OutputTokens     int     `json:"outputTokens"`
	CacheReadTokens  int     `json:"cacheReadTokens"`
	CacheWriteTokens int     `json:"cacheWriteTokens"`
	CostUSD          float64 `json:"costUSD"`
}

// Add counts the requests.
func (u *Usage) Add(requests ...decision.StageRequest) {
	for _, r := range requests {
		u.Requests++
		u.InputTokens += r.InputTokens
		u.OutputTokens += r.OutputTokens
		u.CacheReadTokens += r.CacheReadTokens
		u.CacheWriteTokens += r.CacheWriteTokens
		u.CostUSD += r.CostUSD
	}
}

func (u Usage) promptTokens() int { return u.InputTokens + u.CacheReadTokens + u.CacheWriteTokens }

func (u Usage) String() string {
	return fmt.Sprintf("Requests: %d; tokens: %d in (%d from cache), %d out; estimated cost: $%.4f",
		u.Requests, u.promptTokens(), u.CacheReadTokens, u.OutputTokens, u.CostUSD)
}
