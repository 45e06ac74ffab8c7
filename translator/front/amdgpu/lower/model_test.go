package lower_test

import (
	"flag"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
)

// Random programs that no compiler would write, with any graph of branches, must leave
// what a direct model of a wave leaves.

var (
	modelSeed     = flag.Uint64("model-seed", 1, "the first seed for TestAgreesWithAModelOfTheWave")
	modelPrograms = flag.Uint64("model-programs", 60, "how many programs it runs")
)

type wave struct {
	size  int
	pc    int
	v     [4][64]uint32
	s     [4]uint32 // s10 to s13; the last is fuel for backward branches
	masks [5]uint64 // EXEC, VCC, and three more
	scc   bool
	lds   [64]uint32
}

const (
	exec = iota
	vcc
)

func (w *wave) all() uint64 { return 1<<w.size - 1 }

// lanes computes for every active lane before it writes for any.
func (w *wave) lanes(to *[64]uint32, value func(lane int) uint32) {
	result := *to
	for lane := range w.size {
		if w.masks[exec]>>lane&1 != 0 {
			result[lane] = value(lane)
		}
	}
	*to = result
}

type modelStep struct {
	text string
	run  func(w *wave)
}

type generator struct {
	*rand.Rand
	target ct.Target
	steps  []modelStep
}

func (g *generator) add(run func(w *wave), format string, args ...any) {
	format = strings.ReplaceAll(format, "MASK", fmt.Sprint("b", g.target.Wave))
	g.steps = append(g.steps, modelStep{fmt.Sprintf(format, args...), run})
}

func (g *generator) mask(n int) string {
	if g.target.Wave == 32 {
		return [...]string{"exec_lo", "vcc_lo", "s20", "s21", "s23"}[n]
	}
	return [...]string{"exec", "vcc", "s[20:21]", "s[22:23]", "s[24:25]"}[n]
}

func (g *generator) vector() {
	d, a, b, s, m := 1+g.IntN(3), g.IntN(4), g.IntN(4), g.IntN(3), 1+g.IntN(4)
	switch k := g.Uint32N(60); g.IntN(4) {
	case 0:
		g.add(func(w *wave) { w.lanes(&w.v[d], func(i int) uint32 { return w.v[a][i]&0xffffff*k + w.v[b][i] }) }, "v_mad_u32_u24 v%d, v%d, %d, v%d", d, a, k, b)
	case 1:
		g.add(func(w *wave) { w.lanes(&w.v[d], func(i int) uint32 { return w.s[s] ^ w.v[a][i] }) }, "v_xor_b32 v%d, s1%d, v%d", d, s, a)
	case 2:
		g.add(func(w *wave) {
			w.lanes(&w.v[d], func(i int) uint32 { return w.v[[...]int{a, b}[w.masks[m]>>i&1]][i] })
		}, "v_cndmask_b32_e64 v%d, v%d, v%d, %s", d, a, b, g.mask(m))
	default:
		g.add(func(w *wave) {
			w.masks[m] = 0
			for i := range w.size {
				if w.v[a][i]&63 < k {
					w.masks[m] |= w.masks[exec] & (1 << i)
				}
			}
		}, "v_and_b32 v4, 63, v%d\nv_cmp_lt_u32_e64 %s, v4, %d", a, g.mask(m), k)
	}
}

func (g *generator) masks() {
	d, a, b := g.IntN(5), g.IntN(5), g.IntN(5)
	set := func(value func(x, y uint64) uint64) func(*wave) {
		return func(w *wave) { w.masks[d] = value(w.masks[a], w.masks[b]); w.scc = w.masks[d] != 0 }
	}
	operands := fmt.Sprintf("%s, %s, %s", g.mask(d), g.mask(a), g.mask(b))
	switch saved := 1 + g.IntN(4); g.IntN(7) {
	case 0:
		g.add(set(func(x, y uint64) uint64 { return x | y }), "s_or_MASK %s", operands)
	case 1:
		g.add(set(func(x, y uint64) uint64 { return x &^ y }), "s_andn2_MASK %s", operands)
	case 2:
		g.add(set(func(x, y uint64) uint64 { return x ^ y }), "s_xor_MASK %s", operands)
	case 3:
		g.add(func(w *wave) { w.masks[d] = w.masks[a] }, "s_mov_MASK %s, %s", g.mask(d), g.mask(a))
	case 4:
		g.add(func(w *wave) {
			if w.masks[d] = w.masks[b] & w.all(); w.scc {
				w.masks[d] = w.all()
			}
		}, "s_cselect_MASK %s, -1, %s", g.mask(d), g.mask(b))
	default:
		g.add(func(w *wave) {
			w.masks[saved], w.masks[exec] = w.masks[exec], w.masks[exec]&w.masks[a]
			w.scc = w.masks[exec] != 0
		}, "s_and_saveexec_MASK %s, %s", g.mask(saved), g.mask(a))
	}
}

// constantMask has lanes that no comparison chose, often all or none in each half.
func (g *generator) constantMask() {
	m, halves := 1+g.IntN(4), [...]uint32{0, ^uint32(0), g.Uint32()}
	low, high := halves[g.IntN(3)], halves[g.IntN(3)]
	set := func(w *wave) { w.masks[m] = (uint64(high)<<32 | uint64(low)) & w.all() }
	if g.target.Wave == 32 {
		g.add(set, "s_mov_b32 %s, %#x", g.mask(m), low)
		return
	}
	names := [...][2]string{vcc: {"vcc_lo", "vcc_hi"}, {"s20", "s21"}, {"s22", "s23"}, {"s24", "s25"}}[m]
	g.add(set, "s_mov_b32 %s, %#x\ns_mov_b32 %s, %#x", names[0], low, names[1], high)
}

func (g *generator) scalar() {
	d, a, b, k := g.IntN(3), g.IntN(3), g.IntN(3), g.Uint32N(60)
	switch g.IntN(4) {
	case 0:
		g.add(func(w *wave) { w.scc = w.s[a]>>(k&3)&1 != 0 }, "s_bitcmp1_b32 s1%d, %d", a, k&3)
	case 1:
		g.add(func(w *wave) {
			if w.scc {
				w.s[d] = w.s[a]
			} else {
				w.s[d] = w.s[b]
			}
		}, "s_cselect_b32 s1%d, s1%d, s1%d", d, a, b)
	case 2:
		g.add(func(w *wave) { w.s[d] = w.s[a] }, "v_writelane_b32 v9, s1%d, %d\nv_readlane_b32 s1%d, v9, %[2]d", a, k&31, d)
	default:
		g.add(func(w *wave) { w.s[d], w.scc = w.s[a]+k, w.s[a]+k < k }, "s_add_u32 s1%d, s1%d, %d", d, a, k)
	}
}

func (g *generator) crossLane() {
	d, a, s, m := 1+g.IntN(3), g.IntN(4), g.IntN(3), g.IntN(5)
	switch k := g.IntN(32); g.IntN(4) {
	case 0:
		g.add(func(w *wave) { w.s[s] = w.v[a][bits.TrailingZeros64(w.masks[exec])%64] }, "v_readfirstlane_b32 s1%d, v%d", s, a)
	case 1:
		g.add(func(w *wave) { w.s[s] = uint32(bits.OnesCount64(w.masks[m])); w.scc = w.s[s] != 0 }, "s_bcnt1_i32_MASK s1%d, %s", s, g.mask(m))
	case 2:
		g.add(func(w *wave) { w.v[d][k] = w.s[s] }, "v_writelane_b32 v%d, s1%d, %d", d, s, k)
	default:
		g.add(func(w *wave) {
			w.lanes(&w.v[d], func(i int) uint32 { return w.v[a][i^k] * uint32(w.masks[exec]>>(i^k)&1) })
		}, "ds_swizzle_b32 v%d, v%d offset:%d", d, a, k<<10|31)
	}
}

// lds keeps to the wave's own words, and has no barrier.
func (g *generator) lds() {
	d, k := 1+g.IntN(3), g.IntN(32)
	const address = "v_xor_b32 v4, %d, v0\nv_lshlrev_b32 v4, 2, v4\n"
	if g.IntN(2) == 0 {
		g.add(func(w *wave) { w.lanes(&w.v[d], func(i int) uint32 { return w.lds[i^k] }) }, address+"ds_read_b32 v%d, v4", k, d)
		return
	}
	g.add(func(w *wave) {
		for i := range w.size {
			if w.masks[exec]>>i&1 != 0 {
				w.lds[i^k] = w.v[d][i]
			}
		}
	}, address+"ds_write_b32 v4, v%d", k, d)
}

func (g *generator) branch(length int) {
	to := min(len(g.steps)+2+g.IntN(8), length)
	jump := func(taken func(w *wave) bool) func(*wave) {
		return func(w *wave) {
			if taken(w) {
				w.pc = to
			}
		}
	}
	switch g.IntN(8) {
	case 6:
		g.add(jump(func(*wave) bool { return true }), "s_branch L%d", to)
	case 7:
		g.add(jump(func(w *wave) bool { return w.masks[exec] != 0 }), "s_cbranch_execnz L%d", to)
	case 0:
		to = g.IntN(len(g.steps) + 1)
		g.add(jump(func(w *wave) bool { w.s[3]--; w.scc = int32(w.s[3]) > 0; return w.scc }),
			"s_sub_u32 s13, s13, 1\ns_cmp_gt_i32 s13, 0\ns_cbranch_scc1 L%d", to)
	case 1:
		g.add(jump(func(w *wave) bool { return w.masks[vcc] != 0 }), "s_cbranch_vccnz L%d", to)
	case 2, 3:
		g.add(jump(func(w *wave) bool { return !w.scc }), "s_cbranch_scc0 L%d", to)
	default:
		g.add(jump(func(w *wave) bool { return w.masks[exec] == 0 }), "s_cbranch_execz L%d", to)
	}
}

func (g *generator) source() string {
	var text strings.Builder
	fmt.Fprintf(&text, `s_mov_b64 s[30:31], exec
		s_mov_b32 m0, -1
		s_mov_b32 s10, 5
		s_mov_b32 s11, s4
		s_mov_b32 s12, 0x77
		s_mov_b32 s13, 6
		v_mul_u32_u24 v1, 37, v0
		v_lshrrev_b32 v2, 1, v0
		v_mov_b32 v3, 9
		v_lshlrev_b32 v5, 2, v0
		ds_write_b32 v5, v1
		v_cmp_gt_u32 %s, 40, v0
		s_mov_b64 s[20:21], 0
		s_mov_b64 s[22:23], 0
		s_mov_b64 s[24:25], 0
		s_cmp_eq_u32 0, 0
		`, g.mask(vcc))
	for i, step := range g.steps {
		fmt.Fprintf(&text, "L%d: %s\n", i, step.text)
	}
	fmt.Fprintf(&text, "L%d: s_mov_b64 exec, s[30:31]\nv_lshlrev_b32 v5, 2, v5\nv_mov_b32 v0, s10\nbuffer_store_dwordx4 v[0:3], v5, s[0:3], 0 offen\ns_endpgm\n", len(g.steps))
	return text.String()
}

func (g *generator) expected(threads int) (words []uint32) {
	for first := 0; first < threads; first += int(g.target.Wave) {
		w := wave{size: int(g.target.Wave), s: [4]uint32{5, 0, 0x77, 6}, scc: true}
		w.masks[exec] = w.all()
		for i := range w.size {
			id := uint32(first + i)
			if w.v[0][i], w.v[1][i], w.v[2][i], w.v[3][i], w.lds[i] = id, 37*id, id>>1, 9, 37*id; id < 40 {
				w.masks[vcc] |= 1 << i
			}
		}
		for w.pc < len(g.steps) {
			w.pc++
			g.steps[w.pc-1].run(&w)
		}
		for i := range w.size {
			words = append(words, w.s[0], w.v[1][i], w.v[2][i], w.v[3][i])
		}
	}
	return words
}

func randomProgram(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), target: []ct.Target{ct.PS4, ct.PS5, ct.PS5Wave32}[seed%3]}
	length := 6 + g.IntN(30)
	kinds := []func(){g.vector, g.vector, g.vector, g.masks, g.masks, func() { g.branch(length) }}
	for _, kind := range []func(){g.scalar, g.constantMask, g.crossLane, g.lds, func() { g.branch(length) }} {
		if g.IntN(2) == 0 {
			kinds = append(kinds, kind)
		}
	}
	for len(g.steps) < length {
		kinds[g.IntN(len(kinds))]()
	}
	return g
}

func TestAgreesWithAModelOfTheWave(t *testing.T) {
	word := func(w uint32) *statefile.Word { return new(statefile.Word(w)) }
	for seed := *modelSeed; seed < *modelSeed+*modelPrograms; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := randomProgram(seed)
			threads := g.target.Wave << (seed / 3 % 2)
			const address, userData, groupID, ldsSize = 0x10000, 4 << 1, 1 << 7, 1 << 15
			guest := &check.Console{ExpectMemory: []check.ExpectedRegion{{
				Region: statefile.Region{Name: "out", Address: address, Hex: ct.Words(g.expected(int(threads))...)},
			}}}
			guest.Bytes, guest.WaveSize = ct.Assemble(t, g.target, g.source()), word(g.target.Wave)
			guest.Rsrc1, guest.Rsrc2 = word(0), word(userData|groupID|ldsSize)
			guest.WorkgroupSize = []*statefile.Word{word(threads), word(1), word(1)}
			guest.UserSGPRs = []statefile.Word{address, 0, statefile.Word(16 * threads), 3 << 28}
			guest.Memory = []statefile.Region{{Name: "out", Address: address, Size: statefile.Word(16 * threads)}}
			defer func() {
				if t.Failed() {
					t.Logf("%v, %d threads:\n%s", g.target, threads, g.source())
				}
			}()
			checktest.Run(t, &check.Case{ISA: g.target.ISA.String(), Stage: contract.Compute, Dispatch: [3]uint32{1, 1, 1}, Guest: guest},
				check.Options{Unoptimized: seed%11 == 0})
		})
	}
}
