package lzx

import "encoding/binary"

// A bitReader reads 16-bit little-endian words, each from its top bit down. Once it has failed,
// what it returns means nothing.
type bitReader struct {
	data   []byte
	at     int
	buffer uint32
	held   int // low bits of buffer that are unread; under 16 between calls
	failed bool
}

// bits reads up to 16 bits.
func (r *bitReader) bits(n int) int {
	if r.held < n {
		r.buffer = r.buffer<<16 | uint32(binary.LittleEndian.Uint16(r.bytes(2)))
		r.held += 16
	}
	r.held -= n
	return int(r.buffer >> r.held & (1<<n - 1))
}

// align skips from 1 to 16 bits, to the start of a word.
func (r *bitReader) align() {
	r.bits(1)
	r.held = 0
}

func (r *bitReader) bytes(n int) []byte {
	if n > len(r.data)-r.at {
		r.failed = true
		return make([]byte, n)
	}
	r.at += n
	return r.data[r.at-n : r.at]
}

const maxCodeLength = 16

// A huffman is a canonical code: shorter codes come first, and those of one length go by symbol.
type huffman struct {
	counts  [maxCodeLength + 1]int // of codes, by length
	symbols []uint16               // in the order of their codes
}

// read builds a code whose lengths are stored in a fixed number of bits each.
func (h *huffman) read(r *bitReader, symbols, bits int) {
	lengths := make([]uint8, symbols)
	for i := range lengths {
		lengths[i] = uint8(r.bits(bits))
	}
	h.build(lengths)
}

func (h *huffman) build(lengths []uint8) {
	h.symbols = h.symbols[:0]
	for length := 1; length <= maxCodeLength; length++ {
		before := len(h.symbols)
		for symbol, own := range lengths {
			if int(own) == length {
				h.symbols = append(h.symbols, uint16(symbol))
			}
		}
		h.counts[length] = len(h.symbols) - before
	}
}

func (h *huffman) decode(r *bitReader) int {
	// rank counts from the first code of the length so far, and skipped counts all shorter codes.
	rank, skipped := 0, 0
	for _, count := range h.counts[1:] {
		rank = rank<<1 | r.bits(1)
		if rank < count {
			return int(h.symbols[skipped+rank])
		}
		rank -= count
		skipped += count
	}
	r.failed = true
	return 0
}
