package ir

import (
	"math"
	"math/bits"

	"shadercache/translator/contract"
)

const (
	// boundDepth limits how far UpperBound looks back, which keeps it constant in time.
	boundDepth = 5
	// smallBound is a mask or a limit so low that what lies behind it is not worth a look.
	smallBound = 0xffff
)

// UpperBound returns a number that the word v never exceeds, read as unsigned.
func (f *Func) UpperBound(v Value) uint32 {
	if in := &f.Insts[v]; in.Op == OpConst && in.Type == U32 {
		return uint32(in.Args[0])
	}
	return uint32(f.upperBound(v, boundDepth))
}

func (f *Func) upperBound(v Value, depth int) uint64 {
	const unknown = math.MaxUint32
	in := &f.Insts[v]
	if in.Type != U32 {
		return unknown
	}
	if in.Op == OpConst {
		return uint64(in.Args[0])
	}
	if depth == 0 {
		return unknown
	}
	arg := func(i int) uint64 { return f.upperBound(in.Args[i], depth-1) }
	bound := uint64(unknown)
	switch in.Op {
	case OpAnd, OpMinU:
		if bound = arg(1); !f.isConst(in.Args[1]) || bound > smallBound {
			bound = min(bound, arg(0))
		}
	case OpOr, OpXor:
		bound = 1<<bits.Len64(arg(0)|arg(1)) - 1
	case OpAdd:
		bound = arg(0) + arg(1)
	case OpMul:
		bound = arg(0) * arg(1)
	case OpSelect:
		bound = max(arg(1), arg(2))
	case OpShl:
		if count := arg(1); count < 32 {
			bound = arg(0) << count
		}
	case OpShrU:
		if count, ok := f.Const(in.Args[1]); ok && count < 32 {
			bound = arg(0) >> count
		}
	case OpBitsU:
		if width := arg(2); width < 32 {
			bound = 1<<width - 1
		}
	case OpInput:
		if size := f.Info.Compute.WorkgroupSize; f.Ports[in.Imm()].Builtin == contract.LocalInvocationIndex {
			bound = uint64(size[0]*size[1]*size[2] - 1)
		}
	case OpExtract:
		if from := &f.Insts[in.Args[0]]; from.Op == OpInput && f.Ports[from.Imm()].Builtin == contract.LocalInvocationID {
			bound = uint64(f.Info.Compute.WorkgroupSize[in.Imm()] - 1)
		}
	}
	// A bound past the word's range means that the value may wrap to anything.
	return min(bound, unknown)
}
