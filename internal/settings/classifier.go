package settings

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/paths"
)

type lazyClassifier struct {
	once   sync.Once
	config classifier.Config
	err    error
}

// Classifier returns the merged "classifier" object. It is decoded on first
// use, to keep that cost off routine calls. With an error no model may be
// asked, and a call that needs one has no verdict.
func (s *Settings) Classifier() (classifier.Config, error) {
	s.classifier.once.Do(func() { s.classifier.config, s.classifier.err = mergeClassifiers(s.classifiers) })
	return s.withHome(s.classifier.config), s.classifier.err
}

// withHome lets one file of settings name each person's own key.
func (s *Settings) withHome(config classifier.Config) classifier.Config {
	config.APIKeyFile, config.CAFile = paths.Expand(s.home, config.APIKeyFile), paths.Expand(s.home, config.CAFile)
	return config
}

func mergeClassifiers(files []*file) (merged classifier.Config, err error) {
	var names, permitted []string
	for _, f := range files {
		if f.provider != "" {
			// One source's address or key must never go with another's provider.
			merged = classifier.Config{
				OnBlock: merged.OnBlock, OnNoVerdict: merged.OnNoVerdict,
				MaxDenialsInRow: merged.MaxDenialsInRow, MaxDenialsTotal: merged.MaxDenialsTotal,
			}
		}
		// A misspelt key is an error: without its "baseURL", a prompt would go to the provider's public service.
		merged.PermittedModels = nil
		err = errors.Join(err, f.decode(f.classifier, &merged, json.RejectUnknownMembers(true), json.MatchCaseInsensitiveNames(true)))
		if f.origin.Source == SourcePolicy {
			permitted = merged.PermittedModels
		}
		names = append(names, f.origin.File)
	}
	merged.PermittedModels = permitted
	if err == nil {
		err = locate(strings.Join(names, ", "), merged.Validate())
	}
	return merged, err
}

func (f *file) decode(where span, value any, options ...json.Options) error {
	return locate(f.origin.File, jsonc.Locate(f.data, where.start, json.Unmarshal(f.data[where.start:where.end], value, options...)))
}

// The events that have hooks: the model has denied a call, and a call waits for the person.
const (
	PermissionDenied = "PermissionDenied"
	Notification     = "Notification"
)

// Hook is a command to run on an event.
type Hook struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	// Args, unless nil, runs Command directly instead of through the shell.
	Args []string `json:"args"`
	// Timeout is in seconds, and 0 when unset.
	Timeout float64 `json:"timeout"`
}

type hookGroup struct {
	Matcher string `json:"matcher"`
	Hooks   []Hook `json:"hooks"`
	// A lone command may stand in place of a group.
	Hook
}

// Hooks returns an event's commands for a tool. An error names those that could not be read.
func (s *Settings) Hooks(event, tool string) (hooks []Hook, err error) {
	for _, f := range s.hookFiles {
		var events struct{ PermissionDenied, Notification []hookGroup }
		err = errors.Join(err, f.decode(f.hooks, &events))
		groups := events.PermissionDenied
		if event == Notification {
			groups = events.Notification
		}
		for _, group := range groups {
			matched, matchErr := matchesTool(group.Matcher, tool)
			err = errors.Join(err, locate(f.origin.File, matchErr))
			for _, hook := range append(group.Hooks, group.Hook) {
				if matched && hook.Command != "" && (hook.Type == "command" || hook.Type == "") {
					hooks = append(hooks, hook)
				}
			}
		}
	}
	return hooks, err
}

// matchesTool reads a matcher as Claude Code does: plain names exactly, anything else as a regular expression.
func matchesTool(matcher, tool string) (bool, error) {
	if matcher == "" || matcher == "*" {
		return true, nil
	}
	if names := strings.ReplaceAll(matcher, "|", ""); regexp.QuoteMeta(names) == names {
		return slices.Contains(strings.Split(matcher, "|"), tool), nil
	}
	return regexp.MatchString(matcher, tool)
}
