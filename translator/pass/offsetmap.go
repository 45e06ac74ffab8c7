package pass

import (
	"fmt"

	"shadercache/translator/contract"
	"shadercache/translator/internal/scratch"
	"shadercache/translator/ir"
)

const (
	rowBytes    = 16
	slotsPerRow = rowBytes / contract.OffsetSlotSize

	// maxUniformSlots fills the smallest uniform buffer that Vulkan lets a device have.
	maxUniformSlots = 16384 / contract.OffsetSlotSize
)

// An OffsetMap says where each storage buffer finds its offset and size. Slots are
// numbered through the push constants and then on through a uniform buffer.
type OffsetMap struct {
	PushOffset   uint32 // first byte of the push constants
	PushSlots    uint32
	UniformSlots uint32
	Buffers      []BufferSlot // by resource
}

// A BufferSlot places one resource. An array takes a slot for each element.
type BufferSlot struct {
	Source contract.OffsetSource
	Slot   uint32 // for OffsetsInBlock
}

// PushRange returns the push constants that a stage may use, out of a pipeline's total.
// Stages are translated apart, so each has a fixed share, and the rare stages none.
func PushRange(stage contract.Stage, total uint32) contract.PushConstants {
	switch stage {
	case contract.Compute:
		return contract.PushConstants{Size: total}
	case contract.Vertex, contract.Mesh:
		return contract.PushConstants{Size: total / 2}
	case contract.Pixel:
		return contract.PushConstants{Offset: total / 2, Size: total / 2}
	}
	return contract.PushConstants{}
}

// Plan places the storage buffers that the live part of f uses. Single buffers come
// first. Arrays go in the uniform buffer, since push constants cannot be indexed by a
// value that differs between invocations. Whatever finds no room there gets a table of its own.
func (m *OffsetMap) Plan(f *ir.Func, live []bool, push contract.PushConstants) {
	m.Buffers = scratch.Zeroed(m.Buffers, len(f.Resources))
	for v := range f.Insts {
		if in := &f.Insts[v]; live[v] && in.Op == ir.OpHandle && f.Resources[in.Imm()].Is(contract.StorageBuffer) {
			m.Buffers[f.Binder(in.Imm())].Source = contract.OffsetsInBlock
		}
	}

	var next uint32
	for i := range m.Buffers {
		switch {
		case m.Buffers[i].Source == contract.NoOffsets || f.Resources[i].Binding.Count != 1:
		case next == push.Size/contract.OffsetSlotSize+maxUniformSlots:
			m.Buffers[i].Source = contract.OffsetsInTable
		default:
			m.Buffers[i].Slot = next
			next++
		}
	}
	m.PushOffset, m.PushSlots = push.Offset, min(wholeRows(next), push.Size/contract.OffsetSlotSize)
	next = max(next, m.PushSlots)
	for i := range m.Buffers {
		switch count := f.Resources[i].Binding.Count; {
		case m.Buffers[i].Source == contract.NoOffsets || count == 1:
		case count == 0 || uint64(next-m.PushSlots)+uint64(count) > maxUniformSlots:
			m.Buffers[i].Source = contract.OffsetsInTable
		default:
			m.Buffers[i].Slot = next
			next += count
		}
	}
	m.UniformSlots = wholeRows(next - m.PushSlots)
}

func wholeRows(slots uint32) uint32 { return (slots + slotsPerRow - 1) / slotsPerRow * slotsPerRow }

// check reports a map that does not fit its blocks.
func (m *OffsetMap) check(f *ir.Func) error {
	switch {
	case len(m.Buffers) != len(f.Resources):
		return fmt.Errorf("the offset map has %d entries for %d resources", len(m.Buffers), len(f.Resources))
	case m.PushOffset%rowBytes != 0 || m.PushSlots%slotsPerRow != 0 || m.UniformSlots%slotsPerRow != 0:
		return fmt.Errorf("the offset map's blocks are not whole vectors of %d bytes", rowBytes)
	case m.UniformSlots > maxUniformSlots:
		return fmt.Errorf("the offset map has %d slots in a uniform buffer that holds %d", m.UniformSlots, maxUniformSlots)
	}
	for i, place := range m.Buffers {
		count := f.Resources[i].Binding.Count
		switch {
		case place.Source != contract.OffsetsInBlock:
		case count == 0 || uint64(place.Slot)+uint64(count) > uint64(m.PushSlots)+uint64(m.UniformSlots):
			return fmt.Errorf("resource %d, at slot %d, does not fit in %d slots", i, place.Slot, m.PushSlots+m.UniformSlots)
		case count > 1 && place.Slot < m.PushSlots:
			return fmt.Errorf("resource %d is an array, so its slots cannot be push constants", i)
		}
	}
	return nil
}
