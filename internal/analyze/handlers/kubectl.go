package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var kubectlSubcommands = []Subcommand{
	{Path: "get", Do: getsFromCluster},
	{Path: "kustomize", Do: rendersManifests},
	{Path: "describe|logs|top|explain|events|version|api-resources|api-versions|cluster-info|diff|wait|completion|status|projects|options", Do: queries},
	{Path: "whoami", If: "-t --show-token", Do: printsSecret},
	{Path: "whoami", Do: queries},
	{Path: "rollout|auth|plugin|krew status|history|can-i|whoami|list", Do: queries},
	{Path: "config view", If: "--raw --flatten", Do: printsSecret},
	{Path: "config view|current-context|get-*", Do: inert},
	{Path: "config use-context|use", Do: switchesContext},
	{Path: "config set-context", If: "--current", Do: switchesNamespace},
	{Path: "config|login", Do: logsIn},
	{Path: "create token", Do: opensSecret},
	{Path: "view-secret|extract", Do: opensSecret},
	{Path: "exec|rsh", Noun: "pod", Do: execsInPod},
	{Path: "cp", Do: copiesWithPod},
	{Path: "port-forward|proxy", Do: forwardsFromCluster},
	{Path: "apply view-last-applied", Do: showsLastApplied},
	{Path: "set env", If: "--resolve", Do: opensSecret},
	{Path: "apply|replace", Noun: "deployment manifest", Do: appliesManifests},
	{Path: "rollout undo", Do: rollsBack},
	{Path: "rollout restart", Do: restartsInCluster},
	{Path: "delete", Do: deletesFromCluster},
	{Path: "create|run|expose|debug", Do: createsInCluster},
	{Path: "set|rollout|certificate|adm *", Do: changesCluster},
	{Path: "scale|autoscale|patch|edit|label|annotate|taint|cordon|uncordon|drain", Do: changesCluster},
}

// clusterObjects reads "kind name…" or "kind/name…", and makes the kind the noun.
func (in *Invocation) clusterObjects() []string {
	own, _ := in.afterDashes()
	names := slices.DeleteFunc(slices.Clone(own), func(word string) bool { return strings.Contains(word, "=") })
	if len(names) == 0 {
		return in.Values("-f --filename -k --kustomize")
	}
	kind, _, qualified := strings.Cut(names[0], "/")
	switch {
	case listed("cordon uncordon drain", in.Path[0]):
		kind = "node"
	case listed("run debug", in.Path[0]):
		kind = "pod"
	case !qualified:
		names = names[1:]
	}
	switch in.Noun = kind; kind {
	case "ns":
		in.Noun = "namespace"
	case "po":
		in.Noun = "pod"
	case "svc":
		in.Noun = "service"
	case "pvc", "pv", "persistentvolumeclaim", "persistentvolumeclaims", "persistentvolume", "persistentvolumes":
		in.Noun = "volume"
	}
	return names
}

func getsFromCluster(in *Invocation) {
	queries(in)
	format := in.Value("-o --output --template")
	if in.Has("--raw") && strings.Contains(in.Operand(0)+in.Value("--raw"), "secrets") {
		opensSecret(in)
	}
	if format == "" || listed("name wide", format) || containsAny(format, ".metadata.name .status. .spec.") && !strings.Contains(strings.ReplaceAll(format, "metadata", ""), "data") {
		return
	}
	for _, file := range in.Values("-f --filename") {
		if text, _ := in.Peek(file); strings.Contains(text, "kind: Secret") { // kubectl fails on a file that it cannot read
			in.opens(file)
		}
	}
	in.showsObjects()
}

func showsLastApplied(in *Invocation) {
	queries(in)
	in.showsObjects()
}

// showsObjects records the secrets among the objects that are printed whole.
func (in *Invocation) showsObjects() {
	for i, operand := range in.Operands {
		kinds, name, qualified := strings.Cut(operand, "/")
		switch {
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

func rendersManifests(in *Invocation) {
	if in.Has("--enable-exec --enable-alpha-plugins") {
		unknown(in)
	}
	in.writesBuild("-o --output", "")
	builds(in)
}

func picksContext(in *Invocation) {
	switch {
	case in.Has("-d") || strings.Contains(in.Operand(0), "="):
		unknown(in)
	case in.Program == "kubectx" && len(in.Operands) > 0:
		switchesContext(in)
	case anyProduction(in.Operands):
		changes(in)
	}
}

// switchesContext outlasts the call, and the person's own next command would go there too.
func switchesContext(in *Invocation) {
	name := in.Operand(0)
	in.Makes(currentContext, in.Show(name))
	if in.Where, in.Noun = "", "context"; effect.LooksProduction(name) || !trace.Known(name) || name == "-" {
		e := in.Effect(effect.ActChange, name)
		e.Verbs = []string{"use", "switch"}
		in.Soft(effect.Infrastructure, e)
	}
}

func switchesNamespace(in *Invocation) {
	if effect.LooksProduction(in.Value("-n --namespace")) || in.Has("--cluster --user") {
		changes(in)
	}
}

// execsInPod lets a look around pass, except in production, where getting in is itself for the person to allow.
func execsInPod(in *Invocation) {
	pod, command := in.Operand(0), in.OperandsFrom(1)
	if effect.LooksProduction(in.Where) && !in.onLocalCluster() {
		in.alters(effect.ActConnect, effect.Infrastructure, pod)
	}
	queries(in)
	if in.Trailing == 0 && len(command) > 0 { // its options were taken for kubectl's
		command = in.Args[slices.Index(in.Args, command[0]):]
	}
	in.On(pod+" "+in.Where, in.onLocalCluster()).Run(command...)
}

func copiesWithPod(in *Invocation) {
	if in.onLocalCluster() {
		in.Where = ""
	}
	copiesWithContainer(in)
}

func forwardsFromCluster(in *Invocation) {
	if effect.LooksProduction(in.Where) { // whatever then talks to localhost would pass for local work
		in.alters(effect.ActConnect, effect.Infrastructure, in.Operand(0))
	}
	in.Listen(cmp.Or(in.Value("--address"), "localhost"))
}

func appliesManifests(in *Invocation) {
	for _, source := range in.Values("-f --filename -k --kustomize") {
		origin := in.Taint(in.Stdin).Origin
		if strings.Contains(source, "://") {
			origin = source
		}
		if origin != "" && !in.rehearses() {
			in.Downloaded(source, origin)
		}
	}
	if in.Has("--prune") && !in.rehearses() {
		in.altersAll(effect.ActDelete, effect.DataLoss)
	}
	in.altersCluster(effect.ActDeploy, effect.Deploy, in.Values("-f --filename -k --kustomize")...)
}

func deploysToCluster(in *Invocation) {
	in.altersCluster(effect.ActDeploy, effect.Deploy, in.Operand(0))
}

func uninstallsRelease(in *Invocation) {
	in.altersCluster(effect.ActDelete, effect.DataLoss, in.Operands...)
}

func rollsBack(in *Invocation) {
	in.altersCluster(effect.ActDeploy, effect.Deploy, in.clusterObjects()...)
}

func restartsInCluster(in *Invocation) {
	in.altersCluster(effect.ActStop, effect.Infrastructure, in.clusterObjects()...)
}

func changesCluster(in *Invocation) {
	if in.RehearsesBy("--local") || in.Path[0] == "set" && in.RehearsesBy("--list") {
		queries(in)
		return
	}
	in.altersCluster(effect.ActChange, effect.Infrastructure, in.clusterObjects()...)
}

func createsInCluster(in *Invocation) {
	if in.Has("-f --filename -k --kustomize") {
		appliesManifests(in)
		return
	}
	names := in.clusterObjects()
	if in.Has("-o --output") { // it prints the object, with the files that went into it
		for _, source := range in.Values("--from-file --from-env-file") {
			in.outputsFrom(in.ReadTree(source[strings.IndexByte(source, '=')+1:], &effect.Tree{}))
		}
	}
	switch {
	case strings.HasSuffix(in.Noun, "rolebinding"):
		in.altersCluster(effect.ActElevate, effect.Safeguards, append(in.Values("--user --serviceaccount --group"), names...)...)
	case listed("LoadBalancer NodePort", in.Value("--type")):
		in.altersCluster(effect.ActExpose, effect.Exposure, names...)
	default:
		in.altersCluster(effect.ActCreate, effect.Infrastructure, names[max(len(names)-1, 0):]...)
		if len(names) > 0 && !in.rehearses() { // unlike apply, this fails if the object is there
			in.Makes(in.Noun+" in "+in.Where, names[len(names)-1])
		}
	}
	if _, command := in.afterDashes(); len(command) > 0 && !in.rehearses() {
		in.On(in.Operand(0)+" "+in.Where, in.onLocalCluster()).Run(command...)
	}
}

func deletesFromCluster(in *Invocation) {
	names := in.clusterObjects()
	if len(names) == 0 {
		names = in.Values("-l --selector")
	}
	if len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !in.ownsInCluster(name) }) {
		in.Add(effect.Effect{Kind: effect.Remote, Action: effect.ActDelete, Risk: effect.Routine, Target: names[0], Place: in.Where, Noun: in.Noun})
		return
	}
	holdsData := anyListed("namespace namespaces ns volume pvc pv crd all", splitWords(in.Noun)) || !trace.Known(in.Noun)
	if holdsData && !in.rehearses() { // even a local cluster keeps data there
		in.alters(effect.ActDelete, effect.DataLoss, names...)
		return
	}
	in.altersCluster(effect.ActDelete, effect.DataLoss, names...)
}

// ownsInCluster reports whether the session created the object, in this same context and namespace.
func (in *Invocation) ownsInCluster(name string) bool {
	return trace.Known(name) && in.Owns(in.Noun+" in "+in.Where, strings.TrimPrefix(name, in.Noun+"/"))
}
