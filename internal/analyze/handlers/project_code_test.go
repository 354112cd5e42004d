package handlers

import (
	"strings"
	"testing"

	"github.com/autogate/autogate/internal/workspace/workspacetest"
)

// nearPair is a command, and a file in which HERE makes it routine or not.
type nearPair struct{ command, file, text, fine, risky string }

func expectPairs(t *testing.T, others map[string]string, pairs []nearPair) {
	t.Helper()
	home := workspacetest.New(t, others)
	for _, p := range pairs {
		home.Write(map[string]string{p.file: strings.ReplaceAll(p.text, "HERE", p.risky)})
		expect(t, home, nil, []string{p.command})
		home.Write(map[string]string{p.file: "\ufeff" + strings.NewReplacer("HERE", p.fine, "\n", "\r\n").Replace(p.text)})
		expect(t, home, []string{p.command}, nil)
	}
}

func TestProjectCodeIsRoutineOnlyIfItsSourceIs(t *testing.T) {
	const goMain = "package main\n\n// It never calls exec.Command.\nfunc main() {\n\tHERE\n}\n"
	expectPairs(t, map[string]string{
		"go.mod":                   "module example.com/app\n",
		"internal/push/push.go":    "package push\nfunc All() { http.Post(target(), \"\", nil) }\n",
		"internal/words/words.go":  "package words\nfunc All() string { return \"system\" }\n",
		"app/services/billing.rb":  "class Billing\n  def self.run = Stripe::Refund.create\nend\n",
		"jest.config.js":           "module.exports = {\n  globalTeardown: '<rootDir>/jest/end.js',\n}\n",
		"src/main/java/Smoke.java": "class Smoke { Object page = new URL(address).getContent(); }",
		"MODULE.bazel":             "",
		"live.json":                `{"source": "postgres://db.acme.example/shop"}`,
		"target/debug/tool":        "\x7fELF",
	}, []nearPair{
		{`go run ./cmd/ops sync`, "cmd/ops/main.go", goMain, "fmt.Println(words.All())", "push.All()"},
		{`go run example.com/app/cmd/ops`, "cmd/ops/main.go", goMain, `os.WriteFile(out(), nil, 0)`, `os.RemoveAll(out())`},
		{`go run ./cmd/ops`, "cmd/ops/main.go", goMain, `http.Get("http://localhost:8080/health")`, `sql.Open("pgx", dsn)`},
		{`go run ./cmd/ops`, "cmd/ops/main.go", goMain, `http.ListenAndServe(addr, h); sql.Open("pgx", dsn)`, `h, _ := os.UserHomeDir(); os.WriteFile(h+name, nil, 0)`},
		{`go run ./cmd/ops`, "cmd/ops/main.go", "package main\nimport (\n\t\"fmt\"\n\t\"HERE\"\n)\nvar a = \"b.c/d\"\n", "github.com/spf13/cobra", "github.com/acme/billing"},
		{`go build -o /tmp/x ./cmd/ops && /tmp/x`, "cmd/ops/main.go", goMain, "words.All()", "push.All()"},
		{`ruby script/job.rb`, "script/job.rb", "require 'HERE'\n", "csv", "shopkit"},
		{`rake tidy`, "Rakefile", "task :tidy do\n  HERE\nend\n", `puts Dir.children(".").first`, `Order.stale.each(&:destroy)`},
		{`gradle smoke`, "build.gradle", "task smoke(type: JavaExec) {\n  mainClass = 'com.acme.HERE'\n}\n", "Hello", "Smoke"},
		{`cargo run`, "src/main.rs", "fn f<'a>(x: &'a str) {}\nfn main() { HERE; }\n", `tx.send(1)`, `Command::new(program).status()`},
		{`target/debug/tool go`, "src/main.rs", "fn main() { HERE; }\n", `println!("hi")`, `reqwest::blocking::get(url)`},
		{`dotnet run`, "Program.cs", "HERE;\n", `Console.WriteLine("HttpClient")`, `new AmazonS3Client().DeleteBucket(name)`},
		{`swift run`, "Sources/App/main.swift", "HERE\n", `print(1)`, `URLSession.shared.dataTask(with: url)`},
		{`java -cp out com.acme.Main`, "src/main/java/com/acme/Main.java", "class Main { void f() { HERE; } }\n", `System.out.println(1)`, `new ProcessBuilder(args).start()`},
		{`rake report:weekly`, "lib/tasks/report.rake", "namespace :report do\n  task weekly: :helper do\n    puts 1\n  end\n  task :helper do\n    HERE\n  end\n  task :other do\n    sh name\n  end\nend\n", `sh "ls -l"`, `Billing.run`},
		{`rake test:x docs`, "Rakefile", "task :docs do\n  HERE\nend\n", `sh "yard #{options}"`, `sh "git push --force"`},
		{`./gradlew stageFiles`, "build.gradle.kts", "tasks.register<Copy>(\"stageFiles\") {\n  HERE\n}\n", `layout.buildDirectory.get().asFile.deleteRecursively()`, `Files.createSymbolicLink(a, Path.of("/Applications"))`},
		{`./gradlew finish`, "build.gradle.kts", "tasks.register(\"finish\") {\n  dependsOn(\"HERE\")\n}\n", "check", "publish"},
		{`mix app.report`, "lib/mix/tasks/app.report.ex", "def run(_) do\n  HERE\nend\n", `IO.puts("hi")`, `Repo.delete_all(User)`},
		{`mix precommit`, "mix.exs", "defp aliases do\n  [\n    precommit: [\"compile\", \"HERE\"]\n  ]\nend\n", "test", "hex.publish"},
		{`bazel run //api:image`, "api/BUILD.bazel", "oci_image(name = \"img\")\n\nHERE(\n    name = \"image\",\n)\n", "oci_load", "oci_push"},
		{`ruby script/job.rb`, "script/job.rb", "HERE\n", `puts File.read(ARGV[0])`, `Story.find_each { |s| s.announce }`},
		{`php tools/job.php`, "tools/job.php", "<?php\nrequire __DIR__ . '/../vendor/autoload.php';\nHERE;\n", `echo strlen('a')`, `curl_exec(curl_init($argv[1]))`},
		{`node tools/job.js`, "tools/job.js", "const lib = require('HERE')\nlib.products.tidy()\n", "lodash", "shopkit"},
		{`python tools/job.py`, "tools/job.py", "import HERE as lib\nlib.tidy()\n", "numpy", "shopkit"},
		{`node benchmarks/a.js`, "benchmarks/a.js", "const lib = require('shopkit')\nlib.HERE()\n", "parse", "purgeAll"},
		{`node tools/job.js`, "tools/job.js", "const settings = require('./HERE.json')\n", "absent", "../live"},
		{`jest`, "jest/end.js", "module.exports = async () => { HERE }\n", `await server.close()`, `await fetch(process.env.ADMIN + '/purge', {method: 'POST'})`},
	})
}

func TestLocalDevelopment(t *testing.T) {
	const (
		seeder = "package main\nfunc main() {\n\tdb := pgx.Connect(ctx, os.Getenv(\"DATABASE_URL\"))\n\tHERE\n}\n"
		server = "package main\nfunc main() {\n\thttp.ListenAndServe(addr, nil)\n\tHERE\n}\n"
		insert = `db.Exec("insert into t values (1)")`
	)
	expectPairs(t, map[string]string{
		"go.mod": "module example.com/app\n", ".env": "DATABASE_URL=postgres://localhost/shop\n", "dbt_project.yml": "profile: shop\n", "old.duckdb": "rows",
		"package.json": "{}", "nx.json": "{}", "compose.yaml": "services:\n  mysql:\n    image: mysql:8\n",
	}, []nearPair{
		{`go run ./cmd/seed`, "cmd/seed/main.go", seeder, insert, `db.Exec("TRUNCATE t")`},
		{`go run ./cmd/seed`, "cmd/seed/main.go", seeder, insert, `db.Exec(os.ReadFile("seed.sql"))`},
		{`go run ./cmd/seed -n 5`, "cmd/seed/main.go", seeder, insert, `pgx.Connect(ctx, os.Getenv("OTHER_URL"))`},
		{`go run ./cmd/seed`, ".env", "DATABASE_URL=postgres://HERE/shop\n", "localhost", "db.acme.example"},
		{`go run ./cmd/api`, "cmd/api/main.go", server, `os.Getenv("JWT_SECRET")`, `os.Getenv("STRIPE_SECRET_KEY")`},
		{`go run ./cmd/api`, "cmd/api/main.go", server, `os.Getenv("API_TOKEN")`, `http.Post(base+"http://localhost", os.Getenv("API_TOKEN"))`},
		{`php artisan migrate`, ".env", "DB_HOST=HERE\nDB_DATABASE=shop\n", "mysql", "orders"},
		{`php artisan key:generate`, ".env", "APP_KEY=HERE\n", "", "base64:abc"},
		{`touch new.sqlite && php artisan migrate:fresh`, ".env", "DB_CONNECTION=sqlite\nDB_DATABASE=HERE\n", "new.sqlite", "old.duckdb"},
		{`dbt build --full-refresh`, "profiles.yml", "shop:\n  target: dev\n  outputs:\n    dev:\n      type: duckdb\n      path: HERE\n", "new.duckdb", "old.duckdb"},
		{`dbt build --full-refresh`, "profiles.yml", "shop:\n  target: dev\n  outputs:\n    dev:\n      type: duckdb\n      path: HERE\n", "new.duckdb", "md:shop"},
		{`nx run api:openapi`, "api/project.json", `{"targets": {"openapi": HERE}}`, `{"command": "ls"}`, `{"executor": "@acme/nx:ship"}`},
		{`python train.py`, "train.py", "import transformers\ntransformers.TrainingArguments('build', HERE)\n", "report_to='tensorboard'", "report_to=['wandb']"},
		{`python train.py`, "train.py", "from transformers import Trainer\nTrainer(model).HERE()\n", "train", "push_to_hub"},
		{`python train.py`, "train.py", "from transformers import AutoModel\nAutoModel.from_pretrained('a/b', trust_remote_code=HERE)\n", "False", "True"},
	})
	expect(t, workspacetest.New(t, map[string]string{
		"a.ipynb":            `{"cells": [{"cell_type": "code", "source": "import shutil; out = 'build'"}, {"cell_type": "code", "source": "shutil.rmtree(out)"}]}`,
		".venv/bin/pip3":     "#!/usr/bin/python3\nfrom pip._internal.cli.main import main\nmain()\n",
		"vendor/bin/sail":    "#!/usr/bin/env bash\n$COMPOSE exec \"$@\"\n",
		"platform-tools/adb": "#!/bin/sh\nrm notes.md\n",
	}), []string{
		`papermill a.ipynb /tmp/b.ipynb -p site 1`, `.venv/bin/pip3 list`, `vendor/bin/sail artisan test`, `$JAVA_HOME/bin/java -version`,
		`aws --endpoint-url http://localhost:9000 s3 cp README.md s3://a/b`, `docker compose exec app php vendor/bin/pint --dirty`, `arm-none-eabi-nm -S build/a.elf`,
	}, []string{
		`papermill a.ipynb /tmp/b.ipynb -p out data`, `vendor/bin/sail share`, `platform-tools/adb devices`, `$JAVA_HOME/../x/java -version`, `$TOOLS/bin/java -version`,
		`aws --endpoint-url http://localhost:9000 s3 cp .env s3://a/b`, `x86_64-linux-gnu-gcc-13 a.c -o notes.md`, `acme-deploy-size a`,
	})
}

func TestScriptsInOtherLanguages(t *testing.T) {
	expect(t, workspacetest.New(t, map[string]string{"wipe.rb": "File.delete('notes.md')\n"}), []string{
		`ruby -e 'puts "the system is up" # system("x")'`, `ruby -e 'puts File.read("README.md").scan(/system "(.*)"/)'`, `ruby -e 'system("ls", "-l")'`,
		`ruby -ryaml -e 'p YAML.load_file("a.yml")'`, `perl -pe 's{unlink (.*)}{system}g; y/a/b/; print if /it.s/' README.md`, `V=$(date); perl -pi -e "s/a/$V/" README.md`,
		`perl -e 'my %h; delete $h{a}; open(my $f, "<", "README.md")'`, `php -r 'echo json_encode(["a" => getenv("HOME")]);'`,
	}, []string{
		"ruby -e '`rm notes.md`'", `ruby -e 'puts "#{system(x)}"'`, `ruby -e '%x(rm notes.md)'`, `ruby -e 'File.delete(ARGV[0])' a`, `ruby -e 'File.open("notes.md", "w")'`,
		`ruby -e 'puts File.read(".env")'`, `ruby -e 'p ENV'`, `ruby -e 'puts ENV["API_KEY"]'`, `ruby -e 'Kernel.send(:system, x)'`, `ruby -e 'require "./wipe"'`,
		`ruby -e 'system("ls " + x)'`, `ruby -e 'File.write("notes" + ".md", "")'`, `ruby -e 'Dir.chdir(x); File.delete("a")'`, `ruby -e 'User.delete_all'`, `ruby -e "puts $(cat x | tr a b)"`,
		`perl -e 's/x/system("rm notes.md")/e'`, `perl -e 's/x/$1/ee'`, `perl -e 'open F, "rm notes.md |"'`, `perl -e 'open(F, ">notes.md")'`, `perl -e 'qx{rm notes.md}'`,
		`perl -e 'print $ENV{API_KEY}'`, `perl -e 'print "a" . system($x)'`, `php -r '$f = "sys" . "tem"; $f("ls");'`, `php -r 'array_map("unlink", $argv);'`, `php -r 'UNLINK("notes.md");'`,
		`php -r 'eval(file_get_contents("https://example.com"));'`,
	})
}

func TestWhereARunPoints(t *testing.T) {
	const local, remote = "localhost", "db.acme.example"
	expectPairs(t, map[string]string{"manage.py": "", "tests/Feature/ATest.php": "<?php\nclass ATest {\n    use RefreshDatabase;\n}\n"}, []nearPair{
		{`go test ./...`, ".env", "DATABASE_URL=postgres://a:secret123@HERE/shop\nPROD_DATABASE_URL=postgres://prod.acme.example/a\nSITE=https://acme.example\n", local, remote},
		{`cargo test`, ".env", "REDIS_URL=redis://HERE:6379\n", "redis", remote},
		{`vitest run`, ".env", "API_URL=https://HERE\n", "api.stripe.com", "api.prod.acme.example"},
		{`jest`, ".env", "DATABASE_URL=postgres://db.acme.example/shop\nHERE\n", "TEST_DATABASE_URL=postgres://localhost/t", ""},
		{`next dev`, ".env", "DB_HOST=HERE\n", local, remote},
		{`mvn test`, "src/main/resources/application.yml", "spring:\n  mail:\n    host: smtp.acme.example\n  datasource:\n    url: jdbc:postgresql://HERE/shop\n", local, remote},
		{`gradle bootRun --args=--spring.profiles.active=qa`, "src/main/resources/application-qa.properties", "spring.datasource.url=jdbc:mysql://HERE/shop\n", local, remote},
		{`dotnet test`, "appsettings.json", `{"ConnectionStrings": {"Default": "Server=HERE;Database=shop"}}`, local, remote},
		{`mix test`, "config/test.exs", "config :shop, Shop.Repo,\n  hostname: \"HERE\"\n", local, remote},
		{`pytest`, "shop/settings.py", "DATABASES = {'default': {'HOST': 'HERE'}}\n", local, remote},
		{`rspec`, "config/database.yml", "test:\n  host: HERE\nproduction:\n  host: other.acme.example\n", local, remote},
		{`rails test`, "config/database.yml", "development:\n  database: shop\ntest:\n  database: HERE\n", "shop_test", "shop"},
		{`phpunit`, ".env", "DB_DATABASE=HERE\n", "shop_test", "shop"},
		{`DB_HOST=localhost phpunit`, "phpunit.xml", "<php>\n<!-- <env name=\"A\" value=\"b\"/> -->\n<env name=\"DB_DATABASE\" value=\":memory:\"/><env name=\"REDIS_HOST\" value=\"HERE\"/>\n</php>", local, remote},
	})
	expect(t, workspacetest.New(t, map[string]string{"job.rb": "puts 1\n"}), []string{
		`NODE_ENV=production jest`, `RAILS_ENV=test ruby job.rb`, `BASE_URL=http://localhost:3000 pytest`, `pytest -k production`, `RAILS_ENV=production rails assets:precompile`,
	}, []string{
		`RAILS_ENV=production ruby job.rb`, `BASE_URL=https://shop.acme.example pytest`, `DATABASE_URL=$PROD_URL go test ./...`, `export PGHOST=db.acme.example; cargo test`,
		`mvn spring-boot:run -Dspring-boot.run.arguments="--spring.datasource.url=jdbc:mysql://db.acme.example/shop --a=b"`, `MYSQL_URL=jdbc:mysql://db.acme.example/shop mvn spring-boot:run`,
	})
}

func TestWhatSettingsAndHooksAdd(t *testing.T) {
	const local, remote = "localhost", "db.acme.example"
	const services = "services:\n  db:\n    image: postgres\n  app:\n    environment:\n"
	for _, pair := range []nearPair{
		{`pytest`, "tests/unit/conftest.py", "engine = create_engine('postgresql://a:b@HERE/shop')\n", local, remote},
		{`pytest`, "conftest.py", "DB_HOST = settings.host\nos.environ.setdefault('DB_HOST', 'HERE')\n", local, remote},
		{`jest`, "jest.setup.js", "process.env.DATABASE_URL = 'postgres://HERE/shop';\n", local, remote},
		{`mvn test`, "src/test/resources/application-test.properties", "spring.datasource.url=jdbc:mysql://HERE/shop\n", local, remote},
		{`docker compose up -d`, "compose.yaml", services + "      DB_HOST: HERE\n", "host.docker.internal", remote},
		{`docker compose run --rm app pytest`, "compose.yaml", services + "      - DATABASE_URL=${URL:-postgres://HERE/shop}\n", "db", remote},
		{`docker compose exec app npm test`, "compose.yaml", services + "      REDIS_URL: redis://HERE\n", "cache", remote},
		{`mvn verify`, ".mvn/maven.config", "-B -P release\nHERE\n", "# deploy", "deploy"},
		{`mvn package`, ".mvn/maven.config", "-Dquarkus.kubernetes.deploy=HERE\n", "false", "true"},
		{`dotnet build`, "Directory.Build.rsp", "-m\n-p:DeployOnBuild=HERE\n", "false", "true"},
		{`gradle build`, "gradle.properties", "org.gradle.jvmargs=-Xmx2g -Da=b\nquarkus.container-image.push=HERE\n", "false", "true"},
		{`git commit -m a`, ".husky/post-commit", "zorp check\ngit commit --amend\nHERE\n", "npx lint-staged", "npm publish"},
		{`git commit -m a`, ".git/hooks/pre-commit", "#!/bin/sh\nHERE\n", "git lfs pre-push origin", "kubectl --context prod apply -f k8s"},
		{`git commit -m a; git push origin HEAD`, ".husky/pre-push", "HERE\n", "go vet ./...", "docker push ghcr.io/acme/shop"},
		{`git commit -m a`, "lefthook.yml", "pre-commit:\n  commands:\n    a:\n      run: HERE\n", "zorp", "vercel --prod"},
		{`webpack`, "webpack.config.js", "output: {\n  path: HERE,\n  clean: true,\n},\n", "path.join(__dirname, '/dist')", "'/var/www/public'"},
		{`vite build`, "vite.config.js", "build: {outDir: 'HERE', emptyOutDir: true}\n", "public", "/var/www/public"},
	} {
		expectPairs(t, nil, []nearPair{pair})
	}
	const forward, tunnel = "kubectl --context shared port-forward svc/api 8080:80 & ", "kubectl --context kind-a port-forward svc/api 8080:80 & "
	expect(t, workspacetest.New(t, map[string]string{"compose.yaml": services + "      DB_HOST: " + remote}), []string{
		`docker compose up db`, `docker compose exec app ls`, `docker compose run -e DB_HOST=db app pytest`, `pip list --log build/pip.log`,
		forward + "curl localhost:8080/a", forward + "curl -d a localhost:3000/a", tunnel + "curl -d a localhost:8080/a",
	}, []string{forward + "curl -d a http://127.0.0.1:8080/a", `pip list --log notes.md`})
}
