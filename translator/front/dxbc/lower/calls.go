package lower

import (
	"slices"

	"shadercache/translator/contract"
	"shadercache/translator/front/d3d"
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// maxInterfaceSlots is Direct3D's limit on class instances.
const maxInterfaceSlots = 253

// linkage holds the declarations of class linkage.
type linkage struct {
	tables     []*dxbc.Inst    // by function table
	interfaces []interfaceDecl // by slot

	instances d3d.LazyResource
}

// An interfaceDecl's words are its slot, its call sites, its two counts, and its tables.
type interfaceDecl struct{ *dxbc.Inst }

const (
	firstTableWord = 3 // of an interface
	firstBodyWord  = 2 // of a function table, after its number and its length
)

func (d interfaceDecl) tableCount() int { return int(d.Words) - firstTableWord }

func (k *linkage) reset() { *k = linkage{tables: k.tables[:0], interfaces: k.interfaces[:0]} }

func (l *Lifter) declareFunctionTable(in *dxbc.Inst) {
	if l.p.Word(in, 1) != in.Words-firstBodyWord {
		l.d3d.Malformed("its length is not that of its list")
	}
	*entry(l, &l.tables, l.p.Word(in, 0)) = in
}

func (l *Lifter) declareInterfaceSlots(in *dxbc.Inst) {
	d, counts := interfaceDecl{in}, l.p.Word(in, 2)
	if int(counts&0xffff) != d.tableCount() || l.hasInterface {
		l.d3d.Malformed("its length is not that of its list, or it is inside a phase")
	}
	first := l.d3d.InRange("an interface slot", l.p.Word(in, 0), 0, maxInterfaceSlots-1)
	count := l.d3d.InRange("an interface array's length", counts>>16, 1, maxInterfaceSlots-first)
	for slot := first; slot < first+count; slot++ {
		place := entry(l, &l.interfaces, slot)
		if place.Inst != nil {
			l.d3d.Malformed("the slot is declared twice")
		}
		*place = d
	}
	l.b.Info.Interfaces = append(l.b.Info.Interfaces, contract.Interface{Slot: first, Count: count})
}

func (l *Lifter) interfaceOf(o *dxbc.Operand) interfaceDecl {
	d := lookUp(l.interfaces, o.Values[0])
	if o.File != dxbc.Interface || d.Inst == nil {
		l.d3d.Malformed("it calls through an interface that is not declared")
	}
	return d
}

// implementation returns an interface's n-th function table, and its body for a call site.
func (l *Lifter) implementation(d interfaceDecl, n int, call *dxbc.Inst) (id uint32, body *section) {
	id, site := l.p.Word(d.Inst, firstTableWord+n), l.p.Word(call, 0)
	table := lookUp(l.tables, id)
	if table == nil || site >= table.Words-firstBodyWord {
		l.d3d.Malformed("a function table has no body for this call")
	}
	return id, l.subroutine(dxbc.FunctionBody, l.p.Word(table, firstBodyWord+int(site)))
}

// The rows that the client gives for each interface slot.
const (
	thisRow = iota
	tableRow
	rowsPerInstance
)

func (l *Lifter) instanceRow(slot ir.Value, row uint32) ir.Value {
	b := &l.b
	slots := uint32(len(l.interfaces))
	if slots == 0 {
		l.d3d.Malformed("the shader declares no interface")
	}
	resource := l.d3d.Lazy(&l.instances, ir.Resource{
		Binding: contract.Binding{
			Type: contract.UniformBuffer, Count: 1, Origin: contract.ClassInstances, MinSize: slots * rowsPerInstance * d3d.RowBytes,
		},
		Length: slots * rowsPerInstance,
	})
	index := b.BinaryImm(ir.OpAdd, b.BinaryImm(ir.OpMul, b.BinaryImm(ir.OpMinU, slot, slots-1), rowsPerInstance), row)
	return b.LoadRow(b.Handle(resource, ir.None, 0), index, ir.Unchecked)
}

// call inlines a subroutine, or each body that an interface may stand for.
func (l *Lifter) call(o []dxbc.Operand) {
	b, call := &l.b, l.in
	switch call.Op {
	case dxbc.OpCall:
		l.enter(l.subroutine(o[0].File, o[0].Values[0]))
	case dxbc.OpCallc:
		b.If(l.condition(&o[0]))
		l.enter(l.subroutine(o[1].File, o[1].Values[0]))
		b.EndIf()
	default:
		d := l.interfaceOf(&o[0])
		l.values = l.values[:0]
		for n := range d.tableCount() {
			l.step()
			l.values = append(l.values, l.p.Word(d.Inst, firstTableWord+n))
		}
		slices.Sort(l.values)
		if len(slices.Compact(l.values)) != d.tableCount() {
			l.d3d.Malformed("its interface lists a function table twice")
		}
		b.Switch(b.Extract(l.instanceRow(b.BinaryImm(ir.OpAdd, l.index(&o[0], 1), o[0].Values[0]), tableRow), 0))
		for n := range d.tableCount() {
			id, body := l.implementation(d, n, call)
			b.Case([]uint32{id}, false)
			l.enter(body)
		}
		b.EndSwitch()
	}
}

func (l *Lifter) enter(s *section) {
	if s.active {
		l.d3d.Malformed("the call is recursive")
	}
	call := l.in
	l.deepen()
	s.active = true
	l.inline(*s)
	s.active = false
	l.depth--
	l.in = call
}
