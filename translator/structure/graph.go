// Package structure turns any control-flow graph into nested branches, loops and blocks.
// No node is copied. Only a cycle with several entries costs a variable: its entries are
// reached through a dispatch on a label.
package structure

import (
	"errors"
	"slices"
)

// A Node is a basic block. Node 0 is the entry.
type Node int32

const none Node = -1

// A Graph lists each node's successors. A node with none ends the program, one with two
// goes to the first when its condition holds, and one with more is a switch.
type Graph struct {
	ends  []int32
	edges []Node
}

// Reset empties the graph and keeps its memory.
func (g *Graph) Reset() { g.ends, g.edges = g.ends[:0], g.edges[:0] }

// Add appends a node. Its successors need not exist yet.
func (g *Graph) Add(successors ...Node) Node {
	g.edges = append(g.edges, successors...)
	g.ends = append(g.ends, int32(len(g.edges)))
	return Node(len(g.ends) - 1)
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.ends) }

// Successors returns where a node can go.
func (g *Graph) Successors(n Node) []Node {
	if n == 0 {
		return g.edges[:g.ends[0]]
	}
	return g.edges[g.ends[n-1]:g.ends[n]]
}

// Reverse makes g the graph of the edges that leave the given nodes of src, turned
// round. Each node's list is in the order of from.
func (g *Graph) Reverse(src *Graph, from []Node) {
	g.ends = filled(g.ends, src.Len(), 0)
	total := int32(0)
	for _, n := range from {
		for _, s := range src.Successors(n) {
			g.ends[s]++
		}
	}
	for n, count := range g.ends {
		g.ends[n], total = total, total+count
	}
	g.edges = filled(g.edges, int(total), none)
	for _, n := range from {
		for _, s := range src.Successors(n) {
			g.edges[g.ends[s]] = n
			g.ends[s]++
		}
	}
}

func filled[T any](s []T, n int, value T) []T {
	s = slices.Grow(s[:0], n)[:n]
	for i := range s {
		s[i] = value
	}
	return s
}

// A Kind is what a step does.
type Kind uint8

// The values of Kind. A path that reaches EndLoop starts the next iteration, and one that
// reaches the end of a case leaves the switch.
const (
	Skip Kind = iota
	Code      // the instructions of Node
	If        // entered when Node goes to its successor number Arg
	Else
	EndIf
	Switch // on where Node goes
	Case   // successor number Arg of Node
	EndSwitch
	Loop // Arg is the position of its EndLoop
	EndLoop
	Block
	EndBlock
	Break    // Arg is the position of the Loop or Block
	Continue // Arg is the position of the Loop
	SetLabel // to Arg; always comes on the way to a Dispatch, with no Code between
	Dispatch // a switch on the label; the Arg of each Case is a label
)

// A Step is one line of the structured program.
type Step struct {
	Kind Kind
	Node Node
	Arg  int32
}

// MaxDepth bounds the nesting of constructs, well inside SPIR-V's limit of 1,023.
const MaxDepth = 800

// ErrTooComplex is returned for a graph that nests deeper than MaxDepth, or that would
// take far more than linear time.
var ErrTooComplex = errors.New("the control flow is too deeply nested or too tangled")

// A Structurizer keeps its memory from one graph to the next.
type Structurizer struct {
	g      Graph // the input, then the dispatches and label setters added to it
	inputs int
	labels []int32 // by node past the input's: the label that it sets, or -1 for a dispatch
	work   int     // steps of search left

	tree
	emitter
}

// Run returns the steps of a graph, valid until the next call. Every reachable node has
// one Code step, and those of a loop are together.
func (s *Structurizer) Run(g *Graph) ([]Step, error) {
	s.g.ends, s.g.edges = append(s.g.ends[:0], g.ends...), append(s.g.edges[:0], g.edges...)
	s.inputs, s.labels, s.work = g.Len(), s.labels[:0], 1<<20+256*(g.Len()+len(g.edges))
	if s.findDominators(); !s.reducible() {
		s.addDispatches()
		s.findDominators()
	}
	if s.work >= 0 {
		s.findLoops()
		s.placeFollowers()
	}
	if s.work < 0 || !s.emit() {
		return nil, ErrTooComplex
	}
	return s.steps, nil
}
