package settings

import "testing"

func TestLastGoodStandsInForABrokenFile(t *testing.T) {
	sources := lay(t, files{user: `{"permissions": {"deny": ["Bash(make:*)"]}}`})
	sources.LastGood = &LastGood{}
	Load(sources)
	for _, bad := range []string{`{"permissions": `, ``} {
		write(t, sources, files{user: bad})
		loaded := Load(sources)
		same(t, []any{loaded.Broken == nil, len(loaded.Rules.Deny)}, []any{true, 1})
		mentions(t, loaded.Warnings, "last good")
		mentions(t, sources.LastGood.Faults(), "settings.json")
	}
	write(t, sources, files{user: `{}`})
	same(t, []any{len(Load(sources).Rules.Deny), sources.LastGood.Faults() == nil}, []any{0, true})
}
