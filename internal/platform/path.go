package platform

import (
	"cmp"
	"path/filepath"
	"runtime"
	"strings"
)

// A test on another system has no drives. There C: is the root, and any other volume a folder in it.
const hasVolumes = runtime.GOOS == "windows"

// WindowsPath makes any spelling of a Windows path absolute, with forward slashes. dir is the working folder.
// It keeps "..", and reads a bare drive as its root, where that drive's own working folder starts.
func WindowsPath(path, dir string) string {
	volume, rest := cutVolume(withoutPadding(strings.ReplaceAll(path, `\`, "/")))
	here := filepath.VolumeName(dir)
	switch rooted := strings.HasPrefix(rest, "/"); {
	case volume == "" && rooted:
		return filepath.ToSlash(here) + rest
	case volume == "", !rooted && rest != "" && strings.EqualFold(volume, cmp.Or(here, "C:")):
		return strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/" + rest
	case !rooted:
		rest = "/" + rest
	}
	switch {
	case hasVolumes:
		return volume + rest
	case volume == "C:":
		return rest
	}
	return "/" + strings.ReplaceAll(volume, "/", `\`) + rest
}

// withoutPadding drops what Windows ignores in a name: dots and spaces at its end, and the name of a file's main stream.
func withoutPadding(path string) string {
	if stream := len(path) - len("::$DATA"); stream > 0 && strings.EqualFold(path[stream:], "::$DATA") {
		path = path[:stream]
	}
	names := strings.Split(path, "/")
	for i, name := range names {
		names[i] = cmp.Or(strings.TrimRight(name, ". "), strings.TrimRight(name, " "))
	}
	return strings.Join(names, "/")
}

// cutVolume splits off "C:" or "//server/share".
func cutVolume(path string) (volume, rest string) {
	first, rest := cutName(path)
	second, below := cutName(rest)
	switch {
	case len(path) > 1 && isDrive(path[:2]):
		return strings.ToUpper(path[:2]), path[2:]
	case !strings.HasPrefix(path, "/"):
	case strings.HasPrefix(path, "//") && second != "":
		return cutShare(first, second, below)
	case isDrive(first), isDrive(first + ":"): // as in a URL, and in Git Bash
		return strings.ToUpper(first[:1]) + ":", rest
	case (first == "cygdrive" || first == "mnt") && isDrive(second+":"):
		return strings.ToUpper(second) + ":", below
	}
	return "", path
}

func cutShare(server, share, below string) (volume, rest string) {
	device := server == "?" || server == "."
	switch local := strings.EqualFold(server, "localhost") || server == "127.0.0.1"; {
	case device && strings.EqualFold(share, "UNC"):
		return cutVolume("/" + below)
	case device && isDrive(share) && below != "", local && isDrive(strings.Replace(share, "$", ":", 1)):
		return strings.ToUpper(share[:1]) + ":", below
	}
	return "//" + server + "/" + share, below
}

func cutName(path string) (name, rest string) {
	path = strings.TrimLeft(path, "/")
	name, _, _ = strings.Cut(path, "/")
	return name, path[len(name):]
}

func isDrive(text string) bool {
	return len(text) == 2 && text[1] == ':' && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
}

// Share returns the network share or the device that a clean path lies on, as `\\server\share`, or "".
func Share(path string) string {
	if !IsWindows() {
		return ""
	}
	volume, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	if hasVolumes {
		volume = filepath.VolumeName(path)
	}
	if !strings.HasPrefix(volume, `\\`) {
		return ""
	}
	return volume
}

// Plain spells a clean path for comparing with the system's own folders: in lower case, with forward slashes,
// and without its drive or the /private of macOS.
func Plain(path string) string {
	if Share(path) == "" {
		path = path[len(filepath.VolumeName(path)):]
	}
	if path = strings.ToLower(filepath.ToSlash(path)); strings.HasPrefix(path, "/private/") {
		return path[len("/private"):]
	}
	return path
}

// SplitList splits a value such as PATH. On Windows, Git Bash separates with colons and all else with semicolons.
func SplitList(list string) (paths []string) {
	if !IsWindows() {
		return filepath.SplitList(list)
	}
	for list != "" {
		skip := 0
		if len(list) > 2 && isDrive(list[:2]) {
			skip = 2
		}
		end := skip + strings.IndexAny(list[skip:]+";", ":;")
		paths, list = append(paths, list[:end]), list[min(end+1, len(list)):]
	}
	return paths
}

// Program returns a file's name without the ending that makes it a program on Windows.
func Program(name string) string {
	switch extension := filepath.Ext(name); strings.ToLower(extension) {
	case ".exe", ".cmd", ".bat":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Join returns the clean path that a name leads to from dir.
func Join(dir, name string) string {
	switch {
	case IsWindows():
		return filepath.Clean(WindowsPath(name, dir))
	case filepath.IsAbs(name):
		return filepath.Clean(name)
	}
	return filepath.Join(dir, name)
}
