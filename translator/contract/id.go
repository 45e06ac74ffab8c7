// Package contract holds what the translator promises to everything around it:
// identities, profiles, reflection and refusals. It imports nothing of ours from outside
// its own folder.
package contract

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
)

// Version numbers the binding contract of docs/reference/binding-contract.md.
const Version = 1

// An ID is a SHA-256 digest: of a shader's bytes, of a module's SPIR-V, or a build key.
type ID [sha256.Size]byte

// Sum returns the id of a shader's or a module's bytes.
func Sum(data []byte) ID { return sha256.Sum256(data) }

// ParseID reads an id from 64 hex digits.
func ParseID(text string) (ID, error) {
	var id ID
	err := id.UnmarshalText([]byte(text))
	return id, err
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// MarshalText writes the id in lower-case hex.
func (id ID) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, id[:]), nil }

// UnmarshalText reads 64 hex digits.
func (id *ID) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(id)) {
		return fmt.Errorf("an id has 64 hex digits, not %d", len(text))
	}
	_, err := hex.Decode(id[:], text)
	return err
}

// A Shader is the translator's whole input.
type Shader struct {
	ISA   ISA
	Stage Stage  // StageUnknown where the code itself says, as DXBC does
	Code  []byte // the bytes that the shader id covers
	State []byte // supplied GPU state in canonical form; nil for DXBC

	Quirks Quirks
}
