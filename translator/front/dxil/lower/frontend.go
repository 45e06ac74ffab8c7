package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front"
	"shadercache/translator/front/dxil"
	"shadercache/translator/ir"
)

// FrontEnd is the front.End for DXIL. The zero value is ready to use.
type FrontEnd struct {
	module dxil.Module
	lifter lifter
}

// Lift decodes s and builds it in f.
func (e *FrontEnd) Lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	if err := e.module.Decode(s.Code); err != nil {
		return err
	}
	return e.lifter.lift(f, &e.module, profile, options)
}

// Mnemonic names the instruction at an offset.
func (e *FrontEnd) Mnemonic(offset int) string {
	if in := e.module.InstAt(offset); in != nil {
		return e.module.Mnemonic(in)
	}
	return ""
}

// Coherence goes by the UAVs: without a globally coherent one, Direct3D's widest fence reaches
// no further than the workgroup.
func (e *FrontEnd) Coherence() front.Coherence {
	if e.lifter.globallyCoherent {
		return front.DeviceCoherent
	}
	return front.GroupCoherent
}

// Finish has nothing to add.
func (e *FrontEnd) Finish(*contract.Reflection) {}

// Disassemble lists s.
func (e *FrontEnd) Disassemble(s *contract.Shader) (string, error) {
	if err := e.module.Decode(s.Code); err != nil {
		return "", err
	}
	return e.module.String(), nil
}
