// Package bulkdump makes dumps of any number of distinct shaders from a few real ones, for
// tests and benchmarks of scale.
package bulkdump

import (
	"archive/tar"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"shadercache/translator/dxbc"
)

// maxRounds is how many values the changed bits of a literal can take.
const maxRounds = 1 << 20

// A Seed is a DXBC shader with a float literal to change.
type Seed struct {
	code    []byte
	literal int // its offset
}

// NewSeed reports false for a shader that has no such literal.
func NewSeed(code []byte) (Seed, bool) {
	var p dxbc.Program
	if p.Decode(code) != nil {
		return Seed{}, false
	}
	arithmetic := []dxbc.Opcode{dxbc.OpAdd, dxbc.OpMul, dxbc.OpMad, dxbc.OpDp3, dxbc.OpMax, dxbc.OpMin, dxbc.OpMov}
	for i := range slices.Backward(p.Insts) {
		in := &p.Insts[i]
		for _, operand := range p.Operands(in) {
			value := math.Abs(float64(math.Float32frombits(operand.Values[0])))
			if operand.File == dxbc.Immediate32 && value > 1e-6 && value < 1e6 && slices.Contains(arithmetic, in.Op) {
				at := bytes.Index(code[in.Offset:], binary.LittleEndian.AppendUint32(nil, operand.Values[0]))
				if at%4 == 0 {
					return Seed{code, int(in.Offset) + at}, true
				}
			}
		}
	}
	return Seed{}, false
}

// Write writes a tar of the shaders numbered from first. Shader n is seed n modulo their
// count, with the low bits of its literal changed. Its checksum is left stale.
func Write(w io.Writer, seeds []Seed, first, count int) error {
	if first+count > len(seeds)*maxRounds {
		return fmt.Errorf("%d seeds do not give %d distinct shaders", len(seeds), first+count)
	}
	buffered := bufio.NewWriterSize(w, 1<<20)
	archive := tar.NewWriter(buffered)
	var code []byte
	for n := first; n < first+count; n++ {
		seed := seeds[n%len(seeds)]
		code = append(code[:0], seed.code...)
		literal := code[seed.literal:]
		binary.LittleEndian.PutUint32(literal, binary.LittleEndian.Uint32(literal)^uint32(n/len(seeds)))
		if err := archive.WriteHeader(&tar.Header{Name: fmt.Sprintf("shaders/%08d.dxbc", n), Mode: 0o644, Size: int64(len(code))}); err != nil {
			return err
		}
		if _, err := archive.Write(code); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), buffered.Flush())
}

// WriteFile is Write to a new file.
func WriteFile(path string, seeds []Seed, first, count int) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(Write(file, seeds, first, count), file.Close())
}
