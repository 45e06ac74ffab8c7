package lower

import (
	"errors"
	"math/bits"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// Limits on a shader, far above what games bring.
const (
	maxInstructions = 1 << 18 // with every call expanded
	maxCallDepth    = 32
	maxCodeBytes    = 16 << 20
)

// An inst is a reachable instruction. A subroutine's are repeated for each call.
type inst struct {
	site     uint32 // the offset to blame: its own, or that of the call of a fetch shader
	block    cfg.Node
	uses     span
	defs     span
	exec     valueID // see execAt
	marks    mark
	way      way
	buffer   uint16 // 1 + the resource number of its V#, once that has been found to be bound
	isa.Inst        // with the fields above, its first half fills a cache line
	exits    span   // in program.exits, if it ends a run
}

// A span is a range of indices.
type span struct{ first, end int32 }

// A way is how an instruction is described, followed and emitted. All but the first are short.
type way uint8

const (
	byAnything way = iota
	byNothing      // it has no effect but on the graph, or as a wait
	byPlainVector
	byPlainScalar // a move, or arithmetic on words
	byBuffer      // a load or a store whose operands are where compilers put them
	byMaskLogic   // of two masks in registers
)

type mark uint8

const (
	jumps          mark = 1 << iota // through a register, to a single place
	readsTable                      // loads from a jump table
	uniformSources                  // is known to give every active lane the same result
	needsLockstep                   // other lanes' LDS accesses must end first
	withinQuad                      // its tests of masks must agree across a quad
	partsLanes                      // branches on a mask that may differ among the active lanes
	mergesMask                      // puts EXEC's lanes into a register, or takes them out, and keeps the others
)

func (in *inst) is(m mark) bool { return in.marks&m != 0 }

func (in *inst) scalarALU() bool { return in.Op.Family <= isa.SOPC }

// sourceType also covers the instructions whose second source is their destination.
func (in *inst) sourceType(i int) isa.Type {
	if t := in.Op.Src[i]; t != isa.Void || in.Src[i] == isa.None {
		return t
	}
	return in.Op.Dst
}

// program is the guest's control-flow graph.
type program struct {
	insts  []inst
	exits  []int32 // instruction numbers; a branch's target comes first
	blocks []span  // of insts
	graph  cfg.Graph
	steps  []cfg.Step
	order  []cfg.Node // as the steps have them
	preds  cfg.Graph

	actions actionSet // of the instructions, so that a step which none needs is left out

	calls   []call
	pending []pendingRun
	found   []int32         // by word of the shader's code, then of the fetch shader's: 1 + the instruction
	inCalls map[place]int32 // the same within subroutines, which have an instruction for each call
	starts  []uint64        // a bit for each instruction that starts a block
	targets []cfg.Node
	jumpGuesses
}

type actionSet [256]bool

func (s *actionSet) has(a isa.Action) bool { return s[a] }

// A place is an offset within the code of a call. Call 0 is the shader itself.
type place struct {
	call   int32
	offset int32
}

type call struct {
	code     []byte
	returnTo place
	depth    int
	found    int32 // its first word in program.found, or -1
	fetch    bool  // the code is the fetch shader's
	site     uint32
}

type pendingRun struct {
	place
	exit int32 // the entry of exits that leads here
	from int32
}

func (l *Lifter) instAt(p place) int32 {
	if first := l.calls[p.call].found; first >= 0 {
		return l.found[first+p.offset/4] - 1
	}
	return l.inCalls[p] - 1
}

// discover decodes what the entry can reach. Constants among the code are never read.
func (l *Lifter) discover() {
	code := l.shader.Code
	if len(code) > maxCodeBytes {
		l.refuse(contract.TooLarge, "the code has more than %d bytes", maxCodeBytes)
		return
	}
	l.found, l.inCalls, l.starts = scratch.Zeroed(l.found, len(code)/4+1), nil, l.starts[:0]
	l.actions = actionSet{}
	l.calls, l.exits = append(l.calls[:0], call{code: code}), append(l.exits[:0], 0)
	l.pending = append(l.pending[:0], pendingRun{})
	l.jumpGuesses.reset()
	for len(l.pending) > 0 && l.refusal == nil {
		run := l.pending[len(l.pending)-1]
		l.pending = l.pending[:len(l.pending)-1]
		if run.offset < 0 || int(run.offset) > len(l.calls[run.call].code) || run.offset%4 != 0 {
			l.in = &l.insts[run.from]
			l.refuse(contract.Malformed, "goes to %#x, which is no place in the code", run.offset)
			return
		}
		first := l.instAt(run.place)
		if first < 0 {
			first = int32(len(l.insts))
			if l.decodeRun(run.place); l.refusal != nil {
				return
			}
		}
		for len(l.starts) <= len(l.insts)/64 {
			l.starts = append(l.starts, 0)
		}
		l.starts[uint32(first)/64] |= 1 << (uint32(first) % 64)
		l.exits[run.exit] = first
	}
}

func (l *Lifter) decodeRun(p place) {
	for c := &l.calls[p.call]; ; {
		if len(l.insts) == maxInstructions {
			l.refuse(contract.TooLarge, "the shader has more than %d instructions, with its calls expanded", maxInstructions)
			return
		}
		first := len(l.insts)
		l.insts = slices.Grow(l.insts, 64)
		var err error
		if room := l.insts[first:min(cap(l.insts), maxInstructions)]; c.found >= 0 {
			err = l.decodeStraight(room, c.code, int(p.offset), l.found[c.found+p.offset/4:])
		} else {
			var found [1]int32
			err = l.decodeStraight(room[:1], c.code, int(p.offset), found[:])
			l.inCalls[p] = found[0]
		}
		if err != nil {
			if refusal := new(contract.Refusal); c.fetch && errors.As(err, &refusal) {
				refusal.Offset, refusal.Reason = int(c.site), "in the fetch shader: "+refusal.Reason
			}
			l.refusal = err
			return
		}
		for i := first; c.fetch && i < len(l.insts); i++ {
			l.insts[i].site = c.site
		}
		l.in = &l.insts[len(l.insts)-1]
		if p.offset = int32(l.in.Next()); endsOrAdjusts[l.in.Op.Does] && l.followExits(l.in, p) {
			return
		}
		if l.instAt(p) >= 0 {
			l.goTo(p)
			return
		}
	}
}

// decodeStraight adds at least one instruction. It stops where there is no more room, where
// it meets code that has been found, or after an instruction that followExits must see.
// found starts at the offset.
func (l *Lifter) decodeStraight(room []inst, code []byte, offset int, found []int32) error {
	for i, word := 0, uint(0); i < len(room) && word < uint(len(found)) && found[word] == 0; i++ {
		in, at := &room[i], offset+4*int(word)
		in.site, in.exits, in.marks, in.buffer, found[word] = uint32(at), span{}, 0, 0, int32(len(l.insts)+1)
		if err := isa.Decode(&in.Inst, l.gen, code, at); err != nil {
			return err
		}
		does := in.Op.Does
		if l.insts, l.actions[does], word = l.insts[:len(l.insts)+1], true, word+uint(in.Size/4); endsOrAdjusts[does] {
			break
		}
	}
	return nil
}

// goTo adds an exit to the last instruction. The last one added is decoded first.
func (l *Lifter) goTo(p place) {
	if l.in.exits.end == 0 {
		l.in.exits.first = int32(len(l.exits))
	}
	l.pending = append(l.pending, pendingRun{p, int32(len(l.exits)), int32(len(l.insts) - 1)})
	l.exits = append(l.exits, 0)
	l.in.exits.end = int32(len(l.exits))
}

// endsOrAdjusts has the actions that followExits has anything to do for.
var endsOrAdjusts = [256]bool{
	isa.Inexpressible: true, isa.End: true, isa.Branch: true, isa.BranchSCC: true, isa.BranchVCC: true, isa.BranchExec: true,
	isa.Call: true, isa.SetPC: true, isa.SwapPC: true, isa.MoveIf: true, isa.SetBit: true,
}

// followExits reports whether the instruction ends its run.
func (l *Lifter) followExits(in *inst, next place) bool {
	target := place{next.call, int32(in.BranchTarget())}
	switch in.Op.Does {
	case isa.Inexpressible:
		l.unsupported("the instruction is not translated")
	case isa.End:
	case isa.Branch:
		l.goTo(target)
	case isa.BranchSCC, isa.BranchVCC, isa.BranchExec:
		l.goTo(target)
		l.goTo(next)
	case isa.Call:
		l.enterCall(l.calls[next.call], target.offset, next)
	case isa.SetPC, isa.SwapPC:
		l.followJump(in, next)
	default:
		in.Src[1] = in.Dst
		return false
	}
	return true
}

func (l *Lifter) enterCall(c call, offset int32, returnTo place) {
	c.returnTo, c.depth = returnTo, l.calls[returnTo.call].depth+1
	if c.depth > maxCallDepth {
		l.unsupported("calls nest more than %d deep, or recurse", maxCallDepth)
		return
	}
	if c.found = -1; c.fetch && c.depth == 1 {
		c.found, l.found = int32(len(l.found)), append(l.found, make([]int32, len(c.code)/4+1)...)
	} else if l.inCalls == nil {
		l.inCalls = map[place]int32{}
	}
	l.calls = append(l.calls, c)
	l.goTo(place{int32(len(l.calls) - 1), offset})
}

func (l *Lifter) structure() {
	l.blocks = l.blocks[:0]
	l.starts[0] &^= 1
	l.starts[len(l.insts)/64] |= 1 << (len(l.insts) % 64)
	first := int32(0)
	for i, rest := range l.starts {
		for ; rest != 0; rest &= rest - 1 {
			end := int32(64*i + bits.TrailingZeros64(rest))
			l.insts[first].block = cfg.Node(len(l.blocks))
			l.blocks, first = append(l.blocks, span{first, end}), end
		}
	}
	l.graph.Reset()
	for n := range l.blocks {
		last := l.last(cfg.Node(n))
		l.targets = l.targets[:0]
		for _, to := range l.exits[last.exits.first:last.exits.end] {
			l.targets = append(l.targets, l.insts[to].block)
		}
		if len(l.targets) == 0 && last.Op.Does != isa.End {
			l.targets = append(l.targets, cfg.Node(n+1))
		}
		l.graph.Add(slices.Compact(l.targets)...)
	}
	var err error
	if l.steps, err = l.structurizer.Run(&l.graph); err != nil {
		l.refuse(contract.TooLarge, "%v", err)
		return
	}
	l.order = l.order[:0]
	for _, step := range l.steps {
		if step.Kind == cfg.Code {
			l.order = append(l.order, step.Node)
		}
	}
	l.preds.Reverse(&l.graph, l.order)
}

func (l *Lifter) code(n cfg.Node) []inst { return l.insts[l.blocks[n].first:l.blocks[n].end] }

func (l *Lifter) last(n cfg.Node) *inst { return &l.insts[l.blocks[n].end-1] }
