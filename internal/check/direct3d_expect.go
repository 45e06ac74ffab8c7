package check

import (
	"fmt"

	"shadercache/translator/contract"
)

// inspection checks the expected resources, and returns what compares them after the run.
func (d *Direct3D) inspection(f *registerFile) (Inspection, error) {
	expected := map[*liveResource]Expected{}
	for _, e := range d.ExpectResources {
		at, err := parseRegister(e.Register, e.Space, e.Stage)
		if err != nil {
			return nil, err
		}
		res := f.placed[at]
		if _, twice := expected[res]; res == nil || twice || e.Counter != nil && res.Counter == nil {
			return nil, fmt.Errorf("the case expects %v twice, or gives it or its counter no first value", at)
		}
		if e.Hex, err = e.Hex.Padded(len(res.initial), res.Fill); err != nil {
			return nil, fmt.Errorf("expected %v: %w", at, err)
		}
		expected[res] = e
	}
	return func() Guest {
		got := *d
		got.ExpectResources = nil
		for _, res := range f.all {
			e, ok := expected[res]
			if ok {
				res.compare(f.run, &e)
			}
			if ok || res.at.origin == contract.UnorderedAccess {
				e.Register, e.Space, e.Stage = res.Register, res.Space, res.Stage
				e.Hex, e.Counter = Unpadded(res.final(), res.Fill), res.finalCounter()
				got.ExpectResources = append(got.ExpectResources, e)
			}
		}
		return &got
	}, nil
}

func (res *liveResource) compare(r *Run, e *Expected) {
	stride := int(res.Stride)
	if stride == 0 {
		stride = res.Format.Size()
	}
	r.CompareMemory(res.at.String(), res.final(), e.Hex, MemoryRule{e.Compare, e.Tolerance, stride})
	if got := res.finalCounter(); e.Counter != nil && *got != *e.Counter {
		r.Differs("the counter of %v is %d, want %d", res.at, *got, *e.Counter)
	}
}

// final returns the contents after the run. Reflection lists only what is used, so a
// resource may never have gone to the device.
func (res *liveResource) final() []byte {
	switch {
	case res.memory != nil:
		return res.memory.Bytes()
	case res.texture != nil:
		return res.texture.Bytes()
	}
	return res.initial
}

func (res *liveResource) finalCounter() *uint32 {
	if res.counter == nil {
		return res.Counter
	}
	return new(wordAt(res.counter.Bytes(), 0))
}
