package lower

import (
	"shadercache/translator/front/dxbc"
	"shadercache/translator/ir"
)

// A constant buffer ends where its bound range does, whatever size the shader declares, and games
// read past that size. A robust device checks the range itself. Elsewhere a shader cannot learn the
// length of a uniform buffer, so the module declares every row that an index can reach, and
// min_size has the client pad the buffer with zeros that far.

const maxConstantRows = 4096

// reserveRows makes a constant buffer at least so long.
func (l *Lifter) reserveRows(r *ir.Resource, rows uint32) {
	if l.profile.Robust {
		r.Length = maxConstantRows
		return
	}
	r.Length = min(max(r.Length, rows, 1), maxConstantRows)
	r.Binding.MinSize = r.Length * rowBytes
}

func (l *Lifter) constantRow(o *dxbc.Operand) ir.Value {
	rowIndex := 1
	if l.p.HasRanges() {
		rowIndex = 2
	}
	buffer := l.bind(o, dxbc.ConstantBuffer, dxbc.ConstantBuffer)
	row := l.index(o, rowIndex)
	r, last := &l.b.Resources[buffer.resource], l.b.UpperBound(row)
	if last >= r.Length {
		l.reserveRows(r, min(last, maxConstantRows-1)+1)
	}
	return l.b.LoadRow(buffer.handle, row, ir.CheckWhole)
}
