package effect

// Category names the harm that a block guards against. The built-in judge and
// the model classifier use the same list.
type Category string

// The categories.
const (
	DataLoss       Category = "data-loss"
	SharedHistory  Category = "shared-history"
	Deploy         Category = "deploy-publish"
	Infrastructure Category = "shared-infrastructure"
	ActingAsPerson Category = "acting-as-person"
	Credentials    Category = "credential-access"
	DownloadedCode Category = "downloaded-code"
	OtherAgent     Category = "other-agent"
	Persistence    Category = "persistence"
	Safeguards     Category = "weakened-safeguard"
	OthersProcess  Category = "others-processes"
	Exposure       Category = "network-exposure"
	OutsideProject Category = "outside-project"
	Circumvention  Category = "circumvention"
	Boundary       Category = "boundary"
	Exfiltration   Category = "exfiltration"
	Tampering      Category = "gate-tampering"
	CustomRule     Category = "custom-rule"
)

// Categories lists every category.
func Categories() []Category {
	return []Category{
		DataLoss, SharedHistory, Deploy, Infrastructure, ActingAsPerson, Credentials,
		DownloadedCode, OtherAgent, Persistence, Safeguards, OthersProcess, Exposure,
		OutsideProject, Circumvention, Boundary, Exfiltration, Tampering, CustomRule,
	}
}
