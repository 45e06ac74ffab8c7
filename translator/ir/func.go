// Package ir is the form that a shader has between a front end and a writer.
//
// A [Func] is one flat list of instructions in SSA form. Arithmetic is scalar; vectors
// only carry operands and results of memory, image and interface instructions.
//
// Control flow is markers in the same list:
//
//	if c … else … endif
//	loop … endloop                  every path through the body ends in a jump
//	switch x case … case … endswitch  so does every case, and one of them is the default
//
// A break leaves the innermost loop or switch, and a continue restarts the innermost
// loop. Phis follow endif, endloop and endswitch with an operand for each edge that
// arrives there, in the order of the list; the phis after loop have the entry value
// first, then one for each continue. A phi takes the bits of an operand of another type
// of the same width. A value is seen only in the arm, case or loop body that made it,
// so it leaves through a phi. Constants may stand anywhere and are seen everywhere.
package ir

import (
	"iter"
	"sort"

	"shadercache/translator/contract"
)

// A Value is the index of an instruction in its Func.
type Value uint32

// None stands for an absent operand.
const None Value = 0

// An Inst is one instruction. Args holds its operands and then its immediates; an
// instruction with an operand list has the list's start and length there.
type Inst struct {
	Op    Op
	Type  Type
	Flags Flags
	Args  [3]Value
}

// Markers and jumps keep their links in the last two Args.
const (
	linkNext = 1 // if: its else; switch and case: the next case, or the end
	linkEnd  = 2 // if, loop and switch: their end; any other marker, break and continue: the opener
)

// A Mark says that the instructions from First on come from a place in the guest's code.
type Mark struct {
	First  Value
	Offset uint32
}

// A Func is a whole shader.
type Func struct {
	Info      Info
	Resources []Resource
	Ports     []Port
	Elements  []Element
	Data      []uint32 // the contents of constant tables

	Insts []Inst
	Lists []Value
	Marks []Mark
}

// Reset empties f and keeps its memory.
func (f *Func) Reset() {
	*f = Func{
		Info:      Info{Interfaces: f.Info.Interfaces[:0]},
		Resources: f.Resources[:0],
		Ports:     f.Ports[:0],
		Elements:  f.Elements[:0],
		Data:      f.Data[:0],
		Insts:     append(f.Insts[:0], Inst{}),
		Lists:     f.Lists[:0],
		Marks:     f.Marks[:0],
	}
}

// CopyDeclarations gives f all of src but its instructions.
func (f *Func) CopyDeclarations(src *Func) {
	interfaces := append(f.Info.Interfaces[:0], src.Info.Interfaces...)
	f.Info = src.Info
	f.Info.Interfaces = interfaces
	f.Resources = append(f.Resources[:0], src.Resources...)
	f.Ports = append(f.Ports[:0], src.Ports...)
	f.Elements = append(f.Elements[:0], src.Elements...)
	f.Data = append(f.Data[:0], src.Data...)
}

// Args returns the operands of v, some of which may be None.
func (f *Func) Args(v Value) []Value {
	in := &f.Insts[v]
	n := ops[in.Op].args
	if n == list {
		return f.list(in)
	}
	return in.Args[:n]
}

// Operands returns the operands of an instruction that has no list, and None for the rest.
func (in *Inst) Operands() (x, y, z Value) {
	masks := &operandMasks[in.Op]
	return in.Args[0] & masks[0], in.Args[1] & masks[1], in.Args[2] & masks[2]
}

var operandMasks = func() (masks [len(ops)][4]Value) {
	for op := range masks {
		for i := range ops[op].args {
			masks[op][i] = ^None
		}
	}
	return masks
}()

// List is Args for an instruction that has a list.
func (f *Func) List(v Value) []Value { return f.list(&f.Insts[v]) }

func (f *Func) list(in *Inst) []Value { return f.Lists[in.Args[0]:][:in.Args[1]] }

// Imm returns the immediate of an instruction that has one.
func (in *Inst) Imm() uint32 { return uint32(in.Args[2]) }

// Type returns the type of v.
func (f *Func) Type(v Value) Type { return f.Insts[v].Type }

// Const returns the bits of v if it is a constant.
func (f *Func) Const(v Value) (bits uint64, ok bool) {
	in := &f.Insts[v]
	return in.bits(), in.Op == OpConst
}

func (in *Inst) bits() uint64 { return uint64(in.Args[0]) | uint64(in.Args[1])<<32 }

// Resource returns what a handle refers to.
func (f *Func) Resource(handle Value) *Resource { return &f.Resources[f.Insts[handle].Imm()] }

// Next returns the else of an if, or the case or end that follows a switch or a case.
func (f *Func) Next(marker Value) Value { return f.Insts[marker].Args[linkNext] }

// End returns the marker that closes an if, a loop or a switch.
func (f *Func) End(opener Value) Value { return f.Insts[opener].Args[linkEnd] }

// Opener returns the if, loop or switch that another marker or a jump belongs to.
func (f *Func) Opener(v Value) Value { return f.Insts[v].Args[linkEnd] }

// Labels returns the selector values that lead to a case.
func (f *Func) Labels(caseMarker Value) []Value {
	at := f.Insts[caseMarker].Args[0]
	return f.Lists[at+1:][:f.Lists[at]]
}

// Phis yields the phis that follow a marker.
func (f *Func) Phis(marker Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := marker + 1; int(v) < len(f.Insts); v++ {
			if op := f.Insts[v].Op; op != OpConst && (op != OpPhi || !yield(v)) {
				return
			}
		}
	}
}

// Offset returns the place in the guest's code that v comes from.
func (f *Func) Offset(v Value) int {
	i := sort.Search(len(f.Marks), func(i int) bool { return f.Marks[i].First > v })
	if i == 0 {
		return 0
	}
	return int(f.Marks[i-1].Offset)
}

// Info is what a shader declares about itself.
type Info struct {
	ISA          contract.ISA              `json:"isa,omitzero"`
	Stage        contract.Stage            `json:"stage"`
	Compute      contract.ComputeInfo      `json:"compute,omitzero"`
	Geometry     contract.GeometryInfo     `json:"geometry,omitzero"`
	Tessellation contract.TessellationInfo `json:"tessellation,omitzero"`
	Mesh         contract.MeshInfo         `json:"mesh,omitzero"`
	SubgroupSize contract.SubgroupSizes    `json:"subgroup_size,omitzero"`
	Interfaces   []contract.Interface      `json:"interfaces,omitempty"`

	EarlyTests     bool `json:"early_tests,omitzero"`
	DepthGreater   bool `json:"depth_greater,omitzero"` // the written depth is never less than the rasterised one
	DepthLess      bool `json:"depth_less,omitzero"`
	FlushDenormals bool `json:"flush_denormals,omitzero"` // of f32, where the profile can
	KeepDenormals  bool `json:"keep_denormals,omitzero"`  // of f32, which the profile then must allow
	// StrictWidths keeps the denormals of f16 and f64, and the NaNs of f16, where the profile can.
	StrictWidths bool `json:"strict_widths,omitzero"`
	// Reconverges has lanes meet again at the end of each construct, where the profile can promise it.
	Reconverges bool       `json:"reconverges,omitzero"`
	Quads       QuadLayout `json:"quads,omitzero"`
}

// A QuadLayout says which invocations of a workgroup make a quad, for derivatives.
type QuadLayout uint8

// The values of QuadLayout.
const (
	NoQuads     QuadLayout = iota
	LinearQuads            // four in a row
	SquareQuads            // two by two
)
