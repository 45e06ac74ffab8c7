package descriptor

import (
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Where each thread has a T# or an S# of its own, LLVM keeps that in VGPRs, and a waterfall loop moves
// one lane's to SGPRs at a time. This file looks through the loop's v_readfirstlane. The VGPRs then
// come from a vector load, which picks from a table as in picked.go, or from v_cndmask, which
// chooses among a few descriptors as in choice.go.

// firstLaneRead returns the v_readfirstlane that gives a value, or nil.
func (t *Table) firstLaneRead(id program.ValueID) *program.Inst {
	if id == program.NoValue || t.program.Root(id).Kind != program.Integer {
		return nil
	}
	if in := t.program.Maker(t.program.Root(id)); in.Op.Does == isa.ReadFirstLane && in.Src[0].IsVector() {
		return in
	}
	return nil
}

// areUndisturbed reports whether two instructions are close in one block, and none from the earlier
// up to the later disturbs them.
func (t *Table) areUndisturbed(a, b *program.Inst, disturbs func(*program.Inst) bool) bool {
	const farthest = 256
	first, end := min(a.Index, b.Index), max(a.Index, b.Index)
	if a.Block != b.Block || end-first > farthest {
		return false
	}
	for i := first; i < end; i++ {
		if disturbs(&t.program.Insts[i]) {
			return false
		}
	}
	return true
}

func (t *Table) readOneLane(a, b *program.Inst) bool {
	return t.areUndisturbed(a, b, t.program.SetsExec)
}

// loadedByLanes returns the vector load whose word a v_readfirstlane reads, or nil.
func (f *spanFinder) loadedByLanes(read *program.Inst) *program.Inst {
	load := f.soleWriter(read, read.Src[0])
	if load == nil || load.Op.Does != isa.Load || load.Op.Dst.Bits() != 32 || !load.ReplacesResults() || load.Has(isa.TFE) {
		return nil
	}
	if load.Op.Family != isa.FLAT && load.Op.Family != isa.GLOBAL && !load.Has(isa.Addr64) {
		return nil
	}
	return load
}

// haveOneAddressInLanes compares the VGPRs of two vector loads.
func (t *Table) haveOneAddressInLanes(a, b *program.Inst) bool {
	return a.Op.Family == b.Op.Family && a.Addr == b.Addr &&
		t.areUndisturbed(a, b, func(in *program.Inst) bool { return a.MayRead.Meets(&in.MayWrite) })
}

// baseInLanes is base for a vector load, whose pointer is in SGPRs or else has been added in each lane.
// An offset is a multiple of some size. Any other term may be a pointer that is not traced.
func (f *spanFinder) baseInLanes(load *program.Inst) (low, high Expr, offset span, ok bool) {
	find := f.pointerInSGPRs
	if load.Base == isa.None || load.Has(isa.Addr64) && f.hasNullBase(load) {
		find = f.pointerInLanes
	}
	low, high, offset, ok = find(load)
	return low, high, offset, ok && offset.stride%4 == 0
}

func (f *spanFinder) hasNullBase(load *program.Inst) bool {
	base := f.words(load, load.Base, 2)
	return base.Traced && base.Words[0] == f.k(0) && base.Words[1] == f.k(0)
}

func (f *spanFinder) pointerInSGPRs(load *program.Inst) (low, high Expr, offset span, ok bool) {
	low, ok = f.pointerHalf(laneWord{load, load.Base})
	high, traced := f.Operand(load, load.Base+1, isa.U32, 0)
	if ok && traced && load.Has(isa.Addr64) {
		high = f.op(console.ExprAnd, high, f.k(BaseHighMask(f.program.Gen)))
		ok = f.isHighOfOffset(laneWord{load, load.Addr + 1})
	}
	return low, high, f.source(load, load.Addr), ok && traced
}

// isHighOfOffset reports whether a word is 0, or comes from widening and scaling an index of 32 bits.
func (f *spanFinder) isHighOfOffset(w laneWord) bool {
	const leastShift = 16 // which leaves what a scale below 65,536 carries out
	e, traced, writer := f.throughMoves(w)
	if writer == nil {
		return traced && e == f.k(0)
	}
	sources := writer.ActionSources()
	shifted, count := sources[0], sources[1]
	switch op := writer.Op; {
	case op.Does == isa.ShiftLeft && op.Dst.Bits() == 64:
		return shifted.IsVector() && f.isHighOfOffset(laneWord{writer, shifted + 1})
	case op.Does == isa.ShiftRight && isPlain(writer):
		by, known := writer.Constant(count, isa.U32)
		return known && by&31 > leastShift
	case op.Does == isa.Select:
		return writer.Src[0] == isa.Zero && writer.Src[1] == isa.MinusOne // the sign of a condition
	}
	return isWideMad(writer) && writer.Src[2] == isa.Zero
}

func (f *spanFinder) pointerInLanes(load *program.Inst) (low, high Expr, offset span, ok bool) {
	return f.sumInLanes(laneWord{load, load.Addr}, laneWord{load, load.Addr + 1})
}

// sumInLanes parts the halves of an address that 64-bit multiply-adds gave, or additions with a carry.
func (f *spanFinder) sumInLanes(lowWord, highWord laneWord) (low, high Expr, offset span, ok bool) {
	p := f.program
	if low, ok = f.pointerHalf(lowWord); ok {
		high, ok = f.pointerHalf(highWord)
		return low, high, f.exactly(f.k(0)), ok
	}
	add, carry := f.soleWriter(lowWord.reader, lowWord.operand), f.soleWriter(highWord.reader, highWord.operand)
	switch {
	case add == nil || carry == nil || !add.IsVector() || !carry.IsVector():
	case add == carry && isWideMad(add) && add.Dst == lowWord.operand && add.Dst+1 == highWord.operand:
		low, high, offset, ok = f.sumInLanes(laneWord{add, add.Src[2]}, laneWord{add, add.Src[2] + 1})
		if ok {
			return low, high, f.sum(offset, f.ofTwoSources(add)), true
		}
	case isPlain(add) && isPlain(carry) && add.Op.Does == isa.Add && carry.Op.Does == isa.AddCarry &&
		add.SDst != isa.None && p.Used(carry, carry.Src[2]) == p.Defined(add, add.SDst):
		for _, order := range [...][2]int{{0, 0}, {0, 1}, {1, 0}, {1, 1}} {
			i, k := order[0], order[1]
			// Of two terms that are both traced, either may be the pointer.
			if _, traced := f.pointerHalf(laneWord{add, add.Src[1-i]}); traced || !f.isHighOfOffset(laneWord{carry, carry.Src[1-k]}) {
				continue
			}
			if low, high, offset, ok = f.sumInLanes(laneWord{add, add.Src[i]}, laneWord{carry, carry.Src[k]}); ok {
				return low, high, f.sum(offset, f.source(add, add.Src[1-i])), true
			}
		}
	}
	return 0, 0, offset, false
}

// pointerHalf takes neither a constant nor a sign, which are parts of offsets.
func (f *spanFinder) pointerHalf(w laneWord) (Expr, bool) {
	e, traced, _ := f.throughMoves(w)
	if !traced {
		return 0, false
	}
	op := f.state.Lookup(e).Op
	return e, op != console.ExprConst && op != console.ExprShiftRightSigned
}

// A laneWord is an operand as some vector instruction reads it.
type laneWord struct {
	reader  *program.Inst
	operand isa.Operand
}

// throughMoves traces a word that every lane has alike. For any other it returns the sole writer, or nil.
func (f *spanFinder) throughMoves(w laneWord) (e Expr, traced bool, writer *program.Inst) {
	for w.operand.IsVector() {
		writer = f.soleWriter(w.reader, w.operand)
		if writer == nil || !isPlain(writer) || writer.Op.Does != isa.Move {
			return 0, false, writer
		}
		w = laneWord{writer, writer.Src[0]}
	}
	e, traced = f.Operand(w.reader, w.operand, isa.U32, 0)
	return e, traced, nil
}

// sidesInLanes is sidesOf for the words that are read from the same lane as by one v_readfirstlane.
func (t *Table) sidesInLanes(read *program.Inst, c candidate) []candidate {
	var words [len(pairWords{})]laneWord
	for i, id := range c.open {
		if other := t.firstLaneRead(id); other != nil && t.readOneLane(read, other) {
			words[i] = laneWord{other, other.Src[0]}
		}
	}
	f := t.newSpanFinder()
	f.effort *= len(words)
	return f.selectedInLanes(c, words)
}

// selectedInLanes takes the same source of each v_cndmask that goes by one mask, until all words are traced.
func (f *spanFinder) selectedInLanes(c candidate, words [len(pairWords{})]laneWord) (sides []candidate) {
	var selects [len(words)]*program.Inst
	for i, w := range words {
		if w.reader == nil {
			continue
		}
		switch e, traced, writer := f.throughMoves(w); {
		case traced:
			c.words[i], c.open[i], words[i] = e, program.NoValue, laneWord{}
		case writer != nil && isPlain(writer) && writer.Op.Does == isa.Select:
			selects[i] = writer
		default:
			return nil
		}
	}
	first := slices.IndexFunc(selects[:], func(in *program.Inst) bool { return in != nil })
	if first < 0 {
		return []candidate{c}
	}
	for source := range 2 {
		for i, in := range selects {
			if in != nil && f.haveOneMask(in, selects[first]) {
				words[i] = laneWord{in, in.Src[source]}
			}
		}
		more := f.selectedInLanes(c, words)
		if more == nil {
			return nil
		}
		sides = append(sides, more...)
	}
	return sides
}

func (t *Table) haveOneMask(a, b *program.Inst) bool {
	same := true
	for half := range isa.Operand(t.program.MaskWords()) {
		mask := t.program.Used(a, a.Src[2]+half)
		same = same && mask != program.NoValue && mask == t.program.Used(b, b.Src[2]+half)
	}
	return same || a == b
}
