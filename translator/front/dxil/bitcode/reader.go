// Package bitcode reads LLVM's bitstream: nested blocks of records, each a code and a list of
// numbers. It knows nothing of what they mean.
//
// Time and memory are linear in the input. Every item of an array takes at least a bit, and an
// abbreviation, which can stand for operands that take none, has at most [MaxAbbreviationOperands].
package bitcode

import (
	"encoding/binary"
	"fmt"
)

// The reader's limits. DXC nests blocks three deep, and defines about twenty abbreviations of at
// most nine operands.
const (
	MaxDepth                = 8
	MaxAbbreviations        = 256 // in one block, and in BLOCKINFO
	MaxAbbreviationOperands = 32
	MaxRecordOperands       = 1 << 20
)

// An Error says where and why the stream cannot be read.
type Error struct {
	Offset   int  // in bytes
	TooLarge bool // it passes a limit, and may be valid
	Reason   string
}

func (e *Error) Error() string { return fmt.Sprintf("bitcode at %#x: %s", e.Offset, e.Reason) }

// An Entry is what comes next in a block.
type Entry uint8

// The values of Entry.
const (
	End   Entry = iota // of the block or the stream; also the answer after an error
	Block              // the caller must Enter or Skip it
	Record
)

// A Reader walks one stream after another, and keeps its memory between them.
type Reader struct {
	// The last entry: where it starts in bytes, a record's code or a block's id, and a record's
	// operands, which the next entry overwrites.
	Offset   int
	Code     uint32
	Operands []uint64

	data     []byte // the stream, then a word of zeros
	position uint64 // in bits
	err      *Error

	block           // the innermost
	outer   []block // those around it
	pending block   // the one that Next has just found

	abbreviations
}

type block struct {
	idWidth uint64
	end     uint64 // in bits
	first   int    // where its abbreviations start in inUse
}

const (
	magic        = "BC\xC0\xDE"
	padding      = 8
	topLevelBits = 2
	blockInfoID  = 0
)

// The abbreviation ids that every block has.
const (
	endBlock = iota
	enterBlock
	defineAbbreviation
	unabbreviated
	firstAbbreviation
)

// Reset starts on a stream.
func (r *Reader) Reset(data []byte) {
	r.data = append(append(r.data[:0], data...), make([]byte, padding)...)
	r.position, r.err, r.Offset = 8*uint64(len(magic)), nil, 0
	r.block, r.outer = block{idWidth: topLevelBits, end: 8 * uint64(len(data))}, r.outer[:0]
	r.forgetAbbreviations()
	if string(r.data[:len(magic)]) != magic {
		r.fail("it does not start as LLVM bitcode does")
	}
}

// Err returns the first error, or nil.
func (r *Reader) Err() *Error { return r.err }

func (r *Reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = &Error{Offset: r.Offset, Reason: fmt.Sprintf(format, args...)}
	}
}

func (r *Reader) exceed(what string, limit int) {
	if r.err == nil {
		r.err = &Error{Offset: r.Offset, TooLarge: true, Reason: fmt.Sprintf("more than %d %s", limit, what)}
	}
}

// Next reads the next entry of the innermost block. It takes in abbreviations and BLOCKINFO itself.
func (r *Reader) Next() Entry {
	for r.err == nil {
		r.Offset = int(r.position / 8)
		if len(r.outer) == 0 && r.position >= r.end {
			return End
		}
		switch id := r.fixed(r.idWidth); id {
		case endBlock:
			r.leave()
			return End
		case enterBlock:
			r.blockHeader()
			if r.Code != blockInfoID {
				return r.checked(Block)
			}
			r.blockInfo()
		case defineAbbreviation:
			r.use(r.abbreviation())
		case unabbreviated:
			r.plainRecord()
			return r.checked(Record)
		default:
			r.abbreviatedRecord(id - firstAbbreviation)
			return r.checked(Record)
		}
		r.checked(End)
	}
	return End
}

// checked returns an entry that has just been read, unless it was bad or ran past its block.
func (r *Reader) checked(entry Entry) Entry {
	if r.position > r.end {
		r.fail("an entry runs past the end of its block")
	}
	if r.err != nil {
		return End
	}
	return entry
}

func (r *Reader) blockHeader() {
	r.Code = r.code(r.variable(8))
	width := r.variable(4)
	r.align()
	words := r.fixed(32)
	r.pending = block{idWidth: width, end: r.position + 32*words}
	switch {
	case width < topLevelBits || width > 32:
		r.fail("a block's abbreviation ids have %d bits", width)
	case r.pending.end > r.end:
		r.fail("a block is cut short, or runs past the one around it")
	}
}

// Skip passes over the block that Next has just found.
func (r *Reader) Skip() { r.position = r.pending.end }

// Enter goes into the block that Next has just found.
func (r *Reader) Enter() {
	if len(r.outer) == MaxDepth {
		r.exceed("nested blocks", MaxDepth)
		return
	}
	r.outer = append(r.outer, r.block)
	r.block = r.pending
	r.first = len(r.inUse)
	for _, a := range r.shared {
		if a.block == r.Code {
			r.use(a.abbreviation)
		}
	}
}

func (r *Reader) leave() {
	r.align()
	if len(r.outer) == 0 || r.position != r.end {
		r.fail("a block does not end where its header says")
		return
	}
	r.inUse = r.inUse[:r.first]
	last := len(r.outer) - 1
	r.block, r.outer = r.outer[last], r.outer[:last]
}

// blockInfo reads the abbreviations that all blocks of some id start with.
func (r *Reader) blockInfo() {
	const setBlockID = 1
	r.Enter()
	target := uint32(blockInfoID)
	for r.checked(Record) == Record {
		r.Offset = int(r.position / 8)
		switch r.fixed(r.idWidth) {
		case endBlock:
			r.leave()
			return
		case defineAbbreviation:
			if len(r.shared) == MaxAbbreviations {
				r.exceed("abbreviations", MaxAbbreviations)
			}
			r.shared = append(r.shared, sharedAbbreviation{target, r.abbreviation()})
		case unabbreviated:
			r.plainRecord()
			if r.Code == setBlockID && len(r.Operands) > 0 {
				target = r.code(r.Operands[0])
			}
		default:
			r.fail("BLOCKINFO holds a block or an abbreviated record")
		}
	}
}

func (r *Reader) code(value uint64) uint32 {
	if value != uint64(uint32(value)) {
		r.fail("a code or a block's id has over 32 bits")
	}
	return uint32(value)
}

func (r *Reader) plainRecord() {
	r.Code = r.code(r.variable(6))
	operands := r.Operands[:0]
	for range r.count() {
		// Most operands fit one chunk, and the inlined test spares them a call.
		if chunk := r.peek(); chunk&32 == 0 {
			operands = append(operands, chunk&31)
			r.position += 6
		} else {
			operands = append(operands, r.variable(6))
		}
	}
	r.Operands = operands
}

// count reads how many items follow, each of which takes at least a bit.
func (r *Reader) count() int {
	switch n := r.variable(6); {
	case r.position > r.end || n > r.end-r.position:
		r.fail("a record has more operands than its block has room for")
	case n > MaxRecordOperands:
		r.exceed("operands in a record", MaxRecordOperands)
	default:
		return int(n)
	}
	return 0
}

// peek returns the next 56 bits or more. Past the end they are zeros.
func (r *Reader) peek() uint64 {
	at := min(r.position/8, uint64(len(r.data)-padding))
	return binary.LittleEndian.Uint64(r.data[at:]) >> (r.position % 8)
}

// fixed reads a number of at most 32 bits.
func (r *Reader) fixed(width uint64) uint64 {
	value := r.peek() & (1<<(width%64) - 1)
	r.position += width
	return value
}

// variable reads a number in chunks, whose top bit says that another follows.
func (r *Reader) variable(width uint64) (value uint64) {
	more := uint64(1) << ((width - 1) % 64)
	for shift := uint64(0); shift < 64; shift += width - 1 {
		chunk := r.fixed(width)
		value |= chunk &^ more << shift
		if chunk&more == 0 {
			return value
		}
	}
	r.fail("a number has over 64 bits")
	return 0
}

func (r *Reader) align() { r.position = (r.position + 31) &^ 31 }
