package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"shadercache/internal/webgpu"
	"shadercache/translator/contract"
)

func (r *webRun) bindDirect3D(d *Direct3D) (Inspection, error) {
	f := &registerFile{run: r.Run, placed: map[register]*liveResource{}}
	for i := range d.Resources {
		if d.Resources[i].Unmapped {
			return nil, lacks("sparse resources")
		}
		if _, err := f.add(&d.Resources[i]); err != nil {
			return nil, fmt.Errorf("resource %s: %w", d.Resources[i].Register, err)
		}
	}
	for i := range r.Shaders {
		s := &r.Shaders[i]
		for _, b := range s.Reflection.Bindings {
			var err error
			if b.Origin == contract.ClassInstances {
				err = d.bindClassInstances(r.Run, &s.Reflection.Reflection, &b)
				s.Slots[b.Binding] = r.buffer(r.heap.pieces[len(r.heap.pieces)-1])
			} else {
				s.Slots[b.Binding], err = r.bindRegister(f, s, &b)
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return d.inspection(f)
}

func (r *webRun) bindRegister(f *registerFile, s *webgpu.Shader, b *contract.Binding) (webgpu.Slot, error) {
	// Reflection does not say whether the register is of an array, which may have gaps.
	asArray := *b
	asArray.Count = 2
	elements, err := f.elements(s.Reflection.Stage, &asArray)
	if err != nil {
		return webgpu.Slot{}, err
	}
	switch res, layout := elements[0], layoutOf(s, b); {
	case layout.Sampler != nil:
		info, err := res.Info()
		sampler, unsupported := webSampler(info, layout)
		return webgpu.Slot{Sampler: sampler}, cmp.Or(err, unsupported)
	case layout.Buffer == nil:
		res.texture, err = r.texture(res.imageInfo(), res.initial, layout)
		return webgpu.Slot{Index: len(r.textures) - 1}, err
	case b.Origin == contract.ConstantBuffer:
		size := max(len(res.initial), int(layout.Buffer.MinBindingSize))
		return r.buffer(r.NewMemory(res.at.String(), extend(slices.Clone(res.initial), (size+vectorBytes-1)/vectorBytes*vectorBytes))), nil
	case len(res.initial) == 0 || len(res.initial)%4 != 0:
		return webgpu.Slot{}, lacks("buffers that are not whole words")
	case b.Dimension == contract.DimBuffer && !strings.HasPrefix(res.Format.String(), "R32"):
		return webgpu.Slot{}, lacks("typed buffers with narrow channels")
	default:
		for _, c := range s.Reflection.WebGPU.Constants {
			if c.Binding != nil && *c.Binding == b.Binding {
				s.Constants[c.Name] = uint32(res.Format.Size() / 4)
			}
		}
		return r.buffer(f.view(res, b).Memory), nil
	}
}
