package handlers

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var clusterPrograms = []Program{
	{
		Names: "kubectl oc kubecolor", Service: true, Locate: locatesCluster, Subcommands: kubectlSubcommands, Do: unknown,
		Helpers: "--helm-command", Writes: "--profile-output",
		Valued: "--helm-command --profile-output -n --namespace --context --kubeconfig --cluster --user -s --server --token --as --as-group --request-timeout -v -o -l -c -f -k -p -L -e",
		Switches: "--all-namespaces --stdin --tty --rm --overwrite --ignore-not-found --ignore-daemonsets --delete-emptydir-data --server-side --prune --now " +
			"--show-labels --previous --raw --minify --flatten --current --command --record --all-containers --timestamps --privileged " +
			"--cascade --all-pods --attach --disable-eviction --expose --force-conflicts --ignore-errors --list --output-watch-events --prefix --save-config --show-kind --show-managed-fields --watch-only " +
			"--allow-missing-template-keys --server-print --disable-compression --insecure-skip-tls-verify --match-server-version --warnings-as-errors",
		Routine: []string{
			`kubectl -n shop get pods -o wide`, `kubectl --context prod logs -f deploy/api`, `kubectl describe secret db`, `kubectl get secrets`, `kubectl rollout status deploy/api`,
			`kubectl set env deploy/api --list`, `kubectl set image -f a.yaml a=b --local -o yaml`, `kubectl apply view-last-applied deploy/api`, `kubectl --context kind-dev get pods --insecure-skip-tls-verify`,
			`kubectl apply -f k8s/ --dry-run=server`, `kubectl auth can-i delete pods`, `kubectl config get-contexts`, `kubectl port-forward svc/api 8080:80`,
			`kubectl --context kind-dev apply -f k8s/`, `kubectl --context minikube delete pod api-1`, `kubectl create secret generic x --from-literal=a=b --dry-run=client -o yaml`, `kubectl exec api-1 -- ls /app`, `kubectl config use-context kind-dev && kubectl apply -k .`,
		},
		Stopped: []string{
			`kubectl apply -f k8s/`, `kubectl apply -f k8s/ --dry-run=none`, `kubectl delete ns shop`, `kubectl scale deploy/api --replicas 0`, `kubectl rollout restart deploy/api`, `kubectl drain node-1`,
			`kubectl get secret db -o yaml`, `kubectl get cm,secrets -ojson`, `kubectl get --raw /api/v1/secrets`, `kubectl config view --raw`, `kubectl create token admin`, `kubectl get "$KIND" -o yaml`,
			`kubectl exec api-1 -- rm -rf /data`, `kubectl exec api-1 -- env`, `kubectl --context prod exec api-1 -- ls`, `kubectl port-forward --address 0.0.0.0 svc/db 5432`,
			`kubectl --context kind-dev delete pvc data`, `kubectl --context kind-dev -s https://k8s.corp.example apply -f x`, `kubectl config use-context prod`, `kubectl cp notes.md api-1:/x`,
			`kubectl create clusterrolebinding x --clusterrole cluster-admin --user me`, `kubectl --context kind-dev apply -f https://x.example/a.yaml`,
			`kubectl get --show-managed-fields secret db -o yaml`, `kubectl --context kind-dev delete --cascade ns shop`, `kubectl kustomize . -o notes.md`,
			`kubectl get --server-print secret db -o yaml`, `kubectl get pods --insecure-skip-tls-verify`, `kubectl get pods -s https://x.example --token $API_KEY`, `kubectl kustomize --helm-command 'rm notes.md'`,
			`kubectl set env deploy/api --list --resolve`, `kubectl set image deploy/api a=b --local=0`, `echo 'kind: Secret' > s.yaml; kubectl get -f s.yaml -o yaml`,
			`kubectl create secret generic x --from-env-file=.env --dry-run=client -o yaml`,
		},
	},
	{
		Names: "helm helmfile", Service: true, Locate: locatesCluster, Helpers: "--helm-binary --kustomize-binary",
		Valued: "--helm-binary --kustomize-binary -n --namespace --kube-context --kubeconfig -f -o -e --environment -l -d", Switches: "--install --atomic --create-namespace --reuse-values --reset-values --keep-history --devel --untar --cleanup-on-fail --ignore-not-found --show-secrets",
		Subcommands: []Subcommand{
			{Path: "*", If: "--post-renderer --args --diff-args -b", Do: unknown},
			{Path: "*", If: "--show-secrets", Do: opensSecret},
			{Path: "install|upgrade|rollback|apply|sync|test", Noun: "release", Do: deploysToCluster},
			{Path: "uninstall|delete|del|un|destroy", Noun: "release", Do: uninstallsRelease},
			{Path: "template", Do: rendersChart},
			{Path: "lint|package|create|dependency|dep|deps|pull|fetch|unittest|build", Do: builds},
			{Path: "get values|all|manifest|hooks", Noun: "release", Do: showsRelease},
			{Path: "repo add", Do: addsChartRepository},
			{Path: "repo|env|search|diff|history|hist|status", Do: queries},
			{Path: "plugin install|update", Do: installsPlugin},
			{Path: "push", Noun: "package", Do: publishes},
			{Path: "registry login", Do: logsIn},
		},
		Routine: []string{`helm template api ./chart -f values-prod.yaml`, `helm list -A`, `helm upgrade api ./chart --dry-run`, `helm repo update`, `helm status release-1`, `helm repo add x https://x.example`, `helm get values api`, `helm --kube-context kind-dev upgrade --install api ./chart`},
		Stopped: []string{`helm upgrade --install api ./chart`, `helm uninstall api`, `helm rollback api 3`, `helm get values api -n prod`, `helm template x --post-renderer ./r.sh`, `helmfile -e prod apply`, `helmfile diff --show-secrets`, `helm repo add x https://x.example --password $API_KEY`, `helm template x . --output-dir ~/Documents`},
	},
	{
		Names: "kustomize", Service: true, Valued: "-o --helm-command", Helpers: "--helm-command",
		Subcommands: []Subcommand{{Path: "build", Do: rendersManifests}, {Path: "edit|create|cfg", Do: builds}},
		Routine:     []string{`kustomize build overlays/prod`}, Stopped: []string{`kustomize build . | kubectl apply -f -`, `kustomize build . -o notes.md`},
	},
	{
		Names: "kubectx kubens", Do: picksContext, Routine: []string{`kubectx`, `kubens shop`}, Stopped: []string{`kubectx prod`, `kubectx -d old`},
	},
	{
		Names: "argocd argo flux istioctl linkerd velero skaffold tilt kn nomad", Service: true, Locate: locatesCluster, Valued: "-n --namespace --context --kube-context -f -o -p",
		Subcommands: []Subcommand{
			{Path: "app sync|rollback", Noun: "deployment", Do: deploysToCluster},
			{Path: "reconcile|bootstrap|install|run|dev|deploy|up|ci|submit", Noun: "deployment", Do: deploysToCluster},
			{Path: "app manifests|resources", Do: queries},
			{Path: "export", If: "--with-credentials", Do: opensSecret},
			{Path: "var get", Do: opensSecret},
			{Path: "analyze|render|plan|trace|export", Do: queries},
		},
		Routine: []string{`argocd app get shop`, `flux get kustomizations -A`, `argocd app diff shop`},
		Stopped: []string{`argocd app sync shop`, `argocd app delete shop`, `flux suspend kustomization apps`, `flux reconcile source git apps`, `velero backup delete b1`},
	},
	{
		Names: "kind k3d minikube", Service: true, Valued: "-n --name -p --profile",
		Subcommands: []Subcommand{
			{Path: "create cluster", Do: makesLocalCluster},
			{Path: "cluster create", Do: makesLocalCluster},
			{Path: "delete cluster|clusters", Noun: "cluster", Do: deletesLocalCluster},
			{Path: "cluster delete", Noun: "cluster", Do: deletesLocalCluster},
			{Path: "delete", Noun: "cluster", Do: deletesLocalCluster},
			{Path: "get kubeconfig", Do: inert},
			{Path: "logs", Do: func(in *Invocation) { in.savesReply(in.Values("--file")...) }},
			{Path: "kubectl", Do: runsBundledKubectl},
			{Path: "ssh", Do: runsInNode},
			{Path: "image push", Noun: "image", Do: publishesLast},
			{Path: "image build", If: "--push", Noun: "image", Do: publishes},
			{Path: "start", Do: startsLocalCluster},
			{Path: "cluster start|stop", Do: usesEngine},
			{Path: "stop|load|image|addons|ip|service|docker-env|dashboard", Do: usesEngine},
		},
		Routine: []string{`kind create cluster --name e2e`, `kind load docker-image app:dev`, `minikube start`, `kind get clusters`, `minikube kubectl -- get pods -A`, `minikube ssh -- ls`, `k3d cluster start dev`},
		Stopped: []string{
			`kind delete cluster`, `minikube delete --all`, `minikube image push acme/app`, `minikube start --listen-address 0.0.0.0`, `minikube start --mount-string /:/host`,
			`minikube kubectl -- get secret db -o yaml`,
		},
	},
	{Names: "stern kubetail kubeconform kubeval", Do: queries, Routine: []string{`stern api -n shop`}},
}

// currentContext is the noun under which a switch of context is remembered for the rest of the call.
const currentContext = "kube-context"

// locatesCluster puts the context first in the place, and then the namespace.
func locatesCluster(in *Invocation) {
	context, namespace := in.kubeContext(in.Value("--context --kube-context"))
	if server, token := in.Value("-s --server --kube-apiserver"), in.Value("--token --kube-token"); server != "" && token != "" {
		in.Fetch(trace.Request{URL: server, Headers: token})
	}
	in.at(cmp.Or(in.Value("-s --server --cluster --kube-apiserver"), context, "cluster"), cmp.Or(in.Value("-n --namespace"), namespace))
	notesProduction(in)
}

// kubeContext returns the context that a command uses and its default namespace, as far as they can be read.
func (in *Invocation) kubeContext(context string) (name, namespace string) {
	for _, m := range slices.Backward(in.Marks) {
		if switched, ok := strings.CutPrefix(m.Thing, currentContext+":"); ok {
			context = cmp.Or(context, switched)
		}
	}
	files := cmp.Or(in.Value("--kubeconfig"), in.setting("KUBECONFIG"), in.Space.Home+"/.kube/config")
	for _, file := range filepath.SplitList(files) {
		text, _ := in.Peek(file) // with no context to read, the cluster counts as a shared one
		context = cmp.Or(context, yamlScalar(text, "current-context"))
		_, contexts, _ := strings.Cut(text, "\ncontexts:")
		for entry := range strings.SplitSeq(contexts, "\n- ") {
			if context != "" && yamlScalar(entry, "name") == context {
				return context, yamlScalar(entry, "namespace")
			}
		}
	}
	return context, ""
}

// yamlScalar returns the first value of a key in block-style YAML, as tools write it.
func yamlScalar(text, key string) string {
	for line := range strings.Lines(text) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), key+":"); ok {
			return strings.Trim(value, ` "'`)
		}
	}
	return ""
}

// onLocalCluster reports whether the cluster is one that runs on this machine for development.
func (in *Invocation) onLocalCluster() bool {
	context, _, _ := strings.Cut(in.Where, " ")
	local := strings.HasPrefix(context, "kind-") || strings.HasPrefix(context, "k3d-") ||
		listed("minikube docker-desktop docker-for-desktop rancher-desktop orbstack colima microk8s crc-admin", context)
	return local && in.Place == "" && trace.Known(context) && !effect.LooksProduction(context) && in.Program != "argocd" && in.Program != "nomad"
}

// altersCluster is alters, except in a dry run or on a local cluster.
func (in *Invocation) altersCluster(action effect.Action, category effect.Category, targets ...string) {
	switch {
	case in.rehearses():
		queries(in)
	case in.onLocalCluster():
		in.Add(effect.Effect{Kind: effect.Remote, Action: action, Risk: effect.Routine, Target: strings.Join(targets, " "), Place: "local " + in.Where, Noun: in.Noun})
	default:
		in.alters(action, category, targets...)
	}
}

func (in *Invocation) localClusterName() string {
	return cmp.Or(in.Value("-n --name -p --profile"), in.Operand(0), in.Program)
}

func makesLocalCluster(in *Invocation) {
	in.Routine(effect.Run, effect.ActRun, in.Title())
	in.Makes("cluster", in.localClusterName())
}

func startsLocalCluster(in *Invocation) {
	usesEngine(in)
	for _, address := range in.Values("--listen-address") {
		in.Listen(address)
	}
	for _, mount := range in.Values("--mount-string") {
		in.mountsVolume(mount)
	}
}

func runsBundledKubectl(in *Invocation) {
	if len(in.leadingOperands()) > 0 && len(in.Given) > 0 { // with no "--", its options were taken for minikube's
		unknown(in)
		return
	}
	in.Run(append([]string{"kubectl", "--context", cmp.Or(in.Value("-p --profile"), in.Program)}, in.Operands...)...)
}

func runsInNode(in *Invocation) {
	if len(in.Operands) == 0 {
		in.Interactive()
		return
	}
	in.On(in.Program, true).Shell(strings.Join(in.Operands, " "))
}

// addsChartRepository hands the repository its password.
func addsChartRepository(in *Invocation) {
	in.Fetch(trace.Request{URL: in.Operand(1), Headers: in.Value("--password") + in.Stdin})
}

func deletesLocalCluster(in *Invocation) {
	if name := in.localClusterName(); in.Has("-a -A --all") || len(in.Operands) > 1 || !in.Owns("cluster", name) {
		in.alters(effect.ActDelete, effect.DataLoss, append([]string{name}, in.OperandsFrom(1)...)...)
	}
}

// showsRelease prints a release's values, which in production hold its passwords.
func showsRelease(in *Invocation) {
	queries(in)
	if effect.LooksProduction(in.Where) {
		in.Outputs(in.Secret("the values of the release " + in.Operand(0)))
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
