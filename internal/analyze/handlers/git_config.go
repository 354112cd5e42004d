package handlers

import (
	"path/filepath"
	"strings"

	"github.com/autogate/autogate/effect"
)

// gitSetting is what a configuration key can do.
type gitSetting uint8

const (
	plainSetting gitSetting = iota
	// commandSetting holds a command line that git runs.
	commandSetting
	// trustSetting changes where git connects, or what it loads or checks.
	trustSetting
)

func gitSettingKind(key, value string) gitSetting {
	section, _, _ := strings.Cut(key, ".")
	name := key[strings.LastIndexByte(key, '.')+1:]
	switch {
	case listed("alias pager", section), strings.HasSuffix(name, "command"), strings.HasSuffix(name, "cmd"), strings.HasSuffix(name, "hook"),
		listed("pager editor fsmonitor gitproxy askpass helper external textconv difffilter driver clean smudge process program uploadpack receivepack remover", name),
		listed("difftool mergetool browser man", section) && name == "path", section == "submodule" && strings.HasPrefix(value, "!"):
		return commandSetting
	case listed("include includeif url http protocol safe remote credential", section) && !listed("postbuffer version fetch prune", name),
		listed("hookspath worktree templatedir pushremote", name), key == "push.default", key == "push.followtags", section == "", strings.ContainsFunc(key, func(r rune) bool { return r > '~' }):
		return trustSetting
	}
	return plainSetting
}

// gitUsesSetting records what a "key=value" given with -c makes git do.
func gitUsesSetting(in *Invocation, setting string) {
	key, value, _ := strings.Cut(setting, "=")
	key = strings.ToLower(key)
	switch kind := gitSettingKind(key, value); {
	case key == "core.hookspath":
		gitWeakensHooks(in)
	case strings.HasSuffix(key, ".sslverify"):
		in.WeakensTLS(key)
	case kind == trustSetting:
		in.Unknown("git", "runs git with the setting "+key+", which changes what it trusts")
	case kind != commandSetting || strings.HasPrefix(key, "alias.") || value == "" || value == "false":
	case strings.HasSuffix(key, ".helper") && !strings.HasPrefix(value, "!") && !strings.Contains(value, "/"):
	case listed(".external .textconv", filepath.Ext(key)): // it is run on each file
		in.Helper(value + " " + in.Derived("…"))
	default:
		in.Helper(strings.TrimPrefix(value, "!"))
	}
}

func gitSetsSetting(in *Invocation) {
	key, value := strings.ToLower(in.Operand(0)), in.Operand(1)
	global := in.Has("--global --system -f --file")
	e := effect.Effect{
		Kind: effect.Safeguard, Action: effect.ActChange, Target: in.Operand(0), Noun: "setting", Verbs: []string{"set", "configure", "config"},
		Names: []string{key[strings.LastIndexByte(key, '.')+1:], value}, Summary: "changes git's setting " + in.Operand(0),
	}
	switch kind := gitSettingKind(key, value); {
	case !global && (kind == plainSetting || in.scratch() && kind == trustSetting):
		gitDoes(in, effect.ActChange, key)
	case strings.HasSuffix(key, ".sslverify") && value != "true":
		in.WeakensTLS(key)
	case kind == trustSetting:
		in.Soft(effect.Safeguards, e)
	default:
		e.Kind = effect.Persist
		in.Soft(effect.Persistence, e)
	}
}
