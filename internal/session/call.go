package session

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/preview"
	"github.com/autogate/autogate/internal/redact"
)

const (
	keptOpenCalls = 64
	keptCallText  = 2 << 10
)

// openCall is what waits for a call's result.
type openCall struct {
	// id is empty until the transcript shows a call that came to the gate without one.
	id, fingerprint string
	// decided means that the gate's own Note stands, whatever the transcript shows later.
	decided, allowed bool
	marks            []effect.Mark
	outcome          decision.Outcome
	// denial is the id of a denial, and effects are the facts that it rested on.
	denial  string
	effects []effect.Effect
	asked   Remembered
}

func (c *codec) openCall(o *openCall) {
	text(c, &o.id)
	text(c, &o.fingerprint)
	c.flag(&o.decided)
	c.flag(&o.allowed)
	items(c, &o.marks, (*codec).mark)
	text(c, &o.outcome)
	text(c, &o.denial)
	items(c, &o.effects, (*codec).effect)
	c.remembered(&o.asked)
}

func shown(text string) string { return display.Shorten(redact.Text(text), keptCallText) }

// findOpen finds a call by its id, or by its fingerprint where either side has no id.
func (s *Session) findOpen(id, fingerprint string) int {
	for i, call := range slices.Backward(s.state.open) {
		if id != "" && call.id == id || (id == "" || call.id == "") && fingerprint != "" && call.fingerprint == fingerprint {
			return i
		}
	}
	return -1
}

func (s *Session) takeOpen(id, fingerprint string) (call openCall) {
	if i := s.findOpen(id, fingerprint); i >= 0 {
		call = s.state.open[i]
		s.state.open = slices.Delete(s.state.open, i, i+1)
	}
	return call
}

// openCall keeps a call until its result. A download counts at once, since a failed one can leave files too.
func (s *Session) openCall(call openCall, marks []effect.Mark) {
	earlier := s.takeOpen(call.id, call.fingerprint)
	if call.id == "" {
		s.abandon(earlier) // it may be another call with the same text
		call.id = earlier.id
	}
	for _, mark := range marks {
		if mark.CallID = call.id; mark.Kind == effect.Downloaded {
			add(s, markStream, &mark, (*codec).mark)
		} else {
			call.marks = append(call.marks, mark)
		}
	}
	if len(s.state.open) >= keptOpenCalls {
		s.abandon(s.state.open[0])
	}
	s.state.open = appendLatest(s.state.open, call, keptOpenCalls)
}

// abandon gives up on a result. An allowed call is taken to have run.
func (s *Session) abandon(call openCall) {
	if call.allowed {
		s.addMarks(call.marks, "")
	}
}

func (s *Session) addMarks(marks []effect.Mark, output string) {
	for _, mark := range marks {
		if mark.RefutedBy(output) {
			continue
		}
		if mark.Kind == effect.Shown {
			mark.Output = selected(output)
		} else if len(output) <= keptOutput {
			mark.Output = output
		}
		add(s, markStream, &mark, (*codec).mark)
	}
}

// selected returns the line that a listing stars as the current one, or else a short output, without secrets.
func selected(output string) string {
	for line := range strings.Lines(output) {
		if slices.Contains(strings.Fields(line), "*") {
			return shown(line)
		}
	}
	if len(output) > keptCallText {
		return ""
	}
	return shown(output)
}

func (s *Session) callMade(event *history.Event) {
	s.state.cwd = cmp.Or(event.Cwd, s.state.cwd)
	i := s.findOpen(event.CallID, event.Fingerprint)
	if i < 0 || !s.state.open[i].decided {
		s.openCall(openCall{id: event.CallID, fingerprint: event.Fingerprint}, event.Marks)
		return
	}
	call := &s.state.open[i]
	call.id = event.CallID
	for i := range call.marks {
		call.marks[i].CallID = call.id
	}
}

// callEnded settles a call, and cuts its result down to what is kept.
func (s *Session) callEnded(result *history.Event) {
	call := s.takeOpen(result.CallID, "")
	s.stopRunning(result, call)
	s.state.approvals = slices.DeleteFunc(s.state.approvals, func(a approval) bool { return a.usedBy != "" && a.usedBy == result.CallID })

	// An error alone does not show that the call ran: some hosts report a refusal so.
	ran := result.Outcome == decision.OK || result.Approved
	if !ran && call.outcome != "" {
		result.Outcome = call.outcome
	}
	if !ran {
		result.Effects = call.effects
		s.state.declined = s.state.declined || result.Outcome == decision.Rejected
	}
	if ran && call.asked.Facts != "" {
		add(s, rememberedStream, &call.asked, (*codec).remembered)
	}
	output := result.Text
	switch result.Outcome {
	case decision.OK, decision.Errored, decision.Interrupted, "":
		s.sight(result)
		if len(result.Text) > keptOutput {
			result.Text, _ = preview.Verdict(result.Text)
		}
	default:
		result.Text = display.Shorten(result.Text, keptDenial)
	}
	if !ran && !strings.Contains(result.Text, call.denial) {
		result.Text = strings.TrimSpace(result.Text + " " + call.denial) // the person may quote the id
	}
	if result.Outcome == decision.OK {
		s.addMarks(call.marks, output)
	}
}
