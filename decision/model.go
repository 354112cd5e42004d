package decision

// ModelUse is the part of a Record that is set only when a model was asked.
type ModelUse struct {
	Model string `json:"model,omitzero"`
	// Stage is the stage that had the last word: 1 or 2.
	Stage int `json:"stage,omitzero"`
	// Failure says how a request failed, such as "timeout", "refusal" or "http-529".
	Failure  string         `json:"failure,omitzero"`
	Severity *int           `json:"severity,omitzero"`
	Requests []StageRequest `json:"requests,omitempty"`
	// Readings are the requests that read the person's messages for limits since the last decision.
	Readings []StageRequest `json:"readings,omitempty"`
	CostUSD  float64        `json:"costUSD,omitzero"`
	// QueueDepth requests were ahead of this one, for QueueMillis.
	QueueDepth  int   `json:"queueDepth,omitzero"`
	QueueMillis int64 `json:"queueMillis,omitzero"`
	// PromptBytes is the size of each part of the prompt.
	PromptBytes map[string]int `json:"promptBytes,omitempty"`
	// DenialsInRow and DenialsTotal are the session's counts after this decision.
	DenialsInRow int    `json:"denialsInRow,omitzero"`
	DenialsTotal int    `json:"denialsTotal,omitzero"`
	Repository   string `json:"repository,omitzero"`
	Visibility   string `json:"visibility,omitzero"`
	// ProtectedNamespace is a production-looking place that the call touches.
	ProtectedNamespace string `json:"protectedNamespace,omitzero"`
}

// StageRequest is one request to a model.
type StageRequest struct {
	Stage int    `json:"stage"`
	Model string `json:"model,omitzero"`
	// Result is "allow", "block" or the way in which the request failed.
	Result    string `json:"result,omitzero"`
	RequestID string `json:"requestId,omitzero"`
	MessageID string `json:"messageId,omitzero"`
	Millis    int64  `json:"millis,omitzero"`
	// InputTokens leaves out the tokens that were read from or written to a cache.
	InputTokens      int     `json:"inputTokens,omitzero"`
	OutputTokens     int     `json:"outputTokens,omitzero"`
	CacheReadTokens  int     `json:"cacheReadTokens,omitzero"`
	CacheWriteTokens int     `json:"cacheWriteTokens,omitzero"`
	CostUSD          float64 `json:"costUSD,omitzero"`
}
