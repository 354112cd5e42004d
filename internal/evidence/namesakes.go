package evidence

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

const (
	settingsEndings = ".toml .yaml .yml .json .jsonc .conf .config .cfg .ini .properties .hcl .xml .gradle .kts .rake .sql .nix"
	// mostNamesakes is the most files that one word may pick. A word that fits more says nothing about any.
	mostNamesakes = 3
)

func (d Disk) settingsFiles() []string {
	files, _ := d.Sources(d.Project, func(path string) bool { // some of them will do
		name := filepath.Base(path)
		return wordlist.Has(settingsEndings, filepath.Ext(name), ' ') && !wordlist.Mentions(name, "lock") || name[0] == '.' && strings.HasSuffix(name, "rc")
	})
	return files
}

// namesakes picks the files that a script names, and those whose name or folder is a word of the command:
// flyway.conf for flyway:clean, api/appsettings.json for --project api. It serves programs whose spec lists none.
func (d Disk) namesakes(settings, command []string, scripts []effect.Script) (files []string) {
	pick := func(fits func(file string) bool) {
		picked := slices.DeleteFunc(slices.Clone(settings), func(file string) bool { return !fits(file) })
		if len(picked) <= mostNamesakes {
			files = append(files, picked...)
		}
	}
	pick(func(file string) bool {
		return slices.ContainsFunc(scripts, func(s effect.Script) bool { return strings.Contains(s.Text, filepath.Base(file)) })
	})
	text := strings.Join(slices.Concat([]string{programName(command[0])}, arguments(command)), " ")
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" :#", r) })
	for _, word := range words[:min(len(words), mostTargets)] {
		pick(func(file string) bool {
			stem, _, _ := strings.Cut(strings.TrimPrefix(filepath.Base(file), "."), ".")
			folder := filepath.Dir(file)
			return strings.EqualFold(stem, word) || stem == word+"rc" || folder != d.Project && filepath.Base(folder) == word
		})
	}
	return files
}

// variables returns the files of variables that a program in a folder usually loads.
func (d Disk) variables(dir string) []string {
	files := []string{filepath.Join(dir, ".env"), filepath.Join(dir, ".env.local")}
	return slices.DeleteFunc(files, func(file string) bool { return d.Stat(file) != workspace.File || !d.InProject(d.Resolve(file)) })
}
