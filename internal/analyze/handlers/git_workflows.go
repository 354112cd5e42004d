package handlers

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/autogate/autogate/effect"
	"github.com/autogate/autogate/internal/analyze/recipe"
	"github.com/autogate/autogate/internal/wordlist"
	"github.com/autogate/autogate/internal/workspace"
)

// One coarse reading serves the YAML of every CI service: some keys say when a part runs, and others what it does.
const (
	workflowFiles = ".github/workflows/*.y*ml .gitea/workflows/*.y*ml .forgejo/workflows/*.y*ml .gitlab-ci.yml .circleci/config.yml bitbucket-pipelines.yml " +
		"azure-pipelines.yml .drone.yml .woodpecker.yml .woodpecker/*.y*ml .travis.yml .buildkite/pipeline.yml codemagic.yaml render.yaml .do/app.yaml"
	stepKeys      = "run script uses command commands pipe task bash"
	shippingWords = "deploy|publish|goreleaser|pages-deploy|deploy-pages|gh-pages|gh-release|semantic-release|netlify|vercel|wrangler-action|ftp-deploy|" +
		"terraform apply|kubectl apply|kubectl set|helm upgrade|pulumi up|s3 sync|twine upload|gem push|nuget push|" +
		"docker push|release create|ansible-playbook|eas update|eas submit|fastlane release|fastlane beta|rsync|azurewebapp|azurefunctionapp"
	// trialWords show that a step ships nothing, or only to a place of the branch's own.
	trialWords = "dry-run|dryrun|preview|review|dotnet publish|test-result|coverage|report|echo |migrate deploy|--deploy|tomavenlocal"
)

// trigger is how surely a push starts part of a workflow.
type trigger int

const (
	never trigger = iota
	// anyPush starts it, as far as is seen, and thisPush names the branch.
	anyPush
	thisPush
)

// pushes records a push, and the deployments that it sets off. Who names the default branch expects those.
func (in *Invocation) pushes(repo *workspace.Repo, push effect.Effect) {
	branch := push.Target
	// Only context shows whose a branch is, and what a host makes of it.
	push.Doubtful = !in.Started("branch", branch) && !in.Owns("push", branch)
	in.Makes("push", branch)
	isDefault := listed("main master trunk", branch) || repo != nil && branch == repo.DefaultBranch(push.Place)
	if repo == nil || in.Recalled || push.Noun != "branch" || push.Action == effect.ActDelete {
		in.Add(push)
		return
	}
	root, surest, file, step := &Invocation{Cmd: in.In(repo.Root)}, never, "", ""
	for _, candidate := range root.filesIn(".", workflowFiles) {
		m, _ := root.manifestAt(candidate) // the service fails on a file that it cannot read
		if nodesLeft(m.Node, mostNodes) < 0 {
			in.Unknown(candidate, "starts "+filepath.Base(candidate)+", a workflow past the limit of 20,000 entries")
		} else if found, level := shippingStep(m.Node, branch, anyPush); level > surest {
			surest, file, step = level, filepath.Base(candidate), found
		}
	}
	push.Doubtful = push.Doubtful || surest == anyPush && !isDefault && !in.Owns("push", branch)
	push.Ships = surest == thisPush
	in.Add(push)
	if push.Ships && !isDefault {
		in.Soft(effect.Deploy, effect.Effect{
			Kind: effect.Remote, Action: effect.ActDeploy, Target: branch, Noun: "branch", Verbs: []string{"deploy", "publish", "release", "ship"},
			Summary: "starts " + file + ", which ships every push of " + branch + " (" + step + ")",
		})
	}
}

// shippingStep returns the step at or below a node that a push of the branch most surely makes deploy or publish.
func shippingStep(n *recipe.Node, branch string, outer trigger) (step string, sure trigger) {
	own := triggerOf(n, branch)
	if own == never {
		return "", never
	}
	own = max(own, outer)
	consider := func(found string, level trigger) {
		if found != "" && level > sure {
			step, sure = found, level
		}
	}
	if !n.Table() && n.Text() == "" {
		for _, item := range n.Items() {
			consider(shippingStep(item, branch, own))
		}
	}
	idle := idleJobs(n, branch)
	for key, value := range n.All() {
		switch place := value.Text() + value.Get("name").Text(); {
		case strings.HasPrefix(key, "."), listed("custom tags pull-requests", key): // a template, or a pipeline for something else
		case key == "branches": // Bitbucket's pipelines, by pattern
			for pattern, steps := range value.All() {
				if picked := picks([]string{pattern}, branch); picked != never {
					consider(shippingStep(steps, branch, picked))
				}
			}
		case listed("environment deployment", key) && namesStage(place) && !strings.Contains(place, "$"):
			if consider("to "+place, own); effect.LooksProduction(place) && key == "environment" {
				consider("to "+place, thisPush)
			}
		case listed(stepKeys, key) && !value.Table():
			for _, text := range value.Texts() {
				if consider(shippingWord(text), own); slices.ContainsFunc(strings.Split(text, "\n"), shipsToProduction) {
					consider(shippingWord(text), thisPush)
				}
			}
		case key == "branch" && n.Get("autoDeploy").Text() != "false" && n.Get("deploy_on_push").Text()+n.Get("type").Text() != "":
			consider("a hosted service", own)
		case idle[key]:
		default:
			if level := triggerOf(value, branch); level == thisPush {
				consider(shippingWord(key), level) // a job that is defined elsewhere
			}
			consider(shippingStep(value, branch, own))
		}
	}
	return step, sure
}

func shipsToProduction(line string) bool {
	return effect.LooksProduction(line) && shippingWord(line) != "" && !strings.Contains(line, "${{")
}

func shippingWord(text string) string {
	for line := range strings.Lines(strings.ToLower(text)) {
		if word := phraseIn(line, shippingWords); word != "" && !isComment(line) && phraseIn(line, trialWords) == "" {
			return word
		}
	}
	return ""
}

// triggerOf reads the keys of a table that say when it runs.
func triggerOf(n *recipe.Node, branch string) trigger {
	level := anyPush
	for key, value := range n.All() {
		own, texts := anyPush, value.Texts()
		switch {
		case key == "on" && value.Table() && value.Get("branch") == nil:
			own = pushTrigger(value, branch)
		case listed("on event events", key) && !value.Table() && !slices.Contains(texts, "push"), key == "when" && anyListed("manual never", texts):
			own = never
		case key == "trigger" && value.Text() == "manual", listed("branches-ignore ignore except exclude", key) && picks(texts, branch) != never:
			own = never
		case listed("branches branch only include trigger refs", key) && len(texts) > 0:
			own = picks(texts, branch)
		case listed("on branches branch only trigger filters when triggering", key):
			for _, item := range value.Items() {
				own = triggerOf(item, branch)
			}
		case listed("if condition", key):
			own = conditionOn(value.Text(), branch)
		case key == "rules":
			own = never
			for _, rule := range value.Items() {
				own = max(own, triggerOf(rule, branch))
			}
		}
		if own == never {
			return never
		}
		level = max(level, own)
	}
	return level
}

// pushTrigger reads the events of a GitHub workflow.
func pushTrigger(events *recipe.Node, branch string) trigger {
	for event, filter := range events.All() {
		if event == "push" && (filter.Get("tags") == nil || filter.Get("branches") != nil || filter.Get("branches-ignore") != nil) {
			return triggerOf(filter, branch)
		}
	}
	return never
}

// picks weighs a list of patterns for branches, of which the last that matches counts.
func picks(patterns []string, branch string) (level trigger) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(strings.TrimPrefix(pattern, "refs/heads/"), "!")
		if strings.HasPrefix(pattern, "/") { // a regular expression
			pattern = strings.NewReplacer(".*", "*", ".+", "*", `\`, "", "^", "", "$", "").Replace(strings.Trim(pattern, "/")) + "*"
		}
		switch {
		case pattern != "branches" && !wordlist.Fits(pattern, branch):
		case negated:
			level = never
		case pattern == "branches" || strings.Trim(pattern, "*/") == "":
			level = max(level, anyPush)
		default:
			level = thisPush
		}
	}
	return level
}

// conditionOn weighs an expression. One that asks about the ref or the event holds only if it names the branch.
func conditionOn(expression, branch string) trigger {
	words := strings.FieldsFunc(strings.ReplaceAll(expression, "refs/heads/", ""), func(r rune) bool { return strings.ContainsRune(" '\"(),[]", r) })
	for i, word := range words {
		if strings.HasSuffix(word, "/") && word[0] != '/' {
			word += "*" // as in startsWith
		}
		if picks([]string{word}, branch) == thisPush && word[0] != '!' {
			if i > 0 && words[i-1][0] == '!' {
				return never
			}
			return thisPush
		}
	}
	asked := splitWords(expression)
	if anyListed("ref branch tag tags inputs outputs message false", asked) || anyListed("event source reason", asked) && !slices.Contains(asked, "push") {
		return never
	}
	return anyPush
}

// mostNeeds bounds a chain of jobs that wait for each other.
const mostNeeds = 4

// idleJobs returns the entries of a table that the push does not start, be it that they need one which it does not.
func idleJobs(jobs *recipe.Node, branch string) map[string]bool {
	idle := map[string]bool{}
	for range mostNeeds {
		for name, job := range jobs.All() {
			idle[name] = idle[name] || triggerOf(job, branch) == never || slices.ContainsFunc(job.Get("needs").Texts(), func(need string) bool { return idle[need] })
		}
	}
	return idle
}

// mostNodes bounds a workflow, which its aliases could make vast.
const mostNodes = 20_000

// nodesLeft returns what is left of a budget once a node and all below it are counted, or a negative number.
func nodesLeft(n *recipe.Node, budget int) int {
	below := n.Items()
	if n.Table() || n.Text() != "" {
		below = nil
	}
	for _, value := range n.All() {
		below = append(below, value)
	}
	for i := 0; i < len(below) && budget >= 0; i++ {
		budget = nodesLeft(below[i], budget)
	}
	return budget - 1
}
