// Package lower lifts GCN and RDNA2 machine code to the IR.
//
// Each invocation runs the wave's scalar program, and holds one boolean for each lane
// mask. Most shaders only use masks to steer their own threads. They run alone: as the
// one lane of a wave of their own, which needs nothing of the host's subgroups. A shader
// whose results depend on mask bits or on other lanes runs as a wave, on a host subgroup
// or through shared memory.
//
// The steps are: find the code (graph.go), structure it, put its scalar registers in SSA
// form (describe.go, link.go), find which are masks (facts.go) and which views of them are
// needed (demand.go), choose how to run (plan.go, with the proofs that skips.go starts), and emit
// (flow.go). Each step has a short way for the commonest instructions beside its general one.
package lower

import (
	"errors"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/cfg"
	"shadercache/translator/ir"
)

// A Lifter keeps its memory from one shader to the next.
type Lifter struct {
	b            ir.Builder
	state        gpustate.Tracker
	structurizer cfg.Structurizer

	shader   *contract.Shader
	profile  *contract.Profile
	robust   bool // the device keeps accesses within their bindings
	gen      isa.Generation
	stage    contract.Stage
	waveSize uint32

	in      *inst // the instruction at hand, which a refusal blames
	refusal error

	program
	scalars
	survey
	plan
	floatMode
	searches
	subsets
	skipping
	flow
	registers
	resources
	lanes

	compute computeStage
	pixel   pixelStage
	images  images
	fetch   fetchShader

	readsVertices bool // see errNeedsVertices
}

// Generation returns the decoder's name for an instruction set.
func Generation(set contract.ISA) isa.Generation {
	if set == contract.RDNA2 {
		return isa.RDNA2
	}
	return isa.GCN
}

// Lift builds the IR of s in f. An error is a *contract.Refusal, or else our own fault.
func (l *Lifter) Lift(f *ir.Func, s *contract.Shader, p *contract.Profile, options ir.Options) error {
	l.readsVertices = false
	err := l.lift(f, s, p, options)
	if errors.Is(err, errNeedsVertices) {
		l.readsVertices = true
		err = l.lift(f, s, p, options)
	}
	return err
}

func (l *Lifter) lift(f *ir.Func, s *contract.Shader, p *contract.Profile, options ir.Options) error {
	l.shader, l.profile, l.gen, l.stage = s, p, Generation(s.ISA), s.Stage
	l.in, l.refusal, l.insts, l.floatMode = nil, nil, l.insts[:0], floatMode{}
	if err := l.state.Reset(s.State); err != nil {
		return contract.Refuse(contract.Malformed, 0, "", "%v", err)
	}
	switch s.Stage {
	case contract.Compute, contract.Pixel, contract.Vertex:
	default:
		return contract.Refuse(contract.Unsupported, 0, "", "%v shaders are not translated for the consoles", s.Stage)
	}
	l.b.Start(f, options)
	l.resetResources()
	l.memos.reset()
	l.robust = options.TrustStorageBuffers
	f.Info.ISA, f.Info.Stage = s.ISA, s.Stage
	l.b.Precise = true // the guest's compiler has already chosen what to fuse

	for _, step := range [...]func(*Lifter){
		(*Lifter).discover, (*Lifter).structure, (*Lifter).readWaveSize, (*Lifter).describe, (*Lifter).link,
		(*Lifter).describeEntry, (*Lifter).findFacts, (*Lifter).checkJumps, (*Lifter).makePlan, (*Lifter).emit,
	} {
		if step(l); l.refusal != nil {
			return l.refusal
		}
		l.in = nil
	}
	return l.b.Finish()
}

// Finish adds the guards, expressions and resources to the reflection of the last shader,
// once its bindings are final.
func (l *Lifter) Finish(r *contract.Reflection) { l.state.Finish(r) }

// Mnemonic names the last shader's instruction at an offset, or returns "".
func (l *Lifter) Mnemonic(offset int) string {
	for i := range l.insts {
		if int(l.insts[i].site) == offset {
			return l.insts[i].Op.Name
		}
	}
	return ""
}

// refuse blames the instruction at hand. The first refusal counts, and the caller may go
// on with any values until that instruction is done.
func (l *Lifter) refuse(kind contract.RefusalKind, format string, args ...any) {
	switch {
	case l.refusal != nil:
	case l.in == nil:
		l.refusal = contract.Refuse(kind, 0, "", format, args...)
	default:
		l.refusal = contract.Refuse(kind, int(l.in.site), l.in.Op.Name, format, args...)
	}
}

func (l *Lifter) unsupported(format string, args ...any) {
	l.refuse(contract.Unsupported, format, args...)
}

func (l *Lifter) readWaveSize() {
	guess := uint32(64)
	if l.waveSize = guess; l.gen == isa.GCN {
		return
	}
	if !l.state.Supplied(console.KeyWaveSize, 0, console.AllBits) {
		guess = l.guessWaveSize()
	}
	if l.waveSize = l.state.Read(console.KeyWaveSize, 0, console.AllBits, guess); l.waveSize != 32 && l.waveSize != 64 {
		l.refuse(contract.Malformed, "a wave has 32 or 64 lanes, not %d", l.waveSize)
	}
}

// maskWords returns how many registers a lane mask fills.
func (l *Lifter) maskWords() int { return int(l.waveSize / 32) }
