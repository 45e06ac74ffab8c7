package conformance

import (
	"flag"
	"math"
	"os"
	"strings"
	"testing"

	"shadercache/internal/testsupport/checktest"
	"shadercache/translator/contract"
)

var full = flag.Bool("full", false, "let lavapipe optimise as it does for users, and try arithmetic with dynamic offsets too")

func TestMain(m *testing.M) {
	flag.Parse()
	if !*full {
		// Nearly all the time goes to LLVM. Narrower vectors would save more, but lavapipe's
		// disk cache mixes up code of different widths.
		os.Setenv("GALLIVM_PERF", "nopt")
	}
	m.Run()
}

func onLavapipe() bool { return os.Getenv(checktest.DeviceVariable) == "" }

// excused reports results that the driver gets wrong from a right module. All of them are
// checked with other mixes of constants, and TestDecorationsAndModes reads the modules.
func (c *column) excused(t tuple, wide bool, profile *contract.Profile) bool {
	var zero, negativeZero bool
	for operand, bits := range t {
		if f := pick(wide, math.Float64frombits(bits), toFloat(bits)); f == 0 && c.literal>>operand&1 != 0 {
			zero, negativeZero = true, negativeZero || math.Signbit(f)
		}
	}
	mixed := c.literal != 0 && !c.folds
	switch name, _, _ := strings.Cut(c.code, " "); name {
	case "add", "mul", "mad": // without the feature, Vulkan lets a driver take x+0 for x, and x*0 and x-x for 0
		return !profile.Features.Has(contract.ShaderSignedZeroInfNanPreserveFloat32) &&
			(mixed && zero || strings.HasSuffix(c.code, "r1, -r1") && !c.folds)
	case "div", "ddiv": // lavapipe takes 0/x for 0
		return onLavapipe() && mixed && zero
	case "min", "max", "dmin", "dmax": // it drops the sign of a constant zero
		return onLavapipe() && mixed && negativeZero
	}
	return false
}
