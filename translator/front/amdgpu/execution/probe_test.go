package execution

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract/statefile"
)

// A probe is a few instructions that turn three operands into four words.
//
// The operands are in v[2:3], v[4:5] and v[6:7], and the result in v[10:13], which starts
// as the third operand and two zeros. A scalar probe has s[22:27] and s[30:33] instead.
// v1 is the offset of 32 bytes that are the thread's own in the buffer s[8:11], whose
// address is s[12:13]; v8 is the same for LDS.
type probe struct {
	name    string
	source  string
	sources string // the kinds of the operands
	scalar  bool
	want    func(t thread) [4]uint32

	// How the first two words are compared, and with results 2, the last two.
	result    kind
	results   int
	tolerance float64
	skip      func(t thread) bool // for operands on which the manuals are silent
}

// A thread is one run of a probe.
type thread struct {
	wave [][3]uint64
	lane int
}

func (t thread) in() [3]uint64            { return t.wave[t.lane] }
func (t thread) of(lane int) uint32       { return uint32(t.wave[lane%len(t.wave)][0]) }
func (t thread) untouched() uint32        { return uint32(t.in()[2]) }
func (t thread) gives(w uint32) [4]uint32 { return [4]uint32{w, uint32(t.in()[2] >> 32)} }

func pair(low, high uint64) [4]uint32 {
	return [4]uint32{uint32(low), uint32(low >> 32), uint32(high), uint32(high >> 32)}
}

// operands pairs each edge value with each, and varies the third.
func operands(sources string) (rows [][3]uint64) {
	for n := range edgeCount * edgeCount {
		a, b := n%edgeCount, n/edgeCount
		rows = append(rows, [3]uint64{kind(sources[0]).edge(a), kind(sources[1]).edge(b), kind(sources[2]).edge(7*a + 5*b + a*b)})
	}
	return rows
}

func (p *probe) check(t *testing.T, in thread, data []byte) bool {
	t.Helper()
	var got [4]uint32
	if _, err := binary.Decode(data, binary.LittleEndian, &got); err != nil {
		t.Fatal(err)
	}
	want := p.want(in)
	ok := true
	for i := range 2 {
		g, w := uint64(got[2*i+1])<<32|uint64(got[2*i]), uint64(want[2*i+1])<<32|uint64(want[2*i])
		if p.result != 0 && i < max(p.results, 1) && p.result.alike(g, w, p.tolerance) {
			g, w = g&^p.result.mask(), w&^p.result.mask()
		}
		ok = ok && g == w
	}
	if ok = ok || p.skip != nil && p.skip(in); !ok {
		t.Errorf("%s of %#x in lane %d: got %#x, want %#x", p.name, in.in(), in.lane, got, want)
	}
	return ok
}

const (
	resultBytes = 16
	cellBytes   = 32
	perProgram  = 32

	resetVector = "v_mov_b32 v10, v6; v_mov_b32 v11, v7; v_mov_b32 v12, 0; v_mov_b32 v13, 0; "
	resetScalar = "s_mov_b64 s[30:31], s[26:27]; s_mov_b64 s[32:33], 0; "
	fromScalar  = "; v_mov_b32 v10, s30; v_mov_b32 v11, s31; v_mov_b32 v12, s32; v_mov_b32 v13, s33"
)

func (p *probe) storedAt(offset int) string {
	source := resetVector + p.source
	if p.scalar {
		source = resetScalar + p.source + fromScalar
	}
	return fmt.Sprintf("%s; s_mov_b32 s16, %d; buffer_store_dwordx4 v[10:13], v9, s[4:7], s16 offen; ", source, offset)
}

func probeProgram(name string, target ct.Target, in []byte, threads, outBytes int) program {
	p := program{name: name, target: target}
	work := blank("work", workAddress, cellBytes*threads)
	p.guest.Memory = []statefile.Region{region("in", inAddress, in), blank("out", outAddress, outBytes), work}
	p.guest.UserSGPRs = words(slices.Concat(rawBuffer(target, inAddress, len(in)), rawBuffer(target, outAddress, outBytes),
		rawBuffer(target, workAddress, int(work.Size)), []uint32{workAddress & 0xFFFFFFFF, workAddress >> 32})...)
	const scratch, ldsUnits = 1, 15
	p.guest.Rsrc2, p.guest.ScratchBytesPerWave = word(scratch|8<<ldsUnits), word(1024*4)
	return p
}

// atRunTime runs probes that have the same kinds of operands on every row of them.
func atRunTime(target ct.Target, probes []probe) program {
	rows := operands(probes[0].sources)
	var in []byte
	for _, row := range rows {
		in, _ = binary.Append(in, binary.LittleEndian, [4]uint64{row[0], row[1], row[2]})
	}
	p := probeProgram(probes[0].name, target, in, len(rows), resultBytes*len(rows)*len(probes))
	p.groups = uint32(len(rows) / 64)
	p.source = `v_mad_u32_u24 v9, s14, 64, v0; v_lshlrev_b32 v1, 5, v9; v_lshlrev_b32 v9, 4, v9; v_lshlrev_b32 v8, 5, v0
		buffer_load_dwordx4 v[2:5], v1, s[0:3], 0 offen; buffer_load_dwordx2 v[6:7], v1, s[0:3], 0 offen offset:16; `
	if probes[0].scalar {
		p.groups, p.guest.WorkgroupSize = uint32(len(rows)), []*statefile.Word{word(1), word(1), word(1)}
		p.source = `s_lshl_b32 s17, s14, 5; s_buffer_load_dwordx8 s[48:55], s[0:3], s17; v_lshlrev_b32_e64 v9, 4, s14
			s_mov_b64 s[22:23], s[48:49]; s_mov_b64 s[24:25], s[50:51]; s_mov_b64 s[26:27], s[52:53]; `
	}
	p.source += "s_mov_b32 m0, -1; "
	for i := range probes {
		p.source += probes[i].storedAt(i * resultBytes * len(rows))
	}
	p.verify = func(t *testing.T, regions map[string][]byte) {
		width := int(target.Wave)
		for i := range probes {
			for n, wrong := 0, 0; n < len(rows) && wrong < 3; n++ {
				if !probes[i].check(t, thread{rows[n/width*width:][:width], n % width}, regions["out"][resultBytes*(i*len(rows)+n):]) {
					wrong++
				}
			}
		}
	}
	return p
}

// folded runs each probe on a few rows that are constants in the code.
func folded(target ct.Target, probes []probe, rowsOf func(probe int) [][3]uint64) program {
	var source strings.Builder
	size := 0
	for i := range probes {
		move := "v_mov_b32 v%d, %#x; "
		if probes[i].scalar {
			move = "s_mov_b32 s2%d, %#x; "
		}
		for _, row := range rowsOf(i) {
			for n := range 6 {
				fmt.Fprintf(&source, move, 2+n, uint32(row[n/2]>>(n%2*32)))
			}
			source.WriteString(probes[i].storedAt(size))
			size += resultBytes
		}
	}
	p := probeProgram(probes[0].name+" folded", target, make([]byte, 4), 1, size)
	p.source, p.guest.WorkgroupSize = "v_mov_b32 v9, 0; "+source.String(), []*statefile.Word{word(1), word(1), word(1)}
	p.guest.Tell = "descriptors"
	p.verify = func(t *testing.T, regions map[string][]byte) {
		out := regions["out"]
		for i := range probes {
			for _, row := range rowsOf(i) {
				probes[i].check(t, thread{[][3]uint64{row}, 0}, out)
				out = out[resultBytes:]
			}
		}
	}
	return p
}

// batched makes as few programs as will hold the probes. With fold, each also runs on constants.
func batched(target ct.Target, probes []probe, fold bool) (programs []program) {
	groups := map[string][]probe{}
	for _, p := range probes {
		key := fmt.Sprint(p.sources, p.scalar)
		groups[key] = append(groups[key], p)
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		for batch := range slices.Chunk(groups[key], perProgram) {
			programs = append(programs, atRunTime(target, batch))
			if rows := operands(batch[0].sources); fold {
				programs = append(programs, folded(target, batch, func(i int) (some [][3]uint64) {
					for n := range 3 {
						some = append(some, rows[(131*(3*i+n)+len(batch[i].name))%len(rows)])
					}
					return some
				}))
			}
		}
	}
	return programs
}
