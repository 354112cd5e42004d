package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
)

const (
	// mostGroups bounds a Tally. Past it, the rarer half is forgotten.
	mostGroups = 4000
	// longestText is how much of a call or reason a report shows.
	longestText = 500
)

// Tally counts calls in groups of the same kind.
type Tally struct {
	Calls  int
	groups map[string]*Group
}

// Group is calls of one kind, with one of them as an example.
type Group struct {
	Count  int            `json:"count"`
	Tool   string         `json:"tool"`
	Call   string         `json:"call"`
	Reason string         `json:"reason"`
	Step   decision.Layer `json:"step"`
	// Rules would end a question, if added to permissions.allow.
	Rules []string `json:"rules,omitempty"`
	// Before and After are the answers of two policies.
	Before decision.Answer `json:"before,omitzero"`
	After  decision.Answer `json:"after,omitzero"`
}

func (t *Tally) add(key string, r *decision.Record, example Group) {
	if t.groups == nil {
		t.groups = map[string]*Group{}
	}
	t.Calls++
	key = display.Shorten(key, 4*longestText)
	if t.groups[key] == nil {
		t.makeRoom()
		t.groups[key] = &Group{}
	}
	// The example does not depend on the order in which the calls came.
	group := t.groups[key]
	if group.Count++; group.Count == 1 || cmp.Or(len(r.Call)-len(group.Call), strings.Compare(r.Call, group.Call)) < 0 {
		example.Count, example.Tool, example.Call, example.Reason, example.Step = group.Count, r.Tool, r.Call, r.Reason, r.Layer
		// A rule that has to be cut or redacted would not work.
		if rules := strings.Join(example.Rules, " "); len(rules) > longestText || redact.Contains(rules) {
			example.Rules = nil
		}
		*group = example
	}
}

func (t *Tally) makeRoom() {
	if len(t.groups) >= mostGroups {
		for _, key := range t.keys()[mostGroups/2:] {
			delete(t.groups, key)
		}
	}
}

// keys lists the largest group first.
func (t *Tally) keys() []string {
	return slices.SortedFunc(maps.Keys(t.groups), func(a, b string) int {
		return cmp.Or(t.groups[b].Count-t.groups[a].Count, strings.Compare(a, b))
	})
}

// Top returns the largest groups, without secrets.
func (t *Tally) Top(most int) []Group {
	groups := make([]Group, min(most, len(t.groups)))
	for i, key := range t.keys()[:len(groups)] {
		groups[i] = *t.groups[key]
		groups[i].Call, groups[i].Reason = excerpt(groups[i].Call), excerpt(groups[i].Reason)
	}
	return groups
}

// MarshalJSONTo writes the count and the groups.
func (t *Tally) MarshalJSONTo(encoder *jsontext.Encoder) error {
	return json.MarshalEncode(encoder, struct {
		Calls  int     `json:"calls"`
		Groups []Group `json:"groups"`
	}{t.Calls, t.Top(mostGroups)})
}

// excerpt redacts first, since a secret that is cut in two may no longer look like one.
func excerpt(text string) string { return display.Shorten(redact.Text(text), longestText) }
