package check

import (
	"cmp"
	"strings"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
	"shadercache/translator/contract/pipeline"
)

// Warm builds a recorded pipeline, so that the driver's disk cache has it. The driver may not
// have written it until the runner is closed.
func (r *Runner) Warm(name string, l *pipeline.Linked) Result { return Conclude(name, r.warm(l)) }

func (r *Runner) warm(l *pipeline.Linked) error {
	in, err := r.instance(contract.Vulkan11)
	if err == nil {
		in, err = r.instance(in.Newest())
	}
	if err == nil {
		err = in.Supports(l)
	}
	if err != nil {
		return err
	}
	robustness := l.Robust()
	device, err := r.keep("general "+strings.Join(robustness.Names(), " "), func() (*vulkan.Device, error) {
		return in.NewGeneralDevice(robustness)
	})
	if err != nil {
		return err
	}
	batch := device.NewBatch()
	defer batch.Close()
	if batch.Build(l); !in.CompilesLate() {
		return batch.Err()
	}
	batch.Rehearse(l)
	return batch.Submit(cmp.Or(r.Limit, DefaultLimit))
}

// Identify returns a result with the name of the physical device, and its Driver.
func (r *Runner) Identify() Result {
	in, err := r.instance(contract.Vulkan11)
	if err != nil {
		return Conclude("", err)
	}
	return Result{Name: in.Name, Verdict: Pass, Driver: in.Driver()}
}
