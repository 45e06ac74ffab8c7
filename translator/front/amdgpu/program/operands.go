package program

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
)

// This file says which scalar registers each instruction reads and writes. The uses get their
// values afterwards, in link.go.

type describer struct {
	*Program
	in      *Inst
	m0Reach int // the most that M0 is known to hold, or noReach
	err     error
}

const noReach = int(isa.VCC)

// describe lists the uses and values of every instruction.
func (p *Program) describe() error {
	d := describer{Program: p}
	for in := range p.All {
		if in.Index == p.Blocks[in.Block].First {
			d.m0Reach = noReach
		}
		o := &p.operands[in.Index]
		o.uses.First, o.defs.First = int32(len(p.uses)), int32(len(p.Values))
		d.instruction(in)
		o.uses.End, o.defs.End = int32(len(p.uses)), int32(len(p.Values))
		if p.Defined(in, isa.M0) != NoValue {
			d.m0Reach = reachOf(in)
		}
		if d.err != nil {
			return d.err
		}
		if len(p.Values)+len(p.uses) > maxValues {
			return in.Refuse(contract.TooLarge, "the shader touches too many registers")
		}
	}
	return nil
}

func (d *describer) instruction(in *Inst) {
	d.in = in
	switch family := in.Op.Family; {
	case family <= isa.SOPP:
		d.scalar(in)
	case family == isa.VALU || family == isa.VOP3P:
		d.vector(in)
	default:
		d.memory(in)
	}
	if len(d.slots) > 0 {
		d.overwriteSlots(in)
	}
}

// reachOf returns the most that an instruction can leave in M0.
func reachOf(in *Inst) int {
	op := in.Op
	bounds := op.Does == isa.Move || op.Does == isa.Min && !op.Dst.Signed() || op.Does == isa.Logic && op.Arg == isa.LogicAnd
	for _, o := range in.Src[:2] {
		if value, ok := in.Constant(o, isa.U32); ok && bounds && in.Dst == isa.M0 {
			return int(min(value, uint64(noReach)))
		}
	}
	return noReach
}

// fits reports whether n scalar registers from r on exist.
func (d *describer) fits(r Reg, n int) bool {
	last := r + Reg(n) - 1
	if n > 1 && (last >= isa.Zero || r <= isa.Null && last >= isa.Null) {
		d.err = d.in.Refuse(contract.Malformed, "its scalar registers run past the last one")
		return false
	}
	return true
}

func (d *describer) use(r Reg, as Role, part int) int32 {
	d.uses = append(d.uses, Use{NoValue, r, as, uint8(part)})
	return int32(len(d.uses) - 1)
}

func (d *describer) define(r Reg, kind Kind, part int, source int32) {
	d.Values = append(d.Values, Value{Kind: kind, Reg: r, Part: uint8(part), Root: NoValue, at: d.in.Index, source: source})
}

func (d *describer) reads(o isa.Operand, n int, as Role) {
	switch {
	case o.IsScalar() && d.fits(o, n):
		for i := range n {
			d.use(o+Reg(i), as, i)
		}
	case o == isa.SCC:
		d.use(SCC, AsNumber, 0)
	case o == isa.VCCZ:
		d.reads(isa.VCC, d.MaskWords(), AsNumber)
	case o == isa.ExecZ:
		d.reads(isa.Exec, d.MaskWords(), AsNumber)
	}
}

func (d *describer) writes(o isa.Operand, n int, kind Kind) {
	if o.IsScalar() && d.fits(o, n) {
		for i := range n {
			d.define(o+Reg(i), kind, i, 0)
		}
	}
}

func (d *describer) copies(to, from Reg, n int) {
	if n > 1 && (!d.fits(to, n) || !d.fits(from, n)) {
		return
	}
	kind := Copied
	if d.WaveSize == 64 && d.half(to) != d.half(from) {
		kind = Crossed
	}
	for i := range n {
		d.define(to+Reg(i), kind, i, d.use(from+Reg(i), AsSource, i))
	}
}

// isLaneWise reports whether a scalar instruction can work on masks. In wave64 those
// of 32 bits see half a wave, so they work on numbers.
func (d *describer) isLaneWise(in *Inst) bool {
	special := func(o isa.Operand) bool { return o >= isa.SharedBase && o < isa.Literal }
	switch does := in.Op.Does; {
	case does != isa.Logic && does != isa.Select && does != isa.MoveIf && (does != isa.WholeQuad || !d.hasQuads):
		return false
	case special(in.Src[0]) || special(in.Src[1]):
		return false
	case does == isa.Select && !in.Src[0].IsScalar() && !in.Src[1].IsScalar():
		return true
	}
	return in.Op.Dst.Words() == d.MaskWords() || d.WaveSize == 32 && !in.Op.Has(isa.SetsSCC)
}

// testsZero reports whether a comparison can be a test of a mask.
func (d *describer) testsZero(in *Inst) bool {
	if !in.testsEquality() || in.Op.Src[0].Words() != d.MaskWords() {
		return false
	}
	value, ok := in.Constant(in.Src[1], isa.U32)
	return ok && value == 0 && in.Src[0].IsScalar()
}

func (d *describer) scalar(in *Inst) {
	op, words := in.Op, in.Op.Dst.Words()
	switch op.Does {
	case isa.BranchSCC:
		d.use(SCC, AsNumber, 0)
		return
	case isa.BranchVCC:
		d.reads(isa.VCC, d.MaskWords(), AsMask)
		return
	case isa.BranchExec:
		d.reads(isa.Exec, d.MaskWords(), AsMask)
		return
	case isa.Message:
		if in.MessageID() == MessageAllocate {
			d.use(isa.M0, AsNumber, 0)
		}
		return
	case isa.MoveRelative:
		d.relative(in)
		return
	case isa.Move:
		if in.Src[0].IsScalar() && in.Dst.IsScalar() {
			d.copies(in.Dst, in.Src[0], words)
			return
		}
	case isa.Select, isa.MoveIf, isa.AddCarry, isa.SubBorrow:
		d.use(SCC, AsNumber, 0)
	}
	as, result, scc := AsNumber, Integer, Integer
	if d.isLaneWise(in) || d.testsZero(in) {
		as, result, scc = AsMask, LaneWise, Tested
	}
	for i := range 2 {
		d.reads(in.Src[i], in.SourceType(i).Words(), as)
	}
	if !op.Has(isa.WritesExec) || op.Has(isa.KeepsResult) {
		d.writes(in.Dst, words, result)
	} else if in.Dst.IsScalar() {
		d.copies(in.Dst, isa.Exec, words)
	}
	if op.Has(isa.WritesExec) {
		d.writes(isa.Exec, words, result)
	}
	if op.Has(isa.SetsSCC) {
		d.define(SCC, scc, 0, 0)
	}
}

// relative covers s_movrels and s_movreld, which can reach any later SGPR unless the instruction
// that set M0 bounds it.
func (d *describer) relative(in *Inst) {
	reach, words := d.m0Reach, in.Op.Dst.Words()
	if in.Op.Arg&isa.RelativeSplit != 0 {
		reach = noReach
	}
	extent := func(first Reg) int { return max(0, min(reach+words, int(isa.VCC)-int(first))) }
	d.use(isa.M0, AsNumber, 0)
	switch {
	case in.Op.Arg&isa.RelativeSource == 0:
		d.reads(in.Src[0], words, AsNumber)
	case in.Src[0].IsScalar():
		d.reads(in.Src[0], extent(in.Src[0]), AsElement)
	default:
		d.err = in.Refuse(contract.Malformed, "the source is no register")
	}
	if in.Op.Arg&isa.RelativeDest == 0 {
		d.writes(in.Dst, words, Integer)
		return
	}
	for i := range extent(in.Dst) {
		d.define(in.Dst+Reg(i), Indexed, i, d.use(in.Dst+Reg(i), AsSource, i))
	}
}

func (d *describer) vector(in *Inst) {
	op := in.Op
	if to, spills := d.Slot(in); spills && op.Does == isa.WriteLane && in.Src[0].IsScalar() {
		d.copies(to, in.Src[0], 1)
		return
	}
	for i, t := range op.Src {
		if t == isa.Mask {
			d.reads(in.Src[i], d.MaskWords(), AsMask)
		} else {
			d.reads(in.Src[i], t.Words(), AsNumber)
		}
	}
	switch slot, hasSlot := d.Slot(in); {
	case op.Does == isa.MoveRelative:
		d.use(isa.M0, AsNumber, 0)
	case op.Does == isa.WriteLane && hasSlot:
		d.define(slot, Integer, 0, 0)
	case op.Does == isa.ReadLane && hasSlot && in.Dst.IsScalar():
		d.copies(in.Dst, slot, 1)
	case op.Does == isa.ReadLane || op.Does == isa.ReadFirstLane:
		d.writes(in.Dst, 1, Integer)
	case op.Dst == isa.Mask:
		d.writes(in.Dst, d.MaskWords(), Balloted)
		if op.Has(isa.WritesExec) && in.Dst != isa.Exec {
			d.writes(isa.Exec, d.MaskWords(), Balloted)
		}
	}
	d.writes(in.SDst, d.MaskWords(), Balloted)
}

func (d *describer) memory(in *Inst) {
	switch op := in.Op; op.Family {
	case isa.SMEM:
		d.reads(in.Base, op.Src[0].Words(), AsAddress)
		d.reads(in.SOffset, 1, AsNumber)
		d.writes(in.Dst, int(op.Arg), Integer)
	case isa.MUBUF, isa.MTBUF:
		d.reads(in.Base, 4, AsAddress)
		d.reads(in.SOffset, 1, AsNumber)
		if in.Has(isa.ToLDS) {
			d.use(isa.M0, AsNumber, 0)
		}
	case isa.MIMG:
		if op.Does == isa.IntersectRay {
			d.reads(in.Base, 4, AsNumber) // nothing is bound for it
			return
		}
		d.reads(in.Base, in.ImageWords(), AsDescriptor)
		d.reads(in.Sampler, 4, AsDescriptor)
	case isa.GLOBAL:
		d.reads(in.Base, 2, AsNumber)
	case isa.SCRATCH:
		d.reads(in.Base, 1, AsNumber)
	case isa.DS:
		if in.AccessesDS() && (d.Gen == isa.GCN || in.Has(isa.GDS) || op.Src[0] == isa.Void) {
			d.use(isa.M0, AsNumber, 0)
		}
	}
}

// ImageWords returns the size of an image instruction's T#.
func (in *Inst) ImageWords() int {
	if in.Has(isa.R128) {
		return 4
	}
	return 8
}

// overwriteSlots ends the spills in the VGPRs that an instruction writes. A spill leaves the other lanes alone.
func (d *describer) overwriteSlots(in *Inst) {
	if _, hasSlot := d.Slot(in); hasSlot {
		return
	}
	for _, vgprs := range in.VectorResults() {
		if in.Op.Does == isa.MoveRelative {
			vgprs.End = min(vgprs.End, vgprs.First+1) // an array does not reach into a VGPR of spills
		}
		for _, slots := range d.slotsOf[vgprs.First:vgprs.End] {
			for s := slots.First; s < slots.End; s++ {
				d.define(FirstSlot+Reg(s), Overwritten, 0, 0)
			}
		}
	}
}
