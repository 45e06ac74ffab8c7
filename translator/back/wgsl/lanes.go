package wgsl

import (
	"fmt"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Subgroups are optional in WebGPU. A pixel shader that looks only within its quad, as a
// console's derivatives do, gets by without them.

// needsSubgroups reports whether the shader looks beyond a pixel's quad.
func (w *writer) needsSubgroups() bool {
	for v, in := range w.instructions {
		if in.Op.IsSubgroup() && (in.Op != ir.OpQuadBroadcast || in.Type != ir.U32 || w.f.Info.Stage != contract.Pixel) {
			return true
		}
		if in.Op == ir.OpInput && w.f.Ports[in.Imm()].Builtin == contract.SubgroupSize {
			return true
		}
		for _, arg := range w.f.Args(v) {
			if from := &w.f.Insts[arg]; from.Op != ir.OpInput || w.f.Ports[from.Imm()].Builtin != contract.SubgroupInvocationID {
				continue
			}
			if in.Op != ir.OpAnd || w.f.Info.Stage != contract.Pixel || min(w.f.UpperBound(in.Args[0]), w.f.UpperBound(in.Args[1])) > 3 {
				return true
			}
		}
	}
	return false
}

func (w *writer) planLanes() {
	if w.subgroups = w.needsSubgroups(); !w.subgroups {
		return
	}
	if w.f.Info.Stage == contract.Vertex {
		w.lacks("subgroup operations in vertex shaders")
	}
	w.enable("subgroups", "subgroups")
	addOnce(&w.directives, "diagnostic(off, subgroup_uniformity);")
}

func (w *writer) lane() string {
	if w.subgroups {
		return w.ownInput(contract.SubgroupInvocationID)
	}
	return w.call(quadLane, w.ownInput(contract.FragCoord))
}

func (w *writer) quadBroadcast(word string, lane uint32) string {
	if w.subgroups {
		return fmt.Sprintf("quadBroadcast(%s, %du)", word, lane)
	}
	w.useDerivatives()
	return w.call(fromQuad, word, w.lane(), w.literal(ir.U32, lane))
}

var combiners = map[ir.Op]string{
	ir.OpAdd: "Add", ir.OpFAdd: "Add", ir.OpMul: "Mul", ir.OpFMul: "Mul", ir.OpAnd: "And", ir.OpOr: "Or", ir.OpXor: "Xor",
	ir.OpMinU: "Min", ir.OpMinS: "Min", ir.OpFMin: "Min", ir.OpMaxU: "Max", ir.OpMaxS: "Max", ir.OpFMax: "Max",
}

// acrossLanes writes the subgroup operations that are not one formula.
func (w *writer) acrossLanes(in *ir.Inst, x string) string {
	switch in.Op {
	case ir.OpQuadSwap:
		return apply([...]string{"quadSwapX", "quadSwapY", "quadSwapDiagonal"}[in.Imm()], x)
	case ir.OpBallotPrefix:
		return w.call(ballotPrefix, x, w.lane())
	case ir.OpBallotFirst:
		return w.call(ballotFirst, x)
	}
	op := ir.Op(in.Imm())
	switch name := combiners[op]; {
	case in.Op == ir.OpPrefix && name != "Add" && name != "Mul":
		w.lacks("subgroup prefixes but sums and products")
		return ""
	case in.Op == ir.OpPrefix:
		return apply("subgroupExclusive"+name, x)
	case signedOperands[op] > 0:
		return apply("u32", apply("subgroup"+name, apply("i32", x)))
	default:
		return apply("subgroup"+name, x)
	}
}
