package lower

import (
	"math"
	"math/bits"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

func (l *Lifter) scalarLoad(in *inst) {
	defs, views := l.defsOf(in), needBits
	if l.wave {
		views |= needLane
	}
	var wanted, demanded uint32
	for i := range defs {
		if defs[i].demand&views != 0 {
			wanted |= 1 << i
		}
		demanded |= uint32(defs[i].demand)
	}
	if demanded == 0 {
		return
	}
	var words [16]ir.Value
	if wanted != 0 && in.Op.Has(isa.FromBuffer) {
		l.loadConstants(in, wanted, &words)
		wanted = 0
	}
	for ; wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted)
		switch id := valueID(in.defs.first) + valueID(i); {
		case l.isFlattened(in, id):
			words[i] = l.tableValue(l.values[id].expr)
		case in.is(readsTable):
			words[i] = l.tableWord(in, i)
		default:
			address := l.offsetBy(l.pairOf(in, in.Base, isa.U64), l.word(in, in.SOffset))
			address, _ = l.addPairs(address, l.widened(l.u32(uint32(in.Imm)+4*uint32(i)), l.gen == isa.RDNA2))
			words[i] = l.loadWord(&location{space: inPages, address: address, valid: l.yes})
		}
	}
	for i := range defs {
		if defs[i].demand == needBits {
			l.setBits(&defs[i], words[i])
		} else if defs[i].demand != 0 {
			l.setInteger(valueID(in.defs.first)+valueID(i), words[i])
		}
	}
}

// loadConstants is s_buffer_load, for the words whose bits are set in wanted.
func (l *Lifter) loadConstants(in *inst, wanted uint32, words *[16]ir.Value) {
	var v vsharp
	l.findVsharp(&v, in)
	offset := l.u32(uint32(in.Imm) &^ 3)
	if in.SOffset != isa.None {
		offset = l.andImm(l.addImm(l.word(in, in.SOffset), uint32(in.Imm)), ^uint32(3))
	}
	for l.openBuffer(&v); wanted != 0; wanted &= wanted - 1 {
		i := bits.TrailingZeros32(wanted)
		words[i] = l.scalarWord(&v, offset, uint32(i), v.bound != nil && l.isFixedOffset(offset))
	}
}

// isFixedOffset reports whether an offset is a constant, from which no load's bytes wrap.
func (l *Lifter) isFixedOffset(offset ir.Value) bool {
	value, known := l.b.Const(offset)
	return known && value <= math.MaxInt32
}

// scalarWord reads word n from an offset in a buffer. If that is fixed, every load from the
// buffer counts from the same word, which lets a driver join them.
func (l *Lifter) scalarWord(v *vsharp, offset ir.Value, n uint32, fixed bool) ir.Value {
	at, bytes := v.origin, l.addImm(offset, 4*n)
	if at.valid = l.below(bytes, l.layout(v, console.LayoutSize)); fixed {
		return l.loadFromBuffer(&at, l.addImm(l.add(l.shr(at.address.low, 2), l.shr(offset, 2)), n))
	}
	return l.loadWord(new(l.within(at, bytes, at.valid)))
}
