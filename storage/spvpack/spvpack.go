// Package spvpack is a lossless filter that makes SPIR-V compress well.
package spvpack

import (
	"encoding/binary"
	"errors"
)

// ErrDamaged means that the input is not what Pack writes.
var ErrDamaged = errors.New("the packed module is damaged")

// A Packer holds scratch memory, so each goroutine keeps its own. The zero value is ready.
type Packer struct{}

// Pack appends the packed form of module, which may be any bytes.
func (p *Packer) Pack(dst, module []byte) []byte {
	dst = binary.AppendUvarint(dst, uint64(len(module)))
	for ; len(module) >= 4; module = module[4:] {
		dst = binary.AppendUvarint(dst, uint64(binary.LittleEndian.Uint32(module)))
	}
	return append(dst, module...)
}

// Unpack appends the module that packed holds.
func (p *Packer) Unpack(dst, packed []byte) ([]byte, error) {
	size, n := binary.Uvarint(packed)
	for ; n > 0 && size >= 4; size -= 4 {
		var word uint64
		packed = packed[n:]
		word, n = binary.Uvarint(packed)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(word))
	}
	if n <= 0 || uint64(len(packed)-n) != size {
		return nil, ErrDamaged
	}
	return append(dst, packed[n:]...), nil
}
