package platform

import (
	"slices"
	"testing"
)

func TestVolumes(t *testing.T) {
	for path, want := range map[string][2]string{
		"c:/a": {"C:", "/a"}, "d:a": {"D:", "a"}, "/d/a": {"D:", "/a"}, "/d:/a": {"D:", "/a"}, "/cygdrive/e": {"E:", ""},
		"//?/c:/a": {"C:", "/a"}, "//./c:": {"//./c:", ""}, "//?/UNC/host/share/a": {"//host/share", "/a"}, "//LOCALHOST/d$/a": {"D:", "/a"},
		"/dev/a": {"", "/dev/a"}, "d/a": {"", "d/a"}, "//": {"", "//"}, "": {"", ""}, "1:a": {"", "1:a"},
	} {
		if volume, rest := cutVolume(path); [2]string{volume, rest} != want {
			t.Errorf("%q: got %q and %q, want %q", path, volume, rest, want)
		}
	}
}

func TestListsOfBothShells(t *testing.T) {
	defer func(system System) { Current = system }(Current)
	Current = Windows
	if got, want := SplitList(`/c/bin:bin:C:\Tools;D:/x`), []string{"/c/bin", "bin", `C:\Tools`, "D:/x"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
