// Package lower lifts Shader Model 1 to 3 to the IR, with the rules that games count on from
// Direct3D 9's hardware, and with the state that its pipeline applies around a shader.
//
// Every register is four floats. The ones that can be written are the builder's variables. State
// comes from specialisation constants and a uniform buffer, as contract/direct3d9 lays them out.
package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/d3d9"
	"shadercache/translator/ir"
)

// FrontEnd is the front.End of Direct3D 8 and 9.
type FrontEnd struct{ lifter lifter }

// Lift decodes and lifts a shader.
func (e *FrontEnd) Lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	if err := e.lifter.p.Decode(s.Code); err != nil {
		return err
	}
	return e.lifter.lift(f, profile, options)
}

// Mnemonic names the instruction at an offset of the last shader.
func (e *FrontEnd) Mnemonic(offset int) string {
	if in := e.lifter.p.InstAt(offset); in != nil {
		return e.lifter.p.Mnemonic(in)
	}
	return ""
}

// Disassemble returns the shader's assembly.
func (e *FrontEnd) Disassemble(s *contract.Shader) (string, error) {
	if err := e.lifter.p.Decode(s.Code); err != nil {
		return "", err
	}
	return e.lifter.p.String(), nil
}

// Finish has nothing to add.
func (e *FrontEnd) Finish(*contract.Reflection) {}

// Coherence does not matter to shaders that write no memory.
func (e *FrontEnd) Coherence() front.Coherence { return front.BarrierCoherent }

type vector = d3d.Vector

// Masks of components.
const (
	maskXY   = 0b0011
	maskXYZ  = 0b0111
	maskW    = 0b1000
	maskXYZW = 0b1111
)

// A lifter keeps its memory from one shader to the next.
type lifter struct {
	b   ir.Builder
	d3d d3d.Shader
	p   d3d9.Program
	in  *d3d9.Inst // the instruction to blame, if any

	forWebGPU bool
	steps     int // instructions lifted or scanned, which calls and loops repeat

	outline
	registers
	constants
	samplers
	flow
	matrixRows []ir.Value // what texm3x2pad or texm3x3pad has left for the instruction that ends the matrix
}

// maxSteps bounds the work on one shader once its subroutines are inlined.
const maxSteps = 1 << 20

func (l *lifter) lift(f *ir.Func, profile *contract.Profile, options ir.Options) (err error) {
	defer d3d.CatchRefusal(&err)
	l.b.Start(f, options)
	l.d3d.Start(&l.b, contract.D3D9, l.p.Stage, profile, l)
	l.forWebGPU, l.steps, l.matrixRows = options.ForWebGPU, 0, l.matrixRows[:0]
	l.outline.reset()
	l.registers = registers{}
	l.constants.reset()
	l.samplers = samplers{}
	l.flow.reset()

	l.scan()
	l.in = nil
	l.b.At(0)
	l.allocateRegisters()
	if l.p.Stage == contract.Vertex {
		l.beginVertex()
	} else {
		l.beginPixel()
	}
	l.run(0)
	l.in = nil
	l.b.At(0)
	if l.p.Stage == contract.Vertex {
		l.endVertex()
	} else {
		l.endPixel()
	}
	l.d3d.End()
	return l.d3d.Finish()
}

// Current names the instruction that a refusal blames.
func (l *lifter) Current() (offset int, mnemonic string) {
	if l.in == nil {
		return 0, ""
	}
	return int(l.in.Offset), l.p.Mnemonic(l.in)
}

// step accounts for one more instruction.
func (l *lifter) step() {
	l.steps++
	if l.steps > maxSteps {
		l.d3d.Refuse(contract.TooLarge, "its loops and inlined calls take more than %d steps to translate", maxSteps)
	}
	if l.b.Size() > ir.MaxSize {
		l.d3d.Refuse(contract.TooLarge, "%s", ir.TooLarge(0).Reason)
	}
}

// isPixel1 reports whether the shader is ps_1_0 to ps_1_4.
func (l *lifter) isPixel1() bool { return l.p.Stage == contract.Pixel && l.p.Version < d3d9.Version20 }

// isPixel11 reports whether the shader is ps_1_0 to ps_1_3, whose t registers take the results of lookups.
func (l *lifter) isPixel11() bool { return l.p.Stage == contract.Pixel && l.p.Version < d3d9.Version14 }

func (l *lifter) specConstant(meaning contract.SpecMeaning) ir.Value {
	return l.b.Emit(ir.OpSpecConst, ir.U32, 0, uint32(meaning))
}

func (l *lifter) isOn(meaning contract.SpecMeaning) ir.Value {
	return l.b.NonZero(l.specConstant(meaning))
}
