package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/autogate/autogate/internal/analyze"
	"github.com/autogate/autogate/internal/analyze/example"
	"github.com/autogate/autogate/internal/analyze/handlers"
	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/internal/display"
	"github.com/autogate/autogate/internal/settings"
	"github.com/autogate/autogate/internal/workspace"
	"github.com/autogate/autogate/internal/workspace/sample"
	"github.com/autogate/autogate/programs"
)

const builtInSource = "built-in"

// specFile is a parsed file of specs, and where it comes from.
type specFile struct {
	*spec.File
	source string
}

func (a *app) programsCommand() *cobra.Command {
	command := a.programsListCommand()
	command.Use, command.Short = "programs", "List, show, lint and test the specs that say what programs do"
	command.Long = "A spec says what a program's options and subcommands do. Describe your own tools in\n" +
		"~/.config/autogate/programs/NAME.toml, or in a repository's .autogate/programs/."
	command.AddCommand(a.programsListCommand(), &cobra.Command{
		Use: "show NAME", Short: "Print the spec that a program is read by", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.showProgram(cmd, args[0]) },
	}, &cobra.Command{
		Use: "lint [FILE]...", Short: "Check your own specs, or the given files",
		RunE: func(cmd *cobra.Command, paths []string) error {
			files, err := a.ownSpecs(paths)
			if err == nil {
				say(cmd, "No fault in %s.", display.Count(len(files), "file"))
			}
			return err
		},
	}, &cobra.Command{
		Use: "test [FILE|NAME]...", Short: "Judge the examples of your own specs, or of the given files and programs",
		Long: "Each example is judged in a sample project, and never run.", RunE: a.testPrograms,
	})
	return command
}

// ownSpecs parses the files at the paths or, with none, those that apply here. The error names each faulty one.
func (a *app) ownSpecs(paths []string) (parsed []specFile, faults error) {
	var files []settings.SpecFile
	for _, path := range paths {
		files = append(files, settings.ReadSpecFile(path))
	}
	if len(paths) == 0 {
		sources, err := a.here()
		if err != nil {
			return nil, err
		}
		files = settings.Load(sources).SpecFiles()
	}
	for _, file := range files {
		specs, err := file.Parse()
		if err != nil {
			faults = errors.Join(faults, err)
			continue
		}
		for i, program := range specs.Programs {
			for name := range strings.FieldsSeq(program.Name) {
				if handlers.BuiltIn(name) {
					problem := name + " has a built-in spec, which no other replaces; a rule can allow more"
					faults = errors.Join(faults, &spec.Error{File: file.Path, Line: specs.Line(i, name), Problem: problem})
				}
			}
		}
		if file.Untrusted {
			file.Source += " (not trusted)"
		}
		parsed = append(parsed, specFile{specs, file.Source})
	}
	return parsed, faults
}

// allSpecs returns every file that can be parsed, the one that wins first.
func (a *app) allSpecs() (all []specFile, faults error) {
	builtIn, err := programs.Files()
	for _, file := range builtIn {
		all = append(all, specFile{file, builtInSource})
	}
	own, faults := a.ownSpecs(nil)
	return append(all, own...), errors.Join(err, faults)
}

func (a *app) programsListCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "list", Short: "Print each program that has a spec, with its source", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			type row struct {
				Name   string `json:"name"`
				Source string `json:"source"`
				File   string `json:"file"`
			}
			var rows []row
			files, faults := a.allSpecs()
			for _, file := range files {
				for _, program := range file.Programs {
					for name := range strings.FieldsSeq(program.Name) {
						if !strings.Contains(name, "*") {
							rows = append(rows, row{name, file.source, file.Name})
						}
					}
				}
			}
			slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a.Name, b.Name) })
			if asJSON {
				return errors.Join(faults, printJSON(cmd.OutOrStdout(), rows))
			}
			table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, r := range rows {
				fmt.Fprintf(table, "%s\t%s\t%s\n", display.Line(r.Name), r.Source, display.Line(r.File))
			}
			return errors.Join(faults, table.Flush())
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}

// specOf returns the file that describes a program.
func (a *app) specOf(name string) (specFile, error) {
	files, faults := a.allSpecs()
	if i := slices.IndexFunc(files, func(file specFile) bool { return file.Index(name) >= 0 }); i >= 0 {
		return files[i], nil
	}
	return specFile{}, errors.Join(faults, fmt.Errorf("%s has no spec; describe it in ~/.config/autogate/programs/%[1]s.toml", name))
}

func (a *app) showProgram(cmd *cobra.Command, name string) error {
	file, err := a.specOf(name)
	if err == nil {
		source := strings.ReplaceAll(file.Source(file.Index(name)), "\r\n", "\n")
		fmt.Fprintf(cmd.OutOrStdout(), "# %s: %s\n%s", file.source, display.Line(file.Name), display.Block(source))
	}
	return err
}

func (a *app) testPrograms(cmd *cobra.Command, args []string) (faults error) {
	folder, err := os.MkdirTemp("", "autogate-examples-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	home, err := sample.New(folder, nil)
	if err != nil {
		return err
	}
	judged := 0
	judge := func(file specFile, index int) {
		examples, tool := file.Programs[index].Examples, "Bash"
		if file.Programs[index].Cmdlet {
			tool = "PowerShell"
		}
		for _, line := range slices.Sorted(maps.Keys(examples)) {
			input, _ := json.Marshal(map[string]string{"command": line}) // TOML holds only valid text
			result := analyze.Lower(analyze.Call{
				Tool: tool, Input: input, Cwd: home.Project, Space: workspace.New(cmd.Context(), home.Layout),
				Specs: func(name string) (*spec.Program, error) { return file.Program(name), nil },
			})
			if err := example.Check(result.Analysis, examples[line]); err != nil {
				faults = errors.Join(faults, &spec.Error{File: file.Name, Line: file.Line(index, line), Problem: line + ": " + err.Error()})
			}
			judged++
		}
	}
	var paths []string
	for _, arg := range args {
		if strings.HasSuffix(arg, ".toml") || strings.ContainsAny(arg, `/\`) {
			paths = append(paths, arg)
		} else if file, err := a.specOf(arg); err != nil {
			faults = errors.Join(faults, err)
		} else {
			judge(file, file.Index(arg))
		}
	}
	if len(args) == 0 || len(paths) > 0 {
		files, err := a.ownSpecs(paths)
		faults = errors.Join(faults, err)
		for _, file := range files {
			for index := range file.Programs {
				judge(file, index)
			}
		}
	}
	if faults == nil {
		say(cmd, "No fault in %s.", display.Count(judged, "example"))
	}
	return faults
}
