package d3d

import (
	"math"

	"shadercache/translator/contract"
	"shadercache/translator/ir"
)

// AtomicView returns the view through which an atomic on integers of a type goes. A texture or a
// typed buffer whose own format has no such atomics gets a second descriptor.
func (sh *Shader) AtomicView(memory Bound, t ir.Type) Bound {
	if memory.HasWords() {
		return sh.WordView(memory, t)
	}
	if t == ir.U32 && memory.Number != contract.Float {
		return memory
	}
	own := &sh.b.Resources[memory.Resource]
	own.Aliased, own.Coherent = true, true
	r, place := *own, &memory.wordTexels
	r.Binding.Number, r.Binding.Atomics = contract.Uint, true
	if t == ir.U64 {
		r.Binding.Number, r.Wide, place = contract.Uint64, true, &memory.wide
	}
	return Bound{memory.View, sh.companion(memory, place, r)}
}

// AtomicCoords returns how many numbers the address of an atomic has.
func (sh *Shader) AtomicCoords(memory Bound) int {
	switch {
	case memory.Dimension == RawBuffer:
		return 1
	case memory.Dimension == StructuredBuffer:
		return 2
	case sh.b.Resource(memory.Handle).Texel() == ir.F32 || sh.Shape(memory).Multisampled:
		sh.Malformed("an atomic needs a UAV of integers")
	}
	return sh.Shape(memory).Coords()
}

// AtomicWord returns the address of an atomic in a raw buffer, from a byte address, or in a
// structured one, from an element and a byte offset. In any other view it is the texel's coordinate.
func (sh *Shader) AtomicWord(memory Bound, coords *Vector) ir.Value {
	if memory.Dimension == RawBuffer {
		return sh.wordAt(memory, coords[0])
	}
	return sh.structuredAddress(memory, coords[0], coords[1], 0, 1)
}

// Atomic changes a word or a texel, and returns what it held. Only a compare and exchange has
// an expected value.
func (sh *Shader) Atomic(op ir.Op, memory Bound, address, value, expected ir.Value) ir.Value {
	memory.read, memory.written = true, true
	return sh.atomicUnlessDiscarded(op, memory.Handle, address, value, expected, ir.CheckWhole)
}

// AtomicUpdate is Atomic for an instruction that has no result.
func (sh *Shader) AtomicUpdate(op ir.Op, memory Bound, address, value, expected ir.Value) {
	memory.read, memory.written = true, true
	sh.atomicUnlessDiscarded(op, memory.Handle, address, value, expected, ir.CheckWhole|ir.NoResult)
}

func (sh *Shader) atomicUnlessDiscarded(op ir.Op, handle, address, value, expected ir.Value, rule ir.Bounds) ir.Value {
	b := sh.b
	if !sh.deferred {
		return b.Atomic(op, handle, address, value, expected, rule)
	}
	old := b.NewVars(1)
	b.If(sh.NotDiscarded())
	b.Set(old, b.Atomic(op, handle, address, value, expected, rule))
	b.EndIf()
	return b.Bitcast(b.Type(value), b.Get(old))
}

// StepCounter steps a UAV's counter. An append gets the old count, and a consume the new one.
func (sh *Shader) StepCounter(buffer Bound, consumes bool) ir.Value {
	b := sh.b
	counter := sh.companion(buffer, &buffer.counter, ir.Resource{Binding: contract.Binding{
		Type: contract.StorageBuffer, Origin: contract.UAVCounter, MinSize: WordBytes,
	}})
	step := b.U32(1)
	if consumes {
		step = b.U32(math.MaxUint32)
	}
	result := sh.atomicUnlessDiscarded(ir.OpAtomicAdd, counter, b.U32(0), step, ir.None, ir.Unchecked)
	if consumes {
		result = b.Binary(ir.OpAdd, result, step)
	}
	return result
}

// Barrier waits and fences as the flags say.
func (sh *Shader) Barrier(flags ir.Flags) {
	if !sh.stage.HasWorkgroups() {
		if flags&(ir.WaitForGroup|ir.FenceShared) != 0 {
			sh.OnlyIn(contract.Compute)
		}
		if flags != 0 { // there is no group, and the device's scope covers it
			flags = ir.FenceDevice
		}
	}
	sh.hasUAVFence = sh.hasUAVFence || flags&(ir.FenceGroup|ir.FenceDevice) != 0
	if flags != 0 {
		sh.b.Effect(ir.OpBarrier, flags, 0)
	}
}
