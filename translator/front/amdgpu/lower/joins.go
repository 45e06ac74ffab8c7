package lower

import (
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
)

// This file traces scalar values where paths meet.

// expressPhi succeeds if all that can reach a phi is one expression, as when a descriptor
// is loaded again after its registers served for something else. It looks through the
// phis that lead to this one, since in a loop they also follow it.
func (l *Lifter) expressPhi(id valueID) (e expr, ok bool) {
	var room [32]valueID
	web := append(room[:0], id)
	for i := 0; i < len(web); i++ {
		for _, arg := range l.argsOf(&l.values[web[i]]) {
			root := l.rootOf(arg)
			switch v := &l.values[root]; {
			case !l.isDefined(v) || slices.Contains(web, root):
			case v.kind == phi && v.traced == untried && len(web) < len(room) && !l.has(root, isMask|varies):
				web = append(web, root)
			default:
				other, traced := l.trace(arg)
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
func (l *Lifter) expressChoice(phi *value) (expr, bool) {
	join := cfg.Node(phi.inst)
	preds := l.preds.Successors(join)
	if len(preds) != 2 || join == 0 {
		return 0, false
	}
	branch, firstArm := l.forkBefore(preds[0], join)
	if other, secondArm := l.forkBefore(preds[1], join); other != branch || firstArm == secondArm || l.last(branch).Op.Does != isa.BranchSCC {
		return 0, false
	}
	in, args := l.last(branch), l.argsOf(phi)
	ifSet, ifClear := args[0], args[1]
	if taken := l.graph.Successors(branch)[0]; (firstArm == taken) != (in.Op.Arg == 1) {
		ifSet, ifClear = ifClear, ifSet
	}
	var operands [3]expr
	for i, id := range [...]valueID{ifSet, ifClear, l.used(in, regSCC)} {
		var ok bool
		if operands[i], ok = l.trace(id); !ok {
			return 0, false
		}
	}
	return l.state.Expr(console.Expr{Op: console.ExprSelect, A: operands[2], B: operands[0], C: operands[1]}), true
}

// forkBefore goes back from an edge along blocks that have one way in and one way out. It
// returns the block where that ends, and the successor by which it came there.
func (l *Lifter) forkBefore(from, to cfg.Node) (fork, arm cfg.Node) {
	const longestArm = 16
	for range longestArm {
		preds := l.preds.Successors(from)
		if len(l.graph.Successors(from)) != 1 || len(preds) != 1 || from == 0 {
			break
		}
		from, to = preds[0], from
	}
	return from, to
}
