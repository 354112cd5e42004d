package trace

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/autogate/autogate/effect"
)

// Hole is text that will only be known when the call runs. It stands in a
// string as one private-use character, so what is known about it follows the
// text through every concatenation, option and nested shell.
type Hole struct {
	// Label is how the hole is shown, such as "$NAME".
	Label string
	// Secret names a credential that the text holds.
	Secret string
	// Owners are the hosts or service names that the secret belongs to.
	Owners []string
	// Origin is the address that the text was downloaded from.
	Origin string
	// Files are the files that the text was made from.
	Files []string
	// Unfiled means that the text holds a secret which came from none of them.
	Unfiled bool
	// Edits are what filters did to the files' text on the way.
	Edits []*Edit
	// Verbatim means that the text is exactly what Files[0] holds.
	Verbatim bool
	// Root means that the text is the paths of files at or below it, narrowed by Tree.
	Root string
	Tree *effect.Tree
	// MayBeEmpty marks such a listing where it stands for no text if there are no files.
	MayBeEmpty bool
	// Number means that the text is digits, and so neither an option nor a path to elsewhere.
	Number bool
	// Own means that the text identifies something that this call started.
	Own bool
	// Unset marks a variable that nothing is known to set, so may be empty.
	Unset bool
}

// Edit is what is known of a filter's work: the patterns whose lines it drops, and text that it takes out and puts in.
type Edit struct {
	Drops          []string
	Removed, Added string
}

const (
	firstHole = 0x100000
	lastHole  = 0x10FFFD
	// holeLead starts the UTF-8 form of every hole, and of no other character.
	holeLead = 0xF4
)

// Hole returns the stand-in for h.
func (t *Trace) Hole(h Hole) string {
	if firstHole+len(t.holes) >= lastHole {
		Scope{Trace: t}.Limit("has too many unresolved values to follow")
		return string(rune(lastHole))
	}
	if len(h.Label) > longestLabel {
		h.Label = strings.ToValidUTF8(h.Label[:longestLabel], "") + "…"
	}
	t.holes = append(t.holes, h)
	return string(rune(firstHole + len(t.holes) - 1))
}

// Known reports whether text has no holes.
func Known(text string) bool { return strings.IndexByte(text, holeLead) < 0 }

// IsHole reports whether r stands for unknown text.
func IsHole(r rune) bool { return r >= firstHole }

// KnownPrefix returns text up to its first hole.
func KnownPrefix(text string) string {
	if i := strings.IndexByte(text, holeLead); i >= 0 {
		return text[:i]
	}
	return text
}

func (t *Trace) hole(r rune) Hole {
	if i := int(r - firstHole); i >= 0 && i < len(t.holes) {
		return t.holes[i]
	}
	return Hole{}
}

// Holes yields the holes in the texts.
func (t *Trace) Holes(texts ...string) iter.Seq[Hole] {
	return func(yield func(Hole) bool) {
		for _, text := range texts {
			for _, r := range text[len(KnownPrefix(text)):] {
				if IsHole(r) && !yield(t.hole(r)) {
					return
				}
			}
		}
	}
}

// Sole returns the hole that is all of text, but for white space.
func (t *Trace) Sole(text string) (Hole, bool) {
	text = strings.TrimSpace(text)
	r, size := utf8.DecodeRuneInString(text)
	if size != len(text) || !IsHole(r) {
		return Hole{}, false
	}
	return t.hole(r), true
}

// mostFiles bounds the sources that one hole remembers. Secrets and origins are kept regardless.
const mostFiles = 64

// Taint gathers the secrets, origins and files that the texts carry.
func (t *Trace) Taint(texts ...string) Hole {
	var all Hole
	for h := range t.Holes(texts...) {
		if h.Secret != "" && all.Secret == "" {
			all.Secret, all.Owners = h.Secret, h.Owners
		} else if h.Secret != "" && h.Secret != all.Secret {
			// Only a service that owns every secret may have the mixture.
			all.Owners = slices.DeleteFunc(slices.Clone(all.Owners), func(owner string) bool { return !slices.Contains(h.Owners, owner) })
		}
		all.Unfiled = all.Unfiled || h.Unfiled || h.Secret != "" && len(h.Files) == 0
		all.Origin = cmp.Or(all.Origin, h.Origin)
		for _, edit := range h.Edits {
			if len(all.Edits) < mostFiles && !slices.Contains(all.Edits, edit) {
				all.Edits = append(all.Edits, edit)
			}
		}
		for _, file := range h.Files {
			if len(all.Files) < mostFiles && !slices.Contains(all.Files, file) {
				all.Files = append(all.Files, file)
			}
		}
	}
	return all
}

// Derived returns unknown text that is made from the texts, and carries their taint.
func (t *Trace) Derived(label string, texts ...string) string {
	h := t.Taint(texts...)
	h.Label = label
	return t.Hole(h)
}

// Show replaces each hole in text with its label.
func (t *Trace) Show(text string) string {
	return t.Fill(text, func(h Hole, _ string) string { return cmp.Or(h.Label, "…") })
}

// Fill replaces each hole in text with what with returns for it and its stand-in.
func (t *Trace) Fill(text string, with func(h Hole, standIn string) string) string {
	if Known(text) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if !IsHole(r) {
			out.WriteRune(r)
		} else if t.Exhausted() {
			out.WriteString("…")
		} else if filling := with(t.hole(r), string(r)); t.Spend(len(filling)) {
			out.WriteString(filling)
		}
	}
	return out.String()
}

// Text fills in the holes that stand for a readable file's contents, unless the file was downloaded.
func (t *Trace) Text(text string) string {
	return t.Fill(text, func(h Hole, standIn string) string {
		if h.Verbatim && h.Origin == "" && h.Secret == "" && t.Origin(h.Files[0]) == "" {
			if contents, err := t.contents(h.Files[0]); err == nil {
				return contents
			}
		}
		return standIn
	})
}
