// Package builder gives pipelines to a Vulkan driver. It runs in the children of a warm.Pool.
//
// A pipeline goes through three steps. Its demands are gathered from all its objects, and it is
// skipped if the device cannot meet them. Its objects are laid out as C structures and made. Last,
// on a driver that compiles only at a pipeline's first use, it is rehearsed.
package builder

import (
	"slices"
	"strings"

	"shadercache/capture"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/warm"
)

const (
	// newestVulkan is the newest that package schema describes.
	newestVulkan = 1<<22 | 4<<12
	// keptDevices is above one because records mix variants in their order of rank.
	keptDevices = 4
)

type builder struct {
	options vulkan.Options
	target  *target
	devices []*device // the last used is last
}

// A target is the physical device. Its instance only answers questions, so it has the newest
// version whatever the programs had, and no validation layer, which may be older than the driver.
type target struct {
	*vulkan.Instance
	*vulkan.Abilities
	limits contract.Limits
}

// New returns a builder for the device of that name or number. It loads Vulkan at its first use.
func New(device string, validate bool) warm.Builder {
	return &builder{options: vulkan.Options{Device: device, Validate: validate}}
}

func (b *builder) connect() (*vulkan.Instance, error) {
	in, err := vulkan.Open(vulkan.Options{
		Device: b.options.Device, Application: &vulkan.Application{Name: "shadercheck", APIVersion: newestVulkan},
	})
	if err == nil && in.Version() < contract.Vulkan11 {
		in.Close()
		return nil, &vulkan.MissingError{Features: []string{"Vulkan 1.1"}}
	}
	return in, err
}

func (b *builder) Identify() (warm.Device, warm.Abilities, error) {
	in, err := b.connect()
	if err != nil {
		return warm.Device{}, warm.Abilities{}, err
	}
	defer in.Close()
	abilities := warm.Abilities{Vulkan: min(in.Version(), contract.Vulkan13), Robust: in.Has("robustBufferAccess2") && in.Has("robustImageAccess2")}
	return warm.Device(in.Identity()), abilities, nil
}

func (b *builder) Prepare(variant capture.Object) error {
	_, err := b.deviceFor(variant)
	return err
}

func (b *builder) deviceFor(object capture.Object) (*device, error) {
	if i := slices.IndexFunc(b.devices, func(d *device) bool { return slices.Equal(d.object, object) }); i >= 0 {
		d := b.devices[i]
		b.devices = append(slices.Delete(b.devices, i, i+1), d)
		return d, nil
	}
	variant, err := object.Variant()
	if err != nil {
		return nil, err
	}
	if b.target == nil {
		in, err := b.connect()
		if err != nil {
			return nil, err
		}
		b.target = &target{in, in.Abilities(), in.Limits()}
	}
	if len(b.devices) == keptDevices {
		b.devices[0].close()
		b.devices = b.devices[1:]
	}
	d := &device{object: object, variant: variant, options: b.options}
	if err := d.open(planFor(variant, b.target)); err != nil {
		return nil, err
	}
	b.devices = append(b.devices, d)
	return d, nil
}

func (b *builder) Build(p *warm.Pipeline) warm.Outcome {
	d, err := b.deviceFor(p.Variant)
	if err != nil {
		return warm.Untried.Because(err)
	}
	d.trim()
	d.store.from = p.Objects
	whole, err := gather(p.Object, &d.store)
	if err != nil {
		return warm.Failed.Because(err)
	}

	demands := newDemands(b.target, d.plan)
	demands.pipeline(whole, &p.Needs)
	if len(demands.lacks) > 0 {
		return warm.Outcome{Verdict: warm.Skipped, Reason: strings.Join(demands.lacks, ", ")}
	}
	if !demands.plan.equal(d.plan) {
		d.close()
		if err := d.open(demands.plan); err != nil {
			b.devices = b.devices[:len(b.devices)-1]
			return warm.Untried.Because(err)
		}
	}

	if err := d.build(whole, b.target.CompilesLate()); err != nil {
		return warm.Failed.Because(err)
	}
	return warm.Outcome{Verdict: warm.Built}
}

// Close keeps the target, which compiles nothing. Without it, the next device would load the driver again.
func (b *builder) Close() {
	for _, d := range b.devices {
		d.close()
	}
	b.devices = nil
}
