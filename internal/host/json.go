package host

import "github.com/autogate/autogate/internal/jsonc"

// Adapters read payloads and transcripts through these.
type (
	// Value is well-formed JSON, or nothing.
	Value = jsonc.Value
	// Member is one name and value of an Object.
	Member = jsonc.Member
	// Object is a JSON object whose values are decoded on demand.
	Object = jsonc.Object
)

// ParseObject reads exactly one JSON object, and refuses duplicate names at any depth.
func ParseObject(data []byte) (Object, error) { return jsonc.ParseObject(data) }
