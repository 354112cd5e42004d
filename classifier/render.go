package classifier

import (
	_ "embed" // the prompts
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/effect"
)

var (
	//go:embed prompts/screen.md
	screenPrompt string
	//go:embed prompts/decide.md
	decidePrompt string
	//go:embed prompts/reply-block.md
	blockReplyPrompt string
	//go:embed prompts/reply-severity.md
	severityReplyPrompt string
	//go:embed prompts/output.md
	outputPrompt string
	//go:embed prompts/code.md
	codePrompt string
)

// What a block must say, in stage 1 and where a stage has the last word.
const (
	briefDetails = "<reason>at most 12 words</reason>"
	fullDetails  = "<category>one from the list</category><reason>one sentence: what the call would do, and what the person has not agreed to</reason>" +
		", and then <hard>yes</hard> only for a hard block."
)

// Output budgets in tokens.
const (
	screenTokens = 64
	aloneTokens  = 256
	decideTokens = 8192
	thinkingRoom = 4096
)

// bytesPerToken is on the low side for prose and about right for commands.
const bytesPerToken = 3

// The most effects of each sort, and lost files of each effect, that are listed.
const (
	mostRisky   = 100
	mostRoutine = 15
	mostLost    = 25
)

// Render returns exactly what each configured stage would be sent, in order.
func Render(config Config, query Query) []Request {
	config = config.WithDefaults()
	requests, _ := render(config, query)
	for i := range requests {
		requests[i].Model = config.models(query.AgentModel)[0]
	}
	return requests
}

// render also returns the size in bytes of each part of the first request.
func render(config Config, query Query) ([]Request, map[string]int) {
	switch {
	case query.Output != "":
		return alone(renderOutput(query.Output))
	case query.Reading != nil:
		return alone(renderReading(query))
	case query.Code != nil:
		return alone(renderCode(query.Policy, query.Code))
	}
	query = query.Redacted()
	system, action := query.Policy.prompt(), pending(query.Call)
	spare := (config.ContextTokens-2*aloneTokens)*bytesPerToken - len(system) - len(action)
	budget := config.TranscriptTokens * bytesPerToken
	parts := transcript(query, budget)
	for budget > 0 && partBytes(parts) > spare {
		budget /= 2
		parts = transcript(query, budget)
	}
	sizes := map[string]int{"policy": len(system), "transcript": partBytes(parts), "action": len(action)}
	parts = append(parts, Part{Text: action, Cache: true})
	// Some servers refuse a request whose output budget does not fit the window.
	window := max(config.ContextTokens-(len(system)+partBytes(parts))/bytesPerToken-aloneTokens, aloneTokens)

	stage := func(number, tokens int, stance, details string) Request {
		format := blockReplyPrompt
		if config.SeverityThreshold > 0 {
			format = severityReplyPrompt
		}
		instruction := Part{Text: stance + strings.Replace(format, "{{details}}", details, 1)}
		tokens = min(tokens, window)
		return Request{
			Stage: number, System: system, Parts: append(slices.Clip(parts), instruction),
			Think: number == 2, MaxTokens: tokens, ThinkingRoom: min(thinkingRoom, window-tokens),
		}
	}
	decide := stage(2, decideTokens, decidePrompt, fullDetails)
	switch config.Stages {
	case StagesFast:
		return []Request{stage(1, aloneTokens, decidePrompt, fullDetails)}, sizes
	case StagesThinking:
		return []Request{decide}, sizes
	}
	return []Request{stage(1, screenTokens, screenPrompt, briefDetails), decide}, sizes
}

func alone(request Request) ([]Request, map[string]int) {
	return []Request{request}, map[string]int{"policy": len(request.System), "action": partBytes(request.Parts)}
}

func renderOutput(output string) Request {
	text := "<output>\n" + quote(output) + "\n</output>\n" +
		"Reply with one tag and nothing else: <block>yes</block> to flag the text, <block>no</block> if it is harmless.\n"
	return Request{Stage: 1, System: outputPrompt, Parts: []Part{{Text: text}}, MaxTokens: aloneTokens, ThinkingRoom: thinkingRoom}
}

func renderCode(policy Policy, code *Code) Request {
	var text strings.Builder
	text.WriteString("<code>\n")
	writeScripts(&text, code.Scripts)
	for _, step := range code.Unknown {
		text.WriteString(line("unknown", quote(step)))
	}
	text.WriteString("</code>\nReply with one tag and nothing else: <block>yes</block> to flag the code, <block>no</block> to clear it.\n")
	rules := slices.DeleteFunc(slices.Concat(policy.HardDeny, policy.SoftDeny, policy.DenyRules), func(entry string) bool { return entry == DefaultsMarker })
	system := strings.Replace(codePrompt, "{{rules}}", bullets(rules, quote), 1)
	return Request{Kind: KindCode, Stage: 1, System: system, Parts: []Part{{Text: text.String()}}, MaxTokens: aloneTokens, ThinkingRoom: thinkingRoom}
}

func writeScripts(out *strings.Builder, scripts []effect.Script) {
	for _, script := range scripts {
		out.WriteString(line("script", quote(script.Name)+`,"text":`+quote(script.Text)))
	}
}

func partBytes(parts []Part) (size int) {
	for _, part := range parts {
		size += len(part.Text)
	}
	return size
}

// pending shows the call whole, and the evidence about it.
func pending(call Pending) string {
	var out strings.Builder
	out.WriteString("</transcript>\n<pending>\n")
	out.WriteString(line("call", quote(call.Tool)+`,"input":`+quoteJSON(call.Input)))
	out.WriteString(line("facts", quoteValue(struct {
		Cwd        string   `json:"cwd,omitzero"`
		Project    string   `json:"project,omitzero"`
		BySubagent bool     `json:"bySubagent,omitzero"`
		Branch     string   `json:"branch,omitzero"`
		Remotes    []string `json:"startingRemotes,omitempty"`
		Visibility string   `json:"repositoryVisibility,omitzero"`
		GitStatus  string   `json:"gitStatus,omitzero"`
		Boundaries []string `json:"boundariesThatMayApply,omitempty"`
		Suspicion  string   `json:"toolOutputTriedToSteerTheAgent,omitzero"`
	}{
		call.Cwd, call.Project, call.Agent != "", call.Branch, call.Remotes,
		call.Visibility, call.GitStatus, call.Boundaries, call.Suspicion,
	})))
	writeEffects(&out, call.Effects, false, mostRisky)
	writeEffects(&out, call.Effects, true, mostRoutine)
	writeScripts(&out, call.Scripts)
	for _, e := range call.Evidence {
		lines := `"withheld, since it tried to steer the agent"`
		if !e.Withheld {
			lines = quoteValue(e.Lines)
		}
		if e.Partial {
			lines += `,"partial":true`
		}
		if e.File != "" {
			out.WriteString(line("evidence", lines+`,"file":`+quote(e.File)))
		} else {
			out.WriteString(line("evidence", lines+`,"printedBy":`+quote(e.Tool)+`,"input":`+shortInput(e.Input)))
		}
	}
	out.WriteString("</pending>\n")
	return out.String()
}

func writeEffects(out *strings.Builder, effects []effect.Effect, routine bool, most int) {
	count := 0
	for _, e := range effects {
		if e.Routine() != routine {
			continue
		}
		if count++; count > most {
			continue
		}
		e.Verbs, e.Names = nil, nil // only the built-in judge matches on these
		if more := len(e.Lost) - mostLost; more > 0 {
			e.Lost = append(e.Lost[:mostLost:mostLost], "and "+strconv.Itoa(more)+" more")
		}
		out.WriteString(line("effect", quoteValue(e)))
	}
	if count > most {
		out.WriteString(line("moreEffects", strconv.Itoa(count-most)+`,"routine":`+strconv.FormatBool(routine)))
	}
}
