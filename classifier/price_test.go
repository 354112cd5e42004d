package classifier

import "testing"

func TestEachVersionHasItsOwnPrice(t *testing.T) {
	for model, want := range map[string]Price{
		"claude-sonnet-5":                {Input: 2, Output: 10, CacheRead: 0.2},
		"anthropic/claude-sonnet-5.5":    {Input: 2, Output: 10, CacheRead: 0.1},
		"claude-opus-5":                  {Input: 5, Output: 25, CacheRead: 0.5},
		"claude-opus-5-6":                {Input: 4, Output: 20, CacheRead: 0.2},
		"eu.anthropic.claude-fable-5-1":  {Input: 10, Output: 50, CacheRead: 0.25},
		"claude-mythos-5-2":              {Input: 8, Output: 40, CacheRead: 0.2},
		"claude-opus-4-5@20251101":       {Input: 5, Output: 25, CacheRead: 0.5},
		"a-model-that-nobody-has-priced": {},
	} {
		if got := listPrice(model); got != want {
			t.Errorf("%s: got %+v, want %+v", model, got, want)
		}
	}
}
