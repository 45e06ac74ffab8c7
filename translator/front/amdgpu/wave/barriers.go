package wave

import (
	"cmp"
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// A wave's lanes reach LDS in the order of its instructions, and compilers rely on that in place
// of barriers. This file restores that order with barriers of the workgroup, by a forward
// dataflow of the accesses made since the last one. It then finds whether all the barriers of a
// module are legal where they stand.

// An ldsAccess is a set of kinds of access. Any number of one kind can go in any order, but for ldsWrite.
type ldsAccess uint8

const (
	ldsWrite ldsAccess = 1 << iota
	ldsRead
	ldsAdd
	ldsAnd
	ldsOr
	ldsXor
	ldsMinU
	ldsMaxU

	anyLDSAccess = ^ldsAccess(0)
)

var commutingAtomics = map[isa.AtomicOp]ldsAccess{
	isa.AtomicAdd: ldsAdd, isa.AtomicSub: ldsAdd, isa.AtomicAnd: ldsAnd, isa.AtomicOr: ldsOr, isa.AtomicXor: ldsXor,
	isa.AtomicMin: ldsMinU, isa.AtomicMax: ldsMaxU,
}

func (p *Plan) ldsAccessOf(in *program.Inst) ldsAccess {
	switch op := in.Op; {
	case in.Has(isa.ToLDS):
		return ldsWrite
	case (!in.AccessesDS() || in.Has(isa.GDS)) && (op.Family != isa.FLAT || !p.program.UsesApertures):
		return 0
	case op.Does == isa.Load:
		return ldsRead
	case op.Does == isa.Atomic && op.Dst == isa.U32 && in.Dst == isa.None:
		return cmp.Or(commutingAtomics[op.Arg], ldsWrite)
	}
	return ldsWrite
}

// WaitsForLDS reports whether the other lanes' accesses to LDS must end before an instruction.
func (p *Plan) WaitsForLDS(in *program.Inst) bool { return p.waits != nil && p.waits[in.Index] }

func (p *Plan) orderLDS() {
	const maxSweeps = 8 // each carries the accesses round one more loop
	code := p.program
	if code.Any(func(in *program.Inst) bool { return p.ldsAccessOf(in) != 0 }) {
		p.waits = make([]bool, len(code.Insts))
		pending := make([]ldsAccess, len(code.Blocks)) // as each begins
		for sweep := 1; p.sweepLDS(pending); sweep++ {
			if sweep == maxSweeps {
				pending = slices.Repeat([]ldsAccess{anyLDSAccess}, len(pending))
			}
		}
	}
}

// sweepLDS reports whether a loop brings back accesses that it has not taken into account.
func (p *Plan) sweepLDS(pending []ldsAccess) (again bool) {
	code := p.program
	for _, n := range code.Order {
		since, body := pending[n], code.Body(n)
		for i := range body {
			in := &body[i]
			access := p.ldsAccessOf(in)
			if access != 0 && since != 0 && (since != access || access == ldsWrite) {
				p.waits[in.Index] = true
			}
			if p.waits[in.Index] || in.Op.Does == isa.Barrier {
				since = 0
			}
			since |= access
		}
		for _, to := range code.Successors(n) {
			again = again || since&^pending[to] != 0 && code.IsBackward(n, to)
			pending[to] |= since
		}
	}
	return again
}

// StandsForBarrier reports whether an instruction is what is left of a barrier for buffers and images.
// In a workgroup of one wave, compilers drop the s_barrier and keep the invalidation of the cache.
func (p *Plan) StandsForBarrier(in *program.Inst) bool {
	return in.Op.Does == isa.Invalidate && p.launch.Waves() == 1 && p.program.WritesMemory
}

// Syncs reports whether a block may hold a barrier, other than for its branch.
func (p *Plan) Syncs(n cfg.Node) bool {
	body := p.program.Body(n)
	for i := range body {
		in := &body[i]
		if in.Op.Does == isa.Barrier || in.Op.Does == isa.OrderedCount || p.StandsForBarrier(in) || p.WaitsForLDS(in) || p.Mode == Emulated && p.exchanges(in) {
			return true
		}
	}
	return false
}

// exchanges reports whether an instruction other than a branch asks something of other lanes.
func (p *Plan) exchanges(in *program.Inst) bool {
	for id := range p.program.Defs(in).All {
		if p.Ballots(id) && p.Needs(id, Bits) {
			return true
		}
	}
	return p.program.LaneRead(in) != program.NoValue || p.crossesLanes(in)
}

// syncsUnderDivergence reports whether only some of a workgroup may come to a barrier. The proof
// holds for a wave of any size, so it also holds for the workgroup, unless the waves can tell
// themselves apart.
func (p *Plan) syncsUnderDivergence() bool {
	code := p.program
	wavesDiverge := p.launch.Waves() > 1 && len(code.Blocks) > 1 && code.Any(p.dependsOnWave())
	if wavesDiverge && p.Mode == Emulated {
		return true // a branch on a mask is an exchange too
	}
	return slices.ContainsFunc(code.Order, func(n cfg.Node) bool {
		return (wavesDiverge || p.Mode == Apart && p.blocks[n].divergent) && p.Syncs(n)
	})
}

// dependsOnWave returns a test for the instructions that may send a workgroup's waves different ways.
func (p *Plan) dependsOnWave() func(*program.Inst) bool {
	code, waveNumber := p.program, p.launch.Entries(launch.GroupSize)
	return func(in *program.Inst) bool {
		branches := len(code.Successors(in.Block)) > 1 && in == code.Last(in.Block)
		escapes := in.Op.Family == isa.SMEM || in.Op.Does == isa.Select && in.IsScalarALU() // from Entries, or into a mask
		return slices.ContainsFunc(code.Uses(in), func(u program.Use) bool {
			return (branches || escapes) && code.Values[u.Value].Entries&waveNumber != 0 ||
				branches && p.Mode != Apart && code.Has(u.Value, program.Mask|program.FromLanes)
		})
	}
}
