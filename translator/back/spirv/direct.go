package spirv

import (
	"cmp"
	"slices"

	"shadercache/translator/ir"
)

// A direct operation is one SPIR-V instruction with the same operands.
type direct struct {
	operands uint32 // with any immediate
	code     opcode
	glsl     glslOp // in place of code
	logical  opcode // for booleans
}

var directOps = [256]direct{
	ir.OpSelect:     {operands: 3, code: opSelect},
	ir.OpExtract:    {operands: 2, code: opCompositeExtract},
	ir.OpBitcast:    {operands: 1, code: opBitcast},
	ir.OpAnd:        {operands: 2, code: opBitwiseAnd, logical: opLogicalAnd},
	ir.OpOr:         {operands: 2, code: opBitwiseOr, logical: opLogicalOr},
	ir.OpXor:        {operands: 2, code: opBitwiseXor, logical: opLogicalNotEqual},
	ir.OpNot:        {operands: 1, code: opNot, logical: opLogicalNot},
	ir.OpAdd:        {operands: 2, code: opIAdd},
	ir.OpSub:        {operands: 2, code: opISub},
	ir.OpMul:        {operands: 2, code: opIMul},
	ir.OpNeg:        {operands: 1, code: opSNegate},
	ir.OpDivU:       {operands: 2, code: opUDiv},
	ir.OpRemU:       {operands: 2, code: opUMod},
	ir.OpMinU:       {operands: 2, glsl: glslUMin},
	ir.OpMaxU:       {operands: 2, glsl: glslUMax},
	ir.OpMinS:       {operands: 2, glsl: glslSMin},
	ir.OpMaxS:       {operands: 2, glsl: glslSMax},
	ir.OpShl:        {operands: 2, code: opShiftLeftLogical},
	ir.OpShrU:       {operands: 2, code: opShiftRightLogical},
	ir.OpShrS:       {operands: 2, code: opShiftRightArithmetic},
	ir.OpBitsU:      {operands: 3, code: opBitFieldUExtract},
	ir.OpBitsS:      {operands: 3, code: opBitFieldSExtract},
	ir.OpBitCount:   {operands: 1, code: opBitCount},
	ir.OpBitReverse: {operands: 1, code: opBitReverse},
	ir.OpFindLSB:    {operands: 1, glsl: glslFindILsb},
	ir.OpFindMSBU:   {operands: 1, glsl: glslFindUMsb},
	ir.OpFindMSBS:   {operands: 1, glsl: glslFindSMsb},
	ir.OpEq:         {operands: 2, code: opIEqual},
	ir.OpNe:         {operands: 2, code: opINotEqual},
	ir.OpLtU:        {operands: 2, code: opULessThan},
	ir.OpGeU:        {operands: 2, code: opUGreaterThanEqual},
	ir.OpLtS:        {operands: 2, code: opSLessThan},
	ir.OpGeS:        {operands: 2, code: opSGreaterThanEqual},
	ir.OpFEq:        {operands: 2, code: opFOrdEqual},
	ir.OpFNe:        {operands: 2, code: opFUnordNotEqual},
	ir.OpFLt:        {operands: 2, code: opFOrdLessThan},
	ir.OpFGe:        {operands: 2, code: opFOrdGreaterThanEqual},
	ir.OpFAdd:       {operands: 2, code: opFAdd},
	ir.OpFSub:       {operands: 2, code: opFSub},
	ir.OpFMul:       {operands: 2, code: opFMul},
	ir.OpFDiv:       {operands: 2, code: opFDiv},
	ir.OpFma:        {operands: 3, glsl: glslFma},
	ir.OpDot:        {operands: 2, code: opDot},
	ir.OpFNeg:       {operands: 1, code: opFNegate},
	ir.OpFAbs:       {operands: 1, glsl: glslFAbs},
	ir.OpFMin:       {operands: 2, glsl: glslNMin},
	ir.OpFMax:       {operands: 2, glsl: glslNMax},
	ir.OpFloor:      {operands: 1, glsl: glslFloor},
	ir.OpCeil:       {operands: 1, glsl: glslCeil},
	ir.OpTrunc:      {operands: 1, glsl: glslTrunc},
	ir.OpRoundEven:  {operands: 1, glsl: glslRoundEven},
	ir.OpFract:      {operands: 1, glsl: glslFract},
	ir.OpSqrt:       {operands: 1, glsl: glslSqrt},
	ir.OpRsqrt:      {operands: 1, glsl: glslInverseSqrt},
	ir.OpExp2:       {operands: 1, glsl: glslExp2},
	ir.OpLog2:       {operands: 1, glsl: glslLog2},
	ir.OpSin:        {operands: 1, glsl: glslSin},
	ir.OpCos:        {operands: 1, glsl: glslCos},
	ir.OpTan:        {operands: 1, glsl: glslTan},
	ir.OpAsin:       {operands: 1, glsl: glslAsin},
	ir.OpAcos:       {operands: 1, glsl: glslAcos},
	ir.OpAtan:       {operands: 1, glsl: glslAtan},
	ir.OpSinh:       {operands: 1, glsl: glslSinh},
	ir.OpCosh:       {operands: 1, glsl: glslCosh},
	ir.OpTanh:       {operands: 1, glsl: glslTanh},
	ir.OpFToU:       {operands: 1, code: opConvertFToU},
	ir.OpFToS:       {operands: 1, code: opConvertFToS},
	ir.OpUToF:       {operands: 1, code: opConvertUToF},
	ir.OpSToF:       {operands: 1, code: opConvertSToF},
	ir.OpFToF:       {operands: 1, code: opFConvert},
	ir.OpUToU:       {operands: 1, code: opUConvert},
	ir.OpSToS:       {operands: 1, code: opSConvert},
	ir.OpUnpackHalf: {operands: 1, glsl: glslUnpackHalf2x16},
}

// A template is a direct operation, laid out so that writing it takes few branches.
type template struct {
	first  [2]uint32 // the first word, for other types and for booleans
	glsl   uint32
	length uint32
	types  ir.Type  // it serves those below this one, which is none if it is not direct
	third  ir.Value // a mask that tells a third operand from an immediate
}

const longestDirect = 8

var templates = func() (all [len(directOps)]template) {
	for op, d := range directOps {
		if d.operands == 0 {
			continue
		}
		t := &all[op]
		t.types = ^ir.Void
		if t.length, t.glsl = 3+d.operands, uint32(d.glsl); d.glsl != 0 {
			t.length, d.code = t.length+2, opExtInst
		}
		t.first = [2]uint32{t.length<<16 | uint32(d.code), t.length<<16 | uint32(cmp.Or(d.logical, d.code))}
		if d.operands == 3 {
			t.third = ^ir.None
		}
	}
	all[ir.OpSelect].types = ir.Handle // only scalars
	return all
}()

// directRun writes the live instructions from v on for as long as it needs no call to do so,
// which would push its values out of the registers. It returns the first that it left.
func (w *Writer) directRun(v int) int {
	insts := w.f.Insts
	ids, live := w.ids[:len(insts)], w.live[:len(insts)]
	for ; uint(v) < uint(len(insts)); v++ {
		in := &insts[v]
		if !live[v] || in.Op <= ir.OpPhi { // a constant is declared at its first use, and a phi with its marker
			continue
		}
		t, start := &templates[in.Op], len(w.body)
		if in.Type >= t.types || start+longestDirect > cap(w.body) {
			break
		}
		// All three operands are written, and the length then keeps those that count.
		out := (*[longestDirect]uint32)(w.body[start : start+longestDirect])
		operands := (*[3]uint32)(out[3:])
		if t.glsl != 0 {
			if w.glsl == 0 {
				break
			}
			out[3], out[4], operands = w.glsl, t.glsl, (*[3]uint32)(out[5:])
		}
		if operands[0] = ids[in.Args[0]]; operands[0] == 0 {
			break
		}
		if operands[1] = ids[in.Args[1]]; operands[1] == 0 {
			break
		}
		if operands[2] = ids[in.Args[2]&t.third]; operands[2] == 0 {
			break
		}
		if out[1] = w.plain[in.Type%ir.Type(len(w.plain))]; out[1] == 0 {
			break
		}
		first, second := t.first[0], operands[1]
		if logical := t.first[1]; in.Type == ir.Bool {
			first = logical
		}
		if component := in.Imm(); in.Op == ir.OpExtract {
			second = component
		}
		result := w.next
		if in.Flags&ir.Precise != 0 {
			n := len(w.decorations)
			if n+3 > cap(w.decorations) {
				break
			}
			w.decorations = w.decorations[:n+3]
			*(*[3]uint32)(w.decorations[n:]) = [3]uint32{3<<16 | uint32(opDecorate), result, uint32(decNoContraction)}
		}
		out[0], out[2], operands[1], ids[v], w.next = first, result, second, result, result+1
		w.body = w.body[:start+int(t.length)]
	}
	return v
}

// prepareDirect declares what a direct instruction refers to.
func (w *Writer) prepareDirect(in *ir.Inst) {
	x, y, z := in.Operands()
	w.value(x)
	w.value(y)
	w.value(z)
	w.typeOf(in.Type)
	if templates[in.Op].glsl != 0 {
		w.glslSet()
	}
	w.decorations = slices.Grow(w.decorations, 3)
}
