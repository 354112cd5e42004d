package spec

import (
	"strings"
	"testing"
)

func TestFaultsNameTheirLine(t *testing.T) {
	const start = "# A tool.\n[[program]]\nname = \"x\"\n"
	for rest, want := range map[string]string{
		"effect = none":                                                               "a.toml:4: ",
		"efect = \"none\"":                                                            `a.toml:4: the key "efect"`,
		"effect = \"none\"\nswitch = [\"-a\"]":                                        "a.toml:5: this value must be one string",
		"effect = \"none\"\ntext = \"-a env\"":                                        `a.toml:5: "env" in text is not an option`,
		"effect = \"none\"\ntext = \"-a -a\"":                                         "a.toml:5: the option -a",
		"effect = \"none\"\nuses = \"common\"":                                        "a.toml:5: the file has no [options.common]",
		"effect = \"none\"\noperands = \"files\"":                                     `a.toml:5: operands is "files"`,
		"effect = \"deploy\"\nopen = true":                                            "a.toml:5: only a program that cannot write",
		"effect = \"none\"\nalso = [{ if = \"env\", effect = \"stop\" }]":             `a.toml:5: the condition "env"`,
		"effect = \"none\"\nalso = [{ if = \"-f\" }]":                                 `a.toml:5: "-f" needs an effect`,
		"effect = \"none\"\nalso = [{ is = \"ab*\", effect = \"stop\" }]":             `a.toml:5: is and is-not need an if`,
		"effect = \"none\"\nalso = [{ if = \"-f\", is = \"a[\", effect = \"stop\" }]": `a.toml:5: the pattern "a["`,
		"effect = \"none\"\nalso = [{ text = \"-f\", effect = \"stop\" }]":            `a.toml:5: a step has no name`,
		"effect = \"run\"\nas = \"ls {-o $1}\"":                                       `a.toml:5: "{-o" needs both braces`,
		"effect = \"stop\"\ntarget = \"$9\"":                                          `a.toml:5: $9 is not one of`,
		"effect = \"stop\"\ncategory = \"danger\"":                                    `a.toml:5: the category "danger"`,
		"effect = \"none\"\ntext = \"-a, -b\"":                                        `a.toml:5: "-a," in text is not an option`,
		"effect = \"read\"\nas = \"rm {$*}\"":                                         `a.toml:5: as needs`,
		"effect = \"write-file\"\ntext = \"--out\"\ntarget = \"{--outt|a}\"":          `a.toml:6: the option --outt is listed nowhere`,
		"switch = \"--all\"\ncommand = [{ unless = \"--al\", effect = \"read\" }]":    `a.toml:5: the option --al is listed nowhere`,
		"effect = \"read\"\nalso = [{ if = \"--prune\", effect = \"delete\" }]":       `a.toml:5: the option --prune is listed nowhere`,
		"handler = \"removes\"":                                                       "a.toml:4: handler",
		"command = [\n{ name = \"logs\" }]":                                           `a.toml:5: "logs" needs an effect`,
		"effect = \"none\"\n[[program]]\nname = \"y x\"":                              "a.toml:6: x is described twice",
	} {
		if _, err := Parse("a.toml", start+rest); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n\tgave %v, want %s", rest, err, want)
		}
	}
}

func TestSavedOnWindows(t *testing.T) {
	file, err := Parse("a.toml", "\ufeff[[program]]\r\nname = \"x\"\r\neffect = \"none\"\r\nswitch = \"\"\"-a\r\n  --[no-]color\"\"\"\r\n")
	if err != nil || file.Program("x").Switch != "-a --no-color --color" {
		t.Errorf("got %+v, %v", file, err)
	}
}

func TestOwnOptionsBeatASet(t *testing.T) {
	file, err := Parse("a.toml", "[options.common]\nswitch = \"-o -q\"\n[[program]]\nname = \"x\"\neffect = \"none\"\nwrites = \"-o\"\nuses = \"common\"\n")
	if err != nil {
		t.Fatal(err)
	}
	if got := file.Program("x").Options; got != (Options{Writes: "-o", Switch: "-q"}) {
		t.Errorf("got %+v", got)
	}
	if !strings.HasPrefix(file.Source(0), "[options.common]") {
		t.Errorf("the source leaves out the set:\n%s", file.Source(0))
	}
}
