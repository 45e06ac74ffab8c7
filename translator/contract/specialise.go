package contract

import "shadercache/translator/contract/console"

// specMeanings is how many meanings the low bits of a constant's id have room for.
const specMeanings = 16

// SpecID returns the id of a constant. One that is about a console's descriptor has a position in
// the flat table: that of a buffer's offset, or of word 3 of a T#. For any other the position is 0.
func SpecID(meaning SpecMeaning, position uint32) uint32 {
	return position*specMeanings + uint32(meaning)
}

// MeaningOf undoes SpecID.
func MeaningOf(id uint32) SpecMeaning { return SpecMeaning(id % specMeanings) }

// FitsExactly reports whether a client may bind just the range of one of a console module's
// buffers, and leave its bounds to a device that has robustBufferAccess2.
func (r *Reflection) FitsExactly(values []uint32, resource uint32) bool {
	for i := range r.Bindings {
		if b := &r.Bindings[i]; b.Origin == GuestBuffer && b.Register == resource {
			d := r.Resources[resource].Descriptor(values)
			return d.FitsExactly(r.ISA, b.Stride)
		}
	}
	return false
}

// DescriptorConstant returns the value, for a draw, of a constant that is about a console's
// descriptor, and the default of any other. For each resource, exact says that the client has bound
// it as FitsExactly allows; nil says that it has bound none so.
func (r *Reflection) DescriptorConstant(c SpecConstant, values []uint32, exact []bool) uint32 {
	position := c.ID / specMeanings
	if position >= uint32(len(r.Table)) {
		return c.Default
	}
	switch w := r.Table[position]; {
	case c.Meaning == OneLevel && w.Source == console.FromExpression:
		return console.OneLevelConstant(values[w.Index])
	case c.Meaning == BufferFormat && w.Source == console.FromBufferOffset:
		d := r.Resources[w.Index].Descriptor(values)
		return d.FormatConstant()
	case c.Meaning == BufferRecords && w.Source == console.FromBufferOffset:
		d := r.Resources[w.Index].Descriptor(values)
		return d.RecordsConstant(exact != nil && exact[w.Index] && r.FitsExactly(values, w.Index))
	}
	return c.Default
}
