package main

import (
	"bytes"
	"os"
	"testing"
)

func TestCompiledSpecsAreCurrent(t *testing.T) {
	want, err := compile()
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../../handlers/builtin.go"); !bytes.Equal(got, want) {
		t.Error("the compiled specs are stale: run go generate ./programs")
	}
}
