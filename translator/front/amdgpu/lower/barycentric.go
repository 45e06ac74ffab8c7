package lower

import (
	"cmp"
	"errors"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// The guest interpolates by hand, from barycentrics in VGPRs. As long as it only passes
// those on, the host can interpolate in its place, and the registers hold tags that say
// how. If it computes with them, or reads a vertex's value, the shader is lifted again to
// do as the guest does, which needs fragmentShaderBarycentric.
var errNeedsVertices = errors.New("the shader needs each vertex's attributes")

// A tag is this NaN, plus twice the Interpolation, plus 1 for j.
const (
	firstTag = 0x7fcba000
	tagCount = 2 * uint32(contract.Flat)
)

type tags struct {
	mayHoldTag  [1024]uint8 // by operand: 1 or 0
	joins       []join
	loopEntries [][2]ir.Value // a loop's phi, and its first value
	seen        []ir.Value    // the phis of the search in progress
}

// A join is the end of a branch whose first arm runs if cond is truth.
type join struct {
	first, end, cond ir.Value
	truth            bool
}

func (l *Lifter) needVertices() {
	if l.refusal == nil {
		l.refusal = errNeedsVertices
	}
}

func (l *Lifter) barycentrics(mode contract.Interpolation) (i, j ir.Value) {
	if !l.readsVertices {
		return l.u32(firstTag + 2*uint32(mode)), l.u32(firstTag + 2*uint32(mode) + 1)
	}
	b, port := &l.b, ir.Port{Builtin: contract.BaryCoord, Type: ir.F32.Vec(3)}
	if mode >= contract.Linear {
		port.Builtin = contract.BaryCoordNoPersp
	}
	weights := l.builtin(port)
	weights = l.interpolatedAt(b.Insts[weights].Imm(), mode)
	return b.Extract(weights, 1), b.Extract(weights, 2)
}

// namesTagged is a quick test of an instruction whose sources are each one word.
func (l *Lifter) namesTagged(in *inst) bool {
	tagged := &l.pixel.mayHoldTag
	return tagged[in.Src[0]%1024]|tagged[in.Src[1]%1024]|tagged[in.Src[2]%1024] != 0
}

// followTags notes where an instruction copies a tag to, or that it would compute with one.
func (l *Lifter) followTags(in *inst) {
	op := in.Op
	if in.narrow() && !l.namesTagged(in) {
		return
	}
	copies := op.Family == isa.VALU && (op.Does == isa.Move || op.Does == isa.Select) && in.Encoding <= isa.VOP3 && in.Neg|in.Abs == 0
	for _, read := range in.vectorSources() {
		for v := read.first; v < read.end; v++ {
			if !copies {
				l.computeWith(isa.V0 + isa.Operand(v))
			} else if l.pixel.mayHoldTag[int32(isa.V0)+v] != 0 {
				l.pixel.mayHoldTag[in.Dst] = 1
			}
		}
	}
}

func (l *Lifter) computeWith(o isa.Operand) {
	if l.stage == contract.Pixel && o.IsVector() && l.pixel.mayHoldTag[o] != 0 {
		if s := (tagSearch{Lifter: l, strict: true}); s.run(o) {
			l.needVertices()
		} else if s.steps == 1 && len(l.scopes) == 0 && l.copy == nil && l.active == l.yes {
			l.pixel.mayHoldTag[o] = 0 // every lane has overwritten it
		}
	}
}

// A tagSearch follows a register's value back through the merges that made it. Lanes may
// have reused the register for other values; a strict search then fails, and any other
// takes the active lanes to be those that have not.
type tagSearch struct {
	*Lifter
	strict bool
	tag    uint32
	mixed  bool // it found different tags
	steps  int
}

func (s *tagSearch) run(o isa.Operand) (found bool) {
	s.pixel.seen = s.pixel.seen[:0]
	return s.visit(s.vgpr(o)) && s.tag != 0
}

func (s *tagSearch) visit(v ir.Value) (ok bool) {
	const maxSteps = 1024
	b := &s.b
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
		if slices.Contains(s.pixel.seen, v) {
			return true
		}
		s.pixel.seen = append(s.pixel.seen, v)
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
	args, p := s.b.Args(phi), &s.pixel
	for i := len(p.loopEntries) - 1; i >= 0 && len(args) == 0; i-- {
		if p.loopEntries[i][0] == phi {
			return p.loopEntries[i][1:]
		}
	}
	i, _ := slices.BinarySearchFunc(p.joins, phi, func(j join, v ir.Value) int { return cmp.Compare(j.end-1, v) })
	if i < len(p.joins) && p.joins[i].first <= phi && len(args) == 2 {
		return s.reached(args, p.joins[i].cond, p.joins[i].truth)
	}
	return args
}

// reached returns those of two choices that an active lane can have. The first is for cond == truth.
func (s *tagSearch) reached(choices []ir.Value, cond ir.Value, truth bool) []ir.Value {
	const depth = 4
	switch exec := s.b.Get(execVar); {
	case s.implies(exec, true, cond, truth, depth):
		return choices[:1]
	case s.implies(exec, true, cond, !truth, depth):
		return choices[1:]
	}
	return choices
}

// implies reports whether x being xTruth shows that y is yTruth.
func (l *Lifter) implies(x ir.Value, xTruth bool, y ir.Value, yTruth bool, depth int) bool {
	switch in := &l.b.Insts[x]; {
	case x == y:
		return xTruth == yTruth
	case depth == 0:
		return false
	case in.Op == ir.OpNot:
		return l.implies(in.Args[0], !xTruth, y, yTruth, depth-1)
	case in.Op == ir.OpAnd && xTruth, in.Op == ir.OpOr && !xTruth:
		return l.implies(in.Args[0], xTruth, y, yTruth, depth-1) || l.implies(in.Args[1], xTruth, y, yTruth, depth-1)
	}
	return false
}

// noteJoin is called after a branch has closed, with where its end began.
func (l *Lifter) noteJoin(s *scope, first int) {
	if l.stage == contract.Pixel && len(l.b.Insts) > first {
		l.pixel.joins = append(l.pixel.joins, join{ir.Value(first), ir.Value(len(l.b.Insts)), s.outcome, s.truth != s.divided})
	}
}

// loopCarrying opens a loop. Its phis get their operands only at its end, so this notes
// what those of tagged registers start as.
func (l *Lifter) loopCarrying(carried []ir.Carried) ir.Label {
	if l.stage != contract.Pixel {
		return l.b.Loop(carried)
	}
	var before [256]ir.Value
	for n, tagged := range l.pixel.mayHoldTag[isa.V0:][:len(before)] {
		if tagged != 0 {
			before[n] = l.b.Get(vgprVars + ir.Var(n))
		}
	}
	label := l.b.Loop(carried)
	for n, entry := range before {
		if entry != ir.None && l.b.Get(vgprVars+ir.Var(n)) != entry {
			l.pixel.loopEntries = append(l.pixel.loopEntries, [2]ir.Value{l.b.Get(vgprVars + ir.Var(n)), entry})
		}
	}
	return label
}
