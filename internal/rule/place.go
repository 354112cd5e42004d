package rule

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
)

// changedPlaces returns each name of the place that an effect changes. A read has none.
func changedPlaces(e effect.Effect) []string {
	if !e.Changes() {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(strings.Fields(e.Place), e.Holders, e.Touches), func(name string) bool { return name == "" })
}

// matchesPlace reports whether any one name fits a pattern, or each of its words if it has several.
func matchesPlace(pattern string, names ...string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(pattern)) {
		if !slices.ContainsFunc(names, func(name string) bool { return wildcard(word, strings.ToLower(name), "*") }) {
			return false
		}
	}
	return len(names) > 0
}

// changes returns an effect that changes a place which fits the pattern, or nil.
func (m *matcher) changes(pattern string) *effect.Effect {
	for i, e := range m.Analysis.Effects {
		if matchesPlace(pattern, changedPlaces(e)...) {
			return &m.Analysis.Effects[i]
		}
	}
	return nil
}

// placeGrant covers changes to a place that is known in full, but not sending private data there.
// A namespace's name does not make the production cluster around it fair game: the rule must name production too.
func (a *allower) placeGrant(pattern string) (grant, bool) {
	covers := func(e effect.Effect) bool {
		private := e.Secret != "" || e.Category == effect.Exfiltration || e.Origin != ""
		return !private && matchesPlace(pattern, e.Holders...) && (effect.LooksProduction(pattern) || !slices.ContainsFunc(changedPlaces(e), effect.LooksProduction))
	}
	return grant{covers: covers}, slices.ContainsFunc(a.Analysis.Effects, covers)
}
