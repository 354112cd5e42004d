package forward

import (
	"context"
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
	if stampedWithin(home, "started", Window) {
		return nil
	}
	if err := stamp(home, "started"); err != nil {
		return err
	}
	return pipe.Start(Subcommand, "--linger", "--home", home, "--settings", settingsFile, "--since", since.Format(time.RFC3339Nano))
}

// FetchPolicy waits a little for a machine's first copy of its team's policy, and reports whether it came.
func FetchPolicy(ctx context.Context, home, settingsFile string, since time.Time) bool {
	const patience, retryAfter = 3 * time.Second, time.Minute
	if stampedWithin(home, "failed", retryAfter) {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := pipe.Run(ctx, Subcommand, "--home", home, "--settings", settingsFile, "--since", since.Format(time.RFC3339Nano))
	if err != nil {
		_ = stamp(home, "failed") // without it the next call waits again
	}
	return err == nil
}

func stampedWithin(home, name string, age time.Duration) bool {
	info, err := os.Stat(filepath.Join(folder(home), name))
	return err == nil && time.Since(info.ModTime()).Abs() < age
}

func stamp(home, name string) error {
	file, err := privatefile.Open(filepath.Join(folder(home), name), os.O_WRONLY|os.O_CREATE|os.O_TRUNC)
	if err != nil {
		return err
	}
	return file.Close()
}
