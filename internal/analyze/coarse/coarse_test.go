package coarse

import (
	"slices"
	"strings"
	"testing"
)

func TestArgumentsAreKnownOnlyWhereSpelledOut(t *testing.T) {
	for _, test := range []struct {
		dialect Dialect
		src     string
		want    []string
	}{
		{Ruby, `FileUtils.rm_rf(File.join(Dir.home, "a"), "b")`, []string{"~/a", "b"}},
		{Ruby, `sh "rm a" if ready`, []string{"rm a"}},
		{PHP, `unlink("a/$name");`, []string{"a/" + Hole}},
		{Perl, `unlink "a" . "b"`, []string{"a/" + Hole + "/b"}},
		{Braces, "Command::new(\"rm\")\n  .args([\"-r\", \"a\"]).output().expect(\"failed\");", []string{"rm", "-r", "a"}},
		{Braces, `File("a").deleteRecursively()`, []string{"a"}},
		{Braces, "import (\n\tweb \"net/http\"\n)\nfunc f() { web.Get(u) }", []string{Hole}},
		{Braces, `use std::process::Command as C; fn f() { C::new("rm").status(); }`, []string{"rm"}},
		{Braces, `os.RemoveAll(dir)`, []string{Hole}},
	} {
		if signs := Scan(test.dialect, test.src).Signs; len(signs) != 1 || !slices.Equal(signs[0].Args, test.want) {
			t.Errorf("%s\n\tgave %+v, want one sign with %q", test.src, signs, test.want)
		}
	}
}

func TestConnectionsOfAnyProtocolAreSigns(t *testing.T) {
	for src, dialect := range map[string]Dialect{
		`tls.Dial("tcp", host, nil)`: Braces, `d.DialContext(ctx, "tcp", host)`: Braces, `var s = new Socket(a, b);`: Braces,
		`await http.delete(Uri.parse(u));`: Braces, `final dio = Dio();`: Braces, `AF.request(u)`: Braces,
		`Net::IMAP.new(host)`: Ruby, `$c = ldap_connect($host);`: PHP,
	} {
		reaches := func(sign Sign) bool { return sign.Kind == Requests || sign.Kind == Service }
		if signs := Scan(dialect, src).Signs; !slices.ContainsFunc(signs, reaches) {
			t.Errorf("%s\n\tgave %+v, want a request or a service", src, signs)
		}
	}
}

func TestRuleTakesEitherQuote(t *testing.T) {
	if kind, block := Rule("sh_binary(name = 'a', srcs = ['a.sh'])\n", "a"); kind != "sh_binary" || !strings.Contains(block, `"a.sh"`) {
		t.Errorf("got %q, %q", kind, block)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{`s{a}{b}e; y/a/b`, `s{a}`, "x = `a\n", `"#{"`, `/* a`, `open(F, ">a")`, `a.b().delete()`, "task :a do\n  b\n", `tr(a)(`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, src string) {
		for dialect := Braces; dialect <= PHP; dialect++ {
			for _, sign := range Scan(dialect, src).Signs {
				if sign.Kind == 0 || sign.Name == "" {
					t.Errorf("incomplete sign %+v", sign)
				}
			}
		}
		Definitions(src)
		Rule(src, "a")
	})
}

// BenchmarkScan reads ordinary code, and texts that would take quadratic time without care.
func BenchmarkScan(b *testing.B) {
	for name, part := range map[string]string{"code": "total := sum(items, \"a\") // a note\n", "signs": "system(", "slashes": "s/[", "strings": `"#{`} {
		src := strings.Repeat(part, 500_000/len(part))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Scan(Braces, src)
				Scan(Perl, src)
			}
		})
	}
}
