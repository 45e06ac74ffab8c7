// Package lzx decodes LZX as cabinets and XNA use it, with a window of 64 KiB. The format is
// specified in Microsoft's [MS-PATCH], section 2. The decoder in Microsoft's go-winio reads only
// the variant in WIM images, which has a smaller window and other block headers.
//
// A stream is a run of blocks, each with its own Huffman codes. Apart from that, it is cut into
// frames of 32 KiB of output, after each of which the input is padded to 16 bits.
package lzx

import (
	"encoding/binary"
	"errors"
)

// FrameSize is the size of every frame's output but the last.
const FrameSize = 32 << 10

// ErrCorrupt is the error for any input that is not LZX.
var ErrCorrupt = errors.New("the LZX data is corrupt")

const (
	windowSize    = 64 << 10
	positionSlots = 32 // for that window
	literals      = 256
	minMatch      = 2
	longMatch     = 7 // in a main symbol: a length symbol follows
	alignedBits   = 3

	verbatimBlock     = 1
	alignedBlock      = 2
	uncompressedBlock = 3
)

// A Decoder decodes one stream.
type Decoder struct {
	in      bitReader
	history []byte // the window, then the current frame
	decoded int    // bytes before the current frame
	recent  [3]int // the last offsets of matches

	started    bool
	e8FileSize int32 // 0 unless the operands of x86 calls were made absolute

	blockType, blockLeft int
	owesPadding          bool // an uncompressed block of odd size is followed by a byte

	// A block's code lengths are stored as differences from those of the one before.
	mainLengths           [literals + 8*positionSlots]uint8
	lengthLengths         [249]uint8
	main, length, aligned huffman
}

// NewDecoder returns a Decoder at the start of a stream.
func NewDecoder() *Decoder { return &Decoder{recent: [3]int{1, 1, 1}} }

// Frame decodes the next frame, which has the given plain size. The result is valid until the next call.
func (d *Decoder) Frame(stored []byte, size int) ([]byte, error) {
	if size <= 0 || size > FrameSize {
		return nil, ErrCorrupt
	}
	d.in = bitReader{data: stored}
	if !d.started && d.in.bits(1) == 1 {
		d.e8FileSize = int32(d.in.bits(16)<<16 | d.in.bits(16))
	}
	d.started = true
	d.history = d.history[:copy(d.history, d.history[max(0, len(d.history)-windowSize):])]
	start := len(d.history)
	for end := start + size; len(d.history) < end && !d.in.failed; {
		if d.blockLeft == 0 {
			d.readBlockHeader()
			continue
		}
		run := min(d.blockLeft, end-len(d.history))
		d.blockLeft -= run
		if d.blockType == uncompressedBlock {
			d.history = append(d.history, d.in.bytes(run)...)
		} else {
			d.decodeUntil(len(d.history) + run)
		}
	}
	if d.blockLeft == 0 && d.in.at < len(stored) {
		d.owesPadding = false // it came with this frame
	}
	if d.in.failed {
		return nil, ErrCorrupt
	}
	frame := d.restoreCalls(d.history[start:])
	d.decoded += size
	return frame, nil
}

func (d *Decoder) readBlockHeader() {
	if d.owesPadding {
		d.in.bytes(1)
	}
	d.blockType = d.in.bits(3)
	d.blockLeft = d.in.bits(16)<<8 | d.in.bits(8)
	d.owesPadding = d.blockType == uncompressedBlock && d.blockLeft%2 == 1
	switch d.blockType {
	case uncompressedBlock:
		d.in.align()
		for i := range d.recent {
			d.recent[i] = int(binary.LittleEndian.Uint32(d.in.bytes(4)))
		}
		return
	case alignedBlock:
		d.aligned.read(&d.in, 1<<alignedBits, 3)
	case verbatimBlock:
	default:
		d.in.failed = true
		return
	}
	d.updateLengths(d.mainLengths[:literals])
	d.updateLengths(d.mainLengths[literals:])
	d.updateLengths(d.lengthLengths[:])
	d.main.build(d.mainLengths[:])
	d.length.build(d.lengthLengths[:])
}

// updateLengths reads a small code, and in that code the changes to a list of code lengths.
func (d *Decoder) updateLengths(lengths []uint8) {
	const shortZeros, longZeros, same, symbols = 17, 18, 19, 20
	var pretree huffman
	pretree.read(&d.in, symbols, 4)
	for len(lengths) > 0 && !d.in.failed {
		lessBy := func(change int) uint8 { return uint8((int(lengths[0]) + 2*17 - change) % 17) }
		run, length := 1, uint8(0)
		switch symbol := pretree.decode(&d.in); symbol {
		case shortZeros:
			run = 4 + d.in.bits(4)
		case longZeros:
			run = 20 + d.in.bits(5)
		case same:
			run = 4 + d.in.bits(1)
			length = lessBy(pretree.decode(&d.in))
		default:
			length = lessBy(symbol)
		}
		run = min(run, len(lengths))
		for i := range run {
			lengths[i] = length
		}
		lengths = lengths[run:]
	}
}

// decodeUntil decodes literals and matches. No match crosses the end of a block or a frame.
func (d *Decoder) decodeUntil(end int) {
	for len(d.history) < end && !d.in.failed {
		symbol := d.main.decode(&d.in)
		if symbol < literals {
			d.history = append(d.history, byte(symbol))
			continue
		}
		slot, length := (symbol-literals)/8, (symbol-literals)%8
		if length == longMatch {
			length += d.length.decode(&d.in)
		}
		length += minMatch
		offset := d.readOffset(slot)
		if offset <= 0 || offset > len(d.history) || len(d.history)+length > end {
			d.in.failed = true
			return
		}
		for range length {
			d.history = append(d.history, d.history[len(d.history)-offset])
		}
	}
}

// readOffset completes an offset from its slot. The first three slots repeat a recent offset, and
// the others give its top two bits.
func (d *Decoder) readOffset(slot int) int {
	if slot < len(d.recent) {
		d.recent[0], d.recent[slot] = d.recent[slot], d.recent[0]
		return d.recent[0]
	}
	lowBits := slot/2 - 1
	offset := (2+slot%2)<<lowBits - 2
	if d.blockType == alignedBlock && lowBits >= alignedBits {
		offset += d.in.bits(lowBits-alignedBits) << alignedBits
		offset += d.aligned.decode(&d.in)
	} else {
		offset += d.in.bits(lowBits)
	}
	d.recent = [3]int{offset, d.recent[0], d.recent[1]}
	return offset
}

// restoreCalls makes the word after each byte 0xE8 relative again. Matches refer to the bytes as they were.
func (d *Decoder) restoreCalls(frame []byte) []byte {
	const untouchedTail, untouchedFrom = 10, 1 << 30
	if d.e8FileSize == 0 || d.decoded >= untouchedFrom {
		return frame
	}
	frame = append([]byte(nil), frame...)
	for i := 0; i < len(frame)-untouchedTail; i++ {
		if frame[i] != 0xE8 {
			continue
		}
		position, target := int32(d.decoded+i), int32(binary.LittleEndian.Uint32(frame[i+1:]))
		switch {
		case target >= 0 && target < d.e8FileSize:
			target -= position
		case target < 0 && target >= -position:
			target += d.e8FileSize
		}
		binary.LittleEndian.PutUint32(frame[i+1:], uint32(target))
		i += 4
	}
	return frame
}
