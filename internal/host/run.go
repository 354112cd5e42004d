package host

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/settings"
)

const (
	maxPayload = 32 << 20
	// defaultDeadline is inside every host's default timeout, for hooks registered by hand.
	defaultDeadline = 25 * time.Second
)

// FlagUsage describes the flags that Hook.Run takes.
const FlagUsage = `  --home DIR          home folder for settings and state (default: yours)
  --deadline TIME     answer within this time, whatever happens (default: 25s)
  --settings FILE     a further trusted settings file
  --mode MODE         the gate's mode, in place of the one in the settings
`

// Gate is the part of autogate.Gate that a hook uses.
type Gate interface {
	Decide(context.Context, autogate.Request) autogate.Decision
	Hear(context.Context, autogate.Prompt) error
	Notice(autogate.Prompt) string
	Review(context.Context, autogate.Result) string
}

// Hook answers one payload from a host.
type Hook struct {
	Adapter Adapter
	NewGate func(autogate.Options) (Gate, error)

	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
	// Exit ends the process when Run is stuck past its deadline. The reply has been written by then.
	Exit func(status int)

	home string
}

// Run reads the payload, writes the reply and returns the exit status. Most
// hosts run the call when a hook fails, so every failure is a reply too.
func (h Hook) Run(args []string) (status int) {
	options, deadline, flagErr := parseFlags(args)
	h.home = options.Home
	// The gate gets a little less, so that it can still say what it waited for.
	ctx, cancel := context.WithTimeout(context.Background(), deadline-min(deadline/10, time.Second))
	defer cancel()

	var known atomic.Pointer[Event]
	known.Store(&Event{Kind: BeforeTool})
	var replied sync.Once
	late := time.AfterFunc(deadline, func() {
		replied.Do(func() {
			h.Exit(h.send(h.fail(*known.Load(), fmt.Errorf("no decision within the deadline of %v", deadline))))
		})
	})
	defer late.Stop()

	reply := h.respond(ctx, options, flagErr, &known)
	replied.Do(func() { status = h.send(reply) })
	return status
}

// respond reads the event, puts it in known for a reply that must come without this one, and answers it.
func (h Hook) respond(ctx context.Context, options autogate.Options, flagErr error, known *atomic.Pointer[Event]) (reply Fields) {
	defer func() {
		if cause := recover(); cause != nil {
			reply = h.fail(*known.Load(), fmt.Errorf("internal error (panic: %v)", cause))
		}
	}()
	event := Event{Kind: BeforeTool}
	err := errors.Join(flagErr, h.readEvent(&event, options.Home))
	known.Store(&event)
	if err != nil {
		return h.fail(event, err)
	}
	return h.reply(ctx, event, options)
}

// send writes the reply, and returns the exit status.
func (h Hook) send(reply Fields) int {
	if len(reply) == 0 && !h.Adapter.Profile().NeedsReply {
		return 0
	}
	if _, err := h.Stdout.Write(append(reply.JSON(), '\n')); err != nil {
		h.report(err.Error())
		return 2
	}
	return 0
}

// parseFlags gives a usable deadline even with an error.
func parseFlags(args []string) (options autogate.Options, deadline time.Duration, err error) {
	flags := flag.NewFlagSet("hook", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&options.Home, "home", "", "")
	flags.StringVar(&options.SettingsFile, "settings", "", "")
	flags.DurationVar(&deadline, "deadline", defaultDeadline, "")
	flags.Func("mode", "", func(name string) (err error) {
		options.Mode, err = decision.ParseMode(name)
		return err
	})
	switch err = flags.Parse(args); {
	case err != nil:
	case flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	case deadline <= 0:
		err = errors.New("--deadline must be positive")
	case options.Home == "":
		options.Home, err = os.UserHomeDir()
	default:
		options.Home, err = filepath.Abs(options.Home)
	}
	if err != nil {
		return options, defaultDeadline, fmt.Errorf("the hook's command line is wrong: %w", err)
	}
	return options, deadline, nil
}

func readPayload(stdin io.Reader) (Object, error) {
	input := bytes.NewBuffer(make([]byte, 0, 4<<10))
	if _, err := input.ReadFrom(io.LimitReader(stdin, maxPayload+1)); err != nil {
		return nil, fmt.Errorf("cannot read the hook payload: %w", err)
	}
	if input.Len() > maxPayload {
		return nil, errors.New("the hook payload is over the limit of 32 MiB")
	}
	payload, err := ParseObject(bytes.TrimPrefix(input.Bytes(), []byte(byteOrderMark)))
	if err != nil {
		return nil, fmt.Errorf("the hook payload is not valid JSON: %w", err)
	}
	return payload, nil
}

// readEvent fills in as much of event as it can.
func (h Hook) readEvent(event *Event, home string) error {
	payload, err := readPayload(h.Stdin)
	if err != nil {
		return err
	}
	env := Env{Home: home, Getenv: h.Getenv, HostArgs: hostArgs}
	if *event, err = h.Adapter.Parse(payload, env); err != nil {
		return err
	}
	if event.Project == "" && event.sessionCwd != "" && event.sessionCwd != event.Cwd {
		// A call may choose its folder, but cannot make that folder the project.
		event.Project = settings.Checkout(home, event.sessionCwd)
	}
	profile := h.Adapter.Profile()
	event.Host.Name = profile.Name
	event.Host.CannotAsk = !h.asks(*event)
	event.Host.CannotAbort = !profile.Aborts
	event.Host.UnseenInput = !profile.SeesInput
	event.Host.CI = env.Enabled("CI")
	if event.decides() && event.Tool == "" {
		return errors.New("the hook payload names no tool")
	}
	return nil
}

// asks reports whether the host can prompt. At a Permission event it is about to.
func (h Hook) asks(e Event) bool { return h.Adapter.Profile().Asks || e.Kind == Permission }

func (h Hook) reply(ctx context.Context, event Event, options autogate.Options) Fields {
	if event.Kind == Ignored {
		return nil
	}
	if h.runByJudge(event) {
		return h.refuseJudge(event)
	}
	gate, err := h.NewGate(options)
	if err != nil {
		return h.fail(event, err)
	}
	switch event.Kind {
	case PromptSubmitted:
		prompt := autogate.Prompt{Text: event.Text, Cwd: event.Cwd, Project: event.Project, Session: event.Session, Host: event.Host}
		if err := gate.Hear(ctx, prompt); err != nil {
			return h.tell(h.fail(event, err), "A limit in this message may not hold until you send it again: "+display.Line(err.Error())+".")
		}
		if h.Adapter.Profile().Tells {
			return h.tell(nil, gate.Notice(prompt))
		}
	case AfterTool:
		result := autogate.Result{Request: event.Request, Output: event.Text, Subagents: event.Subagents}
		if warning := gate.Review(ctx, result); warning != "" {
			return h.Adapter.Warn(event, warning)
		}
	default:
		return h.answer(event, gate.Decide(ctx, event.Request))
	}
	return nil
}

// answer hands the adapter only answers that its host acts on safely.
func (h Hook) answer(event Event, d autogate.Decision) Fields {
	for _, warning := range d.Warnings {
		h.report(warning)
	}
	if d.Decision != decision.Allow && d.Decision != decision.Defer && (d.Decision != decision.Ask || !h.canAsk(event)) {
		d.Decision = decision.Deny
	}
	return h.tell(h.Adapter.Answer(event, d), d.Notice)
}

// tell adds a line for the person to a reply, where the host shows one.
func (h Hook) tell(reply Fields, line string) Fields {
	const name = "systemMessage"
	if line == "" || !h.Adapter.Profile().Tells {
		return reply
	}
	if i := slices.IndexFunc(reply, func(f Field) bool { return f.Name == name }); i >= 0 {
		reply[i].Value = fmt.Sprint(reply[i].Value, "\n", signature, line)
		return reply
	}
	return reply.With(name, signature+line)
}

func (h Hook) canAsk(e Event) bool {
	return h.asks(e) && !e.Host.Headless && e.Host.Mode != decision.ModeDontAsk
}

func (h Hook) report(message string) { fmt.Fprintln(h.Stderr, "autogate:", display.Line(message)) }
