package launch

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// A lane of a PS5 vertex or domain shader starts with a vertex, and also with a primitive: its corners
// in v0 and v1, and its id in v2. A module of those stages has no primitive, so nothing but the export
// of one may come from these registers. This file follows them forward through the program.

// primitiveFlow is the VGPRs that have to do with the primitive, at some place.
type primitiveFlow struct {
	// given is those that still have their first values on every path. One that is written on only
	// some paths is a variable, which the others leave undefined.
	given   uint32
	derived program.VGPRSet // those that are computed from such a value, on any path
}

func (l *Launch) keepPrimitiveApart() error {
	p := l.program
	const cornersAndID = 0b111
	after := make([]primitiveFlow, len(p.Blocks))
	for _, n := range p.Order {
		flow := primitiveFlow{given: cornersAndID}
		before := p.Predecessors.Successors(n)
		for _, from := range before {
			if p.Rank[from] >= p.Rank[n] {
				continue
			}
			flow.given &= after[from].given
			if len(before) == 1 || !p.TakenWithNoLanes(from, n) {
				flow.derived.Add(&after[from].derived)
			}
		}
		body := p.Body(n)
		for i := 0; i < len(body) && flow != (primitiveFlow{}); i++ {
			if !l.follow(&flow, &body[i]) {
				return body[i].Refuse(contract.Unsupported, "it reads the primitive that v0 to v2 start with, which is translated only for the geometry stage")
			}
		}
		after[n] = flow
	}
	return nil
}

// follow steps over an instruction, and reports whether the primitive stays in VGPRs.
func (l *Launch) follow(flow *primitiveFlow, in *program.Inst) bool {
	var read program.VGPRSet
	for _, span := range in.VectorSources() {
		if in.Op.Family == isa.VALU {
			span.End = min(span.End, span.First+1) // a high half may be undefined, where only the low one is wanted
		}
		read.AddSpan(span)
	}
	given := uint32(read[0]) & flow.given
	if loop := l.program.LoopOf[in.Block]; in.Op.Does == isa.Select && loop != cfg.NoLoop {
		// It merges a variable that the loop sets, and that is undefined in the first iteration.
		given &^= uint32(l.program.LoopWrites[loop].Vectors[0])
	}
	if in.Op.Does == isa.Export && !exportsPrimitive(in) && given&1 != 0 {
		if l.padded == nil {
			l.padded = map[*program.Inst]bool{}
		}
		l.padded[in], given = true, given&^1
	}
	derives := given != 0 || read.Meets(&flow.derived)
	flow.derived.PutAll(&in.MayWrite, derives)
	flow.given &^= uint32(in.MayWrite[0])
	return !derives || exportsPrimitive(in) || in.Dst.IsVector() && !in.ChangesMemory()
}

// IsPadding reports whether an export's channel has v0 as the program started with it. That is how
// compilers leave a channel undefined.
func (l *Launch) IsPadding(export *program.Inst, channel int) bool {
	if export.Has(isa.Compressed) {
		channel /= 2
	}
	return l.padded[export] && export.Src[channel] == isa.V0
}
