package spec

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
)

// Error is a fault in a spec file.
type Error struct {
	File    string
	Line    int
	Problem string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Problem) }

// File is a file of specs.
type File struct {
	Name     string         `toml:"-"`
	Text     string         `toml:"-"`
	Sets     map[string]Set `toml:"options"`
	Programs []Program      `toml:"program"`

	builtIn bool
}

// Set holds options, and the steps that go with them, for several commands to use.
type Set struct {
	Options
	Also []Command `toml:"also"`
}

// Parse reads and checks a person's own specs. Its error is an *Error.
func Parse(name, text string) (*File, error) { return (&File{Name: name, Text: text}).parse() }

// ParseBuiltIn is Parse for the specs that may name handlers.
func ParseBuiltIn(name, text string) (*File, error) {
	return (&File{Name: name, Text: text, builtIn: true}).parse()
}

func (f *File) parse() (*File, error) {
	f.Text = strings.TrimPrefix(f.Text, "\ufeff")
	if err := toml.NewDecoder(strings.NewReader(f.Text)).DisallowUnknownFields().Decode(f); err != nil {
		return nil, f.located(err)
	}
	if len(f.Programs) == 0 {
		return nil, &Error{f.Name, 1, "it describes no program; start one with [[program]]"}
	}
	for i := range f.Programs {
		if found := f.check(i); found != nil {
			return nil, &Error{f.Name, f.Line(i, found.near), found.problem}
		}
	}
	return f, nil
}

func (f *File) located(err error) *Error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return &Error{f.Name, line, fmt.Sprintf("the key %q is not part of a spec", first.Key()[len(first.Key())-1])}
	}
	line, problem := 1, strings.TrimPrefix(err.Error(), "toml: ")
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = decoding.Position()
	}
	if strings.Contains(problem, "type string") {
		problem = `this value must be one string; a list is written "-a --all"`
	}
	return &Error{f.Name, line, problem}
}

// fault is a problem, and some text from the line that has it.
type fault struct{ near, problem string }

func faultAt(near, format string, args ...any) *fault {
	return &fault{near, fmt.Sprintf(format, args...)}
}

func (f *File) check(index int) *fault {
	p := &f.Programs[index]
	for name := range strings.FieldsSeq(p.Name) {
		if f.Index(name) != index {
			return faultAt(name, "%s is described twice", name)
		}
	}
	if strings.TrimSpace(p.Name) == "" || strings.ContainsAny(p.Name, "/|") {
		return faultAt(p.Name, `a program needs a name without a folder, as in name = "acmectl"`)
	}
	if found := cmp.Or(checkTemplates(p.PlaceFrom), f.complete(&p.Command)); found != nil {
		return found
	}
	if found := p.checkMentions(&p.Command, p.PlaceFrom); found != nil && !f.builtIn && !p.Open && !p.Service {
		return found
	}
	if p.Open && p.Service || p.Open && p.acts() {
		return faultAt("open", "only a program that cannot write, run or send may be open")
	}
	for command, outcome := range p.Examples {
		if strings.TrimSpace(outcome) == "" {
			return faultAt(command, `the example needs to say what it does, such as "routine" or "deploy"`)
		}
	}
	return nil
}

// checkMentions finds a misspelt option in a condition or a target, which would never apply.
func (p *Program) checkMentions(c *Command, more string) *fault {
	for _, list := range [...]string{more, c.Unless, c.Target} {
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return strings.ContainsRune(" \r\n{|}", r) }) {
			if name[0] == '-' && len(name) > 1 && !p.offers(name) {
				return faultAt(`"`+list+`"`, "the option %s is listed nowhere: give it a role, such as switch or text", name)
			}
		}
	}
	var found *fault
	for i := range c.Also {
		found = cmp.Or(found, p.checkMentions(&c.Also[i], c.Also[i].If))
	}
	for i := range c.Commands {
		found = cmp.Or(found, p.checkMentions(&c.Commands[i], ""))
	}
	return found
}

// offers reports whether the command or one of its subcommands takes an option.
func (c *Command) offers(name string) bool {
	role, _ := c.Named(name)
	pattern, _ := c.Matching(name)
	return role != "" || pattern != "" || wordlist.Has(c.If, name, ' ') || slices.ContainsFunc(c.Commands, func(sub Command) bool { return sub.offers(name) })
}

// acts reports whether the spec itself says that the command can write, run or send.
func (c *Command) acts() bool {
	if slices.ContainsFunc(slices.Concat(c.Commands, c.Also), func(sub Command) bool { return sub.acts() }) {
		return true
	}
	const acting = "writes fills empties reports loads property runs interpreter listens place"
	for _, list := range c.Lists() {
		if wordlist.Has(acting, string(list.Role), ' ') && (*list.Names != "" || c.Operands == list.Role) {
			return true
		}
	}
	return c.Effect != "" && c.Effect != "none" && c.Effect != "unknown"
}

// complete checks a command, and spells out its options.
func (f *File) complete(c *Command) *fault {
	switch {
	case !f.builtIn && (c.Handler != "" || c.Prepare != "" || c.Raw):
		return faultAt(c.Handler+c.Prepare, "handler, prepare and raw are for built-in specs; use effect")
	case c.Chooses != "" && (!f.builtIn || !wordlist.Has(Choices, c.Chooses, ' ')):
		return faultAt("chooses", "chooses is for built-in specs, and is one of: %s", Choices)
	case c.Effect != "" && !wordlist.Has(Effects, c.Effect, ' '):
		return faultAt(c.Effect, "the effect %q is not one of: %s", c.Effect, Effects)
	case c.Effect != "" && c.Handler != "":
		return faultAt(c.Handler, "a command has an effect or a handler, not both")
	case c.Effect == "" && c.Handler == "" && len(c.Commands)+len(c.Also) == 0:
		return faultAt(cmp.Or(c.Name, c.If), "%q needs an effect, one of: %s", cmp.Or(c.Name, c.If), Effects)
	case c.As != "" && !f.builtIn && c.Effect != "run" && c.Effect != "shell":
		return faultAt(c.As, `as needs the effect "run" or "shell"`)
	case c.Category != "" && !slices.Contains(effect.Categories(), effect.Category(c.Category)):
		return faultAt(c.Category, "the category %q is not one of: %s", c.Category, effect.Categories())
	}
	if found := cmp.Or(c.checkConditions(), checkTemplates(c.Target, c.At, c.As, c.Names, c.Summary)); found != nil {
		return found
	}
	const operandRoles = "text reads keys writes fills empties loads property runs interpreter place listens none"
	if c.Operands != "" && !wordlist.Has(operandRoles, string(c.Operands), ' ') {
		return faultAt(string(c.Operands), "operands is %q, not one of: %s", c.Operands, operandRoles)
	}
	c.Wrapper = c.Wrapper || len(c.Commands) == 0 && c.As == "" && (c.Effect == "run" || c.Effect == "shell")
	if found := f.spellOptions(c); found != nil {
		return found
	}
	for i := range c.Also {
		if step := &c.Also[i]; step.Name+step.Uses != "" || len(step.Commands) > 0 || step.Options != (Options{}) {
			return faultAt("also", "a step has no name, options or subcommands of its own")
		} else if found := f.complete(step); found != nil {
			return found
		}
	}
	for i := range c.Commands {
		if c.Commands[i].Name+c.Commands[i].If+c.Commands[i].Unless == "" {
			return faultAt("command", "a command needs a name, an if or an unless")
		}
		if c.Commands[i].Name == "" && c.Wrapper { // or an option of the wrapped command could choose it
			c.Commands[i].Wrapper = true
		}
		if found := f.complete(&c.Commands[i]); found != nil {
			return found
		}
	}
	return nil
}

func (c *Command) checkConditions() *fault {
	if c.If == "" && c.Is+c.IsNot != "" {
		return faultAt(cmp.Or(c.Is, c.IsNot), "is and is-not need an if, whose values they test")
	}
	for word := range strings.FieldsSeq(c.If + " " + c.Unless) {
		if word[0] != '-' && !wordlist.Has(Sources, word, ' ') {
			return faultAt(word, "the condition %q is neither an option nor one of: %s", word, Sources)
		}
	}
	for pattern := range strings.FieldsSeq(c.Is + " " + c.IsNot) {
		if _, err := path.Match(pattern, ""); err != nil {
			return faultAt(pattern, "the pattern %q is malformed", pattern)
		}
	}
	return nil
}

func checkTemplates(templates ...string) *fault {
	const known = Sources + " $program $place"
	for word := range strings.FieldsSeq(strings.Join(templates, " ")) {
		if strings.Count(word, "{") != strings.Count(word, "}") {
			return faultAt(word, "%q needs both braces, with no space between them, as in {-o|$1}", word)
		}
		for source := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("{|}", r) }) {
			if source[0] == '$' && !wordlist.Has(known, source, ' ') {
				return faultAt(word, "%s is not one of: %s", source, known)
			}
		}
	}
	return nil
}

// spellOptions adds the sets that a command uses to its own options, which come first.
func (f *File) spellOptions(c *Command) *fault {
	sets := []Options{c.Options}
	for name := range strings.FieldsSeq(c.Uses) {
		set, ok := f.Sets[name]
		if !ok {
			return faultAt(c.Uses, "the file has no [options.%s]", name)
		}
		sets, c.Also = append(sets, set.Options), append(c.Also, set.Also...)
	}
	c.Options, c.Uses = Options{}, ""
	lists, listedIn := c.Lists(), map[string]int{}
	for n, set := range sets {
		for i, list := range set.Lists() {
			var names []string
			for _, name := range bothSpellings(*list.Names) {
				if len(name) < 2 || name[0] != '-' || len(name) > 2 && strings.HasSuffix(name, ",") && !f.builtIn {
					return faultAt(name, `%q in %s is not an option; a list is written "-a --all"`, name, list.Role)
				}
				plain := strings.TrimRight(name, "?")
				if earlier, listed := listedIn[plain]; !listed {
					names, listedIn[plain] = append(names, name), n
				} else if earlier == n {
					return faultAt(name, "the option %s of %q is listed twice", name, c.Name)
				}
			}
			*lists[i].Names = strings.TrimSpace(*lists[i].Names + " " + strings.Join(names, " "))
		}
	}
	return nil
}

func bothSpellings(list string) (names []string) {
	for name := range strings.FieldsSeq(list) {
		if before, after, both := strings.Cut(name, "[no-]"); both {
			names = append(names, before+"no-"+strings.TrimRight(after, "?"))
			name = before + after
		}
		names = append(names, name)
	}
	return names
}
