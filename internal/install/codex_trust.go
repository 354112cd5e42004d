package install

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"

	"github.com/autogate/autogate/internal/host"
	"github.com/autogate/autogate/internal/jsonc"
)

// codexTrust keeps Codex's record of trusted hooks in step with hooks.json.
// Codex skips a hook, silently when headless, unless config.toml holds the hash
// of its definition under a key that names its place in the file.
type codexTrust struct {
	hooksPath string
	hooks     hookSet
}

type codexConfig struct {
	Features map[string]any `toml:"features"`
	Hooks    struct {
		State map[string]hookState `toml:"state"`
	} `toml:"hooks"`
}

type hookState struct {
	TrustedHash string `toml:"trusted_hash"`
	Enabled     *bool  `toml:"enabled"`
}

func (s hookState) runs(hash string) bool {
	return s.TrustedHash == hash && (s.Enabled == nil || *s.Enabled)
}

func parseCodexConfig(content []byte) (config codexConfig, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(content, []byte("\uFEFF")), &config)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return config, err
}

func readCodexConfig(path string) (codexConfig, error) {
	content, err := host.ReadConfig(path)
	if err != nil {
		return codexConfig{}, err
	}
	config, err := parseCodexConfig(content)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return config, err
}

// entry is one handler of hooks.json as the trust record sees it.
type entry struct {
	key, hash string
	// shared is set if it runs a command of the person's too, which stays when the gate goes.
	ours, shared bool
}

var wordStart = regexp.MustCompile(`\B[A-Z]`)

// entries lists the handlers in hooks.json, in a fixed order, as it would be after an edit.
func (t codexTrust) entries(edit func([]byte) ([]byte, error)) ([]entry, error) {
	content, err := host.ReadConfig(t.hooksPath)
	if err == nil && edit != nil {
		content, err = edit(content)
	}
	var file struct {
		Hooks map[string][]group `json:"hooks"`
	}
	if err = errors.Join(err, jsonc.Unmarshal(content, &file)); err != nil {
		return nil, err
	}
	var entries []entry
	for _, event := range slices.Sorted(maps.Keys(file.Hooks)) {
		name := strings.ToLower(wordStart.ReplaceAllString(event, "_$0"))
		for g, group := range file.Hooks[event] {
			for i, handler := range group.Hooks {
				key := fmt.Sprintf("%s:%s:%d:%d", t.hooksPath, name, g, i)
				entries = append(entries, entry{key, definitionHash(name, group.Matcher, handler), handler.isOurs(), handler.rest() != ""})
			}
		}
	}
	return entries, nil
}

func definitionHash(event, matcher string, h handler) string {
	fields := map[string]any{"async": h.Async, "command": h.Command, "timeout": h.Timeout, "type": h.Type}
	if h.OnFailure != "" {
		fields["onFailure"] = h.OnFailure
	}
	definition := map[string]any{"event_name": event, "hooks": []any{fields}}
	if matcher != "" && event != "user_prompt_submit" {
		definition["matcher"] = matcher
	}
	encoded, _ := json.Marshal(definition, json.Deterministic(true)) // all of it came from JSON
	return "sha256:" + hash(encoded)
}

func (t codexTrust) add(content []byte) ([]byte, error) { return t.follow(content, t.hooks.add) }

func (t codexTrust) remove(content []byte) ([]byte, error) { return t.follow(content, removeHooks) }

// follow rewrites the record for an edit of hooks.json: the gate's handlers are
// trusted, and the person's own keep their state when the edit moves them.
func (t codexTrust) follow(content []byte, edit func([]byte) ([]byte, error)) ([]byte, error) {
	config, configErr := parseCodexConfig(content)
	before, beforeErr := t.entries(nil)
	after, afterErr := t.entries(edit)
	if err := errors.Join(configErr, beforeErr, afterErr); err != nil {
		return nil, err
	}
	state := map[string]hookState{}
	maps.Copy(state, config.Hooks.State)
	var theirs []entry
	removing := !slices.ContainsFunc(after, func(e entry) bool { return e.ours })
	for _, old := range before {
		delete(state, old.key)
		if !old.ours || removing && old.shared {
			theirs = append(theirs, old)
		}
	}
	for _, now := range after {
		if now.ours {
			if state[now.key] = config.Hooks.State[now.key]; !state[now.key].runs(now.hash) {
				state[now.key] = hookState{TrustedHash: now.hash}
			}
			continue
		}
		if known, ok := config.Hooks.State[theirs[0].key]; ok {
			state[now.key] = known
		}
		theirs = theirs[1:]
	}
	return rewriteState(content, config.Hooks.State, state)
}

// rewriteState edits the text, so that comments and layout stay.
func rewriteState(content []byte, old, state map[string]hookState) ([]byte, error) {
	text := string(content)
	for key := range old {
		if !reflect.DeepEqual(old[key], state[key]) {
			table := `(?m)(^\r?\n)?^[ \t]*\[hooks\.state\.` + regexp.QuoteMeta(jsonString(key)) + `\].*\n?([ \t]*(trusted_hash|enabled)\b.*\n?)*`
			text = regexp.MustCompile(table).ReplaceAllLiteralString(text, "")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if reflect.DeepEqual(old[key], state[key]) {
			continue
		}
		table := "\n[hooks.state." + jsonString(key) + "]\ntrusted_hash = " + jsonString(state[key].TrustedHash) + "\n"
		if enabled := state[key].Enabled; enabled != nil {
			table += fmt.Sprintln("enabled =", *enabled)
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			table = "\n" + table
		}
		if strings.Contains(text, "\r\n") {
			table = strings.ReplaceAll(table, "\n", "\r\n")
		}
		text += table
	}
	if _, err := parseCodexConfig([]byte(text)); err != nil {
		return nil, fmt.Errorf("write hooks.state as [hooks.state.\"KEY\"] tables, which autogate can edit (%w)", err)
	}
	return []byte(text), nil
}

// jsonString is a TOML string too.
func jsonString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced
	return string(quoted)
}

func (t codexTrust) check(configPath string) Finding {
	config, configErr := readCodexConfig(configPath)
	entries, err := t.entries(nil)
	if err = errors.Join(configErr, err); err != nil {
		return unreadable(checkTrusted, err)
	}
	for _, entry := range entries {
		if entry.ours && !config.Hooks.State[entry.key].runs(entry.hash) {
			return Finding{Check: checkTrusted, Detail: "Codex will skip " + entry.key + ", which is untrusted or disabled", Fix: "autogate install codex"}
		}
	}
	return Finding{Check: checkTrusted, Detail: configPath}
}
