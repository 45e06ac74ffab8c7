package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// A reg is a scalar register, SCC, or a spill slot: one lane of a VGPR that v_writelane
// and v_readlane name by a constant.
type reg = isa.Operand

const (
	regSCC    reg = isa.Null // which no register has
	firstSlot reg = 128
	maxSlots      = 512
	maxRegs       = int(firstSlot) + maxSlots
	maxValues     = 1 << 22
)

// A valueID numbers what a scalar register holds between two writes. The entry value of
// register r is r.
type valueID int32

const noValue valueID = -1

type valueKind uint8

const (
	atEntry  valueKind = iota
	phi                // its operands are in scalars.phiArgs
	integer            // computed on bits
	copied             // from its source
	crossed            // copied to the other half of a pair, so only its bits carry over
	laneWise           // each bit depends only on the same lane of the sources
	tested             // an SCC that asks whether sources, or their lane-wise result, are zero
	balloted           // a vector instruction's bit for each lane
	indexed            // s_movreld may have replaced its source
	spoiled            // a slot whose VGPR was written whole
)

type value struct {
	kind     valueKind
	part     uint8 // which word of the instruction's result
	facts    fact
	demand   demand
	traced   traceState
	traits   valueTrait
	reg      reg
	inst     int32 // for a phi, its block
	source   int32 // the use that it copies; for a phi, its first operand
	extent   int32 // for a phi, the end of its operands; for a literal, its bits; else see findBuffer
	root     valueID
	lastRead position // of the last block that reads it from another, or 0
	expr     console.ExprID
}

func (v *value) isZero() bool { return v.traits&literal != 0 && v.extent == 0 }

type valueTrait uint8

const (
	literal     valueTrait = 1 << iota // a constant that the instruction holds
	leavesBlock                        // another block, or a phi, reads it
	flat                               // a literal that is a whole mask, of all lanes or none
	queued                             // on the worklist
	searched                           // see comesFromActiveOnly
)

// A role is what an instruction reads a register as.
type role uint8

const (
	asBits    role = iota
	asLanes        // a mask, or a source of a lane-wise operation
	asAddress      // a descriptor or base, whose bits are needed only if it cannot be traced
	asElement      // one of the registers that M0 chooses among
	asSource       // needed only by the copy that names it
	asVector       // a slot, read as part of its VGPR
)

type use struct {
	value valueID
	reg   reg
	role  role
	part  uint8
}

// scalars is the SSA form of the scalar registers.
type scalars struct {
	values []value
	uses   []use

	slots   []slot
	slotsOf [256]span     // by VGPR
	topVGPR int           // the highest that any instruction names
	current [1024]valueID // by reg: its last value in the order of description

	// What describe finds, so that no later step has to look at every instruction.
	definers         []int32   // the instructions whose values' facts depend on other values
	sinks            []int32   // those that need scalars whatever becomes of their results
	execs            []valueID // the values of EXEC's low half
	highExecs        []valueID
	writesHalfOfExec *inst // the first instruction that does

	loopNest
	links
	entry          [firstSlot]entryValue
	hasScratch     bool // an SGPR starts with the wave's offset in scratch memory
	depth          int  // of the trace in progress
	worklist       []valueID
	carriedNumbers []valueID // what is needed, is no mask, and passes between blocks
	metMasks       []valueID // the numbers whose lanes are needed only where they meet a mask
}

func (l *Lifter) regs() int { return int(firstSlot) + len(l.slots) }

func (l *Lifter) usesOf(in *inst) []use { return l.uses[in.uses.first:in.uses.end] }

func (l *Lifter) defsOf(in *inst) []value { return l.values[in.defs.first:in.defs.end] }

func (l *Lifter) argsOf(v *value) []valueID { return l.phiArgs[v.source:v.extent] }

// execAt returns the low half of EXEC before an instruction. That holds only a value of its own
// block, or else EXEC's at entry to stand for the one that the block begins with.
func (l *Lifter) execAt(in *inst) valueID {
	if in.exec == valueID(isa.Exec) {
		return l.flows[in.block].exec
	}
	return in.exec
}

// allActive reports whether an instruction is known to run for all the lanes that the wave began with.
func (l *Lifter) allActive(in *inst) bool { return l.rootOf(l.execAt(in)) == valueID(isa.Exec) }

// used returns the value that an instruction reads from a register.
func (l *Lifter) used(in *inst, r reg) valueID {
	for _, u := range l.usesOf(in) {
		if u.reg == r {
			return u.value
		}
	}
	return noValue
}

// defined returns the value that an instruction leaves in a register.
func (l *Lifter) defined(in *inst, r reg) valueID {
	for id := in.defs.end - 1; id >= in.defs.first; id-- {
		if l.values[id].reg == r {
			return valueID(id)
		}
	}
	return noValue
}
