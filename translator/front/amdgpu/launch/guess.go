package launch

import (
	"math/bits"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Emulators dump code without its registers, so this file reads the likeliest state from the
// code. Each guess becomes a guard: a wrong one costs a miss.

// guessWaveSize takes wave32 for code that handles only the low half of EXEC, or that keeps
// a mask where a pair of registers cannot start.
func guessWaveSize(g *program.Graph) uint32 {
	narrow, wide := false, false
	odd := func(o isa.Operand) bool { return o.IsScalar() && o&1 != 0 }
	for in := range g.All {
		switch {
		case !in.IsScalarALU():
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

type guesser struct{ *program.Program }

type dispatchGuess struct {
	size  [3]uint32
	rsrc2 uint32
}

const maxUserData, axes = 16, 3

// dispatch looks for a thread's place in the grid: a group's id, times the group's size
// along that axis, plus the local id.
func (p guesser) dispatch() (g dispatchGuess) {
	var touched, localIDs uint32
	var count, ids uint32 // of user SGPRs, and of the group ids after them
	for i := 0; i < len(p.Insts) && ^touched%(1<<axes) != 0; i++ {
		in := &p.Insts[i]
		named, written := in.FirstVGPRs()
		for axis := range uint32(axes) {
			if named&^touched>>axis&1 == 0 {
				continue
			}
			localIDs |= 1 << axis
			if id, size := p.scaledGroupID(in); g.size[axis] == 0 && size != 0 && size <= maxThreads && id >= axis && id-axis <= maxUserData {
				g.size[axis], count, ids = size, id-axis, max(ids, axis+1)
			}
		}
		touched |= written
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
	read, addresses := p.entrySGPRsRead()
	scratch := uint32(0)
	if read > addresses && p.offsetsScratch(read-1) {
		read, scratch = read-1, rsrc2Scratch
	}
	if ids == 0 || count < addresses {
		// The last SGPRs that are read are the ids, unless they are addresses or descriptors.
		ids = min(read-addresses, axes)
		if read-addresses > axes {
			ids = max(1, read-min(read, maxUserData))
		}
		count = read - ids
	}
	g.rsrc2 = scratch | count<<1 | (1<<max(ids, min(max(read, count)-count, axes))-1)*rsrc2GroupID
	return g
}

// entrySGPRsRead returns one more than the last SGPR that is read before it is written, and
// the same for those that serve as addresses or descriptors.
func (p guesser) entrySGPRsRead() (read, addresses uint32) {
	for in := range p.All {
		for _, u := range p.Uses(in) {
			if u.Value > maxUserData+axes {
				continue
			}
			read = max(read, uint32(u.Value)+1)
			if u.Role == program.AsAddress || u.Role == program.AsDescriptor && u.Part > 1 {
				addresses = max(addresses, uint32(u.Value)+1)
			}
		}
	}
	return read, addresses
}

// offsetsScratch reports whether the last SGPR given looks like the wave's offset in scratch
// memory: a store by byte offsets adds it to its V#'s base, or has it as its soffset.
func (p guesser) offsetsScratch(sgpr uint32) bool {
	for in := range p.All {
		if in.Op.Family == isa.MUBUF && in.Op.Does == isa.Store && !in.Has(isa.IdxEn|isa.Addr64) &&
			(p.isSumWith(p.Used(in, in.Base), sgpr, 4) || p.isSumWith(p.Used(in, in.SOffset), sgpr, 4)) {
			return true
		}
	}
	return false
}

// isSumWith follows copies, sums and the first way into a join back to an SGPR's first value.
func (p guesser) isSumWith(id program.ValueID, sgpr uint32, depth int) bool {
	if id == program.NoValue || depth == 0 {
		return false
	}
	switch v := &p.Values[id]; v.Kind {
	case program.AtEntry:
		return uint32(id) == sgpr
	case program.Phi:
		return p.isSumWith(p.Args(v)[0], sgpr, depth-1)
	case program.Copied, program.Crossed:
		return p.isSumWith(p.Source(v).Value, sgpr, depth-1)
	case program.Integer:
		in := p.Maker(v)
		return in.Op.Does == isa.Add && slices.ContainsFunc(p.Uses(in), func(u program.Use) bool { return p.isSumWith(u.Value, sgpr, depth-1) })
	}
	return false
}

// drawSGPRs returns the fields of RSRC2 that place a draw's offset in scratch memory.
func (p guesser) drawSGPRs(others uint32) uint32 {
	read, addresses := p.entrySGPRsRead()
	system := others + 1
	if read < addresses+system || !p.offsetsScratch(read-1) {
		return 0
	}
	return rsrc2Scratch | (read-system)<<1
}

// testedPrimitiveMask returns an SGPR whose first value is both compared and put in M0, as
// interpolation needs of the primitive mask.
func (p guesser) testedPrimitiveMask() (sgpr uint32, found bool) {
	var inM0, compared uint64 // by entry value; a shift drops the other values
	for _, v := range p.Values {
		if v.Reg == isa.M0 {
			inM0 |= 1 << v.Root
		}
	}
	for in := range p.All {
		if in.Op.Does == isa.Compare || in.Op.Does == isa.TestBit {
			for _, u := range p.Uses(in) {
				compared |= 1 << p.Values[u.Value].Root
			}
		}
	}
	return uint32(bits.TrailingZeros64(inM0 & compared)), inM0&compared != 0
}

// scaledGroupID returns the first SGPR and the constant in an instruction that adds their
// product to a VGPR. The size is 0 if it does something else.
func (p guesser) scaledGroupID(in *program.Inst) (sgpr, size uint32) {
	if does := in.Op.Does; does == isa.Add || does == isa.Logic && in.Op.Arg == isa.LogicOr {
		scalar := min(in.Src[0], in.Src[1])
		id := p.Used(in, scalar)
		if !scalar.IsScalar() || id == program.NoValue || p.Values[id].Kind != program.Integer {
			return 0, 0
		}
		in = p.Maker(&p.Values[id])
	}
	x, y, does := in.Src[0], in.Src[1], in.Op.Does
	multiplies := does == isa.Mul || does == isa.Mad24
	if multiplies && !x.IsScalar() {
		x, y = y, x
	}
	id := p.Used(in, x)
	if id != program.NoValue && p.Values[id].Kind == program.Copied {
		id = p.Source(&p.Values[id]).Value
	}
	factor, known := in.Constant(y, isa.U32)
	switch {
	case !known || id == program.NoValue || p.Values[id].Kind != program.AtEntry:
	case multiplies:
		return uint32(id), uint32(factor)
	case does == isa.ShiftLeft || does == isa.ShiftAdd || does == isa.ShiftOr:
		return uint32(id), 1 << (factor & 31)
	}
	return 0, 0
}
