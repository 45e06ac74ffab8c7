package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// FrontEnd is the front.End for DXBC. The zero value is ready to use.
type FrontEnd struct {
	program dxbc.Program
	lifter  Lifter
}

// Lift decodes s and builds it in f.
func (e *FrontEnd) Lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	if err := e.program.Decode(s.Code); err != nil {
		return err
	}
	return e.lifter.Lift(f, &e.program, profile, options)
}

// Mnemonic names the instruction at an offset.
func (e *FrontEnd) Mnemonic(offset int) string {
	if in := e.program.InstAt(offset); in != nil {
		return in.Op.String()
	}
	return ""
}

// Coherence goes by the UAVs: without a globally coherent one, Direct3D's widest fence reaches
// no further than the workgroup.
func (e *FrontEnd) Coherence() front.Coherence {
	if slices.ContainsFunc(e.program.Insts, declaresGloballyCoherent) {
		return front.DeviceCoherent
	}
	return front.GroupCoherent
}

func declaresGloballyCoherent(in dxbc.Inst) bool {
	isUAV := in.Op == dxbc.OpDclUAVTyped || in.Op == dxbc.OpDclUAVRaw || in.Op == dxbc.OpDclUAVStructured
	return isUAV && in.Control(0, 13)&dxbc.GloballyCoherent != 0
}

// Finish has nothing to add.
func (e *FrontEnd) Finish(*contract.Reflection) {}

// Disassemble lists s as Microsoft's compiler does.
func (e *FrontEnd) Disassemble(s *contract.Shader) (string, error) {
	if err := e.program.Decode(s.Code); err != nil {
		return "", err
	}
	return e.program.String(), nil
}
