// Package programs holds the built-in specs as they are written. The gate itself uses their compiled form.
package programs

//go:generate go run ../internal/analyze/spec/generate ..

import (
	"embed"

	"github.com/autogate/autogate/internal/analyze/spec"
)

//go:embed *.toml
var sources embed.FS

// Files parses every built-in spec.
func Files() (files []*spec.File, err error) {
	entries, err := sources.ReadDir(".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		text, err := sources.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		file, err := spec.ParseBuiltIn("programs/"+entry.Name(), string(text))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
