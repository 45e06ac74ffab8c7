package check

import (
	"shadercache/translator/contract"
	"shadercache/translator/contract/console"
)

// descriptors returns the T# or S# of a binding, or one for each element if that is a table. There
// a null T# stands for each record that the module will not read through this binding, and those
// at the end are left out.
func (m *matched) descriptors(b *contract.Binding) []console.Descriptor {
	resource := &m.Resources[b.Register]
	found := resource.Descriptor(m.values)
	if !resource.Kind.IsTable() {
		return []console.Descriptor{found}
	}
	records := make([]console.Descriptor, 1)
	for i := range min(found[2], console.MaxTableRecords) {
		d, mapped := found.Record(resource.Kind, i, m.live)
		if mapped && (b.Type == contract.Sampler || fitsBinding(m.ISA, &d, b)) {
			records = append(records, make([]console.Descriptor, int(i)+1-len(records))...)
			records[i] = d
		}
	}
	return records
}

// typesByDimension has a bit for each type of T#, less 8, of which such a view can be made.
var typesByDimension = map[contract.Dimension]uint32{
	contract.Dim1D: 0b0001_0001, contract.Dim1DArray: 0b0001_0001,
	contract.Dim2D: 0b0010_1010, contract.Dim2DArray: 0b0010_1010, contract.DimCubeArray: 0b0000_1000,
	contract.Dim3D: 0b0000_0100, contract.Dim2DMS: 0b1100_0000, contract.Dim2DMSArray: 0b1100_0000,
}

func fitsBinding(isa contract.ISA, d *console.Descriptor, b *contract.Binding) bool {
	if mask, first, count := console.FMaskFormats(isa); d[1]&mask-first < count {
		return false
	}
	return typesByDimension[b.Dimension]<<8>>field(d, 124, 127)&1 != 0 && (b.Atomics || console.ImageNumber(isa, d[1]) == b.Number)
}
