package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// An element of a signature may have several rows. Each is declared as an element of DXBC's would be,
// so the stages of both formats link with each other.

type signatures struct {
	rows        d3d.Signatures
	barycentric []uint32 // by input: its port, if it is SV_Barycentrics
	makesPatch  bool     // the hull shader is in its patch constant function
}

func registerSignatures() {
	register(0, func(l *lifter) { l.loadElement(d3d.InputFile, l.m.Inputs, l.vertex(d3d.InputFile)) }, dxil.OpLoadInput)
	register(0, (*lifter).loadOutputPoint, dxil.OpLoadOutputControlPoint)
	register(0, (*lifter).loadPatchConstant, dxil.OpLoadPatchConstant)
	register(0, (*lifter).evaluate, dxil.OpEvalCentroid, dxil.OpEvalSampleIndex, dxil.OpEvalSnapped)
	register(0, func(l *lifter) { l.loadElement(d3d.InputFile, l.m.Inputs, l.triangleVertex()) }, dxil.OpAttributeAtVertex)
	register(assigns, (*lifter).storeElement, dxil.OpStoreOutput, dxil.OpStorePatchConstant)
}

var (
	systemValues = map[dxil.SystemValue]d3d.SystemValue{
		dxil.VertexID: d3d.VertexID, dxil.InstanceID: d3d.InstanceID, dxil.Position: d3d.Position,
		dxil.RenderTargetArrayIndex: d3d.RenderTargetArrayIndex, dxil.ViewportArrayIndex: d3d.ViewportArrayIndex,
		dxil.ClipDistance: d3d.ClipDistance, dxil.CullDistance: d3d.CullDistance, dxil.PrimitiveID: d3d.PrimitiveID,
		dxil.SampleIndex: d3d.SampleIndex, dxil.IsFrontFace: d3d.IsFrontFace, dxil.ShadingRate: d3d.ShadingRate,
		dxil.CullPrimitive: d3d.CullPrimitive,
	}
	pixelOutputs = [...]d3d.PixelOutput{
		dxil.Depth: d3d.Depth, dxil.DepthLessEqual: d3d.DepthLessEqual, dxil.DepthGreaterEqual: d3d.DepthGreaterEqual,
		dxil.Coverage: d3d.CoverageMask, dxil.StencilRef: d3d.StencilRef,
	}
	componentTypes = [...]d3d.ComponentType{
		contract.Float: d3d.FloatComponent, contract.Uint: d3d.UintComponent, contract.Sint: d3d.SintComponent,
	}
	// firstFactors has the system value of the first row of the edges' factors and of the inside's.
	firstFactors = [...][2]struct {
		first d3d.SystemValue
		count int
	}{
		contract.Quads:     {{d3d.QuadEdgeU0, 4}, {d3d.QuadInsideU, 2}},
		contract.Triangles: {{d3d.TriEdgeU, 3}, {d3d.TriInside, 1}},
		contract.Lines:     {{d3d.LineDetail, 2}},
	}
)

func pixelOutputOf(e *dxil.Element) d3d.PixelOutput {
	if e.Row != dxil.NoRow || int(e.SystemValue) >= len(pixelOutputs) {
		return d3d.NoPixelOutput
	}
	return pixelOutputs[e.SystemValue]
}

func maskOf(e *dxil.Element) uint8 { return (1<<e.Columns - 1) << e.Column }

func rowOf(e *dxil.Element, row int) d3d.SignatureElement {
	register := e.Row
	if register != dxil.NoRow {
		register += uint32(row)
	}
	return d3d.SignatureElement{
		Semantic: e.Semantic, SemanticIndex: e.Indices[row], SystemValue: systemValues[e.SystemValue],
		Type: componentTypes[numberOf(e.Type)], Register: register, Mask: maskOf(e), Stream: e.Stream, Offset: e.Offset,
	}
}

func (l *lifter) appendRows(rows []d3d.SignatureElement, elements []dxil.Element) []d3d.SignatureElement {
	const maxRows = 4 * d3d.IORegisters * d3d.StreamCount
	for i := range elements {
		for row := range elements[i].Indices {
			rows = append(rows, rowOf(&elements[i], row))
		}
		if len(rows) > maxRows {
			l.d3d.Malformed("a signature has more elements than its registers have room for")
		}
	}
	return rows
}

func (l *lifter) declareSignatures() {
	m, rows := l.m, &l.rows
	l.makesPatch = false
	rows.Inputs, rows.Outputs = l.appendRows(rows.Inputs[:0], m.Inputs), l.appendRows(rows.Outputs[:0], m.Outputs)
	rows.Patch = l.appendRows(rows.Patch[:0], m.Patch)
	if m.Stage == contract.Pixel {
		l.declarePixelElements()
	}
	l.d3d.DeclareSignatures(*rows)
	if m.Stage == contract.Hull {
		l.declareFactors()
	}
}

func (l *lifter) declarePixelElements() {
	l.barycentric = scratch.Zeroed(l.barycentric, len(l.m.Inputs))
	if l.calls[dxil.OpSampleIndex] {
		l.d3d.RunPerSample()
	}
	for i := range l.m.Inputs {
		e := &l.m.Inputs[i]
		switch mode := d3d.InterpolationMode(e.Interpolation); {
		case e.SystemValue == dxil.Barycentrics:
			l.barycentric[i] = l.d3d.DeclareBarycentrics(new(rowOf(e, 0)), mode)
		case e.SystemValue == dxil.SampleIndex:
			l.d3d.RunPerSample()
		case e.Row != dxil.NoRow:
			for row := range e.Indices {
				l.d3d.Interpolate(e.Row+uint32(row), maskOf(e), mode)
			}
		}
	}
	for i := range l.m.Outputs {
		if output := pixelOutputOf(&l.m.Outputs[i]); output != d3d.NoPixelOutput {
			l.d3d.DeclarePixelOutput(output)
		}
	}
}

func (l *lifter) declareFactors() {
	domain := l.b.Info.Tessellation.Domain
	for i := range l.m.Patch {
		e := &l.m.Patch[i]
		if e.SystemValue != dxil.TessFactor && e.SystemValue != dxil.InsideTessFactor {
			continue
		}
		factors := firstFactors[domain][e.SystemValue-dxil.TessFactor]
		if len(e.Indices) != factors.count || e.Row == dxil.NoRow {
			l.d3d.Malformed("its tessellation factors do not suit its domain")
		}
		for row := range factors.count {
			factor := factors.first + d3d.SystemValue(row)
			if domain == contract.Lines { // HLSL has the density first
				factor = d3d.LineDensity - d3d.SystemValue(row)
			}
			l.d3d.DeclareTessFactor(factor, e.Row+uint32(row), int(e.Column))
		}
	}
}

// listStageVars lists the variables that operations may assign in the current function.
func (l *lifter) listStageVars() {
	vars := append(l.stageVars[:0], l.d3d.DiscardedVar(), l.d3d.EmittedVar(), l.demoted, l.counts, l.counts+1, l.counts+2)
	if l.m.Stage == contract.Pixel {
		vars = append(vars, l.d3d.PixelOutputVar(d3d.Depth), l.d3d.PixelOutputVar(d3d.CoverageMask), l.d3d.PixelOutputVar(d3d.StencilRef))
	}
	rows := l.rows.Outputs
	if l.makesPatch {
		rows = l.rows.Patch
	}
	var masks [d3d.IORegisters]uint8
	for i := range rows {
		if row := &rows[i]; row.Register < d3d.IORegisters {
			masks[row.Register] |= row.Mask
		}
	}
	for register, mask := range masks {
		for c := 0; mask>>c != 0; c++ {
			vars = append(vars, l.d3d.OutputVar(uint32(register))+ir.Var(c))
		}
	}
	l.stageVars = vars
}

// elementIn returns the element that the first argument names, and the component that the third does.
func (l *lifter) elementIn(elements []dxil.Element) (e *dxil.Element, component int) {
	id := l.anyConstant(0)
	if id >= uint32(len(elements)) {
		l.d3d.Malformed("it names an element that the signature lacks")
	}
	e = &elements[id]
	return e, int(e.Column + l.constant(2, e.Columns-1))
}

// eachRow yields the rows of an element that the second argument may name, each with whether it does.
// That is None if it surely does.
func (l *lifter) eachRow(e *dxil.Element) func(func(uint32, ir.Value) bool) {
	return func(yield func(uint32, ir.Value) bool) {
		index, count := l.word(1), uint32(len(e.Indices))
		if known, ok := l.b.Const(index); ok && known < uint64(count) {
			yield(uint32(known), ir.None)
			return
		}
		for row := range count {
			if !yield(row, l.b.BinaryImm(ir.OpEq, index, row)) {
				return
			}
		}
	}
}

// vertex returns the last argument as an index into a file's vertices, or None if it has none.
func (l *lifter) vertex(file d3d.File) ir.Value {
	if count := l.d3d.VertexCount(file); count > 0 {
		return l.b.BinaryImm(ir.OpMinU, l.word(3), count-1)
	}
	return ir.None
}

// triangleVertex returns the vertex that AttributeAtVertex asks for. As an i8 it must be a constant.
func (l *lifter) triangleVertex() ir.Value { return l.b.U32(l.constant(3, 2)) }

func (l *lifter) readAtVertices() {
	l.onlyIn(contract.Pixel)
	e, _ := l.elementIn(l.m.Inputs)
	for row := 0; row < len(e.Indices) && e.Row != dxil.NoRow; row++ {
		l.d3d.ReadAtVertices(e.Row + uint32(row))
	}
}

func (l *lifter) loadElement(file d3d.File, elements []dxil.Element, vertex ir.Value) {
	b, t := &l.b, l.overload()
	e, c := l.elementIn(elements)
	switch isPixelInput := l.m.Stage == contract.Pixel && file == d3d.InputFile; {
	case isPixelInput && e.SystemValue == dxil.Barycentrics && c < 3:
		l.give(l.fromWord(t, b.Extract(l.d3d.Barycentrics(l.barycentric[l.anyConstant(0)]), c)))
		return
	case e.Row == dxil.NoRow || l.m.Stage.HasWorkgroups():
		l.d3d.Malformed("it reads an element that is in no register")
	}
	x := l.fromWord(t, b.U32(0))
	for row, isThis := range l.eachRow(e) {
		read := l.fromWord(t, l.d3d.ReadRegister(file, e.Row+row, vertex, 1<<c)[c])
		if isThis == ir.None {
			x = read
		} else {
			x = b.Select(isThis, read, x)
		}
	}
	l.give(x)
}

func (l *lifter) onlyInPatchFunction() {
	if !l.makesPatch {
		l.d3d.Malformed("only a patch constant function may use this")
	}
}

func (l *lifter) loadOutputPoint() {
	l.onlyInPatchFunction()
	l.loadElement(d3d.OutputPointFile, l.m.Outputs, l.vertex(d3d.OutputPointFile))
}

func (l *lifter) loadPatchConstant() {
	if l.m.Stage != contract.Domain {
		l.onlyInPatchFunction()
	}
	l.loadElement(d3d.PatchFile, l.m.Patch, ir.None)
}

func (l *lifter) evaluate() {
	l.onlyIn(contract.Pixel)
	switch l.op {
	case dxil.OpEvalCentroid:
		l.d3d.Evaluate(d3d.AtCentroid())
	case dxil.OpEvalSampleIndex:
		l.d3d.Evaluate(d3d.AtSample(l.word(3)))
	case dxil.OpEvalSnapped:
		l.d3d.Evaluate(d3d.AtSnapped(&l.b, l.word(3), l.word(4)))
	}
	l.loadElement(d3d.InputFile, l.m.Inputs, ir.None)
	l.d3d.Evaluate(d3d.Evaluation{})
}

// storedWord returns the value that a store to an element writes, in 32 bits.
func (l *lifter) storedWord(e *dxil.Element) ir.Value {
	return l.toWord(l.arg(3), numberOf(e.Type) == contract.Sint)
}

func (l *lifter) storeElement() {
	b, elements := &l.b, l.m.Outputs
	if l.op == dxil.OpStorePatchConstant {
		l.onlyInPatchFunction()
		elements = l.m.Patch
	} else if l.makesPatch || l.m.Stage.HasWorkgroups() {
		l.d3d.Malformed("this function has no such outputs")
	}
	e, c := l.elementIn(elements)
	x := l.storedWord(e)
	if output := pixelOutputOf(e); output != d3d.NoPixelOutput && l.m.Stage == contract.Pixel {
		b.Set(l.d3d.PixelOutputVar(output), x)
		return
	}
	if e.Row == dxil.NoRow {
		l.d3d.Malformed("it writes an element that is in no register")
	}
	for row, isThis := range l.eachRow(e) {
		name := l.d3d.OutputVar(e.Row+row) + ir.Var(c)
		if isThis == ir.None {
			b.Set(name, x)
		} else {
			b.Set(name, b.Select(isThis, x, b.As(b.Type(x), b.Peek(name))))
		}
	}
}
