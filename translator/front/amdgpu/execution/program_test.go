package execution

import (
	"cmp"
	"errors"
	"hash/crc32"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"shadercache/internal/check"
	"shadercache/internal/testsupport/checktest"
	ct "shadercache/internal/testsupport/consoletest"
	"shadercache/translator/contract"
	"shadercache/translator/contract/statefile"
	amdgpu "shadercache/translator/front/amdgpu/isa"
)

// A program is a case whose code is still assembly.
type program struct {
	name    string
	target  ct.Target
	source  string
	stage   contract.Stage // compute by default
	groups  uint32         // one by default
	guest   check.Console
	draw    *check.Draw
	outputs []check.Output
	options check.Options

	// verify judges guest memory after the run, if the guest and outputs expect nothing.
	verify func(t *testing.T, regions map[string][]byte)
}

var (
	consoles   = []ct.Target{ct.PS4, ct.PS5}
	allTargets = []ct.Target{ct.PS4, ct.PS5, ct.PS5Wave32}
)

// suites lists every program, so that one test runs them and another sees what they cover.
var suites = map[string]func() []program{}

func suite(name string, programs func() []program) bool {
	suites[name] = sync.OnceValue(programs)
	return true
}

var assembled sync.Map // by target and source

// code assembles the source, in which MASK, EXEC, VCC and SAVED have the wave's width.
func (p *program) code(t *testing.T) []byte {
	t.Helper()
	widths := []string{"MASK", "b64", "EXEC", "exec", "VCC", "vcc", "SAVED", "s[40:41]"}
	if p.target.Wave == 32 {
		widths = []string{"MASK", "b32", "EXEC", "exec_lo", "VCC", "vcc_lo", "SAVED", "s40"}
	}
	key := p.target.String() + p.source
	code, ok := assembled.Load(key)
	if !ok {
		source := strings.NewReplacer(append(widths, ";", "\n")...).Replace(p.source)
		code = ct.Assemble(t, p.target, source+"\ns_endpgm\n")
		assembled.Store(key, code)
	}
	return code.([]byte)
}

// RSRC1 as compilers set it: f32 denormals flushed, others kept, DX10_CLAMP, and 32 VGPRs.
const (
	dx10Clamp  = 1 << 21
	usualRsrc1 = 0xC0<<12 | dx10Clamp | 7
)

func word(w uint32) *statefile.Word { return new(statefile.Word(w)) }

func words(ws ...uint32) (list []statefile.Word) {
	for _, w := range ws {
		list = append(list, statefile.Word(w))
	}
	return list
}

func (p *program) asCase(t *testing.T) *check.Case {
	t.Helper()
	guest := p.guest
	guest.Bytes, guest.WaveSize = p.code(t), word(p.target.Wave)
	c := &check.Case{
		Name: p.name, ISA: p.target.ISA.String(), Stage: cmp.Or(p.stage, contract.Compute),
		Draw: p.draw, ExpectOutputs: p.outputs, Guest: &guest,
	}
	rsrc2 := uint32(len(guest.UserSGPRs)) << 1
	if c.Stage == contract.Compute {
		const groupIDX = 1 << 7
		c.Dispatch, rsrc2 = [3]uint32{max(p.groups, 1), 1, 1}, rsrc2|groupIDX
		if guest.WorkgroupSize == nil {
			guest.WorkgroupSize = []*statefile.Word{word(64), word(1), word(1)}
		}
	}
	if guest.Rsrc2 != nil {
		rsrc2 |= uint32(*guest.Rsrc2)
	}
	guest.Rsrc1, guest.Rsrc2 = cmp.Or(guest.Rsrc1, word(usualRsrc1)), word(rsrc2)
	return c
}

func (p *program) run(t *testing.T) check.Result {
	t.Helper()
	return p.judge(t, checktest.Try(t, p.asCase(t), p.options))
}

func (p *program) judge(t *testing.T, result check.Result) check.Result {
	t.Helper()
	if _, differs := errors.AsType[*check.Mismatch](result.Err); p.verify == nil || result.Got == nil || differs {
		checktest.Require(t, result)
		return result
	}
	regions := map[string][]byte{}
	for _, r := range result.Got.Guest.(*check.Console).ExpectMemory {
		regions[r.Name], _ = check.Hex(r.Hex).Padded(int(r.Size), r.Fill)
	}
	p.verify(t, regions)
	return result
}

// inShare picks about one name in n, since lavapipe takes minutes to compile all that is
// here. `make check-all` sets the variable that picks every one.
func inShare(name string, n uint32) bool {
	return n < 2 || os.Getenv("SHADERCHECK_ALL") != "" || crc32.ChecksumIEEE([]byte(name))>>8%n == 0
}

// shares has the suites whose programs are slow, and much alike on the two consoles.
var shares = map[string]uint32{"memory": 5, "formats": 4, "vector": 2, "lanes": 2, "scalar": 2}

func TestPrograms(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(suites)) {
		for _, p := range suites[name]() {
			if !inShare(p.name+p.target.String(), shares[name]) {
				continue
			}
			t.Run(name+"/"+p.name+"/"+p.target.String(), func(t *testing.T) {
				t.Parallel()
				p.run(t)
			})
		}
	}
}

func generation(target ct.Target) amdgpu.Generation {
	if target.ISA == contract.GCN {
		return amdgpu.GCN
	}
	return amdgpu.RDNA2
}

var opsByName = sync.OnceValue(func() (index [2]map[string]*amdgpu.Op) {
	for g := range index {
		index[g] = map[string]*amdgpu.Op{}
		for _, op := range amdgpu.Ops() {
			if op.In(amdgpu.Generation(g)) {
				index[g][op.Name] = op
			}
		}
	}
	return index
})

// lookUp returns nil if the target lacks the instruction.
func lookUp(target ct.Target, mnemonic string) *amdgpu.Op {
	return opsByName()[generation(target)][mnemonic]
}

func TestEveryMnemonicIsRun(t *testing.T) {
	run := [2]map[string]bool{{}, {}}
	for _, programs := range suites {
		for _, p := range programs() {
			code, gen := p.code(t), generation(p.target)
			var in amdgpu.Inst
			for at := 0; at < len(code) && amdgpu.Decode(&in, gen, code, at) == nil; at += int(in.Size) {
				run[gen][in.Op.Name] = true
			}
		}
	}
	for _, target := range consoles {
		var missing []string
		for name, op := range opsByName()[generation(target)] {
			if op.Does != amdgpu.Inexpressible && !run[generation(target)][name] {
				missing = append(missing, name)
			}
		}
		if slices.Sort(missing); len(missing) > 0 {
			t.Errorf("no %v case runs %s", target, strings.Join(missing, " "))
		}
	}
}

// Guest addresses. They differ in their high halves, and none is on a page boundary.
const (
	inAddress   = 0x11_0000_0100
	outAddress  = 0x12_8000_0200
	workAddress = 0x13_FFFF_0300
)

func region(name string, address uint64, data []byte) statefile.Region {
	return statefile.Region{Name: name, Address: statefile.GuestAddress(address), Hex: data}
}

func blank(name string, address uint64, size int) statefile.Region {
	return statefile.Region{Name: name, Address: statefile.GuestAddress(address), Size: statefile.Word(size)}
}

const identity = 4 | 5<<3 | 6<<6 | 7<<9 // selects x, y, z, w

// rawBuffer returns the V# that a driver makes for a buffer of bytes.
func rawBuffer(target ct.Target, address uint64, size int) []uint32 {
	format := uint32(4<<15 | 7<<12)
	if target.ISA == contract.RDNA2 {
		format = 22<<12 | 1<<24 | 3<<28
	}
	return []uint32{uint32(address), uint32(address >> 32), uint32(size), identity | format}
}

// storing makes a compute program with a V# in s[0:3], where it must leave the given words.
func storing(name string, target ct.Target, source string, want ...uint32) program {
	p := program{name: name, target: target, source: source}
	p.guest.UserSGPRs = words(rawBuffer(target, outAddress, 4*len(want))...)
	p.guest.Memory = []statefile.Region{blank("out", outAddress, 4*len(want))}
	p.guest.ExpectMemory = []check.ExpectedRegion{{Region: region("out", outAddress, ct.Words(want...))}}
	return p
}

// perLane lists a value for each of 64 threads.
func perLane(value func(lane uint32) uint32) (values []uint32) {
	for lane := range uint32(64) {
		values = append(values, value(lane))
	}
	return values
}

// storeV1 ends a program by storing each thread's v1.
const storeV1 = "; v_lshlrev_b32 v0, 2, v0; buffer_store_dword v1, v0, s[0:3], 0 offen"

// pick returns the PS4's or the PS5's version of something.
func pick[T any](target ct.Target, ps4, ps5 T) T {
	if target.ISA == contract.GCN {
		return ps4
	}
	return ps5
}

// reading adds a V# in s[4:7], for a buffer with the given words.
func (p program) reading(in ...uint32) program {
	p.guest.UserSGPRs = slices.Concat(p.guest.UserSGPRs, words(rawBuffer(p.target, inAddress, 4*len(in))...))
	p.guest.Memory = append(slices.Clone(p.guest.Memory), region("in", inAddress, ct.Words(in...)))
	return p
}
