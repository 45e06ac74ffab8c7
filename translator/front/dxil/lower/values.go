package lower

import (
	"math"

	"shadercache/translator/front/dxil"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// Each DXIL value is a few IR scalars, its parts. The IR sees a value only inside the construct that
// made it, while LLVM sees it in every block that its own dominates. So a value that is used further
// on escapes: it is also assigned to builder variables, and the builder makes the phis.

type values struct {
	values   []value    // by dxil.ValueID
	parts    []ir.Value // of the values that have several
	position int32      // of the step being lowered

	search  []reached
	visit   uint32 // counts the searches
	origins []reached
}

type value struct {
	single ir.Value // its part, if it has just one and has been lowered
	first  uint32   // where its parts start, if it has several and has been lowered
	sight  int32    // the last step that sees it

	escapes bool
	used    uint8  // a bit for each part
	escaped ir.Var // the first of its variables, if it escapes
	edge    ir.Var // of a phi: the first of the variables that its incoming edges assign

	visit  uint32
	target uint32 // 1 + the number of what a pointer or a handle refers to, once that is known
}

func (v *values) reset(m *dxil.Module) {
	v.values = scratch.Zeroed(v.values, len(m.Values))
	v.parts, v.visit = append(v.parts[:0], ir.None), 0
}

// A tuple holds the parts of a value. One that nothing uses may be None.
type tuple [maxParts]ir.Value

func (l *operandLifter) infoOf(id dxil.ValueID) *typeInfo { return &l.types[l.m.Values[id].Type] }

// usableInfo is infoOf for a value that must have parts.
func (l *operandLifter) usableInfo(id dxil.ValueID) *typeInfo {
	info := l.infoOf(id)
	if info.count == 0 {
		l.d3d.Malformed("a value is of a type that DXIL does not compute with")
	}
	return info
}

// scalar returns a value of one part.
func (l *operandLifter) scalar(id dxil.ValueID) ir.Value {
	if v := &l.values.values[id]; v.single != ir.None && l.position <= v.sight {
		return v.single
	}
	if l.usableInfo(id).count != 1 {
		l.d3d.Malformed("an operand is not a scalar")
	}
	return l.part(id, 0)
}

// typed returns a scalar that must have a type.
func (l *operandLifter) typed(id dxil.ValueID, t ir.Type) ir.Value {
	x := l.scalar(id)
	if l.b.Type(x) != t {
		l.d3d.Malformed("an operand is of type %v, and must be of type %v", l.b.Type(x), t)
	}
	return x
}

// part returns one of the parts that a value's type has.
func (l *operandLifter) part(id dxil.ValueID, i int) ir.Value {
	v, t := &l.values.values[id], l.infoOf(id).parts[i]
	switch {
	case l.m.Values[id].Kind != dxil.Result:
		return l.constantPart(id, i, maxConstantDepth)
	case v.single == ir.None && v.first == 0:
		l.d3d.Malformed("an operand is used before it is defined")
	case l.position > v.sight:
		return l.b.As(t, l.b.Peek(v.escaped+ir.Var(i)))
	case v.first != 0:
		return l.b.As(t, l.parts[v.first+uint32(i)])
	}
	return v.single
}

// tuple returns those parts of a value that a mask names. The value must be shaped like another type.
func (l *operandLifter) tuple(id dxil.ValueID, like *typeInfo, wanted uint8) (parts tuple) {
	if info := l.infoOf(id); info.parts != like.parts || info.count != like.count || info.isHandle != like.isHandle {
		l.d3d.Malformed("its operands are not of the type that it needs")
	}
	for i := range like.count {
		if wanted>>i&1 != 0 {
			parts[i] = l.part(id, i)
		}
	}
	return parts
}

const maxConstantDepth = 16

// constantPart gives zero for undef, which games count on being harmless.
func (l *operandLifter) constantPart(id dxil.ValueID, i, depth int) ir.Value {
	constant, info := &l.m.Values[id], l.infoOf(id)
	if depth == 0 || i >= info.count {
		l.d3d.Malformed("a constant is of the wrong type, or holds itself")
	}
	t, parts := info.parts[i], l.m.Parts
	switch constant.Kind {
	case dxil.Number:
		x := l.b.ConstOf(t, l.numberBits(l.m.TypeOf(id), constant.Bits))
		if info.count == 1 {
			l.values.values[id].single, l.values.values[id].sight = x, math.MaxInt32
		}
		return x
	case dxil.Zero, dxil.Undefined, dxil.Global:
		return l.b.ConstOf(t, 0)
	case dxil.Data:
		if 2*i < len(parts(constant)) {
			return l.b.ConstOf(t, l.dataBits(constant, i))
		}
	case dxil.Aggregate:
		if members := parts(constant); i < len(members) && l.infoOf(members[i]).parts[0] == t {
			return l.constantPart(members[i], 0, depth-1)
		}
	case dxil.Expression:
		if t == ir.U32 {
			return l.constantPointer(id, depth)
		}
	}
	l.d3d.Malformed("an operand is not a constant or a result")
	return ir.None
}

// numberBits returns a constant's bits as the IR keeps them.
func (l *operandLifter) numberBits(t *dxil.Type, bits uint64) uint64 {
	switch {
	case t.Kind == dxil.FloatType && t.Count == 16 && !l.isNative16():
		return uint64(math.Float32bits(dxil.HalfToFloat(uint16(bits))))
	case t.Count < 64:
		return bits & (1<<t.Count - 1)
	}
	return bits
}

func (l *operandLifter) dataBits(data *dxil.Value, i int) uint64 {
	words := l.m.Parts(data)[2*i:]
	return l.numberBits(&l.m.Types[l.m.Types[data.Type].Element], uint64(words[0])|uint64(words[1])<<32)
}

func (l *operandLifter) checkPart(x ir.Value, t ir.Type) {
	if l.b.Type(x) != t {
		l.d3d.Malformed("its result is declared with the wrong type")
	}
}

// defineScalar gives the current instruction its result.
func (l *operandLifter) defineScalar(x ir.Value) {
	v, info := &l.values.values[l.in.Result], l.infoOf(l.in.Result)
	if info.count != 1 {
		l.d3d.Malformed("its result is declared with the wrong type")
	}
	l.checkPart(x, info.parts[0])
	v.single = x
	if v.escapes {
		v.escaped = l.b.NewVars(1)
		l.b.Set(v.escaped, x)
	}
}

// define is defineScalar for a result of any type.
func (l *operandLifter) define(parts *tuple) {
	v, info := &l.values.values[l.in.Result], l.usableInfo(l.in.Result)
	if info.count == 1 {
		if parts[0] == ir.None {
			parts[0] = l.b.ConstOf(info.parts[0], 0)
		}
		l.defineScalar(parts[0])
		return
	}
	v.first = uint32(len(l.parts))
	l.parts = append(l.parts, parts[:info.count]...)
	if v.escapes {
		v.escaped = l.b.NewVars(info.count)
	}
	for i, x := range parts[:info.count] {
		if x == ir.None {
			continue
		}
		l.checkPart(x, info.parts[i])
		if v.escapes {
			l.b.Set(v.escaped+ir.Var(i), x)
		}
	}
}

// usedParts returns which parts of the current instruction's result are used.
func (l *operandLifter) usedParts() uint8 { return l.values.values[l.in.Result].used }

// A reached value is one that a handle or a pointer may come from.
type reached struct {
	id         dxil.ValueID
	annotation dxil.ValueID // the properties that the last annotateHandle on the way gives, or NoValue
}

// originsOf follows a handle or a pointer back through phis, choices, casts, offsets and annotations.
// It returns the values where those end, but for undef and null, until the next call.
func (l *operandLifter) originsOf(id dxil.ValueID) []reached {
	l.visit++
	l.origins, l.search = l.origins[:0], append(l.search[:0], reached{id, dxil.NoValue})
	for len(l.search) > 0 {
		at := l.search[len(l.search)-1]
		l.search = l.search[:len(l.search)-1]
		v, kind := &l.values.values[at.id], l.m.Values[at.id].Kind
		if v.visit == l.visit || kind == dxil.Undefined || kind == dxil.Zero {
			continue
		}
		v.visit = l.visit
		sources := l.sourcesOf(&at)
		l.spend(1 + len(sources))
		if sources == nil {
			l.origins = append(l.origins, at)
		}
		for _, source := range sources {
			l.search = append(l.search, reached{source, at.annotation})
		}
	}
	return l.origins
}

// sourcesOf returns the operands that a value only passes on or moves, and notes an annotation.
func (l *operandLifter) sourcesOf(at *reached) []dxil.ValueID {
	v := &l.m.Values[at.id]
	if v.Kind == dxil.Expression {
		return l.m.Parts(v)[:1]
	}
	if v.Kind != dxil.Result {
		return nil
	}
	in := &l.m.Insts[v.Bits]
	args := l.m.Args(in)
	switch in.Op {
	case dxil.Phi:
		return args
	case dxil.Select:
		return args[1:]
	case dxil.Cast, dxil.ElementPointer:
		return args[:1]
	}
	if op, isOperation := l.m.Opcode(in); !isOperation || op != dxil.OpAnnotateHandle {
		return nil
	}
	if at.annotation == dxil.NoValue {
		at.annotation = args[firstArgument+1]
	}
	return args[firstArgument:][:1]
}
