package spirv

import "shadercache/translator/ir"

// SPIR-V has no multiply for which zero times anything is zero. Spelling it out takes five
// instructions, and most of a Direct3D 9 shader is products, so a module calls a function for it.

// legacyFunctions has the one for OpFMulLegacy and the one for OpFMadLegacy, each zero until it is called.
type legacyFunctions [2]id

func (w *Writer) callLegacy(in *ir.Inst) id {
	function := &w.legacy[in.Op-ir.OpFMulLegacy]
	if *function == 0 {
		*function = w.newID()
	}
	if in.Op == ir.OpFMulLegacy {
		return w.result(opFunctionCall, w.typeOf(ir.F32), *function, w.value(in.Args[0]), w.value(in.Args[1]))
	}
	return w.result(opFunctionCall, w.typeOf(ir.F32), *function, w.value(in.Args[0]), w.value(in.Args[1]), w.value(in.Args[2]))
}

func (w *Writer) defineLegacyFunctions() {
	for addends, function := range w.legacy {
		if function != 0 {
			w.defineLegacy(function, 2+addends)
		}
	}
}

// defineLegacy writes the form that Mesa turns into the instruction that some GPUs have.
func (w *Writer) defineLegacy(function id, parameters int) {
	const inline = 1
	float, boolean, zero, signature := w.typeOf(ir.F32), w.typeOf(ir.Bool), w.constant(ir.F32, 0), w.newID()
	w.globals.op(opTypeFunction, []id{signature, float, float, float, float}[:2+parameters]...)
	w.body.op(opFunction, float, function, inline, signature)
	var x [3]id
	for i := range parameters {
		x[i] = w.result(opFunctionParameter, float)
	}
	w.label(w.newID())
	left := w.result(opSelect, float, w.result(opFOrdEqual, boolean, x[1], zero), zero, x[0])
	right := w.result(opSelect, float, w.result(opFOrdEqual, boolean, x[0], zero), zero, x[1])
	result := w.result(opFMul, float, left, right)
	if x[2] != 0 {
		result = w.result(opFAdd, float, result, x[2])
	}
	w.body.op(opReturnValue, result)
	w.body.op(opFunctionEnd)
}
