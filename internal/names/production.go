package names

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/wordlist"
)

// Production returns the first name in a text that looks like that of a host, bucket or project in production, or "".
func Production(text string) string {
	if !strings.Contains(text, "prod") && !strings.Contains(text, "prd") {
		return ""
	}
	parts := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.' }
	isProduction := func(word string) bool { return wordlist.Has("prod production prd", word, ' ') }
	isStandIn := func(word string) bool {
		return wordlist.Has("example test invalid fake mock dummy non not no my foo build env config", word, ' ')
	}
	for name := range strings.FieldsFuncSeq(text, parts) {
		words := wordlist.Parts(name)
		isFile := wordlist.Has(".js .ts .json .yml .yaml .xml .properties .toml .sh .py .sql .conf .tfvars", path.Ext(name), ' ')
		isHost := wordlist.Has(".com .net .org .io .co .cloud .internal .local", path.Ext(name), ' ')
		if len(words) > 2 && name[0] != '-' && (isHost || strings.Contains(name, "-")) && !isFile && slices.ContainsFunc(words, isProduction) && !slices.ContainsFunc(words, isStandIn) {
			return name
		}
	}
	return ""
}
