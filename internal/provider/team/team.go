// Package team is the client of a team's autogate server, which holds the policy, the log and any model's key.
package team

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/provider/keys"
	"github.com/autogate/autogate/internal/provider/wire"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/settings"
)

const (
	// The server retries the model itself. These retries only get past a replica that is restarting.
	mostRetries = 2
	retryPause  = 200 * time.Millisecond
	// A server that took slowFailure to fail is left alone for outage.
	slowFailure = 3 * time.Second
	outage      = 30 * time.Second
)

// Client implements classifier.Classifier, and forwards decision records.
type Client struct {
	config   classifier.Config
	http     *http.Client
	token    string
	stateDir string
}

// New returns a Client. Those with the same stateDir share a breaker; with "" there is none.
func New(config classifier.Config, stateDir string) (*Client, error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	token, err := keys.Read(config)
	if err != nil {
		return nil, err
	}
	if token == "" {
		return nil, errors.New("a team server needs a token: set apiKeyFile or apiKeyEnv beside its baseURL")
	}
	client, err := wire.Client(config)
	// A line copied from the server's token file has a name after the token.
	return &Client{config.WithDefaults(), client, strings.Fields(token)[0], stateDir}, err
}

// Classify implements classifier.Classifier.
func (c *Client) Classify(ctx context.Context, query classifier.Query) classifier.Verdict {
	if info, err := os.Stat(c.breaker()); err == nil && time.Since(info.ModTime()).Abs() < outage {
		return classifier.Unavailable("breaker-open", "the team server did not answer a moment ago")
	}
	body, err := redacted(query.Lean())
	if err != nil {
		return classifier.Unavailable("request", "the call could not be sent to the team server: "+err.Error())
	}
	limit := time.Duration((c.config.Stage1TimeoutSeconds + c.config.Stage2TimeoutSeconds) * float64(time.Second))
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for attempt, start := 0, time.Now(); ; attempt++ {
		var verdict classifier.Verdict
		err := c.ask(ctx, http.MethodPost, "/v1/classify", body, &verdict)
		if err == nil {
			return checked(verdict)
		}
		failure, answered := errors.AsType[*classifier.Failure](err)
		slow := time.Since(start) > slowFailure
		if slow && !answered && c.stateDir != "" && os.MkdirAll(c.stateDir, 0o700) == nil {
			_ = os.WriteFile(c.breaker(), nil, 0o600) // without it the next call waits again
		}
		if slow || ctx.Err() != nil || answered && !failure.Transient || attempt >= min(*c.config.MaxRetries, mostRetries) {
			return unavailable(err)
		}
		time.Sleep(retryPause)
	}
}

func (c *Client) breaker() string {
	if c.stateDir == "" {
		return ""
	}
	return filepath.Join(c.stateDir, "team-server-down")
}

// redacted encodes a query so that no secret leaves the machine.
func redacted(query classifier.Query) ([]byte, error) {
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	data, err := json.Marshal(query, lenient)
	if err != nil {
		return nil, err
	}
	var clean classifier.Query
	if err := json.Unmarshal(redact.JSON(data), &clean, lenient); err != nil {
		return nil, err
	}
	for i, e := range query.Call.Effects {
		clean.Call.Effects[i].Secret = redact.Text(e.Secret) // it names a secret, and holds none
	}
	return json.Marshal(clean, lenient)
}

// checked makes sure that a reply is one of a Verdict's cases.
func checked(verdict classifier.Verdict) classifier.Verdict {
	verdict.Reason = display.Line(verdict.Reason)
	switch verdict.Kind {
	case classifier.Allow:
		return verdict
	case classifier.Block:
		verdict.Cause = decision.Blocked
		return verdict
	case classifier.Unconfirmed, classifier.NoVerdict:
		if verdict.Cause != "" {
			return verdict
		}
	}
	return classifier.Unavailable("bad-reply", "the team server's reply is not a verdict")
}

func unavailable(err error) classifier.Verdict {
	failure, answered := errors.AsType[*classifier.Failure](err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return classifier.Unavailable("timeout", "the team server gave no answer in time")
	case !answered:
		return classifier.Unavailable("connection", "the team server could not be reached: "+err.Error())
	}
	verdict := classifier.Unavailable(failure.Code, "the team server gave no verdict: "+cmp.Or(failure.Message, failure.Code))
	if failure.TooLong {
		verdict.Cause = decision.TooLong
	}
	return verdict
}

// Send adds records, each already redacted JSON, to the server's log.
func (c *Client) Send(ctx context.Context, records [][]byte) error {
	var reply struct {
		Accepted int `json:"accepted"`
	}
	err := c.ask(ctx, http.MethodPost, "/v1/records", fmt.Appendf(nil, `{"records":[%s]}`, bytes.Join(records, []byte(","))), &reply)
	if err == nil && reply.Accepted != len(records) {
		return fmt.Errorf("the team server took %d of %d records", reply.Accepted, len(records))
	}
	return err
}

// Policy fetches what the server sets on laptops.
func (c *Client) Policy(ctx context.Context) (policy settings.TeamPolicy, err error) {
	err = c.ask(ctx, http.MethodGet, "/v1/policy", nil, &policy)
	return policy, err
}

func (c *Client) ask(ctx context.Context, method, path string, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, wire.Root(c.config.BaseURL)+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := json.UnmarshalRead(response.Body, reply); err != nil {
		return cmp.Or[error](ctx.Err(), &classifier.Failure{Code: "bad-reply", Message: "its reply is not the expected JSON"})
	}
	return nil
}
