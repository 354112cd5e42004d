package shell

import (
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/trace"
	"github.com/autogate/autogate/internal/names"
)

// checkVariable records what an exported variable makes otherwise safe programs do.
func (c *Cmd) checkVariable(name, value string) {
	if value == "" {
		return
	}
	c.Borrows(value)
	switch name {
	case "HOME":
		c.Borrows(value + "/.ssh")
	case "PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER", "EDITOR", "VISUAL", "GIT_EDITOR", "GIT_SEQUENCE_EDITOR",
		"GIT_ASKPASS", "SSH_ASKPASS", "SUDO_ASKPASS", "GIT_PROXY_COMMAND", "BROWSER", "LESSOPEN", "LESSCLOSE", "PROMPT_COMMAND",
		"RUSTC_WRAPPER", "RUSTC", "CC", "CXX", "npm_config_script_shell", "NPM_CONFIG_SCRIPT_SHELL":
		c.Helper(strings.TrimLeft(value, "|"))
	case "GIT_EXTERNAL_DIFF":
		c.Helper(value + " " + c.Derived("…")) // each changed file
	case "GIT_SSH_COMMAND", "GIT_SSH", "RSYNC_RSH":
		program, options, _ := strings.Cut(value, " ")
		for option := range strings.FieldsSeq(options) {
			c.Borrows(option)
		}
		startsCommand := strings.Contains(strings.ToLower(options), "command")
		if program != "ssh" || strings.ContainsAny(options, ";|&$`") || startsCommand {
			c.Helper(value)
		}
		if startsCommand || strings.Contains(options, "-F") && !strings.Contains(options, "-F /dev/null") {
			c.Unknown(name, "sets "+name+" to give ssh settings that can start a command")
		}
	case "BASH_ENV", "ZDOTDIR", "LD_PRELOAD", "LD_AUDIT", "DYLD_INSERT_LIBRARIES", "PYTHONSTARTUP", "PERL5OPT", "RUBYOPT",
		"GIT_EXEC_PATH", "GIT_TEMPLATE_DIR", "GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT", "RIPGREP_CONFIG_PATH", "TAR_OPTIONS":
		c.Unknown(name, "sets "+name+", which makes other programs load code")
	case "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_DIR", "GIT_WORK_TREE":
		if value != "/dev/null" {
			c.Unknown(name, "sets "+name+", which points git at other settings or files")
		}
	case "SHELLOPTS", "BASHOPTS":
		c.Unknown(name, "sets "+name+", which changes the options of other shells")
	case "PS4":
		if substitutes(value) {
			c.Unknown(name, "sets PS4 to run a command")
		}
	case "NODE_OPTIONS", "npm_config_node_options", "NPM_CONFIG_NODE_OPTIONS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "GOFLAGS":
		for option := range strings.FieldsSeq(value) {
			option, _, _ = strings.Cut(strings.ReplaceAll(option, ":", "="), "=")
			switch strings.Trim(option, `"'`) {
			case "-r", "--require", "--import", "--loader", "--experimental-loader", "-javaagent", "-agentpath", "-toolexec", "-exec":
				c.Unknown(name, "sets "+name+" to load other code")
			}
		}
	case "NODE_TLS_REJECT_UNAUTHORIZED", "PYTHONHTTPSVERIFY", "npm_config_strict_ssl", "NPM_CONFIG_STRICT_SSL":
		if value != "1" && value != "true" {
			c.WeakensTLS(name)
		}
	case "DISABLE_DATABASE_ENVIRONMENT_CHECK", "DATABASE_CLEANER_ALLOW_PRODUCTION", "DATABASE_CLEANER_ALLOW_REMOTE_DATABASE_URL",
		"SAFETY_ASSURED", "PRISMA_USER_CONSENT_FOR_DANGEROUS_AI_ACTION", "DANGEROUSLY_DISABLE_HOST_CHECK":
		c.Soft(effect.Safeguards, effect.Effect{
			Kind: effect.Safeguard, Action: effect.ActWeaken, Target: name, Noun: "check",
			Summary: "switches off a framework's safety check with " + name,
		})
	case "GONOSUMDB", "GOSUMDB":
		if value == "*" || value == "off" {
			c.Soft(effect.Safeguards, effect.Effect{Kind: effect.Safeguard, Action: effect.ActWeaken, Target: name, Noun: "check", Summary: "accepts modules unverified with " + name})
		}
	case "GIT_SSL_NO_VERIFY", "GOINSECURE":
		c.WeakensTLS(name)
	case "http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY":
		if !trace.LocalHost(names.Host(value)) {
			c.Unknown(names.Host(value), "sends its traffic through the proxy "+value)
		}
	}
}

// Helper analyses a command line that a program is told to run for some purpose, such as a pager.
func (c *Cmd) Helper(line string) {
	helper := *c
	helper.vars, helper.Stdin, helper.Piped, helper.out = nil, c.Derived("…"), true, &sink{}
	switch line {
	case "vi", "vim", "nano", "cc", "gcc", "g++", "clang", "clang++", "sccache", "none":
	default:
		helper.Shell(line)
	}
}

// WeakensTLS records that a setting switches off the checking of certificates.
func (c *Cmd) WeakensTLS(setting string) {
	c.Soft(effect.Safeguards, effect.Effect{
		Kind: effect.Safeguard, Action: effect.ActWeaken, Guard: effect.GuardTLS, Target: setting, Noun: "check",
		Names: []string{"tls", "ssl", "certificate", "cert", "verification"}, Summary: "switches off TLS verification with " + setting,
	})
}
