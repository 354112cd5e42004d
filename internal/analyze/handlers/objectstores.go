package handlers

import (
	"path"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
	"github.com/autogate/autogate/internal/workspace"
)

func printsObjects(in *Invocation) {
	for _, object := range in.Operands {
		in.Outputs(in.fetchesObject(object))
	}
}

func getsObject(in *Invocation) {
	in.delivers(in.Operand(0), in.fetchesObject("s3://"+in.Value("--bucket")+"/"+in.Value("--key")))
}

func removesObjects(in *Invocation) { in.deletesObjects(in.Operands...) }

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
	in.Add(effect.Effect{Kind: effect.Fetch, Action: effect.ActFetch, Risk: effect.Routine, Target: object, Place: names.Host(object)})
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
			in.Soft(effect.DataLoss, in.Effect(effect.ActMove, source))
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
	bucket := names.Host(target)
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
		if !in.Has("--exclude -x") {
			in.discloses(effect.Hard, bucket, in.ShippedSecret(source, ""))
		}
	}
	if in.throwAway {
		e.Risk, e.Place = effect.Routine, "localhost"
		in.Add(e)
		return
	}
	in.Soft(effect.Exfiltration, e)
	if opensToEveryone(in.Value("--acl -a --predefined-acl")) || in.Has("--acl-public -P") {
		in.alters(effect.ActExpose, effect.Exposure, target)
	}
}
