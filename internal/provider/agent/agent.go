// Package agent completes requests through one of the person's own agent programs. It runs
// headless under its own login, in a private folder, without tools, hooks or instructions.
package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/provider/wire"
)

// program is how to make one agent answer a plain request.
type program struct {
	name, title string
	// login is the command that logs in.
	login string
	// loggedOutStatus, unless 0, is the exit status that says that it is not logged in.
	loggedOutStatus int
	// variables are the names, or patterns with *, of those that say where and as whom it connects.
	variables []string
	// connection, if set, gives the part of the person's settings for it that says the same.
	connection func(account) (map[string]any, error)
	// sigils are the characters with which its input mentions a file or a skill.
	sigils string
	// prepare furnishes the private folder, and sets the arguments, variables and input.
	prepare func(ctx context.Context, r *run) error
	// read makes sense of what it printed. Its errors are a complaint or errUnreadable.
	read func(output []byte) (classifier.Reply, error)
}

func programs() []program { return []program{claude(), codex(), gemini(), opencode()} }

// Names lists the agents that can judge.
func Names() (names []string) {
	for _, p := range programs() {
		names = append(names, p.name)
	}
	return names
}

func find(name string) (program, error) {
	for _, p := range programs() {
		if p.name == name {
			return p, nil
		}
	}
	why := map[string]string{
		"copilot": "it always follows its own instructions and saves the session",
		"cursor":  "it has not been tested",
		"qwen":    "it always offers its model some tools",
	}[name]
	return program{}, fmt.Errorf("%q cannot judge, as %s: use %s", name, cmp.Or(why, "it is no known agent"), strings.Join(Names(), ", "))
}

// Title is an agent's name for people.
func Title(name string) string {
	p, _ := find(name)
	return cmp.Or(p.title, name)
}

type completer struct {
	program
	account account
}

// New returns a Completer for the agent that the settings name, or else the first that they pin.
func New(config classifier.Config, home string) (classifier.Completer, error) {
	name := config.ForHost("").Agent
	p, err := find(name)
	return completer{p, account{config.Agents[name], home}}, err
}

func (c completer) Complete(ctx context.Context, request classifier.Request) (classifier.Reply, error) {
	r, err := newRun(c.account, request)
	if err != nil {
		return classifier.Reply{}, c.explain(err)
	}
	defer r.close()
	escape, restore := escapers(c.sigils)
	r.input = notACommand(escape.Replace(request.User()))

	var reply classifier.Reply
	if err = c.prepare(ctx, r); err == nil {
		output, runErr := r.exec(ctx, r.input, r.args...)
		reply, err = c.read(output)
		if runErr != nil && !errors.As(err, new(complaint)) {
			err = runErr
		}
	}
	switch {
	case err == nil:
		reply.Text = restore.Replace(reply.Text)
		return reply, nil
	case ctx.Err() != nil:
		return classifier.Reply{}, ctx.Err()
	}
	return classifier.Reply{}, c.explain(err)
}

// escapers write sigils as JSON escapes, which a model reads and an agent program does not, and read them back.
func escapers(sigils string) (escape, restore *strings.Replacer) {
	var pairs []string
	for _, sigil := range sigils {
		pairs = append(pairs, string(sigil), fmt.Sprintf(`\u%04x`, sigil))
	}
	escape = strings.NewReplacer(pairs...)
	slices.Reverse(pairs)
	return escape, strings.NewReplacer(pairs...)
}

// notACommand keeps a message from starting like a slash command or a shell escape.
func notACommand(message string) string {
	if start := strings.TrimSpace(message); strings.IndexAny(start, "/!#&") == 0 {
		return "Message:\n" + message
	}
	return message
}

// complaint is a failure that the agent itself reports, with the HTTP status if it tells.
type complaint struct {
	status  int
	message string
}

func (c complaint) Error() string { return c.message }

var (
	errUnreadable = errors.New("its output is not as expected")
	errTools      = fmt.Errorf("%w: its model had tools", errUnreadable)
)

// explain names the fix for a failure.
func (c completer) explain(err error) *classifier.Failure {
	said, complained := errors.AsType[complaint](err)
	message := display.Shorten(err.Error(), 200)
	failure := func(code, format string, args ...any) *classifier.Failure {
		return &classifier.Failure{Code: code, Status: said.status, Message: c.title + " " + fmt.Sprintf(format, args...) + ". Cause: " + message}
	}
	const pinAgain = "`autogate model set agent`"
	exit, exited := errors.AsType[*exec.ExitError](err)
	loggedOut := said.status == http.StatusUnauthorized || exited && exit.ExitCode() == c.loggedOutStatus
	switch {
	case wire.TooLong(said.message):
		return &classifier.Failure{Code: string(classifier.Overflow), Message: message, TooLong: true}
	case loggedOut || wire.Mentions(said.message, "unauthorized", "invalid authentication", "api key not valid", "/login", "log in again", "sign in again"):
		return failure("logged-out", "is not logged in: run `%s`, or %s if its key or folder has changed", c.login, pinAgain)
	case said.status == http.StatusTooManyRequests || wire.Mentions(said.message, "usage limit", "rate limit", "too many requests", "quota", "credit balance"):
		return failure("quota", "has reached a usage limit: wait for it to reset, or choose another model with `autogate model set`")
	case complained:
		result := failure("agent-error", "got no answer from its model: check that it works by itself, then run `autogate model test`")
		result.Transient = said.status >= http.StatusInternalServerError
		return result
	case errors.Is(err, errUnreadable), exited:
		return failure("agent-changed", "does not work as this autogate expects: update both, then run %s", pinAgain)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, exec.ErrNotFound):
		return failure("agent-missing", "is no longer where it was: run %s", pinAgain)
	}
	return failure("agent-setup", "could not be started")
}

// events decodes a stream of JSON objects, a line each. Other lines are chatter.
func events[Event any](output []byte) (list []Event) {
	for line := range bytes.Lines(output) {
		var event Event
		if json.Unmarshal(line, &event) == nil {
			list = append(list, event)
		}
	}
	return list
}
