package audit

import (
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
)

// NewID returns an id for a record, short enough for a person to type.
func NewID() string {
	return hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, rand.Uint64())[:6])
}
