package cfg

import (
	"slices"

	"shadercache/translator/internal/scratch"
)

// tree is what is known of the nodes of a reducible graph.
type tree struct {
	order     []Node // reverse postorder
	preds     Graph
	nodes     []nodeInfo
	stack     []visit
	backEdges []edge // in the order of their ends
}

type edge struct{ from, to Node }

type nodeInfo struct {
	rank  int32 // position in order; -1 if unreachable
	idom  Node
	size  int32 // of its subtree of the dominator tree
	first int32 // its number in a preorder of that tree
	taken int32 // scratch: the numbers given out below it

	header bool
	loop   Node // the innermost loop's header; for a header, that of the loop around it
	merged Node // union-find: the outermost loop found so far that holds it

	// A follower is placed after a construct of its anchor, not in an arm of its only
	// predecessor. Each list runs from the last follower to the first.
	follows         bool
	inside, outside Node // of the loop that this node heads; all are inside if it heads none
	sibling         Node

	breaks, continues int32 // the steps of the open constructs that lead here, or -1
}

type visit struct {
	node Node
	next int
}

func (s *Structurizer) sortNodes() {
	const unseen, seen = -1, 0
	s.nodes = scratch.Resized(s.nodes, s.g.Len())
	for i := range s.nodes {
		s.nodes[i] = nodeInfo{
			rank: unseen, idom: none, size: 1, loop: none, merged: none,
			inside: none, outside: none, sibling: none, breaks: -1, continues: -1,
		}
	}
	s.order, s.stack = s.order[:0], append(s.stack[:0], visit{})
	s.nodes[0].rank = seen
	for len(s.stack) > 0 {
		top := &s.stack[len(s.stack)-1]
		if next := s.g.Successors(top.node); top.next < len(next) {
			n := next[top.next]
			if top.next++; s.nodes[n].rank == unseen {
				s.nodes[n].rank = seen
				s.stack = append(s.stack, visit{node: n})
			}
			continue
		}
		s.order, s.stack = append(s.order, top.node), s.stack[:len(s.stack)-1]
	}
	slices.Reverse(s.order)
	for i, n := range s.order {
		s.nodes[n].rank = int32(i)
	}
	s.preds.Reverse(s.g, s.order)
}

func (s *Structurizer) forward(from, to Node) bool { return s.nodes[from].rank < s.nodes[to].rank }

// findDominators ignores backward edges, which is exact if the graph is reducible.
func (s *Structurizer) findDominators() {
	s.sortNodes()
	s.backEdges = s.backEdges[:0]
	for _, n := range s.order {
		idom := none
		// From the last predecessor up, so that a chain of early exits is climbed once.
		for _, p := range slices.Backward(s.preds.Successors(n)) {
			if !s.forward(p, n) {
				s.backEdges = append(s.backEdges, edge{p, n})
				continue
			}
			for idom != none && p != idom && s.work >= 0 {
				if s.work--; s.forward(p, idom) {
					idom = s.nodes[idom].idom
				} else {
					p = s.nodes[p].idom
				}
			}
			idom = p
		}
		s.nodes[n].idom = idom
	}
	for _, n := range slices.Backward(s.order[1:]) {
		s.nodes[s.nodes[n].idom].size += s.nodes[n].size
	}
	for _, n := range s.order[1:] {
		it, parent := &s.nodes[n], &s.nodes[s.nodes[n].idom]
		it.first = parent.first + 1 + parent.taken
		parent.taken += it.size
	}
}

// reducible reports whether every backward edge goes to a dominator.
func (s *Structurizer) reducible() bool {
	for _, e := range s.backEdges {
		if to := &s.nodes[e.to]; uint32(s.nodes[e.from].first-to.first) >= uint32(to.size) {
			return false
		}
	}
	return true
}

func (s *Structurizer) outermost(n Node) Node {
	root := n
	for s.nodes[root].merged != none {
		root = s.nodes[root].merged
	}
	for n != root {
		n, s.nodes[n].merged = s.nodes[n].merged, root
	}
	return root
}

// findLoops gathers each loop by walking back from its backward edges, inner loops first.
func (s *Structurizer) findLoops() {
	for _, e := range slices.Backward(s.backEdges) {
		h := e.to
		s.nodes[h].header, s.stack = true, append(s.stack, visit{node: e.from})
		for len(s.stack) > 0 {
			n := s.outermost(s.stack[len(s.stack)-1].node)
			s.stack = s.stack[:len(s.stack)-1]
			if n == h {
				continue
			}
			s.nodes[n].loop, s.nodes[n].merged = h, h
			for _, p := range s.preds.Successors(n) {
				s.stack = append(s.stack, visit{node: p})
			}
		}
	}
}

// placeFollowers anchors each join at its dominator, and whatever comes after a loop at
// the loop's header, so that invocations meet again before they run it.
func (s *Structurizer) placeFollowers() {
	for _, n := range s.order[1:] {
		it := &s.nodes[n]
		list, anchor := &s.nodes[it.idom].inside, it.idom
		if !s.nodes[anchor].header {
			anchor = s.nodes[anchor].loop
		}
		for ; anchor != it.loop && anchor != none; anchor = s.nodes[anchor].loop {
			list, it.follows = &s.nodes[anchor].outside, true
			if s.work--; s.work < 0 {
				return
			}
		}
		if preds := s.preds.Successors(n); it.follows || len(preds) > 1 && s.forward(preds[1], n) {
			it.follows, it.sibling, *list = true, *list, n
		}
	}
}
