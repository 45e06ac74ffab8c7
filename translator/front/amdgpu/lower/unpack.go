package lower

import (
	"math"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// formatWords are those of a console.BufferLayout from LayoutFormatSize on. The others are None.
type formatWords [console.LayoutWords]ir.Value

func (l *Lifter) findFormatWords(w *formatWords, v *vsharp, channels int) {
	end := console.LayoutChannels + console.ChannelWords*channels
	if v.bound != nil && v.in.Op.Family == isa.MUBUF && !v.bound.formatFolds {
		for n := console.LayoutFormatSize; n < end; n++ {
			w[n] = l.bufferTableWord(v, n)
		}
		return
	}
	f := l.bufferFormat(v.in, v)
	widths, knownWidths := l.b.Const(f.widths)
	number, knownNumber := l.b.Const(f.number)
	selects, knownSelects := l.b.Const(f.selects)
	if !knownWidths || !knownNumber || !knownSelects {
		l.decodeFormatWords(w, &f, channels)
		return
	}
	var layout console.BufferLayout
	layout.SetFormat(uint32(widths), uint32(number), uint32(selects))
	for n := console.LayoutFormatSize; n < end; n++ {
		w[n] = l.u32(layout[n])
	}
}

// decodeFormatWords does in the module what console.BufferLayout.SetFormat does in the client.
func (l *Lifter) decodeFormatWords(w *formatWords, f *bufferFormat, channels int) {
	b, isFloat, unit := &l.b, l.equals(f.number, console.NumberFloat), l.bitsOf(l.b.F32(1))
	plain := l.or(l.isInteger(f), l.equals(l.field(f.widths, 0, 8), 32))
	w[console.LayoutFormatSize] = f.size
	w[console.LayoutFormatKind] = b.Select(plain, l.u32(console.KindBits), b.Select(isFloat, l.u32(console.KindHalf), l.u32(console.KindFixed)))
	w[console.LayoutLeast] = l.bitsOf(b.Select(l.equals(f.number, console.NumberSnorm), b.F32(-1), b.F32(float32(math.Inf(-1)))))
	noZero := l.hasNoZero(f)
	one := b.Select(plain, b.Select(l.isInteger(f), l.u32(1), unit), b.Select(isFloat, l.u32(console.HalfOne), l.u32(1)))
	for i := range channels {
		choice, words := l.field(f.selects, 3*uint32(i), 3), w[console.LayoutChannels+console.ChannelWords*i:]
		c := l.component(f, l.andImm(choice, 3))
		present, spare := l.and(b.BinaryImm(ir.OpGeU, choice, selectX), l.nonZero(c.width)), l.sub(l.u32(32), c.width)
		shift := b.Select(isFloat, l.halfShift(&c), l.oneIf(noZero))
		words[console.ChannelPlace] = l.orZero(present, l.or(
			l.or(l.sub(spare, l.andImm(c.offset, 7)), l.shl(spare, console.PlaceSpare)),
			l.or(l.shl(shift, console.PlaceShift), l.shl(l.shr(c.offset, 3), console.PlaceByte))))
		words[console.ChannelMask] = l.orZero(present, l.or(c.ones, b.Mask(l.and(c.signed, l.not(isFloat)))))
		divisor := b.Convert(ir.OpUToF, ir.F32, b.Select(noZero, c.ones, c.highest))
		words[console.ChannelDivisor] = b.Select(l.and(present, l.isNormalized(f)), l.bitsOf(divisor), unit)
		words[console.ChannelFill] = b.Select(l.equals(choice, selectOne), one, l.oneIf(l.and(present, noZero)))
	}
}

func (l *Lifter) loadFormatted(in *inst, a *bufferAddress) {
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
			words[i] = l.b.Select(l.isInteger(&f), word, l.halfNearest(l.floatOf(word)))
		}
		if !in.Op.Has(isa.HighHalf) {
			l.setHalves(in, words[:n])
			return
		}
	}
	l.receive(in, in.Dst, words)
}

func (l *Lifter) loadChannel(a *bufferAddress, w *formatWords, channel []ir.Value, inRange ir.Value) ir.Value {
	b, place, kind := &l.b, channel[console.ChannelPlace], w[console.LayoutFormatKind]
	word := l.zero
	if !l.is(channel[console.ChannelMask], 0) {
		at := l.bufferLocation(a, l.shr(place, console.PlaceByte), inRange)
		word = l.loadWord(&at)
		if spare := l.field(place, console.PlaceSpare, 5); !l.is(spare, 0) {
			// The minimum is for an address that the hardware would align down.
			lead := b.Binary(ir.OpMinU, l.andImm(l.sub(place, l.shl(at.address.low, 3)), 31), spare)
			word = b.Binary(ir.OpShrS, b.Binary(ir.OpShl, word, lead), spare)
		}
		word = b.Binary(ir.OpShl, l.and(word, channel[console.ChannelMask]), l.field(place, console.PlaceShift, 4))
	}
	if word = l.or(word, channel[console.ChannelFill]); l.is(kind, console.KindBits) {
		return word
	}
	fixed := b.Binary(ir.OpFDiv, b.Convert(ir.OpSToF, ir.F32, word), l.floatOf(channel[console.ChannelDivisor]))
	fixed = b.Binary(ir.OpFMax, fixed, l.floatOf(w[console.LayoutLeast]))
	return b.Select(l.equals(kind, console.KindBits), word, l.bitsOf(b.Select(l.equals(kind, console.KindHalf), l.halfToFloat(word), fixed)))
}
