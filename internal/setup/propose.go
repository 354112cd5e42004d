package setup

import (
	"context"
	_ "embed" // the prompt
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/jsonc"
	"github.com/autogate/autogate/internal/redact"
)

//go:embed prompt.md
var prompt string

// Model answers one plain request.
type Model interface {
	Text(ctx context.Context, system, user string) (string, error)
}

// Propose words a proposal through the model, or from the facts alone if model
// is nil or gives nothing usable. It reports which, and fails only when cancelled.
func Propose(ctx context.Context, facts Facts, model Model) (proposal Proposal, byModel bool, err error) {
	proposal = draft(facts)
	proposal.tidy(facts.Scope, facts.Flagged)
	if model == nil {
		if len(proposal.SoftDeny) > 0 {
			proposal.note("No model reads these entries, so calls that touch a name in a soft block will ask.")
		}
	} else if worded, err := ask(ctx, model, facts); err == nil {
		proposal, byModel = worded, true
	} else {
		proposal.note("The model gave no usable proposal, so this one comes from the scan alone: %s", display.Line(redact.Text(err.Error())))
	}
	if ctx.Err() != nil {
		return Proposal{}, false, Refuse(Cancelled, "setup was cancelled")
	}
	if facts.Scope == "project" {
		proposal.confine(facts.repository)
	}
	proposal.note("Secrets and private data may go to any place named under environment. Some names come from the repository's files: keep only those that are yours.")
	proposal.Notes = slices.Compact(append(proposal.Notes, facts.Gaps...))
	return proposal, byModel, nil
}

// ask requests a proposal, and one repair if the reply will not do.
func ask(ctx context.Context, model Model, facts Facts) (Proposal, error) {
	data, err := json.Marshal(facts, jsontext.WithIndent("  "), jsontext.EscapeForHTML(true))
	if err != nil {
		return Proposal{}, err
	}
	request := "<scan>\n" + string(data) + "\n</scan>"
	reply, err := model.Text(ctx, prompt, request)
	if err != nil {
		return Proposal{}, err
	}
	proposal, fault := readReply(reply, facts)
	if fault != nil {
		repair := fmt.Sprintf("%s\n\nYour last reply could not be used: %s\nReply again, with the JSON object alone.", request, redact.Text(fault.Error()))
		if reply, err = model.Text(ctx, prompt, repair); err != nil {
			return Proposal{}, err
		}
		proposal, fault = readReply(reply, facts)
	}
	if unseen := unseenHosts(proposal.Environment, string(data)); len(unseen) > 0 {
		proposal.note("The model named places that the scan did not find. Check them: %s.", display.List(unseen, mostNames))
	}
	return proposal, fault
}

func readReply(reply string, facts Facts) (Proposal, error) {
	start, end := strings.IndexByte(reply, '{'), strings.LastIndexByte(reply, '}')
	if start < 0 || end < start {
		return Proposal{}, errors.New("it holds no JSON object")
	}
	var proposal Proposal
	if err := jsonc.Unmarshal([]byte(reply[start:end+1]), &proposal); err != nil {
		return Proposal{}, err
	}
	proposal.tidy(facts.Scope, facts.Flagged)
	return proposal, proposal.validate()
}

func unseenHosts(entries []string, scan string) (hosts []string) {
	for _, host := range regexp.MustCompile(`(?:[\w-]+\.)+[a-z]{2,}\b`).FindAllString(strings.Join(entries, " "), -1) {
		if !strings.Contains(scan, host) && !slices.Contains(hosts, host) {
			hosts = append(hosts, host)
		}
	}
	return hosts
}
