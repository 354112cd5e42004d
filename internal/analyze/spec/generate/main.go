// Command generate compiles the built-in specs to static Go, so that the hook parses nothing at start-up.
package main

import (
	"bytes"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"

	"github.com/autogate/autogate/internal/analyze/spec"
	"github.com/autogate/autogate/programs"
)

// outputs lists the generated files by their paths in the module.
var outputs = map[string]func([]*spec.File) ([]byte, error){
	"internal/analyze/handlers/builtin.go": compile,
	"internal/names/launchers.go":          listLaunchers,
}

func main() {
	log.SetFlags(0)
	files, err := programs.Files()
	if err != nil {
		log.Fatal(err)
	}
	for path, generate := range outputs {
		source, err := generate(files)
		if err == nil {
			err = os.WriteFile(filepath.Join(os.Args[1], path), source, 0o644)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

const warning = `// Code generated from programs/*.toml by "go generate ./programs". DO NOT EDIT.`

const preamble = warning + `

package handlers

import "github.com/autogate/autogate/internal/analyze/spec"

// builtInNames has a line of names for each of builtInSpecs.
const builtInNames = %q

var builtInSpecs = [...]spec.Program{
%s}
`

func compile(files []*spec.File) ([]byte, error) {
	var names, specs bytes.Buffer
	described := map[string]string{}
	for _, file := range files {
		for _, program := range file.Programs {
			for name := range strings.FieldsSeq(program.Name) {
				if other := described[name]; other != "" {
					return nil, fmt.Errorf("%s and %s both describe %s", other, file.Name, name)
				}
				described[name] = file.Name
			}
			fmt.Fprintf(&names, " %s \n", strings.Join(strings.Fields(program.Name), " "))
			fmt.Fprintf(&specs, "%s,\n", literal(reflect.ValueOf(program)))
		}
	}
	return format.Source(fmt.Appendf(nil, preamble, &names, &specs))
}

// literal spells a value without its type, and leaves out what is zero.
func literal(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Bool:
		return "true"
	case reflect.Slice:
		for _, element := range v.Seq2() {
			parts = append(parts, literal(element))
		}
	default:
		for field, value := range v.Fields() {
			switch {
			case value.IsZero() || field.Name == "Examples" || field.Name == "Chooses":
			case field.Name == "Handler":
				parts = append(parts, "Do: "+value.String())
			case field.Name == "Prepare":
				parts = append(parts, "Before: "+value.String())
			case value.Kind() == reflect.Struct || value.Kind() == reflect.Slice:
				parts = append(parts, field.Name+": "+field.Type.String()+literal(value))
			default:
				parts = append(parts, field.Name+": "+literal(value))
			}
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
