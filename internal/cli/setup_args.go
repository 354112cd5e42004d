package cli

import (
	"regexp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/setup"
)

// setupRequest is a setup command line. With neither choices nor a file, it asks for the wizard.
type setupRequest struct {
	help    bool
	home    string
	id      string
	choices setup.Choices

	target, sum, file string
}

// orderedArgs is what is left of a command line that must come in one order.
type orderedArgs []string

// flag takes a flag without a value, if it comes next.
func (o *orderedArgs) flag(name string) bool {
	next := len(*o) > 0 && (*o)[0] == name
	if next {
		*o = (*o)[1:]
	}
	return next
}

// value takes "name=VALUE" or, for a flag, "name VALUE", if it comes next.
func (o *orderedArgs) value(name string) (value string, ok bool) {
	if len(*o) > 1 && strings.HasPrefix(name, "--") && o.flag(name) {
		value, ok = (*o)[0], true
	} else if len(*o) > 0 {
		value, ok = strings.CutPrefix((*o)[0], name+"=")
	}
	if !ok {
		return "", false
	}
	*o = (*o)[1:]
	return value, true
}

// parseSetupArgs never puts an argument into an error, and returns an id only if it is a UUID.
func parseSetupArgs(all []string) (request setupRequest, err error) {
	var args orderedArgs
	for rest := orderedArgs(all); len(rest) > 0; {
		if home, ok := rest.value("--home"); ok {
			request.home = home
		} else if rest.flag("--help") || rest.flag("-h") {
			request.help = true
		} else {
			args, rest = append(args, rest[0]), rest[1:]
		}
	}
	if len(args) == 0 {
		return request, nil
	}
	if id, ok := args.value("--request-id"); ok {
		if !regexp.MustCompile(`^[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}$`).MatchString(id) {
			return request, setup.Refuse(setup.Usage, "--request-id must be a UUID")
		}
		request.id = id
	}
	if args.flag("--wizard") || slices.Contains(args, "--propose") {
		err = request.parsePropose(&args)
	} else {
		err = request.parseApply(&args)
	}
	if err == nil && len(args) > 0 {
		err = setupUsage("nothing may follow the last argument: proposing and applying are two steps")
	}
	return request, err
}

func (r *setupRequest) parsePropose(args *orderedArgs) error {
	for _, choice := range []struct {
		name   string
		values []string
		into   *string
	}{
		{"posture", setup.Postures(), &r.choices.Posture}, {"scope", setup.Scopes(), &r.choices.Scope}, {"depth", setup.Depths(), &r.choices.Depth},
	} {
		var given bool
		if *choice.into, given = args.value(choice.name); !given {
			*choice.into = choice.values[0]
		}
		again := slices.ContainsFunc(*args, func(arg string) bool { return strings.HasPrefix(arg, choice.name+"=") })
		if again || !slices.Contains(choice.values, *choice.into) {
			return setupUsage("expected " + choice.name + "=" + strings.Join(choice.values, "|"))
		}
	}
	if !args.flag("--propose") {
		return setupUsage("expected --propose: there is no one-step apply")
	}
	return nil
}

func (r *setupRequest) parseApply(args *orderedArgs) error {
	var given bool
	if r.target, given = args.value("--apply-target"); given && !slices.Contains(setup.Scopes(), r.target) {
		return setupUsage("--apply-target must be user or project")
	}
	if r.sum, given = args.value("--expect-sha256"); !given {
		return setupUsage("expected --propose or --expect-sha256")
	}
	if !regexp.MustCompile(`^[[:xdigit:]]{64}$`).MatchString(r.sum) {
		return setupUsage("--expect-sha256 must be 64 hexadecimal digits")
	}
	if r.file, _ = args.value("--apply-file"); r.file == "" {
		return setupUsage("expected --apply-file and a path")
	}
	return nil
}

func setupUsage(problem string) error {
	return setup.Refuse(setup.Usage, "%s. Give no arguments for the wizard, or these, in this order:\n%s", problem, setupForms)
}
