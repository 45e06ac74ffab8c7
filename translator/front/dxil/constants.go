package dxil

// The records of a block of constants.
const (
	constantSetType     = 1
	constantNull        = 2
	constantUndef       = 3
	constantInteger     = 4
	constantFloat       = 6
	constantAggregate   = 7
	constantString      = 8
	constantCString     = 9
	constantCast        = 11
	constantGEP         = 12
	constantInBoundsGEP = 20
	constantData        = 22
)

func (m *Module) readConstants() {
	t := m.derive(derivedType{kind: IntType, count: 32})
	for code := range m.records {
		if code == constantSetType {
			t = m.typeID(m.fields(1)[0])
			continue
		}
		v := Value{Type: t, parts: span{start: uint32(len(m.operands))}}
		m.readConstant(code, &v)
		v.parts.length = uint32(len(m.operands)) - v.parts.start
		m.addValue(v)
	}
}

// signed decodes a number that keeps its sign in bit 0. Minus zero stands for the least number.
func signed(number uint64) uint64 {
	switch {
	case number&1 == 0:
		return number >> 1
	case number == 1:
		return 1 << 63
	}
	return -(number >> 1)
}

func (m *Module) readConstant(code uint32, v *Value) {
	switch fields := m.r.Operands; code {
	case constantNull:
		v.Kind = Zero
		if kind := m.Types[v.Type].Kind; kind == IntType || kind == FloatType {
			v.Kind = Number
		}
	case constantUndef:
		v.Kind = Undefined
	case constantInteger:
		v.Kind, v.Bits = Number, signed(m.fields(1)[0])
	case constantFloat:
		v.Kind, v.Bits = Number, m.fields(1)[0]
	case constantAggregate:
		v.Kind = Aggregate
		for _, part := range fields {
			m.operands = append(m.operands, m.absolute(part))
		}
	case constantData, constantString, constantCString:
		v.Kind = Data
		for _, bits := range fields {
			m.operands = append(m.operands, uint32(bits), uint32(bits>>32))
		}
	case constantCast:
		if op := m.fields(3)[0]; op != uint64(BitCast) && op != uint64(AddrSpaceCast) {
			m.malformed("DXIL has no constant cast of kind %d", op)
		}
		v.Kind, v.Bits = Expression, uint64(Cast)
		m.operands = append(m.operands, m.absolute(fields[2]))
	case constantGEP, constantInBoundsGEP:
		// Pairs of a type and a value, which may follow the type that the pointer points to.
		v.Kind, v.Bits = Expression, uint64(ElementPointer)
		for i := 1 + len(m.fields(2))%2; i < len(fields); i += 2 {
			m.operands = append(m.operands, m.absolute(fields[i]))
		}
	default:
		m.malformed("DXIL has no constant of code %d", code)
	}
}
