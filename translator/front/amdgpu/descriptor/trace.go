package descriptor

import (
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

type trace struct {
	tried, traced bool // it counts as tried while it is being traced, which ends any cycle
	expr          Expr
}

// maxTraceDepth bounds the recursion. Descriptors are a few steps from user data.
const maxTraceDepth = 128

// Value returns the expression of a scalar value, if it has one.
func (t *Table) Value(id program.ValueID) (Expr, bool) {
	p := t.program
	if id == program.NoValue || p.Has(id, program.Mask|program.FromLanes) {
		return 0, false
	}
	id = p.Values[id].Root
	found := &t.traces[id]
	if !found.tried && t.depth < maxTraceDepth {
		found.tried = true
		t.depth++
		found.expr, found.traced = t.express(id)
		t.depth--
	}
	return found.expr, found.traced
}

// Constant returns the bits of a value that is the same in every draw.
func (t *Table) Constant(id program.ValueID) (uint32, bool) {
	if e, ok := t.Value(id); ok {
		return t.state.Constant(e)
	}
	return 0, false
}

// Operand traces one word of an instruction's source.
func (t *Table) Operand(in *program.Inst, o isa.Operand, as isa.Type, part int) (Expr, bool) {
	switch {
	case o.IsScalar():
		return t.Value(t.program.Used(in, o+isa.Operand(part)))
	case o == isa.SCC && part == 0:
		return t.Value(t.program.Used(in, program.SCC))
	case o == isa.None:
		return t.state.Const(0), true
	}
	value, ok := in.Constant(o, as)
	return t.state.Const(uint32(value >> (32 * part))), ok
}

func (t *Table) express(id program.ValueID) (Expr, bool) {
	switch v := &t.program.Values[id]; v.Kind {
	case program.AtEntry:
		return t.expressEntry(v.Reg)
	case program.Phi:
		if e, ok := t.expressPhi(id); ok {
			return e, true
		}
		return t.expressChoice(v)
	case program.Integer, program.LaneWise, program.Tested:
		e := evaluator{t, t.program.Maker(v), true}
		var result Expr
		if v.Reg == program.SCC {
			result = e.condition()
		} else {
			result = e.result(int(v.Part))
		}
		return result, e.ok
	}
	return 0, false
}

func (t *Table) sgprAtEntry(r program.Reg) launch.SGPR {
	if r >= program.FirstSlot {
		return launch.SGPR{}
	}
	return t.launch.SGPRs[r]
}

func (t *Table) isUndefined(v *program.Value) bool {
	return v.Kind == program.AtEntry && t.sgprAtEntry(v.Reg).Kind == launch.Undefined
}

func (t *Table) expressEntry(r program.Reg) (Expr, bool) {
	switch sgpr := t.sgprAtEntry(r); sgpr.Kind {
	case launch.Undefined, launch.Fixed:
		return t.state.Const(sgpr.N), true
	case launch.UserData:
		return t.state.Expr(console.Expr{Op: console.ExprUserData, Imm: sgpr.N}), true
	}
	return 0, false
}

// expressPhi succeeds if all that can reach a phi is one expression, as when a descriptor
// is loaded again after its registers served for something else. It looks through the
// phis that lead to this one, since in a loop they also follow it.
func (t *Table) expressPhi(id program.ValueID) (e Expr, ok bool) {
	const maxPhis = 32
	p := t.program
	web := append(make([]program.ValueID, 0, maxPhis), id)
	for i := 0; i < len(web); i++ {
		for _, arg := range p.Args(&p.Values[web[i]]) {
			root := p.Values[arg].Root
			switch v := &p.Values[root]; {
			case t.isUndefined(v), slices.Contains(web, root):
			case v.Kind == program.Phi && !t.traces[root].tried && len(web) < maxPhis:
				web = append(web, root)
			default:
				other, traced := t.Value(arg)
				if !traced || ok && other != e {
					return 0, false
				}
				e, ok = other, true
			}
		}
	}
	return e, ok
}

// expressChoice is for a phi that joins the two arms of a branch which the client can decide too.
func (t *Table) expressChoice(phi *program.Value) (Expr, bool) {
	p, join := t.program, phi.Block()
	from := p.Predecessors.Successors(join)
	if len(from) != 2 || join == 0 {
		return 0, false
	}
	fork, firstArm := t.forkBefore(from[0], join)
	otherFork, secondArm := t.forkBefore(from[1], join)
	branch := p.Last(fork)
	if otherFork != fork || firstArm == secondArm || branch.Op.Does != isa.BranchSCC {
		return 0, false
	}
	ifSet, ifClear := p.Args(phi)[0], p.Args(phi)[1]
	if taken := p.Successors(fork)[0]; (firstArm == taken) != (branch.Op.Arg == 1) {
		ifSet, ifClear = ifClear, ifSet
	}
	var operands [3]Expr
	for i, id := range [...]program.ValueID{ifSet, ifClear, p.Used(branch, program.SCC)} {
		e, ok := t.Value(id)
		if !ok {
			return 0, false
		}
		operands[i] = e
	}
	return t.state.Expr(console.Expr{Op: console.ExprSelect, A: operands[2], B: operands[0], C: operands[1]}), true
}

// forkBefore goes back from an edge along blocks that have one way in and one way out. It
// returns the block where that ends, and the successor by which it came there.
func (t *Table) forkBefore(from, to cfg.Node) (fork, arm cfg.Node) {
	const longestArm = 16
	for range longestArm {
		before := t.program.Predecessors.Successors(from)
		if len(t.program.Successors(from)) != 1 || len(before) != 1 || from == 0 {
			break
		}
		from, to = before[0], from
	}
	return from, to
}
