package conformance

import (
	"encoding/binary"
	"math"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
)

// Vulkan lets a sine be wrong by 2^-11 within ±π, and by any amount beyond, though lavapipe's never
// is. So this test has the module give the angle that it asks the sine of.
func TestSincosAsksOnlyForAnglesThatVulkanCovers(t *testing.T) {
	const threads, direct3DError, vulkanError = 1024, 0.0008, 0x1p-11
	angle := func(i int) float64 { return float64(float32(100 * math.Pi * (2*float64(i)/(threads-1) - 1))) }
	var angles []uint32
	for i := range threads {
		angles = append(angles, math.Float32bits(float32(angle(i))))
	}
	c := (&testCase{
		shaders: []string{`cs_5_0; dcl_globalFlags refactoringAllowed; dcl_resource_structured t0, 4; dcl_uav_structured u0, 8; dcl_input vThreadID.x
			dcl_thread_group 64, 1, 1; ld_structured r0.x, vThreadID.x, l(0), t0.x; sincos r1.x, r1.y, r0.x; store_structured u0.xy, vThreadID.x, l(0), r1; ret`},
		resources: []check.Resource{structured("t0", 4, check.Words(angles...)), structured("u0", 8, make([]byte, 8*threads))},
		groups:    [3]uint32{threads / 64, 1, 1},
	}).build(t)
	for _, options := range variants() {
		modules, err := translate(c, options)
		if err != nil {
			t.Fatal(err)
		}
		skipSines(modules[0].SPIRV)
		result := checktest.With(t, func(r *check.Runner) check.Result { return r.RunModules(c, modules) })
		if result.Got == nil {
			t.Fatal(result.Err)
		}
		found, err := result.Got.Guest.(*check.Direct3D).ExpectResources[0].Hex.Padded(8*threads, 0)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 2 * threads {
			asked := float64(math.Float32frombits(binary.LittleEndian.Uint32(found[4*i:])))
			// At the very ends, rounding may pass π by a few of the angle's last places.
			if math.Abs(asked) > math.Pi+1e-4 || math.Abs(math.Remainder(asked-angle(i/2), 2*math.Pi)) > direct3DError-vulkanError {
				t.Fatalf("%s: for the angle %g it asks about %g", options.Profile.Name, angle(i/2), asked)
			}
		}
	}
}

// skipSines turns each Sin and Cos of a module into a copy of its operand.
func skipSines(spirv []byte) {
	const opNop, opExtInst, opCopyObject, sin, cos = 0, 12, 83, 13, 14
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(spirv[4*i:]) }
	for at := 5; at < len(spirv)/4; at += int(word(at) >> 16) {
		if word(at) == 6<<16|opExtInst && (word(at+4) == sin || word(at+4) == cos) {
			copy(spirv[4*at:], check.Words(4<<16|opCopyObject, word(at+1), word(at+2), word(at+5), 1<<16|opNop, 1<<16|opNop))
		}
	}
}
