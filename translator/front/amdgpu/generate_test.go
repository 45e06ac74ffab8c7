package amdgpu_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
)

// A generator writes a program of the constructs that compilers use, with stray instructions among
// them and a few of their own changed. That keeps many programs near the line between those whose
// threads may run apart and those whose threads may not.
//
// v0 is the thread's number, v1 to v3 its data, v4 a temporary, v5 the address of its results, v6
// mostly uniform, and v9 holds spills. s10 to s12 are numbers, s13 counts backward branches, s[14:15]
// is a mask from a number, and each open construct has masks of its own from s32 on.
type generator struct {
	*rand.Rand
	target  ct.Target
	stage   contract.Stage
	threads int

	text     strings.Builder
	kinds    []func()
	budget   int
	depth    int
	labels   int
	pending  []string // labels that stray branches go forward to
	placed   []string
	mutation int // one in so many of a construct's instructions is left out
}

const (
	resultWords = 5 // of each thread
	maxThreads  = 128
)

func newGenerator(seed, attempt uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, attempt)), target: []ct.Target{ct.PS4, ct.PS5, ct.PS5Wave32}[seed%3]}
	wave := int(g.target.Wave)
	g.stage, g.threads = contract.Compute, []int{wave, wave, 2 * wave, 2 * wave, wave + 8}[g.IntN(5)]
	if seed%7 == 0 {
		g.stage, g.threads = contract.Pixel, 4
	}
	g.budget, g.mutation = 4+g.IntN(20), []int{1000, 30, 10}[g.IntN(3)]
	g.kinds = []func(){g.vector, g.vector, g.vector, g.store, g.branch, g.loop}
	for _, kind := range []func(){g.scalar, g.masks, g.merge, g.uniform, g.uniform, g.spill, g.constantMask, g.crossLane, g.lds, g.jump, g.jump} {
		if g.IntN(3) == 0 {
			g.kinds = append(g.kinds, kind)
		}
	}
	return g
}

func (g *generator) add(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	g.text.WriteString(strings.ReplaceAll(line, "MASK", fmt.Sprint("b", g.target.Wave)) + "\n")
}

// construct adds the instructions of an idiom, but for a few.
func (g *generator) construct(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "; ") {
		if strings.HasSuffix(line, ":") || g.IntN(g.mutation) != 0 {
			g.add("%s", line)
		}
	}
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) pair(first int) string {
	if g.target.Wave == 32 {
		return fmt.Sprint("s", first)
	}
	return fmt.Sprintf("s[%d:%d]", first, first+1)
}

func (g *generator) named(name string) string {
	if g.target.Wave == 32 {
		return name + "_lo"
	}
	return name
}

func (g *generator) exec() string { return g.named("exec") }
func (g *generator) vcc() string  { return g.named("vcc") }
func (g *generator) flag() string { return g.oneOf(g.vcc(), g.pair(20), g.pair(22)) }
func (g *generator) anyMask() string {
	return g.oneOf(g.flag(), g.flag(), g.exec(), g.pair(32+4*g.IntN(2)))
}
func (g *generator) number() string   { return g.oneOf("s10", "s11", "s12") }
func (g *generator) data() string     { return g.oneOf("v1", "v2", "v3") }
func (g *generator) anyVGPR() string  { return g.oneOf("v0", "v1", "v2", "v3", "v6") }
func (g *generator) newLabel() string { g.labels++; return fmt.Sprint("L", g.labels) }

func (g *generator) compare(to string) {
	g.add("v_and_b32 v4, 15, %s\nv_cmp_lt_u32_e64 %s, v4, %d", g.anyVGPR(), to, g.IntN(17))
}

func (g *generator) vector() {
	switch kind := g.IntN(5); {
	case kind == 0 && g.target != ct.PS4 && g.IntN(2) == 0:
		g.add("v_swap_b32 %s, %s", g.data(), g.oneOf(g.data(), "v6"))
	case kind <= 1:
		g.add("v_mad_u32_u24 %s, %s, %d, %s", g.data(), g.anyVGPR(), g.IntN(60), g.anyVGPR())
	case kind == 2:
		g.add("v_xor_b32 %s, %s, %s", g.data(), g.number(), g.anyVGPR())
	case kind == 3:
		g.add("v_cndmask_b32_e64 %s, %s, %s, %s", g.data(), g.anyVGPR(), g.anyVGPR(), g.flag())
	default:
		g.compare(g.flag())
	}
}

func (g *generator) store() { g.add("buffer_store_dword %s, v5, s[0:3], 0 offen offset:16", g.data()) }

func (g *generator) scalar() {
	switch g.IntN(4) {
	case 0:
		g.add("s_bitcmp1_b32 %s, %d", g.number(), g.IntN(4))
	case 1:
		g.add("s_cselect_b32 %s, %s, %s", g.number(), g.number(), g.number())
	case 2:
		g.add("s_mov_b32 %s, %d", g.number(), 5*g.IntN(2))
	default:
		g.add("s_add_u32 %s, %s, %d", g.number(), g.number(), g.IntN(60))
	}
}

func (g *generator) masks() {
	switch kind := g.IntN(8); {
	case kind == 0:
		g.add("s_mov_MASK %s, %s", g.anyMask(), g.oneOf(g.anyMask(), g.anyMask(), "0", "-1"))
	case kind == 1:
		g.add("s_cselect_MASK %s, -1, %s", g.flag(), g.oneOf(g.anyMask(), "0"))
	case kind == 2:
		g.add("s_%s_saveexec_MASK %s, %s", g.oneOf("and", "or", "andn2"), g.flag(), g.anyMask())
	case kind == 3:
		g.add("s_wqm_MASK %s, %s", g.anyMask(), g.anyMask())
	case kind == 4 && g.target != ct.PS4:
		g.add("s_cmp_eq_u%d %s, 0", g.target.Wave, g.anyMask())
	default:
		g.add("s_%s_MASK %s, %s, %s", g.oneOf("and", "or", "xor", "andn2", "orn2"), g.anyMask(), g.anyMask(), g.anyMask())
	}
}

// merge replaces the active lanes of a mask, which may hold what was never one.
func (g *generator) merge() {
	to := g.pair(20)
	g.compare(g.vcc())
	g.construct("s_andn2_MASK %s, %s, %s; s_and_MASK %[4]s, %[4]s, %[3]s; s_or_MASK %[1]s, %[1]s, %[4]s", to, g.oneOf(to, to, g.pair(14)), g.exec(), g.vcc())
}

// uniform asks what every active lane can answer, unless v6 has been written under part of EXEC.
func (g *generator) uniform() {
	end := g.newLabel()
	switch g.IntN(5) {
	case 0:
		g.add("v_mov_b32 v6, %s", g.number())
		return
	case 1:
		g.add("v_readfirstlane_b32 %s, v6", g.number())
		return
	case 2:
		g.construct("v_cmp_lt_u32_e64 %s, v6, %d; s_cbranch_%s %s", g.vcc(), g.IntN(12), g.oneOf("vccz", "vccnz"), end)
	case 3:
		g.construct("s_bitcmp1_b32 %s, 0; s_cselect_MASK %s, -1, 0; s_and_MASK %[2]s, %s, %[2]s; s_cbranch_vccnz %[4]s", g.number(), g.vcc(), g.exec(), end)
	default:
		g.construct("s_and_MASK %s, %s, %s; s_cbranch_%s %s", g.vcc(), g.flag(), g.exec(), g.oneOf("scc0", "scc1"), end)
	}
	g.body()
	g.add("%s:", end)
}

func (g *generator) spill() {
	lane := g.IntN(3)
	if g.IntN(2) == 0 {
		g.add("v_writelane_b32 v9, %s, %d\nv_readlane_b32 %s, v9, %[2]d", g.number(), lane, g.number())
		return
	}
	g.add("v_writelane_b32 v9, s20, 4\nv_writelane_b32 v9, s21, 5")
	g.body()
	g.add("v_readlane_b32 s22, v9, 4\nv_readlane_b32 s23, v9, %d", 5-lane/2)
}

// constantMask has lanes that no comparison chose, often all or none in each half.
func (g *generator) constantMask() {
	first, halves := 20+2*g.IntN(2), []string{"0", "-1", fmt.Sprint(g.Uint32()>>1 | 128), "s21", g.number()}
	g.construct("s_mov_b32 s%d, %s; s_mov_b32 s%d, %s", first, g.oneOf(halves...), first+1, g.oneOf(halves...))
}

func (g *generator) crossLane() {
	lanes := min(g.threads, 32)
	switch kind := g.IntN(6); {
	case kind == 0:
		g.add("s_bcnt1_i32_MASK %s, %s", g.number(), g.anyMask())
	case kind == 1:
		g.add("ds_swizzle_b32 %s, %s offset:%d", g.data(), g.anyVGPR(), g.IntN(lanes)<<10|31)
	case kind == 2:
		g.add("v_mbcnt_lo_u32_b32_e64 %s, %s, 0", g.data(), g.oneOf("vcc_lo", "exec_lo", g.number()))
	case kind == 3 && g.stage == contract.Compute:
		g.add("v_writelane_b32 %s, %s, %d", g.data(), g.number(), g.IntN(4))
	case kind == 4 && g.stage == contract.Compute:
		g.add("v_readlane_b32 %s, %s, %d", g.number(), g.anyVGPR(), g.IntN(4))
	default:
		g.add("v_readfirstlane_b32 %s, %s", g.number(), g.anyVGPR())
	}
}

// lds keeps to the wave's own words, and has no barrier.
func (g *generator) lds() {
	if g.stage == contract.Compute {
		g.add("v_xor_b32 v4, %d, v0\nv_mad_u32_u24 v4, v4, 4, 0", g.IntN(32))
		g.add(g.oneOf("ds_read_b32 %s, v4", "ds_read_b32 %s, v4", "ds_write_b32 v4, %s", "ds_add_u32 v4, %s"), g.data())
	}
}

// jump goes anywhere, into and out of constructs.
func (g *generator) jump() {
	label := g.newLabel()
	switch kind := g.IntN(5); {
	case kind == 0 && len(g.placed) > 0:
		g.add("s_add_u32 s13, s13, 1\ns_cmp_lt_u32 s13, 4\ns_cbranch_scc1 %s", g.oneOf(g.placed...))
	case kind == 1:
		g.add("%s:", label)
		g.placed = append(g.placed, label)
	default:
		g.add("s_%s %s", g.oneOf("branch", "cbranch_execz", "cbranch_execz", "cbranch_execnz", "cbranch_vccnz", "cbranch_scc0"), label)
		g.pending = append(g.pending, label)
	}
}

func (g *generator) branch() {
	saved, exec, other, end := g.pair(32+4*g.depth), g.exec(), g.newLabel(), g.newLabel()
	condition := g.flag()
	if g.IntN(4) != 0 {
		g.compare(condition)
	}
	g.construct("s_and_saveexec_MASK %s, %s", saved, condition)
	hasElse := g.IntN(2) == 0
	if hasElse {
		g.construct("s_xor_MASK %s, %s, %[1]s", saved, exec)
	}
	g.construct("s_cbranch_%s %s", g.oneOf("execz", "execz", "execz", "scc0"), other)
	g.body()
	g.add("%s:", other)
	if hasElse {
		g.construct("s_or_saveexec_MASK %s, %[1]s; s_xor_MASK %s, %[2]s, %[1]s; s_cbranch_execz %[3]s", saved, exec, end)
		g.body()
	}
	g.construct("%s:; s_or_MASK %s, %[2]s, %s", end, exec, saved)
}

// loop goes round a few times in each lane: as LLVM writes it, as ACO does, or for the whole wave.
func (g *generator) loop() {
	first, second, exec, vcc := g.pair(32+4*g.depth), g.pair(34+4*g.depth), g.exec(), g.vcc()
	again, end, count := g.newLabel(), g.newLabel(), fmt.Sprint("v", 10+g.depth)
	countDown := func() { g.add("v_lshrrev_b32 %s, 1, %[1]s\nv_cmp_lt_u32_e64 %s, %[1]s, 1", count, vcc) }
	g.add("v_and_b32 %s, 7, %s", count, g.anyVGPR())
	switch g.IntN(3) {
	case 0:
		g.construct("s_mov_MASK %s, 0; %s:", first, again)
		g.body()
		countDown()
		g.construct("s_or_MASK %s, %s, %[1]s; s_andn2_MASK %[3]s, %[3]s, %[1]s; s_cbranch_execnz %[4]s; s_or_MASK %[3]s, %[3]s, %[1]s", first, vcc, exec, again)
	case 1:
		g.construct("s_mov_MASK %s, %s; s_mov_MASK %s, %[2]s; %[4]s:; s_mov_MASK %[2]s, %[3]s", first, exec, second, again)
		countDown()
		g.construct("s_andn2_MASK %s, %[1]s, %s; s_cbranch_scc0 %s; s_mov_MASK %s, %[1]s", second, vcc, end, exec)
		g.body()
		g.construct("s_branch %s; %s:; s_mov_MASK %s, %s", again, end, exec, first)
	default:
		counter := 60 + g.depth
		g.add("s_mov_b32 s%d, 0\n%s:", counter, again)
		g.body()
		g.add("s_add_u32 s%d, s%[1]d, 1\ns_cmp_lt_u32 s%[1]d, %d\ns_cbranch_scc1 %s", counter, 1+g.IntN(3), again)
	}
}

func (g *generator) body() {
	const maxDepth = 4
	g.depth++
	for n := 1 + g.IntN(3); n > 0 && g.budget > 0 && g.depth <= maxDepth; n-- {
		g.statement()
	}
	g.depth--
}

func (g *generator) statement() {
	g.budget--
	if n := len(g.pending); n > 0 && g.IntN(3) == 0 {
		g.add("%s:", g.pending[n-1])
		g.pending = g.pending[:n-1]
	}
	g.kinds[g.IntN(len(g.kinds))]()
}

const resultAddress = 0x10000

// program defines every register before its random part, and stores the thread's data after it.
func (g *generator) program() string {
	if g.stage == contract.Pixel {
		g.add("v_mbcnt_lo_u32_b32_e64 v0, -1, 0\ns_mov_b32 s4, 0")
	}
	g.add("s_mov_b32 s0, %d\ns_mov_b32 s1, 0\ns_mov_b32 s2, %d\ns_mov_b32 s3, %d\ns_mov_b32 m0, -1", resultAddress, 4*resultWords*maxThreads, 3<<28)
	g.add("s_mov_b32 s10, 5\ns_mov_b32 s11, s4\ns_add_u32 s12, s4, 7\ns_mov_b32 s13, 0\ns_add_u32 s14, s4, 0x5a5\ns_mov_b32 s15, s14")
	for r := 20; r < 52; r += 2 {
		g.add("s_mov_b64 s[%d:%d], 0", r, r+1)
	}
	g.add("s_mov_b64 s[60:61], 0\ns_mov_b64 s[62:63], 0\ns_mov_b32 s64, 0\ns_mov_b64 s[30:31], exec")
	g.add("v_mad_u32_u24 v1, v0, 37, 0\nv_lshrrev_b32 v2, 1, v0\nv_mov_b32 v3, 9\nv_mad_u32_u24 v5, v0, %d, 0\nv_mov_b32 v6, s12", 4*resultWords)
	g.add("v_mov_b32 v9, 0\nv_writelane_b32 v9, s20, 4\nv_writelane_b32 v9, s21, 5")
	for count := 10; count < 15; count++ {
		g.add("v_mov_b32 v%d, 0", count)
	}
	if g.stage == contract.Compute {
		g.add("v_mad_u32_u24 v4, v0, 4, 0\nds_write_b32 v4, v1")
	}
	g.compare(g.vcc())
	for g.budget > 0 {
		g.statement()
	}
	for _, label := range g.pending {
		g.add("%s:", label)
	}
	g.add("s_mov_b64 exec, s[30:31]\nv_mov_b32 v4, %s", g.oneOf("s10", "v6", "v6", "v6"))
	for n := range 4 {
		g.add("buffer_store_dword v%d, v5, s[0:3], 0 offen offset:%d", 1+n, 4*n)
	}
	g.add("s_endpgm")
	return g.text.String()
}
