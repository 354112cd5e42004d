package claude

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/internal/host"
)

// readPrompt sorts out the prompts that no person typed. What a task, another
// agent or a channel delivers is reviewed like the result of a call.
func readPrompt(event *host.Event, transcript string) {
	text := event.Text
	if task := host.EndedTask(text); task != "" {
		event.SetReturn()
		event.Subagents = append([]string{task}, workflowAgents(transcript, text)...)
		event.Text = after(text, "<result>", "<event>")
		return
	}
	tag := deliveredIn(text)
	if tag == "" {
		if _, typed := personsWords(text); !typed {
			event.Kind = host.Ignored
		}
		return
	}
	// The wrapper is the client's own, and would look like a forged one to the probe.
	_, event.Text, _ = strings.Cut(after(text, "<"+tag), ">")
	if end := strings.LastIndex(event.Text, "</"+tag+">"); end >= 0 {
		event.Text = event.Text[:end] + event.Text[end+len("</"+tag+">"):]
	}
	event.Kind = host.AfterTool
	event.SetCall(host.Call{Tool: "ReadNotifications", Input: []byte("{}")})
	if sender, _, named := strings.Cut(after(text, `<agent-message from="`), `"`); named && tag == "agent-message" {
		event.SetReturn()
		event.Subagents, event.Text = []string{sender}, withoutFrame(event.Text)
	}
}

// withoutFrame drops the client's line that introduces a subagent's report. The report's own lines are indented.
func withoutFrame(message string) string {
	before, rest, _ := strings.Cut(message, "\n[Subagent hand-back] ")
	frame, report, _ := strings.Cut(rest, "\n")
	if !strings.HasSuffix(frame, "The report follows:") {
		return message
	}
	return before + "\n" + report
}

// deliveredIn names the element in which a message from another agent or a channel comes, or gives "".
func deliveredIn(text string) string {
	if heading, rest, _ := strings.Cut(text, "\n"); isDeliveryHeading(heading) {
		text = rest
	}
	for _, tag := range [...]string{"agent-message", "cross-session-message", "teammate-message"} {
		if host.Envelope(text) == tag {
			return tag
		}
	}
	if strings.HasPrefix(text, `<channel source="`) {
		return "channel"
	}
	return ""
}

// isDeliveryHeading matches a line such as "Another Claude session sent a message:".
func isDeliveryHeading(line string) bool {
	return strings.HasSuffix(line, " sent a message:") || strings.HasSuffix(line, " sent a message while you were working:")
}

// after is the text that follows the first of the marks that it holds.
func after(text string, marks ...string) string {
	for _, mark := range marks {
		if _, rest, found := strings.Cut(text, mark); found {
			return rest
		}
	}
	return ""
}

// workflowAgents lists the subagents of the workflow whose folder a notice names.
func workflowAgents(transcript, notice string) (agents []string) {
	if !strings.Contains(notice, workflows) {
		return nil
	}
	for _, run := range workflowFolders(transcript) {
		if strings.Contains(notice, filepath.Base(run)) {
			agents = append(agents, host.Subagents(run, subagentPrefix)...)
		}
	}
	return agents
}
