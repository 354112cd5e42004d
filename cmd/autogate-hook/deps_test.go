package main

import (
	"os/exec"
	"strings"
	"testing"
)

// Each of these packages would add to the start-up time of every tool call.
func TestLinksNoNetworkCode(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.FieldsSeq(string(out)) {
		switch name {
		case "net", "net/http", "crypto/tls", "github.com/spf13/cobra":
			t.Errorf("autogate-hook links %s", name)
		}
	}
}
