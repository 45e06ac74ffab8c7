package launch

import (
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Fields of the MODE register.
const (
	ModeRounding     = 15 << 0
	ModeDenormalsOut = 1 << 5 // of f32; two bits further on, of f16 and f64
	ModeDenormals32  = 3 << 4
	ModeClampNaN     = 1 << 8 // DX10_CLAMP
	ModeIEEE         = 1 << 9

	modeDenormals     = 15 << 4
	modeFromPipelines = 1<<10 - 1
)

// The high words of flat addresses in LDS and in scratch memory. They lie past the 48
// bits of the guest's own.
const (
	SharedAperture  = 1 << 16
	PrivateAperture = 2 << 16
)

// Mode returns bits of MODE as the program starts with them, and guards them. The guess is
// what the compilers of games set.
func (l *Launch) Mode(mask uint32) uint32 {
	toRsrc1 := func(m uint32) uint32 { return m&0xff<<12 | m&ModeClampNaN<<13 | m&ModeIEEE<<14 }
	guess := uint32(modeDenormals&^ModeDenormals32 | ModeClampNaN)
	rsrc1 := l.state.Read(console.KeyRsrc1, 0, toRsrc1(mask), toRsrc1(guess))
	return rsrc1>>12&0xff | rsrc1>>13&ModeClampNaN | rsrc1>>14&ModeIEEE
}

// HardwareRegister returns what an s_getreg reads, if that is known ahead of time.
func (l *Launch) HardwareRegister(in *program.Inst) (value uint32, ok bool) {
	switch id, offset, mask := in.RegisterField(); {
	case id == isa.RegisterMode:
		return l.Mode(mask&modeFromPipelines) >> offset, true
	case id == isa.RegisterMemoryBases && l.program.Gen == isa.RDNA2:
		return (SharedAperture | PrivateAperture>>16) & mask >> offset, true
	}
	return 0, false
}
