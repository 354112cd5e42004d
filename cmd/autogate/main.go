// Command autogate is the permission gate's command line.
package main

import (
	"os"

	"github.com/autogate/autogate/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
