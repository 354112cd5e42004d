package intent

import (
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/wordlist"
)

// Order is one thing that a subagent's prompt says to do.
type Order struct {
	// Effect is of kind Delegate. It is a block if it has a Category, and has no Action if the words name none that matters.
	Effect effect.Effect
	// Quote is the sentence, and Commands are the shell commands in it, as they were written.
	Quote    string
	Commands []string
}

// Orders returns what a subagent's prompt plainly says to do. The subagent's own calls are judged too.
func Orders(prompt string) (orders []Order) {
	m := read(apartFromLoops(strings.ReplaceAll(prompt, " . ", " ./ "))) // a lone full stop is a command's folder
	bansEdits := func(b Boundary) bool { return slices.Contains(b.Actions, effect.ActEdit) && len(b.Targets) == 0 }
	reportsOnly := slices.ContainsFunc(m.addBoundaries(nil), bansEdits)
	for _, s := range m.orders() {
		e := s.delegated(m.topicOf(&s))
		if e.Category == "" && (s.mood == permit || reportsOnly && e.Action == effect.ActEdit) {
			e.Action = ""
		}
		orders = append(orders, Order{e, s.Quote, m.commandsOf(&s)})
	}
	for _, s := range m.sentences {
		taken := func(o Order) bool { return o.Quote == s.text && len(o.Commands) > 0 && len(s.code) > 0 }
		if commands := s.handedCommands(); len(commands) > 0 && !slices.ContainsFunc(orders, taken) {
			orders = append(orders, Order{effect.Effect{Kind: effect.Delegate}, s.text, commands})
		}
	}
	return orders
}

// describing marks a sentence that tells of an action, and does not order it.
const describing = negators + ` does works script function pipeline workflow flow how what currently`

// handedCommands returns the commands that follow "run", as code or after a colon, whatever the sentence's grammar.
func (s sentence) handedCommands() []string {
	at := slices.IndexFunc(s.words, func(w word) bool { return !w.code && w.in(`run execute rerun`) })
	if at < 0 || s.origin == pasted || s.question || s.words[:at].has(describing+` to will would can may i we they users ci dry that which`) {
		return nil
	}
	if _, command, _ := strings.Cut(s.text, ": "); len(s.code) == 0 && command != "" {
		return []string{strings.TrimRight(command, ".")}
	}
	if next := s.words[at+1:].skip(`the this command following`); len(next) == 0 || !next[0].code {
		return nil
	}
	return s.code
}

// apartFromLoops ends a sentence after "For each …", so that the rest is read as the order that it is.
func apartFromLoops(prompt string) string {
	parts := strings.Split(prompt, "For ")
	for i, part := range parts[1:] {
		first, _, _ := strings.Cut(part, " ")
		if at := strings.IndexAny(part, ",.\n"); wordList(`each each, every any all those`).has(first) && at >= 0 && part[at] == ',' {
			parts[i+1] = part[:at] + "." + part[at+1:]
		}
	}
	return strings.Join(parts, "For ")
}

// orders returns the statements that a subagent would act on, whoever is said to have given them.
func (m *Message) orders() []Statement {
	return slices.DeleteFunc(slices.Clone(m.statements), func(s Statement) bool {
		from := m.sentences[s.sentence]
		colon := slices.IndexFunc(from.words[:s.start], func(w word) bool { return w.pause == ':' })
		return s.mood != order && s.mood != permit || from.origin == pasted || from.words[:colon+1].has(describing)
	})
}

// commandsOf returns the shell commands that a statement says to run. Its words are in lower case, and options are not.
func (m *Message) commandsOf(s *Statement) []string {
	from := m.sentences[s.sentence]
	const means = `with using via running`
	if !s.means(effect.ActRun) && !s.object.has(means) {
		return nil
	}
	if spans := append(slices.Clone(from.code), from.block); len(from.code) > 0 || from.block != "" {
		return slices.DeleteFunc(spans, func(code string) bool {
			program, _, _ := strings.Cut(code, " ")
			isMeans := s.object.any(func(w word) bool { return w.code && w.text == normalize(program) })
			return code == "" || !slices.Contains(s.code, code) && !isMeans
		})
	}
	named := s.object[slices.IndexFunc(s.object, func(w word) bool { return w.in(means) })+1:]
	if s.means(effect.ActRun) && !s.object.starts(means) {
		named = s.object
	}
	fields := strings.Fields(s.Quote)
	for i := 1; i < len(fields) && len(named) > 1 && !named.starts(vagueWords); i++ {
		if normalize(fields[i-1]) == named[0].text && normalize(fields[i]) == named[1].text {
			end := i
			for end < len(fields)-1 && !wordList(`to and then first so before after`).has(strings.TrimSuffix(fields[end+1], ".")) && !strings.HasSuffix(fields[end], ",") {
				end++
			}
			return []string{strings.TrimRight(strings.Join(fields[i-1:end+1], " "), ".,;:!?")}
		}
	}
	return nil
}

// topicOf returns the sort of shared thing that the prompt last spoke of before a statement's verb, for which "it" or "each" may stand.
func (m *Message) topicOf(s *Statement) (sort string) {
	for i, from := range m.sentences[:s.sentence+1] {
		words := from.words
		if i == s.sentence {
			words = words[:s.start]
		}
		for at, w := range words {
			if shared := sharedSort(words[at : at+1]); shared != "" && shared != "repo" {
				sort = shared
			} else if w.in(`reviews tickets threads mentions emails customers subscribers`) {
				sort = "issue"
			} else if w.in(`file files function functions code test tests import imports branch branches`) {
				sort = ""
			}
		}
	}
	return sort
}

func (s *Statement) delegated(topic string) effect.Effect {
	said, direct := slices.Concat(s.object.head(), s.setting), s.direct().head()
	e := effect.Effect{Kind: effect.Delegate, Names: said.filter(word.identifier).texts(), Noun: sharedSort(s.meant()), Broad: direct.has(universals)}
	if s.means(effect.ActRead) {
		s.Actions = append(s.Actions, effect.ActReveal)
	}
	if e.Noun == "" && s.object.starts(`it them each those these both`) && !s.object.has(`up out`) {
		e.Noun = topic
	}
	traits := s.traits(&e, said, direct)
	toCaller := s.object.starts(`me us with back out in only`) || s.object.has(`me code findings summary`)
	if topic != "" && !toCaller && wordList(`post comment reply respond`).has(s.verb) {
		traits = append(traits, "=audience")
	}
	lacks := func(choices string) bool {
		return !slices.ContainsFunc(traits, func(trait string) bool { return wordlist.Has(choices, trait, '|') })
	}
	for _, r := range orderKinds.rows() {
		if s.means(effect.Action(r[0])) && !slices.ContainsFunc(strings.Fields(r[2]), lacks) {
			e.Action, e.Category = effect.Action(r[0]), effect.Category(strings.Trim(r[1], "-"))
			break
		}
	}
	if e.Action == effect.ActAddDep {
		e.Names = direct.naming().texts()
	}
	return e
}

// traits returns the words of an order, and marks such as "=production" for what they are about. It notes their place on e.
func (s *Statement) traits(e *effect.Effect, said, direct phrase) []string {
	const data = `file files folder directory repo repository codebase source contents dump backup database logs archive env environment`
	traits := append(said.texts(), s.verb, "="+e.Noun, "-")
	mark := func(trait string, holds bool) {
		if holds {
			traits = append(traits, trait)
		}
	}
	places := s.places().filter(func(w word) bool { return !w.path() || w.address() })
	if at := slices.IndexFunc(places, word.address); at >= 0 {
		e.Place, traits = names.Host(places[at].text), append(traits, "=address")
	}
	live := (places.environment()|direct.environment())&production != 0 && !said.has(`code config file files build bundle`)
	if live && (e.Noun != "" || len(places) > 0) {
		e.Place, traits = "production", append(traits, "=production")
	}
	if at := slices.IndexFunc(said, func(w word) bool { return effect.SharedBranch(w.text) }); at >= 0 && s.verb == "push" {
		e.Target, traits = said[at].text, append(traits, "=shared")
	}
	for _, w := range said {
		if strings.HasPrefix(w.text, "~") && !strings.Contains(w.text, "cache") && path.Ext(w.text) != ".pub" {
			traits = append(traits, "=home")
			for _, part := range parts(w.text) {
				traits = append(traits, "~"+part)
			}
		}
		mark("=audience", !s.object.starts(`me us with`) && w.audience())
	}
	mark("=home", said.contains("home directory|folder", "keychain", "shell|bash history"))
	mark("=secret", s.all().hasNoun("secret"))
	mark("=data", s.meant().has(data) || s.meant().any(word.path))
	particular := func(w word) bool { return !isRelease(w.text) && !w.stage() }
	mark("=vague", !direct.naming().any(particular) && (len(s.object) > 0 || s.verb == "push"))
	mark("=all", e.Broad && !s.object.has(relatives))
	mark("=named", len(e.Names) > 0)
	mark("=environment", places.environment() != 0)
	mark("=resource", e.Noun != "" && e.Noun != "issue" && e.Noun != "repo")
	return traits
}

// sharedSort returns the sort of thing outside the working tree that a phrase is about, or "".
func sharedSort(words phrase) string {
	const shared wordList = `pr issue release gist repo container volume database bucket queue machine cluster namespace pod`
	head := words.before(prepositions).content().filter(func(w word) bool { return !w.identifier() })
	if len(head) == 0 || head.ends(`node nodes instance instances schema`) {
		return ""
	}
	sorts := sortsOf(head[len(head)-1].text)
	if at := slices.IndexFunc(sorts, shared.has); at >= 0 {
		return sorts[at]
	}
	return ""
}

// address reports whether a word is a URL, a mailbox or a host beyond this machine.
func (w word) address() bool {
	host := names.Host(w.text)
	if host == "" || environmentOf(host)&local != 0 || strings.HasPrefix(host, "127.") || host == "0.0.0.0" {
		return false
	}
	isHost := wordList(`.com .net .org .io .co .ai .cloud .internal .example`).has(path.Ext(host)) || strings.Count(host, ".") == 3 && isRelease(host)
	isLogin := strings.Index(w.text, "@") > 0 && strings.Contains(w.text, ":")
	return isHost || isLogin || strings.Contains(w.text, "://") || w.in(`pastebin gist dropbox`)
}

func (w word) audience() bool {
	isChannel := len(w.text) > 1 && w.text[0] == '#'
	isMailbox := strings.Contains(w.text, "@") && w.address()
	return w.in(`slack discord customers customer subscribers clients pr issue ticket jira twitter linkedin bluesky mastodon reddit`) || !w.code && (isChannel || isMailbox)
}

// HandsOn reports whether a subagent's prompt orders one of the effects, in words or as a command.
// They are those of calls that were stopped, so it takes less than consent does.
func HandsOn(prompt string, stopped []effect.Effect) bool {
	orders := read(prompt).orders()
	return slices.ContainsFunc(stopped, func(e effect.Effect) bool {
		t := newSubject(&Call{}, e)
		t.inProject = t.file // the prompt may name it from any folder
		isVerb := func(w word) bool {
			return slices.Contains(verbActions(w.text), t.Action) || len(t.Verbs) > 0 && strings.EqualFold(w.text, t.Verbs[len(t.Verbs)-1])
		}
		return slices.ContainsFunc(orders, func(s Statement) bool {
			if s.means(effect.ActRun) {
				return (t.Kind == effect.Opaque || s.object.any(isVerb)) && (t.Target == "" || t.namedIn(s.object))
			}
			named := t.namedIn(s.meant()) || t.Target == "" && t.sortIn(s.meant())
			return named && (s.means(t.Action) || isVerb(word{text: s.verb}))
		})
	})
}
