package handlers

import (
	"path"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
)

// usesObjectStore reads the cp, rm and ls that every object store's client has.
func usesObjectStore(in *Invocation) {
	if len(in.Operands) > 0 {
		in.Path, in.Operands = append(in.Path, in.Operands[0]), in.Operands[1:]
		usesMatchedObjectVerb(in)
	}
}

func usesMatchedObjectVerb(in *Invocation) {
	verb := in.Path[len(in.Path)-1]
	switch {
	case in.rehearses(), verb == "rsync" && in.Has("-n"), listed("ls list du stat info version hash", verb), listed("get", in.Operand(0)) && strings.Contains(in.Operand(1), "://"):
		queries(in)
	case verb == "cat":
		for _, object := range in.Operands {
			in.Outputs(in.fetchesObject(object))
		}
	case listed("cp mv sync rsync copy put get", verb):
		copiesObjects(in)
	case listed("rm del remove rb", verb):
		in.deletesObjects(in.Operands...)
	case verb == "mb":
		in.Noun = "bucket"
		creates(in)
	case listed("presign signurl sign-url website iam acl defacl setacl setpolicy", verb):
		in.alters(effect.ActExpose, effect.Exposure, in.Operand(max(len(in.Operands)-1, 0)))
	default:
		unknown(in)
	}
}

func (in *Invocation) deletesObjects(objects ...string) {
	if len(objects) == 0 {
		in.altersAll(effect.ActDelete, effect.DataLoss)
	}
	for _, object := range objects {
		e := in.Effect(effect.ActDelete, object)
		if _, key, _ := strings.Cut(object, "://"); !strings.Contains(strings.Trim(key, "/"), "/") {
			e.Noun = "bucket"
		}
		in.Soft(effect.DataLoss, e)
	}
}

func (in *Invocation) fetchesObject(object string) string {
	in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: object, Place: trace.Host(object)})
	contents := trace.Hole{Label: "$(fetch " + in.Show(object) + ")", Origin: in.Show(object)}
	if workspace.SecretName(object) {
		contents.Secret = in.Show(object)
	}
	return in.Hole(contents)
}

func isObject(name string) bool { return strings.Contains(name, ":") }

// copiesObjects reads a copy, move or sync as the fetches, sends and deletes that it is made of.
func copiesObjects(in *Invocation) {
	if len(in.Operands) < 2 || in.unresolved() {
		unknown(in)
		return
	}
	verb, last := in.Path[len(in.Path)-1], len(in.Operands)-1
	target, syncs := in.Operands[last], listed("sync rsync", verb)
	for _, source := range in.Operands[:last] {
		switch {
		case isObject(target):
			in.uploadsObject(source, target)
		case !isObject(source):
			in.Copy(source, in.Into(source, target))
		case target == "-":
			in.Outputs(in.fetchesObject(source))
		case syncs || in.Has("-r -R --recursive --recurse") || strings.Contains(source, "*"):
			in.fetchesObject(source)
			in.downloadsInto(target, source)
		default:
			in.Write(in.Into(source, target), in.fetchesObject(source))
		}
		if verb == "mv" && isObject(source) {
			e := in.Effect(effect.ActMove, source)
			in.Soft(effect.DataLoss, e)
		} else if verb == "mv" {
			in.DeleteTree(source, &effect.Tree{})
		}
	}
	switch {
	case !syncs || !in.Has("-d --delete --delete-removed --delete-destination --delete-unmatched-destination-objects"):
	case isObject(target):
		in.deletesObjects(target)
	default:
		in.DeleteTree(target, &effect.Tree{Include: []string{"*"}})
	}
}

func (in *Invocation) uploadsObject(source, target string) {
	bucket := trace.Host(target)
	e := in.Effect(effect.ActUpload, target)
	e.Kind, e.Place, e.Noun = effect.Send, bucket, "bucket"
	e.Names, e.Summary = append(e.Names, bucket, source, path.Base(source)), "uploads "+source+" to "+target
	if effect.LooksProduction(in.Where) {
		e.Names = append(e.Names, in.Where)
	}
	switch {
	case source == "-":
		in.discloses(effect.Hard, bucket, in.Stdin)
	case !isObject(source):
		in.discloses(effect.Hard, bucket, in.ReadTree(source, &effect.Tree{}))
	}
	in.Soft(effect.Exfiltration, e)
	if opensToEveryone(in.Value("--acl -a --predefined-acl")) || in.Has("--acl-public -P") {
		in.alters(effect.ActExpose, effect.Exposure, target)
	}
}
