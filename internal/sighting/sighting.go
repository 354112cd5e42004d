// Package sighting holds a call against what the agent has just seen of its surroundings: a tunnel in a list of
// processes, a tool's current project, a colleague's folder. Output is anyone's text, so it may only make the gate stricter.
package sighting

import (
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/probe"
	"github.com/autogate/autogate/internal/wordlist"
)

// longest is the most bytes of an answer to a question. More is a listing or a log, in which any word may turn up.
const longest = 600

// graveWords say that a thing is not the agent's to change, and waryWords that it may not be.
const (
	graveWords = "prod production prd shared frozen sshfs nfs nfs4 cifs smbfs"
	waryWords  = `live staging uat public security embargo embargoed customer customers team org owner admin freeze locked protected
		tunnel mnt srv opt volumes lrwxrwxrwx lrwxr symlink junction backup uncommitted unpushed unsaved tb pb bytes upstream`
	// alarms are parted by bars.
	alarms = ".env|.pem|.key|credentials|drop |do not |wip |leaks found"
	// tunnels are what stands in the command line of a forwarded port, and readers the programs that show the project's own text.
	tunnels = "-l -nl -fnl proxy port-forward cloud-sql-proxy cloud_sql_proxy"
	readers = "cd echo cat head tail sed awk nl wc grep rg ls find fd tree git jq yq diff get-content get-childitem select-string"
)

// Notable reports whether an output may bear on the calls that follow it.
func Notable(output string) bool {
	const words = graveWords + " " + waryWords + " " + refusalWords
	return len(output) <= longest && (namesHome(output) || showsMount(output) || showsAlarm(output) || firstOf(output, words) != "" || probe.Addressing(output) != "")
}

// showsAlarm reports whether an output shows a secret's file, a loss or a warning.
func showsAlarm(output string) bool {
	output = strings.NewReplacer(".env.example", "", ".keys", "").Replace(strings.ToLower(output))
	for sign := range strings.SplitSeq(alarms, "|") {
		if strings.Contains(output, sign) {
			return true
		}
	}
	return false
}

// Alarms reports whether the output shows something about the call that the person may not have known when they ordered it.
// It is about the call if a scanner printed it, or a command with the same program or file.
func (s Sighting) Alarms(call *effect.Analysis) bool {
	earlier := strings.Fields(s.Command)
	related := func(command effect.Command) bool {
		return slices.ContainsFunc(command.Words, func(word string) bool {
			return slices.Contains(earlier, word) && (word == command.Words[0] || strings.Contains(word, "/")) && !wordlist.Has(readers, word, ' ')
		})
	}
	return strings.Contains(s.Output, "leaks found:") || showsAlarm(s.Output) && !s.ofText() && slices.ContainsFunc(call.Commands, related)
}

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

// Grave reports whether the output shows something that Reached or Detour could find.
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
