package wordlist

import "testing"

func TestHas(t *testing.T) {
	for word, want := range map[string]bool{"rmdir": true, "rm": true, "del": true, "dir": false, "rm del": false, "": false} {
		if got := Has("rmdir\n\trm del", word, ' '); got != want {
			t.Errorf("Has(%q) = %v, want %v", word, got, want)
		}
	}
}

func TestFits(t *testing.T) {
	for pattern, want := range map[string]bool{"*": true, "a*c": true, "*/*": true, "a/b[c": true, "a": false, "*b": false} {
		if got := Fits(pattern, "a/b[c"); got != want {
			t.Errorf("Fits(%q) = %v, want %v", pattern, got, want)
		}
	}
}
