package radv

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"shadercache/internal/check"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/contract/statefile"
)

// stages says what each stage's program needs beyond its descriptor sets.
var stages = map[contract.Stage]func(*conversion, *program, *check.ConsoleShader) error{
	contract.Compute: (*conversion).compute,
	contract.Vertex:  (*conversion).vertex,
	contract.Pixel:   (*conversion).pixel,

	contract.Hull:     (*conversion).hull,
	contract.Domain:   (*conversion).domain,
	contract.Geometry: (*conversion).geometry,
}

// scratchBase is the start of a V# for scratch memory, which the code completes. It is swizzled.
var scratchBase = []uint32{0, 1 << 31}

func (v *conversion) compute(p *program, s *check.ConsoleShader) error {
	pass(s, p.Arguments[scratchArgument], scratchBase...)
	for _, size := range v.module(contract.Compute).Compute.WorkgroupSize {
		s.WorkgroupSize = append(s.WorkgroupSize, word(size))
	}
	return nil
}

// passRings gives a stage of a draw the table of its scratch memory and its rings. The PS5 has that
// in s[0:1], before the user data.
func (v *conversion) passRings(p *program, s *check.ConsoleShader) {
	at, hasRings := p.Arguments[scratchArgument], v.next(contract.Vertex) != contract.Pixel
	if v.isa == contract.RDNA2 && p.stage != contract.Pixel {
		at.First = console.PartnerUserData
	}
	if p.ScratchBytesPerWave > 0 || hasRings {
		address := v.add("the rings", check.Words(ringTable()...))
		pass(s, at, uint32(address), uint32(address>>32))
	}
}

func (v *conversion) vertex(p *program, s *check.ConsoleShader) error {
	v.passRings(p, s)
	return errors.Join(v.vertexInputs(p, s), v.handOn(p, s))
}

// vertexInputs moves the draw's inputs to vertex buffers. If the case has no vertex shader, the program
// is the checker's own, which passes them on.
func (v *conversion) vertexInputs(p *program, s *check.ConsoleShader) error {
	draw := *v.from.Draw
	if draw.FirstVertex != 0 || draw.BaseVertex != 0 || draw.FirstInstance != 0 || draw.Instances > 1 {
		return errors.New("the draw has a base or instances")
	}
	attributes, err := draw.Attributes(cmp.Or(v.module(contract.Vertex), &v.modules[0].Reflection))
	if err != nil {
		return err
	}
	draw.Inputs, draw.Positions = nil, nil
	v.to.Draw = &draw

	var table []uint32
	for binding, a := range attributes {
		bit := uint32(binding)
		if p.ByLocation {
			bit = a.Location
		}
		if p.VertexBuffers>>bit&1 != 0 {
			address := v.add(fmt.Sprint("attribute ", a.Location), a.Data)
			table = append(table, vsharp(v.isa, address, len(a.Data), a.Format.Size(), untyped)...)
		}
	}
	pass(s, p.Arguments[vertexBuffersArgument], uint32(v.add("the vertex buffers", check.Words(table...))))
	pass(s, p.Arguments[baseVertexArgument], 0, 0, 0)
	return nil
}

// exports is for the last stage before the rasteriser.
func (v *conversion) exports(p *program, s *check.ConsoleShader) error {
	s.VSOutCntl = word(positionExports(p))
	if v.isa == contract.GCN && v.streamsOut() {
		for _, stride := range v.last().Reflection.Geometry.CaptureStrides {
			s.StrmoutVtxStride = append(s.StrmoutVtxStride, word(stride/4))
		}
	}
	if v.module(contract.Pixel) != nil {
		return nil
	}
	return v.expectVertices(p)
}

// positionExports returns PA_CL_VS_OUT_CNTL.
func positionExports(p *program) uint32 {
	distances := p.ClipMask | p.CullMask
	control := uint32(p.ClipMask) | uint32(p.CullMask)<<8
	for bit, set := range map[int]bool{
		16: p.WritesPointSize, 18: p.WritesLayer, 19: p.WritesViewport,
		21: p.WritesPointSize || p.WritesLayer || p.WritesViewport,
		22: distances&0x0f != 0, 23: distances&0xf0 != 0,
	} {
		if set {
			control |= 1 << bit
		}
	}
	return control
}

// sourceOutput returns the variable behind an expected output, or nil for depth and stencil.
func sourceOutput(source *contract.Reflection, o *check.Output) *contract.Variable {
	for i, variable := range source.Outputs {
		component := slices.Index([]byte("xyzw"), o.Components[0])
		if fmt.Sprint("o", variable.Register) == o.Register && variable.Mask>>component&1 != 0 && variable.Stream == o.Stream {
			return &source.Outputs[i]
		}
	}
	return nil
}

// expectVertices names the case's outputs by the exports that the last stage has them in.
func (v *conversion) expectVertices(p *program) error {
	for _, o := range v.from.ExpectOutputs {
		switch source := sourceOutput(&v.last().Reflection, &o); {
		case source != nil && v.streamsOut():
			v.expectCaptured(&o, source)
		case o.System == contract.Position:
			o.Register = ""
		case source == nil || source.Location < 0 || p.Parameters[source.Location] == notExported:
			return fmt.Errorf("no parameter holds %s", o.Register)
		default:
			o.Register, o.System = fmt.Sprint("o", p.Parameters[source.Location]), contract.NoBuiltin
		}
		v.to.ExpectOutputs = append(v.to.ExpectOutputs, o)
	}
	return nil
}

// pixel leaves SPI_PS_INPUT_CNTL to be guessed: the driver has linked the two stages, so each
// attribute is the parameter of the same number.
func (v *conversion) pixel(p *program, s *check.ConsoleShader) error {
	const faceAsInteger, allChannelsOf32Bits = 1 << 24, 9
	v.passRings(p, s)
	s.PSInputEna, s.PSInputAddr, s.BarycCntl = word(p.PSInputEna), word(p.PSInputAddr), word(faceAsInteger)
	if v.makesPrimitives() {
		s.PSInputCntl = primitiveIDLast(p)
	}

	// The driver numbers the targets that are written without gaps.
	var locations []int32
	s.ColFormat = word(0)
	for _, o := range v.module(contract.Pixel).Outputs {
		if o.Location >= 0 && !slices.Contains(locations, o.Location) {
			*s.ColFormat |= statefile.Word(allChannelsOf32Bits) << (4 * len(locations))
			s.ColorNumber, locations = append(s.ColorNumber, o.Type), append(locations, o.Location)
		}
	}
	for _, o := range v.from.ExpectOutputs {
		if source := sourceOutput(v.module(contract.Pixel), &o); source != nil {
			o.Register = fmt.Sprint("o", slices.Index(locations, source.Location))
		}
		v.to.ExpectOutputs = append(v.to.ExpectOutputs, o)
	}
	return nil
}
