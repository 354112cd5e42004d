package settings

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/privatefile"
	"github.com/autogate/autogate/internal/rule"
)

// UpdateUser edits the user's settings file, one process at a time. The file
// changes only if edit succeeds and the result reads without fault.
func UpdateUser(home string, edit func(*jsonc.Document) error) error {
	return Update(home, &rule.Origin{Source: SourceUser, File: paths.UserSettings(home)}, edit)
}

// Update is UpdateUser for any settings file.
func Update(home string, origin *rule.Origin, edit func(*jsonc.Document) error) error {
	return withLock(home, func() error {
		current := newStamp(origin.File)
		if !current.absent() {
			if _, err := readFile(origin, current); err != nil {
				return err
			}
		}
		document, err := jsonc.Parse(current.data)
		if err != nil {
			return locate(origin.File, err)
		}
		before := document.Bytes()
		if err := edit(document); err != nil {
			return err
		}
		after := document.Bytes()
		if bytes.Equal(after, before) {
			return nil
		}
		if len(after) > MaxSize {
			return fmt.Errorf("%s would be larger than the limit of %d MiB", origin.File, MaxSize>>20)
		}
		if _, err := parse(origin, after); err != nil {
			return fmt.Errorf("the change would break the settings: %w", err)
		}
		return atomicfile.Write(origin.File, after, 0o600)
	})
}

func withLock(home string, run func() error) error {
	lock, err := privatefile.Open(filepath.Join(paths.State(home), "settings.lock"), os.O_RDWR|os.O_CREATE)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := privatefile.Lock(lock); err != nil {
		return err
	}
	return run()
}
