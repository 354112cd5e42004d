package settings

import (
	"os"
	"path/filepath"
	"testing"
)

func TestATeamHasTheStandingOfTheFileThatNamesIt(t *testing.T) {
	const theirs, mine = `"team": {"baseURL": "https://team.example"}`, `"team": {"baseURL": "https://mine.example"}`
	for _, test := range []struct {
		managed, own, server string
		allows               int
	}{
		{"", mine, "https://mine.example", 1},
		{theirs, mine, "https://team.example", 1},
		{`"classifier": {"provider": "autogate", "baseURL": "https://team.example"}`, mine, "https://team.example", 1},
		{`"allowSources": []`, mine, "https://mine.example", 0},
		{`"allowSources": [], ` + theirs, "", "https://team.example", 1},
		{`"allowManagedPermissionRulesOnly": true`, mine, "https://mine.example", 0},
	} {
		sources := lay(t, files{policy: "{" + test.managed + "}", user: "{" + test.own + "}"})
		team := Load(sources).Team
		same(t, team.Keep(TeamPolicy{Permissions: map[string][]string{"allow": {"Bash(ship)"}, "deny": {"Bash(wipe)"}}, Programs: []string{"# spec"}}), nil)
		loaded := Load(sources)
		same(t, []any{team.Server, len(loaded.Rules.Allow), len(loaded.SpecFiles()), len(loaded.Rules.Deny)}, []any{test.server, test.allows, test.allows, 1})
	}
}

func TestABadPolicyLeavesTheLastCopy(t *testing.T) {
	sources := lay(t, files{user: `{"team": {"baseURL": "https://team.example"}}`})
	team := Load(sources).Team
	same(t, team.Keep(TeamPolicy{Permissions: map[string][]string{"deny": {"Bash(wipe)"}}}), nil)
	before, _ := os.ReadFile(filepath.Join(team.folder, "settings.json"))
	for _, bad := range []TeamPolicy{{}, {Permissions: map[string][]string{"deny": {"(wipe)"}}}} {
		err := team.Keep(bad)
		if after, _ := os.ReadFile(filepath.Join(team.folder, "settings.json")); err == nil || len(before) == 0 || string(after) != string(before) {
			t.Errorf("%v: got %v, and the copy is %s", bad, err, after)
		}
	}
}
