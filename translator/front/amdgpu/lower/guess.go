package lower

import (
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// Emulators dump code without its registers, so this file reads the likeliest state from the
// code. Each guess becomes a guard: a wrong one costs a miss.

// guessWaveSize takes wave32 for code that handles only the low half of EXEC, or that keeps
// a mask where a pair of registers cannot start.
func (l *Lifter) guessWaveSize() uint32 {
	narrow, wide := false, false
	odd := func(o isa.Operand) bool { return o.IsScalar() && o&1 != 0 }
	for i := range l.insts {
		switch in := &l.insts[i]; {
		case !in.scalarALU():
			if in.Op.Dst == isa.Mask && odd(in.Dst) || in.Op.Src[2] == isa.Mask && odd(in.Src[2]) || odd(in.SDst) {
				return 32
			}
		case in.Op.Has(isa.WritesExec) || in.Dst&^1 == isa.Exec || in.Src[0]&^1 == isa.Exec:
			narrow = true
			wide = wide || in.Op.Dst.Bits() == 64 || in.Op.Src[0].Bits() == 64 || in.Dst == isa.Exec+1 || in.Src[0] == isa.Exec+1
		}
	}
	if narrow && !wide {
		return 32
	}
	return 64
}

type dispatchGuess struct {
	size  [3]uint32
	rsrc2 uint32
}

const maxUserData, axes = 16, 3

// guessDispatch looks for a thread's place in the grid: a group's id, times the group's size
// along that axis, plus the local id.
func (l *Lifter) guessDispatch() (g dispatchGuess) {
	var touched, localIDs uint32
	var count, ids uint32 // of user SGPRs, and of the group ids after them
	for i := 0; i < len(l.insts) && ^touched%(1<<axes) != 0; i++ {
		in := &l.insts[i]
		named, _ := in.mayRead()
		for axis := range uint32(axes) {
			if named&^touched>>axis&1 == 0 {
				continue
			}
			localIDs |= 1 << axis
			if id, size := l.scaledGroupID(in); g.size[axis] == 0 && size != 0 && size <= maxThreads && id >= axis && id-axis <= maxUserData {
				g.size[axis], count, ids = size, id-axis, max(ids, axis+1)
			}
		}
		touched |= in.vectorResults()[0].mask()
	}
	usual := [...][axes]uint32{{64, 1, 1}, {64, 1, 1}, {8, 8, 1}, {4, 4, 4}}[bits.Len32(localIDs)]
	for axis, size := range g.size {
		if size == 0 {
			g.size[axis] = usual[axis]
		}
	}
	if g.size[0]*g.size[1]*g.size[2] > maxThreads {
		g.size = usual
	}
	read, addresses := l.entrySGPRsRead()
	scratch := uint32(0)
	if read > addresses && l.offsetsScratch(read-1) {
		read, scratch = read-1, rsrc2Scratch
	}
	if ids == 0 || count < addresses {
		// The last SGPRs that are read are the ids, unless they are addresses or descriptors.
		if ids = min(read-addresses, axes); read-addresses > axes {
			ids = max(1, read-min(read, maxUserData))
		}
		count = read - ids
	}
	g.rsrc2 = scratch | count<<1 | (1<<max(ids, min(max(read, count)-count, axes))-1)*rsrc2GroupID
	return g
}

// entrySGPRsRead returns one more than the last SGPR that is read before it is written, and
// the same for those that serve as addresses or descriptors.
func (l *Lifter) entrySGPRsRead() (read, addresses uint32) {
	for _, u := range l.uses {
		if u.value <= maxUserData+axes {
			if read = max(read, uint32(u.value)+1); u.role == asAddress || u.role == asSource && u.part > 1 {
				addresses = max(addresses, uint32(u.value)+1)
			}
		}
	}
	return read, addresses
}

// offsetsScratch reports whether the last SGPR given looks like the wave's offset in scratch
// memory: a store by byte offsets adds it to its V#'s base, or has it as its soffset.
func (l *Lifter) offsetsScratch(sgpr uint32) bool {
	for i := range l.insts {
		in := &l.insts[i]
		if in.Op.Family == isa.MUBUF && in.Op.Does == isa.Store && !in.Has(isa.IdxEn|isa.Addr64) &&
			(l.isSumWith(l.used(in, in.Base), sgpr, 4) || l.isSumWith(l.used(in, in.SOffset), sgpr, 4)) {
			return true
		}
	}
	return false
}

// isSumWith follows copies, sums and the first way into a join back to an SGPR's first value.
func (l *Lifter) isSumWith(id valueID, sgpr uint32, depth int) bool {
	if id == noValue || depth == 0 {
		return false
	}
	switch v := &l.values[id]; v.kind {
	case atEntry:
		return uint32(id) == sgpr
	case phi:
		return l.isSumWith(l.argsOf(v)[0], sgpr, depth-1)
	case copied, crossed:
		return l.isSumWith(l.sourceOf(v), sgpr, depth-1)
	case integer:
		in := &l.insts[v.inst]
		return in.Op.Does == isa.Add && slices.ContainsFunc(l.usesOf(in), func(u use) bool { return l.isSumWith(u.value, sgpr, depth-1) })
	}
	return false
}

// guessDrawSGPRs returns the fields of RSRC2 that place a draw's offset in scratch memory.
func (l *Lifter) guessDrawSGPRs() uint32 {
	read, addresses := l.entrySGPRsRead()
	system := uint32(1)
	if l.stage == contract.Pixel {
		system++ // the primitive mask
	}
	if read < addresses+system || !l.offsetsScratch(read-1) {
		return 0
	}
	return rsrc2Scratch | (read-system)<<1
}

// scaledGroupID returns the first SGPR and the constant in an instruction that adds their
// product to a VGPR. The size is 0 if it does something else.
func (l *Lifter) scaledGroupID(in *inst) (sgpr, size uint32) {
	if does := in.Op.Does; does == isa.Add || does == isa.Logic && in.Op.Arg == isa.LogicOr {
		scalar := min(in.Src[0], in.Src[1])
		id := l.used(in, scalar)
		if !scalar.IsScalar() || id == noValue || l.values[id].kind != integer {
			return 0, 0
		}
		in = &l.insts[l.values[id].inst]
	}
	x, y, does := in.Src[0], in.Src[1], in.Op.Does
	multiplies := does == isa.Mul || does == isa.Mad24
	if multiplies && !x.IsScalar() {
		x, y = y, x
	}
	id := l.used(in, x)
	if id != noValue && l.values[id].kind == copied {
		id = l.sourceOf(&l.values[id])
	}
	factor, known := in.Constant(y, isa.U32)
	switch {
	case !known || id == noValue || l.values[id].kind != atEntry:
	case multiplies:
		return uint32(id), uint32(factor)
	case does == isa.ShiftLeft || does == isa.ShiftAdd || does == isa.ShiftOr:
		return uint32(id), 1 << (factor & 31)
	}
	return 0, 0
}

// guessFetchLayout takes the VGPRs from v4 on that a vertex shader reads before it writes
// them to be attributes, four registers apart, with their V#s in order in a table whose
// address follows the fetch shader's.
func (l *Lifter) guessFetchLayout(call *inst) (layout []console.FetchAttribute) {
	layout = l.fetch.guessed[:0]
	const first, end, lastTable = 4, 4 + 4*maxAttributes, 14
	var read, written [256 + 16]bool
	var in inst
	for at := call.Next(); isa.Decode(&in.Inst, l.gen, l.shader.Code, int(at)) == nil && in.Op.Does != isa.End; at = in.Next() {
		for _, source := range in.vectorSources() {
			for v := source.first; v < source.end; v++ {
				read[v] = read[v] || !written[v]
			}
		}
		for v, result := 0, in.vectorResults()[0]; v < min(int(result.end-result.first), 16); v++ {
			written[int(result.first)+v] = true
		}
	}
	for v := first; v < end; v++ {
		if !read[v] {
			continue
		}
		if len(layout) == 0 || int(layout[len(layout)-1].VGPR) != v&^3 {
			layout = append(layout, console.FetchAttribute{VGPR: uint8(v &^ 3), Slot: uint8(len(layout)), TableSGPR: uint8(min(call.Src[0]&^1+2, lastTable))})
		}
		layout[len(layout)-1].Components = uint8(v&3 + 1)
	}
	l.fetch.guessed = layout
	return layout
}

// guessPixelInputs takes the registers that are read after the barycentrics to be the position.
func (l *Lifter) guessPixelInputs() uint32 {
	const maxPairs, maxOthers = 3, 4
	read, interpolated := l.likelyRead(1<<(2*maxPairs+maxOthers) - 1)
	pairs := min(max(1, (bits.Len32(interpolated)+1)/2), maxPairs)
	others := min(max(0, bits.Len32(read)-2*pairs), maxOthers)
	return [...]uint32{1: 1 << perspectiveCentre, 1<<perspectiveCentre | 1<<linearCentre, 3<<perspectiveCentre | 1<<linearCentre}[pairs] |
		(1<<others-1)<<positionX
}

// guessPositionLayout takes further position exports to be clip distances.
func (l *Lifter) guessPositionLayout() (control uint32) {
	for i := range l.insts {
		if in := &l.insts[i]; in.Op.Does == isa.Export && (in.Target == isa.TargetPos0+1 || in.Target == isa.TargetPos0+2) {
			n := in.Target - isa.TargetPos0 - 1
			control |= hasDistances<<n | uint32(in.Mask)<<(4*n)
		}
	}
	return control
}
