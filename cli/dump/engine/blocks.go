package engine

import (
	"errors"
	"io"
	"slices"
	"sort"
)

const (
	windowStep = 128 << 10
	// windowKept is how far a read may go back without a block being unpacked from its start again.
	windowKept = 4 << 10
)

// A blockFile gives random access to a run of blocks as one file. It unpacks only the blocks that
// are read, and holds only a window of one, since an LZMA block may be a whole archive.
type blockFile struct {
	file   *file
	blocks []block
	ends   []int64 // of each block, in the plain bytes

	current  int       // the block that stream unpacks
	stream   io.Reader // nil if there is none
	window   []byte
	windowAt int64
}

// join returns the plain bytes of blocks, one after another.
func (f *file) join(blocks []block) *io.SectionReader {
	joined := &blockFile{file: f, blocks: blocks}
	var size int64
	for _, b := range blocks {
		size += b.plainSize
		joined.ends = append(joined.ends, size)
	}
	return io.NewSectionReader(joined, 0, size)
}

func (b *blockFile) ReadAt(p []byte, at int64) (int, error) {
	for filled := 0; filled < len(p); {
		n, err := b.readSome(p[filled:], at+int64(filled))
		if errors.Is(err, io.EOF) { // the SectionReader around b keeps reads within the stated size
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			b.stream = nil
			return filled, err
		}
		filled += n
	}
	return len(p), nil
}

// readSome reads from the one block that holds a position.
func (b *blockFile) readSome(p []byte, at int64) (int, error) {
	i := sort.Search(len(b.ends), func(i int) bool { return b.ends[i] > at })
	block, end := b.blocks[i], b.ends[i]
	start := end - block.plainSize
	if block.method == methodStored {
		stored, err := block.stored.open()
		if err != nil {
			return 0, err
		}
		return stored.ReadAt(p[:min(int64(len(p)), end-at)], at-start)
	}
	if b.stream == nil || i != b.current || at < b.windowAt {
		stream, err := b.file.unpack(block)
		if err != nil {
			return 0, err
		}
		b.current, b.stream = i, stream
		b.window, b.windowAt = b.window[:0], start
	}
	for at >= b.windowAt+int64(len(b.window)) {
		if err := b.slide(end); err != nil {
			return 0, err
		}
	}
	return copy(p, b.window[at-b.windowAt:]), nil
}

// slide moves the window on, toward the end of its block.
func (b *blockFile) slide(end int64) error {
	dropped := max(0, len(b.window)-windowKept)
	kept := copy(b.window, b.window[dropped:])
	b.windowAt += int64(dropped)
	step := int(min(windowStep, end-b.windowAt-int64(kept)))
	b.window = slices.Grow(b.window[:kept], step)[:kept+step]
	_, err := io.ReadFull(b.stream, b.window[kept:])
	if err == nil && b.windowAt+int64(len(b.window)) == end {
		_, err = io.Copy(io.Discard, b.stream) // which checks the block's size and any checksum
	}
	return err
}

// member gives the sink one file of an archive, unless it is bulk.
func (f *file) member(name string, e extent) error {
	if isBulk(name) {
		return f.sink.Skip(name)
	}
	content, err := e.open()
	if err == nil {
		err = f.sink.Member(name, content)
	}
	return f.survive(name, err)
}

func wholeOf(content *io.SectionReader) extent { return extent{content, 0, content.Size()} }
