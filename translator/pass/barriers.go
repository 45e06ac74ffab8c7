package pass

import (
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// barriers makes the workgroup wait between any two guest instructions that reach shared memory,
// unless both only read.
//
// Waiting is legal only where all invocations arrive, so a branch that would part them is flattened
// if it needs a wait inside. A loop or a switch that may part them stays as it is: there each write
// is followed by a fence, and the wait comes once they have met again.
type barriers struct {
	flattener
	convergence convergence
	tallies     []tally // by instruction: of those before it

	pending sharedAccess   // since the last barrier, on any path
	site    int            // the guest instruction behind all of pending, or -1
	outer   []sharedAccess // for each open construct that the workgroup takes together
	apartTo ir.Value       // the end of the last construct in which invocations may part
	parted  bool           // some have returned
}

// A tally counts live instructions.
type tally struct {
	reads, writes uint32
	sites         uint32 // guest instructions that reach shared memory
	returns       uint32
	unflattenable uint32
}

func (p *barriers) separate() error {
	p.convergence.find(p.in, p.live)
	p.count()
	p.resetFlattener()
	p.pending, p.site, p.outer, p.apartTo, p.parted = 0, -1, p.outer[:0], ir.None, false
	p.replaceControl = p.cross
	return p.run(p.instruction)
}

func (p *barriers) count() {
	f := p.in
	p.tallies = scratch.Resized(p.tallies, len(f.Insts)+1)
	var sum tally
	site := -1
	for i := range f.Insts {
		v, in := ir.Value(i), &f.Insts[i]
		if p.tallies[v] = sum; !p.live[v] {
			continue
		}
		access := accessOf(f, in)
		switch {
		case access == sharedRead:
			sum.reads++
		case access == sharedWrite:
			sum.writes++
		case in.Op == ir.OpReturn:
			sum.returns++
		case !canFlatten(f, in):
			sum.unflattenable++
		}
		if access != 0 && f.Offset(v) != site {
			site = f.Offset(v)
			sum.sites++
		}
	}
	p.tallies[len(f.Insts)] = sum
}

func (p *barriers) between(first, end ir.Value) tally {
	a, b := &p.tallies[first], &p.tallies[end]
	return tally{b.reads - a.reads, b.writes - a.writes, b.sites - a.sites, b.returns - a.returns, b.unflattenable - a.unflattenable}
}

func (t tally) access() sharedAccess {
	return sharedRead*sharedAccess(min(t.reads, 1)) | sharedWrite*sharedAccess(min(t.writes, 1))
}

// approach waits, if need be, before code from first to end that has no barrier of ours inside.
func (p *barriers) approach(first, end ir.Value) {
	access := p.between(first, end).access()
	if access == 0 || p.parted {
		return
	}
	// One guest instruction may become several accesses, each under a bounds check.
	site := p.in.Offset(first)
	if site != p.in.Offset(end-1) {
		site = -1
	}
	switch {
	case p.pending == 0:
	case site >= 0 && site == p.site:
	case p.pending|access == sharedRead:
		site = -1
	default:
		p.b.Effect(ir.OpBarrier, sharedBarrier, 0)
		p.pending = 0
	}
	p.pending, p.site = p.pending|access, site
}

func (p *barriers) instruction(v ir.Value, in *ir.Inst, args []ir.Value) (result ir.Value) {
	switch {
	case v < p.apartTo:
		result = p.b.Copy(in, args)
	case in.Op == ir.OpBarrier && !p.parted: // which everyone reaches, flattened or not
		if in.Flags&sharedBarrier == sharedBarrier {
			p.pending = 0
		}
		return p.b.Copy(in, args)
	default:
		p.approach(v, v+1)
		result = p.predicated(in, args)
	}
	if (v < p.apartTo || p.parted) && accessOf(p.in, in) == sharedWrite {
		p.b.Effect(ir.OpBarrier, ir.FenceShared, 0)
	}
	return result
}

func (p *barriers) cross(v ir.Value, in *ir.Inst) {
	switch opens := in.Op == ir.OpIf || in.Op == ir.OpLoop || in.Op == ir.OpSwitch; {
	case v < p.apartTo:
		p.control(v, in)
	case v == p.apartTo:
		p.endWhole(v, in)
	case opens && (p.isPredicated() || p.parted || p.convergence.varies[v] || v == p.convergence.partsForGood):
		p.part(v, in)
	case len(p.flat) > 0:
		p.flatControl(v, in)
	case in.Op.IsJump():
		p.control(v, in)
	default:
		p.together(v, in, opens)
	}
}

// part opens a construct that only some invocations may run.
func (p *barriers) part(v ir.Value, in *ir.Inst) {
	end := p.in.End(v)
	reach, returns := end, p.between(v, end).returns > 0
	if returns { // it governs the rest of the program
		reach = ir.Value(len(p.in.Insts))
	}
	if t := p.between(v, reach); in.Op == ir.OpIf && !p.parted && t.writes > 0 && t.sites > 1 && t.unflattenable == 0 {
		p.flatten(v, in)
		return
	}
	p.approach(v, reach)
	p.apartTo, p.parted = end, p.parted || returns
	p.beginWhole(v, in)
}

// together passes a marker of a construct that the workgroup takes as one. Any path may have made
// any of its accesses since the last barrier.
func (p *barriers) together(v ir.Value, in *ir.Inst, opens bool) {
	p.control(v, in)
	if opens {
		p.outer = append(p.outer, p.pending|p.between(v, p.in.End(v)).access())
	}
	if !opens || in.Op == ir.OpLoop {
		p.pending, p.site = p.outer[len(p.outer)-1], -1
	}
	if !opens && in.Op != ir.OpElse && in.Op != ir.OpCase {
		p.outer = p.outer[:len(p.outer)-1]
	}
}
