package lower

import (
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A vector holds a value for some of a register's four components. Each has the type
// that it was made with, and is cast only where another is wanted.
type vector = d3d.Vector

// firstLanes returns the mask of the first n components.
func firstLanes(n int) uint8 { return 1<<n - 1 }

// picked returns the components that an operand's swizzle takes for the given lanes.
func picked(o *dxbc.Operand, lanes uint8) (components uint8) {
	for rest := lanes; rest != 0; rest &= rest - 1 {
		components |= 1 << o.Swizzle[lowest(rest)]
	}
	return components
}

func swizzle(o *dxbc.Operand, v vector) vector {
	return vector{v[o.Swizzle[0]&3], v[o.Swizzle[1]&3], v[o.Swizzle[2]&3], v[o.Swizzle[3]&3]}
}

// pick takes some lanes of an operand's swizzle from an IR vector, or from a scalar.
func (l *Lifter) pick(v *vector, whole ir.Value, o *dxbc.Operand, lanes uint8) {
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		v[lane] = l.b.Extract(whole, int(o.Swizzle[lane]))
	}
}

// read reads some lanes of an operand as the type t, with its modifiers. For Void the
// bits keep their type, unless there is a modifier, which then takes them for floats.
func (l *Lifter) read(v *vector, o *dxbc.Operand, lanes uint8, t ir.Type) {
	if t == ir.Void && o.Modifier != 0 {
		t = ir.F32
	}
	l.readBits(v, o, lanes, t)
	if o.Modifier != 0 {
		for rest := lanes; rest != 0; rest &= rest - 1 {
			x := &v[lowest(rest)&3]
			*x = l.modify(o.Modifier, *x)
		}
	}
}

// readUntyped is read for a caller that will take each lane as the type t itself.
func (l *Lifter) readUntyped(v *vector, o *dxbc.Operand, lanes uint8, t ir.Type) {
	switch {
	case o.Modifier != 0:
		l.read(v, o, lanes, t)
	case o.File == dxbc.Temp:
		l.b.GetFour(v, l.temp(o), &o.Swizzle)
	case o.File == dxbc.Immediate32:
		l.readImmediate(v, o, lanes, t)
	default:
		l.readBits(v, o, lanes, t)
	}
}

// source is read for instructions that are too rare for a copy to matter.
func (l *Lifter) source(o *dxbc.Operand, lanes uint8, t ir.Type) (v vector) {
	l.read(&v, o, lanes, t)
	return v
}

func (l *Lifter) scalar(o *dxbc.Operand, t ir.Type) ir.Value {
	if o.File == dxbc.Temp && o.Modifier == 0 && t != ir.Void {
		return l.b.As(t, l.b.Get(l.temp(o)+ir.Var(o.Swizzle[0])))
	}
	var v vector
	l.read(&v, o, 1, t)
	return v[0]
}

// joined reads the first n lanes of an operand as one IR vector.
func (l *Lifter) joined(o *dxbc.Operand, n int, t ir.Type) ir.Value {
	if whole := l.wholeRegister(o); n > 1 && o.Modifier == 0 && l.b.Type(whole).Scalar() == t && l.b.Insts[whole].Op != ir.OpVector {
		s := &o.Swizzle
		return l.b.Swizzle(whole, n, uint32(s[0]|s[1]<<2|s[2]<<4|s[3]<<6))
	}
	var v vector
	l.read(&v, o, firstLanes(n), t)
	return l.b.Vector(v[:n]...)
}

func (l *Lifter) modify(m dxbc.Modifier, v ir.Value) ir.Value {
	b := &l.b
	isFloat := b.Type(v).IsFloat()
	switch {
	case m&dxbc.Absolute == 0:
	case isFloat:
		v = b.Unary(ir.OpFAbs, v)
	default:
		v = b.Binary(ir.OpMaxS, v, b.Unary(ir.OpNeg, v))
	}
	switch {
	case m&dxbc.Negate == 0:
		return v
	case isFloat:
		return b.Unary(ir.OpFNeg, v)
	}
	return b.Unary(ir.OpNeg, v)
}

// readBits reads some lanes of an operand without its modifiers, as the type t unless that is Void.
func (l *Lifter) readBits(v *vector, o *dxbc.Operand, lanes uint8, t ir.Type) {
	b := &l.b
	switch o.File {
	case dxbc.Temp:
		first := l.temp(o)
		for rest := lanes; rest != 0; rest &= rest - 1 {
			lane := lowest(rest) & 3
			x := b.Get(first + ir.Var(o.Swizzle[lane]))
			if t != ir.Void && b.Type(x) != t {
				x = b.Bitcast(t, x)
			}
			v[lane] = x
		}
		return
	case dxbc.Immediate32, dxbc.Immediate64:
		l.readImmediate(v, o, lanes, max(t, ir.U32))
		return
	}
	whole := l.wholeRegister(o)
	if whole != ir.None {
		l.pick(v, whole, o, lanes)
	} else {
		*v = swizzle(o, l.register(o, picked(o, lanes)))
	}
	if t != ir.Void && b.Type(whole).Scalar() != t {
		for rest := lanes; rest != 0; rest &= rest - 1 {
			lane := lowest(rest) & 3
			v[lane] = b.Bitcast(t, v[lane])
		}
	}
}

func (l *Lifter) readImmediate(v *vector, o *dxbc.Operand, lanes uint8, t ir.Type) {
	if o.Components == 1 && o.File == dxbc.Immediate32 {
		x := l.b.ConstOf(t, uint64(o.Values[0]))
		v[0], v[1], v[2], v[3] = x, x, x, x
		return
	}
	last, lastBits := ir.None, uint32(0)
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		if bits := o.Values[o.Swizzle[lane]&3]; last == ir.None || bits != lastBits {
			last, lastBits = l.b.ConstOf(t, uint64(bits)), bits
		}
		v[lane] = last
	}
}

// wholeRegister returns an operand's register if that is one IR vector, and else None.
func (l *Lifter) wholeRegister(o *dxbc.Operand) ir.Value {
	switch o.File {
	case dxbc.ConstantBuffer:
		return l.constantRow(o)
	case dxbc.Input:
		return l.plainInput(o)
	}
	return ir.None
}

// register reads some components of any other register, before the operand's swizzle.
func (l *Lifter) register(o *dxbc.Operand, components uint8) vector {
	switch o.File {
	case dxbc.Input, dxbc.InputControlPoint, dxbc.OutputControlPoint, dxbc.PatchConstant, dxbc.Output:
		return l.readInterface(o, components)
	case dxbc.IndexableTemp:
		return l.readArray(o, components)
	case dxbc.ImmediateConstantBuffer:
		return l.readImmediateConstants(o, components)
	case dxbc.This:
		return l.d3d.Split(l.instanceRow(l.index(o, 0), thisRow), components)
	}
	return l.readSpecialInput(o.File, components)
}

// index returns an operand's n-th index.
func (l *Lifter) index(o *dxbc.Operand, n int) ir.Value { return l.indexFrom(o, n, 0) }

// indexFrom returns an operand's n-th index, counted from first.
func (l *Lifter) indexFrom(o *dxbc.Operand, n int, first uint32) ir.Value {
	if relative := l.p.Relative(o, n); relative != nil {
		return l.b.BinaryImm(ir.OpAdd, l.scalar(relative, ir.U32), o.Values[n]-first)
	}
	return l.b.U32(o.Values[n] - first)
}

// condition returns the test of a conditional instruction.
func (l *Lifter) condition(o *dxbc.Operand) ir.Value {
	if l.in.TestsNonZero() {
		return l.b.NonZero(l.scalar(o, ir.U32))
	}
	return l.b.BinaryImm(ir.OpEq, l.scalar(o, ir.U32), 0)
}

// lanesOf returns the components that a result operand takes.
func lanesOf(o *dxbc.Operand) uint8 {
	switch {
	case o.File == dxbc.Null:
		return 0
	case o.Components == 0:
		return 1
	}
	return o.Mask
}

// store writes an instruction's result, saturated if it asks for that.
func (l *Lifter) store(o *dxbc.Operand, v *vector) {
	if l.in.Saturates() {
		l.saturate(v, lanesOf(o))
	}
	if o.File == dxbc.Temp {
		l.b.SetFour(l.temp(o), lanesOf(o), v)
	} else {
		l.assign(o, *v)
	}
}

func (l *Lifter) saturate(v *vector, lanes uint8) {
	for rest := lanes; rest != 0; rest &= rest - 1 {
		lane := lowest(rest) & 3
		v[lane] = l.b.Unary(ir.OpSaturate, l.b.Bitcast(ir.F32, v[lane]))
	}
}

func (l *Lifter) write(o *dxbc.Operand, v vector) { l.store(o, &v) }

// writeBoth stores two results. A relative index in the second must not see the first.
func (l *Lifter) writeBoth(o []dxbc.Operand, first, second vector) {
	if o[0].File == dxbc.Temp && o[1].File != dxbc.Temp {
		l.write(&o[1], second)
		l.write(&o[0], first)
		return
	}
	l.write(&o[0], first)
	l.write(&o[1], second)
}

func (l *Lifter) assign(o *dxbc.Operand, v vector) {
	b := &l.b
	switch o.File {
	case dxbc.Null:
	case dxbc.Temp:
		b.SetFour(l.temp(o), lanesOf(o), &v)
	case dxbc.Output:
		l.assignOutput(o, v)
	case dxbc.IndexableTemp:
		array, _, index := l.arrayElement(o)
		for rest := lanesOf(o); rest != 0; rest &= rest - 1 {
			c := lowest(rest)
			b.Store(b.Handle(array.firstResource+uint32(c), ir.None, 0), index, b.Bitcast(ir.F32, v[c]), ir.Unchecked)
		}
	default:
		name, ok := l.scalarOutput(o.File)
		if !ok || lanesOf(o) != 1 {
			l.d3d.Malformed("%v cannot be written like this", o.File)
		}
		b.Set(name, v[0])
	}
}

func (l *Lifter) assignOutput(o *dxbc.Operand, v vector) {
	if !o.IsRelative(0) {
		l.b.SetFour(l.d3d.OutputVar(l.d3d.InRange("an o register", o.Values[0], 0, d3d.IORegisters-1)), lanesOf(o), &v)
		return
	}
	index := l.index(o, 0)
	for registers := l.candidates(dxbc.Output); registers != 0; registers &= registers - 1 {
		register := uint32(lowest(registers))
		isThis := l.b.BinaryImm(ir.OpEq, index, register)
		for rest := lanesOf(o); rest != 0; rest &= rest - 1 {
			name := l.d3d.OutputVar(register) + ir.Var(lowest(rest))
			l.b.Set(name, l.selectBits(isThis, v[lowest(rest)], l.b.Get(name)))
		}
	}
}

// selectBits chooses between two words of any types, in that of a computed one.
func (l *Lifter) selectBits(cond, x, y ir.Value) ir.Value {
	b := &l.b
	t := b.Type(x)
	if _, isConst := b.Const(x); isConst {
		t = b.Type(y)
	}
	return b.Select(cond, b.Bitcast(t, x), b.Bitcast(t, y))
}
