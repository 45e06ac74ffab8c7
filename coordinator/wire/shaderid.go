package wire

import (
	"encoding/hex"
	"fmt"

	"shadercache/translator/contract"
)

// shortIDSize is that of the 12 digits which reports print.
const shortIDSize = 6

// A ShaderID names a shader in a fix. A short one has only zeros after its start, as no hash has, and
// stands for any shader whose id starts so. Thus it holds even before that shader is submitted.
type ShaderID contract.ID

// ShortID returns the short form of an id.
func ShortID(id contract.ID) (short ShaderID) {
	copy(short[:shortIDSize], id[:])
	return short
}

// IsShort reports whether only the start is known.
func (id ShaderID) IsShort() bool { return id == ShortID(contract.ID(id)) }

func (id ShaderID) String() string {
	if id.IsShort() {
		return hex.EncodeToString(id[:shortIDSize])
	}
	return hex.EncodeToString(id[:])
}

// MarshalText writes as many digits as are known.
func (id ShaderID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText reads 12 or 64 hex digits.
func (id *ShaderID) UnmarshalText(text []byte) error {
	if len(text) != 2*shortIDSize && len(text) != 2*len(id) {
		return fmt.Errorf("an id has 12 or 64 hex digits, not %d", len(text))
	}
	*id = ShaderID{}
	_, err := hex.Decode(id[:], text)
	return err
}
