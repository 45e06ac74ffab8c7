package ir

import (
	"slices"

	"shadercache/translator/internal/scratch"
)

// A Label names an open loop, switch or block as the target of a jump.
type Label int

// A Carried variable may change in a loop. Type is the best type for its phi, or Void
// for that of its value on entry.
type Carried struct {
	Var  Var
	Type Type
}

// flow is the builder's record of the open constructs and the variables.
type flow struct {
	open      []construct
	vars      []variable
	trail     []saved
	masks     []Var // scratch for merge
	region    region
	dead      bool    // no path leads here, so effects and assignments are dropped
	regions   region  // how many have been entered
	markers   []Value // and jumps
	snapshots int
	unread    []uint64 // see Unread
}

// The builder's own variables, which are unset between their uses.
const (
	pendingJump     Var = 0 // the code of a jump that is on its way out through several constructs
	guardedUnmapped Var = 1 // a mask, from a sparse fetch under a bounds check
	guardedResult   Var = 2 // four components, from an access under a bounds check
	ownVars             = 6
)

type construct struct {
	op     Op    // OpIf, OpLoop or OpSwitch
	opener Value // None if no marker stands for it: it is unreachable, or its condition is known
	outer  region
	trail  int // its length when the construct was opened

	edges    uint32
	arrivals []arrival
	escapes  []farJump

	divided bool // if: in its else arm; switch: has a default
	inCase  bool

	// Without markers: whether the else arm is reached, and whether the end is.
	elseReached, endReached bool

	carried   []carriedPhi
	backEdges []Value // for each continue, the value of each carried variable
	continues int
}

type carriedPhi struct {
	name       Var
	phi, entry Value
}

// A farJump has another loop or switch to leave before it reaches its target.
type farJump struct {
	op     Op
	target Label
}

func (j farJump) code() uint32 {
	if j.op == OpContinue {
		return uint32(2*j.target + 2)
	}
	return uint32(2*j.target + 1)
}

func (f *flow) reset() {
	*f = flow{open: f.open[:0], vars: scratch.Zeroed(f.vars, ownVars), markers: f.markers[:0], trail: f.trail[:0], masks: f.masks}
}

// Reachable reports whether any path leads to the next instruction.
func (b *Builder) Reachable() bool { return !b.dead }

func (b *Builder) top() *construct { return &b.open[len(b.open)-1] }

func (b *Builder) push(op Op) *construct {
	b.open = slices.Grow(b.open, 1)[:len(b.open)+1]
	c := b.top()
	c.op, c.opener, c.outer, c.trail = op, None, b.region, len(b.trail)
	c.edges, c.continues, c.divided, c.inCase, c.elseReached, c.endReached = 0, 0, false, false, false, false
	c.arrivals, c.escapes, c.carried, c.backEdges = c.arrivals[:0], c.escapes[:0], c.carried[:0], c.backEdges[:0]
	return c
}

func (b *Builder) mark(op Op, flags Flags, arg Value) Value {
	v := b.append(op, Void, flags, arg, None, None)
	b.markers = append(b.markers, v)
	return v
}

func (b *Builder) enterRegion() {
	b.regions++
	b.region, b.dead = b.regions, false
}

func (b *Builder) leaveRegion(c *construct) {
	b.rollBack(c.trail)
	b.forget(c.opener)
	b.region = c.outer
}

// close ends the innermost construct, whose last region has been left.
func (b *Builder) close(end Op) {
	c := b.top()
	b.mark(end, 0, None)
	b.dead = c.edges == 0
	b.merge(c)
	b.open = b.open[:len(b.open)-1]
	if len(c.escapes) > 0 {
		b.resumeJumps(c)
	}
}

// If opens a branch on a boolean.
func (b *Builder) If(cond Value) {
	c := b.push(OpIf)
	if b.dead {
		return
	}
	if bits, known := b.Const(cond); known && b.options.Optimize {
		b.dead, c.elseReached = bits == 0, bits == 0
		return
	}
	c.opener = b.mark(OpIf, 0, cond)
	b.enterRegion()
}

// Else begins the other arm of the innermost branch.
func (b *Builder) Else() {
	c := b.top()
	c.divided = true
	if c.opener == None {
		c.endReached, b.dead = !b.dead, !c.elseReached
		return
	}
	b.endArm(c)
	b.mark(OpElse, 0, None)
	b.enterRegion()
}

func (b *Builder) endArm(c *construct) {
	if !b.dead {
		b.arrive(c)
	}
	b.leaveRegion(c)
}

// EndIf closes the innermost branch.
func (b *Builder) EndIf() {
	c := b.top()
	if !c.divided {
		b.Else()
	}
	if c.opener == None {
		b.dead = b.dead && !c.endReached
		b.open = b.open[:len(b.open)-1]
		return
	}
	b.endArm(c)
	b.close(OpEndIf)
}

// Loop opens a loop that only a jump leaves. A variable that is not listed, once, as
// carried starts every iteration with the value it had before the loop.
func (b *Builder) Loop(carried []Carried) Label {
	c := b.push(OpLoop)
	if !b.dead {
		c.opener = b.mark(OpLoop, 0, None)
		b.enterRegion()
		for _, it := range carried {
			entry, t := b.vars[it.Var].value, it.Type
			if t == Void {
				t = b.phiType([]Value{entry})
			}
			phi := b.append(OpPhi, t, 0, None, None, None)
			c.carried = append(c.carried, carriedPhi{it.Var, phi, entry})
			b.Set(it.Var, phi)
		}
	}
	return Label(len(b.open) - 1)
}

// EndLoop closes the innermost loop. A path that gets here starts the next iteration.
func (b *Builder) EndLoop() {
	c := b.top()
	if c.opener == None {
		b.open = b.open[:len(b.open)-1]
		return
	}
	b.Continue(Label(len(b.open) - 1))
	for i, it := range c.carried {
		start := len(b.Lists)
		b.Lists = append(b.Lists, it.entry)
		for edge := range c.continues {
			b.Lists = append(b.Lists, c.backEdges[edge*len(c.carried)+i])
		}
		b.fitPhiArgs(b.Type(it.phi), b.Lists[start:])
		b.Insts[it.phi].Args = [3]Value{Value(start), Value(1 + c.continues)}
	}
	b.leaveRegion(c)
	b.close(OpEndLoop)
}

// Switch opens a choice by a word. A Case must come next.
func (b *Builder) Switch(selector Value) Label {
	c := b.push(OpSwitch)
	if !b.dead {
		c.opener = b.mark(OpSwitch, 0, selector)
	}
	return Label(len(b.open) - 1)
}

// Case begins a case of the innermost switch, for labels that no other case has. The
// case before it ends in a break.
func (b *Builder) Case(labels []uint32, isDefault bool) {
	c := b.top()
	if c.opener == None {
		return
	}
	b.endCase(c)
	var flags Flags
	if isDefault {
		flags, c.divided = Default, true
	}
	b.mark(OpCase, flags, Value(len(b.Lists)))
	b.Lists = append(b.Lists, Value(len(labels)))
	for _, label := range labels {
		b.Lists = append(b.Lists, Value(label))
	}
	c.inCase = true
	b.enterRegion()
}

func (b *Builder) endCase(c *construct) {
	if c.inCase {
		b.Break(Label(len(b.open) - 1))
		b.leaveRegion(c)
	}
}

// EndSwitch closes the innermost switch.
func (b *Builder) EndSwitch() {
	c := b.top()
	if c.opener == None {
		b.open = b.open[:len(b.open)-1]
		return
	}
	if !c.divided {
		b.Case(nil, true)
	}
	b.endCase(c)
	b.close(OpEndSwitch)
}

// Block opens code that runs once, and that a break leaves early.
func (b *Builder) Block() Label {
	label := b.Switch(b.U32(0))
	b.Case(nil, true)
	return label
}

// EndBlock closes the innermost block.
func (b *Builder) EndBlock() { b.EndSwitch() }

// Break jumps to the end of any open loop, switch or block.
func (b *Builder) Break(target Label) { b.jump(farJump{OpBreak, target}) }

// Continue jumps to the start of any open loop.
func (b *Builder) Continue(target Label) { b.jump(farJump{OpContinue, target}) }

// Return ends the invocation.
func (b *Builder) Return() { b.endPath(OpReturn) }

// Kill ends a pixel's invocation and discards the pixel.
func (b *Builder) Kill() { b.endPath(OpKill) }

func (b *Builder) endPath(op Op) {
	if !b.dead {
		b.mark(op, 0, None)
		b.dead = true
	}
}

func (b *Builder) jump(j farJump) {
	if b.dead {
		return
	}
	c := &b.open[j.target]
	switch way := b.inTheWay(j); {
	case way != nil:
		if !slices.Contains(way.escapes, j) {
			way.escapes = append(way.escapes, j)
		}
		b.Set(pendingJump, b.U32(j.code()))
		b.arrive(way)
		b.endPath(OpBreak)
		return
	case j.op == OpBreak:
		b.arrive(c)
	default:
		for _, it := range c.carried {
			c.backEdges = append(c.backEdges, b.vars[it.name].value)
		}
		c.continues++
		b.snapshots += len(c.carried)
	}
	b.endPath(j.op)
}

// inTheWay returns the construct that a jump must break out of first, if it cannot go
// straight to its target.
func (b *Builder) inTheWay(j farJump) *construct {
	var innermost *construct
	for i := len(b.open) - 1; i > int(j.target); i-- {
		c := &b.open[i]
		if c.op == OpIf {
			continue
		}
		if innermost == nil {
			innermost = c
		}
		if j.op == OpBreak || c.op == OpLoop {
			return innermost
		}
	}
	return nil
}

// resumeJumps sends on the jumps that had to break out of c, which has just closed.
func (b *Builder) resumeJumps(c *construct) {
	// The branches below take over c's place on the stack, but leave its list of
	// escapes as it is in memory, since a branch has none.
	escapes := c.escapes
	b.unread = nil
	code := b.Take(pendingJump, U32)
	for _, j := range escapes {
		b.If(b.BinaryImm(OpEq, code, j.code()))
		b.jump(j)
		b.EndIf()
	}
}
