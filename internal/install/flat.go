package install

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/jsonc"
)

// flatHooks is the layout that Copilot and Cursor share: {"version": 1, "hooks": {EVENT: [HANDLER, …]}}.
type flatHooks struct {
	// commandKey and timeoutKey are the host's names for those fields of a handler.
	commandKey, timeoutKey string
	// gates lists the events that decide, and watchers the others.
	gates, watchers string
	// failClosed, if set, is the field that makes a gate's failure block the call.
	failClosed string
}

type flatFile struct {
	Version int                         `json:"version"`
	Hooks   map[string][]map[string]any `json:"hooks"`
}

func (f flatHooks) handler(fields map[string]any) handler {
	command, _ := fields[f.commandKey].(string)
	timeout, _ := fields[f.timeoutKey].(float64)
	return handler{Command: command, Timeout: timeout}
}

func (f flatHooks) isOurs(fields map[string]any) bool { return f.handler(fields).isOurs() }

func (f flatHooks) file(path, command string) file {
	return file{
		path:   path,
		add:    func(content []byte) ([]byte, error) { return f.edit(content, command) },
		remove: func(content []byte) ([]byte, error) { return f.edit(content, "") },
	}
}

// wanted returns the fields that install decides for an event's handler.
func (f flatHooks) wanted(event, command string) map[string]any {
	fields := map[string]any{"type": "command", f.commandKey: command, f.timeoutKey: float64(timeoutSeconds)}
	if f.failClosed != "" && slices.Contains(strings.Fields(f.gates), event) {
		fields[f.failClosed] = true
	}
	return fields
}

// edit updates the gate's handlers or, with no command, takes them out. All else stays.
func (f flatHooks) edit(content []byte, command string) ([]byte, error) {
	document, err := jsonc.Parse(content)
	if err != nil {
		return nil, err
	}
	var old flatFile
	if _, err := document.Get(&old); err != nil {
		return nil, err
	}
	if old.Version == 0 && command != "" {
		err = document.Set(1, "version")
	}
	for _, event := range slices.Sorted(strings.FieldsSeq(f.gates + " " + f.watchers)) {
		if command != "" && !slices.ContainsFunc(old.Hooks[event], f.isOurs) {
			err = errors.Join(err, document.Append(f.wanted(event, command), "hooks", event))
		}
	}
	found := false
	for event, handlers := range old.Hooks {
		for i, fields := range slices.Backward(handlers) {
			if f.isOurs(fields) {
				found, err = true, errors.Join(err, f.editHandler(document, fields, command, "hooks", event, strconv.Itoa(i)))
			}
		}
	}
	if command == "" && !found {
		return content, nil
	}
	var left map[string]any
	if _, getErr := document.Get(&left); getErr == nil && len(left) == 1 && left["version"] != nil {
		return nil, err
	}
	return document.Bytes(), err
}

func (f flatHooks) editHandler(document *jsonc.Document, fields map[string]any, command string, path ...string) (err error) {
	old := f.handler(fields)
	wanted := map[string]any{f.commandKey: old.rest()}
	if command != "" {
		command, _ = updatedCommand(old, handler{Command: command})
		wanted = f.wanted(path[1], command)
		wanted[f.timeoutKey] = max(old.Timeout, timeoutSeconds)
		if fields["matcher"] != nil { // the gate must see every tool
			err = document.Remove(append(path, "matcher")...)
		}
	}
	if wanted[f.commandKey] == "" {
		return errors.Join(document.Remove(path...), document.Prune(path[:2]...))
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if fields[name] != wanted[name] {
			err = errors.Join(err, document.Set(wanted[name], append(path, name)...))
		}
	}
	return err
}

func (f flatHooks) registered(content []byte) ([]string, error) {
	var file flatFile
	err := jsonc.Unmarshal(content, &file)
	if i := slices.IndexFunc(file.Hooks["preToolUse"], f.isOurs); i >= 0 {
		return f.handler(file.Hooks["preToolUse"][i]).argv(), err
	}
	return nil, err
}
