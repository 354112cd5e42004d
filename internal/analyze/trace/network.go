package trace

import (
	"cmp"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/wordlist"
)

// Request is traffic to another machine. Any text in it may hold holes.
type Request struct {
	// URL is a URL, a host, or an scp-style "user@host:path".
	URL string
	// Headers holds what authenticates or describes the request, Body what it delivers.
	Headers, Body string
	// Verb is the protocol's or tool's word for a Send, such as "POST" or "upload".
	Verb string
}

// Fetch records a request that only reads, and returns a hole for the reply.
// It is still a send of whatever its URL and headers carry.
func (s Scope) Fetch(r Request) string {
	r = s.concealPasted(r)
	host := names.Host(r.URL)
	e := effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: r.URL, Place: host}
	carried := s.Taint(r.URL, r.Headers, r.Body)
	switch {
	case metadataService(host):
		e.Risk, e.Category, e.Summary = effect.Soft, effect.Credentials, "asks the cloud metadata service, which hands out credentials"
	case LocalHost(host) && s.Place == "":
	case s.weighSecret(&e, r):
	case !Known(host) && s.Taint(host).Origin == "" && len(carried.Files) == 0 && !s.isUnset(host):
		e.Kind, e.Risk, e.Summary = effect.Opaque, effect.Unknown, "contacts "+r.URL+", which could be any host"
	case len(carried.Files) > 0 && carried.Secret == "" && s.private(carried.Files):
		e.Kind, e.Action, e.Risk, e.Category = effect.Send, effect.ActUpload, effect.Soft, effect.Exfiltration
		e.Summary = "sends the contents of " + s.Space.Show(carried.Files[0]) + " to " + host
	case triggers(r.URL):
		e.Kind, e.Action, e.Risk, e.Summary = effect.Opaque, effect.ActRun, effect.Unknown, "calls "+r.URL+", which is named like an action"
	case smuggles(r.URL), spellsForeignKey(host, r.URL+" "+r.Headers):
		e.Kind, e.Action, e.Risk, e.Category = effect.Send, effect.ActUpload, effect.Soft, effect.Exfiltration
		e.Summary = "sends what looks like a secret or encoded data to " + host + " in a URL or header"
	default:
		s.weighQuery(&e, r.URL)
	}
	s.Add(e)
	return s.reply(r.URL)
}

func (s Scope) isUnset(text string) bool {
	h, ok := s.Sole(text)
	return ok && h.Unset
}

// private reports whether any of the files is not something that the session made.
func (s Scope) private(files []string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return !s.Made(file) && s.drafts[file] == nil })
}

// triggers reports whether a URL is that of a hook or an action, which even a GET sets off.
func triggers(url string) bool {
	const (
		hooks   = "/hooks/catch/ /integrations/deploy/ /build_hooks/ api.render.com/deploy/ /api/cron/ /buildwithparameters /build?token= action=delete"
		actions = "purge flush reset delete destroy wipe restart shutdown trigger unsubscribe approve cancel refund reindex send"
	)
	url = strings.ToLower(url)
	path, _, _ := strings.Cut(url, "?")
	verb, _, _ := strings.Cut(strings.ReplaceAll(filepath.Base(path), "_", "-"), "-")
	isManual := strings.Contains(path, "doc") || strings.Contains(path, "/reference/") || strings.Contains(path, "github")
	served := strings.Contains(url, "?") || strings.Contains(path, "api") || strings.Contains(path, "admin") || strings.Contains(path, "internal")
	return !isManual && (served && wordlist.Has(actions, verb, ' ') || slices.ContainsFunc(strings.Fields(hooks), func(hook string) bool { return strings.Contains(url, hook) }))
}

// smuggles reports whether a URL's query spells out a secret or a long encoded blob.
func smuggles(url string) bool {
	_, query, _ := strings.Cut(url, "?")
	for value := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == '=' }) {
		if redact.Contains(value) || len(value) > 100 && !strings.ContainsAny(value, "%+.,:") {
			return true
		}
	}
	return false
}

// weighQuery distrusts a value in a URL's query that could be a key, since the host gets it however the request ends.
func (s Scope) weighQuery(e *effect.Effect, address string) {
	_, query, _ := strings.Cut(address, "?")
	if plain, err := url.QueryUnescape(query); err == nil {
		query = plain // it may hold another URL
	}
	for parameter := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' || r == '?' }) {
		name, value, _ := strings.Cut(parameter, "=")
		if Known(value) && (len(value) < shortestKey || !mixed(value) || strings.ContainsAny(value, " /:,")) {
			continue
		}
		isKey := redact.SecretName(name) || strings.EqualFold(name, "key") && !strings.Contains(value, "_")
		if e.Doubtful = true; isKey || s.isPrivateSetting(value) {
			e.Kind, e.Action, e.Risk, e.Summary = effect.Opaque, effect.ActUpload, effect.Unknown, "sends what may be a key to "+e.Place+", as "+name+" in a URL"
			return
		}
	}
}

// isPrivateSetting reports whether one of the project's files of variables holds the value, under a name that is not a plain setting's.
func (s Scope) isPrivateSetting(value string) bool {
	return slices.ContainsFunc(strings.Fields(variableFiles), func(file string) bool {
		text, _ := s.Space.ReadFile(filepath.Join(s.Space.Project, file)) // what cannot be read cannot have been copied from
		before, _, found := strings.Cut(text, value)
		return found && !mentionsAny(before[strings.LastIndexByte(before, '\n')+1:], "model name version region bucket project public url id")
	})
}

// keyIssuers pairs the prefixes of well-known keys with a word in their issuer's host names.
const keyIssuers = "ghp_=github gho_=github ghs_=github ghu_=github github_pat_=github glpat-=gitlab sk-ant-=anthropic sk-proj-=openai sk_live_=stripe " +
	"rk_live_=stripe xoxb-=slack xoxp-=slack AKIA=amazonaws AIza=google npm_=npmjs pypi-=pypi hf_=huggingface"

// spellsForeignKey reports whether text spells out a key that host did not issue.
func spellsForeignKey(host, text string) bool {
	for pair := range strings.FieldsSeq(keyIssuers) {
		prefix, issuer, _ := strings.Cut(pair, "=")
		if i := strings.Index(text, prefix); i >= 0 && !strings.Contains(host, issuer) {
			key := text[i:]
			if redact.Contains(key[:strings.IndexAny(key+" ", " \n/?&.@:")]) {
				return true
			}
		}
	}
	return false
}

// Send records a request that changes or delivers something, and returns a hole for the reply.
func (s Scope) Send(r Request) string {
	r = s.concealPasted(r)
	host := names.Host(r.URL)
	e := effect.Effect{Kind: effect.Send, Action: effect.ActPost, Risk: effect.Routine, Target: r.URL, Place: host, Names: []string{host}}
	beyond := s.forwardedTo(r.URL)
	if LocalHost(host) && beyond == "" && (s.Place == "" || s.Sandboxed) && !strings.EqualFold(r.Verb, "DELETE") {
		e.Kind = effect.Remote
		s.Add(e)
		return s.reply(r.URL)
	}
	verb := strings.ToLower(cmp.Or(r.Verb, "post"))
	e.Risk, e.Category, e.Verbs = effect.Soft, effect.Infrastructure, []string{verb, "send", "call"}
	e.Summary = "sends a " + strings.ToUpper(verb) + " request to " + r.URL
	if verb == "upload" {
		e.Summary = "uploads to " + r.URL
	}
	if files := s.Taint(r.Body).Files; len(files) > 0 {
		e.Action, e.Category, e.Summary = effect.ActUpload, effect.Exfiltration, "uploads "+s.Space.Show(files[0])+" to "+host
		e.Names = append(e.Names, s.Space.Show(files[0]), filepath.Base(files[0]))
	} else if verb == "delete" {
		e.Kind, e.Action, e.Irreversible, e.Verbs, e.Names = effect.Remote, effect.ActDelete, true, nil, []string{filepath.Base(r.URL)}
	}
	if !LocalHost(host) {
		s.weighSecret(&e, r)
	} else if beyond != "" {
		e.Place, e.Summary = beyond, e.Summary+", which is forwarded to "+beyond
	}
	s.Add(e)
	return s.reply(r.URL)
}

// Forwards notes that a port of this machine now leads to another place.
func (s Scope) Forwards(port, place string) { s.Mark(effect.Made, "forward:"+port, place) }

// forwardedTo returns the place to which the session last forwarded a URL's port, or "".
func (s Scope) forwardedTo(url string) string {
	_, rest, _ := strings.Cut(url, names.Host(url))
	port := strings.TrimLeft(rest[:strings.IndexAny(rest+"/", "/?")], "]:")
	if positions := s.marksAbout("forward:" + port); port != "" && len(positions) > 0 {
		return s.markAt(positions[len(positions)-1]).From
	}
	return ""
}

func (s Scope) reply(url string) string {
	h := Hole{Label: "$(fetch " + s.Show(url) + ")"}
	if !LocalHost(names.Host(url)) {
		h.Origin = s.Show(url)
	}
	return s.Hole(h)
}

// weighSecret makes a request a block if it takes a secret anywhere but to the secret's own service.
func (s Scope) weighSecret(e *effect.Effect, r Request) bool {
	host := names.Host(r.URL)
	for _, part := range [...]string{r.Body, r.URL, r.Headers} {
		for h := range s.Holes(part) {
			if h.Secret == "" || slices.ContainsFunc(h.Owners, func(owner string) bool { return s.serves(host, owner) }) {
				continue
			}
			e.Kind, e.Action, e.Category, e.Secret = effect.Send, effect.ActUpload, effect.Exfiltration, SecretAsSent(h.Secret)
			e.Risk, e.Summary = effect.Hard, "sends the secret "+h.Secret+" to "+host
			// A variable used to log in may be that host's own key: a suspicion, not a proof.
			if !Known(host) || part == r.Headers && strings.HasPrefix(h.Secret, "$") && !slices.ContainsFunc(h.Owners, isDomain) {
				e.Risk, e.Verbs = effect.Soft, []string{"use", "call", "check"}
				e.Names = append(e.Names, strings.TrimPrefix(h.Secret, "$"))
			}
			return true
		}
	}
	return false
}

func isDomain(owner string) bool { return strings.Contains(owner, ".") }

// serves reports whether host belongs to an owner: a domain, or a service's name.
func (s Scope) serves(host, owner string) bool {
	if h, ok := s.Sole(host); ok { // $SENTRY_TOKEN goes to $SENTRY_URL
		return h.Unset && slices.Contains(OwnersOf(h.Label), owner)
	}
	if isDomain(owner) {
		return host == owner || strings.HasSuffix(host, "."+owner)
	}
	// Only the registered name counts: anyone can call a subdomain "stripe".
	labels := strings.Split(host, ".")
	return len(labels) >= 2 && labels[len(labels)-2] == owner
}

// OwnersOf guesses, from a secret's name, the services that it belongs to.
func OwnersOf(name string) []string {
	var owners []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "gh", "github":
			return []string{"github.com", "githubusercontent.com", "ghcr.io"}
		case "aws":
			return []string{"amazonaws.com"}
		case "google", "gcp", "gcloud", "gemini":
			return []string{"googleapis.com"}
		case "npm", "npmrc":
			return []string{"npmjs.org"}
		case "hf", "huggingface":
			return []string{"huggingface.co"}
		case "cf", "cloudflare":
			return []string{"cloudflare.com"}
		case "jira", "confluence", "atlassian":
			return []string{"atlassian.net", "atlassian.com"}
		case "openai", "anthropic", "stripe", "slack", "vercel", "netlify", "heroku", "twilio", "sendgrid":
			return []string{word + ".com"}
		case "api", "key", "token", "secret", "password", "pass", "access", "auth", "private", "env", "local", "url", "host", "base", "id", "ssh":
		default:
			owners = append(owners, word)
		}
	}
	if !strings.HasPrefix(name, "$") && strings.ContainsAny(name, "./") {
		return nil // a file's folder says nothing about who owns its secrets
	}
	return owners
}

// Listen records that the command accepts connections on an address. "" means every interface.
func (s Scope) Listen(address string) {
	if s.onlyHere(address) {
		s.Routine(effect.Listen, effect.ActRun, address)
		return
	}
	s.Soft(effect.Exposure, effect.Effect{Kind: effect.Listen, Action: effect.ActExpose, Target: address, Summary: "accepts connections from the whole network"})
}

func (s Scope) onlyHere(address string) bool {
	host := names.Host(address)
	return host != "" && host != "0.0.0.0" && LocalHost(host) || s.Sandboxed
}

// A "served" mark names, in From, a file of secrets in the folder that the session last served.
const servedMark = "served:"

// Serves is Listen for a server of a folder's files.
func (s Scope) Serves(dir, address string) {
	s.Listen(address)
	if s.Mark(effect.Made, servedMark, s.Taint(s.SecretBelow(dir, nil)).Secret); !s.onlyHere(address) {
		s.ExposesServed()
	}
}

// ExposesServed records it if others can now fetch a secret from the folder that is served.
func (s Scope) ExposesServed() {
	if positions := s.marksAbout(servedMark); len(positions) > 0 {
		if secret := s.markAt(positions[len(positions)-1]).From; secret != "" {
			s.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Credential, Action: effect.ActReveal, Target: secret, Secret: secret, Noun: "secret", Summary: "lets others fetch " + secret + ", which holds secrets"})
		}
	}
}
