package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/internal/scratch"
)

// outline is what is known of the whole program before any of it is lifted.
type outline struct {
	ends   []int32 // by instruction: where a loop ends
	labels []int   // by label: the index of its subroutine's first instruction, or 0
	nest   []int   // the instructions that opened the constructs around the one being scanned

	fileSizes [d3d9.FileCount]int

	// Sets of registers, by file. The files with more than 32 have a count in its place.
	named      [d3d9.FileCount]uint32
	tempCount  int
	floatCount int

	inputs, outputs []declaration
	centroids       [d3d9.FileCount]uint32
	kills, derives  bool
}

// A declaration gives some components of a register a semantic.
type declaration struct {
	d3d9.Semantic
	register uint16
	mask     uint8
}

func (o *outline) reset() {
	*o = outline{ends: o.ends, labels: o.labels[:0], nest: o.nest[:0], inputs: o.inputs[:0], outputs: o.outputs[:0]}
}

// scan checks the registers and the nesting, and takes in the declarations.
func (l *lifter) scan() {
	l.fileSizes = l.sizeFiles()
	l.ends = scratch.Zeroed(l.ends, len(l.p.Insts))
	for i := range l.p.Insts {
		in := &l.p.Insts[i]
		l.in = in
		if in.Op.HasDst() {
			l.noteRegister(&in.Dst, 1)
		}
		if in.Predicated {
			l.noteRegister(&in.Predicate, 1)
		}
		for n := range in.Sources {
			l.noteRegister(&in.Src[n], 1)
		}
		if rows := matrices[in.Op].rows; rows > 0 {
			l.noteRegister(&in.Src[1], rows)
		}
		l.scanInstruction(i, in)
	}
	l.requireClosed()
	if l.kills && l.derives {
		l.d3d.ExpectDiscardAndDerivatives()
	}
}

// noteRegister takes in a run of registers that starts at an operand's.
func (l *lifter) noteRegister(o *d3d9.Operand, count int) {
	end := int(o.Number) + count
	if end > l.fileSizes[o.File] {
		l.d3d.Malformed("%s has no register %s", l.p.Profile(), l.p.Register(&d3d9.Operand{File: o.File, Number: uint16(end - 1)}))
	}
	if o.Relative && o.File != d3d9.Float && (l.p.Version < d3d9.Version30 || o.File != d3d9.Input && o.File != d3d9.Output) {
		l.d3d.Malformed("%s cannot be indexed", l.p.Register(o))
	}
	switch o.File {
	case d3d9.Temp:
		l.tempCount = max(l.tempCount, end)
	case d3d9.Float:
		l.floatCount = max(l.floatCount, end)
	default:
		l.named[o.File] |= (1<<count - 1) << o.Number
	}
}

func (l *lifter) scanInstruction(at int, in *d3d9.Inst) {
	switch in.Op {
	case d3d9.OpDcl:
		l.declare(in)
	case d3d9.OpDef, d3d9.OpDefi, d3d9.OpDefb:
		l.define(in)
	case d3d9.OpIf, d3d9.OpIfc, d3d9.OpLoop, d3d9.OpRep:
		l.nest = append(l.nest, at)
	case d3d9.OpElse:
		l.closeNest(at, d3d9.OpIf, d3d9.OpIfc)
		l.nest = append(l.nest, at)
	case d3d9.OpEndIf:
		l.closeNest(at, d3d9.OpIf, d3d9.OpIfc, d3d9.OpElse)
	case d3d9.OpEndLoop:
		l.closeNest(at, d3d9.OpLoop)
	case d3d9.OpEndRep:
		l.closeNest(at, d3d9.OpRep)
	case d3d9.OpRet:
		l.requireClosed()
	case d3d9.OpLabel:
		l.requireClosed()
		l.defineLabel(at, &in.Src[0])
	case d3d9.OpTexkill:
		l.kills = true
	case d3d9.OpDsx, d3d9.OpDsy:
		l.derives = true
	case d3d9.OpTex:
		l.derives = true
		if in.Dst.Flags&d3d9.Centroid != 0 {
			l.centroids[in.Src[0].File] |= 1 << in.Src[0].Number
		}
	default:
		l.derives = l.derives || l.isPixel11() && in.Dst.File == d3d9.Texture
	}
}

func (l *lifter) closeNest(at int, openers ...d3d9.Opcode) {
	last := len(l.nest) - 1
	if last < 0 || !slices.Contains(openers, l.p.Insts[l.nest[last]].Op) {
		l.d3d.Malformed("it is not directly inside an open %v", openers[0])
	}
	l.ends[l.nest[last]] = int32(at)
	l.nest = l.nest[:last]
}

func (l *lifter) requireClosed() {
	if len(l.nest) > 0 {
		l.in = &l.p.Insts[l.nest[len(l.nest)-1]]
		l.d3d.Malformed("it is still open where its subroutine or the shader ends")
	}
}

func (l *lifter) defineLabel(at int, o *d3d9.Operand) {
	l.expect(o, d3d9.Label)
	if missing := int(o.Number) + 1 - len(l.labels); missing > 0 {
		l.labels = append(l.labels, make([]int, missing)...)
	}
	if l.labels[o.Number] != 0 {
		l.d3d.Malformed("the label is defined twice")
	}
	l.labels[o.Number] = at + 1
}

// subroutine returns the index of the first instruction after a label.
func (l *lifter) subroutine(o *d3d9.Operand) int {
	l.expect(o, d3d9.Label)
	if int(o.Number) >= len(l.labels) || l.labels[o.Number] == 0 {
		l.d3d.Malformed("it calls a label that is not defined")
	}
	return l.labels[o.Number]
}

func (l *lifter) expect(o *d3d9.Operand, file d3d9.File) {
	if o.File != file {
		l.misplaced(o)
	}
}

func (l *lifter) misplaced(o *d3d9.Operand) {
	l.d3d.Malformed("it cannot use %s there", l.p.Register(o))
}

func (l *lifter) declare(in *d3d9.Inst) {
	o := &in.Dst
	if o.Flags&d3d9.Centroid != 0 {
		l.centroids[o.File] |= 1 << o.Number
	}
	switch {
	case o.File == d3d9.Sampler:
		l.declareSampler(o.Number, in.TextureType())
	case o.File == d3d9.Misc, o.File == d3d9.Texture, o.File == d3d9.Input && !l.p.DeclaresSemantic(in):
	case o.File == d3d9.Input:
		l.inputs = l.addDeclaration(l.inputs, in)
	case o.File == d3d9.Output && l.p.Version >= d3d9.Version30:
		l.outputs = l.addDeclaration(l.outputs, in)
	default:
		l.misplaced(o)
	}
}

// maxDeclarations is one for each component of a file.
const maxDeclarations = 4 * maxInterfaceRegisters

func (l *lifter) addDeclaration(list []declaration, in *d3d9.Inst) []declaration {
	d := declaration{in.Semantic(), in.Dst.Number, in.Dst.Mask}
	if d.Usage >= d3d9.UsageCount {
		l.d3d.Malformed("there is no usage %d", d.Usage)
	}
	for i := range list {
		switch old := &list[i]; {
		case old.Semantic != d.Semantic:
		case old.register == d.register:
			old.mask |= d.mask
			return list
		case in.Dst.File == d3d9.Output:
			l.d3d.Malformed("another register already has this semantic")
		}
	}
	if len(list) == maxDeclarations {
		l.d3d.Refuse(contract.TooLarge, "more than %d inputs or outputs", maxDeclarations)
	}
	return append(list, d)
}
