// Package warm builds pipelines ahead of play, so that the driver's own disk cache has them.
//
// Captures and our own records both arrive as capture objects. A driver sees them only in child
// processes, which run package builder under limits on time and memory. This package loads no
// Vulkan, so a static program may use it, with shadercheck for its children.
//
// A Pool builds whatever it is given. Pool.WarmFile adds what a player's machine wants: files of
// three kinds, and a ledger that keeps work from being done twice. Pool.Compile takes the driver's
// cache entries on a farm, and a Compiled gives them to a player's driver.
package warm

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"shadercache/capture"
	"shadercache/storage/compiledcache"
	"shadercache/storage/mesa"
	"shadercache/translator/contract"
)

// Options say where and how pipelines are built.
type Options struct {
	// Program calls Serve when ChildVariable is set, as shadercheck does. Empty means this one.
	Program string
	// Env is added to the children's environment, to choose a driver or the place of its cache.
	Env []string
	// Device is a device's number, or part of its name. Empty means the one that a game would
	// pick: a discrete GPU, or else an integrated one, or else the first device.
	Device string
	// Validate makes any error from the validation layer a failure.
	Validate bool

	Jobs    int           // the most processes at once
	Memory  uint64        // the bytes that they may keep resident together
	Timeout time.Duration // for one pipeline
	// LowPriority leaves the processor to whatever else wants it, such as a game.
	LowPriority bool
	// Compiled, if set, spares WarmFile the pipelines that it has, and those that failed for it.
	Compiled *Compiled

	harvest bool // see Compile
}

// DefaultOptions suit a player's machine.
func DefaultOptions() Options {
	return Options{Jobs: min(runtime.GOMAXPROCS(0), 8), Memory: 4 << 30, Timeout: 2 * time.Minute}
}

// FindProgram returns the shadercheck in a folder, or else the one on the path.
func FindProgram(dir string) (string, error) {
	for _, name := range []string{filepath.Join(dir, "shadercheck"), "shadercheck"} {
		if program, err := exec.LookPath(name); err == nil {
			return program, nil
		}
	}
	return "", errors.New("shadercheck is neither beside shadercache nor on the path")
}

// A Device identifies a physical device and the build of its driver.
type Device = compiledcache.Device

// Abilities decide which profiles a device can use at all. Any other feature that it lacks costs only
// the modules that need it.
type Abilities struct {
	Vulkan contract.VulkanVersion `json:"vulkan"`
	Robust bool                   `json:"robust"` // it has what a robust profile needs
}

// Fit reports whether the device can use a profile.
func (a Abilities) Fit(p *contract.Profile) bool {
	return a.Vulkan >= p.Vulkan && (a.Robust || !p.Robust)
}

// A Pipeline is one thing to build.
type Pipeline struct {
	Name    string         // for reports
	Variant capture.Object // the program and device that it is built for
	Object  capture.Object
	Objects capture.Source // has all that Object refers to; several goroutines use it at once
	// Needs holds limits that the shaders are known to need, beyond what SPIR-V declares.
	Needs contract.Limits
}

// ID changes whenever the driver's work does.
func (p *Pipeline) ID() contract.ID {
	variant, object := p.Variant.ID(), p.Object.ID()
	return contract.Sum(append(variant[:], object[:]...))
}

// A Verdict says what became of a pipeline.
type Verdict string

// The values of Verdict.
const (
	Built   Verdict = "built"
	Skipped Verdict = "skip"    // the device lacks something, and its driver never saw the pipeline
	Failed  Verdict = "fail"    // the driver refused it, crashed, hung, or passed the limit on memory
	Untried Verdict = "untried" // for a cause that may pass: no process, no device, or an unreadable object
)

// An Outcome is a verdict and its cause: what the device lacks, or what went wrong.
type Outcome struct {
	Verdict Verdict
	Reason  string
	Entries []mesa.Entry `json:"-"` // only from Compile
}

// Because returns the outcome of an error.
func (v Verdict) Because(err error) Outcome { return Outcome{Verdict: v, Reason: err.Error()} }

func (o Outcome) String() string { return fmt.Sprintf("%s %s", o.Verdict, o.Reason) }
