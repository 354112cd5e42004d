package host

import (
	"errors"
	"path/filepath"
	"time"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/display"
)

// Unchecked starts the reason when the hook itself has failed.
const Unchecked = "The call could not be checked: "

// logPatience bounds the wait for the log, since a stuck disk may be what the hook failed on.
const logPatience = 500 * time.Millisecond

// fail answers for a gate that could not. Only a pending call is held up.
func (h Hook) fail(event Event, cause error) Fields {
	if !event.decides() {
		h.report(cause.Error())
		return nil
	}
	d := autogate.Decision{
		Version: decision.Version, ID: audit.NewID(), Time: time.Now(),
		Decision: decision.Deny, Layer: decision.LayerFailure, NoVerdict: true,
		Reason: Unchecked + display.Line(display.Shorten(cause.Error(), 500)),
		Hint:   "This says nothing about the call itself. Try it again, and if that fails, `autogate doctor` finds the fix.",
		Host:   h.Adapter.Profile().Name, Session: event.Session.ID, Agent: event.Session.Agent,
		Tool: event.Tool, CallID: event.CallID, Cwd: event.Cwd,
	}
	if h.canAsk(event) {
		d.Decision = decision.Ask
	}
	if err := h.log(d); err != nil {
		h.report("the decision could not be logged: " + err.Error())
	}
	return h.Adapter.Answer(event, d)
}

func (h Hook) log(d autogate.Decision) error {
	if !filepath.IsAbs(h.home) {
		return errors.New("the home folder is not known")
	}
	logged := make(chan error, 1)
	go func() { logged <- audit.Open(h.home).Append(&d) }()
	select {
	case err := <-logged:
		return err
	case <-time.After(logPatience):
		return errors.New("the log does not respond")
	}
}
