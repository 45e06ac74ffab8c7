package execution

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"shadercache/internal/check"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
	amdgpu "shadercache/translator/front/amdgpu/isa"
)

// Types of T#.
const (
	image1D = 8 + iota
	image2D
	image3D
	imageCube
	image1DArray
	image2DArray
	imageMSAA
)

// A texture is what a T# describes.
type texture struct {
	kind, width, height, third, levels uint32 // third is the depth, or the layers
	format                             format
	selects                            uint32
	firstLevel                         uint32
}

const textureAddress = 0x14_0000_0400

var (
	r32Float    = format{data: 4, number: floating, unified: 22}
	r32Uint     = format{data: 4, number: unsigned, unified: 20}
	rgba8Unorm  = format{data: 10, number: unorm, unified: 56}
	rgba32Sint  = format{data: 14, number: signed, unified: 76}
	rgba32Float = format{data: 14, number: floating, unified: 77}
)

func (x texture) descriptor(target ct.Target, address uint64) []uint32 {
	word3 := x.kind<<28 | (x.levels-1)<<16 | x.firstLevel<<12 | x.selects
	w, h := x.width-1, x.height-1
	if target.ISA == contract.GCN {
		layers := (x.third - 1) * uint32(bit(x.kind != image3D))
		return []uint32{uint32(address >> 8), x.format.number<<26 | x.format.data<<20, h<<14 | w, word3, x.third - 1, layers << 13, 0, 0}
	}
	return []uint32{uint32(address >> 8), w<<30 | x.format.unified<<20, h<<14 | w>>2, word3, x.third - 1, (x.levels - 1) << 4, 0, 0}
}

// S#s that wrap and take the nearest level. A comparison passes if the reference is less.
var (
	pointSampler  = []uint32{1 << 12, 0xFFF << 12, 1 << 26, 0}
	linearSampler = []uint32{0, 0xFFF << 12, 1<<26 | 1<<22 | 1<<20, 0}
)

// An imageAccess is an instruction with its T# in s[4:11] and S# in s[12:15]. It is encoded
// here, since LLVM lacks the consoles' own forms.
type imageAccess struct {
	mnemonic    string
	data, first uint32 // VGPRs: the data, and the first of the address
	dmask       uint32
	kind        uint32
	low, high   uint32 // further bits of the two words
}

const (
	unnormalised = 1 << 12
	returning    = 1 << 13
	halfAddress  = 1 << 30
	halfData     = 1 << 31
)

func (a imageAccess) on(target ct.Target) string {
	code := uint32(lookUp(target, a.mnemonic).Codes[generation(target)])
	shape := pick(target, uint32(bit(a.kind >= imageCube && a.kind != imageMSAA))<<14, (a.kind-image1D)<<3)
	return fmt.Sprintf(".long %#x, %#x; s_waitcnt 0; ", 0x3C<<26|code&127<<18|code>>7|a.dmask<<8|shape|a.low, a.first|a.data<<8|1<<16|3<<21|a.high)
}

func (p program) withTexture(x texture, sampler []uint32, texels ...uint32) program {
	p.guest.UserSGPRs = slices.Concat(p.guest.UserSGPRs, words(x.descriptor(p.target, textureAddress)...), words(sampler...))
	p.guest.Memory = append(slices.Clone(p.guest.Memory), region("texture", textureAddress, ct.Words(texels...)))
	p.guest.Tell = check.TellDescriptors
	return p
}

// moves sets registers from the first on to floats, or to integers.
func moves[T float32 | int](first int, values ...T) (source string) {
	for i, v := range values {
		bits := uint32(v)
		if f, ok := any(v).(float32); ok {
			bits = math.Float32bits(f)
		}
		source += fmt.Sprintf("v_mov_b32 v%d, %#x; ", first+i, bits)
	}
	return source
}

func floatWords(values ...float32) (list []uint32) {
	for _, v := range values {
		list = append(list, math.Float32bits(v))
	}
	return list
}

var _ = suite("images", func() (programs []program) {
	for _, target := range consoles {
		programs = slices.Concat(programs, samplingPrograms(target), shapePrograms(target), storagePrograms(target))
	}
	return programs
})

// The texture of the sampling tests has 16 by 16 texels and five levels.
func texel(level, x, y int) float32 {
	size := 16 >> level
	return float32((level*331+(x&(size-1))*37+(y&(size-1))*101)%509) / 512
}

var samplingName = regexp.MustCompile(`^image_(sample|gather4|gather4h)(_c)?(_l|_lz|_b|_c?d)?(_cl)?(_o)?(_a|_g16)?$`)

// samplingProbe returns the code for one form, and what it gives at a pixel. The pixel's
// coordinates, in v4 and v5, step by two texels; the implicit level is therefore 1.
func samplingProbe(target ct.Target, name string, constantOffsets bool) (source string, want func(x, y float64) [4]float32) {
	parts := samplingName.FindStringSubmatch(name)
	compares, how, clamps, shifted := parts[2] != "", parts[3], parts[4] != "", parts[5] != ""
	const reference, right, down = 0.5, 1, -2
	var address []string
	constant := func(values ...float32) {
		for _, w := range floatWords(values...) {
			address = append(address, fmt.Sprintf("%#x", w))
		}
	}
	level := map[string]int{"": 1, "_l": 2, "_b": 2, "_d": 2, "_cd": 2}[how]
	if shifted {
		address = append(address, [2]string{"s16", "0x3e01"}[bit(constantOffsets)])
	}
	if how == "_b" {
		constant(1)
	}
	if compares {
		constant(reference)
	}
	if strings.HasSuffix(how, "d") && parts[6] == "_g16" {
		address = append(address, "0x3400", "0x34000000")
	} else if strings.HasSuffix(how, "d") {
		constant(0.25, 0, 0, 0.25)
	}
	if address = append(address, "v4", "v5"); how == "_l" {
		constant(2)
	}
	if clamps {
		level = 3
		constant(3)
	}
	for i, operand := range address {
		source += fmt.Sprintf("v_mov_b32 v%d, %s; ", 20+i, operand)
	}
	source += moves(10, 0, 0, 0, 0) + imageAccess{mnemonic: name, data: 10, first: 20, dmask: 1, kind: image2D}.on(target)

	return source, func(u, v float64) (result [4]float32) {
		size := float64(int(16) >> level)
		taps := map[string][][2]int{"sample": {{0, 0}}, "gather4": {{0, 1}, {1, 1}, {1, 0}, {0, 0}}, "gather4h": {{-1, 0}, {0, 0}, {1, 0}, {2, 0}}}[parts[1]]
		toCorner := float64(bit(len(taps) > 1)) / 2
		x, y := int(math.Floor(u*size-toCorner))+right*int(bit(shifted)), int(math.Floor(v*size-toCorner))+down*int(bit(shifted))
		for i, tap := range taps {
			if result[i] = texel(level, x+tap[0], y+tap[1]); compares {
				result[i] = float32(bit(reference < result[i]))
			}
		}
		return result
	}
}

func samplingPrograms(target ct.Target) (programs []program) {
	var texels []float32
	for level := range 5 {
		for i := range 256 >> (2 * level) {
			texels = append(texels, texel(level, i%(16>>level), i/(16>>level)))
		}
	}
	var names []string
	for name, op := range opsByName()[generation(target)] {
		if samplingName.MatchString(name) && op.Does != amdgpu.Inexpressible {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for batch := range slices.Chunk(names, 12) {
		p := program{name: batch[0], target: target, stage: contract.Pixel, draw: fullTarget()}
		p.source = `s_wqm_MASK EXEC, EXEC; s_or_b32 s16, s2, 0x3e01; s_and_b32 s16, s16, 0x3f0f; s_bitset0_b32 s16, 8
			v_mov_b32 v6, 0x3c800000; v_mov_b32 v7, 0x3e000000; v_mad_f32 v4, v2, v7, v6; v_mad_f32 v5, v3, v7, v6
			v_cvt_u32_f32 v6, v2; v_cvt_u32_f32 v7, v3; v_mad_u32_u24 v6, v7, 4, v6; v_lshlrev_b32 v6, 4, v6; `
		var wants []func(u, v float64) [4]float32
		for i, name := range batch {
			source, want := samplingProbe(target, name, (i+int(target.ISA))%2 == 0)
			p.source += source + fmt.Sprintf("buffer_store_dwordx4 v[10:13], v6, s[0:3], 0 offen offset:%d; ", 256*i)
			wants = append(wants, want)
		}
		p.source += "exp null off, off, off, off done vm"
		p.guest.PSInputAddr, p.guest.Memory = word(perspective|positionXY), []statefile.Region{blank("out", outAddress, 4096)}
		p.guest.UserSGPRs = words(rawBuffer(target, outAddress, 4096)...)
		p.verify = func(t *testing.T, regions map[string][]byte) {
			for i, want := range wants {
				for pixel := range 16 {
					w := want((2*float64(pixel%4)+1.25)/16, (2*float64(pixel/4)+1.25)/16)
					if got := wordsOf(regions["out"][256*i+16*pixel:]); !slices.Equal(got[:], floatWords(w[:]...)) {
						t.Errorf("%s at pixel %d: got %#x, want %#x", batch[i], pixel, got, floatWords(w[:]...))
						break
					}
				}
			}
		}
		programs = append(programs, p.withTexture(texture{image2D, 16, 16, 1, 5, r32Float, identity, 0}, pointSampler, floatWords(texels...)...))
	}

	lod := shading("image_get_lod", target, "v_mul_f32 v4, 0x3e800000, v2; v_mul_f32 v5, 0x3e800000, v3; "+
		imageAccess{mnemonic: "image_get_lod", data: 10, first: 4, dmask: 3, kind: image2D}.on(target)+"exp mrt0 v10, v11, v10, v10 done vm",
		func(_, _ float64) check.Row { return check.Numbers(2, 2, 2, 2) })
	lod.guest.UserSGPRs, lod.outputs[0].Tolerance = words(0, 0, 0, 0), 0.01
	return append(programs, lod.withTexture(texture{image2D, 16, 16, 1, 5, r32Float, identity, 0}, pointSampler, floatWords(texels...)...))
}

// counting returns texels that hold their own numbers.
func counting(n int) (texels []uint32) {
	for i := range n {
		texels = append(texels, math.Float32bits(float32(i)))
	}
	return texels
}

const storeV10 = "buffer_store_dwordx4 v[10:13], off, s[0:3], 0"

func shapePrograms(target ct.Target) (programs []program) {
	one := func(name string, x texture, sampler []uint32, address string, a imageAccess, texels []uint32, want ...uint32) {
		a.data, a.first, a.kind, a.dmask = 10, 20, x.kind, max(a.dmask, 1)
		p := storing(name, target, moves(10, 0, 0, 0, 0)+address+a.on(target)+storeV10, append(want, 0, 0, 0)[:4]...)
		programs = append(programs, p.withTexture(x, sampler, texels...))
	}
	sample, load := imageAccess{mnemonic: "image_sample_lz"}, imageAccess{mnemonic: "image_load"}
	plain := func(kind, width, height, third, levels uint32) texture {
		return texture{kind, width, height, third, levels, r32Float, identity, 0}
	}
	for _, c := range []struct {
		x       texture
		sampled []float32
		loaded  []int
		texel   float32
	}{
		{plain(image1D, 8, 1, 1, 1), []float32{0.7}, []int{5}, 5},
		{plain(image1DArray, 8, 1, 3, 1), []float32{0.7, 2}, []int{5, 2}, 21},
		{plain(image2D, 8, 4, 1, 1), []float32{0.7, 0.6}, []int{5, 2}, 21},
		{plain(image2DArray, 8, 4, 3, 1), []float32{0.7, 0.6, 1}, []int{5, 2, 1}, 53},
		{plain(image3D, 8, 4, 2, 1), []float32{0.7, 0.6, 0.9}, []int{5, 2, 1}, 53},
		{plain(imageCube, 4, 4, 12, 1), []float32{1.3, 1.6, 8 + 3}, []int{1, 2, 9}, 153},
	} {
		name := fmt.Sprint("type ", c.x.kind)
		one(name+" sampled", c.x, pointSampler, moves(20, c.sampled...), sample, counting(192), floatWords(c.texel)...)
		one(name+" loaded", c.x, pointSampler, moves(20, c.loaded...), load, counting(192), floatWords(c.texel)...)
	}
	mipped := plain(image2D, 8, 4, 1, 3)
	based := mipped
	based.firstLevel = 1
	one("image_load_mip", mipped, pointSampler, moves(20, 3, 1, 1), imageAccess{mnemonic: "image_load_mip"}, counting(42), floatWords(39)...)
	one("a base level", based, pointSampler, moves(20, 1, 0, 1), imageAccess{mnemonic: "image_load_mip"}, counting(42), floatWords(41)...)
	one("a load out of range", mipped, pointSampler, moves(20, 8, 1), load, counting(42), 0)
	one("a sample of a multisampled image", plain(imageMSAA, 2, 2, 1, 3), pointSampler, moves(20, 1, 1, 2), load, counting(16), floatWords(14)...)
	one("a linear filter", mipped, linearSampler, moves[float32](20, 0.25, 0.5), sample, counting(42), floatWords(13.5)...)
	one("texel coordinates by the instruction", mipped, pointSampler, moves[float32](20, 5.5, 2.5), imageAccess{mnemonic: sample.mnemonic, low: unnormalised}, counting(42), floatWords(21)...)
	one("texel coordinates by the S#", mipped, []uint32{1 << 15, 0, 0, 0}, moves[float32](20, 5.5, 2.5), sample, counting(42), floatWords(21)...)
	one("offsets past Vulkan's range", plain(image2D, 32, 1, 1, 1), pointSampler, moves(20, 20)+moves[float32](21, 0.04, 0.5), imageAccess{mnemonic: "image_sample_lz_o"}, counting(32), floatWords(21)...)

	info := imageAccess{mnemonic: "image_get_resinfo", dmask: 15}
	one("the size of a level", based, pointSampler, moves(20, 1), info, counting(42), 2, 1, 1, 2)
	one("the size of a missing level", based, pointSampler, moves(20, 2), info, counting(42), 0, 0, 0, 2)
	one("the size of an array", plain(image2DArray, 8, 4, 3, 2), pointSampler, moves(20, 1), info, counting(120), 4, 2, 3, 2)
	one("the size of a volume", plain(image3D, 8, 4, 4, 2), pointSampler, moves(20, 1), info, counting(144), 4, 2, 2, 2)

	null := storing("a null T#", target, moves(10, 1, 1, 1, 1)+moves(20, 0, 0)+imageAccess{mnemonic: "image_load", data: 10, first: 20, dmask: 15, kind: image2D}.on(target)+
		"buffer_store_dwordx4 v[10:13], off, s[0:3], 0", 0, 0, 0, 0)
	null.guest.UserSGPRs, null.guest.Tell = append(null.guest.UserSGPRs, words(make([]uint32, 8)...)...), check.TellDescriptors
	programs = append(programs, null)

	const wOneYZero = 7 | 1<<3 | 5<<6
	integers := texture{image2D, 1, 1, 1, 1, rgba32Sint, wOneYZero, 0}
	one("selects and dmask", integers, pointSampler, moves(20, 0, 0), imageAccess{mnemonic: "image_load", dmask: 0b0111}, []uint32{1, 2, 3, 0xFFFFFFFC}, 0xFFFFFFFC, 1, 2)
	one("a gather of green", texture{image2D, 2, 2, 1, 1, rgba32Float, identity, 0}, pointSampler, moves[float32](20, 0.5, 0.5),
		imageAccess{mnemonic: "image_gather4_lz", dmask: 2}, counting(16), floatWords(9, 13, 5, 1)...)
	if target.ISA == contract.RDNA2 {
		one("16-bit address and data", texture{image2D, 2, 2, 1, 1, rgba32Float, identity, 0}, pointSampler, moves(20, 0x34003A00),
			imageAccess{mnemonic: sample.mnemonic, dmask: 0b1010, high: halfAddress | halfData}, counting(16), 0x47004500)
		programs = append(programs, storing("addresses in any registers", target, moves[float32](30, 0.6, 0, 0.7)+
			"image_sample_lz v10, [v32, v30], s[4:11], s[12:15] dmask:1 dim:SQ_RSRC_IMG_2D; buffer_store_dword v10, off, s[0:3], 0",
			floatWords(21)...).withTexture(mipped, pointSampler, counting(42)...))
	}
	return append(programs, cubeProgram(target))
}

// cubeProgram projects a direction as compilers do, for each face.
func cubeProgram(target ct.Target) program {
	var source string
	directions := [][]float32{{1, 0.3, -0.8}, {-1, 0.3, -0.8}, {0.3, 1, -0.8}, {0.3, -1, -0.8}, {0.3, -0.8, 1}, {0.3, -0.8, -1}}
	for i, direction := range directions {
		source += moves(1, direction...) + `v_cubema_f32 v4, v1, v2, v3; v_rcp_f32_e64 v4, |v4|; v_cubesc_f32 v20, v1, v2, v3; v_cubetc_f32 v21, v1, v2, v3
			v_cubeid_f32 v22, v1, v2, v3; v_madak_f32 v20, v20, v4, 0x3fc00000; v_madak_f32 v21, v21, v4, 0x3fc00000; ` +
			imageAccess{mnemonic: "image_sample_lz", data: 10, first: 20, dmask: 1, kind: imageCube}.on(target) +
			fmt.Sprintf("buffer_store_dword v10, off, s[0:3], 0 offset:%d; ", 4*i)
	}
	// The texels that Vulkan's table of cube faces gives for those directions.
	p := storing("a cube, with no state", target, source, floatWords(0+4+3, 16+4+0, 32+0+2, 48+12+2, 64+12+2, 80+12+1)...).
		withTexture(texture{imageCube, 4, 4, 6, 1, r32Float, identity, 0}, pointSampler, counting(96)...)
	p.guest.Tell = check.TellRegisters
	return p
}

func (p program) leavingTexels(texels ...uint32) program {
	p.guest.ExpectMemory = append(slices.Clone(p.guest.ExpectMemory), check.ExpectedRegion{Region: region("texture", textureAddress, ct.Words(texels...))})
	return p
}

func storagePrograms(target ct.Target) (programs []program) {
	access := func(mnemonic string, dmask, low uint32) string {
		return imageAccess{mnemonic: mnemonic, data: 10, first: 20, dmask: dmask, kind: image2D, low: low}.on(target)
	}
	const zyxw = 6 | 5<<3 | 4<<6 | 7<<9
	swizzled := storing("a store through selects, read back", target, moves[float32](10, 1, 0.2, 0, 0.4)+moves(20, 1, 0)+access("image_store", 15, 0)+
		moves(10, 0, 0, 0, 0)+access("image_load", 1, returning)+moves(20, 2, 0)+access("image_store", 15, 0)+"buffer_store_dword v10, off, s[0:3], 0", floatWords(1)...).
		withTexture(texture{image2D, 2, 1, 1, 1, rgba8Unorm, zyxw, 0}, nil, 7, 7).leavingTexels(7, 0x66FF3300)
	swizzled.guest.Tell = check.TellRegisters
	programs = inBothWays(swizzled)

	mipped := texture{image2D, 2, 2, 1, 2, r32Uint, identity, 0}
	for _, level := range []string{"1", "v0"} {
		programs = append(programs, storing("image_store_mip to level "+level, target, "v_mov_b32 v10, 9; "+moves(20, 0, 0)+"v_mov_b32 v22, "+level+"; "+access("image_store_mip", 1, 0), 0).
			withTexture(mipped, nil, 1, 2, 3, 4, 5).leavingTexels([2]uint32{1, 9}[bit(level == "v0")], 2, 3, 4, 9))
	}

	rows := operands("uuu")[200:264]
	for name := range strings.FieldsSeq("swap cmpswap add sub smin umin smax umax and or xor inc dec fcmpswap fmin fmax") {
		k, base := kind('u'), name
		if prefix := strings.IndexByte("suf", name[0]); prefix >= 0 && name != "swap" && name != "sub" {
			k, base = kind("iuf"[prefix]), name[1:]
		}
		var in, before, after []uint32
		for lane, row := range rows {
			if k == 'f' {
				row = [3]uint64{k.edge(2 + lane%20), k.edge(2 + lane/4), k.edge(2 + lane%10)}
			}
			in, before = append(in, uint32(row[1]), uint32(row[2])), append(before, uint32(row[0]))
			after = append(after, uint32(k.write(atomics[base](k, k.read(row[0]), k.read(row[1]), k.read(row[2])))))
		}
		p := storing("image_atomic_"+name, target, "v_lshlrev_b32 v1, 3, v0; buffer_load_dwordx2 v[10:11], v1, s[12:15], 0 offen; v_and_b32 v20, 7, v0; v_lshrrev_b32 v21, 3, v0; "+
			access("image_atomic_"+name, 1+2*uint32(bit(base == "cmpswap")), returning)+"v_mov_b32 v1, v10"+storeV1, before...)
		programs = append(programs, p.withTexture(texture{image2D, 8, 8, 1, 1, r32Uint, identity, 0}, nil, before...).reading(in...).leavingTexels(after...))
	}
	return programs
}
