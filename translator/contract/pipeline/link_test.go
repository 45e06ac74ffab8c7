package pipeline

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"shadercache/translator/contract"
)

func TestFit(t *testing.T) {
	vertex := func(location int32, number contract.Number) *contract.Reflection {
		return &contract.Reflection{Stage: contract.Vertex, Inputs: []contract.Variable{{Location: contract.NoLocation}, {Location: location, Type: number}}}
	}
	geometry := func(input contract.Primitive) *contract.Reflection {
		return &contract.Reflection{Stage: contract.Geometry, Geometry: contract.GeometryInfo{Input: input}}
	}
	greedy := geometry(contract.Triangles)
	greedy.PushConstants = contract.PushConstants{Offset: 64, Size: 8}
	p := sample()
	p.Stages[1].Stage, p.Layout.PushBytes, p.Attributes[1].Format = contract.Geometry, 64, 42 // R8G8B8A8_SINT
	for want, entries := range map[string][]*contract.Reflection{
		"<nil>":                   {vertex(1, contract.Sint), geometry(contract.Triangles)},
		"no attribute feeds":      {vertex(2, contract.Float), geometry(contract.Triangles)},
		"location 1 as u32":       {vertex(1, contract.Uint), geometry(contract.Triangles)},
		"takes lines":             {vertex(0, contract.Float), geometry(contract.Lines)},
		"has a vertex shader":     {vertex(0, contract.Float), vertex(0, contract.Float)},
		"past the 64 bytes of pu": {vertex(0, contract.Float), greedy},
	} {
		if got := fmt.Sprint(p.Fit(entries)); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheSecondSourceMovesToIndexOne(t *testing.T) {
	const decorate, variable, location, index, input, output = 4<<16 | 71, 4<<16 | 59, 30, 32, 1, 3
	module := func(decorations ...uint32) []byte {
		return appendWords(nil, slices.Concat([]uint32{0x07230203, 0x10600, 0, 9, 0, decorate, 5, location, 1}, decorations,
			[]uint32{variable, 2, 5, input, variable, 3, 6, output})...)
	}
	before, after := module(decorate, 6, location, 1), module(decorate, 6, location, 0, decorate, 6, index, 1)
	p := sample()
	for factor, want := range map[uint32][]byte{6: before, 15: after} { // SRC_ALPHA, SRC1_COLOR
		p.Targets[0].SrcColor = factor
		l, err := Link(p, []*contract.Reflection{{Stage: contract.Vertex, Outputs: []contract.Variable{{Location: 1}}}, {Stage: contract.Pixel}}, [][]byte{before, before})
		if err != nil || !bytes.Equal(l.Modules[0], before) || !bytes.Equal(l.Modules[1], want) {
			t.Errorf("with the factor %d: %v, %v", factor, l, err)
		}
	}
}
