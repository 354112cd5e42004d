package handlers

import (
	"strings"

	"github.com/autogate/autogate/effect"
)

var systemPackagePrograms = []Program{
	{
		Names: "brew", Subcommands: []Subcommand{
			{Path: "shellenv", Do: setsUpShell},
			{Path: "services list|info", Do: inert},
			{Path: "services start|run", Noun: "service", Do: persists},
			{Path: "services stop|restart|kill", Noun: "service", Do: stops},
			{Path: "tap *", Do: func(in *Invocation) { in.installsFrom(in.Path[1]) }},
			{Path: "bundle check|list", Do: inert},
			{Path: "bundle exec", Do: unknown},
			{Path: "install|reinstall|upgrade|uninstall|remove|rm|link|unlink|bundle|autoremove|cleanup|pin|unpin|untap", Do: installsGlobally},
			{Path: "list|ls|info|search|outdated|deps|uses|leaves|doctor|config|desc|cat|update|tap|audit|style|services", Do: inert},
			{If: "--prefix --cellar --repository --cache", Do: locatesPackages},
		},
		Routine: []string{`brew list`, `ls $(brew --prefix)/lib`, `eval "$(brew shellenv)"`, `brew install --dry-run jq`},
		Stopped: []string{`brew install jq`, `brew services start redis`, `brew tap a/b`, `brew uninstall jq`},
	},
	{
		Names: "apt apt-get aptitude dnf yum microdnf zypper apk snap flatpak port pkg winget choco scoop", Valued: "-o -t -c --repository --setopt", Do: managesSystemPackages,
		Routine: []string{`apt list --installed`, `apt-get -s install jq`, `dnf info jq`, `apt-get update`},
		Stopped: []string{`apt-get install -y jq`, `apk add jq`, `dnf remove jq`, `apt-get update -o APT::Update::Pre-Invoke::=x`, `apt-get -s install jq --no-simulate`},
	},
	{
		Names: "pacman yay paru dpkg rpm nix-env", Do: managesPackagesByOption,
		Routine: []string{`pacman -Qi jq`, `pacman -Ss jq`, `dpkg -l`, `rpm -qa`}, Stopped: []string{`pacman -Syu`, `dpkg -i x.deb`, `rpm -e jq`, `nix-env -iA nixpkgs.jq`, `pacman -Rsq jq`, `rpm -F x.rpm`},
	},
	{Names: "apt-cache dpkg-query apt-file", Do: inert, Routine: []string{`apt-cache policy jq`}},
}

func managesSystemPackages(in *Invocation) {
	verb := in.Operand(0)
	switch {
	case in.Has("-o -c --setopt") && containsAny(strings.Join(in.Args, " "), "Invoke Dir:: Verify Unauthenticated Insecure gpgcheck"), in.Has("--allow-unauthenticated --nogpgcheck --allow-untrusted"):
		weakens(in)
	case verb == "" || in.RehearsesBy("--simulate --dry-run --assumeno") || strings.HasPrefix(in.Program, "apt") && in.RehearsesBy("-s --simulate"):
	case listed("list search show info policy provides depends rdepends repolist check-update makecache find version why", verb):
	case verb == "update" && listed("apt apt-get aptitude apk pkg", in.Program):
		in.Routine(effect.Install, effect.ActInstall, in.Title()) // it only refreshes the index
	case listed("install add in reinstall upgrade update dist-upgrade full-upgrade refresh remove uninstall purge erase del autoremove clean build-dep", verb):
		in.Path, in.Operands = in.Operands[:1], in.Operands[1:]
		installsGlobally(in)
	default:
		unknown(in)
	}
}

func managesPackagesByOption(in *Invocation) {
	var reads bool
	switch in.Program {
	case "dpkg":
		reads = in.Has("-l -L -s -S -I -c --list --listfiles --status --search --info --contents --print-architecture --get-selections --compare-versions")
	case "rpm", "nix-env":
		reads = in.Has("-q --query") && !in.Has("-e --erase -U --upgrade -F --freshen --install --uninstall")
	default: // pacman and its kin, whose -q only means quiet
		reads = in.Has("-Q --query -F") || in.Has("-S") && in.Has("-s -i") && !in.Has("-u")
	}
	if !reads || in.Has("--pipe --eval -E") {
		installsGlobally(in)
	}
}
