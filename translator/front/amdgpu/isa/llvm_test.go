package isa

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"shadercache/internal/testsupport/testenv"
)

// An opcodeField locates the opcode within one encoding.
type opcodeField struct {
	prefix, fixed uint32 // the bits that name the encoding, and their mask
	shift, width  int
	top           int // the opcode's extra high bit, of 64; negative for none
}

func opcodeFields(gen Generation) []opcodeField {
	fields := []opcodeField{
		{0x80000000, 0xc0000000, 23, 7, -1}, {0xbe800000, 0xff800000, 8, 8, -1},
		{0xbf000000, 0xff800000, 16, 7, -1}, {0xbf800000, 0xff800000, 16, 7, -1},
		{0x00000000, 0x80000000, 25, 6, -1}, {0x7e000000, 0xfe000000, 9, 8, -1}, {0x7c000000, 0xfe000000, 17, 8, -1},
		{0xc8000000, 0xfc000000, 16, 2, -1}, {0xd8000000, 0xfc000000, 18, 8, -1}, {0xdc000000, 0xfc00c000, 18, 7, -1},
		{0xf0000000, 0xfc000000, 18, 7, 0}, {0xf8000000, 0xfc000000, 4, 6, -1},
	}
	if gen == GCN {
		return append(fields, []opcodeField{
			{0xc0000000, 0xf8000000, 22, 5, -1}, {0xd0000000, 0xfc010000, 17, 9, -1},
			{0xe0000000, 0xfc000000, 18, 7, -1}, {0xe8000000, 0xfc000000, 16, 3, -1},
		}...)
	}
	return append(fields, []opcodeField{
		{0xf4000000, 0xfc000000, 18, 8, -1}, {0xd4000000, 0xfc000000, 16, 10, -1}, {0xcc000000, 0xff800000, 16, 7, -1},
		{0xe0000000, 0xfc000000, 18, 8, -1}, {0xe8000000, 0xfc000000, 16, 3, 53},
		{0xdc004000, 0xfc00c000, 18, 7, -1}, {0xdc008000, 0xfc00c000, 18, 7, -1},
	}...)
}

// samples returns words for every opcode number of every encoding, with the other fields
// random. Most bits are clear, since most full words break some rule of the assembler.
func samples(gen Generation) (all [][]byte) {
	rng := rand.New(rand.NewPCG(1, uint64(gen)))
	for _, f := range opcodeFields(gen) {
		count := uint64(1) << f.width
		if f.top >= 0 {
			count *= 2
		}
		for code := range count {
			for try := range 16 {
				w := rng.Uint64() & rng.Uint64()
				for range try / 4 * 2 {
					w &= rng.Uint64()
				}
				switch prefix := f.prefix >> 26; {
				case prefix < 0x20 && try%4 == 0:
					w |= 0x100
				case prefix < 0x20:
					w = w&^0x1ff | []uint64{0xf9, 0xfa, 0xe9, w & 0xfe}[rng.IntN(4)]
					if w&0x1ff == 0xf9 {
						w = withoutReservedSelects(w)
					}
				case prefix == 0x3e && w&0x400 != 0:
					w = w&^0xa | w&5<<1 // LLVM enables compressed channels in pairs
				case prefix == 0x38 && code >= 0x30 && gen == RDNA2:
					w &^= 1 << 15 // LLVM drops an atomic's dlc
				case prefix>>1 == 0x18 && gen == GCN:
					w &^= 0x80 // LLVM would make an immediate of an inline constant
				case prefix == 0x37 && try%2 == 0 && gen == RDNA2:
					w = w&^(0xff<<48) | 0x7d<<48
				case prefix == 0x3c:
					w |= 0x100
					if code&0x7f == 0x10 || code&0x7f == 0x1d {
						w |= 0x200
					}
				case prefix == 0x36 && try%2 == 0:
					w |= 1 << 17
				case prefix>>1 == 0x1a && try%2 == 0:
					w |= []uint64{0x100, 0x20100, 0x4020100, 0x4020000}[try/2%4] << 32
				}
				w = w&^uint64(f.fixed|(1<<f.width-1)<<f.shift) | uint64(f.prefix) | code&(1<<f.width-1)<<f.shift
				if f.top >= 0 {
					w = w&^(1<<f.top) | code>>f.width<<f.top
				}
				sample := binary.LittleEndian.AppendUint64(nil, w)
				all = append(all, append(sample, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12))
			}
		}
	}
	return all
}

// withoutReservedSelects mends an SDWA word, since LLVM crashes on a field of all ones.
func withoutReservedSelects(w uint64) uint64 {
	for _, field := range []uint64{7 << 40, 3 << 43, 7 << 48, 7 << 56} {
		if w&field == field {
			w &^= field & -field
		}
	}
	return w
}

var (
	listingLine = regexp.MustCompile(`(?m)^\s*(\S.*?)\s*; encoding: \[(.*)\]$`)
	errorLine   = regexp.MustCompile(`(?m)^<stdin>:(\d+):\d+: error`)
)

type listed struct {
	text string
	code []byte
}

func runLLVM(t *testing.T, gen Generation, lines []string, args ...string) (out []listed, diagnostics string) {
	args = append(args, "-triple=amdgcn", "-show-encoding", "-mattr=+wavefrontsize64", "-mcpu="+[]string{"bonaire", "gfx1013"}[gen])
	cmd := exec.Command(testenv.Tool(t, "llvm-mc-19"), args...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(lines, "\n")+"\n"), &stderr
	stdout, _ := cmd.Output() // it exits with 1 if it rejects any line
	if !cmd.ProcessState.Exited() {
		t.Fatalf("llvm-mc crashed: %s", stderr.String()[max(0, stderr.Len()-2000):])
	}
	for _, m := range listingLine.FindAllStringSubmatch(string(stdout), -1) {
		l := listed{text: m[1]}
		for field := range strings.SplitSeq(m[2], ",") {
			b, _ := strconv.ParseUint(field, 0, 8)
			l.code = append(l.code, byte(b))
		}
		out = append(out, l)
	}
	return out, stderr.String()
}

// assemble returns each line's code, or nil where LLVM rejects it.
func assemble(t *testing.T, gen Generation, lines []string) [][]byte {
	out, diagnostics := runLLVM(t, gen, lines)
	rejected := map[string]bool{}
	for _, m := range errorLine.FindAllStringSubmatch(diagnostics, -1) {
		rejected[m[1]] = true
	}
	if len(out)+len(rejected) != len(lines) {
		t.Fatalf("%d lines gave %d instructions and %d errors", len(lines), len(out), len(rejected))
	}
	code := make([][]byte, len(lines))
	for i := range lines {
		if !rejected[strconv.Itoa(i+1)] {
			code[i], out = out[0].code, out[1:]
		}
	}
	return code
}

// beyondLLVM reports whether LLVM cannot assemble what we print for an op: the consoles'
// own instructions, those whose operands we do not decode because we refuse them, and the test of a
// ray, for which LLVM has no way to spell the fields that must be fixed.
func beyondLLVM(op *Op, gen Generation) bool {
	if gen == GCN {
		return op.Has(Pro)
	}
	return op.Has(Adjusted) || slices.Contains([]int16{0x102, 0x115, 0x117, 0x119, 0x122, 0x123, 0x124}, op.Codes[gen]) && op.Family == VALU ||
		op.Does == IntersectRay || op.Does == Inexpressible && (strings.HasPrefix(op.Name, "v_interp") || op.Name == "image_msaa_load")
}

// What we print must assemble to an instruction that decodes the same, and LLVM must
// accept every row of the table.
func TestPrintedTextAssemblesBack(t *testing.T) {
	for gen := GCN; gen <= RDNA2; gen++ {
		syntax := Syntax{Gen: gen}
		var decoded []Inst
		var lines []string
		for _, sample := range samples(gen) {
			var in Inst
			if Decode(&in, gen, sample, 0) == nil && !beyondLLVM(in.Op, gen) {
				decoded, lines = append(decoded, in), append(lines, syntax.Format(&in))
			}
		}
		accepted, encodings := map[*Op]bool{}, map[Encoding]int{}
		for i, code := range assemble(t, gen, lines) {
			if code == nil {
				continue
			}
			var back Inst
			if err := Decode(&back, gen, code, 0); err != nil || int(back.Size) != len(code) {
				t.Errorf("%s: % x decodes with size %d, %v", lines[i], code, back.Size, err)
			} else if want := decoded[i]; back.Op != want.Op || back.Size == want.Size && syntax.Format(&back) != lines[i] && !slices.Contains(want.Src[:], Literal) {
				t.Errorf("%s comes back as %s", lines[i], syntax.Format(&back))
			}
			accepted[back.Op] = true
			encodings[back.Encoding]++
		}
		for _, op := range Ops() {
			if op.In(gen) && !accepted[op] && !beyondLLVM(op, gen) {
				i := slices.IndexFunc(decoded, func(in Inst) bool { return in.Op == op })
				t.Errorf("generation %d: LLVM accepts no form of %s, such as %q", gen, op.Name, lines[max(i, 0)])
			}
		}
		t.Logf("generation %d: %d rows; instructions by encoding: %v", gen, len(accepted), encodings)
	}
}

// lossyInLLVM reports whether LLVM's text or ours leaves out bits that mean nothing to us.
func lossyInLLVM(in *Inst) bool {
	for i, t := range in.Op.Src {
		if (in.Neg|in.Abs)>>i&1 != 0 && !t.Float() && in.Op.Does != Select {
			return true
		}
	}
	return in.Op.Does == Nop || in.Op.Does == End || in.Op.Does == Swizzle || strings.HasPrefix(in.Op.Name, "s_sendmsg")
}

// Whatever LLVM disassembles, we decode, and the two texts assemble to the same bytes.
// LLVM has no disassembler for GCN.
func TestAgreesWithLLVMDisassembler(t *testing.T) {
	var lines []string
	for _, sample := range samples(RDNA2) {
		size := 8
		if in := new(Inst); Decode(in, RDNA2, sample, 0) == nil {
			size = int(in.Size)
		}
		lines = append(lines, fmt.Sprintf("[% #x]", sample[:size]))
	}
	listing, _ := runLLVM(t, RDNA2, lines, "-disassemble")
	var theirs, ours []string
	for _, l := range listing {
		var in Inst
		text := "undecoded"
		if Decode(&in, RDNA2, l.code, 0) == nil {
			if text = (Syntax{Gen: RDNA2}).Format(&in); beyondLLVM(in.Op, RDNA2) || lossyInLLVM(&in) {
				text = in.Op.Name
				if !strings.HasPrefix(l.text, text) {
					t.Errorf("%s is named %s", l.text, text)
				}
				continue
			}
		}
		if !strings.HasPrefix(l.text, "v_illegal") {
			theirs, ours = append(theirs, l.text), append(ours, text)
		}
	}
	got, compared := assemble(t, RDNA2, ours), 0
	for i, want := range assemble(t, RDNA2, theirs) {
		if want == nil {
			continue
		}
		if compared++; !bytes.Equal(got[i], want) {
			t.Errorf("LLVM: %s\nours: %s", theirs[i], ours[i])
		}
	}
	if compared < 10000 {
		t.Errorf("only %d instructions were compared", compared)
	}
}

// A row that the table denies to GCN must be unknown to LLVM's GCN too.
func TestGCNLacksOnlyWhatLLVMLacks(t *testing.T) {
	var names []string
	for _, op := range Ops() {
		if !slices.ContainsFunc(ops, func(other *Op) bool { return other.Name == op.Name && other.In(GCN) }) {
			names = append(names, op.Name)
		}
	}
	_, diagnostics := runLLVM(t, GCN, names)
	for _, name := range names {
		if !strings.Contains(diagnostics, "instruction not supported on this GPU\n"+name+"\n") &&
			!regexp.MustCompile(`invalid instruction.*\n`+name+`\n`).MatchString(diagnostics) &&
			!strings.HasSuffix(name, "_co_u32") { // LLVM's alias of v_add_i32 and its kin
			t.Errorf("LLVM's GCN has %s", name)
		}
	}
}
