package amdgpu

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// A Shape is what a PS4 program's code suggests of its place in a pipeline, where a dump does not
// say. A wrong guess makes an entry that no lookup finds.
type Shape struct {
	// ReadsPatch is set for a domain shader, which emulators name as the VS or ES that it runs as.
	ReadsPatch bool
	// CopiedWords is the size of a copy shader's vertex, or 0 for any other program.
	CopiedWords int
	// StoredWords counts the words that a geometry shader stores in its ring, and Emits its messages.
	StoredWords, Emits int
}

// ShapeOf returns the zero Shape for a program that calls a fetch shader, or cannot be decoded.
func ShapeOf(code []byte) (s Shape) {
	graph, err := new(program.Reader).Decode(isa.GCN, code, nil)
	if err != nil {
		return s
	}
	for in := range graph.All {
		inRing := in.Has(isa.GLC) && in.Has(isa.SLC)
		switch action, _ := in.GSMessage(); {
		case action&program.EmitVertex != 0:
			s.Emits++
		case in.AccessesDS():
			s.ReadsPatch = s.ReadsPatch || in.Op.Does == isa.Load && !in.Has(isa.GDS)
		case inRing && in.Dst == isa.None:
			s.StoredWords += in.Channels()
		case inRing && graph.Does(isa.Export):
			s.CopiedWords += in.Channels()
		}
	}
	return s
}

// Fits reports whether a geometry shader's vertices have the size that a copy shader reads.
func (s Shape) Fits(copier Shape) bool {
	return copier.CopiedWords > 0 && s.StoredWords == s.Emits*copier.CopiedWords
}
