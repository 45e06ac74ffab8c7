package program

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// A Reg is a scalar register, SCC, or a spill slot: one lane of a VGPR that v_writelane and
// v_readlane name by a constant.
type Reg = isa.Operand

// The registers that are no operands.
const (
	SCC       Reg = isa.Null // whose number no register has
	FirstSlot Reg = 128

	maxSlots  = 512
	maxRegs   = int(FirstSlot) + maxSlots
	maxValues = 1 << 22
)

// A Program is a graph with its scalar registers in SSA form.
type Program struct {
	*Graph
	WaveSize   uint32
	Values     []Value
	Live       []RegSet // by block: what it, or one after it, reads before it writes
	LoopWrites []Writes // by loop

	operands []operands // by instruction
	uses     []Use
	phis     []Span // by block, of Values
	phiArgs  []ValueID
	slots    []slot
	slotsOf  [VGPRCount]Span
	hasQuads bool
}

// Writes are the registers that some code may change.
type Writes struct {
	Scalars RegSet
	Vectors VGPRSet
}

type operands struct {
	uses, defs Span
	exec       ValueID // the low half of EXEC before the instruction
}

// A ValueID numbers what a scalar register holds between two writes. The entry value of
// register r is r.
type ValueID int32

// NoValue stands for a value that an instruction does not have.
const NoValue ValueID = -1

// A Kind is how a value comes about.
type Kind uint8

// The values of Kind.
const (
	AtEntry     Kind = iota
	Phi              // where edges meet
	Integer          // computed on whole words
	Copied           // from its source
	Crossed          // copied to the other half of a wave64 mask, where its bits stand for other lanes
	LaneWise         // each bit depends only on the same bit of the sources
	Tested           // an SCC that says whether a source, or a lane-wise result, is zero
	Balloted         // a vector instruction's bit for each lane
	Indexed          // s_movreld may have replaced its source
	Overwritten      // a slot whose VGPR a vector instruction wrote
)

// A Value is one write of a scalar register.
type Value struct {
	Kind  Kind
	Part  uint8 // which word of the instruction's result
	Facts Fact
	Reg   Reg

	// Root is the value that this one is a copy of on every path, or else itself. Equal literals have
	// one root. So do all the masks that are known to have every lane with which the wave began.
	Root ValueID
	// Entries has a bit for each of the first SGPRs from whose entry value this one is computed,
	// other than through memory.
	Entries uint64

	at     int32 // its instruction, or a phi's block
	source int32 // the use that it copies, or a phi's first argument
}

// A Role is what an instruction reads a register as.
type Role uint8

// The values of Role.
const (
	AsNumber     Role = iota
	AsMask            // or as a source of a lane-wise operation
	AsAddress         // a V# or a base address
	AsDescriptor      // a T# or an S#
	AsElement         // one of the registers that M0 chooses among
	AsSource          // of the copy that names it
)

// A Use is one read of a scalar register. Vector instructions do not list their use of EXEC.
type Use struct {
	Value ValueID
	Reg   Reg
	Role  Role
	Part  uint8 // which word of the operand
}

// Regs returns how many scalar registers there are, with the slots.
func (p *Program) Regs() int { return int(FirstSlot) + len(p.slots) }

// MaskWords returns how many registers a mask fills.
func (p *Program) MaskWords() int { return int(p.WaveSize / 32) }

// Uses returns what an instruction reads.
func (p *Program) Uses(in *Inst) []Use {
	s := p.operands[in.Index].uses
	return p.uses[s.First:s.End]
}

// A ValueRange is a run of values.
type ValueRange struct{ First, End ValueID }

// Defs returns what an instruction writes.
func (p *Program) Defs(in *Inst) ValueRange { return valuesIn(p.operands[in.Index].defs) }

// Phis returns the values that a block starts with.
func (p *Program) Phis(n cfg.Node) ValueRange { return valuesIn(p.phis[n]) }

func valuesIn(s Span) ValueRange { return ValueRange{ValueID(s.First), ValueID(s.End)} }

// All yields each value.
func (r ValueRange) All(yield func(ValueID) bool) {
	for id := r.First; id < r.End; id++ {
		if !yield(id) {
			return
		}
	}
}

// Used returns the value that an instruction reads from a register, or NoValue.
func (p *Program) Used(in *Inst, r Reg) ValueID {
	for _, u := range p.Uses(in) {
		if u.Reg == r {
			return u.Value
		}
	}
	return NoValue
}

// Defined returns the value that an instruction leaves in a register, or NoValue.
func (p *Program) Defined(in *Inst, r Reg) ValueID {
	defs := p.Defs(in)
	for id := defs.End - 1; id >= defs.First; id-- {
		if p.Values[id].Reg == r {
			return id
		}
	}
	return NoValue
}

// SetsExec reports whether an instruction writes either half of EXEC.
func (p *Program) SetsExec(in *Inst) bool {
	return p.Defined(in, isa.Exec) != NoValue || p.Defined(in, isa.Exec+1) != NoValue
}

// Maker returns the instruction that writes a value other than a phi or an entry value.
func (p *Program) Maker(v *Value) *Inst { return &p.Insts[v.at] }

// Source returns the use that a value of the kinds Copied, Crossed or Indexed takes over.
func (p *Program) Source(v *Value) Use { return p.uses[v.source] }

// Block returns where a phi is.
func (v *Value) Block() cfg.Node { return cfg.Node(v.at) }

// Args returns what a phi has on each edge, in the order of its block's predecessors. In the
// first block, the value at entry follows them.
func (p *Program) Args(phi *Value) []ValueID {
	edges := len(p.Predecessors.Successors(phi.Block()))
	if phi.Block() == 0 {
		edges++
	}
	return p.phiArgs[phi.source:][:edges]
}

// Root returns the root of a value.
func (p *Program) Root(id ValueID) *Value { return &p.Values[p.Values[id].Root] }

// AllActive reports whether an instruction is known to run for every lane with which the wave began.
func (p *Program) AllActive(in *Inst) bool {
	return p.Values[p.operands[in.Index].exec].Root == ValueID(isa.Exec)
}

// Literal returns the bits of a value that its instruction holds as a constant.
func (p *Program) Literal(v *Value) (bits uint32, ok bool) {
	if v.Kind != Integer {
		return 0, false
	}
	in := p.Maker(v)
	if !in.IsScalarALU() || in.Op.Does != isa.Move {
		return 0, false
	}
	value, ok := in.Constant(in.Src[0], in.Op.Src[0])
	return uint32(value >> (32 * v.Part)), ok
}
