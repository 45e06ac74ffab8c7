package console

import "shadercache/translator/contract/internal/guest"

// A shader may pick a T# or an S# from a table in guest memory, by an index that only the GPU
// knows. Its resource is then a V# whose records each start with a descriptor, and its binding an
// array with an element for each record. Word 3 of that V# has the bits that the shader clears in the
// first word of a descriptor.

// MaxTableRecords is the longest table of T#s that a guard looks through.
const MaxTableRecords = 1 << 20

// TableTooLong is the bit of an ExprTableKinds for a table with more than MaxTableRecords.
const TableTooLong uint32 = 1 << 31

// ImageKind returns the bit that a T# sets in an ExprTableKinds: that of its type less 8, in the
// first byte for floats, the second for unsigned integers and the third for signed ones. A null
// T# sets none.
func ImageKind(isa guest.ISA, word1, word3 uint32) uint32 {
	return word3 >> 31 << (word3>>28&7 + 8*uint32(ImageNumber(isa, word1)-guest.Float))
}

// IsTable reports whether the resource is a V# whose records hold descriptors.
func (k ResourceKind) IsTable() bool { return k >= ImageTable }

// Record returns the descriptor in a record of a table, given the table's V#. A record that is
// not all mapped is one that no draw reads.
func (d *Descriptor) Record(kind ResourceKind, record uint32, live *Live) (found Descriptor, mapped bool) {
	words := 4
	if kind == ImageTable {
		words = 8
	}
	base := Address(d[0], d[1])
	if base == 0 || live.Read == nil {
		return found, false
	}
	for i := range words {
		address := base + uint64(record)*uint64(d[1]>>16&0x3FFF) + 4*uint64(i)
		found[i], mapped = live.Read(address & AddressMask &^ 3)
		if !mapped {
			return Descriptor{}, false
		}
	}
	found[0] &^= d[3]
	return found, true
}

func (d *Descriptor) tableKinds(isa guest.ISA, live *Live) (kinds uint32) {
	if d[2] > MaxTableRecords {
		return TableTooLong
	}
	for i := range d[2] {
		image, _ := d.Record(ShortImageTable, i, live)
		kinds |= ImageKind(isa, image[1], image[3])
	}
	return kinds
}
