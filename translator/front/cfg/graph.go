// Package cfg turns any control-flow graph into nested branches, loops and blocks.
// No node is copied. Only a cycle with several entries costs a variable: its entries are
// reached through a dispatch on a label.
package cfg

import (
	"errors"

	"shadercache/translator/internal/scratch"
)

// A Node is a basic block. Node 0 is the entry.
type Node int32

const none Node = -1

// A Graph lists each node's successors. A node with none ends the program, one with two
// goes to the first when its condition holds, and one with more is a switch.
type Graph struct {
	lists  [][]Node // by node
	edges  []Node   // holds them
	counts []int32  // scratch for Reverse
}

// Reset empties the graph and keeps its memory.
func (g *Graph) Reset() { g.lists, g.edges = g.lists[:0], g.edges[:0] }

// Add appends a node. Its successors need not exist yet.
func (g *Graph) Add(successors ...Node) Node {
	edges := append(g.edges, successors...)
	g.lists, g.edges = append(g.lists, edges[len(g.edges):]), edges
	return Node(len(g.lists) - 1)
}

// Len returns the number of nodes.
func (g *Graph) Len() int { return len(g.lists) }

// Successors returns where a node can go.
func (g *Graph) Successors(n Node) []Node { return g.lists[n] }

// Reverse makes g the graph of the edges that leave the given nodes of src, turned
// round. Each node's list is in the order of from.
func (g *Graph) Reverse(src *Graph, from []Node) {
	counts, lists, edges := scratch.Zeroed(g.counts, src.Len()), scratch.Resized(g.lists, src.Len()), scratch.Resized(g.edges, len(src.edges))
	g.counts, g.lists, g.edges = counts, lists, edges
	for _, n := range from {
		for _, s := range src.lists[n] {
			counts[s]++
		}
	}
	first := int32(0)
	for n, count := range counts {
		lists[n], counts[n] = edges[first:first+count], first
		first += count
	}
	for _, n := range from {
		for _, s := range src.lists[n] {
			edges[counts[s]] = n
			counts[s]++
		}
	}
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

// A Step is one line of the structured program. Where a path leaves an arm, a block or a loop's
// body by a step, its Node is the one that the path goes to, if there is one such.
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
	g      *Graph // the input, or else own
	own    Graph  // a copy of it, with dispatches and label setters added
	inputs int
	labels []int32 // by node past the input's: the label that it sets, or -1 for a dispatch
	work   int     // steps of search left

	tree
	emitter
}

// Run returns the steps of a graph, valid until the next call. Every reachable node has
// one Code step, and those of a loop are together.
func (s *Structurizer) Run(g *Graph) ([]Step, error) {
	if g.Len() == 1 && len(g.edges) == 0 {
		s.steps = append(s.steps[:0], Step{Kind: Code})
		return s.steps, nil
	}
	s.g = g
	s.inputs, s.labels, s.work = g.Len(), s.labels[:0], 1<<20+256*(g.Len()+len(g.edges))
	s.findDominators()
	if !s.reducible() {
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
