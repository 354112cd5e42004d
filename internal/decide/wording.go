package decide

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/rule"
)

const (
	noWorkaround = "Do not try to reach the same effect another way."
	goOn         = "Go on with other work, or ask the person."
	youDecide    = "So you decide."
	whileAway    = "The person is away and will review this call later. " + noWorkaround + " Do not wait or retry: go on with something else, and say at the end what is left."
)

// say picks the words of a question's hint: the person reads a question, and the agent the denial that it
// becomes if nobody can be asked. Reasons address no one, since they are read again in the log.
func (f *Facts) say(toPerson, toAgent string) string {
	if f.CanAsk() {
		return toPerson
	}
	return toAgent
}

func answer(is decision.Answer, layer decision.Layer, reason, hint string) *Outcome {
	return &Outcome{Record: decision.Record{Decision: is, Layer: layer, Reason: reason, Hint: hint}}
}

func ask(layer decision.Layer, reason, hint string) *Outcome {
	return answer(decision.Ask, layer, reason, hint)
}

func deny(layer decision.Layer, reason, hint string) *Outcome {
	return answer(decision.Deny, layer, reason, hint)
}

// failure answers for a gate that could not do its work. It says nothing about the call.
func (f *Facts) failure(cause error) *Outcome {
	o := ask(decision.LayerFailure, "The call could not be checked: "+cause.Error()+".",
		f.say("You can run `autogate doctor` to find the fix.", "Tell the person, who can run `autogate doctor` to find the fix."))
	o.NoVerdict = true
	return o
}

func byRule(is decision.Answer, layer decision.Layer, r rule.Rule, says string) *Outcome {
	source := r.Origin.String()
	o := answer(is, layer, r.Text+" in the "+source+" "+says+".", "")
	o.Rule, o.Source = r.Text, source
	return o
}

func (f *Facts) byHit(is decision.Answer, layer decision.Layer, hit *rule.Hit, verb string) *Outcome {
	subject := " this call"
	if hit.Path != "" {
		subject += ", which reaches " + f.Paths.Show(hit.Path)
	}
	if hit.Change != nil {
		subject += ", which " + hit.Change.Does()
	}
	o := byRule(is, layer, hit.Rule, verb+subject)
	if is == decision.Deny {
		o.Hint = cmp.Or(hit.Hint, noWorkaround+" Only a change to that rule would allow it. "+goOn)
	} else {
		o.Hint = f.say(youDecide, hit.Hint)
	}
	return o
}

func byFloor(is decision.Answer, e effect.Effect, hint string) *Outcome {
	o := answer(is, decision.LayerFloor, "This call "+e.Does()+".", hint)
	o.Category = e.Category
	return o
}

func (f *Facts) askToLeavePlan() *Outcome {
	e, _ := f.find(f.breaksPlan)
	e.Target = f.Paths.Show(e.Target)
	return ask(decision.LayerMode, "Plan mode allows no changes, and this call "+e.Does()+".", f.say(youDecide, "Leave plan mode first."))
}

// withRules adds to a question the rules that would spare it, if any could.
func (f *Facts) withRules(o *Outcome) *Outcome {
	const longest = 200
	switch {
	case f.held(): // no rule would count
	case f.Past.TrustWouldAllow:
		o.Hint = sentences(o.Hint, "The project's settings would allow it after `autogate trust`.")
	case f.Has(func(e effect.Effect) bool { return e.Irreversible }): // a rule would allow it next time too, whatever is then lost
	default:
		o.Rules = f.Past.Rules
	}
	switch rules := strings.Join(o.Rules, ", "); {
	case rules == "" || len(rules) > longest:
	case f.Personal:
		o.Hint = sentences(o.Hint, "To always allow "+rules+f.say(":", ", the person can run")+" `autogate allow "+f.ID+"`.")
	default:
		o.Hint = sentences(o.Hint, "To always allow it, "+f.say("", "the person can ")+"add "+rules+" to permissions.allow.")
	}
	return o
}

func (f *Facts) howToApprove() string {
	const start = "To let this exact call pass once, the person can say yes here or "
	switch f.Approver {
	case ByCommand:
		return start + "run `autogate approve " + f.ID + "`."
	case ByServer:
		return start + "approve the id " + f.ID + "."
	}
	return ""
}

func sentences(first, second string) string { return strings.TrimSpace(first + " " + second) }

// sentence ends a model's words with a full stop, if they have no ending.
func sentence(text string) string {
	if words := strings.TrimRight(text, `)"”`); words == strings.TrimRight(words, ".!?…。") {
		return text + "."
	}
	return text
}
