package names

import "testing"

func TestHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://me:pw@Example.com.:8443/a@b": "example.com",
		"git@example.com:team/app.git":        "example.com",
		"https://a.test#@b.test":              "a.test",
		`https://a.test\@b.test`:              "a.test",
		"a.test/next?to=https://b.test":       "a.test",
		"[::1]:5432":                          "::1",
		"::1":                                 "::1",
	} {
		if got := Host(address); got != want {
			t.Errorf("Host(%q) = %q, want %q", address, got, want)
		}
	}
}
