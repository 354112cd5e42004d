package wire

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/redact"
)

// overflowPhrases are how servers say that a prompt does not fit. Most have no code for it.
var overflowPhrases = []string{
	"prompt is too long", "input is too long", "request_too_large", "context limit",
	"context_length_exceeded", "exceed_context_size", "context length", "context window", "context size",
	"exceeds the maximum number of tokens", "maximum prompt length", "maximum input length", "model token limit",
}

// TooLong reports whether an error's text says that the prompt does not fit.
func TooLong(text string) bool { return Mentions(text, overflowPhrases...) }

// Mentions reports whether a text, in any case, holds one of the lower-case phrases.
func Mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// filterCodes are how servers say that their content filter stopped a prompt.
var filterCodes = []string{`"content_filter"`, `"responsibleaipolicyviolation"`, `"content_policy_violation"`}

const filtered = "filtered"

// Filtered reports whether a request failed because a content filter refused it.
func Filtered(err error) bool {
	failure, ok := errors.AsType[*classifier.Failure](err)
	return ok && failure.Code == filtered
}

func failure(request *http.Request, response *http.Response) *classifier.Failure {
	data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
	body, status := strings.ToLower(string(data)), response.StatusCode
	result := &classifier.Failure{
		Code:       "http-" + strconv.Itoa(status),
		Status:     status,
		Message:    withoutKey(cmp.Or(message(data), http.StatusText(status)), request.Header),
		RequestID:  RequestID(response),
		RetryAfter: retryAfter(response.Header),
	}
	switch status {
	case http.StatusRequestEntityTooLarge:
		result.TooLong = true
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		result.TooLong = TooLong(body)
		if Mentions(body, filterCodes...) {
			result.Code = filtered
		}
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		result.Transient = !strings.Contains(body, "insufficient_quota")
	default:
		result.Transient = status >= 500
	}
	if advice, err := strconv.ParseBool(response.Header.Get("X-Should-Retry")); err == nil {
		result.Transient = advice
	}
	return result
}

// message finds the words in an error's body, whichever provider wrote it.
func message(body []byte) string {
	var parsed struct {
		Message string `json:"message"`
		Error   any    `json:"error"`
	}
	// Gemini puts its error in a list. Any other body is its own message.
	_ = json.Unmarshal(bytes.Trim(body, "[] \r\n"), &parsed)
	inner, _ := parsed.Error.(string)
	if object, ok := parsed.Error.(map[string]any); ok {
		inner, _ = object["message"].(string)
		if parameter, _ := object["param"].(string); parameter != "" && !strings.Contains(inner, parameter) {
			inner += " (" + parameter + ")"
		}
	}
	return cmp.Or(inner, parsed.Message, strings.TrimSpace(string(body)))
}

// withoutKey hides the credential, which some servers quote back.
func withoutKey(text string, sent http.Header) string {
	if key := cmp.Or(sent.Get("X-Api-Key"), strings.TrimPrefix(sent.Get("Authorization"), "Bearer ")); len(key) >= 8 {
		return strings.ReplaceAll(text, key, redact.Marker)
	}
	return text
}

// RequestID returns the server's name for a request, if it gave one.
func RequestID(response *http.Response) string {
	header := response.Header
	return cmp.Or(header.Get("Request-Id"), header.Get("X-Request-Id"), header.Get("X-Amzn-Requestid"))
}

func retryAfter(header http.Header) time.Duration {
	wait, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms")
	if err != nil {
		wait, _ = time.ParseDuration(header.Get("Retry-After") + "s")
		if date, err := http.ParseTime(header.Get("Retry-After")); err == nil {
			wait = time.Until(date)
		}
	}
	return max(wait, 0)
}

// Options tracks the betas and parameters that a request carries but could do
// without, since servers and models differ in which they take.
type Options struct {
	// Without is classifier.Request.Without.
	Without []string
	sent    []option
}

type option struct{ name, mention string }

// Try reports whether an option is still worth sending. If so, a refusal that
// holds one of the mentions will be put down to it.
func (o *Options) Try(name string, mentions ...string) bool {
	if slices.Contains(o.Without, name) {
		return false
	}
	for _, mention := range mentions {
		o.sent = append(o.sent, option{name, strings.ToLower(mention)})
	}
	return true
}

// Blame names in err the first option that the server complains of.
func (o *Options) Blame(err error) error {
	failure, ok := errors.AsType[*classifier.Failure](err)
	if !ok || failure.TooLong || failure.Status != http.StatusBadRequest && failure.Status != http.StatusUnprocessableEntity {
		return err
	}
	complaint := strings.ToLower(failure.Message)
	if i := slices.IndexFunc(o.sent, func(sent option) bool { return strings.Contains(complaint, sent.mention) }); i >= 0 {
		failure.Option = o.sent[i].name
	}
	return failure
}

// Ignored is the failure for a model that spent a small budget on thinking,
// although the option told it not to think.
func Ignored(option string) error {
	return &classifier.Failure{Code: "thought-anyway", Message: "the model cannot turn thinking off", Option: option}
}

// OtherStop names a stop reason that has no meaning here, so that it cannot pass for one that has.
func OtherStop(reason string) classifier.Stop { return classifier.Stop(strconv.Quote(reason)) }
