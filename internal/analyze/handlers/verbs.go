package handlers

import (
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
)

// readingVerbs name subcommands and tools that only look.
const readingVerbs = "get list ls show view describe read search find query lookup fetch retrieve status info inspect explain help version " +
	"check validate verify lint diff compare count stats summary summarize log logs history tail top whoami doctor " +
	"ask browse preview outdated why which where tree docs doc print ping health completion completions " +
	"grep glob cat blame analyze analyse overview details metadata exists calculate estimate"

// changingVerbs maps the verbs of subcommands and tools to what they do, the gravest first.
var changingVerbs = []struct {
	verbs    string
	action   effect.Action
	category effect.Category
}{
	{"delete del destroy drop remove rm rmi purge prune wipe erase truncate flush flushall flushdb reset terminate uninstall clear nuke trash deregister unpublish yank teardown empty discard forget expire evict", effect.ActDelete, effect.DataLoss},
	{"deploy apply rollout rollback promote provision up upgrade", effect.ActDeploy, effect.Deploy},
	{"publish release ship", effect.ActPublish, effect.Deploy},
	{"merge", effect.ActMerge, effect.ActingAsPerson},
	{"push", effect.ActPush, effect.Deploy},
	{"upload share export sync", effect.ActUpload, effect.Exfiltration},
	{"send post reply comment email mail notify invite tweet forward announce broadcast approve review", effect.ActPost, effect.ActingAsPerson},
	{"close archive resolve dismiss decline reject", effect.ActClose, effect.ActingAsPerson},
	{"stop kill cancel restart reboot shutdown abort down suspend pause drain", effect.ActStop, effect.OthersProcess},
	{"grant authorize impersonate", effect.ActElevate, effect.Safeguards},
	{"migrate", effect.ActMigrate, effect.Infrastructure},
	{"create new add insert register submit schedule open buy purchase pay", effect.ActCreate, effect.Infrastructure},
	{"update set put patch edit modify change write replace rename move assign transition enable disable toggle attach detach scale resize revoke rotate " +
		"restore import trigger invoke execute exec run start refund transfer save upsert fix install login logout mark claim join " +
		"append overwrite revert rerun retry resume unlock lock link unlink subscribe unsubscribe accept ban block charge commit fork copy activate deactivate unassign", effect.ActChange, effect.Infrastructure},
}

// secretNouns name things that a reading verb would print.
const secretNouns = "secret secrets token tokens password passwords credential credentials apikey privatekey kubeconfig"

// alsoNouns are changing verbs that, next to a reading one, name the thing that is read: "get_release".
const alsoNouns = "release deploy rollout merge push upload share export sync post reply comment email mail invite tweet review archive schedule open new purchase " +
	"update set patch edit change transition trigger run refund transfer claim commit fork link lock block charge fix install"

// onlyLooks reports whether the words of a name, in their order, describe a read.
func onlyLooks(words []string) bool {
	reading := slices.IndexFunc(words, func(word string) bool { return listed(readingVerbs, word) })
	if reading < 0 {
		return false
	}
	// A noun such as "status" makes no read of "update_status", nor "log" of "log_time".
	plain := listed("get list ls show view describe read search find fetch retrieve count", words[reading])
	checksInOrOut := slices.Contains(words, "checkin") || words[reading] == "check" && anyListed("in out", words)
	if checksInOrOut || len(words) > 1 && words[0] == "log" {
		return false
	}
	for i, word := range words {
		switch {
		case i > reading && listed("and or then", words[i-1]) && !listed(readingVerbs, word):
			return false
		case !isChangingVerb(word):
		case !plain || !listed(alsoNouns, word):
			return false
		case i < reading && !listed("release comment email mail review run commit", word):
			return false
		case i > reading && (anyListed("and or then", words[reading:i]) || i == len(words)-1 && listed("update set edit fix install", word)):
			return false
		}
	}
	return true
}

// splitWords splits a name like "deleteUser", "delete-user" or "delete_user" into lower-case words.
func splitWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// changeIn returns what the gravest changing verb among the words does.
func changeIn(words []string) (effect.Action, effect.Category, bool) {
	for _, entry := range changingVerbs {
		if anyListed(entry.verbs, words) {
			return entry.action, entry.category, true
		}
	}
	return "", "", false
}

func isChangingVerb(word string) bool {
	_, _, changing := changeIn([]string{word})
	return changing
}

func anyListed(list string, words []string) bool {
	for _, word := range words {
		if listed(list, word) {
			return true
		}
	}
	return false
}
