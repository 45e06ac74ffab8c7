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
	phi     Value  // scratch: 1 + where the operands of its phi start in Func.Lists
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
	vars := b.vars
	for _, old := range b.trail[length:] { // a region saves each variable once
		vars[old.name].value, vars[old.name].savedIn = old.value, old.savedIn
	}
	b.trail = b.trail[:length]
}

// Unread gives a bit for each of the first variables, set for those that no path reads after the
// next break or end of an arm. They get no phi for it.
func (b *Builder) Unread(bits []uint64) { b.unread = bits }

func (f *flow) isRead(name Var) bool {
	at := uint(name) / 64
	return at >= uint(len(f.unread)) || f.unread[at]>>(name%64)&1 == 0
}

// arrive records an edge from here to the end of c.
func (b *Builder) arrive(c *construct) {
	changed, arrivals := b.trail[c.trail:], c.arrivals
	for i := range changed {
		if name := changed[i].name; b.isRead(name) {
			arrivals = append(arrivals, arrival{name, b.vars[name].value, c.edges})
		}
	}
	c.arrivals, c.edges = arrivals, c.edges+1
	b.snapshots += len(changed)
}

// merge makes the phis after the end of c, whose assignments have been rolled back.
func (b *Builder) merge(c *construct) {
	if len(c.arrivals) == 0 || b.Size() > MaxSize {
		return
	}
	vars, lists, edges, merged := b.vars, b.Lists, int(c.edges), 0
	for _, a := range c.arrivals {
		it := &vars[a.name]
		if it.phi == 0 && len(lists) <= MaxSize {
			start := len(lists)
			lists = append(lists, it.value, it.value)
			for len(lists) < start+edges {
				lists = append(lists, it.value)
			}
			lists, it.phi, c.arrivals[merged].name = lists[:start+edges], Value(start+1), a.name
			merged++
		}
		if it.phi != 0 {
			lists[it.phi-1+Value(a.edge)] = a.value
		}
	}
	b.Lists, b.masks = lists, b.masks[:0]
	for _, a := range c.arrivals[:merged] {
		it := &vars[a.name]
		start := it.phi - 1
		it.phi = 0
		b.Set(a.name, b.mergeOne(a.name, start, c))
	}
	for _, name := range b.masks { // only now, since nothing may stand among the phis
		b.Set(name, b.Mask(vars[name].value))
	}
}

// The kinds of a phi's operand. A constant or a choice, which may be a mask, is of neither.
const (
	computed = 1 << iota
	unfit    // may need another type, or a value
)

var phiOperands = func() (kinds [256]uint8) {
	for op := range kinds {
		kinds[op] = computed
	}
	kinds[OpConst], kinds[OpSelect], kinds[OpBitcast], kinds[OpNop] = 0, 0, unfit, unfit
	return kinds
}()

func (b *Builder) mergeOne(name Var, start Value, c *construct) Value {
	insts, args := b.Insts, b.Lists[start:][:c.edges]
	first, kinds, differ, types := args[0], uint8(0), None, Void
	t := insts[first].Type
	for _, arg := range args {
		in := &insts[arg]
		kinds, differ, types = kinds|phiOperands[in.Op], differ|(arg^first), types|(in.Type^t)
	}
	if differ == 0 && (first < c.opener || b.isConst(first)) {
		return first
	}
	if types != 0 || kinds != computed && t != Bool {
		if kinds&computed == 0 && b.options.Optimize && b.unmask(args) {
			b.masks = append(b.masks, name)
		}
		t = b.phiType(args)
		b.fitPhiArgs(t, args)
	}
	return b.append(OpPhi, t, 0, start, Value(c.edges), None)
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
		if in := &b.Insts[arg]; in.Type == t {
			continue
		} else if in.Op == OpConst || arg == None {
			args[i] = b.ConstOf(t, in.bits())
		} else {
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
