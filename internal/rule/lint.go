package rule

import (
	"strings"

	"github.com/autogate/autogate/internal/names"
)

// Mistake says why a well-formed rule may not do what it seems to, or returns "".
func Mistake(text string, allow bool) string {
	tool, specifier, err := parse(text)
	if err != nil {
		return ""
	}
	family, usual := lookUp(tool)
	_, _, isParam := splitParam(specifier)
	onFiles := (family == readTool || family == editTool) && specifier != ""
	switch {
	case usual != tool:
		return "the tool's name is " + usual
	case allow && family == placeRule && specifier == "":
		return "an allow rule must name its places, so this one allows nothing"
	case allow && !mayAllow(tool):
		return "an allow rule may use * only in the tools of one MCP server, so this one allows nothing"
	case allow && onFiles && tool != "Read" && family == readTool:
		return "only Read(…) allows reading a path, so this rule allows nothing"
	case allow && onFiles && tool != "Edit" && family == editTool:
		return "only Edit(…) allows changing a path, so this rule allows nothing"
	case allow && family == otherTool && specifier != "":
		return "only deny and ask rules can match this tool's parameters, so this rule allows nothing"
	case family == webTool && specifier != "" && (!isParam || strings.Contains(specifier, "://")):
		return "write WebFetch(domain:" + names.Host(strings.TrimPrefix(specifier, "domain:")) + ")"
	case onFiles && looksAbsolute(specifier):
		return "one leading slash is relative to the settings file; for an absolute path write " + tool + "(/" + specifier + ")"
	case family == shellTool && strings.Contains(strings.TrimSuffix(specifier, ":*"), ":* "):
		return `":*" means "any arguments" only at the end; elsewhere the colon must be in the command`
	}
	return ""
}

func looksAbsolute(specifier string) bool {
	rest, ok := strings.CutPrefix(specifier, "/")
	top, _, _ := strings.Cut(rest, "/")
	return ok && listed("etc home Users root tmp var usr opt mnt private Volumes", top)
}

// riskyCommands are those that a wildcard should not approve unseen.
const riskyCommands = "rm,dd,chmod,chown,kill,pkill,killall,curl,wget,scp,rsync,nc,crontab,systemctl,launchctl,psql,mysql,mongosh,redis-cli," +
	"git push,git reset,git clean,gh api,gh pr merge,gh repo delete,gh release create,npm publish,docker run,docker exec,docker push," +
	"kubectl apply,kubectl delete,kubectl exec,helm upgrade,helm uninstall,terraform apply,terraform destroy,tofu apply,tofu destroy," +
	"pulumi up,pulumi destroy,aws,gcloud,az,vercel,fly deploy,flyctl deploy,heroku"

// Risk says why an allow rule lets through too much, or returns "".
func Risk(text string) string {
	tool, specifier, err := parse(text)
	switch {
	case err != nil:
		return ""
	case RunsAnyCode(text):
		return "it amounts to running any code"
	case (tool == "Read" || tool == "Edit") && listed("//** ~/** // ~/ ~", specifier):
		return "it covers every file of yours"
	case tool != "Bash" || !linePattern(specifier).wild():
		return ""
	}
	for command := range strings.SplitSeq(riskyCommands, ",") {
		if linePattern(specifier).matches(command + " anything") {
			return "it approves any " + command + " command unseen"
		}
	}
	return ""
}
