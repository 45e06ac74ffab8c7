package pack

import (
	"sync"

	"github.com/klauspost/compress/s2"

	"shadercache/translator/contract"
)

const (
	// blockSize is where compression stops gaining much from a longer block.
	blockSize = 1 << 20
	// bufferSize also has room for a block that does not compress.
	bufferSize = blockSize + 64
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// newBuffer returns an empty buffer with room for the given size.
func newBuffer(size int) []byte {
	if size > bufferSize {
		return make([]byte, 0, size)
	}
	return buffers.Get().(*[bufferSize]byte)[:0]
}

func freeBuffer(buffer []byte) {
	if cap(buffer) == bufferSize {
		buffers.Put((*[bufferSize]byte)(buffer[:bufferSize]))
	}
}

// A Builder gathers the contents of one pack. It copies what it is given, none of which
// may pass MaxItemSize. The zero value is ready to use.
type Builder struct {
	blocks                [][]byte
	blobs, results, notes []byte
	size                  int

	// The blocks being filled, counted from 1. Details are kept apart from blobs because
	// they compress better so, and an export reads them first.
	blobBlock, detailBlock int
}

// AddBlob adds a shader's code, or a module that had the given size before spvpack packed it.
func (b *Builder) AddBlob(id contract.ID, data []byte, size int) {
	b.blobs = b.place(&b.blobBlock, data).append(le.AppendUint32(append(b.blobs, id[:]...), uint32(size)))
}

// AddResult records that a build key gave a module. The detail is its reflection, or the
// files of an external translator.
func (b *Builder) AddResult(key, module contract.ID, detail []byte) {
	b.addResult(key, module, b.place(&b.detailBlock, detail))
}

// AddRefusal records that a build key gave a refusal.
func (b *Builder) AddRefusal(key contract.ID, r *contract.Refusal) {
	start := len(b.notes)
	b.notes = appendRefusal(b.notes, r)
	b.addResult(key, contract.ID{}, span{inNotes, uint32(start), uint32(len(b.notes) - start)})
}

// AddCompiled records that a build key's pipeline was compiled, and needs some blobs.
func (b *Builder) AddCompiled(key contract.ID, entries []contract.ID) {
	start := len(b.notes)
	for _, id := range entries {
		b.notes = append(b.notes, id[:]...)
	}
	b.addResult(key, contract.ID{}, span{entriesInNotes, uint32(start), uint32(len(b.notes) - start)})
}

func (b *Builder) addResult(key, module contract.ID, at span) {
	b.results = at.append(append(append(b.results, key[:]...), module[:]...))
}

func (b *Builder) place(open *int, data []byte) span {
	if *open == 0 || len(b.blocks[*open-1])+len(data) > blockSize {
		b.blocks = append(b.blocks, newBuffer(len(data)))
		*open = len(b.blocks)
	}
	block := &b.blocks[*open-1]
	at := span{uint32(*open - 1), uint32(len(*block)), uint32(len(data))}
	*block = append(*block, data...)
	b.size += len(data)
	return at
}

// Rows counts the blobs and results added so far.
func (b *Builder) Rows() int { return len(b.blobs)/blobRowSize + len(b.results)/resultRowSize }

// Size counts the bytes added so far, before compression.
func (b *Builder) Size() int { return b.size }

// Finish compresses the blocks in parallel and returns the pack, made for the named job,
// and its listing. It leaves the builder empty. Blocks are S2, which takes a third of
// zstd's time for 40% more bytes: zstd would be over a fifth of a whole build.
func (b *Builder) Finish(job string) (object, listing []byte) {
	frames := make([][]byte, len(b.blocks))
	var group sync.WaitGroup
	for i, block := range b.blocks {
		group.Go(func() { frames[i] = s2.Encode(newBuffer(s2.MaxEncodedLen(len(block))), block) })
	}
	group.Wait()

	listing = make([]byte, headerSize, headerSize+len(frames)*blockRowSize+len(b.blobs)+len(b.results)+len(b.notes))
	le.PutUint32(listing, uint32(len(frames)))
	le.PutUint32(listing[4:], uint32(len(b.blobs)/blobRowSize))
	le.PutUint32(listing[8:], uint32(len(b.results)/resultRowSize))
	copy(listing[12:], job)
	stored := 0
	for i, frame := range frames {
		listing = le.AppendUint32(listing, uint32(len(frame)))
		listing = le.AppendUint32(listing, uint32(len(b.blocks[i])))
		listing = le.AppendUint32(listing, checksum(frame))
		stored += len(frame)
	}
	listing = append(append(append(listing, b.blobs...), b.results...), b.notes...)

	object = make([]byte, 0, stored+len(listing)+TrailerSize)
	for i, frame := range frames {
		object = append(object, frame...)
		freeBuffer(frame)
		freeBuffer(b.blocks[i])
	}
	*b = Builder{}
	return Seal(object, listing), listing
}
