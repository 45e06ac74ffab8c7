package console

import (
	"fmt"
	"math/bits"

	"shadercache/translator/contract/internal/enum"
	"shadercache/translator/contract/internal/guest"
)

// An ExprID is a position in Plan.Expressions.
type ExprID uint32

// An Expr is one step in finding a descriptor, or another word that a module needs,
// from a draw's user data and guest memory. Its value has 32 bits, and its operands
// come before it in the list.
type Expr struct {
	Op  ExprOp `json:"op"`
	A   ExprID `json:"a,omitzero"`
	B   ExprID `json:"b,omitzero"`
	C   ExprID `json:"c,omitzero"`
	Imm uint32 `json:"imm,omitzero"`
}

// An ExprOp says how an expression's value is made.
type ExprOp uint8

// The values of ExprOp. A shift uses the low five bits of B; a comparison gives 0 or 1.
const (
	ExprConst    ExprOp = iota // Imm
	ExprUserData               // user data register Imm; in a PS5 vertex shader that is s(8+Imm)
	ExprCodeLow                // the low half of the shader's guest address
	ExprCodeHigh               // its high half
	ExprLoad                   // the word at B:A + Imm, aligned down; 0, with no read, if B:A is null
	ExprAdd
	ExprSub
	ExprMul
	ExprMulHigh // unsigned
	ExprAnd
	ExprOr
	ExprXor
	ExprShiftLeft
	ExprShiftRight
	ExprShiftRightSigned
	ExprEqual
	ExprLess
	ExprLessSigned
	ExprSelect     // B if A is not 0, else C
	ExprTableKinds // the union of ImageKind over a table whose V# starts with A, B and C; Imm is the ISA
)

var exprOpNames = enum.Names[ExprOp]{
	"const", "user_data", "code_low", "code_high", "load", "add", "sub", "mul", "mul_high", "and",
	"or", "xor", "shift_left", "shift_right", "shift_right_signed", "equal", "less", "less_signed",
	"select", "table_kinds",
}

func (op ExprOp) String() string { return exprOpNames.Name(op) }

// MarshalText writes the value's name.
func (op ExprOp) MarshalText() ([]byte, error) { return []byte(op.String()), nil }

// UnmarshalText reads a value's name.
func (op *ExprOp) UnmarshalText(text []byte) error { return exprOpNames.Parse(op, text) }

// Arity returns how many of A, B and C the operation uses.
func (op ExprOp) Arity() int {
	switch {
	case op < ExprLoad:
		return 0
	case op >= ExprSelect:
		return 3
	}
	return 2
}

// operands returns the places of the operands; the first Arity of them are in use.
func (e *Expr) operands() [3]*ExprID { return [3]*ExprID{&e.A, &e.B, &e.C} }

// Apply computes an operation from ExprAdd to ExprSelect.
func (op ExprOp) Apply(a, b, c uint32) uint32 {
	var truth bool
	switch op {
	case ExprAdd:
		return a + b
	case ExprSub:
		return a - b
	case ExprMul:
		return a * b
	case ExprMulHigh:
		high, _ := bits.Mul32(a, b)
		return high
	case ExprAnd:
		return a & b
	case ExprOr:
		return a | b
	case ExprXor:
		return a ^ b
	case ExprShiftLeft:
		return a << (b & 31)
	case ExprShiftRight:
		return a >> (b & 31)
	case ExprShiftRightSigned:
		return uint32(int32(a) >> (b & 31))
	case ExprSelect:
		if a != 0 {
			return b
		}
		return c
	case ExprEqual:
		truth = a == b
	case ExprLess:
		truth = a < b
	case ExprLessSigned:
		truth = int32(a) < int32(b)
	}
	if truth {
		return 1
	}
	return 0
}

// Name digests an expression, given the names of those before it. It depends only on
// what is computed, so it is the same in every list.
func (e *Expr) Name(names []uint64) uint64 {
	h := mix(uint64(e.Op)+1, uint64(e.Imm))
	if arity := e.Op.Arity(); arity > 0 {
		if h = mix(mix(h, names[e.A]), names[e.B]); arity > 2 {
			h = mix(h, names[e.C])
		}
	}
	return h
}

func mix(h, x uint64) uint64 {
	h = (bits.RotateLeft64(h*0x9E3779B97F4A7C15, 29) ^ x) * 0xBF58476D1CE4E5B9
	return h ^ h>>32
}

func (p *Plan) expressionNames() []uint64 {
	names := make([]uint64, len(p.Expressions))
	for i, e := range p.Expressions {
		names[i] = e.Name(names)
	}
	return names
}

// AddressMask keeps the bits of a guest address that count.
const AddressMask = 1<<48 - 1

// Live is the GPU's state at one draw or dispatch.
type Live struct {
	State       State    // the registers; descriptors are read through expressions instead
	UserData    []uint32 // the stage's user data registers; those past the end are 0
	CodeAddress uint64   // of the shader's first instruction

	// Read returns the word of guest memory at an aligned address, and whether it is mapped.
	Read func(address uint64) (word uint32, ok bool)
}

// A ReadError says that an expression needs guest memory that could not be read.
type ReadError struct {
	Address uint64
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("guest memory at %#x cannot be read", e.Address)
}

// Evaluate returns the value of each expression, reusing the memory of values. An error
// is a *ReadError. The plan must be valid.
func (p *Plan) Evaluate(values []uint32, live *Live) ([]uint32, error) {
	values, _, err := p.evaluate(values, live)
	return values, err
}

// value computes an expression from the values of those before it.
func (e Expr) value(values []uint32, live *Live) (uint32, error) {
	switch e.Op {
	case ExprConst:
		return e.Imm, nil
	case ExprUserData:
		if uint64(e.Imm) >= uint64(len(live.UserData)) {
			return 0, nil
		}
		return live.UserData[e.Imm], nil
	case ExprCodeLow:
		return uint32(live.CodeAddress), nil
	case ExprCodeHigh:
		return uint32(live.CodeAddress >> 32), nil
	case ExprLoad:
		base := Address(values[e.A], values[e.B])
		if base == 0 {
			return 0, nil
		}
		address := (base + uint64(e.Imm)) & AddressMask &^ 3
		if live.Read != nil {
			if word, ok := live.Read(address); ok {
				return word, nil
			}
		}
		return 0, &ReadError{address}
	case ExprTableKinds:
		table := Descriptor{values[e.A], values[e.B], values[e.C]}
		return table.tableKinds(guest.ISA(e.Imm), live), nil
	}
	return e.Op.Apply(values[e.A], values[e.B], values[e.C]), nil
}

// EvaluateKnown is Evaluate for state that has gaps: it says which values are known.
func (p *Plan) EvaluateKnown(live *Live) (values []uint32, known []bool) {
	for _, e := range p.Expressions {
		ok := e.Op != ExprUserData || uint64(e.Imm) < uint64(len(live.UserData))
		operands := e.operands()
		for _, id := range operands[:e.Op.Arity()] {
			ok = ok && known[*id]
		}
		var v uint32
		if ok {
			var err error
			v, err = e.value(values, live)
			ok = err == nil
		}
		values, known = append(values, v), append(known, ok)
	}
	return values, known
}

// Address joins the halves of a guest address.
func Address(low, high uint32) uint64 { return (uint64(high)<<32 | uint64(low)) & AddressMask }
