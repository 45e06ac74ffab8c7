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
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"shadercache/translator/front/dxbc"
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

// ReadSeeds returns the distinct seeds among the .dxbc files below a folder.
func ReadSeeds(folder string) (seeds []Seed, err error) {
	seen := map[string]bool{}
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".dxbc" {
			return err
		}
		code, err := os.ReadFile(path)
		if seed, ok := NewSeed(code); ok && !seen[string(code)] {
			seeds, seen[string(code)] = append(seeds, seed), true
		}
		return err
	})
	return seeds, err
}

// AppendShader appends shader n: seed n modulo their count, with the low bits of its literal
// changed. Its checksum is left stale.
func AppendShader(dst []byte, seeds []Seed, n int) []byte {
	seed := seeds[n%len(seeds)]
	at := len(dst) + seed.literal
	dst = append(dst, seed.code...)
	binary.LittleEndian.PutUint32(dst[at:], binary.LittleEndian.Uint32(dst[at:])^uint32(n/len(seeds)))
	return dst
}

// Write writes the shaders numbered from first, as GNU tar would.
func Write(w io.Writer, seeds []Seed, first, count int) error {
	if first+count > len(seeds)*maxRounds {
		return fmt.Errorf("%d seeds do not give %d distinct shaders", len(seeds), first+count)
	}
	buffered := bufio.NewWriterSize(w, 1<<20)
	archive := tar.NewWriter(buffered)
	var code []byte
	for n := first; n < first+count; n++ {
		code = AppendShader(code[:0], seeds, n)
		header := tar.Header{Format: tar.FormatGNU, Name: fmt.Sprintf("shaders/%08d.dxbc", n), Mode: 0o644, Size: int64(len(code))}
		if err := archive.WriteHeader(&header); err != nil {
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
