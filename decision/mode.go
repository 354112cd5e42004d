package decision

import "fmt"

// ParseMode reads a mode's name. "manual" is another name for "default".
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(name); mode {
	case ModeAuto, ModeDefault, ModeAcceptEdits, ModePlan, ModeDontAsk, ModeBypass:
		return mode, nil
	case "manual":
		return ModeDefault, nil
	}
	return "", fmt.Errorf("unknown mode %q: use auto, default, acceptEdits, plan, dontAsk or bypassPermissions", name)
}
