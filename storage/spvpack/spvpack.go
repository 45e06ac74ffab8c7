// Package spvpack is a lossless filter that makes SPIR-V compress about twice as well. It
// writes each instruction as one byte for its shape, then its operands as distances back, so
// that the same code gives the same bytes wherever it stands. docs/reference/cache-file.md describes
// the format.
//
// Only Pack knows anything of SPIR-V's opcodes, and what it guesses wrong costs only size.
package spvpack

import (
	"encoding/binary"
	"errors"
)

// MaxSize is the most bytes that Unpack returns.
const MaxSize = 64 << 20

// ErrDamaged means that the input is not what Pack writes.
var ErrDamaged = errors.New("the packed module is damaged")

var le = binary.LittleEndian

const headerWords = 5

// Each step of the packed form starts with one of these bytes.
const (
	slots       = 128 // below this: an instruction with the shape in that slot
	shortSkip   = 128 // and up: the next result id is higher by the byte minus 127
	longSkip    = 254 // it differs by a signed number
	defineShape = 255 // a shape for the next slot, then an instruction with it
)

// A layout says which words after an instruction's first are not operands.
type layout uint32

const (
	onlyOperands layout = iota
	result              // a result id
	typed               // a type, which is part of the shape, then a result id
	extended            // the same, then an instruction set and opcode, also part of the shape
	layoutCount
)

// operandsAt is the position of the first operand.
var operandsAt = [layoutCount]int{onlyOperands: 1, result: 2, typed: 3, extended: 5}

// A shape is all that instructions of one kind have in common.
type shape struct {
	head   uint32 // length and opcode
	layout layout
	fixed  [3]uint32
}

// fixedWords is how many of shape.fixed are in use.
var fixedWords = [layoutCount]int{typed: 1, extended: 3}

// A relative operand counts back from this far past the last result id, to reach labels.
const ahead = 4

// A Packer holds scratch memory, so each goroutine keeps its own. The zero value is ready.
type Packer struct {
	shapes [slots]shape // for Unpack
	keys   [slots]shapeKey
	slotOf [1 << hashBits]uint8
	// global says, for each id modulo its length, that it is declared outside functions.
	global [1 << 12]bool
}
