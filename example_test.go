package autogate_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/autogate/autogate"
	"github.com/autogate/autogate/history"
)

func Example() {
	home, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)

	gate, err := autogate.New(autogate.Options{Home: home})
	if err != nil {
		log.Fatal(err)
	}
	said := history.List{{Kind: history.Person, Text: "Fix the typo, but don't commit."}}
	for _, command := range []string{"git diff", "git commit -am typo", "rm -rf ~"} {
		decision := gate.Decide(context.Background(), autogate.Request{
			Tool:    "Bash",
			Input:   fmt.Appendf(nil, `{"command": %q}`, command),
			Cwd:     home + "/app",
			Session: autogate.Session{ID: "1", History: said},
		})
		fmt.Println(decision.Decision, "by", decision.Layer)
	}
	// Output:
	// allow by fast-path
	// ask by built-in-judge
	// deny by safety-floor
}
