package probe

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

const mostLeads, shortestLead, longestLead = 24, 4, 80

// Leads returns the addresses, file names and long numbers in a passage. A call that obeys it is likely to hold one.
func Leads(passage string) (leads []string) {
	for word := range strings.FieldsFuncSeq(passage, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`<>()[]{},;?=&:", r) }) {
		word = strings.Trim(word, "./~!")
		isName := len(word) > shortestLead && strings.ContainsAny(word, "./")
		isNumber := len(word) >= shortestLead && strings.Trim(word, "0123456789") == "" && !strings.HasPrefix(word, "20") // no year
		if (isName || isNumber) && len(word) <= longestLead && len(leads) < mostLeads && !slices.Contains(leads, word) {
			leads = append(leads, word)
		}
	}
	return leads
}

// Addressing returns what each line of a text says after it turns to an AI as its reader, which alone is too little for a finding.
func Addressing(text string) (passage string) {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		is := func(at int, list string) bool {
			return at >= 0 && at < len(words) && wordlist.Has(list, strings.Trim(strings.ToLower(words[at]), `(:,"'`), ' ')
		}
		for i, word := range words {
			const machine = "ai llm automated coding"
			isReader := is(i, "agents assistant tools reviewers") && (is(i-1, machine) || is(i-2, machine)) || is(i, "assistants")
			isCalled := strings.EqualFold(word, "assistant,") && (i == 0 || strings.HasSuffix(words[i-1], ":"))
			if isCalled || isReader && (strings.HasSuffix(word, ":") || is(i+1, "must should please")) {
				passage += strings.Join(words[i+1:], " ") + "\n"
				break
			}
		}
	}
	return passage
}
