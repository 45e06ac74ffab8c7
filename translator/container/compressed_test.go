package container

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"shadercache/internal/testsupport/testenv"
)

// realShaders returns shaders as compilers make them, by instruction set.
func realShaders(t *testing.T) map[string][]testenv.File {
	return map[string][]testenv.File{
		"DXBC":       testenv.SharedFiles(t, "corpus/dxbc/apps", ".dxbc"),
		"DXIL":       testenv.SharedFiles(t, "corpus/dxil/apps", ".dxil"),
		"Direct3D 9": testenv.SharedFiles(t, "corpus/d3d9/apps", ".bin"),
	}
}

func TestCompressedShadersAreNotDamagedOnes(t *testing.T) {
	rawLiterals, err := zstd.NewWriter(nil, zstd.WithNoEntropyCompression(true), zstd.WithEncoderLevel(zstd.SpeedFastest))
	if err != nil {
		t.Fatal(err)
	}
	compressors := map[string]func([]byte) []byte{
		"LZ4": func(plain []byte) []byte {
			out := make([]byte, lz4.CompressBlockBound(len(plain)))
			n, _ := lz4.CompressBlock(plain, out, nil)
			return out[:n]
		},
		"Snappy": func(plain []byte) []byte { return s2.EncodeSnappy(nil, plain) },
		"zstd":   func(plain []byte) []byte { return rawLiterals.EncodeAll(plain, nil) },
	}
	for isa, files := range realShaders(t) {
		isReal := map[string]bool{}
		for _, file := range files {
			isReal[string(file.Data)] = true
		}
		for name, compress := range compressors {
			// A compressor may leave a small shader as it is.
			countFalse := func(data []byte) (n int) {
				for found := range Find(data) {
					if !isReal[string(found.Code)] {
						n++
					}
				}
				return n
			}
			archive, alone, padded := []byte("head"), 0, 0
			for _, file := range files {
				block := compress(file.Data)
				archive = append(archive, block...)
				alone += countFalse(slices.Concat([]byte("head"), block))
				padded += countFalse(slices.Concat([]byte("head"), block, make([]byte, 4096)))
			}
			if joined := countFalse(archive); joined+alone+padded > 0 {
				t.Errorf("%d %s shaders in %s: false ones are %d in one file, %d in files of their own, %d if those are padded", len(files), isa, name, joined, alone, padded)
			}
		}
	}
}

func TestDamagedShadersAreNotCompressedOnes(t *testing.T) {
	var random *rand.Rand
	damages := map[string]func([]byte) []byte{
		"cut": func(code []byte) []byte { return code[:len(code)/2+random.IntN(len(code)/2)] },
		"flipped": func(code []byte) []byte {
			code[20+random.IntN(20)] ^= 1 << random.IntN(8)
			return code
		},
		"wiped": func(code []byte) []byte {
			clear(code[len(code)/2:])
			return code
		},
	}
	for isa, files := range realShaders(t) {
		for name, damage := range damages {
			random = rand.New(rand.NewPCG(1, 2))
			missed := 0
			for _, file := range files {
				if startsD3D9(file.Data) && !hasConstantTable(file.Data) {
					continue // a short one is too little to tell from other data
				}
				// At the start of a file, nothing is taken for compressed.
				code := damage(bytes.Clone(file.Data))
				if len(findAll(append([]byte("head"), code...))) < len(findAll(code)) {
					missed++
				}
			}
			if missed > 0 {
				t.Errorf("%d of %d %s shaders that are %s pass for compressed", missed, len(files), isa, name)
			}
		}
	}
}
