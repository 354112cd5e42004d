package undo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/workspace"
)

// classInGit tells apart what lies in git's own folder.
func classInGit(path string, folder bool) class {
	path = filepath.ToSlash(path)
	if i := strings.LastIndex(path, "/.git/"); i >= 0 {
		path = path[i:]
	}
	name := filepath.Base(path)
	if _, inObjects := objectName(path); inObjects {
		if !folder && len(name) >= 38 && (isHex(name) || strings.HasPrefix(name, "pack-")) {
			return gitObject
		}
		return gitNote
	}
	switch {
	case folder, isRemoteRef(path), strings.Contains(path, "/logs/") && name != "stash":
		return gitNote
	case name == "ORIG_HEAD", name == "FETCH_HEAD", name == "COMMIT_EDITMSG", name == "gc.log":
		return gitNote
	}
	return gitState
}

// objectName returns the part of a path that lies in an objects folder.
func objectName(path string) (string, bool) {
	path = filepath.ToSlash(path)
	i := strings.LastIndex(path, "/objects/")
	if i < 0 || strings.HasSuffix(path[:i], "/refs/heads") {
		return "", false
	}
	return path[i+len("/objects/"):], true
}

// objectsFolder returns the objects folder that holds an object.
func objectsFolder(path string) string {
	name, _ := objectName(path)
	return filepath.Clean(path[:len(path)-len(name)])
}

func isHex(text string) bool { return strings.Trim(text, "0123456789abcdef") == "" }

// transient reports whether a file in git's folder belongs to a git that is running.
func transient(path string) bool {
	name := filepath.Base(path)
	_, inObjects := objectName(path)
	return strings.HasSuffix(name, ".lock") || name == "gc.pid" || inObjects && strings.HasPrefix(name, "tmp_")
}

func (p *pass) repoAround(path string) *workspace.Repo { return p.space.Repo(filepath.Dir(path)) }

// status maps each path that differs from the last commit to git's letter for it. It is nil if git fails.
func (p *pass) status(repo *workspace.Repo) map[string]byte {
	letters, asked := p.statuses[repo]
	if !asked {
		if changes, err := repo.Status(repo.Root, true); err == nil {
			letters = make(map[string]byte, len(changes))
			for _, change := range changes {
				letters[change.Path] = change.Index
			}
		}
		p.statuses[repo] = letters
	}
	return letters
}

func (p *pass) ignored(path string) bool {
	repo := p.repoAround(path)
	if repo == nil {
		return false
	}
	letters := p.status(repo)
	for ; len(path) > len(repo.Root); path = filepath.Dir(path) {
		if letters[path] == '!' {
			return true
		}
	}
	return false
}

type gitBlob struct {
	id   blobID
	size int64
}

// committed returns the blobs of the files that git finds unchanged. It leaves out those that git does not
// look at or passes through a filter. A file whose line endings git converts differs from its blob in size.
func (p *pass) committed(repo *workspace.Repo) map[string]gitBlob {
	changed := p.status(repo)
	if changed == nil || p.space.Stat(filepath.Join(repo.Store(), "objects", "info", "alternates")) != workspace.Absent {
		return nil
	}
	// What git fails to list is copied.
	index, _ := repo.Git("ls-files", "-v", "-z", "--", ":(attr:!filter)")
	tree, _ := repo.Git("ls-tree", "-r", "-l", "-z", "HEAD")
	watched := map[string]bool{}
	for line := range strings.SplitSeq(index, "\x00") {
		if name, ok := strings.CutPrefix(line, "H "); ok {
			watched[name] = true
		}
	}
	blobs := make(map[string]gitBlob, len(watched))
	for line := range strings.SplitSeq(tree, "\x00") {
		facts, name, _ := strings.Cut(line, "\t")
		path, fields := filepath.Join(repo.Root, name), strings.Fields(facts) // mode, type, id, size
		if !watched[name] || changed[path] != 0 || len(fields) != 4 {
			continue
		}
		id, _ := hex.DecodeString(fields[2]) // of the wrong length, then
		if size, err := strconv.ParseInt(fields[3], 10, 64); err == nil && len(id) == len(blobID{}) {
			blobs[path] = gitBlob{blobID(id), size}
		}
	}
	return blobs
}

// alike is same, but sees through the times that git refreshes in its index on a mere "git status".
func (s *Store) alike(a, b Entry) bool {
	if same(a, b) {
		return true
	}
	if !a.InGit() || filepath.Base(a.Path) != "index" || !a.hasBlob() || !b.hasBlob() {
		return false
	}
	first, _ := os.ReadFile(s.blob(a.id)) // unread is unlike
	second, _ := os.ReadFile(s.blob(b.id))
	first, second = staged(first), staged(second)
	return first != nil && bytes.Equal(first, second)
}

// staged returns the modes, ids, flags and names in an index, or nil for a form that it does not know.
func staged(index []byte) []byte {
	const header, flagsAt, modeAt, idAt, extended = 12, 60, 24, 40, 0x40
	if len(index) < header {
		return nil
	}
	version, rest, out := binary.BigEndian.Uint32(index[4:]), index[header:], []byte{}
	for range binary.BigEndian.Uint32(index[8:]) {
		nameAt := flagsAt + 2
		if len(rest) < nameAt+2 {
			return nil
		}
		if rest[flagsAt]&extended != 0 {
			nameAt += 2
		}
		if version == 4 { // a name starts with how much of the last one to drop
			_, n := binary.Uvarint(rest[nameAt:])
			nameAt += max(n, 0)
		}
		end := nameAt + bytes.IndexByte(rest[nameAt:], 0)
		next := end + 1
		if version < 4 {
			next = (end + 8) &^ 7
		}
		if end <= nameAt || next > len(rest) {
			return nil
		}
		out = append(append(out, rest[modeAt:modeAt+4]...), rest[idAt:end+1]...)
		rest = rest[next:]
	}
	if bytes.HasPrefix(rest, []byte("link")) {
		return nil // most of it is in another file
	}
	return out
}
