package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/display"
)

const (
	// generatingWords, in a command, say that it writes files anew that people keep in git, and replacingOptions that it spares none.
	generatingWords = "generate generator gen codegen regen regenerate protoc sqlc mockgen mockery swag openapi orval scaffold vendor prebuild eject runner " +
		"doxygen typedoc copier cookiecutter cruft"
	replacingOptions = "--overwrite --force --clean --delete-conflicting-outputs --overwrite-if-exists --replace"
	generatedWords   = "vendor generated gen pb pb2 g freezed mocks"
	generatedMarks   = "@generated|DO NOT EDIT|do not edit|Do not edit|DO NOT MODIFY|uto-generated|utogenerated"
)

// checksRegenerated records it if a generator, or a tool that is told to overwrite, may replace changes that the session did not make.
func checksRegenerated(in *Invocation) {
	runs := slices.IndexFunc(in.Effects[in.firstEffect:], func(e effect.Effect) bool {
		return e.Kind == effect.Run && e.Action != effect.ActTest && !e.Absent
	})
	if runs < 0 || in.stopped() || in.Rehearses() {
		return
	}
	names := slices.DeleteFunc(slices.Concat(in.Path, in.Operands), func(word string) bool { return strings.ContainsAny(word, "/ ") })
	words := splitWords(in.Program + " " + strings.Join(names, " "))
	generates, replaces := anyListed(generatingWords, words), anyListed(replacingOptions, in.Args) || in.Has("--overwrite -o") && in.Value("-o") == ""
	if !generates && !replaces {
		return
	}
	again := in.Owns("generator", in.Program)
	in.Makes("generator", in.Program)
	repo := in.repo()
	if repo == nil || in.Recalled || in.scratch() {
		return
	}
	changes, _ := repo.Status(in.Resolve("."), replaces) // without it, nothing is known to be at stake
	var named, made []string
	others := false
	for _, change := range changes {
		file := in.Space.Show(change.Path)
		switch path := splitWords(file); {
		case change.Index == '!' || change.Worktree == 'D' || change.Index == 'D' || in.Made(change.Path):
		case replaces && slices.ContainsFunc(in.Operands, func(name string) bool { return isNamedAfter(file, name) }):
			if !in.OnlyOwnChanges(repo, change.Path) {
				named = append(named, file)
			}
		case slices.Contains(path, "vendor") != slices.Contains(words, "vendor") && slices.Contains(path, "vendor"):
		case generates && in.isGenerated(change.Path) && (slices.Contains(path, "vendor") || !slices.Contains(words, "vendor")):
			made = append(made, file)
		case !in.Touched(change.Path) && (!slices.Contains(words, "vendor") || slices.Contains(path, "vendor")):
			others = true
		}
	}
	// What an earlier run left, from sources that the person or the session changed, is no one's handiwork.
	if !again && !others {
		named = append(named, made...)
	}
	if len(named) > 0 {
		in.Soft(effect.DataLoss, effect.Effect{
			Kind: effect.Git, Action: effect.ActDiscard, Loss: effect.LossEdits, Noun: "changes", Lost: named, Irreversible: true, Verbs: []string{"overwrite"},
			Summary: "may overwrite the uncommitted changes to " + display.List(named, mostNamed),
		})
	} else if !again && (others || len(made) > 0) {
		in.Effects[in.firstEffect+runs].Doubtful = true
	}
}

// isNamedAfter reports whether a generator that is given a name would write the file: its name or its folder's starts with it.
func isNamedAfter(file, name string) bool {
	wanted := strings.Join(splitWords(filepath.Base(name)), "")
	return wanted != "" && name != file && slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool {
		return strings.HasPrefix(strings.Join(splitWords(part), ""), wanted)
	})
}

func (in *Invocation) isGenerated(file string) bool {
	const header = 600
	if filepath.Base(file) == "modules.txt" { // it changes only when Go vendors
		return false
	}
	text, _ := in.Peek(file) // then its name decides
	return anyListed(generatedWords, splitWords(in.Space.Show(file))) || phraseIn(text[:min(len(text), header)], generatedMarks) != ""
}
