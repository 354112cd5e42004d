package handlers

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// argument is a string, number or boolean at any depth of a tool's input.
type argument struct {
	// key is the name of the member that holds it, in lower case and without separators.
	key, value string
}

type arguments []argument

// flatten reads tokens, which a new process does far sooner than it decodes by reflection.
func flatten(input jsontext.Value) arguments {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(input), jsontext.AllowInvalidUTF8(true))
	var args arguments
	keys := []string{""}
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return args // the caller has checked the syntax
		}
		top := len(keys) - 1
		switch container, n := decoder.StackIndex(decoder.StackDepth()); token.Kind() {
		case '{', '[':
			keys = append(keys, keys[top])
		case '}', ']':
			keys = keys[:top]
		case 'n':
		default:
			if container == '{' && n%2 == 1 {
				keys[top] = strings.Join(splitWords(token.String()), "")
			} else if value := token.String(); value != "" {
				args = append(args, argument{keys[top], value})
			}
		}
	}
}

// all returns the values of the arguments with any of the keys.
func (args arguments) all(keys string) []string {
	var values []string
	for _, arg := range args {
		if listed(keys, arg.key) {
			values = append(values, arg.value)
		}
	}
	return values
}

// first returns the value of the earliest of the keys that is given, or "".
func (args arguments) first(keys string) string {
	for key := range strings.FieldsSeq(keys) {
		if i := slices.IndexFunc(args, func(arg argument) bool { return arg.key == key }); i >= 0 {
			return args[i].value
		}
	}
	return ""
}

// identifiers returns the values that say which thing is meant. What only holds it, such as a repository, comes last.
func (args arguments) identifiers() (own, holders []string) {
	for _, arg := range args {
		switch {
		case len(arg.value) > 200 || strings.Contains(arg.value, "\n"):
		case listed("owner repo repository org organization project projectid projectkey workspace workspaceid team teamid cloudid bucket database account accountid", arg.key):
			holders = append(holders, arg.value)
		case listed("to cc bcc recipient recipients channel key title path url table collection branch tag email user customer charge service slug", arg.key),
			strings.HasSuffix(arg.key, "id"), strings.HasSuffix(arg.key, "ids"), strings.HasSuffix(arg.key, "number"), strings.HasSuffix(arg.key, "name"), strings.HasSuffix(arg.key, "key"):
			own = append(own, arg.value)
		}
	}
	return own, holders
}
