package lower

import (
	"encoding/binary"
	"math"
	"slices"

	"shadercache/translator/contract/console"
	"shadercache/translator/front/amdgpu/isa"
	"shadercache/translator/front/amdgpu/program"
	"shadercache/translator/ir"
)

// scalarLoad reads every word that is needed before it writes any, since they may replace the address.
func (l *memory) scalarLoad(in *inst) {
	if in.Op.Does == isa.ReadClock {
		l.readClock(in)
		return
	}
	defs := l.program.Defs(in)
	var words [16]ir.Value
	for id := range defs.All {
		if l.plan.ComputesBits(id) {
			words[id-defs.First] = l.scalarWord(in, id, uint32(id-defs.First))
		}
	}
	for id := range defs.All {
		l.setNumber(id, words[id-defs.First])
	}
}

func (l *memory) scalarWord(in *inst, id valueID, n uint32) ir.Value {
	b := l.b
	switch e, flattened := l.descriptors.Flattened(in, id); {
	case flattened:
		return l.tableValue(e)
	case in.ReadsJumpTable:
		return l.jumpTableWord(in, n)
	case in.Op.Has(isa.FromBuffer):
		return l.constantWord(in, n)
	case l.descriptors.RecordsOf(in) != nil:
		return l.recordWord(in, l.descriptors.RecordsOf(in), n)
	}
	address := b.offsetBy(l.pairOf(in, in.Base, isa.U64), l.word(in, in.SOffset))
	address, _ = b.addPairs(address, b.widened(b.u32(uint32(in.Imm)+4*n), l.gen == isa.RDNA2))
	return l.loadWord(&location{space: inPages, address: address, valid: b.yes})
}

// constantWord is word n of an s_buffer_load. If its offset is a constant, from which no load's
// bytes wrap, every load from the buffer counts from the same word. That lets a driver join them.
func (l *memory) constantWord(in *inst, n uint32) ir.Value {
	b, v := l.b, l.vsharpOf(in)
	offset := b.andImm(b.addImm(l.word(in, in.SOffset), uint32(in.Imm)), ^uint32(3))
	at, bytes := v.origin, b.addImm(offset, 4*n)
	at.valid = b.below(bytes, l.layout(&v, console.LayoutSize))
	if v.bound != nil {
		at.valid = b.or(at.exact, at.valid)
	}
	if value, known := b.Const(offset); known && value <= math.MaxInt32 && v.bound != nil {
		return l.loadFromBuffer(&at, b.addImm(b.shr(at.address.low, 2), uint32(value)/4+n))
	}
	return l.loadWord(new(l.within(at, bytes, at.valid)))
}

// inCode turns the low word of a guest address into an offset from the shader's start.
func (l *module) inCode(low ir.Value) ir.Value {
	return l.b.sub(low, l.tableValue(l.state.Expr(console.Expr{Op: console.ExprCodeLow})))
}

// jumpTableWord reads word n of a scalar load from its jump table, which the module holds.
func (l *memory) jumpTableWord(in *inst, n uint32) ir.Value {
	b, tables := l.b, l.program.JumpTables
	table := tables[slices.IndexFunc(tables, func(t program.JumpTable) bool { return t.Load == in.Index })]
	start, rows := len(b.Data), int(table.End-table.Start+15)/16
	b.Data = append(b.Data, make([]uint32, 4*rows)...)
	for at := table.Start; at < table.End; at += 4 {
		b.Data[start+int(at-table.Start)/4] = binary.LittleEndian.Uint32(l.program.Code[at:])
	}
	handle := b.Handle(b.AddResource(ir.Resource{Space: ir.Table, Start: uint32(start), Length: uint32(rows)}), ir.None, 0)
	at := b.addImm(b.add(l.inCode(l.word(in, in.Base)), l.word(in, in.SOffset)), uint32(in.Imm-table.Start)+4*n)
	row := b.LoadRow(handle, b.shr(at, 4), ir.CheckEach)
	return b.pick(b.field(at, 2, 2), b.Extract(row, 0), b.Extract(row, 1), b.Extract(row, 2), b.Extract(row, 3))
}
