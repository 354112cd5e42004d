package rule

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
)

func TestPathPatterns(t *testing.T) {
	for _, test := range []struct {
		specifier, file string
		stops, allows   bool
	}{
		{"//etc/**", "/etc/a/b", true, true},
		{"//etc/**", "/etcetera", false, false},
		{"~/.aws", "/h/.aws/config", true, true},
		{"/notes/*.md", "/h/.claude/notes/a.md", true, true},
		{"/notes/*.md", "/h/p/notes/a.md", false, false},
		{".env", "/h/p/a/.env", true, true},
		{".env", "/h/.env", false, false},
		{".env", "/h/p/.env.example", false, false},
		{"./.env", "/h/p/a/.env", true, false},
		{"*.pem", "/h/p/a/b.pem", true, true},
		{"secrets/**", "/h/p/secrets", true, true},
		{"secrets/**", "/h/p/a/secrets/b", true, false},
		{"secrets/", "/h/p/secrets/b", true, true},
		{"a/b/**", "/h/p/x/a/b/c", false, false},
		{"src/*.go", "/h/p/src/a/b.go", false, false},
		{"src/**/*.go", "/h/p/src/b.go", true, true},
		{"../docs/**", "/h/docs/a", true, true},
		{"**", "/h/p/a", true, true},
		{"//**/id_*", "/x/y/id_a", true, true},
		{"*.{pem,key}", "/h/p/a.key", true, false},
		{"{{name}}/a", "/h/p/{{name}}/a", true, true},
		{`app/\(auth\)/**`, "/h/p/app/(auth)/a", true, true},
		{"a/[b", "/h/p/a/[b", true, true},
		{"Secrets/**", "/h/p/secrets/a", false, false},
	} {
		set := Set{Deny: rules("Read(" + test.specifier + ")")}
		set.Allow = set.Deny
		call := toolCall("Bash", "{}", effect.Effect{Kind: effect.Read, Target: test.file})
		_, stops := set.Denies(call)
		_, allows := set.Allows(call, Cover{})
		if stops != test.stops || allows != test.allows {
			t.Errorf("%s on %s: stops %v, allows %v", test.specifier, test.file, stops, allows)
		}
	}
}

func TestWhichEffectsAPathRuleCovers(t *testing.T) {
	const file = "/h/p/a"
	read, write := effect.Effect{Kind: effect.Read, Target: file}, effect.Effect{Kind: effect.Write, Target: file}
	for _, test := range []struct {
		rule                 string
		e                    effect.Effect
		denies, asks, allows bool
	}{
		{"Read(a)", write, true, false, false},
		{"Edit(a)", write, true, true, true},
		{"Edit(a)", read, false, false, true},
		{"Write(a)", write, true, true, false},
		{"Edit", write, true, true, false},
		{"Edit(a)", effect.Effect{Kind: effect.Delete, Target: file, Irreversible: true}, true, true, false},
		{"Read(a)", effect.Effect{Kind: effect.Read, Target: "/x", Link: file}, true, true, false},
		{"Read(a)", effect.Effect{Kind: effect.Read, Target: file, Link: "/x"}, true, true, false},
		{"Read(a)", effect.Effect{Kind: effect.Read, Target: file, Place: "box"}, false, false, false},
	} {
		set, call := Set{rules(test.rule), rules(test.rule), rules(test.rule)}, toolCall("Bash", "{}", test.e)
		_, denies := set.Denies(call)
		_, asks := set.Asks(call)
		_, allows := set.Allows(call, Cover{})
		if denies != test.denies || asks != test.asks || allows != test.allows {
			t.Errorf("%s on %+v: denies %v, asks %v, allows %v", test.rule, test.e, denies, asks, allows)
		}
	}
}

func TestExceptionsFoldersAndCase(t *testing.T) {
	denied := func(set Set, call Call) bool { _, ok := set.Denies(call); return ok }
	reading := func(file string) Call { return toolCall("Read", "{}", effect.Effect{Kind: effect.Read, Target: file}) }
	if denied(Set{Deny: rules("Read(.env*)", "Read(!.env.example)")}, reading("/h/p/.env.example")) {
		t.Error("an exception in the same file must hold")
	}
	if !denied(Set{Deny: append(rules("Read(.env*)"), rules("Read(!.env*)")...)}, reading("/h/p/.env")) {
		t.Error("an exception in another file must not hold")
	}
	call := reading("/h/p/conf/Keys/a")
	call.Cwd, call.FoldCase = "/h/p/src", true
	if !denied(Set{Deny: rules("Read(./conf/keys/A*)")}, call) {
		t.Error("a rule must hold after cd, and in any case on such a volume")
	}
}

// tree makes files, and symlinks written as "name -> target", and returns a call in that project.
func tree(t *testing.T, names ...string) Call {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range names {
		name, target, link := strings.Cut(name, " -> ")
		path := filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(path), 0o700)
		if err == nil && link {
			err = os.Symlink(target, path)
		} else if err == nil {
			err = os.WriteFile(path, nil, 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return Call{Tool: "Bash", Project: root, Cwd: root, Home: root, Reaches: func(_ effect.Effect, under string, match func(string) bool) (found string, ok bool) {
		_ = filepath.WalkDir(under, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !ok && !entry.IsDir() && match(path) {
				found, ok = path, true
			}
			return nil
		})
		return found, ok
	}}
}

func TestRecursiveEffects(t *testing.T) {
	call := tree(t, "src/a.go", "conf/keys/k", "conf/tls.pem")
	set := Set{Deny: rules("Read(conf/keys/**)", "Read(*.pem)", "Read(absent/x)")}
	for _, test := range []struct {
		program, folder string
		e               effect.Effect
		want            string
	}{
		{"grep", ".", effect.Effect{Kind: effect.Read}, "Add --exclude-dir=keys --exclude='*.pem' to"},
		{"rg", "conf", effect.Effect{Kind: effect.Read}, "Add -g '!keys' -g '!*.pem' to"},
		{"mv", "conf", effect.Effect{Kind: effect.Delete, Action: effect.ActMove}, "Name a narrower"},
		{"grep", "src", effect.Effect{Kind: effect.Read}, ""},
		{"rm", "conf", effect.Effect{Kind: effect.Delete}, ""},
	} {
		test.e.Target, test.e.Tree, test.e.Command = filepath.Join(call.Project, test.folder), &effect.Tree{}, 1
		call.Analysis = &effect.Analysis{Effects: []effect.Effect{test.e}, Commands: []effect.Command{{Words: []string{test.program}}}}
		if hit, ok := set.Denies(call); ok != (test.want != "") || !strings.HasPrefix(hit.Hint, test.want) {
			t.Errorf("%s %s: got %v, %q", test.program, test.folder, ok, hit.Hint)
		}
	}
}

func TestSymlinkedFolders(t *testing.T) {
	call := tree(t, "vault/k", "real/src/a", ".aws -> vault", "project -> real", "real/docs -> ../vault")
	root := call.Home
	call.Project, call.Cwd = root+"/project", root+"/project"
	var set Set
	for i := range 2 * listAfter {
		set.Deny = append(set.Deny, rules(fmt.Sprintf("Read(~/none%d)", i))...)
	}
	set.Deny = append(set.Deny, rules("Read(~/.aws/**)")...)
	set.Allow = rules("Edit(src/**)", "Edit(docs/**)")

	call.Analysis = &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Write, Target: root + "/vault/k", Link: root + "/project/docs/k"}}}
	if _, ok := set.Denies(call); !ok {
		t.Error("a deny rule must follow a symlink in its own path")
	}
	direct := call
	direct.Analysis = &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Read, Target: root + "/vault/k"}}}
	if _, ok := (&Set{Deny: rules("Read(./docs/**)")}).Denies(direct); !ok {
		t.Error("a denied name that is a symlink must guard where it leads")
	}
	if _, ok := set.Allows(call, Cover{}); ok {
		t.Error("a symlink in the project must not widen an allow rule")
	}
	call.Analysis = &effect.Analysis{Effects: []effect.Effect{{Kind: effect.Write, Target: root + "/real/src/a", Link: root + "/project/src/a"}}}
	if _, ok := set.Allows(call, Cover{}); !ok {
		t.Error("an allow rule must hold in a project that is reached through a symlink")
	}
}
