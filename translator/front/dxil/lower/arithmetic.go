package lower

import (
	"math"

	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// A typeSet holds the overloads that a formula takes.
type typeSet uint16

const (
	singles  typeSet = 1 << ir.F32
	doubles  typeSet = 1 << ir.F64
	smaller  typeSet = 1<<ir.F16 | singles // the floats but for doubles
	floats   typeSet = smaller | doubles
	words    typeSet = 1 << ir.U32
	integers typeSet = 1<<ir.U16 | words | 1<<ir.U64
)

// formulas are the operations whose arguments all have one type, and that give one scalar.
var formulas = map[dxil.Opcode]struct {
	takes   typeSet
	formula d3d.Formula
}{
	dxil.OpFAbs:        {floats, d3d.Unary(ir.OpFAbs)},
	dxil.OpSaturate:    {floats, d3d.Unary(ir.OpSaturate)},
	dxil.OpFMax:        {floats, d3d.Binary(ir.OpFMax)},
	dxil.OpFMin:        {floats, d3d.Binary(ir.OpFMin)},
	dxil.OpFma:         {doubles, d3d.FusedMultiplyAdd},
	dxil.OpIsNaN:       {floats, isNaN},
	dxil.OpIsInf:       {floats, isInfinite},
	dxil.OpIsFinite:    {floats, isFinite},
	dxil.OpIsNormal:    {floats, isNormal},
	dxil.OpCos:         {smaller, inSingles(d3d.OfAngle(ir.OpCos))},
	dxil.OpSin:         {smaller, inSingles(d3d.OfAngle(ir.OpSin))},
	dxil.OpTan:         {smaller, inSingles(d3d.OfAngle(ir.OpTan))},
	dxil.OpAcos:        {smaller, d3d.Unary(ir.OpAcos)},
	dxil.OpAsin:        {smaller, d3d.Unary(ir.OpAsin)},
	dxil.OpAtan:        {smaller, d3d.Unary(ir.OpAtan)},
	dxil.OpHcos:        {smaller, d3d.Unary(ir.OpCosh)},
	dxil.OpHsin:        {smaller, d3d.Unary(ir.OpSinh)},
	dxil.OpHtan:        {smaller, d3d.Unary(ir.OpTanh)},
	dxil.OpExp:         {smaller, d3d.Unary(ir.OpExp2)},
	dxil.OpLog:         {smaller, d3d.Unary(ir.OpLog2)},
	dxil.OpSqrt:        {smaller, d3d.Unary(ir.OpSqrt)},
	dxil.OpRsqrt:       {smaller, d3d.Unary(ir.OpRsqrt)},
	dxil.OpFrc:         {smaller, d3d.Fraction},
	dxil.OpRoundEven:   {smaller, d3d.Unary(ir.OpRoundEven)},
	dxil.OpRoundDown:   {smaller, d3d.Unary(ir.OpFloor)},
	dxil.OpRoundUp:     {smaller, d3d.Unary(ir.OpCeil)},
	dxil.OpRoundToZero: {smaller, d3d.Unary(ir.OpTrunc)},

	dxil.OpDerivCoarseX: {smaller, inSingles(d3d.Unary(ir.OpDerivXCoarse))},
	dxil.OpDerivCoarseY: {smaller, inSingles(d3d.Unary(ir.OpDerivYCoarse))},
	dxil.OpDerivFineX:   {smaller, inSingles(d3d.Unary(ir.OpDerivXFine))},
	dxil.OpDerivFineY:   {smaller, inSingles(d3d.Unary(ir.OpDerivYFine))},

	dxil.OpIMax: {integers, d3d.Binary(ir.OpMaxS)},
	dxil.OpIMin: {integers, d3d.Binary(ir.OpMinS)},
	dxil.OpUMax: {integers, d3d.Binary(ir.OpMaxU)},
	dxil.OpUMin: {integers, d3d.Binary(ir.OpMinU)},
	dxil.OpIMad: {integers, d3d.IntMultiplyAdd},
	dxil.OpUMad: {integers, d3d.IntMultiplyAdd},
	dxil.OpMsad: {words, d3d.MaskedDifferences},
	dxil.OpIbfe: {words, d3d.ExtractField(ir.OpBitsS)},
	dxil.OpUbfe: {words, d3d.ExtractField(ir.OpBitsU)},
	dxil.OpBfi:  {words, d3d.InsertField},

	dxil.OpDot4AddI8Packed: {words, packedDot(ir.OpBitsS)},
	dxil.OpDot4AddU8Packed: {words, packedDot(ir.OpBitsU)},

	dxil.OpBitcastI16toF16: {1 << ir.U16, bitcast(ir.F16)},
	dxil.OpBitcastF16toI16: {1 << ir.F16, bitcast(ir.U16)},
	dxil.OpBitcastI32toF32: {words, bitcast(ir.F32)},
	dxil.OpBitcastF32toI32: {singles, bitcast(ir.U32)},
	dxil.OpBitcastI64toF64: {1 << ir.U64, bitcast(ir.F64)},
	dxil.OpBitcastF64toI64: {doubles, bitcast(ir.U64)},

	dxil.OpLegacyF32ToF16:       {singles, d3d.ToHalf},
	dxil.OpLegacyF16ToF32:       {words, d3d.FromHalf},
	dxil.OpLegacyDoubleToFloat:  {doubles, d3d.Convert(ir.OpFToF, ir.F32)},
	dxil.OpLegacyDoubleToSInt32: {doubles, d3d.ToInt},
	dxil.OpLegacyDoubleToUInt32: {doubles, d3d.ToUint},

	// A status is opaque to the shader; ours is the answer itself.
	dxil.OpCheckAccessFullyMapped: {words, func(b *ir.Builder, x *d3d.Vector) ir.Value { return b.NonZero(x[0]) }},
}

func registerArithmetic() {
	for op, row := range formulas {
		var traits traits
		if op >= dxil.OpDerivCoarseX && op <= dxil.OpDerivFineY {
			traits = derives
		}
		register(traits, func(l *lifter) { l.give(row.formula(&l.b, l.alike(row.takes))) }, op)
	}
	register(0, (*lifter).multiplyAdd, dxil.OpFMad)
	register(0, (*lifter).dot, dxil.OpDot2, dxil.OpDot3, dxil.OpDot4)
	register(0, (*lifter).dotOfHalves, dxil.OpDot2AddHalf)
	register(0, (*lifter).twoResults, dxil.OpIMul, dxil.OpUMul, dxil.OpUDiv, dxil.OpUAddc, dxil.OpUSubb)
	register(0, (*lifter).reverseBits, dxil.OpBfrev)
	register(0, (*lifter).countBits, dxil.OpCountbits)
	register(0, (*lifter).firstBitLow, dxil.OpFirstbitLo)
	register(0, (*lifter).firstBitHigh, dxil.OpFirstbitHi, dxil.OpFirstbitSHi)
	register(0, func(l *lifter) { l.give(l.joined(ir.F64, l.word(0), l.word(1))) }, dxil.OpMakeDouble)
	register(0, func(l *lifter) { l.result[0], l.result[1] = l.halves(l.alike(doubles)[0]) }, dxil.OpSplitDouble)
	register(0, (*lifter).pack, dxil.OpPack4x8)
	register(0, (*lifter).unpack, dxil.OpUnpack4x8)
}

// argIn returns an argument that must have one of some types.
func (l *lifter) argIn(i int, takes typeSet) ir.Value {
	x := l.arg(i)
	if t := l.b.Type(x); takes>>t&1 == 0 {
		l.d3d.Malformed("it cannot take a value of type %v", t)
	}
	return x
}

// alike returns up to four arguments that must have the same type.
func (l *lifter) alike(takes typeSet) *d3d.Vector {
	l.operands[0] = l.argIn(0, takes)
	for i := 1; i < len(l.args); i++ {
		l.operands[i] = l.typed(l.args[i], l.b.Type(l.operands[0]))
	}
	return &l.operands
}

func bitcast(to ir.Type) d3d.Formula {
	return func(b *ir.Builder, x *d3d.Vector) ir.Value { return b.Bitcast(to, x[0]) }
}

// inSingles applies a formula of one float to a half too.
func inSingles(formula d3d.Formula) d3d.Formula {
	return func(b *ir.Builder, x *d3d.Vector) ir.Value {
		if b.Type(x[0]) == ir.F32 {
			return formula(b, x)
		}
		x[0] = b.Convert(ir.OpFToF, ir.F32, x[0])
		return b.Convert(ir.OpFToF, ir.F16, formula(b, x))
	}
}

// Floats are classified by their bits, which no driver may assume anything of.

// magnitude returns a float's bits without the sign, those of infinity, and those of the least normal.
func magnitude(b *ir.Builder, x ir.Value) (size, infinity, leastNormal ir.Value) {
	t, exponent := integerOf(b.Type(x).Bits()), infinityOf(b.Type(x))
	size = b.Binary(ir.OpAnd, b.Bitcast(t, x), b.ConstOf(t, exponent|(exponent-1)))
	return size, b.ConstOf(t, exponent), b.ConstOf(t, exponent&-exponent)
}

// infinityOf returns the bits of a float type's infinity, which are those of its exponent.
func infinityOf(t ir.Type) uint64 {
	return [...]uint64{ir.F16: 0x7c00, ir.F32: 0x7f80_0000, ir.F64: 0x7ff0_0000_0000_0000}[t]
}

func isNaN(b *ir.Builder, x *d3d.Vector) ir.Value {
	size, infinity, _ := magnitude(b, x[0])
	return b.Binary(ir.OpLtU, infinity, size)
}

func isInfinite(b *ir.Builder, x *d3d.Vector) ir.Value {
	size, infinity, _ := magnitude(b, x[0])
	return b.Binary(ir.OpEq, size, infinity)
}

func isFinite(b *ir.Builder, x *d3d.Vector) ir.Value {
	size, infinity, _ := magnitude(b, x[0])
	return b.Binary(ir.OpLtU, size, infinity)
}

func isNormal(b *ir.Builder, x *d3d.Vector) ir.Value {
	size, _, leastNormal := magnitude(b, x[0])
	return b.Binary(ir.OpAnd, isFinite(b, x), b.Binary(ir.OpGeU, size, leastNormal))
}

func (l *lifter) multiplyAdd() {
	x := l.alike(floats)
	l.give(l.d3d.MultiplyAdd(l.b.Type(x[0]), x[0], x[1], x[2]))
}

func (l *lifter) dot() {
	b, n := &l.b, len(l.args)/2
	t := b.Type(l.argIn(0, smaller))
	if !l.d3d.MayComputePosition() {
		l.give(b.Dot(l.vector(0, n, t), l.vector(n, n, t)))
		return
	}
	var x, y d3d.Vector
	for i := range n {
		x[i], y[i] = l.typed(l.args[i], t), l.typed(l.args[n+i], t)
	}
	l.give(d3d.OrderedDot(b, t, x[:n], y[:n]))
}

// dotOfHalves multiplies in floats, where the products of halves are exact.
func (l *lifter) dotOfHalves() {
	var x d3d.Vector
	for i := range x {
		x[i] = l.resizeFloat(ir.F32, l.argIn(1+i, smaller))
	}
	l.give(l.b.Binary(ir.OpFAdd, l.float(0), d3d.OrderedDot(&l.b, ir.F32, x[:2], x[2:])))
}

func byteOf(b *ir.Builder, extract ir.Op, x ir.Value, i int) ir.Value {
	return b.Bits(extract, x, b.U32(uint32(8*i)), b.U32(8))
}

func packedDot(extract ir.Op) d3d.Formula {
	return func(b *ir.Builder, x *d3d.Vector) ir.Value {
		sum := x[0]
		for i := range 4 {
			sum = b.Binary(ir.OpAdd, sum, b.Binary(ir.OpMul, byteOf(b, extract, x[1], i), byteOf(b, extract, x[2], i)))
		}
		return sum
	}
}

func (l *lifter) pack() {
	const truncates, clampsUnsigned, clampsSigned = 0, 1, 2
	b, mode, packed := &l.b, l.constant(0, clampsSigned), l.b.U32(0)
	least, most := int32(math.MinInt8), uint32(math.MaxInt8)
	if mode == clampsUnsigned {
		least, most = 0, math.MaxUint8
	}
	for i := range 4 {
		x := l.resize(ir.U32, l.argIn(1+i, 1<<ir.U16|words), true)
		if mode != truncates {
			x = b.BinaryImm(ir.OpMinS, b.BinaryImm(ir.OpMaxS, x, uint32(least)), most)
		}
		packed = b.InsertBits(packed, x, b.U32(uint32(8*i)), b.U32(8))
	}
	l.give(packed)
}

func (l *lifter) unpack() {
	extract := [...]ir.Op{ir.OpBitsU, ir.OpBitsS}[l.constant(0, 1)]
	for i := range 4 {
		l.result[i] = l.fromWord(l.overload(), byteOf(&l.b, extract, l.word(1), i))
	}
}

var quotient, remainder = d3d.Divide(ir.OpDivU), d3d.Divide(ir.OpRemU)

func (l *lifter) twoResults() {
	b, x := &l.b, l.alike(words)
	switch l.op {
	case dxil.OpIMul:
		l.result = tuple{b.Binary(ir.OpMulHiS, x[0], x[1]), b.Binary(ir.OpMul, x[0], x[1])}
	case dxil.OpUMul:
		l.result = tuple{b.Binary(ir.OpMulHiU, x[0], x[1]), b.Binary(ir.OpMul, x[0], x[1])}
	case dxil.OpUDiv:
		l.result = tuple{quotient(b, x), remainder(b, x)}
	case dxil.OpUAddc:
		l.result = tuple{b.Binary(ir.OpAdd, x[0], x[1]), b.NonZero(d3d.Carry(b, x))}
	case dxil.OpUSubb:
		l.result = tuple{b.Binary(ir.OpSub, x[0], x[1]), b.NonZero(d3d.Borrow(b, x))}
	}
}

// Vulkan has the operations on bits only for words.

// wordsOf returns the first argument's low word and, if it has 64 bits, its high one.
func (l *lifter) wordsOf() (low, high ir.Value) {
	x := l.argIn(0, integers)
	if l.b.Type(x) == ir.U64 {
		return l.halves(x)
	}
	return l.resize(ir.U32, x, false), ir.None
}

func (l *lifter) reverseBits() {
	b, t := &l.b, l.b.Type(l.arg(0))
	low, high := l.wordsOf()
	reversed := b.Unary(ir.OpBitReverse, low)
	if high != ir.None {
		l.give(l.joined(t, b.Unary(ir.OpBitReverse, high), reversed))
	} else {
		l.give(l.resize(t, b.BinaryImm(ir.OpShrU, reversed, uint32(32-t.Bits())), false))
	}
}

func (l *lifter) countBits() {
	b := &l.b
	low, high := l.wordsOf()
	count := b.Unary(ir.OpBitCount, low)
	if high != ir.None {
		count = b.Binary(ir.OpAdd, count, b.Unary(ir.OpBitCount, high))
	}
	l.give(count)
}

// eitherWord combines where a search of two words found a bit. All ones, for none, survives the or.
func eitherWord(b *ir.Builder, first, second ir.Value) ir.Value {
	return b.Binary(ir.OpMinU, first, b.BinaryImm(ir.OpOr, second, 32))
}

func (l *lifter) firstBitLow() {
	b := &l.b
	low, high := l.wordsOf()
	bit := b.Unary(ir.OpFindLSB, low)
	if high != ir.None {
		bit = eitherWord(b, bit, b.Unary(ir.OpFindLSB, high))
	}
	l.give(bit)
}

var fromTheTop = d3d.FromTheTop(ir.OpFindMSBU)

// firstBitHigh counts from the top of the argument's own width. The signed form finds the first bit
// that differs from the sign.
func (l *lifter) firstBitHigh() {
	b, x := &l.b, l.argIn(0, integers)
	t := b.Type(x)
	if l.op == dxil.OpFirstbitSHi {
		x = b.Binary(ir.OpXor, x, b.BinaryImm(ir.OpShrS, x, uint32(t.Bits()-1)))
	}
	find := func(word ir.Value) ir.Value {
		l.operands[0] = word
		return fromTheTop(b, &l.operands)
	}
	if t == ir.U64 {
		low, high := l.halves(x)
		l.give(eitherWord(b, find(high), find(low)))
	} else {
		l.give(find(b.BinaryImm(ir.OpShl, l.resize(ir.U32, x, false), uint32(32-t.Bits()))))
	}
}
