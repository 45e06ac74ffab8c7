package execution

import (
	"fmt"
	"regexp"
	"strings"

	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	amdgpu "shadercache/translator/front/amdgpu/isa"
)

// A rule says what some ALU instructions compute.
type rule struct {
	mnemonics string
	// kinds are those of the result and the sources. T is the type that ends the mnemonic,
	// and a result of - means that there is only a flag.
	kinds string
	do    operation
	// syntax is the operand list, by default D, A, B, C as far as there are sources. D starts
	// as C, and VCC or SCC as C's lowest bit. A VCC straight after D takes the flag.
	syntax    string
	tolerance float64
	skip      func(a, b, c value) bool
}

// An operation is given the kind T too.
type operation func(k kind, a, b, c value) value

var (
	typeSuffix  = regexp.MustCompile(`_([fuib](?:16|32|64))`)
	suffixKinds = map[string]string{
		"f16": "h", "f32": "f", "f64": "d", "u16": "w", "b16": "w", "i16": "s",
		"u32": "u", "b32": "u", "i32": "i", "u64": "U", "b64": "U", "i64": "I",
	}
	placeholder = regexp.MustCompile(`\b[ABCD]\b`)
)

func register(file string, first int, k kind) string {
	if k.bits() == 64 {
		return fmt.Sprintf("%s[%d:%d]", file, first, first+1)
	}
	return fmt.Sprint(file, first)
}

func probesOf(target ct.Target, rules []rule) (probes []probe) {
	for _, r := range rules {
		for name := range strings.FieldsSeq(r.mnemonics) {
			if op := lookUp(target, name); op != nil {
				probes = append(probes, r.probe(target, op))
			}
		}
	}
	return probes
}

func (r rule) probe(target ct.Target, op *amdgpu.Op) probe {
	own := "u"
	if suffixes := typeSuffix.FindAllStringSubmatch(op.Name, -1); suffixes != nil {
		own = suffixKinds[suffixes[len(suffixes)-1][1]]
	}
	kinds := strings.ReplaceAll(r.kinds, "T", own)
	p := probe{
		name: op.Name, scalar: op.Name[0] == 's', result: kind(kinds[0]), tolerance: r.tolerance,
		sources: (kinds[1:] + strings.Repeat(kinds[len(kinds)-1:], 2))[:3],
	}
	packed := strings.HasPrefix(op.Name, "v_pk_")
	if own == "h" && p.tolerance >= fewULPs {
		p.tolerance = absolute
	}
	if r.syntax == "" {
		r.syntax = strings.TrimPrefix("D, A, B, C"[:3*len(kinds)-2], map[bool]string{true: "D, "}[kinds[0] == '-'])
	}
	file, first := "v", 0
	if p.scalar {
		file, first = "s", 20
	}
	p.source = op.Name + " " + placeholder.ReplaceAllStringFunc(r.syntax, func(name string) string {
		if name == "D" {
			return register(file, first+10, p.result)
		}
		return register(file, first+2+2*int(name[0]-'A'), kind(p.sources[name[0]-'A']))
	})
	if raw, ok := unknownToLLVM(target, op); ok {
		p.source = raw
	}
	hasFlag := p.scalar || strings.HasPrefix(r.syntax, "D, VCC") || kinds[0] == '-'
	p.source = withFlags(p.source, p.scalar, hasFlag, strings.Contains(op.Name, "x_") && kinds[0] == '-')

	// The PS5's 16-bit instructions keep the other half. On the PS4 that is known only of
	// v_cvt_f16_f32, which clears it.
	width := p.result.mask()
	if packed || p.result.bits() == 16 && target.ISA == contract.GCN {
		width = 0xFFFFFFFF
	}
	if p.result.bits() == 16 && !packed && op.Has(amdgpu.Pro) && target.ISA == contract.GCN {
		p.source += "; v_and_b32 v10, 0xffff, v10"
	}
	result := p.result
	read := func(t thread, shift int) (a, b, c value) {
		in := t.in()
		a, b, c = kind(p.sources[0]).read(in[0]>>shift), kind(p.sources[1]).read(in[1]>>shift), kind(p.sources[2]).read(in[2]>>shift)
		c.flag = in[2]&1 != 0
		return a, b, c
	}
	p.want = func(t thread) [4]uint32 {
		a, b, c := read(t, 0)
		v := r.do(kind(own[0]), a, b, c)
		bits := result.write(v)
		if packed {
			a, b, c = read(t, 16)
			bits |= result.write(r.do(kind(own[0]), a, b, c)) << 16
		}
		if result == '-' {
			return pair(t.in()[2], bit(v.flag))
		}
		return pair(t.in()[2]&^width|bits, bit(v.flag && hasFlag))
	}
	if r.skip != nil {
		p.skip = func(t thread) bool { return r.skip(read(t, 0)) || packed && r.skip(read(t, 16)) }
	}
	if packed && result == 'h' {
		p.result = 'p'
	}
	return p
}

// withFlags sets VCC or SCC before an instruction, and puts its flag in the result's third word.
func withFlags(instruction string, scalar, hasFlag, writesExec bool) string {
	const setVCC = "v_and_b32 v14, 1, v6; v_cmp_ne_u32 VCC, 0, v14; "
	switch {
	case scalar:
		return "s_bitcmp1_b32 s26, 0; " + instruction + "; s_cselect_b32 s32, 1, 0"
	case writesExec:
		return "s_mov_MASK SAVED, EXEC; " + instruction + "; v_mov_b32 v12, 1; s_mov_MASK EXEC, SAVED"
	case hasFlag:
		return setVCC + instruction + "; v_cndmask_b32 v12, 0, 1, VCC"
	case strings.Contains(instruction, "VCC") || strings.Contains(instruction, "fmas"):
		return setVCC + instruction
	}
	return instruction
}

// unknownToLLVM encodes what only the consoles have, as `op v10, v2, v4, v6`.
func unknownToLLVM(target ct.Target, op *amdgpu.Op) (string, bool) {
	code := uint32(op.Codes[generation(target)])
	sources := uint32(0)
	for i, t := range op.Src {
		if t != amdgpu.Void {
			sources |= uint32(258+2*i) << (9 * i)
		}
	}
	first := uint32(10)
	switch pro := target.ISA == contract.GCN && op.Has(amdgpu.Pro); {
	case pro && op.Family == amdgpu.VOP3P && op.Has(amdgpu.TwoHalves):
		first, sources = first|0x33<<26|code<<16|1<<14, sources|3<<27
	case pro && op.Family == amdgpu.VOP3P:
		first |= 0x33<<26 | code<<16
	case pro && op.Dst == amdgpu.Mask:
		first = 106 | 0x34<<26 | code<<17
	case pro:
		first |= 0x34<<26 | code&511<<17 | code>>9<<16
	case target.ISA == contract.RDNA2 && strings.Contains(" v_lshr_b32 v_ashr_i32 v_lshl_b32 v_dot2c_f32_f16 ", " "+op.Name+" "):
		return fmt.Sprintf(".long %#x", code&63<<25|10<<17|4<<9|258), true
	default:
		return "", false
	}
	return fmt.Sprintf(".long %#x, %#x", first, sources), true
}
