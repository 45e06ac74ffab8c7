package radv

import (
	"errors"
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

// This file sets the registers of the stages between the vertex shader and the rasteriser.

const ldsGranule = 512

// ringTable returns the driver's table of V#s. It has those by which the PS4's stages write their
// rings; a module needs nothing of the others.
func ringTable() []uint32 {
	const swizzled, wordElements, addsLane, of16Lanes, of64Lanes = 1 << 31, 1 << 19, 1 << 23, 1 << 21, 3 << 21
	const esWrites, gsWrites, entries = 1, 4, 7
	table := make([]uint32, 4*entries)
	copy(table, scratchBase)
	copy(table[4*esWrites:], []uint32{0, swizzled, 0, wordElements | addsLane | of64Lanes})
	copy(table[4*gsWrites:], []uint32{0, swizzled, 0, wordElements | addsLane | of16Lanes})
	return table
}

// next returns the stage after one, in the pipeline that the driver compiled.
func (v *conversion) next(stage contract.Stage) contract.Stage {
	switch {
	case stage == contract.Vertex && v.module(contract.Hull) != nil:
		return contract.Hull
	case stage != contract.Geometry && v.module(contract.Geometry) != nil:
		return contract.Geometry
	}
	return contract.Pixel
}

// handOn sets what a vertex or domain shader needs for the stage after it.
func (v *conversion) handOn(p *program, s *check.ConsoleShader) error {
	s.NextStage = v.next(p.stage)
	switch s.NextStage {
	case contract.Hull:
		s.LSStride = v.localStride()
	case contract.Geometry:
		s.ESGSRingItemSize = word(v.program(contract.Geometry).RingItemWords)
	default:
		return v.exports(p, s)
	}
	return nil
}

func (v *conversion) localStride() *statefile.Word {
	if v.isa == contract.RDNA2 {
		return word(0)
	}
	return word(16 * uint32(v.program(contract.Hull).LinkedInputs))
}

// merged gives a PS5 stage what the vertex shader in it needs, and links the same code as that stage.
func (v *conversion) merged(p *program, s *check.ConsoleShader) error {
	if v.isa != contract.RDNA2 {
		return nil
	}
	if p.stage == contract.Geometry && v.module(contract.Hull) != nil {
		feeder := *s
		feeder.Stage, feeder.NextStage, feeder.File = contract.Domain, p.stage, "domain.bin"
		v.patchRegisters(&feeder)
		v.feeders = append(v.feeders, feeder)
		return nil
	}
	feeder := check.ConsoleShader{Bytes: p.code, File: "vertex.bin"}
	feeder.Stage, feeder.NextStage, feeder.WaveSize = contract.Vertex, p.stage, s.WaveSize
	v.feeders = append(v.feeders, feeder)
	return v.vertexInputs(p, s)
}

func (v *conversion) patchRegisters(s *check.ConsoleShader) {
	t := &v.module(contract.Hull).Tessellation
	domain := slices.Index([]contract.Primitive{contract.Lines, contract.Triangles, contract.Quads}, t.Domain)
	spacing := slices.Index([]contract.Spacing{contract.EqualSpacing, contract.NoSpacing, contract.FractionalOdd, contract.FractionalEven}, t.Spacing)
	output := slices.Index([]contract.Primitive{contract.Points, contract.Lines, contract.Triangles, contract.TrianglesCCW}, t.Output)
	s.TFParam = word(uint32(domain | spacing<<2 | output<<5))
	if v.isa == contract.GCN {
		const dynamicHS = 1 << 8
		s.ShaderStagesEn = word(dynamicHS)
	}
	hull, inputs := v.program(contract.Hull), max(t.InputPoints, 1)
	s.LSHSConfig = word(hull.Threads/max(inputs, hull.OutputPoints) | inputs<<8 | hull.OutputPoints<<14)
}

func (v *conversion) hull(p *program, s *check.ConsoleShader) error {
	v.passRings(p, s)
	v.patchRegisters(s)
	s.LDSBytes, s.LSStride = word(ldsGranule*p.LDSGranules), v.localStride()
	return v.merged(p, s)
}

func (v *conversion) domain(p *program, s *check.ConsoleShader) error {
	v.passRings(p, s)
	v.patchRegisters(s)
	return v.handOn(p, s)
}

// makesPrimitives reports whether a primitive shader with no GS works on its primitives all the same:
// to stream them out, or to hand each one's id to a vertex.
func (v *conversion) makesPrimitives() bool {
	if v.isa != contract.RDNA2 || v.module(contract.Geometry) != nil {
		return false
	}
	pixel := v.module(contract.Pixel)
	return v.streamsOut() || pixel != nil && v.module(contract.Hull) == nil &&
		slices.ContainsFunc(pixel.Inputs, func(in contract.Variable) bool { return in.Builtin == contract.PrimitiveID })
}

// primitiveIDLast routes a pixel shader's attributes after such a shader. The primitive's id is the
// first attribute, but the last parameter.
func primitiveIDLast(p *program) (controls []*statefile.Word) {
	const flatAt = 10
	for n := range p.Attributes {
		controls = append(controls, word((n+p.Attributes-1)%p.Attributes|p.FlatAttributes>>n&1<<flatAt))
	}
	return controls
}

func (v *conversion) geometry(p *program, s *check.ConsoleShader) error {
	if v.module(contract.Geometry) == nil {
		const passesThrough = 1 << 25
		kind := uint32(v.lastPrimitive() - contract.Points)
		s.GSInputVertices, s.GSOutPrimType, s.GSMaxVertOut, s.ESGSRingItemSize = word(kind+1), word(kind), word(0), word(p.LDSItemWords)
		if v.streamsOut() {
			s.ShaderStagesEn, s.LDSBytes = word(passesThrough), word(ldsGranule*p.LDSGranules)
		}
		v.passRings(p, s)
		return errors.Join(v.merged(p, s), v.exports(p, s))
	}
	g := &v.module(contract.Geometry).Geometry
	vertices := slices.Index([]contract.Primitive{
		1: contract.Points, 2: contract.Lines, 3: contract.Triangles, 4: contract.LinesAdjacency, 6: contract.TrianglesAdjacency,
	}, g.Input)
	s.GSInputVertices, s.GSOutPrimType = word(uint32(vertices)), word(uint32(g.Output-contract.Points))
	s.GSMaxVertOut, s.GSInstanceCnt = word(g.MaxVertices), word(1|g.Instances<<2)
	s.LDSBytes, s.ESGSRingItemSize = word(ldsGranule*p.LDSGranules), word(max(p.RingItemWords, p.LDSItemWords))
	v.passRings(p, s)
	if copier := v.program(contract.Compute); copier != nil { // where the driver keeps it
		v.passCopier(copier, s)
	}
	return errors.Join(v.merged(p, s), v.exports(p, s))
}

func (v *conversion) passCopier(copier *program, s *check.ConsoleShader) {
	s.PartnerCode, s.PartnerRsrc2, s.StrmoutConfig = copier.code, word(copier.Rsrc2), word(0)
	s.UserSGPRs = append(s.UserSGPRs, make([]statefile.Word, console.MaxUserData-len(s.UserSGPRs))...)
}
