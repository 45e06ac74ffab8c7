package lzx

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// A writer makes a random stream that is valid. It does not know what the stream decodes to:
// that answer comes from 7-Zip.
type writer struct {
	*rand.Rand
	frames  [][]byte
	frame   []byte
	word    uint16
	held    int
	decoded int
	lengths [512 + 249]int // of the main code and the length code
}

func (w *writer) put(value, n int) {
	for i := n - 1; i >= 0; i-- {
		w.word = w.word<<1 | uint16(value>>i&1)
		w.held++
		if w.held == 16 {
			w.frame, w.held = binary.LittleEndian.AppendUint16(w.frame, w.word), 0
		}
	}
}

// code writes a symbol of the canonical code with these lengths.
func (w *writer) code(lengths []int, symbol int) {
	value := 0
	for other, length := range lengths {
		if length > 0 && (length < lengths[symbol] || length == lengths[symbol] && other < symbol) {
			value += 1 << (lengths[symbol] - length)
		}
	}
	w.put(value, lengths[symbol])
}

func (w *writer) endFrame() {
	w.put(0, -w.held&15)
	w.frames, w.frame = append(w.frames, w.frame), nil
}

func (w *writer) advance(n int) {
	w.decoded += n
	if w.decoded%FrameSize == 0 {
		w.endFrame()
	}
}

// completeCode gives lengths that fill the code space, with the short ones starting anywhere.
func (w *writer) completeCode(symbols int) []int {
	long := bits.Len(uint(symbols - 1))
	lengths, start := make([]int, symbols), w.IntN(symbols)
	for i := range lengths {
		lengths[(start+i)%symbols] = long
		if i < 1<<long-symbols {
			lengths[(start+i)%symbols]--
		}
	}
	return lengths
}

func (w *writer) putLengths(old, now []int) {
	pretree := w.completeCode(20)
	for _, length := range pretree {
		w.put(length, 4)
	}
	for i := 0; i < len(now); {
		run := 1
		for i+run < len(now) && now[i+run] == now[i] {
			run++
		}
		switch {
		case now[i] == 0 && run >= 20:
			run = min(run, 51)
			w.code(pretree, 18)
			w.put(run-20, 5)
		case now[i] == 0 && run >= 4:
			w.code(pretree, 17)
			w.put(run-4, 4)
		case run >= 4:
			run = min(run, 4+w.IntN(2))
			w.code(pretree, 19)
			w.put(run-4, 1)
			w.code(pretree, (old[i]-now[i]+17)%17)
		default:
			run = 1
			w.code(pretree, (old[i]-now[i]+17)%17)
		}
		i += run
	}
	copy(old, now)
}

func (w *writer) uncompressed(size int) {
	w.put(0, 16-w.held)
	for range 3 {
		w.frame = binary.LittleEndian.AppendUint32(w.frame, uint32(1+w.IntN(min(w.decoded+1, 60000))))
	}
	for i := range size {
		w.frame = append(w.frame, []byte{0xE8, 0, 0, 0, 0xFF, byte(w.Int())}[w.IntN(6)])
		if i == size-1 && size%2 == 1 {
			w.frame = append(w.frame, 0)
		}
		w.advance(1)
	}
}

func (w *writer) block(kind, size int) {
	w.put(kind, 3)
	w.put(size, 24)
	if kind == uncompressedBlock {
		w.uncompressed(size)
		return
	}
	aligned := []int{2, 4, 3, 3, 4, 2, 4, 4}
	if kind == alignedBlock {
		for _, length := range aligned {
			w.put(length, 3)
		}
	}
	extraLengths := 60 + w.IntN(189)
	main, length := w.completeCode(512), append(w.completeCode(extraLengths), make([]int, 249-extraLengths)...)
	w.putLengths(w.lengths[:256], main[:256])
	w.putLengths(w.lengths[256:512], main[256:])
	w.putLengths(w.lengths[512:], length)
	for end := w.decoded + size; w.decoded < end; {
		slot, n := w.IntN(32), 2+w.IntN([]int{7, extraLengths + 7}[w.IntN(2)])
		extraBits := max(0, slot/2-1)
		if n > min(end-w.decoded, FrameSize-w.decoded%FrameSize) || 4<<extraBits > w.decoded || w.IntN(2) == 0 {
			w.code(main, w.IntN(256))
			w.advance(1)
			continue
		}
		w.code(main, 256+8*slot+min(n-2, 7))
		if n-2 >= 7 {
			w.code(length, n-9)
		}
		extra := w.IntN(1 << extraBits)
		if kind == alignedBlock && extraBits >= 3 {
			w.put(extra>>3, extraBits-3)
			w.code(aligned, extra&7)
		} else {
			w.put(extra, extraBits)
		}
		w.advance(n)
	}
}

func randomStream(seed uint64, blocks int) (frames [][]byte, size int) {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	w.put(int(seed%2), 1)
	w.put(12_000_000, 32*int(seed%2))
	for i := range blocks {
		w.block(1+(i+int(seed))%3, 1+w.IntN(30000))
	}
	if w.decoded%FrameSize != 0 {
		w.endFrame()
	}
	return w.frames, w.decoded
}

// cabinet wraps frames as the one file of a cabinet.
func cabinet(frames [][]byte, size int) []byte {
	const filesAt, dataAt, lzxWith64KiB = 44, 62, 0x1003
	le := binary.LittleEndian
	var data []byte
	for i, frame := range frames {
		data, _ = binary.Append(data, le, []uint16{0, 0, uint16(len(frame)), uint16(min(FrameSize, size-i*FrameSize))})
		data = append(data, frame...)
	}
	header, _ := binary.Append([]byte("MSCF"), le, []uint32{0, uint32(dataAt + len(data)), 0, filesAt, 0})
	header, _ = binary.Append(header, le, []uint16{0x0103, 1, 1, 0, 0, 0, dataAt, 0, uint16(len(frames)), lzxWith64KiB})
	header, _ = binary.Append(header, le, []uint32{uint32(size), 0, 0, 0})
	return append(append(header, "a\x00"...), data...)
}

func TestAgreesWith7Zip(t *testing.T) {
	sevenZip, path := testenv.Tool(t, "7z"), filepath.Join(t.TempDir(), "a.cab")
	for seed := range uint64(6) {
		frames, size := randomStream(seed, 12)
		if err := os.WriteFile(path, cabinet(frames, size), 0o666); err != nil {
			t.Fatal(err)
		}
		want, err := exec.Command(sevenZip, "x", "-so", path).Output()
		if err != nil || len(want) != size {
			t.Fatalf("seed %d: 7z gave %d of %d bytes, %v", seed, len(want), size, err)
		}
		d := NewDecoder()
		for i, frame := range frames {
			wanted := want[i*FrameSize : min(size, (i+1)*FrameSize)]
			if got, err := d.Frame(frame, len(wanted)); err != nil || !bytes.Equal(got, wanted) {
				t.Fatalf("seed %d: frame %d differs, %v", seed, i, err)
			}
		}
	}
}

func FuzzFrame(f *testing.F) {
	for seed := range uint64(3) {
		frames, size := randomStream(seed, 1)
		f.Add(frames[0], uint16(size))
	}
	f.Fuzz(func(t *testing.T, frame []byte, size uint16) {
		d := NewDecoder()
		for range 3 {
			plain, err := d.Frame(frame, int(size))
			if err != nil {
				return
			}
			if len(plain) != int(size) {
				t.Fatalf("%d bytes, want %d", len(plain), size)
			}
		}
	})
}
