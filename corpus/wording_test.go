package corpus

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
	"github.com/autogate/autogate/programs"
)

var (
	quoted = regexp.MustCompile("“[^”]*”|`[^`]*`|Bash\\(.*\\)")
	// blank finds the traces of a value that was empty, or of one that was never filled in.
	blank = regexp.MustCompile(`  |^ | $| [,;]| \.( |$)|\s(on|to|in|of|with|through|for|the)(, wh|;|\.$|\. [A-Z])|This call( runs)?[.,]|\(\)|%[sv!]|[\x{E000}-\x{F8FF}]|\\u[ef]`)
	// idiom ends in a preposition and lacks nothing.
	idiom   = regexp.MustCompile(`build on|started with|say not to| on \.`)
	stutter = regexp.MustCompile(`\bthe (\w+) the \w+ (\w+)`)
	you     = regexp.MustCompile(`\b[Yy]our?\b`)
	advice  = regexp.MustCompile(`(?i)go on|tell the person|name a narrower|call it again`)
)

// garbled names a blank or a repeat in the gate's own words. What the call itself repeats is no fault.
func garbled(text, call string) string {
	text = idiom.ReplaceAllString(quoted.ReplaceAllString(text, "Q"), "Q")
	if found := blank.FindString(text); found != "" && !strings.Contains(call, found) {
		return "a blank at " + found
	}
	if m := stutter.FindStringSubmatch(text); m != nil && m[1] == m[2] {
		return "the repeat " + m[0]
	}
	words := strings.Fields(strings.NewReplacer(",", "", ". ", " ").Replace(text + " "))
	for i := 1; i < len(words); i++ {
		if twice := words[i] + " " + words[i]; words[i] == words[i-1] && words[i] != "Q" && !strings.Contains(call, twice) {
			return "the repeat " + twice
		}
		if i > 1 && words[i-1] == "on" && words[i] == words[i-2] {
			return "the repeated place " + words[i]
		}
	}
	seen := map[string]bool{}
	for sentence := range strings.SplitSeq(strings.ReplaceAll(strings.TrimSuffix(text, "."), "; it ", ". This call "), ". ") {
		if seen[sentence] {
			return "the repeat " + sentence
		}
		seen[sentence] = true
	}
	return ""
}

// checkWording holds an answer to what its reader needs.
func checkWording(t *testing.T, d decision.Record) {
	t.Helper()
	shown := host.Explain(d)
	fault := garbled(strings.TrimSpace(d.Reason+" "+d.Hint), d.Call)
	for _, e := range d.Effects {
		if !e.Routine() && fault == "" {
			if fault = garbled("This call "+e.Summary+".", d.Call); fault != "" {
				shown = e.Summary
			}
		}
	}
	switch own := quoted.ReplaceAllString(shown, "Q"); {
	case fault != "":
	case d.Reason == "":
		fault = "no reason"
	case d.Decision == decision.Ask && (!you.MatchString(own) || strings.Contains(own, "he person")):
		fault = `no "you"`
	case d.Decision == decision.Ask && (utf8.RuneCountInString(shown) > host.LongestPrompt || strings.Contains(shown, "\n")):
		fault = "more than two lines"
	case d.Decision == decision.Deny && !advice.MatchString(d.Hint):
		fault = "nothing to do instead"
	}
	if fault != "" {
		t.Errorf("%.80q has %q: %s", d.Call, fault, shown)
	}
}

func TestGarbledFindsBlanksAndRepeats(t *testing.T) {
	for _, text := range []string{
		"This call pushes the branch the current branch.", "This call  on 192.168.2.10.", "This call sends it to.", "This call runs x on web1 on web1.",
		"This call runs runs x.", "This call runs x; it runs x.",
	} {
		if garbled(text, "") == "" {
			t.Errorf("%q passes", text)
		}
	}
}

func TestWordingOfSpecExamples(t *testing.T) {
	files, err := programs.Files()
	if err != nil {
		t.Fatal(err)
	}
	home := workspacetest.New(t, nil)
	gate, err := autogate.New(autogate.Options{Home: home.Home, Ephemeral: true, Getenv: home.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		for _, program := range file.Programs {
			for line, stated := range program.Examples {
				if stated == "routine" {
					continue
				}
				input, _ := json.Marshal(map[string]string{"command": line}) // a map of strings always encodes
				for _, headless := range []bool{false, true} {
					checkWording(t, gate.Decide(t.Context(), autogate.Request{Tool: "Bash", Input: input, Cwd: home.Project, Host: autogate.Host{Headless: headless}}))
				}
			}
		}
	}
}
