package dxbc

import "slices"

// maxIndexDepth limits registers that index registers that index registers.
const maxIndexDepth = 4

func (r *reader) operands(in *Inst, count int) {
	p := r.p
	first := len(p.operands)
	in.firstOperand, in.operands = uint32(first), uint8(count)
	p.operands = append(p.operands, make([]Operand, count)...)
	for i := range p.operands[first:] {
		r.operand(&p.operands[first+i], 0)
	}
	// The compiler pads some instructions, so words to spare are no fault.
	in.firstWord, in.Words = uint32(r.at), uint32(r.end-r.at)/4
}

func (r *reader) operand(o *Operand, depth int) {
	token := r.next()
	o.File, o.Indices = File(token>>12), uint8(token>>20&3)
	if o.File >= FileCount {
		r.fail("unknown register file")
	}
	if o.Lanes = lanesByToken[token%uint32(len(lanesByToken))]; !o.defined {
		r.fail("an operand selects its components in no known way")
	}
	for extended := token&extendedBit != 0; extended; {
		extended = r.modifiers(o)
	}
	if o.File == Immediate32 || o.File == Immediate64 {
		r.immediate(o)
		return
	}
	for i := range int(o.Indices) {
		const immediate32, immediate64, relative, relative32, relative64 = 0, 1, 2, 3, 4
		form := token >> (22 + 3*i) & 7
		if (form == immediate64 || form == relative64) && r.next() != 0 || form > relative64 {
			r.fail("an index is not a 32-bit number or a register")
		}
		if form != relative {
			o.Values[i] = r.next()
		}
		if form >= relative {
			o.relative[i] = r.relative(depth + 1)
		}
	}
}

// lanesByToken decodes the low 12 bits of an operand's token.
var lanesByToken = func() (table [1 << 12]Lanes) {
	for token := range table {
		table[token] = decodeLanes(token)
	}
	return table
}()

func decodeLanes(token int) Lanes {
	const none, one, four = 0, 1, 2
	l := Lanes{Components: 4, Selection: Selection(token >> 2 & 3), defined: true}
	switch count, bits := token&3, uint8(token>>4); {
	case count == none:
		return Lanes{defined: true}
	case count == one:
		return Lanes{Components: 1, Mask: 1, defined: true}
	case count != four || l.Selection > ByOne:
		return Lanes{}
	case l.Selection == ByMask:
		l.Mask, l.Swizzle = bits&0xf, [4]uint8{0, 1, 2, 3}
		// As a source, a mask of one component means that one, in whichever lane it is read.
		if only := slices.Index([]uint8{1, 2, 4, 8}, l.Mask); only >= 0 {
			l.Swizzle = [4]uint8{uint8(only), uint8(only), uint8(only), uint8(only)}
		}
	case l.Selection == BySwizzle:
		l.Swizzle = [4]uint8{bits & 3, bits >> 2 & 3, bits >> 4 & 3, bits >> 6}
		l.Mask = 1<<l.Swizzle[0] | 1<<l.Swizzle[1] | 1<<l.Swizzle[2] | 1<<l.Swizzle[3]
	default:
		bits &= 3
		l.Mask, l.Swizzle = 1<<bits, [4]uint8{bits, bits, bits, bits}
	}
	return l
}

// modifiers reads an extended operand token, and reports whether another follows.
func (r *reader) modifiers(o *Operand) bool {
	const empty, modifier = 0, 1
	token := r.next()
	switch kind := token & 0x3f; {
	case kind == modifier && Modifier(token>>6) <= Negate|Absolute:
		o.Modifier, o.Precision, o.NonUniform = Modifier(token>>6), uint8(token>>14&7), token>>17&1 != 0
	case kind != empty:
		r.fail("unknown operand modifier")
	}
	return token&extendedBit != 0
}

func (r *reader) immediate(o *Operand) {
	switch {
	case o.Components == 0 || o.Indices != 0:
		r.fail("an immediate has no value, or has an index")
	case o.Components == 4: // for doubles, two of them
		o.Values[0], o.Values[1], o.Values[2], o.Values[3] = r.next(), r.next(), r.next(), r.next()
	case o.File == Immediate64:
		o.Values[0], o.Values[1] = r.next(), r.next()
		o.Swizzle = [4]uint8{0, 1, 0, 1}
	default:
		o.Values[0] = r.next()
	}
}

func (r *reader) relative(depth int) uint32 {
	if depth > maxIndexDepth {
		r.fail("indices nest too deeply")
		return 0
	}
	var o Operand
	r.operand(&o, depth)
	r.p.relatives = append(r.p.relatives, o)
	return uint32(len(r.p.relatives))
}
