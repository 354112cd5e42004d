package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/internal/atomicfile"
	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/rule"
)

// Team is the server that gives this machine its policy and keeps its decisions.
type Team struct {
	// Server is its address, or "" if there is none.
	Server string
	// Fetched is set once there is a copy of its policy, in folder.
	Fetched bool
	folder  string
	// namedBy is the file that chose the server, whose standing the policy shares.
	namedBy *file
}

// TeamPolicy is all that a server can set on a laptop. It is also the settings file that the laptop keeps.
type TeamPolicy struct {
	Permissions map[string][]string `json:"permissions"`
	AutoMode    map[string]any      `json:"autoMode"`
	HasModel    bool                `json:"hasModel"`
	// Programs are the texts of spec files, the strongest first.
	Programs []string `json:"programs,omitempty"`
}

// joinTeam adds the copy of the team's policy to the files, just below managed policy.
func (l *loader) joinTeam(files []*file) []*file {
	var judge Team
	for _, f := range files {
		if f.classifier != (span{}) && (!l.Locks.Classifier || f.origin.Source == SourcePolicy) {
			if f.provider == classifier.TeamServer || f.provider == "" && judge.Server != "" {
				judge = Team{Server: cmp.Or(f.modelServer, judge.Server), namedBy: f}
			} else {
				judge = Team{}
			}
		}
		if f.teamServer != "" {
			l.Team = Team{Server: f.teamServer, namedBy: f}
		}
	}
	if slices.Index(files, judge.namedBy) > slices.Index(files, l.Team.namedBy) {
		l.Team = judge
	}
	if l.Team.Server == "" {
		return files
	}
	l.Team.folder = filepath.Join(paths.State(l.Home), "team", strings.TrimSuffix(fileNameFor(l.Team.Server), ".json"))
	copied := l.read(&rule.Origin{Source: SourceTeam, File: filepath.Join(l.Team.folder, "settings.json"), Anchor: l.Project})
	if l.Team.Fetched = copied != nil; copied == nil {
		l.warn("the team's policy has not been fetched yet: run `autogate doctor`")
		return files
	}
	l.modelIsMissing = judge.Server == l.Team.Server && !copied.hasModel
	managed := slices.IndexFunc(files, func(f *file) bool { return f.origin.Source == SourcePolicy })
	if managed < 0 {
		managed = len(files)
	}
	return slices.Insert(files, managed, copied)
}

// TeamConnection returns how to reach the team's server.
func (s *Settings) TeamConnection() (config classifier.Config, err error) {
	switch f := s.Team.namedBy; {
	case f == nil:
		return config, errors.New(`the settings name no team server: set "team.baseURL"`)
	case f.teamServer == "":
		return s.Classifier()
	default:
		err = f.decode(f.team, &config, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true))
	}
	config.Provider = classifier.TeamServer
	return s.withHome(config), err
}

// ForLaptops returns the policy that a server with these settings hands out.
func (s *Settings) ForLaptops() (TeamPolicy, error) {
	// What someone has let their own agent do on the server's machine is no policy.
	allow := slices.DeleteFunc(slices.Clone(s.Rules.Allow), func(r rule.Rule) bool { return r.Origin.Host && r.Origin.Source != SourcePolicy })
	policy := TeamPolicy{
		HasModel: s.HasModel,
		AutoMode: map[string]any{"classifyAllShell": s.AutoMode.ClassifyAllShell},
		Permissions: map[string][]string{
			"deny":  textsOf(slices.Concat(s.Rules.Deny, s.Ceilings(decision.Deny))),
			"ask":   textsOf(slices.Concat(s.Rules.Ask, s.Ceilings(decision.Ask))),
			"allow": textsOf(allow),
		},
	}
	for _, section := range s.AutoMode.Sections() {
		texts := textsOf(*section.Entries)
		if len(texts) > 0 && strings.HasSuffix(section.Key, "_deny") && !slices.Contains(texts, Defaults) {
			texts = append([]string{Defaults}, texts...) // a laptop keeps the shipped blocks
		}
		policy.AutoMode[section.Key] = texts
	}
	err := s.Broken
	for _, file := range s.SpecFiles() {
		_, fault := file.Parse()
		policy.Programs, err = append(policy.Programs, file.Text), errors.Join(err, fault)
	}
	return policy, err
}

// Keep replaces the copy of the team's policy. One that does not read well leaves the last in force.
func (t Team) Keep(policy TeamPolicy) error {
	programs, files := filepath.Join(t.folder, "programs"), map[string][]byte{}
	for i, text := range policy.Programs {
		files[filepath.Join(programs, fmt.Sprintf("%03d.toml", i))] = []byte(text)
	}
	policy.Programs = nil
	data, err := json.Marshal(policy, json.Deterministic(true))
	switch {
	case policy.Permissions == nil:
		return errors.New("the server's reply is not a policy")
	case len(data) > MaxSize:
		return fmt.Errorf("the team's policy is larger than the limit of %d MiB", MaxSize>>20)
	case err == nil:
		_, err = parse(&rule.Origin{Source: SourceTeam, File: "the team's policy"}, data)
	}
	if err != nil {
		return err
	}
	kept, _ := os.ReadDir(programs) // at first there is no folder
	for _, entry := range kept {
		if path := filepath.Join(programs, entry.Name()); files[path] == nil && strings.HasSuffix(path, ".toml") {
			err = errors.Join(err, os.Remove(path))
		}
	}
	files[filepath.Join(t.folder, "settings.json")] = data
	for path, text := range files {
		if old, _ := os.ReadFile(path); !bytes.Equal(old, text) {
			err = errors.Join(err, atomicfile.Write(path, text, 0o600))
		}
	}
	return err
}
