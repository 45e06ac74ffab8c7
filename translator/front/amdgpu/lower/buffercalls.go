package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// This file does the accesses to a buffer whose layout is read at run time by calling
// routines. One routine opens the buffer, which is to make the memos that accesses share.

// An input is a parameter that any routine on a buffer may have.
type input uint8

const (
	bufferInput input = iota
	tableInput
	rowInput    // where the routine's own words start in the flat table
	vsharpInput // the call that opened the buffer
	offsetInput
	dataInput // the first of four
	_
	_
	_
	execInput
	indexInput
	laneInput
	soffsetInput
	inputCount
)

type inputs [inputCount]ir.Value

func (r *routine) needs(i input) bool { return r.reads>>i&1 != 0 }

func flag(holds bool, bit int) routineKey {
	if holds {
		return 1 << bit
	}
	return 0
}

// circumstances are the top bits of every key here.
func (l *Lifter) circumstances() routineKey {
	return flag(l.gen == isa.RDNA2, 63) | flag(l.robust, 62) | flag(l.numbersLanes(), 61)
}

// A bufferCall is a routine that has been called for a buffer.
type bufferCall struct {
	routine *routine
	row     uint32 // of its words in the flat table
	opened  memo   // of an opening routine
	next    int32  // 1 + the buffer's previous entry, or 0
}

// callFor returns a buffer's entry for a routine, whose words it adds to the table at the first call.
func (l *Lifter) callFor(v *vsharp, r *routine) *bufferCall {
	for at := v.bound.calls; at != 0; at = l.bufferCalls[at-1].next {
		if c := &l.bufferCalls[at-1]; c.routine == r {
			return c
		}
	}
	l.bufferCalls = append(l.bufferCalls, bufferCall{routine: r, next: v.bound.calls})
	v.bound.calls = int32(len(l.bufferCalls))
	c := &l.bufferCalls[len(l.bufferCalls)-1]
	if len(r.table) > 0 {
		c.row = l.state.AddTableRows(r.table, v.origin.buffer, &v.words)
		l.reachInTable(4*c.row + uint32(len(r.table)) - 1)
	}
	return c
}

// callOn calls a routine for a buffer. It completes the inputs that are not an instruction's own.
func (l *Lifter) callOn(v *vsharp, r *routine, args *inputs) ir.Value {
	if r.opening != nil {
		c := l.callFor(v, r.opening)
		if c.opened == 0 {
			c.opened = l.newMemos(1)
		}
		name := c.opened
		if l.held[name] == ir.None {
			l.remember(name, l.callOn(v, r.opening, new(inputs)))
		}
		args[vsharpInput] = l.held[name]
	}
	if args[bufferInput] = l.bufferHandle(v); r.needs(tableInput) {
		args[rowInput] = l.u32(l.callFor(v, r).row)
		args[tableInput] = l.tableHandle()
	}
	if r.needs(laneInput) {
		args[laneInput] = l.ownPlace(ownLane)
	}
	l.unfenced = l.unfenced || r.unfences
	n := 0
	for rest := r.reads; rest != 0; n, rest = n+1, rest&(rest-1) {
		args[n] = args[bits.TrailingZeros16(rest)]
	}
	return l.b.Call(r.number, args[:n])
}

// suitsRoutine reports whether an access has nothing to fold, and needs only its buffer.
func (l *Lifter) suitsRoutine(in *inst, buffer *boundBuffer) bool {
	if buffer == nil || buffer.folds || in.Has(isa.ToLDS) || l.exec() == l.no {
		return false
	}
	switch in.Op.Does {
	case isa.LoadFormat, isa.StoreFormat:
		return !buffer.formatFolds
	case isa.Atomic: // a wide one has another view of the buffer, and a pixel's asks whether it is a helper
		return in.Op.Dst.Bits() == 32 && l.stage != contract.Pixel
	}
	return true
}

// callAccess does a vector instruction's load, store or atomic, if a routine can.
func (l *Lifter) callAccess(in *inst, v *vsharp) (done bool) {
	op := in.Op
	if !l.usesRoutines || !l.suitsRoutine(in, v.bound) {
		return false
	}
	var args inputs
	next := in.Addr
	if in.Has(isa.IdxEn) {
		args[indexInput], next = l.bitsOf(l.vgpr(next)), next+1
	}
	if in.Has(isa.OffEn) {
		if args[offsetInput] = l.bitsOf(l.vgpr(next)); in.Imm != 0 {
			args[offsetInput] = l.addImm(args[offsetInput], uint32(in.Imm))
		}
	} else if in.Imm != 0 {
		args[offsetInput] = l.u32(uint32(in.Imm))
	}
	if in.SOffset != isa.Zero {
		if soffset := l.word(in, in.SOffset); !l.is(soffset, 0) {
			args[soffsetInput] = soffset
		}
	}
	if op.Does != isa.Load && op.Does != isa.LoadFormat && l.exec() != l.yes {
		args[execInput] = l.exec()
	}
	form := flag(in.Has(isa.IdxEn), 0) | flag(args[offsetInput] != ir.None, 1) | flag(args[soffsetInput] != ir.None, 2) |
		flag(args[execInput] != ir.None, 3) | flag(in.Dst != isa.None, 4)
	key := l.circumstances() | routineKey(op.Number)<<16 | routineKey(in.Format)<<8 | form<<kindBits | ofAccess
	r := l.routineFor(key)
	if r == nil {
		r = l.recordVectorAccess(key, in, args)
	}
	for rest := r.reads >> dataInput & 15; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros16(rest)
		args[int(dataInput)+i] = l.bitsOf(l.vgpr(in.Data + isa.Operand(i)))
	}
	if !l.numbersLanes() {
		l.guardLaneBit(v)
	}
	call := l.callOn(v, r, &args)
	for i := range r.results {
		l.setVGPR(in.Dst+isa.Operand(i), l.b.Result(call, i, ir.U32))
	}
	l.unfenced = l.unfenced || in.Has(isa.GLC) && op.Does <= isa.Store
	return true
}

// callScalarLoad reads those of four words, from an offset on, whose bits are set in wanted.
func (l *Lifter) callScalarLoad(v *vsharp, offset ir.Value, wanted uint32, words []ir.Value) {
	fixed := l.isFixedOffset(offset)
	key := l.circumstances() | routineKey(wanted)<<8 | flag(fixed, kindBits) | ofScalarLoad
	r := l.routineFor(key)
	if r == nil {
		r = l.recordScalarLoad(key, wanted, fixed)
	}
	call := l.callOn(v, r, &inputs{offsetInput: offset})
	for n := 0; wanted != 0; n, wanted = n+1, wanted&(wanted-1) {
		words[bits.TrailingZeros32(wanted)] = l.b.Result(call, n, ir.U32)
	}
}
