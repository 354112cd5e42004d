package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/autogate/autogate/internal/paths"
	"github.com/autogate/autogate/internal/settings"
)

const (
	userFile = "home/.config/autogate/settings.json"
	existing = `{
  // mine
  "theme": "dark",
  "permissions": {
    "allow": ["Bash(ls *)", "Bash(python *)"],
    "deny": ["Read(//**/private/**)"]
  }
}
`
	plain = `{"environment": ["A fact."], "mode": "append", "scope": "user"}`
	// fakeToken is split so that no scanner takes it for a leak.
	fakeToken = "ghp_" + "Zq8Lm3Xv7Rt2Kp9Wn4Bc6Yd1Hs5Fj0Ga3Ue7"
)

// machine is a home, a project and a temp folder.
type machine struct {
	*testing.T
	settings.Sources
	root string
}

func newMachine(t *testing.T) machine {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	m := machine{t, settings.Sources{Home: root + "/home", Project: root + "/home/src/shop", PolicyDir: root + "/policy", HostPolicyDir: root + "/policy"}, root}
	m.write(userFile, existing)
	m.write("tmp/other", "")
	t.Setenv("TMPDIR", root+"/tmp")
	return m
}

func (m machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m machine) write(name, text string) string {
	path := filepath.Join(m.root, name)
	m.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func (m machine) settings() string {
	data, err := os.ReadFile(paths.UserSettings(m.Home))
	m.must(err)
	return string(data)
}

func (m machine) refuses(want Code, apply func() (Applied, error)) {
	m.Helper()
	before := m.settings()
	_, err := apply()
	if refusal, ok := errors.AsType[*Error](err); !ok || refusal.Code != want || strings.Contains(refusal.Reason, fakeToken) {
		m.Errorf("got %#v, want %s", err, want)
	}
	if left, _ := os.ReadDir(paths.Config(m.Home)); m.settings() != before || len(left) != 1 {
		m.Errorf("the settings changed to %s, beside %v", m.settings(), left)
	}
}

func TestRefusedFiles(t *testing.T) {
	for name, test := range map[string]struct {
		want Code
		file func(m machine) string
	}{
		"wrong hash":        {HashMismatch, func(m machine) string { return m.write("tmp/p.json", plain+" ") }},
		"oversize":          {TooLarge, func(m machine) string { return m.write("tmp/p.json", plain+strings.Repeat(" ", largestProposal)) }},
		"wrong folder":      {BadPath, func(m machine) string { return m.write("tmp-beside/p.json", plain) }},
		"climbing out":      {BadPath, func(m machine) string { m.write("p.json", plain); return m.root + "/tmp/../p.json" }},
		"relative":          {BadPath, func(machine) string { return "p.json" }},
		"folder":            {BadPath, func(m machine) string { return filepath.Dir(m.write("tmp/d/p.json", plain)) }},
		"missing":           {ReadFailed, func(m machine) string { return m.root + "/tmp/p.json" }},
		"deny-covered path": {ReadDenied, func(m machine) string { return m.write("tmp/private/p.json", plain) }},
		"symlink": {BadPath, func(m machine) string {
			m.must(os.Symlink(m.write("tmp/p.json", plain), m.root+"/tmp/link"))
			return m.root + "/tmp/link"
		}},
		"symlinked folder": {BadPath, func(m machine) string {
			m.must(os.Symlink(filepath.Dir(m.write("out/p.json", plain)), m.root+"/tmp/link"))
			return m.root + "/tmp/link/p.json"
		}},
		"hard link": {BadPath, func(m machine) string {
			m.must(os.Link(m.write("p.json", plain), m.root+"/tmp/link"))
			return m.root + "/tmp/link"
		}},
		"broken settings": {BrokenSettings, func(m machine) string { m.write(userFile, existing+"}"); return m.write("tmp/p.json", plain) }},
		"settings that would pass the limit": {WriteFailed, func(m machine) string {
			m.write(userFile, "{}"+strings.Repeat(" ", settings.MaxSize-2))
			return m.write("tmp/p.json", plain)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			path := test.file(m)
			m.refuses(test.want, func() (Applied, error) { return ApplyFile(m.Sources, path, hash([]byte(plain)), "") })
		})
	}
}

func TestRefusedProposals(t *testing.T) {
	with := func(members string) string { return `{"environment": ["A fact."], "scope": "user", ` + members + "}" }
	for name, test := range map[string]struct {
		want Code
		text string
	}{
		"scope mismatch":          {ScopeMismatch, `{"environment": ["A fact."], "scope": "project"}`},
		"not JSON":                {InvalidProposal, fakeToken},
		"unknown key":             {InvalidProposal, with(`"permissions": {}`)},
		"another mode":            {InvalidProposal, with(`"mode": "replace"`)},
		"no environment":          {InvalidProposal, `{"scope": "user"}`},
		"defaults in environment": {InvalidProposal, `{"environment": ["$defaults", "A fact."], "scope": "user"}`},
		"missing defaults":        {InvalidProposal, with(`"hard_deny": ["A block."]`)},
		"over-broad allow":        {InvalidProposal, with(`"allow": ["$defaults", "Run any shell command."]`)},
		"secret":                  {InvalidProposal, with(`"allow": ["$defaults", "Use ` + fakeToken + `"]`)},
		"hidden text":             {InvalidProposal, with(`"allow": ["$defaults", "a\u202eb"]`)},
		"malformed removal":       {InvalidProposal, with(`"remove_from_permissions_allow": ["Bash(python *"]`)},
		"too many removals":       {InvalidProposal, with(`"remove_from_permissions_allow": [` + strings.Repeat(`"Bash(python *)",`, mostRemovals+1) + "]")},
		"removal not flagged":     {NotFlagged, with(`"remove_from_permissions_allow": ["Bash(python *)", "Bash(ls *)"]`)},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			path := m.write("tmp/p.json", test.text)
			m.refuses(test.want, func() (Applied, error) { return ApplyFile(m.Sources, path, hash([]byte(test.text)), "user") })
		})
	}
}

func TestApplyKeepsTheRest(t *testing.T) {
	m := newMachine(t)
	const hostText = `{"permissions": {"allow": ["Bash(node *)"]}}`
	hostFile := m.write("home/.claude/settings.json", hostText)
	path, sum, err := Save(Proposal{Environment: []string{"A fact."}, SoftDeny: []string{"$defaults", "A block."}, Remove: []string{"Bash(python *)", "Bash(node *)"}})
	m.must(err)
	applied, err := ApplyFile(m.Sources, path, strings.ToUpper(sum), "")
	m.must(err)
	want := Applied{paths.UserSettings(m.Home), map[string]int{"environment": 1, "soft_deny": 1}, []string{"Bash(python *)"}, []string{"Bash(node *)"}, nil}
	if diff := cmp.Diff(want, applied) + cmp.Diff(`{
  // mine
  "theme": "dark",
  "permissions": {
    "allow": ["Bash(ls *)"],
    "deny": ["Read(//**/private/**)"],
    "suspendedAllow": [
      "Bash(node *)"
    ]
  },
  "autoMode": {
    "environment": [
      "$defaults",
      "A fact."
    ],
    "soft_deny": [
      "$defaults",
      "A block."
    ]
  }
}
`, m.settings()); diff != "" {
		t.Error(diff)
	}
	if data, _ := os.ReadFile(hostFile); string(data) != hostText || len(settings.Load(m.Sources).Rules.Allow) != 1 {
		t.Error("the host's rule must stay in its file, and be out of force")
	}
}

func TestAppendLoosensNothingThatWasTakenOut(t *testing.T) {
	m := newMachine(t)
	m.write(userFile, `{"autoMode": {"environment": ["e", "e"], "allow": ["a"], "hard_deny": ["h"]}}`)
	for range 2 {
		_, err := Apply(m.Sources, Proposal{Environment: []string{"e", "f"}, Allow: []string{"$defaults", "b"}, HardDeny: []string{"$defaults", "i"}})
		m.must(err)
	}
	if want := `{"autoMode": {"environment": ["e", "f"], "allow": ["a", "b"], "hard_deny": ["h", "$defaults", "i"]}}`; m.settings() != want {
		t.Error(m.settings())
	}
}

func TestConcurrentAppliesLoseNothing(t *testing.T) {
	m := newMachine(t)
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if _, err := Apply(m.Sources, Proposal{Environment: []string{fmt.Sprint("Fact ", i)}}); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got := settings.Load(m.Sources).AutoMode.Environment; len(got) != 9 {
		t.Errorf("got %v", got)
	}
}

func TestSizeWarnings(t *testing.T) {
	for _, test := range []struct{ entries, length, warnings int }{{10, 10, 0}, {manyEntries + 1, 10, 1}, {10, 6000, 1}, {100, 6000, 2}} {
		var proposal Proposal
		for i := range test.entries {
			proposal.Environment = append(proposal.Environment, fmt.Sprint(i, strings.Repeat(" x", test.length/2)))
		}
		if applied, err := Apply(newMachine(t).Sources, proposal); err != nil || len(applied.Warnings) != test.warnings {
			t.Errorf("%+v: got %q, %v", test, applied.Warnings, err)
		}
	}
}
