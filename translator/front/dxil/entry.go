package dxil

import "shadercache/translator/contract"

// An Entry is what the metadata says of a shader's entry point. The numbers that DXBC also has,
// such as primitives and domains, are the same as there.
type Entry struct {
	Stage        contract.Stage
	Major, Minor uint32 // of the shader model
	Flags        ShaderFlags

	// Indices in Module.Functions. Only a hull shader has the second, and it may lack the first.
	Main, PatchFunction uint32

	// Each list is in the order of its ids. Patch has a mesh shader's outputs for each primitive.
	Inputs, Outputs, Patch []Element
	Ranges                 [ClassCount][]Range

	Threads   [3]uint32
	WaveSizes [3]uint32 // the least, the greatest and the preferred; zeros where any will do

	Geometry     GeometryState
	Tessellation TessellationState
	Mesh         MeshState

	indices []uint32 // holds the elements' semantic indices
}

// NoFunction is the Main of a hull shader that passes its control points through.
const NoFunction = ^uint32(0)

// ShaderFlags are the options that a shader was compiled with, and what it uses.
type ShaderFlags uint32

// The flags that change a shader's meaning.
const (
	NoRefactoring     ShaderFlags = 1 << 1
	EarlyDepthStencil ShaderFlags = 1 << 3
	Native16Bit       ShaderFlags = 1 << 23 // half and i16 are what they say, and not minimum precision
)

// GeometryState describes a geometry shader.
type GeometryState struct{ Input, MaxVertices, Streams, Topology, Instances uint32 }

// TessellationState describes a hull shader. A domain shader has the first two.
type TessellationState struct{ Domain, InputPoints, OutputPoints, Partitioning, Output uint32 }

// MeshState describes a mesh shader. An amplification shader has only the payload's size.
type MeshState struct{ MaxVertices, MaxPrimitives, Topology, PayloadBytes uint32 }

// An Element of a signature is a rectangle of registers and their components.
type Element struct {
	Semantic      []byte
	Indices       []uint32 // the semantic's index in each row
	SystemValue   SystemValue
	Type          ComponentType
	Interpolation uint32
	Row           uint32 // NoRow for one that is in no register
	Column        uint32
	Columns       uint32
	Stream        uint32
	Offset        int
}

// NoRow is the Row of an element such as SV_Depth.
const NoRow = ^uint32(0)

// Registers is how many rows a signature has.
const Registers = 32

// A Class is a register file.
type Class uint8

// The values of Class.
const (
	SRV Class = iota
	UAV
	ConstantBuffer
	Sampler
	ClassCount
)

// A Range is the registers of one declared resource, or of an array.
type Range struct {
	Properties
	Space, Register uint32
	Count           uint32 // Unbounded, or at least 1
	Offset          int

	symbol NodeID
}

// Unbounded is the Count of a range that has no end.
const Unbounded = ^uint32(0)

// Properties say what a resource is.
type Properties struct {
	Class             Class
	Shape             Shape
	Component         ComponentType // of a typed one
	Bytes             uint32        // a structured buffer's stride, or a constant buffer's size
	Coherent, Ordered bool
	Compares          bool // a sampler in a heap
}

// UnpackProperties reads the two words that annotateHandle has.
func UnpackProperties(basic, more uint32) Properties {
	const isUAV, isOrdered, isCoherent, compares = 1 << 12, 1 << 13, 1 << 14, 1 << 15
	p := Properties{Shape: Shape(basic), Ordered: basic&isOrdered != 0, Coherent: basic&isCoherent != 0}
	if basic&isUAV != 0 {
		p.Class = UAV
	}
	switch p.Shape {
	case ConstantBufferShape:
		p.Class, p.Bytes = ConstantBuffer, more
	case SamplerShape:
		p.Class, p.Compares = Sampler, basic&compares != 0
	case StructuredBuffer:
		p.Bytes = more
	case RawBuffer, AccelerationStructure, TextureBuffer:
	default:
		p.Component = ComponentType(more)
	}
	return p
}

const (
	maxElements       = 4 * Registers * 4 // every component of every register in every stream
	maxSemanticLength = 1024
	maxRanges         = 4096
)

func (e *Entry) reset() {
	old := *e
	*e = Entry{Inputs: old.Inputs[:0], Outputs: old.Outputs[:0], Patch: old.Patch[:0], indices: old.indices[:0]}
	for class := range e.Ranges {
		e.Ranges[class] = old.Ranges[class][:0]
	}
}

var stages = [...]contract.Stage{
	contract.Pixel, contract.Vertex, contract.Geometry, contract.Hull, contract.Domain, contract.Compute,
	13: contract.Mesh, 14: contract.Amplification,
}

// setModel reads the first word of the DXIL part.
func (m *Module) setModel(version uint32) {
	const library, lastMinor = 6, 8
	kind := version >> 16
	m.Major, m.Minor = version>>4&15, version&15
	switch {
	case kind == library:
		panic(contract.Refuse(contract.Unsupported, m.CodeOffset, "", "a library (a ray-tracing pipeline or a work graph) is not translated"))
	case kind >= uint32(len(stages)) || stages[kind] == contract.StageUnknown:
		malformedAt(m.CodeOffset, "a shader cannot be of kind %d", kind)
	case m.Major != 6 || m.Minor > lastMinor:
		panic(contract.Refuse(contract.Unsupported, m.CodeOffset, "", "Shader Model %d.%d is not translated", m.Major, m.Minor))
	}
	m.Stage = stages[kind]
}

func (m *Module) readEntry() {
	entries := m.namedTuple("dx.entryPoints")
	if len(entries.members) != 1 {
		malformedAt(m.CodeOffset, "the module must have one entry point, and has %d", len(entries.members))
	}
	entry := entries.tuple(0)
	m.Main, m.PatchFunction = NoFunction, NoFunction
	if m.Stage != contract.Hull || !entry.isNull(0) {
		m.Main = entry.function(0)
	}
	signatures, resources := entry.tuple(2), entry.tuple(3)
	m.Inputs = m.readSignature(m.Inputs, signatures.tuple(0))
	m.Outputs = m.readSignature(m.Outputs, signatures.tuple(1))
	m.Patch = m.readSignature(m.Patch, signatures.tuple(2))
	for class := range ClassCount {
		m.readRanges(class, resources.tuple(int(class)))
	}
	m.readProperties(entry.tuple(4))
}

func (m *Module) readSignature(elements []Element, list tuple) []Element {
	const streamTag = 0
	if len(list.members) > maxElements {
		malformedAt(list.offset, "a signature has more than %d elements", maxElements)
	}
	for id := range list.members {
		t := list.tuple(id)
		e := Element{
			Semantic: t.text(1), Type: ComponentType(t.number(2)), SystemValue: SystemValue(t.number(3)),
			Interpolation: t.number(5), Columns: t.number(7), Row: t.number(8), Offset: t.offset,
		}
		if e.Row != NoRow {
			e.Column = t.number(9)
		}
		indices, rows := t.tuple(4), t.number(6)
		switch {
		case t.number(0) != uint32(id) || len(e.Semantic) > maxSemanticLength:
			malformedAt(t.offset, "a signature's element is out of order, or has too long a name")
		case rows == 0 || rows > Registers || e.Row != NoRow && e.Row > Registers-rows,
			e.Columns == 0 || e.Columns > 4 || e.Column > 4-e.Columns:
			malformedAt(t.offset, "a signature names a register or a component that does not exist")
		}
		first := len(m.indices)
		for row := range int(rows) {
			m.indices = append(m.indices, indices.number(row))
		}
		e.Indices = m.indices[first:]
		tags := t.tuple(10)
		for tag, at := range tags.tags {
			if tag == streamTag {
				e.Stream = tags.number(at)
			}
		}
		elements = append(elements, e)
	}
	return elements
}

func (m *Module) readRanges(class Class, list tuple) {
	if len(list.members) > maxRanges {
		panic(contract.Refuse(contract.TooLarge, list.offset, "", "more than %d resources", maxRanges))
	}
	for id := range list.members {
		t := list.tuple(id)
		r := Range{Space: t.number(3), Register: t.number(4), Count: t.number(5), Offset: t.offset}
		if t.number(0) != uint32(id) || r.Count == 0 {
			malformedAt(t.offset, "a resource is out of order, or has no registers")
		}
		r.Class, r.symbol = class, t.members[1]
		switch class {
		case SRV:
			r.Shape = Shape(t.number(6))
			r.readTags(t.tuple(8))
		case UAV:
			r.Shape, r.Coherent, r.Ordered = Shape(t.number(6)), t.number(7) != 0, t.number(9) != 0
			r.readTags(t.tuple(10))
		case ConstantBuffer:
			r.Shape, r.Bytes = ConstantBufferShape, t.number(6)
		case Sampler:
			r.Shape = SamplerShape
		}
		m.Ranges[class] = append(m.Ranges[class], r)
	}
}

// TypeName returns the name that a resource's type has in the source, if the module has kept it.
func (m *Module) TypeName(r *Range) []byte {
	if r.symbol == 0 || m.Nodes[r.symbol-1].kind != valueNode {
		return nil
	}
	t := m.TypeOf(m.Nodes[r.symbol-1].value)
	for t.Kind == PointerType || t.Kind == ArrayType {
		t = &m.Types[t.Element]
	}
	return m.bytes(t.name)
}

func (p *Properties) readTags(t tuple) {
	const componentTag, strideTag = 0, 1
	for tag, at := range t.tags {
		switch tag {
		case componentTag:
			p.Component = ComponentType(t.number(at))
		case strideTag:
			p.Bytes = t.number(at)
		}
	}
}

// The tags of an entry point's properties.
const (
	flagsTag         = 0
	geometryTag      = 1
	domainTag        = 2
	hullTag          = 3
	threadsTag       = 4
	meshTag          = 9
	amplificationTag = 10
	waveSizeTag      = 11
	waveSizesTag     = 23
)

func (t tuple) triple() [3]uint32 { return [3]uint32{t.number(0), t.number(1), t.number(2)} }

func (m *Module) readProperties(list tuple) {
	for tag, at := range list.tags {
		switch tag {
		case flagsTag:
			m.Flags = ShaderFlags(list.number(at))
		case geometryTag:
			t := list.tuple(at)
			m.Geometry = GeometryState{t.number(0), t.number(1), t.number(2), t.number(3), t.number(4)}
		case domainTag:
			t := list.tuple(at)
			m.Tessellation = TessellationState{Domain: t.number(0), InputPoints: t.number(1)}
		case hullTag:
			t := list.tuple(at)
			m.PatchFunction = t.function(0)
			m.Tessellation = TessellationState{t.number(3), t.number(1), t.number(2), t.number(4), t.number(5)}
		case threadsTag:
			m.Threads = list.tuple(at).triple()
		case meshTag:
			t := list.tuple(at)
			m.Threads, m.Mesh = t.tuple(0).triple(), MeshState{t.number(1), t.number(2), t.number(3), t.number(4)}
		case amplificationTag:
			t := list.tuple(at)
			m.Threads, m.Mesh.PayloadBytes = t.tuple(0).triple(), t.number(1)
		case waveSizeTag:
			m.WaveSizes[0] = list.tuple(at).number(0)
		case waveSizesTag:
			m.WaveSizes = list.tuple(at).triple()
		}
	}
	m.WaveSizes[1] = max(m.WaveSizes[0], m.WaveSizes[1])
}
