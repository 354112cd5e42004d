package audit

import (
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/redact"
)

// These bound the size of one record.
const (
	longestText = 4 << 10
	longestList = 100
)

// AppendRecord adds a record's redacted JSON to out.
//
// The fields are spelled out, because in a new process reflection over these
// types costs more than the decision does. A test holds the two forms equal.
func AppendRecord(out []byte, r *decision.Record) []byte {
	o := object(strconv.AppendInt(append(out, `{"version":`...), int64(r.Version), 10))
	o.always("id", r.ID)
	if !r.Time.IsZero() {
		o.always("time", r.Time.UTC().Format(time.RFC3339Nano))
	}
	o.always("decision", string(r.Decision))
	o.word("withheld", string(r.Withheld))
	o.text("reason", r.Reason)
	o.text("hint", r.Hint)
	o.texts("rules", r.Rules)
	o.word("layer", string(r.Layer))
	o.text("rule", r.Rule)
	o.text("source", r.Source)
	o.word("fastPath", r.FastPath)
	list(&o, "effects", Foremost(r.Effects, longestList), (*object).effect)
	o.word("category", string(r.Category))
	o.word("outcome", string(r.Outcome))
	o.flag("noVerdict", r.NoVerdict)
	o.flag("abort", r.Abort)
	o.flag("absent", r.Absent)
	o.texts("warnings", r.Warnings)
	o.text("notice", r.Notice)
	o.word("tool", r.Tool)
	o.flag("mcp", r.MCP)
	o.text("call", r.Call)
	o.word("fingerprint", r.Fingerprint)
	o.word("callId", r.CallID)
	o.word("mode", string(r.Mode))
	o.word("principal", r.Principal)
	o.word("host", r.Host)
	o.word("session", r.Session)
	o.word("agent", r.Agent)
	o.word("cwd", r.Cwd)
	if r.Micros != 0 {
		o.name("micros")
		o = strconv.AppendInt(o, r.Micros, 10)
	}
	o.modelUse(&r.ModelUse)
	return append(o, '}')
}

// Foremost keeps at most so many effects. Routine ones are the first to go, and those that stay keep their order.
func Foremost(effects []effect.Effect, most int) []effect.Effect {
	spare := len(effects) - most
	if spare <= 0 {
		return effects
	}
	kept := make([]effect.Effect, 0, most)
	for _, e := range slices.Backward(effects) {
		if e.Routine() && spare > 0 {
			spare--
		} else {
			kept = append(kept, e)
		}
	}
	slices.Reverse(kept)
	return kept[:most]
}

// object is JSON that ends inside an object. Its methods leave out empty values.
type object []byte

func (o *object) effect(e *effect.Effect) {
	*o = append(*o, '{')
	o.always("kind", string(e.Kind))
	o.word("action", string(e.Action))
	o.text("target", e.Target)
	o.text("link", e.Link)
	o.text("place", e.Place)
	o.always("risk", string(e.Risk))
	o.word("category", string(e.Category))
	o.word("floor", string(e.Floor))
	o.text("summary", e.Summary)
	o.texts("verbs", e.Verbs)
	o.text("noun", e.Noun)
	o.texts("names", e.Names)
	o.texts("lost", e.Lost)
	o.text("secret", e.Secret)
	o.text("origin", e.Origin)
	if tree := e.Tree; tree != nil {
		o.name("tree")
		*o = append(*o, '{')
		o.texts("include", tree.Include)
		o.texts("exclude", tree.Exclude)
		o.flag("skipHidden", tree.SkipHidden)
		o.flag("skipIgnored", tree.SkipIgnored)
		*o = append(*o, '}')
	}
	o.flag("broad", e.Broad)
	o.flag("irreversible", e.Irreversible)
	o.flag("protected", e.Protected)
	o.flag("absent", e.Absent)
	*o = append(*o, '}')
}

// modelUse may use reflection, since a model has just taken far longer.
func (o *object) modelUse(use *decision.ModelUse) {
	if reflect.ValueOf(use).Elem().IsZero() {
		return
	}
	data, err := json.Marshal(use, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err == nil && len(data) > len("{}") {
		data = redact.JSON(data)
		*o = append(append(*o, ','), data[1:len(data)-1]...)
	}
}

func (o *object) name(name string) {
	if (*o)[len(*o)-1] != '{' {
		*o = append(*o, ',')
	}
	*o = append(append(append(*o, '"'), name...), '"', ':')
}

func (o *object) quote(value string) {
	*o, _ = jsontext.AppendQuote(*o, display.Shorten(value, longestText)) // invalid UTF-8 is replaced, as wanted
}

func (o *object) always(name, value string) {
	o.name(name)
	o.quote(value)
}

// word adds an id or a name, which holds no secret.
func (o *object) word(name, value string) {
	if value != "" {
		o.always(name, value)
	}
}

func (o *object) text(name, value string) { o.word(name, redact.Text(value)) }

func (o *object) texts(name string, values []string) {
	list(o, name, values, func(o *object, value *string) { o.quote(redact.Text(*value)) })
}

func (o *object) flag(name string, value bool) {
	if value {
		o.name(name)
		*o = append(*o, "true"...)
	}
}

func list[T any](o *object, name string, values []T, add func(*object, *T)) {
	if len(values) == 0 {
		return
	}
	o.name(name)
	separator := byte('[')
	for i := range min(len(values), longestList) {
		*o, separator = append(*o, separator), ','
		add(o, &values[i])
	}
	*o = append(*o, ']')
}
