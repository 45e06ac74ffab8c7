// Package lower emits the IR of a program, by its plan.
//
// The work is in layers, each of which has the one before it:
//
//   - builder is arithmetic on IR values, and knows no registers.
//   - module has what the programs of a shader share: the builder, the bindings and the refusal.
//   - thread is one program as an invocation sees it: its registers, and the other lanes.
//   - alu, memory, images and each stage give one family of instructions its meaning.
//   - walker follows the control flow, and hands each instruction to one of those.
package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/streamout"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// An Input is a program with what the earlier phases have found.
type Input struct {
	Program     *program.Program
	Launch      *launch.Launch
	Descriptors *descriptor.Table
	Plan        *wave.Plan

	Copier    *Input            // the copy shader of a PS4 geometry shader
	StreamOut *streamout.Layout // of a PS5 geometry shader that has any
}

// A Target is what a module is for.
type Target struct {
	ISA     contract.ISA
	Profile *contract.Profile
	Options ir.Options
	State   *gpustate.Tracker

	ReadsVertices bool // see ErrNeedsVertices
}

// A Lowerer keeps its memory from one shader to the next.
type Lowerer struct{ b builder }

type (
	inst    = program.Inst
	reg     = program.Reg
	valueID = program.ValueID
	expr    = descriptor.Expr
)

// Lower builds a module in f. An error is a *contract.Refusal, ErrNeedsVertices, or else our own fault.
func (l *Lowerer) Lower(f *ir.Func, input Input, target Target) error {
	if input.Launch.StreamsOut || input.Launch.RepacksPrimitives || input.Copier != nil && input.Copier.Launch.StreamsOut {
		target.Options.Optimize = true // the places of stream-out, and a primitive's corners, are found by folding
	}
	l.b.start(f, target.Options)
	f.Info.ISA, f.Info.Stage = target.ISA, input.Launch.Stage
	m := &module{b: &l.b, target: target, state: target.State, gen: isa.GenerationOf(target.ISA)}
	m.buffers, m.views = map[uint32]*boundBuffer{}, map[contract.Binding]declared{}
	t := newThread(m, input, newStage)
	newWalker(t).walk()
	if m.refusal == nil {
		t.stage.finish()
	}
	m.finishResources()
	if m.refusal != nil {
		return m.refusal
	}
	if err := l.b.Finish(); err != nil {
		return err
	}
	m.askForReconvergence(f, input.Plan.Because)
	return m.refusal
}

type module struct {
	b      *builder
	target Target
	state  *gpustate.Tracker
	gen    isa.Generation

	in      *inst // the instruction at hand, which a refusal blames
	refusal error

	branches branches

	resources
}

// refuse blames the instruction at hand. The first refusal counts, and the caller may go
// on with any values until that instruction is done.
func (l *module) refuse(kind contract.RefusalKind, format string, args ...any) {
	if l.refusal == nil {
		l.refusal = l.in.Refuse(kind, format, args...)
	}
}

func (l *module) unsupported(format string, args ...any) {
	l.refuse(contract.Unsupported, format, args...)
}

type thread struct {
	*module
	program     *program.Program
	launch      *launch.Launch
	descriptors *descriptor.Table
	plan        *wave.Plan
	waveSize    uint32
	copier      *Input
	streamOut   *streamout.Layout

	stage stage
	tags  *tags // nil outside a pixel shader

	patchOut *patchWriter // nil outside a hull shader
	patchIn  *patchReader // nil outside a domain shader
	parts    *parts       // nil unless a geometry shader emits its primitives apart
	recorder *recorder    // nil without streamOut

	registers
	assumptions
	lanes
	series
	floatMode

	ticket        ir.Value     // of a workgroup that counts in order, else None
	nesting       int          // of the constructs that the walker has open
	alwaysCarried []ir.Carried // a stage's own variables, which any loop may change
	unfenced      bool         // memory has been touched since the last fence
}

func newThread(m *module, input Input, stageFor func(*thread) stage) *thread {
	l := &thread{
		module: m, program: input.Program, launch: input.Launch, descriptors: input.Descriptors, plan: input.Plan,
		waveSize: input.Program.WaveSize, copier: input.Copier, streamOut: input.StreamOut,
	}
	l.declareRegisters()
	l.followMode()
	l.stage = stageFor(l)
	return l
}
