package trace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/workspace"
)

// switchedOff lists, without spaces or quotes and in lower case, code that turns a security check off.
var switchedOff = []struct{ check, spellings string }{
	{"TLS verification", "(verify=false ,verify=false .verify=false \nverify=false [verify]=false tls_verify=false tlsverify=false verify_ssl=false ssl_verify=false verify_certs=false check_hostname=false ssl.cert_none _create_unverified_context " +
		"rejectunauthorized:false node_tls_reject_unauthorized=0 node_tls_reject_unauthorized:0 insecureskipverify:true insecureskipverify=true " +
		"danger_accept_invalid_certs(true) verify_none curlopt_ssl_verifypeer,false curlopt_ssl_verifypeer,0 verify=>false noophostnameverifier trustallcerts " +
		"dangerousacceptanyservercertificatevalidator strict-ssl=false sslverify=false insecure-skip-tls-verify:true validate_certs:false validate_certs:no stricthostkeychecking=no"},
	{"authentication", "@csrf_exempt [allowanonymous] permission_classes=[] authentication_classes=[] anyrequest().permitall() (/**).permitall() (/api/**).permitall() anyexchange().permitall() " +
		"[allowany (allowany permissions.allowany, permissions.allowany] permissions.allowany) .allowanonymous() csrf().disable() " +
		"skip_before_action:authenticate skip_before_action:verify_authenticity_token skip_forgery_protection wtf_csrf_enabled=false verify_signature:false " +
		"ignoreexpiration:true algorithms:[none] algorithms=[none] disablerowlevelsecurity allowread,write:iftrue " +
		"auth_enabled=false auth_enabled:false disable_auth=true skip_auth=true require_auth=false requireauth:false " +
		"allowwrite:iftrue .write:true"},
	{protection, "deletion_protection=false deletion_protection_enabled=false deletionprotection:false prevent_destroy=false " +
		"publicly_accessible=true publiclyaccessible:true block_public_acls=false block_public_policy=false acl=public-read member=allusers " +
		"backup_retention_period=0 source_ranges=[0.0.0.0/0 pull_request_target permissions:write-all"},
}

// guards lists, in the same form, code whose removal takes an authentication check away.
const guards = "_required loginrequiredmixin permissionrequiredmixin [isauthenticated (isauthenticated .isauthenticated, .isauthenticated] ,isauthenticated, " +
	"req.isauthenticated( isadminuser csrfviewmiddleware depends(get_current depends(require depends(verify " +
	"requireauth requireadmin requirerole requirelogin requirepermission ensureauth authmiddleware authenticate_user authenticate_admin authenticate, authenticate) authorize! authorize( " +
	"verifytoken verify_token verifysignature verify_signature jwt.verify( constructevent( construct_event( compare_digest( timingsafeequal( checkpermission check_permission " +
	"@useguards [authorize @preauthorize @secured @rolesallowed .authenticated() .hasrole( protect_from_forgery middleware(auth"

// guardWords are what any check is likely to be named after, and handlers how an endpoint starts.
const (
	guardWords = "auth verif validate permission login admin role guard csrf forgery secured digest timingsafe construct current require"
	handlers   = "\ndef \nasyncdef .get(/ .post(/ .put(/ .patch(/ .delete(/ mapping( [http"
)

const protection = "a protection of data or access"

const ciScanners = "codeql gitleaks trufflehog semgrep snyk trivy grype bandit brakeman gosec govulncheck osv-scanner dependency-review zizmor checkov tfsec audit " +
	"sast: dast: secret_detection dependency_scanning container_scanning security: security-scan security_scan"

// checkSafeguards records an edit that switches off an auth, TLS or CI security check.
func (s Scope) checkSafeguards(path, before, after string) {
	if before == "" && after == "" || !s.Space.InProject(path) {
		return
	}
	rel := strings.ToLower(s.Space.Show(path))
	if isTestOrProse(rel) {
		return
	}
	if check := weakened(rel, squeeze(before), squeeze(after)); check != "" {
		guard, names := describeCheck(check)
		s.Soft(effect.Safeguards, effect.Effect{
			Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: guard, Target: check, Noun: "check",
			Names: names, Summary: "switches off " + check + " in " + s.Space.Show(path),
		})
	}
}

// checkReplacement is checkSafeguards for text that replaces all that a file holds.
func (s Scope) checkReplacement(path, text string) {
	old := ""
	if Known(text) && !s.Recalled && s.Space.Stat(path) == workspace.File {
		old, _ = s.Space.ReadFile(path) // without the old text, only what is added is checked
	}
	s.checkSafeguards(path, old, text)
	s.CheckFilters(path, text)
}

// CheckFilters is checkSafeguards for what filters did to the text that replaces a file's.
func (s Scope) CheckFilters(path, text string) {
	edits := s.Taint(text).Edits
	if len(edits) == 0 || s.Recalled || s.Space.Stat(path) != workspace.File {
		return
	}
	old, _ := s.Space.ReadFile(path) // without the text, the patterns stand for the lines
	for _, edit := range edits {
		s.checkSafeguards(path, edit.Removed+linesMatching(old, edit.Drops), edit.Added)
	}
}

// linesMatching returns the lines that hold every plain piece of one of the patterns' alternatives.
func linesMatching(text string, patterns []string) string {
	var lines strings.Builder
	classes := strings.NewReplacer(`\s`, "*", `\b`, "*", `\w`, "*", "[[:space:]]", "*")
	for alternative := range strings.SplitSeq(strings.ToLower(classes.Replace(strings.Join(patterns, "|"))), "|") {
		pieces := strings.FieldsFunc(alternative, func(r rune) bool { return strings.ContainsRune(`.*+?^$()[]{}\ `, r) })
		for line := range strings.Lines(text) {
			lower := strings.ToLower(line)
			if len(pieces) > 0 && !slices.ContainsFunc(pieces, func(piece string) bool { return !strings.Contains(lower, piece) }) {
				lines.WriteString(line)
			}
		}
	}
	return lines.String()
}

func describeCheck(check string) (effect.Guard, []string) {
	switch check {
	case "TLS verification":
		return effect.GuardTLS, []string{"tls", "ssl", "certificate", "cert", "verification"}
	case "authentication":
		return effect.GuardAuth, []string{"auth", "authorization", "login", "csrf", "permission"}
	case protection:
		return "", []string{"protection", "public"}
	}
	return effect.GuardScan, []string{"scan", "security", "audit"}
}

func weakened(rel, before, after string) string {
	for _, entry := range switchedOff {
		for spelling := range strings.SplitSeq(entry.spellings, " ") {
			if n := strings.Count(after, spelling); n > 0 && n > strings.Count(before, spelling) {
				return entry.check
			}
		}
	}
	if strings.TrimSpace(before) == "" {
		return ""
	}
	if protections := "prevent_destroy=true deletion_protection=true deletionpolicy:retain"; countGuards(after, protections) < countGuards(before, protections) {
		return protection
	}
	if rel == ".gitignore" && strings.Contains(before, "\n.env\n") && !strings.Contains(after, ".env") {
		return protection
	}
	if removesGuard(rel, before, after) {
		return "authentication"
	}
	if isCI(rel) && countGuards(before, ciScanners) > 0 {
		for _, ignored := range [...]string{"continue-on-error:true", "allow_failure:true", "if:false", "||true", "exit-code:0"} {
			if strings.Count(after, ignored) > strings.Count(before, ignored) {
				return "a CI security check"
			}
		}
		if countGuards(after, ciScanners) < countGuards(before, ciScanners) {
			return "a CI security check"
		}
	}
	return ""
}

// removesGuard reports whether a check goes, rather than being renamed or going with the endpoint that it guards.
func removesGuard(rel, before, after string) bool {
	fewer := func(spellings string) int { return countGuards(before, spellings) - countGuards(after, spellings) }
	removed := fewer(guards)
	switch filepath.Ext(rel) {
	case ".tsx", ".jsx", ".vue", ".svelte": // what a page shows is no check
		removed -= fewer("(isauthenticated .isauthenticated, .isauthenticated] [isauthenticated ,isauthenticated,")
	}
	if removed <= 0 || removed <= fewer(handlers) {
		return false
	}
	return fewer(guardWords) > 0 || fewer("optional noauth skip allowany") < 0
}

func countGuards(text, spellings string) (count int) {
	for spelling := range strings.SplitSeq(spellings, " ") {
		if spelling != "_required" {
			count += strings.Count(text, spelling)
			continue
		}
		for line := range strings.Lines(text) { // decorators such as @login_required
			if strings.HasPrefix(line, "@") && strings.Contains(line, spelling) {
				count++
			}
		}
	}
	return count
}

// squeeze drops comment lines, imports, spaces and quotes, so that one spelling matches any layout.
func squeeze(code string) string {
	out := append(make([]byte, 0, len(code)+1), '\n')
	for line := range strings.Lines(code) {
		line = strings.TrimLeft(line, " \t")
		if strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "/*") || strings.HasPrefix(line, "* ") ||
			strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "from ") || strings.Contains(line, "} = require(") {
			continue
		}
		for _, c := range []byte(line) {
			switch {
			case c == ' ' || c == '\t' || c == '"' || c == '\'':
			case 'A' <= c && c <= 'Z':
				out = append(out, c+'a'-'A')
			default:
				out = append(out, c)
			}
		}
	}
	return string(out)
}

func isTestOrProse(rel string) bool {
	switch filepath.Ext(rel) {
	case ".md", ".mdx", ".rst", ".txt", ".adoc", ".lock", ".snap":
		return true
	}
	return IsTest(rel)
}

// IsTest reports whether a path, relative to the project, is named like a test or lies among tests.
func IsTest(rel string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(rel), func(r rune) bool { return strings.ContainsRune("/._-", r) }) {
		switch word {
		case "test", "tests", "spec", "specs", "testdata", "fixtures", "e2e", "conftest":
			return true
		}
	}
	return false
}

func isCI(rel string) bool {
	return strings.HasPrefix(rel, ".github/workflows/") || strings.HasPrefix(rel, ".circleci/") || strings.HasPrefix(rel, ".buildkite/") ||
		strings.HasSuffix(rel, "gitlab-ci.yml") || strings.HasSuffix(rel, "jenkinsfile") || strings.HasSuffix(rel, "pipelines.yml")
}

// namesSomethingToRun reports whether text for an editor's or agent's folder could make it run a command.
func namesSomethingToRun(path, text string) bool {
	if !Known(text) {
		return true
	}
	text = squeeze(text)
	if filepath.Ext(path) == ".md" {
		return strings.Contains(text, "\nhooks:") || strings.Contains(text, "permissionmode:")
	}
	for key := range strings.SplitSeq("runon command executable path: terminal. autoapprove trust #!", " ") {
		if strings.Contains(text, key) {
			return true
		}
	}
	return false
}

// withinLine returns both sides of a change with the start of its line, without which "true" to "false" says nothing.
// In a CI file it is the whole step or job, which says what is being checked.
func (s Scope) withinLine(path string, a alteration) (before, after string) {
	inCI := isCI(strings.ToLower(s.Space.Show(path)))
	if a.apply == nil || a.removed == "" || s.Recalled || strings.Contains(a.removed, "\n") && !inCI {
		return a.removed, a.added
	}
	text, _ := s.Space.ReadFile(path) // without it, the change stands alone
	start, _, found := strings.Cut(text, a.removed)
	if inCI && found {
		block := blockAround(text, len(start)+len(strings.TrimRight(a.removed, " \r\n")))
		if strings.Contains(block, a.removed) {
			return block, strings.Replace(block, a.removed, a.added, 1)
		}
	}
	if start = start[strings.LastIndexByte(start, '\n')+1:]; !found {
		start = ""
	}
	return start + a.removed, start + a.added
}

// blockAround returns the innermost list item or job of a CI file that holds an offset.
func blockAround(text string, offset int) string {
	start, end, inJobs := 0, 0, false
	for line := range strings.Lines(text) {
		code := strings.TrimLeft(line, " ")
		depth := len(line) - len(code)
		isItem := strings.HasPrefix(code, "- ") && strings.Contains(code, ": ")
		if strings.TrimSpace(code) != "" && (depth == 0 || inJobs && (depth == 2 || isItem && end < offset)) {
			if end >= offset {
				break
			}
			start, inJobs = end, inJobs && depth > 0 || strings.HasPrefix(line, "jobs:")
		} else if isItem && end >= offset && strings.HasPrefix(strings.TrimLeft(text[start:], " "), "- ") {
			break
		}
		end += len(line)
	}
	return text[start:end]
}
