package classifier

import (
	"cmp"

	"github.com/autogate/autogate/internal/redact"
)

// Redacted returns the query with each value hidden, wherever it stands, that any part
// of the query or one of the further texts marks as secret.
func (q Query) Redacted(texts ...string) Query {
	call := &q.Call
	texts = append(texts, q.Output, call.Tool, call.Cwd, call.Project, call.Branch)
	inputs := [][]byte{call.Input}
	for _, script := range call.Scripts {
		texts = append(texts, script.Text)
	}
	for _, event := range q.Lean().Events {
		texts, inputs = append(texts, event.Text, event.Question), append(inputs, event.Input)
	}
	for _, e := range call.Evidence {
		texts, inputs = append(texts, e.Lines...), append(inputs, e.Input)
	}
	for _, script := range cmp.Or(q.Code, &Code{}).Scripts {
		texts = append(texts, script.Text)
	}
	for _, message := range cmp.Or(q.Reading, &Reading{}).Messages {
		texts = append(texts, message.Text, message.Proposal)
	}
	secrets := redact.Find(texts, inputs...)
	q.Events, q.Call = redact.In(secrets, q.Events), redact.In(secrets, q.Call)
	q.Reading, q.Code = redact.In(secrets, q.Reading), redact.In(secrets, q.Code)
	return q
}
