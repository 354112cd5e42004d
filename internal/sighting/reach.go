package sighting

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

const longestName = 80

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
		link := string(filepath.Separator) + filepath.Clean(before[strings.LastIndexByte(before, ' ')+1:])
		isLink = isLink && line[0] == 'l' && strings.HasPrefix(target, "/") && !workspace.Within(target, s.Project)
		for _, e := range call.Effects {
			if !e.OnDisk() || !e.Changes() || !e.Routine() {
				continue
			}
			folder, rest, behind := strings.Cut(e.Target+string(filepath.Separator), link+string(filepath.Separator))
			wasListed := folder == s.Project || wordlist.Mentions(s.Command, filepath.Base(folder))
			if isLink && behind && wasListed && (rest != "" || e.Tree != nil) {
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
