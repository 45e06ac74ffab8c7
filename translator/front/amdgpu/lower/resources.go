package lower

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/ir"
)

// maxTableWords is the 16 KiB of a uniform buffer that every device has.
const maxTableWords = 4096

// declared is 1 + the number of a resource, or 0 before its first use.
type declared uint32

// A view is a resource by words, and by 64-bit words for atomics.
type view [2]declared

type resources struct {
	table, pageTable, lds, ldsLock, scratch, spills, exchange, order declared

	gds, device view
	buffers     map[uint32]*boundBuffer // by the state's resource number
	views       map[contract.Binding]declared
	ldsSized    bool
	tableWords  uint32
	constants   map[uint32]bool // the ids of the specialisation constants
}

// A boundBuffer is a V# that the client finds and binds.
type boundBuffer struct {
	view
	inTable [1 + console.LayoutWords]uint32 // 1 + the positions of its layout, then of its offset; or 0

	folds, formatFolds bool   // the state gives its layout, or its format
	reach              uint32 // see console.ReachAnyOffset
}

// handle names a resource, which it declares as r at the first use.
func (l *module) handle(d *declared, r ir.Resource) ir.Value {
	return l.b.Handle(l.declare(d, r), ir.None, 0)
}

func (l *module) declare(d *declared, r ir.Resource) uint32 {
	if *d == 0 {
		*d = declared(l.b.AddResource(r)) + 1
	}
	return uint32(*d) - 1
}

// guestMemory completes a resource whose memory any other may overlap.
func (l *thread) guestMemory(r ir.Resource) ir.Resource {
	r.ReadOnly = !l.program.WritesMemory && !l.program.Coherent
	r.Aliased = l.program.WritesMemory
	r.Coherent = l.program.Coherent || l.program.WritesMemory && l.program.Does(isa.Barrier)
	return r
}

func storageBuffer(origin contract.Origin, register uint32) ir.Resource {
	return ir.Resource{Binding: contract.Binding{Type: contract.StorageBuffer, Count: 1, Origin: origin, Register: register}}
}

// tableValue returns the value of an expression, which the client puts in the flat table.
func (l *module) tableValue(e expr) ir.Value {
	if value, ok := l.state.Constant(e); ok {
		return l.b.u32(value)
	}
	return l.fromTable(l.state.TableValue(e))
}

func (l *module) fromTable(at uint32) ir.Value {
	b := l.b
	if at >= maxTableWords {
		l.refuse(contract.TooLarge, "the flat table would have more than %d words", maxTableWords)
	}
	l.tableWords = max(l.tableWords, at+1)
	table := l.handle(&l.table, ir.Resource{Binding: contract.Binding{Type: contract.UniformBuffer, Count: 1, Origin: contract.FlatTable}})
	return b.Extract(b.LoadRow(table, b.u32(at/4), 0), int(at%4))
}

func (l *module) finishResources() {
	if l.lds != 0 && !l.ldsSized {
		l.sizeLDS(4 * l.b.Resources[l.lds-1].Length)
	}
	for _, buffer := range l.buffers {
		for _, d := range buffer.view {
			if d != 0 {
				l.b.Resources[d-1].Binding.Stride = buffer.reach
			}
		}
	}
	if l.table != 0 {
		r := &l.b.Resources[l.table-1]
		r.Length = (l.tableWords + 3) / 4
		r.Binding.MinSize = 16 * r.Length
	}
}
