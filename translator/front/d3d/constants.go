package d3d

import "shadercache/translator/ir"

// A constant buffer ends where its bound range does, whatever size the shader declares, and games
// read past that size. A robust device checks the range itself. Elsewhere a shader cannot learn the
// length of a uniform buffer, so the module declares every row that an index can reach, and
// min_size has the client pad the buffer with zeros that far.

const maxConstantRows = 4096

// ReserveRows makes a constant buffer at least so long.
func (sh *Shader) ReserveRows(r *ir.Resource, rows uint32) {
	if sh.profile.Robust {
		r.Length = maxConstantRows
		return
	}
	r.Length = min(max(r.Length, rows, 1), maxConstantRows)
	r.Binding.MinSize = r.Length * RowBytes
}

// ConstantRow reads four words of a constant buffer.
func (sh *Shader) ConstantRow(buffer Bound, row ir.Value) ir.Value {
	r, last := &sh.b.Resources[buffer.Resource], sh.b.UpperBound(row)
	if last >= r.Length {
		sh.ReserveRows(r, min(last, maxConstantRows-1)+1)
	}
	return sh.b.LoadRow(buffer.Handle, row, ir.CheckWhole)
}
