// Package wave decides how the invocations of a module stand in for the lanes of a wave.
//
// Each invocation is one thread. It runs the wave's scalar program too, and holds its own bit of
// each mask as a boolean. Most programs use masks only to steer their own threads, which can
// then run apart: each takes a branch on a mask by its own bit. proof.go proves that this gives
// what the wave gives. What it cannot prove runs together, so a doubt costs speed and never a
// wrong value.
package wave

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/cfg"
)

// A Mode is what an invocation takes its wave to be.
type Mode uint8

// The values of Mode.
const (
	// Apart has no wave. The threads ask nothing of each other.
	Apart Mode = iota
	// Partial is a wave that holds one quad of pixels, or one vertex. A draw does not say which
	// threads share a wave, so that is one which the hardware could have made.
	Partial
	// Copies is a wave full of copies of one quad or vertex, for a draw that reads given lanes
	// and writes no memory. Each invocation works out what the copies would hold.
	Copies
	// Subgroup is a subgroup of the host.
	Subgroup
	// Emulated is a run of a workgroup's invocations, which meet in shared memory.
	Emulated
	// Series is a wave that one invocation runs alone, a lane at a time. Its masks are plain numbers.
	Series
)

func (m Mode) String() string {
	return [...]string{"apart", "partial", "copies", "subgroup", "emulated", "series"}[m]
}

// HasEveryLane reports whether each lane of the wave is computed, under its own number.
func (m Mode) HasEveryLane() bool { return m >= Subgroup }

// A Plan says how to run a program.
type Plan struct {
	Mode Mode
	// Because is the first instruction found that keeps the threads from running apart.
	Because *program.Inst
	// Independent is set if no thread's result depends on the masks of another. Pixels may still
	// have to stay together for a derivative.
	Independent bool
	// Linear is set if every invocation must pass through every block, since a branch could
	// otherwise part a workgroup before a barrier.
	Linear bool

	program     *program.Program
	launch      *launch.Launch
	descriptors *descriptor.Table

	needs      []Need          // by value
	vectorRead program.VGPRSet // read other than to reload a spill
	waits      []bool          // by instruction; see WaitsForLDS
	padded     []bool          // by instruction; see Pads
	blocks     []blockFacts    // in the mode Apart
}

// A Host is what the choice of a mode may ask of the device.
type Host struct {
	State        *gpustate.Tracker // for the size of its subgroups
	HasSubgroups bool              // that can stand in for a wave: they shuffle, and reconverge after a branch
}

// An Analyzer keeps its memory from one program to the next.
type Analyzer struct{ memory proofMemory }

// Analyze returns the plan for a program. An error is a *contract.Refusal.
func (a *Analyzer) Analyze(p *program.Program, start *launch.Launch, descriptors *descriptor.Table, host Host) (*Plan, error) {
	plan := &Plan{program: p, launch: start, descriptors: descriptors}
	if start.InSeries {
		plan.Mode, plan.Linear = Series, true
		plan.findNeeds()
		plan.orderLDS()
		return plan, nil
	}
	plan.findNeeds()
	proof := prove(plan, &a.memory)
	plan.Because, plan.Independent = cmp.Or(proof.failure, proof.derivative), proof.failure == nil
	if plan.Because == nil {
		plan.blocks = proof.blocks
	} else {
		if err := plan.chooseMode(host); err != nil {
			return nil, err
		}
		plan.findNeeds()
	}
	if start.Stage == contract.Compute {
		plan.orderLDS()
		plan.Linear = plan.syncsUnderDivergence()
	}
	return plan, nil
}

// StartsActive reports whether a thread's bit of EXEC is known to be set whenever it comes to a block.
func (p *Plan) StartsActive(n cfg.Node) bool { return p.Mode == Apart && !p.blocks[n].startsIdle }

// Diverges reports whether the invocations of a wave may leave a block by different edges.
func (p *Plan) Diverges(n cfg.Node) bool {
	return p.Mode == Apart && slices.ContainsFunc(p.program.Successors(n), func(to cfg.Node) bool { return p.blocks[to].divergent })
}

func (p *Plan) chooseMode(host Host) error {
	const key = console.KeyHostSubgroupSize
	size := p.program.WaveSize
	hinted, supplied := host.State.Hint(key, 0)
	if p.launch.Stage == contract.Compute {
		p.Mode = Emulated
		if host.HasSubgroups && hinted == size && host.State.Read(key, 0, console.AllBits, 0) == size {
			p.Mode = Subgroup
		}
		return nil
	}

	// A draw's subgroup may be partly filled, as its wave may be. But the guest can turn on the
	// lanes that are missing, and the host cannot.
	var reads, enables *program.Inst
	copiesServe := !p.program.WritesMemory
	for in := range p.program.All {
		if p.readsOutsideQuad(in) {
			reads = in
		}
		if p.enablesAbsentLanes(in) {
			enables = in
		}
		copiesServe = copiesServe && !p.tellsCopiesApart(in)
	}
	switch {
	case reads == nil:
		p.Mode = Partial
	case copiesServe && (enables != nil || !host.HasSubgroups || supplied && hinted != size):
		p.Mode = Copies
	case enables != nil && p.pad():
		p.Mode = Partial
	case enables != nil:
		return reads.Refuse(contract.Unsupported, "it reads lanes that %s at %#x turns on, which a draw's subgroup may not have", enables.Op.Name, enables.Site)
	default:
		p.Mode = Subgroup
		if actual := host.State.Read(key, 0, console.AllBits, size); actual != size {
			return reads.Refuse(contract.Unsupported, "it needs a wave of %d lanes, and the host's subgroups have %d", size, actual)
		}
	}
	return nil
}

// String gives the mode and its cause.
func (p *Plan) String() string {
	text := p.Mode.String()
	if p.Linear {
		text += " linear"
	}
	if p.Because != nil {
		text += fmt.Sprintf(": %s at %#x", p.Because.Op.Name, p.Because.Site)
	}
	return text
}

// Listing is the program's, with what is needed of each result.
func (p *Plan) Listing() string {
	code := p.program
	heading := func(n cfg.Node) []string {
		if p.Mode == Apart && p.blocks[n].divergent {
			return []string{"// divergent"}
		}
		return nil
	}
	return p.String() + "\n" + code.Listing(code.Syntax(), heading, func(in *program.Inst) string {
		var words []string
		if p.WaitsForLDS(in) {
			words = append(words, "waits")
		}
		for id := range code.Defs(in).All {
			if need := p.needs[id] & (Bits | Own); need != 0 {
				words = append(words, code.Name(id)+[...]string{Bits: ":bits", Own: ":own", Bits | Own: ":bits,own"}[need])
			}
		}
		return strings.Join(words, " ")
	})
}
