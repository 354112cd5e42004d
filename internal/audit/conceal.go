package audit

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/redact"
)

// Conceal hides, in every text of a record, each value that its call or the further texts mark as secret.
// It returns those secrets.
func Conceal(r *decision.Record, texts ...string) *redact.Secrets {
	var secrets *redact.Secrets
	if strings.HasPrefix(r.Call, `{"`) {
		input := []byte(r.Call)
		if secrets = redact.Find(texts, input); secrets != nil && jsontext.Value(input).IsValid() {
			r.Call = string(secrets.JSON(input))
		}
	} else {
		secrets = redact.Find(append(texts, r.Call))
	}
	if secrets != nil {
		for _, text := range [...]*string{&r.Call, &r.Reason, &r.Hint, &r.Rule, &r.ProtectedNamespace, &r.Repository} {
			*text = secrets.Text(*text)
		}
		r.Effects, r.Warnings = redact.In(secrets, r.Effects), redact.In(secrets, r.Warnings)
		r.Rules = redact.In(secrets, r.Rules)
	}
	return secrets
}
