package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/redact"
)

const receiptVersion = 1

// Change replaces a file's content. Nil is a file that does not exist.
type Change struct {
	Path          string
	Before, After []byte
}

// Diff shows the change, without the secrets that settings often hold.
func (c Change) Diff() string {
	return redact.Text(udiff.Unified(c.Path, c.Path, string(c.Before), string(c.After)))
}

// Plan is what installing or uninstalling would do.
type Plan struct {
	Changes []Change

	home        string
	receiptPath string
	receipt     receipt
	removing    bool
}

// receipt lets uninstall restore each file exactly, if nobody has edited it since.
type receipt struct {
	Version int                 `json:"version"`
	Files   map[string]original `json:"files"`
	// Folders were made by install.
	Folders []string `json:"folders,omitempty"`
}

type original struct {
	Absent  bool   `json:"absent,omitzero"`
	Content []byte `json:"content,omitempty"`
	// Installed is the hash of what install wrote.
	Installed string `json:"installed"`
}

func hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

func receiptFolder(home string) string { return filepath.Join(paths.State(home), "installs") }

// ForAnyAgent reports whether the gate is installed for any agent.
func ForAnyAgent(site Site) bool { return len(host.Matches(receiptFolder(site.Home), "*.json")) > 0 }

// Install plans to register the hook, or to bring its registration up to date.
func (a Agent) Install(site Site) (*Plan, error) { return a.plan(site, false) }

// Uninstall plans to take out all that Install put in.
func (a Agent) Uninstall(site Site) (*Plan, error) { return a.plan(site, true) }

func (a Agent) plan(site Site, removing bool) (*Plan, error) {
	plan := &Plan{home: site.Home, receiptPath: filepath.Join(receiptFolder(site.Home), a.Name+".json"), removing: removing}
	var last receipt
	if content, err := os.ReadFile(plan.receiptPath); err != nil || json.Unmarshal(content, &last) != nil || last.Version != receiptVersion {
		last = receipt{} // then only the hook's own entries are taken out
	}
	plan.receipt = receipt{Version: receiptVersion, Files: map[string]original{}, Folders: last.Folders}
	maps.Copy(plan.receipt.Files, last.Files) // the agent may be installed in other folders too
	files := a.files(site)
	if removing {
		for _, there := range a.elsewhere(site) {
			files = append(files, a.files(there)...)
		}
	}
	for i, f := range files {
		if slices.ContainsFunc(files[:i], func(earlier file) bool { return earlier.path == f.path }) {
			continue
		}
		if err := plan.edit(f, last); err != nil {
			return nil, err
		}
	}
	pins, err := a.pins(site, removing)
	if !same(pins.Before, pins.After) {
		plan.Changes = append(plan.Changes, pins)
	}
	return plan, err
}

func (p *Plan) edit(f file, last receipt) (err error) {
	change := Change{Path: f.path}
	if change.Before, err = host.ReadConfig(f.path); err != nil {
		return err
	}
	bare, err := last.without(f, change.Before)
	if change.After = bare; err == nil && !p.removing {
		change.After, err = f.add(change.Before)
	}
	if err != nil {
		return fmt.Errorf("%s: %w; nothing was changed", f.path, err)
	}
	altered := f.altered != nil && f.altered(change.Before) && last.Files[f.path].Installed != hash(change.Before)
	changes := !same(change.Before, change.After)
	if delete(p.receipt.Files, f.path); !p.removing && (changes || !altered) {
		p.receipt.Files[f.path] = original{Absent: bare == nil, Content: bare, Installed: hash(change.After)}
	}
	if changes && altered {
		kept := Change{Path: f.path + ".edited-" + hash(change.Before)[:8], After: change.Before}
		kept.Before, _ = host.ReadConfig(kept.Path) // Apply reports it
		p.Changes = append(p.Changes, kept)
	}
	if changes {
		p.Changes = append(p.Changes, change)
	}
	return nil
}

// without gives a file's content without the hook.
func (r receipt) without(f file, content []byte) ([]byte, error) {
	switch known, ok := r.Files[f.path]; {
	case content == nil:
		return nil, nil
	case !ok || known.Installed != hash(content):
		return f.remove(content)
	case known.Absent:
		return nil, nil
	default:
		return append([]byte{}, known.Content...), nil
	}
}

func same(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// Apply makes the changes, all or none.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if now, err := host.ReadConfig(change.Path); err != nil || !same(now, change.Before) {
			return errors.Join(fmt.Errorf("%s changed meanwhile; nothing was written, so run this again", change.Path), err)
		}
		p.noteFolders(change.Path)
	}
	steps := p.Changes
	stays := len(p.receipt.Files) > 0
	if stays && len(steps) > 0 {
		content, err := json.Marshal(p.receipt, json.Deterministic(true))
		if err != nil {
			return err
		}
		steps = append(slices.Clone(steps), Change{Path: p.receiptPath, After: content})
	}
	for i, step := range steps {
		if err := write(step.Path, step.After); err != nil {
			for _, done := range steps[:i] {
				err = errors.Join(err, write(done.Path, done.Before))
			}
			return fmt.Errorf("cannot write %s: %w", step.Path, err)
		}
	}
	if stays {
		return nil
	}
	err := write(p.receiptPath, nil)
	folders := p.receipt.Folders
	for dir := filepath.Dir(p.receiptPath); len(dir) > len(p.home); dir = filepath.Dir(dir) {
		folders = append(folders, dir)
	}
	slices.Sort(folders)
	for _, folder := range slices.Backward(folders) {
		_ = os.Remove(folder) // one that is in use stays
	}
	return err
}

func (p *Plan) noteFolders(path string) {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) && !slices.Contains(p.receipt.Folders, dir) {
			p.receipt.Folders = append(p.receipt.Folders, dir)
		}
	}
}

func write(path string, content []byte) error {
	if content != nil {
		return atomicfile.Write(path, content, 0o600)
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
