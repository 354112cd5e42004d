// Package packaging holds what a release is built with.
package packaging

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Code that finds methods by name, as a template does, makes the linker keep every exported method of every package.
// To see whether any is reachable: go build $(cat packaging/goflags) -ldflags=-dumpdep ./cmd/autogate 2>&1 | grep ReflectMethod
func TestNothingNewFindsMethodsByName(t *testing.T) {
	// These import such code, but the linker drops their use of it.
	harmless := []string{"html/template", "net/rpc", "github.com/spf13/cobra"}
	args := slices.Concat([]string{"list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`}, strings.Fields(read(t, "goflags")), []string{"../cmd/..."})
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if (imported == "text/template" || imported == "html/template") && !slices.Contains(harmless, names[0]) {
				t.Errorf("%s imports %s", names[0], imported)
			}
		}
	}
	// Cobra keeps its templates out of reach until one is set.
	setters, _ := exec.Command("grep", "-rnE", `\.Set(Usage|Help|Version)Template\(`, "../internal/cli").Output() // it fails if it finds none
	if len(setters) > 0 {
		t.Errorf("use a function in place of a template:\n%s", setters)
	}
}

func TestThereIsOneVersion(t *testing.T) {
	version := regexp.MustCompile(`(?m)^version = "(.*)"`).FindStringSubmatch(read(t, "../clients/python/pyproject.toml"))[1]
	if !strings.Contains(read(t, "../internal/cli/version.go"), `release = "`+version+`-dev"`) {
		t.Errorf("internal/cli/version.go does not have the version %s", version)
	}
}
