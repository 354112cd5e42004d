package settings

import (
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/autogate/autogate/classifier"
	"github.com/autogate/autogate/internal/jsonc"
)

func readSchema(t *testing.T) *jsonschema.Schema {
	data, err := os.ReadFile("../../docs/settings.schema.json")
	same(t, err, nil)
	var schema jsonschema.Schema
	same(t, schema.UnmarshalJSON(data), nil)
	return &schema
}

// keysReadBy returns the keys that have a case of their own in a function of file.go.
func keysReadBy(t *testing.T, function string) (keys []string) {
	tree, err := parser.ParseFile(token.NewFileSet(), "file.go", nil, 0)
	same(t, err, nil)
	for node := range ast.Preorder(tree) {
		declaration, ok := node.(*ast.FuncDecl)
		if !ok || declaration.Name.Name != function {
			continue
		}
		for _, clause := range declaration.Body.List[0].(*ast.SwitchStmt).Body.List {
			for _, literal := range clause.(*ast.CaseClause).List {
				key, _ := strconv.Unquote(literal.(*ast.BasicLit).Value)
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func TestSchemaHasTheKeysOfTheCode(t *testing.T) {
	var classifierKeys []string
	for field := range reflect.TypeFor[classifier.Config]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		classifierKeys = append(classifierKeys, key)
	}
	autoModeKeys := []string{"classifyAllShell"}
	for _, section := range new(AutoMode).Sections() {
		autoModeKeys = append(autoModeKeys, section.Key)
	}
	schema := readSchema(t)
	for object, keys := range map[*jsonschema.Schema][]string{
		schema:                           keysReadBy(t, "readTop"),
		schema.Properties["permissions"]: keysReadBy(t, "readPermission"),
		schema.Properties["autoMode"]:    autoModeKeys,
		schema.Properties["classifier"]:  classifierKeys,
	} {
		same(t, slices.Sorted(maps.Keys(object.Properties)), slices.Sorted(slices.Values(keys)))
	}
}

// samples returns values that a schema permits: one for each choice, key and limit.
func samples(root, schema *jsonschema.Schema) (values []any) {
	switch {
	case schema.Ref != "":
		return samples(root, root.Defs[strings.TrimPrefix(schema.Ref, "#/$defs/")])
	case schema.Enum != nil:
		return schema.Enum
	case schema.Const != nil:
		return []any{*schema.Const}
	case schema.Maximum != nil:
		return []any{*schema.Minimum, *schema.Maximum}
	case schema.Pattern != "":
		return []any{"https://example.com"}
	case schema.Items != nil:
		for _, item := range samples(root, schema.Items) {
			values = append(values, []any{item})
		}
		return values
	case schema.Type != "object":
		return []any{map[string]any{"string": "Name", "boolean": true, "number": 1}[schema.Type]}
	}
	members := schema.Properties
	if members == nil {
		members = map[string]*jsonschema.Schema{"name": schema.AdditionalProperties}
	}
	for key, member := range members {
		for _, value := range samples(root, member) {
			values = append(values, map[string]any{key: value})
		}
	}
	return values
}

func TestWhatTheSchemaPermitsLoads(t *testing.T) {
	schema, sources := readSchema(t), lay(t, nil)
	sources.ReadOnly = true
	for _, sample := range samples(schema, schema) {
		text, _ := json.Marshal(sample)
		write(t, sources, files{policy: string(text)})
		for _, finding := range Load(sources).Lint() {
			// One key alone may lack its companions.
			if finding.Level == Error && !strings.Contains(finding.Message, "is needed when") || strings.Contains(finding.Message, "ignored") {
				t.Errorf("%s: %s", text, finding.Message)
			}
		}
	}
}

func TestExamplesInTheManual(t *testing.T) {
	schema, err := readSchema(t).Resolve(nil)
	same(t, err, nil)
	page, err := os.ReadFile("../../docs/settings.md")
	same(t, err, nil)
	examples := regexp.MustCompile("(?s)```jsonc?\r?\n(.*?)```").FindAllSubmatch(page, -1)
	same(t, len(examples) > 0, true)
	for _, example := range examples {
		var value any
		same(t, jsonc.Unmarshal(example[1], &value), nil)
		same(t, schema.Validate(value), nil)
		same(t, Load(lay(t, files{policy: string(example[1])})).Lint(), []Finding(nil))
	}
}
