package execution

import (
	"fmt"
	"slices"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
)

var _ = suite("texels as bits", func() []program { return slices.Concat(packedPrograms(ct.PS4), packedPrograms(ct.PS5)) })

// packedPrograms use formats and selects that would change every word.
func packedPrograms(target ct.Target) (programs []program) {
	const wzyx = 7 | 6<<3 | 5<<6 | 4<<9
	var (
		r8Unorm     = format{data: 1, number: unorm, unified: 1}
		rg8Unorm    = format{data: 3, number: unorm, unified: 14}
		rgba16Float = format{data: 12, number: floating, unified: 71}
	)
	// Each image has a level of four texels in a row, and one of two. The texel is the second of its level.
	before := []uint32{0x81828384, 0x85868788, 0x898A8B8C, 0x8D8E8F90, 5, 6, 7, 8, 9, 10, 11, 12}
	with := func(changes map[int]uint32) []uint32 {
		after := slices.Clone(before)
		for at, word := range changes {
			after[at] = word
		}
		return after
	}
	for _, c := range []struct {
		mnemonic string
		format   format
		dmask    uint32
		loaded   []uint32
		after    []uint32
	}{
		{"image_load_pck", rgba8Unorm, 1, []uint32{0x85868788}, before},
		{"image_load_pck", r8Unorm, 1, []uint32{0x83}, before},
		{"image_load_pck_sgn", rg8Unorm, 1, []uint32{0xFFFF8182}, before},
		{"image_load_mip_pck", rgba16Float, 3, []uint32{11, 12}, before},
		{"image_load_mip_pck_sgn", r8Unorm, 1, []uint32{0xFFFFFF87}, before},
		{"image_store_pck", rg8Unorm, 1, []uint32{0x11223344}, with(map[int]uint32{0: 0x33448384})},
		{"image_store_pck", rgba16Float, 3, []uint32{0x11223344}, with(map[int]uint32{2: 0x11223344, 3: 0x7E017E02})},
		{"image_store_mip_pck", rgba8Unorm, 1, []uint32{0x11223344}, with(map[int]uint32{5: 0x11223344})},
	} {
		access := imageAccess{mnemonic: c.mnemonic, data: 10, first: 20, dmask: c.dmask, kind: image2D}.on(target)
		p := storing(fmt.Sprint(c.mnemonic, " of format ", c.format.data), target, moves(10, 0x11223344, 0x7E017E02)+moves(20, 1, 0, 1)+access+"buffer_store_dwordx2 v[10:11], off, s[0:3], 0", c.loaded...).
			withTexture(texture{image2D, 4, 1, 1, 2, c.format, wzyx, 0}, nil, before...).leavingTexels(c.after...)
		p.guest.Tell = check.TellRegisters
		programs = append(programs, p)
	}
	return programs
}
