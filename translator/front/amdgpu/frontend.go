package amdgpu

import (
	"errors"

	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front"
	"shadercache/translator/front/amdgpu/descriptor"
	"shadercache/translator/front/amdgpu/gpustate"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/front/amdgpu/lower"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/front/amdgpu/streamout"
	"shadercache/translator/front/amdgpu/wave"
	"shadercache/translator/ir"
)

// FrontEnd is the front.End for GCN and RDNA2. The zero value is ready to use.
type FrontEnd struct {
	state    gpustate.Tracker
	reader   program.Reader
	tracer   descriptor.Tracer
	analyzer wave.Analyzer
	lowerer  lower.Lowerer
	graph    *program.Graph // of the last shader, or nil
	plan     *wave.Plan
}

// Lift builds the IR of s in f. An error is a *contract.Refusal, or else our own fault.
func (e *FrontEnd) Lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	target := lower.Target{ISA: s.ISA, Profile: profile, Options: options, State: &e.state}
	err := e.lift(f, s, target)
	if errors.Is(err, lower.ErrNeedsVertices) {
		target.ReadsVertices = true
		return e.lift(f, s, target)
	}
	return err
}

func (e *FrontEnd) lift(f *ir.Func, s *contract.Shader, target lower.Target) error {
	input, err := e.Analyze(s, target.Profile)
	if err != nil {
		return err
	}
	e.plan = input.Plan
	return e.lowerer.Lower(f, input, target)
}

// Analyze runs the phases before the last. What they find lasts until the next call.
// An error is a *contract.Refusal.
func (e *FrontEnd) Analyze(s *contract.Shader, profile *contract.Profile) (found lower.Input, err error) {
	e.graph = nil
	if err := e.state.Reset(s.State); err != nil {
		return found, contract.Refuse(contract.Malformed, 0, "", "%v", err)
	}
	if err := launch.CheckStage(s.Stage); err != nil {
		return found, err
	}
	if e.graph, err = e.reader.Decode(isa.GenerationOf(s.ISA), s.Code, launch.Fetcher(s, &e.state)); err != nil {
		return found, err
	}
	waveSize, err := launch.WaveSize(e.graph, &e.state)
	if err != nil {
		return found, err
	}
	role := launch.RoleOf(e.graph, s.Stage, &e.state)
	if s.Stage == contract.Vertex && role == launch.Feeder {
		if e.graph, err = e.reader.Decode(e.graph.Gen, launch.EndOnly, nil); err != nil {
			return found, err
		}
	}
	if found.Program, err = e.reader.Link(waveSize, s.Stage == contract.Pixel); err != nil {
		return found, err
	}
	if found.Launch, err = launch.Describe(found.Program, s.Stage, role, &e.state); err != nil {
		return found, err
	}
	if err := e.planFor(&found, &e.tracer, profile); err != nil {
		return found, err
	}
	if s.Stage == contract.Geometry && s.ISA == contract.GCN {
		found.Copier, err = e.analyzeCopier(found.Launch, profile)
	}
	return found, err
}

// analyzeCopier is Analyze for the copy shader that a PS4 geometry shader's state holds.
func (e *FrontEnd) analyzeCopier(geometry *launch.Launch, profile *contract.Profile) (*lower.Input, error) {
	code, err := launch.Partner(&e.state, nil, "copy shader")
	if err != nil {
		return nil, err
	}
	found := new(lower.Input)
	var reader program.Reader
	_, err = reader.Decode(isa.GCN, code, nil)
	if err == nil {
		found.Program, err = reader.Link(64, false)
	}
	if err == nil {
		found.Launch, err = geometry.DescribeCopy(found.Program)
	}
	if err == nil {
		err = e.planFor(found, new(descriptor.Tracer), profile)
	}
	return found, lower.InCopyShader(err, nil)
}

// planFor runs the phases that follow the launch.
func (e *FrontEnd) planFor(found *lower.Input, tracer *descriptor.Tracer, profile *contract.Profile) (err error) {
	if found.Descriptors, err = tracer.Trace(found.Program, found.Launch, &e.state); err != nil {
		return err
	}
	if found.StreamOut, err = streamout.Find(found.Program, found.Launch, found.Descriptors, &e.state); err != nil {
		return err
	}
	features := profile.Features
	host := wave.Host{State: &e.state, HasSubgroups: features.Has(contract.SubgroupShuffle) && features.Has(contract.ShaderMaximalReconvergence)}
	found.Plan, err = e.analyzer.Analyze(found.Program, found.Launch, found.Descriptors, host)
	return err
}

// Plan returns how the last shader that was lifted runs.
func (e *FrontEnd) Plan() *wave.Plan { return e.plan }

// Finish adds the guards, expressions and resources to the reflection of the last shader,
// once its bindings are final.
func (e *FrontEnd) Finish(r *contract.Reflection) { e.state.Finish(r) }

// Mnemonic names the last shader's instruction at an offset, or returns "".
func (e *FrontEnd) Mnemonic(offset int) string {
	if e.graph == nil {
		return ""
	}
	for in := range e.graph.All {
		if int(in.Site) == offset {
			return in.Op.Name
		}
	}
	return ""
}

// Coherence is that of a barrier, unless the shader reads what another workgroup may write.
func (e *FrontEnd) Coherence() front.Coherence {
	if e.graph.ReadsAcrossGroups() {
		return front.DeviceCoherent
	}
	return front.BarrierCoherent
}

// Disassemble lists s as LLVM does.
func (e *FrontEnd) Disassemble(s *contract.Shader) (string, error) {
	var state console.State
	if err := state.UnmarshalBinary(s.State); err != nil {
		return "", contract.Refuse(contract.Malformed, 0, "", "%v", err)
	}
	waveSize, _ := state.Get(console.KeyWaveSize, 0)
	return isa.Syntax{Gen: isa.GenerationOf(s.ISA), Wave32: waveSize == 32}.Disassemble(s.Code), nil
}
