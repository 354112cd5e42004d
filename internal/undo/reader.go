package undo

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/audit"
)

var errGone = errors.New("its copy is no longer kept")

// reader gives the saved contents of entries. Those that git holds come from
// a scratch repository of pinned objects, so the person's may be gone.
type reader struct {
	*pass
	trees []tree

	scratch  string
	git      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

// copyOut writes an entry's contents, and fails unless they are exactly what was saved.
func (r *reader) copyOut(to io.Writer, e Entry) error {
	var from io.Reader
	if e.flags&borrowed == 0 {
		file, err := os.Open(r.blob(e.id))
		if errors.Is(err, fs.ErrNotExist) {
			return errGone
		} else if err != nil {
			return err
		}
		defer file.Close()
		from = file
	} else {
		if err := r.request(e); err != nil {
			return err
		}
		from = io.LimitReader(r.replies, e.Size)
		defer func() { _, _ = io.Copy(io.Discard, from); _, _ = r.replies.Discard(1) }() // to the next reply
	}
	id, err := copyBlob(to, from, e.Size)
	if errors.Is(err, io.EOF) || err == nil && id != e.id && e.class != gitObject {
		return errors.New("its copy is damaged")
	}
	return err
}

func (r *reader) request(e Entry) error {
	if r.git == nil {
		if err := r.startGit(); err != nil {
			r.close()
			return err
		}
	}
	if _, err := fmt.Fprintln(r.requests, e.id); err != nil {
		return err
	}
	header, err := r.replies.ReadString('\n')
	if err != nil || header != fmt.Sprintf("%s blob %d\n", e.id, e.Size) {
		r.close()
		return errGone
	}
	return nil
}

// objects returns the pinned objects of the trees.
func (p *pass) objects(trees []tree) (entries, error) {
	var objects entries
	seen := map[blobID]bool{}
	for _, t := range trees {
		list, err := p.expand(t)
		if err != nil {
			return nil, err
		}
		for _, e := range list {
			if e.class == gitObject && !seen[idFor(e.Path)] {
				seen[idFor(e.Path)], objects = true, append(objects, e)
			}
		}
	}
	return objects, nil
}

func (r *reader) startGit() error {
	objects, err := r.objects(r.trees)
	if err != nil {
		return err
	}
	program, err := r.space.GitProgram()
	if err != nil {
		return err
	}
	r.scratch = r.path(tempDir, audit.NewID())
	var live []string // for objects that were too large to copy from another volume, or that came during the scan
	for _, e := range objects {
		name, _ := objectName(e.Path)
		if dir := objectsFolder(e.Path); !slices.Contains(live, dir) {
			live = append(live, dir)
		}
		path := filepath.Join(r.scratch, "objects", name)
		_ = inFolder(path, func() error { return os.Link(r.blob(e.id), path) }) // git says what is missing
	}
	if err := errors.Join(
		os.MkdirAll(filepath.Join(r.scratch, "objects"), 0o700), os.Mkdir(filepath.Join(r.scratch, "refs"), 0o700),
		os.WriteFile(filepath.Join(r.scratch, "HEAD"), []byte("ref: refs/heads/none\n"), 0o600),
	); err != nil {
		return err
	}
	git := exec.CommandContext(r.ctx, program, "cat-file", "--batch")
	git.Dir = r.scratch
	git.Env = []string{
		"GIT_DIR=" + r.scratch, "GIT_CONFIG_NOSYSTEM=1", "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"GIT_ALTERNATE_OBJECT_DIRECTORIES=" + strings.Join(live, string(os.PathListSeparator)),
	}
	if r.requests, err = git.StdinPipe(); err != nil {
		return err
	}
	replies, err := git.StdoutPipe()
	if err == nil {
		err = git.Start()
	}
	if err == nil {
		r.git, r.replies = git, bufio.NewReader(replies)
	}
	return err
}

func (r *reader) close() {
	if r.git != nil {
		_, _ = r.git.Process.Kill(), r.git.Wait() // it only reads
	}
	if r.scratch != "" {
		_ = os.RemoveAll(r.scratch) // cleaning gets it otherwise
	}
	r.git, r.scratch = nil, ""
}

// Read calls use with a function that returns the saved contents of the calls' entries.
func (s *Store) Read(ctx context.Context, calls []*Call, use func(contents func(Entry) ([]byte, error)) error) error {
	p, err := s.begin(ctx)
	if err != nil {
		return err
	}
	defer p.end()
	r := &reader{pass: p}
	defer r.close()
	for _, c := range calls {
		r.trees = slices.Concat(r.trees, c.Trees, c.Later)
	}
	return use(func(e Entry) ([]byte, error) {
		var text bytes.Buffer
		if !e.Exists() || e.Mode.IsDir() {
			return nil, nil
		}
		err := r.copyOut(&text, e)
		return text.Bytes(), err
	})
}
