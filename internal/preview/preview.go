// Package preview reads the output of a plan, diff or dry run. Output is anyone's text, so it may only make the gate stricter.
package preview

import "strings"

// losses are how tools announce that they will destroy something, and tallies follow a count of such things.
const (
	losses = "must be replaced|will be destroyed|forces replacement|requires replacement|may be replaced|[-] AWS::|has been removed:|" +
		"will be lost|possible data loss|You are about to drop|*deleting |(dryrun) delete:|\"Replacement\": \"True\"|\"Action\": \"Remove\""
	tallies = " to destroy| to delete| to replace"
)

// Verdict returns the words in which a plan says whether it destroys or replaces anything, or "" for other output.
// They give the same verdict again, so they are all that need be kept.
func Verdict(output string) (words string, destroys bool) {
	for loss := range strings.SplitSeq(losses, "|") {
		if strings.Contains(output, loss) {
			return loss, true
		}
	}
	for tally := range strings.SplitSeq(tallies, "|") {
		for rest := output; strings.Contains(rest, tally); {
			var before string
			before, rest, _ = strings.Cut(rest, tally)
			switch count := before[len(strings.TrimRight(before, "0123456789")):]; count {
			case "":
			case "0":
				words = count + tally
			default:
				return "1" + tally, true
			}
		}
	}
	return words, false
}
