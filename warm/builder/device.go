package builder

import (
	"math"

	"shadercache/capture"
	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// keptBytes bounds the objects that a device keeps between pipelines. A driver's own copy of a
// library is many times the size of its modules, which is why it is so low.
const keptBytes = 32 << 20

// A device is made as a variant's program made its own.
type device struct {
	object  capture.Object
	variant *capture.Variant
	options vulkan.Options

	plan     *plan
	instance *vulkan.Instance
	handle   *vulkan.Device
	store    store
	made     *Maker // objects as they were captured
	doubles  *Maker // objects for rehearsals
}

func (d *device) open(p *plan) (err error) {
	v, options := d.variant, d.options
	options.Application = &vulkan.Application{
		Name: v.Application, Version: v.ApplicationVersion, Engine: v.Engine, EngineVersion: v.EngineVersion,
		APIVersion: v.APIVersion, Extensions: p.extensionsOf(true),
	}
	if p.version > vulkan.MinorVersion(v.APIVersion) {
		options.Application.APIVersion = 1<<22 | p.version<<12
	}
	d.instance, err = vulkan.Open(options)
	if err != nil {
		return err
	}
	d.handle, err = d.instance.NewExactDevice(p.extensionsOf(false), p.featureSets())
	if err != nil {
		d.instance.Close()
		return err
	}
	d.plan, d.made, d.doubles = p, NewMaker(d.handle), NewMaker(d.handle)
	d.doubles.adapt = func(info *capture.Info) { adaptForRehearsal(info, p.features[partiallyBound]) }
	return nil
}

func (d *device) close() {
	d.doubles.Close()
	d.made.Close()
	d.handle.Close()
	d.instance.Close()
}

// trim frees every kept object once they are too many. The next pipelines make theirs again.
func (d *device) trim() {
	if d.store.bytes > keptBytes {
		d.doubles.Close()
		d.made.Close()
		d.store = store{}
	}
}

func (d *device) build(w *whole, rehearse bool) error {
	if w.root.IsLibrary() { // it is kept for the pipelines that link it
		_, err := d.made.keep(capture.Reference{Kind: capture.GraphicsKind, ID: d.store.add(w.object)}, &d.store)
		return err
	}
	batch := d.handle.NewBatch()
	defer batch.Close()
	if _, err := d.made.create(batch, w.object, &d.store); err != nil || !rehearse || !w.canRehearse() {
		return err
	}
	use, err := d.doubles.use(batch, w, &d.store)
	if err != nil {
		return err
	}
	batch.Rehearse(use, d.plan.features[partiallyBound])
	return batch.Submit(math.MaxInt64) // the parent keeps the time
}

// A store keeps the objects that have come from the parent.
type store struct {
	from    capture.Source
	objects capture.Objects
	bytes   int
}

func (s *store) Object(id contract.ID) (capture.Object, error) {
	if o, ok := s.objects[id]; ok {
		return o, nil
	}
	o, err := s.from.Object(id)
	if err == nil {
		s.add(o)
	}
	return o, err
}

func (s *store) add(o capture.Object) contract.ID {
	const driverBytes = 1 << 10 // that even a small object costs
	if s.objects == nil {
		s.objects = capture.Objects{}
	}
	s.bytes += len(o) + driverBytes
	return s.objects.Add(o)
}
