package cli

import (
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is the version in clients/python/pyproject.toml. In release builds the linker sets it without "-dev".
var release = "0.1.0-dev"

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasSuffix(release, "-dev") {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return fmt.Sprintf("%s+%.7s", release, setting.Value)
			}
		}
	}
	return release
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run:   func(cmd *cobra.Command, _ []string) { say(cmd, "autogate %s", version()) },
	}
}
