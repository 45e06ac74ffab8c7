package engine

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
)

// A Source 2 .vcs file describes a shader's options and variables, and ends with a frame for each
// static combination. The description changes with most versions and is of no use here, so it is
// passed over. Until version 69 it ends with the frames' offsets and the file's size. Later files
// are a resource that starts with its own size, and the frames follow that.
const (
	source2Magic     = "vcs2"
	resourceHeader   = 12
	firstVCSResource = 70
	newestSource2    = 71

	// maxDescription is many times the largest that is known.
	maxDescription = 16 << 20
)

func resemblesSource2(_ string, head []byte) bool {
	header, version := word(head, 4)&0xFFFF, word(head, 4)>>16
	return hasMagic(head, source2Magic) || header == resourceHeader && version >= firstVCSResource && version < 256 && word(head, 8) == 8
}

func readSource2(f *file) error {
	header := f.extent(0, 8).fields()
	at := header.size32()
	version := header.u32()
	if header.err != nil {
		return header.err
	}
	var err error
	if hasMagic(header.data, source2Magic) {
		at, err = firstFrame(f)
	} else {
		version >>= 16
	}
	for i := 0; err == nil && at != f.Size(); i++ {
		var frame block
		frame, err = readFrameHeader(f, at)
		if err == nil {
			err = f.survive("", f.search(strconv.Itoa(i), frame))
			at = frame.stored.at + frame.stored.size
		}
	}
	if errors.Is(err, errNoFrames) && version > newestSource2 {
		return unknownVersion("Source 2's shader format", version)
	}
	return err
}

var errNoFrames = errors.New("its frames are not where they should be")

// firstFrame finds the file's size in its description, after a list of offsets of which the
// first points just past it.
func firstFrame(f *file) (int64, error) {
	description, err := f.upTo(0, maxDescription).bytes()
	if err != nil {
		return 0, err
	}
	size := le.AppendUint32(nil, uint32(f.Size()))
	for end := 0; ; {
		next := bytes.Index(description[end:], size)
		if next < 0 {
			break
		}
		end += next + len(size)
		first := uint32(f.Size())
		for at := end - 8; at >= 0 && word(description, at) < first && first > uint32(end); at -= 4 {
			first = word(description, at)
		}
		if first == uint32(end) {
			return int64(end), nil
		}
	}
	if hasNoFrames := int64(len(description)) == f.Size() && word(description, len(description)-4) == 0; hasNoFrames {
		return f.Size(), nil
	}
	return 0, errNoFrames
}

// readFrameHeader reads a frame's first word: its size, or else its method as a negative number.
func readFrameHeader(f *file, at int64) (block, error) {
	r := f.upTo(at, 12).fields()
	first := int64(int32(r.u32()))
	if first >= 0 && r.err == nil {
		if hasMagic(r.data[r.at:], valveLZMAMagic) {
			return valveLZMA(f, at+4)
		}
		if first == 0 || at+4+first > f.Size() {
			return block{}, errNoFrames
		}
		return storedBlock(f.extent(at+4, first)), nil
	}
	b := block{plainSize: r.size32()}
	b.stored = f.extent(at+12, r.size32())
	switch -first {
	case 1:
		b.method = methodStored
	case 2, 3, 5: // the last two with one of Valve's dictionaries
		b.method = methodZstd
	case 4:
		b.method = methodLZ4
	default:
		b.method = method(fmt.Sprint(-first))
	}
	return b, r.err
}
