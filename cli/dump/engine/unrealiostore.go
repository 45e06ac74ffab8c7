package engine

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
)

// An Unreal I/O store is a table of contents (.utoc) for data files (.ucas). It lists chunks, by an
// id that ends in their type, at offsets in one address space that is cut into blocks of equal size.
// In Unreal 5 each group of shaders is a chunk, compressed by itself before the blocks are. Unreal 4
// leaves its shader archives in a .pak.
const (
	tocMagic = "-==--==--==--==-"

	tocPartitions   = 3
	tocPerfectHash  = 4 // the first of Unreal 5, which numbers the types of chunks anew
	tocHashOverflow = 5
	newestToc       = 10

	tocFlagEncrypted = 2

	chunkIDSize    = 12
	chunkPlaceSize = 10
	tocBlockSize   = 12

	chunkExternalFile  = 7
	chunkShaderLibrary = 8
	chunkShaderCode    = 9
)

type ioStore struct {
	*file
	version                  uint8
	encrypted                bool
	blockSize, partitionSize int64
	ids, places, blocks      []byte
	methods                  []method
}

func resemblesIoStore(_ string, head []byte) bool { return hasMagic(head, tocMagic) }

func readIoStore(f *file) error {
	s := &ioStore{file: f}
	if err := s.readTables(); err != nil {
		return err
	}
	for i := range len(s.ids) / chunkIDSize {
		if err := f.survive("", s.readChunk(i)); err != nil {
			return err
		}
	}
	return nil
}

func (s *ioStore) readTables() error {
	r := s.upTo(0, maxPart).fields()
	r.take(int64(len(tocMagic)))
	s.version = uint8(r.u32())
	headerSize := r.size32()
	chunks := r.size32()
	blocks := r.size32()
	r.u32() // the size of a block's entry
	methods := r.size32()
	methodSize := r.size32()
	s.blockSize = r.size32()
	r.take(4 + 4 + 8 + 16) // the directory's size, the count of partitions, an id and a key's id
	s.encrypted = r.u32()&tocFlagEncrypted != 0
	seeds := r.size32()
	s.partitionSize = r.size64()
	unhashed := r.size32()
	switch {
	case r.err != nil:
		return r.err
	case s.version == 0 || s.version > newestToc:
		return unknownVersion("Unreal's container format", uint32(s.version))
	case s.blockSize == 0 || methods > 0 && methodSize != methodNameSize:
		return errors.New("its header is inconsistent")
	}
	if s.version < tocPartitions || s.partitionSize <= 0 {
		s.partitionSize = math.MaxInt64
	}
	r.take(headerSize - int64(r.at))
	s.ids = r.take(chunks * chunkIDSize)
	s.places = r.take(chunks * chunkPlaceSize)
	if s.version >= tocPerfectHash {
		r.take(4 * seeds)
	}
	if s.version >= tocHashOverflow {
		r.take(4 * unhashed)
	}
	s.blocks = r.take(blocks * tocBlockSize)
	s.methods = unrealMethods(r.take(methods*methodNameSize), methodNameSize)
	return r.err
}

func (s *ioStore) readChunk(i int) error {
	id := s.ids[i*chunkIDSize:][:chunkIDSize]
	kind := id[chunkIDSize-1]
	if kind != chunkShaderCode && kind != chunkShaderLibrary && kind != chunkExternalFile {
		return nil
	}
	content, err := s.open(s.places[i*chunkPlaceSize:])
	if _, isSound := errors.AsType[Unreadable](err); isSound && (s.version < tocPerfectHash || kind == chunkExternalFile) {
		return nil // nothing says that it holds shaders
	}
	if err != nil {
		return err
	}
	name := fmt.Sprintf("%x", id)
	if kind == chunkShaderCode {
		return searchUnrealCode(s.file, name, block{stored: content, plainSize: unknownSize})
	}
	return s.member(name, content)
}

// open returns a chunk, given its offset and size as two big-endian numbers of five bytes.
func (s *ioStore) open(place []byte) (extent, error) {
	if s.encrypted {
		return extent{}, errEncrypted
	}
	at, size := int64(be.Uint64(place)>>24), int64(be.Uint64(place[2:])&(1<<40-1))
	first, end := at/s.blockSize, (at+size+s.blockSize-1)/s.blockSize
	if end*tocBlockSize > int64(len(s.blocks)) {
		return extent{}, io.ErrUnexpectedEOF
	}
	if err := s.sink.Spend(int(end-first) * tocBlockSize); err != nil {
		return extent{}, err
	}
	var blocks []block
	for i := first; i < end; i++ {
		b, err := s.block(s.blocks[i*tocBlockSize:])
		if err != nil {
			return extent{}, err
		}
		blocks = append(blocks, b)
	}
	return extent{s.join(blocks), at % s.blockSize, size}, nil
}

// block reads an entry: 40 bits of offset, 24 of stored size, 24 of plain size and 8 of method.
func (s *ioStore) block(entry []byte) (block, error) {
	low, high := le.Uint64(entry), le.Uint32(entry[8:])
	at, method := int64(low&(1<<40-1)), numberedMethod(s.methods, high>>24)
	if method == methodOodle {
		return block{}, errOodle
	}
	name := strings.TrimSuffix(s.name, ".utoc")
	if partition := at / s.partitionSize; partition > 0 {
		name += fmt.Sprint("_s", partition)
	}
	data, err := s.companion(name + ".ucas")
	return block{extent{data, at % s.partitionSize, int64(low >> 40)}, method, int64(high & (1<<24 - 1))}, err
}
