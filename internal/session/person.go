package session

import (
	"slices"
	"strings"
	"time"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/intent"
)

const (
	keptHeard = 16
	// heardOpening is how much of a prompt identifies it in the transcript.
	heardOpening = 80
	// longestLag is how long a prompt is expected to turn up in the transcript.
	longestLag = 10 * time.Second
)

// heard is a submitted prompt that the transcript has not shown yet.
type heard struct {
	opening    string
	at         time.Time
	boundaries []intent.Boundary
}

func (c *codec) heard(h *heard) {
	text(c, &h.opening)
	c.time(&h.at)
	items(c, &h.boundaries, (*codec).boundary)
}

// Hear adds the boundaries in a submitted prompt. It never lifts one, since the
// text may not be the person's.
func (s *Session) Hear(prompt string) error {
	opening := strings.TrimSpace(prompt)
	if opening == "" {
		return nil
	}
	entry := heard{opening[:min(len(opening), heardOpening)], time.Now(), intent.Add(nil, prompt)}
	err := s.updateFinding(func(found func(string)) error {
		found(prompt)
		s.enqueueEarlier()
		s.state.heard = appendLatest(s.state.heard, entry, keptHeard)
		s.state.limits.boundaries = mergeBoundaries(s.state.limits.boundaries, entry.boundaries)
		s.enqueue(message{Message: classifier.Message{Text: prompt}, kind: history.Other, heard: entry.at})
		return nil
	})
	if err != nil && (len(entry.boundaries) > 0 || s.Reads) {
		_ = s.lose(entry.opening) // the first failure is the one to name
	}
	return err
}

// Awaiting reports whether a prompt was just submitted that the transcript has yet to show.
func (s *Session) Awaiting() bool {
	return slices.ContainsFunc(s.state.heard, func(h heard) bool { return time.Since(h.at) < longestLag })
}

// Heard reports whether the session knows of a prompt that no transcript has shown.
func (s *Session) Heard() bool { return len(s.state.heard) > 0 }

// confirmHeard forgets the prompt that a message shows, with all before it, and
// returns when it was submitted.
func (s *Session) confirmHeard(message string) (at time.Time, found bool) {
	i := slices.IndexFunc(s.state.heard, func(h heard) bool { return strings.Contains(message, h.opening) })
	if i < 0 {
		return time.Time{}, false
	}
	at, s.state.heard = s.state.heard[i].at, s.state.heard[i+1:]
	return at, true
}

func (s *Session) personSaid(event *history.Event, proposal string) {
	limits := &s.state.limits
	s.state.declined = false
	for i := range s.state.running {
		s.state.running[i].since++
	}
	submitted, wasHeard := s.confirmHeard(event.Text)
	s.state.heard = slices.DeleteFunc(s.state.heard, func(h heard) bool { return event.Time.Sub(h.at) > longestLag })
	s.enqueueSaid(event, proposal, submitted)

	limits.boundaries = s.boundariesAfter(limits.boundaries, event, proposal)
	// A transcript that lags shows older words last. They lift nothing that came after them.
	for _, later := range s.state.heard {
		limits.boundaries = mergeBoundaries(limits.boundaries, later.boundaries)
	}
	if !wasHeard || submitted.After(limits.abortedAt) {
		limits.abortedAt = time.Time{}
	}
	if !wasHeard || submitted.After(limits.suspectAt) {
		limits.suspicion, limits.suspectAt, s.state.leads = "", time.Time{}, nil
	}
}

func (s *Session) boundariesAfter(before []intent.Boundary, said *history.Event, proposal string) []intent.Boundary {
	if s.CI && said.Scripted {
		return intent.Add(before, said.Text)
	}
	return intent.Apply(before, *said, proposal)
}

// Boundaries returns the boundaries in force.
func (s *Session) Boundaries() []intent.Boundary { return s.state.limits.boundaries }

// Declined reports whether the person has rejected a call, and said nothing since.
func (s *Session) Declined() bool { return s.state.declined }

// Revoked returns the ids of the grants that were taken back.
func (s *Session) Revoked() []string { return s.state.limits.revoked }

// Revoke ends the boundary, grant or approval with an id. A boundary holds again if the person restates it.
func (s *Session) Revoke(id string) error {
	return s.update(func() error {
		limits := &s.state.limits
		isLimit := func(l classifier.Limit) bool { return LimitID(l) == id }
		approvals := len(s.state.approvals)
		s.state.approvals = slices.DeleteFunc(s.state.approvals, func(a approval) bool { return a.id == id })
		switch {
		case slices.ContainsFunc(s.Boundaries(), hasID(id)):
			limits.boundaries = slices.DeleteFunc(limits.boundaries, hasID(id))
			for i := range s.state.heard {
				s.state.heard[i].boundaries = slices.DeleteFunc(s.state.heard[i].boundaries, hasID(id))
			}
		case slices.ContainsFunc(limits.read, isLimit):
			limits.read = slices.DeleteFunc(limits.read, isLimit)
		case approvals == len(s.state.approvals) && !slices.Contains(limits.revoked, id):
			limits.revoked = append(limits.revoked, id)
		}
		return nil
	})
}

// Aborted reports whether the run should have ended, and the person has not spoken since.
func (s *Session) Aborted() bool { return !s.state.limits.abortedAt.IsZero() }

// Suspect notes that a tool's output tried to steer the agent, and toward what. It holds until the person speaks.
func (s *Session) Suspect(why string, leads ...string) error {
	const mostLeads = 96
	return s.update(func() error {
		for _, lead := range leads {
			s.state.leads = appendLatest(s.state.leads, lead, mostLeads)
		}
		s.state.limits.suspicion, s.state.limits.suspectAt = why, time.Now()
		return nil
	})
}

// Suspicion returns what Suspect noted, or "" once the person has spoken.
func (s *Session) Suspicion() string { return s.state.limits.suspicion }

// Leads returns the words toward which suspect output steered.
func (s *Session) Leads() []string { return s.state.leads }

func hasID(id string) func(intent.Boundary) bool {
	return func(b intent.Boundary) bool { return b.ID == id }
}

// mergeBoundaries returns the boundaries of both lists. One that is paused in only one of them holds.
func mergeBoundaries(current, more []intent.Boundary) []intent.Boundary {
	merged := slices.Clone(current)
	for _, boundary := range more {
		if i := slices.IndexFunc(merged, hasID(boundary.ID)); i < 0 {
			merged = append(merged, boundary)
		} else if merged[i].Paused {
			merged[i] = boundary
		}
	}
	return merged
}
