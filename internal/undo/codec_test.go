package undo

import (
	"reflect"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/effect"
)

func TestCodecAgreesWithTheLibrary(t *testing.T) {
	at := time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC)
	file := Entry{Path: "/app/a", flags: present, Size: 3}
	trees := []tree{{Root: "/app/\xff", Base: blobID{1}, Patch: entries{file}}, {Root: "/lib", Base: blobID{2}}}
	want := Call{
		Version: 1, Kind: ToolCall, ID: "id", Host: "host", Session: "s", CallID: "c", Key: "k", Project: "/app", Tool: "Bash", Text: "a \"b\"\n",
		Start: at, End: at.Add(1), From: at.Add(2), Until: at.Add(3), Confirmed: true, Beyond: []string{"push"}, RunsGit: true, MaxBytes: 1 << 40,
		Trees: trees, Later: trees[1:], Named: entries{file}, Changes: Changes{{Before: file, After: Entry{Path: file.Path}}},
		Targets: []target{{"/a", &effect.Tree{}, true}, {"/b", &effect.Tree{Include: []string{"*.go"}}, false}, {Path: "/c"}},
		Reverts: &reverted{Calls: []string{"x"}, Under: "/app"},
	}
	for field, value := range reflect.ValueOf(want).Fields() {
		if value.IsZero() {
			t.Errorf("the example leaves out %s", field.Name)
		}
	}
	data, err := encodeObject(nil, want.members())
	if library, _ := json.Marshal(want); err != nil || string(data) != string(library) {
		t.Errorf("wrote %s (%v), want %s", data, err, library)
	}
	var got Call
	if err := decodeObject(data, got.members()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("read %+v (%v), want %+v", got, err, want)
	}
	for _, damaged := range []string{``, `{"id":"a"`, `{"id":1}`, `{"version":"1"}`, `{"trees":{}}`, `{"trees":[1]}`, `{"trees":[{"base":"AA=="}]}`, `{"named":1}`, `{"start":"x"}`} {
		if decodeObject([]byte(damaged), new(Call).members()) == nil {
			t.Errorf("%s was read", damaged)
		}
	}
}
