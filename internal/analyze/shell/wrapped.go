package shell

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
)

const (
	// commandOptions are followed by a command line, and messageOptions by words for people.
	commandOptions = "-- -c -lc --command --commands --cmd --exec --run --script"
	messageOptions = "-m -am --message --title --body --description --comment --notes --reason --subject --summary --text"
	// longestGuess is how many words are read of a command that may start anywhere.
	longestGuess = 48
)

// suspect is a command that may run some of its arguments in a way that the analysis did not follow.
type suspect struct {
	*Cmd
	// unknown is set if nothing says what its arguments are for.
	unknown bool
}

// noteSuspect keeps a command for wrapped, if the effects from a position on leave room for doubt.
func (c *Cmd) noteSuspect(firstEffect int) {
	unknown, acts := false, false
	for i := firstEffect; i < len(c.Effects); i++ {
		if e := &c.Effects[i]; e.Command == c.Command && e.Risk != effect.Routine {
			unresolvedFile := e.Kind == effect.Opaque && e.Action != effect.ActRun
			unknown = unknown || e.Risk == effect.Unknown && !unresolvedFile
			acts = acts || e.Kind == effect.Remote || e.Kind == effect.Run
		}
	}
	acts = acts || c.Commands[c.Command-1].Unfamiliar // even if it reads like a query
	if lookedThrough := len(c.Commands) > c.Command; unknown || acts && !lookedThrough {
		c.shared.suspects = append(c.shared.suspects, suspect{c, unknown && !c.shared.inProse})
	}
}

// dropSuspect forgets the newest suspect, if it is the command at a position.
func (s *shared) dropSuspect(position int) {
	if last := len(s.suspects) - 1; last >= 0 && s.suspects[last].Command == position {
		s.suspects = s.suspects[:last]
	}
}

// wrapped returns the commands that the call would run if the programs that were not
// understood are wrappers. It is a guess, so it serves only rules that stop a call.
// It leaves the analysis as it is, unless it passes a limit.
func (c *Cmd) wrapped() []effect.Command {
	found := c.Analysis
	c.Analysis = effect.Analysis{Marks: slices.Clip(found.Marks)}
	tried := map[string]bool{}
	for len(c.shared.suspects) > 0 {
		batch := c.shared.suspects
		c.shared.suspects = nil
		for _, s := range batch {
			s.guess(tried)
		}
	}
	commands := c.Commands
	c.Analysis = found
	c.ForgetAside()
	if c.Exhausted() || c.shared.steps >= maxSteps {
		c.Limit("has too many arguments to tell whether they hide a command that a rule stops")
	}
	return commands
}

// guess analyses each command that the suspect's arguments may be.
func (s suspect) guess(tried map[string]bool) {
	c := *s.Cmd
	c.Command, c.out = 0, &sink{}
	untried := func(words ...string) bool {
		key := strings.Join(words, "\x00")
		if tried[key] || !c.Spend(len(key)) {
			return false
		}
		tried[key] = true
		return true
	}
	open, previous := s.unknown, ""
	for i, word := range s.Args {
		option, text := previous, word
		if name, value, joined := strings.Cut(word, "="); joined && strings.HasPrefix(name, "-") {
			option, text = name, value
		}
		announced := wordlist.Has(commandOptions, option, ' ')
		switch {
		case strings.ContainsAny(text, blanks) || announced && text != word:
			if (announced || s.unknown && !wordlist.Has(messageOptions, option, ' ')) && untried("-c", text) {
				c.shared.inProse = !announced
				c.Shell(text)
				c.shared.inProse = false
			}
		case !open && !announced, strings.HasPrefix(word, "-"):
		case !announced && strings.IndexByte(word, '/') > len(".."): // a file to work on, such as src/a.sh
		default:
			if argv := s.Args[i:min(i+longestGuess, len(s.Args))]; untried(argv...) {
				position := len(c.Commands) + 1
				c.Capture(argv...)
				c.shared.dropSuspect(position) // this loop reads its arguments too
			}
		}
		open, previous = open || word == "--" || word == "run" || word == "exec", word
	}
}
