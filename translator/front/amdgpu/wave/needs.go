package wave

import (
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// This file finds which views of each scalar value some result depends on, so that the others are
// never computed: a mask's bits cost a ballot, and a descriptor's cost room in the flat table. It
// marks from the effects backward along the SSA form, as dead code elimination does (Cytron and
// others, "Efficiently computing static single assignment form", 1991, section 7.1).

// A Need is a view of a scalar value.
type Need uint8

// The values of Need.
const (
	Bits Need = 1 << iota // the whole word; of an SCC, its truth
	Own                   // the bit of the invocation's own lane, as a boolean

	steers // the own bit goes into EXEC
)

// Needs reports whether any of some views of a value is needed. None of NoValue is.
func (p *Plan) Needs(id program.ValueID, views Need) bool {
	return id != program.NoValue && p.needs[id]&views != 0
}

// ComputesBits reports whether a number must be computed. Apart, a thread has no lane in a
// number that is not a constant, and the proof has shown that it needs none.
func (p *Plan) ComputesBits(id program.ValueID) bool {
	return p.Needs(id, Bits) || p.Mode != Apart && p.Needs(id, Own)
}

// Ballots reports whether a mask's bits, or a test of it, are gathered from the invocations' own
// bits. A wave of one quad does that only for what its lanes compute: the rest of a mask's logic
// is done on the bits, which is right for the lanes that have no invocation too.
func (p *Plan) Ballots(id program.ValueID) bool {
	v := &p.program.Values[id]
	return p.Mode != Series && v.Facts&program.Mask != 0 && (!p.KeepsMaskBits() || v.Kind == program.Balloted || v.Kind == program.AtEntry)
}

// KeepsMaskBits reports whether the logic of masks is done on their bits; see Ballots.
func (p *Plan) KeepsMaskBits() bool { return p.Mode == Partial || p.Mode == Copies }

// Votes reports whether a branch on VCC or EXEC asks the invocations for their own bits.
func (p *Plan) Votes(branch *program.Inst) bool {
	return p.Mode != Series && !p.KeepsMaskBits() && p.program.TestsMask(branch)
}

// WritesVGPR reports whether a v_writelane must change its VGPR, and not only its slot.
func (p *Plan) WritesVGPR(in *program.Inst) bool {
	return p.Mode != Apart && p.vectorRead.Meets(&in.MayWrite)
}

type needFinder struct {
	*Plan
	pending []program.ValueID
}

func (p *Plan) findNeeds() {
	code := p.program
	p.needs = make([]Need, len(code.Values))
	if p.Mode != Apart && code.Does(isa.WriteLane) {
		for in := range code.All {
			if in.Op.Does != isa.ReadLane || code.LaneRead(in) != program.NoValue {
				p.vectorRead.Add(&in.MayRead)
			}
		}
	}
	f := needFinder{Plan: p}
	ofExec := Own | steers
	if p.KeepsMaskBits() {
		ofExec |= Bits
	}
	for id := range code.Values {
		if r := code.Values[id].Reg; r >= isa.Exec && int(r-isa.Exec) < code.MaskWords() {
			f.need(program.ValueID(id), ofExec)
		}
	}
	for in := range code.All {
		f.effect(in)
	}
	for len(f.pending) > 0 {
		id := f.pending[len(f.pending)-1]
		f.pending = f.pending[:len(f.pending)-1]
		f.propagate(id)
	}
}

func (f *needFinder) need(id program.ValueID, views Need) {
	if f.Mode == Series {
		views = Bits
	}
	if f.needs[id]&views != views {
		f.needs[id] |= views
		f.pending = append(f.pending, id)
	}
}

// effect marks what an instruction needs whatever becomes of its scalar results.
func (f *needFinder) effect(in *program.Inst) {
	switch in.Op.Does {
	case isa.BranchSCC:
		f.all(in, Bits)
	case isa.BranchVCC, isa.BranchExec:
		f.test(in, f.Votes(in))
	case isa.SetPC, isa.SwapPC:
		if !in.HasAssumedTarget && in.Src[0].IsScalar() {
			f.need(f.program.Used(in, in.Src[0]), Bits)
		}
	case isa.Message:
		if f.Mode == Series {
			f.all(in, Bits)
		}
	case isa.ReadLane, isa.ReadFirstLane:
	case isa.WriteLane:
		if f.WritesVGPR(in) {
			f.all(in, Bits)
		}
	default:
		if in.IsVector() {
			f.operands(in)
		}
	}
}

func (f *needFinder) all(in *program.Inst, views Need) {
	for _, u := range f.program.Uses(in) {
		f.need(u.Value, views)
	}
}

func (f *needFinder) test(in *program.Inst, votes bool) {
	for _, u := range f.program.Uses(in) {
		switch {
		case u.Role == program.AsSource:
		case u.Role == program.AsMask && votes:
			f.need(u.Value, Own)
		default:
			f.need(u.Value, Bits)
		}
	}
}

func (f *needFinder) operands(in *program.Inst) {
	for _, u := range f.program.Uses(in) {
		if u.Role == program.AsMask {
			f.need(u.Value, Own)
		}
		if f.readsBits(in, u) || u.Role == program.AsMask && f.Pads(in) {
			f.need(u.Value, Bits)
		}
	}
}

// readsBits reports whether a use that is not of a mask reaches the instruction at run time. An
// array of SGPRs is taken to hold no mask.
func (p *Plan) readsBits(in *program.Inst, u program.Use) bool {
	switch u.Role {
	case program.AsAddress:
		return p.descriptors.ReadsAddress(in)
	case program.AsDescriptor:
		return p.descriptors.ChoosesBy(in, u.Reg)
	case program.AsElement:
		return !p.program.Has(u.Value, program.Mask)
	}
	return u.Role == program.AsNumber
}

func (f *needFinder) propagate(id program.ValueID) {
	code := f.program
	v, views := &code.Values[id], f.needs[id]
	switch {
	case v.Kind == program.Phi:
		for _, arg := range code.Args(v) {
			f.need(arg, views)
		}
	case v.Kind == program.Tested:
		f.test(code.Maker(v), f.Ballots(id))
	case v.Kind == program.LaneWise:
		f.laneWise(id, views)
	case v.Kind == program.Copied && code.IsCopy(v):
		f.need(code.Source(v).Value, views)
	case v.Kind == program.Indexed && v.Facts&program.Mask != 0:
		f.need(code.Source(v).Value, views)
	case v.Kind == program.AtEntry || v.Kind == program.Balloted || v.Kind == program.Overwritten || !f.ComputesBits(id):
	case code.IsCopy(v):
		f.need(code.Source(v).Value, Bits)
	case v.Kind == program.Indexed:
		f.need(code.Source(v).Value, Bits)
		f.operands(code.Maker(v))
	default:
		if _, flattened := f.descriptors.Flattened(code.Maker(v), id); !flattened {
			f.operands(code.Maker(v))
		}
	}
}

func (f *needFinder) laneWise(id program.ValueID, views Need) {
	v := &f.program.Values[id]
	if views&Bits != 0 && f.Ballots(id) {
		views = views&^Bits | Own
	}
	for _, u := range f.program.Uses(f.program.Maker(v)) {
		switch {
		case u.Role == program.AsNumber:
			f.need(u.Value, Bits)
		case u.Role == program.AsMask && u.Part == v.Part:
			f.need(u.Value, views)
		}
	}
}
