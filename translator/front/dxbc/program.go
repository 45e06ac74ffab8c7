// Package dxbc decodes and disassembles Direct3D bytecode of Shader Model 4.0 to 5.1.
// It checks that the bytes are well formed; what they mean is the lifter's concern.
package dxbc

import (
	"encoding/binary"
	"sort"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
)

// A Program is a decoded shader. It points into the bytes that it came from, and keeps
// its memory from one Decode to the next.
type Program struct {
	Stage        contract.Stage
	Major, Minor int
	CodeOffset   int // of the version token

	Inputs, Outputs, Patch []d3d.SignatureElement
	Insts                  []Inst

	data      []byte
	operands  []Operand
	relatives []Operand
}

// HasRanges reports whether resources are declared as ranges in spaces, as in Shader Model 5.1.
func (p *Program) HasRanges() bool { return p.Major == 5 && p.Minor >= 1 }

// Operands returns an instruction's operands, results first.
func (p *Program) Operands(in *Inst) []Operand { return p.operands[in.firstOperand:][:in.operands] }

// Relative returns the register that is added to an operand's n-th index, or nil.
func (p *Program) Relative(o *Operand, n int) *Operand {
	if o.relative[n] == 0 {
		return nil
	}
	return &p.relatives[o.relative[n]-1]
}

// Temps returns how many r# registers the operands name, whatever dcl_temps says.
func (p *Program) Temps() uint64 { return max(countTemps(p.operands), countTemps(p.relatives)) }

func countTemps(operands []Operand) (count uint64) {
	for i := range operands {
		if o := &operands[i]; o.File == Temp {
			count = max(count, uint64(o.Values[0])+1)
		}
	}
	return count
}

// Word returns the n-th of an instruction's plain words. There are in.Words of them.
func (p *Program) Word(in *Inst, n int) uint32 {
	return binary.LittleEndian.Uint32(p.data[int(in.firstWord)+4*n:])
}

// InstAt returns the instruction that starts at a byte offset, or nil.
func (p *Program) InstAt(offset int) *Inst {
	i := sort.Search(len(p.Insts), func(i int) bool { return int(p.Insts[i].Offset) >= offset })
	if i == len(p.Insts) || int(p.Insts[i].Offset) != offset {
		return nil
	}
	return &p.Insts[i]
}

// An Inst is an instruction or a declaration.
type Inst struct {
	Offset uint32 // bytes from the start of the container
	Token  uint32 // the first, which holds the controls
	Words  uint32
	Op     Opcode

	// From extended tokens: a texel offset, and what the resource is declared as.
	TexelOffset [3]int8
	Dimension   d3d.Dimension
	Stride      uint16
	ReturnTypes uint16 // four bits a component

	operands     uint8
	firstOperand uint32
	firstWord    uint32
}

// Control returns width bits of the opcode's own controls, from their bit low on.
func (in *Inst) Control(low, width int) uint32 { return in.Token >> (11 + low) & (1<<width - 1) }

// Saturates reports whether the result is clamped to [0, 1].
func (in *Inst) Saturates() bool { return in.Control(2, 1) != 0 }

// TestsNonZero reports whether a conditional instruction acts on a value other than zero.
func (in *Inst) TestsNonZero() bool { return in.Control(7, 1) != 0 }

// PreciseMask returns the components of the result that are marked precise.
func (in *Inst) PreciseMask() uint8 { return uint8(in.Control(8, 4)) }

// An Operand is a register or an immediate.
type Operand struct {
	Lanes
	File       File
	Modifier   Modifier
	Precision  uint8
	NonUniform bool
	Indices    uint8

	// Values holds the constant part of each index, or an immediate's words.
	Values   [4]uint32
	relative [3]uint32
}

// Lanes says which components of a register an operand stands for.
type Lanes struct {
	Swizzle    [4]uint8 // where each component comes from when it is a source
	Mask       uint8    // the components that it names as a result
	Components uint8    // 0, 1 or 4
	Selection  Selection
	defined    bool
}

// IsRelative reports whether a register is added to the n-th index.
func (o *Operand) IsRelative(n int) bool { return o.relative[n] != 0 }

// A Selection is how a four-component operand was written.
type Selection uint8

// The selections.
const (
	ByMask Selection = iota
	BySwizzle
	ByOne
)

// A Modifier changes a source as it is read.
type Modifier uint8

// The modifiers. With both, the absolute value is negated.
const (
	Negate Modifier = 1 << iota
	Absolute
)
