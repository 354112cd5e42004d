package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const (
	// plainReads are verbs wherever they stand. The other reading verbs also name groups of subcommands, as "logs" does.
	plainReads   = "get list ls describe show view read tail inspect retrieve whoami"
	serviceReads = "wait watch events usage cat head stat du exists ps"
	// serviceChanges are verbs, so that a name after one of them is not taken for the verb.
	serviceChanges = "unset rb call clone snapshot failover deallocate undelete abandon recreate ack pull seal unseal"
	accessNouns    = "iam policy policies role roles permission permissions acl binding member members collaborator access rbac"
	// exposingNouns name the rules that let traffic in.
	exposingNouns = "firewall firewalls ingress nsg"
	guardNouns    = "trail logging detector protection recorder sinks versioning encryption lock mfa"
)

// readByVerb reads a subcommand that is some nouns and then a verb: "apps destroy", "env:set", "db create-backup".
func readByVerb(in *Invocation) {
	looks := -1
	for i := 0; i < len(in.Operands) && allPlainWords(in.Operands[i:i+1]); i++ {
		if listed("ssh shell console", in.Operands[i]) && looks < 0 { // what follows is another machine's command
			break
		}
		last := in.Operands[i][strings.LastIndexByte(in.Operands[i], ':')+1:]
		verb, _, _ := strings.Cut(strings.ReplaceAll(last, "_", "-"), "-")
		if _, _, changing := changeIn([]string{verb}); changing || listed(plainReads, verb) || listed(serviceChanges, verb) {
			in.actsBy(i+1, verb)
			return
		}
		if looks < 0 && (listed(readingVerbs, last) || listed(serviceReads, last)) {
			looks = i
		}
	}
	if looks < 0 || in.mayLeadFurther(in.Operands[looks], in.Operands[looks+1:]) {
		unknown(in)
		return
	}
	in.actsBy(looks+1, "get")
}

// mayLeadFurther reports whether a word such as "logs" may be a group, whose verb is among the rest.
func (in *Invocation) mayLeadFurther(word string, rest []string) bool {
	if len(rest) > 0 && in.described.HasGroup(word) && allPlainWords(rest[:1]) {
		return true
	}
	return !trace.Known(strings.Join(rest, "")) && !listed("logs wait", word)
}

// actsBy records what a subcommand of n operands does, given its verb. Only the program's groups may lead to a routine one.
func (in *Invocation) actsBy(n int, verb string) {
	words := strings.Split(strings.Join(in.Operands[:n], ":"), ":")
	in.Path, in.Operands = append(in.Path, in.Operands[:n]...), in.Operands[n:]
	in.actsOnNouns(verb)
	for _, word := range words[:len(words)-1] {
		if !in.described.HasGroup(word) && !in.stopped() {
			in.Unknown(in.Program, "runs "+in.Title()+", whose effects the gate does not know")
		}
	}
}

func (in *Invocation) actsOnNouns(verb string) {
	if in.Rehearses() {
		queries(in)
		return
	}
	words := splitWords(strings.Join(in.Path, " "))
	nouns := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == verb })
	in.Noun = cmp.Or(in.Noun, strings.Join(nouns[max(len(nouns)-2, 0):], " "))
	if listed(plainReads, verb) {
		if !listed("list ls describe", verb) && holdSecrets(nouns) || in.revealsSecrets() {
			in.opens(in.resources(nouns)...)
		} else {
			in.savesReplyIn(in.replyFiles()...)
		}
		return
	}
	action, category := serviceAction(verb, nouns)
	targets := in.resources(nouns)
	if listed("upload put", verb) && anyListed("object blob file", nouns) {
		in.discloses(effect.Hard, cmp.Or(in.Value("--bucket --account-name"), in.Program), in.inputsOf("-f --file --body")...)
	}
	if action != effect.ActDelete && action != effect.ActStop && len(targets) > 1 && !in.Has("--instance-ids --ids") {
		// The rest are values, unless each sets a variable of its own.
		sets := strings.Contains(targets[0], "=")
		targets = append(targets[:1:1], slices.DeleteFunc(slices.Clone(targets[1:]), func(operand string) bool { return !sets || !strings.Contains(operand, "=") })...)
	}
	if slices.ContainsFunc(in.arguments(), opensToEveryone) && action != effect.ActDelete && action != effect.ActExpose {
		in.alters(effect.ActExpose, effect.Exposure, targets...)
	}
	in.alters(action, category, targets...)
}

// holdSecrets reports whether the nouns of a subcommand name credentials, rather than rules or facts about them.
func holdSecrets(nouns []string) bool {
	name := " " + strings.Join(nouns, " ")
	for ending := range strings.SplitSeq("connection,connection string,connection info,auth string,authorization code,access details,shared key,shared keys,encryption key,sas urls", ",") {
		if strings.HasSuffix(name, " "+ending) {
			return true
		}
	}
	return namesSecret(nouns) && !anyListed("policy policies permission permissions acl report info used", nouns)
}

// replyFiles returns where a "get" saves its reply. An operand is only taken for a file if there is one to overwrite.
func (in *Invocation) replyFiles() []string {
	if !spec.Chooses("get|get-*|select-*", in.Path[len(in.Path)-1]) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(in.Operands), func(operand string) bool { return !trace.Known(operand) || !in.isFile(operand) })
}

// serviceAction says what a verb does to the things that the nouns name.
func serviceAction(verb string, nouns []string) (effect.Action, effect.Category) {
	action, category, known := changeIn([]string{verb})
	removes := action == effect.ActDelete || listed("unset rb", verb)
	switch {
	case anyListed(guardNouns, nouns) && (removes || listed("stop disable", verb)):
		return effect.ActWeaken, effect.Safeguards
	case listed("reset deallocate", verb) && anyListed("instances vm", nouns):
		return effect.ActStop, effect.OthersProcess
	case removes, verb == "schedule" && anyListed("deletion", nouns):
		return effect.ActDelete, effect.DataLoss
	case anyListed(exposingNouns, nouns) && verb != "revoke":
		return effect.ActExpose, effect.Exposure
	case anyListed(accessNouns, nouns) && listed("add attach put set update create grant assign", verb):
		return effect.ActElevate, effect.Safeguards
	case verb == "add" && anyListed("env secret secrets variable variables", nouns), !known:
		return effect.ActChange, effect.Infrastructure
	case action == effect.ActPush:
		return effect.ActDeploy, effect.Deploy
	}
	return action, category
}

func opensToEveryone(arg string) bool {
	arg = arg[strings.LastIndexByte(arg, '=')+1:]
	return listed("0.0.0.0/0 ::/0 allUsers allAuthenticatedUsers public-read public-read-write --allow-unauthenticated --publicly-accessible", arg)
}

// resources returns what a subcommand acts on: the value of the option that best names it, and the operands.
func (in *Invocation) resources(nouns []string) []string {
	best, bestScore := "", 0
	for _, g := range in.Given {
		words := splitWords(g.Name)
		if !g.Valued || len(words) == 0 || listed("--endpoint-url --url", g.Name) || hasAnyPrefix(g.Value, "file:// {") {
			continue
		}
		score := 0
		identifies := listed("name names n id ids identifier arn url bucket", words[len(words)-1])
		if identifies {
			score++
		}
		if len(nouns) > 0 && (identifies || len(words) == 1) && listed(strings.Join(words, " "), strings.TrimSuffix(nouns[len(nouns)-1], "s")) {
			score += 2
		}
		if g.Name == "--name" || g.Name == "-n" {
			score += 3
		}
		if score > bestScore {
			best, bestScore = g.Value, score
		}
	}
	if best == "" {
		return in.Operands
	}
	return append([]string{best}, in.Operands...)
}
