package spirv

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	scopeSubgroup = 3

	groupReduce        = 0
	groupExclusiveScan = 2

	modeDerivativeQuads      executionMode = 5289
	modeDerivativeLinear     executionMode = 5290
	modeMaximallyReconverges executionMode = 6023
)

var (
	maximalReconvergence = &extension{"SPV_KHR_maximal_reconvergence", neverCore}
	computeDerivatives   = &extension{"SPV_KHR_compute_shader_derivatives", neverCore}

	capGroupNonUniform           = &capability{61, contract.SubgroupBasic, nil}
	capGroupNonUniformVote       = &capability{62, contract.SubgroupBasic.Set().With(contract.SubgroupVote), nil}
	capGroupNonUniformArithmetic = &capability{63, contract.SubgroupBasic.Set().With(contract.SubgroupArithmetic), nil}
	capGroupNonUniformBallot     = &capability{64, contract.SubgroupBasic | contract.SubgroupBallot, nil}
	capGroupNonUniformShuffle    = &capability{65, contract.SubgroupBasic | contract.SubgroupShuffle, nil}
	capGroupNonUniformQuad       = &capability{68, contract.SubgroupBasic | contract.SubgroupQuad, nil}
	capDerivativeQuads           = &capability{5288, contract.ComputeDerivativeGroupQuads, computeDerivatives}
	capDerivativeLinear          = &capability{5350, contract.ComputeDerivativeGroupLinear, computeDerivatives}
)

// subgroupOps gives each operation's OpGroupNonUniform instruction.
var subgroupOps = [...]struct {
	code  opcode
	needs *capability
}{
	ir.OpElect:         {333, capGroupNonUniform},
	ir.OpAll:           {334, capGroupNonUniformVote},
	ir.OpAny:           {335, capGroupNonUniformVote},
	ir.OpFirst:         {338, capGroupNonUniformBallot},
	ir.OpBallot:        {339, capGroupNonUniformBallot},
	ir.OpBallotCount:   {342, capGroupNonUniformBallot},
	ir.OpBallotPrefix:  {342, capGroupNonUniformBallot},
	ir.OpBallotFirst:   {343, capGroupNonUniformBallot},
	ir.OpShuffle:       {345, capGroupNonUniformShuffle},
	ir.OpQuadBroadcast: {365, capGroupNonUniformQuad},
	ir.OpQuadSwap:      {366, capGroupNonUniformQuad},
	ir.OpReduce:        {needs: capGroupNonUniformArithmetic},
	ir.OpPrefix:        {needs: capGroupNonUniformArithmetic},
}

// combiners are the operations of a reduction, in the order of their instructions.
var combiners = []ir.Op{
	ir.OpAdd, ir.OpFAdd, ir.OpMul, ir.OpFMul, ir.OpMinS, ir.OpMinU, ir.OpFMin, ir.OpMaxS, ir.OpMaxU, ir.OpFMax,
	ir.OpAnd, ir.OpOr, ir.OpXor,
}

const opGroupNonUniformIAdd opcode = 349

func (w *Writer) subgroup(in *ir.Inst) id {
	t, scope, code := w.typeOf(in.Type), w.uint(scopeSubgroup), subgroupOps[in.Op].code
	if in.Op == ir.OpElect {
		w.enable(subgroupOps[in.Op].needs)
		return w.result(code, t, scope)
	}
	x := w.value(in.Args[0])
	w.enable(subgroupOps[in.Op].needs)
	if scalar := in.Type.Scalar(); scalar == ir.U16 || scalar == ir.F16 || scalar == ir.U64 {
		w.require(contract.ShaderSubgroupExtendedTypes)
	}
	if in.Op == ir.OpReduce || in.Op == ir.OpPrefix {
		code = opGroupNonUniformIAdd + opcode(slices.Index(combiners, ir.Op(in.Imm())))
	}
	switch in.Op {
	case ir.OpShuffle:
		return w.result(code, t, scope, x, w.value(in.Args[1]))
	case ir.OpQuadBroadcast, ir.OpQuadSwap:
		return w.result(code, t, scope, x, w.uint(in.Imm()))
	case ir.OpReduce, ir.OpBallotCount:
		return w.result(code, t, scope, groupReduce, x)
	case ir.OpPrefix, ir.OpBallotPrefix:
		return w.result(code, t, scope, groupExclusiveScan, x)
	}
	return w.result(code, t, scope, x)
}

func (w *Writer) subgroupModes(info *ir.Info) {
	if info.Reconverges && w.profile.Features.Has(contract.ShaderMaximalReconvergence) {
		w.require(contract.ShaderMaximalReconvergence)
		w.extensions = append(w.extensions, maximalReconvergence)
		w.mode(modeMaximallyReconverges)
	}
	if info.SubgroupSize.Least != 0 {
		w.require(contract.SubgroupSizeControl)
	}
	switch info.Quads {
	case ir.NoQuads:
		return
	case ir.LinearQuads:
		w.enable(capDerivativeLinear)
		w.mode(modeDerivativeLinear)
	case ir.SquareQuads:
		w.enable(capDerivativeQuads)
		w.mode(modeDerivativeQuads)
	}
	if info.Stage != contract.Compute {
		w.require(contract.MeshAndTaskShaderDerivatives)
	}
}
