package d3d

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// A PixelOutput is a result of a pixel shader that has no numbered register.
type PixelOutput uint8

// The pixel outputs.
const (
	NoPixelOutput PixelOutput = iota
	Depth
	DepthGreaterEqual
	DepthLessEqual
	CoverageMask
	StencilRef
)

const scalarOutputs = 3

var pixelOutputs = [...]struct {
	semantic string
	variable ir.Var // counted from the first of the scalar outputs
	port     ir.Port
}{
	Depth:             {"SV_Depth", 0, ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	DepthGreaterEqual: {"SV_DepthGreaterEqual", 0, ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	DepthLessEqual:    {"SV_DepthLessEqual", 0, ir.Port{Builtin: contract.FragDepth, Type: ir.F32}},
	CoverageMask:      {"SV_Coverage", 1, ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}},
	StencilRef:        {"SV_StencilRef", 2, ir.Port{Builtin: contract.StencilRef, Type: ir.U32}},
}

// PixelOutputVar returns the variable that holds an output until the shader ends.
func (sh *Shader) PixelOutputVar(output PixelOutput) ir.Var {
	return sh.scalars + pixelOutputs[output].variable
}

// DeclarePixelOutput has an output written when the shader ends.
func (sh *Shader) DeclarePixelOutput(output PixelOutput) {
	sh.OnlyIn(contract.Pixel)
	special, info := pixelOutputs[output], &sh.b.Info
	if special.port.Builtin == contract.FragDepth {
		info.DepthGreater, info.DepthLess = output == DepthGreaterEqual, output == DepthLessEqual
	}
	special.port.Output = true
	port := sh.BuiltinPort(special.port)
	sh.addSink(sink{port: port, element: int(special.port.Length) - 1, from: sh.PixelOutputVar(output), mask: 1})
	number := contract.Uint
	if special.port.Type == ir.F32 {
		number = contract.Float
	}
	sh.b.Elements = append(sh.b.Elements, ir.Element{Port: port, Variable: contract.Variable{
		Semantic: special.semantic, Register: -1, Mask: 1, Type: number, Location: contract.NoLocation, Builtin: special.port.Builtin,
	}})
}

// An Evaluation is where in the pixel an input is read. The zero value is where it was declared.
type Evaluation struct {
	op    ir.Op
	where ir.Value
}

// AtCentroid is within the covered part of the pixel.
func AtCentroid() Evaluation { return Evaluation{op: ir.OpAtCentroid} }

// AtSample is at one of the pixel's samples.
func AtSample(sample ir.Value) Evaluation { return Evaluation{ir.OpAtSample, sample} }

// AtSnapped is at an offset in sixteenths of a pixel, of which the low four bits count.
func AtSnapped(b *ir.Builder, x, y ir.Value) Evaluation {
	const gridBits, gridStep = 4, 1.0 / 16
	offset := [2]ir.Value{x, y}
	for i := range offset {
		steps := b.Bits(ir.OpBitsS, offset[i], b.U32(0), b.U32(gridBits))
		offset[i] = b.Binary(ir.OpFMul, b.Convert(ir.OpSToF, ir.F32, steps), b.F32(gridStep))
	}
	return Evaluation{ir.OpAtOffset, b.Vector(offset[:]...)}
}

// Evaluate says where the reads of inputs that follow take place.
func (sh *Shader) Evaluate(at Evaluation) { sh.evaluation = at }

// DeclareBarycentrics declares an element that is SV_Barycentrics, and returns its port.
func (sh *Shader) DeclareBarycentrics(e *SignatureElement, mode contract.Interpolation) uint32 {
	sh.OnlyIn(contract.Pixel)
	p := ir.Port{Builtin: contract.BaryCoord, Type: ir.F32.Vec(3)}
	if mode >= contract.Linear && mode <= contract.LinearSample {
		p.Builtin, mode = contract.BaryCoordNoPersp, mode-contract.Linear+contract.Perspective
	}
	if mode != contract.Flat {
		p.Interpolation = mode
	}
	if isPerSample(mode) {
		sh.RunPerSample()
	}
	port := sh.BuiltinPort(p)
	sh.list(e, port)
	return port
}

// Barycentrics reads the three weights from the port that DeclareBarycentrics gave.
func (sh *Shader) Barycentrics(port uint32) ir.Value {
	if at := sh.evaluation; at.op != ir.OpNop {
		return sh.b.Emit(at.op, ir.F32.Vec(3), 0, port, at.where)
	}
	return sh.b.Input(port, ir.None)
}

// pixelPosition turns a component of FragCoord into that of SV_Position.
func (sh *Shader) pixelPosition(v ir.Value, part builtinPart) ir.Value {
	b := sh.b
	b.Precise = false
	switch {
	case part.component == 3:
		return Reciprocal(b, &Vector{v})
	case part.component < 2 && !sh.perSample && b.Ports[part.port].Interpolation == contract.PerspectiveCentroid:
		return b.Binary(ir.OpFAdd, b.Binary(ir.OpFAdd, b.Unary(ir.OpFloor, v), b.F32(0.5)), b.Extract(sh.centroid(), int(part.component)))
	case part.component < 2 && sh.perSample && b.Ports[part.port].Interpolation == contract.Perspective:
		// When shading samples, Vulkan moves the position to the sample; Direct3D only if asked.
		return b.Binary(ir.OpFAdd, b.Unary(ir.OpFloor, v), b.F32(0.5))
	}
	return v
}

// centroid returns the offset of the first covered sample, or zero if all or none are covered.
// That is Direct3D's rule, and Vulkan need not move the position at all.
func (sh *Shader) centroid() ir.Value {
	b := sh.b
	count, covered := sh.RasterizerSamples(), sh.Coverage()
	partly := b.Binary(ir.OpLtU, b.Unary(ir.OpBitCount, covered), count)
	return sh.StandardPosition(count, b.Select(partly, b.Unary(ir.OpFindLSB, covered), count))
}

// RasterizerSamples returns the pipeline's sample count.
func (sh *Shader) RasterizerSamples() ir.Value {
	return sh.b.Emit(ir.OpSpecConst, ir.U32, 0, uint32(contract.RasterizerSamples))
}

// Coverage returns the mask of covered samples.
func (sh *Shader) Coverage() ir.Value {
	return sh.b.Input(sh.BuiltinPort(ir.Port{Builtin: contract.SampleMask, Type: ir.U32, Length: 1}), sh.b.U32(0))
}

// standardPositions holds the sample patterns that Direct3D and Vulkan share, in
// sixteenths of a pixel from its centre. That of n samples starts at index n.
var standardPositions = [32][2]int8{
	{}, {0, 0},
	{4, 4}, {-4, -4},
	{-2, -6}, {6, -2}, {-6, 2}, {2, 6},
	{1, -3}, {-1, 3}, {5, 1}, {-3, -5}, {-5, 5}, {-7, -1}, {3, 7}, {7, -7},
	{1, 1}, {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5}, {5, 3}, {3, -5},
	{-2, 6}, {0, -7}, {-4, -6}, {-6, 4}, {-8, 0}, {7, -4}, {6, 7}, {-7, -8},
}

// StandardPosition returns a sample's offset from the pixel's centre, or zero if there is no such sample.
func (sh *Shader) StandardPosition(count, sample ir.Value) ir.Value {
	b := sh.b
	table := ir.Resource{Space: ir.Table, Float: true, Start: uint32(len(b.Data)), Length: uint32(len(standardPositions))}
	if !sh.samplePositions.declared {
		for _, at := range standardPositions {
			b.Data = append(b.Data, math.Float32bits(float32(at[0])/16), math.Float32bits(float32(at[1])/16), 0, 0)
		}
	}
	row := b.Select(b.Binary(ir.OpLtU, sample, count), b.Binary(ir.OpAdd, count, sample), b.U32(0))
	return b.LoadRow(b.Handle(sh.Lazy(&sh.samplePositions, table), ir.None, 0), row, ir.CheckWhole)
}
