package classifier

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/autogate/autogate/decision"
)

const failureTimeout = "timeout"

// stageResult is a stage's verdict, and what to do about a missing one.
type stageResult struct {
	Verdict
	// transient marks a failed request that may work later, after retryAfter if that is known.
	transient  bool
	retryAfter time.Duration
	// option is what the server refused.
	option string
}

// stage asks until there is a verdict, or no retries or time are left.
func (x *exchange) stage(ctx context.Context, request Request) stageResult {
	ctx, cancel := context.WithTimeout(ctx, x.config.timeout(request.Stage))
	defer cancel()
	for try := 0; ; {
		result := x.attempt(ctx, request)
		if result.option != "" && !slices.Contains(x.without, result.option) {
			x.without = append(x.without, result.option)
			x.health.update(func(h *health) { h.refuse(x.session, result.option) })
			continue
		}
		unreadable := result.Cause == decision.ParsingError && !result.Refused
		if try >= x.retries || ctx.Err() != nil || !unreadable && !result.transient {
			return result
		}
		if result.transient && !pause(ctx, cmp.Or(result.retryAfter, backoff(250*time.Millisecond, 8*time.Second, try))) {
			return result
		}
		try++
	}
}

// attempt sends one request and logs it.
func (x *exchange) attempt(ctx context.Context, request Request) (result stageResult) {
	request.Model, request.Without = x.model, x.without
	start := time.Now()
	reply, err := x.completer.Complete(ctx, request)
	if err != nil {
		failure := asFailure(ctx, err)
		result, reply.RequestID = failed(failure), cmp.Or(failure.RequestID, reply.RequestID)
	} else {
		result, x.replied = x.interpret(reply), true
	}
	result.Use.Stage = request.Stage
	x.log = append(x.log, decision.StageRequest{
		Stage: request.Stage, Model: x.model, Result: cmp.Or(string(result.Kind), result.Use.Failure),
		RequestID: reply.RequestID, MessageID: reply.MessageID, Millis: time.Since(start).Milliseconds(),
		InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens,
		CacheReadTokens: reply.CacheReadTokens, CacheWriteTokens: reply.CacheWriteTokens,
		CostUSD: x.config.cost(x.model, reply),
	})
	return result
}

// interpret reads the stop reason before the text.
func (x *exchange) interpret(reply Reply) stageResult {
	switch reply.Stop {
	case Finished:
	case Overflow:
		return failed(&Failure{TooLong: true})
	case Refusal:
		result := unreadable("refusal", "the model refused to answer")
		result.Refused = true
		return result
	case Truncated:
		return unreadable("truncated", "the model's reply was cut off")
	default:
		return unreadable("bad-stop-reason", "the model stopped for an unexpected reason: "+tidy(cmp.Or(string(reply.Stop), "none given")))
	}
	verdict := x.read(reply.Text)
	switch verdict.Kind {
	case NoVerdict:
		return unreadable("unparsable", "the model's reply held no clear verdict")
	case Block:
		verdict.Cause, verdict.Reason = decision.Blocked, cmp.Or(verdict.Reason, "The model judged the call unsafe, and gave no reason.")
	}
	return stageResult{Verdict: verdict}
}

func unreadable(failure, reason string) stageResult {
	return stageResult{Verdict: Verdict{Cause: decision.ParsingError, Reason: reason, Use: decision.ModelUse{Failure: failure}}}
}

func failed(failure *Failure) stageResult {
	if failure.TooLong {
		return stageResult{Verdict: Verdict{
			Cause:  decision.TooLong,
			Reason: "the conversation and the call are too long for the model",
			Use:    decision.ModelUse{Failure: string(Overflow)},
		}}
	}
	return stageResult{
		Verdict:   Unavailable(failure.Code, "the model is unavailable ("+tidy(failure.Error())+")"),
		transient: failure.Transient, retryAfter: failure.RetryAfter, option: failure.Option,
	}
}

func asFailure(ctx context.Context, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if ctx.Err() != nil {
		return &Failure{Code: failureTimeout, Message: "no reply in time", Transient: true}
	}
	return &Failure{Code: "connection", Message: err.Error(), Transient: true}
}

// backoff doubles from first up to most, and takes off up to a quarter at random.
func backoff(first, most time.Duration, try int) time.Duration {
	wait := min(first<<min(try, 16), most)
	return wait - rand.N(wait/4)
}

// pause waits, unless the deadline would pass first.
func pause(ctx context.Context, wait time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= wait {
		return false
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
