package settings

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
)

// specFolder is a place where people describe their own programs.
type specFolder struct{ source, path string }

// specFolders lists the folders that may loosen anything, the strongest first.
func (l *loader) specFolders() []specFolder {
	folders := []specFolder{{SourcePolicy, cmp.Or(l.PolicyDir, paths.Policy())}}
	if l.Team.Fetched {
		folders = append(folders, specFolder{SourceTeam, l.Team.folder})
	}
	folders = append(folders, specFolder{SourceUser, paths.Config(l.Home)})
	if l.OtherHome != "" {
		folders = append(folders, specFolder{SourceUser, paths.Config(l.OtherHome)})
	}
	for _, root := range l.projectRoots() {
		folders = append(folders, specFolder{SourceProject, filepath.Join(root, ".autogate")})
	}
	return slices.DeleteFunc(folders, func(folder specFolder) bool {
		return !l.mayLoosen(&rule.Origin{Source: folder.source}) || l.managedRulesOnly && folder.source != SourcePolicy
	})
}

// SpecFile is a file in which people describe their own programs.
type SpecFile struct {
	Source, Path, Text string
	// Untrusted is set for a repository's file whose present text the person has not accepted.
	Untrusted bool
	// Unread says why the file, or its folder, cannot be read.
	Unread error
}

// Grant is how a record of trust names the file as it is now.
func (f SpecFile) Grant() string {
	return fmt.Sprintf("%s@%x", filepath.Base(f.Path), sha256.Sum256([]byte(f.Text)))
}

// Parse reads the file's specs.
func (f SpecFile) Parse() (*spec.File, error) {
	if f.Unread != nil {
		return nil, f.Unread
	}
	return spec.Parse(f.Path, f.Text)
}

// SpecFiles reads the files as they are now, the strongest first.
func (s *Settings) SpecFiles() (files []SpecFile) {
	var trusted []string
	for _, folder := range s.specFolders {
		dir := filepath.Join(folder.path, "programs")
		entries, err := os.ReadDir(dir)
		if err != nil && !newStamp(dir).absent() {
			files = append(files, SpecFile{Source: folder.source, Path: dir, Unread: err, Untrusted: folder.source == SourceProject})
		}
		if folder.source == SourceProject && len(entries) > 0 {
			trusted = s.trustedSpecs()
		}
		for _, entry := range entries {
			if name := entry.Name(); strings.EqualFold(filepath.Ext(name), ".toml") && !strings.HasPrefix(name, ".") {
				file := ReadSpecFile(filepath.Join(dir, name))
				file.Source, file.Untrusted = folder.source, folder.source == SourceProject && !slices.Contains(trusted, file.Grant())
				files = append(files, file)
			}
		}
	}
	return files
}

// ReadSpecFile reads one file.
func ReadSpecFile(path string) SpecFile {
	file := newStamp(path)
	if err := file.load(path); err != nil {
		return SpecFile{Path: path, Unread: err}
	}
	text, err := jsonc.Decode(file.data)
	if err != nil {
		return SpecFile{Path: path, Unread: fmt.Errorf("%s: %w", path, err)}
	}
	return SpecFile{Path: path, Text: string(text)}
}

func (l *loader) acceptedSpecs() []string {
	trust, _ := readTrust(newStamp(trustFile(l.Home, l.repository()))) // what cannot be read is not trusted
	if trust.Repository != l.repository() {
		return nil
	}
	return trust.Programs
}

// Specs returns a catalog of people's own specs, which reads their files when it is first asked.
func (s *Settings) Specs() spec.Catalog {
	var files []SpecFile
	read, parsed := false, map[string]*spec.File{}
	return func(name string) (*spec.Program, error) {
		if !read {
			files, read = s.SpecFiles(), true
		}
		for _, file := range files {
			// A file that cannot be read may describe any program.
			if file.Untrusted || file.Unread == nil && !strings.Contains(file.Text, name) {
				continue
			}
			if parsed[file.Path] == nil {
				specs, err := file.Parse()
				if err != nil {
					return nil, err
				}
				parsed[file.Path] = specs
			}
			if program := parsed[file.Path].Program(name); program != nil {
				return program, nil
			}
		}
		return nil, nil
	}
}
