package classifier

import (
	"hash/fnv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/atomicfile"
)

const (
	healthVersion  = 1
	failuresToOpen = 3
	coolDown       = 30 * time.Second
	mostRefusals   = 256
)

// health is what is known about one model at one endpoint. It lives on disk,
// because each hook is a new process.
type health struct {
	Version int `json:"version"`
	// Failures counts the calls in a row that found the model down.
	Failures int       `json:"failures,omitzero"`
	Opened   time.Time `json:"opened,omitzero"`
	Refusals []refusal `json:"refusals,omitempty"`
}

// refusal is an option that stays off for the rest of a session.
type refusal struct {
	Session string `json:"session"`
	Option  string `json:"option"`
}

// open reports whether the breaker keeps requests away.
func (h health) open() bool {
	return h.Failures >= failuresToOpen && time.Since(h.Opened).Abs() < coolDown
}

func (h *health) holdOpen() { h.Opened = time.Now() }

func (h *health) recover() { h.Failures, h.Opened = 0, time.Time{} }

// fail counts a timeout twice, since each one stalls the agent for a whole deadline.
func (h *health) fail(timeout bool) {
	h.Failures++
	if timeout {
		h.Failures++
	}
	h.holdOpen()
}

func (h *health) refuse(session, option string) {
	if session != "" {
		h.Refusals = append(h.Refusals, refusal{session, option})
		h.Refusals = h.Refusals[max(len(h.Refusals)-mostRefusals, 0):]
	}
}

func (h health) refusedIn(session string) (options []string) {
	for _, r := range h.Refusals {
		if r.Session == session {
			options = append(options, r.Option)
		}
	}
	return options
}

// healthFile is the path of a health record, or "" to keep none. Losing one,
// or an update to a race, costs a request and never changes a verdict.
type healthFile string

func (e *Engine) health(model string) healthFile {
	if e.stateDir == "" {
		return ""
	}
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join([]string{e.config.Provider + e.config.Agent, e.config.BaseURL, e.config.Region, e.config.Project, model}, "\n")))
	return healthFile(filepath.Join(e.stateDir, "health-"+strconv.FormatUint(hash.Sum64(), 16)+".json"))
}

func (f healthFile) load() (h health) {
	data, err := os.ReadFile(string(f))
	if err != nil || json.Unmarshal(data, &h) != nil || h.Version != healthVersion {
		return health{Version: healthVersion}
	}
	return h
}

func (f healthFile) update(change func(*health)) {
	if f == "" {
		return
	}
	h := f.load()
	change(&h)
	if data, err := json.Marshal(h); err == nil {
		_ = atomicfile.Write(string(f), data, 0o600)
	}
}
