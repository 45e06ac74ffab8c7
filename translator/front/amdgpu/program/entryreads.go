package program

import "iter"

// This file finds which of the first 32 VGPRs are read while they hold their first values.
// Each result has a bit for each of them.

func (s Span) firstVGPRs() uint32 {
	return uint32(uint64(1)<<min(s.End, 32) - uint64(1)<<min(s.First, 32))
}

// FirstVGPRs returns those that an instruction names as sources, and as its result.
func (in *Inst) FirstVGPRs() (read, written uint32) {
	for _, vgprs := range in.VectorSources() {
		read |= vgprs.firstVGPRs()
	}
	return read, in.VectorResults()[0].firstVGPRs()
}

// EntryReaders yields the instructions that may read the first value of any of some VGPRs, each
// with those that it may read. It leaves none out, so a guard may rest on it.
func (p *Program) EntryReaders(vgprs uint32) iter.Seq2[*Inst, uint32] {
	return func(yield func(*Inst, uint32) bool) {
		straight := true
		for _, n := range p.Order {
			for i := p.Blocks[n].First; i < p.Blocks[n].End && vgprs != 0; i++ {
				in := &p.Insts[i]
				if read := uint32(in.MayRead[0]) & vgprs; read != 0 && !yield(in, read) {
					return
				}
				if straight && in.ReplacesResults() && p.AllActive(in) {
					vgprs &^= in.VectorResults()[0].firstVGPRs()
				}
			}
			straight = straight && len(p.Successors(n)) == 1
		}
	}
}
