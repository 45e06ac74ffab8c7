package console

// The PageTable binding is an array of words that holds a tree of three levels. The root
// is at word 0. An entry of the root or of a middle node is one word: the position of
// the node below, or 0. An entry of a leaf is two words: the low and high half of the
// buffer device address of a guest page, or 0.
const (
	PageBits = 14 // guest pages have 16 KiB
	PageSize = 1 << PageBits

	PageNodeBits    = 11                             // address bits that index a middle node or a leaf
	PageMiddleShift = PageBits + PageNodeBits        // bits 25 to 35 index a middle node
	PageRootShift   = PageMiddleShift + PageNodeBits // bits 36 to 47 index the root
	PageRootWords   = 1 << (48 - PageRootShift)
)

// PageMap builds the contents of the PageTable binding. The zero value maps nothing.
type PageMap struct {
	words []uint32
}

// Map places the guest page that holds address at a buffer device address, which must be
// a multiple of 16. Device address 0 unmaps it.
func (m *PageMap) Map(address, device uint64) {
	const mask = 1<<PageNodeBits - 1
	address &= AddressMask
	middle := m.child(address>>PageRootShift, 1<<PageNodeBits)
	leaf := m.child(middle+address>>PageMiddleShift&mask, 2<<PageNodeBits)
	entry := m.words[leaf+2*(address>>PageBits&mask):]
	entry[0], entry[1] = uint32(device), uint32(device>>32)
}

func (m *PageMap) child(entry uint64, size int) uint64 {
	if m.Words()[entry] == 0 {
		m.words[entry] = uint32(len(m.words))
		m.words = append(m.words, make([]uint32, size)...)
	}
	return uint64(m.words[entry])
}

// Words returns the table, which is valid until the next Map.
func (m *PageMap) Words() []uint32 {
	if m.words == nil {
		m.words = make([]uint32, PageRootWords)
	}
	return m.words
}
