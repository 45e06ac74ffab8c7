package cfg

import "slices"

// addDispatches makes the graph reducible. Each strongly connected component with
// several entries gets a dispatch as its only entry; then the same is done within each
// component, without its header.
func (s *Structurizer) addDispatches() {
	s.own.Reset()
	for _, successors := range s.g.lists {
		s.own.Add(successors...)
	}
	s.g = &s.own
	f := componentFinder{Structurizer: s, marks: make([]componentMark, s.inputs)}
	pending := [][]Node{slices.Clone(s.order)}
	for len(pending) > 0 && s.work >= 0 {
		region := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, component := range f.components(region) {
			entries := f.entries(component)
			if len(entries) > 1 {
				s.dispatchTo(entries)
			}
			// With the edges to its entries gone, what is left are the inner cycles.
			pending = append(pending, slices.DeleteFunc(component, func(n Node) bool { return f.marks[n].entry }))
		}
	}
}

func (s *Structurizer) dispatchTo(entries []Node) {
	dispatch := s.g.Add(entries...)
	s.labels = append(s.labels, -1)
	for label, entry := range entries {
		for _, p := range s.preds.Successors(entry) {
			// A setter for each edge keeps them all out of the list of followers.
			setter := s.g.Add(dispatch)
			s.labels = append(s.labels, int32(label))
			edges := s.g.Successors(p)
			edges[slices.Index(edges, entry)] = setter
			s.work -= len(edges)
		}
	}
}

type componentMark struct {
	group      int // the region or component that the node was last put in
	index, low int
	entry      bool
}

// A componentFinder runs Tarjan's algorithm on parts of the input graph.
type componentFinder struct {
	*Structurizer
	marks         []componentMark
	groups, count int
}

// components returns the strongly connected components of a region that have several nodes.
func (f *componentFinder) components(region []Node) (found [][]Node) {
	f.groups++
	here := f.groups
	for _, n := range region {
		f.marks[n] = componentMark{group: here}
	}
	var open []Node
	enter := func(n Node) {
		f.count++
		f.marks[n].index, f.marks[n].low = f.count, f.count
		open, f.stack = append(open, n), append(f.stack, visit{node: n})
	}
	for _, root := range region {
		if f.marks[root].index == 0 {
			enter(root)
		}
		for len(f.stack) > 0 {
			f.work--
			top := &f.stack[len(f.stack)-1]
			mark := &f.marks[top.node]
			if next := f.g.Successors(top.node); top.next < len(next) {
				if n := next[top.next]; int(n) >= f.inputs || f.marks[n].group != here {
					top.next++
				} else if f.marks[n].index == 0 {
					enter(n)
				} else {
					mark.low = min(mark.low, f.marks[n].low)
					top.next++
				}
				continue
			}
			if mark.low == mark.index {
				first := len(open) - 1
				for open[first] != top.node {
					first--
				}
				f.groups++
				for _, n := range open[first:] {
					f.marks[n].group = f.groups
				}
				if len(open)-first > 1 {
					found = append(found, slices.Clone(open[first:]))
				}
				open = open[:first]
			}
			f.stack = f.stack[:len(f.stack)-1]
		}
	}
	return found
}

func (f *componentFinder) entries(component []Node) (entries []Node) {
	for _, n := range component {
		mark := &f.marks[n]
		mark.entry = n == 0 || slices.ContainsFunc(f.preds.Successors(n), func(p Node) bool { return f.marks[p].group != mark.group })
		if mark.entry {
			entries = append(entries, n)
		}
	}
	return entries
}
