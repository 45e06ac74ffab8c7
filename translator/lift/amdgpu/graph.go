package amdgpu

import (
	"errors"
	"slices"

	isa "shadercache/translator/amdgpu"
	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/structure"
)

// Limits on a shader, far above what games bring.
const (
	maxInstructions = 1 << 18 // with every call expanded
	maxCallDepth    = 32
	maxCodeBytes    = 16 << 20
)

// An inst is a reachable instruction. A subroutine's are repeated for each call.
type inst struct {
	isa.Inst
	site  uint32 // the offset to blame: its own, or that of the call of a fetch shader
	block structure.Node
	exits span // in program.exits, if it ends a run
	uses  span
	defs  span
	exec  valueID // EXEC before it; the low half
	marks mark
	reach uint8 // if not 0, M0 is known to be less
}

// A span is a range of indices.
type span struct{ first, end int32 }

type mark uint8

const (
	startsBlock    mark = 1 << iota
	jumps               // through a register, to a single place
	readsTable          // loads from a jump table
	uniformSources      // gives every active lane the same result
	needsLockstep       // other lanes' LDS accesses must end first
	withinQuad          // its tests of masks must agree across a quad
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
	graph  structure.Graph
	steps  []structure.Step
	order  []structure.Node // as the steps have them
	preds  structure.Graph

	actions actionSet // of the instructions, so that a step which none needs is left out
	hasDPP  bool

	calls   []call
	pending []pendingRun
	found   []int32         // by word of the shader's code: 1 + the instruction, outside any call
	inCalls map[place]int32 // the same within calls
	targets []structure.Node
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
	fetch    bool // the code is the fetch shader's
	site     uint32
}

type pendingRun struct {
	place
	exit int32 // the entry of exits that leads here
	from int32
}

func (l *Lifter) instAt(p place) int32 {
	if p.call == 0 {
		return l.found[p.offset/4] - 1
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
	l.found, l.inCalls = scratch.Zeroed(l.found, len(code)/4+1), nil
	l.actions, l.hasDPP = actionSet{}, false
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
		l.insts[first].marks |= startsBlock
		l.exits[run.exit] = first
	}
}

func (l *Lifter) decodeRun(p place) {
	c := l.calls[p.call]
	for {
		if len(l.insts) == maxInstructions {
			l.refuse(contract.TooLarge, "the shader has more than %d instructions, with its calls expanded", maxInstructions)
			return
		}
		l.insts = append(l.insts, inst{site: uint32(p.offset)})
		in := &l.insts[len(l.insts)-1]
		if c.fetch {
			in.site = c.site
		}
		if err := isa.Decode(&in.Inst, l.gen, c.code, int(p.offset)); err != nil {
			if refusal := new(contract.Refusal); c.fetch && errors.As(err, &refusal) {
				refusal.Offset, refusal.Reason = int(c.site), "in the fetch shader: "+refusal.Reason
			}
			l.refusal, l.insts = err, l.insts[:len(l.insts)-1]
			return
		}
		l.in = in
		l.actions[in.Op.Does], l.hasDPP = true, l.hasDPP || in.Encoding >= isa.DPP16
		if p.call == 0 {
			l.found[p.offset/4] = int32(len(l.insts))
		} else {
			l.inCalls[p] = int32(len(l.insts))
		}
		next := place{p.call, int32(in.Next())}
		if endsOrAdjusts[in.Op.Does] && l.followExits(in, next) {
			return
		}
		if p = next; l.instAt(p) >= 0 {
			l.goTo(p)
			return
		}
	}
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
	if l.inCalls == nil {
		l.inCalls = map[place]int32{}
	}
	l.calls = append(l.calls, c)
	l.goTo(place{int32(len(l.calls) - 1), offset})
}

func (l *Lifter) structure() {
	l.blocks = l.blocks[:0]
	for i := range l.insts {
		if l.insts[i].is(startsBlock) {
			l.blocks = append(l.blocks, span{first: int32(i)})
		}
		l.insts[i].block = structure.Node(len(l.blocks) - 1)
		l.blocks[len(l.blocks)-1].end = int32(i + 1)
	}
	l.graph.Reset()
	for n := range l.blocks {
		last := l.last(structure.Node(n))
		l.targets = l.targets[:0]
		for _, to := range l.exits[last.exits.first:last.exits.end] {
			l.targets = append(l.targets, l.insts[to].block)
		}
		if len(l.targets) == 0 && last.Op.Does != isa.End {
			l.targets = append(l.targets, last.block+1)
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
		if step.Kind == structure.Code {
			l.order = append(l.order, step.Node)
		}
	}
	l.preds.Reverse(&l.graph, l.order)
}

func (l *Lifter) code(n structure.Node) []inst { return l.insts[l.blocks[n].first:l.blocks[n].end] }

func (l *Lifter) last(n structure.Node) *inst { return &l.insts[l.blocks[n].end-1] }
