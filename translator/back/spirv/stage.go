package spirv

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

var executionModels = [...]uint32{
	contract.Vertex: 0, contract.Hull: 1, contract.Domain: 2, contract.Geometry: 3, contract.Pixel: 4, contract.Compute: 5,
	contract.Amplification: 5364, contract.Mesh: 5365,
}

var (
	geometryInputs = [...]executionMode{
		contract.Points:             modeInputPoints,
		contract.Lines:              modeInputLines,
		contract.Triangles:          modeTriangles,
		contract.LinesAdjacency:     modeInputLinesAdjacency,
		contract.TrianglesAdjacency: modeInputTrianglesAdjacency,
	}
	geometryOutputs = [...]executionMode{
		contract.Points: modeOutputPoints, contract.Lines: modeOutputLineStrip, contract.Triangles: modeOutputTriangleStrip,
	}
	domains = [...]executionMode{
		contract.Lines: modeIsolines, contract.Triangles: modeTriangles, contract.Quads: modeQuads,
	}
	spacings = [...]executionMode{
		contract.EqualSpacing:   modeSpacingEqual,
		contract.FractionalOdd:  modeSpacingFractionalOdd,
		contract.FractionalEven: modeSpacingFractionalEven,
	}
)

func (w *Writer) captures() bool   { return w.f.Info.Geometry.CaptureStrides != [4]uint32{} }
func (w *Writer) hasStreams() bool { return w.captures() && w.f.Info.Stage == contract.Geometry }

func (w *Writer) enableStage() {
	w.enable(capShader)
	switch w.f.Info.Stage {
	case contract.Geometry:
		w.enable(capGeometry)
	case contract.Hull, contract.Domain:
		w.enable(capTessellation)
	case contract.Amplification:
		w.enable(capMeshShading)
		w.require(contract.TaskShader)
	case contract.Mesh:
		w.enable(capMeshShading)
	}
	if w.hasStreams() {
		w.enable(capGeometryStreams)
	}
	if w.captures() {
		w.enable(capTransformFeedback)
	}
}

func (w *Writer) mode(mode executionMode, operands ...uint32) {
	start := w.modes.begin(opExecutionMode, mainID, uint32(mode))
	w.modes.add(operands...)
	w.modes.end(start)
}

func (w *Writer) modeIf(wanted bool, mode executionMode) {
	if wanted {
		w.mode(mode)
	}
}

func (w *Writer) executionModes() {
	switch info := &w.f.Info; info.Stage {
	case contract.Compute, contract.Amplification:
		w.mode(modeLocalSize, info.Compute.WorkgroupSize[:]...)
	case contract.Mesh:
		w.mode(modeLocalSize, info.Compute.WorkgroupSize[:]...)
		w.meshModes(&info.Mesh)
	case contract.Pixel:
		w.pixelModes(info)
	case contract.Geometry:
		w.mode(geometryInputs[info.Geometry.Input])
		w.mode(geometryOutputs[info.Geometry.Output])
		w.mode(modeOutputVertices, info.Geometry.MaxVertices)
		w.mode(modeInvocations, info.Geometry.Instances)
	case contract.Hull:
		t := &info.Tessellation
		w.mode(modeOutputVertices, t.OutputPoints)
		w.mode(domains[t.Domain])
		w.mode(spacings[t.Spacing])
		w.modeIf(t.Output == contract.Points, modePointMode)
		w.modeIf(t.Output == contract.TrianglesCCW, modeVertexOrderCcw)
		w.modeIf(t.Output != contract.TrianglesCCW, modeVertexOrderCw)
	case contract.Domain:
		w.mode(domains[info.Tessellation.Domain])
	}
	w.modeIf(w.captures(), modeXfb)
	w.subgroupModes(&w.f.Info)
	w.floatModes(&w.f.Info)
}

func (w *Writer) floatModes(info *ir.Info) {
	// Guests count on NaN and infinity, which Vulkan otherwise lets a driver assume away.
	w.floatMode(ir.F32, modeSignedZeroInfNanPreserve, capSignedZeroInfNan, contract.ShaderSignedZeroInfNanPreserveFloat32)
	w.floatMode(ir.F64, modeSignedZeroInfNanPreserve, capSignedZeroInfNan, contract.ShaderSignedZeroInfNanPreserveFloat64)
	if info.StrictWidths {
		w.floatMode(ir.F16, modeSignedZeroInfNanPreserve, capSignedZeroInfNan, contract.ShaderSignedZeroInfNanPreserveFloat16)
		w.floatMode(ir.F16, modeDenormPreserve, capDenormPreserve, contract.ShaderDenormPreserveFloat16)
		w.floatMode(ir.F64, modeDenormPreserve, capDenormPreserve, contract.ShaderDenormPreserveFloat64)
	}
	if info.KeepDenormals && w.plain[ir.F32] != 0 {
		w.require(contract.ShaderDenormPreserveFloat32)
		w.floatMode(ir.F32, modeDenormPreserve, capDenormPreserve, contract.ShaderDenormPreserveFloat32)
	}
	if info.FlushDenormals {
		w.floatMode(ir.F32, modeDenormFlushToZero, capDenormFlushToZero, contract.ShaderDenormFlushToZeroFloat32)
	}
}

// floatMode asks for a behaviour of a float type, if the module has the type and the
// profile has the behaviour.
func (w *Writer) floatMode(t ir.Type, mode executionMode, c *capability, feature contract.FeatureMask) {
	if w.plain[t] != 0 && w.profile.Features.Has(feature) {
		w.enable(c)
		w.require(feature)
		w.mode(mode, uint32(t.Bits()))
	}
}

func (w *Writer) pixelModes(info *ir.Info) {
	w.mode(modeOriginUpperLeft)
	w.modeIf(info.EarlyTests, modeEarlyFragmentTests)
	if w.declares(contract.FragDepth) {
		w.mode(modeDepthReplacing)
		w.modeIf(info.DepthGreater, modeDepthGreater)
		w.modeIf(info.DepthLess, modeDepthLess)
	}
	w.modeIf(w.declares(contract.StencilRef), modeStencilRefReplacing)
	if !w.interlocks {
		return
	}
	if slices.Contains(w.capabilities, capSampleRateShading) {
		w.enable(capSampleInterlock)
		w.mode(modeSampleInterlockOrdered)
	} else {
		w.enable(capPixelInterlock)
		w.mode(modePixelInterlockOrdered)
	}
}
