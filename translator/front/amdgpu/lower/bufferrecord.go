package lower

import (
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// This file records the routines that buffercalls.go calls.

// A heldMemo is what an opening routine makes of one of a buffer's memos.
type heldMemo struct {
	memo   memo
	result int // or -1 for a constant
	bits   uint32
}

// bufferRecorder returns a recorder that has a parameter for each input.
func (l *Lifter) bufferRecorder(code *ir.Routine) *Lifter {
	r := l.recorder(code)
	r.buffers = []boundBuffer{{view: view{declared(r.b.HandleParam(storageBuffer(contract.GuestBuffer, 0))) + 1}}}
	r.table, r.params = declared(r.b.HandleParam(flatTable))+1, new(inputs)
	for i := rowInput; i < inputCount; i++ {
		if i == execInput {
			r.params[i] = r.b.Param(ir.Bool)
		} else {
			r.params[i] = r.b.Param(ir.U32)
		}
	}
	return r
}

// recordedVsharp fills in the V# of a lifter that records.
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

// The operands of an access that is recorded.
const (
	recordedIndex  = isa.V0
	recordedOffset = isa.V0 + 1
	recordedData   = isa.V0 + 4
)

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

// recordScalarLoad records a load of those of four words whose bits are set in wanted.
func (l *Lifter) recordScalarLoad(key routineKey, wanted uint32, fixed bool) *routine {
	return l.recordAccess(key, new(inst), func(r *Lifter, a *bufferAddress) {
		for i := range uint32(4) {
			if wanted>>i&1 != 0 {
				r.b.Yield(r.scalarWord(&a.vsharp, r.params[offsetInput], i, fixed))
			}
		}
	})
}
