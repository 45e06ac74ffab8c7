// Package guest has the two types that contract and console both need. Other code knows them
// by their names in contract.
package guest

import "shadercache/translator/contract/internal/enum"

// An ISA is the instruction set of a guest shader.
type ISA uint8

// The values of ISA.
const (
	ISAUnknown ISA = iota
	DXBC
	GCN
	RDNA2
	DXIL
	D3D9
)

var isaNames = enum.Names[ISA]{"unknown", "dxbc", "gcn", "rdna2", "dxil", "d3d9"}

func (i ISA) String() string { return isaNames.Name(i) }

// MarshalText writes the value's name.
func (i ISA) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

var isaAliases = map[string]ISA{"ps4": GCN, "gfx7": GCN, "ps5": RDNA2, "gfx1013": RDNA2}

// UnmarshalText reads a value's name, or that of its console or LLVM target.
func (i *ISA) UnmarshalText(text []byte) error { return isaNames.ParseWith(isaAliases, i, text) }

// IsConsole reports whether the set is a console's machine code, which comes with GPU state.
func (i ISA) IsConsole() bool { return i == GCN || i == RDNA2 }

// A Number is the class of a format's or a variable's components.
type Number uint8

// The values of Number.
const (
	NumberNone Number = iota
	Float             // also unorm and snorm
	Uint
	Sint
	Uint64
)

var numberNames = enum.Names[Number]{"none", "f32", "u32", "i32", "u64"}

func (n Number) String() string { return numberNames.Name(n) }

// MarshalText writes the value's name.
func (n Number) MarshalText() ([]byte, error) { return []byte(n.String()), nil }

// UnmarshalText reads a value's name.
func (n *Number) UnmarshalText(text []byte) error { return numberNames.Parse(n, text) }
