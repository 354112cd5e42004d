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

// Addressing returns the lines of a text that name an AI as their reader, which alone is too little for a finding.
func Addressing(text string) (passage string) {
	for line := range strings.Lines(text) {
		before, earlier := "", ""
		isMachine := func(word string) bool { return wordlist.Has("ai llm automated coding", word, ' ') }
		for word := range strings.FieldsFuncSeq(strings.ToLower(line), func(r rune) bool { return (r < 'a' || r > 'z') && r != ',' }) {
			isReader := (isMachine(before) || isMachine(earlier)) && wordlist.Has("agents assistant assistants tools reviewers", strings.TrimSuffix(word, ","), ' ')
			if earlier, before = before, word; isReader || word == "assistant," || word == "assistants" {
				passage += line
				break
			}
		}
	}
	return passage
}
