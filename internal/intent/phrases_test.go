package intent

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func wordsOf(text string) phrase { return scan(text)[0].words }

func TestLeadExamples(t *testing.T) {
	for _, l := range leads {
		if found, rest := cutLead(wordsOf(l.example + " push")); found != l || len(rest) != 1 {
			t.Errorf("%q is read by %q, and leaves %v", l.example, found.pattern, rest)
		}
	}
}

func TestIdiomExamples(t *testing.T) {
	sameEffect := cmpopts.IgnoreFields(Boundary{}, "ID", "Quote")
	for _, i := range idioms {
		var before []string
		if i.slot == aTopic && i.means == "you can …" {
			before = []string{"don't push", "don't commit"}
		}
		want := converse(append(before, i.plain)...)
		if len(want) != 1 {
			t.Errorf("%q leaves %+v, want one boundary", i.plain, want)
		}
		for _, f := range i.forms {
			if _, fits := wordsOf(f.example).match(f.pattern); !fits {
				t.Errorf("%q does not fit %q", f.example, f.pattern)
			}
			for _, text := range []string{f.example, "Fix this\n" + trace + f.example + "\n" + trace} {
				if diff := cmp.Diff(want, converse(append(before, text)...), sameEffect, cmpopts.EquateEmpty()); diff != "" && (before == nil || text == f.example) {
					t.Errorf("%q in %d bytes differs from %q:\n%s", f.example, len(text), i.plain, diff)
				}
			}
		}
	}
}

func TestOrderExamples(t *testing.T) {
	for _, kind := range orderKinds {
		isOfKind := func(o Order) bool { return o.Effect.Action == kind.action && o.Effect.Category == kind.category }
		if !slices.ContainsFunc(Orders(kind.example), isOfKind) || slices.ContainsFunc(Orders(kind.differ), isOfKind) {
			t.Errorf("%q should order %s (%s), and %q should not", kind.example, kind.action, kind.category, kind.differ)
		}
	}
}
