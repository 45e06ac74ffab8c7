package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"shadercache/translator/contract"
)

// Fit checks a valid record against the entry of each of its stages. Drivers trust their
// callers, so a pipeline that does not fit must never reach one.
func (p *Pipeline) Fit(entries []*contract.Reflection) error {
	primitive := primitives[p.Fixed.Topology]
	for i, entry := range entries {
		err := p.fitLayout(&p.Stages[i], entry)
		switch {
		case err != nil:
		case entry.Stage == contract.Vertex && !p.Fixed.Dynamic.Has(DynamicVertexInput):
			err = p.feeds(entry)
		case entry.Stage == contract.Hull:
			primitive = entry.Tessellation.Output
		case entry.Stage == contract.Geometry && entry.Geometry.Input != primitive && (entry.Geometry.Input != contract.Triangles || primitive != contract.TrianglesCCW):
			err = fmt.Errorf("the geometry shader takes %v, and is given %v", entry.Geometry.Input, primitive)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const firstAdjacency = 6

// primitives gives what each topology feeds to a geometry shader.
var primitives = [PatchList + 1]contract.Primitive{
	contract.Points, contract.Lines, contract.Lines, contract.Triangles, contract.Triangles, contract.Triangles,
	contract.LinesAdjacency, contract.LinesAdjacency, contract.TrianglesAdjacency, contract.TrianglesAdjacency,
}

func (p *Pipeline) fitLayout(s *Stage, entry *contract.Reflection) error {
	switch size, push := p.Layout.PushBytes, entry.PushConstants; {
	case entry.Stage != s.Stage:
		return fmt.Errorf("the %v stage has a %v shader", s.Stage, entry.Stage)
	case slices.ContainsFunc(entry.Bindings, func(b contract.Binding) bool { return b.Set >= MaxSets }):
		return fmt.Errorf("the %v shader has a descriptor set past the limit of %d", entry.Stage, MaxSets)
	case size != 0 && push.Offset+push.Size > size:
		return fmt.Errorf("the %v shader reads past the %d bytes of push constants", entry.Stage, size)
	case entry.SubgroupSize.Least != 0 && entry.SubgroupSize.Within(s.SubgroupSize, s.SubgroupSize) == 0:
		return fmt.Errorf("the %v shader needs subgroups of %d to %d", entry.Stage, entry.SubgroupSize.Least, entry.SubgroupSize.Most)
	case s.FullSubgroups && s.SubgroupSize != 0 && entry.Compute.WorkgroupSize[0]%s.SubgroupSize != 0:
		return errors.New("the workgroup's rows are not whole subgroups")
	}
	return nil
}

func (p *Pipeline) feeds(vertex *contract.Reflection) error {
	for _, in := range vertex.Inputs {
		switch i := slices.IndexFunc(p.Attributes, func(a Attribute) bool { return int32(a.Location) == in.Location }); {
		case in.Location == contract.NoLocation:
		case i < 0:
			return fmt.Errorf("no attribute feeds the vertex shader's location %d", in.Location)
		case numberOf(p.Attributes[i].Format) != in.Type:
			return fmt.Errorf("the vertex shader reads location %d as %v, which format %d is not", in.Location, in.Type, p.Attributes[i].Format)
		}
	}
	return nil
}

// uintFormats are the colour formats of unsigned integers up to 32 bits. Each signed one follows its twin.
var uintFormats = []uint32{13, 20, 27, 34, 41, 48, 55, 62, 68, 74, 81, 88, 95, 98, 101, 104, 107}

func numberOf(format uint32) contract.Number {
	const first64Bit, last64Bit = 110, 121
	switch {
	case format >= first64Bit && format <= last64Bit:
		return contract.NumberNone
	case slices.Contains(uintFormats, format):
		return contract.Uint
	case slices.Contains(uintFormats, format-1):
		return contract.Sint
	}
	return contract.Float
}
