package pack

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/klauspost/compress/s2"

	"shadercache/storage/blob"
	"shadercache/storage/spvpack"
	"shadercache/translator/contract"
)

// A Reader decompresses a pack's blocks as they are needed. It is safe for concurrent use.
type Reader struct {
	Listing
	blocks []lazyBlock
}

type lazyBlock struct {
	once       sync.Once
	frame, raw []byte
	err        error
}

// Fetch reads a whole pack from a store.
func Fetch(ctx context.Context, store blob.Store, key string) (*Reader, error) {
	object, err := store.Get(ctx, key)
	if err != nil {
		return nil, err
	}
	return NewReader(object)
}

// NewReader checks a pack's listing. Each block is checked when it is first read.
func NewReader(object []byte) (*Reader, error) {
	data, err := Unseal(object)
	if err != nil {
		return nil, err
	}
	listing, err := ParseListing(data)
	if err != nil {
		return nil, err
	}
	want := int64(len(data) + TrailerSize)
	for i := range listing.Blocks() {
		want += int64(listing.block(i).stored)
	}
	if want != int64(len(object)) {
		return nil, damaged("it has %d bytes, not %d", len(object), want)
	}
	return Salvage(object, listing), nil
}

// Salvage reads what is left of a pack by a copy of its listing.
func Salvage(object []byte, listing Listing) *Reader {
	r := &Reader{Listing: listing, blocks: make([]lazyBlock, listing.Blocks())}
	for i := range r.blocks {
		n := min(int(listing.block(i).stored), len(object))
		r.blocks[i].frame, object = object[:n], object[n:]
	}
	return r
}

// Blob returns the bytes in a blob's row. They are valid until Close.
func (r *Reader) Blob(row int) ([]byte, error) { return r.read(readSpan(r.blobRow(row))) }

// Detail returns the detail of a result that has a module. It is valid until Close.
func (r *Reader) Detail(row int) ([]byte, error) { return r.read(readSpan(r.resultRow(row))) }

// Preload decompresses every block, in parallel.
func (r *Reader) Preload() error {
	var group sync.WaitGroup
	for i := range r.blocks {
		group.Go(func() { r.load(i) })
	}
	group.Wait()
	for i := range r.blocks {
		if err := r.blocks[i].err; err != nil {
			return err
		}
	}
	return nil
}

// Check reads the whole pack, and hashes every shader or module against its id.
func (r *Reader) Check(kind Kind) error {
	err := r.Preload()
	checker := blobChecker{kind: kind}
	for row := 0; err == nil && row < r.Blobs(); row++ {
		_, err = checker.read(r, row)
	}
	return err
}

// CopyTo adds the chosen blobs and results to another pack. It leaves out those that are
// damaged, and returns the first such error.
func (r *Reader) CopyTo(b *Builder, kind Kind, keepBlob, keepResult func(row int) bool) (first error) {
	checker := blobChecker{kind: kind}
	for row := range r.Blobs() {
		if !keepBlob(row) {
			continue
		}
		data, err := checker.read(r, row)
		if first = cmp.Or(first, err); err == nil {
			b.AddBlob(r.BlobID(row), data, r.BlobSize(row))
		}
	}
	for row := range r.Results() {
		if !keepResult(row) {
			continue
		}
		if r.IsRefusal(row) {
			refusal := r.Refusal(row)
			b.AddRefusal(r.ResultKey(row), &refusal)
			continue
		}
		module, translated := r.ResultModule(row)
		if !translated {
			b.AddCompiled(r.ResultKey(row), r.ResultEntries(row))
			continue
		}
		detail, err := r.Detail(row)
		if first = cmp.Or(first, err); err == nil {
			b.AddResult(r.ResultKey(row), module, detail)
		}
	}
	return first
}

type blobChecker struct {
	kind   Kind
	packer spvpack.Packer
	module []byte
}

// read returns a blob as it is stored, after checking it against its id and size.
func (c *blobChecker) read(r *Reader, row int) ([]byte, error) {
	stored, err := r.Blob(row)
	if err != nil {
		return nil, err
	}
	plain := stored
	if c.kind == Modules {
		c.module, err = c.packer.Unpack(c.module[:0], stored)
		plain = c.module
	}
	if err != nil || len(plain) != r.BlobSize(row) || contract.Sum(plain) != r.BlobID(row) {
		return nil, damaged("the bytes of %v do not match that id", r.BlobID(row))
	}
	return stored, nil
}

// Close hands the reader's buffers to the next one.
func (r *Reader) Close() {
	for i := range r.blocks {
		freeBuffer(r.blocks[i].raw)
	}
	r.blocks = nil
}

func (r *Reader) read(at span) ([]byte, error) {
	block := r.load(int(at.block))
	if block.err != nil {
		return nil, block.err
	}
	return at.of(block.raw), nil
}

func (r *Reader) load(i int) *lazyBlock {
	block := &r.blocks[i]
	block.once.Do(func() {
		row := r.block(i)
		if checksum(block.frame) != row.checksum {
			block.err = damaged("block %d fails its checksum", i)
			return
		}
		size, err := s2.DecodedLen(block.frame)
		if err == nil && size != int(row.raw) {
			err = fmt.Errorf("it has %d bytes, not %d", size, row.raw)
		}
		if err == nil {
			block.raw, err = s2.Decode(newBuffer(size), block.frame)
		}
		if err != nil {
			block.err = damaged("block %d: %v", i, err)
		}
	})
	return block
}
