package d3d

import (
	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// Each invocation of a hull shader makes its control point. Then the first alone makes the patch
// constants, between BeginPatchConstants and EndPatchConstants.

// ControlPoint returns the number of the invocation's control point.
func (sh *Shader) ControlPoint() ir.Value { return sh.BuiltinInput(contract.InvocationID, ir.U32) }

// BeginPatchConstants writes the control point. From here on, the outputs are the patch constants.
func (sh *Shader) BeginPatchConstants(readsOutputPoints bool) {
	b, point := sh.b, sh.ControlPoint()
	sh.flush(0, point)
	if readsOutputPoints {
		b.Effect(ir.OpBarrier, ir.WaitForGroup, 0)
	}
	b.If(b.BinaryImm(ir.OpEq, point, 0))
	sh.written = sh.patch
}

// EndPatchConstants writes them, and ends a hull shader in place of End.
func (sh *Shader) EndPatchConstants() {
	sh.flush(patchStream, ir.None)
	sh.b.EndIf()
}

// PassThrough stands for a missing control point phase.
func (sh *Shader) PassThrough() {
	vertex := sh.b.BinaryImm(ir.OpMinU, sh.ControlPoint(), sh.vertices-1)
	for register := range uint32(IORegisters) {
		components := sh.vertexIn[register].present & sh.points[register].present
		v := sh.readSlot(&sh.vertexIn[register], vertex, components)
		sh.b.SetFour(component(sh.outs, register, 0), components, &v)
	}
}

// A tessFactor is an element of one of Vulkan's two arrays.
type tessFactor struct {
	array   contract.Builtin
	element uint32
}

var tessFactors = []tessFactor{
	QuadEdgeU0:  {contract.TessLevelOuter, 0},
	QuadEdgeV0:  {contract.TessLevelOuter, 1},
	QuadEdgeU1:  {contract.TessLevelOuter, 2},
	QuadEdgeV1:  {contract.TessLevelOuter, 3},
	QuadInsideU: {contract.TessLevelInner, 0},
	QuadInsideV: {contract.TessLevelInner, 1},
	TriEdgeU:    {contract.TessLevelOuter, 0},
	TriEdgeV:    {contract.TessLevelOuter, 1},
	TriEdgeW:    {contract.TessLevelOuter, 2},
	TriInside:   {contract.TessLevelInner, 0},
	LineDensity: {contract.TessLevelOuter, 0},
	LineDetail:  {contract.TessLevelOuter, 1},
}

// IsTessFactor reports whether the value is the factor of one edge, or of the inside.
func (v SystemValue) IsTessFactor() bool { return v >= QuadEdgeU0 && v <= LineDensity }

// DeclareTessFactor has a component of the patch constants also go to the tessellator.
func (sh *Shader) DeclareTessFactor(system SystemValue, register uint32, c int) {
	sh.OnlyIn(contract.Hull)
	factor, length := tessFactors[system], uint32(4)
	if factor.array == contract.TessLevelInner {
		length = 2
	}
	port := sh.BuiltinPort(ir.Port{Output: true, Builtin: factor.array, Type: ir.F32, Length: length, Patch: true})
	sh.InRange("an o register", register, 0, IORegisters-1)
	sh.addSink(sink{
		port: port, stream: patchStream, element: int(factor.element),
		from: component(sh.patch, register, c), mask: 1,
	})
}

// patchLocation counts down from the highest location that every device has for a
// patch. Hull and domain shaders then agree without knowing each other's control points,
// and rarely share a number with them, which older validators reject.
func patchLocation(register uint32) uint32 {
	const highest = 29
	if register > highest {
		return register
	}
	return highest - register
}
