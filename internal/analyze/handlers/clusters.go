package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/platform"
)

// currentContext is the noun under which a switch of context is remembered for the rest of the call.
const currentContext = "kube-context"

// shownContext is the name under which the session remembers a context that was printed.
const shownContext = "KUBE_CONTEXT"

func showsContext(in *Invocation) { in.Shows(shownContext, "") }

// locatesCluster puts the context first in the place, and then the namespace.
func locatesCluster(in *Invocation) {
	context, namespace := in.kubeContext(in.Value("--context --kube-context"))
	namespace = cmp.Or(in.Value("-n --namespace"), namespace)
	in.at(cmp.Or(in.Value("-s --server --cluster --kube-apiserver"), context, "cluster"), namespace)
	in.placeNames = func() (holders, touched []string) { return in.clusterNames(context, cmp.Or(namespace, "default")) }
	notesProduction(in)
}

// kubeContext returns the context that a command uses and its default namespace, as far as they can be read.
func (in *Invocation) kubeContext(context string) (name, namespace string) {
	context = cmp.Or(context, lastMade(in.Marks, currentContext))
	files := cmp.Or(in.Value("--kubeconfig"), in.setting("KUBECONFIG"))
	for _, file := range platform.SplitList(cmp.Or(files, in.Space.Home+"/.kube/config")) {
		text, _ := in.Peek(file) // with no context to read, the cluster counts as a shared one
		context = cmp.Or(context, scalar(text, "current-context"))
	}
	if context == "" && files == "" {
		return cmp.Or(in.ShownElsewhere(shownContext), lastMade(in.PastMarks(), currentContext)), ""
	}
	return context, scalar(in.kubeEntry("contexts", context), "namespace")
}

// lastMade returns the name of the last thing of a sort among the marks, or "".
func lastMade(marks []effect.Mark, noun string) string {
	for _, m := range slices.Backward(marks) {
		if name, ok := strings.CutPrefix(m.Thing, noun+":"); ok {
			return name
		}
	}
	return ""
}

// scalar returns the first value of a key in block-style YAML, TOML or INI, as tools write them.
func scalar(text, key string) string {
	for line := range strings.Lines(text) {
		if i := strings.IndexAny(line, ":="); i >= 0 && strings.TrimSpace(line[:i]) == key {
			return strings.Trim(line[i+1:], " \"'\r\n")
		}
	}
	return ""
}

// onLocalCluster reports whether the cluster is one that runs on this machine for development.
func (in *Invocation) onLocalCluster() bool {
	context, _, _ := strings.Cut(in.Where, " ")
	local := strings.HasPrefix(context, "kind-") || strings.HasPrefix(context, "k3d-") ||
		listed("minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima microk8s crc-admin", context)
	return local && in.Place == "" && trace.Known(context) && !effect.LooksProduction(context)
}

// changesCluster is for the subcommands that are routine on a local cluster.
func changesCluster(in *Invocation) { in.throwAway = in.onLocalCluster() }

// buildsForCluster knows that Skaffold pushes what it builds, unless the cluster is local or it is told not to.
func buildsForCluster(in *Invocation) {
	builds(in)
	in.throwAway = in.onLocalCluster() || in.Value("--push") == "false"
}

// isScratchCluster reports whether even the data in a local cluster is no loss: the session made it, or its name says so.
func (in *Invocation) isScratchCluster(name string) bool {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "kind-"), "k3d-")
	return in.Owns("cluster", name) || anyListed("test tests e2e ci tmp temp scratch throwaway", splitWords(name))
}

func (in *Invocation) localClusterName() string {
	return cmp.Or(in.Value("-n --name -p --profile"), in.Operand(0), in.Program)
}

// makesLocalCluster also switches to it. Should that fail, the next command must not pass for local while it goes to production.
func makesLocalCluster(in *Invocation) {
	usesEngine(in)
	in.Makes("cluster", in.localClusterName())
	if current, _ := in.kubeContext(""); !effect.LooksProduction(current) {
		in.Makes(currentContext, in.Program+"-"+in.localClusterName())
	}
}

func runsInNode(in *Invocation) {
	in.runsShellOn(in.On(in.Program, true), strings.Join(in.Operands, " "))
}

func deletesLocalCluster(in *Invocation) {
	for _, name := range append([]string{in.localClusterName()}, in.OperandsFrom(1)...) {
		in.throwAway = !in.Has("-a -A --all --purge") && in.isScratchCluster(name)
		in.alters(effect.ActDelete, effect.DataLoss, name)
	}
}

// rendersChart prints manifests, with the values that it is given filled in.
func rendersChart(in *Invocation) {
	builds(in)
	values := in.Values("--set --set-string --set-json --set-literal")
	for _, file := range in.Values("-f --values --set-file") {
		values = append(values, in.readsInputs(strings.FieldsFunc(file, func(r rune) bool { return r == ',' || r == '=' })))
	}
	in.outputsFrom(append(values, in.Stdin)...)
}
