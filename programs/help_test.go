package programs

import (
	"context"
	"flag"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/autogate/autogate/internal/analyze/spec"
)

var againstHelp = flag.Bool("against-help", false, "compare the specs with the --help of the programs that are installed")

// helpOption matches a long option at the start of a line of help, and what shows that it needs a value.
var helpOption = regexp.MustCompile(`(?m)^[ \t]+(?:-\w(?:[ =]\S+)?,? +)?(--[a-z][\w-]+)(=[^\s\[]+| <[^>]+>| [A-Z][A-Z_]+| (?:string|strings|int|duration|stringArray))?( {2,}|\t|$)`)

// TestSpecsAgreeWithHelp fails on a switch that really needs a value, since that shifts the operands. With -v it lists
// the options that a spec leaves out, and the valued ones whose help shows no value.
func TestSpecsAgreeWithHelp(t *testing.T) {
	if !*againstHelp {
		t.Skip("needs -against-help")
	}
	if _, err := exec.LookPath("bwrap"); err != nil {
		t.Fatal("programs are only started under bubblewrap: ", err)
	}
	files, err := Files()
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		for _, program := range file.Programs {
			for name := range strings.FieldsSeq(program.Name) {
				if _, err := exec.LookPath(name); err == nil {
					t.Run(name, func(t *testing.T) { compare(t, []string{name}, []*spec.Command{&program.Command}) })
				}
			}
		}
	}
}

func compare(t *testing.T, words []string, chain []*spec.Command) {
	text, title := help(t.Context(), words), strings.Join(words, " ")
	var unlisted, bare []string
	for _, match := range helpOption.FindAllStringSubmatch(text, -1) {
		name, needsValue := match[1], !slices.Contains([]string{"", "=false", "=true"}, strings.TrimSuffix(match[2], ":"))
		switch role, optional := roleOf(chain, name); {
		case role == "":
			unlisted = append(unlisted, name)
		case optional || role == spec.Unknown:
		case needsValue && !role.TakesValue():
			t.Errorf("%s: %s is listed as a switch, but its help says %s%s", title, name, name, match[2])
		case !needsValue && role.TakesValue():
			bare = append(bare, name)
		}
	}
	if len(unlisted)+len(bare) > 0 {
		t.Logf("%s: not listed: %v; shown without a value: %v", title, unlisted, bare)
	}
	parent := chain[len(chain)-1]
	if parent.Separate {
		chain = nil
	}
	for i := range parent.Commands {
		sub := &parent.Commands[i]
		var path []string
		for alternatives := range strings.FieldsSeq(sub.Name) {
			first, _, _ := strings.Cut(alternatives, "|")
			path = append(path, first)
		}
		if len(path) > 0 && sub.If == "" && !sub.Raw && !strings.Contains(sub.Name, "*") && strings.Contains(text, " "+path[0]) {
			compare(t, slices.Concat(words, path), append(slices.Clip(chain), sub))
		}
	}
}

func roleOf(chain []*spec.Command, name string) (role spec.Role, optional bool) {
	for _, c := range slices.Backward(chain) {
		if role, arity := c.Named(name); role != "" {
			return role, arity != spec.Required
		}
	}
	for _, c := range slices.Backward(chain) {
		if _, role = c.Matching(name); role != "" {
			break
		}
	}
	return role, false
}

// help runs a program with no network, no other process, no socket and nothing to write to but an empty folder.
func help(ctx context.Context, words []string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	const sandbox = "--unshare-all --die-with-parent --new-session --cap-drop ALL --ro-bind / / --dev /dev --proc /proc --tmpfs /run --tmpfs /tmp " +
		"--chdir /tmp --setenv HOME /tmp --setenv COLUMNS 200 --"
	option := "--help"
	if words[0] == "git" && len(words) > 1 { // its --help opens the manual
		option = "-h"
	}
	text, _ := exec.CommandContext(ctx, "bwrap", slices.Concat(strings.Fields(sandbox), words, []string{option})...).CombinedOutput() // help often exits with an error
	return string(text)
}
