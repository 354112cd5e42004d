package forward

import (
	"os"
	"path/filepath"
	"time"

	"github.com/autogate/autogate/internal/pipe"
	"github.com/autogate/autogate/internal/privatefile"
)

const (
	// Subcommand is the command of autogate that calls Flush.
	Subcommand = "forward"
	// Window is how long one started forwarder covers new records. It flushes once more after that.
	Window = 5 * time.Second
)

// Soon starts the autogate beside this program as a forwarder, and does not wait
// for it. If one has just been started, it costs a single system call.
func Soon(home, settingsFile string, since time.Time) error {
	stamp := filepath.Join(folder(home), "started")
	if info, err := os.Stat(stamp); err == nil && time.Since(info.ModTime()).Abs() < Window {
		return nil
	}
	file, err := privatefile.Open(stamp, os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	file.Close()
	return pipe.Start(Subcommand, "--linger", "--home", home, "--settings", settingsFile, "--since", since.Format(time.RFC3339Nano))
}
