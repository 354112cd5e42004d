// Package presence keeps whether the person is away, or has paused the gate.
package presence

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/paths"
)

// The kinds of period. They exclude each other.
const (
	Away   = "away"
	Paused = "paused"
)

// format is the stored line: its version, the kind, and the times in Unix milliseconds.
const format = "1 %s %d %d\n"

// Period is a time away or a pause. It stays stored after it has run out.
type Period struct {
	Kind string
	// Until is zero for a time away that has no set end.
	Since, Until time.Time
}

// Is reports whether a period of this kind is under way.
func (p Period) Is(kind string) bool {
	return p.Kind == kind && (time.Now().Before(p.Until) || p.Until.IsZero() && kind == Away)
}

func file(home string) string { return filepath.Join(paths.State(home), "presence") }

// Read returns the latest period. If there is none or it is damaged, the gate asks as usual.
func Read(home string) Period {
	var kind string
	var since, until int64
	data, _ := os.ReadFile(file(home))
	if len(data) == 0 {
		return Period{}
	}
	if _, err := fmt.Sscanf(string(data), format, &kind, &since, &until); err != nil {
		return Period{}
	}
	return Period{kind, time.UnixMilli(since), time.UnixMilli(until)}
}

// Begin stores a period in place of the last.
func Begin(home string, p Period) error {
	return atomicfile.Write(file(home), fmt.Appendf(nil, format, p.Kind, p.Since.UnixMilli(), p.Until.UnixMilli()), 0o600)
}

// End forgets the period.
func End(home string) error { return os.RemoveAll(file(home)) }
