package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
)

// confirm asks a question. Anything but a yes, no input and an interrupt included, is a no.
func confirm(cmd *cobra.Command, question string) bool {
	answer := askWord(cmd, question+" [y/N]")
	return answer == "y" || answer == "yes"
}

// askWord asks for one word, and returns it in lower case. No input or an interrupt gives "".
func askWord(cmd *cobra.Command, question string) string {
	fmt.Fprint(cmd.OutOrStdout(), question, " ")
	answers := make(chan string, 1)
	go func() {
		var line string
		_, _ = fmt.Fscanln(cmd.InOrStdin(), &line) // unbuffered, so the next question gets the next line
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case answer := <-answers:
		return answer
	case <-cmd.Context().Done():
		return ""
	}
}

// printJSON writes one indented value.
func printJSON(out io.Writer, value any) error {
	data, err := json.Marshal(value, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = fmt.Fprintf(out, "%s\n", data)
	}
	return err
}
