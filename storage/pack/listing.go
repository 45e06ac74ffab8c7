package pack

import (
	"math"
	"slices"

	"shadercache/translator/contract"
)

const (
	headerSize    = 12 + NameSize
	blockRowSize  = 12
	idSize        = len(contract.ID{})
	spanSize      = 12
	blobRowSize   = idSize + 4 + spanSize
	resultRowSize = 2*idSize + spanSize

	// inNotes, in place of a block number, puts a span in the listing's own last section.
	inNotes = math.MaxUint32
	// entriesInNotes does the same, for a compiled pipeline. The span is the ids of its entries.
	entriesInNotes = inNotes - 1

	// MaxItemSize is the largest blob or detail that a pack holds.
	MaxItemSize = 256 << 20
)

// A Listing is a pack's table of contents. Its rows have fixed sizes, so that the index
// can read them in place.
type Listing struct {
	job, blocks, blobs, results, notes []byte
}

// A span is a run of bytes in a decompressed block, or in the notes.
type span struct{ block, offset, size uint32 }

func readSpan(row []byte) span {
	row = row[len(row)-spanSize:]
	return span{le.Uint32(row), le.Uint32(row[4:]), le.Uint32(row[8:])}
}

func (s span) append(dst []byte) []byte {
	return le.AppendUint32(le.AppendUint32(le.AppendUint32(dst, s.block), s.offset), s.size)
}

func (s span) fits(size int) bool { return uint64(s.offset)+uint64(s.size) <= uint64(size) }

func (s span) of(data []byte) []byte { return data[s.offset : s.offset+s.size : s.offset+s.size] }

// A blockRow describes one compressed block. The checksum covers the stored bytes.
type blockRow struct{ stored, raw, checksum uint32 }

// ParseListing checks that every row of a listing points inside the pack.
func ParseListing(data []byte) (Listing, error) {
	if len(data) < headerSize {
		return Listing{}, damaged("its listing has no header")
	}
	rows := uint64(le.Uint32(data))*blockRowSize + uint64(le.Uint32(data[4:]))*uint64(blobRowSize) +
		uint64(le.Uint32(data[8:]))*uint64(resultRowSize)
	if rows > uint64(len(data)-headerSize) {
		return Listing{}, damaged("its listing is shorter than its rows")
	}
	l := ViewListing(data)
	for i := range l.Blocks() {
		if l.block(i).raw > MaxItemSize {
			return Listing{}, damaged("block %d is too large", i)
		}
	}
	inBlock := func(s span) bool {
		return uint64(s.block) < uint64(l.Blocks()) && s.fits(int(l.block(int(s.block)).raw))
	}
	room := l.RawSize() // blobs that overlap would cost more to hash than the pack is large
	for row := range l.Blobs() {
		s := readSpan(l.blobRow(row))
		if room -= int64(s.size); room < 0 || !inBlock(s) {
			return Listing{}, damaged("blob %d is outside the pack", row)
		}
	}
	for row := range l.Results() {
		s := readSpan(l.resultRow(row))
		if !inBlock(s) && !l.isNote(s) {
			return Listing{}, damaged("result %d is outside the pack", row)
		}
	}
	return l, nil
}

func (l *Listing) isNote(s span) bool {
	if !s.fits(len(l.notes)) {
		return false
	}
	return s.block == inNotes && isRefusal(s.of(l.notes)) || s.block == entriesInNotes && int(s.size)%idSize == 0
}

// ViewListing reads, in constant time, bytes that ParseListing has accepted before.
func ViewListing(data []byte) Listing {
	rest := data[headerSize:]
	section := func(count []byte, rowSize int) (rows []byte) {
		n := int(le.Uint32(count)) * rowSize
		rows, rest = rest[:n], rest[n:]
		return rows
	}
	l := Listing{job: data[12:headerSize]}
	l.blocks = section(data, blockRowSize)
	l.blobs = section(data[4:], blobRowSize)
	l.results = section(data[8:], resultRowSize)
	l.notes = rest
	return l
}

// Job names the job that the pack was made for.
func (l *Listing) Job() string { return string(l.job) }

// Blobs counts the pack's shaders or modules.
func (l *Listing) Blobs() int { return len(l.blobs) / blobRowSize }

// BlobID returns the shader id or module id in a row.
func (l *Listing) BlobID(row int) contract.ID { return contract.ID(l.blobRow(row)) }

// BlobSize returns the size of the shader or the unpacked module in a row.
func (l *Listing) BlobSize(row int) int { return int(le.Uint32(l.blobRow(row)[idSize:])) }

// Results counts the pack's results, refusals included.
func (l *Listing) Results() int { return len(l.results) / resultRowSize }

// ResultKey returns the build key in a row.
func (l *Listing) ResultKey(row int) contract.ID { return contract.ID(l.resultRow(row)) }

// ResultModule returns the module that a result names, which may be in another pack.
// It reports false for a refusal, and for a compiled pipeline.
func (l *Listing) ResultModule(row int) (contract.ID, bool) {
	result := l.resultRow(row)
	return contract.ID(result[idSize:]), readSpan(result).block < entriesInNotes
}

// ResultEntries returns the driver's cache entries that a compiled pipeline needs. They may be in
// other packs. It returns none for any other result.
func (l *Listing) ResultEntries(row int) (ids []contract.ID) {
	at := readSpan(l.resultRow(row))
	if at.block != entriesInNotes {
		return nil
	}
	for id := range slices.Chunk(at.of(l.notes), idSize) {
		ids = append(ids, contract.ID(id))
	}
	return ids
}

// IsRefusal reports whether a result is one.
func (l *Listing) IsRefusal(row int) bool { return readSpan(l.resultRow(row)).block == inNotes }

// Refusal returns the refusal in a row for which IsRefusal reports true.
func (l *Listing) Refusal(row int) contract.Refusal {
	note := readSpan(l.resultRow(row)).of(l.notes)
	text := string(note[refusalHeaderSize:])
	return contract.Refusal{
		Kind:   contract.RefusalKind(note[0]),
		Offset: int(int32(le.Uint32(note[2:]))),
		Inst:   text[:note[1]],
		Reason: text[note[1]:],
	}
}

// Blocks counts the pack's blocks.
func (l *Listing) Blocks() int { return len(l.blocks) / blockRowSize }

// RawSize is the size of the pack's blocks once decompressed.
func (l *Listing) RawSize() (size int64) {
	for i := range l.Blocks() {
		size += int64(l.block(i).raw)
	}
	return size
}

func (l *Listing) blobRow(row int) []byte   { return l.blobs[row*blobRowSize:][:blobRowSize] }
func (l *Listing) resultRow(row int) []byte { return l.results[row*resultRowSize:][:resultRowSize] }

func (l *Listing) block(i int) blockRow {
	row := l.blocks[i*blockRowSize:]
	return blockRow{le.Uint32(row), le.Uint32(row[4:]), le.Uint32(row[8:])}
}

// A refusal's note is its kind, the length of its mnemonic, its offset, then both texts.
const refusalHeaderSize = 6

func appendRefusal(dst []byte, r *contract.Refusal) []byte {
	inst := r.Inst[:min(len(r.Inst), math.MaxUint8)]
	dst = le.AppendUint32(append(dst, byte(r.Kind), byte(len(inst))), uint32(r.Offset))
	return append(append(dst, inst...), r.Reason...)
}

func isRefusal(note []byte) bool {
	return len(note) >= refusalHeaderSize && int(note[1]) <= len(note)-refusalHeaderSize
}
