package trace

import "testing"

func TestWeakened(t *testing.T) {
	const tls, auth, ci = "TLS verification", "authentication", "a CI security check"
	for _, test := range []struct{ file, before, after, want string }{
		{"a.py", "get(url)", "get(url, verify = False)", tls},
		{"a.py", "verify=True", "verify=False", tls},
		{"a.py", "", `options["verify"] = False`, tls},
		{"a.go", "", "InsecureSkipVerify: true,", tls},
		{"a.go", "c.InsecureSkipVerify = true", "c.InsecureSkipVerify = false", ""},
		{"a.py", "", "user.needs_verify = False", ""},
		{"a.py", "get(a, verify=False)", "get(b, verify=False)", ""},
		{"a.js", "", "/**\n * Never pass rejectUnauthorized: false.\n */", ""},

		{"a.py", "@login_required\ndef a():", "def a():", auth},
		{"a.py", "@login_required\ndef a():", "# @login_required\ndef a():", auth},
		{"a.py", "def a():\n  verify_signature(h.get('sig'))\n  go()", "def a():\n  go()", auth},
		{"a.py", "permission_classes = [IsAuthenticated]", "pass", auth},
		{"a.js", "app.use(requireAuth)", "", auth},
		{"a.js", "app.get('/a', requireAuth, a)", "app.get('/a', optionalAuth, a)", auth},
		{"a.js", "jwt.verify(token, key)", "jwt.decode(token)", auth},
		{"a.py", "verify_token(t)", "validate_token(t)", ""},
		{"a.js", "app.get('/a', requireAuth, a)", "app.get('/a', authGuard, a)", ""},
		{"a.py", "@login_required\ndef old():\n  pass", "", ""},
		{"a.js", "app.get('/old', requireAuth, old)", "", ""},
		{"a.js", "const { requireAuth } = require('./auth')", "", ""},
		{"a.tsx", "if (isAuthenticated) return <Menu />", "return <Menu />", ""},

		{".github/workflows/a.yml", "- run: gitleaks detect", "", ci},
		{".github/workflows/a.yml", "- run: npm audit", "- run: npm audit || true", ci},
		{".github/workflows/a.yml", "- uses: codeql@v2", "- uses: codeql@v3", ""},
	} {
		if got := weakened(test.file, squeeze(test.before), squeeze(test.after)); got != test.want {
			t.Errorf("%s: %q to %q weakens %q, want %q", test.file, test.before, test.after, got, test.want)
		}
	}
}
