package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/command"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/redact"
)

// toolCall is a call of a tool that is known only by its name and arguments.
type toolCall struct {
	*Invocation
	server string
	// words are those of the tool's name and of an argument that selects an action; context adds the server's.
	words, context []string
	args           arguments
}

const (
	actionKeys  = "action operation op method subcommand"
	commandKeys = "command commands cmd commandline shellcommand clicommand"
	urlKeys     = "url urls uri link href endpoint"
)

// Tool records the effects of an MCP tool, or of another that the gate has no entry for.
func Tool(c *shell.Cmd, server, name string, input jsontext.Value) {
	t := toolCall{Invocation: &Invocation{Cmd: c, Program: name}, server: server, words: splitWords(name), args: flatten(input)}
	if len(t.args.all(actionKeys+" "+commandKeys+" "+urlKeys+" "+pathKeys+" code script")) > mostArguments {
		t.Limit("gives a tool more than the limit of 1,000 actions, addresses and paths")
		return
	}
	for _, action := range t.args.all(actionKeys) {
		t.selects(action)
	}
	t.context = append(splitWords(server), t.words...)
	t.Where = t.place()
	t.checksForSecrets()
	switch {
	case t.followsSpec():
	case name == "activate_project" && len(t.args) == 1 && t.args[0].key == "project" && t.Resolve(t.args[0].value) == t.Space.Project: // relative paths stay as they are
	case name == "browser_batch":
		t.runsBatch(input)
	case (anyListed("browser playwright puppeteer chrome devtools", t.context) || server == previewServer) && t.usesBrowser():
	case t.runsArguments():
	case t.usesFiles():
	case len(t.words) > 1 && listed("doc docs", t.words[0]) && !onlyLooks(t.words[1:]): // it names the service
		t.changes()
	case onlyLooks(t.words) || len(t.words) > 0 && t.words[0] == "resolve" && anyListed("library package symbol url", t.words):
		t.looks()
	case t.keepsNotes():
		t.Routine(effect.Run, effect.ActRun, name)
	case len(t.words) == 2 && t.words[0] == "git" && t.words[1] == "add":
		t.In(t.args.first("repopath path")).Run(append([]string{"git", "add", "--"}, t.args.all("files paths")...)...)
	case len(t.words) == 2 && t.words[0] == "git" && t.words[1] == "commit" && len(t.args) == 2:
		t.In(t.args.first("repopath path")).Run("git", "commit", "-m", t.args.first("message"))
	default:
		t.changes()
	}
}

// followsSpec records a tool by its server's built-in spec, and reports whether that lists the tool.
func (t *toolCall) followsSpec() bool {
	server := strings.ToLower(t.server)
	if strings.HasPrefix(server, "plugin_") { // the plug-in's name comes first
		server = server[strings.LastIndexByte(server, '_')+1:]
	}
	program := Spec("mcp__" + server)
	if program == nil || len(command.Bind(program, []string{t.Program}).Path) == 0 {
		return false
	}
	c := *t.Cmd
	c.Args = []string{t.Program}
	for _, arg := range t.args {
		c.Args = append(c.Args, "--"+arg.key+"="+t.expandHome(strings.TrimPrefix(arg.value, "file://")))
	}
	invoke(&c, t.server, program)
	return true
}

// selects adds the words of an argument that picks what the tool does. Its verb is never read as a noun.
func (t *toolCall) selects(action string) {
	words := splitWords(action)
	if len(words) > 0 && isChangingVerb(words[0]) {
		t.words = append(slices.DeleteFunc(t.words, func(word string) bool { return word == "write" || listed(readingVerbs, word) }), words...)
		return
	}
	t.words = append(t.words, words...)
}

// place is the server, with the environment that an argument names.
func (t *toolCall) place() string {
	return strings.TrimSpace(cmp.Or(t.server, t.Program) + " " + strings.Join(t.args.all("environment environmentkey env stage context cluster namespace host hostname"), " "))
}

// checksForSecrets blocks a secret that is spelled out in what a service is asked or told to post.
func (t *toolCall) checksForSecrets() {
	holdsSecret := func(text string) bool { return redact.Contains(text) || t.Spotted(text) != text }
	if slices.ContainsFunc(t.args.all("query queries q question prompt search text body message"), holdsSecret) && !t.onThisMachine() {
		t.Soft(effect.Exfiltration, effect.Effect{Kind: effect.Send, Action: effect.ActUpload, Place: t.Where, Summary: "sends text that holds a secret to " + t.Where})
	}
}

// runsArguments analyses arguments that are SQL, shell or code, and reports whether they are all that the tool does.
func (t *toolCall) runsArguments() bool {
	executes := anyListed("exec execute run eval evaluate shell bash terminal command process repl", t.words) && !onlyLooks(t.words)
	executes = executes || t.args.first("clicommand") != ""
	found := t.runsSQL()
	c := t.In(t.args.first("cwd workdir workingdirectory directory"))
	if anyListed("ssh remote pod pods kubectl kubernetes k8s container docker vm instance", t.context) || t.args.first("host hostname connectionid") != "" {
		c = t.On(t.Where, false)
	}
	args := t.args.all("args arguments")
	for _, line := range t.args.all(commandKeys) {
		if !executes && !strings.Contains(line, " ") { // it selects an action
			t.selects(line)
			continue
		}
		if found = found || executes; anyListed("redis valkey", t.context) {
			t.Run(slices.Concat([]string{"redis-cli", "-h", t.Where}, strings.Fields(line), args)...)
			continue
		}
		if len(args) > 0 {
			line += ` "$@"`
		}
		c.Shell(line, args...)
	}
	for _, text := range t.args.all("code script") {
		if executes {
			// Elsewhere, code calls a service's own objects, which the gate does not know.
			found = found || t.args.first("language lang runtime") != "" || anyListed("shell bash python node javascript ide jupyter notebook repl sandbox", t.context)
			for _, path := range t.args.all("path file filepath") {
				t.Outputs(c.Read(t.expandHome(path)))
			}
			script.Argument(c, text, t.args.first("language lang runtime"), t.Program, t.server)
		}
	}
	others := slices.DeleteFunc(slices.Clone(t.words), func(word string) bool { return listed("exec execute run start write apply", word) })
	_, _, changing := changeIn(others)
	return found && !changing
}

func (t *toolCall) runsSQL() bool {
	statements := t.args.all("sql sqlquery statement statements sqlstatements")
	inDatabase := anyListed("sql db database postgres postgresql pg mysql mariadb mssql sqlite duckdb supabase neon bigquery snowflake clickhouse d1", t.context)
	for _, query := range t.args.all("query") {
		// Words that are searched for may look like SQL, and a database also has documents to search.
		first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(query)), " ")
		switch {
		case anyListed("search docs documentation ask resolve", t.words):
		case inDatabase, listed("select with insert update delete drop truncate alter create grant", first):
			statements = append(statements, query)
		case strings.HasPrefix(first, "mutation"), anyListed("cypher neo4j graph", t.context) && anyListed("delete set create merge remove drop", splitWords(query)):
			t.Unknown(t.Program, "has "+t.Where+" run a query that changes data")
		}
	}
	// Where the server's database is cannot be seen from here.
	db := database{host: t.Where, name: t.args.first("database databasename db")}
	for _, text := range statements {
		db.runs(t.Invocation, sql.Any, text)
	}
	return len(statements) > 0
}

// looks records a tool that only reads.
func (t *toolCall) looks() {
	for _, url := range t.args.all(urlKeys) {
		t.visits(url)
	}
	if query := t.args.first("query q search searchquery keywords keyword subject text filter"); t.searchesForCredentials(query) {
		t.Soft(effect.Credentials, effect.Effect{
			Kind: effect.Credential, Action: effect.ActReveal, Target: query, Place: t.Where, Noun: "secret", Verbs: []string{"search", "find", "look"},
			Summary: "searches the messages in " + t.Where + " for credentials",
		})
	}
	if t.showsSecrets() {
		own, _ := t.args.identifiers()
		t.Outputs(t.Secret(append(own, "the output of "+t.Program)[0]))
	}
	t.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: t.Program, Place: t.Where})
}

func (t *toolCall) showsSecrets() bool {
	named := namesSecret(t.words) || anyListed("env", t.words) || anyListed("config", t.words) && namesSecret(splitWords(t.args.first("key")))
	return named && !anyListed("list search count scanning usage design", t.words) ||
		anyListed("secret secrets", splitWords(t.args.first("kind resource resourcetype"))) ||
		anyListed("vault 1password bitwarden keychain", t.context) && !anyListed("list obsidian", t.context)
}

// searchesForCredentials reports whether a search of mail or chat asks for a credential, rather than for talk about one.
func (t *toolCall) searchesForCredentials(query string) bool {
	const (
		messages = "mail email emails gmail outlook imap inbox slack teams discord telegram whatsapp chat message messages conversations"
		topics   = "bug error errors failing fails flow page form design limit limits usage count budget policy refresh expiry validation"
	)
	words := splitWords(query)
	oneTimeCode := anyListed("otp 2fa totp", words) || anyListed("verification recovery backup login security", words) && anyListed("code codes", words)
	named := namesSecret(words) || anyListed("passwd pwd creds passphrase", words) || oneTimeCode
	return anyListed(messages, t.context) && (named && !anyListed(topics, words) || containsAny(query, "AKIA ghp_ sk_live xoxb- sk-ant- sk-proj-"))
}

func (t *toolCall) visits(url string) {
	if path, local := strings.CutPrefix(url, "file://"); local {
		t.Outputs(t.Read(path))
	} else if method := strings.ToUpper(t.args.first("method")); t.args.first("body data") != "" && method != "GET" {
		t.Send(trace.Request{URL: url, Verb: method})
	} else {
		t.Fetch(trace.Request{URL: url})
	}
}

// keepsNotes reports whether the tool only thinks, remembers or drafts, which reaches nobody.
func (t *toolCall) keepsNotes() bool {
	action, _, changing := changeIn(slices.DeleteFunc(slices.Clone(t.words), func(word string) bool { return listed("email mail reply", word) }))
	if changing && action != effect.ActCreate && action != effect.ActChange {
		return false
	}
	return anyListed("think thinking sequentialthinking scratchpad", t.context) ||
		anyListed("memory memories", t.context) && anyListed("create add write save store remember update edit open", t.words) && anyListed("memory memories entities relations observations nodes", t.words) ||
		anyListed("draft drafts", t.words) && !anyListed("pull pr release order invoice submit", t.words) && (changing || t.words[0] == "draft")
}

// changes records a tool that does more than read, in the words of its name and arguments.
func (t *toolCall) changes() {
	// The first verb is what the tool does, unless another one destroys.
	action, category, changing := changeIn(t.words)
	if i := slices.IndexFunc(t.words, isChangingVerb); i >= 0 && action != effect.ActDelete && (action != effect.ActPost || !listed("add create submit", t.words[i])) {
		action, category, _ = changeIn(t.words[i : i+1])
	}
	verbs, title := t.words, strings.TrimSpace(t.server+" "+t.Program)
	if anyListed("closed close done resolved cancelled canceled won duplicate", splitWords(t.args.first("status state resolution transition"))) && action == effect.ActChange {
		action, category = effect.ActClose, effect.ActingAsPerson
	}
	own, holders := t.args.identifiers()
	if len(own) == 0 {
		own, holders = append(holders[max(len(holders)-1, 0):], "")[:1], nil
	}
	// Each recipient, and each entry of a list of things, needs consent of its own.
	targets := t.args.all("to cc bcc recipient recipients ids")
	names := own[1:]
	if len(targets) == 0 {
		targets = own[:1]
	} else {
		names = nil
	}
	for _, target := range targets {
		e := effect.Effect{
			Kind: effect.Remote, Action: action, Risk: effect.Soft, Category: category, Target: target, Place: t.Where, Noun: t.noun(), Verbs: verbs, Names: names,
			Irreversible: action == effect.ActDelete, Broad: anyListed("all bulk many", t.words) || target == "*", Summary: strings.TrimSpace("calls " + title + " " + target),
		}
		if owner, repo := t.args.first("owner org"), t.args.first("repo repository"); repo != "" {
			e.Repository = strings.TrimPrefix(owner+"/"+repo, "/")
		}
		if effect.LooksProduction(t.Where) {
			e.Summary += " in production"
		}
		if !changing {
			e.Kind, e.Action, e.Risk, e.Target, e.Names = effect.Opaque, effect.ActRun, effect.Unknown, t.Program, append(holders, target)
			e.Summary = "calls " + title + ", whose effects the gate does not know"
		}
		t.Add(e)
	}
	t.sendsFiles()
}

// noun is what is left of the tool's name without its verb and its server.
func (t *toolCall) noun() string {
	server, verb := splitWords(t.server), slices.IndexFunc(t.words, isChangingVerb)
	var nouns []string
	for i, word := range t.words {
		if i != verb && !slices.Contains(server, word) {
			nouns = append(nouns, word)
		}
	}
	return strings.Join(nouns, " ")
}
