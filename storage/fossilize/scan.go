package fossilize

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// An entry is a header, and the place of its payload.
type entry struct {
	header
	offset int64
}

// A file finds an archive's entries and reads their payloads. After a failure to read, it gives no bytes.
type file struct {
	from io.ReaderAt
	size int64
	err  error

	window      []byte // the bytes that were read last
	windowStart int64

	inflater io.ReadCloser
	inflated []byte
	expanded int64 // the bytes that have been inflated in all

	cut     bool
	damaged int // places where a header was not to be found
}

const windowSize = 8 << 10

// bytesAt returns n bytes, or fewer at the file's end. They last until the next call.
func (f *file) bytesAt(offset int64, n int) []byte {
	n = int(min(int64(n), f.size-offset))
	if n <= 0 || f.err != nil {
		return nil
	}
	if offset < f.windowStart || offset+int64(n) > f.windowStart+int64(len(f.window)) {
		size := int(min(int64(max(n, windowSize)), f.size-offset))
		f.window, f.windowStart = slices.Grow(f.window[:0], size)[:size], offset
		if read, err := f.from.ReadAt(f.window, offset); read < size {
			f.err = fmt.Errorf("reading the archive: %w", err)
			return nil
		}
	}
	return f.window[offset-f.windowStart:][:n]
}

// entries yields those that lie whole in the file, and never two that overlap.
//
// An archive has no index, so one wrong size would lose all that follows it. A size is therefore
// believed only if it leads to another header, or if no header lies in what it spans.
func (f *file) entries(yield func(entry) bool) {
	for at := int64(0); at < f.size && f.err == nil; {
		head := f.bytesAt(at, headerSize)
		if IsArchive(head) && len(head) >= magicSize { // at the start, or where files were joined
			at += int64(magicSize)
			continue
		}
		h, ok := parseHeader(head)
		if !ok {
			at = f.skipDamage(at, len(head) < headerSize)
			continue
		}
		start := at + headerSize
		end := start + int64(h.storedSize)
		if end > f.size || !f.isBoundary(end) && f.nextHeader(start) < end {
			at = f.skipDamage(at, end > f.size)
			continue
		}
		if !yield(entry{h, start}) {
			return
		}
		at = end
	}
}

// skipDamage returns the place of the next header. An entry that runs past the end of the file,
// with no header after it, is a cut.
func (f *file) skipDamage(at int64, pastEnd bool) int64 {
	next := f.nextHeader(at + 1)
	if pastEnd && next == f.size {
		f.cut = true
	} else {
		f.damaged++
	}
	return next
}

func (f *file) isBoundary(at int64) bool {
	head := f.bytesAt(at, headerSize)
	_, isHeader := parseHeader(head)
	return at == f.size || isHeader || IsArchive(head)
}

// nextHeader returns the place of the first header from an offset on, or the file's size.
func (f *file) nextHeader(from int64) int64 {
	const step = windowSize / 2
	for ; from+headerSize <= f.size && f.err == nil; from += step {
		chunk := f.bytesAt(from, step+headerSize)
		for at := 0; at < step; at++ {
			skip := bytes.Index(chunk[min(at, len(chunk)):], []byte(headerStart))
			if skip < 0 {
				break
			}
			at += skip
			if _, ok := parseHeader(chunk[at:]); ok {
				return from + int64(at)
			}
		}
	}
	return f.size
}

// payload returns an entry's content, which lasts until the file is next read.
func (f *file) payload(e entry, limit uint32) ([]byte, error) {
	if size := max(e.size, e.storedSize); size > limit {
		return nil, because(Oversized, "an entry has %d bytes, and may have at most %d", size, limit)
	}
	stored := f.bytesAt(e.offset, int(e.storedSize))
	if e.checksum != 0 && e.checksum != crc32.ChecksumIEEE(stored) {
		return nil, because(Damaged, "an entry fails its checksum")
	}
	if e.format == rawFormat {
		return stored, nil
	}
	if err := f.inflate(stored, int(e.size)); err != nil {
		return nil, because(Damaged, "an entry does not decompress: %w", err)
	}
	return f.inflated, nil
}

func (f *file) inflate(stored []byte, size int) (err error) {
	if f.inflater == nil {
		f.inflater, err = zlib.NewReader(bytes.NewReader(stored))
	} else {
		err = f.inflater.(zlib.Resetter).Reset(bytes.NewReader(stored), nil)
	}
	if err != nil {
		return err
	}
	// The buffer grows with what is there, and not with what the header claims.
	buffer := bytes.NewBuffer(f.inflated[:0])
	_, err = buffer.ReadFrom(io.LimitReader(f.inflater, int64(size)+1))
	f.inflated = buffer.Bytes()
	f.expanded += int64(len(f.inflated))
	if f.expanded > freeBytes+maxExpansion*f.size {
		f.err = fmt.Errorf("the archive decompresses to more than %d times its size", maxExpansion)
	}
	if err == nil && len(f.inflated) != size {
		return errors.New("its size is wrong")
	}
	return err
}
