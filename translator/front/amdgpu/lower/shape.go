package lower

import (
	"slices"

	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// A shape is what the short ways through describe and emit need to know of an op.
type shape struct {
	class        class
	takesMask    bool       // as its third source
	way          way        // if its operands allow
	sources      [3]ir.Type // Void where there is none, or where its bits are only moved
	binary, then ir.Op      // its work on words: an operation on two sources, and perhaps one on that and the third
}

type class uint8

const (
	irregular class = iota
	noOperands
	logicOf32 // of two scalars, perhaps with EXEC saved
	logicOf64
	scalarMove
	scalarWords // arithmetic on one or two words that does not read SCC
	branchOnExec
	branchOnSCC
	bufferAccess
	vectorWords // arithmetic whose operands are each one word
	vectorMasks // the same, but that it reads or writes a mask
)

// logicOfWave is by the wave's size over 64.
var logicOfWave = [2]class{logicOf32, logicOf64}

func shapeOf(in *inst) *shape { return &shapes[in.Op.Number%isa.MaxOps] }

var shapes = func() (all [isa.MaxOps]shape) {
	for _, op := range isa.Ops() {
		s := &all[op.Number]
		switch {
		case op.Does == isa.Nop || op.Does == isa.Branch || op.Does == isa.End:
			if s.class = noOperands; op.Does != isa.End {
				s.way = byNothing
			}
		case op.Does == isa.BranchExec:
			s.class = branchOnExec
		case op.Does == isa.BranchSCC:
			s.class = branchOnSCC
		case op.Family <= isa.SOPC:
			s.describeScalar(op)
		case op.Family == isa.MUBUF && (op.Does == isa.Load || op.Does == isa.Store || op.Does == isa.LoadFormat):
			s.class = bufferAccess
		case op.Family == isa.VINTRP && op.Dst == isa.F32:
			s.class = vectorWords
		case op.Family == isa.VALU && op.Does < isa.ReadFirstLane && op.Does != isa.Inexpressible && worksOnWords(op):
			s.describeVector(op)
		}
	}
	return all
}()

func (s *shape) describeScalar(op *isa.Op) {
	switch s.binary = binaryOf(op); op.Does {
	case isa.Logic:
		if op.Src[1] != isa.Void && !op.Has(isa.KeepsResult) {
			s.class = logicOfWave[op.Dst.Words()-1]
		}
	case isa.Move:
		s.class = scalarMove
	case isa.Add, isa.Sub, isa.Mul, isa.MulHigh, isa.Min, isa.Max, isa.ShiftLeft, isa.ShiftRight, isa.ShiftAdd, isa.FieldExtract, isa.Compare, isa.TestBit:
		if op.Src[0].Bits() == 32 {
			s.class = scalarWords
		}
	}
}

func worksOnWords(op *isa.Op) bool {
	other := func(t isa.Type) bool { return t != isa.Void && t != isa.Mask && t.Bits() != 32 }
	return op.Dst != isa.Void && !other(op.Dst) && !slices.ContainsFunc(op.Src[:], other) && !op.Has(isa.WritesExec|isa.TwoHalves)
}

func (s *shape) describeVector(op *isa.Op) {
	if s.class, s.takesMask = vectorWords, op.Src[2] == isa.Mask; s.takesMask || op.Dst == isa.Mask || op.Has(isa.CarryOut) {
		s.class = vectorMasks
	}
	if s.binary, s.then = operationsOf(op); op.Does != isa.Class {
		s.way = byPlainVector
	}
	for i, t := range op.Src {
		if t == isa.F32 {
			s.sources[i] = ir.F32
		} else if t != isa.Void && t != isa.Mask && op.Does != isa.Move && op.Does != isa.Select {
			s.sources[i] = ir.U32
		}
	}
}

func operationsOf(op *isa.Op) (first, then ir.Op) {
	switch {
	case op.Does == isa.Mad && op.Dst == isa.F32:
		return ir.OpFMul, ir.OpFAdd
	case op.Does == isa.Logic3:
		return logicForms[op.Arg].op, logicForms[op.Arg].op
	}
	both, found := map[isa.Action][2]ir.Op{
		isa.Add3: {ir.OpAdd, ir.OpAdd}, isa.ShiftAdd: {ir.OpShl, ir.OpAdd}, isa.AddShift: {ir.OpAdd, ir.OpShl},
		isa.XorAdd: {ir.OpXor, ir.OpAdd}, isa.AndOr: {ir.OpAnd, ir.OpOr}, isa.ShiftOr: {ir.OpShl, ir.OpOr},
	}[op.Does]
	if found {
		return both[0], both[1]
	}
	return binaryOf(op), ir.OpNop
}

func binaryOf(op *isa.Op) ir.Op {
	switch form, signed := logicForms[op.Arg%16], op.Dst.Signed(); {
	case op.Dst.Bits() != 32 || op.Src[1] == isa.Void || op.Has(isa.WritesExec):
	case op.Dst == isa.F32:
		return plainFloatOps[op.Does]
	case op.Does == isa.Logic && !form.notX && !form.notY && !form.notResult:
		return form.op
	case op.Does == isa.ShiftLeft || op.Does == isa.ShiftRight:
		return shiftOp(op)
	default:
		return [256]ir.Op{
			isa.Add: ir.OpAdd, isa.Sub: ir.OpSub, isa.Mul: ir.OpMul, isa.MulHigh: bySign(signed, ir.OpMulHiU, ir.OpMulHiS),
			isa.Min: bySign(signed, ir.OpMinU, ir.OpMinS), isa.Max: bySign(signed, ir.OpMaxU, ir.OpMaxS),
		}[op.Does]
	}
	return ir.OpNop
}
