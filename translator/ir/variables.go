package ir

import (
	"math"
	"math/bits"
)

// A Var is a place that a front end assigns to, such as a register. The builder turns
// assignments into SSA values, with phis where paths meet. A variable that was never
// set reads as zero. On paths that meet, its values must have the same width.
type Var uint32

type variable struct {
	value   Value
	savedIn region // the region that has its earlier value on the trail
	phi     uint32 // scratch: 1 + its index in flow.merging
}

// saved is what a variable was before a region first set it.
type saved struct {
	name    Var
	value   Value
	savedIn region
}

// An arrival is a variable's value on one edge to a construct's end.
type arrival struct {
	name  Var
	value Value
	edge  uint32
}

// A merging variable has the operands of its phi in Func.Lists from start on.
type merging struct {
	name   Var
	start  Value
	result Value
	isMask bool
}

// NewVars adds n variables, numbered on from the one returned.
func (b *Builder) NewVars(n int) Var {
	first := Var(len(b.vars))
	b.vars = append(b.vars, make([]variable, n)...)
	return first
}

// Get returns the value of a variable here.
func (b *Builder) Get(name Var) Value {
	if v := b.vars[name].value; v != None {
		return v
	}
	return b.U32(0)
}

// Peek is Get with None for a variable that was never set.
func (b *Builder) Peek(name Var) Value { return b.vars[name].value }

// GetFour reads variables counted from first, with None for one that was never set.
// [Builder.As] turns that into zero.
func (b *Builder) GetFour(v *[4]Value, first Var, which *[4]uint8) {
	vars := (*[4]variable)(b.vars[first:])
	v[0], v[1], v[2], v[3] = vars[which[0]&3].value, vars[which[1]&3].value, vars[which[2]&3].value, vars[which[3]&3].value
}

// Take returns a variable's bits as the type t, and unsets it so that it gets no more phis.
func (b *Builder) Take(name Var, t Type) Value {
	v := b.vars[name].value
	if v == None {
		return b.Zero(t)
	}
	b.Set(name, None)
	return b.Bitcast(t, v)
}

// Set assigns to a variable.
func (b *Builder) Set(name Var, v Value) {
	if b.dead {
		return
	}
	it := &b.vars[name]
	if it.savedIn != b.region {
		b.trail = append(b.trail, saved{name, it.value, it.savedIn})
		it.savedIn = b.region
	}
	it.value = v
}

// SetFour assigns to those of four variables whose bit is set in a mask.
func (b *Builder) SetFour(first Var, mask uint8, v *[4]Value) {
	if b.dead {
		return
	}
	vars := (*[4]variable)(b.vars[first:])
	for rest := uint32(mask); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & 3
		if vars[i].savedIn != b.region {
			b.save(first, mask, v)
			return
		}
		vars[i].value = v[i]
	}
}

func (b *Builder) save(first Var, mask uint8, v *[4]Value) {
	for rest := uint32(mask); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros32(rest) & 3
		b.Set(first+Var(i), v[i])
	}
}

// rollBack undoes the assignments made since the trail had the given length.
func (b *Builder) rollBack(length int) {
	for i := len(b.trail) - 1; i >= length; i-- {
		old := b.trail[i]
		b.vars[old.name].value, b.vars[old.name].savedIn = old.value, old.savedIn
	}
	b.trail = b.trail[:length]
}

// Unread gives a bit for each of the first variables, set for those that no path reads after the
// next break or end of an arm. They get no phi for it.
func (b *Builder) Unread(bits []uint64) { b.unread = bits }

// arrive records an edge from here to the end of c.
func (b *Builder) arrive(c *construct) {
	changed := b.trail[c.trail:]
	for _, old := range changed {
		if at := uint(old.name) / 64; at >= uint(len(b.unread)) || b.unread[at]>>(old.name%64)&1 == 0 {
			c.arrivals = append(c.arrivals, arrival{old.name, b.vars[old.name].value, c.edges})
		}
	}
	c.edges++
	b.snapshots += len(changed)
}

// merge makes the phis after the end of c, whose assignments have been rolled back.
func (b *Builder) merge(c *construct) {
	b.merging = b.merging[:0]
	for _, a := range c.arrivals {
		it := &b.vars[a.name]
		if it.phi == 0 {
			if b.Size() > MaxSize {
				break
			}
			b.merging = append(b.merging, merging{name: a.name, start: Value(len(b.Lists))})
			it.phi = uint32(len(b.merging))
			for range c.edges {
				b.Lists = append(b.Lists, it.value)
			}
		}
		b.Lists[b.merging[it.phi-1].start+Value(a.edge)] = a.value
	}
	for i := range b.merging {
		b.mergeOne(&b.merging[i], c)
	}
	for _, m := range b.merging {
		b.vars[m.name].phi = 0
		if m.isMask {
			m.result = b.Mask(m.result)
		}
		b.Set(m.name, m.result)
	}
}

func (b *Builder) mergeOne(m *merging, c *construct) {
	args := b.Lists[m.start:][:c.edges]
	same := true
	for _, arg := range args {
		same = same && arg == args[0]
	}
	if same && (args[0] < c.opener || b.isConst(args[0])) {
		m.result = args[0]
		return
	}
	m.isMask = b.options.Optimize && b.unmask(args)
	t := b.phiType(args)
	b.fitPhiArgs(t, args)
	m.result = b.append(OpPhi, t, 0, m.start, Value(c.edges), None)
}

// unmask replaces operands that are all masks with their booleans.
func (b *Builder) unmask(args []Value) bool {
	for _, arg := range args {
		bits, isConst := b.Const(arg)
		flat := isConst && b.Type(arg) == U32 && (bits == 0 || bits == math.MaxUint32)
		if arg != None && !flat && b.maskCondition(arg) == None {
			return false
		}
	}
	for i, arg := range args {
		if args[i] = b.maskCondition(arg); args[i] == None {
			bits, _ := b.Const(arg)
			args[i] = b.Bool(bits != 0)
		}
	}
	return true
}

// phiType picks the type that needs the fewest casts: that of a computed operand.
func (b *Builder) phiType(args []Value) Type {
	t := U32
	for _, arg := range args {
		if arg != None {
			t = b.Type(b.uncast(arg))
			if !b.isConst(arg) {
				break
			}
		}
	}
	return t
}

// fitPhiArgs gives operands the phi's type where that takes no instruction.
func (b *Builder) fitPhiArgs(t Type, args []Value) {
	for i, arg := range args {
		if bits, isConst := b.Const(arg); isConst || arg == None {
			args[i] = b.ConstOf(t, bits)
		} else if b.Type(arg) != t {
			args[i] = b.uncast(arg)
		}
	}
}

// uncast looks through a cast between scalars.
func (b *Builder) uncast(v Value) Value {
	if in := &b.Insts[v]; in.Op == OpBitcast && in.Type.Count() == 1 && b.Type(in.Args[0]).Count() == 1 {
		return in.Args[0]
	}
	return v
}
