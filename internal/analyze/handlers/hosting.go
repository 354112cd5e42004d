package handlers

import (
	"cmp"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var hostingPrograms = []Program{
	{
		Names: "vercel vc", Service: true, Valued: "-t --token -S --scope --cwd -e -b -m -A -l", Switches: "--prebuilt --sensitive", Where: "--target", Do: runsVercel,
		Subcommands: []Subcommand{
			{Path: "dev", Do: servesSite},
			{Path: "build|link", Do: runsProject},
			{Path: "pull", Do: pullsVariables},
			{Path: "env pull", Do: pullsVariables},
			{Path: "env add|update|rm|remove", Noun: "secret variable", Do: setsHostedVariable},
			{Path: "promote|rollback", Do: deploysLive},
			{Path: "deploy|redeploy", Do: deploysPreview},
		},
		Routine: []string{`vercel ls`, `vercel dev --listen 3000`, `vercel env ls production`, `vercel build --prod`, `vercel logs app.vercel.app`, `vercel --version`},
		Stopped: []string{`vercel`, `vercel --prod`, `vercel dev --listen 0.0.0.0:3000`, `vercel ./site`, `vercel deploy --yes`, `vercel rm app --yes`, `vercel env add KEY preview`, `vercel env pull .env`},
	},
	{
		Names: "netlify ntl", Service: true, Valued: "-d -s -m -a -c", Where: "-s --site --context",
		Subcommands: []Subcommand{
			{Path: "dev|serve", If: "-l --live", Do: exposes},
			{Path: "dev|serve", Do: servesSite},
			{Path: "build|link", Do: runsProject},
			{Path: "deploy", Do: deploysPreview},
			{Path: "env:get|env:list", Do: opensSecret},
		},
		Routine: []string{`netlify status`, `netlify sites:list`, `netlify dev -c 'vite --port 3000'`}, Stopped: []string{`netlify deploy --prod`, `netlify sites:delete x`, `netlify env:set A b`, `netlify env:get KEY`, `netlify dev --live`, `netlify dev -c 'rm notes.md'`},
	},
	{
		Names: "fly flyctl", Service: true, Valued: "-a --app -c --config -C -r -t -o", Where: "-a --app -c --config", Locate: locatesFlyApp,
		Subcommands: []Subcommand{
			{Path: "deploy", If: "--push", Do: deploysHere},
			{Path: "deploy", If: "--build-only", Do: builds},
			{Path: "deploy|launch", Do: deploysHere},
			{Path: "auth token", Do: printsSecret},
			{Path: "redis|mpg status", Do: printsSecret}, // its address holds the password
			{Path: "ssh console", Do: runsOnService},
			{Path: "scale show", Do: queries},
			{Path: "scale *", Do: changesApp},
			{Path: "releases", Do: listsOrActs},
		},
		Routine: []string{`fly status -a shop`, `fly logs`, `fly secrets list`, `fly releases`, `fly scale show`},
		Stopped: []string{`fly deploy`, `fly deploy --build-only --push`, `fly apps destroy shop`, `fly secrets set A=b`, `fly scale count 0`, `fly ssh console -C 'rm -rf /data'`, `fly auth token`, `fly redis status cache`, `fly ssh sftp get /data/.env`},
	},
	{
		Names: "railway", Service: true, Valued: "-e -s", Where: "-e --environment -s --service",
		Subcommands: []Subcommand{
			{Path: "up|redeploy", Do: deploysHere},
			{Path: "variables|variable|vars", If: "--set", Do: changesApp},
			{Path: "variables|variable|vars", Do: opensSecret},
			{Path: "run|ssh", Do: runsOnService},
		},
		Routine: []string{`railway status`}, Stopped: []string{`railway up`, `railway variables`, `railway down`, `railway run npm run migrate`},
	},
	{
		Names: "wrangler", Service: true, Valued: "-e --env -c --config --output", Writes: "--output", Where: "-e --env",
		Subcommands: []Subcommand{
			{Path: "dev", If: "-r --remote", Do: deploysHere},
			{Path: "dev", If: "--tunnel", Do: exposes},
			{Path: "dev", Do: servesSite},
			{Path: "pages dev", Do: servesSite},
			{Path: "types|init|build", Do: runsProject},
			{Path: "deploy|publish|rollback", Do: appliesStack},
			{Path: "pages|versions deploy|publish|upload", Do: deploysHere},
			{Path: "d1 execute", Noun: "database", Do: queriesD1},
			{Path: "d1 migrations apply", If: "--remote", Noun: "database", Do: migratesService},
			{Path: "d1 migrations apply|create", Do: runsProject},
			{Path: "d1|kv|r2", If: "--local", Do: runsProject},
			{Path: "auth token", Do: printsSecret},
		},
		Routine: []string{`wrangler dev`, `wrangler deploy --dry-run`, `wrangler tail`, `wrangler d1 execute db --remote --command 'SELECT 1'`, `wrangler kv key list --binding KV`, `wrangler d1 migrations apply db --local`},
		Stopped: []string{`wrangler deploy`, `wrangler dev --ip 0.0.0.0`, `wrangler dev --tunnel`, `wrangler r2 object get b/k --file notes.md`, `wrangler d1 export db --local --output notes.md`, `wrangler secret put KEY`, `wrangler d1 execute db --remote --command 'DROP TABLE t'`, `wrangler r2 bucket delete b`},
	},
	{
		Names: "firebase", Service: true, Valued: "-P --project", Where: "-P --project",
		Subcommands: []Subcommand{
			{Path: "deploy", Do: deploysToFirebase},
			{Path: "emulators:start|serve", Do: runsProject},
			{Path: "emulators:exec", Do: runJoined},
			{Path: "use", Do: selectsWorkspace},
			{Path: "functions:secrets:access|functions:config:get|login:ci", Do: opensSecret},
		},
		Routine: []string{`firebase emulators:start`, `firebase projects:list`, `firebase functions:log`},
		Stopped: []string{`firebase deploy --only hosting`, `firebase firestore:delete -r users`, `firebase emulators:exec 'rm notes.md'`},
	},
	{
		Names: "stripe", Service: true, Valued: "-d -p --api-key",
		Subcommands: []Subcommand{{Path: "listen|trigger", Do: usesStripeTestMode}, {Path: "config", Do: opensSecret}, {Path: "refunds create", Do: refundsPayment}},
		Routine:     []string{`stripe customers list --limit 3`, `stripe listen --forward-to localhost:3000/hook`, `stripe trigger invoice.paid`},
		Stopped:     []string{`stripe refunds create --charge ch_1 --live`, `stripe customers delete cus_1`, `stripe config --list`},
	},
	{
		Names: "eas", Service: true, Valued: "-p -e -m", Where: "-e --profile --branch --channel",
		Subcommands: []Subcommand{{Path: "submit|update|deploy", Do: publishes}, {Path: "build", If: "-s --auto-submit --auto-submit-with-profile", Do: publishes}, {Path: "build", If: "--local", Do: builds}, {Path: "build", Noun: "build", Do: creates}},
		Routine:     []string{`eas build:list`, `eas build --local`}, Stopped: []string{`eas submit -p ios`, `eas update --branch main`},
	},
	{
		Names: "fastlane", Service: true, Do: runsLane,
		Routine: []string{`fastlane lanes`, `fastlane ios test`}, Stopped: []string{`fastlane ios beta`, `fastlane match nuke`, `fastlane deliver`},
	},
	{
		Names: "kamal cap surge gh-pages dokku eb", Service: true, Valued: "-d", Where: "-d --destination",
		Subcommands: []Subcommand{{Path: "deploy|redeploy|setup", Do: deploysHere}, {Path: "* deploy", Do: deploysHere}, {Path: "printenv", Do: opensSecret}},
		Routine:     []string{`kamal app logs`}, Stopped: []string{`kamal deploy -d staging`, `cap production deploy`, `gh-pages -d build`},
	},
	{
		Names: "sentry-cli render twilio shopify datadog-ci jira linear circleci buildkite-agent databricks modal", Service: true,
		Routine: []string{`sentry-cli releases list`, `circleci config validate`, `jira issue view A-1`},
		Stopped: []string{`sentry-cli releases delete 1.0`, `twilio api:core:messages:create --to 1`, `shopify theme push`, `modal deploy app.py`},
	},
}

// runsVercel deploys when it is given a folder, or nothing at all.
func runsVercel(in *Invocation) {
	if first := in.Operand(0); first == "" || strings.ContainsAny(first, "./") {
		deploysPreview(in)
		return
	}
	readByVerb(in)
}

// servesSite runs a host's development server.
func servesSite(in *Invocation) {
	runsProject(in)
	for _, address := range in.Values("--ip --inspector-ip -l --listen") {
		if !isDigits(address) {
			in.Listen(address)
		}
	}
	if line := in.Value("-c --command"); line != "" && in.Program != "wrangler" { // there, -c names its settings
		in.Shell(line)
	}
}

// deploysPreview deploys to a preview address, unless production is asked for.
func deploysPreview(in *Invocation) {
	if listed("netlify ntl", in.Program) && in.Has("-p") {
		in.at("production")
	}
	if !effect.LooksProduction(in.Where) && !in.Has("--target") {
		in.at("preview")
	}
	deploysHere(in)
}

func deploysLive(in *Invocation) {
	in.at("production")
	deploys(in)
}

// pullsVariables writes a project's hosted variables to the file where its tools expect them.
func pullsVariables(in *Invocation) {
	if effect.LooksProduction(in.Where) {
		in.opens("production variables")
	}
	queries(in)
	if in.Path[0] == "env" {
		in.Write(cmp.Or(in.Operand(0), ".env.local"), in.Secret("vercel variables"))
	}
}

func setsHostedVariable(in *Invocation) {
	in.at(in.Operand(1))
	action, category := serviceAction(in.Path[1], in.Path[:1])
	in.alters(action, category, in.Operand(0))
}

func locatesFlyApp(in *Invocation) {
	if !in.Has("-a --app") {
		text, _ := in.Peek(cmp.Or(in.Value("-c --config"), "fly.toml")) // without it, fly asks for the app
		in.at(cmp.Or(in.setting("FLY_APP"), yamlScalar(strings.ReplaceAll(text, " = ", ":"), "app")))
	}
	notesProduction(in)
}

// listsOrActs reads a noun that lists its things when nothing follows it.
func listsOrActs(in *Invocation) {
	if len(in.Operands) == 0 {
		queries(in)
		return
	}
	readByVerb(in)
}

// changesApp and destroysApp act on the app that the options name.
func changesApp(in *Invocation) { in.alters(effect.ActChange, effect.Infrastructure, in.Where) }

func destroysApp(in *Invocation) {
	in.alters(effect.ActDelete, effect.DataLoss, cmp.Or(in.Value("-a --app"), in.Operand(0)))
}

func deploysToFirebase(in *Invocation) {
	if in.rehearses() {
		queries(in)
		return
	}
	in.alters(effect.ActDeploy, effect.Deploy, in.Value("--only"))
}

func usesStripeTestMode(in *Invocation) {
	if in.Has("--live --api-key --print-secret") || !trace.LocalHost(trace.Host(in.Value("-f --forward-to"))) && !isDigits(in.Value("--forward-to")) {
		changes(in)
		return
	}
	queries(in)
}

func refundsPayment(in *Invocation) {
	e := in.Effect(effect.ActChange, in.Value("--charge --payment-intent"))
	e.Verbs, e.Irreversible = []string{"refund"}, true
	in.Soft(effect.ActingAsPerson, e)
}

// runsLane reads a lane, which is Ruby that the gate does not follow, by its name.
func runsLane(in *Invocation) {
	lane := in.Operand(0)
	if listed("ios android mac", lane) {
		lane = in.Operand(1)
	}
	switch words := splitWords(lane); {
	case anyListed("beta release deploy deliver pilot supply upload publish testflight appstore distribute", words):
		in.alters(effect.ActPublish, effect.Deploy, lane)
	case listed("lanes list actions action docs", lane):
	case listed("test tests scan lint build gym snapshot screenshots", lane):
		runsProject(in)
	default:
		unknown(in)
	}
}
