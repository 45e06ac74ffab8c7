package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// The high words of flat addresses in LDS and in scratch memory. They lie past the 48
// bits of the guest's own.
const (
	sharedAperture  = 1 << 16
	privateAperture = 2 << 16
)

// openPage looks an address up in the page table, and begins code that runs if it is
// valid and mapped.
func (l *Lifter) openPage(address pair, valid ir.Value, wide int) target {
	b := &l.b
	r := storageBuffer(contract.PageTable, 0)
	r.ReadOnly, r.Binding.MinSize = true, 4*console.PageRootWords
	mapped, device := l.findPage(l.handle(&l.pageTable, r), address, wide)
	l.when(l.and(valid, mapped))
	memory := l.declare(&l.device[wide], l.guestMemory(ir.Resource{Space: ir.Device, Wide: wide == 1}))
	return target{handle: b.Handle(memory, b.Vector(device.low, device.high), 0), word: l.u32(0)}
}

// findPage returns the device address of the word that holds a guest address.
func (l *Lifter) findPage(table ir.Value, address pair, wide int) (mapped ir.Value, device pair) {
	b := &l.b
	// A missing node is at 0, where the root is long enough to be read in its place.
	middle := b.Load(table, l.field(address.high, console.PageRootShift-32, 48-console.PageRootShift), 1, 0)
	index := l.andImm(l.funnelRight(address, l.u32(console.PageMiddleShift)), 1<<console.PageNodeBits-1)
	leaf := l.orZero(l.nonZero(middle), b.Load(table, l.add(middle, index), 1, 0))
	entry := l.add(leaf, l.shl(l.field(address.low, console.PageBits, console.PageNodeBits), 1))
	page := pair{b.Load(table, entry, 1, 0), b.Load(table, l.addImm(entry, 1), 1, 0)}
	return l.and(l.nonZero(leaf), l.nonZero(l.or(page.low, page.high))), l.offsetBy(page, l.andImm(address.low, console.PageSize-4<<wide))
}

// flat handles the flat, global and scratch instructions.
func (l *Lifter) flat(in *inst) {
	var address pair
	switch {
	case in.Op.Family == isa.SCRATCH:
		address = l.widened(l.add(l.word(in, in.Addr), l.word(in, in.Base)), false)
	case in.Base != isa.None:
		address = l.offsetBy(l.pairOf(in, in.Base, isa.U64), l.word(in, in.Addr))
	default:
		address = l.pairOf(in, in.Addr, isa.U64)
	}
	address, _ = l.addPairs(address, l.widened(l.u32(uint32(in.Imm)), true))
	transfer := func(where space, valid ir.Value) [4]ir.Value {
		return l.transferFrom(in, in.Data, location{space: where, address: address, valid: valid})
	}
	var words [4]ir.Value
	switch {
	case in.Op.Family == isa.SCRATCH:
		words = transfer(inScratch, l.b.Bool(true))
	case in.Op.Family == isa.GLOBAL || !l.apertures:
		words = transfer(inPages, l.exec())
	default:
		// The spaces that the address is not in give 0.
		shared, private := l.equals(address.high, sharedAperture), l.equals(address.high, privateAperture)
		words = transfer(inPages, l.and(l.exec(), l.not(l.or(shared, private))))
		include := func(more [4]ir.Value) {
			for i, word := range more {
				if word != ir.None {
					words[i] = l.or(words[i], word)
				}
			}
		}
		if l.stage == contract.Compute {
			include(transfer(inLDS, shared))
		}
		if in.Op.Does != isa.Atomic {
			include(transfer(inScratch, private))
		}
	}
	l.receive(in, in.Dst, words)
}
