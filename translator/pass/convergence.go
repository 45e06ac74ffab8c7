package pass

import (
	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// convergence finds the places that all of a workgroup reach together, which are the only ones
// where it may wait at a barrier. It errs towards finding too few.
type convergence struct {
	// For a value: it may differ between invocations. For an if, loop or switch: they may
	// take different paths through it.
	varies []bool
	// partsForGood is the outermost construct around the first return that only some
	// invocations take, or else the end of the program.
	partsForGood ir.Value

	open    []ir.Value
	changed bool
}

// maxSweeps keeps the search linear. Each sweep carries what varies once more round the loops.
const maxSweeps = 32

func (c *convergence) find(f *ir.Func, live []bool) {
	c.varies, c.partsForGood = scratch.Zeroed(c.varies, len(f.Insts)), ir.Value(len(f.Insts))
	c.changed = true
	for sweep := 0; c.changed; sweep++ {
		for v := 0; sweep == maxSweeps && v < len(f.Insts); v++ {
			c.varies[v] = f.Insts[v].Op != ir.OpConst && v != int(ir.None)
		}
		c.changed = false
		c.sweep(f, live)
	}
}

func (c *convergence) mark(v ir.Value) {
	c.changed = c.changed || !c.varies[v]
	c.varies[v] = true
}

func (c *convergence) sweep(f *ir.Func, live []bool) {
	c.open = c.open[:0]
	var merging ir.Value // the construct whose phis come next
	for i := range f.Insts {
		v, in := ir.Value(i), &f.Insts[i]
		if !live[v] {
			continue
		}
		switch in.Op {
		case ir.OpIf, ir.OpSwitch, ir.OpLoop:
			c.open, merging = append(c.open, v), v
		case ir.OpEndIf, ir.OpEndSwitch, ir.OpEndLoop:
			c.open, merging = c.open[:len(c.open)-1], f.Opener(v)
		case ir.OpBreak, ir.OpContinue:
			c.leave(f.Opener(v))
		case ir.OpReturn, ir.OpKill:
			if c.leave(ir.None) {
				c.partsForGood = min(c.partsForGood, c.open[0])
			}
		case ir.OpPhi:
			if c.varies[merging] {
				c.mark(v)
			}
		default:
			if variesOfItself(f, v) {
				c.mark(v)
			}
		}
		for _, arg := range f.Args(v) {
			if c.varies[arg] {
				c.mark(v)
			}
		}
	}
}

// leave follows a jump out to its target, and reports whether only some invocations take it.
// Those that stay are then apart from the others in each construct on the way.
func (c *convergence) leave(target ir.Value) (parts bool) {
	for i := len(c.open) - 1; i >= 0 && c.open[i] >= target; i-- {
		if parts = parts || c.varies[c.open[i]]; parts {
			c.mark(c.open[i])
		}
	}
	return parts
}

func variesOfItself(f *ir.Func, v ir.Value) bool {
	switch in := &f.Insts[v]; in.Op {
	case ir.OpInput:
		return f.Ports[in.Imm()].Builtin != contract.WorkgroupID
	case ir.OpLoad: // even at one address: a shader that needs this analysis has races
		return !f.Resource(in.Args[0]).ReadOnly
	case ir.OpFetch:
		return f.Resource(in.Args[0]).IsStorageImage()
	case ir.OpRayProceed, ir.OpRayGet:
		return true
	default:
		return in.Op.IsAtomic() || in.Op.IsSubgroup()
	}
}
