package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
)

// Hardware registers of s_getreg and s_setreg.
const (
	hwMode        = 1
	hwMemoryBases = 15
	hwScratchLow  = 20
	hwScratchHigh = 21
)

// Fields of the MODE register.
const (
	modeRounding      = 15 << 0
	modeDenormalsOut  = 1 << 5 // of f32; two bits further on, of f16 and f64
	modeDenormals32   = 3 << 4
	modeDenormals     = 15 << 4
	modeClampNaN      = 1 << 8 // DX10_CLAMP
	modeIEEE          = 1 << 9
	modeFromPipelines = 1<<10 - 1
)

// floatMode is what has been learnt of MODE.
type floatMode struct {
	modeRead, modeBits                 uint32
	floatModeChecked, changesDenormals bool
}

// mode returns bits of MODE as the shader starts with them, and guards them. The guess is
// what the compilers of games set.
func (l *Lifter) mode(mask uint32) uint32 {
	if mask&^l.modeRead == 0 {
		return l.modeBits & mask
	}
	toRsrc1 := func(m uint32) uint32 { return m&0xff<<12 | m&modeClampNaN<<13 | m&modeIEEE<<14 }
	guess := uint32(modeDenormals&^modeDenormals32 | modeClampNaN)
	rsrc1 := l.state.Read(console.KeyRsrc1, 0, toRsrc1(mask), toRsrc1(guess))
	bits := rsrc1>>12&0xff | rsrc1>>13&modeClampNaN | rsrc1>>14&modeIEEE
	l.modeRead, l.modeBits = l.modeRead|mask, l.modeBits|bits
	return bits
}

// checkFloatMode is for any instruction that rounds.
func (l *Lifter) checkFloatMode() {
	if !l.floatModeChecked {
		l.guardFloatMode()
	}
}

func (l *Lifter) guardFloatMode() {
	l.floatModeChecked = true
	if l.mode(modeRounding) != 0 {
		l.unsupported("the float mode rounds other than to nearest")
	}
	if l.profile.Features.Has(contract.ShaderDenormFlushToZeroFloat32) && !l.changesDenormals {
		l.b.Info.FlushDenormals = l.mode(modeDenormals32) == 0
	}
}

func registerField(in *inst) (id, offset, mask uint32) {
	imm := uint32(uint16(in.Imm))
	offset = imm >> 6 & 31
	return imm & 63, offset, uint32(uint64(2)<<(imm>>11)-1) << offset
}

func (l *Lifter) hardwareRegister(in *inst) (value uint32, ok bool) {
	switch id, offset, mask := registerField(in); {
	case id == hwMode:
		return l.mode(mask&modeFromPipelines) >> offset, true
	case id == hwMemoryBases && l.gen == isa.RDNA2:
		return (sharedAperture | privateAperture>>16) & mask >> offset, true
	}
	return 0, false
}

// setHardwareRegister accepts the changes that a module can do without. One mode holds for
// a whole module, so a shader that changes its denormals keeps the device's own.
func (l *Lifter) setHardwareRegister(in *inst) {
	id, offset, mask := registerField(in)
	value, known := uint32(in.Imm), true
	if in.Op.Does == isa.SetMode {
		id, offset, mask = hwMode, uint32(in.Op.Arg), 15<<in.Op.Arg
	} else if e, ok := l.traceOperand(in, in.Src[0], isa.U32, 0); ok {
		value, known = l.state.Constant(e)
	} else {
		known = false
	}
	const lasting = modeRounding | modeClampNaN | modeIEEE
	switch {
	case id == hwScratchLow || id == hwScratchHigh:
	case id != hwMode:
		l.unsupported("hardware register %d is not translated", id)
	case mask&lasting != 0 && (!known || value<<offset&mask&lasting != l.mode(mask&lasting)):
		l.unsupported("the rounding, clamping and IEEE modes cannot change within a shader")
	case mask&modeDenormals32 != 0:
		l.changesDenormals, l.b.Info.FlushDenormals = true, false
	}
}
