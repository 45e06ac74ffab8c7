package pass

import (
	"fmt"
	"math/bits"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// DynamicOffsets makes every storage buffer a window into the buffer that is bound: it
// adds the window's offset to each access, and answers size queries with the window's
// size. A bounds check so compares an address with the size before
// the offset is added, and since both count words below 2^30, the sum cannot wrap.
type DynamicOffsets struct {
	rewriter
	checker       ir.Checker
	slots         *OffsetMap
	push, uniform uint32 // resource numbers
}

// Run writes the live part of in to out.
func (p *DynamicOffsets) Run(out, in *ir.Func, live []bool, slots *OffsetMap, options ir.Options) error {
	if err := p.checkInput(in, live, slots); err != nil {
		return err
	}
	p.start(out, in, live, options)
	p.slots = slots
	p.declare()
	return p.run(p.lower)
}

func (p *DynamicOffsets) checkInput(f *ir.Func, live []bool, slots *OffsetMap) error {
	if err := p.checker.Check(f); err != nil {
		return err
	}
	if err := slots.check(f); err != nil {
		return err
	}
	for v := range f.Insts {
		if in := &f.Insts[v]; live[v] && in.Op == ir.OpHandle && f.Resources[in.Imm()].Is(contract.StorageBuffer) &&
			slots.Buffers[f.Binder(in.Imm())].Source == contract.NoOffsets {
			return fmt.Errorf("the offset map has no slot for resource %d", in.Imm())
		}
	}
	return nil
}

func (p *DynamicOffsets) declare() {
	b := &p.b
	p.push = b.AddResource(ir.Resource{Space: ir.Push, Start: p.slots.PushOffset, Length: p.slots.PushSlots / slotsPerRow})
	p.uniform = b.AddResource(ir.Resource{
		Binding: contract.Binding{
			Type: contract.UniformBuffer, Count: 1, Origin: contract.OffsetBlock,
			MinSize: p.slots.UniformSlots * contract.OffsetSlotSize,
		},
		Length: p.slots.UniformSlots / slotsPerRow,
	})
	for i, place := range p.slots.Buffers {
		if place.Source == contract.OffsetsInTable {
			place.Slot = b.AddResource(ir.Resource{
				Binding: contract.Binding{
					Type: contract.StorageBuffer, Count: 1, Origin: contract.OffsetTable, MinSize: contract.OffsetSlotSize,
				},
				ReadOnly: true,
			})
		}
		b.Resources[i].Binding.Offsets, b.Resources[i].Binding.Slot = place.Source, place.Slot
	}
}

// The two words of a slot.
const (
	offsetWord = iota
	sizeWord
	slotWords
)

func (p *DynamicOffsets) lower(_ ir.Value, in *ir.Inst, args []ir.Value) ir.Value {
	b := &p.b
	switch {
	case in.Op == ir.OpLength:
		return p.words(args[0], sizeWord)
	case in.Op == ir.OpLoad || in.Op == ir.OpStore || in.Op.IsAtomic():
		if b.Resource(args[0]).Is(contract.StorageBuffer) {
			args[1] = b.Binary(ir.OpAdd, args[1], p.words(args[0], offsetWord))
		}
	}
	return b.Copy(in, args)
}

// words returns a buffer's offset or size, in words.
func (p *DynamicOffsets) words(handle ir.Value, field int) ir.Value {
	shift := uint32(bits.TrailingZeros32(p.b.Resource(handle).WordBytes()))
	return p.b.BinaryImm(ir.OpShrU, p.bytes(handle, field), shift)
}

func (p *DynamicOffsets) bytes(handle ir.Value, field int) ir.Value {
	b := &p.b
	binding, element := &b.Resources[b.Binder(b.Insts[handle].Imm())].Binding, b.Insts[handle].Args[0]
	if binding.Offsets == contract.OffsetsInTable {
		word := b.U32(uint32(field))
		if element != ir.None {
			word = b.Binary(ir.OpAdd, b.BinaryImm(ir.OpMul, element, slotWords), word)
		}
		return b.Load(b.Handle(binding.Slot, ir.None, 0), word, 1, ir.Unchecked)
	}

	block, slot := p.push, binding.Slot
	if slot >= p.slots.PushSlots {
		block, slot = p.uniform, slot-p.slots.PushSlots
	}
	rows := b.Handle(block, ir.None, 0)
	if element == ir.None {
		return b.Extract(b.LoadRow(rows, b.U32(slot/slotsPerRow), ir.Unchecked), int(slot%slotsPerRow)*slotWords+field)
	}
	index := b.BinaryImm(ir.OpAdd, element, slot)
	row := b.LoadRow(rows, b.BinaryImm(ir.OpShrU, index, 1), ir.Unchecked)
	isFirst := b.BinaryImm(ir.OpEq, b.BinaryImm(ir.OpAnd, index, 1), 0)
	return b.Select(isFirst, b.Extract(row, field), b.Extract(row, slotWords+field))
}
