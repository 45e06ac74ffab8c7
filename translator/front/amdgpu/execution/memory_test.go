package execution

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	ct "shadercache/internal/testsupport/consoletest"
)

var _ = suite("memory", func() (programs []program) {
	for _, target := range consoles {
		for _, s := range spaces {
			probes := slices.Concat(s.accessProbes(target), s.atomicProbes(target))
			if s.prefix == "ds_" {
				probes = append(probes, s.pairProbes()...)
			}
			if s.suffix == " gds" { // the same code as for LDS, but for the address
				probes = slices.DeleteFunc(probes, func(p probe) bool { return strings.Contains(p.name, "64") || strings.Contains(p.name, "d16") })
			}
			programs = append(programs, batched(target, probes, false)...)
		}
	}
	return programs
})

// A space is a kind of memory in which each thread has a cell of its own. The cell's first
// 16 bytes start as the operands A and B.
type space struct {
	prefix, suffix string
	// operands spells those of an access at an offset in the cell. Either register may be empty.
	operands  func(returned, data string, offset int) string
	setUp     func(offset int) string
	fill, get string
}

const (
	fillBuffer = "buffer_store_dwordx4 v[2:5], v1, s[8:11], 0 offen; s_waitcnt 0; "
	getBuffer  = "; s_waitcnt 0; buffer_load_dwordx4 v[24:27], v1, s[8:11], 0 offen glc"
)

func join(operands ...string) string {
	return strings.Join(slices.DeleteFunc(operands, func(s string) bool { return s == "" }), ", ")
}

func dataShare(address, suffix, m0 string) space {
	return space{
		prefix: "ds_", suffix: suffix,
		operands: func(returned, data string, offset int) string {
			return fmt.Sprintf("%s offset:%d", join(returned, address, data), offset)
		},
		fill: fmt.Sprintf("s_mov_b32 m0, %s; ds_write_b128 %s, v[2:5]%s; ", m0, address, suffix),
		get:  fmt.Sprintf("; ds_read_b128 v[24:27], %s%s", address, suffix),
	}
}

var spaces = []space{
	{prefix: "buffer_", fill: fillBuffer, get: getBuffer, operands: func(returned, data string, offset int) string {
		if data == "" {
			data = returned
		}
		return fmt.Sprintf("%s, v1, s[8:11], 0 offen offset:%d", data, offset)
	}},
	{
		prefix: "flat_", fill: fillBuffer, get: getBuffer,
		setUp: func(offset int) string {
			return fmt.Sprintf("v_or_b32 v16, %d, v1; v_mad_u64_u32 v[16:17], SAVED, v16, 1, s[12:13]; ", offset)
		},
		operands: func(returned, data string, _ int) string { return join(returned, "v[16:17]", data) },
	},
	{prefix: "global_", fill: fillBuffer, get: getBuffer, operands: func(returned, data string, offset int) string {
		return fmt.Sprintf("%s offset:%d", join(returned, "v1", data, "s[12:13]"), offset)
	}},
	{
		prefix: "scratch_", fill: "v_and_b32 v16, 32, v1; scratch_store_dwordx4 v16, v[2:5], off; ", get: "; scratch_load_dwordx4 v[24:27], v16, off",
		operands: func(returned, data string, offset int) string {
			return fmt.Sprintf("%s offset:%d", join(returned, "v16", data, "off"), offset)
		},
	},
	dataShare("v8", "", "-1"),
	dataShare("v1", " gds", "0xffff"),
}

func (s *space) access(mnemonic, returned, data string, offset int) string {
	source := s.fill
	if s.setUp != nil {
		source += s.setUp(offset)
	}
	return source + mnemonic + " " + s.operands(returned, data, offset) + s.suffix
}

func vgprs(first, count int) string {
	if count == 1 {
		return fmt.Sprint("v", first)
	}
	return fmt.Sprintf("v[%d:%d]", first, first+count-1)
}

func bytesOf(low, high uint64) []byte {
	return binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, low), high)
}

func wordsOf(data []byte) (w [4]uint32) {
	for i := range w {
		w[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
	return w
}

const cellIsResult = "; v_mov_b32 v10, v24; v_mov_b32 v11, v25; v_mov_b32 v12, v26; v_mov_b32 v13, v27"

var accessSizes = []struct {
	loads, stores string
	size, offset  int
	signed        bool
}{
	{"load_ubyte read_u8", "store_byte write_b8", 1, 3, false}, {"load_sbyte read_i8", "", 1, 9, true},
	{"load_ushort load_short read_u16", "store_short write_b16", 2, 2, false}, {"load_sshort read_i16", "", 2, 8, true},
	{"load_dword read_b32", "store_dword write_b32", 4, 4, false}, {"load_dwordx2 read_b64", "store_dwordx2 write_b64", 8, 8, false},
	{"load_dwordx3 read_b96", "store_dwordx3 write_b96", 12, 0, false}, {"load_dwordx4 read_b128", "store_dwordx4 write_b128", 16, 0, false},
}

func (s *space) accessProbes(target ct.Target) (probes []probe) {
	for _, a := range accessSizes {
		registers := (a.size + 3) / 4
		for _, form := range []struct {
			suffix    string
			at, width int // the bytes of the register that take part
		}{{"", 0, 4 * registers}, {"_d16", 0, 2}, {"_d16_hi", 2, 2}} {
			for name := range strings.FieldsSeq(a.loads + " " + a.stores) {
				if name = s.prefix + name + form.suffix; lookUp(target, name) == nil {
					continue
				}
				p := probe{name: name + s.suffix, sources: "UUU", source: s.access(name, vgprs(10, registers), "", a.offset)}
				p.want = func(t thread) [4]uint32 {
					loaded, result := bytesOf(t.in()[0], t.in()[1])[a.offset:][:a.size], bytesOf(t.in()[2], 0)
					extension := byte(bit(a.signed && loaded[a.size-1] >= 0x80)) * 0xFF
					copy(result[form.at:][:form.width], append(loaded, extension, extension, extension))
					return wordsOf(result)
				}
				if strings.Contains(name, "store") || strings.Contains(name, "write") {
					p.source = s.access(name, "", vgprs(4, registers), a.offset) + s.get + cellIsResult
					p.want = func(t thread) [4]uint32 {
						cell := bytesOf(t.in()[0], t.in()[1])
						copy(cell[a.offset:][:a.size], bytesOf(t.in()[1], t.in()[2])[form.at:])
						return wordsOf(cell)
					}
				}
				probes = append(probes, p)
			}
		}
	}
	return probes
}

func equal(k kind, a, b value) bool { return comparison("eq")(k, a, b, b).flag }

// Each takes what memory held, the data, and a second operand if there is one.
var atomics = map[string]operation{
	"swap": reversed(same), "add": add, "sub": sub, "rsub": reversed(sub), "min": least, "max": most,
	"and": ints(func(a, b, _ uint64) uint64 { return a & b }), "or": ints(func(a, b, _ uint64) uint64 { return a | b }),
	"xor": ints(func(a, b, _ uint64) uint64 { return a ^ b }), "mskor": ints(func(a, b, c uint64) uint64 { return a&^b | c }),
	"inc":     ints(func(a, b, _ uint64) uint64 { return (a + 1) * bit(a < b) }),
	"dec":     ints(func(a, b, _ uint64) uint64 { return [2]uint64{a - 1, b}[bit(a == 0 || a > b)] }),
	"wrap":    ints(func(a, b, c uint64) uint64 { return [2]uint64{a + c, a - b}[bit(a >= b)] }),
	"cmpswap": func(k kind, a, b, c value) value { return [2]value{a, b}[bit(equal(k, a, c))] },
	"cmpst":   func(k kind, a, b, c value) value { return [2]value{a, c}[bit(equal(k, a, b))] },
}

func (s *space) atomicProbes(target ct.Target) (probes []probe) {
	for _, name := range slices.Sorted(maps.Keys(atomics)) {
		for _, k := range []kind("uifUId") {
			for _, returns := range []bool{false, true} {
				mnemonic := s.atomicName(name, k, returns)
				if lookUp(target, mnemonic) != nil && (returns || s.prefix == "ds_" || name == "add") {
					probes = append(probes, s.atomicProbe(mnemonic, name, k, returns))
				}
			}
		}
	}
	return probes
}

func (s *space) atomicName(name string, k kind, returns bool) string {
	class := strings.ToLower(strings.ReplaceAll(string(k), "d", "f"))
	if s.prefix == "ds_" {
		if class == "u" && strings.Contains("swap and or xor mskor wrap cmpst", name) {
			class = "b"
		}
		return fmt.Sprintf("ds_%s_%s%s%d", strings.ReplaceAll(name, "swap", "wrxchg"), map[bool]string{true: "rtn_"}[returns], class, k.bits())
	}
	if class = strings.ReplaceAll(class, "i", "s"); class == "u" && name != "min" && name != "max" {
		class = ""
	}
	return s.prefix + "atomic_" + class + name + map[uint]string{64: "_x2"}[k.bits()]
}

func (s *space) atomicProbe(mnemonic, name string, k kind, returns bool) probe {
	n, count := int(k.bits()/32), 1
	if strings.Contains("mskor wrap cmpswap cmpst", name) && name != "swap" && name != "or" {
		count = 2
	}
	source := "v_mov_b32 v20, v4; v_mov_b32 v21, v5; " + fmt.Sprintf("v_mov_b32 v%d, v6; v_mov_b32 v%d, v7; ", 20+n, 21+n)
	data, returned, glc := vgprs(20, n*count), "", ""
	if s.prefix == "ds_" && count == 2 {
		data = join(vgprs(20, n), vgprs(20+n, n))
	}
	if returns {
		returned, glc = vgprs(20, n), map[bool]string{false: " glc"}[s.prefix == "ds_"]
	}
	source += s.access(mnemonic, returned, data, 0) + glc + s.get + "; v_mov_b32 v10, v24; v_mov_b32 v11, v25; v_mov_b32 v12, v20"
	if n == 2 {
		source += "; v_mov_b32 v13, v21"
	}
	// Integers of either sign have the same edge values, so they can share a program.
	sources := strings.NewReplacer("i", "u", "I", "U").Replace(strings.Repeat(string(k), 3))
	p := probe{name: mnemonic + s.suffix, source: source, sources: sources, result: k, tolerance: eitherZero}
	p.want = func(t thread) [4]uint32 {
		in := t.in()
		now := k.write(atomics[name](k, k.read(in[0]), k.read(in[1]), k.read(in[2])))
		return pair(in[0]&^k.mask()|now, [2]uint64{in[1], in[0]}[bit(returns)]&k.mask())
	}
	p.skip = func(t thread) bool { return anyNaN(k.read(t.in()[0]), k.read(t.in()[1]), value{}) }
	return p
}

// pairProbes covers the forms with two addresses. The thread's two places are one stride
// apart, and start as A and B.
func (s *space) pairProbes() (probes []probe) {
	for _, stride := range []string{"", "st64"} {
		for n := 1; n <= 2 && s.suffix == ""; n++ {
			width := fmt.Sprint("_b", 32*n)
			mask, apart := ^uint64(0)>>(64-32*n), 4*n
			// With a stride of 64, the places of all threads interleave.
			address := "v_mov_b32 v16, v8; "
			if stride != "" {
				address, apart = fmt.Sprintf("v_mul_u32_u24 v16, %d, v0; s_barrier; ", 4*n), 64*apart
			}
			each := func(format string, first, second int) string {
				return fmt.Sprintf(format+" offset:%[3]d; ", width, vgprs(first, n), apart) + fmt.Sprintf(format+" offset:%[3]d; ", width, vgprs(second, n), 2*apart)
			}
			fill, get := address+each("ds_write%s v16, %s", 2, 4), each("ds_read%s %s, v16", 10, 10+n)
			add := func(name, operands, after string, first, second int) {
				name = "ds_" + strings.ReplaceAll(name, "2", "2"+stride) + width
				probes = append(probes, probe{
					name: name, sources: "UUU", source: fill + name + " " + operands + " offset0:2 offset1:1; " + after + "s_barrier",
					want: func(t thread) [4]uint32 {
						if n == 2 {
							return pair(t.in()[first], t.in()[second])
						}
						return pair(t.in()[first]&mask|t.in()[second]<<32, 0)
					},
				})
			}
			data := join("v16", vgprs(6, n), vgprs(4, n))
			add("read2", vgprs(10, 2*n)+", v16", "", 1, 0)
			add("write2", data, get, 1, 2)
			add("wrxchg2_rtn", join(vgprs(10, 2*n), data), "", 1, 0)
			add("wrxchg2_rtn", join(vgprs(20, 2*n), data), get, 1, 2)
		}
	}
	return probes
}
