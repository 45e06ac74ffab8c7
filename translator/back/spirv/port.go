package spirv

import (
	"strconv"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

var builtins = [...]struct {
	number uint32
	needs  *capability
}{
	contract.Position:             {0, nil},
	contract.PointSize:            {1, nil},
	contract.ClipDistance:         {3, capClipDistance},
	contract.CullDistance:         {4, capCullDistance},
	contract.PrimitiveID:          {7, nil},
	contract.InvocationID:         {8, nil},
	contract.Layer:                {9, capGeometry},
	contract.ViewportIndex:        {10, capMultiViewport},
	contract.TessLevelOuter:       {11, nil},
	contract.TessLevelInner:       {12, nil},
	contract.TessCoord:            {13, nil},
	contract.FragCoord:            {15, nil},
	contract.PointCoord:           {16, nil},
	contract.FrontFacing:          {17, nil},
	contract.SampleID:             {18, capSampleRateShading},
	contract.SampleMask:           {20, nil},
	contract.FragDepth:            {22, nil},
	contract.HelperInvocation:     {23, nil},
	contract.NumWorkgroups:        {24, nil},
	contract.WorkgroupID:          {26, nil},
	contract.LocalInvocationID:    {27, nil},
	contract.GlobalInvocationID:   {28, nil},
	contract.LocalInvocationIndex: {29, nil},
	contract.SubgroupInvocationID: {41, capGroupNonUniform},
	contract.VertexIndex:          {42, nil},
	contract.InstanceIndex:        {43, nil},
	contract.BaseVertex:           {4424, capDrawParameters},
	contract.BaseInstance:         {4425, capDrawParameters},
	contract.PrimitiveShadingRate: {4432, capFragmentShadingRate},
	contract.ShadingRate:          {4444, capFragmentShadingRate},
	contract.StencilRef:           {5014, capStencilExport},
	contract.FullyCovered:         {5264, capFragmentFullyCovered},
	contract.BaryCoord:            {5286, capBarycentric},
	contract.BaryCoordNoPersp:     {5287, capBarycentric},
	contract.SubgroupSize:         {36, capGroupNonUniform},
	contract.ViewIndex:            {4440, capMultiView},
	contract.LineIndices:          {5295, nil},
	contract.TriangleIndices:      {5296, nil},
	contract.CullPrimitive:        {5299, nil},
}

// builtinCapability returns what a built-in needs in this stage, or nil.
func (w *Writer) builtinCapability(b contract.Builtin) *capability {
	stage := w.f.Info.Stage
	beforeGeometry := stage == contract.Vertex || stage == contract.Domain
	switch {
	case b == contract.PointSize && stage == contract.Geometry:
		return capGeometryPointSize
	case b == contract.PointSize && stage == contract.Domain:
		return capTessellationPointSize
	case b == contract.PrimitiveID && stage == contract.Pixel:
		return capGeometry
	case b == contract.Layer && stage == contract.Mesh:
		return nil
	case !beforeGeometry || b != contract.Layer && b != contract.ViewportIndex:
		return builtins[b].needs
	case w.profile.Vulkan < contract.Vulkan12:
		return capViewportIndexLayer
	case b == contract.Layer:
		return capShaderLayer
	}
	return capShaderViewportIndex
}

func portClass(p *ir.Port) storageClass {
	if p.Output {
		return classOutput
	}
	return classInput
}

// port returns the variable of a port, which it declares at the first use.
func (w *Writer) port(number uint32) id {
	if w.ports[number] != 0 {
		return w.ports[number]
	}
	p := &w.f.Ports[number]
	t := w.typeOf(withSign(p.Type, p.Signed))
	if p.Parts > 0 {
		t = w.array(t, p.Parts, 0)
	}
	if p.Length > 0 {
		t = w.array(t, p.Length, 0)
	}
	variable := w.variable(portClass(p), t)
	w.ports[number] = variable

	if p.Builtin == contract.NoBuiltin {
		w.decorate(variable, decLocation, p.Location)
	} else {
		w.decorate(variable, decBuiltIn, builtins[p.Builtin].number)
		if c := w.builtinCapability(p.Builtin); c != nil {
			w.enable(c)
		}
	}
	if p.Builtin == contract.Position && p.Output {
		w.decorate(variable, decInvariant)
	}
	if p.Split {
		w.decorate(variable, decComponent, uint32(p.Component))
	}
	perPatch := decPatch
	if w.f.Info.Stage == contract.Mesh {
		perPatch = decPerPrimitive
		w.meshBuiltin(p.Builtin)
	}
	if p.Patch {
		w.decorate(variable, perPatch)
	}
	if p.Output && w.hasStreams() {
		w.decorate(variable, decStream, uint32(p.Stream))
	}
	if p.Captured {
		w.decorate(variable, decXfbBuffer, uint32(p.CaptureBuffer))
		w.decorate(variable, decXfbStride, w.f.Info.Geometry.CaptureStrides[p.CaptureBuffer])
		w.decorate(variable, decOffset, p.CaptureOffset)
	}
	w.decorateInterpolation(variable, p.Interpolation)
	return variable
}

func (w *Writer) decorateInterpolation(variable id, mode contract.Interpolation) {
	if mode >= contract.Linear && mode <= contract.LinearSample {
		w.decorate(variable, decNoPerspective)
	}
	switch mode {
	case contract.PerVertex:
		w.enable(capBarycentric)
		w.decorate(variable, decPerVertex)
	case contract.Flat:
		w.decorate(variable, decFlat)
	case contract.PerspectiveCentroid, contract.LinearCentroid:
		w.decorate(variable, decCentroid)
	case contract.PerspectiveSample, contract.LinearSample:
		w.enable(capSampleRateShading)
		w.decorate(variable, decSample)
	}
}

// nameInputs gives linking the semantics of the inputs that go by them. Names follow the execution modes.
func (w *Writer) nameInputs() {
	for i := range w.f.Elements {
		if e := &w.f.Elements[i]; w.f.Ports[e.Port].BySemantic && w.ports[e.Port] != 0 {
			start := w.modes.begin(opName, w.ports[e.Port])
			w.modes.text(e.Semantic + strconv.Itoa(int(e.SemanticIndex)))
			w.modes.end(start)
		}
	}
}

func (w *Writer) declareKeptPorts() {
	for i := range w.f.Ports {
		if w.f.Ports[i].Keep {
			w.port(uint32(i))
		}
	}
}

// portPointer returns a pointer to the port, or the element of it, that in names.
func (w *Writer) portPointer(in *ir.Inst) id {
	variable, p := w.port(in.Imm()), &w.f.Ports[in.Imm()]
	if in.Args[0] == ir.None {
		return variable
	}
	return w.result(opAccessChain, w.pointer(portClass(p), w.typeOf(withSign(p.Type, p.Signed))), variable, w.value(in.Args[0]))
}

func (w *Writer) readPort(in *ir.Inst) id {
	signed := w.f.Ports[in.Imm()].Signed
	return w.dropSign(w.result(opLoad, w.typeOf(withSign(in.Type, signed)), w.portPointer(in)), in.Type, signed)
}

func (w *Writer) writePort(in *ir.Inst) {
	p := &w.f.Ports[in.Imm()]
	w.body.op(opStore, w.portPointer(in), w.valueAs(withSign(p.Type, p.Signed), in.Args[1]))
}

func (w *Writer) interpolate(in *ir.Inst) id {
	w.enable(capInterpolationFunction)
	t, variable := w.typeOf(in.Type), w.port(in.Imm())
	switch in.Op {
	case ir.OpAtSample:
		return w.extended(glslInterpolateAtSample, t, variable, w.value(in.Args[0]))
	case ir.OpAtOffset:
		return w.extended(glslInterpolateAtOffset, t, variable, w.value(in.Args[0]))
	}
	return w.extended(glslInterpolateAtCentroid, t, variable)
}

// declares reports whether the module has the given built-in.
func (w *Writer) declares(b contract.Builtin) bool {
	for i, variable := range w.ports {
		if variable != 0 && w.f.Ports[i].Builtin == b {
			return true
		}
	}
	return false
}
