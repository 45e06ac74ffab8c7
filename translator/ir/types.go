package ir

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Type is a scalar, or a vector of two to four. Integers have no sign: operations do.
type Type uint8

// The scalar types.
const (
	Void Type = iota
	Bool
	U16
	U32
	U64
	F16
	F32
	F64
	Handle // names a resource
)

const countShift = 4

var typeNames = []string{"void", "bool", "u16", "u32", "u64", "f16", "f32", "f64", "handle"}

var scalarBits = [1 << countShift]int{Bool: 1, U16: 16, U32: 32, U64: 64, F16: 16, F32: 32, F64: 64}

// Vec returns the vector of n components of t's scalar type, or for 1 that scalar.
func (t Type) Vec(n int) Type { return t.Scalar() | Type(n-1)<<countShift }

// Scalar returns the type of one component.
func (t Type) Scalar() Type { return t & (1<<countShift - 1) }

// Count returns the number of components.
func (t Type) Count() int { return int(t>>countShift) + 1 }

// Bits returns the width of the whole type.
func (t Type) Bits() int { return scalarBits[t.Scalar()] * t.Count() }

// IsInt reports whether t is a scalar integer.
func (t Type) IsInt() bool { return t >= U16 && t <= U64 }

// IsFloat reports whether t is a scalar float.
func (t Type) IsFloat() bool { return t >= F16 && t <= F64 }

// ones returns the constant of a scalar type with every bit set.
func (t Type) ones() uint64 { return scalarOnes[t.Scalar()] }

var scalarOnes = func() (ones [len(scalarBits)]uint64) {
	for t, bits := range scalarBits {
		ones[t] = ^uint64(0) >> (64 - bits)
	}
	return ones
}()

func (t Type) String() string {
	if int(t.Scalar()) >= len(typeNames) {
		return fmt.Sprintf("type(%d)", uint8(t))
	}
	if t.Count() == 1 {
		return typeNames[t]
	}
	return typeNames[t.Scalar()] + "x" + strconv.Itoa(t.Count())
}

// MarshalText writes the type's name.
func (t Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText reads a name such as u32 or f32x4.
func (t *Type) UnmarshalText(text []byte) error {
	name, count, isVector := strings.Cut(string(text), "x")
	scalar, n := slices.Index(typeNames, name), 1
	if isVector {
		n = slices.Index([]string{"2", "3", "4"}, count) + 2
	}
	if scalar < 0 || isVector && n < 2 {
		return fmt.Errorf("%q is not a type", text)
	}
	*t = Type(scalar).Vec(n)
	return nil
}

// Flags modify an instruction.
type Flags uint16

// The flags.
const (
	Precise    Flags = 1 << iota // float arithmetic: never fused or reordered
	NonUniform                   // handle: the index may differ between invocations
	Sparse                       // image read: OpResident may ask about it
	Default                      // case: also takes every value without a case

	// What a barrier does.
	WaitForGroup // waits for the whole workgroup, or patch
	FenceShared  // orders shared memory
	FenceGroup   // orders buffers and images within the workgroup
	FenceDevice  // orders buffers and images across the device
)

var flagNames = []string{
	"precise", "nonuniform", "sparse", "default", "wait", "shared", "group", "device",
}
