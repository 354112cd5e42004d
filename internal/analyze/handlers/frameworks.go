package handlers

import (
	"cmp"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/sql"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var frameworkPrograms = []Program{
	{
		Names: "manage.py django-admin", InProject: true, Valued: "-c --command --settings --database -v --verbosity -n --name -o --output -i --interface", Do: runDjangoCommand,
		Subcommands: []Subcommand{
			{Path: "test", Do: testsPython},
			{Path: "check|makemigrations|showmigrations|sqlmigrate|sqlflush|inspectdb|collectstatic|makemessages|compilemessages|startapp|startproject|show_urls|spectacular|help|version", Do: runsProject},
			{Path: "runserver|runserver_plus", Do: servesProject},
			{Path: "migrate", If: "--plan --check", Do: runsProject},
			{Path: "migrate", Do: migratesDjango},
			{Path: "loaddata|createsuperuser|createcachetable", Do: seeds},
			{Path: "flush|reset_db|reset_schema", Do: resetsDatabase},
			{Path: "dumpdata", Do: dumpsProjectDatabase},
			{Path: "shell|shell_plus", Do: runsConsole},
			{Path: "dbshell", Do: runsProjectSQL},
		},
		Routine: []string{`python manage.py migrate`, `python manage.py test orders`, `python manage.py runserver 8000`, `python manage.py shell -c 'print(User.objects.count())'`},
		Stopped: []string{
			`python manage.py flush --noinput`, `python manage.py migrate shop zero`, `python manage.py migrate --settings=app.settings.production`,
			`python manage.py shell -c 'User.objects.all().delete()'`, `python manage.py runserver 0.0.0.0:8000`, `python manage.py purge_users`,
			`python manage.py shell -i python -c 'User.objects.all().delete()'`, `python manage.py shell --pythonpath src -c 'User.objects.all().delete()'`,
		},
	},
	{
		Names: "rails rake", BuildScripts: "Rakefile *.rake", InProject: true, Valued: "-e --environment -b --binding -p --port -f --rakefile -n -g --grep -c --controller",
		Subcommands: []Subcommand{
			{Path: "test|t|test:*|spec|spec:*", Do: testsRuby},
			{Path: "generate|g|new", Do: runsProject},
			{Path: "server|s", Do: servesProject},
			{Path: "runner|r|console|c", Do: runsConsole},
			{Path: "dbconsole|db", Do: runsProjectSQL},
			{Path: "credentials:show|secrets:show", Do: printsSecret},
		},
		Do:      runRakeTasks,
		Routine: []string{`bin/rails db:migrate:status`, `rails db:create db:migrate`, `rails g model User`, `rake db:reset RAILS_ENV=test DATABASE_URL=postgres:///app_test`, `rake -T`, `rails runner 'puts User.count'`, `rails db:test:prepare`},
		Stopped: []string{`rails db:reset`, `rails db:migrate db:drop`, `rake test db:drop`, `rake db:migrate RAILS_ENV=production`, `rails db:schema:load`, `rails runner 'User.destroy_all'`, `rake release`,
			`rake assets:sync`, `rake -g db:drop`, `rails runner 'User.find_each(&:destroy)'`, `rake -e 'system("x")'`},
	},
	{
		Names: "artisan", InProject: true, Valued: "--execute --env --host --port --database --class --filter",
		Subcommands: []Subcommand{
			{Path: "test|dusk", Do: tests},
			{Path: "make:*|route:*|view:*|event:*|optimize*|config:cache|config:clear|cache:clear|storage:link|vendor:publish|package:discover|ide-helper:*|about|list|help|env|db:show|db:table|model:show|schedule:list", Do: runsProject},
			{Path: "serve", Do: servesProject},
			{Path: "tinker", Do: runsConsole},
			{Path: "migrate*|db:*", Do: migratesByName},
		},
		Routine: []string{`php artisan migrate`, `php artisan make:model User`, `php artisan migrate:status`},
		Stopped: []string{`php artisan migrate:fresh --seed`, `php artisan migrate:fresh --env=testing`, `php artisan db:wipe`, `php artisan tinker --execute 'User::truncate();'`, `php artisan key:generate`},
	},
	{
		Names: "console symfony", InProject: true, Valued: "--env -e --format --em --connection", Do: runSymfony,
		Routine: []string{`php bin/console cache:clear`, `bin/console debug:router`, `symfony console doctrine:migrations:migrate -n`, `symfony server:start -d`},
		Stopped: []string{
			`php bin/console doctrine:database:drop --force`, `symfony console d:d:d`, `bin/console doctrine:fixtures:load -n`, `bin/console doctrine:schema:update --dump-sql --force`,
			`bin/console dbal:run-sql 'delete from t'`, `bin/console secrets:list --reveal`, `bin/console debug:dotenv`, `bin/console doctrine:migrations:migrate first`,
		},
	},
	{
		Names: "flask", Valued: "-A --app -h --host -p --port -m",
		Subcommands: []Subcommand{{Path: "run", Do: servesProject}, {Path: "routes", Do: runsProject}, {Path: "db migrate", Do: runsProject}, {Path: "db", Do: runMigrator}, {Path: "shell", Do: runsConsole}},
		Routine:     []string{`flask --app web run`, `flask db upgrade`}, Stopped: []string{`flask db downgrade`, `flask run -h 0.0.0.0`},
	},
	{
		Names: "uvicorn gunicorn hypercorn daphne granian fastapi puma rackup", Valued: "--host -b --bind --port -p -w --workers -k", Do: servesProject,
		Routine: []string{`uvicorn app:app --reload --port 8000`}, Stopped: []string{`uvicorn app:app --host 0.0.0.0`, `gunicorn -b :8000 app:app`, `fastapi deploy`},
	},
}

// servesProject runs the project's web server, which listens on this machine alone unless told otherwise.
func servesProject(in *Invocation) {
	if in.Program == "fastapi" && !listed("dev run", in.Operand(0)) {
		unfamiliar(in)
		return
	}
	runsProject(in)
	address := in.Value("-h --host -b --bind --binding")
	if len(in.Path) > 0 && strings.Contains(in.Operand(0), ":") {
		address = in.Operand(0)
	}
	if address != "" && !strings.HasPrefix(address, "unix:") {
		in.Listen(address)
	}
}

var symfonySubcommands = []Subcommand{
	{Path: "debug:dotenv", Do: printsSecret},
	{Path: "debug:container", If: "--env-vars --env-var", Do: printsSecret},
	{Path: "debug:*|lint:*|make:*|cache:clear|cache:warmup|assets:install|asset-map:compile|importmap:*|router:match|about|serve|server:*|check:*", Do: runsProject},
	{Path: "dbal:run-sql|doctrine:query:sql", Do: runsProjectSQL},
	{Path: "doctrine:migrations:migrate *", Do: undoesMigration}, // a named version may lie behind the current one
	{Path: "doctrine:*", If: "-f --force", Do: migratesByName},   // with --dump-sql too
	{Path: "doctrine:*", If: "--dump-sql", Do: runsProject},
	{Path: "doctrine:*", Do: migratesByName},
	{Path: "php|composer", Do: func(in *Invocation) { in.Run(in.Args...) }},
}

func runSymfony(in *Invocation) {
	if in.Operand(0) == "console" {
		in.Operands = in.Operands[1:]
	}
	dispatch(in, symfonySubcommands, nil)
}

func migratesByName(in *Invocation) { migratesBy(in, splitWords(in.Path[0])) }

func migratesDjango(in *Invocation) {
	if len(in.Operands) > 1 && !in.Has("--fake") { // a named migration may lie behind the current one
		undoesMigration(in)
	} else {
		migrates(in)
	}
}

func dumpsProjectDatabase(in *Invocation) {
	runsProject(in)
	in.delivers(in.Value("-o --output"), projectDatabase(in).dump(in, false))
}

// runDjangoCommand looks through a command that one of the project's apps defines.
func runDjangoCommand(in *Invocation) {
	name := in.Operand(0)
	if name == "" {
		return
	}
	if _, _, changing := changeIn(splitWords(name)); !changing && trace.Known(name) && projectDatabase(in).place(in) == "" {
		apps, _ := in.List(".")
		for _, app := range apps {
			file := app + "/management/commands/" + name + ".py"
			if !in.isFile(file) {
				continue
			}
			if text, err := in.Peek(file); err == nil {
				script.Inline(in.Cmd, code.Python, text+"\nCommand().handle()\n")
				projectDatabase(in).callsMethods(in, text)
				return
			}
		}
	}
	unfamiliar(in)
}

// runsConsole reads code that runs with the project's models loaded.
func runsConsole(in *Invocation) {
	lang := code.Python
	switch in.Program {
	case "artisan":
		lang = code.PHP
	case "rails":
		lang = code.Ruby
	}
	text := in.Value("-c --command --execute")
	if operand := in.Operand(0); in.isFile(operand) {
		text = in.Read(operand) + "\n" + text
	} else if operand != "-" {
		text = cmp.Or(text, operand)
	}
	text = cmp.Or(text, in.Stdin)
	runsProject(in)
	db := projectDatabase(in)
	if db.place(in) != "" { // a model's method may do anything
		db.whole(in, sql.Unknown, "a console")
	}
	if text == "" {
		in.Interactive()
	} else if text, ok := in.Code(in.Program, text); ok {
		script.InConsole(in.Cmd, lang, text)
		db.callsMethods(in, text)
		if anyListed("execute exec statement unprepared raw command call", splitWords(text)) {
			db.whole(in, sql.Unknown, "a console")
		}
	}
}

func testsRuby(in *Invocation) {
	tests(in)
	isPath := func(operand string) bool {
		return strings.ContainsAny(operand, "/.") && !strings.Contains(operand, "=")
	}
	script.Tests(in.Cmd, code.Ruby, slices.DeleteFunc(slices.Clone(in.Operands), func(operand string) bool { return !isPath(operand) })...)
	if in.Operands = slices.DeleteFunc(in.Operands, isPath); len(in.Operands) > 0 {
		runRakeTasks(in)
	}
}

func runRakeTasks(in *Invocation) {
	if in.Program == "rake" && in.Has("-e -E -p --execute --execute-print --execute-continue -r --require -f --rakefile -g --system") {
		unknown(in)
	}
	var tasks []string
	for _, operand := range in.Operands {
		if name, value, assigns := strings.Cut(operand, "="); assigns {
			in.Cmd = in.With(name, value)
		} else {
			tasks = append(tasks, operand)
		}
	}
	if len(tasks) == 0 || in.Has("-T --tasks -D -P -n --dry-run") {
		tests(in)
		return
	}
	for _, task := range tasks {
		step := *in
		step.Path, step.Operands = []string{task}, nil
		switch group, _, _ := strings.Cut(task, ":"); {
		case strings.HasPrefix(task, "db:test:"), listed("test spec", group):
			tests(&step)
		case listed("rubocop lint standard routes about stats notes assets tmp log zeitwerk build compile yard doc middleware secret", group) && !anyListed("sync upload deploy publish push", splitWords(task)):
			builds(&step)
		case task == "db:setup": // loads the schema over whatever is there
			resetsDatabase(&step)
		case task == "db:migrate" && in.setting("VERSION") != "":
			undoesMigration(&step)
		case group == "db":
			migratesByName(&step)
		default:
			step.Path = nil
			step.namedTask(task)
			in.runsApplication = in.runsApplication || step.runsApplication
		}
	}
}
