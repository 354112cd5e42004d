package main

import (
	"bytes"
	"os"
	"testing"

	"github.com/autogate/autogate/programs"
)

func TestCompiledSpecsAreCurrent(t *testing.T) {
	files, err := programs.Files()
	if err != nil {
		t.Fatal(err)
	}
	for path, generate := range outputs {
		want, err := generate(files)
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile("../../../../" + path); !bytes.Equal(got, want) {
			t.Errorf("%s is stale: run go generate ./programs", path)
		}
	}
}
