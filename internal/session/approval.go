package session

import (
	"errors"
	"slices"
	"time"
)

const (
	keptApprovals = 64
	// repeatWindow is how long a call that used an approval may be asked about
	// again, as happens when a hook is registered twice or a request is retried.
	repeatWindow = 10 * time.Second
)

// ErrNotApprovable is the answer to approving a denial that no approval lifts.
var ErrNotApprovable = errors.New("no approval lifts this denial")

// approval lets one denied call pass once.
type approval struct {
	id, fingerprint string
	// deniedCall is the id of the call that was denied.
	deniedCall string
	usedBy     string
	usedAt     time.Time
}

func (c *codec) approval(a *approval) {
	text(c, &a.id)
	text(c, &a.fingerprint)
	text(c, &a.deniedCall)
	text(c, &a.usedBy)
	c.time(&a.usedAt)
}

func (a approval) unused() bool { return a.usedAt.IsZero() }

// Approve lets the denied call pass once. Approving it again before then changes nothing.
func (s *Session) Approve(denial Denial) error {
	if !denial.Approvable {
		return ErrNotApprovable
	}
	return s.update(func() error {
		s.state.approvals = slices.DeleteFunc(s.state.approvals, func(a approval) bool {
			return a.fingerprint == denial.Fingerprint || !a.unused() && time.Since(a.usedAt) > repeatWindow
		})
		s.state.approvals = appendLatest(s.state.approvals, approval{id: denial.ID, fingerprint: denial.Fingerprint, deniedCall: denial.CallID}, keptApprovals)
		return nil
	})
}

// Approved reports whether a denial has an approval that is still to be used.
func (s *Session) Approved(denialID string) bool {
	return slices.ContainsFunc(s.state.approvals, func(a approval) bool { return a.id == denialID && a.unused() })
}

// HasApproval reports whether a call has an approval to pass on.
func (s *Session) HasApproval(fingerprint, callID string) bool {
	return s.findApproval(fingerprint, callID) >= 0
}

func (s *Session) findApproval(fingerprint, callID string) int {
	return slices.IndexFunc(s.state.approvals, func(a approval) bool {
		// An id that the denied call had too is being reused, so tells no two calls apart.
		repeated := callID != "" && callID == a.usedBy && callID != a.deniedCall && time.Since(a.usedAt) < repeatWindow
		return a.fingerprint == fingerprint && (a.unused() || repeated)
	})
}

// Remembered is a local call that the person approved when asked.
type Remembered struct {
	// ID is that of the decision record that asked.
	ID          string `json:"id"`
	Call        string `json:"call"`
	Fingerprint string `json:"fingerprint"`
	Facts       string `json:"-"`
}

func (c *codec) remembered(r *Remembered) {
	text(c, &r.ID)
	text(c, &r.Call)
	text(c, &r.Fingerprint)
	text(c, &r.Facts)
}

// Remembered returns the remembered approvals that were not revoked.
func (s *Session) Remembered() ([]Remembered, error) {
	all, err := s.cache.remembered.read(s, rememberedStream, (*codec).remembered)
	return slices.DeleteFunc(slices.Clone(all), func(r Remembered) bool { return slices.Contains(s.Revoked(), r.ID) }), err
}

// Remembers reports whether the person approved this call, on these same facts.
func (s *Session) Remembers(fingerprint, facts string) (bool, error) {
	all, err := s.Remembered()
	return slices.ContainsFunc(all, func(r Remembered) bool { return r.Fingerprint == fingerprint && r.Facts == facts }), err
}
