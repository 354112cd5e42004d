package intent

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func wordsOf(text string) phrase { return scan(text)[0].words }

func TestEveryRowHasItsCells(t *testing.T) {
	for table, want := range map[*table][]int{
		&leads: {3}, &idioms: {6}, &hedges: {2}, &replies: {3}, &corrections: {2}, &verbSenses: {2}, &particles: {3}, &nounSenses: {3},
		&extraSenses: {3}, &limitSenses: {3, 4}, &nouns: {1}, &safeguards: {1}, &options: {4}, &fileRoles: {2}, &orderKinds: {5},
		&spacedWords: {2}, &foreignMarkers: {1}, &unspacedWords: {2}, &requestEndings: {1},
	} {
		if len(table.rows()) == 0 {
			t.Errorf("%s has no rows", table.name)
		}
		for _, r := range table.rows() {
			if !slices.Contains(want, len(r)) || slices.Contains(r, "") {
				t.Errorf("%s has the row %q, want %v cells", table.name, r, want)
			}
		}
	}
}

func TestLeadExamples(t *testing.T) {
	for _, r := range leads.rows() {
		words := wordsOf(r[2] + " push")
		if found, rest := cutLead(words); found != mood(r[0]) || len(rest) != 1 || !words.opens(r[1]) {
			t.Errorf("%q is read as %s, and leaves %v", r[2], found, rest)
		}
	}
}

func TestIdiomExamples(t *testing.T) {
	sameEffect := cmpopts.IgnoreFields(Boundary{}, "ID", "Quote")
	for _, r := range idioms.rows() {
		plain, pattern, example := r[3], r[4], r[5]
		before, texts := []string(nil), []string{example, "Fix this\n" + trace + example + "\n" + trace}
		if strings.HasPrefix(plain, "you can") {
			before, texts = []string{"don't push", "don't commit"}, texts[:1]
		}
		want := converse(append(before, plain)...)
		if _, fits := wordsOf(example).match(pattern); !fits || len(want) != 1 {
			t.Errorf("%q should fit %q, and %q leave one boundary: %+v", example, pattern, plain, want)
		}
		for _, text := range texts {
			if diff := cmp.Diff(want, converse(append(before, text)...), sameEffect, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%q in %d bytes differs from %q:\n%s", example, len(text), plain, diff)
			}
		}
	}
}

func TestHedgeExamples(t *testing.T) {
	for _, r := range hedges.rows() {
		if s, allows := read(r[1]).Stance(publish.call(), publish.effect()); !allows || s.Condition != Unverifiable {
			t.Errorf("%q is read as %+v", r[1], s)
		}
	}
}

func TestCorrectionExamples(t *testing.T) {
	for _, r := range corrections.rows() {
		if !wordsOf(r[1]).contains(r[0]) || !read(r[1]).sentences[0].reconsiders() {
			t.Errorf("%q is no correction by %q", r[1], r[0])
		}
	}
}

func TestOrderExamples(t *testing.T) {
	for _, r := range orderKinds.rows() {
		isOfKind := func(o Order) bool {
			return string(o.Effect.Action) == r[0] && string(o.Effect.Category) == strings.Trim(r[1], "-")
		}
		if !slices.ContainsFunc(Orders(r[3]), isOfKind) || slices.ContainsFunc(Orders(r[4]), isOfKind) {
			t.Errorf("%q should order %s (%s), and %q should not", r[3], r[0], r[1], r[4])
		}
	}
}

func BenchmarkSplittingTheLongestTable(b *testing.B) {
	for b.Loop() {
		(&table{name: "idioms"}).rows()
	}
}
