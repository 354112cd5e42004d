package trace

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/history"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

type remembered []effect.Mark

func (r remembered) Marks() []effect.Mark          { return r }
func (remembered) Ledger() []history.Event         { return nil }
func (remembered) Events(func(history.Event) bool) {}
func (remembered) Written(string) (string, bool)   { return "", false }

func after(t *testing.T, marks ...effect.Mark) *Trace {
	t.Helper()
	return New(workspace.New(t.Context(), workspace.Layout{Home: "/nowhere", Project: "/nowhere/app"}), remembered(marks))
}

func TestMade(t *testing.T) {
	tr := after(t,
		effect.Mark{Kind: effect.Made, Thing: "/p/new"},
		effect.Mark{Kind: effect.Edited, Thing: "/p/new/a"},
		effect.Mark{Kind: effect.Moved, Thing: "/p/new/in/b", From: "/p/b"},
		effect.Mark{Kind: effect.Edited, Thing: "/p/old"},
		effect.Mark{Kind: effect.Made, Thing: "/p/old"},
	)
	tr.Mark(effect.Made, "/p/now", "")
	for path, want := range map[string]bool{
		"/p/new/a": true, "/p/new/in/c": true, "/p/newer": false, "/p/old": false, "/p/now": false,
		"/p/new": false, "/p/new/in": false, "/p/new/in/b": false, "/p/new/in/b/c": false,
	} {
		if got := tr.Made(path); got != want {
			t.Errorf("Made(%s) = %v, want %v", path, got, want)
		}
	}
}

func TestOriginFollowsMovesAndCopies(t *testing.T) {
	const url = "https://example.com/x"
	tr := after(t,
		effect.Mark{Kind: effect.Made, Thing: "/early", From: "/x/run"},
		effect.Mark{Kind: effect.Downloaded, Thing: "/x", From: url},
		effect.Mark{Kind: effect.Moved, Thing: "/y", From: "/x"},
		effect.Mark{Kind: effect.Made, Thing: "/copy", From: "/y/run"},
		effect.Mark{Kind: effect.Made, Thing: "/y/own"},
	)
	for path, want := range map[string]string{"/x/run": url, "/y/run": url, "/copy": url, "/y/own": "", "/early": "", "/xy": ""} {
		if got := tr.Origin(path); got != want {
			t.Errorf("Origin(%s) = %q, want %q", path, got, want)
		}
	}
}

func TestTaintKeepsOnlyCommonOwners(t *testing.T) {
	tr := after(t)
	text := tr.Secret("a", "one.com", "two.com") + " and " + tr.Derived("b", tr.Secret("b", "two.com"), tr.Hole(Hole{Origin: "url", Files: []string{"/f"}}))
	if diff := cmp.Diff(Hole{Secret: "a", Owners: []string{"two.com"}, Origin: "url", Files: []string{"/f"}, Unfiled: true}, tr.Taint(text)); diff != "" {
		t.Error(diff)
	}
	if got := tr.Show(text); got != "a and b" {
		t.Errorf("shown as %q", got)
	}
}

func TestBytesThatOnlyLookLikeAHole(t *testing.T) {
	if got := (Scope{Trace: after(t), Dir: "/p"}).Resolve("h\xf4tel"); got != "" && got != "/p/h\ufffdtel" {
		t.Errorf("resolved to %q", got)
	}
}

func TestHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://user:pass@Example.com.:8443/a?b": "example.com", "git@github.com:acme/app.git": "github.com", "[::1]:80": "::1",
		"http://evil.test/@localhost": "evil.test", "http://localhost@evil.test": "evil.test", "evil.test/?to=http://localhost": "evil.test",
	} {
		if got := names.Host(address); got != want {
			t.Errorf("names.Host(%s) = %q, want %q", address, got, want)
		}
	}
}

func TestATruncatedIndexServesTheNextCall(t *testing.T) {
	marks := []effect.Mark{
		{Kind: effect.Made, Thing: "/a/b"}, {Kind: effect.Moved, Thing: "/a/c/d", From: "/e"}, {Kind: effect.Made, Thing: processMark + "serve"},
		{Kind: effect.Edited, Thing: "/a/b"}, {Kind: effect.Moved, Thing: "/a/f", From: "/g"}, {Kind: effect.Made, Thing: "/a/c/h"},
	}
	index := func(from *MarkIndex, marks []effect.Mark) *MarkIndex {
		return (&Trace{Index: from, Analysis: effect.Analysis{Marks: marks}}).indexed()
	}
	for kept := range marks {
		used, next := index(nil, marks), append(marks[:kept:kept], marks[2], marks[0])
		used.Truncate(kept)
		if got, want := index(used, next), index(nil, next); !reflect.DeepEqual(got, want) {
			t.Errorf("after %d marks: got %v, want %v", kept, got, want)
		}
	}
}
