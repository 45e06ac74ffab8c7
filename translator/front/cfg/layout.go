package cfg

import "shadercache/translator/internal/scratch"

// A Layout is the order and the loops that a graph has once it is structured. An edge leads to
// a node of the same rank or a lower one only within a loop, and a loop's nodes are together.
type Layout struct {
	Steps        []Step
	Order        []Node  // as the steps have them
	Rank         []int32 // by node: its place in Order
	Predecessors Graph   // each list is by rank
	Loops        []LoopInfo
	LoopOf       []int32 // by node: its innermost loop, or NoLoop
}

// NoLoop is the loop of what lies outside any.
const NoLoop = -1

// A LoopInfo is what one Loop step holds. Loops are numbered in the order of their steps.
type LoopInfo struct {
	First, End  int32 // its part of Layout.Order
	Outer       int32 // or NoLoop
	Irreducible bool  // it has several entries, and starts with a Dispatch
}

// Has reports whether the node of a rank is in the loop.
func (l *LoopInfo) Has(rank int32) bool { return rank >= l.First && rank < l.End }

// LayOut makes l describe the steps that a Structurizer gave for g. It keeps them.
func (l *Layout) LayOut(g *Graph, steps []Step) {
	l.Steps, l.Order, l.Loops = steps, l.Order[:0], l.Loops[:0]
	l.Rank, l.LoopOf = scratch.Zeroed(l.Rank, g.Len()), scratch.Zeroed(l.LoopOf, g.Len())
	open := int32(NoLoop)
	for _, step := range steps {
		rank := int32(len(l.Order))
		switch step.Kind {
		case Loop:
			l.Loops = append(l.Loops, LoopInfo{First: rank, Outer: open, Irreducible: int(step.Node) >= g.Len()})
			open = int32(len(l.Loops) - 1)
		case EndLoop:
			l.Loops[open].End = rank
			open = l.Loops[open].Outer
		case Code:
			l.LoopOf[step.Node], l.Rank[step.Node] = open, rank
			l.Order = append(l.Order, step.Node)
		}
	}
	l.Predecessors.Reverse(g, l.Order)
}

// IsBackward reports whether an edge starts another iteration of some loop.
func (l *Layout) IsBackward(from, to Node) bool { return l.Rank[to] <= l.Rank[from] }

// Repeats returns the loop that a backward edge goes round.
func (l *Layout) Repeats(from, to Node) int32 {
	loop := l.LoopOf[from]
	for !l.Loops[loop].Has(l.Rank[to]) {
		loop = l.Loops[loop].Outer
	}
	return loop
}

// IsLoopHeader reports whether a backward edge leads to a node.
func (l *Layout) IsLoopHeader(n Node) bool {
	from := l.Predecessors.Successors(n)
	return len(from) > 0 && l.IsBackward(from[len(from)-1], n)
}
