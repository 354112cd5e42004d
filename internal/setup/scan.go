package setup

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/redact"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
)

// Choices are the person's answers.
type Choices struct {
	Posture string `json:"posture"`
	Scope   string `json:"scope"`
	Depth   string `json:"depth"`
}

// Postures lists the values of Choices.Posture.
func Postures() []string { return []string{"work", "open-source", "hobby", "mixed"} }

// Scopes lists the values of Choices.Scope.
func Scopes() []string { return []string{"user", "project"} }

// Depths lists the values of Choices.Depth. Each adds to the one before.
func Depths() []string { return []string{"project", "history", "repos"} }

// Facts is all that a scan keeps, and all that a model is sent. It holds short
// names only: no sentence from a repository, and no argument but a target's name.
type Facts struct {
	Choices           `json:",inline"`
	Remotes           []string `json:"remotes,omitempty"`
	ProtectedBranches []string `json:"protectedBranches,omitempty"`
	Registries        []string `json:"registries,omitempty"`
	Clusters          []string `json:"clusters,omitempty"`
	Namespaces        []string `json:"namespaces,omitempty"`
	Buckets           []string `json:"buckets,omitempty"`
	ProductionNames   []string `json:"productionNames,omitempty"`
	// Tools are the programs in use that reach shared systems.
	Tools []string `json:"tools,omitempty"`
	// OtherRepositories are the remotes of the person's other checkouts.
	OtherRepositories []string  `json:"otherRepositories,omitempty"`
	Flagged           []Flagged `json:"flaggedAllowRules,omitempty"`
	// Gaps says what could not be read.
	Gaps []string `json:"gaps,omitempty"`

	repository string
}

// mostNames bounds each list of Facts.
const mostNames = 20

// tally counts how often each name was seen.
type tally map[string]int

var plainName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w[\w./:@+-]{0,99}$`) })

func (t tally) add(name string) {
	if plainName().MatchString(name) && !redact.Contains(name) {
		t[name]++
	}
}

// top returns the most frequent names.
func (t tally) top() []string {
	names := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], strings.Compare(a, b)) })
	return names[:min(len(names), mostNames)]
}

type scanner struct {
	settings.Sources
	ctx      context.Context
	loaded   *settings.Settings
	space    *workspace.Workspace
	progress func(step string)
	gaps     []string

	remotes, branches, registries, clusters, namespaces, buckets, production, tools, others tally
}

// Scan gathers facts, telling progress what it is reading. It runs nothing that a repository controls.
func Scan(ctx context.Context, sources settings.Sources, choices Choices, progress func(step string)) (Facts, error) {
	loaded, err := Load(sources)
	if err != nil {
		return Facts{}, err
	}
	s := &scanner{
		Sources: sources, ctx: ctx, loaded: loaded, progress: progress,
		space:   workspace.New(ctx, workspace.Layout{Home: sources.Home, Project: sources.Project}),
		remotes: tally{}, branches: tally{}, registries: tally{}, clusters: tally{}, namespaces: tally{},
		buckets: tally{}, production: tally{}, tools: tally{}, others: tally{},
	}
	s.scanRepository()
	s.scanFiles()
	s.scanSessions(choices.Scope == "project")
	if choices.Depth != "project" {
		s.scanShellHistory()
	}
	if choices.Depth == "repos" {
		s.scanOtherRepositories()
	}
	if ctx.Err() != nil {
		return Facts{}, Refuse(Cancelled, "the scan was cancelled")
	}
	for _, names := range []tally{s.clusters, s.namespaces, s.buckets} {
		for name := range names {
			s.noteIfProduction(name)
		}
	}
	return Facts{
		Choices: choices, repository: settings.Repository(sources.Home, sources.Project), Remotes: s.remotes.top(), ProtectedBranches: s.branches.top(),
		Registries: s.registries.top(), Clusters: s.clusters.top(), Namespaces: s.namespaces.top(), Buckets: s.buckets.top(),
		ProductionNames: s.production.top(), Tools: s.tools.top(), OtherRepositories: s.others.top(),
		Flagged: flag(loaded.Rules.Allow, loaded.UntrustedRules), Gaps: s.gaps,
	}, nil
}

func (s *scanner) noteIfProduction(name string) {
	if effect.LooksProduction(name) {
		s.production.add(name)
	}
}

// mayRead reports whether the scan goes on, and no deny rule covers the file.
func (s *scanner) mayRead(path string) bool {
	_, denied := readDenied(s.loaded, s.Sources, s.space.Resolve(path), path)
	return s.ctx.Err() == nil && !denied
}
