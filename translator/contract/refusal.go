package contract

import (
	"fmt"

	"shadercache/translator/contract/internal/enum"
)

// A Refusal says why a shader was not translated. The same input, options and
// translator version always give the same refusal, so retrying is pointless.
type Refusal struct {
	Kind   RefusalKind `json:"kind"`
	Offset int         `json:"offset"`                // bytes from the start of the input
	Inst   string      `json:"instruction,omitempty"` // mnemonic; empty when no instruction is to blame
	Reason string      `json:"reason"`                // what we found, in the shader's own terms
}

// Refuse builds a refusal with a formatted reason.
func Refuse(kind RefusalKind, offset int, inst, format string, args ...any) *Refusal {
	return &Refusal{Kind: kind, Offset: offset, Inst: inst, Reason: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string {
	if r.Kind == Blocked {
		return "blocked shader: " + r.Reason
	}
	if r.Inst == "" {
		return fmt.Sprintf("%v shader at %#x: %s", r.Kind, r.Offset, r.Reason)
	}
	return fmt.Sprintf("%v shader at %#x: %s: %s", r.Kind, r.Offset, r.Inst, r.Reason)
}

// A RefusalKind says who is at fault.
type RefusalKind uint8

// The values of RefusalKind.
const (
	Malformed   RefusalKind = iota // the input breaks its format's rules
	Unsupported                    // valid, but beyond the translator or the profile
	TooLarge                       // past a stated limit
	Blocked                        // by the library's own config
)

var refusalKindNames = enum.Names[RefusalKind]{"malformed", "unsupported", "oversized", "blocked"}

func (k RefusalKind) String() string { return refusalKindNames.Name(k) }

// MarshalText writes the value's name.
func (k RefusalKind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a value's name.
func (k *RefusalKind) UnmarshalText(text []byte) error { return refusalKindNames.Parse(k, text) }
