// Package isa decodes and disassembles the machine code of the PS4 (GCN gfx7, with
// the PS4 Pro's additions) and of the PS5 (RDNA gfx1013). One table describes both, and
// says what each instruction does in terms that the later phases read.
package isa

import (
	"slices"

	"shadercache/translator/contract"
)

// A Generation is an instruction set.
type Generation uint8

// The values of Generation.
const (
	GCN Generation = iota
	RDNA2
)

// GenerationOf returns the decoder's name for an instruction set.
func GenerationOf(set contract.ISA) Generation {
	if set == contract.RDNA2 {
		return RDNA2
	}
	return GCN
}

// ISA is the inverse of GenerationOf.
func (g Generation) ISA() contract.ISA {
	return [...]contract.ISA{GCN: contract.GCN, RDNA2: contract.RDNA2}[g]
}

// A Family is a space of opcode numbers.
type Family uint8

// The values of Family.
const (
	SOP2 Family = iota
	SOPK
	SOP1
	SOPC
	SOPP
	SMEM
	VALU // numbered as in VOP3: compares from 0, VOP2 from 0x100, VOP1 from 0x180
	VOP3P
	VINTRP
	DS
	MUBUF
	MTBUF
	FLAT
	SCRATCH
	GLOBAL
	MIMG
	EXP
	familyCount
)

// A Type is the form of an operand.
type Type uint8

// The values of Type.
const (
	Void Type = iota
	U8
	I8
	U16
	I16
	F16
	U32
	I32
	F32
	U64
	I64
	F64
	B128
	Mask // a bit for each lane: one register in wave32, two in wave64
)

var typeBits = [...]uint8{0, 8, 8, 16, 16, 16, 32, 32, 32, 64, 64, 64, 128, 64}

// Bits returns the width of t.
func (t Type) Bits() int { return int(typeBits[t]) }

// Words returns how many registers t fills. A Mask counts as in wave64.
func (t Type) Words() int { return (t.Bits() + 31) / 32 }

// Float reports whether t is a floating-point type.
func (t Type) Float() bool { return t == F16 || t == F32 || t == F64 }

// Signed reports whether t is a signed integer.
func (t Type) Signed() bool { return t == I8 || t == I16 || t == I32 || t == I64 }

// A Trait is a property that cuts across actions.
type Trait uint32

// The values of Trait.
const (
	SetsSCC      Trait = 1 << iota
	Reversed           // the first two sources change places
	CarryOut           // also writes a mask to SDst
	Accumulates        // the destination is also the last source
	LiteralMid         // the second source is a literal
	LiteralLast        // the third source is a literal
	WritesExec         // v_cmpx, saveexec and wrexec
	KeepsResult        // wrexec: the destination gets the new EXEC, not the old
	TwoHalves          // packed: the action runs on each half
	Returns            // a DS atomic that returns the old value
	TwoAddresses       // ds_read2, ds_write2
	Stride64           // their offsets count 64 elements
	LowHalf            // d16: loads keep the register's other half
	HighHalf           // d16_hi
	ByLaneID           // addtid
	FromBuffer         // a scalar access through a V#
	Pro                // on GCN, only the PS4 Pro has it

	// Image instructions. The address registers hold, in this order: offsets, bias,
	// reference, gradients, coordinates, then the level or the clamp.
	Offsets
	Bias
	Compares
	Gradients
	Level // an explicit level: a float when sampling, else an integer
	LevelZero
	LodClamp
	HalfGradients // g16
	Coarse        // _cd: one set of gradients serves a quad
	Adjusted      // the PS5's _a forms
	Packed        // _pck: a texel moves as its bits, which an Arg of 1 extends with their sign
)

// The relations of a comparison, as bits of Op.Arg.
const (
	Less = 1 << iota
	Equal
	Greater
	Unordered
)

// The truth tables of Logic, as Op.Arg: bit 2*a+b is the result for sources a and b.
const (
	LogicNor   = 0b0001
	LogicAndN1 = 0b0010
	LogicNot   = 0b0011
	LogicAndN2 = 0b0100
	LogicXor   = 0b0110
	LogicNand  = 0b0111
	LogicAnd   = 0b1000
	LogicXnor  = 0b1001
	LogicOrN1  = 0b1011
	LogicOrN2  = 0b1101
	LogicOr    = 0b1110
)

// An Op is a row of the opcode table.
type Op struct {
	Name   string
	Family Family
	Codes  [2]int16 // by Generation; negative where it lacks the instruction
	Does   Action
	Dst    Type // for memory, the type of one element
	Src    [3]Type
	Arg    uint8 // a detail of the action; for loads and stores, the number of elements
	Traits Trait

	lacks      [4]Operand // None for the destination and each source that is Void, else 0
	modifiable uint8      // a bit for each source that takes modifiers
}

// Has reports whether the op has any of the traits.
func (o *Op) Has(t Trait) bool { return o.Traits&t != 0 }

// In reports whether a generation has the instruction.
func (o *Op) In(g Generation) bool { return o.Codes[g] != absent }

const absent = -1

type (
	codes [2]int16
	sig   [4]Type // result, then sources
)

// A row is an Op as the tables spell it.
type row struct {
	name   string
	codes  codes
	does   Action
	sig    sig
	arg    uint8
	traits Trait
}

func both(code int16) codes { return codes{code, code} }
func gcn(code int16) codes  { return codes{code, absent} }
func rdna(code int16) codes { return codes{absent, code} }

func (c codes) plus(n int) codes {
	for g := range c {
		if c[g] != absent {
			c[g] += int16(n)
		}
	}
	return c
}

func un(t Type) sig   { return sig{t, t} }
func bin(t Type) sig  { return sig{t, t, t} }
func tern(t Type) sig { return sig{t, t, t, t} }

var ops, byCode = buildTables()

// Ops returns every row of the table. Callers must not change them.
func Ops() []*Op { return slices.Clone(ops) }

func buildTables() (all []*Op, index [2][familyCount][]*Op) {
	tables := [familyCount][]row{
		SOP2: sop2Rows(), SOPK: sopkRows(), SOP1: sop1Rows(), SOPC: sopcRows(), SOPP: soppRows,
		SMEM: smemRows(), VALU: slices.Concat(compareRows(), vop2Rows, vop1Rows, vop3Rows),
		VOP3P: packedRows, VINTRP: interpRows, DS: dsRows(), MUBUF: mubufRows(), MTBUF: mtbufRows(),
		FLAT: flatRows(FLAT), SCRATCH: flatRows(SCRATCH), GLOBAL: flatRows(GLOBAL), MIMG: imageRows(),
		EXP: {{"exp", both(0), Export, sig{}, 0, 0}},
	}
	for family, rows := range tables {
		for _, r := range rows {
			op := &Op{
				Name: r.name, Family: Family(family), Codes: r.codes, Does: r.does, Dst: r.sig[0], Src: [3]Type(r.sig[1:]),
				Arg: r.arg, Traits: r.traits,
			}
			op.markOperands()
			all = append(all, op)
			for g, code := range r.codes {
				if code == absent {
					continue
				}
				list := &index[g][family]
				*list = append(*list, make([]*Op, max(0, int(code)+1-len(*list)))...)
				(*list)[code] = op
			}
		}
	}
	return all, index
}

func (o *Op) markOperands() {
	if o.Dst == Void {
		o.lacks[0] = None
	}
	for i, t := range o.Src {
		if t == Void {
			o.lacks[1+i] = None
		} else if t != Mask && (i < 2 || !o.Has(Accumulates)) {
			o.modifiable |= 1 << i
		}
	}
}

// A LogicForm spells a truth table as LogicAnd, LogicOr or LogicXor, with negations around it.
type LogicForm struct {
	Table                 uint8 // 0 if only the first source counts
	NotX, NotY, NotResult bool
}

// FormOf returns the form of one of the Logic constants.
func FormOf(table uint8) LogicForm { return logicForms[table] }

var logicForms = [16]LogicForm{
	LogicNot:   {NotX: true},
	LogicAnd:   {Table: LogicAnd},
	LogicOr:    {Table: LogicOr},
	LogicXor:   {Table: LogicXor},
	LogicAndN1: {Table: LogicAnd, NotX: true},
	LogicAndN2: {Table: LogicAnd, NotY: true},
	LogicOrN1:  {Table: LogicOr, NotX: true},
	LogicOrN2:  {Table: LogicOr, NotY: true},
	LogicNand:  {Table: LogicAnd, NotResult: true},
	LogicNor:   {Table: LogicOr, NotResult: true},
	LogicXnor:  {Table: LogicXor, NotResult: true},
}
