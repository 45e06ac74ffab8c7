package spvpack

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator"
	"shadercache/translator/contract"
)

func words(values ...uint32) []byte {
	data, _ := binary.Append(nil, le, values)
	return data
}

var example = words(
	0x07230203, 0x10600, 0, 300, 0,
	3<<16|22, 2, 32, // %2 = OpTypeFloat 32
	5<<16|133, 2, 200, 199, 2, // %200 = OpFMul %2 %199 %2
	5<<16|133, 2, 201, 200, 100, // %201 = OpFMul %2 %200 %100
	1<<16|253, // OpReturn
)

// Stored packs and caches hold this form. The bytes are worked out from docs/reference/cache-file.md.
func TestFormat(t *testing.T) {
	packed := []byte{
		19, 0, 0x83, 0x84, 0x8C, 0x39, 0x80, 0x8C, 0x04, 0, 0xAC, 0x02, 0,
		128, 255, 22, 3<<2 | 1, 2 * 32,
		254, 0x8A, 0x03, 255, 0x85, 0x01, 5<<2 | 2, 2, 2*5 + 1, 2 * 2,
		1, 2*5 + 1, 0xC8, 0x01,
		255, 0xFD, 0x01, 1 << 2,
	}
	var p Packer
	if got, err := p.Unpack(nil, packed); err != nil || !bytes.Equal(got, example) {
		t.Errorf("unpacked %x, %v", got, err)
	}
	if got := p.Pack(nil, example); !bytes.Equal(got, packed) {
		t.Errorf("packed %x", got)
	}
	for size := range packed {
		if _, err := p.Unpack(nil, packed[:size]); err == nil {
			t.Errorf("unpacked when cut to %d bytes", size)
		}
	}
	if _, err := p.Unpack(nil, append(packed, 0)); err == nil {
		t.Error("unpacked with a byte left over")
	}
}

func roundTrip(t *testing.T, p *Packer, module []byte) {
	t.Helper()
	packed := p.Pack([]byte("in"), module)
	if got, err := p.Unpack([]byte("out"), packed[2:]); err != nil || string(got) != "out"+string(module) || string(packed[:2]) != "in" {
		t.Fatalf("%.200x became %.200x, %v", module, got, err)
	}
	if !bytes.Equal(packed[2:], new(Packer).Pack(nil, module)) {
		t.Fatal("earlier modules changed how this one is packed")
	}
}

// These have more shapes than slots, and the words that take most room.
func TestRandomInstructions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var p Packer
	for range 200 {
		module := words(0, ^uint32(0), 2, 3, 4)
		for range random.IntN(400) {
			length := 1 + random.Uint32N(6)
			module = le.AppendUint32(module, length<<16|[]uint32{opExtInst, random.Uint32N(80), random.Uint32N(1 << 16)}[random.IntN(3)])
			for range length - 1 {
				module = le.AppendUint32(module, random.Uint32()>>(random.UintN(3)*14))
			}
		}
		roundTrip(t, &p, module)
		roundTrip(t, &p, module[:random.IntN(len(module))])
	}
}

func corpusModules(tb testing.TB) (modules [][]byte, size int) {
	var t translator.Translator
	for _, file := range testenv.SharedFiles(tb, "corpus/dxbc/apps", ".dxbc") {
		result, err := t.Translate(&contract.Shader{ISA: contract.DXBC, Code: file.Data}, &contract.BuiltinProfiles()[0])
		if err != nil {
			tb.Fatal(file.Name, err)
		}
		modules, size = append(modules, slices.Clone(result.SPIRV)), size+len(result.SPIRV)
	}
	return modules, size
}

func TestCorpusWithoutAllocating(t *testing.T) {
	modules, _ := corpusModules(t)
	var p Packer
	var packed, unpacked []byte
	allocations := testing.AllocsPerRun(1, func() {
		for _, module := range modules {
			packed = p.Pack(packed[:0], module)
			if unpacked, _ = p.Unpack(unpacked[:0], packed); !bytes.Equal(unpacked, module) {
				t.Fatal("a module changed")
			}
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations once warm", allocations)
	}
}

func FuzzPackAndUnpack(f *testing.F) {
	var p Packer
	f.Add(example)
	f.Add(p.Pack(nil, example))
	f.Fuzz(func(t *testing.T, data []byte) {
		roundTrip(t, &p, data)
		if module, err := p.Unpack(nil, data); err == nil && len(module) > 20*len(data) {
			t.Errorf("%d bytes became %d", len(data), len(module))
		}
	})
}

// BenchmarkFilter takes one module an operation, and reports the size of a zstd frame for
// each, with the filter and without.
func BenchmarkFilter(b *testing.B) {
	modules, size := corpusModules(b)
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithAllLitEntropyCompression(true))
	if err != nil {
		b.Fatal(err)
	}
	var p Packer
	var packed [][]byte
	var out []byte
	var with, without int
	for i, module := range modules {
		packed = append(packed, p.Pack(nil, module))
		with, without = with+len(compressor.EncodeAll(packed[i], nil)), without+len(compressor.EncodeAll(module, nil))
	}
	b.Run("pack", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			out = p.Pack(out[:0], modules[i%len(modules)])
		}
		b.ReportMetric(100*float64(with)/float64(size), "%-filtered")
		b.ReportMetric(100*float64(without)/float64(size), "%-zstd-alone")
	})
	b.Run("unpack", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			out, _ = p.Unpack(out[:0], packed[i%len(packed)])
		}
	})
}
