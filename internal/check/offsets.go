package check

import (
	"fmt"

	"shadercache/translator/contract"
)

// bindOffsets fills every module's dynamic-offset slots, and returns the push constants.
func (r *Run) bindOffsets() ([]byte, error) {
	var push []byte
	var earlier []contract.PushConstants
	for i := range r.Modules {
		reflection := &r.Modules[i].Reflection
		own := reflection.PushConstants
		for _, other := range earlier {
			if max(own.Offset, other.Offset) < min(own.Offset+own.Size, other.Offset+other.Size) {
				return nil, fmt.Errorf("the %v module's push constants overlap another stage's", reflection.Stage)
			}
		}
		earlier = append(earlier, own)

		block, tables := r.slots(reflection)
		inPush := min(len(block), int(own.Size))
		push = extend(push, int(own.Offset+own.Size))
		copy(push[own.Offset:], block[:inPush])
		if err := r.bindSlotBuffers(reflection, block[inPush:], tables); err != nil {
			return nil, err
		}
	}
	return push, nil
}

func extend(data []byte, size int) []byte {
	return append(data, make([]byte, max(0, size-len(data)))...)
}

// slots returns a module's block of slots, and its tables by binding number.
func (r *Run) slots(reflection *contract.Reflection) (block []byte, tables map[uint32][]byte) {
	tables = map[uint32][]byte{}
	for i := range reflection.Bindings {
		b := &reflection.Bindings[i]
		var slots []byte
		for _, v := range r.heap.views[b] {
			slots = append(slots, Words(uint32(v.Memory.offset+v.Offset), uint32(v.Size))...)
		}
		switch b.Offsets {
		case contract.OffsetsInBlock:
			at := int(b.Slot) * contract.OffsetSlotSize
			block = extend(block, at+len(slots))
			copy(block[at:], slots)
		case contract.OffsetsInTable:
			tables[b.Slot] = slots
		}
	}
	return block, tables
}

func (r *Run) bindSlotBuffers(reflection *contract.Reflection, overflow []byte, tables map[uint32][]byte) error {
	for i := range reflection.Bindings {
		var slots []byte
		b := &reflection.Bindings[i]
		switch b.Origin {
		case contract.OffsetBlock:
			slots, overflow = overflow, nil
		case contract.OffsetTable:
			slots = tables[b.Binding]
			delete(tables, b.Binding)
		default:
			continue
		}
		const vector = 16
		size := max(len(slots), int(b.MinSize), 1)
		r.Bind(b, r.Batch.NewBuffer(extend(slots, (size+vector-1)/vector*vector)).Whole())
	}
	if len(overflow) > 0 || len(tables) > 0 {
		return fmt.Errorf("the %v module has dynamic-offset slots that no binding holds", reflection.Stage)
	}
	return nil
}
