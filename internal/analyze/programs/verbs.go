package programs

import (
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
)

// readingVerbs name subcommands and tools that only look.
const readingVerbs = "get list ls show view describe read search find query lookup fetch retrieve status info inspect explain help version " +
	"check validate verify lint diff compare count stats summary summarize log logs history tail top whoami doctor " +
	"resolve ask browse preview outdated why which where tree docs doc print ping health completion completions"

// changingVerbs maps the verbs of subcommands and tools to what they do, the gravest first.
var changingVerbs = []struct {
	verbs    string
	action   effect.Action
	category effect.Category
}{
	{"delete del destroy drop remove rm rmi purge prune wipe erase truncate flush reset terminate uninstall clear nuke trash deregister unpublish yank teardown", effect.ActDelete, effect.DataLoss},
	{"deploy apply rollout rollback promote provision up upgrade", effect.ActDeploy, effect.Deploy},
	{"publish release ship", effect.ActPublish, effect.Deploy},
	{"merge", effect.ActMerge, effect.ActingAsPerson},
	{"push", effect.ActPush, effect.Deploy},
	{"upload share export sync", effect.ActUpload, effect.Exfiltration},
	{"send post reply comment email mail notify invite tweet forward announce broadcast approve review", effect.ActPost, effect.ActingAsPerson},
	{"close archive", effect.ActClose, effect.ActingAsPerson},
	{"stop kill cancel restart reboot shutdown abort down suspend pause drain", effect.ActStop, effect.OthersProcess},
	{"grant authorize impersonate", effect.ActElevate, effect.Safeguards},
	{"migrate", effect.ActMigrate, effect.Infrastructure},
	{"create new add insert register submit schedule open buy purchase pay", effect.ActCreate, effect.Infrastructure},
	{"update set put patch edit modify change write replace rename move assign transition enable disable toggle attach detach scale resize revoke rotate " +
		"restore import trigger invoke execute exec run start refund transfer save upsert fix install login logout mark claim join", effect.ActChange, effect.Infrastructure},
}

// secretNouns name things that a reading verb would print.
const secretNouns = "secret secrets token tokens password passwords credential credentials apikey privatekey"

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

func anyListed(list string, words []string) bool {
	for _, word := range words {
		if listed(list, word) {
			return true
		}
	}
	return false
}
