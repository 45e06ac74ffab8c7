package lower

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// Selects have three bits a channel: 0, 1, or from selectX on, a component.
const (
	selectOne      = 1
	selectX        = 4
	selectBits     = 12
	formatBits     = 7 // which follow the selects in word 3 of a V#
	selectIdentity = 4 | 5<<3 | 6<<6 | 7<<9
)

// A bufferFormat is the same code whether the format is known or is read at run time: the
// builder folds away what a constant makes needless.
type bufferFormat struct {
	widths, offsets ir.Value // in bits, a byte for each component
	size            ir.Value // in bytes
	number          ir.Value
	selects         ir.Value
}

func (l *memory) bufferFormat(in *inst, v *vsharp) bufferFormat {
	if in.Op.Family == isa.MUBUF {
		return l.formatOf(l.formatField(v, selectBits, formatBits), l.formatField(v, 0, selectBits))
	}
	code := uint32(in.Format)
	if l.gen == isa.GCN {
		code = code&15<<3 | code>>4 // in a V#'s order
	}
	return l.formatOf(l.b.u32(code), l.b.u32(selectIdentity))
}

func (l *memory) formatOf(code, selects ir.Value) bufferFormat {
	b, f := l.b, bufferFormat{selects: selects}
	if value, known := b.Const(code); known {
		widths, number := console.SplitFormat(l.target.ISA, uint32(value))
		f.widths, f.number = b.u32(widths), b.u32(number)
	} else {
		f.widths, f.number = l.splitFormat(code)
	}
	// Multiplying sums each byte with those below it.
	ends := b.mul(f.widths, b.u32(0x01010101))
	f.offsets, f.size = b.shl(ends, 8), b.shr(ends, 24+3)
	return f
}

// splitFormat is console.SplitFormat at run time.
func (l *memory) splitFormat(code ir.Value) (widths, number ir.Value) {
	b, first := l.b, l.b.u32(0)
	widths = b.u32(0)
	for i, format := range console.DataFormats[1:] {
		if l.gen == isa.GCN {
			widths = b.Select(b.equals(b.shr(code, 3), uint32(i+1)), b.u32(format.Widths), widths)
			continue
		}
		reached := b.BinaryImm(ir.OpGeU, code, format.First)
		if format.Widths&0xff == 32 {
			format.First -= console.NumberUint
		}
		widths, first = b.Select(reached, b.u32(format.Widths), widths), b.Select(reached, b.u32(format.First), first)
	}
	if l.gen == isa.GCN {
		return widths, b.field(code, 0, 3)
	}
	number = b.sub(code, first)
	return widths, b.Select(b.equals(number, console.NumberSnormNoZero), b.u32(console.NumberFloat), number)
}

func (l *memory) isInteger(f *bufferFormat) ir.Value {
	return l.b.equals(l.b.shr(f.number, 1), console.NumberUint/2)
}

func (l *memory) hasNoZero(f *bufferFormat) ir.Value {
	return l.b.and(l.b.Bool(l.gen == isa.GCN), l.b.equals(f.number, console.NumberSnormNoZero))
}

func (l *memory) isNormalized(f *bufferFormat) ir.Value {
	return l.b.or(l.b.BinaryImm(ir.OpLtU, f.number, console.NumberUscaled), l.hasNoZero(f))
}

// A component is where one of an element's numbers lies, and its limits.
type component struct {
	width, offset ir.Value
	ones, highest ir.Value // as an unsigned number, and as the format takes it
	signed        ir.Value
}

func (l *memory) component(f *bufferFormat, index ir.Value) (c component) {
	b, at := l.b, l.b.shl(index, 3)
	c.width, c.offset = b.andImm(b.Binary(ir.OpShrU, f.widths, at), 0xff), b.andImm(b.Binary(ir.OpShrU, f.offsets, at), 0xff)
	c.ones, c.signed = b.shift(ir.OpShrU, b.u32(console.AllBits), b.Unary(ir.OpNeg, c.width)), b.or(b.nonZero(b.andImm(f.number, 1)), l.hasNoZero(f))
	c.highest = b.Select(c.signed, b.shr(c.ones, 1), c.ones)
	return c
}

// halfShift returns how far a float of 10, 11 or 16 bits lies below a half's place.
func (l *memory) halfShift(c *component) ir.Value {
	return l.b.sub(l.b.u32(15), l.b.BinaryImm(ir.OpMinU, c.width, 15))
}

// pack clamps and rounds register contents to a component.
func (l *memory) pack(f *bufferFormat, c *component, register ir.Value) ir.Value {
	b, x := l.b, l.b.floatOf(register)
	lowest := b.orZero(c.signed, b.not(c.highest))
	integer := b.Select(c.signed, b.Binary(ir.OpMaxS, b.Binary(ir.OpMinS, register, c.highest), lowest), b.Binary(ir.OpMinU, register, c.highest))

	top, bottom := b.Convert(ir.OpSToF, ir.F32, c.highest), b.Convert(ir.OpSToF, ir.F32, lowest)
	bias := b.orZero(l.hasNoZero(f), b.F32(0.5))
	normalized := b.Unary(ir.OpRoundEven, b.Binary(ir.OpFSub, b.fmul(b.Binary(ir.OpFMax, x, b.F32(-1)), b.fadd(top, bias)), bias))
	whole := b.Select(l.isNormalized(f), normalized, x)
	whole = b.orZero(b.not(b.isNaN(x)), b.Convert(ir.OpFToS, ir.U32, b.Binary(ir.OpFMin, b.Binary(ir.OpFMax, whole, bottom), top)))

	const halfSign = 0x8000
	half := b.HalfTowardZero(x)
	hasPlace := b.or(b.or(b.equals(c.width, 16), b.BinaryImm(ir.OpLtU, half, halfSign)), b.isNaN(x))
	float := b.orZero(hasPlace, b.Binary(ir.OpShrU, half, l.halfShift(c)))

	packed := b.Select(l.isInteger(f), integer, b.Select(b.equals(f.number, console.NumberFloat), float, whole))
	return b.orZero(b.nonZero(c.width), b.Select(b.equals(c.width, 32), register, b.and(packed, c.ones)))
}

// selected applies a channel's select, given the component that its low two bits name.
func (b *builder) selected(choice, named, one ir.Value) ir.Value {
	return b.Select(b.BinaryImm(ir.OpGeU, choice, selectX), named, b.orZero(b.equals(choice, selectOne), one))
}

// unselected returns what a store puts in a component: the first channel that selects it, or 0.
func (b *builder) unselected(selects ir.Value, index uint32, channels [4]ir.Value) ir.Value {
	result := b.u32(0)
	for c := len(channels) - 1; c >= 0; c-- {
		if channels[c] != ir.None {
			result = b.Select(b.equals(b.field(selects, 3*uint32(c), 3), selectX+index), channels[c], result)
		}
	}
	return result
}

// elementInRange completes an address whose V# has been found.
func (l *memory) elementInRange(a *bufferAddress, size ir.Value) ir.Value {
	l.findBufferAddress(a, a.in, size)
	return l.inRange(a, a.offset, l.swizzledOffset(a, a.offset))
}

// setHalves packs the low halves of channels into an instruction's result. After an odd
// number, the last register keeps its high half.
func (l *thread) setHalves(in *inst, channels []ir.Value) {
	for i := 0; i < len(channels); i += 2 {
		to := in.Dst + isa.Operand(i/2)
		high := l.b.shr(l.word(in, to), 16)
		if i+1 < len(channels) {
			high = channels[i+1]
		}
		l.setVGPR(to, l.b.halves(channels[i], high))
	}
}

// widenedHalf reads channel n of an instruction's 16-bit data.
func (l *thread) widenedHalf(in *inst, n int, isInteger, signed ir.Value) ir.Value {
	b := l.b
	word, offset := l.word(in, in.Data+isa.Operand(n/2)), uint32(n%2*16)
	integer := b.Select(signed, b.extended(word, offset, 16, true), b.field(word, offset, 16))
	return b.Select(isInteger, integer, b.bitsOf(b.halfToFloat(b.shr(word, offset))))
}

func (l *memory) storeFormatted(in *inst, a *bufferAddress, f *bufferFormat, inRange ir.Value) {
	b := l.b
	var channels [4]ir.Value
	for n := range int(in.Op.Arg) {
		switch {
		case in.Op.Has(isa.HighHalf):
			channels[n] = l.widenedHalf(in, 1, l.isInteger(f), b.equals(f.number, console.NumberSint))
		case in.Op.Dst == isa.F16:
			channels[n] = l.widenedHalf(in, n, l.isInteger(f), b.equals(f.number, console.NumberSint))
		default:
			channels[n] = l.word(in, in.Data+isa.Operand(n))
		}
	}
	zero := b.u32(0)
	words := [4]ir.Value{zero, zero, zero, zero}
	for index := range uint32(4) {
		c := l.component(f, b.u32(index))
		bits := b.shift(ir.OpShl, l.pack(f, &c, b.unselected(f.selects, index, channels)), c.offset)
		for w := range index + 1 {
			words[w] = b.or(words[w], b.orZero(b.equals(b.shr(c.offset, 5), w), bits))
		}
	}
	// An element is aligned only to its components, so one of bytes or halves may straddle words.
	at := l.bufferLocation(a, zero, inRange)
	aligned, width := b.and(b.BinaryImm(ir.OpGeU, f.size, 4), b.equals(b.andImm(at.address.low, 3), 0)), b.field(f.widths, 0, 8)
	aligned = b.or(aligned, b.not(b.or(b.equals(width, 8), b.equals(width, 16))))
	b.when(aligned)
	for w, word := range words {
		offset := b.u32(4 * uint32(w))
		if valid := b.and(inRange, b.below(offset, f.size)); !b.is(valid, 0) {
			l.store(new(l.bufferLocation(a, offset, valid)), word, 32)
		}
	}
	b.Else()
	l.storeBytes(a, words, f.size, inRange)
	b.EndIf()
}

// storeBytes writes an element at any address, and leaves their neighbours alone.
func (l *memory) storeBytes(a *bufferAddress, words [4]ir.Value, size, inRange ir.Value) {
	b, next := l.b, temporary+1
	b.Set(next, b.u32(0))
	each := b.Loop([]ir.Carried{{Var: next, Type: ir.U32}})
	n := b.Get(next)
	b.If(b.not(b.below(n, size)))
	b.Break(each)
	b.EndIf()
	l.store(new(l.bufferLocation(a, n, inRange)), b.andImm(b.shift(ir.OpShrU, b.pick(b.shr(n, 2), words[:]...), b.shl(n, 3)), 0xff), 8)
	b.Set(next, b.addImm(n, 1))
	b.EndLoop()
	b.Set(next, ir.None)
}
