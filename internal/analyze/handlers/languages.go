package handlers

import (
	"errors"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/script"
	"github.com/autogate/autogate/internal/analyze/trace"
)

var languagePrograms = []Program{
	{
		Names: "dotnet", Valued: "-c --configuration -f --framework -o --output -r --runtime -p --project --filter -v --verbosity --version -s --source -n --name -k --api-key --logger --urls",
		Subcommands: []Subcommand{
			{Path: "test|vstest", Do: tests},
			{Path: "build|publish|pack|clean|msbuild", Do: buildsDotnet},
			{Path: "run|watch", Do: runsCompiled},
			{Path: "restore", Do: syncsPackages},
			{Path: "add package", Do: addsPackages},
			{Path: "add * package", Do: addsPackages},
			{Path: "package add", Do: addsPackages},
			{Path: "new", Do: func(in *Invocation) { in.writesBuild("", "-o --output"); builds(in) }},
			{Path: "format|sln|add|remove", Do: rewritesProject},
			{Path: "tool install|update|uninstall", If: "-g --global", Do: installsGlobally},
			{Path: "tool install|restore|update", Do: addsPackages},
			{Path: "workload install|update|uninstall", Do: installsGlobally},
			{Path: "nuget push", Do: publishesPackage},
			{Path: "nuget delete", Noun: "package", Do: changesRegistry},
			{Path: "nuget add|update", Do: setsPackageOption},
			{Path: "user-secrets list", Do: printsSecret},
			{Path: "ef", Do: func(in *Invocation) {
				in.Run(append([]string{"dotnet-ef"}, in.Args[slices.Index(in.Args, "ef")+1:]...)...)
			}},
			{If: "--info --list-sdks --list-runtimes", Do: describesDotnet},
		},
		Routine: []string{`dotnet test --filter A`, `dotnet publish -c Release -o out`, `dotnet add package Serilog`, `dotnet --info`},
		Stopped: []string{`dotnet nuget push x.nupkg`, `dotnet publish -p:PublishProfile=Live`, `dotnet tool install -g x`, `dotnet user-secrets list`, `dotnet ef database drop`, `dotnet ~/x.dll --info`},
	},
	{
		Names: "bundle bundler", InProject: true, Wrapper: true, Do: runBundler,
		Routine: []string{`bundle`, `bundle install --jobs 4`, `bundle exec rspec`, `bundle add pry`, `bundle config set --local path vendor/bundle`},
		Stopped: []string{`bundle exec rm notes.md`, `bundle add x --github a/b`, `bundle config set ssl_verify_mode 0`},
	},
	{
		Names: "gem", Valued: "-v --version -s --source --host -k --key",
		Subcommands: []Subcommand{
			{Path: "install|uninstall|update|cleanup|pristine", Do: installsGlobally},
			{Path: "push", Do: publishesPackage},
			{Path: "yank|owner", Noun: "package", Do: changesRegistry},
			{Path: "build", Do: builds},
			{Path: "contents|which", Do: locatesPackages},
			{Path: "env|environment|specification|dependency", Do: inert},
		},
		Routine: []string{`gem list`, `gem build x.gemspec`}, Stopped: []string{`gem push x.gem`, `gem install rails`},
	},
	{
		Names: "rspec cucumber", InProject: true, Valued: "-f --format -e --example -t --tag -r --require --seed -o --out", Writes: "-o --out",
		Do: func(in *Invocation) {
			requiresRuby(in)
			script.Tests(in.Cmd, code.Ruby, in.Operands...)
			tests(in)
		},
		Routine: []string{`rspec spec/a_spec.rb:12`},
		Stopped: []string{`mkdir spec; echo 'File.delete("notes.md")' > spec/a_spec.rb; rspec`, `rspec -o notes.md`, `echo 'File.delete("notes.md")' > x.rb; rspec -r ./x.rb`},
	},
	{
		Names: "phpunit pest paratest behat", Valued: "--filter -c --configuration --testsuite --group",
		Do:      func(in *Invocation) { script.Tests(in.Cmd, code.PHP, in.Operands...); tests(in) },
		Routine: []string{`vendor/bin/phpunit --filter A`},
	},
	{
		Names: "composer", Valued: "-d --working-dir --timeout", Do: runComposer,
		Routine: []string{`composer install`, `composer require monolog/monolog:^3`, `composer test`, `composer dump-autoload`},
		Stopped: []string{
			`composer global require x/y`, `composer config secure-http false`, `composer create-project x/y`,
			`echo '{"scripts": {"a": ["@b"], "b": "rm notes.md"}}' > composer.json; composer a`,
			`echo '{"scripts": {"post-install-cmd": "rm notes.md"}}' > composer.json; composer install`,
		},
	},
	{
		Names: "swift", Valued: "-c --configuration --filter --package-path --product --target",
		Subcommands: []Subcommand{
			{Path: "test", Do: tests},
			{Path: "build", Do: builds},
			{Path: "run", Do: runsCompiled},
			{Path: "format", Do: rewritesProject},
			{Path: "package resolve|update|clean|reset|init|describe|dump-package|show-dependencies", Do: runsProject},
		},
		Routine: []string{`swift test --filter A`, `swift package resolve`}, Stopped: []string{`swift x.swift`, `swift package-registry publish a.b 1`},
	},
	{
		Names: "xcodebuild", Do: runXcodebuild,
		Routine: []string{`xcodebuild -scheme App -destination 'platform=iOS Simulator' test`}, Stopped: []string{`xcodebuild -exportArchive`, `xcodebuild -license accept`},
	},
	{
		Names: "xcrun", Valued: "-sdk --sdk --toolchain", Wrapper: true,
		Subcommands: []Subcommand{
			{If: "-f --find --show-sdk-path --show-sdk-version", Do: locatesPackages},
			{Path: "simctl io * screenshot|recordVideo", Do: func(in *Invocation) { in.buildsInto(in.Args[len(in.Args)-1]) }},
			{Path: "simctl list|boot|bootstatus|install|launch|terminate|shutdown|io|openurl|get_app_container", Do: inert},
			{Path: "xcresulttool|xccov", Do: inert},
			{Do: runsOperands},
		},
		Routine: []string{`xcrun simctl list`, `xcrun swift build`}, Stopped: []string{`xcrun simctl erase all`, `xcrun simctl io booted screenshot notes.md`, `xcrun altool --upload-app`},
	},
	{
		Names:       "pod carthage",
		Subcommands: []Subcommand{{Path: "install|update|bootstrap", Do: syncsPackages}, {Path: "repo update", Do: syncsPackages}, {Path: "trunk|repo push", Do: publishesPackage}},
		Routine:     []string{`pod install`}, Stopped: []string{`pod trunk push`},
	},
	{
		Names: "mix", BuildScripts: "mix.exs",
		Subcommands: []Subcommand{
			{Path: "ecto*", Do: func(in *Invocation) {
				in.Run(slices.Concat([]string{"ecto", strings.TrimPrefix(in.Path[0], "ecto.")}, in.Args[1:])...)
			}},
			{Path: "deps.get|deps.update|deps.unlock|local.hex|local.rebar", Do: syncsPackages},
			{Path: "hex.publish", Do: publishesPackage},
			{Path: "archive.install|escript.install", Do: installsGlobally},
			{Path: "do", Do: runsMixTasks},
			{Path: "run|eval|cmd", Do: unknown},
			{Path: "hex.outdated|hex.info|hex.audit|hex.search", Do: queriesRegistry},
			{Path: "phx.server|phx.routes|phx.digest|gettext.*|release|xref", Do: runsProject},
			{Do: func(in *Invocation) { in.namedTask(in.Operand(0)) }},
		},
		Routine: []string{`mix test test/a_test.exs`, `mix deps.get`, `mix format`, `mix do ecto.create, ecto.migrate`}, Stopped: []string{`mix do compile + ecto.drop`, `mix hex.publish`, `mix ecto.drop`, `mix run -e 'x'`},
	},
	{
		Names: "dart flutter", Valued: "-d --device-id -t --target --flavor --name --git-url -o",
		Subcommands: []Subcommand{
			{Path: "pub publish", Do: publishesPackage},
			{Path: "pub global", Do: installsGlobally},
			{Path: "pub add", Do: addsPackages},
			{Path: "pub run", Do: runsProject},
			{Path: "pub get|upgrade|remove|outdated|deps", Do: syncsPackages},
			{Path: "test", Do: tests},
			{Path: "format|fix|create|gen-l10n", Do: rewritesProject},
			{Path: "build|compile|analyze|clean|doc", Do: bundles},
			{Path: "run", Do: runsCompiled},
			{Path: "doctor|devices", Do: inert},
		},
		Routine: []string{`flutter pub get`, `dart analyze`}, Stopped: []string{`dart format ~/Documents`, `dart compile exe a.dart -o notes.md`, `dart pub publish`, `dart pub global activate x`},
	},
	{
		Names: "zig cabal stack dune gleam rebar3 nimble", Valued: "--target --test-options --ghc-options --exec", Helpers: "--exec",
		Subcommands: []Subcommand{
			{Path: "upload|publish", Do: publishesPackage},
			{Path: "install", Do: installsGlobally},
			{Path: "exec", Do: runsOperands},
			{Path: "fetch|add", Do: addsPackages},
			{Path: "test|runtest|eunit|ct|bench", Do: tests},
			{Path: "build", Do: buildsSteps},
			{Path: "cc|c++", Do: func(in *Invocation) { in.Run(in.Args...) }},
			{Path: "fmt|format", Do: rewritesProject},
			{Path: "run|check|compile|clean|update|haddock|build-exe|build-lib|ast-check|init|env", Do: runsProject},
		},
		Routine: []string{`zig build test`, `cabal build all`, `stack test`}, Stopped: []string{`cabal upload x.tar.gz`, `zig build deploy`, `zig cc a.c -o notes.md`, `stack build --exec 'rm notes.md'`, `zig fetch https://example.com/x.tgz`},
	},
}

var bundlerSubcommands = []Subcommand{
	{Path: "add", If: "--github", Do: func(in *Invocation) { in.installsFrom("github:" + in.Value("--github")) }},
	{Path: "add", Do: addsPackages},
	{Path: "install|update|remove|lock|clean|cache|binstubs|pristine", Do: syncsPackages},
	{Path: "config get|list", Do: printsPackageOption},
	{Path: "config set|unset", Do: setsPackageOption},
	{Path: "config", Do: configuresPackages},
	{Path: "show|info", Do: locatesPackages},
	{Path: "check|list|outdated|audit|platform|env|version", Do: inert},
}

func describesDotnet(in *Invocation) {
	if len(in.Operands) > 0 { // the option is for the program that it runs
		unknown(in)
	}
}

// buildsDotnet builds into a folder, unless a property sends the result to a server or registry.
func buildsDotnet(in *Invocation) {
	if containsAny(strings.ToLower(strings.Join(in.Args, " ")), "publishprofile= deployonbuild=true containerregistry=") {
		deploysHere(in)
	}
	bundles(in)
}

func runBundler(in *Invocation) {
	switch in.Operand(0) {
	case "":
		syncsPackages(in)
	case "exec", "e":
		in.Operands = in.Operands[1:]
		in.readOn("--gemfile", true)
		runsWithVariables(in)
	default:
		in.readOn("-j --jobs --path --without --with -v --version -g --group -s --source --git --github --branch", false)
		dispatch(in, bundlerSubcommands, nil)
	}
}

var composerSubcommands = []Subcommand{
	{Path: "install|i|update|u|upgrade|remove|reinstall|dump-autoload|dumpautoload", Do: func(in *Invocation) { runsComposerEvents(in); syncsPackages(in) }},
	{Path: "require|r", Do: func(in *Invocation) { runsComposerEvents(in); addsPackages(in) }},
	{Path: "global|self-update|selfupdate", Do: installsGlobally},
	{Path: "create-project", Do: runsDownloadedOperand},
	{Path: "config", Do: configuresPackages},
	{Path: "exec", Do: func(in *Invocation) { in.Shell(strings.Join(in.Operands, " ")) }},
	{Path: "show|info|outdated|validate|audit|why|why-not|depends|licenses|diagnose|list|search|status|clear-cache|check-platform-reqs|init|bump", Do: inert},
	{Path: "run|run-script", Do: runsComposerScript},
}

func runComposer(in *Invocation) {
	in.Cmd = in.In(in.Value("-d --working-dir"))
	dispatch(in, composerSubcommands, runsComposerScript)
}

func runsComposerScript(in *Invocation) {
	if len(in.Operands) == 0 {
		return
	}
	m, err := in.manifest("composer.json")
	if name := in.Operand(0); err == nil && m.Get("scripts", name) == nil || !trace.Known(name) {
		err = errors.New("it may be short for another command") // Composer completes any prefix
	}
	in.composerScript(m, in.Operand(0), in.Operands[1:])
	in.ranRecipe(in.Operand(0), err)
}

func runsComposerEvents(in *Invocation) {
	if in.Has("--no-scripts") {
		return
	}
	m, _ := in.manifest("composer.json") // Composer fails on a file that cannot be read
	for name := range strings.FieldsSeq("pre-install-cmd post-install-cmd pre-update-cmd post-update-cmd pre-autoload-dump post-autoload-dump") {
		in.composerScript(m, name, nil)
	}
}

func (in *Invocation) composerScript(m manifest, name string, args []string) {
	for _, line := range m.Get("scripts", name).Texts() {
		word, _, _ := strings.Cut(line, " ")
		switch {
		case strings.Contains(word, "::") || word == "@putenv": // a PHP callback is the project's code
		case word == "@php" || word == "@composer":
			in.runScript(m, name, line[1:], args...)
		case strings.HasPrefix(word, "@"):
			in.runScript(m, name, "composer run "+line[1:], args...)
		default:
			in.runScript(m, name, line, args...)
		}
	}
}

// runsMixTasks runs each of the tasks that "mix do" joins with a comma or a plus.
func runsMixTasks(in *Invocation) {
	line := strings.Join(in.Args[slices.Index(in.Args, "do")+1:], " ")
	for task := range strings.SplitSeq(strings.ReplaceAll(line, " + ", ", "), ", ") {
		in.Run(append([]string{"mix"}, strings.Fields(task)...)...)
	}
}

func runXcodebuild(in *Invocation) {
	switch {
	case anyListed("-exportArchive -exportNotarizedApp -license -runFirstLaunch -allowProvisioningUpdates install", in.Args):
		unknown(in)
	case anyListed("test test-without-building", in.Args):
		tests(in)
	default:
		builds(in)
	}
}

// buildsSteps is for a "build" whose operands are files or packages, except in Zig, where they are the project's own steps.
func buildsSteps(in *Invocation) {
	if in.Operands = in.leadingOperands(); in.Program != "zig" {
		in.Operands = nil
	}
	runsNamedTasks(in)
}
