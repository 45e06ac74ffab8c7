package cachefile

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/zstd"

	"shadercache/storage/spvpack"
)

// Packing can grow a module that is not really SPIR-V.
const maxPackedSize = 2 * MaxModuleSize

var decompressor = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(maxPackedSize))
})

// A Decoder turns module blobs into SPIR-V. Each goroutine keeps its own; the zero value
// is ready.
type Decoder struct {
	packer spvpack.Packer
	packed []byte
}

// AppendModule appends the SPIR-V in a ModulePart.
func (d *Decoder) AppendModule(dst, blob []byte) ([]byte, error) {
	frames, err := decompressor()
	if err != nil {
		return nil, err
	}
	if d.packed, err = frames.DecodeAll(blob, d.packed[:0]); err == nil {
		dst, err = d.packer.Unpack(dst, d.packed)
	}
	if err != nil {
		return nil, damaged(err.Error())
	}
	return dst, nil
}

// A File is something that another translator wrote beside its SPIR-V.
type File struct {
	Name string
	Data []byte
}

func encodeFiles(files []File) (blob []byte) {
	byName := func(a, b File) int { return strings.Compare(a.Name, b.Name) }
	for _, file := range slices.SortedStableFunc(slices.Values(files), byName) {
		blob = append(append(blob, file.Name...), 0)
		blob = append(le.AppendUint32(blob, uint32(len(file.Data))), file.Data...)
	}
	return blob
}

// AppendFiles appends the files in a FilesPart. Their Data is part of the blob.
func AppendFiles(dst []File, blob []byte) ([]File, error) {
	for len(blob) > 0 {
		name, rest, _ := bytes.Cut(blob, []byte{0})
		data, ok := sized(rest, 0)
		if !ok {
			return nil, damaged("a list of files is cut short")
		}
		dst, blob = append(dst, File{string(name), data}), rest[blobHeaderSize+len(data):]
	}
	return dst, nil
}

// sized returns the bytes that follow their own 32-bit length at data[at:].
func sized(data []byte, at uint64) ([]byte, bool) {
	if at > uint64(len(data)) || len(data[at:]) < blobHeaderSize {
		return nil, false
	}
	size, rest := le.Uint32(data[at:]), data[at+blobHeaderSize:]
	if uint64(size) > uint64(len(rest)) {
		return nil, false
	}
	return rest[:size:size], true
}
