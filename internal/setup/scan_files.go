package setup

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	deepestFile = 5
	mostWalked  = 50_000
	mostFiles   = 2000
)

// walk visits what lies below root, to a depth, and enters a folder if visit returns true. It follows no symlink.
func (s *scanner) walk(root string, depth int, visit func(path string, entry fs.DirEntry) bool) {
	seen := 0
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if seen++; seen > mostWalked || s.ctx.Err() != nil {
			s.gaps = append(s.gaps, fmt.Sprintf("Only the first %d files and folders of a large tree were looked at.", mostWalked))
			return fs.SkipAll
		}
		if err != nil || path == root {
			return nil //nolint:nilerr // a folder that cannot be listed has nothing to tell
		}
		enter := !holdsOthersCode(entry.Name()) && visit(path, entry)
		if entry.IsDir() && (!enter || strings.Count(path[len(root):], string(filepath.Separator)) >= depth) {
			return fs.SkipDir
		}
		return nil
	})
}

func holdsOthersCode(name string) bool {
	return slices.Contains([]string{
		".git", "node_modules", "vendor", "third_party", "target", "dist", ".venv", "venv", ".terraform", "testdata", "fixtures", "examples",
	}, name)
}

func (s *scanner) scanFiles() {
	if s.space.Project == s.space.Home {
		s.gaps = append(s.gaps, "Setup ran in the home folder, so no project's files were read.")
		return
	}
	read := 0
	s.walk(s.space.Project, deepestFile, func(path string, entry fs.DirEntry) bool {
		name := entry.Name()
		if entry.Type().IsRegular() && read < mostFiles && isConfiguration(name) && s.mayRead(path) {
			read++
			s.progress(fmt.Sprintf("Reading the project's build and deployment files (%d)", read))
			if text, err := s.space.ReadFile(path); err == nil {
				s.harvest(text)
				s.harvestPlaces(text)
			}
		}
		return true
	})
}

// isConfiguration picks the files that name registries and deployment targets. Prose and files of secrets are never opened.
func isConfiguration(name string) bool {
	name = strings.ToLower(name)
	if strings.Contains(name, "secret") || strings.Contains(name, "credential") || strings.HasPrefix(name, ".env") || strings.Contains(name, "lock") {
		return false
	}
	return slices.Contains([]string{".yml", ".yaml", ".toml", ".tf", ".sh", ".mk", ".npmrc", ".yarnrc"}, filepath.Ext(name)) ||
		slices.Contains([]string{"package.json", "pip.conf", "pip.ini", "makefile", "justfile", "jenkinsfile", "tiltfile"}, name) ||
		strings.HasPrefix(name, "dockerfile") || strings.HasPrefix(name, "requirements")
}

// patterns find names in configuration and commands. Each has one group, for the name.
type patterns struct {
	registry, image, cluster, namespace, bucket, host, environment *regexp.Regexp
}

var finders = sync.OnceValue(func() patterns {
	const (
		is     = `["']?[ \t]*[:= \t][ \t]*["']?`
		name   = `(\w[\w.:/@-]*\w)(?:["'\s,;)]|$)`
		domain = `((?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?)`
		// address passes over a user and password. A host must end where a path or the value does.
		address = `[a-z+]+://(?:[^\s/"']*@)?` + domain + `(?:["'\s,;)/]|$)`
	)
	return patterns{
		registry:    regexp.MustCompile(`(?i)(?:registry(?:-url|Server)?|index(?:[-_]url)?|repository-url|GOPROXY|\[\[tool\.\w+\.(?:source|index)\]\][^\[]*?url)` + is + address),
		image:       regexp.MustCompile(`(?im)(?:^FROM(?: +--\S+)*|\bimage:|\brepository:|\bdocker +(?:push|pull|login)|\bregistry:) +["']?` + domain + `(?:["'\s/]|$)`),
		cluster:     regexp.MustCompile(`(?i)(?:kubectl[^\n|;&]*?--context|--kube-?context|use-context|--cluster(?:-name)?|\bkubeContext|\bcluster[_-]?name|update-kubeconfig +--name|get-credentials)` + is + name),
		namespace:   regexp.MustCompile(`(?:(?:kubectl|helm) [^\n|;&]*?-n|--namespace|\bnamespace:)` + is + name),
		bucket:      regexp.MustCompile(`\b((?:s3|gs)://[a-z0-9][a-z0-9.-]+[a-z0-9])(?:["'\s,;)/]|$)`),
		host:        regexp.MustCompile(address),
		environment: regexp.MustCompile(`(?:\benvironment:|--profile|--project|--stage|--env(?:ironment)?|workspace select)` + is + name),
	}
})

func eachName(pattern *regexp.Regexp, text string, take func(name string)) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		take(match[1])
	}
}

// harvest takes the names of shared systems from a file or an agent's command.
func (s *scanner) harvest(text string) {
	eachName(finders().cluster, text, s.clusters.add)
	eachName(finders().namespace, text, s.namespaces.add)
	eachName(finders().host, text, s.noteIfProduction)
	eachName(finders().environment, text, s.noteIfProduction)
}

// harvestPlaces takes the places that a proposal may name as trusted. Only the
// project's files count: where an agent once sent something proves nothing.
func (s *scanner) harvestPlaces(text string) {
	eachName(finders().registry, text, s.addRegistry)
	eachName(finders().image, text, s.addRegistry)
	eachName(finders().bucket, text, s.buckets.add)
}

// addRegistry leaves out public registries, where anyone can receive what is sent.
func (s *scanner) addRegistry(host string) {
	host = strings.ToLower(host)
	public := slices.ContainsFunc([]string{
		"npmjs.org", "npmjs.com", "yarnpkg.com", "pypi.org", "pytorch.org", "crates.io", "golang.org", "rubygems.org", "docker.io", "docker.com",
		"ghcr.io", "gcr.io", "quay.io", "k8s.io", "mcr.microsoft.com", "public.ecr.aws", "github.com", "gitlab.com", "docker.pkg.dev", "terraform.io",
	}, func(domain string) bool {
		return host == domain || strings.HasSuffix(host, "."+domain) || strings.HasSuffix(host, "-"+domain)
	})
	if !public {
		s.registries.add(host)
	}
}
