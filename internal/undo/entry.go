package undo

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"unsafe"
)

// Entry is what lay at a path at one moment.
type Entry struct {
	Path string
	Size int64
	// stamp changes whenever the file does.
	stamp uint64
	Mode  fs.FileMode
	id    blobID
	// Skip is why the contents, or all that is in a folder, were not saved.
	Skip  Skip
	class class
	flags uint8
	// stale is set during a scan if the disk may differ.
	stale bool
}

// Flags of an entry.
const (
	present  = 1 << iota
	borrowed // the contents are in git's objects
	recent   // changed so lately that a further change might leave the same stamp
)

// class is how an entry is treated.
type class uint8

const (
	plain class = iota
	secret
	gitState  // refs, stashes, the index, settings and hooks
	gitNote   // what git writes in passing, such as reflogs and ORIG_HEAD
	gitObject // named by its contents, and so never changed
)

// Skip is a reason not to save something.
type Skip uint8

// The reasons.
const (
	Generated Skip = iota + 1
	LargeIgnored
	Secret
	TooLarge
	OutOfTime
	Unreadable
)

func (s Skip) String() string {
	return [...]string{
		"", "a build or install makes it", "it is large and ignored, and the call did not name it", "it holds secrets, and the call did not name it",
		"it is over the size limit", "saving it took too long", "it could not be read",
	}[s]
}

// Exists reports whether anything lay at the path.
func (e Entry) Exists() bool { return e.flags&present != 0 }

// IsSecret reports whether the file holds secrets.
func (e Entry) IsSecret() bool { return e.class == secret }

// InGit reports whether the entry is part of git's own folder.
func (e Entry) InGit() bool { return e.class >= gitState }

// hasBlob reports whether the store itself should hold the contents.
func (e Entry) hasBlob() bool {
	return e.Exists() && !e.Mode.IsDir() && e.Skip == 0 && e.flags&borrowed == 0
}

// same reports whether two states of a path are the same to a person.
func same(a, b Entry) bool {
	if a.class == gitObject || b.class == gitObject { // on Windows, deleting one link to a read-only file makes the others writable
		a.Mode, b.Mode = a.Mode|0o222, b.Mode|0o222
	}
	switch {
	case !a.Exists() || !b.Exists():
		return a.Exists() == b.Exists()
	case a.Mode != b.Mode || a.Mode.IsDir():
		return a.Mode == b.Mode
	case a.Skip != 0 || b.Skip != 0:
		return a.stamp == b.stamp
	}
	return a.id == b.id
}

// entries is sorted by comparePaths.
type entries []Entry

// comparePaths orders paths so that all that is in a folder directly follows it.
func comparePaths(a, b string) int {
	if a == b {
		return 0
	}
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == filepath.Separator:
			return -1
		case b[i] == filepath.Separator:
			return 1
		default:
			return cmp.Compare(a[i], b[i])
		}
	}
	return cmp.Compare(len(a), len(b))
}

// within is workspace.Within for paths that come from one walk, and so agree in case.
func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

// under returns the entry for path and those below it.
func (list entries) under(path string) entries {
	list = list[sort.Search(len(list), func(i int) bool { return comparePaths(list[i].Path, path) >= 0 }):]
	return list[:sort.Search(len(list), func(i int) bool { return !within(list[i].Path, path) })]
}

// at returns the entry for path, which may say that nothing is there.
func (list entries) at(path string) Entry {
	if i, ok := slices.BinarySearchFunc(list, path, func(e Entry, path string) int { return comparePaths(e.Path, path) }); ok {
		return list[i]
	}
	return Entry{Path: path}
}

// pairs yields the two entries of each path in either list.
func pairs(a, b entries) iter.Seq2[Entry, Entry] {
	return func(yield func(Entry, Entry) bool) {
		for more := true; more && len(a)+len(b) > 0; {
			order := len(b) - len(a)
			if len(a) > 0 && len(b) > 0 {
				order = comparePaths(a[0].Path, b[0].Path)
			}
			switch {
			case order < 0:
				more, a = yield(a[0], Entry{Path: a[0].Path}), a[1:]
			case order > 0:
				more, b = yield(Entry{Path: b[0].Path}, b[0]), b[1:]
			default:
				more, a, b = yield(a[0], b[0]), a[1:], b[1:]
			}
		}
	}
}

// patched returns the list with the entries of a patch put in, and those that it has as absent taken out.
func (list entries) patched(patch entries) entries {
	if len(patch) == 0 {
		return list
	}
	out := make(entries, 0, len(list)+len(patch))
	for _, e := range patch {
		i := sort.Search(len(list), func(i int) bool { return comparePaths(list[i].Path, e.Path) >= 0 })
		if out, list = append(out, list[:i]...), list[i:]; len(list) > 0 && list[0].Path == e.Path {
			list = list[1:]
		}
		if e.Exists() {
			out = append(out, e)
		}
	}
	return append(out, list...)
}

// An entry is stored as these fields, little-endian, and then its path. Names need not be UTF-8.
//
//	0 length of the path   4 size   12 stamp   20 mode   24 id   44 skip   45 class   46 flags
const fixedSize = 47

var errDamaged = errors.New("it is damaged")

func (list entries) encode() []byte {
	le, size := binary.LittleEndian, 0
	for i := range list {
		size += fixedSize + len(list[i].Path)
	}
	data := make([]byte, 0, size)
	for _, e := range list {
		data = le.AppendUint32(data, uint32(len(e.Path)))
		data = le.AppendUint64(le.AppendUint64(data, uint64(e.Size)), e.stamp)
		data = append(le.AppendUint32(data, uint32(e.Mode)), e.id[:]...)
		data = append(append(data, byte(e.Skip), byte(e.class), e.flags), e.Path...)
	}
	return data
}

// decode takes data over: the paths point into it.
func decode(data []byte) (entries, error) {
	le, count, at := binary.LittleEndian, 0, 0
	for ; at+fixedSize <= len(data); count++ {
		at += fixedSize + int(le.Uint32(data[at:]))
	}
	if at != len(data) {
		return nil, errDamaged
	}
	list, text := make(entries, count), unsafe.String(unsafe.SliceData(data), len(data))
	for i := range list {
		end := fixedSize + int(le.Uint32(data))
		list[i] = Entry{
			Path: text[fixedSize:end], Size: int64(le.Uint64(data[4:])), stamp: le.Uint64(data[12:]), Mode: fs.FileMode(le.Uint32(data[20:])),
			id: blobID(data[24:]), Skip: min(Skip(data[44]), Unreadable), class: class(data[45]), flags: data[46],
		}
		data, text = data[end:], text[end:]
	}
	return list, nil
}

// MarshalText puts the list into a JSON record.
func (list entries) MarshalText() ([]byte, error) {
	return base64.StdEncoding.AppendEncode(nil, list.encode()), nil
}

// UnmarshalText reads what MarshalText wrote.
func (list *entries) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err == nil {
		*list, err = decode(data)
	}
	return err
}
