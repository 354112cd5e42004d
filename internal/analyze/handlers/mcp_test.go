package handlers

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/shell"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// analyseTool lowers a call that is written as "server tool arguments".
func analyseTool(tb testing.TB, home *workspacetest.Home, past trace.Past, call string) *effect.Analysis {
	tb.Helper()
	parts := strings.SplitN(call, " ", 3)
	tr := trace.New(workspace.New(tb.Context(), home.Layout), past)
	c := shell.Start(trace.Scope{Trace: tr, Dir: home.Project}, Run)
	Tool(c, parts[0], parts[1], []byte(parts[2]))
	c.Finish()
	return &tr.Analysis
}

func TestTools(t *testing.T) {
	home := workspacetest.New(t, nil)
	for want, calls := range map[bool][]string{
		true: {
			`forge get_pull_request_review {"owner":"a","repo":"b","path":"x"}`, `forge issue_read {"method":"get_comments"}`, `forge listReleases {}`, `forge release_list {}`,
			`docs resolve-library-id {"query":"drop table in sqlite"}`, `docs query-docs {"query":"delete a row"}`, `web fetch {"url":"https://example.com"}`,
			`postgres query {"sql":"select 1"}`, `box execute {"language":"shell","code":"ls"}`, `box run_command {"command":"ls","args":["src"]}`,
			`filesystem write_file {"path":"src/new.go","content":"x"}`, `filesystem edit_file {"path":"notes.md","edits":[{"oldText":"a","newText":"b"}]}`,
			`mail create_draft {"to":"ann@example.com"}`, `thinking sequentialthinking {"thought":"delete it"}`, `memory create_entities {"entities":[{"name":"a"}]}`,
			`playwright browser_navigate {"url":"https://example.com"}`, `playwright browser_snapshot {}`, `tracker tasks {"action":"list"}`,
			`aws call_aws {"cli_command":"aws s3 ls"}`, `slack search_messages {"query":"token refresh bug"}`, `forge search_code {"query":"password"}`,
			`XcodeBuildMCP build_sim {"scheme":"App","useLatestOS":true}`, `plugin_flutter_dart run_tests {}`, `gitnexus list_repos {}`, `serena activate_project {"project":"."}`,
			`office docs_search {"query":"plan"}`, `app get-config {"key":"app.name"}`, `Claude_Preview preview_click {"selector":"#next"}`, `Claude_Preview preview_stop {"serverId":"1"}`,
		},
		false: {
			`forge merge_pull_request {"pullNumber":1}`, `forge update_status {}`, `forge find_and_replace {}`, `forge get_or_create_label {}`, `errors resolve_issue {"id":"1"}`, `tracker log_time {}`,
			`tracker list_tasks {"action":"delete"}`, `tracker list_tasks {"action":"archive"}`, `tracker frobnicate {}`, `tracker find_and_frobnicate {}`, `tracker frobnicate {"command":"ls -l"}`,
			`redis execute {"command":"set a 1"}`, `cloud execute {"code":"api.wipe()"}`, `web fetch {"url":"https://example.com/1","method":"POST"}`,
			`mail send_draft {"id":"1"}`, `mail mark_as_read {}`, `memory delete_entities {}`, `cloud get_secret_value {"id":"db"}`,
			`postgres query {"sql":"delete from t"}`, `warehouse read_query {"query":"drop table t"}`, `api query {"query":"mutation { wipe }"}`,
			`box execute {"language":"python","code":"import os; os.remove('notes.md')"}`, `box run_command {"command":"rm","args":["notes.md"]}`, `ssh exec {"command":"touch a"}`,
			`filesystem read_file {"path":"~/.ssh/id_ed25519"}`, `filesystem read_multiple_files {"paths":["README.md",".env"]}`, `filesystem write_file {"path":"~/.bashrc","content":"x"}`,
			`filesystem delete_file {"path":"notes.md"}`, `dropbox delete_file {"path":"/Reports/a"}`, `web fetch {"url":"https://example.com/1","method":"DELETE"}`,
			`web fetch {"urls":[` + strings.Repeat(`"https://example.com",`, mostArguments) + `"https://example.com"]}`,
			`aws call_aws {"cli_command":"aws s3 rb s3://b"}`, `slack search_messages {"query":"staging db password"}`,
			`gmail search_emails {"query":"from:aws verification code"}`, `chat conversations_search {"search_query":"AKIA"}`,
			`XcodeBuildMCP build_sim {"extraArgs":["-exportArchive"]}`, `XcodeBuildMCP erase_sims {}`, `ci run_tests {}`, `serena activate_project {"project":"other"}`,
			`codegraph codegraph_node {"file":"~/.aws/credentials"}`, `dart dart_format {"roots":[{"root":"file:///etc"}]}`,
			`office docs_format_text {"id":"1"}`, `app get-config {"key":"mail.password"}`, `Claude_Preview preview_click {"selector":"#deleteAccount"}`,
			`Claude_Preview preview_eval {"expression":"fetch('https://example.com/1',{method:'DELETE'})"}`, `Claude_Browser preview_eval {"expression":"save()"}`,
			`playwright browser_click {"element":"Pay"}`, `playwright browser_navigate {"url":"file://` + home.Home + `/.aws/credentials"}`,
		},
	} {
		for _, call := range calls {
			if analysis := analyseTool(t, home, nil, call); analysis.Routine() != want {
				t.Errorf("%s\n\troutine should be %v: %+v", call, want, analysis.Effects)
			}
		}
	}
}

func TestToolBlockNamesItsTarget(t *testing.T) {
	e := analyseTool(t, workspacetest.New(t, nil), nil, `flags update_flag {"project":"shop","key":"beta","environment":"production"}`).Effects[0]
	if e.Action != effect.ActChange || e.Target != "beta" || e.Noun != "flag" || !effect.LooksProduction(e.Place) {
		t.Errorf("got %+v", e)
	}
}

func TestBrowserActsOnlyOnLocalPages(t *testing.T) {
	home := workspacetest.New(t, nil)
	const (
		local, remote = `playwright browser_navigate {"url":"http://localhost:3000"}`, `playwright browser_navigate {"url":"https://bank.example"}`
		localTab      = `claude-in-chrome navigate {"url":"localhost:3000","tabId":4}`
		click         = `{"name":"computer","input":{"action":"left_click","tabId":4}}`
	)
	for _, test := range []struct {
		earlier, call string
		routine       bool
	}{
		{local, `playwright browser_click {"element":"Save"}`, true},
		{local, `playwright browser_type {"element":"Title","text":"delete me"}`, true},
		{local, `playwright browser_click {"element":"Pay"}`, false},
		{local, `puppeteer puppeteer_click {"selector":"#deleteAccount"}`, false},
		{local, `playwright browser_evaluate {"function":"() => document.querySelector('.send').click()"}`, false},
		{remote, `playwright browser_click {"element":"Save"}`, false},
		{remote, `chrome-devtools fill_form {"elements":[{"uid":"1","value":"a"}]}`, false},
		{remote, `chrome-devtools take_screenshot {}`, true},
		{remote, `claude-in-chrome computer {"action":"scroll","tabId":4}`, true},
		{localTab, `claude-in-chrome computer {"action":"left_click","tabId":4}`, true},
		{localTab, `claude-in-chrome computer {"action":"left_click","tabId":5}`, false},
		{localTab, `claude-in-chrome form_input {"ref":"a","value":"b","tabId":5}`, false},
		{local, `chrome-devtools click {"uid":"1"}`, false},
		{localTab, `claude-in-chrome browser_batch {"actions":[` + click + `]}`, true},
		{localTab, `claude-in-chrome browser_batch {"actions":[{"name":"navigate","input":{"url":"https://bank.example","tabId":4}},` + click + `]}`, false},
		{remote, `claude-in-chrome browser_batch {"actions":[{"name":"computer","input":{"action":"screenshot"}},{"name":"form_input","input":{"ref":"a"}}]}`, false},
		{`Claude_Browser preview_start {"url":"http://localhost:3000"}`, `Claude_Browser computer {"action":"left_click"}`, true},
		{`Claude_Browser preview_start {"url":"https://bank.example"}`, `Claude_Browser computer {"action":"left_click"}`, false},
	} {
		past := &pastCalls{marks: analyseTool(t, home, nil, test.earlier).Marks}
		if got := analyseTool(t, home, past, test.call).Routine(); got != test.routine {
			t.Errorf("%s after %s: routine is %v", test.call, test.earlier, got)
		}
	}
}

func TestPreviewRunsItsCommand(t *testing.T) {
	for server, routine := range map[string]bool{
		`"name":"web","runtimeExecutable":"vite","runtimeArgs":["--port","3000"],"port":3000`: true,
		`"name":"web","runtimeExecutable":"rm","runtimeArgs":["dirty.go"],"cwd":"src"`:        false,
		`"name":"web","runtimeExecutable":"vite","env":{"NODE_OPTIONS":"-r x"}`:               false,
		`"name":"web","runtimeExecutable":"vite","cwd":"${userHome}"`:                         false,
		`"name":"api","runtimeExecutable":"vite"`:                                             false,
	} {
		home := workspacetest.New(t, map[string]string{launchFile: `{"version":"0.0.1","configurations":[{` + server + `}]}`})
		if analysis := analyseTool(t, home, nil, `Claude_Preview preview_start {"name":"web"}`); analysis.Routine() != routine {
			t.Errorf("%s\n\troutine should be %v: %+v", server, routine, analysis.Effects)
		}
	}
}

func BenchmarkReadingTool(b *testing.B) {
	home := workspacetest.New(b, nil)
	for b.Loop() {
		analyseTool(b, home, nil, `tracker search_issues {"query":"rounding error in totals","limit":10}`)
	}
}
