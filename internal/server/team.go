package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
)

const maxRecords = 1000

// classify judges a call that a laptop has analysed.
func (s *Server) classify(ctx context.Context, from *caller, body []byte) (any, error) {
	var query classifier.Query
	if err := decode(body, &query, false); err != nil {
		return nil, err
	}
	if query.Call.Tool == "" && query.JudgesCall() {
		return nil, refuse(http.StatusBadRequest, `"call" names no tool`)
	}
	if query.JudgesCall() {
		call := query.Call
		ruled := s.rulesOnly.Decide(ctx, autogate.Request{Tool: call.Tool, Input: call.Input, Cwd: cmp.Or(call.Cwd, unknownFolder), Project: call.Project})
		if ruled.Layer == decision.LayerDenyRule && cmp.Or(ruled.Withheld, ruled.Decision) == decision.Deny {
			reason := "the team's rule " + ruled.Rule + " denies this call"
			return classifier.Verdict{Kind: classifier.Block, Hard: true, Category: effect.CustomRule, Cause: decision.Blocked, Reason: reason}, nil
		}
	}
	current := s.currentSettings()
	config, err := current.Classifier()
	if err != nil || current.Broken != nil {
		return classifier.Unavailable("configuration", "the team server has no model that it can use"), nil //nolint:nilerr // a failure is a verdict
	}
	if !config.Configured() {
		return classifier.Unavailable(classifier.NoModel, "the team server has no model"), nil
	}
	query.Policy = joinPolicies(query.Policy, current.Policy())
	query.Session = from.name + "\x00" + query.Session
	return s.model(config).Classify(ctx, query), nil
}

// policy hands a laptop the rules and specs that it applies by itself.
func (s *Server) policy(context.Context, *caller, []byte) (any, error) {
	return s.currentSettings().ForLaptops()
}

// joinPolicies returns the rules of both.
func joinPolicies(laptop, server classifier.Policy) classifier.Policy {
	// An empty list stands for the defaults, and the other side must not drop those that block.
	join := func(a, b []string) []string {
		if len(a) == 0 || len(b) == 0 {
			return union([]string{classifier.DefaultsMarker}, a, b)
		}
		return union(a, b)
	}
	return classifier.Policy{
		Environment: union(laptop.Environment, server.Environment),
		Allow:       union(laptop.Allow, server.Allow),
		SoftDeny:    join(laptop.SoftDeny, server.SoftDeny),
		HardDeny:    join(laptop.HardDeny, server.HardDeny),
		DenyRules:   union(laptop.DenyRules, server.DenyRules),
	}
}

func union(lists ...[]string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(entry string) bool {
		repeated := seen[entry]
		seen[entry] = true
		return repeated
	})
}

// records takes a laptop's decisions into the log, all or none.
func (s *Server) records(ctx context.Context, from *caller, body []byte) (any, error) {
	var batch struct {
		Records []*decision.Record `json:"records"`
	}
	if err := decode(body, &batch, false); err != nil {
		return nil, err
	}
	if batch.Records == nil || len(batch.Records) > maxRecords {
		return nil, refuse(http.StatusBadRequest, `"records" must be a list of at most %d records`, maxRecords)
	}
	for i, record := range batch.Records {
		if record == nil || record.Version == 0 || record.ID == "" || record.Decision == "" {
			return nil, refuse(http.StatusBadRequest, "record %d lacks its version, id or decision", i)
		}
		record.Principal = from.name
	}
	if err := s.appendToLog(batch.Records...); err != nil {
		return nil, err
	}
	s.metrics.forwarded.Add(float64(len(batch.Records)))
	for _, record := range batch.Records {
		s.telemetry.logged(ctx, record)
	}
	return map[string]int{"accepted": len(batch.Records)}, nil
}
