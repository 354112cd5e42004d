package undo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/autogate/autogate/internal/audit"
	"github.com/autogate/autogate/internal/workspace"
)

// halfWritten is where a file is written before it takes its place. The name is
// fixed, so that running an undo again uses up what a killed one left behind.
const halfWritten = ".autogate-undo.tmp"

// Apply takes the plan's steps, those with a conflict only if overwrite is set, and returns the id by which that can
// itself be undone. Everything is saved first, so an undo that fails or is killed loses nothing and can be run again.
func (plan *Plan) Apply(ctx context.Context, overwrite bool) (id string, err error) {
	p, err := plan.store.begin(ctx)
	if err != nil {
		return "", err
	}
	defer p.end()
	alone := flock.New(p.path("", "undoing"))
	if err := alone.Lock(); err != nil {
		return "", err
	}
	defer alone.Close()

	start := time.Now()
	undo, err := plan.present(p)
	if err != nil {
		return "", err
	}
	var steps []Step
	done := &reverted{Under: rawPath(plan.under)}
	for _, step := range plan.Steps {
		switch {
		case step.Obstacle != "":
		case step.Conflict != "" && !overwrite:
			done.Left = append(done.Left, rawPath(step.Path()))
		case !p.alike(step.Now, undo.Named.at(step.Path())):
			return "", fmt.Errorf("%s has just changed, so nothing was undone: run the command again", step.Path())
		default:
			steps = append(steps, step)
		}
	}
	for _, c := range plan.calls {
		if done.Calls = append(done.Calls, c.ID); !c.Confirmed {
			p.setAside(c.openName()) // or the undo would count as part of the call
		}
	}
	undo.ID, undo.Start, undo.Text = audit.NewID(), start, "undo "+strings.Join(done.Calls, " ")
	undo.Key, undo.From = undo.ID, time.Now()
	if err := p.write(openDir, undo.openName(), undo); err != nil {
		return "", err
	}

	r := &restorer{reader: &reader{pass: p, trees: plan.trees()}, modes: map[string]fs.FileMode{}, entered: map[string]bool{}}
	defer r.close()
	r.restore(steps)
	done.Left = append(done.Left, r.failed...)
	slices.SortFunc(done.Left, func(a, b rawPath) int { return comparePaths(string(a), string(b)) })
	undo.Reverts = done
	p.lookAgain()
	return undo.ID, errors.Join(append(r.problems, p.finish(undo))...)
}

// restorer writes to the person's disk.
type restorer struct {
	*reader
	// modes holds what each folder's mode should be in the end. Until then they are writable.
	modes map[string]fs.FileMode
	// entered holds the folders that are known not to be, or lie behind, a link.
	entered  map[string]bool
	failed   []rawPath
	problems []error
}

func (r *restorer) check(path string, err error) {
	const mostNamed = 10
	if err == nil {
		return
	}
	if r.failed = append(r.failed, rawPath(path)); len(r.failed) <= mostNamed {
		r.problems = append(r.problems, fmt.Errorf("%s was not restored: %w", path, err))
	} else if len(r.failed) == mostNamed+1 {
		r.problems = append(r.problems, errors.New("nor were further files"))
	}
}

func (r *restorer) restore(steps []Step) {
	for _, step := range slices.Backward(steps) {
		if step.Now.Exists() && (!step.Before.Exists() || step.Before.Mode.IsDir() != step.Now.Mode.IsDir()) {
			r.check(step.Path(), r.takeAway(step))
		}
	}
	// A ref may point at commits that git has pruned since.
	if slices.ContainsFunc(steps, func(step Step) bool { return step.Before.class == gitState }) {
		objects, err := r.objects(r.trees)
		r.check("git's objects", err)
		for _, e := range objects {
			if e.Skip == 0 && !look(e.Path).Exists() && look(objectsFolder(e.Path)).Mode.IsDir() {
				r.check(e.Path, r.bringBack(e))
			}
		}
	}
	for _, step := range steps {
		if step.Before.Exists() {
			r.check(step.Path(), r.bringBack(step.Before))
		}
	}
	for _, dir := range slices.Backward(slices.SortedFunc(maps.Keys(r.modes), comparePaths)) {
		if now := look(dir); now.Mode.IsDir() && now.Mode != r.modes[dir] {
			r.check(dir, os.Chmod(dir, r.modes[dir]))
		}
	}
}

// enter makes sure that dir is a real folder that can be written to.
func (r *restorer) enter(dir string) error {
	if r.entered[dir] || dir == filepath.Dir(dir) {
		return nil
	}
	// A new view, since the disk is changing. Unlike filepath.EvalSymlinks, it follows junctions and keeps the case of names.
	if resolved := workspace.New(r.ctx, workspace.Layout{Project: dir}).Project; !workspace.Same(resolved, dir) {
		return fmt.Errorf("%s now leads to %s", dir, resolved)
	}
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := r.enter(filepath.Dir(dir)); err != nil {
			return err
		}
		if err := os.Mkdir(dir, 0o777); err != nil {
			return err
		}
	} else if err != nil {
		return err
	}
	const writable = 0o700
	if mode := look(dir).Mode; mode.IsDir() && mode&writable != writable && os.Chmod(dir, mode|writable) == nil {
		r.modes[dir] = cmp.Or(r.modes[dir], mode)
	}
	r.entered[dir] = true
	return nil
}

func (r *restorer) takeAway(step Step) error {
	path := step.Path()
	if err := r.enter(filepath.Dir(path)); err != nil {
		return err
	}
	if step.Now.Mode.IsDir() {
		if names, _ := readNames(path); len(names) > 0 && !step.Before.Exists() {
			return nil // it holds what came later, or what a build made
		}
		delete(r.entered, path)
	}
	return os.Remove(path)
}

func (r *restorer) bringBack(e Entry) error {
	dir := filepath.Dir(e.Path)
	if err := r.enter(dir); err != nil {
		return err
	}
	if e.Mode.IsDir() {
		if err := os.Mkdir(e.Path, 0o700); err != nil && !look(e.Path).Mode.IsDir() {
			return err
		}
		r.modes[e.Path] = e.Mode
		return nil
	}
	temp := filepath.Join(dir, halfWritten)
	_ = os.Remove(temp) // rarely there
	if e.class == gitObject && (look(e.Path).Exists() || os.Link(r.blob(e.id), e.Path) == nil) {
		return nil
	}
	err := r.writeOut(temp, e)
	if err == nil {
		err = os.Rename(temp, e.Path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first error is the one to report
	}
	return err
}

func (r *restorer) writeOut(path string, e Entry) error {
	if !e.Mode.IsRegular() {
		var target strings.Builder
		if err := r.copyOut(&target, e); err != nil {
			return err
		}
		return os.Symlink(target.String(), path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(r.copyOut(file, e), file.Chmod(e.Mode), file.Close())
}
