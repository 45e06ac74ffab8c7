package distribution

import (
	"bytes"
	"errors"

	"github.com/klauspost/compress/zstd"
)

// A pack is its blobs after the first of these, or one zstd frame of them after the second.
const (
	packMagic           = "SHCPACK\x01"
	compressedPackMagic = "SHCPACK\x02"
)

// PackOverhead is what a pack adds to each blob.
const PackOverhead = 4

var errPack = errors.New("a pack is malformed")

// AppendBlob adds a blob to a plain pack, which it starts if that is empty.
func AppendBlob(pack, blob []byte) []byte {
	if len(pack) == 0 {
		pack = append(pack, packMagic...)
	}
	return append(le.AppendUint32(pack, uint32(len(blob))), blob...)
}

// CompressPack returns the compressed form of a plain pack.
func CompressPack(pack []byte) ([]byte, error) {
	return compress(compressedPackMagic, pack[len(packMagic):], zstd.SpeedBestCompression)
}

// PlainSize returns the size that an object had before any CompressPack.
func PlainSize(object []byte) int64 {
	var header zstd.Header
	frame, compressed := bytes.CutPrefix(object, []byte(compressedPackMagic))
	if !compressed || header.Decode(frame) != nil {
		return int64(len(object))
	}
	return int64(len(packMagic)) + int64(header.FrameContentSize)
}

// EachBlob calls visit for the blobs in a pack of either form, until it fails.
func EachBlob(pack []byte, visit func([]byte) error) error {
	rest, ok := bytes.CutPrefix(pack, []byte(packMagic))
	if frame, compressed := bytes.CutPrefix(pack, []byte(compressedPackMagic)); compressed {
		var err error
		rest, err = decompress(frame)
		ok = err == nil
	}
	for ok && len(rest) >= PackOverhead && uint64(le.Uint32(rest)) <= uint64(len(rest)-PackOverhead) {
		end := PackOverhead + int(le.Uint32(rest))
		if err := visit(rest[PackOverhead:end]); err != nil {
			return err
		}
		rest = rest[end:]
	}
	if !ok || len(rest) != 0 {
		return errPack
	}
	return nil
}

// compress returns the magic, then one frame. A single segment always states its size.
func compress(magic string, data []byte, level zstd.EncoderLevel) ([]byte, error) {
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(level), zstd.WithSingleSegment(true))
	if err != nil {
		return nil, err
	}
	return compressor.EncodeAll(data, []byte(magic)), nil
}

func decompress(frame []byte) ([]byte, error) {
	decompressor, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(MaxObjectSize))
	if err != nil {
		return nil, err
	}
	defer decompressor.Close()
	return decompressor.DecodeAll(frame, nil)
}
