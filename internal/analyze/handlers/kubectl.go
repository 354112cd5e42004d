package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const kindNouns = "ns=namespace,po=pod,svc=service,pvc=volume,pv=volume,persistentvolumeclaim=volume,persistentvolumeclaims=volume," +
	"persistentvolume=volume,persistentvolumes=volume"

// changesObjects reads "kind name…" or "kind/name…". It makes the kind the noun, unless the spec has one, and the names the operands.
func changesObjects(in *Invocation) {
	changesCluster(in)
	if in.Has("-o --output") { // it prints the object, with the files that went into it
		for _, source := range in.Values("--from-file --from-env-file") {
			in.outputsFrom(in.ReadTree(source[strings.IndexByte(source, '=')+1:], &effect.Tree{}))
		}
	}
	command := in.AfterDashes()
	names := slices.DeleteFunc(slices.Clone(in.BeforeDashes()), func(word string) bool { return strings.Contains(word, "=") })
	if len(names) == 0 {
		names = in.Values("-f --filename -k --kustomize")
	} else if in.Noun == "" {
		kind, _, qualified := strings.Cut(names[0], "/")
		if in.Noun = cmp.Or(fieldOf(kindNouns, kind), kind); !qualified {
			names = names[1:]
		}
	}
	if in.Operands, in.Trailing = names, 0; len(command) > 0 && !in.Rehearses() {
		in.On(in.Operand(0)+" "+in.Where, in.onLocalCluster()).Run(command...)
	}
}

// getsFromCluster records the secrets among the objects that are printed whole.
func getsFromCluster(in *Invocation) {
	queries(in)
	if strings.Contains(in.Value("--raw"), "secrets") {
		in.opens(in.Value("--raw"))
	}
	format := in.Value("-o --output --template")
	picksOtherFields := containsAny(format, ".metadata.name .status. .spec.") && !strings.Contains(strings.ReplaceAll(format, "metadata", ""), "data")
	if in.Path[0] == "get" && (format == "" || listed("name wide", format)) || picksOtherFields {
		return
	}
	for _, file := range in.Values("-f --filename") {
		if text, _ := in.Peek(file); strings.Contains(text, "kind: Secret") { // kubectl fails on a file that it cannot read
			in.opens(file)
		}
	}
	for i, operand := range in.Operands {
		switch kinds, name, qualified := strings.Cut(operand, "/"); {
		case i > 0 && !qualified:
		case !trace.Known(kinds):
			unknown(in)
		case !anyListed("secret secrets", splitWords(strings.ToLower(kinds))):
		case qualified:
			in.opens(name)
		default:
			in.opens(in.OperandsFrom(1)...)
		}
	}
}

// switchesContext outlasts the call, and the person's own next command would go there too.
func switchesContext(in *Invocation) {
	name := in.Operand(0)
	if in.Shows(shownContext, name); name == "" {
		return
	}
	in.Makes(currentContext, in.Show(name))
	if in.Where, in.Noun = "", "context"; effect.LooksProduction(name) || !trace.Known(name) || name == "-" || strings.Contains(name, "=") {
		e := in.Effect(effect.ActChange, name)
		e.Verbs = []string{"use", "switch"}
		in.Soft(effect.Infrastructure, e)
	}
}

// execsInPod lets a look around pass, except in production, where getting in is itself for the person to allow.
func execsInPod(in *Invocation) {
	entersCluster(in)
	in.On(in.Operand(0)+" "+in.Where, in.onLocalCluster()).Run(in.OperandsFrom(1)...)
}

// entersCluster is also for a forwarded port, since whatever then talks to localhost would pass for local work.
func entersCluster(in *Invocation) {
	for _, ports := range in.OperandsFrom(1) {
		if local, _, _ := strings.Cut(ports, ":"); in.Path[0] == "port-forward" && !in.onLocalCluster() {
			in.Forwards(local, cmp.Or(in.Where, "the cluster"))
		}
	}
	if queries(in); effect.LooksProduction(in.Where) && !in.onLocalCluster() {
		in.alters(effect.ActConnect, effect.Infrastructure, in.Operand(0))
	}
}

func copiesWithPod(in *Invocation) {
	if in.onLocalCluster() {
		in.Where = ""
	}
	copiesWithContainer(in)
}

func appliesManifests(in *Invocation) {
	sources := in.Values("-f --filename -k --kustomize")
	for _, source := range sources {
		if strings.Contains(source, "://") {
			in.Downloaded(source, source)
		} else if origin := in.Taint(in.Stdin).Origin; origin != "" {
			in.Downloaded(source, origin)
		}
	}
	if in.Has("--prune") {
		in.altersAll(effect.ActDelete, effect.DataLoss)
	}
	in.alters(effect.ActDeploy, effect.Deploy, sources...)
}

func createsInCluster(in *Invocation) {
	switch name := in.lastOperand(); {
	case strings.HasSuffix(in.Noun, "rolebinding"):
		in.alters(effect.ActElevate, effect.Safeguards, append(in.Values("--user --serviceaccount --group"), in.Operands...)...)
	case listed("LoadBalancer NodePort", in.Value("--type")):
		in.does("expose")
	default:
		in.alters(effect.ActCreate, effect.Infrastructure, name)
		in.Makes(in.Noun+" in "+in.Where, name) // unlike apply, this fails if the object is there
	}
}

// deletesFromCluster passes what the session created in this same context and namespace.
func deletesFromCluster(in *Invocation) {
	if context, _, _ := strings.Cut(in.Where, " "); !trace.Known(in.Noun) || anyListed("namespace namespaces ns volume pvc pv crd all", splitWords(in.Noun)) {
		in.throwAway = in.throwAway && in.isScratchCluster(context)
	}
	if len(in.Operands) == 0 {
		in.Operands = in.Values("-l --selector")
	}
	othersObject := func(name string) bool {
		return !trace.Known(name) || !in.Owns(in.Noun+" in "+in.Where, strings.TrimPrefix(name, in.Noun+"/"))
	}
	if len(in.Operands) > 0 && !slices.ContainsFunc(in.Operands, othersObject) {
		in.throwAway = true
	}
	for kind := range strings.SplitSeq(in.Noun, ",") {
		in.Noun = cmp.Or(fieldOf(kindNouns, kind), kind)
		in.does("delete")
	}
}
