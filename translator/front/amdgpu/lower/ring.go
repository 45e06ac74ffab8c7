package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// The hardware's stages hand their vertices on through memory: rings, and LDS. A module keeps its
// own part of that in private words, and hands those on as Vulkan's outputs, a row of four words at
// each location. Neither side then needs to know what the words mean.

// portFor declares a port at its first use.
func (l *module) portFor(port ir.Port) uint32 {
	if number := slices.Index(l.b.Ports, port); number >= 0 {
		return uint32(number)
	}
	return l.b.AddPort(port)
}

// rowPort returns the port of a row of words that goes between two stages. Length is for an array
// with an element for each vertex.
func (l *module) rowPort(port ir.Port) uint32 {
	b := l.b
	port.Type = ir.F32.Vec(4)
	if number := slices.Index(b.Ports, port); number >= 0 {
		return uint32(number)
	}
	number, at := b.AddPort(port), int32(port.Location)
	row := contract.Variable{Semantic: "RING", SemanticIndex: port.Location, Register: at, Location: at, Mask: 15, Type: contract.Float, Patch: port.Patch}
	b.Elements = append(b.Elements, ir.Element{Variable: row, Port: number})
	return number
}

// inputRow reads a row of one of a primitive's or a patch's vertices.
func (l *module) inputRow(row uint32, vertex ir.Value, vertices uint32) (words [4]ir.Value) {
	vector := l.b.Input(l.rowPort(ir.Port{Location: row, Length: vertices}), vertex)
	for i := range words {
		words[i] = l.b.bitsOf(l.b.Extract(vector, i))
	}
	return words
}

// rowOf returns four words of private memory as an output holds them.
func (b *builder) rowOf(memory, first ir.Value) ir.Value {
	var words [4]ir.Value
	for i := range words {
		words[i] = b.floatOf(b.Load(memory, b.addImm(first, uint32(i)), 1, ir.Unchecked))
	}
	return b.Vector(words[:]...)
}

func rowsFor(words uint32) uint32 { return (words + 3) / 4 }

// ringOffset returns the bytes that a buffer instruction adds to its V#'s base, without soffset.
func (l *memory) ringOffset(in *inst) ir.Value {
	offset := l.b.u32(uint32(in.Imm))
	switch {
	case in.Has(isa.IdxEn | isa.Addr64 | isa.ToLDS | isa.TFE | isa.D16):
		l.unsupported("a ring is translated only by byte offsets")
	case in.Has(isa.OffEn):
		offset = l.b.add(l.word(in, in.Addr), offset)
	}
	return offset
}

// ringAddress is ringOffset with soffset, in which the wave's place in the ring is 0.
func (l *memory) ringAddress(in *inst) ir.Value {
	return l.b.add(l.ringOffset(in), l.word(in, in.SOffset))
}

// swizzledAddress is ringAddress for a ring in which each word of a thread lies beside that of some
// other lanes. It leaves those out, and guards that the V# is so.
func (l *memory) swizzledAddress(in *inst, lanes uint32) ir.Value {
	const swizzles, wordElements, addsLane, layout = 1 << 31, 1 << 19, 1 << 23, 0x1f << 19
	b, v := l.b, &l.descriptors.Of(in).Main
	want := uint32(wordElements | addsLane)
	for stride := uint32(8); stride < lanes; stride *= 2 {
		want += 1 << 21
	}
	if !v.Traced || l.state.Read(console.KeyDescriptor, uint32(v.Words[1]), swizzles, swizzles) != swizzles ||
		l.state.Read(console.KeyDescriptor, uint32(v.Words[3]), layout, want) != want {
		l.unsupported("the ring's V# is not known to interleave the words of %d lanes", lanes)
	}
	return b.add(l.ringOffset(in), b.BinaryImm(ir.OpDivU, l.word(in, in.SOffset), lanes))
}

// wholeWords returns how many words a buffer instruction moves unchanged, and refuses any other.
func (l *memory) wholeWords(in *inst) int {
	switch does := in.Op.Does; {
	case (does == isa.Load || does == isa.Store) && in.Op.Dst.Bits() == 32:
		return in.Channels()
	case (does == isa.LoadFormat || does == isa.StoreFormat) && in.Op.Dst != isa.F16 && !in.Has(isa.D16):
		if l.isFormatOfWords(in) {
			return in.Channels()
		}
	}
	l.unsupported("only whole words are translated on their way between stages")
	return 0
}

// isFormatOfWords guesses and guards that a V# has the format which its instruction suggests.
func (l *memory) isFormatOfWords(in *inst) bool {
	n := uint32(in.Channels())
	code := uint32(in.Format)
	if l.gen == isa.GCN {
		code = code&15<<3 | code>>4
	}
	if v := &l.descriptors.Of(in).Main; in.Op.Family == isa.MUBUF {
		if !v.Traced || l.gen != isa.GCN {
			return false
		}
		selects, dataFormat := uint32(1)<<(3*n)-1, [...]uint32{1: 4, 11, 13, 14}[n]
		word := l.state.Read(console.KeyDescriptor, uint32(v.Words[3]), 15<<15|selects, dataFormat<<15|selectIdentity)
		return word == dataFormat<<15|selectIdentity&selects
	}
	widths, _ := console.SplitFormat(l.target.ISA, code)
	return uint64(widths) == 0x20202020&(1<<(8*n)-1)
}

// inWords does a buffer instruction at a byte of private memory.
func (l *memory) inWords(in *inst, words, address ir.Value) {
	for i := range l.wholeWords(in) {
		at := location{space: inPrivate, handle: words, address: pair{low: l.b.addImm(address, 4*uint32(i))}, valid: l.b.yes}
		if in.Dst == isa.None {
			l.store(&at, l.word(in, in.Data+isa.Operand(i)), 32)
		} else {
			l.setVGPR(in.Dst+isa.Operand(i), l.loadWord(&at))
		}
	}
}

// ownLDS gives the invocation the LDS of its group.
func (l *module) ownLDS(bytes uint32) ir.Value {
	l.ldsSized = true
	return l.privateWords(&l.lds, bytes/4)
}

// A handingStage is a vertex or domain shader that leaves its vertex for the next stage, as LS or ES.
// Its vertex is the first of its group.
type handingStage struct {
	stage
	l     *thread
	words ir.Value
	rows  uint32
}

func newLocalStage(l *thread) stage {
	rows := rowsFor(l.launch.LocalStride / 4)
	return &handingStage{localStage{vertexStage{plainStage{l}}}, l, l.ownLDS(16 * rows), rows}
}

// newRingFiller guesses that the vertex is the rows which the constant offsets reach.
func newRingFiller(l *thread, inner stage) stage {
	var end uint32
	for in := range l.program.All {
		if ring, ok := l.launch.RingOf(in); ok && ring == launch.ESGSRing {
			end = max(end, uint32(in.Imm)/4+uint32(in.Channels()))
		}
	}
	rows := rowsFor(l.itemWords(4 * rowsFor(end)))
	return &handingStage{inner, l, l.privateWords(new(declared), 4*rows), rows}
}

func (l *thread) itemWords(guess uint32) uint32 {
	words := l.launch.ItemWords(guess)
	if words > launch.VertexWords {
		l.refuse(contract.TooLarge, "a vertex may have %d words for a geometry shader, not %d", launch.VertexWords, words)
		return 0
	}
	return words
}

func (s *handingStage) export(*inst) { s.l.misplaced() }

func (s *handingStage) ringAccess(m *memory, in *inst) bool {
	if ring, ok := s.l.launch.RingOf(in); !ok || ring != launch.ESGSRing {
		return s.stage.ringAccess(m, in)
	}
	m.inWords(in, s.words, m.swizzledAddress(in, 64))
	return true
}

func (s *handingStage) end(*inst) {
	b := s.l.b
	for row := range s.rows {
		b.Output(s.l.rowPort(ir.Port{Output: true, Location: row}), ir.None, b.rowOf(s.words, b.u32(4*row)))
	}
}

// A localStage is a vertex shader as LS, whose place in LDS is in v1, or in v3 on the PS5.
type localStage struct{ vertexStage }

func (l localStage) hasLDS() bool { return true }

func (l localStage) enter() ir.Value {
	vertex, instance := l.vertexNumbers()
	if l.gen == isa.RDNA2 {
		l.setEntryVGPR(2, vertex)
		l.setEntryVGPR(5, instance)
		return l.b.yes
	}
	l.setEntryVGPR(0, vertex)
	l.setEntryVGPR(3, instance)
	l.enterSteppedInstance(2, 0, instance)
	return l.b.yes
}

func (l *module) vertexNumbers() (vertex, instance ir.Value) {
	return l.b.builtin(ir.Port{Builtin: contract.VertexIndex, Type: ir.U32}), l.b.builtin(ir.Port{Builtin: contract.InstanceIndex, Type: ir.U32})
}

// A feederStage passes the numbers of its vertex and instance to a merged stage, at location 0.
type feederStage struct{ vertexStage }

func (l feederStage) enter() ir.Value {
	b := l.b
	vertex, instance := l.vertexNumbers()
	b.Output(l.rowPort(ir.Port{Output: true}), ir.None, b.Vector(b.floatOf(vertex), b.floatOf(instance), b.F32(0), b.F32(0)))
	return b.yes
}

// fedRow returns a row that a feeder has passed on for the lane at hand.
func (l *thread) fedRow(row, vertices uint32) [4]ir.Value {
	return l.inputRow(row, l.b.BinaryImm(ir.OpMinU, l.laneNumber, vertices-1), vertices)
}
