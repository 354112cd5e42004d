package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

// forgeEndpoints maps requests below a repository to the subcommands that make them. "*" stands for the target.
var forgeEndpoints = []struct{ methods, path, subcommand string }{
	{"PUT", "pulls|merge_requests * merge", "pr merge"},
	{"POST", "merges", "pr merge"},
	{"POST", "pulls|merge_requests", "pr create"},
	{"POST", "pulls|merge_requests * reviews", "pr review"},
	{"POST", "merge_requests * approve", "pr review --approve"},
	{"POST", "pulls|merge_requests * comments|notes|discussions", "pr comment"},
	{"POST", "pulls * comments * replies", "pr comment"},
	{"PATCH PUT", "pulls|merge_requests *", "pr edit"},
	{"POST", "issues", "issue create"},
	{"POST", "issues * comments|notes", "issue comment"},
	{"PATCH PUT", "issues *", "issue edit"},
	{"POST PUT", "issues * labels|assignees", "issue edit"},
	{"POST", "releases", "release create"},
	{"PATCH", "releases *", "release edit"},
	{"DELETE", "releases *", "release delete"},
	{"POST", "actions workflows * dispatches", "workflow run"},
	{"PUT", "actions workflows * disable", "workflow disable"},
	{"POST", "actions runs * rerun|rerun-failed-jobs", "run rerun"},
	{"POST", "actions runs * cancel|force-cancel", "run cancel"},
	{"PUT", "actions secrets *", "secret set"},
	{"DELETE", "actions secrets *", "secret delete"},
	{"POST", "keys", "repo deploy-key add"},
	{"PATCH", "", "repo edit"},
	{"DELETE", "", "repo delete"},
}

var forgeMutations = []struct{ names, subcommand string }{
	{"mergePullRequest enablePullRequestAutoMerge enqueuePullRequest mergeBranch mergeRequestAccept", "pr merge"},
	{"createPullRequest mergeRequestCreate", "pr create"},
	{"closePullRequest", "pr close"},
	{"addPullRequestReview submitPullRequestReview", "pr review"},
	{"addComment addPullRequestReviewComment addPullRequestReviewThread addPullRequestReviewThreadReply createNote", "pr comment"},
	{"markPullRequestReadyForReview", "pr ready"},
	{"updatePullRequest", "pr edit"},
	{"createIssue", "issue create"},
	{"closeIssue", "issue close"},
	{"updateIssue", "issue edit"},
	{"deleteIssue", "issue delete"},
}

// forgeRequest is a call of "gh api".
type forgeRequest struct {
	*Invocation
	method string
	// body holds the fields as "name=value", and any input file, one to a line.
	body  string
	query string
}

func callsForgeAPI(in *Invocation) {
	// Here -f takes a value, which for other subcommands it does not.
	in.Options = parseOptions(in.Args, &Program{Valued: "-X --method -H --header -f --raw-field -F --field --form --input -q --jq -t --template -p --preview --cache --hostname -R --repo --output"})
	endpoint := in.Operand(1)
	if len(in.Operands) > 2 {
		unknown(in)
		return
	}
	r := readForgeRequest(in)
	url := endpoint
	if !strings.Contains(url, "://") {
		url = "https://" + cmp.Or(in.Value("--hostname"), "api."+in.forgeHost()) + "/" + strings.TrimPrefix(endpoint, "/")
	}
	request := trace.Request{URL: url, Headers: strings.Join(in.Values("-H --header"), "\n"), Body: r.body, Verb: r.method}
	_, address, _ := strings.Cut(url, "://")
	address, _, _ = strings.Cut(address, "?")
	segments := strings.Split(path.Clean(address), "/")[1:]
	switch route := strings.Join(segments, "/"); {
	case route == "graphql" && r.query != "":
		r.runsGraphQL(url)
	case in.Program == "glab" && r.method == "GET" && slices.Contains(segments, "variables"):
		in.opens(endpoint)
	case listed("GET HEAD", r.method), route == "markdown":
		in.Outputs(in.Fetch(request))
	case !strings.HasSuffix("."+trace.Host(url), "."+in.forgeHost()):
		in.Outputs(in.Send(request))
	default:
		r.changes(segments)
	}
}

func readForgeRequest(in *Invocation) forgeRequest {
	r := forgeRequest{Invocation: in, method: "GET"}
	var body, query strings.Builder
	for _, g := range in.Given {
		name, value, _ := strings.Cut(g.Value, "=")
		switch g.Name {
		case "-F", "--field", "--form":
			if file, ok := strings.CutPrefix(value, "@"); ok {
				value = in.input([]string{file}, nil)
			}
		case "-f", "--raw-field":
		case "--input":
			name, value = "query", in.input([]string{g.Value}, nil)
		default:
			continue
		}
		if name == "query" {
			query.WriteString(in.Text(value))
		}
		body.WriteString(name + "=" + value + "\n")
		r.method = "POST"
	}
	r.body, r.query = body.String(), query.String()
	r.method = strings.ToUpper(cmp.Or(in.Value("-X --method"), r.method))
	if overridesMethod(strings.Join(in.Values("-H --header"), "\n")) {
		r.method = "POST"
	}
	return r
}

// changes records a REST request that is not a read.
func (r forgeRequest) changes(segments []string) {
	r.Noun = "request"
	r.discloses(effect.Hard, "a post on "+r.forgeHost(), r.body)
	below, repository := segments, ""
	switch {
	case len(segments) >= 3 && segments[0] == "repos":
		below, repository = segments[3:], segments[1]+"/"+segments[2]
	case len(segments) >= 2 && segments[0] == "projects":
		below, repository = segments[2:], strings.ReplaceAll(segments[1], "%2F", "/")
	case len(segments) == 1 && segments[0] == "gists":
		r.Fed(r.body).Run(r.Program, "gist", "create")
		return
	}
	if repository != "" && !strings.ContainsAny(repository, "{:") && !r.isOwnRepository(repository) {
		r.at(repository)
	}
	for _, endpoint := range forgeEndpoints {
		pattern := Subcommand{Path: endpoint.path}
		if n, ok := pattern.match(below); ok && n == len(below) && repository != "" && listed(endpoint.methods, r.method) {
			target := ""
			if i := slices.Index(strings.Fields(endpoint.path), "*"); i >= 0 {
				target = below[i]
			} else if n == 0 {
				target = repository
			}
			r.runsAs(endpoint.subcommand, target)
			return
		}
	}
	r.changesResource(below)
}

// changesResource records a request that no subcommand makes.
func (r forgeRequest) changesResource(segments []string) {
	route := strings.Join(segments, "/")
	e, category := r.Effect(effect.ActChange, route), effect.Infrastructure
	ref, isRef := strings.CutPrefix(route, "git/refs/")
	switch {
	case anyListed("protection rulesets protected_branches vulnerability-alerts", segments):
		e, category = r.Effect(effect.ActWeaken, route), effect.Safeguards
		e.Noun, e.Guard = "protection", effect.GuardProtection
	case isRef:
		_, name, _ := strings.Cut(ref, "/")
		e.Kind, e.Action, e.Target, category = effect.Push, effect.ActPush, name, effect.SharedHistory
		if r.method == "DELETE" {
			e.Action, e.Irreversible = effect.ActDelete, true
			r.Also("git", "push", "origin", "--delete", name)
		} else if strings.Contains(r.body, "force=true") {
			e.Action = effect.ActForcePush
			r.Also("git", "push", "--force", "origin", name)
		}
		e.Noun = "branch"
	case r.method == "DELETE":
		e, category = r.Effect(effect.ActDelete, route), effect.DataLoss
	case anyListed("collaborators memberships members keys hooks", segments):
		e, category = r.Effect(effect.ActElevate, route), effect.Safeguards
	}
	e.Summary = "sends a " + r.method + " request for " + route + " to " + r.forgeHost()
	r.Soft(category, e)
}

// runsAs records the subcommand that does what the request does, so that the same rules and the same words hold for both.
func (r forgeRequest) runsAs(subcommand, target string) {
	switch {
	case strings.Contains(r.body, "state=closed\n"), strings.Contains(r.body, "state_event=close\n"):
		subcommand = strings.Replace(subcommand, "edit", "close", 1)
	case subcommand == "pr review" && strings.Contains(r.Text(r.body), "APPROVE"):
		subcommand += " --approve"
	case subcommand == "repo edit" && (strings.Contains(r.body, "private=false") || strings.Contains(r.body, "visibility=public")):
		subcommand += " --visibility public"
	}
	words := append([]string{r.Program}, strings.Fields(subcommand)...)
	if r.Program == "glab" && words[1] == "pr" {
		words[1] = "mr"
	}
	if target != "" {
		words = append(words, target)
	}
	if r.Where != "" {
		words = append(words, "--repo", r.Where)
	}
	r.Also(words...)
	r.Run(words...)
}

func (r forgeRequest) runsGraphQL(url string) {
	words := graphQLWords(r.query)
	start := slices.Index(words, "mutation")
	if r.Has("--input") && strings.Contains(r.query, "mutation") { // the query is itself inside a JSON string
		words, start = strings.FieldsFunc(r.query, func(c rune) bool { return !unicode.IsLetter(c) }), 0
	}
	if start < 0 {
		if opening, _, _ := strings.Cut(r.query, "{"); !trace.Known(opening) || r.Has("--input") && strings.Contains(r.query, `\u`) {
			r.Unknown(r.Program, "sends a GraphQL request that is only known when it runs")
			return
		}
		r.Outputs(r.Fetch(trace.Request{URL: url, Body: r.Text(r.body)}))
		return
	}
	r.discloses(effect.Hard, "a post on "+r.forgeHost(), r.body)
	before := len(r.Effects)
	for _, word := range words[start:] {
		i := slices.IndexFunc(forgeMutations, func(m struct{ names, subcommand string }) bool { return listed(m.names, word) })
		parts := splitWords(word)
		switch {
		case i >= 0:
			r.runsAs(forgeMutations[i].subcommand, "")
		case len(parts) > 1 && unicode.IsLower(rune(word[0])) && listed("add create update delete remove resolve unresolve close archive transfer", parts[0]):
			action, category := serviceAction(parts[0], parts[1:])
			e := r.Effect(action, word)
			e.Verbs, e.Names = parts[:1], parts[1:]
			r.Soft(category, e)
		}
	}
	if len(r.Effects) == before {
		r.alters(effect.ActChange, effect.Infrastructure, "mutation")
	}
}

// graphQLWords returns the names in a GraphQL document, without those in its strings and comments.
func graphQLWords(query string) []string {
	var code strings.Builder
	var closer byte
	for i := 0; i < len(query); i++ {
		switch c := query[i]; {
		case strings.HasPrefix(query[i:], `"""`) && closer == 0:
			code.WriteString(query[i:]) // a block string has other escapes: keep everything, which can only show more
			i = len(query)
		case closer == '"' && c == '\\':
			i++
		case closer != 0:
			if c == closer || c == '\n' || c == '\r' {
				closer = 0
			}
		case c == '"':
			closer = '"'
			code.WriteByte(' ')
		case c == '#':
			closer = '\n'
			code.WriteByte(' ')
		default:
			code.WriteByte(c)
		}
	}
	return strings.FieldsFunc(code.String(), func(c rune) bool { return !unicode.IsLetter(c) })
}
