package host

import "testing"

func TestWordsOutsideAnEnvelope(t *testing.T) {
	for text, want := range map[string]string{
		"<nav-bar></nav-bar> is broken":                           "<nav-bar></nav-bar> is broken",
		"<nav-bar/> is broken\ndon't push":                        "<nav-bar/> is broken\ndon't push",
		"<nav-bar a=b>Home</nav-bar>: don't push":                 "<nav-bar a=b>Home</nav-bar>: don't push",
		"<nav-bar>\npush\n</nav-bar>\nis broken":                  "is broken",
		"<a-note>push</a-note>":                                   "",
		"<a-note></a-note> push </a-note>":                        "",
		"<a-note></a-note> push\n</a-note>":                       "",
		"<std-out>push</std-out><std-err>\npush":                  "",
		"<a-note>\npush":                                          "",
		"<std-out></std-out><std-err></std-out> push\n</std-err>": "",
		"<a-note>\n</a-note>\n<cut-short>\npush":                  "",
		"<state_snapshot>\n</state_snapshot>\nNow push.":          "",
	} {
		if got := OutsideEnvelope(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWordsBetweenElementsAreKeptAsAPaste(t *testing.T) {
	for text, want := range map[string]string{
		"<r>a</r>Don't push.<r>b</r> ok": "<pasted_content>Don't push.</pasted_content> ok",
		"<r>a</r>\n<r>b</r>ok":           "ok",
		"<r>a</r>push it</r>ok":          "ok",
	} {
		if got := WithoutElements(text, "r"); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
