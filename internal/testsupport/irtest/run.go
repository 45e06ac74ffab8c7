// Package irtest runs the integer part of the IR with no driver, which is thousands of times
// quicker for a small program than compiling it.
//
// All the invocations of a workgroup, or of a quad, take each instruction together, under a mask.
// A device need not keep that order, so whatever depends on it is an error: a race in shared
// memory, a barrier that only some invocations reach, or a quad operation in a quad that has diverged.
package irtest

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

const (
	maxInvocations = 128
	maxIterations  = 1 << 12 // of all loops together
)

// A column has a word for each invocation. A boolean is 0 or 1.
type column = []uint32

// A group is a set of invocations.
type group [maxInvocations / 64]uint64

func (g group) with(h group) group    { return group{g[0] | h[0], g[1] | h[1]} }
func (g group) without(h group) group { return group{g[0] &^ h[0], g[1] &^ h[1]} }

func (g group) all(yield func(int) bool) {
	for i, rest := range g {
		for ; rest != 0; rest &= rest - 1 {
			if !yield(64*i + bits.TrailingZeros64(rest)) {
				return
			}
		}
	}
}

func (g group) where(test func(int) bool) (some group) {
	for i := range g.all {
		if test(i) {
			some[i/64] |= 1 << (i % 64)
		}
	}
	return some
}

// A construct is an open if, loop or switch.
type construct struct {
	opener              ir.Value
	waiting             group // for a later arm or case
	arrived, continuing group
}

// accesses says who has touched a word of shared memory since the last barrier.
type accesses struct{ readers, writers, atomics group }

// A Machine keeps its memory from one run to the next.
type Machine struct {
	f      *ir.Func
	live   []bool
	buffer []uint32

	size       int
	everyone   group
	active     group
	open       []construct
	iterations int

	words   []uint32
	values  [][4]column
	edges   []int // by break, continue, else and endif: its number among the edges to its target
	shared  map[uint32][]uint32
	touched map[uint32][]accesses
	err     error
}

// Run executes the live part of f, as one workgroup or as one quad of pixels. Every storage
// buffer is the one given, and every uniform buffer holds zeros.
func (m *Machine) Run(f *ir.Func, live []bool, buffer []uint32) error {
	size := 4
	if f.Info.Stage == contract.Compute {
		size = int(f.Info.Compute.WorkgroupSize[0])
	}
	if size > maxInvocations {
		return fmt.Errorf("a workgroup of %d", size)
	}
	*m = Machine{
		f: f, live: live, buffer: buffer, size: size, words: m.words, values: slices.Grow(m.values[:0], len(f.Insts))[:len(f.Insts)],
		shared: map[uint32][]uint32{}, touched: map[uint32][]accesses{},
	}
	m.everyone = group{^uint64(0), ^uint64(0)}.where(func(i int) bool { return i < size })
	m.active = m.everyone
	m.prepare()
	for v := ir.Value(1); int(v) < len(f.Insts) && m.err == nil; v++ {
		switch op := f.Insts[v].Op; {
		case !live[v] || op == ir.OpConst || op == ir.OpPhi:
		case op.IsMarker() || op.IsJump():
			v = m.control(v)
		case m.active != group{}:
			m.execute(v)
		}
	}
	return m.err
}

// prepare gives each value its column, and numbers the edges.
func (m *Machine) prepare() {
	f := m.f
	m.words = slices.Grow(m.words[:0], len(f.Insts)*m.size)[:len(f.Insts)*m.size]
	m.edges = make([]int, len(f.Insts))
	counts, reachable := make([]int, len(f.Insts)), true
	for i := range f.Insts {
		v := ir.Value(i)
		m.values[v][0] = m.words[i*m.size:][:m.size]
		target := ir.None
		switch op := f.Insts[v].Op; op {
		case ir.OpConst:
			word, _ := f.Const(v)
			m.fill(v, func(int) uint32 { return uint32(word) })
		case ir.OpLoop:
			counts[v] = 1
		case ir.OpContinue:
			target, reachable = f.Opener(v), false
		case ir.OpBreak:
			target, reachable = f.End(f.Opener(v)), false
		case ir.OpReturn, ir.OpKill:
			reachable = false
		case ir.OpElse, ir.OpEndIf:
			if reachable {
				target = f.End(f.Opener(v))
			}
			reachable = reachable || op == ir.OpElse || counts[v] > 0
		case ir.OpCase:
			reachable = true
		case ir.OpEndLoop, ir.OpEndSwitch:
			reachable = counts[v] > 0
		}
		if target != ir.None {
			m.edges[v] = counts[target]
			counts[target]++
		}
	}
}

func (m *Machine) fill(v ir.Value, word func(invocation int) uint32) {
	for i := range m.size {
		m.values[v][0][i] = word(i)
	}
}

// travel takes the active invocations along an edge, and gives the phis there their operands.
func (m *Machine) travel(marker ir.Value, edge int) (movers group) {
	movers, m.active = m.active, group{}
	if movers == (group{}) {
		return movers
	}
	var moved []uint32 // the phis may read each other
	for phi := range m.f.Phis(marker) {
		if m.live[phi] {
			moved = append(moved, m.values[m.f.Args(phi)[edge]][0]...)
		}
	}
	for phi := range m.f.Phis(marker) {
		if m.live[phi] {
			to := m.values[phi][0]
			for i := range movers.all {
				to[i] = moved[i]
			}
			moved = moved[m.size:]
		}
	}
	return movers
}

// control returns the instruction after which the run goes on.
func (m *Machine) control(v ir.Value) ir.Value {
	f, in := m.f, &m.f.Insts[v]
	switch in.Op {
	case ir.OpReturn, ir.OpKill:
		m.active = group{}
		return v
	case ir.OpIf:
		condition := m.values[in.Args[0]][0]
		taken := m.active.where(func(i int) bool { return condition[i] != 0 })
		m.open = append(m.open, construct{opener: v, waiting: m.active.without(taken)})
		m.active = taken
		return v
	case ir.OpSwitch:
		m.open = append(m.open, construct{opener: v, waiting: m.active})
		return v
	case ir.OpLoop:
		m.open = append(m.open, construct{opener: v})
		m.active = m.travel(v, 0)
		return v
	}
	c := &m.open[slices.IndexFunc(m.open, func(c construct) bool { return c.opener == f.Opener(v) })]
	switch in.Op {
	case ir.OpContinue:
		c.continuing = c.continuing.with(m.travel(c.opener, m.edges[v]))
	case ir.OpBreak, ir.OpElse, ir.OpEndIf:
		c.arrived = c.arrived.with(m.travel(f.End(c.opener), m.edges[v]))
	}
	switch {
	case in.Op == ir.OpElse:
		m.active = c.waiting
	case in.Op == ir.OpCase:
		selector := m.values[f.Insts[c.opener].Args[0]][0]
		m.active = c.waiting.where(func(i int) bool { return m.caseFor(c.opener, selector[i]) == v })
		c.waiting = c.waiting.without(m.active)
	case in.Op == ir.OpEndLoop && c.continuing != group{}:
		m.active, c.continuing = c.continuing, group{}
		m.iterations++
		if m.iterations > maxIterations {
			m.err = errors.New("a loop does not end")
		}
		return c.opener
	case in.Op.IsMarker():
		m.active, m.open = c.arrived, m.open[:len(m.open)-1]
	}
	return v
}

func (m *Machine) caseFor(opener ir.Value, selector uint32) (found ir.Value) {
	for c := m.f.Next(opener); c != m.f.End(opener); c = m.f.Next(c) {
		if slices.Contains(m.f.Labels(c), ir.Value(selector)) {
			return c
		}
		if m.f.Insts[c].Flags&ir.Default != 0 {
			found = c
		}
	}
	return found
}
