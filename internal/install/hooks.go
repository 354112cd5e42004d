package install

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/jsonc"
)

// This file edits the layout that four hosts share:
// {"hooks": {EVENT: [{"matcher": …, "hooks": [HANDLER, …]}, …]}}.

type handler struct {
	Type      string   `json:"type"`
	Name      string   `json:"name,omitzero"`
	Command   string   `json:"command"`
	Shell     string   `json:"shell,omitzero"`
	Args      []string `json:"args,omitzero"`
	Timeout   float64  `json:"timeout,omitzero"`
	OnFailure string   `json:"onFailure,omitzero"`
	Async     bool     `json:"async,omitzero"`
}

type group struct {
	Matcher string    `json:"matcher,omitzero"`
	Hooks   []handler `json:"hooks"`
}

// hookSet is the handlers to register. The first is the one that decides.
type hookSet []hook

type hook struct {
	event   string
	handler handler
}

// hooksFor registers gate for the deciding event, and watcher for the others,
// whose failure should not hold up the person's prompts or a tool's result.
func hooksFor(event string, gate, watcher handler, others ...string) hookSet {
	set := hookSet{{event, gate}}
	for _, other := range others {
		set = append(set, hook{other, watcher})
	}
	return set
}

func (h handler) isOurs() bool {
	if h.Args != nil {
		return gateWords(h.argv()) > 0
	}
	_, ours := parseLine(h.Command)
	return ours
}

// rest is what one of our handlers runs besides the gate, or "".
func (h handler) rest() string {
	if line, ok := parseLine(h.Command); ok && h.Args == nil {
		return line.rest()
	}
	return ""
}

// argv is what runs the handler.
func (h handler) argv() []string {
	if h.Args != nil {
		return append([]string{h.Command}, h.Args...)
	}
	return inShell(h.Command)
}

// place is where a handler is among an event's groups.
type place struct {
	group, index int
	matcher      string
	handler      handler
}

func findOurs(document *jsonc.Document, event string) ([]place, error) {
	var groups []group
	if _, err := document.Get(&groups, "hooks", event); err != nil {
		return nil, err
	}
	var places []place
	for g, group := range groups {
		for i, handler := range group.Hooks {
			if handler.isOurs() {
				places = append(places, place{g, i, group.Matcher, handler})
			}
		}
	}
	return places, nil
}

func (p place) path(event string) []string {
	return []string{"hooks", event, strconv.Itoa(p.group), "hooks", strconv.Itoa(p.index)}
}

func (s hookSet) file(path string) file { return file{path: path, add: s.add, remove: removeHooks} }

// add updates the gate's handlers where they stand, so that what the person added to them stays.
func (s hookSet) add(content []byte) ([]byte, error) {
	document, err := jsonc.Parse(content)
	for i := 0; i < len(s) && err == nil; i++ {
		err = s[i].addTo(document)
	}
	if err != nil {
		return nil, err
	}
	return document.Bytes(), nil
}

func (h hook) addTo(document *jsonc.Document) error {
	places, err := findOurs(document, h.event)
	if err != nil {
		return err
	}
	if len(places) == 0 {
		return document.Append(group{Hooks: []handler{h.handler}}, "hooks", h.event)
	}
	var commands []string
	var repeats []place
	for _, place := range places {
		command, err := place.update(document, h)
		if err != nil {
			return err
		}
		if slices.Contains(commands, command) && place.handler.rest() == "" {
			repeats = append(repeats, place)
		}
		commands = append(commands, command)
	}
	if first := places[0]; first.matcher != "" && first.matcher != "*" { // the gate must see every tool
		var fields jsontext.Value
		if _, err := document.Get(&fields, first.path(h.event)...); err != nil {
			return err
		}
		if err := document.Append(map[string]any{"hooks": []any{fields}}, "hooks", h.event); err != nil {
			return err
		}
		repeats = slices.Insert(repeats, 0, first)
	}
	return removePlaces(document, h.event, repeats)
}

// update sets the fields that install decides, and returns the handler's command.
func (p place) update(document *jsonc.Document, h hook) (string, error) {
	old, wanted := p.handler, h.handler
	wanted.Command, wanted.Args = updatedCommand(old, wanted)
	for _, field := range []struct {
		name        string
		old, wanted any
	}{
		{"type", old.Type, wanted.Type},
		{"name", old.Name, cmp.Or(old.Name, wanted.Name)},
		{"command", old.Command, wanted.Command},
		{"shell", old.Shell, cmp.Or(wanted.Shell, old.Shell)},
		{"args", old.Args, wanted.Args},
		{"timeout", old.Timeout, max(old.Timeout, wanted.Timeout)},
		{"onFailure", old.OnFailure, cmp.Or(wanted.OnFailure, old.OnFailure)},
		{"async", old.Async, false},
	} {
		var err error
		switch path := append(p.path(h.event), field.name); {
		case reflect.DeepEqual(field.old, field.wanted):
		case reflect.ValueOf(field.wanted).IsZero():
			err = document.Remove(path...)
		default:
			err = document.Set(field.wanted, path...)
		}
		if err != nil {
			return "", err
		}
	}
	return strings.Join(wanted.argv(), "\x00"), nil
}

func removeHooks(content []byte) ([]byte, error) {
	document, err := jsonc.Parse(content)
	if err != nil {
		return nil, err
	}
	var events map[string]any
	if _, err := document.Get(&events, "hooks"); err != nil {
		return nil, err
	}
	changed := false
	for event := range events {
		places, _ := findOurs(document, event) // what has another shape is not ours
		if err := leavePlaces(document, event, places); err != nil {
			return nil, err
		}
		changed = changed || len(places) > 0
	}
	if !changed {
		return content, nil
	}
	return document.Bytes(), nil
}

// leavePlaces takes the gate out of its handlers, and removes those that run nothing else.
func leavePlaces(document *jsonc.Document, event string, places []place) error {
	var emptied []place
	for _, place := range places {
		if rest := place.handler.rest(); rest == "" {
			emptied = append(emptied, place)
		} else if err := document.Set(rest, append(place.path(event), "command")...); err != nil {
			return err
		}
	}
	return removePlaces(document, event, emptied)
}

func removePlaces(document *jsonc.Document, event string, places []place) error {
	for _, place := range slices.Backward(places) {
		path := place.path(event)
		var siblings []any
		if _, err := document.Get(&siblings, path[:4]...); err != nil {
			return err
		}
		if len(siblings) == 1 {
			path = path[:3]
		}
		if err := document.Remove(path...); err != nil {
			return err
		}
	}
	if len(places) == 0 {
		return nil
	}
	return document.Prune("hooks", event)
}

// registeredFor finds the hook's command among an event's handlers.
func registeredFor(event string) func([]byte) ([]string, error) {
	return func(content []byte) ([]string, error) {
		document, err := jsonc.Parse(content)
		if err != nil {
			return nil, err
		}
		places, err := findOurs(document, event)
		if len(places) == 0 {
			return nil, err
		}
		return places[0].handler.argv(), nil
	}
}

// managedFile is a settings file with the hooks and further settings.
func (s hookSet) managedFile(path string, settings map[string]any) ([]Change, error) {
	hooks := map[string][]group{}
	for _, hook := range s {
		hooks[hook.event] = []group{{Hooks: []handler{hook.handler}}}
	}
	settings["hooks"] = hooks
	content, err := indented(settings)
	return []Change{{Path: path, After: content}}, err
}

func indented(value any) ([]byte, error) {
	content, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "))
	return append(content, '\n'), err
}

// commonCanary is a payload in the layout that these hosts share too.
func commonCanary(event, tool string) string {
	return `{"hook_event_name":"` + event + `","cwd":%[1]s,"tool_name":"` + tool + `","tool_input":{"command":%[2]s}}`
}
