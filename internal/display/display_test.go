package display

import "testing"

func TestUntrustedTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		Line("a\x1b[2Jb\nc\u202e"):       `a\x1b[2Jb\nc\u202e`,
		Block("é\n\tb\r"):                "é\n\tb\\r",
		Shorten("aéb", 2):                "a…",
		List([]string{"a", "b", "c"}, 2): "a, b and 1 more",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
