package handlers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/platform"
)

// clusterWide lists the kinds of object that no namespace holds.
const clusterWide = "namespace namespaces node nodes no volume crd crds customresourcedefinition clusterrole clusterroles " +
	"clusterrolebinding clusterrolebindings storageclass persistentvolume mutatingwebhookconfiguration validatingwebhookconfiguration"

// namesPlaces gives the command's changes the other names of their place, for rules.
func namesPlaces(in *Invocation) {
	if listed("ssh scp sftp rsync mosh", in.Program) {
		in.namesSSHHosts()
	}
	if in.placeNames == nil && in.Where == "" {
		return
	}
	var holders, touched []string
	where, named := in.Show(in.Where), false
	for i := in.firstEffect; i < len(in.Effects); i++ {
		e := &in.Effects[i]
		own := e.Command == in.Command && (e.Outward() || e.Kind == effect.Opaque || e.Place != "")
		there := where != "" && strings.HasSuffix(" "+e.Place, " "+where)
		if !e.Changes() || !own && !there {
			continue
		}
		if !named {
			if holders, named = strings.Fields(in.Where), true; in.placeNames != nil {
				holders, touched = in.placeNames()
			}
		}
		e.Touches = slices.Concat(e.Touches, e.Holders, strings.Fields(where), holders, touched)
		// What the gate does not understand may go anywhere, and so may what names a further place.
		if e.Holders = nil; trace.Known(in.Where) && (e.Kind != effect.Opaque || !own) && (there || e.Place == where) {
			e.Holders = holders
		}
	}
}

// clusterNames looks a context up. A namespace holds a change only if nothing shows that it reaches further.
func (in *Invocation) clusterNames(context, namespace string) (holders, touched []string) {
	if server := in.Value("-s --server --kube-apiserver"); server != "" {
		holders = []string{names.Host(server)}
	} else if cluster := cmp.Or(in.Value("--cluster"), scalar(in.kubeEntry("contexts", context), "cluster")); cluster != "" {
		holders = []string{cluster, names.Host(scalar(in.kubeEntry("clusters", cluster), "server"))}
	}
	if context != "" && !in.Has("-s --server --kube-apiserver --cluster") {
		holders = append(holders, context)
	}
	wide := in.Has("-A --all-namespaces") || anyListed(clusterWide, splitWords(strings.ToLower(in.Noun))) || anyListed("drain cordon uncordon taint", in.Path)
	if strings.HasPrefix(in.Noun, "namespace") {
		touched = in.Operands
	}
	manifests := in.Stdin
	for _, file := range in.Values("-f --filename -k --kustomize") {
		text, err := in.Peek(file)
		if err != nil && file != "-" {
			text, _ = in.Peek(file + "/kustomization.yaml")
			wide = wide || !in.Has("-n --namespace") // with it, kubectl refuses objects of other namespaces
		}
		manifests += "\n" + text
	}
	for line := range strings.Lines(manifests) {
		if name := scalar(line, "namespace"); name != "" && name != namespace {
			wide, touched = true, append(slices.Clip(touched), name)
		}
		wide = wide || listed(clusterWide, strings.ToLower(scalar(line, "kind")))
	}
	if len(holders) > 0 && !wide {
		holders = append(holders, namespace)
	}
	return holders, append(slices.Clip(touched), namespace)
}

// kubeEntry returns the text of a named entry in one of the lists of the kubeconfig files.
func (in *Invocation) kubeEntry(list, name string) string {
	for _, file := range platform.SplitList(cmp.Or(in.Value("--kubeconfig"), in.setting("KUBECONFIG"), in.Space.Home+"/.kube/config")) {
		text, _ := in.Peek(file) // with no context to read, the cluster counts as a shared one
		_, entries, _ := strings.Cut("\n"+text, "\n"+list+":")
		for entry := range strings.SplitSeq(entries, "\n- ") {
			if name != "" && scalar(entry, "name") == name {
				return entry
			}
		}
	}
	return ""
}

// awsNames finds the account of the profile in use, and those of the resources that are named.
func (in *Invocation) awsNames() (holders, touched []string) {
	account := func(arn string) string {
		if fields := strings.Split(arn, ":"); len(fields) > 5 && fields[0] == "arn" {
			return fields[4]
		}
		return ""
	}
	for _, argument := range in.arguments() {
		touched = append(touched, account(argument))
	}
	profile := cmp.Or(in.Value("--profile"), in.setting("AWS_PROFILE"), "default")
	ownKeys := !in.Has("--profile") && in.setting("AWS_ACCESS_KEY_ID") != ""
	if ownKeys || in.Has("--endpoint-url") { // the profile then says nothing of where it goes
		return nil, touched
	}
	config, _ := in.Peek(cmp.Or(in.setting("AWS_CONFIG_FILE"), in.Space.Home+"/.aws/config")) // without it a profile has only its name
	_, section, _ := strings.Cut(strings.ReplaceAll(config, "[profile ", "["), "["+profile+"]")
	section, _, _ = strings.Cut(section, "\n[")
	return []string{profile, cmp.Or(account(scalar(section, "role_arn")), scalar(section, "sso_account_id"))}, touched
}

// namesSSHHosts adds the real name of each host that the person's ssh configuration knows by an alias.
func (in *Invocation) namesSSHHosts() {
	for i := in.firstEffect; i < len(in.Effects); i++ {
		e := &in.Effects[i]
		if e.Place == "" || !e.Changes() {
			continue
		}
		config, _ := in.Peek(cmp.Or(in.Value("-F"), in.Space.Home+"/.ssh/config")) // without it there are no aliases
		applies := true
		for line := range strings.Lines(strings.ToLower(config)) {
			words := strings.Fields(strings.Replace(line, "=", " ", 1))
			if len(words) > 1 && (words[0] == "host" || words[0] == "match") {
				applies = slices.ContainsFunc(words[1:], func(pattern string) bool {
					matched, _ := path.Match(pattern, strings.ToLower(e.Place)) // a malformed pattern matches nothing
					return matched
				})
			} else if len(words) > 1 && words[0] == "hostname" && applies {
				e.Touches = append(e.Touches, strings.ReplaceAll(words[1], "%h", e.Place))
				break
			}
		}
	}
}
