package lower

import (
	"cmp"
	"errors"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// The guest interpolates by hand, from barycentrics in VGPRs. As long as it only passes
// those on, the host can interpolate in its place, and the registers hold tags that say
// how. If it computes with them, or reads a vertex's value, the shader is lowered again to
// do as the guest does, which needs fragmentShaderBarycentric.

// ErrNeedsVertices asks for the shader to be lowered again, with Target.ReadsVertices.
var ErrNeedsVertices = errors.New("the shader needs each vertex's attributes")

// A tag is this NaN, plus twice the Interpolation, plus 1 for j.
const (
	firstTag = 0x7fcba000
	tagCount = 2 * uint32(contract.Flat)
)

// tags follows them through the VGPRs. What the walker calls does nothing on nil.
type tags struct {
	*thread
	mayHold     program.VGPRSet
	joins       []join
	loopEntries map[ir.Value]ir.Value // the first value of a loop's phi
	seen        []ir.Value            // the phis of the search in progress
}

// A join is the end of a branch whose first arm runs if cond is truth.
type join struct {
	first, end, cond ir.Value
	truth            bool
}

func (l *thread) needVertices() {
	if l.refusal == nil {
		l.refusal = ErrNeedsVertices
	}
}

// follow notes where an instruction copies a tag to, or that it would compute with one.
func (l *tags) follow(in *inst) {
	op := in.Op
	if l == nil || !l.mayHold.Meets(&in.MayRead) || op.Family == isa.VINTRP || l.touchesOnlySlot(in) {
		return
	}
	copies := op.Family == isa.VALU && (op.Does == isa.Move || op.Does == isa.Select) && in.Encoding <= isa.VOP3 && in.Neg|in.Abs == 0
	for _, read := range in.VectorSources() {
		for v := read.First; v < read.End; v++ {
			if !copies {
				l.computeWith(isa.V0 + isa.Operand(v))
			} else if l.mayHold.Has(v) {
				l.mayHold.Add(&in.MayWrite)
			}
		}
	}
}

// touchesOnlySlot reports whether an instruction spills an SGPR or reloads one, and leaves the VGPR alone.
func (l *tags) touchesOnlySlot(in *inst) bool {
	if in.Op.Does == isa.WriteLane {
		_, spills := l.program.Slot(in)
		return spills && !l.plan.WritesVGPR(in)
	}
	return l.program.Reloads(in)
}

func (l *tags) computeWith(o isa.Operand) {
	n := int32(uint8(o))
	if l == nil || !l.mayHold.Has(n) {
		return
	}
	s := tagSearch{tags: l, strict: true}
	if s.run(o) {
		l.needVertices()
	} else if s.steps == 1 && l.nesting == 0 && l.copy == nil && l.active == l.b.yes {
		l.mayHold.Put(n, false) // every lane has overwritten it
	}
}

// A tagSearch follows a register's value back through the merges that made it. Lanes may
// have reused the register for other values; a strict search then fails, and any other
// takes the active lanes to be those that have not.
type tagSearch struct {
	*tags
	strict bool
	tag    uint32
	mixed  bool // it found different tags
	steps  int
}

func (s *tagSearch) run(o isa.Operand) (found bool) {
	s.seen = s.seen[:0]
	return s.visit(s.vgpr(o)) && s.tag != 0
}

func (s *tagSearch) visit(v ir.Value) (ok bool) {
	const maxSteps = 1024
	b := s.b
	if s.steps++; s.steps > maxSteps {
		return false
	}
	args := b.Args(v)
	switch b.Insts[v].Op {
	case ir.OpConst:
		if bits, _ := b.Const(v); uint32(bits)-firstTag < tagCount {
			s.mixed, s.tag = s.mixed || s.tag != 0 && s.tag != uint32(bits), uint32(bits)
			return true
		}
		return !s.strict
	case ir.OpBitcast:
	case ir.OpSelect:
		args = s.reached(args[1:], args[0], true)
	case ir.OpPhi:
		if slices.Contains(s.seen, v) {
			return true
		}
		s.seen = append(s.seen, v)
		args = s.phiSources(v)
		if len(args) == 0 {
			return !s.strict
		}
	default:
		return !s.strict
	}
	for _, arg := range args {
		if !s.visit(arg) {
			return false
		}
	}
	return true
}

func (s *tagSearch) phiSources(phi ir.Value) []ir.Value {
	args := s.b.Args(phi)
	if entry, inLoop := s.loopEntries[phi]; inLoop && len(args) == 0 {
		return []ir.Value{entry}
	}
	i, _ := slices.BinarySearchFunc(s.joins, phi, func(j join, v ir.Value) int { return cmp.Compare(j.end-1, v) })
	if i < len(s.joins) && s.joins[i].first <= phi && len(args) == 2 {
		return s.reached(args, s.joins[i].cond, s.joins[i].truth)
	}
	return args
}

// reached returns those of two choices that an active lane can have. The first is for cond == truth.
func (s *tagSearch) reached(choices []ir.Value, cond ir.Value, truth bool) []ir.Value {
	const depth = 4
	switch exec := s.b.Get(s.ownVar(isa.Exec)); {
	case s.b.implies(exec, true, cond, truth, depth):
		return choices[:1]
	case s.b.implies(exec, true, cond, !truth, depth):
		return choices[1:]
	}
	return choices
}

// noteJoin is called after a branch has closed, with where its end began.
func (l *tags) noteJoin(s *scope, first int) {
	if l != nil && len(l.b.Insts) > first {
		l.joins = append(l.joins, join{ir.Value(first), ir.Value(len(l.b.Insts)), s.outcome, s.truth != s.divided})
	}
}

// beforeLoop returns what the registers that may hold tags start a loop with. Its phis get their
// operands only at its end.
func (l *tags) beforeLoop() map[ir.Var]ir.Value {
	if l == nil {
		return nil
	}
	entries := map[ir.Var]ir.Value{}
	for n := range l.mayHold.All {
		name := l.vgprVars + ir.Var(n)
		entries[name] = l.b.Get(name)
	}
	return entries
}

// noteLoop takes the result of beforeLoop, once the loop is open.
func (l *tags) noteLoop(entries map[ir.Var]ir.Value) {
	for name, entry := range entries {
		if phi := l.b.Get(name); phi != entry {
			l.loopEntries[phi] = entry
		}
	}
}
