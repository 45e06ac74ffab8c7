package launch

import (
	"cmp"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// Geometry is what the registers say of a geometry shader.
type Geometry struct {
	contract.GeometryInfo        // as the guest counts vertices: in strips
	InputVertices         uint32 // of a primitive
	MaxPrimitives         uint32 // that a primitive shader makes of one
	Amplifies             bool   // the GS is enabled
	// Packed is set if a primitive shader with no GS gets its primitive in the form of an export.
	Packed bool
}

// Corners returns how many vertices each of the primitives that it makes has.
func (g *Geometry) Corners() uint32 { return uint32(g.Output-contract.Points) + 1 }

// VertexWords is the most that one stage can hand to the next for a vertex.
const VertexWords = 128

var (
	inputPrimitives = map[uint32]contract.Primitive{
		1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 4: contract.LinesAdjacency, 6: contract.TrianglesAdjacency,
	}
	outputPrimitives = map[uint32]contract.Primitive{0: contract.Points, 1: contract.Lines, 2: contract.Triangles}
)

func (l *Launch) geometry() error {
	const maxVertices, maxInstances, instancing = 1024, 32, 1
	const primitiveType, instanceCount = 0x3f, 0x7f << 2
	const primAmpFactor, passesThrough = 0x1ff, 1 << 25
	if l.program.Gen == isa.GCN && l.program.Does(isa.Export) {
		return contract.Refuse(contract.Unsupported, 0, "", "it is a copy shader, which is translated only with its geometry shader")
	}
	g := &l.Geometry
	inputs, outputs := guesser{l.program}.primitive()
	g.InputVertices = l.state.Read(console.KeyGSInputVertices, 0, console.AllBits, inputs)
	g.Input = inputPrimitives[g.InputVertices]
	kind := l.state.Read(console.KeyGSOutPrimType, 0, primitiveType, 2)
	g.Output = outputPrimitives[kind]
	g.MaxVertices = l.state.Read(console.KeyGSMaxVertOut, 0, console.AllBits, outputs)
	g.Instances = 1
	g.Amplifies = g.MaxVertices != 0
	if !g.Amplifies {
		g.MaxVertices = g.InputVertices // a primitive shader with no GS, which may still cull
	} else if l.state.Read(console.KeyGSInstanceCnt, 0, instancing, 0) != 0 {
		g.Instances = max(l.state.Read(console.KeyGSInstanceCnt, 0, instanceCount, 0)>>2, 1)
	}
	switch {
	case g.Input == contract.NoPrimitive:
		return contract.Refuse(contract.Malformed, 0, "", "gs_input_vertices is %d, which no primitive has", g.InputVertices)
	case g.Output == contract.NoPrimitive:
		return contract.Refuse(contract.Unsupported, 0, "", "gs_out_prim_type is %d, but only points, lines and triangles are translated", kind)
	case g.MaxVertices > maxVertices || g.Instances > maxInstances:
		return contract.Refuse(contract.TooLarge, 0, "", "gs_max_vert_out and gs_instance_cnt may give %d vertices and %d instances, not %d and %d", maxVertices, maxInstances, g.MaxVertices, g.Instances)
	case l.program.Gen == isa.RDNA2:
		if l.followsTessellation() {
			if err := l.findPatchReads(); err != nil {
				return err
			}
		}
		g.MaxPrimitives = 1
		if g.Amplifies {
			g.MaxPrimitives = cmp.Or(l.state.Read(console.KeyNGGSubgrpCntl, 0, primAmpFactor, g.MaxVertices), g.MaxVertices)
		} else {
			g.Packed = l.readBit(console.KeyShaderStagesEn, passesThrough, false)
		}
		return l.primitiveGroup(g.InputVertices, g.MaxVertices, g.MaxPrimitives)
	}
	l.afterUserData(offsetIn(GSVSRing), SGPR{Kind: Fixed}) // the wave's id, which only goes back to the hardware
	return l.checkRasterisedStream()
}

// checkRasterisedStream holds whatever streams the program emits to: with another, stream 0 is not drawn.
func (l *Launch) checkRasterisedStream() error {
	const stream, streamMask, firstInMask, usesMask = 7 << 4, 15 << 8, 1 << 8, 1 << 31
	field, want := uint32(stream), uint32(0)
	if l.readBit(console.KeyStrmoutConfig, usesMask, false) {
		field, want = streamMask, firstInMask
	}
	if l.state.Read(console.KeyStrmoutConfig, 0, field, want) != want {
		return contract.Refuse(contract.Unsupported, 0, "", "strmout_config is translated only if it gives the rasteriser stream 0 and no other")
	}
	return nil
}

// ItemWords returns the size of a vertex that a geometry shader takes, in its ring or in LDS.
func (l *Launch) ItemWords(guess uint32) uint32 {
	return l.state.Read(console.KeyESGSRingItemSize, 0, 0x7fff, guess)
}

// primitiveGroup is a group of the PS5's primitive shader that takes one primitive. The hardware
// gives it a thread for each vertex that goes in, and for each vertex or primitive that may come out.
// s2 has the most that it may make.
func (l *Launch) primitiveGroup(inputs, outputs, primitives uint32) error {
	const maxGroupThreads = 256
	if max(outputs, primitives) > maxGroupThreads {
		return contract.Refuse(contract.Malformed, 0, "", "gs_max_vert_out and ngg_subgrp_cntl may give %d vertices and as many primitives, not %d and %d", maxGroupThreads, outputs, primitives)
	}
	l.mergedStage()
	l.inSeries(max(inputs, outputs, primitives))
	l.SGPRs[2] = SGPR{Fixed, outputs<<12 | primitives<<22}
	l.SGPRs[3] = SGPR{WaveCounts, inputs | 1<<8}
	return nil
}

// vertexThroughLDS is a primitive shader that uses LDS, but passes its primitives on as they came.
// Then no vertex can depend on its neighbours, and a group of one vertex serves.
func (l *Launch) vertexThroughLDS() error {
	if in := l.primitiveUser(); in != nil {
		return RefuseOwnPrimitives(in)
	}
	if err := l.keepPrimitiveApart(); err != nil {
		return err
	}
	// Its code could as well be merged with a later stage. Such a draw must not get this module.
	l.state.Read(console.KeyNextStage, 0, console.AllBits, uint32(contract.Pixel))
	return l.primitiveGroup(1, 1, 1)
}

// RefuseOwnPrimitives is for a vertex or domain shader that may not pass its primitives on as they came.
func RefuseOwnPrimitives(blamed *program.Inst) error {
	return blamed.Refuse(contract.Unsupported, "a primitive shader that makes, culls or streams out its own primitives is translated only for the geometry stage")
}

// GivenVertices returns how many a PS5 vertex or domain shader is told that its group has. It has as many primitives.
func (l *Launch) GivenVertices() uint32 { return l.SGPRs[2].N >> 22 }

func exportsPrimitive(in *program.Inst) bool {
	return in.Op.Does == isa.Export && in.Target == isa.TargetPrim
}

// primitiveUser returns an instruction that does more with the primitive in v0 than export it.
func (l *Launch) primitiveUser() *program.Inst {
	p, holdsPrimitive := l.program, true
	for _, n := range p.Order {
		for i := range p.Body(n) {
			in := &p.Body(n)[i]
			reads := in.MayRead[0]&1 != 0 && holdsPrimitive
			exports := exportsPrimitive(in)
			if reads != exports || exports && p.LoopOf[n] != cfg.NoLoop {
				return in
			}
			holdsPrimitive = holdsPrimitive && in.MayWrite[0]&1 == 0
		}
	}
	return nil
}

// DescribeCopy returns how the copy shader of a PS4 geometry shader starts.
func (l *Launch) DescribeCopy(p *program.Program) (*Launch, error) {
	for in := range p.All {
		if in.Op.Does == isa.GetPC {
			return nil, in.Refuse(contract.Unsupported, "the address of a copy shader is not known")
		}
	}
	copier := &Launch{Stage: contract.Geometry, Role: Copier, program: p, state: l.state}
	count := uint32(16)
	var system []SGPR
	if p.WritesMemory {
		system = copier.streamOut(console.KeyPartnerRsrc2, rsrc2StreamOutEnable|rsrc2StreamOutBuffer)
		count = l.state.Read(console.KeyPartnerRsrc2, 0, rsrc2UserCount, 0) >> 1
	}
	for n := range count {
		copier.SGPRs[n] = SGPR{UserData, console.PartnerUserData + n}
	}
	copy(copier.SGPRs[count:], system)
	return copier, nil
}

// Fields of a PS4 hardware vertex shader's PGM_RSRC2.
const (
	rsrc2StreamOutBuffer = 1 << 8 // then the other three
	rsrc2StreamOutEnable = 1 << 12
)

// StreamOutBuffers is how many there are.
const StreamOutBuffers = 4

// streamOut returns the SGPRs of stream-out, if the stage has it.
func (l *Launch) streamOut(rsrc2 console.StateKey, guess uint32) []SGPR {
	if l.state.Read(rsrc2, 0, rsrc2StreamOutEnable, guess) == 0 {
		return nil
	}
	system := []SGPR{{Kind: StreamOutConfig}, {Kind: Fixed}} // the second counts the vertices written so far
	for n := range uint32(StreamOutBuffers) {
		if l.state.Read(rsrc2, 0, rsrc2StreamOutBuffer<<n, guess) != 0 {
			system = append(system, SGPR{StreamOutOffset, n})
			l.StreamOutStrides[n] = 4 * l.state.Read(console.KeyStrmoutVtxStride, n, 0x3ff, 4)
		}
	}
	l.StreamsOut = true
	return system
}

// primitive guesses a geometry shader's input from the offsets that it reads, and its output from
// how often it emits.
func (p guesser) primitive() (inputs, outputs uint32) {
	const triangle, quad = 3, 4
	if p.Gen == isa.RDNA2 {
		return triangle, triangle
	}
	var read, written uint32
	for in := range p.All {
		reads, writes := in.FirstVGPRs()
		read |= reads &^ written
		written |= writes
		if message, _ := in.GSMessage(); message&program.EmitVertex != 0 {
			outputs++
		}
	}
	const offsetVGPRs = 0b111_1011
	inputs = [...]uint32{1, 1, 2, 2, 3, 4, 6, 6}[bits.Len32(read&offsetVGPRs)]
	if outputs < triangle {
		outputs = quad // it loops
	}
	return inputs, outputs
}
