package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/display"
)

// localTime is how times are shown.
const localTime = time.DateTime

// confirm asks a question. Anything but a yes, no input and an interrupt included, is a no.
func confirm(cmd *cobra.Command, question string) bool {
	answer := askLine(cmd, question+" [y/N]")
	return answer == "y" || answer == "yes"
}

// askLine asks for one line, and returns it in lower case. No input or an interrupt gives "".
func askLine(cmd *cobra.Command, question string) string {
	fmt.Fprint(cmd.OutOrStdout(), question, " ")
	answers := make(chan string, 1)
	go func() {
		var line []byte
		for next := []byte{0}; next[0] != '\n'; line = append(line, next[0]) { // unbuffered, so the next question gets the next line
			if _, err := io.ReadFull(cmd.InOrStdin(), next); err != nil {
				break
			}
		}
		answers <- strings.ToLower(strings.TrimSpace(string(line)))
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

// say prints one line, which stays text whatever it quotes.
func say(cmd *cobra.Command, format string, args ...any) {
	fmt.Fprintln(cmd.OutOrStdout(), display.Line(fmt.Sprintf(format, args...)))
}

func printWarnings(cmd *cobra.Command, warnings []string) {
	for _, warning := range warnings {
		cmd.PrintErrln("warning:", display.Line(warning))
	}
}

// progressBar draws a share from 0 to 1 on a terminal, until stop is called.
func progressBar(share func() float64) (stop func()) {
	if !term.IsTerminal(os.Stderr.Fd()) {
		return func() {}
	}
	const width = 30
	done := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-done:
				fmt.Fprint(os.Stderr, "\r\x1b[K")
				return
			case <-ticks:
				now := min(share(), 1)
				filled := int(now * width)
				fmt.Fprintf(os.Stderr, "\rReplaying %s%s %3.0f%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), 100*now)
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
	}
}
