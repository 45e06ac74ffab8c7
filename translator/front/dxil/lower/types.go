package lower

import (
	"shadercache/translator/front/dxil"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

// maxParts is the most scalars in a value: a constant buffer's row of halves.
const maxParts = 8

// A typeInfo says how the values of a type are kept, in the IR and in memory.
//
// Without native 16-bit types, half and i16 are minimum precision, and take four bytes in memory. A
// half is then computed as a float. An i16 always has 16 bits, since LLVM counts on its wrapping.
type typeInfo struct {
	parts    [maxParts]ir.Type
	count    int // of the parts; 0 if no value may have the type
	isHandle bool

	size, align uint64 // in bytes; the size stops at tooManyBytes
	cell        uint64 // the size of its smallest scalar, where a double counts as two words
	notFloat    bool   // it has a scalar that is not kept as an F32
}

const tooManyBytes = 1 << 32

// The parts of a handle.
const (
	indexPart = iota
	selectorPart
)

func (l *operandLifter) isNative16() bool { return l.m.Flags&dxil.Native16Bit != 0 }

// describeTypes goes in order, since a type holds only earlier ones.
func (l *operandLifter) describeTypes() {
	l.types = scratch.Zeroed(l.types, len(l.m.Types))
	for id := range l.m.Types {
		t, info := &l.m.Types[id], &l.types[id]
		info.align, info.cell = 1, 8
		switch {
		case l.m.IsHandle(t):
			info.isHandle, info.count = true, 2
			info.parts[indexPart], info.parts[selectorPart] = ir.U32, ir.U32
		case t.Kind == dxil.PointerType:
			info.count, info.parts[0] = 1, ir.U32
		case t.Kind == dxil.IntType || t.Kind == dxil.FloatType:
			l.describeScalar(t, info)
		case t.Kind == dxil.StructType:
			for _, member := range l.m.Members(t) {
				info.add(&l.types[member], 1)
			}
		case t.Kind == dxil.ArrayType || t.Kind == dxil.VectorType:
			info.add(&l.types[t.Element], uint64(t.Count))
		}
		info.size = min(alignUp(info.size, info.align), tooManyBytes)
		info.count = max(info.count, 0)
	}
}

func alignUp(size, align uint64) uint64 { return (size + align - 1) / align * align }

func (l *operandLifter) describeScalar(t *dxil.Type, info *typeInfo) {
	scalar := ir.Void
	switch isFloat := t.Kind == dxil.FloatType; {
	case isFloat && t.Count == 64:
		scalar = ir.F64
	case isFloat && t.Count == 16 && l.isNative16():
		scalar = ir.F16
	case isFloat:
		scalar = ir.F32
	case t.Count == 1:
		scalar = ir.Bool
	case t.Count == 16:
		scalar = ir.U16
	case t.Count == 32:
		scalar = ir.U32
	case t.Count == 64:
		scalar = ir.U64
	}
	info.size = 1 // that of an i8, which only declares bytes of memory
	if scalar != ir.Void {
		info.count, info.parts[0], info.size = 1, scalar, l.bytesOf(scalar)
	}
	info.align, info.cell, info.notFloat = info.size, info.size, scalar != ir.F32
	if scalar == ir.F64 {
		info.cell = 4
	}
}

// bytesOf returns the room that a scalar takes in memory and in buffers.
func (l *operandLifter) bytesOf(t ir.Type) uint64 {
	if bits := t.Bits(); bits == 64 || bits == 16 && l.isNative16() {
		return uint64(bits / 8)
	}
	return 4
}

// add appends n members. Only a few scalars make a value; anything else sets the count to -1.
func (t *typeInfo) add(member *typeInfo, n uint64) {
	t.size = min(alignUp(t.size, member.align)+min(n*member.size, tooManyBytes), tooManyBytes)
	t.align, t.cell, t.notFloat = max(t.align, member.align), min(t.cell, member.cell), t.notFloat || member.notFloat
	if t.count < 0 || member.count != 1 || uint64(t.count)+n > maxParts {
		t.count = -1
		return
	}
	for range n {
		t.parts[t.count] = member.parts[0]
		t.count++
	}
}

// memberOffset returns where a member of a struct starts.
func (l *operandLifter) memberOffset(t *dxil.Type, index int) (offset uint64) {
	l.spend(index)
	members := l.m.Members(t)
	for i, member := range members[:index] {
		offset = alignUp(offset+l.types[member].size, l.types[members[i+1]].align)
	}
	return offset
}

// integerOf returns the integer type of a width.
func integerOf(bits int) ir.Type {
	switch bits {
	case 16:
		return ir.U16
	case 64:
		return ir.U64
	}
	return ir.U32
}

// resize gives an integer or a boolean another width.
func (l *operandLifter) resize(t ir.Type, x ir.Value, signed bool) ir.Value {
	b := &l.b
	switch from := b.Type(x); {
	case from == t:
		return x
	case from == ir.Bool && signed:
		return b.Select(x, b.ConstOf(t, ^uint64(0)), b.ConstOf(t, 0))
	case from == ir.Bool:
		return b.Select(x, b.ConstOf(t, 1), b.ConstOf(t, 0))
	case t == ir.Bool:
		return b.BinaryImm(ir.OpNe, b.BinaryImm(ir.OpAnd, x, 1), 0)
	case signed && t.Bits() > from.Bits():
		return b.Convert(ir.OpSToS, t, x)
	}
	return b.Convert(ir.OpUToU, t, x)
}

// resizeFloat gives a float another width.
func (l *operandLifter) resizeFloat(t ir.Type, x ir.Value) ir.Value {
	switch {
	case l.b.Type(x) == t:
		return x
	case t == ir.F16: // precise, or a driver may cancel it against a widening
		return l.b.Emit(ir.OpFToF, t, ir.Precise, 0, x)
	}
	return l.b.Convert(ir.OpFToF, t, x)
}

// fromWord converts the 32 bits that a register, a texel or a word of memory has for a scalar.
func (l *operandLifter) fromWord(t ir.Type, word ir.Value) ir.Value {
	switch t {
	case ir.F32, ir.F16:
		return l.resizeFloat(t, l.b.As(ir.F32, word))
	case ir.U32, ir.U16:
		return l.resize(t, l.b.As(ir.U32, word), false)
	case ir.Bool:
		return l.b.NonZero(l.b.As(ir.U32, word))
	}
	l.d3d.Malformed("it cannot give a value of type %v", t)
	return ir.None
}

// toWord is the reverse of fromWord.
func (l *operandLifter) toWord(x ir.Value, signed bool) ir.Value {
	switch t := l.b.Type(x); {
	case t.Bits() > 32:
		l.d3d.Malformed("it cannot take a value of type %v", t)
	case t.IsFloat():
		return l.resizeFloat(ir.F32, x)
	}
	return l.resize(ir.U32, x, signed)
}

// halves returns the low and the high word of a 64-bit scalar.
func (l *operandLifter) halves(x ir.Value) (low, high ir.Value) {
	if bits, known := l.b.Const(x); known {
		return l.b.U32(uint32(bits)), l.b.U32(uint32(bits >> 32))
	}
	both := l.b.Bitcast(ir.U32.Vec(2), x)
	return l.b.Extract(both, 0), l.b.Extract(both, 1)
}

// joined is the reverse of halves.
func (l *operandLifter) joined(t ir.Type, low, high ir.Value) ir.Value {
	return l.b.Bitcast(t, l.b.Vector(l.b.As(ir.U32, low), l.b.As(ir.U32, high)))
}

// pick returns the component of a vector that an index names, or else the first.
func (l *operandLifter) pick(vector, index ir.Value) ir.Value {
	b := &l.b
	count := b.Type(vector).Count()
	if known, ok := b.Const(index); ok && known < uint64(count) {
		return b.Extract(vector, int(known))
	}
	picked := b.Extract(vector, 0)
	for i := 1; i < count; i++ {
		picked = b.Select(b.BinaryImm(ir.OpEq, index, uint32(i)), b.Extract(vector, i), picked)
	}
	return picked
}
