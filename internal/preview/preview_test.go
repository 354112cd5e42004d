package preview

import "testing"

func TestVerdict(t *testing.T) {
	for output, want := range map[string]string{
		"Plan: 1 to add, 0 to change, 10 to destroy.":   "destroys",
		"Plan: 1 to add, 2 to change, 0 to destroy.":    "keeps",
		"0 to destroy.\nPlan: 2 to destroy.":            "destroys",
		"Resources:\n  +-1 to replace":                  "destroys",
		"# aws_db_instance.main must be replaced":       "destroys",
		"use git branch -d to delete a finished branch": "",
	} {
		words, destroys := Verdict(output)
		if (words == "") != (want == "") || destroys != (want == "destroys") {
			t.Errorf("%q gives %q, %v; want %q", output, words, destroys, want)
		}
		if again, still := Verdict(words); again != words || still != destroys {
			t.Errorf("%q does not give itself again", words)
		}
	}
}
