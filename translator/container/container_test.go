package container

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"shadercache/internal/testsupport/testenv"
	"shadercache/translator/contract"
)

func words(values ...uint32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

// build makes a container from chunks that each start with their tag.
func build(chunks ...string) string {
	var table, body string
	for _, chunk := range chunks {
		table += words(uint32(32 + 4*len(chunks) + len(body)))
		body += chunk[:4] + words(uint32(len(chunk)-4)) + chunk[4:]
	}
	return "DXBC0123456789abcdef" + words(1, uint32(32+len(table)+len(body)), uint32(len(chunks))) + table + body
}

var (
	pixel9  = words(0xFFFF0200, 0x05000051, 0xA00F0000, 0x0000FFFF, 0, 0, 0, 0x02000001, 0x800F0800, 0xA0E40000, 0xFFFF)
	vertex9 = words(0xFFFE0101, 0x0002FFFE) + "CTAB...." + words(0x1F, 0x80000000, 0x900F0000, 1, 0xC00F0000, 0x90E40000, 0xFFFF)

	first     = build("ISGN"+words(0, 8), "OSGN"+words(0, 8), "SHEX"+strings.Repeat(words(0x0100003A), 60))
	second    = build("SHDR" + words(0x40, 3, 0x0100003E))
	level9    = build("Aon9"+pixel9, "SHDR"+words(0x40, 3, 0x0100003E))
	dxil      = build("SFI0"+words(0, 0), "DXILbitcode.")
	rootSig   = build("RTS0" + words(2, 0, 24, 0, 24, 0))
	signature = build("ISGN" + words(0, 8))
)

func describe(isa contract.ISA, offset, size int) string {
	return fmt.Sprintf("%v@%d+%d", isa, offset, size)
}

func findAll(data []byte) (all []string) {
	for found := range Find(data) {
		all = append(all, describe(found.ISA, int(found.Offset), len(found.Code)))
	}
	return all
}

// wantFound checks that data holds just these shaders, in order.
func wantFound(t *testing.T, name, data string, isa contract.ISA, shaders ...string) {
	t.Helper()
	var want []string
	at := 0
	for _, shader := range shaders {
		at += strings.Index(data[at:], shader)
		want = append(want, describe(isa, at, len(shader)))
		at += len(shader)
	}
	if got := findAll([]byte(data)); !slices.Equal(got, want) {
		t.Errorf("%s: found %v, want %v", name, got, want)
	}
}

func TestFind(t *testing.T) {
	wantFound(t, "alone", first, contract.DXBC, first)
	wantFound(t, "padded", first+"\x00\x00\x00\x00\n", contract.DXBC, first)
	wantFound(t, "unaligned", "x"+first+"DXBC"+second+second+"abc", contract.DXBC, first, second, second)
	wantFound(t, "fx_4 effect", build("FX10head"+words(1)+first+signature+"x"+second), contract.DXBC, first, second)
	wantFound(t, "fx_5 effect", words(0xFEFF2001, 0, 0)+first+signature+second, contract.DXBC, first, second)
	wantFound(t, "library", build("LIBF"+first, "LIBF"+second, "LIBH...."), contract.DXBC, first, second)
	wantFound(t, "level 9 code inside", level9, contract.DXBC, level9)
	wantFound(t, "no code", rootSig+signature+build()+build("NEW1....")+rootSig[:50], contract.DXBC)
	wantFound(t, "DXIL", "ab"+dxil+rootSig, contract.DXIL, dxil)
	wantFound(t, "Direct3D 9", pixel9+"x"+vertex9, contract.D3D9, pixel9, vertex9)

	gap := "DXBC0123456789abcdef" + words(1, 64, 2, 44, 52, 0) + "NEW1" + words(0) + "SHEX" + words(4, 0)
	wantFound(t, "unusual layout", "x"+gap, contract.DXBC, gap)
}

func TestStrayFiles(t *testing.T) {
	noise := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for at := 1; at < len(noise)-8; at += 997 {
		copy(noise[at:], []string{"DXBC", "\x00\x03\xFE\xFF", "\x01\x01\xFF\xFF"}[at%3])
	}
	for name, data := range map[string]string{
		"empty":      "",
		"magic":      "DXBC",
		"text":       "DXBC is a container. Its chunks are\r\n\tRDEF, ISGN and SHEX. DXBCDXBCDXBC",
		"program":    "\x7FELF\x00\x00DXBC\x00RDEF\x00ISGN\x00SHEX\x00" + words(1, 2, 3, 4, 5, 6, 7, 8),
		"samples":    words(0xFFFF0200, 1, 0xFFFFFFFF, 0xFFFF, 0xFFFE0101, 0, 0, 0xFFFF),
		"noise":      string(noise),
		"UTF-16 BOM": "\x01\x01\xFE\xFF\x00D\x00X\x00B\x00C",
	} {
		wantFound(t, name, data, contract.DXBC)
	}
}

func TestCutShaderIsFoundAndHidesNothing(t *testing.T) {
	for _, shader := range []string{first, level9} {
		for n := 24; n < len(shader); n++ {
			cut := shader[:n]
			name := fmt.Sprint("cut at ", n)
			wantFound(t, name, cut, contract.DXBC, cut)
			wantFound(t, name, second+cut+second+first, contract.DXBC, second, cut, second, first)
		}
	}
	wantFound(t, "garbage after the magic", "DXBC\x01\x02\x03", contract.DXBC, "DXBC\x01\x02\x03")
	if got := findAll([]byte(vertex9[:24] + second)); len(got) != 2 || !strings.HasPrefix(got[0], "d3d9@0") {
		t.Errorf("a cut Direct3D 9 shader: found %v", got)
	}
}

func TestDirect3D9WithoutAConstantTable(t *testing.T) {
	const version, end = 0xFFFE0101, 0xFFFF
	move := words(1, 0xC00F0000, 0x90E40000)
	cut := words(version) + move + move + move[:8]
	wantFound(t, "a cut file", cut, contract.D3D9, cut)
	wantFound(t, "cut before another", cut+pixel9, contract.D3D9, cut, pixel9)

	// What is found takes in the fault, so that the refusal can name it.
	long := words(version) + strings.Repeat(move, 40) + words(60)
	wantFound(t, "a wrong opcode", "x"+long+move+words(end)+pixel9, contract.D3D9, long, pixel9)

	for name, data := range map[string]string{
		"red and clear pixels": words(0xFFFF0100, 0, 0xFFFF0000, 0xFFFF0000, end),
		"too few operands":     words(version, 2, 0xC00F0000, end),
		"a copy in LZ4":        words(version) + move + words(0xF0000C05, 0xD00F0000, 0xA0E40000, 0x90E40005, end),
	} {
		wantFound(t, name, "x"+data, contract.D3D9)
	}
}

func TestFlippedBitIsOneShader(t *testing.T) {
	for _, shader := range []string{first, second, level9} {
		for bit := 4 * 8; bit < len(shader)*8; bit++ {
			data := []byte(second + shader + second)
			data[len(second)+bit/8] ^= 1 << (bit % 8)
			got := findAll(data)
			if len(got) != 3 || got[2] != describe(contract.DXBC, len(second+shader), len(second)) {
				t.Errorf("bit %d of byte %d of %d: found %v", bit%8, bit/8, len(shader), got)
			}
		}
	}
}

func TestOversizedShaderKeepsItsStart(t *testing.T) {
	huge := build("SHEX" + strings.Repeat("\x00", MaxShaderSize))
	wantFound(t, "oversized", huge+second, contract.DXBC, huge[:oversizedPrefix], second)
}

func TestCorpus(t *testing.T) {
	var all []byte
	var want []string
	checked := 0
	files := testenv.SharedFiles(t, "corpus/dxbc", ".dxbc")
	for i, file := range files {
		all = append(all, "pad"[:i%4]...)
		want = append(want, describe(contract.DXBC, len(all), len(file.Data)))
		all = append(all, file.Data...)
		if dxbcBytes(file.Data).checksumHolds() {
			checked++
		}
	}
	if got := findAll(all); !slices.Equal(got, want) {
		t.Errorf("found %d shaders, want exactly the %d", len(got), len(want))
	}
	if checked < len(files)*99/100 {
		t.Errorf("the compiler's checksum holds for only %d of %d", checked, len(files))
	}
}

func scanAll(t *testing.T, s *Scanner, r io.Reader) (all []string) {
	t.Helper()
	err := s.Scan(r, func(found Found) error {
		all = append(all, describe(found.ISA, int(found.Offset), len(found.Code)))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestScannerAcrossWindows(t *testing.T) {
	largest := build("SHEX" + strings.Repeat("\x00", MaxShaderSize-44))
	data := make([]byte, 2*maxWindow)
	var want []string
	for _, s := range []struct {
		at   int
		isa  contract.ISA
		code string
	}{
		{0, contract.DXBC, first},
		{2*lookAhead - 1, contract.DXBC, largest},
		{maxWindow - 2, contract.DXBC, second},
		{4*lookAhead - lookBehind - 1, contract.D3D9, pixel9},
		{len(data) - len(first), contract.DXBC, first},
	} {
		copy(data[s.at:], s.code)
		want = append(want, describe(s.isa, s.at, len(s.code)))
	}
	var s Scanner
	if got := scanAll(t, &s, bytes.NewReader(data)); !slices.Equal(got, want) {
		t.Errorf("found %v, want %v", got, want)
	}
	if cap(s.window) > 64<<20 {
		t.Errorf("the window grew to %d bytes", cap(s.window))
	}
}

// Each of these would take hours if a probe went over the same bytes again.
func TestRepetitiveInputEnds(t *testing.T) {
	const size = 4 << 20
	var nested []byte
	for left := uint32(size); left > 44; left -= 44 {
		nested = append(nested, "DXBC0123456789abcdef"+words(1, left, 1, 36)+"SHEX"+words(left-44)...)
	}
	nested = append(nested, make([]byte, size-len(nested))...)
	if got := len(findAll(nested)); got != size/44 {
		t.Errorf("found %d nested headers, want %d", got, size/44)
	}
	for _, unit := range []string{"DXBC", words(0xFFFF0101, 1), words(0xFFFF0101, 0xFFFE, 0x1FFFE)} {
		wantFound(t, "repeats", strings.Repeat(unit, size/len(unit)), contract.DXBC)
	}
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{first + second, level9, dxil, rootSig, pixel9 + vertex9, build("FX10" + first), pixel9 + "\x01\xFE\xFF\xFE\xFF\x02\x00CTAB"} {
		f.Add([]byte(seed))
	}
	var s Scanner
	f.Fuzz(func(t *testing.T, data []byte) {
		var end int64
		for found := range Find(data) {
			if found.Offset < end || len(found.Code) == 0 || !bytes.HasPrefix(data[found.Offset:], found.Code) {
				t.Fatalf("%d bytes at %d, after a shader that ends at %d", len(found.Code), found.Offset, end)
			}
			end = found.Offset + int64(len(found.Code))
		}
		if got, want := scanAll(t, &s, iotest.HalfReader(bytes.NewReader(data))), findAll(data); !slices.Equal(got, want) {
			t.Fatalf("streamed %v, in memory %v", got, want)
		}
	})
}

func BenchmarkFind(b *testing.B) {
	noise := make([]byte, 8<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	var shaders []byte
	for _, file := range testenv.SharedFiles(b, "corpus/dxbc/apps", ".dxbc") {
		shaders = append(shaders, file.Data...)
	}
	for name, data := range map[string][]byte{"shaders": shaders, "stray": noise} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				for range Find(data) {
				}
			}
		})
	}
}
