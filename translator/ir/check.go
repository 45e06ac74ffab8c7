package ir

import (
	"fmt"

	"shadercache/translator/internal/scratch"
)

// A Checker tests a Func against the rules of the IR. It keeps its memory between calls.
type Checker struct {
	f       *Func
	regions []region // by value
	closed  []bool   // by region
	stack   []checkedConstruct
	markers []Value
	here    region
	dead    bool
}

type checkedConstruct struct {
	opener           Value
	outer            region
	exits, continues int
	defaults         int
}

// Check returns the first broken rule in f, which is always a fault of ours.
func Check(f *Func) error { return new(Checker).Check(f) }

// Check is the function [Check], with the checker's memory.
func (c *Checker) Check(f *Func) error {
	*c = Checker{f: f, regions: scratch.Zeroed(c.regions, len(f.Insts)), closed: append(c.closed[:0], false), stack: c.stack[:0], markers: c.markers[:0]}
	for v := Value(1); int(v) < len(f.Insts); v++ {
		if problem := c.shape(v); problem != "" {
			return c.fault(v, problem)
		}
		if f.Insts[v].Op.is(marker | jump) {
			c.markers = append(c.markers, v)
		}
	}
	if err := f.link(c.markers); err != nil {
		return err
	}
	afterMarker := false
	for v := Value(1); int(v) < len(f.Insts); v++ {
		op := f.Insts[v].Op
		if op == OpPhi && !afterMarker {
			return c.fault(v, "does not follow a loop or an end")
		}
		if op != OpPhi && op != OpConst {
			afterMarker = op == OpLoop || op == OpEndIf || op == OpEndLoop || op == OpEndSwitch
		}
		if problem := c.instruction(v); problem != "" {
			return c.fault(v, problem)
		}
	}
	if !c.dead {
		return c.fault(Value(len(f.Insts)-1), "is not followed by a return")
	}
	return nil
}

func (c *Checker) fault(v Value, problem string) error {
	return fmt.Errorf("ir: instruction %d (%v, from offset %#x) %s", v, c.f.Insts[v].Op, c.f.Offset(v), problem)
}

// shape checks that v can be read at all.
func (c *Checker) shape(v Value) string {
	f := c.f
	in := &f.Insts[v]
	lists := uint64(len(f.Lists))
	switch start := uint64(in.Args[0]); {
	case ops[in.Op].rule == nil:
		return "is no operation"
	case ops[in.Op].args == list && start+uint64(in.Args[1]) > lists,
		in.Op == OpCase && (start >= lists || start+1+uint64(f.Lists[start]) > lists):
		return "has a list out of range"
	}
	for _, arg := range f.Args(v) {
		if int(arg) >= len(f.Insts) {
			return "has an operand out of range"
		}
	}
	return ""
}

func (c *Checker) inSight(arg, from Value) bool {
	return c.f.Insts[arg].Op == OpConst || arg < from && !c.closed[c.regions[arg]]
}

func (c *Checker) instruction(v Value) string {
	f := c.f
	in, args := &f.Insts[v], f.Args(v)
	c.regions[v] = c.here
	for _, arg := range args {
		if in.Op != OpPhi && !c.inSight(arg, v) {
			return fmt.Sprintf("uses %d, which is out of sight", arg)
		}
	}
	switch {
	case !ops[in.Op].rule(f, in, args):
		return "has the wrong types"
	case c.dead && (in.Op.is(effect) || in.Op == OpIf || in.Op == OpLoop || in.Op == OpSwitch):
		return "is unreachable"
	case in.Op.is(marker | jump):
		return c.control(v)
	}
	return ""
}

func (c *Checker) control(v Value) string {
	f := c.f
	op := f.Insts[v].Op
	switch op {
	case OpIf, OpLoop, OpSwitch:
		c.stack = append(c.stack, checkedConstruct{opener: v, outer: c.here})
		c.enter()
		c.dead = op == OpSwitch
		if op == OpLoop {
			return c.edge(v, &c.stack[len(c.stack)-1].continues, v)
		}
		return ""
	case OpReturn, OpKill:
		c.dead = true
		return ""
	case OpBreak, OpContinue:
		c.dead = true
		target := len(c.stack) - 1
		for c.stack[target].opener != f.Opener(v) {
			target--
		}
		if op == OpBreak {
			return c.edge(f.End(f.Opener(v)), &c.stack[target].exits, v)
		}
		return c.edge(f.Opener(v), &c.stack[target].continues, v)
	}
	return c.endRegion(v)
}

func (c *Checker) enter() {
	c.closed = append(c.closed, false)
	c.here, c.dead = region(len(c.closed)-1), false
}

// endRegion checks a marker that divides or closes a construct.
func (c *Checker) endRegion(v Value) string {
	in := &c.f.Insts[v]
	top := &c.stack[len(c.stack)-1]
	if !c.dead {
		if in.Op != OpElse && in.Op != OpEndIf {
			return "is reached without a jump"
		}
		if problem := c.edge(c.f.End(top.opener), &top.exits, v); problem != "" {
			return problem
		}
	}
	c.closed[c.here] = true
	if in.Op == OpElse || in.Op == OpCase {
		if in.Flags&Default != 0 {
			top.defaults++
		}
		c.enter()
		return ""
	}
	if in.Op == OpEndSwitch && top.defaults != 1 {
		return "closes a switch without exactly one default"
	}
	if !c.phisHave(v, top.exits) || in.Op == OpEndLoop && !c.phisHave(top.opener, top.continues) {
		return "has a phi without one operand for each edge"
	}
	c.here, c.dead = top.outer, top.exits == 0
	c.stack = c.stack[:len(c.stack)-1]
	return ""
}

// edge checks the operands that the phis after a marker have for the next edge there.
func (c *Checker) edge(marker Value, count *int, from Value) string {
	for phi := range c.f.Phis(marker) {
		if args := c.f.Args(phi); *count < len(args) && !c.inSight(args[*count], from) {
			return fmt.Sprintf("passes %d, which is out of sight, to a phi", args[*count])
		}
	}
	*count++
	return ""
}

func (c *Checker) phisHave(marker Value, edges int) bool {
	for phi := range c.f.Phis(marker) {
		if edges == 0 || len(c.f.Args(phi)) != edges {
			return false
		}
	}
	return true
}
