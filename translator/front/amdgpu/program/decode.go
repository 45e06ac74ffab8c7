package program

import (
	"errors"
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/internal/scratch"
)

// Decoding follows the branches from the entry, so constants among the code are never read as
// instructions. A subroutine is decoded again for each call, which leaves a graph with no calls.

// Limits on a shader, far above what games bring.
const (
	MaxInstructions = 1 << 18 // with every call expanded
	maxCallDepth    = 32
	maxCodeBytes    = 16 << 20
)

// A Fetcher returns the code that a program reaches outside its own: on the PS4 the fetch shader that
// it calls, and on the PS5 the back half that it jumps to.
type Fetcher func(call *Inst) ([]byte, error)

// A place is an offset within the code of a call. Call 0 is the shader itself.
type place struct {
	call   int32
	offset int32
}

type call struct {
	code     []byte
	returnTo place
	depth    int
	isFetch  bool
	site     uint32 // of the call of the fetch shader
}

// An exit leads from an instruction that ends a run to the start of another.
type exit struct {
	from int32
	to   place
}

type decoder struct {
	*Graph
	fetch   Fetcher // nil once it has been called
	calls   []call
	exits   []exit          // in the order of their instructions
	pending []exit          // the last is decoded first
	found   []int32         // by word of the shader's own code: 1 + the instruction there
	inCalls map[place]int32 // the same within calls
	jumpGuesses
}

// A Reader keeps its memory from one program to the next, so a result lasts until its next Decode or Link.
type Reader struct {
	graph        Graph
	program      Program
	decoder      decoder
	structurizer cfg.Structurizer
}

// Decode returns the graph of the code. fetch is nil for a stage that has no fetch shader.
// An error is a *contract.Refusal.
func (r *Reader) Decode(gen isa.Generation, code []byte, fetch Fetcher) (*Graph, error) {
	if len(code) > maxCodeBytes {
		return nil, contract.Refuse(contract.TooLarge, 0, "", "the code has more than %d bytes", maxCodeBytes)
	}
	g, d := &r.graph, &r.decoder
	*g = Graph{Gen: gen, Code: code, Insts: g.Insts[:0], Blocks: g.Blocks[:0], Edges: g.Edges, Layout: g.Layout}
	g.Edges.Reset()
	*d = decoder{
		Graph: g, fetch: fetch, calls: append(d.calls[:0], call{code: code}), exits: d.exits[:0], pending: append(d.pending[:0], exit{}),
		found: scratch.Zeroed(d.found, len(code)/4+1), inCalls: map[place]int32{},
	}
	for len(d.pending) > 0 {
		next := d.pending[len(d.pending)-1]
		d.pending = d.pending[:len(d.pending)-1]
		if at := next.to.offset; at < 0 || int(at) > len(d.calls[next.to.call].code) || at%4 != 0 {
			return nil, d.Insts[next.from].Refuse(contract.Malformed, "goes to %#x, which is no place in the code", at)
		}
		if d.instAt(next.to) >= 0 {
			continue
		}
		if err := d.run(next.to); err != nil {
			return nil, err
		}
	}
	d.findBlocks()
	steps, err := r.structurizer.Run(&d.Edges)
	if err != nil {
		return nil, contract.Refuse(contract.TooLarge, 0, "", "%v", err)
	}
	d.LayOut(&d.Edges, steps)
	return d.Graph, nil
}

// instAt returns -1 for a place that has not been decoded.
func (d *decoder) instAt(p place) int32 {
	if p.call == 0 {
		return d.found[p.offset/4] - 1
	}
	return d.inCalls[p] - 1
}

// run decodes as far as an instruction that transfers control, or code that has been found.
func (d *decoder) run(p place) error {
	for d.instAt(p) < 0 {
		in, err := d.add(p)
		if err != nil {
			return err
		}
		p.offset = int32(in.Next())
		target := place{p.call, int32(in.BranchTarget())}
		switch in.Op.Does {
		case isa.Inexpressible:
			return in.Refuse(contract.Unsupported, "the instruction is not translated")
		case isa.End:
			return nil
		case isa.Branch:
			d.goTo(target)
			return nil
		case isa.BranchSCC, isa.BranchVCC, isa.BranchExec:
			d.goTo(target)
			d.goTo(p)
			return nil
		case isa.Call:
			return d.enterCall(in, d.calls[p.call], target.offset, p)
		case isa.SetPC, isa.SwapPC:
			return d.followJump(in, p)
		}
	}
	d.goTo(p)
	return nil
}

// add decodes one instruction.
func (d *decoder) add(p place) (*Inst, error) {
	index, c := int32(len(d.Insts)), &d.calls[p.call]
	if index == MaxInstructions {
		return nil, d.Insts[index-1].Refuse(contract.TooLarge, "the shader has more than %d instructions, with its calls expanded", MaxInstructions)
	}
	d.Insts = append(d.Insts, Inst{})
	in := &d.Insts[index]
	in.Index, in.Site = index, uint32(p.offset)
	if c.isFetch {
		in.Site, in.InBackHalf = c.site, d.Gen == isa.RDNA2
	}
	if err := isa.Decode(&in.Inst, d.Gen, c.code, int(p.offset)); err != nil {
		if refusal, ok := errors.AsType[*contract.Refusal](err); ok && c.isFetch {
			refusal.Offset, refusal.Reason = int(c.site), "in the "+[...]string{isa.GCN: "fetch shader", isa.RDNA2: "back half"}[d.Gen]+": "+refusal.Reason
		}
		return nil, err
	}
	if p.call == 0 {
		d.found[p.offset/4] = index + 1
	} else {
		d.inCalls[p] = index + 1
	}
	in.normalize()
	d.survey(in)
	d.TopVGPR = max(d.TopVGPR, int(in.findVGPRs()))
	if d.TopVGPR >= VGPRCount {
		return nil, in.Refuse(contract.Malformed, "its vector registers run past v255")
	}
	return in, nil
}

// normalize spells out a destination that is also read, and puts the zero of a scalar test second.
func (in *Inst) normalize() {
	switch {
	case in.Op.Does == isa.MoveIf || in.Op.Does == isa.SetBit:
		in.Src[1] = in.Dst
	case in.testsEquality() && in.Src[0] == isa.Zero:
		in.Src[0], in.Src[1] = in.Src[1], in.Src[0]
	}
}

func (in *Inst) testsEquality() bool {
	return in.IsScalarALU() && in.Op.Does == isa.Compare && (in.Op.Arg == isa.Equal || in.Op.Arg == isa.Less|isa.Greater)
}

// goTo adds an exit to the last instruction.
func (d *decoder) goTo(p place) {
	e := exit{int32(len(d.Insts) - 1), p}
	d.exits = append(d.exits, e)
	d.pending = append(d.pending, e)
}

func (d *decoder) enterCall(in *Inst, c call, offset int32, returnTo place) error {
	c.returnTo, c.depth = returnTo, d.calls[returnTo.call].depth+1
	if c.depth > maxCallDepth {
		return in.Refuse(contract.Unsupported, "calls nest more than %d deep, or recurse", maxCallDepth)
	}
	d.calls = append(d.calls, c)
	d.goTo(place{int32(len(d.calls) - 1), offset})
	return nil
}

// findBlocks starts a block wherever an exit leads. Every run starts at such a place.
func (d *decoder) findBlocks() {
	starts := make([]bool, len(d.Insts))
	starts[0] = true
	for _, e := range d.exits {
		starts[d.instAt(e.to)] = true
	}
	for in := range d.All {
		if starts[in.Index] {
			d.Blocks = append(d.Blocks, Span{First: in.Index})
		}
		in.Block = cfg.Node(len(d.Blocks) - 1)
		d.Blocks[in.Block].End = in.Index + 1
	}
	var targets []cfg.Node
	exits := d.exits
	for n := range cfg.Node(len(d.Blocks)) {
		last := d.Last(n)
		for targets = targets[:0]; len(exits) > 0 && exits[0].from == last.Index; exits = exits[1:] {
			targets = append(targets, d.Insts[d.instAt(exits[0].to)].Block)
		}
		if len(targets) == 0 && last.Op.Does != isa.End {
			targets = append(targets, n+1)
		}
		d.Edges.Add(slices.Compact(targets)...)
	}
}
