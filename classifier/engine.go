package classifier

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/autogate/autogate/decision"
)

// Engine is the Classifier that runs the stages. It is safe for concurrent use.
type Engine struct {
	config    Config
	completer Completer
	stateDir  string
}

// New returns an Engine. Engines that share a stateDir, in whatever process,
// share a breaker, a queue and what they learn; with "" there are none of these.
func New(config Config, completer Completer, stateDir string) *Engine {
	return &Engine{config.WithDefaults(), completer, stateDir}
}

// Classify implements Classifier.
func (e *Engine) Classify(ctx context.Context, query Query) Verdict {
	requests, sizes := render(e.config, query)
	threshold := e.config.SeverityThreshold
	if !query.JudgesCall() {
		threshold = 0
	}
	read := func(text string) Verdict { return parse(text, threshold) }
	if query.Reading != nil {
		read = parseReading
	}
	verdict := e.ask(ctx, query, requests, read)
	verdict.Use.PromptBytes = sizes
	return verdict
}

// Text asks the model a plain question, with the retries, fallbacks and
// deadline of stage 2. The caller redacts what it sends.
func (e *Engine) Text(ctx context.Context, system, user string) (string, error) {
	request := Request{System: system, Parts: []Part{{Text: user}}, Think: true, MaxTokens: decideTokens, ThinkingRoom: thinkingRoom}
	answer := ""
	verdict := e.ask(ctx, Query{}, []Request{request}, func(text string) Verdict {
		var whole bool
		if answer, whole = withoutThinking(text); !whole {
			return Verdict{}
		}
		return Verdict{Kind: Allow}
	})
	if verdict.Kind != Allow {
		return "", errors.New(verdict.Reason)
	}
	return answer, nil
}

// ask waits for its turn, and then tries one model after another until one is available.
func (e *Engine) ask(ctx context.Context, query Query, requests []Request, read func(string) Verdict) Verdict {
	// Only a prompt that cannot fit is refused here; the server judges the close ones.
	if (len(requests[0].System)+partBytes(requests[0].Parts))/(2*bytesPerToken) > e.config.ContextTokens {
		return failed(&Failure{TooLong: true}).Verdict
	}
	var use decision.ModelUse
	verdict := Unavailable("breaker-open", "the model has been failing, and is left alone for a moment")
	turn := queue{dir: e.stateDir, slots: e.config.MaxConcurrent}
	defer turn.leave()
	for _, model := range e.config.models(query.AgentModel) {
		use.Model = cmp.Or(use.Model, model)
		x := exchange{Engine: e, model: model, session: query.Session, health: e.health(model), read: read}
		if x.health.load().open() {
			continue
		}
		if err := turn.enter(ctx, e.config.timeout(2)); err != nil {
			verdict = Unavailable("queue-timeout", "too many calls are waiting for the model")
			break
		}
		result, tried := x.run(ctx, requests)
		if !tried {
			continue
		}
		verdict, use.Model, use.Requests = result, model, append(use.Requests, x.log...)
		if verdict.Cause != decision.Unavailable || ctx.Err() != nil {
			break
		}
	}
	use.Stage, use.Failure, use.Severity = verdict.Use.Stage, verdict.Use.Failure, verdict.Use.Severity
	use.QueueDepth, use.QueueMillis = turn.depth, turn.waited.Milliseconds()
	for _, request := range use.Requests {
		use.CostUSD += request.CostUSD
	}
	verdict.Use = use
	return verdict
}

// exchange is one call's dealings with one model.
type exchange struct {
	*Engine
	model   string
	session string
	health  healthFile
	read    func(string) Verdict

	retries int
	without []string
	replied bool
	log     []decision.StageRequest
}

// run goes through the stages, again if the model is unavailable, and tells
// the breaker how it went. It tries nothing while the breaker is open.
func (x *exchange) run(ctx context.Context, requests []Request) (verdict Verdict, tried bool) {
	known := x.health.load()
	if known.open() {
		return Verdict{}, false
	}
	x.without = known.refusedIn(x.session)
	outerRetries := 0
	if known.Failures < failuresToOpen {
		x.retries, outerRetries = *x.config.MaxRetries, x.config.UnavailableOuterRetries
	} else {
		// One request finds out whether the outage is over, while others keep away.
		x.health.update((*health).holdOpen)
	}

	result := x.stages(ctx, requests)
	for try := 0; try < outerRetries && result.Cause == decision.Unavailable && result.transient; try++ {
		if !pause(ctx, max(backoff(2*time.Second, 10*time.Second, try), result.retryAfter)) {
			break
		}
		result = x.stages(ctx, requests)
	}

	switch {
	case x.replied || !result.transient:
		if known.Failures > 0 {
			x.health.update((*health).recover)
		}
	case !errors.Is(ctx.Err(), context.Canceled):
		x.health.update(func(h *health) { h.fail(result.Use.Failure == failureTimeout) })
	}
	return result.Verdict, true
}

// stages combines the stages' results. A stage that runs alone has the last word.
func (x *exchange) stages(ctx context.Context, requests []Request) stageResult {
	one := x.stage(ctx, requests[0])
	if len(requests) == 1 || one.Kind == Allow || one.Cause == decision.Unavailable || one.Cause == decision.TooLong {
		return one
	}
	two := x.stage(ctx, requests[1])
	if one.Kind != Block {
		return two
	}
	switch {
	case two.Cause == decision.Unavailable:
		one.Reason += " (This is a first look only: the closer review could not be reached, so a retry may help.)"
	case two.Refused:
		one.Kind, one.Cause, one.Refused = Unconfirmed, two.Cause, true
	default:
		return two
	}
	one.Use.Failure = two.Use.Failure
	return one
}
