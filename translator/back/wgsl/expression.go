package wgsl

import (
	"fmt"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// formulas holds the operations that are one expression of their operands. Converting
// between u32 and i32 keeps the bits.
var formulas = [ir.OpCount]string{
	ir.OpAnd:        "%s & %s",
	ir.OpOr:         "%s | %s",
	ir.OpXor:        "%s ^ %s",
	ir.OpNot:        "~%s",
	ir.OpAdd:        "%s + %s",
	ir.OpSub:        "%s - %s",
	ir.OpMul:        "%s * %s",
	ir.OpNeg:        "0u - %s",
	ir.OpDivU:       "%s / %s",
	ir.OpRemU:       "%s %% %s",
	ir.OpMinU:       "min(%s, %s)",
	ir.OpMaxU:       "max(%s, %s)",
	ir.OpMinS:       "u32(min(%s, %s))",
	ir.OpMaxS:       "u32(max(%s, %s))",
	ir.OpShl:        "%s << %s",
	ir.OpShrU:       "%s >> %s",
	ir.OpShrS:       "u32(%s >> %s)",
	ir.OpBitsU:      "extractBits(%s, %s, %s)",
	ir.OpBitsS:      "u32(extractBits(%s, %s, %s))",
	ir.OpInsertBits: "insertBits(%s, %s, %s, %s)",
	ir.OpBitCount:   "countOneBits(%s)",
	ir.OpBitReverse: "reverseBits(%s)",
	ir.OpFindLSB:    "firstTrailingBit(%s)",
	ir.OpFindMSBU:   "firstLeadingBit(%s)",
	ir.OpFindMSBS:   "u32(firstLeadingBit(%s))",
	ir.OpEq:         "%s == %s",
	ir.OpNe:         "%s != %s",
	ir.OpLtU:        "%s < %s",
	ir.OpGeU:        "%s >= %s",
	ir.OpLtS:        "%s < %s",
	ir.OpGeS:        "%s >= %s",
	ir.OpFEq:        "%s == %s",
	ir.OpFNe:        "!(%s == %s)", // compilers make != false for a NaN
	ir.OpFLt:        "%s < %s",
	ir.OpFGe:        "%s >= %s",
	ir.OpFAdd:       "%s + %s",
	ir.OpFSub:       "%s - %s",
	ir.OpFMul:       "%s * %s",
	ir.OpFDiv:       "%s / %s",
	ir.OpFma:        "fma(%s, %s, %s)",
	ir.OpDot:        "dot(%s, %s)",
	ir.OpFNeg:       "-%s",
	ir.OpFAbs:       "abs(%s)",
	ir.OpFMin:       "min(%s, %s)",
	ir.OpFMax:       "max(%s, %s)",
	ir.OpSaturate:   "saturate(%s)",
	ir.OpFloor:      "floor(%s)",
	ir.OpCeil:       "ceil(%s)",
	ir.OpTrunc:      "trunc(%s)",
	ir.OpRoundEven:  "round(%s)",
	ir.OpFract:      "fract(%s)",
	ir.OpSqrt:       "sqrt(%s)",
	ir.OpRsqrt:      "inverseSqrt(%s)",
	ir.OpExp2:       "exp2(%s)",
	ir.OpLog2:       "log2(%s)",
	ir.OpSin:        "sin(%s)",
	ir.OpCos:        "cos(%s)",
	ir.OpTan:        "tan(%s)",
	ir.OpAsin:       "asin(%s)",
	ir.OpAcos:       "acos(%s)",
	ir.OpAtan:       "atan(%s)",
	ir.OpSinh:       "sinh(%s)",
	ir.OpCosh:       "cosh(%s)",
	ir.OpTanh:       "tanh(%s)",
	ir.OpUToF:       "f32(%s)",
	ir.OpSToF:       "f32(%s)",
	ir.OpFToU:       "u32(%s)",
	ir.OpFToS:       "u32(i32(%s))",
	ir.OpUnpackHalf: "unpack2x16float(%s)",

	ir.OpDerivXCoarse: "dpdxCoarse(%s)",
	ir.OpDerivYCoarse: "dpdyCoarse(%s)",
	ir.OpDerivXFine:   "dpdxFine(%s)",
	ir.OpDerivYFine:   "dpdyFine(%s)",

	ir.OpBallot:  "subgroupBallot(%s)",
	ir.OpShuffle: "subgroupShuffle(%s, %s)",
	ir.OpElect:   "subgroupElect()",
	ir.OpAny:     "subgroupAny(%s)",
	ir.OpAll:     "subgroupAll(%s)",
	ir.OpFirst:   "subgroupBroadcastFirst(%s)",

	ir.OpBallotCount: "dot(countOneBits(%s), vec4u(1))",
}

const negativeInfinity = 0xff800000

// signedOperands says how many of an operation's first operands have a sign.
var signedOperands = [ir.OpCount]int{
	ir.OpMinS: 2, ir.OpMaxS: 2, ir.OpLtS: 2, ir.OpGeS: 2, ir.OpShrS: 1, ir.OpBitsS: 1, ir.OpFindMSBS: 1, ir.OpSToF: 1,
}

// expression returns what an instruction gives, in the type that it is held in.
func (w *writer) expression(v ir.Value, in *ir.Inst) string {
	args := w.f.Args(v)
	switch {
	case in.Op == ir.OpSelect:
		t := w.held[v].Scalar()
		return apply("select", w.as(t, args[2]), w.as(t, args[1]), w.value(args[0]))
	case in.Op == ir.OpInput || in.Op == ir.OpReadOutput:
		return w.readPort(in)
	case in.Op == ir.OpSpecConst:
		return w.drawConstant(contract.SpecMeaning(in.Imm()).String())
	case in.Op == ir.OpResident: // WebGPU has no resource with unmapped parts
		return "true"
	case len(args) > 0 && w.f.Type(args[0]) == ir.Handle:
		return w.access(in, args)
	}
	result := w.arithmetic(in, args, w.operands(in.Op, args))
	if w.pinned[v] {
		return w.call(pinned, result, w.opaqueZero())
	}
	return result
}

// operands returns the operands of arithmetic, none of them a constant that WGSL could object to.
func (w *writer) operands(op ir.Op, args []ir.Value) []string {
	text := make([]string, len(args))
	for i, arg := range args {
		text[i] = w.hiding(arg, func(bits uint32) bool { return bits == 0 && rounds(op) })
	}
	if len(args) == 0 {
		return text
	}
	last := len(args) - 1
	if !slices.ContainsFunc(args, func(arg ir.Value) bool { return !w.isConstant(arg) }) {
		text[0] = w.atRunTime(args[0])
	}
	if w.cancels(op, args) {
		text[1] = bitcast("f32", w.as(ir.U32, args[1])+" + "+w.opaqueZero())
	}
	if w.isOutOfRange(op, args) {
		text[last] = w.atRunTime(args[last])
	}
	for i := range signedOperands[op] {
		text[i] = w.signed(args[i], text[i])
	}
	return text
}

// signed converts the text of a word to i32.
func (w *writer) signed(v ir.Value, text string) string {
	if bits, ok := w.constant(v, 0); ok && text == w.value(v) {
		return fmt.Sprintf("i32(%d)", int32(bits))
	}
	return apply("i32", text)
}

// isOutOfRange reports whether the last operand is a constant for which op is undefined.
func (w *writer) isOutOfRange(op ir.Op, args []ir.Value) bool {
	const wordBits, mostLanes = 32, 128
	last, known := w.constant(args[len(args)-1], 0)
	switch op {
	case ir.OpDivU, ir.OpRemU:
		return known && last == 0
	case ir.OpShl, ir.OpShrU, ir.OpShrS:
		return known && last >= wordBits
	case ir.OpShuffle:
		return known && last >= mostLanes
	case ir.OpBitsU, ir.OpBitsS, ir.OpInsertBits:
		offset, both := w.constant(args[len(args)-2], 0)
		return known && both && uint64(offset)+uint64(last) > wordBits
	}
	return false
}

func (w *writer) arithmetic(in *ir.Inst, args []ir.Value, x []string) string {
	switch in.Op {
	case ir.OpFMadLegacy:
		return w.call(mulLegacy, x[:2]...) + " + " + x[2]
	case ir.OpMulHiU:
		return w.call(mulHighUnsigned, x...)
	case ir.OpMulHiS:
		addOnce(&w.helpers, mulHighUnsigned)
		return w.call(mulHighSigned, x...)
	case ir.OpNot:
		if in.Type == ir.Bool {
			return "!" + x[0]
		}
	case ir.OpXor:
		if in.Type == ir.Bool {
			return x[0] + " != " + x[1]
		}
	case ir.OpFEq:
		if args[0] == args[1] {
			return "!" + w.isNaN(args[0])
		}
	case ir.OpFNe:
		if args[0] == args[1] {
			return w.isNaN(args[0])
		}
	case ir.OpDerivXCoarse, ir.OpDerivYCoarse, ir.OpDerivXFine, ir.OpDerivYFine:
		w.useDerivatives()
	case ir.OpQuadBroadcast:
		return w.quadBroadcast(x[0], in.Imm())
	case ir.OpQuadSwap, ir.OpReduce, ir.OpPrefix, ir.OpBallotPrefix, ir.OpBallotFirst:
		return w.acrossLanes(in, x[0])
	}
	if formulas[in.Op] == "" {
		w.lacks("counterpart of %v", in.Op)
		return ""
	}
	operands := make([]any, len(x))
	for i := range x {
		operands[i] = x[i]
	}
	result := fmt.Sprintf(formulas[in.Op], operands...)

	// The IR says what these make of a NaN or a zero, and WGSL does not.
	switch in.Op {
	case ir.OpFMin, ir.OpFMax:
		return w.unlessNaN(args[0], w.unlessNaN(args[1], result, x[0]), x[1])
	case ir.OpLog2: // a power of zero goes through this infinity
		return apply("select", result, w.literal(ir.F32, negativeInfinity), x[0]+" == 0f")
	case ir.OpSaturate:
		return w.unlessNaN(args[0], result, "0f")
	}
	return result
}

func (w *writer) isNaN(v ir.Value) string { return w.call(isNaN, w.value(v)) }

func (w *writer) unlessNaN(v ir.Value, usual, ifNaN string) string {
	if bits, ok := w.constant(v, 0); ok && isOrdinary(bits) {
		return usual
	}
	return apply("select", usual, ifNaN, w.isNaN(v))
}

// useDerivatives lets them stand in any branch, as guests do: they are defined wherever
// the four pixels of a quad agree, which WGSL's analysis cannot see.
func (w *writer) useDerivatives() {
	if w.f.Info.Stage != contract.Pixel {
		w.lacks("derivatives outside pixel shaders")
	}
	addOnce(&w.directives, "diagnostic(off, derivative_uniformity);")
}
