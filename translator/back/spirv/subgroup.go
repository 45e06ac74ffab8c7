package spirv

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	opGroupNonUniformBallot        opcode = 339
	opGroupNonUniformShuffle       opcode = 345
	opGroupNonUniformQuadBroadcast opcode = 365

	scopeSubgroup = 3
)

var (
	capGroupNonUniform        = &capability{61, contract.SubgroupBasic, nil}
	capGroupNonUniformBallot  = &capability{64, contract.SubgroupBasic | contract.SubgroupBallot, nil}
	capGroupNonUniformShuffle = &capability{65, contract.SubgroupBasic | contract.SubgroupShuffle, nil}
	capGroupNonUniformQuad    = &capability{68, contract.SubgroupBasic | contract.SubgroupQuad, nil}
)

func (w *Writer) subgroup(in *ir.Inst) id {
	t, scope, x := w.typeOf(in.Type), w.uint(scopeSubgroup), w.value(in.Args[0])
	switch in.Op {
	case ir.OpBallot:
		w.enable(capGroupNonUniformBallot)
		return w.result(opGroupNonUniformBallot, t, scope, x)
	case ir.OpShuffle:
		w.enable(capGroupNonUniformShuffle)
		return w.result(opGroupNonUniformShuffle, t, scope, x, w.value(in.Args[1]))
	}
	w.enable(capGroupNonUniformQuad)
	return w.result(opGroupNonUniformQuadBroadcast, t, scope, x, w.uint(in.Imm()))
}
