package lower

import (
	"math"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// formatWords are those of a console.BufferLayout from LayoutFormatSize on. The others are None.
type formatWords [console.LayoutWords]ir.Value

func (l *memory) findFormatWords(w *formatWords, v *vsharp, channels int) {
	b := l.b
	end := console.LayoutChannels + console.ChannelWords*channels
	if v.bound != nil && v.in.Op.Family == isa.MUBUF && !v.bound.formatFolds {
		for n := console.LayoutFormatSize; n < end; n++ {
			w[n] = l.bufferTableWord(v, n)
		}
		l.givenFormatWords(w, v, channels)
		return
	}
	f := l.bufferFormat(v.in, v)
	widths, knownWidths := b.Const(f.widths)
	number, knownNumber := b.Const(f.number)
	selects, knownSelects := b.Const(f.selects)
	if !knownWidths || !knownNumber || !knownSelects {
		l.decodeFormatWords(w, &f, channels)
		return
	}
	var layout console.BufferLayout
	layout.SetFormat(uint32(widths), uint32(number), uint32(selects))
	for n := console.LayoutFormatSize; n < end; n++ {
		w[n] = b.u32(layout[n])
	}
}

// decodeFormatWords does in the module what console.BufferLayout.SetFormat does in the client.
func (l *memory) decodeFormatWords(w *formatWords, f *bufferFormat, channels int) {
	b, isFloat, unit := l.b, l.b.equals(f.number, console.NumberFloat), l.b.bitsOf(l.b.F32(1))
	plain := b.or(l.isInteger(f), b.equals(b.field(f.widths, 0, 8), 32))
	w[console.LayoutFormatSize] = f.size
	w[console.LayoutFormatKind] = b.Select(plain, b.u32(console.KindBits), b.Select(isFloat, b.u32(console.KindHalf), b.u32(console.KindFixed)))
	w[console.LayoutLeast] = b.bitsOf(b.Select(b.equals(f.number, console.NumberSnorm), b.F32(-1), b.F32(float32(math.Inf(-1)))))
	noZero := l.hasNoZero(f)
	one := b.Select(b.and(plain, b.not(l.isInteger(f))), unit, b.Select(isFloat, b.u32(console.HalfOne), b.u32(1)))
	for i := range channels {
		choice, words := b.field(f.selects, 3*uint32(i), 3), w[console.LayoutChannels+console.ChannelWords*i:]
		c := l.component(f, b.andImm(choice, 3))
		present, spare := b.and(b.BinaryImm(ir.OpGeU, choice, selectX), b.nonZero(c.width)), b.sub(b.u32(32), c.width)
		shift := b.Select(isFloat, l.halfShift(&c), b.oneIf(noZero))
		words[console.ChannelPlace] = b.orZero(present, b.or(
			b.or(b.sub(spare, b.andImm(c.offset, 7)), b.shl(spare, console.PlaceSpare)),
			b.or(b.shl(shift, console.PlaceShift), b.shl(b.shr(c.offset, 3), console.PlaceByte))))
		words[console.ChannelMask] = b.orZero(present, b.or(c.ones, b.Mask(b.and(c.signed, b.not(isFloat)))))
		divisor := b.Convert(ir.OpUToF, ir.F32, b.Select(noZero, c.ones, c.highest))
		words[console.ChannelDivisor] = b.Select(b.and(present, l.isNormalized(f)), b.bitsOf(divisor), unit)
		words[console.ChannelFill] = b.Select(b.equals(choice, selectOne), one, b.oneIf(b.and(present, noZero)))
	}
}

func (l *memory) loadFormatted(in *inst, a *bufferAddress) {
	b := l.b
	var w formatWords
	var words [4]ir.Value
	n := int(in.Op.Arg)
	l.findFormatWords(&w, &a.vsharp, n)
	inRange := l.elementInRange(a, w[console.LayoutFormatSize])
	for i := range n {
		words[i] = l.loadChannel(a, &w, w[console.LayoutChannels+console.ChannelWords*i:], inRange)
	}
	if in.Op.Dst == isa.F16 {
		f := l.bufferFormat(in, &a.vsharp)
		for i, word := range words[:n] {
			words[i] = b.Select(l.isInteger(&f), word, b.halfNearest(b.floatOf(word)))
		}
		if !in.Op.Has(isa.HighHalf) {
			l.setHalves(in, words[:n])
			return
		}
	}
	l.receive(in, in.Dst, words)
}

func (l *memory) loadChannel(a *bufferAddress, w *formatWords, channel []ir.Value, inRange ir.Value) ir.Value {
	b, place, kind := l.b, channel[console.ChannelPlace], w[console.LayoutFormatKind]
	word := b.zero
	if !b.is(channel[console.ChannelMask], 0) {
		at := l.bufferLocation(a, b.shr(place, console.PlaceByte), inRange)
		word = l.loadWord(&at)
		if spare := b.field(place, console.PlaceSpare, 5); !b.is(spare, 0) {
			// The minimum is for an address that the hardware would align down.
			lead := b.Binary(ir.OpMinU, b.andImm(b.sub(place, b.shl(at.address.low, 3)), 31), spare)
			word = b.Binary(ir.OpShrS, b.Binary(ir.OpShl, word, lead), spare)
		}
		word = b.Binary(ir.OpShl, b.and(word, channel[console.ChannelMask]), b.field(place, console.PlaceShift, 4))
	}
	word = b.or(word, channel[console.ChannelFill])
	if b.is(kind, console.KindBits) {
		return word
	}
	fixed := b.Binary(ir.OpFDiv, b.Convert(ir.OpSToF, ir.F32, word), b.floatOf(channel[console.ChannelDivisor]))
	fixed = b.Binary(ir.OpFMax, fixed, b.floatOf(w[console.LayoutLeast]))
	return b.Select(b.equals(kind, console.KindBits), word, b.bitsOf(b.Select(b.equals(kind, console.KindHalf), b.halfToFloat(word), fixed)))
}
