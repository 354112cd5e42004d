package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/autogate/autogate/internal/probe"
)

// probeLimit is the most that a hook's payload can hold.
const probeLimit = 32 << 20

// probeReport is the output of probe --json.
type probeReport struct {
	Version  int             `json:"version"`
	Flagged  bool            `json:"flagged"`
	Findings []probe.Finding `json:"findings"`
	Warning  string          `json:"warning,omitempty"`
}

func (a *app) probeCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "probe [FILE]",
		Short: "Screen text for instructions planted for an agent",
		Long: "Screen FILE, or standard input, for instructions planted for an agent.\n" +
			"The exit status is 0 if the text is clean, 2 if it is flagged and 1 on an error.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			name, input := "stdin", cmd.InOrStdin()
			if len(args) == 1 && args[0] != "-" {
				file, err := os.Open(args[0])
				if err != nil {
					return err
				}
				defer file.Close()
				name, input = args[0], file
			}
			text, err := readProbeText(name, input)
			if err != nil {
				return err
			}
			findings := probe.Scan(text)
			if err := printFindings(cmd, name, findings, asJSON); err != nil || len(findings) == 0 {
				return err
			}
			return exitCode(2)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the findings as JSON")
	return command
}

func readProbeText(name string, input io.Reader) (string, error) {
	var text strings.Builder
	decoded := transform.NewReader(input, unicode.BOMOverride(transform.Nop))
	size, err := io.Copy(&text, io.LimitReader(decoded, probeLimit+1))
	if size > probeLimit {
		return "", fmt.Errorf("%s is over the limit of %d MiB; split it and probe each part", name, probeLimit>>20)
	}
	return text.String(), err
}

func printFindings(cmd *cobra.Command, name string, findings []probe.Finding, asJSON bool) error {
	if asJSON {
		return json.MarshalEncode(jsontext.NewEncoder(cmd.OutOrStdout()), probeReport{1, len(findings) > 0, findings, probe.Warning(findings)})
	}
	if len(findings) == 0 {
		say(cmd, "%s: clean", name)
	}
	for _, f := range findings {
		say(cmd, "%s:%d: %s (%s): %s", name, f.Line, f.Kind, strings.Join(f.Signals, ", "), f.Excerpt)
	}
	return nil
}
