// Package checktest runs cases from tests: in-process, on lavapipe, under the validation
// layer. Its functions may be called from parallel tests.
package checktest

import (
	"hash/crc32"
	"os"
	"runtime"
	"sync"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/testenv"
	"shadercache/internal/testsupport/vulkantest"
	"shadercache/translator/contract"
)

// DeviceVariable names an environment variable. If it is set, cases run on the device
// that it chooses, as shadercheck's --device does, and not on lavapipe.
const DeviceVariable = "SHADERCHECK_DEVICE"

// idle holds the runners not in use. Each has devices of its own, so their number is capped.
var idle = sync.OnceValue(func() chan *check.Runner {
	runners := make(chan *check.Runner, min(runtime.GOMAXPROCS(0), 8))
	for range cap(runners) {
		runners <- &check.Runner{Device: os.Getenv(DeviceVariable), Validate: true}
	}
	return runners
})

var chooseDriver sync.Once

// UseDriver makes the Vulkan loader of this process, and of its children, see only lavapipe.
func UseDriver(tb testing.TB) {
	tb.Helper()
	vulkantest.Require(tb)
	if os.Getenv(DeviceVariable) != "" {
		return
	}
	manifest := testenv.Lavapipe(tb)
	chooseDriver.Do(func() {
		// Targets are a few pixels, so threads to share them out would only cost time.
		for name, value := range map[string]string{"VK_DRIVER_FILES": manifest, "LP_NUM_THREADS": "1"} {
			if err := os.Setenv(name, value); err != nil {
				tb.Fatal(err)
			}
		}
	})
}

// With lends a runner to use, and returns its result. What the layer is too old to judge, spirv-val does.
func With(tb testing.TB, use func(*check.Runner) check.Result) check.Result {
	tb.Helper()
	UseDriver(tb)
	runner := <-idle()
	defer func() { idle() <- runner }()
	runner.General = crc32.ChecksumIEEE([]byte(tb.Name()))&1 == 0 // a console's modules must be right both ways
	return use(runner)
}

// RunModules runs a case with the given modules.
func RunModules(tb testing.TB, c *check.Case, modules []check.Module) check.Result {
	tb.Helper()
	return With(tb, func(r *check.Runner) check.Result { return r.RunModules(c, modules) })
}

// Try runs a case and returns its result, whatever that is. Half of the tests specialise a console's
// modules. `make check-all` sets the variable that has each test try both ways.
func Try(tb testing.TB, c *check.Case, options check.Options) check.Result {
	tb.Helper()
	return With(tb, func(r *check.Runner) check.Result {
		result := r.Run(c, options)
		if _, isConsole := c.Guest.(*check.Console); isConsole && result.Verdict == check.Pass && os.Getenv("SHADERCHECK_ALL") != "" {
			r.General = !r.General
			return r.Run(c, options)
		}
		return result
	})
}

// Run runs a case, and fails the test unless it passes.
func Run(tb testing.TB, c *check.Case, options check.Options) check.Result {
	tb.Helper()
	result := Try(tb, c, options)
	Require(tb, result)
	return result
}

// Require fails the test unless the result is a pass. A feature that lavapipe lacks is a
// failure too, so that no test goes quiet; on another device it skips the test.
func Require(tb testing.TB, result check.Result) {
	tb.Helper()
	if result.Verdict == check.Skip && os.Getenv(DeviceVariable) != "" {
		tb.Skip(result.Err)
	}
	if result.Verdict != check.Pass {
		tb.Errorf("%s: %v", result.Name, result.Err)
	}
}

// Profile returns the options for a built-in profile.
func Profile(tb testing.TB, name string) check.Options {
	tb.Helper()
	profile, ok := contract.BuiltinProfile(name)
	if !ok {
		tb.Fatalf("there is no profile %q", name)
	}
	return check.Options{Profile: profile}
}
