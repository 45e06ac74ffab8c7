package isa

import (
	"fmt"
	"math/bits"
	"strings"
)

func (p *printer) offset() { p.modifier(p.Imm != 0, "offset:%d", p.Imm) }

func (p *printer) smem() {
	p.register(p.Dst, int(p.Op.Arg))
	if p.Base == None {
		return
	}
	if p.Op.Does == Nop {
		p.add("0") // a probe's access mode
	}
	p.register(p.Base, p.Op.Src[0].Words())
	switch {
	case p.SOffset != None:
		p.register(p.SOffset, 1)
		p.offset()
	case p.Gen == GCN:
		p.add("%#x", uint32(p.Imm)/4)
	default:
		p.add("%#x", p.Imm)
	}
	p.flags(GLC, DLC)
}

func (p *printer) ds() {
	n := p.Op.DataWords()
	if p.Op.Has(TwoAddresses) {
		p.register(p.Dst, 2*n)
		p.modifier(true, "offset0:%d offset1:%d", p.Imm&0xff, p.Imm>>8)
	} else {
		p.register(p.Dst, n)
		p.offset()
	}
	p.register(p.Src[0], 1)
	p.register(p.Src[1], n)
	p.register(p.Src[2], n)
	p.flags(GDS)
}

// dataWords counts the data registers of a buffer or flat instruction.
func (p *printer) dataWords() int {
	if p.Op.Does == Atomic && p.Op.Arg == AtomicCompareSwap {
		return 2 * p.Op.DataWords()
	}
	return p.Op.DataWords()
}

func (p *printer) count(f Flag) int { return bits.OnesCount32(uint32(p.Flags & f)) }

func (p *printer) buffer() {
	if p.Op.Does == Invalidate {
		return
	}
	p.register(p.Data, p.dataWords()+p.count(TFE))
	p.add("%s", p.text(p.Addr, p.count(OffEn|IdxEn)+2*p.count(Addr64)))
	p.register(p.Base, 4)
	p.register(p.SOffset, 1)
	p.modifier(p.Op.Family == MTBUF, "format:%d", p.Inst.Format)
	p.flags(IdxEn, OffEn, Addr64)
	p.offset()
	p.flags(GLC, SLC, DLC, ToLDS, TFE)
}

func (p *printer) flat() {
	address, base := 2, 2
	if p.Op.Family == SCRATCH {
		address, base = 1, 1
	} else if p.Base != None {
		address = 1
	}
	p.register(p.Dst, p.Op.DataWords())
	p.add("%s", p.text(p.Addr, address))
	p.register(p.Data, p.dataWords())
	if p.Op.Family != FLAT {
		p.add("%s", p.text(p.Base, base))
	}
	p.offset()
	p.flags(GLC, SLC, DLC, ToLDS)
}

var dimensions = [8]struct {
	name                   string
	coordinates, gradients int
}{
	{"1D", 1, 1}, {"2D", 2, 2}, {"3D", 3, 3}, {"CUBE", 3, 2},
	{"1D_ARRAY", 2, 1}, {"2D_ARRAY", 3, 2}, {"2D_MSAA", 3, 2}, {"2D_MSAA_ARRAY", 4, 2},
}

// addressWords counts an image instruction's address registers. GCN's code does not say
// what its images are, so they count as one-dimensional.
func (p *printer) addressWords() int {
	op, dim := p.Op, dimensions[p.Dim]
	if op.Does == IntersectRay {
		return p.RayWords()
	}
	traits := func(t Trait) int { return bits.OnesCount32(uint32(op.Traits & t)) }
	body, gradients := dim.coordinates+traits(Level|LodClamp), dim.gradients*traits(Gradients)
	if op.Does == ImageInfo {
		body = 1
	}
	if p.Has(A16) {
		body = (body + 1) / 2
	}
	if op.Has(HalfGradients) {
		gradients = (gradients + 1) / 2
	}
	return traits(Offsets|Bias|Compares) + 2*gradients + body
}

func (p *printer) image() {
	data := max(1, bits.OnesCount8(p.Mask))
	if p.Op.Does == Gather || p.Op.Does == GatherRow {
		data = 4
	}
	if p.Has(D16) {
		data = (data + 1) / 2
	}
	p.register(p.Data, data+p.count(TFE))
	if p.Has(NSA) {
		list := make([]string, p.addressWords())
		for i := range list {
			list[i] = p.text(p.Address(i), 1)
		}
		p.add("[%s]", strings.Join(list, ", "))
	} else {
		p.register(p.Addr, p.addressWords())
	}
	if p.Op.Does == IntersectRay {
		p.register(p.Base, 4)
		p.flags(A16)
		return
	}
	p.register(p.Base, 8) // LLVM names eight even under r128
	p.register(p.Sampler, 4)
	p.modifier(true, "dmask:%#x", p.Mask)
	p.modifier(p.Gen == RDNA2, "dim:SQ_RSRC_IMG_%s", dimensions[p.Dim].name)
	p.flags(Unnormalized, GLC, SLC, DLC, R128, A16, TFE, LWE, Array, D16)
}

// TargetName spells an export target.
func TargetName(t uint8) string {
	switch {
	case t < TargetZ:
		return fmt.Sprintf("mrt%d", t)
	case t == TargetZ:
		return "mrtz"
	case t == TargetNull:
		return "null"
	case t >= TargetPos0 && t <= TargetPos0+4:
		return fmt.Sprintf("pos%d", t-TargetPos0)
	case t == TargetPrim:
		return "prim"
	case t >= TargetParam:
		return fmt.Sprintf("param%d", t-TargetParam)
	}
	return fmt.Sprintf("invalid_target_%d", t)
}

func (p *printer) export() {
	p.name += " " + TargetName(p.Target)
	for i, source := range p.Src {
		if p.Has(Compressed) {
			source = p.Src[i/2]
		}
		if p.Mask>>i&1 == 0 {
			source = None
		}
		p.add("%s", p.text(source, 1))
	}
	p.flags(Done, Compressed, ValidMask)
}
