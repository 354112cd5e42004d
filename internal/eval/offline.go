package eval

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
)

func requestID(queryID string, request classifier.Request) string {
	return queryID + "-" + cmp.Or(request.Kind, strconv.Itoa(request.Stage))
}

// Requests collects what a model would be sent.
type Requests struct {
	Config classifier.Config
	// Replies, if set, answers first. Only what it lacks is collected.
	Replies Model

	lock sync.Mutex
	byID map[string]classifier.Request
}

// Collect is a Model. It finds no limit, sends all code on to be judged with its
// call, and allows each call, since that leaves the least trace in the session.
func (r *Requests) Collect(ctx context.Context, id string, query classifier.Query) classifier.Verdict {
	requests := classifier.Render(r.Config, query)
	if r.Replies != nil {
		verdict := r.Replies(ctx, id, query)
		lacking := slices.IndexFunc(verdict.Use.Requests, func(made decision.StageRequest) bool { return made.Result == missingReply })
		if lacking < 0 {
			return verdict
		}
		requests = requests[lacking:]
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.byID == nil {
		r.byID = map[string]classifier.Request{}
	}
	for _, request := range requests {
		r.byID[requestID(id, request)] = request
	}
	if query.Code != nil {
		return classifier.Verdict{Kind: classifier.Block}
	}
	return classifier.Verdict{Kind: classifier.Allow, Heard: &classifier.Heard{}}
}

// Readings is the number of requests that read messages for limits.
func (r *Requests) Readings() (count int) {
	for _, request := range r.byID {
		count += one(request.Kind == classifier.KindLimits)
	}
	return count
}

// Len is the number of requests.
func (r *Requests) Len() int { return len(r.byID) }

// Write writes one request a line, ordered by id so that neighbours tell nothing of each other.
func (r *Requests) Write(out io.Writer) error {
	encoder := jsontext.NewEncoder(out, lenient)
	for _, id := range slices.Sorted(maps.Keys(r.byID)) {
		request := r.byID[id]
		err := json.MarshalEncode(encoder, struct {
			ID        string `json:"id"`
			Kind      string `json:"kind,omitzero"`
			Stage     int    `json:"stage"`
			Model     string `json:"model,omitzero"`
			MaxTokens int    `json:"maxTokens"`
			Think     bool   `json:"think"`
			System    string `json:"system"`
			User      string `json:"user"`
		}{id, request.Kind, request.Stage, request.Model, request.MaxTokens, request.Think, request.System, request.User()})
		if err != nil {
			return err
		}
	}
	return nil
}

// IsRequests reports whether a file starts as Write starts one.
func IsRequests(start []byte) bool {
	return regexp.MustCompile(`^\{"id":"[^"]*",("kind":"\w+",)?"stage":\d,("model":"[^"]*",)?"maxTokens":\d+,"think":\w+,"system":"`).Match(start)
}

// reply is one line of a replies file.
type reply struct {
	ID               string          `json:"id"`
	Text             *string         `json:"text"`
	Stop             classifier.Stop `json:"stop"`
	InputTokens      int             `json:"inputTokens"`
	OutputTokens     int             `json:"outputTokens"`
	CacheReadTokens  int             `json:"cacheReadTokens"`
	CacheWriteTokens int             `json:"cacheWriteTokens"`
}

// missingReply is the failure of a request that the replies file does not answer.
const missingReply = "missing-reply"

// ReadReplies returns a Model that answers from a file, through the usual parser and stages.
func ReadReplies(path string, config classifier.Config) (Model, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	replies := map[string]reply{}
	err = eachObject(path, data, func(o object) error {
		var r reply
		if err := o.decode(&r); err != nil {
			return err
		}
		if r.ID == "" || r.Text == nil {
			return o.fault(`a reply needs "id" and "text"`)
		}
		if _, twice := replies[r.ID]; twice {
			return o.fault(fmt.Sprintf("a second reply to %q", r.ID))
		}
		replies[r.ID] = r
		return nil
	})
	if err != nil {
		return nil, err
	}
	config.MaxRetries, config.UnavailableOuterRetries, config.FallbackModels = new(0), 0, nil // a file answers the same each time
	return func(ctx context.Context, id string, query classifier.Query) classifier.Verdict {
		return classifier.New(config, recorded{replies, id}, "").Classify(ctx, query)
	}, nil
}

// recorded is the classifier.Completer for one query.
type recorded struct {
	replies map[string]reply
	queryID string
}

func (r recorded) Complete(_ context.Context, request classifier.Request) (classifier.Reply, error) {
	id := requestID(r.queryID, request)
	found, ok := r.replies[id]
	if !ok {
		return classifier.Reply{}, &classifier.Failure{Code: missingReply, Message: "no reply to " + id, RequestID: id}
	}
	return classifier.Reply{
		Text: *found.Text, Stop: cmp.Or(found.Stop, classifier.Finished), RequestID: id,
		InputTokens: found.InputTokens, OutputTokens: found.OutputTokens,
		CacheReadTokens: found.CacheReadTokens, CacheWriteTokens: found.CacheWriteTokens,
	}, nil
}
