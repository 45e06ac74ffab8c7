package translator

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/front/dxbc/lower"
	"shadercache/translator/ir"
)

type dxbcFrontEnd struct {
	program dxbc.Program
	lifter  lower.Lifter
}

func (d *dxbcFrontEnd) lift(f *ir.Func, s *contract.Shader, profile *contract.Profile, options ir.Options) error {
	if err := d.program.Decode(s.Code); err != nil {
		return err
	}
	return d.lifter.Lift(f, &d.program, profile, options)
}

func (d *dxbcFrontEnd) mnemonic(offset int) string {
	if in := d.program.InstAt(offset); in != nil {
		return in.Op.String()
	}
	return ""
}

func (d *dxbcFrontEnd) disassemble(s *contract.Shader) (string, error) {
	if err := d.program.Decode(s.Code); err != nil {
		return "", err
	}
	return d.program.String(), nil
}
