package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
)

// floatMode is what has been learnt of MODE.
type floatMode struct {
	floatModeChecked, changesDenormals bool
}

// checkFloatMode is for any instruction that rounds.
func (l *thread) checkFloatMode() {
	if l.floatModeChecked {
		return
	}
	l.floatModeChecked = true
	if l.launch.Mode(launch.ModeRounding) != 0 {
		l.unsupported("the float mode rounds other than to nearest")
	}
	if l.target.Profile.Features.Has(contract.ShaderDenormFlushToZeroFloat32) && !l.changesDenormals {
		l.b.Info.FlushDenormals = l.launch.Mode(launch.ModeDenormals32) == 0
	}
}

// setHardwareRegister accepts the changes that a module can do without. One mode holds for
// a whole module, so a shader that changes its denormals keeps the device's own.
func (l *thread) setHardwareRegister(in *inst) {
	id, offset, mask := in.RegisterField()
	value, known := uint32(in.Imm), true
	if in.Op.Does == isa.SetMode {
		id, offset, mask = isa.RegisterMode, uint32(in.Op.Arg), 15<<in.Op.Arg
	} else if e, ok := l.descriptors.Operand(in, in.Src[0], isa.U32, 0); ok {
		value, known = l.state.Constant(e)
	} else {
		known = false
	}
	const lasting = launch.ModeRounding | launch.ModeClampNaN | launch.ModeIEEE | launch.ModeLimitHalves
	switch {
	case id == isa.RegisterScratchLow || id == isa.RegisterScratchHigh:
	case id != isa.RegisterMode:
		l.unsupported("hardware register %d is not translated", id)
	case mask&lasting != 0 && (!known || value<<offset&mask&lasting != l.launch.Mode(mask&lasting)):
		l.unsupported("the rounding, clamping, overflow and IEEE modes cannot change within a shader")
	case mask&launch.ModeDenormals != 0:
		l.changesDenormals, l.b.Info.FlushDenormals = true, false
	}
}
