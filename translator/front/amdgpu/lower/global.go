package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/launch"
	"shadercache/translator/ir"
)

// openPage looks an address up in the page table, and begins code that runs if it is
// valid and mapped.
func (l *memory) openPage(address pair, valid ir.Value, wide int) target {
	mapped, device := l.findPage(l.pageTableMemory(), address, wide)
	l.b.when(l.b.and(valid, mapped))
	return l.deviceWord(device, wide)
}

func (l *memory) pageTableMemory() ir.Value {
	r := storageBuffer(contract.PageTable, 0)
	r.ReadOnly, r.Binding.MinSize = true, 4*console.PageRootWords
	return l.handle(&l.pageTable, r)
}

func (l *memory) deviceWord(device pair, wide int) target {
	b := l.b
	memory := l.declare(&l.device[wide], l.guestMemory(ir.Resource{Space: ir.Device, Wide: wide == 1}))
	return target{handle: b.Handle(memory, b.Vector(device.low, device.high), 0), word: b.u32(0)}
}

// findPage returns the device address of the word that holds a guest address.
func (l *memory) findPage(table ir.Value, address pair, wide int) (mapped ir.Value, device pair) {
	b := l.b
	// A missing node is at 0, where the root is long enough to be read in its place.
	middle := b.Load(table, b.field(address.high, console.PageRootShift-32, 48-console.PageRootShift), 1, 0)
	index := b.andImm(b.funnelRight(address, b.u32(console.PageMiddleShift)), 1<<console.PageNodeBits-1)
	leaf := b.orZero(b.nonZero(middle), b.Load(table, b.add(middle, index), 1, 0))
	entry := b.add(leaf, b.shl(b.field(address.low, console.PageBits, console.PageNodeBits), 1))
	page := pair{b.Load(table, entry, 1, 0), b.Load(table, b.addImm(entry, 1), 1, 0)}
	return b.and(b.nonZero(leaf), b.nonZero(b.or(page.low, page.high))), b.offsetBy(page, b.andImm(address.low, console.PageSize-4<<wide))
}

// flat handles the flat, global and scratch instructions.
func (l *memory) flat(in *inst) {
	b := l.b
	var address pair
	switch {
	case in.Op.Family == isa.SCRATCH:
		address = b.widened(b.add(l.word(in, in.Addr), l.word(in, in.Base)), false)
	case in.Base != isa.None:
		address = b.offsetBy(l.pairOf(in, in.Base, isa.U64), l.word(in, in.Addr))
	default:
		address = l.pairOf(in, in.Addr, isa.U64)
	}
	address, _ = b.addPairs(address, b.widened(b.u32(uint32(in.Imm)), true))
	transfer := func(where space, valid ir.Value) [4]ir.Value {
		return l.transferFrom(in, in.Data, location{space: where, address: address, valid: valid})
	}
	var words [4]ir.Value
	switch {
	case in.Op.Family == isa.SCRATCH:
		words = transfer(inScratch, b.yes)
	case in.Op.Family == isa.GLOBAL || !l.program.UsesApertures:
		words = transfer(inPages, l.exec())
	default:
		// The spaces that the address is not in give 0.
		shared, private := b.equals(address.high, launch.SharedAperture), b.equals(address.high, launch.PrivateAperture)
		words = transfer(inPages, b.and(l.exec(), b.not(b.or(shared, private))))
		include := func(more [4]ir.Value) {
			for i, word := range more {
				if word != ir.None {
					words[i] = b.or(words[i], word)
				}
			}
		}
		if l.stage.hasLDS() {
			include(transfer(inLDS, shared))
		}
		if in.Op.Does != isa.Atomic {
			include(transfer(inScratch, private))
		}
	}
	l.receive(in, in.Dst, words)
}
