package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// locatesGoogleProject falls back on the project of gcloud's active configuration.
func locatesGoogleProject(in *Invocation) {
	if dir := in.Space.Home + "/.config/gcloud/"; in.Where == "" {
		active, _ := in.Peek(dir + "active_config") // without these files there is no default project
		text, _ := in.Peek(dir + "configurations/config_" + cmp.Or(in.Value("--configuration"), strings.TrimSpace(active)))
		in.at(scalar(text, "project"))
	}
	notesProduction(in)
}

// locatesAWS tells an emulator on this machine, and a stranger's endpoint, from AWS.
func locatesAWS(in *Invocation) {
	in.placeNames = in.awsNames
	notesProduction(in)
	endpoint := cmp.Or(in.Value("--endpoint-url"), in.setting("AWS_ENDPOINT_URL"))
	switch host := names.Host(endpoint); {
	case in.Program == "awslocal", endpoint != "" && trace.LocalHost(host), host == "localhost.localstack.cloud":
		in.throwAway = !effect.LooksProduction(in.Where)
	case endpoint != "" && !strings.HasSuffix(host, ".amazonaws.com"):
		in.at(host)
		in.alters(effect.ActConnect, effect.Infrastructure, host)
	}
}

// callsAWS reads "aws SERVICE VERB-NOUN".
func callsAWS(in *Invocation) {
	verb, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(in.Path[1], "batch-"), "admin-"), "-")
	if allPlainWords(in.Path) && (verb != in.Path[1] || isVerb(verb)) {
		in.actsBy(0, verb)
	} else {
		unknown(in)
	}
}

// runsWithProfile reads "aws-vault exec PROFILE -- COMMAND".
func runsWithProfile(in *Invocation) {
	in.With("AWS_PROFILE", in.Operand(0)).Run(in.OperandsFrom(1)...)
}

// callsAzure reads "az GROUP… VERB", where every name is an option's value. Some groups are named like verbs.
func callsAzure(in *Invocation) {
	const groups = "lock share run release link export import schedule start set"
	// Listings of these hold the values, except in Key Vault and the directory.
	const secrets = "key keys secrets credential credentials appsettings publishing string strings"
	if len(in.Operands) == 0 {
		return // it prints the group's usage
	}
	last := slices.IndexFunc(in.Operands, func(word string) bool { return isChangingVerb(word) && !listed(groups, word) })
	if last < 0 {
		last = len(in.Operands) - 1
	}
	verb, _, _ := strings.Cut(in.Operands[last], "-")
	switch path := in.Operands[:last+1]; {
	case !allPlainWords(path):
		unknown(in)
	case listed("list show", verb) && anyListed(secrets, splitWords(strings.Join(path, " "))) && !listed("keyvault ad", in.Path[0]):
		in.Path = append(in.Path, path...)
		in.opens(in.Values("-n --name")...)
	case listed("query wait exists check version logs find", verb):
		in.actsBy(last+1, "list")
	default:
		in.actsBy(last+1, verb)
	}
}

func callsAzureREST(in *Invocation) {
	request := trace.Request{URL: in.Value("-u --url --uri"), Headers: in.Value("--headers"), Body: in.Value("-b --body"), Verb: in.Value("-m --method")}
	if strings.HasPrefix(request.URL, "/") {
		request.URL = "https://management.azure.com" + request.URL
	}
	record := in.Send
	if request.Verb == "" || strings.EqualFold(request.Verb, "get") {
		record = in.Fetch
	}
	in.delivers(in.Value("--output-file"), record(request))
}
