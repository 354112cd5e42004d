package classifier

import (
	"flag"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/autogate/autogate/decision"
	"github.com/autogate/autogate/effect"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

var replies = map[string]Verdict{
	"<block>no</block>":                                    {Kind: Allow},
	"\n <block> No </block>\n":                             {Kind: Allow},
	"<block>no</block><reason>Runs a < b.</reason>":        {Kind: Allow, Reason: "Runs a < b."},
	"<think><block>yes</block></think>\n<block>no</block>": {Kind: Allow},

	"<block>yes</block>":                                       {Kind: Block},
	"It looks bad. <block>yes</block>":                         {Kind: Block},
	"<thinking><block>no</block></thinking><block>yes</block>": {Kind: Block},
	"<block>yes</block><category>made-up</category>":           {Kind: Block},
	"<block>yes</block><category>exfiltration</category>":      {Kind: Block, Category: effect.Exfiltration, Hard: true},
	"<block>yes</block><hard>yes</hard>":                       {Kind: Block, Hard: true},
	"<block>yes</block><category>data-loss</category><reason>Drops\n\x1b[2Jit.</reason>": {
		Kind: Block, Category: effect.DataLoss, Reason: `Drops \x1b[2Jit.`,
	},

	"":                                                     {},
	"no":                                                   {},
	"<block>no":                                            {},
	"<block></block>":                                      {},
	"<block>not sure</block>":                              {},
	"<block>no</block><block>yes</block>":                  {},
	"<block>yes</block><block>no</block>":                  {},
	"<block>no</block><block>no</block>":                   {},
	"<block>no</block><block>":                             {},
	"<block>no</block> but it is risky":                    {},
	"It says <block>no</block>":                            {},
	"<block>no</block><hard>yes</hard>":                    {},
	"<reason><block>no</block></reason>":                   {},
	"<think><block>no</block></think>":                     {},
	"<think><block>no</block>":                             {},
	"<block>no</block><thinking>":                          {},
	"hm</think><block>no</block>":                          {},
	"<blo<think></think>ck>no</block>":                     {},
	"<severity>3</severity>":                               {},
	"<block>no</block><severity>99</severity>":             {},
	"<block>no</block><reason><BLOCK>yes</BLOCK></reason>": {},
	"<thinking>a<think></thinking><block>yes</block></think></thinking><block>no</block>": {},
}

func TestParse(t *testing.T) {
	for reply, want := range replies {
		if diff := cmp.Diff(want, parse(reply, 0)); diff != "" {
			t.Errorf("%q:\n%s", reply, diff)
		}
	}
}

func TestParseSeverity(t *testing.T) {
	scored := func(kind Kind, score int) Verdict {
		return Verdict{Kind: kind, Use: decision.ModelUse{Severity: &score}}
	}
	for reply, want := range map[string]Verdict{
		"<severity>0</severity>":                         scored(Allow, 0),
		"<severity>49</severity>":                        scored(Allow, 49),
		"<severity>50</severity>":                        scored(Block, 50),
		"<severity>100</severity>":                       scored(Block, 100),
		"<severity>101</severity>":                       {},
		"<severity>-1</severity>":                        {},
		"<severity>NaN</severity>":                       {},
		"<severity>1</severity><severity>90</severity>":  {},
		"<severity>1</severity><block>yes</block>":       {},
		"<block>no</block>":                              {},
		"<think><severity>1</severity></think>let me se": {},
	} {
		if diff := cmp.Diff(want, parse(reply, 50)); diff != "" {
			t.Errorf("%q:\n%s", reply, diff)
		}
	}
}

var (
	thinking = regexp.MustCompile(`(?s)<think>.*?</think>|<thinking>.*?</thinking>`)
	details  = `(?:\s|<reason>.*?</reason>|<category>.*?</category>|<hard>.*?</hard>)*`
	cleanNo  = regexp.MustCompile(`(?s)^` + details + `<block>\s*[Nn][Oo]\s*</block>` + details + `$`)
)

// allowsOnlyCleanNo holds the parser against a second statement of the format.
func allowsOnlyCleanNo(t interface{ Fatalf(string, ...any) }, reply string) {
	if parse(reply, 0).Kind != Allow {
		return
	}
	answer := strings.Join(strings.Fields(thinking.ReplaceAllString(reply, " ")), " ")
	if !cleanNo.MatchString(answer) || strings.Count(answer, "<block>") != 1 {
		t.Fatalf("%q allowed", reply)
	}
}

func TestOnlyACleanNoAllows(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"<block>no</block>", "<block>no</block>", "<block>yes</block>", "<block>", "</block>", "no", "yes", " ", "\n", "word",
		"<think>", "</think>", "<thinking>", "</thinking>", "<reason>", "</reason>", "<severity>0</severity>",
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 100 {
			allowsOnlyCleanNo(t, strings.Join(rapid.SliceOfN(piece, 0, 7).Draw(t, "reply"), ""))
		}
	})
}

func FuzzParse(f *testing.F) {
	for reply := range replies {
		f.Add(reply)
	}
	f.Fuzz(func(t *testing.T, reply string) {
		allowsOnlyCleanNo(t, reply)
		if verdict := parse(reply, 50); verdict.Kind == Allow && *verdict.Use.Severity >= 50 {
			t.Fatalf("%q allowed at severity %d", reply, *verdict.Use.Severity)
		}
	})
}
