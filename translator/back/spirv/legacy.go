package spirv

import "shadercache/translator/ir"

// SPIR-V has no multiply for which zero times anything is zero. Spelling it out takes several
// instructions, and most of a Direct3D 9 shader is products, so a module calls a function for it.

func (w *Writer) callMadLegacy(in *ir.Inst) id {
	if w.madLegacy == 0 {
		w.madLegacy = w.newID()
	}
	return w.result(opFunctionCall, w.typeOf(ir.F32), w.madLegacy, w.value(in.Args[0]), w.value(in.Args[1]), w.value(in.Args[2]))
}

func (w *Writer) defineMadLegacy() {
	if w.madLegacy == 0 {
		return
	}
	const inline = 1
	float, boolean, zero, signature := w.typeOf(ir.F32), w.typeOf(ir.Bool), w.constant(ir.F32, 0), w.newID()
	w.globals.op(opTypeFunction, signature, float, float, float, float)
	w.body.op(opFunction, float, w.madLegacy, inline, signature)
	x, y, z := w.result(opFunctionParameter, float), w.result(opFunctionParameter, float), w.result(opFunctionParameter, float)
	w.label(w.newID())
	least := w.extended(glslNMin, float, w.extended(glslFAbs, float, x), w.extended(glslFAbs, float, y))
	product := w.result(opSelect, float, w.result(opFOrdEqual, boolean, least, zero), zero, w.result(opFMul, float, x, y))
	w.body.op(opReturnValue, w.result(opFAdd, float, product, z))
	w.body.op(opFunctionEnd)
}
