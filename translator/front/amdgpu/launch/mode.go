package launch

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
)

// Fields of the MODE register.
const (
	ModeRounding     = 15 << 0
	ModeDenormalsIn  = 1 << 4 // of f32; two bits further on, of f16 and f64
	ModeDenormalsOut = 1 << 5
	ModeDenormals32  = 3 << 4
	ModeDenormals    = 15 << 4
	ModeClampNaN     = 1 << 8 // DX10_CLAMP
	ModeIEEE         = 1 << 9
	ModeLimitHalves  = 1 << 23 // FP16_OVFL, which GCN lacks

	ModeFromPipelines = 1<<10 - 1 | ModeLimitHalves // the bits that PGM_RSRC1 sets
)

// The high words of flat addresses in LDS and in scratch memory. They lie past the 48
// bits of the guest's own.
const (
	SharedAperture  = 1 << 16
	PrivateAperture = 2 << 16
)

// rsrc1LimitHalves is FP16_OVFL in each stage's PGM_RSRC1.
var rsrc1LimitHalves = map[contract.Stage]uint32{
	contract.Compute: 1 << 26, contract.Pixel: 1 << 29, contract.Hull: 1 << 30,
	contract.Vertex: 1 << 31, contract.Domain: 1 << 31, contract.Geometry: 1 << 31,
}

// Mode returns bits of MODE as the program starts with them, and guards them. The guess is
// what each console's compiler sets.
func (l *Launch) Mode(mask uint32) uint32 {
	toRsrc1 := func(m uint32) uint32 { return m&0xff<<12 | m&ModeClampNaN<<13 | m&ModeIEEE<<14 }
	guess, limitHalves := uint32(ModeDenormals&^ModeDenormals32), uint32(0)
	if l.program.Gen == isa.RDNA2 {
		guess |= ModeClampNaN
		if mask&ModeLimitHalves != 0 {
			limitHalves = rsrc1LimitHalves[l.Stage]
			if l.Role == Local {
				limitHalves = rsrc1LimitHalves[contract.Hull]
			}
		}
	}
	rsrc1 := l.state.Read(console.KeyRsrc1, 0, toRsrc1(mask)|limitHalves, toRsrc1(guess))
	mode := rsrc1>>12&0xff | rsrc1>>13&ModeClampNaN | rsrc1>>14&ModeIEEE
	if rsrc1&limitHalves != 0 {
		mode |= ModeLimitHalves
	}
	return mode
}

// HardwareRegister returns what an s_getreg reads, if that is known ahead of time.
func (l *Launch) HardwareRegister(in *program.Inst) (value uint32, ok bool) {
	switch id, offset, mask := in.RegisterField(); {
	case id == isa.RegisterMode:
		return l.Mode(mask&ModeFromPipelines) >> offset, true
	case id == isa.RegisterMemoryBases && l.program.Gen == isa.RDNA2:
		return (SharedAperture | PrivateAperture>>16) & mask >> offset, true
	}
	return 0, false
}
