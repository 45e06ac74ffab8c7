package check

import (
	"bytes"
	"fmt"
	"slices"

	"shadercache/internal/vulkan"
	"shadercache/translator/contract"
)

// A heap is the one buffer that holds all of a run's memory. Poison lies between the
// pieces, so that a stray load gives a wrong result and a stray store is seen.
type heap struct {
	pieces []*Memory
	views  map[*contract.Binding][]View
	buffer *vulkan.Buffer
}

const (
	poison = 0xa5
	// No device asks more of a descriptor's offset.
	descriptorAlignment = 256
)

// A Memory is bytes that buffer bindings refer to.
type Memory struct {
	name    string
	initial []byte
	heap    *heap
	offset  int

	dynamic  bool // some binding reaches it through a dynamic offset
	aligned  bool // some descriptor starts at it
	writable bool
	unmapped bool // the device finds no memory behind it
}

// A View is a range of a Memory, as one element of a binding.
type View struct {
	Memory       *Memory
	Offset, Size int
	Format       vulkan.Format // for a texel buffer
}

// NewMemory adds memory that starts as data. Messages call it by name.
func (r *Run) NewMemory(name string, data []byte) *Memory {
	m := &Memory{name: name, initial: data, heap: &r.heap}
	r.heap.pieces = append(r.heap.pieces, m)
	return m
}

// Whole returns a view of all the memory.
func (m *Memory) Whole() View { return View{Memory: m, Size: len(m.initial)} }

// Bytes returns the memory as the device sees it, from PlaceMemory on.
func (m *Memory) Bytes() []byte { return m.heap.buffer.Bytes[m.offset:][:len(m.initial)] }

// Address returns the memory's device address, from PlaceMemory on.
func (m *Memory) Address() uint64 {
	m.writable = true
	return m.heap.buffer.Address() + uint64(m.offset)
}

// BindMemory fills a binding of any kind of buffer, with its dynamic offsets if it has them.
func (r *Run) BindMemory(b *contract.Binding, elements ...View) {
	if r.heap.views == nil {
		r.heap.views = map[*contract.Binding][]View{}
	}
	r.heap.views[b] = elements
	for _, v := range elements {
		m := v.Memory
		m.dynamic = m.dynamic || b.Offsets != contract.NoOffsets
		m.aligned = m.aligned || b.Offsets == contract.NoOffsets
		m.writable = m.writable || b.Writes || b.Atomics
	}
}

// PlaceMemory puts all memory on the device; none may be added or bound afterwards. A
// guest calls it only if it needs addresses, such as to fill a table of them.
func (r *Run) PlaceMemory() {
	h := &r.heap
	if h.buffer != nil {
		return
	}
	past := func(at, alignment int) int { return (at/alignment + 2) * alignment }
	end := 0
	var holes []vulkan.Span
	for i, m := range h.pieces {
		m.offset = past(end, descriptorAlignment)
		if m.unmapped {
			m.offset = past(end, vulkan.SparsePage)
		}
		if m.dynamic && !m.aligned {
			m.offset += r.offsetAlignment() * (1 + 2*(i%16)) // aligned so, and no more
		}
		if end = m.offset + len(m.initial); m.unmapped {
			holes, end = append(holes, vulkan.Span{Start: m.offset, End: end}), past(end, vulkan.SparsePage)
		}
	}
	if all := bytes.Repeat([]byte{poison}, past(end, descriptorAlignment)); r.isSparse() {
		h.buffer = r.Batch.NewSparseBuffer(all, holes)
	} else {
		h.buffer = r.Batch.NewBuffer(all)
	}
	for _, m := range h.pieces {
		copy(m.Bytes(), m.initial)
	}
}

// offsetAlignment returns the least that the contract lets a dynamic offset have.
func (r *Run) offsetAlignment() int {
	for i := range r.Modules {
		if r.Modules[i].Reflection.Features.Has(contract.ShaderBufferInt64Atomics) {
			return 8
		}
	}
	return 4
}

// bindMemory makes the descriptors of all views, and returns the push constants.
func (r *Run) bindMemory() ([]byte, error) {
	for _, m := range r.heap.pieces {
		m.initial = slices.Clone(m.Bytes()) // the guest may have filled it since it was placed
	}
	for b, views := range r.heap.views {
		var elements []vulkan.Descriptor
		for _, v := range views {
			if v.Offset < 0 || v.Offset+v.Size > len(v.Memory.initial) || v.Size <= 0 && b.Offsets == contract.NoOffsets {
				return nil, fmt.Errorf("%d bytes at %d of %s cannot be bound", v.Size, v.Offset, v.Memory.name)
			}
			elements = append(elements, r.heap.descriptor(b, v))
		}
		r.Bind(b, elements...)
	}
	return r.bindOffsets()
}

func (h *heap) descriptor(b *contract.Binding, v View) vulkan.Descriptor {
	switch offset := v.Memory.offset + v.Offset; {
	case b.Offsets != contract.NoOffsets:
		return h.buffer.Whole()
	case b.Type == contract.UniformTexelBuffer || b.Type == contract.StorageTexelBuffer:
		return h.buffer.Texels(v.Format, offset, v.Size, b.Type == contract.StorageTexelBuffer)
	default:
		return h.buffer.Range(offset, v.Size)
	}
}

// checkHeap notes writes outside the memory that reflection says is written.
func (r *Run) checkHeap() {
	all := r.heap.buffer.Bytes
	start, after := 0, "before all buffers"
	checkGap := func(end int) {
		if i := slices.IndexFunc(all[start:end], func(b byte) bool { return b != poison }); i >= 0 {
			r.Differs("a stray store hit byte %d %s", i, after)
		}
	}
	for _, m := range r.heap.pieces {
		checkGap(m.offset)
		start, after = m.offset+len(m.initial), "past the end of "+m.name
		if !m.writable && !bytes.Equal(m.Bytes(), m.initial) {
			r.Differs("%s changed, though reflection says that nothing writes it", m.name)
		}
	}
	checkGap(len(all))
}
