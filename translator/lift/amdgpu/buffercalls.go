package amdgpu

import (
	"math/bits"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// This file does the accesses to a buffer whose layout is read at run time by calling
// routines. One routine opens the buffer, which is to make the memos that accesses share.

// A bufferCall is a routine that has been called for a buffer.
type bufferCall struct {
	routine *routine
	row     uint32 // of its words in the flat table
	opened  memo   // of an opening routine
	next    int32  // 1 + the buffer's previous entry, or 0
}

// recordedVsharp returns the V# of a lifter that records.
func (l *Lifter) recordedVsharp(v *vsharp, in *inst) {
	v.in, v.traced, v.bound = in, true, &l.buffers[0]
	v.bound.memo = l.newMemos(bufferMemos)
	for i := range uint32(4) {
		v.words[i] = l.state.Expr(contract.Expr{Op: contract.ExprUserData, Imm: i})
	}
}

// recordAccess runs an access twice: to learn which memos it makes, and then with those given.
func (l *Lifter) recordAccess(key routineKey, in *inst, access func(recorder *Lifter, a *bufferAddress)) *routine {
	var trial bufferAddress
	r := l.bufferRecorder(new(ir.Routine))
	r.recordedVsharp(&trial.vsharp, in)
	r.openBuffer(&trial.vsharp)
	access(r, &trial)
	var made routineKey
	for _, name := range r.made {
		made |= 1 << (name - trial.bound.memo)
	}
	opening := l.openingRoutine(made &^ (1 << memoHandle))

	code := new(ir.Routine)
	r = l.bufferRecorder(code)
	var a bufferAddress
	r.recordedVsharp(&a.vsharp, in)
	for _, m := range opening.memos {
		if r.held[a.bound.memo+m.memo] = r.u32(m.bits); m.result >= 0 {
			r.held[a.bound.memo+m.memo] = r.b.Result(r.params[vsharpInput], m.result, ir.U32)
		}
	}
	r.openBuffer(&a.vsharp)
	access(r, &a)
	recorded := l.keep(key, r, code)
	recorded.opening = opening
	return recorded
}

// openingRoutine returns the routine that makes a set of memos.
func (l *Lifter) openingRoutine(memos routineKey) *routine {
	key := l.circumstances() | memos<<kindBits | ofVsharp
	if found := l.routineFor(key); found != nil {
		return found
	}
	code, in := new(ir.Routine), &inst{Inst: isa.Inst{SOffset: isa.Zero}}
	r := l.bufferRecorder(code)
	var a bufferAddress
	r.recordedVsharp(&a.vsharp, in)
	if r.openBuffer(&a.vsharp); memos>>memoPlainEnd&1 != 0 {
		r.findBufferAddress(&a, in, r.u32(4))
	}
	var held []heldMemo
	for ; memos != 0; memos &= memos - 1 {
		m := heldMemo{memo: memo(bits.TrailingZeros64(uint64(memos))), result: -1}
		v := r.held[a.bound.memo+m.memo]
		if v == ir.None {
			v = r.layout(&a.vsharp, int(m.memo))
		}
		if value, known := r.b.Const(v); known {
			m.bits = uint32(value)
		} else {
			m.result = len(code.Results)
			r.b.Yield(v)
		}
		held = append(held, m)
	}
	opening := l.keep(key, r, code)
	opening.memos = held
	return opening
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

// The operands of an access that is recorded.
const (
	recordedIndex  = isa.V0
	recordedOffset = isa.V0 + 1
	recordedData   = isa.V0 + 4
)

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
	key := l.circumstances() | routineKey(op.Number)<<16 | routineKey(in.Format)<<8 | ofAccess | flag(in.Has(isa.IdxEn), kindBits) |
		flag(args[offsetInput] != ir.None, kindBits+1) | flag(args[soffsetInput] != ir.None, kindBits+2) | flag(args[execInput] != ir.None, kindBits+3) |
		flag(in.Dst != isa.None, kindBits+4)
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

// recordVectorAccess records an instruction like the one given, which has the inputs that are not None.
func (l *Lifter) recordVectorAccess(key routineKey, like *inst, has inputs) *routine {
	in := &inst{Inst: isa.Inst{Op: like.Op, Format: like.Format, Dst: isa.None, Addr: recordedOffset, Data: recordedData, SOffset: isa.Zero}}
	if like.Dst != isa.None {
		in.Dst = recordedData
	}
	if has[indexInput] != ir.None {
		in.Flags, in.Addr = isa.IdxEn, recordedIndex
	}
	if has[offsetInput] != ir.None {
		in.Flags |= isa.OffEn
	}
	if has[soffsetInput] != ir.None {
		in.SOffset = 0
	}
	return l.recordAccess(key, in, func(r *Lifter, a *bufferAddress) {
		r.recent[0] = r.params[soffsetInput]
		r.setEntryVGPR(int(recordedIndex-isa.V0), r.params[indexInput])
		r.setEntryVGPR(int(recordedOffset-isa.V0), r.params[offsetInput])
		for i, word := range r.params[dataInput:][:4] {
			r.setEntryVGPR(int(recordedData-isa.V0)+i, word)
		}
		if has[execInput] != ir.None {
			r.active = r.params[execInput]
		}
		r.access(in, a)
		for i := range r.unmerged {
			r.b.Yield(r.word(in, recordedData+isa.Operand(i)))
		}
	})
}

// callScalarLoad reads those of four words, from an offset on, whose bits are set in wanted.
func (l *Lifter) callScalarLoad(v *vsharp, offset ir.Value, wanted uint32, words []ir.Value) {
	fixed := l.isFixedOffset(offset)
	key := l.circumstances() | routineKey(wanted)<<8 | flag(fixed, kindBits) | ofScalarLoad
	r := l.routineFor(key)
	if r == nil {
		r = l.recordAccess(key, new(inst), func(r *Lifter, a *bufferAddress) {
			for i := range uint32(4) {
				if wanted>>i&1 != 0 {
					r.b.Yield(r.scalarWord(&a.vsharp, r.params[offsetInput], i, fixed))
				}
			}
		})
	}
	call := l.callOn(v, r, &inputs{offsetInput: offset})
	for n := 0; wanted != 0; n, wanted = n+1, wanted&(wanted-1) {
		words[bits.TrailingZeros32(wanted)] = l.b.Result(call, n, ir.U32)
	}
}
