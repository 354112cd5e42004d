package settings

import (
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
)

const trustVersion = 1

// Grants is what a repository's settings can loosen, as they spell it.
type Grants struct {
	Allow       []string `json:"allow,omitempty"`
	Directories []string `json:"additionalDirectories,omitempty"`
	// Variables are NAME=value, for those that run code.
	Variables []string `json:"env,omitempty"`
	// Programs holds a SpecFile.Grant for each file of specs.
	Programs []string `json:"programs,omitempty"`
}

// Len counts the rules, folders, variables and files of specs.
func (g Grants) Len() int {
	return len(g.Allow) + len(g.Directories) + len(g.Variables) + len(g.Programs)
}

// Tidy sorts the lists and drops repeats.
func (g *Grants) Tidy() {
	g.Allow = slices.Compact(slices.Sorted(slices.Values(g.Allow)))
	g.Directories = slices.Compact(slices.Sorted(slices.Values(g.Directories)))
	g.Variables = slices.Compact(slices.Sorted(slices.Values(g.Variables)))
	g.Programs = slices.Compact(slices.Sorted(slices.Values(g.Programs)))
}

// Trust is what the person has accepted from one repository.
type Trust struct {
	Version    int    `json:"version"`
	Repository string `json:"repository"`
	Grants     `json:",inline"`
}

// keepTrusted drops what the person has not accepted, and lists it as untrusted.
func (l *loader) keepTrusted(allow []rule.Rule, directories []string) ([]rule.Rule, []string) {
	if l.trust == nil {
		repository := l.repository()
		trust, err := readTrust(l.stamp(trustFile(l.Home, repository)))
		if err != nil {
			l.warn("nothing of this repository is trusted: %v", err)
		}
		if l.trust = &trust.Grants; trust.Repository != repository {
			l.trust = &Grants{}
		}
	}
	allow = slices.DeleteFunc(allow, func(r rule.Rule) bool { return setAside(r, r.Text, l.trust.Allow, &l.UntrustedRules) })
	directories = slices.DeleteFunc(directories, func(d string) bool { return setAside(d, d, l.trust.Directories, &l.UntrustedDirectories) })
	return allow, directories
}

func setAside[T any](item T, text string, trusted []string, untrusted *[]T) bool {
	_, found := slices.BinarySearch(trusted, text)
	if !found {
		*untrusted = append(*untrusted, item)
	}
	return !found
}

func trustFolder(home string) string { return filepath.Join(paths.State(home), "trust") }

func trustFile(home, repository string) string {
	return filepath.Join(trustFolder(home), fileNameFor(repository))
}

// fileNameFor names the state that belongs to a path.
func fileNameFor(path string) string {
	hash := fnv.New64a()
	hash.Write([]byte(path))
	return fmt.Sprintf("%016x.json", hash.Sum64())
}

func readTrust(file *stamp) (trust Trust, err error) {
	if file.absent() {
		return Trust{}, nil
	}
	if file.data, err = file.read(); err != nil {
		return Trust{}, locate(file.path, err)
	}
	r := newReader(file.data)
	for key := range r.members() {
		switch key {
		case "version":
			if r.raw() == fmt.Sprint(trustVersion) {
				trust.Version = trustVersion
			}
		case "repository":
			trust.Repository = r.string()
		case "allow":
			trust.Allow = slices.Collect(r.strings())
		case "additionalDirectories":
			trust.Directories = slices.Collect(r.strings())
		case "env":
			trust.Variables = slices.Collect(r.strings())
		case "programs":
			trust.Programs = slices.Collect(r.strings())
		}
	}
	if r.finish(); r.syntax != nil || len(r.faults) > 0 || trust.Version != trustVersion {
		return Trust{}, locate(file.path, errors.New("it is damaged or from a newer version"))
	}
	return trust, nil
}

// TrustedIn returns what is accepted from a project's repository. A damaged record counts as empty.
func TrustedIn(home, project string) Grants {
	repository := Repository(home, project)
	if trust, _ := readTrust(newStamp(trustFile(home, repository))); trust.Repository == repository {
		return trust.Grants
	}
	return Grants{}
}

// UpdateTrust changes what is accepted from a repository. A damaged record counts as empty.
func UpdateTrust(home, repository string, change func(*Grants)) error {
	return withLock(home, func() error {
		path := trustFile(home, repository)
		trust, _ := readTrust(newStamp(path))
		if trust.Repository != repository {
			trust = Trust{Version: trustVersion, Repository: repository}
		}
		change(&trust.Grants)
		if trust.Len() == 0 {
			return os.RemoveAll(path)
		}
		trust.Tidy() // the loader searches the lists
		data, err := json.Marshal(trust, jsontext.WithIndent("  "))
		if err != nil {
			return err
		}
		return atomicfile.Write(path, append(data, '\n'), 0o600)
	})
}

// ListTrust returns every repository's record. An error names those that could not be read.
func ListTrust(home string) (all []Trust, err error) {
	entries, err := os.ReadDir(trustFolder(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		trust, readErr := readTrust(newStamp(filepath.Join(trustFolder(home), entry.Name())))
		if err = errors.Join(err, readErr); trust.Len() > 0 {
			all = append(all, trust)
		}
	}
	slices.SortFunc(all, func(a, b Trust) int { return strings.Compare(a.Repository, b.Repository) })
	return all, err
}
