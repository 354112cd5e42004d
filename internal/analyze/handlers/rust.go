package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
)

const cargoValued = "-C -p --package --bin --example --test --bench -F --features --target --target-dir --manifest-path --profile -j --jobs --config -Z " +
	"--exclude --message-format --color --git --branch --tag --rev --path --registry --index --version --vers --root --token --precise --rename " +
	"-E --filterset -x --exec -s --shell -w --watch --name --edition --vcs"

var rustPrograms = []Program{
	{
		Names: "cargo cross", BuildScripts: "build.rs", Valued: cargoValued, Do: runCargo,
		Routine: []string{
			`cargo build --release`, `cargo +nightly clippy --all-targets -- -D warnings`, `cargo nextest run`, `cargo add serde -F derive`, `cargo fmt --all`,
			`cargo run --bin app -- list`, `cargo publish --dry-run`, `cargo insta accept`, `cargo clean`,
			`cargo publish -n`, `cargo watch -w src -x test`,
		},
		Stopped: []string{
			`cargo publish`, `cargo yank --vers 1.0.0`, `cargo install ripgrep`, `cargo add x --git https://example.com/x`, `cargo zorp`, `cargo login`,
			`cargo test --config 'target.x.runner="rm"'`, `cargo clean --target-dir data`, `cargo watch -s 'rm notes.md'`, `cargo watch -x publish`,
			`cargo vendor data`, `cargo owner --list --add x`,
		},
	},
	{
		Names: "rustup", Wrapper: true,
		Subcommands: []Subcommand{
			{Path: "run *", Do: runsOperands},
			{Path: "toolchain|component|target|override list|add|install|set|unset", Do: addsToolVersion},
			{Path: "install", Do: addsToolVersion},
			{Path: "default *", Do: installsGlobally},
			{Path: "update|uninstall|self|toolchain|component|target", Do: installsGlobally},
			{Path: "show|default|check|which|doc", Do: inert},
		},
		Routine: []string{`rustup show`, `rustup component add clippy`, `rustup run nightly cargo test`},
		Stopped: []string{`rustup default nightly`, `rustup self uninstall`, `rustup run stable rm notes.md`},
	},
}

var cargoSubcommands = []Subcommand{
	{Path: "test|t|bench|nextest|llvm-cov|tarpaulin|miri|insta|mutants|fuzz", Do: tests},
	{Path: "clippy", If: "--fix", Do: rewritesProject},
	{Path: "clippy|rustc|rustdoc", Do: buildsWithCompilerOptions},
	{Path: "build|b|check|c|doc|d|package|expand|zigbuild|bloat|udeps|machete|semver-checks|msrv", Do: builds},
	{Path: "run|r", Do: runsCompiled},
	{Path: "fmt|fix|sort", Do: rewritesProject},
	{Path: "add", Do: addsPackages},
	{Path: "remove|rm|update|upgrade|fetch|generate-lockfile", Do: syncsPackages},
	{Path: "vendor", Do: vendorsCrates},
	{Path: "install", If: "--list", Do: inert},
	{Path: "install|binstall|uninstall", Do: installsGlobally},
	{Path: "publish|release", Do: publishesPackage},
	{Path: "owner", If: "-a --add -r --remove", Noun: "package", Do: changesRegistry},
	{Path: "owner", If: "-l --list", Do: queriesRegistry},
	{Path: "yank|owner", Noun: "package", Do: changesRegistry},
	{Path: "new|init", Do: startsProject},
	{Path: "clean", Do: func(in *Invocation) { in.DeleteTree(in.Value("--target-dir"), &effect.Tree{}) }},
	{Path: "watch", Do: watchesCargo},
	{Path: "search|info|audit|outdated|deny", Do: queriesRegistry},
	{Path: "tree|metadata|locate-project|pkgid|verify-project|version|help", Do: inert},
}

func runCargo(in *Invocation) {
	if strings.HasPrefix(in.Operand(0), "+") {
		in.Operands = in.Operands[1:]
	}
	if len(in.Operands) == 0 || in.Has("--help -h") && in.Trailing == 0 {
		return
	}
	if in.Cmd = in.In(in.Value("-C")); in.Has("--manifest-path") {
		in.Cmd = in.In(filepath.Dir(in.Value("--manifest-path")))
	}
	for _, setting := range in.Values("--config") {
		if !trace.Known(setting) || !strings.Contains(setting, "=") || containsAny(setting, "runner wrapper linker rustc alias source credential http") {
			in.Unknown("cargo", "gives cargo the setting "+setting+", which can make it run other code")
		}
	}
	in.writesBuild("", "--target-dir")
	dispatch(in, cargoSubcommands, runsCargoAlias)
}

func buildsWithCompilerOptions(in *Invocation) {
	if options := in.trailingOperands(); len(options) > 0 {
		in.Capture(append([]string{"rustc"}, options...)...)
	}
	builds(in)
}

func runsCargoAlias(in *Invocation) {
	settings, _ := in.manifest(".cargo/config.toml .cargo/config")
	alias := settings.Get("alias", in.Operand(0))
	words := alias.Texts()
	if alias.Text() != "" {
		words = strings.Fields(alias.Text())
	}
	if len(words) == 0 {
		if listed("sqlx tauri", in.Operand(0)) {
			in.Run(in.Operands...)
			return
		}
		unfamiliar(in)
		return
	}
	if c, ok := in.Inside(settings.file, ""); ok { // the file may hold tokens
		c.Run(slices.Concat([]string{"cargo"}, words, in.Args[slices.Index(in.Args, in.Operand(0))+1:])...)
	}
}

// vendorsCrates empties the folder that it is given.
func vendorsCrates(in *Invocation) {
	if dir := in.Operand(0); dir != "" && !in.Has("--no-delete") {
		in.DeleteTree(dir, &effect.Tree{})
	}
	syncsPackages(in)
}

func watchesCargo(in *Invocation) {
	for _, line := range in.Values("-x --exec") {
		in.Shell("cargo " + line)
	}
	for _, line := range in.Values("-s --shell") {
		in.Shell(line)
	}
	if in.Trailing == 0 && len(in.Operands) > 0 {
		in.Operands = slices.Concat([]string{"cargo"}, in.Operands)
	}
	in.Run(in.Operands...)
}
