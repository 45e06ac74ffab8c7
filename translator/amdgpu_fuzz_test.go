package translator_test

import (
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	amdgpu "shadercache/translator/front/amdgpu/isa"
)

// A soup is a console shader of random instructions that each decode.
type soup struct {
	*rand.Rand
	gen  amdgpu.Generation
	code []byte
}

// randomInstruction keeps most register numbers low, so that instructions feed each other.
func (s *soup) randomInstruction(stage contract.Stage) []byte {
	for {
		// Encodings, with the bits to keep of the first word's operands.
		forms := [][2]uint32{
			{0, 0x7e0e0f07}, {0, 0x7e0e0fff}, {0x7e000000, 0x0fff07}, {0x7c000000, 0x1fe0f07},
			{0x80000000, 0x1f878f8f}, {0x807e6a7e, 0x1f800000}, {0xbe800000, 0x0fff8f}, {0xbe80006a, 0x7e3f00}, {0xbf000000, 0x1f8f0f},
			{0xbf800000, 0x0f0001}, {0xb0000000, 0x0f87ffff}, {0xc0000000, 0x03c7870f}, {0xf4000000, 0x3c01c3},
			{0xd0000000, 0x07ffff07}, {0xd0000000, 0x07ff0007}, {0xcc000000, 0x3fff07}, {0xd8000000, 0x03fe0f0f}, {0xdc000000, 0x01fdc00f},
			{0xe0000000, 0x03fcf0ff}, {0xe8000000, 0x03ff70ff}, {0xf0000000, 0x01fcff39}, {0xc8000000, 0x1f0f01}, {0xf8000000, 0x1f3f},
		}
		form := forms[s.IntN(len(forms))]
		first, second := form[0]|s.Uint32()&form[1], s.Uint32()&[]uint32{0x041e0f07, 0x00230707, 0xff1fffff, 0x80020707}[s.IntN(4)]
		if first>>31 == 0 && s.IntN(8) == 0 {
			first = first&^0x1ff | []uint32{0xf9, 0xfa, 0xe9}[s.IntN(3)]
		}
		words, _ := binary.Append(nil, binary.LittleEndian, []uint32{first, second, s.Uint32()})
		var in amdgpu.Inst
		if amdgpu.Decode(&in, s.gen, words, 0) != nil || in.Op.Does == amdgpu.Inexpressible {
			continue
		}
		if family := in.Op.Family; (family != amdgpu.EXP || stage != contract.Compute) && (family != amdgpu.VINTRP || stage == contract.Pixel) {
			return words[:in.Size]
		}
	}
}

func soupShader(seed uint64) *contract.Shader {
	s := soup{Rand: rand.New(rand.NewPCG(seed, 0))}
	shader := &contract.Shader{
		ISA:   contract.GCN + contract.ISA(seed%2),
		Stage: []contract.Stage{contract.Compute, contract.Compute, contract.Pixel, contract.Vertex}[seed/2%4],
	}
	s.gen = amdgpu.GenerationOf(shader.ISA)
	var starts []int
	for range 1 + s.IntN(12) {
		starts = append(starts, len(s.code))
		if s.IntN(8) == 0 { // a conditional branch back
			s.code = binary.LittleEndian.AppendUint32(s.code, 0xbf840000+s.Uint32N(6)<<16|uint32(uint16((starts[s.IntN(len(starts))]-len(s.code))/4-1)))
		} else {
			s.code = append(s.code, s.randomInstruction(shader.Stage)...)
		}
	}
	// s_nop, v_xor_b32 v0, s4, v0, two buffer_store_dwordx4 of v0 to v7, s_endpgm
	end := []uint32{0xbf800000, 0x3a000004, 0xe0780000, 0x80020000, 0xe0780010, 0x80020400, 0xbf810000}
	if target := map[contract.Stage]uint32{contract.Pixel: 0, contract.Vertex: 32}[shader.Stage]; shader.Stage != contract.Compute && s.IntN(2) == 0 {
		// Exports in place of the stores, and s_mov_b64 exec, -1 first: the wave is then made of copies.
		copy(end[2:], []uint32{0xf800000f | target<<4, 0x03020100, 0xf800181f | target<<4, 0x07060504})
		s.code = append([]byte{0xc1, 0x04, 0xfe, 0xbe}, s.code...)
	}
	shader.Code, _ = binary.Append(s.code, binary.LittleEndian, end)
	var state console.State
	state.Set(console.KeyWaveSize, 0, 32<<s.IntN(2))
	if s.IntN(2) == 0 {
		state.Set(console.KeyWorkgroupSize, 0, 1+s.Uint32N(200))
		state.Set(console.KeyRsrc2, 0, s.Uint32()&0x3879f)
		state.Set(console.KeyHostSubgroupSize, 0, 32<<s.IntN(2))
	}
	shader.State = state.Bytes()
	return shader
}

// translateConsole returns nil for a refusal, and fails the test on any other error.
func translateConsole(t *testing.T, tr *translator.Translator, s *contract.Shader, profile *contract.Profile) *translator.Result {
	t.Helper()
	result, err := tr.Translate(s, profile)
	if refusal, ok := errors.AsType[*translator.Refusal](err); err != nil && (!ok || refusal.Offset < 0 || refusal.Offset > len(s.Code) || refusal.Reason == "") {
		text, _ := translator.Disassemble(s)
		t.Fatalf("%v %v: %v\n%s", s.ISA, s.Stage, err, text)
	}
	if result != nil {
		if err := new(contract.Reflection).UnmarshalBinary(encode(t, result)[len(result.SPIRV):]); err != nil {
			t.Fatal(err)
		}
	}
	return result
}

func FuzzTranslateConsole(f *testing.F) {
	for seed := range uint64(64) {
		s := soupShader(seed)
		f.Add(s.Code, s.State, uint8(s.ISA), uint8(s.Stage), uint8(seed))
	}
	profiles := everyProfile()
	tr := translator.Translator{Verify: true}
	f.Fuzz(func(t *testing.T, code, state []byte, isa, stage, options uint8) {
		tr.Unoptimized = options >= 0x80
		s := &contract.Shader{ISA: contract.GCN + contract.ISA(isa%2), Stage: contract.Stage(stage % 7), Code: code, State: state}
		translateConsole(t, &tr, s, &profiles[int(options)%len(profiles)])
		wgslOrRefuse(t, &tr, s)
	})
}

var (
	soupSeed  = flag.Uint64("soup-seed", 0, "the first seed for TestRandomConsoleCodeIsRefusedOrValid")
	soupCount = flag.Uint64("soup-count", 6000, "how many shaders it tries")
)

func TestRandomConsoleCodeIsRefusedOrValid(t *testing.T) {
	profiles := everyProfile()
	tr := translator.Translator{Verify: true}
	validators := map[contract.VulkanVersion]*testenv.Validator{}
	for _, p := range profiles {
		validators[p.Vulkan] = testenv.NewValidator(t, p.Vulkan)
	}
	accepted := uint64(0)
	for seed := *soupSeed; seed < *soupSeed+*soupCount; seed++ {
		profile := &profiles[seed/8%uint64(len(profiles))]
		tr.Unoptimized = seed%7 == 0
		s := soupShader(seed)
		result := translateConsole(t, &tr, s, profile)
		if result == nil {
			continue
		}
		accepted++
		validators[profile.Vulkan].Add(fmt.Sprint("seed ", seed), result.SPIRV)
		fresh := translateConsole(t, &translator.Translator{Unoptimized: tr.Unoptimized}, s, profile)
		if fresh == nil || string(encode(t, fresh)) != string(encode(t, result)) {
			t.Errorf("seed %d: a reused translator gives other output", seed)
		}
	}
	if accepted < *soupCount/5 || accepted > *soupCount*19/20 {
		t.Errorf("%d of %d were accepted, which tests only one outcome", accepted, *soupCount)
	}
	for _, validator := range validators {
		if err := validator.Run(); err != nil {
			t.Error(err)
		}
	}
}

// The same code in the stages between the vertex shader and the rasteriser, and in their roles.
func TestRandomCodeInEveryStageIsRefusedOrValid(t *testing.T) {
	const endProgram, emitVertex, exportPrimitive = 0xbf810000, 0xbf900022, 0xf8000941
	profile, _ := contract.BuiltinProfile(contract.DefaultProfile)
	tr, validator := translator.Translator{Verify: true}, testenv.NewValidator(t, profile.Vulkan)
	stages := []contract.Stage{contract.Geometry, contract.Hull, contract.Domain, contract.Vertex}
	accepted := map[contract.Stage]int{}
	for seed := *soupSeed; seed < *soupSeed+*soupCount/4; seed++ {
		r, s := rand.New(rand.NewPCG(seed, 1)), soupShader(seed)
		s.Stage, tr.Unoptimized = stages[r.IntN(len(stages))], r.IntN(8) == 0
		var state console.State
		state.Set(console.KeyWaveSize, 0, 32<<r.IntN(2))
		state.Set(console.KeyRsrc2, 0, r.Uint32()&0x1f81|16<<1)
		state.Set(console.KeyNextStage, 0, uint32([]contract.Stage{contract.Hull, contract.Geometry, contract.Pixel}[r.IntN(3)]))
		state.Set(console.KeyGSMaxVertOut, 0, r.Uint32N(100))
		state.SetPartner(soupShader(seed*8 + 6).Code)
		if s.Stage == contract.Geometry {
			last := map[contract.ISA][]uint32{contract.GCN: {emitVertex, endProgram}, contract.RDNA2: {exportPrimitive, 0, endProgram}}[s.ISA]
			s.Code, _ = binary.Append(s.Code[:len(s.Code)-4], binary.LittleEndian, last)
		}
		s.State = state.Bytes()
		if result := translateConsole(t, &tr, s, &profile); result != nil {
			accepted[s.Stage]++
			validator.Add(fmt.Sprint("seed ", seed), result.SPIRV)
		}
	}
	if err := validator.Run(); err != nil || len(accepted) < len(stages) {
		t.Errorf("of those accepted, %v: %v", accepted, err)
	}
}
