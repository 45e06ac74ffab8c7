package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"shadercache/internal/vulkan"
	"shadercache/translator"
	"shadercache/translator/contract"
)

// A Runner runs one case at a time, each on a device with only the features that it needs.
// It keeps its devices from one case to the next.
type Runner struct {
	Device   string        // see vulkan.Options
	Validate bool          // fail on any error from the validation layer
	Limit    time.Duration // for the device's work on one case; zero means DefaultLimit
	General  bool          // leave the constants of a console's modules at their defaults

	instances map[instanceKey]*vulkan.Instance
	devices   []keptDevice // the last used is last
}

// DefaultLimit is how long a device may work on one case.
const DefaultLimit = 2 * time.Minute

const maxKeptDevices = 12

type instanceKey struct {
	version   contract.VulkanVersion
	validates bool
}

type keptDevice struct {
	key string
	*vulkan.Device
}

// Options say how to translate a case.
type Options struct {
	Profile     contract.Profile // with no Vulkan version, the default profile
	Unoptimized bool
	Quirks      contract.Quirks
}

// A Module is a translated shader.
type Module struct {
	SPIRV      []byte
	Reflection contract.Reflection
}

// A Verdict is the outcome of a case or of a compilation.
type Verdict string

// The values of Verdict.
const (
	Pass Verdict = "pass"
	Fail Verdict = "fail"
	Skip Verdict = "skip" // the device lacks a feature or a limit
)

// A Result is what became of a case or of a compilation.
type Result struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"result"`
	Feature string  `json:"feature,omitempty"` // all that the device lacks, for Skip
	Reason  string  `json:"reason,omitempty"`  // for Fail
	// Unvalidated names the features for which it ran without the validation layer, which is older.
	Unvalidated string `json:"unvalidated,omitempty"`

	Statistics map[string]float64 `json:"statistics,omitempty"` // see CompileOptions
	Cache      []byte             `json:"-"`

	Err     error    `json:"-"` // behind Skip or Fail: a *contract.Refusal, a *Mismatch, or another
	Modules []Module `json:"-"`
	Got     *Case    `json:"-"` // the case, expecting what was found; nil if it did not run
}

// A Mismatch lists how a run differed from what its case expects.
type Mismatch struct {
	First []string // a few of them
	Count int
}

func (m *Mismatch) Error() string {
	text := strings.Join(m.First, "; ")
	if more := m.Count - len(m.First); more > 0 {
		text += fmt.Sprintf("; and %d more", more)
	}
	return text
}

// Conclude makes the result that an error, or none, stands for.
func Conclude(name string, err error) Result {
	if missing, ok := errors.AsType[*vulkan.MissingError](err); ok {
		return Result{Name: name, Verdict: Skip, Feature: strings.Join(missing.Features, ", "), Err: err}
	}
	if err != nil {
		return Result{Name: name, Verdict: Fail, Reason: err.Error(), Err: err}
	}
	return Result{Name: name, Verdict: Pass}
}

// Identify returns a result with the name of the physical device.
func (r *Runner) Identify() Result {
	in, err := r.instance(instanceKey{contract.Vulkan11, r.Validate})
	if err != nil {
		return Conclude("", err)
	}
	return Result{Name: in.Name, Verdict: Pass}
}

// Run translates a case's shaders and runs them.
func (r *Runner) Run(c *Case, options Options) Result {
	modules, err := Translate(c, options)
	if err != nil {
		return Conclude(c.Name, err)
	}
	return r.RunModules(c, modules)
}

// Translate returns a module for each of a case's shaders.
func Translate(c *Case, options Options) ([]Module, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	shaders, err := c.Guest.Shaders(c)
	if err != nil {
		return nil, err
	}
	if options.Profile.Vulkan == 0 {
		dynamic := options.Profile.DynamicOffsets
		options.Profile, _ = contract.BuiltinProfile(contract.DefaultProfile)
		options.Profile.DynamicOffsets = dynamic
	}
	var modules []Module
	for _, shader := range shaders {
		// A result lasts until its translator's next call, so each has its own.
		t := translator.Translator{Unoptimized: options.Unoptimized, Verify: true}
		shader.Quirks = options.Quirks
		result, err := t.Translate(&shader, &options.Profile)
		if err != nil {
			return nil, err
		}
		modules = append(modules, Module{result.SPIRV, result.Reflection})
	}
	return modules, nil
}

// RunModules runs a case with the given modules in place of its shaders.
func (r *Runner) RunModules(c *Case, modules []Module) Result {
	got, err := r.run(c, modules)
	if errors.Is(err, vulkan.ErrHung) {
		r.instances, r.devices = nil, nil
	}
	result := Conclude(c.Name, err)
	result.Modules, result.Got, result.Unvalidated = modules, got, r.unvalidated(modules)
	return result
}

func (r *Runner) run(c *Case, modules []Module) (*Case, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	run, err := newRun(c, modules)
	if err != nil {
		return nil, err
	}
	if run.specialising, err = r.specialising(modules); err != nil {
		return nil, err
	}
	device, err := r.device(modules, append(run.ownFeatures(), run.features()...)...)
	if err != nil {
		return nil, err
	}
	run.Batch = device.NewBatch()
	defer run.Batch.Close()
	return run.execute(cmp.Or(r.Limit, DefaultLimit))
}

// device returns a device with the features that the modules name, and the extra ones. The
// modules must be within its limits.
func (r *Runner) device(modules []Module, extra ...string) (*vulkan.Device, error) {
	version, features := contract.Vulkan11, extra
	var entries []*contract.Reflection
	for _, m := range modules {
		entries = append(entries, &m.Reflection)
		version = max(version, m.Reflection.Vulkan)
		features = append(features, vulkan.Needs(&m.Reflection)...)
	}
	slices.Sort(features)
	features = slices.Compact(features)
	instance, err := r.instance(instanceKey{version, r.Validate && len(vulkan.NewerThanLayer(features)) == 0})
	if err != nil {
		return nil, err
	}
	if err := instance.Admits(entries); err != nil {
		return nil, err
	}
	return r.keep(fmt.Sprint(version, features), func() (*vulkan.Device, error) { return instance.NewDevice(features) })
}

func (r *Runner) unvalidated(modules []Module) string {
	if !r.Validate {
		return ""
	}
	var features []string
	for _, m := range modules {
		features = append(features, vulkan.NewerThanLayer(vulkan.Needs(&m.Reflection))...)
	}
	slices.Sort(features)
	return strings.Join(slices.Compact(features), ", ")
}

// keep returns the device of a key, which it makes if need be.
func (r *Runner) keep(key string, create func() (*vulkan.Device, error)) (_ *vulkan.Device, err error) {
	kept := keptDevice{key: key}
	if i := slices.IndexFunc(r.devices, func(d keptDevice) bool { return d.key == kept.key }); i >= 0 {
		kept = r.devices[i]
		r.devices = slices.Delete(r.devices, i, i+1)
	} else if kept.Device, err = create(); err != nil {
		return nil, err
	}
	if len(r.devices) == maxKeptDevices {
		r.devices[0].Close()
		r.devices = r.devices[1:]
	}
	r.devices = append(r.devices, kept)
	return kept.Device, nil
}

// instance returns the instance for a version, so that a module is held to its own.
func (r *Runner) instance(key instanceKey) (*vulkan.Instance, error) {
	if in, ok := r.instances[key]; ok {
		return in, nil
	}
	in, err := vulkan.Open(vulkan.Options{Device: r.Device, Version: key.version, Validate: key.validates})
	if err != nil {
		return nil, err
	}
	if r.instances == nil {
		r.instances = map[instanceKey]*vulkan.Instance{}
	}
	r.instances[key] = in
	return in, nil
}

// DeviceName returns the name of the physical device.
func (r *Runner) DeviceName() (string, error) {
	in, err := r.instance(instanceKey{contract.Vulkan11, r.Validate})
	if err != nil {
		return "", err
	}
	return in.Name, nil
}

// Close frees the runner's devices.
func (r *Runner) Close() {
	for _, d := range r.devices {
		d.Close()
	}
	for _, in := range r.instances {
		in.Close()
	}
	r.instances, r.devices = nil, nil
}
