package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// forgeRequest is a call of "gh api".
type forgeRequest struct {
	*Invocation
	method string
	// body holds the fields as "name=value", and any input file, one to a line.
	body  string
	query string
}

func callsForgeAPI(in *Invocation) {
	endpoint := in.Operand(0)
	if len(in.Operands) > 1 {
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
	case r.method == "GET" && slices.Contains(segments, "variables") && listed("projects groups admin", segments[0]): // GitLab's hold its secrets
		in.opens(endpoint)
	case listed("GET HEAD", r.method), route == "markdown":
		in.Outputs(in.Fetch(request))
	case !strings.HasSuffix("."+names.Host(url), "."+in.forgeHost()):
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
	subcommand, target := r.equivalent(append([]string{r.method}, below...)...)
	if len(below) == 0 {
		target = repository
	}
	if subcommand != "" && repository != "" {
		r.runsAs(subcommand, target)
	} else {
		r.changesResource(below)
	}
}

// equivalent returns the subcommand that the spec lists for a request, and the word that stands in place of its first "*".
func (r forgeRequest) equivalent(words ...string) (subcommand, target string) {
	b := command.Bind(r.described, append([]string{"api", "--"}, words...))
	if i := slices.Index(strings.Fields(b.Spec().Name), "*"); i >= 0 {
		target = words[i]
	}
	if len(b.Operands) > 0 {
		return "", ""
	}
	return b.Spec().As, target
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
	e.Summary = "sends a " + r.method + " request for " + cmp.Or(route, "the repository") + " to " + r.forgeHost()
	r.Soft(category, e)
}

// runsAs records the subcommand that does what the request does, so that the same rules and the same words hold for both.
func (r forgeRequest) runsAs(subcommand, target string) {
	switch {
	case strings.Contains(r.body, "state=closed\n"), strings.Contains(r.body, "state_event=close\n"):
		subcommand = strings.NewReplacer("edit", "close", "update", "close").Replace(subcommand)
	case subcommand == "pr review" && strings.Contains(r.Text(r.body), "APPROVE"):
		subcommand += " --approve"
	case subcommand == "repo edit" && (strings.Contains(r.body, "private=false") || strings.Contains(r.body, "visibility=public")):
		subcommand += " --visibility public"
	}
	words := append([]string{r.Program}, strings.Fields(subcommand)...)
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
	query := r.query
	if !r.Has("--input") { // a string that is an argument, unless the query is itself inside JSON
		query = strings.ReplaceAll(query, `: "mutation`, "")
	}
	_, mutation, changes := strings.Cut(query, "mutation")
	if !changes {
		if opening, _, _ := strings.Cut(r.query, "{"); !trace.Known(opening) || r.Has("--input") && strings.Contains(r.query, `\u`) {
			r.Unknown(r.Program, "sends a GraphQL request that is only known when it runs")
			return
		}
		r.Outputs(r.Fetch(trace.Request{URL: url, Body: r.Text(r.body)}))
		return
	}
	r.discloses(effect.Hard, "a post on "+r.forgeHost(), r.body)
	before := len(r.Effects)
	for word := range strings.FieldsFuncSeq(mutation, func(c rune) bool { return !unicode.IsLetter(c) }) {
		subcommand, _ := r.equivalent("mutation", word)
		switch parts := splitWords(word); {
		case subcommand != "":
			r.runsAs(subcommand, "")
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
