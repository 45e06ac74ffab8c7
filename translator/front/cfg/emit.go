package cfg

// Past this depth an arm ends in a break, rather than hold all that follows it.
const flattenDepth = 200

type emitter struct {
	steps   []Step
	broken  []bool // by step: a Break leaves it
	depth   int
	tooDeep bool
}

func (s *Structurizer) emit() bool {
	s.emitter = emitter{steps: s.steps[:0], broken: s.broken[:0]}
	s.sequence(0, none)
	return !s.tooDeep
}

func (s *Structurizer) add(kind Kind, n Node, arg int32) int32 {
	s.steps, s.broken = append(s.steps, Step{kind, n, arg}), append(s.broken, false)
	return int32(len(s.steps) - 1)
}

func (s *Structurizer) open(kind Kind, n Node, arg int32) int32 {
	s.depth++
	s.tooDeep = s.tooDeep || s.depth > MaxDepth
	return s.add(kind, n, arg)
}

func (s *Structurizer) close(kind Kind, next Node) int32 {
	s.depth--
	return s.add(kind, next, 0)
}

// The methods below emit code at whose end control passes to the node next. Those that
// return a node leave it, and what it dominates, for the caller to emit at the same
// depth. With none, they report whether any path reaches the end.

func (s *Structurizer) sequence(n, next Node) (falls bool) {
	for n != none && !s.tooDeep {
		n, falls = s.node(n, next)
	}
	return falls
}

func (s *Structurizer) node(n, next Node) (Node, bool) {
	if it := &s.nodes[n]; it.header {
		return s.blocks(n, it.outside, next, true)
	}
	return s.blocks(n, s.nodes[n].inside, next, false)
}

func (s *Structurizer) finish(tail Node, falls bool, next Node) bool {
	if tail != none {
		return s.sequence(tail, next)
	}
	return falls
}

// blocks emits n, or the loop that it heads, in a block for each follower in a list.
func (s *Structurizer) blocks(n, follower, next Node, loop bool) (Node, bool) {
	switch {
	case s.tooDeep:
		return none, false
	case follower == none && loop:
		return none, s.loop(n, next)
	case follower == none:
		return s.body(n, next)
	}
	block := s.open(Block, follower, 0)
	s.nodes[follower].breaks = block
	tail, falls := s.blocks(n, s.nodes[follower].sibling, follower, loop)
	s.finish(tail, falls, follower)
	if end := s.close(EndBlock, follower); !s.broken[block] {
		s.steps[block].Kind, s.steps[end].Kind = Skip, Skip
	}
	return follower, false
}

func (s *Structurizer) loop(header, next Node) (falls bool) {
	loop := s.open(Loop, header, 0)
	s.nodes[header].continues = loop
	if next != none {
		outer := s.nodes[next].breaks
		s.nodes[next].breaks = loop
		defer func() { s.nodes[next].breaks = outer }()
	}
	entered := s.nodes[header].breaks
	s.nodes[header].breaks = -1
	tail, falls := s.blocks(header, s.nodes[header].inside, header, false)
	s.finish(tail, falls, header)
	s.nodes[header].breaks = entered
	end := s.close(EndLoop, header)
	s.steps[loop].Arg = end
	return s.broken[loop]
}

// inline reports whether the edge's target is emitted where the edge is taken.
func (s *Structurizer) inline(from, to Node) bool { return s.forward(from, to) && !s.nodes[to].follows }

func (s *Structurizer) edge(from, to, next Node) (Node, bool) {
	switch it := &s.nodes[to]; {
	case s.inline(from, to):
		return to, false
	case to == next:
		return none, true
	case it.breaks >= 0:
		s.add(Break, to, it.breaks)
		s.broken[it.breaks] = true
	default:
		s.add(Continue, to, it.continues)
	}
	return none, false
}

func (s *Structurizer) arm(from, to, next Node) bool {
	tail, falls := s.edge(from, to, next)
	return s.finish(tail, falls, next)
}

func (s *Structurizer) body(n, next Node) (Node, bool) {
	targets, kind := s.g.Successors(n), Switch
	if int(n) < s.inputs {
		s.add(Code, n, 0)
	} else if label := s.labels[int(n)-s.inputs]; label >= 0 {
		s.add(SetLabel, n, label)
	} else {
		kind = Dispatch
	}
	switch {
	case len(targets) == 0:
		return none, false
	case len(targets) == 1:
		return s.edge(n, targets[0], next)
	case len(targets) == 2 && kind != Dispatch:
		return s.branch(n, next)
	}
	falls := false
	s.open(kind, n, 0)
	for i, to := range targets {
		s.add(Case, n, int32(i))
		falls = s.arm(n, to, next) || falls
	}
	s.close(EndSwitch, next)
	return none, falls
}

// branch puts the lighter side in the If. If that never reaches the end, the other side
// needs no arm.
func (s *Structurizer) branch(n, next Node) (Node, bool) {
	targets, armNext := s.g.Successors(n), next
	if s.depth > flattenDepth {
		armNext = none
	}
	weight := func(to Node) int32 {
		switch {
		case s.inline(n, to):
			return s.nodes[to].size
		case to == armNext:
			return int32(len(s.nodes))
		}
		return 0
	}
	first := 0
	if weight(targets[1]) < weight(targets[0]) {
		first = 1
	}
	other := targets[1-first]
	s.open(If, n, int32(first))
	falls := s.arm(n, targets[first], armNext)
	if falls && (other != next || s.inline(n, other)) {
		s.add(Else, next, 0)
		s.arm(n, other, next)
	}
	s.close(EndIf, next)
	if falls {
		return none, true
	}
	return s.edge(n, other, next)
}
