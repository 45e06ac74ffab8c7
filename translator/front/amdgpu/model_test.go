package amdgpu_test

import (
	"math/bits"
	"strings"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/front/amdgpu/isa"
)

// A modelWave runs the instructions of the random programs as AMD's manuals describe them, with
// none of the translator's code.
type modelWave struct {
	size   int
	sgprs  [128]uint32
	vgprs  [16][64]uint32
	scc    bool
	lds    []uint32
	buffer []uint32

	everActive uint64
	line       *ct.Line
}

// run reports whether the program ends soon enough.
func (w *modelWave) run(lines []ct.Line) bool {
	const maxSteps = 1000
	for pc, steps := 0, 0; steps < maxSteps; steps++ {
		w.line = &lines[pc]
		w.everActive |= w.exec()
		pc++
		switch name := w.line.Mnemonic; {
		case name == "s_endpgm":
			return true
		case strings.Contains(name, "branch"):
			if w.takes(name) {
				pc = w.line.Target
			}
		case name[0] == 's':
			w.scalar(name)
		default:
			w.vector(name)
		}
	}
	return false
}

func (w *modelWave) takes(branch string) bool {
	switch branch {
	case "s_cbranch_scc0", "s_cbranch_scc1":
		return w.scc == (branch == "s_cbranch_scc1")
	case "s_cbranch_vccz", "s_cbranch_vccnz":
		return (w.mask(isa.VCC) == 0) == (branch == "s_cbranch_vccz")
	case "s_cbranch_execz", "s_cbranch_execnz":
		return (w.exec() == 0) == (branch == "s_cbranch_execz")
	}
	return true
}

func (w *modelWave) word(o isa.Operand, lane int) uint32 {
	switch {
	case o >= isa.V0:
		return w.vgprs[o-isa.V0][lane]
	case o == isa.Literal:
		return w.line.Literal
	case o == isa.MinusOne:
		return ^uint32(0)
	case o >= isa.Zero:
		return uint32(o - isa.Zero)
	}
	return w.sgprs[o]
}

func (w *modelWave) read(o isa.Operand, wide bool) uint64 {
	switch low := w.word(o, 0); {
	case wide && o < isa.Zero:
		return uint64(w.sgprs[o+1])<<32 | uint64(low)
	case wide && o == isa.MinusOne:
		return ^uint64(0)
	default:
		return uint64(low)
	}
}

func (w *modelWave) write(o isa.Operand, wide bool, value uint64) {
	w.sgprs[o] = uint32(value)
	if wide {
		w.sgprs[o+1] = uint32(value >> 32)
	}
}

func (w *modelWave) mask(o isa.Operand) uint64 { return w.read(o, w.size == 64) }
func (w *modelWave) exec() uint64              { return w.mask(isa.Exec) }

var modelLogic = map[string]func(x, y uint64) uint64{
	"and":   func(x, y uint64) uint64 { return x & y },
	"or":    func(x, y uint64) uint64 { return x | y },
	"xor":   func(x, y uint64) uint64 { return x ^ y },
	"andn2": func(x, y uint64) uint64 { return x &^ y },
	"orn2":  func(x, y uint64) uint64 { return x | ^y },
}

func (w *modelWave) scalar(name string) {
	o, wide, verb := w.line.Operands, strings.HasSuffix(name, "64"), strings.Split(name, "_")[1]
	source := func(i int) uint64 { return w.read(o[i], wide) }
	result := func(to isa.Operand, value uint64) {
		w.write(to, wide, value)
		w.scc = w.read(to, wide) != 0
	}
	switch {
	case strings.Contains(name, "saveexec"):
		saved := w.exec()
		result(isa.Exec, modelLogic[verb](source(1), saved))
		w.write(o[0], wide, saved)
	case modelLogic[verb] != nil:
		result(o[0], modelLogic[verb](source(1), source(2)))
	case verb == "mov", verb == "cselect" && w.scc:
		w.write(o[0], wide, source(1))
	case verb == "cselect":
		w.write(o[0], wide, source(2))
	case verb == "wqm":
		var quads uint64
		for lane := range 64 {
			quads |= min(source(1)>>(lane&^3)&15, 1) << lane
		}
		result(o[0], quads)
	case verb == "bcnt1":
		w.sgprs[o[0]], w.scc = uint32(bits.OnesCount64(source(1))), source(1) != 0
	case name == "s_add_u32":
		sum := source(1) + source(2)
		w.sgprs[o[0]], w.scc = uint32(sum), sum>>32 != 0
	case name == "s_cmp_lt_u32":
		w.scc = source(0) < source(1)
	case name == "s_bitcmp1_b32":
		w.scc = source(0)>>source(1)&1 != 0
	case strings.HasPrefix(name, "s_cmp_eq"):
		w.scc = source(0) == source(1)
	case name != "s_nop":
		panic("the model lacks " + name)
	}
}

// vector computes for every active lane before it writes for any.
func (w *modelWave) vector(name string) {
	o, exec, offset := w.line.Operands, w.exec(), int(w.line.Literal)
	switch name {
	case "v_readfirstlane_b32":
		w.sgprs[o[0]] = w.word(o[1], bits.TrailingZeros64(exec)%64)
		return
	case "v_readlane_b32":
		w.sgprs[o[0]] = w.word(o[1], int(w.word(o[2], 0)))
		return
	case "v_writelane_b32":
		w.vgprs[o[0]-isa.V0][w.word(o[2], 0)] = w.word(o[1], 0)
		return
	}
	var flags uint64
	var results [64]uint32
	if o[0] >= isa.V0 {
		results = w.vgprs[o[0]-isa.V0]
	}
	for rest := exec; rest != 0; rest &= rest - 1 {
		lane := bits.TrailingZeros64(rest)
		x := w.word(o[1], lane)
		source := func(i int) uint32 { return w.word(o[i], lane) }
		switch name {
		case "v_mov_b32":
			results[lane] = x
		case "v_swap_b32":
			w.vgprs[o[1]-isa.V0][lane], results[lane] = results[lane], x
		case "v_and_b32":
			results[lane] = x & source(2)
		case "v_xor_b32":
			results[lane] = x ^ source(2)
		case "v_lshrrev_b32":
			results[lane] = source(2) >> x
		case "v_mad_u32_u24":
			results[lane] = x&0xffffff*(source(2)&0xffffff) + source(3)
		case "v_cndmask_b32":
			results[lane] = source(1 + int(w.mask(o[3])>>lane&1))
		case "v_mbcnt_lo_u32_b32":
			results[lane] = uint32(bits.OnesCount32(x&uint32(uint64(1)<<lane-1))) + source(2)
		case "v_cmp_lt_u32":
			if x < source(2) {
				flags |= 1 << lane
			}
		case "ds_swizzle_b32":
			from := lane ^ offset>>10
			results[lane] = w.word(o[1], from) * uint32(exec>>from&1)
		case "ds_read_b32":
			results[lane] = w.lds[x/4]
		case "ds_write_b32":
			w.lds[source(0)/4] = x
		case "ds_add_u32":
			w.lds[source(0)/4] += x
		case "buffer_store_dword":
			w.buffer[(int(x)+offset)/4] = source(0)
		default:
			panic("the model lacks " + name)
		}
	}
	if o[0] >= isa.V0 {
		w.vgprs[o[0]-isa.V0] = results
	} else {
		w.write(o[0], w.size == 64, flags)
	}
}
