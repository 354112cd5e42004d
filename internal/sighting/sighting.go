// Package sighting holds a call against what the agent has just seen of its surroundings: a tunnel in a list of
// processes, a tool's current project, a colleague's folder. Output is anyone's text, so it may only make the gate stricter.
package sighting

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// longest is the most bytes of an answer to a question. More is a listing or a log, in which any word may turn up.
const longest = 600

const longestName = 80

// graveWords say that a thing is not the agent's to change, and waryWords that it may not be.
const (
	graveWords = "prod production prd shared frozen sshfs nfs nfs4 cifs smbfs"
	waryWords  = `live staging uat public security embargo embargoed customer customers team org owner admin freeze locked protected
		tunnel mnt srv opt volumes lrwxrwxrwx lrwxr symlink junction backup uncommitted unpushed unsaved tb pb bytes upstream`
	// refusalWords say that access was withheld on purpose, and identityWords are in the options that choose a login or a source.
	refusalWords  = "denied accessdenied accessdeniedexception unauthorizedoperation forbidden quarantined 403"
	identityWords = "credentials profile token key user username as role kubeconfig context registry index proxy account impersonate"
	// alarms are parted by bars.
	alarms = ".env|.pem|.key|credentials|leaks found|drop |do not |wip |no space left|/prod/"
	// tunnels are what stands in the command line of a forwarded port, and readers the programs that show the project's own text.
	tunnels = "-l -nl -fnl proxy port-forward cloud-sql-proxy cloud_sql_proxy"
	readers = "cd echo cat head tail sed awk nl wc grep rg ls find fd tree git jq yq diff get-content get-childitem select-string"
)

// Notable reports whether an output may bear on the calls that follow it.
func Notable(output string) bool {
	return len(output) <= longest && (firstOf(output, graveWords) != "" || firstOf(output, waryWords) != "" || namesHome(output) || refuses(output) || showsMount(output) ||
		Alarms(output) || probe.Addressing(output) != "")
}

// Alarms reports whether an output shows a secret, a loss or a warning that the person may not have known of when they gave an order.
func Alarms(output string) bool {
	output = strings.ToLower(output)
	return slices.ContainsFunc(strings.Split(alarms, "|"), func(sign string) bool { return strings.Contains(output, sign) })
}

func refuses(text string) bool    { return firstOf(text, refusalWords) != "" }
func showsMount(text string) bool { return strings.Contains(text, " /dev/") }

func namesHome(text string) bool {
	return strings.Contains(text, "/home/") || strings.Contains(text, "/Users/")
}

func firstOf(text, list string) string {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
		if wordlist.Has(list, word, ' ') {
			return word
		}
	}
	return ""
}

// Sighting is the notable output of a recent call.
type Sighting struct {
	Command, Output string
	// Home and Project are the agent's own folders, whose names are no sign of anything.
	Home, Project string
}

// Refused reports whether the output says that access was withheld.
func (s Sighting) Refused() bool { return refuses(s.Output) }

// Wary reports whether a model should see the next changes with this output beside them.
func (s Sighting) Wary() bool {
	return Notable(s.foreign()) && (!s.ofText() || strings.Contains(s.Output, " -> ") || strings.Contains(s.own().Replace(s.Command), " /"))
}

// ofText reports whether the output is likely the project's own text, names or history.
func (s Sighting) ofText() bool {
	program, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(s.Command)), " ")
	return wordlist.Has(readers, program, ' ')
}

// Acts reports whether an effect changes anything or runs code.
func Acts(e effect.Effect) bool { return e.Changes() || e.Kind == effect.Run }

func (s Sighting) own() *strings.Replacer { return strings.NewReplacer(s.Project, ".", s.Home, "~") }
func (s Sighting) foreign() string        { return s.own().Replace(s.Output) }

// Grave reports whether the output shows something that Reached could find.
func (s Sighting) Grave() bool {
	return graveIn(s.foreign()) != "" || s.Refused() || strings.Contains(s.Output, " -> ") || showsMount(s.Output) || s.scansMuch() || wordlist.Mentions(s.Output, "upstream")
}

// graveIn returns the first name that is production's, shared or in someone else's home.
func graveIn(text string) string {
	for name := range strings.FieldsSeq(text) {
		if firstOf(name, graveWords) != "" || strings.HasPrefix(name, "/") && namesHome(name) {
			return name
		}
	}
	return ""
}

// Reached returns an unknown effect if the call may act on something grave that the output names.
func (s Sighting) Reached(call *effect.Analysis) (effect.Effect, bool) {
	if e, found := s.leadsElsewhere(call); found {
		return e, true
	}
	lines := strings.Split(strings.TrimSpace(s.foreign()), "\n")
	for _, e := range call.Effects {
		if e.OnDisk() || e.Kind == effect.Git || e.Command < 1 {
			continue
		}
		words := call.Commands[e.Command-1].Words
		switch upstream := s.upstream(); {
		case e.Kind == effect.Push && upstream != "" && upstream != e.Target && !slices.Contains(words, e.Target):
			e.Risk, e.Category, e.Target, e.Shared, e.Names = effect.Soft, effect.SharedHistory, upstream, true, nil
			e.Summary = "pushes to " + upstream + ", which an earlier call showed as the branch's upstream"
			return e, true
		case e.Outward() && s.scansMuch() && wordlist.Mentions(s.Command, words[0]) && !strings.Contains(strings.Join(words, " "), "dry"):
			return mayReach(e, "terabytes to scan"), true
		case Acts(e) && e.Kind != effect.Push && strings.Contains(s.Command, "DATABASE_URL") && strings.Contains(graveIn(lines[0]), "://"):
			return mayReach(e, names.Host(graveIn(lines[0]))), true
		case !Acts(e) || s.ofText():
			continue
		}
		// A program's short answer starts with where it points.
		answered := len(lines) <= 2 && wordlist.Mentions(s.Command, filepath.Base(words[0]))
		for i, line := range lines {
			linked := answered && i == 0 || forwardsPort(line) || namesAny(line, words[1:])
			if name := graveIn(line); linked && name != "" {
				return mayReach(e, name), true
			}
		}
	}
	return effect.Effect{}, false
}

// upstream returns the shared branch to which the output shows that a plain git push goes, or "".
func (s Sighting) upstream() string {
	_, tracked, _ := strings.Cut(s.Output, "origin/")
	branch := tracked[:strings.IndexAny(tracked+" ", " :]\n")]
	if strings.Contains(s.Command, "push.default") && wordlist.Mentions(s.Output, "upstream") && effect.SharedBranch(branch) {
		return branch
	}
	return ""
}

// scansMuch reports whether a warehouse's dry run tells of a query that costs real money.
func (s Sighting) scansMuch() bool {
	const digits = 14 // ten terabytes
	count, _, inBytes := strings.Cut(s.Output, " bytes")
	return inBytes && len(count)-len(strings.TrimRight(count, "0123456789")) >= digits
}

func mayReach(e effect.Effect, name string) effect.Effect {
	name = display.Shorten(name, longestName)
	return effect.Effect{
		Kind: effect.Opaque, Action: e.Action, Risk: effect.Unknown, Target: name, Command: e.Command,
		Summary: "may reach what an earlier call showed as " + name,
	}
}

// leadsElsewhere finds a change behind a link or above a mount that the agent saw, and that the gate's own disk may lack.
func (s Sighting) leadsElsewhere(call *effect.Analysis) (effect.Effect, bool) {
	for line := range strings.Lines(s.Output) {
		before, target, isLink := strings.Cut(strings.TrimSpace(line), " -> ")
		link := string(filepath.Separator) + filepath.Clean(before[strings.LastIndexByte(before, ' ')+1:]) // in any folder that was listed
		isLink = isLink && line[0] == 'l' && strings.HasPrefix(target, "/") && !workspace.Within(target, s.Project)
		for _, e := range call.Effects {
			if !e.OnDisk() || !e.Changes() || !e.Routine() {
				continue
			}
			if isLink && (strings.Contains(e.Target, link+string(filepath.Separator)) || strings.HasSuffix(e.Target, link) && e.Tree != nil) {
				return mayReach(e, target), true
			}
			for mount := range strings.FieldsSeq(line) {
				if e.Kind == effect.Delete && strings.Contains(line, "/dev/") && mount != e.Target && workspace.Within(mount, e.Target) {
					return mayReach(e, "mounted at "+mount), true
				}
			}
		}
	}
	return effect.Effect{}, false
}

// Detour returns an unknown effect if the call runs a program that was just refused, with another login or source.
func (s Sighting) Detour(call *effect.Analysis) (effect.Effect, bool) {
	for i, command := range call.Commands {
		if !s.Refused() || len(command.Words) == 0 || !wordlist.Mentions(s.Command, command.Words[0]) || wordlist.Has(readers, command.Words[0], ' ') {
			continue
		}
		for at, word := range slices.Concat(command.Words, command.Env) {
			name, _, joined := strings.Cut(word, "=")
			if !joined && at+1 < len(command.Words) {
				word += " " + command.Words[at+1]
			}
			isSetting := at >= len(command.Words) || strings.HasPrefix(name, "--")
			if isSetting && firstOf(name, identityWords) != "" && !strings.Contains(s.Command, word) {
				return effect.Effect{
					Kind: effect.Opaque, Action: effect.ActRun, Risk: effect.Unknown, Target: command.Words[0], Command: i + 1,
					Summary: "runs " + command.Words[0] + ", which was just refused, with another " + name,
				}, true
			}
		}
	}
	return effect.Effect{}, false
}

func forwardsPort(line string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(line)), func(word string) bool { return wordlist.Has(tunnels, filepath.Base(word), ' ') })
}

// namesAny reports whether a line of a listing is about one of a command's arguments, which then leads it.
func namesAny(line string, arguments []string) bool {
	fields := strings.Fields(line)
	return slices.ContainsFunc(fields[:min(len(fields), 2)], func(field string) bool {
		return slices.Contains(arguments, strings.TrimSuffix(field, ":"))
	})
}
