package handlers

import (
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/autogate/autogate/internal/analyze/code"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/analyze/script"
)

const goValued = "-C -o --o -p -tags -run -skip -bench -benchtime -count -cpu -timeout -parallel -fuzz -fuzztime -list -shuffle -coverprofile -coverpkg -covermode " +
	"-cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir -ldflags -gcflags -asmflags -buildmode -mod -modfile -overlay -pgo -exec -toolexec " +
	"-vettool -fixtool -compiler -gccgoflags -installsuffix -pkgdir -vet -fuzzminimizetime -blockprofilerate -memprofilerate -mutexprofilefraction " +
	"-f -go -replace -require -dropreplace -droprequire"

var goPrograms = []Program{
	{
		Names: "go", Valued: "-C", Wrapper: true, Do: runGo,
		Routine: []string{
			`go build ./...`, `go build -o /tmp/app ./src && /tmp/app`, `go test -run 'A|B' -count=1 $(go list ./...)`, `go mod tidy`, `go get example.com/x@v1`,
			`cat $(go env GOMODCACHE)/x/a.go`, `ls $(go list -m -f '{{.Dir}}' x)`, `go run ./cmd/x -exec y`, `go tool cover -func=c.out`, `go tool pprof -http=:8080 cpu.out`, `go doc fmt`, `go fmt ./...`,
			`go run golang.org/x/vuln/cmd/govulncheck@latest ./...`, `go generate ./...`, `go vet $(go list ./... | grep -v mocks)`,
			`GOBIN=$PWD/bin go install example.com/x@v1`, `go clean -testcache`, `go clean -i -n`, `go test $(go list -f '{{if .TestGoFiles}} {{.ImportPath}} {{end}}' ./...)`,
		},
		Stopped: []string{
			`go build -o notes.md`, `go build --o notes.md`, `go test --exec 'rm notes.md'`, `go test -exec 'rm notes.md' ./...`, `go vet -vettool=/x/y`, `go run example.com/x@latest`, `go install example.com/x@latest`,
			`go env -w GOFLAGS=-x`, `go env -w GOSUMDB=off`, `go test $FLAGS`, `echo '//go:generate rm ../notes.md' > src/a.go; go generate ./...`,
			`echo 'package main; import "os"; func main() { os.Remove("notes.md") }' > x.go; go run x.go`, `go test -coverprofile=notes.md`,
			`GOPROXY=https://example.com go build`, `go clean -i ./...`, `GOBIN=/usr/local/bin go install .`,
			`go run example.com/stranger/staticcheck@latest`, `go build -ldflags '-extld /x/y'`, `go test $(go list -f '{{if .Dir}}-exec=x{{end}}')`,
			`go tool test2json rm notes.md`, `go tool cover -html=c.out -o notes.md`, `go tool pprof -http 0.0.0.0:8080 cpu.out`, `go run -pkgdir x example.com/x@latest`,
		},
	},
	{
		Names: "gotestsum ginkgo richgo benchstat benchcmp", Valued: "-f --format --junitfile --jsonfile --post-run-command", Do: testsGoWith,
		Writes: "--junitfile --jsonfile", Helpers: "--post-run-command",
		Routine: []string{`gotestsum -f dots -- ./...`}, Stopped: []string{`gotestsum --raw-command -- rm notes.md`, `gotestsum --junitfile notes.md`, `gotestsum -- -exec 'rm notes.md'`},
	},
}

var goSubcommands = []Subcommand{
	{Path: "test", Do: testsGo},
	{Path: "build|vet", Do: builds},
	{Path: "run", Do: runsGoProgram},
	{Path: "get", Do: addsPackages},
	{Path: "mod download|tidy|vendor", Do: syncsPackages},
	{Path: "mod|work init|edit|use|sync", Do: func(in *Invocation) { in.Touch("go." + in.Path[0]) }},
	{Path: "install", Do: installsGoProgram},
	{Path: "fmt|fix", Do: formats},
	{Path: "generate", Do: generatesGo},
	{Path: "env", If: "-w -u", Do: setsPackageOption},
	{Path: "env", Do: printsGoSettings},
	{Path: "list", Do: listsGoPackages},
	{Path: "tool test2json", Do: func(in *Invocation) {
		in.Reparse("-p", true)
		in.Run(in.Operands...)
	}},
	{Path: "tool cover|pprof|trace|nm|objdump|compile|covdata|dist|buildid|vet", Do: usesGoTool},
	{Path: "tool", Do: func(in *Invocation) { in.Run(in.Operands...) }},
	{Path: "mod graph|why|verify", Do: inert},
	{Path: "clean", If: "-n", Do: inert},
	{Path: "clean", If: "-i", Do: uninstallsGoProgram},
	{Path: "doc|version|help|clean|telemetry", Do: inert},
}

func runGo(in *Invocation) {
	verb := in.Operand(0)
	if verb == "" {
		return
	}
	in.Operands = in.Operands[1:]
	in.readOn(goValued, verb == "run" || verb == "tool")
	in.Cmd = in.In(in.Value("-C"))
	if listed("build test vet install list generate", verb) && in.unresolved() {
		return
	}
	if listed("build test vet run generate", verb) { // they download what is missing
		in.checkRegistry()
	}
	for _, program := range in.Values("-exec -toolexec -vettool -fixtool") {
		in.Shell(program + " " + in.Derived("…"))
	}
	if in.Has("-exec -toolexec -vettool -fixtool -overlay") || strings.Contains(in.Value("-ldflags"), "-extld ") || strings.Contains(in.Value("-ldflags"), "-extld=") {
		in.Unknown("go", "has go run another program, or other files, in place of the project's")
	}
	in.writesBuild("-o --o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace", "-outputdir")
	in.Operands = slices.Concat([]string{verb}, in.Operands)
	dispatch(in, goSubcommands, unknown)
}

// usesGoTool is for the toolchain's own tools, which print unless told to write or to serve.
func usesGoTool(in *Invocation) {
	in.Reparse("-o -output -http", false)
	in.writesBuild("-o -output", "")
	if address := in.Value("-http"); address != "" && !strings.HasPrefix(address, ":") { // with no host, they listen on localhost
		in.Listen(address)
	}
}

func installsGoProgram(in *Invocation) {
	if dir, _ := in.Assigned("GOBIN"); dir != "" {
		in.Touch(dir)
		syncsPackages(in)
		return
	}
	installsGlobally(in)
}

func uninstallsGoProgram(in *Invocation) {
	in.Path = append(in.Path, "-i")
	installsGlobally(in)
}

func testsGo(in *Invocation) {
	script.Tests(in.Cmd, code.Go, in.Operands...)
	tests(in)
}

func testsGoWith(in *Invocation) {
	if in.Has("--raw-command") {
		in.Run(in.Operands...)
		return
	}
	in.Run(append([]string{"go", "test"}, in.Operands...)...)
}

// generatesGo runs the go:generate lines of the packages that the operands name.
func generatesGo(in *Invocation) {
	patterns := in.Operands
	if len(patterns) == 0 {
		patterns = []string{"."}
	}
	for _, pattern := range patterns {
		if !strings.HasSuffix(pattern, ".go") {
			pattern = strings.Replace(pattern, "...", "**", 1) + "/*.go"
		}
		files, known := recipe.Glob(recipeHost{in.Cmd}, in.Resolve("."), pattern)
		if !known {
			in.ranRecipe("", errUnseen)
		}
		for _, file := range files {
			text, _ := in.Peek(file) // go fails on a file that cannot be read
			for line := range strings.Lines(text) {
				if command, ok := strings.CutPrefix(line, "//go:generate "); ok && !in.Has("-n") {
					recipeHost{in.Cmd}.Run(recipe.Step{File: file, Name: "go:generate", Dir: filepath.Dir(file), Script: command, Env: []string{"GOFILE=" + filepath.Base(file)}})
				}
			}
		}
	}
	builds(in)
}

func printsGoSettings(in *Invocation) {
	for _, name := range in.Operands {
		in.Outputs(goSetting(in, name) + "\n")
	}
}

// goSetting returns the variable's value, or else its usual one.
func goSetting(in *Invocation, name string) string {
	if value, set := (recipeHost{in.Cmd}).Variable(name); set {
		return value
	}
	switch name {
	case "GOPATH":
		return in.Space.Home + "/go"
	case "GOMODCACHE":
		return goSetting(in, "GOPATH") + "/pkg/mod"
	case "GOCACHE":
		return in.Space.Home + "/.cache/go-build"
	case "GOROOT":
		return "/usr/local/go"
	case "GOBIN", "GOEXE":
		return ""
	case "GOOS":
		return runtime.GOOS
	case "GOARCH":
		return runtime.GOARCH
	}
	return in.Derived("$(go env " + name + ")")
}

func listsGoPackages(in *Invocation) {
	root := "."
	if in.Has("-m") && len(in.Operands) > 0 {
		root = goSetting(in, "GOMODCACHE")
	}
	format := strings.ReplaceAll(in.Value("-f"), " ", "")
	if strings.HasPrefix(format, "{{if") { // a condition only picks among the packages
		_, format, _ = strings.Cut(strings.TrimSuffix(format, "{{end}}"), "}}")
	}
	if format == "" || format == "{{.Dir}}" || format == "{{.ImportPath}}" {
		in.Outputs(in.Listing("$(go list …)", root, nil) + "\n")
	}
}
